/* How far a device may be off in reading and filtering a format. Vulkan defines both exactly and gives them no
 * tolerance of their own, which no device meets; docs/images.md says where these come from. */
#pragma once
#include "image/bounds/range.h"
#include "simd/sample.h"

typedef struct Precision {
    bool integers;
    int32_t order;        /* is XORed with an integer, so that it sorts as a signed one */
    TexelRange all, none; /* every value that the format gives, and the hull of nothing */
    VrsComponentError components[4];
} Precision;

void vrs_find_precision(const VrsTexture *texture, Precision *precision);

TexelRange vrs_border_range(const Precision *precision, const VrsTexture *texture, const VrsSampler *sampler);

/* What a device may decode from a block of BC1 to BC5. False for other formats, whose
 * decoders are exact. */
bool vrs_bound_block(const VrsTexture *texture, const uint8_t *block, TexelRange texels[VRS_BLOCK_TEXELS]);

/* Of a texel as it was decoded. NaN spans everything. */
static inline TexelRange exact_range(const Precision *precision, RgbaBits bits) {
    const Rgba value = (Rgba)(bits ^ precision->order);
    const RgbaBits is_number = (bits & INT32_MAX) <= (RgbaBits)rgba_splat(INFINITY);
    if (precision->integers)
        return (TexelRange){value, value};
    return (TexelRange){rgba_select(is_number, value, rgba_splat(-INFINITY)),
                        rgba_select(is_number, value, rgba_splat(INFINITY))};
}

static inline TexelRange texel_hull(const Precision *precision, TexelRange a, TexelRange b) {
    return precision->integers ? integer_hull(a, b) : float_hull(a, b);
}
