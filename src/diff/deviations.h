/* Evidence from values: the samples that lie further from the base than the freedoms tried so far can take them. */
#pragma once
#include "diff/comparison.h"

typedef struct VrsDeviation {
    uint32_t cell;
    uint16_t plane;
    uint8_t bit, sample;
    float excess[VRS_COMPONENTS];    /* the steps still to be explained, with the sign of actual minus base */
    float allowance[VRS_COMPONENTS]; /* how many of them the freedom at hand explains */
} VrsDeviation;

/* Sorted by plane, then cell. */
typedef struct VrsDeviations {
    VrsDeviation *items;
    size_t count, capacity;
} VrsDeviations;

/* A freedom is a range, of which variants are only samples: it allows this many times what they show. */
typedef struct VrsWidening {
    float ahead;  /* where a variant moves a value towards the actual one */
    float behind; /* where it moves it away */
} VrsWidening;

/* Classes every pixel afresh. Those with a deviation are wrong until a freedom explains it. */
bool vrs_deviations_gather(VrsDeviations *deviations, VrsComparison *comparison);

/* Extends each deviation's allowance by the latest variant. Returns the share of moved components that moved the right
 * way. */
float vrs_deviations_add_variant(VrsDeviations *deviations, const VrsComparison *comparison, VrsWidening widening);

bool vrs_deviation_is_allowed(const VrsDeviation *deviation);

/* Drops the deviations that are allowed, and gives this class to the pixels that have none left. */
void vrs_deviations_drop_allowed(VrsDeviations *deviations, VrsComparison *comparison, VrsPixelClass freedom);

/* The same, and then takes the allowance off the other deviations' excess. */
void vrs_deviations_apply_allowance(VrsDeviations *deviations, VrsComparison *comparison, VrsPixelClass freedom);

/* The same after variants of precision, which also decide ties. Returns whether it met chaos in any cell. */
bool vrs_deviations_apply_precision(VrsDeviations *deviations, VrsComparison *comparison);

/* Where variants are too few to stand for a freedom in each pixel: gives each deviation the largest allowance in its
 * cell. */
void vrs_deviations_share_in_cells(VrsDeviations *deviations);

/* Forgets the allowance. */
void vrs_deviations_reset_allowance(VrsDeviations *deviations);

/* Drops the deviations to which `classify` gives another class than VRS_PIXEL_WRONG. */
void vrs_deviations_classify(VrsDeviations *deviations, VrsComparison *comparison,
                             VrsPixelClass (*classify)(const VrsComparison *comparison, const VrsDeviation *deviation,
                                                       const void *context),
                             const void *context);

static inline size_t vrs_deviation_pixel(const VrsComparison *comparison, const VrsDeviation *deviation) {
    const VrsCell cell = vrs_nth_cell(comparison, deviation->cell);
    return vrs_cell_pixel(comparison, &cell, deviation->bit);
}
