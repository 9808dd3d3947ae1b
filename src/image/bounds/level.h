/* What a filter may give within one level: texel coordinates, wrapping, borders and the edges of a cube. */
#pragma once
#include "image/bounds/results.h"

/* What the lanes of one lookup share. */
typedef struct Filter {
    Source *source;
    const VrsSampler *sampler;
    TexelRange border;
    uint32_t sub_texel_bits;
} Filter;

/* Where one lookup may be, on one layer or face. */
typedef struct Place {
    Range coord[3];
    int32_t least_offset[3], most_offset[3];
    uint32_t layer;
} Place;

/* The first and last texel along each axis, before wrapping. */
typedef struct Indices {
    int64_t first[3], last[3];
    float first_weight[3], last_weight[3]; /* of a linear filter: the least of the second texel, the most of the last */
} Indices;

void vrs_find_indices(const Filter *filter, const Place *place, uint32_t level, bool linear, Indices *indices);
TexelRange vrs_hull_of_texels(const Filter *filter, Slice slice, const Indices *indices);
/* With exact arithmetic. */
Filtered vrs_filter_linearly(const Filter *filter, Slice slice, const Indices *indices);

static inline TexelRange texel_mix(TexelRange a, TexelRange b, float weight) {
    return (TexelRange){a.low * (1 - weight) + b.low * weight, a.high * (1 - weight) + b.high * weight};
}

/* The range of a line through two or more values, from part of its first piece to part of its last. */
static inline TexelRange range_along(const TexelRange *values, uint32_t count, float first_weight, float last_weight) {
    TexelRange range = float_hull(texel_mix(values[0], values[1], first_weight),
                                  texel_mix(values[count - 2], values[count - 1], last_weight));
    for (uint32_t n = 1; n + 1 < count; n++)
        range = float_hull(range, values[n]);
    return range;
}
