/* Stippled and smooth lines: which parts of a segment are drawn, and how much of a pixel those cover. */
#pragma once
#include "raster/plan/plan.h"

/* A segment in pixels, from its first point. Its unit rectangles, or a Bresenham line's pixels, follow `direction`. */
typedef struct VrsSegment {
    double start[2], direction[2], length, width;
    VrsStippleCounter counter; /* at the start */
    bool leaves_view;          /* through a side, where a device may or may not clip it */
} VrsSegment;

/* Under a plan that has stippled or smooth lines, each primitive has one after its shape. */
static inline const VrsSegment *vrs_segment_of(const VrsPrimitive *primitive) {
    return (const VrsSegment *)(primitive->shape + 1);
}

/* Moves the counter past a segment of that length. */
void vrs_count_stipple(const VrsRasterizationState *state, VrsStippleCounter *counter, double length);

/* "Line Stipple": whether the pattern keeps what lies at a point. */
bool vrs_stipple_keeps(const VrsPlan *plan, const VrsSegment *segment, const double point[2]);
/* Whether it keeps that on any device, or on `every` one. The point may be off by `reach` along each axis. */
bool vrs_stipple_may_keep(const VrsPlan *plan, const VrsSegment *segment, const double point[2], double reach,
                          bool every);

/* "Smooth Lines": the share of a pixel that the segment's dashes cover. Under a density map it is that of the pixel's
 * fragment, whose code is `size`. */
float vrs_line_coverage(const VrsPlan *plan, const VrsPrimitive *primitive, uint32_t x, uint32_t y, uint32_t size);
