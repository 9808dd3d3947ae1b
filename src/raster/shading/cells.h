/* Batches whose lanes are the pixels of one cell: of one primitive that covers it, or of many tiny ones. */
#pragma once
#include "raster/shading/batch.h"

/* A cell that has fragments in all its quads, at 1x1, into an empty batch. */
void vrs_shade_whole_cell(VrsFragments *batch, const VrsCellFragments *cell, VrsFinalRate rate);

/* The primitive of each pixel of a cell is claims[numbers[lane] - first], and its chunk likewise. */
typedef struct VrsPixelOwners {
    const uint32_t *numbers;
    uint32_t first;
    const VrsClaim *claims;
    const VrsChunk *const *chunks;
} VrsPixelOwners;

/* Shades these pixels of a cell, whose primitives are of one draw, with a lane each. */
void vrs_shade_by_pixel(VrsFragments *batch, uint32_t cell, VrsLaneMask pixels, VrsPixelOwners owners);
