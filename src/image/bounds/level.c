#include "image/bounds/level.h"

#include "image/bounds/cube.h"

/* So far out that the error of a coordinate spans every period of any image. */
#define FARTHEST_TEXEL 0x1p36

enum {
    MOST_WEIGHED = 4, /* along an axis. Where a range covers more texels, their hull is hardly wider. */
    BORDER = -1,
};

/* "(s,t,r,q,a) to (u,v,w,a) Transformation". The product and its shift by half a texel are rounded, and the result
 * snaps to a subdivision of the texel in either direction. */
void vrs_find_indices(const Filter *filter, const Place *place, uint32_t level, bool linear, Indices *indices) {
    const VrsTexture *texture = &filter->source->texture;
    const uint32_t bits = filter->sub_texel_bits;
    const int64_t one = (int64_t)1 << bits, shift = linear ? one / 2 : 0;
    const float step = 1.0f / (float)one;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (axis >= texture->dimensions) {
            indices->first[axis] = indices->last[axis] = 0;
            continue;
        }
        const uint32_t size = size_of_level(texture, axis, level);
        const double scale = filter->sampler->unnormalized ? 1 : size;
        const Range u = range_clamp((Range){place->coord[axis].low * scale, place->coord[axis].high * scale},
                                    -FARTHEST_TEXEL, FARTHEST_TEXEL);
        const int64_t low = round_down((u.low - (fabs(u.low) + 0.5) * VRS_FIXED_FUNCTION_ERROR) * (double)one) - shift;
        const int64_t high = round_up((u.high + (fabs(u.high) + 0.5) * VRS_FIXED_FUNCTION_ERROR) * (double)one) - shift;
        indices->first[axis] = (low >> bits) + place->least_offset[axis];
        indices->last[axis] = (high >> bits) + place->most_offset[axis] + linear;
        indices->first_weight[axis] = (float)(low & (one - 1)) * step;
        indices->last_weight[axis] = (float)(high & (one - 1)) * step;
        if (texture->cube && !linear) {
            indices->first[axis] = VRS_MIN(indices->first[axis], size - 1);
            indices->last[axis] = VRS_MIN(indices->last[axis], size - 1);
        }
    }
}

static int64_t modulo(int64_t index, int64_t period) {
    const int64_t rest = period & (period - 1) ? index % period : index & (period - 1);
    return rest < 0 ? rest + period : rest;
}

static int64_t mirror(int64_t index) {
    return index < 0 ? -1 - index : index;
}

/* "Wrapping Operation". */
static inline int32_t wrap(VrsAddressMode mode, int64_t index, int64_t size) {
    if (index >= 0 && index < size)
        return (int32_t)index;
    switch (mode) {
    case VRS_ADDRESS_REPEAT: return (int32_t)modulo(index, size);
    case VRS_ADDRESS_MIRRORED_REPEAT: return (int32_t)(size - 1 - mirror(modulo(index, 2 * size) - size));
    case VRS_ADDRESS_CLAMP_TO_EDGE: return index < 0 ? 0 : (int32_t)size - 1;
    case VRS_ADDRESS_MIRROR_CLAMP_TO_EDGE: return (int32_t)VRS_MIN(mirror(index), size - 1);
    default: return BORDER;
    }
}

/* The texels that a run of indices wraps to. */
typedef struct Runs {
    uint32_t count, first[2], last[2];
    bool border;
} Runs;

static Runs wrap_run(VrsAddressMode mode, int64_t first, int64_t last, int64_t size) {
    const uint32_t end = (uint32_t)size - 1;
    if (first >= 0 && last < size)
        return (Runs){1, {(uint32_t)first}, {(uint32_t)last}};
    if (mode == VRS_ADDRESS_CLAMP_TO_BORDER)
        return (Runs){first < size && last >= 0, {(uint32_t)VRS_MAX(first, 0)}, {(uint32_t)VRS_MIN(last, end)}, true};
    const uint32_t from = (uint32_t)wrap(mode, first, size), to = (uint32_t)wrap(mode, last, size);
    if (mode == VRS_ADDRESS_REPEAT && last - first >= size)
        return (Runs){1, {0}, {end}};
    if (mode == VRS_ADDRESS_REPEAT && from > to)
        return (Runs){2, {from, 0}, {end, to}};
    Runs runs = {1, {VRS_MIN(from, to)}, {VRS_MAX(from, to)}};
    if (mode == VRS_ADDRESS_MIRRORED_REPEAT && modulo(-first, 2 * size) <= last - first)
        runs.first[0] = 0;
    if (mode == VRS_ADDRESS_MIRRORED_REPEAT && modulo(size - first, 2 * size) <= last - first)
        runs.last[0] = end;
    if (mode == VRS_ADDRESS_MIRROR_CLAMP_TO_EDGE && first < 0 && last >= 0)
        runs.first[0] = 0;
    return runs;
}

/* "Cube Map Edge Handling". What replaces the texel past a corner is taken to lie among the three that meet there. */
static TexelRange hull_on_cube(Source *source, Slice slice, const int64_t first[2], const int64_t last[2]) {
    const int32_t size = (int32_t)size_of_level(&source->texture, 0, slice.level);
    const uint32_t face = slice.layer % VRS_CUBE_FACES;
    const bool touches_face = first[0] < size && last[0] >= 0 && first[1] < size && last[1] >= 0;
    const bool at_corner = (first[0] < 0 || last[0] >= size) && (first[1] < 0 || last[1] >= size);
    Box box;
    TexelRange hull = source->precision.none;
    for (uint32_t edge = 0; edge < 4; edge++) {
        const uint32_t axis = edge / 2;
        if (edge % 2 ? last[axis] < size : first[axis] >= 0)
            continue;
        int32_t from[] = {(int32_t)first[0], (int32_t)first[1]}, to[] = {(int32_t)last[0], (int32_t)last[1]};
        from[axis] = to[axis] = edge % 2 ? size : -1;
        const uint32_t beyond = vrs_cross_edge(face, size, axis, from);
        vrs_cross_edge(face, size, axis, to);
        for (int k = 0; k < 2; k++) {
            box.first[k] = (uint32_t)VRS_MIN(from[k], to[k]);
            box.last[k] = (uint32_t)VRS_MAX(from[k], to[k]);
        }
        hull = texel_hull(&source->precision, hull,
                          vrs_box_range(source, (Slice){slice.level, slice.layer - face + beyond}, box));
    }
    for (int k = 0; k < 2; k++) {
        box.first[k] = (uint32_t)VRS_CLAMP(first[k], 0, size - 1);
        box.last[k] = (uint32_t)VRS_CLAMP(last[k], 0, size - 1);
    }
    return touches_face || at_corner ? texel_hull(&source->precision, hull, vrs_box_range(source, slice, box)) : hull;
}

TexelRange vrs_hull_of_texels(const Filter *filter, Slice slice, const Indices *indices) {
    Source *source = filter->source;
    if (source->texture.cube)
        return hull_on_cube(source, slice, indices->first, indices->last);
    bool inside = indices->first[2] == indices->last[2];
    for (uint32_t axis = 0; axis < 3; axis++)
        inside &= indices->first[axis] >= 0 && indices->last[axis] < size_of_level(&source->texture, axis, slice.level);
    if (inside) {
        const Box box = {{(uint32_t)indices->first[0], (uint32_t)indices->first[1]},
                         {(uint32_t)indices->last[0], (uint32_t)indices->last[1]}};
        return vrs_box_range(source, (Slice){slice.level, slice.layer + (uint32_t)indices->first[2]}, box);
    }
    Runs runs[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        runs[axis] = wrap_run(filter->sampler->address[axis], indices->first[axis], indices->last[axis],
                              size_of_level(&source->texture, axis, slice.level));
    TexelRange hull = runs[0].border || runs[1].border || runs[2].border ? filter->border : source->precision.none;
    for (uint32_t z = 0; z < runs[2].count; z++)
        for (uint32_t depth = runs[2].first[z]; depth <= runs[2].last[z]; depth++)
            for (uint32_t y = 0; y < runs[1].count; y++)
                for (uint32_t x = 0; x < runs[0].count; x++) {
                    const Box box = {{runs[0].first[x], runs[1].first[y]}, {runs[0].last[x], runs[1].last[y]}};
                    const Slice at = {slice.level, slice.layer + depth};
                    hull = texel_hull(&source->precision, hull, vrs_box_range(source, at, box));
                }
    return hull;
}

/* The texels along one axis, after wrapping. */
typedef struct Taps {
    uint32_t count;
    int32_t index[MOST_WEIGHED];
} Taps;

static inline TexelRange filter_slice(const Filter *filter, Slice slice, const Indices *indices, const Taps taps[2],
                                      TexelRange *hull) {
    Source *source = filter->source;
    TexelRange rows[MOST_WEIGHED], texels[MOST_WEIGHED];
    for (uint32_t y = 0; y < taps[1].count; y++) {
        for (uint32_t x = 0; x < taps[0].count; x++) {
            if (taps[0].index[x] != BORDER && taps[1].index[y] != BORDER) {
                texels[x] = texel_at(source, slice, (uint32_t)taps[0].index[x], (uint32_t)taps[1].index[y]);
            } else if (source->texture.cube) {
                const int64_t at[] = {indices->first[0] + x, indices->first[1] + y};
                texels[x] = hull_on_cube(source, slice, at, at);
            } else {
                texels[x] = filter->border;
            }
            *hull = float_hull(*hull, texels[x]);
        }
        rows[y] = range_along(texels, taps[0].count, indices->first_weight[0], indices->last_weight[0]);
    }
    return taps[1].count == 1 ? rows[0]
                              : range_along(rows, taps[1].count, indices->first_weight[1], indices->last_weight[1]);
}

/* "Texel Linear Filtering", one axis after the other. No weight is negative, so low ends give the low end. */
Filtered vrs_filter_linearly(const Filter *filter, Slice slice, const Indices *indices) {
    const VrsTexture *texture = &filter->source->texture;
    Taps taps[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (indices->last[axis] - indices->first[axis] >= MOST_WEIGHED) {
            const TexelRange hull = vrs_hull_of_texels(filter, slice, indices);
            return (Filtered){hull, hull};
        }
        const VrsAddressMode mode = texture->cube ? VRS_ADDRESS_CLAMP_TO_BORDER : filter->sampler->address[axis];
        taps[axis].count = (uint32_t)(indices->last[axis] - indices->first[axis]) + 1;
        for (uint32_t n = 0; n < taps[axis].count; n++)
            taps[axis].index[n] = wrap(mode, indices->first[axis] + n, size_of_level(texture, axis, slice.level));
    }
    TexelRange slices[MOST_WEIGHED], hull = filter->source->precision.none;
    for (uint32_t z = 0; z < taps[2].count; z++) {
        if (taps[2].index[z] == BORDER)
            hull = float_hull(hull, slices[z] = filter->border);
        else
            slices[z] = filter_slice(filter, (Slice){slice.level, slice.layer + (uint32_t)taps[2].index[z]}, indices,
                                     taps, &hull);
    }
    if (taps[2].count == 1)
        return (Filtered){slices[0], hull};
    return (Filtered){range_along(slices, taps[2].count, indices->first_weight[2], indices->last_weight[2]), hull};
}
