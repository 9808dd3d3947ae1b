/* Where each kind of dynamic state lies in a VrsDrawState. */
#include "base/util.h"
#include "pipeline/pipeline.h"

#include <string.h>

#define PLACE(state, member)                                                                                           \
    { VK_DYNAMIC_STATE_##state, offsetof(VrsDrawState, member), sizeof(((VrsDrawState *)0)->member) }
/* A member of each item of an array. */
/* NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no parentheses around a member. */
#define EACH(state, array, member)                                                                                     \
    {                                                                                                                  \
        VK_DYNAMIC_STATE_##state, offsetof(VrsDrawState, array[0].member),                                             \
            sizeof(((VrsDrawState *)0)->array[0].member), VRS_COUNT(((VrsDrawState *)0)->array) - 1,                   \
            sizeof(((VrsDrawState *)0)->array[0])                                                                      \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define BOTH_FACES(state, member)                                                                                      \
    PLACE(state, fragment.depth_stencil.front.member), PLACE(state, fragment.depth_stencil.back.member)

static const struct {
    VkDynamicState state;
    uint16_t offset, size, repeats, stride;
} PLACES[] = {
    PLACE(VIEWPORT, pre_raster.viewports),
    PLACE(VIEWPORT_WITH_COUNT, pre_raster.viewports),
    PLACE(VIEWPORT_WITH_COUNT, pre_raster.viewport_count),
    PLACE(SCISSOR, pre_raster.scissors),
    PLACE(SCISSOR_WITH_COUNT, pre_raster.scissors),
    PLACE(VERTEX_INPUT_EXT, vertex_input.attributes),
    PLACE(VERTEX_INPUT_EXT, vertex_input.bindings),
    EACH(VERTEX_INPUT_BINDING_STRIDE, vertex_input.bindings, stride),
    PLACE(PRIMITIVE_TOPOLOGY, vertex_input.topology),
    PLACE(PRIMITIVE_RESTART_ENABLE, vertex_input.primitive_restart),
    PLACE(PATCH_CONTROL_POINTS_EXT, pre_raster.patch_control_points),
    PLACE(TESSELLATION_DOMAIN_ORIGIN_EXT, pre_raster.domain_origin),
    PLACE(RASTERIZER_DISCARD_ENABLE, pre_raster.rasterization.discard),
    PLACE(CULL_MODE, pre_raster.rasterization.cull_mode),
    PLACE(FRONT_FACE, pre_raster.rasterization.front_face),
    PLACE(LINE_WIDTH, pre_raster.rasterization.line_width),
    PLACE(DEPTH_BIAS_ENABLE, pre_raster.rasterization.depth_bias),
    PLACE(DEPTH_BIAS, pre_raster.rasterization.depth_bias_constant),
    PLACE(DEPTH_BIAS, pre_raster.rasterization.depth_bias_clamp),
    PLACE(DEPTH_BIAS, pre_raster.rasterization.depth_bias_slope),
    PLACE(DEPTH_CLAMP_ENABLE_EXT, pre_raster.rasterization.depth_clamp),
    PLACE(POLYGON_MODE_EXT, pre_raster.rasterization.polygon_mode),
    PLACE(PROVOKING_VERTEX_MODE_EXT, pre_raster.rasterization.provoking_vertex_last),
    PLACE(CONSERVATIVE_RASTERIZATION_MODE_EXT, pre_raster.rasterization.conservative),
    PLACE(EXTRA_PRIMITIVE_OVERESTIMATION_SIZE_EXT, pre_raster.rasterization.extra_overestimation),
    PLACE(DEPTH_CLIP_ENABLE_EXT, pre_raster.rasterization.depth_clip),
    PLACE(LINE_RASTERIZATION_MODE_EXT, pre_raster.rasterization.line_mode),
    PLACE(LINE_STIPPLE_ENABLE_EXT, pre_raster.rasterization.line_stipple),
    PLACE(LINE_STIPPLE, pre_raster.rasterization.stipple_factor),
    PLACE(LINE_STIPPLE, pre_raster.rasterization.stipple_pattern),
    PLACE(DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT, pre_raster.negative_one_to_one),
    PLACE(RASTERIZATION_STREAM_EXT, pre_raster.rasterization.stream),
    PLACE(RASTERIZATION_SAMPLES_EXT, output.multisample.samples),
    PLACE(SAMPLE_MASK_EXT, output.multisample.mask),
    PLACE(ALPHA_TO_COVERAGE_ENABLE_EXT, output.multisample.alpha_to_coverage),
    PLACE(ALPHA_TO_ONE_ENABLE_EXT, output.multisample.alpha_to_one),
    PLACE(SAMPLE_LOCATIONS_ENABLE_EXT, output.multisample.custom_locations),
    PLACE(SAMPLE_LOCATIONS_EXT, output.multisample.grid),
    PLACE(SAMPLE_LOCATIONS_EXT, output.multisample.locations),
    PLACE(DEPTH_TEST_ENABLE, fragment.depth_stencil.depth_test),
    PLACE(DEPTH_WRITE_ENABLE, fragment.depth_stencil.depth_write),
    PLACE(DEPTH_COMPARE_OP, fragment.depth_stencil.depth_compare),
    PLACE(DEPTH_BOUNDS_TEST_ENABLE, fragment.depth_stencil.depth_bounds_test),
    PLACE(DEPTH_BOUNDS, fragment.depth_stencil.min_depth_bounds),
    PLACE(DEPTH_BOUNDS, fragment.depth_stencil.max_depth_bounds),
    PLACE(STENCIL_TEST_ENABLE, fragment.depth_stencil.stencil_test),
    BOTH_FACES(STENCIL_OP, failOp),
    BOTH_FACES(STENCIL_OP, passOp),
    BOTH_FACES(STENCIL_OP, depthFailOp),
    BOTH_FACES(STENCIL_OP, compareOp),
    BOTH_FACES(STENCIL_COMPARE_MASK, compareMask),
    BOTH_FACES(STENCIL_WRITE_MASK, writeMask),
    BOTH_FACES(STENCIL_REFERENCE, reference),
    PLACE(BLEND_CONSTANTS, output.blend.constants),
    PLACE(LOGIC_OP_EXT, output.blend.logic_op),
    PLACE(LOGIC_OP_ENABLE_EXT, output.blend.logic_op_enable),
    PLACE(COLOR_WRITE_ENABLE_EXT, output.blend.is_unwritten),
    EACH(COLOR_BLEND_ENABLE_EXT, output.blend.attachments, blendEnable),
    EACH(COLOR_BLEND_EQUATION_EXT, output.blend.attachments, srcColorBlendFactor),
    EACH(COLOR_BLEND_EQUATION_EXT, output.blend.attachments, dstColorBlendFactor),
    EACH(COLOR_BLEND_EQUATION_EXT, output.blend.attachments, colorBlendOp),
    EACH(COLOR_BLEND_EQUATION_EXT, output.blend.attachments, srcAlphaBlendFactor),
    EACH(COLOR_BLEND_EQUATION_EXT, output.blend.attachments, dstAlphaBlendFactor),
    EACH(COLOR_BLEND_EQUATION_EXT, output.blend.attachments, alphaBlendOp),
    EACH(COLOR_WRITE_MASK_EXT, output.blend.attachments, colorWriteMask),
    PLACE(FRAGMENT_SHADING_RATE_KHR, pre_raster.rate),
};

const VrsDrawState vrs_default_state = {
    .pre_raster = {.rasterization.line_width = 1, .rate.size = {1, 1}},
    .output.multisample = {.samples = 1, .mask = UINT32_MAX},
};

bool vrs_mark_dynamic(VrsDrawState *mask, VkDynamicState state) {
    bool known = false;
    for (size_t i = 0; i < VRS_COUNT(PLACES); i++)
        for (size_t item = 0; PLACES[i].state == state && item <= PLACES[i].repeats; item++) {
            memset((char *)mask + PLACES[i].offset + item * PLACES[i].stride, 0xff, PLACES[i].size);
            known = true;
        }
    return known;
}

void vrs_make_all_dynamic(VrsPipelineState *state) {
    memset(&state->dynamic_mask, 0xff, sizeof state->dynamic_mask);
    state->dynamic_mask.pipeline_flags = 0;
}

void vrs_merge_state(const VrsPipelineState *pipeline, const VrsDrawState *dynamic, VrsDrawState *merged) {
    _Static_assert(sizeof(VrsDrawState) % sizeof(uint32_t) == 0, "the state is merged by words");
    const uint32_t *fixed = (const uint32_t *)&pipeline->fixed, *mask = (const uint32_t *)&pipeline->dynamic_mask;
    const uint32_t *set = (const uint32_t *)dynamic;
    uint32_t *words = (uint32_t *)merged;
#pragma omp simd
    for (size_t i = 0; i < sizeof(VrsDrawState) / sizeof(uint32_t); i++)
        words[i] = (fixed[i] & ~mask[i]) | (set[i] & mask[i]);
    if (merged->pre_raster.rasterization.discard) /* nothing need have set them */
        merged->output.multisample.samples = 1;
    merged->output.locations = dynamic->output.locations;
}
