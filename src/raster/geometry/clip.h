/* Clipping a point, a line or a triangle, and taking what is left to the framebuffer. */
#pragma once
#include "raster/geometry/vertices.h"

/* Each plane adds at most one corner to a convex polygon; the margin is for rounding. */
enum { VRS_MAX_CLIPPED_CORNERS = 32 };

typedef struct VrsCorner {
    int32_t x, y; /* in subpixels */
    float z, inverse_w;
    float weights[3]; /* of the primitive's vertices */
} VrsCorner;

/* `vertices` has `count` of the geometry's. Returns the number of corners, 0 if nothing is left.
 * Points and lines are clipped to the sides of the view volume; polygons only if `to_sides`, else to the guard band. */
uint32_t vrs_clip(const VrsGeometry *geometry, const uint16_t *vertices, uint32_t count,
                  const VrsViewportTransform *viewport, bool to_sides, VrsCorner corners[VRS_MAX_CLIPPED_CORNERS]);
