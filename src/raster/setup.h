/* What the setup of plain triangles (setup.c) shares with that of all other shapes (shapes.c). */
#pragma once
#include "base/util.h"
#include "raster/geometry.h"

/* A point, a line or a triangle that may need clipping. `pattern` has all that does not depend on its place. */
bool vrs_set_up_shape(VrsGeometry *geometry, const VrsPrimitive *pattern, uint32_t corner_count);

/* The depth bias of a polygon whose deepest corner is at `deepest`. */
float vrs_depth_bias(const VrsGeometry *geometry, VrsPlane depth, float deepest);

/* Twice the area, positive for corners that run clockwise where y points down. */
static inline int64_t vrs_doubled_area(int32_t dx1, int32_t dy1, int32_t dx2, int32_t dy2) {
    return (int64_t)dx1 * dy2 - (int64_t)dx2 * dy1;
}

static inline bool vrs_faces_front(const VrsRasterizationState *state, int64_t area) {
    return (area > 0) == (state->front_face == VK_FRONT_FACE_CLOCKWISE);
}

static inline bool vrs_is_culled(const VrsRasterizationState *state, bool front_facing) {
    return state->cull_mode & (front_facing ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT);
}

/* From a box in subpixels to the pixels within `limits` that may have a sample in it. False if there are none. */
static inline bool vrs_bound(const VrsPlan *plan, const VrsPixelBounds *limits, VrsPixelBounds *box) {
    const int32_t whole_blocks = plan->density ? VRS_BLOCK_SIDE - 1 : 0;
    box->left = VRS_MAX((box->left + plan->reach[0][0]) >> VRS_SUBPIXEL_BITS & ~whole_blocks, limits->left);
    box->top = VRS_MAX((box->top + plan->reach[0][1]) >> VRS_SUBPIXEL_BITS & ~whole_blocks, limits->top);
    box->right = VRS_MIN((box->right + plan->reach[1][0]) >> VRS_SUBPIXEL_BITS | whole_blocks, limits->right);
    box->bottom = VRS_MIN((box->bottom + plan->reach[1][1]) >> VRS_SUBPIXEL_BITS | whole_blocks, limits->bottom);
    return (box->left <= box->right) & (box->top <= box->bottom);
}

static inline bool vrs_bin_within(VrsGeometry *geometry, VrsPrimitive *primitive, VrsPixelBounds box) {
    primitive->left = (uint16_t)box.left;
    primitive->top = (uint16_t)box.top;
    primitive->right = (uint16_t)box.right;
    primitive->bottom = (uint16_t)box.bottom;
    return vrs_bins_add(&geometry->worker->bins, primitive) || vrs_out_of_memory(geometry);
}
