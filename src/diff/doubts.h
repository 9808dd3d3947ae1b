/* Evidence from values: the samples that lie further from the base than the freedoms tried so far can take them. */
#pragma once
#include "diff/trial.h"

typedef struct VrsDoubt {
    uint32_t cell;
    uint16_t plane;
    uint8_t bit, sample;
    float excess[VRS_COMPONENTS]; /* the steps still to be explained, with the sign of actual minus base */
    float reach[VRS_COMPONENTS];  /* how many of them the freedom at hand explains */
} VrsDoubt;

/* Sorted by plane, then cell. */
typedef struct VrsDoubts {
    VrsDoubt *items;
    size_t count, capacity;
} VrsDoubts;

/* A freedom is a range, of which variants are only samples: it reaches this many times as far as they do. */
typedef struct VrsStretch {
    float ahead;  /* where a variant moves a value towards the actual one */
    float behind; /* where it moves it away */
} VrsStretch;

/* Classes every pixel afresh. Those with a doubt are wrong until it is settled. */
bool vrs_doubts_gather(VrsDoubts *doubts, VrsTrial *trial);

/* Extends each doubt's reach by the latest variant. Returns the share of moved components that moved the right way. */
float vrs_doubts_weigh(VrsDoubts *doubts, const VrsTrial *trial, VrsStretch stretch);

bool vrs_doubt_is_reached(const VrsDoubt *doubt);

/* Drops the doubts that are, and gives this class to the pixels that have none left. */
void vrs_doubts_excuse_reached(VrsDoubts *doubts, VrsTrial *trial, VrsPixelClass freedom);

/* The same, and then takes the reach off the other doubts' excess. */
void vrs_doubts_settle(VrsDoubts *doubts, VrsTrial *trial, VrsPixelClass freedom);

/* The same after variants of precision, which also decide ties. Returns whether it met chaos in any cell. */
bool vrs_doubts_settle_precision(VrsDoubts *doubts, VrsTrial *trial);

/* Where variants are too few to stand for a freedom in each pixel: gives each doubt the largest reach in its cell. */
void vrs_doubts_pool(VrsDoubts *doubts);

/* Forgets the reach. */
void vrs_doubts_discard_reach(VrsDoubts *doubts);

/* Drops the doubts to which `excuse` gives another class than VRS_PIXEL_WRONG. */
void vrs_doubts_excuse(VrsDoubts *doubts, VrsTrial *trial,
                       VrsPixelClass (*excuse)(const VrsTrial *trial, const VrsDoubt *doubt, const void *context),
                       const void *context);

static inline size_t vrs_doubt_pixel(const VrsTrial *trial, const VrsDoubt *doubt) {
    const VrsCell cell = vrs_trial_cell(trial, doubt->cell);
    return vrs_cell_pixel(trial, &cell, doubt->bit);
}
