/* The visibility path. Each primitive *claims* the samples where it passes the depth test, and so becomes their owner.
 * Only what a claim still owns in the end is shaded. */
#pragma once
#include "raster/binning/bins.h"
#include "raster/shading/batch.h"

enum { VRS_MAX_CLAIMS = 8192 };

typedef struct VrsVisibility {
    VrsFragments *batch;
    VrsTile *tile;
    /* Each sample holds the number of the last claim to it. Numbers only rise, so old ones need no clearing. */
    VrsPlanes owners;
    VrsFarthestDepths farthest;
    uint32_t first_claim, claim_count;
    VrsClaim claims[VRS_MAX_CLAIMS]; /* that have not been shaded */
    const VrsChunk *claim_chunks[VRS_MAX_CLAIMS];
} VrsVisibility;

/* False when memory runs out. */
bool vrs_visibility_init(VrsVisibility *path, VrsFragments *batch);

/* For the rest of the reader's section, unless the subpass fails. */
void vrs_claim_samples(VrsVisibility *path, const VrsChunk *chunk, VrsBinReader *reader);

/* Adds what each claim still owns to the batch. */
void vrs_shade_claims(VrsVisibility *path);

/* Whenever depth changes other than by a claim. */
static inline void vrs_forget_depths(VrsVisibility *path) {
    path->farthest.known = 0;
}
