/* Where each kind of dynamic state lies in a VrsDrawState. */
#include "driver/pipeline/pipeline.h"

#define PLACE(state, member)                                                                                           \
    { VK_DYNAMIC_STATE_##state, offsetof(VrsDrawState, member), sizeof(((VrsDrawState *)0)->member) }
#define BOTH_FACES(state, member) PLACE(state, depth_stencil.front.member), PLACE(state, depth_stencil.back.member)

static const struct {
    VkDynamicState state;
    uint16_t offset, size;
} PLACES[] = {
    PLACE(VIEWPORT, viewports),
    PLACE(VIEWPORT_WITH_COUNT, viewports),
    PLACE(VIEWPORT_WITH_COUNT, viewport_count),
    PLACE(SCISSOR, scissors),
    PLACE(SCISSOR_WITH_COUNT, scissors),
    PLACE(PRIMITIVE_TOPOLOGY, rasterization.topology),
    PLACE(PRIMITIVE_RESTART_ENABLE, rasterization.primitive_restart),
    PLACE(RASTERIZER_DISCARD_ENABLE, rasterization.discard),
    PLACE(CULL_MODE, rasterization.cull_mode),
    PLACE(FRONT_FACE, rasterization.front_face),
    PLACE(LINE_WIDTH, rasterization.line_width),
    PLACE(DEPTH_BIAS_ENABLE, rasterization.depth_bias),
    PLACE(DEPTH_BIAS, rasterization.depth_bias_constant),
    PLACE(DEPTH_BIAS, rasterization.depth_bias_clamp),
    PLACE(DEPTH_BIAS, rasterization.depth_bias_slope),
    PLACE(SAMPLE_LOCATIONS_EXT, multisample.grid),
    PLACE(SAMPLE_LOCATIONS_EXT, multisample.locations),
    PLACE(DEPTH_TEST_ENABLE, depth_stencil.depth_test),
    PLACE(DEPTH_WRITE_ENABLE, depth_stencil.depth_write),
    PLACE(DEPTH_COMPARE_OP, depth_stencil.depth_compare),
    PLACE(DEPTH_BOUNDS_TEST_ENABLE, depth_stencil.depth_bounds_test),
    PLACE(DEPTH_BOUNDS, depth_stencil.min_depth_bounds),
    PLACE(DEPTH_BOUNDS, depth_stencil.max_depth_bounds),
    PLACE(STENCIL_TEST_ENABLE, depth_stencil.stencil_test),
    BOTH_FACES(STENCIL_OP, failOp),
    BOTH_FACES(STENCIL_OP, passOp),
    BOTH_FACES(STENCIL_OP, depthFailOp),
    BOTH_FACES(STENCIL_OP, compareOp),
    BOTH_FACES(STENCIL_COMPARE_MASK, compareMask),
    BOTH_FACES(STENCIL_WRITE_MASK, writeMask),
    BOTH_FACES(STENCIL_REFERENCE, reference),
    PLACE(BLEND_CONSTANTS, blend.constants),
    PLACE(LOGIC_OP_EXT, blend.logic_op),
    PLACE(FRAGMENT_SHADING_RATE_KHR, rate),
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
