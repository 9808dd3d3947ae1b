/* From a lookup's derivatives and biases to the range of its level of detail. */
#pragma once
#include "image/bounds/operands.h"
#include "image/bounds/range.h"

#include <stddef.h>

typedef struct Lod {
    Range unclamped;          /* the specification's lambda prime */
    Range level;              /* after every clamp, that to the view's levels too, and snapped */
    bool magnified, minified; /* at least one may hold */
    bool undefined;
    bool anisotropic;
    double reaches[2][3]; /* if anisotropic, along each axis: of the pixel's ellipse, and of the pixels around it */
} Lod;

/* Fills the elements of `range->low.lanes`. */
void vrs_bound_lods(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookupRange *range,
                    uint32_t mipmap_bits, Lod lods[VRS_LANES]);

/* How far probes may lie from the coordinates, or NULL. Spaced by the texels of a coarse level, they pass the pixel's
 * ellipse. The coarsest level that is allowed spans those anyway, unless a clamp takes it away. */
static inline const double *probes_reach(const Lod *lod) {
    return lod->anisotropic ? lod->reaches[lod->unclamped.high > lod->level.high] : NULL;
}

/* "Image Level(s) Selection": a tie may go either way. */
static inline Range nearest_levels(Range level) {
    return (Range){(double)round_up(level.low - 0.5), (double)round_down(level.high + 0.5)};
}
