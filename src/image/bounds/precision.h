/* How far a device may be off in reading and filtering a format. Vulkan defines both exactly and gives them no
 * tolerance of their own, which no device meets; docs/images.md says where these come from. */
#pragma once
#include "image/bounds/range.h"
#include "simd/sample.h"

typedef struct Precision {
    VrsTexelLayout layout; /* decodes sRGB as UNORM, which vrs_widen_texel() then converts */
    bool integers, srgb;
    int32_t order;                     /* is XORed with an integer, so that it sorts as a signed one */
    TexelRange all, none;              /* every value that the format gives, and the hull of nothing */
    RgbaBits exact_one;                /* the components in which 1 is read exactly, as 0 is in all */
    Rgba read_absolute, read_relative; /* the error of a texel */
    Rgba step_absolute, step_relative; /* the error of one stage of a linear filter */
} Precision;

void vrs_find_precision(const VrsTexture *texture, Precision *precision);

/* From what Precision.layout decodes to what a device may read. */
TexelRange vrs_widen_texel(const Precision *precision, TexelRange decoded);
TexelRange vrs_border_range(const Precision *precision, const VrsTexture *texture, const VrsSampler *sampler);

/* What a device may decode from a block of BC1 to BC5, before vrs_widen_texel(). False for other formats, whose
 * decoders are exact. */
bool vrs_bound_block(const VrsTexture *texture, const uint8_t *block, TexelRange texels[VRS_BLOCK_TEXELS]);

static inline TexelRange texel_hull(const Precision *precision, TexelRange a, TexelRange b) {
    return precision->integers ? integer_hull(a, b) : float_hull(a, b);
}
