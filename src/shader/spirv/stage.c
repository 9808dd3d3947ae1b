/* What belongs to one stage or another: execution modes, computed built-ins, derivatives, barriers and emitting. */
#include "base/util.h"
#include "shader/spirv/translator.h"

enum { MAX_GEOMETRY_VERTICES = 1024, MAX_GEOMETRY_INVOCATIONS = 128, MAX_WORKGROUP_COPIES = 16 };

static void read_mode(Translator *t, VrsInterface *interface) {
    SpvExecutionMode mode = word(t, 2);
    if (vrs_read_record_mode(t))
        return;
    if (mode == EXECUTION_MODE_FP_FAST_MATH_DEFAULT) {
        t->is_precise |= (~vrs_constant_operand(t, 4) & FAST_MATH_REARRANGES) != 0;
        return;
    }
    switch (mode) {
    case SpvExecutionModeSignedZeroInfNanPreserve: t->ir->keeps_signed_zeros = true; break;
    case SpvExecutionModeXfb: t->feeds_back = true; break;
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
        for (uint32_t n = 0; n < 3; n++)
            t->unit->workgroup_size[n] =
                mode == SpvExecutionModeLocalSize ? word(t, 3 + n) : vrs_constant_operand(t, 3 + n);
        break;
    case SpvExecutionModeInvocations: interface->geometry.invocations = word(t, 3); break;
    case SpvExecutionModeOutputVertices: interface->geometry.max_vertices = word(t, 3); break;
    case SpvExecutionModeInputPoints: interface->geometry.input_vertices = 1; break;
    case SpvExecutionModeInputLines: interface->geometry.input_vertices = 2; break;
    case SpvExecutionModeTriangles: interface->geometry.input_vertices = 3; break;
    case SpvExecutionModeInputLinesAdjacency: interface->geometry.input_vertices = 4; break;
    case SpvExecutionModeInputTrianglesAdjacency: interface->geometry.input_vertices = 6; break;
    case SpvExecutionModeOutputPoints: interface->geometry.output_corners = 1; break;
    case SpvExecutionModeOutputLineStrip: interface->geometry.output_corners = 2; break;
    case SpvExecutionModeOutputTriangleStrip: interface->geometry.output_corners = 3; break;
    case SpvExecutionModeEarlyFragmentTests: add_trait(t, VRS_SHADER_EARLY_FRAGMENT_TESTS); break;
    case SpvExecutionModePostDepthCoverage: add_trait(t, VRS_SHADER_POST_DEPTH_COVERAGE); break;
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT:
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT:
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT: add_trait(t, VRS_SHADER_INTERLOCKS); break;
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeEarlyAndLateFragmentTestsAMD:
    case SpvExecutionModeStencilRefUnchangedFrontAMD:
    case SpvExecutionModeStencilRefGreaterFrontAMD:
    case SpvExecutionModeStencilRefLessFrontAMD:
    case SpvExecutionModeStencilRefUnchangedBackAMD:
    case SpvExecutionModeStencilRefGreaterBackAMD:
    case SpvExecutionModeStencilRefLessBackAMD:
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModeStencilRefReplacingEXT: break;
    default: vrs_spirv_unsupported(t->job, "ExecutionMode", mode);
    }
}

/* How many workgroups of this size may share a batch without an invocation being able to tell. Each gets its own copy
 * of the workgroup variables, and a batch runs in lockstep, so barriers hold. Every subgroup feature needs a
 * capability. Workgroups that cooperate and have atomics may wait for each other, and must then run in turn. */
static uint32_t workgroups_in_batch(const Translator *t, uint32_t invocations) {
    bool shares = false, has_subgroups = false, has_atomics = false;
    if (invocations > VRS_LANES / 2)
        return 1;
    for (const uint32_t *at = t->module.first; at < t->module.end; at += length_of(at)) {
        const SpvOp op = opcode_of(at);
        shares |= op == SpvOpControlBarrier ||
                  (op == SpvOpVariable && length_of(at) > 3 && at[3] == SpvStorageClassWorkgroup);
        has_subgroups |= op == SpvOpCapability && length_of(at) > 1 &&
                         ((at[1] >= SpvCapabilityGroupNonUniform && at[1] <= SpvCapabilityGroupNonUniformQuad) ||
                          at[1] == SpvCapabilityGroupNonUniformRotateKHR);
        has_atomics |= op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor;
    }
    if (!shares && !has_subgroups)
        return VRS_LANES / invocations;
    if (has_atomics || (has_subgroups && invocations % VRS_SUBGROUP_SIZE))
        return 1;
    return VRS_MIN(VRS_LANES / invocations, MAX_WORKGROUP_COPIES);
}

/* A constant decorated as WorkgroupSize overrides the execution mode. */
static void settle_workgroup_size(Translator *t) {
    uint32_t *size = t->unit->workgroup_size;
    for (const uint32_t *at = t->module.first; at < t->module.functions; at += length_of(at))
        if (opcode_of(at) == SpvOpDecorate && length_of(at) > 3 && at[2] == SpvDecorationBuiltIn &&
            at[3] == SpvBuiltInWorkgroupSize)
            for (uint32_t n = 0; n < 3; n++)
                size[n] = scalar_of(t, vrs_value(t, at[1]), n)->immediate;
    double invocations = (double)size[0] * size[1] * size[2];
    if (invocations < 1 || invocations > VRS_MAX_WORKGROUP_INVOCATIONS)
        INVALID(t, "a workgroup of %u x %u x %u does not have 1 to %d invocations", size[0], size[1], size[2],
                VRS_MAX_WORKGROUP_INVOCATIONS);
    t->unit->interface.workgroup_invocations = (uint32_t)invocations;
    t->unit->interface.workgroups_per_run = workgroups_in_batch(t, (uint32_t)invocations);
}

static void check_geometry(Translator *t, VrsInterface *interface) {
    interface->geometry.invocations = VRS_MAX(interface->geometry.invocations, 1);
    if (!interface->geometry.input_vertices || !interface->geometry.output_corners)
        INVALID(t, "the geometry shader lacks an input or an output primitive");
    if (interface->geometry.max_vertices > MAX_GEOMETRY_VERTICES ||
        interface->geometry.invocations > MAX_GEOMETRY_INVOCATIONS)
        INVALID(t, "a geometry shader may have %d vertices and %d invocations at most", MAX_GEOMETRY_VERTICES,
                MAX_GEOMETRY_INVOCATIONS);
}

void vrs_read_execution_modes(Translator *t) {
    bool early_and_late = false, replaces = false;
    for (const uint32_t *at = t->module.first; at < t->module.functions; at += length_of(at)) {
        t->at = t->job->instruction = at;
        t->ir->keeps_signed_zeros |= opcode_of(at) == SpvOpCapability && word(t, 1) == CAPABILITY_FLOAT_CONTROLS_2;
        bool is_mode = opcode_of(at) == SpvOpExecutionMode || opcode_of(at) == SpvOpExecutionModeId;
        if (!is_mode || word(t, 1) != t->module.entry_point[2])
            continue;
        read_mode(t, &t->unit->interface);
        early_and_late |= word(t, 2) == SpvExecutionModeEarlyAndLateFragmentTestsAMD;
        replaces |=
            word(t, 2) == SpvExecutionModeDepthReplacing || word(t, 2) == SpvExecutionModeStencilRefReplacingEXT;
    }
    /* Where the shader replaces depth or stencil, the early tests are optional. */
    if (early_and_late && !replaces)
        add_trait(t, VRS_SHADER_EARLY_FRAGMENT_TESTS);
    t->job->instruction = NULL;
    if (is_stage(t, VRS_WORKGROUP_STAGES))
        settle_workgroup_size(t);
    vrs_begin_records(t);
    if (is_stage(t, VK_SHADER_STAGE_GEOMETRY_BIT))
        check_geometry(t, &t->unit->interface);
}

/* ---- Built-ins ---- */

static Node *system_value(Ir *ir, SystemValue value) {
    Node shape = {NODE_CALL, CALL_SYSTEM_VALUE, value == SYSTEM_INVOCATION ? RATE_VARYING : RATE_UNIFORM,
                  .detail = value};
    return vrs_ir_pure(ir, &shape, NULL);
}

Node *vrs_subgroup_lane(Ir *ir) {
    return OP2(AND, system_value(ir, SYSTEM_INVOCATION), WORD(VRS_SUBGROUP_SIZE - 1));
}

Node *vrs_workgroup_in_batch(Ir *ir, const VrsInterface *interface) {
    return interface->workgroups_per_run > 1
               ? OP2(UDIV, system_value(ir, SYSTEM_INVOCATION), WORD(interface->workgroup_invocations))
               : WORD(0);
}

static Node *workgroup_id(Ir *ir, const VrsInterface *interface, uint32_t axis) {
    Node *first = system_value(ir, SYSTEM_WORKGROUP_ID + axis);
    return axis ? first : OP2(IADD, first, vrs_workgroup_in_batch(ir, interface));
}

static Node *local_index(Ir *ir, const VrsInterface *interface) {
    return OP2(ISUB, system_value(ir, SYSTEM_INVOCATION),
               OP2(IMUL, vrs_workgroup_in_batch(ir, interface), WORD(interface->workgroup_invocations)));
}

static Node *local_id(Ir *ir, const Unit *unit, uint32_t axis) {
    const uint32_t *size = unit->workgroup_size;
    Node *id = local_index(ir, &unit->interface);
    if (size[axis] == 1)
        return WORD(0);
    for (uint32_t n = 0; n < axis; n++)
        id = OP2(UDIV, id, WORD(size[n]));
    return axis == 2 ? id : OP2(ISUB, id, OP2(IMUL, OP2(UDIV, id, WORD(size[axis])), WORD(size[axis])));
}

static Node *compute_built_in(Ir *ir, const Unit *unit, SpvBuiltIn built_in, uint32_t axis) {
    const uint32_t *size = unit->workgroup_size;
    switch (built_in) {
    case SpvBuiltInNumWorkgroups: return system_value(ir, SYSTEM_WORKGROUP_COUNT + axis);
    case SpvBuiltInWorkgroupId: return workgroup_id(ir, &unit->interface, axis);
    case SpvBuiltInLocalInvocationId: return local_id(ir, unit, axis);
    case SpvBuiltInLocalInvocationIndex: return local_index(ir, &unit->interface);
    case SpvBuiltInGlobalInvocationId:
        return OP2(IADD, local_id(ir, unit, axis),
                   OP2(IMUL, workgroup_id(ir, &unit->interface, axis), WORD(size[axis])));
    case SpvBuiltInNumSubgroups: return WORD(vrs_divide_up(size[0] * size[1] * size[2], VRS_SUBGROUP_SIZE));
    case SpvBuiltInSubgroupId: return OP2(UDIV, local_index(ir, &unit->interface), WORD(VRS_SUBGROUP_SIZE));
    default: return NULL;
    }
}

static Node *subgroup_built_in(Ir *ir, SpvBuiltIn built_in) {
    Node *lane = vrs_subgroup_lane(ir), *all = WORD((1 << VRS_SUBGROUP_SIZE) - 1);
    switch (built_in) {
    case SpvBuiltInSubgroupLocalInvocationId: return lane;
    case SpvBuiltInSubgroupEqMask: return OP2(SHL, WORD(1), lane);
    case SpvBuiltInSubgroupGeMask: return OP2(AND, OP2(SHL, WORD(ALL_ONES), lane), all);
    case SpvBuiltInSubgroupGtMask: return OP2(AND, OP2(SHL, WORD(ALL_ONES - 1), lane), all);
    case SpvBuiltInSubgroupLeMask: return OP1(NOT, OP2(SHL, WORD(ALL_ONES - 1), lane));
    case SpvBuiltInSubgroupLtMask: return OP1(NOT, OP2(SHL, WORD(ALL_ONES), lane));
    default: return NULL;
    }
}

static Node *is_helper(Translator *t) {
    require_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT);
    add_trait(t, VRS_SHADER_USES_QUADS);
    return vrs_ir_call(t->ir, CALL_IS_HELPER, 0, 0, 0, NULL);
}

Node *vrs_computed_built_in(Translator *t, SpvBuiltIn built_in, uint32_t index) {
    Ir *ir = t->ir;
    if (built_in == SpvBuiltInHelperInvocation)
        return is_helper(t);
    if (built_in == SpvBuiltInDeviceIndex || built_in == SpvBuiltInSubgroupSize)
        return WORD(built_in == SpvBuiltInDeviceIndex ? 0 : VRS_SUBGROUP_SIZE);
    Node *of_subgroup = subgroup_built_in(ir, built_in);
    if (of_subgroup) {
        add_trait(t, VRS_SHADER_USES_SUBGROUPS);
        return index ? WORD(0) : of_subgroup;
    }
    if (!is_stage(t, VRS_WORKGROUP_STAGES) || index >= 3)
        return NULL;
    return compute_built_in(ir, t->unit, built_in, index);
}

/* ---- Instructions ---- */

static Node *derivative(Ir *ir, Node *value, uint32_t detail) {
    return vrs_ir_call(ir, CALL_DERIVATIVE, detail, 0, 1, &value);
}

static void differentiate(Translator *t, uint32_t detail, bool both_axes) {
    Ir *ir = t->ir;
    require_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT);
    add_trait(t, VRS_SHADER_USES_QUADS);
    Value result = new_result(t), source = operand(t, 3);
    for (uint32_t n = 0; n < result.type->scalars; n++) {
        Node *value = vrs_ir_for_quad(ir, scalar_of(t, source, n));
        result.scalars[n] = derivative(ir, value, detail);
        if (both_axes) {
            Node *along_y = OP1(FABS, derivative(ir, value, detail | DERIVATIVE_Y));
            result.scalars[n] = OP2(FADD, OP1(FABS, result.scalars[n]), along_y);
        }
    }
    define_result(t, result);
}

static void emit_vertex(Translator *t, uint32_t stream) {
    require_stage(t, VK_SHADER_STAGE_GEOMETRY_BIT);
    if (stream >= VRS_VERTEX_STREAMS)
        INVALID(t, "stream %u is past the last, which is %d", stream, VRS_VERTEX_STREAMS - 1);
    Node **values = JOB_NEW(t->job, Node *, t->output_count);
    for (uint32_t n = 0; n < t->output_count; n++)
        values[n] = vrs_output_value(t, n);
    vrs_ir_call(t->ir, CALL_EMIT_VERTEX, stream, 0, t->output_count, values);
    for (uint32_t n = 0; t->ir->as_written && n < t->output_count; n++)
        t->cells[n] = undefined(t->ir);
}

/* One thread runs a whole workgroup, so only a wider scope needs the processor's help. */
static void memory_barrier(Translator *t, SpvScope scope) {
    if (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup && scope != SpvScopeInvocation)
        vrs_ir_call(t->ir, CALL_FENCE, 0, 0, 0, NULL);
}

/* The invocations of a patch share a batch, and so are in lockstep. */
static void control_barrier(Translator *t) {
    memory_barrier(t, vrs_constant_operand(t, 2));
    if (vrs_constant_operand(t, 1) != SpvScopeSubgroup && is_stage(t, VRS_WORKGROUP_STAGES))
        vrs_ir_call(t->ir, CALL_BARRIER, 0, 0, 0, NULL);
}

bool vrs_translate_stage(Translator *t) {
    switch (opcode_of(t->at)) {
    case SpvOpDPdx: differentiate(t, 0, false); break;
    case SpvOpDPdy: differentiate(t, DERIVATIVE_Y, false); break;
    case SpvOpFwidth: differentiate(t, 0, true); break;
    case SpvOpDPdxFine: differentiate(t, DERIVATIVE_FINE, false); break;
    case SpvOpDPdyFine: differentiate(t, DERIVATIVE_FINE | DERIVATIVE_Y, false); break;
    case SpvOpFwidthFine: differentiate(t, DERIVATIVE_FINE, true); break;
    case SpvOpDPdxCoarse: differentiate(t, DERIVATIVE_COARSE, false); break;
    case SpvOpDPdyCoarse: differentiate(t, DERIVATIVE_COARSE | DERIVATIVE_Y, false); break;
    case SpvOpFwidthCoarse: differentiate(t, DERIVATIVE_COARSE, true); break;
    case SpvOpIsHelperInvocationEXT: vrs_define_from(t, (Node *[]){is_helper(t)}, 1); break;
    case SpvOpDemoteToHelperInvocation:
        require_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT);
        add_trait(t, VRS_SHADER_DISCARDS);
        vrs_ir_call(t->ir, CALL_DEMOTE, 0, 0, 0, NULL);
        break;
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT: add_trait(t, VRS_SHADER_INTERLOCKS); break;
    case SpvOpEmitVertex: emit_vertex(t, 0); break;
    case SpvOpEmitStreamVertex: emit_vertex(t, vrs_constant_operand(t, 1)); break;
    case SpvOpEndStreamPrimitive: /* only points may go to several streams */
    case SpvOpEndPrimitive: vrs_ir_call(t->ir, CALL_END_PRIMITIVE, 0, 0, 0, NULL); break;
    case SpvOpSetMeshOutputsEXT:
        require_stage(t, VK_SHADER_STAGE_MESH_BIT_EXT);
        vrs_store_counts(t, 2);
        break;
    case SpvOpMemoryBarrier: memory_barrier(t, vrs_constant_operand(t, 1)); break;
    case SpvOpControlBarrier: control_barrier(t); break;
    default: return false;
    }
    return true;
}
