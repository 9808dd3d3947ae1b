#include "image/bounds/sample.h"

#include "image/bounds/cube.h"
#include "image/bounds/level.h"
#include "image/bounds/lod.h"
#include "image/bounds/results.h"

#include <float.h>
#include <stddef.h>

/* ---- Layers and faces ---- */

/* All the places of one lane. */
typedef struct Places {
    Place place;
    Range direction[3];
    uint32_t next_layer, last_layer; /* or cube */
    uint32_t faces, faces_left;
} Places;

static int32_t offset_of(const VrsRow *row, uint32_t lane) {
    return row ? VRS_CLAMP(row->i[lane], -VRS_MAX_TEXEL_OFFSET - 1, VRS_MAX_TEXEL_OFFSET) : 0;
}

/* `reach` may be NULL. */
static inline void begin_places(const VrsTexture *texture, const VrsLookupRange *range, uint32_t lane,
                                const double *reach, Places *places) {
    const VrsLookup *low = &range->low, *high = &range->high;
    Range *coord = texture->cube ? places->direction : places->place.coord;
    for (uint32_t axis = 0; axis < (texture->cube ? 3 : texture->dimensions); axis++) {
        coord[axis] = position_range(low->coord[axis], high->coord[axis], lane);
        if (reach)
            coord[axis] = (Range){coord[axis].low - reach[axis], coord[axis].high + reach[axis]};
        const int32_t least = texture->cube ? 0 : offset_of(low->offset[axis], lane);
        const int32_t most = texture->cube ? 0 : offset_of(high->offset[axis], lane);
        places->place.least_offset[axis] = VRS_MIN(least, most);
        places->place.most_offset[axis] = VRS_MAX(least, most);
    }
    if (texture->cube && (is_anything(coord[0]) || is_anything(coord[1]) || is_anything(coord[2])))
        coord[0] = coord[1] = coord[2] = ANYTHING;
    places->faces = places->faces_left = texture->cube ? vrs_possible_faces(coord) : 1;
    places->next_layer = places->last_layer = 0;
    if (!low->layer)
        return;
    /* "Array Layer Selection": a tie goes to the even layer or to the higher. */
    const uint32_t count = texture->cube ? texture->layers / VRS_CUBE_FACES : texture->layers;
    const Range layer = range_clamp(operand_range(low->layer, high->layer, lane), 0, count - 1);
    places->next_layer = (uint32_t)round_up(layer.low - 0.5);
    places->last_layer = (uint32_t)round_down(layer.high + 0.5);
}

static inline bool next_place(const VrsTexture *texture, Places *places) {
    if (places->next_layer > places->last_layer)
        return false;
    places->place.layer = places->next_layer;
    if (texture->cube) {
        const uint32_t face = __builtin_ctz(places->faces_left);
        places->place.layer = places->next_layer * VRS_CUBE_FACES + face;
        vrs_place_on_face(face, places->direction, places->place.coord);
    }
    places->faces_left &= places->faces_left - 1;
    if (!places->faces_left) {
        places->faces_left = places->faces;
        places->next_layer++;
    }
    return true;
}

/* ---- Filters ---- */

static TexelRange hull_of_levels(const Filter *filter, const Place *place, Range levels, bool linear) {
    const Precision *precision = &filter->source->precision;
    TexelRange hull = precision->none;
    for (uint32_t level = (uint32_t)levels.low; level <= round_up(levels.high); level++) {
        Indices indices;
        vrs_find_indices(filter, place, level, linear, &indices);
        hull = texel_hull(precision, hull, vrs_hull_of_texels(filter, (Slice){level, place->layer}, &indices));
    }
    return hull;
}

static Rgba sum_error(Rgba value, RgbaBits exact_one) {
    return rgba_select((value == 1) & exact_one, rgba_splat(0), rgba_abs(value) * FIXED_FUNCTION_ERROR);
}

/* Each of the `stages` may round either way, and the products of weights may have as few bits as their factors. The
 * result stays among the texels. Beside an infinite one it may be NaN. */
static TexelRange add_rounding(const Filter *filter, Filtered filtered, uint32_t stages, bool anisotropic) {
    const Precision *precision = &filter->source->precision;
    const TexelRange texels = filtered.texels;
    const Rgba largest = rgba_max(rgba_abs(texels.low), rgba_abs(texels.high)), contrast = texels.high - texels.low;
    const Rgba error = largest * FIXED_FUNCTION_ERROR +
                       (float)stages * (precision->step_absolute + precision->step_relative * largest) +
                       contrast * (stages > 1 ? 1.0f / (float)(1 << filter->sub_texel_bits) : 0);
    /* Weights add up to 1 exactly, unless they are thirds at a cube's corner, shares of probes, or too long for floats.
     */
    const VrsTexture *texture = &filter->source->texture;
    const RgbaBits exact_one =
        texture->cube || anisotropic || texture->dimensions == 3 ? (RgbaBits){0} : precision->exact_one;
    const TexelRange limits = {texels.low - sum_error(texels.low, exact_one),
                               texels.high + sum_error(texels.high, exact_one)};
    const TexelRange range = texel_clamp((TexelRange){filtered.value.low - error, filtered.value.high + error}, limits);
    const RgbaBits finite = contrast <= FLT_MAX;
    return (TexelRange){rgba_select(finite, range.low, rgba_splat(-INFINITY)),
                        rgba_select(finite, range.high, rgba_splat(INFINITY))};
}

/* "Texel Filtering" and "Texel Mipmap Filtering", as a weighted average. */
static TexelRange average(const Filter *filter, const Place *place, const Lod *lod, Range levels, bool linear) {
    const uint32_t first = (uint32_t)levels.low, count = (uint32_t)round_up(levels.high) - first + 1;
    const bool blends_levels = count > 1 && filter->sampler->linear_mip;
    TexelRange values[VRS_LEVEL_TABLE];
    Filtered all = {filter->source->precision.none, filter->source->precision.none};
    for (uint32_t n = 0; n < count; n++) {
        const Slice slice = {first + n, place->layer};
        Indices indices;
        Filtered filtered;
        vrs_find_indices(filter, place, slice.level, linear, &indices);
        if (linear)
            filtered = vrs_filter_linearly(filter, slice, &indices);
        else
            filtered.value = filtered.texels = vrs_hull_of_texels(filter, slice, &indices);
        values[n] = filtered.value;
        all = (Filtered){float_hull(all.value, filtered.value), float_hull(all.texels, filtered.texels)};
    }
    if (blends_levels)
        all.value = range_along(values, count, (float)(levels.low - first), (float)(levels.high - (first + count - 2)));
    const uint32_t stages = (linear ? filter->source->texture.dimensions : 0) + blends_levels + lod->anisotropic;
    return stages ? add_rounding(filter, all, stages, lod->anisotropic) : all.value;
}

/* Where the weights are the device's own, or there are none, the result is any that the texels span. */
static TexelRange filter_levels(const Filter *filter, const Place *place, const Lod *lod, Range levels, bool linear,
                                bool compares) {
    const VrsSampler *sampler = filter->sampler;
    /* "Texel Anisotropic Filtering" need not heed the sampler's filters. */
    const bool any_filter = lod->anisotropic && !(linear && sampler->linear_mip);
    if (!sampler->linear_mip && !any_filter)
        levels = nearest_levels(levels);
    if (compares || filter->source->precision.integers || sampler->reduction != VRS_REDUCE_AVERAGE)
        return hull_of_levels(filter, place, levels, linear || any_filter);
    if (!any_filter)
        return average(filter, place, lod, levels, linear);
    const TexelRange hull = hull_of_levels(filter, place, levels, true);
    return add_rounding(filter, (Filtered){hull, hull}, filter->source->texture.dimensions + 2, true);
}

/* "Depth Compare Operation". A fixed-point format may first convert the reference to its own steps. */
static TexelRange compare(const Filter *filter, const VrsLookupRange *range, uint32_t lane, TexelRange depths) {
    const Source *source = filter->source;
    Range reference = operand_range(range->low.dref, range->high.dref, lane);
    if (source->texture.fixed_point_depth) {
        const double step = source->precision.step_absolute[0];
        reference = range_clamp(reference, 0, 1);
        reference = range_clamp(
            (Range){reference.low - (reference.low < 1 ? step : 0), reference.high + (reference.high > 0 ? step : 0)},
            0, 1);
    } else if (range_abs(reference).low < FLT_MIN) {
        reference = range_hull(reference, (Range){0, 0});
    }
    const Range depth = range_clamp((Range){depths.low[0], depths.high[0]}, -BEYOND_FLOATS, BEYOND_FLOATS);
    const uint32_t outcomes = (reference.low < depth.high ? VRS_PASS_LESS : 0) |
                              (reference.low <= depth.high && reference.high >= depth.low ? VRS_PASS_EQUAL : 0) |
                              (reference.high > depth.low ? VRS_PASS_GREATER : 0);
    const uint32_t passing = filter->sampler->compare;
    return (TexelRange){{outcomes & ~passing ? 0 : 1, 0, 0, 1}, {outcomes & passing ? 1 : 0, 0, 0, 1}};
}

static Filter make_filter(Source *source, const VrsSampler *sampler, VrsLookupLimits limits) {
    return (Filter){source, sampler, vrs_border_range(&source->precision, &source->texture, sampler),
                    limits.sub_texel_bits};
}

static TexelRange sample_lane(const Filter *filter, const VrsLookupRange *range, uint32_t lane, const Lod *lod) {
    const VrsSampler *sampler = filter->sampler;
    const Source *source = filter->source;
    const bool compares = range->low.dref;
    TexelRange hull = source->precision.none;
    Places places;
    begin_places(&source->texture, range, lane, lod->anisotropic ? lod->reach : NULL, &places);
    while (next_place(&source->texture, &places)) {
        const bool linear = lod->minified ? sampler->linear_min : sampler->linear_mag;
        hull = texel_hull(&source->precision, hull,
                          filter_levels(filter, &places.place, lod, lod->level, linear, compares));
        if (lod->magnified && linear != sampler->linear_mag)
            hull = texel_hull(&source->precision, hull,
                              filter_levels(filter, &places.place, lod, (Range){0, 0}, !linear, compares));
    }
    return compares ? compare(filter, range, lane, hull) : hull;
}

VrsLaneMask vrs_bound_sample(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                             const VrsLookupRange *range) {
    static const Lod first_level = {.magnified = true};
    const Filter filter = make_filter(source, sampler, limits);
    const bool needs_lod = source->texture.levels > 1 || sampler->linear_mag != sampler->linear_min ||
                           sampler->anisotropy > 1 || range->low.min_lod;
    Lod lods[VRS_LANES];
    if (needs_lod)
        vrs_bound_lods(&source->texture, sampler, range, limits.mipmap_bits, lods);
    VrsLaneMask undefined = 0;
    for (VrsLaneMask left = range->low.lanes; left; left &= left - 1) {
        const uint32_t lane = __builtin_ctzll(left);
        const Lod *lod = needs_lod ? &lods[lane] : &first_level;
        put_texel(range, lane, &source->texture, &source->precision, sample_lane(&filter, range, lane, lod));
        undefined |= (VrsLaneMask)lod->undefined << lane;
    }
    return undefined;
}

/* "Texel Gathering". */
VrsLaneMask vrs_bound_gather(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                             const VrsLookupRange *range) {
    static const bool second[4][2] = {{false, true}, {true, true}, {true, false}, {false, false}};
    const Filter filter = make_filter(source, sampler, limits);
    const Precision *precision = &source->precision;
    for (VrsLaneMask left = range->low.lanes; left; left &= left - 1) {
        const uint32_t lane = __builtin_ctzll(left);
        TexelRange texels[4] = {precision->none, precision->none, precision->none, precision->none};
        Places places;
        begin_places(&source->texture, range, lane, NULL, &places);
        while (next_place(&source->texture, &places)) {
            Indices all;
            vrs_find_indices(&filter, &places.place, 0, true, &all);
            for (uint32_t n = 0; n < 4; n++) {
                Indices one = all;
                for (uint32_t axis = 0; axis < 2; axis++) {
                    one.first[axis] += second[n][axis];
                    one.last[axis] -= !second[n][axis];
                }
                texels[n] =
                    texel_hull(precision, texels[n], vrs_hull_of_texels(&filter, (Slice){0, places.place.layer}, &one));
            }
        }
        for (uint32_t n = 0; n < 4; n++) {
            const TexelRange texel =
                range->low.dref ? compare(&filter, range, lane, texels[n]) : within_format(precision, texels[n]);
            put_component(range, n, lane, &source->texture, precision, &texel, range->low.dref ? 0 : range->component);
        }
    }
    return 0;
}

/* "LOD Query". A level of detail that is far out of range may be clamped: here, one beyond the levels of any image. */
VrsLaneMask vrs_bound_lod_query(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                                const VrsLookupRange *range) {
    const double far = VRS_LEVEL_TABLE - 1;
    Lod lods[VRS_LANES];
    vrs_bound_lods(&source->texture, sampler, range, limits.mipmap_bits, lods);
    for (VrsLaneMask left = range->low.lanes; left; left &= left - 1) {
        const uint32_t lane = __builtin_ctzll(left);
        const Range level = sampler->linear_mip ? lods[lane].level : nearest_levels(lods[lane].level);
        const Range lod = range_clamp(lods[lane].unclamped, -far, far);
        const RgbaBits ends =
            (RgbaBits)(Rgba){(float)level.low, (float)level.high, lod.low > -far ? (float)lod.low : -INFINITY,
                             lod.high < far ? (float)lod.high : INFINITY};
        put_bits(range, 0, lane, ends[0], ends[1]);
        put_bits(range, 1, lane, ends[2], ends[3]);
    }
    return 0;
}
