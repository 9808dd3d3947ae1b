/* Telling a draw that is missing from one that only differs here and there. */
#pragma once
#include "diff/deviations.h"

/* Of the pixels in which a draw is the last. */
typedef struct VrsDrawPixels {
    uint64_t all, deviating;
} VrsDrawPixels;

/* By the draw's number. The caller frees it. NULL without memory. */
VrsDrawPixels *vrs_count_draw_pixels(const VrsComparison *comparison);

/* The draw that is the last in a deviation's pixel, or 0. */
static inline uint32_t vrs_deviation_draw(const VrsComparison *comparison, const VrsDeviation *deviation) {
    return comparison->records[vrs_deviation_pixel(comparison, deviation)].draw;
}

/* Whether enough of that draw's pixels do not deviate. `draws` is such a list. */
bool vrs_draw_remains(const VrsComparison *comparison, const VrsDeviation *deviation, const void *draws);
