#include "measure/shaders.h"

#include "base/error.h"
#include "base/stages.h"
#include "measure/editor.h"
#include "measure/report.h"

#include <stdlib.h>
#include <string.h>

/* Twice a sample's position is a multiple of 1/8, so this absorbs FragCoord's rounding and moves no position. */
static const float coordinate_slack = 1.0f / 32;

static uint32_t uint_type(VrsEditor *editor) {
    return vrs_editor_type(editor, SpvOpTypeInt, VRS_OPERANDS(32, 0));
}

static uint32_t float_type(VrsEditor *editor) {
    return vrs_editor_type(editor, SpvOpTypeFloat, VRS_OPERANDS(32));
}

static uint32_t vector_type(VrsEditor *editor, uint32_t component, uint32_t count) {
    return vrs_editor_type(editor, SpvOpTypeVector, VRS_OPERANDS(component, count));
}

static uint32_t float_constant(VrsEditor *editor, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return vrs_editor_constant(editor, float_type(editor), bits);
}

/* `value` may be signed. The result is not. */
static uint32_t with_integer(VrsEditor *editor, SpvOp op, uint32_t value, uint32_t constant) {
    const uint32_t type = uint_type(editor), right = vrs_editor_constant(editor, type, constant);
    return vrs_editor_compute(editor, op, type, VRS_OPERANDS(value, right));
}

static uint32_t with_float(VrsEditor *editor, SpvOp op, uint32_t value, float constant) {
    const uint32_t right = float_constant(editor, constant);
    return vrs_editor_compute(editor, op, float_type(editor), VRS_OPERANDS(value, right));
}

static uint32_t at_most(VrsEditor *editor, uint32_t value, uint32_t limit) {
    const uint32_t type = uint_type(editor), most = vrs_editor_constant(editor, type, limit);
    const uint32_t plain = with_integer(editor, SpvOpBitwiseOr, value, 0);
    const uint32_t boolean = vrs_editor_type(editor, SpvOpTypeBool, NULL, 0);
    const uint32_t fits = vrs_editor_compute(editor, SpvOpULessThan, boolean, VRS_OPERANDS(plain, most));
    return vrs_editor_compute(editor, SpvOpSelect, type, VRS_OPERANDS(fits, plain, most));
}

static uint32_t pack_as_float(VrsEditor *editor, uint32_t low, uint32_t high, uint32_t bits) {
    const uint32_t shifted = with_integer(editor, SpvOpShiftLeftLogical, high, bits);
    const uint32_t both = vrs_editor_compute(editor, SpvOpBitwiseOr, uint_type(editor), VRS_OPERANDS(low, shifted));
    return vrs_editor_compute(editor, SpvOpConvertUToF, float_type(editor), &both, 1);
}

/* The shader's own declaration if it has one, as a built-in may appear only once. */
static VrsBuiltInPlace built_in_input(VrsEditor *editor, SpvBuiltIn built_in, uint32_t type) {
    const VrsBuiltInPlace place = vrs_editor_find_built_in(editor, built_in);
    if (place.variable)
        return place;
    const bool is_flat = built_in != SpvBuiltInFragCoord;
    return (VrsBuiltInPlace){
        vrs_editor_variable(editor, SpvStorageClassInput, type, SpvDecorationBuiltIn, built_in, is_flat), type};
}

static uint32_t report_position(VrsEditor *editor) {
    const uint32_t scalar = float_type(editor);
    const VrsBuiltInPlace place = built_in_input(editor, SpvBuiltInFragCoord, vector_type(editor, scalar, 4));
    const uint32_t position = vrs_editor_load(editor, &place);
    uint32_t fields[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t value = vrs_editor_compute(editor, SpvOpCompositeExtract, scalar, VRS_OPERANDS(position, axis));
        value = with_float(editor, SpvOpFAdd, with_float(editor, SpvOpFMul, value, 2), coordinate_slack);
        value = vrs_editor_compute(editor, SpvOpConvertFToU, uint_type(editor), &value, 1);
        fields[axis] = with_integer(editor, SpvOpBitwiseAnd, value, VRS_REPORT_FIELD_MASK);
    }
    return pack_as_float(editor, fields[0], fields[1], VRS_REPORT_FIELD_BITS);
}

static uint32_t report_area(VrsEditor *editor) {
    vrs_editor_require(editor, SpvCapabilityFragmentDensityEXT, "SPV_EXT_fragment_invocation_density");
    const uint32_t scalar = uint_type(editor), pair = vector_type(editor, scalar, 2);
    const VrsBuiltInPlace place = built_in_input(editor, SpvBuiltInFragSizeEXT, pair);
    uint32_t size = vrs_editor_load(editor, &place);
    if (place.type != pair)
        size = vrs_editor_compute(editor, SpvOpBitcast, pair, &size, 1);
    uint32_t sides[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        const uint32_t side = vrs_editor_compute(editor, SpvOpCompositeExtract, scalar, VRS_OPERANDS(size, axis));
        sides[axis] = at_most(editor, with_integer(editor, SpvOpISub, side, 1), VRS_REPORT_SIDE_MASK);
    }
    return pack_as_float(editor, sides[1], sides[0], VRS_REPORT_SIDE_BITS);
}

static uint32_t report_rates(VrsEditor *editor, const VrsReportLayout *layout, VrsForwardedRate forwarded) {
    vrs_editor_require(editor, SpvCapabilityFragmentShadingRateKHR, "SPV_KHR_fragment_shading_rate");
    const uint32_t type = uint_type(editor);
    const VrsBuiltInPlace place = built_in_input(editor, SpvBuiltInShadingRateKHR, type);
    const uint32_t rate = at_most(editor, vrs_editor_load(editor, &place), VRS_REPORT_FIELD_MASK);
    if (!forwarded)
        return vrs_editor_compute(editor, SpvOpConvertUToF, float_type(editor), &rate, 1);
    const uint32_t input = vrs_editor_variable(editor, SpvStorageClassInput, type, SpvDecorationLocation,
                                               layout->primitive_location, true);
    if (forwarded == VRS_RATE_PER_PRIMITIVE) {
        vrs_editor_require(editor, SpvCapabilityMeshShadingEXT, "SPV_EXT_mesh_shader");
        vrs_editor_decorate(editor, input, SpvDecorationPerPrimitiveEXT);
    }
    return pack_as_float(editor, rate, vrs_editor_compute(editor, SpvOpLoad, type, &input, 1), VRS_REPORT_FIELD_BITS);
}

static bool start(VrsEditor *editor, const VrsSpirvWords *source, const VkPipelineShaderStageCreateInfo *stage,
                  VrsError *error) {
    return vrs_editor_start(editor, source, vrs_stage_names(stage->stage).model, stage->pName) ||
           vrs_fail(error, "the shader has no entry point \"%s\" for its stage", stage->pName);
}

static bool finish(VrsEditor *editor, VrsCallPlace place, VrsSpirvWords *edited, VrsError *error) {
    *edited = vrs_editor_finish(editor, place);
    return edited->words || vrs_fail_memory(error);
}

/* A pointer into a mesh shader's array of rates, or of blocks that hold one. */
typedef struct RatePointer {
    enum { ELSEWHERE, WHOLE_ARRAY, ELEMENT, MEMBER } reach;
    uint32_t index, type; /* ids: of the primitive, and of the pointer's own type */
} RatePointer;

static RatePointer follow_chain(const VrsEditor *editor, const VrsBuiltInPlace *place, RatePointer pointer,
                                const uint32_t *chain) {
    pointer.type = chain[1];
    for (const uint32_t *index = chain + 4; pointer.reach && index < chain + vrs_spirv_length(chain); index++) {
        if (pointer.reach == WHOLE_ARRAY) {
            pointer.reach = ELEMENT;
            pointer.index = *index;
        } else {
            const uint32_t *member = vrs_spirv_find(editor->source, SpvOpConstant, 2, *index);
            pointer.reach = member && member[3] == place->member ? MEMBER : ELSEWHERE;
        }
    }
    return pointer;
}

static void store_rate(VrsEditor *editor, uint32_t output, uint32_t index, uint32_t rate) {
    const uint32_t type =
        vrs_editor_type(editor, SpvOpTypePointer, VRS_OPERANDS(SpvStorageClassOutput, uint_type(editor)));
    const uint32_t value = at_most(editor, rate, VRS_REPORT_FIELD_MASK);
    vrs_editor_store(editor, vrs_editor_compute(editor, SpvOpAccessChain, type, VRS_OPERANDS(output, index)), value);
}

static void repeat_store(VrsEditor *editor, const VrsBuiltInPlace *place, uint32_t output, RatePointer target,
                         const uint32_t *store) {
    uint32_t value = store[2];
    if (vrs_spirv_op(store) == SpvOpCopyMemory)
        value = vrs_editor_compute(editor, SpvOpLoad,
                                   vrs_spirv_find(editor->source, SpvOpTypePointer, 1, target.type)[3], &store[2], 1);
    if (target.reach == ELEMENT && place->is_member)
        value = vrs_editor_compute(editor, SpvOpCompositeExtract, place->type, VRS_OPERANDS(value, place->member));
    const uint32_t *length = vrs_spirv_find(editor->source, SpvOpConstant, 2, place->length);
    if (target.reach != WHOLE_ARRAY)
        store_rate(editor, output, target.index, value);
    for (uint32_t i = 0; target.reach == WHOLE_ARRAY && length && i < length[3]; i++) {
        const uint32_t rate = vrs_editor_compute(editor, SpvOpCompositeExtract, place->type,
                                                 (const uint32_t[]){value, i, place->member}, 2 + place->is_member);
        store_rate(editor, output, vrs_editor_constant(editor, uint_type(editor), i), rate);
    }
    vrs_editor_insert(editor, store);
}

/* A mesh shader may not read its outputs, so each store of a rate is made twice. */
static void forward_mesh_rates(VrsEditor *editor, const VrsBuiltInPlace *place, uint32_t location) {
    const uint32_t array = vrs_editor_type(editor, SpvOpTypeArray, VRS_OPERANDS(uint_type(editor), place->length));
    const uint32_t output =
        vrs_editor_variable(editor, SpvStorageClassOutput, array, SpvDecorationLocation, location, true);
    vrs_editor_decorate(editor, output, SpvDecorationPerPrimitiveEXT);
    RatePointer *pointers = calloc(editor->source->words[VRS_SPIRV_BOUND_WORD], sizeof *pointers);
    editor->out_of_memory |= !pointers;
    if (!pointers)
        return;
    VRS_EACH_INSTRUCTION(at, editor->source) {
        const SpvOp op = vrs_spirv_op(at);
        if (op == SpvOpVariable && at[2] == place->variable)
            pointers[at[2]] = (RatePointer){WHOLE_ARRAY, .type = at[1]};
        else if (vrs_spirv_is_chain(at) || op == SpvOpCopyObject)
            pointers[at[2]] = follow_chain(editor, place, pointers[at[3]], at);
        else if ((op == SpvOpStore || op == SpvOpCopyMemory) && pointers[at[1]].reach)
            repeat_store(editor, place, output, pointers[at[1]], at);
    }
    free(pointers);
}

/* The rate is the provoking vertex's, and so is a flat value. */
bool vrs_forward_primitive_rate(const VrsSpirvWords *source, const VkPipelineShaderStageCreateInfo *stage,
                                const VrsReportLayout *layout, VrsSpirvWords *edited, VrsError *error) {
    VrsEditor editor;
    if (!start(&editor, source, stage, error))
        return false;
    const VrsBuiltInPlace place = vrs_editor_find_built_in(&editor, SpvBuiltInPrimitiveShadingRateKHR);
    if (!place.variable)
        return true;
    if (place.length) {
        forward_mesh_rates(&editor, &place, layout->primitive_location);
        return finish(&editor, VRS_CALL_NOWHERE, edited, error);
    }
    const uint32_t output = vrs_editor_variable(&editor, SpvStorageClassOutput, uint_type(&editor),
                                                SpvDecorationLocation, layout->primitive_location, true);
    vrs_editor_store(&editor, output, at_most(&editor, vrs_editor_load(&editor, &place), VRS_REPORT_FIELD_MASK));
    return finish(&editor, stage->stage == VK_SHADER_STAGE_GEOMETRY_BIT ? VRS_CALL_AT_EACH_VERTEX : VRS_CALL_LAST,
                  edited, error);
}

bool vrs_add_report(const VrsSpirvWords *source, const VkPipelineShaderStageCreateInfo *stage,
                    const VrsReportLayout *layout, VrsForwardedRate forwarded, VrsSpirvWords *edited, VrsError *error) {
    VrsEditor editor;
    if (!start(&editor, source, stage, error))
        return false;
    if (forwarded == VRS_RATE_PER_PRIMITIVE && !vrs_editor_require_1_4(&editor))
        return vrs_fail(
            error,
            "to report a mesh shader's rate, a fragment shader with storage buffers must be compiled for Vulkan 1.1 or later");
    const uint32_t base = float_constant(&editor, VRS_REPORT_DRAW_BASE), position = report_position(&editor);
    const uint32_t rates = layout->has_density_map ? report_area(&editor) : report_rates(&editor, layout, forwarded);
    const uint32_t type = vector_type(&editor, float_type(&editor), 4);
    const uint32_t output =
        vrs_editor_variable(&editor, SpvStorageClassOutput, type, SpvDecorationLocation, layout->color_location, false);
    vrs_editor_store(
        &editor, output,
        vrs_editor_compute(&editor, SpvOpCompositeConstruct, type, VRS_OPERANDS(base, base, position, rates)));
    return finish(&editor, VRS_CALL_FIRST, edited, error);
}
