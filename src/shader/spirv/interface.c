/* A stage's inputs and outputs: from variables to slots. */
#include "base/util.h"
#include "shader/spirv/translator.h"

typedef struct BuiltInSlots {
    SpvBuiltIn built_in;
    VrsSlot slot;
    uint32_t count;
    VrsShaderTrait trait;
} BuiltInSlots;

static const BuiltInSlots built_in_slots[] = {
    {SpvBuiltInPosition, VRS_SLOT_POSITION, 4},
    {SpvBuiltInPointSize, VRS_SLOT_POINT_SIZE, 1},
    {SpvBuiltInClipDistance, VRS_SLOT_CLIP_DISTANCE, VRS_MAX_CLIP_DISTANCES},
    {SpvBuiltInCullDistance, VRS_SLOT_CULL_DISTANCE, VRS_MAX_CLIP_DISTANCES},
    {SpvBuiltInLayer, VRS_SLOT_LAYER, 1},
    {SpvBuiltInViewportIndex, VRS_SLOT_VIEWPORT_INDEX, 1},
    {SpvBuiltInPrimitiveShadingRateKHR, VRS_SLOT_PRIMITIVE_SHADING_RATE, 1},
    {SpvBuiltInPrimitiveId, VRS_SLOT_PRIMITIVE_ID, 1},
    {SpvBuiltInVertexIndex, VRS_SLOT_VERTEX_INDEX, 1},
    {SpvBuiltInInstanceIndex, VRS_SLOT_INSTANCE_INDEX, 1},
    {SpvBuiltInBaseVertex, VRS_SLOT_BASE_VERTEX, 1},
    {SpvBuiltInBaseInstance, VRS_SLOT_BASE_INSTANCE, 1},
    {SpvBuiltInDrawIndex, VRS_SLOT_DRAW_INDEX, 1},
    {SpvBuiltInViewIndex, VRS_SLOT_VIEW_INDEX, 1},
    {SpvBuiltInInvocationId, VRS_SLOT_INVOCATION_ID, 1},
    {SpvBuiltInFragCoord, VRS_SLOT_FRAG_COORD, 4},
    {SpvBuiltInPointCoord, VRS_SLOT_POINT_COORD, 2},
    {SpvBuiltInSamplePosition, VRS_SLOT_SAMPLE_POSITION, 2, VRS_SHADER_HAS_SAMPLE_BUILT_IN},
    {SpvBuiltInFragSizeEXT, VRS_SLOT_FRAG_SIZE, 2},
    {SpvBuiltInFragInvocationCountEXT, VRS_SLOT_FRAG_INVOCATION_COUNT, 1},
    {SpvBuiltInFrontFacing, VRS_SLOT_FRONT_FACING, 1},
    {SpvBuiltInSampleId, VRS_SLOT_SAMPLE_ID, 1, VRS_SHADER_HAS_SAMPLE_BUILT_IN},
    {SpvBuiltInSampleMask, VRS_SLOT_SAMPLE_MASK, 1, VRS_SHADER_HAS_SAMPLE_MASK},
    {SpvBuiltInShadingRateKHR, VRS_SLOT_SHADING_RATE, 1},
    {SpvBuiltInFullyCoveredEXT, VRS_SLOT_FULLY_COVERED, 1},
    {SpvBuiltInFragDepth, VRS_SLOT_FRAG_DEPTH, 1, VRS_SHADER_HAS_DEPTH_OUTPUT},
    {SpvBuiltInFragStencilRefEXT, VRS_SLOT_FRAG_STENCIL_REF, 1, VRS_SHADER_HAS_DEPTH_OUTPUT},
    {SpvBuiltInTessCoord, VRS_SLOT_TESS_COORD, 3},
    {SpvBuiltInTessLevelOuter, VRS_SLOT_TESS_LEVEL_OUTER, 4},
    {SpvBuiltInTessLevelInner, VRS_SLOT_TESS_LEVEL_INNER, 2},
    {SpvBuiltInPatchVertices, VRS_SLOT_PATCH_VERTICES, 1},
    {SpvBuiltInCullPrimitiveEXT, VRS_SLOT_CULL_PRIMITIVE, 1},
    {SpvBuiltInPrimitivePointIndicesEXT, VRS_SLOT_PRIMITIVE_INDICES, 1},
    {SpvBuiltInPrimitiveLineIndicesEXT, VRS_SLOT_PRIMITIVE_INDICES, 2},
    {SpvBuiltInPrimitiveTriangleIndicesEXT, VRS_SLOT_PRIMITIVE_INDICES, 3},
};

enum { NO_SLOT = VRS_SLOT_COUNT, COMPONENTS = 4, FIRST_CAPACITY = 16, STEPS_PER_PART = 4 };

/* Makes room for element `count`. The capacity is FIRST_CAPACITY or the next power of two. */
static void *make_room(Translator *t, void *array, uint32_t count, size_t size) {
    if (count == MAX_INTERFACE_SCALARS)
        INVALID(t, "the interface has over %d scalars", MAX_INTERFACE_SCALARS);
    if (!count)
        return vrs_job_alloc(t->job, FIRST_CAPACITY, size);
    if (count < FIRST_CAPACITY || count & (count - 1))
        return array;
    return memcpy(vrs_job_alloc(t->job, (size_t)2 * count, size), array, count * size);
}

Node *vrs_input(Translator *t, VrsVariable input) {
    Unit *unit = t->unit;
    Ir *ir = t->ir;
    vrs_job_spend(t->job, unit->input_count);
    for (Node *node = ir->entry.first; node; node = node->next) {
        const VrsVariable *known = &unit->inputs[node->immediate];
        if (known->slot == input.slot && known->vertex == input.vertex)
            return node;
    }
    unit->inputs = make_room(t, unit->inputs, unit->input_count, sizeof input);
    Node *node = vrs_ir_append(&ir->entry, vrs_ir_node(ir, NODE_INPUT, 0, NULL));
    node->region = &ir->entry;
    node->rate = RATE_VARYING;
    node->detail = input.interpolation == VRS_FLAT || !is_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT);
    node->immediate = unit->input_count;
    unit->inputs[unit->input_count++] = input;
    return node;
}

/* A walk through the type of one variable. */
typedef struct Walk {
    const Id *variable;
    Node **inputs; /* where the next input goes; NULL for an output */
    VrsVariable next;
    uint32_t location, component;
    VrsRecordField *fields; /* where the next field goes, for a variable in a record */
    bool per_primitive;
    bool is_member;
    struct {
        uint32_t buffer, offset, stride, stream;
    } feedback;
} Walk;

static void capture_scalar(Translator *t, Walk *walk, VrsVariable *variable) {
    const uint32_t buffer = walk->feedback.buffer, offset = walk->feedback.offset, stride = walk->feedback.stride;
    if (buffer >= VRS_FEEDBACK_BUFFERS || walk->feedback.stream >= VRS_VERTEX_STREAMS)
        INVALID(t, "transform feedback has only %d buffers and %d streams", VRS_FEEDBACK_BUFFERS, VRS_VERTEX_STREAMS);
    uint32_t *known = &t->unit->interface.feedback[buffer].stride;
    if (stride > VRS_MAX_FEEDBACK_STRIDE || (*known && *known != stride) || (uint64_t)offset + WORD_BYTES > stride)
        INVALID(t, "an output at offset %u needs its buffer's one XfbStride, which must hold it and be at most %d",
                offset, VRS_MAX_FEEDBACK_STRIDE);
    *known = stride;
    t->unit->interface.feedback[buffer].stream = walk->feedback.stream;
    variable->feedback_buffer = buffer;
    variable->feedback_offset = offset;
    walk->feedback.offset += WORD_BYTES;
}

static void add_scalar(Translator *t, Walk *walk, uint32_t slot, const Type *type) {
    VrsVariable variable = walk->next;
    variable.slot = slot;
    variable.is_float = type->kind == SpvOpTypeFloat;
    if (!variable.is_float)
        variable.interpolation = VRS_FLAT;
    if (walk->fields) {
        *walk->fields++ = (VrsRecordField){slot, variable.is_float, walk->per_primitive};
        return;
    }
    if (walk->inputs) {
        *walk->inputs++ = slot == NO_SLOT ? vrs_ir_constant(t->ir, 0) : vrs_input(t, variable);
        return;
    }
    if (variable.is_captured)
        capture_scalar(t, walk, &variable);
    t->outputs = make_room(t, t->outputs, t->output_count, sizeof *t->outputs);
    t->outputs[t->output_count++] = (Output){variable, type};
    uint32_t cell = vrs_new_cells(t, 1);
    t->cells[cell] = undefined(t->ir);
}

static void walk_built_in(Translator *t, Walk *walk, const Type *type, SpvBuiltIn built_in) {
    if (built_in == SpvBuiltInViewIndex && t->info->view_is_device)
        built_in = SpvBuiltInDeviceIndex;
    for (const BuiltInSlots *known = built_in_slots; known < built_in_slots + VRS_COUNT(built_in_slots); known++) {
        if (known->built_in != built_in ||
            (known->slot >= VRS_SLOT_TESS_COORD && is_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT)))
            continue;
        if (type->scalars > known->count && built_in != SpvBuiltInSampleMask)
            INVALID(t, "%s has %u scalars, and the limit is %u", vrs_spirv_name("BuiltIn", built_in).text,
                    type->scalars, known->count);
        add_trait(t, known->trait);
        for (uint32_t n = 0; n < type->scalars; n++)
            add_scalar(t, walk, n < known->count ? known->slot + n : NO_SLOT, vrs_scalar_type(type, n));
        return;
    }
    for (uint32_t n = 0; n < type->scalars; n++) {
        Node *computed = walk->inputs ? vrs_computed_built_in(t, built_in, n) : NULL;
        if (!computed)
            vrs_spirv_unsupported(t->job, "BuiltIn", built_in);
        *walk->inputs++ = computed;
    }
}

static void walk_location(Translator *t, Walk *walk, const Type *type) {
    uint64_t first = (uint64_t)walk->location * COMPONENTS + walk->component, end = first + type->scalars;
    if (end > VRS_SLOT_BUILT_INS)
        INVALID(t, "location %u is past the last, which is %d", walk->location, VRS_MAX_LOCATIONS - 1);
    bool second_color = decoration_of(walk->variable->decorations, SpvDecorationIndex);
    if (second_color && end > COMPONENTS)
        INVALID(t, "only location 0 may have index 1");
    for (uint32_t n = 0; n < type->scalars; n++)
        add_scalar(t, walk, first + n + (second_color ? VRS_SLOT_SECOND_COLOR : 0), vrs_scalar_type(type, n));
    walk->location = vrs_divide_up(end, COMPONENTS);
}

static void apply_decorations(Translator *t, Walk *walk, const Decorations *decorations) {
    if (is_decorated(decorations, SpvDecorationLocation))
        walk->location = decoration_of(decorations, SpvDecorationLocation);
    if (is_decorated(decorations, SpvDecorationComponent))
        walk->component = decoration_of(decorations, SpvDecorationComponent);
    if (is_decorated(decorations, SpvDecorationNoPerspective))
        walk->next.interpolation = VRS_NO_PERSPECTIVE;
    walk->per_primitive |= is_decorated(decorations, DECORATION_PER_PRIMITIVE);
    if (is_decorated(decorations, SpvDecorationFlat) || walk->per_primitive)
        walk->next.interpolation = VRS_FLAT;
    if (is_decorated(decorations, SpvDecorationCentroid))
        walk->next.sampling = VRS_AT_CENTROID;
    if (is_decorated(decorations, SpvDecorationSample)) {
        walk->next.sampling = VRS_AT_SAMPLE;
        if (walk->inputs && is_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT))
            add_trait(t, VRS_SHADER_HAS_SAMPLE_INPUT | (walk->variable->accessed ? VRS_SHADER_READS_SAMPLE_INPUT : 0));
    }
}

/* What is captured is packed tightly, but for the alignment of all that has 64-bit numbers.
 * The outermost Offset counts: a nested struct may have others, for its use in a buffer. */
static void apply_feedback(Walk *walk, const Type *type, const Decorations *decorations) {
    if (is_decorated(decorations, SpvDecorationXfbBuffer))
        walk->feedback.buffer = decoration_of(decorations, SpvDecorationXfbBuffer);
    if (is_decorated(decorations, SpvDecorationXfbStride))
        walk->feedback.stride = decoration_of(decorations, SpvDecorationXfbStride);
    if (is_decorated(decorations, SpvDecorationStream))
        walk->feedback.stream = decoration_of(decorations, SpvDecorationStream);
    if (walk->next.is_captured && type->has_wide)
        walk->feedback.offset = vrs_round_up(walk->feedback.offset, 2 * WORD_BYTES);
    if (!walk->next.is_captured && walk->feedback.stride && is_decorated(decorations, SpvDecorationOffset)) {
        walk->next.is_captured = true;
        walk->feedback.offset = decoration_of(decorations, SpvDecorationOffset);
    }
}

static void walk_type(Translator *t, Walk *walk, const Type *type, const Decorations *decorations) {
    Walk outer = *walk;
    vrs_job_spend(t->job, STEPS_PER_PART);
    apply_decorations(t, walk, decorations);
    if (t->feeds_back && !walk->inputs)
        apply_feedback(walk, type, decorations);
    if (is_decorated(decorations, SpvDecorationBuiltIn)) {
        walk_built_in(t, walk, type, decoration_of(decorations, SpvDecorationBuiltIn));
    } else if (type->kind == SpvOpTypeStruct) {
        walk->is_member = true;
        for (uint32_t n = 0; type->scalars && n < type->length; n++)
            walk_type(t, walk, type->members[n].type, type->members[n].decorations);
    } else if (type->kind == SpvOpTypeArray || type->kind == SpvOpTypeMatrix) {
        for (uint32_t n = 0; type->scalars && n < type->length; n++) {
            walk_type(t, walk, type->element, NULL);
            /* Each block of an array has a buffer of its own. */
            walk->feedback.buffer +=
                !walk->next.is_captured && type->element->kind == SpvOpTypeStruct && !walk->is_member;
        }
    } else {
        walk_location(t, walk, type);
    }
    if (walk->next.is_captured && type->has_wide)
        walk->feedback.offset = vrs_round_up(walk->feedback.offset, 2 * WORD_BYTES);
    walk->is_member = outer.is_member;
    walk->next = outer.next;
    walk->per_primitive = outer.per_primitive;
    walk->component = outer.component;
}

void vrs_declare_input(Translator *t, const Id *variable, const Type *type, Place *place) {
    place->kind = PLACE_INPUTS;
    place->nodes = vrs_new_value(t, type).scalars;
    place->node_count = type->scalars;
    Walk walk = {variable, place->nodes};
    if (!is_stage(t, VK_SHADER_STAGE_GEOMETRY_BIT) || type->kind != SpvOpTypeArray) {
        walk_type(t, &walk, type, variable->decorations);
        return;
    }
    if (type->length > t->unit->interface.geometry.input_vertices)
        INVALID(t, "an input has more vertices than the input primitive");
    for (; walk.next.vertex < type->length; walk.next.vertex++) {
        walk.location = 0;
        walk_type(t, &walk, type->element, variable->decorations);
    }
}

void vrs_declare_output(Translator *t, const Id *variable, const Type *type, Place *place) {
    place->kind = PLACE_CELLS;
    place->cell = t->cell_count;
    walk_type(t, &(Walk){variable}, type, variable->decorations);
}

void vrs_describe_fields(Translator *t, const Id *variable, const Type *type, VrsRecordField *fields) {
    walk_type(t, &(Walk){variable, .fields = fields}, type, variable->decorations);
}

Node *vrs_output_value(Translator *t, uint32_t output) {
    Node *value = t->cells[output];
    const Type *type = t->outputs[output].type;
    return type->kind == SpvOpTypeFloat ? vrs_ir_canonical(t->ir, value) : vrs_widen(t->ir, value, type);
}

static bool is_listed(const Output *output) {
    return output->written && output->variable.slot != NO_SLOT;
}

/* A vertex is emitted with all declared outputs, since it is not yet known which of them are ever written. */
static void trim_vertex(const Translator *t, Node *emit) {
    emit->count = 0;
    for (uint32_t n = 0; n < t->output_count; n++)
        if (is_listed(&t->outputs[n]))
            emit->args[emit->count++] = emit->args[n];
}

void vrs_finish_outputs(Translator *t, bool reached) {
    Unit *unit = t->unit;
    Ir *ir = t->ir;
    unit->outputs = JOB_NEW(t->job, VrsVariable, t->output_count);
    for (uint32_t n = 0; n < t->output_count; n++) {
        if (!is_listed(&t->outputs[n]))
            continue;
        if (!is_stage(t, VK_SHADER_STAGE_GEOMETRY_BIT))
            t->cells[n] = reached ? vrs_output_value(t, n) : WORD(0);
        unit->outputs[unit->output_count++] = t->outputs[n].variable;
    }
    if (is_stage(t, VK_SHADER_STAGE_GEOMETRY_BIT)) {
        for (Node *node = ir->body.first; node; node = node->next)
            if (is_call(node, CALL_EMIT_VERTEX))
                trim_vertex(t, node);
        return;
    }
    for (uint32_t n = 0, listed = 0; n < t->output_count; n++)
        if (is_listed(&t->outputs[n]))
            vrs_ir_append(&ir->body, vrs_ir_node(ir, NODE_OUTPUT, 1, &t->cells[n]))->immediate = listed++;
}
