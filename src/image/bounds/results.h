/* Writing the range of one lane. */
#pragma once
#include "image/bounds/operands.h"
#include "image/bounds/precision.h"

static inline void put_bits(const VrsLookupRange *range, uint32_t result, uint32_t lane, int32_t low, int32_t high) {
    if (range->low.result[result])
        range->low.result[result]->i[lane] = low;
    if (range->high.result[result])
        range->high.result[result]->i[lane] = high;
}

/* "Component Swizzle". */
static inline void put_component(const VrsLookupRange *range, uint32_t result, uint32_t lane, const VrsTexture *texture,
                                 const Precision *precision, const TexelRange *texel, uint32_t component) {
    const uint32_t from = texture->swizzle[component];
    const int32_t constant = from == VRS_SWIZZLE_ONE ? (int32_t)texture->layout.one : 0;
    if (from >= VRS_SWIZZLE_ZERO)
        put_bits(range, result, lane, constant, constant);
    else
        put_bits(range, result, lane, ((RgbaBits)texel->low)[from] ^ precision->order,
                 ((RgbaBits)texel->high)[from] ^ precision->order);
}

/* Only the last rounding of a sum can leave the format's range. */
static inline TexelRange within_format(const Precision *precision, TexelRange texel) {
    const float slack = 1 + FIXED_FUNCTION_ERROR;
    const TexelRange limits = {rgba_min(precision->all.low * slack, precision->all.low / slack),
                               precision->all.high * slack};
    return precision->integers ? texel : texel_clamp(texel, limits);
}

static inline void put_texel(const VrsLookupRange *range, uint32_t lane, const VrsTexture *texture,
                             const Precision *precision, TexelRange texel) {
    texel = within_format(precision, texel);
    for (uint32_t c = 0; c < 4; c++)
        put_component(range, c, lane, texture, precision, &texel, c);
}
