/* A texel's components by their place among the values that its format has, so that neighbouring values differ by 1. */
#pragma once
#include "image/format.h"

/* Each has bit n for component n. */
typedef struct VrsOutside {
    uint8_t below, above;
} VrsOutside;

/* Of a hull that is still empty. */
#define VRS_OUTSIDE_ALL ((VrsOutside){0xf, 0xf})

/* Joins two hulls that one texel is held against. */
static inline void vrs_narrow_outside(VrsOutside *outside, VrsOutside other) {
    outside->below &= other.below;
    outside->above &= other.above;
}

static inline bool vrs_is_outside(VrsOutside outside) {
    return outside.below | outside.above;
}

/* Where `texel` is further from `reference` than another rounding of the same value would be. A NaN is on both sides of
 * any number. */
VrsOutside vrs_beyond_rounding(const VrsFormat *format, const uint8_t *texel, const uint8_t *reference);

/* The ends are as VrsTileBounds has them. */
VrsOutside vrs_outside_ends(const VrsFormat *format, const uint8_t *texel, const uint8_t *low, const uint8_t *high);

/* Whether each end lies within 2% of the reference's value, or within two values of the format. */
bool vrs_ends_are_sharp(const VrsFormat *format, const uint8_t *reference, const uint8_t *low, const uint8_t *high);
