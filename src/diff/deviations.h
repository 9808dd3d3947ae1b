/* Evidence from values: the samples that lie outside all the bounds that have been worked out so far. */
#pragma once
#include "diff/bounds.h"
#include "diff/ranks.h"

typedef struct VrsDeviation {
    uint32_t cell;
    uint16_t plane;
    uint8_t bit, sample;
    VrsOutside outside;
    uint8_t freedom; /* the VrsPixelClass that it gets once it is inside */
} VrsDeviation;

typedef struct VrsDeviations {
    VrsDeviation *items;
    size_t count, capacity;
} VrsDeviations;

/* Returns a class for a deviation, or VRS_PIXEL_WRONG. */
typedef VrsPixelClass VrsClassifier(const VrsComparison *comparison, const VrsDeviation *deviation,
                                    const void *context);

/* Classes every pixel afresh. Those with a sample beyond the rounding of the base's are wrong until it is explained. */
bool vrs_deviations_gather(VrsDeviations *deviations, VrsComparison *comparison);

/* A deviation is held against a hull. These take into it the latest variant's value with its other rounding, and the
 * latest bounds. */
void vrs_deviation_admit_variant(VrsDeviation *deviation, const VrsComparison *comparison);
void vrs_deviation_admit_bounds(VrsDeviation *deviation, const VrsBounds *bounds);

/* With the user's tolerance. An undefined component is inside. */
VrsOutside vrs_outside_bounds(const VrsComparison *comparison, const VrsDiffPlane *plane, const uint8_t *texel,
                              VrsSampleBounds ends);

/* Takes all samples of a version's pixel, with their other roundings, into the hull that `texel` is held against. */
void vrs_admit_pixel(VrsOutside *outside, const VrsComparison *comparison, const VrsDiffPlane *plane,
                     const uint8_t *texel, const uint8_t *version, size_t pixel);

/* Drops the deviations that lie inside their hulls. */
void vrs_deviations_drop_admitted(VrsDeviations *deviations, VrsComparison *comparison);

/* Drops the deviations to which `classify` gives a class. Pixels that have none left get that class. */
void vrs_deviations_classify(VrsDeviations *deviations, VrsComparison *comparison, VrsClassifier *classify,
                             const void *context);

static inline uint32_t vrs_deviating_components(const VrsDeviation *deviation) {
    return deviation->outside.below | deviation->outside.above;
}

static inline size_t vrs_deviation_pixel(const VrsComparison *comparison, const VrsDeviation *deviation) {
    const VrsCell cell = vrs_nth_cell(comparison, deviation->cell);
    return vrs_cell_pixel(comparison, &cell, deviation->bit);
}

/* Its sample in a version of its plane. */
static inline const uint8_t *vrs_deviation_texel(const VrsComparison *comparison, const VrsDeviation *deviation,
                                                 const uint8_t *version) {
    return vrs_plane_texel(&comparison->planes[deviation->plane], version, vrs_deviation_pixel(comparison, deviation),
                           deviation->sample);
}

static inline bool vrs_variant_moves(const VrsComparison *comparison, const VrsDeviation *deviation) {
    const VrsDiffPlane *plane = &comparison->planes[deviation->plane];
    return !vrs_texels_equal(plane, vrs_deviation_texel(comparison, deviation, plane->base),
                             vrs_deviation_texel(comparison, deviation, plane->variant));
}
