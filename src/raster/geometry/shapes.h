/* Setting up points, lines and clipped triangles. Each keeps the primitive's own vertices, and gets planes that say
 * how to weigh them, so clipping makes no new attributes. Points and lines are drawn as quadrilaterals. */
#pragma once
#include "raster/geometry/vertices.h"

/* A point, a line or a triangle that may need clipping. `pattern` has all that does not depend on its place. */
bool vrs_set_up_shape(VrsGeometry *geometry, const VrsPrimitive *pattern, uint32_t corner_count);

/* From here to the end of the strip, a device's stipple counter may be anything, as after a clipped segment. */
static inline void vrs_free_stipple(const VrsGeometry *geometry) {
    geometry->worker->stipple.above = __builtin_inf();
}

/* The depth bias of a polygon whose deepest corner is at `deepest`. */
float vrs_depth_bias(const VrsGeometry *geometry, VrsPlane depth, float deepest);

/* The "minimum resolvable difference" of a fixed-point depth whose largest value is `scale`. A float has no finer steps
 * than 24 bits do, so one of those is often lost to rounding. Vulkan allows two. */
static inline float vrs_fixed_bias_step(float scale) {
    return VRS_MAX(1 / scale, 0x1p-23f);
}
