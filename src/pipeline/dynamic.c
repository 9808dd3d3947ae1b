/* Where each kind of dynamic state lies in a VrsDrawState. */
#include "base/util.h"
#include "pipeline/pipeline.h"

#include <string.h>

#define PLACE(state, member)                                                                                           \
    { VK_DYNAMIC_STATE_##state, offsetof(VrsDrawState, member), sizeof(((VrsDrawState *)0)->member) }
#define BOTH_FACES(state, member)                                                                                      \
    PLACE(state, fragment.depth_stencil.front.member), PLACE(state, fragment.depth_stencil.back.member)

static const struct {
    VkDynamicState state;
    uint16_t offset, size;
} PLACES[] = {
    PLACE(VIEWPORT, pre_raster.viewports),
    PLACE(VIEWPORT_WITH_COUNT, pre_raster.viewports),
    PLACE(VIEWPORT_WITH_COUNT, pre_raster.viewport_count),
    PLACE(SCISSOR, pre_raster.scissors),
    PLACE(SCISSOR_WITH_COUNT, pre_raster.scissors),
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
    PLACE(FRAGMENT_SHADING_RATE_KHR, pre_raster.rate),
};

bool vrs_mark_dynamic(VrsDrawState *mask, VkDynamicState state) {
    bool known = state == VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE;
    for (int i = 0; known && i < VRS_MAX_VERTEX_INPUTS; i++)
        mask->vertex_input.bindings[i].stride = UINT32_MAX;
    for (size_t i = 0; i < VRS_COUNT(PLACES); i++)
        if (PLACES[i].state == state) {
            memset((char *)mask + PLACES[i].offset, 0xff, PLACES[i].size);
            known = true;
        }
    return known;
}

void vrs_merge_state(const VrsPipelineState *pipeline, const VrsDrawState *dynamic, VrsDrawState *merged) {
    _Static_assert(sizeof(VrsDrawState) % sizeof(uint32_t) == 0, "the state is merged by words");
    const uint32_t *fixed = (const uint32_t *)&pipeline->fixed, *mask = (const uint32_t *)&pipeline->dynamic_mask;
    const uint32_t *set = (const uint32_t *)dynamic;
    uint32_t *words = (uint32_t *)merged;
#pragma omp simd
    for (size_t i = 0; i < sizeof(VrsDrawState) / sizeof(uint32_t); i++)
        words[i] = (fixed[i] & ~mask[i]) | (set[i] & mask[i]);
}
