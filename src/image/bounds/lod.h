/* From a lookup's derivatives and biases to the range of its level of detail. */
#pragma once
#include "image/bounds/operands.h"
#include "image/bounds/range.h"

typedef struct Lod {
    Range unclamped;          /* the specification's lambda prime */
    Range level;              /* after every clamp, that to the view's levels too, and snapped */
    bool magnified, minified; /* at least one may hold */
    bool undefined;
    bool anisotropic;
    double reach[3]; /* if anisotropic, how far the pixel's ellipse extends along each axis */
} Lod;

/* Fills the elements of `range->low.lanes`. */
void vrs_bound_lods(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookupRange *range,
                    uint32_t mipmap_bits, Lod lods[VRS_LANES]);

/* "Image Level(s) Selection": a tie may go either way. */
static inline Range nearest_levels(Range level) {
    return (Range){(double)round_up(level.low - 0.5), (double)round_down(level.high + 0.5)};
}
