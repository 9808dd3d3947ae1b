#include "image/bounds/sample.h"

#include "image/bounds/cube.h"
#include "image/bounds/level.h"
#include "image/bounds/lod.h"
#include "image/bounds/results.h"

#include <string.h>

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

static Filtered filtered_hull(const Precision *precision, Filtered a, Filtered b) {
    return (Filtered){texel_hull(precision, a.value, b.value), texel_hull(precision, a.texels, b.texels)};
}

/* "Texel Filtering" and "Texel Mipmap Filtering", as a weighted average. */
static Filtered average(const Filter *filter, const Place *place, Range levels, bool linear) {
    const Precision *precision = &filter->source->precision;
    const uint32_t first = (uint32_t)levels.low, count = (uint32_t)round_up(levels.high) - first + 1;
    TexelRange values[VRS_LEVEL_TABLE];
    Filtered all = {precision->none, precision->none};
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
        all = filtered_hull(precision, all, filtered);
    }
    if (count > 1)
        all.value = range_along(values, count, (float)(levels.low - first), (float)(levels.high - (first + count - 2)));
    return all;
}

/* Where the weights are the device's own, or there are none, the result is any that the texels span. */
static bool has_known_weights(const Filter *filter, const VrsLookupRange *range) {
    return !range->low.dref && !filter->source->precision.integers && filter->sampler->reduction == VRS_REDUCE_AVERAGE;
}

static Range selected_levels(const VrsSampler *sampler, const Lod *lod) {
    return sampler->linear_mip ? lod->level : nearest_levels(lod->level);
}

static Filtered filter_levels(const Filter *filter, const Place *place, Range levels, bool linear, bool weighs) {
    if (weighs)
        return average(filter, place, levels, linear);
    const TexelRange hull = hull_of_levels(filter, place, levels, linear);
    return (Filtered){hull, hull};
}

static Filter make_filter(Source *source, const VrsSampler *sampler, VrsLookupLimits limits) {
    return (Filter){source, sampler, vrs_border_range(&source->precision, &source->texture, sampler),
                    limits.sub_texel_bits};
}

static Filtered sample_lane(const Filter *filter, const VrsLookupRange *range, uint32_t lane, const Lod *lod) {
    const VrsSampler *sampler = filter->sampler;
    const Source *source = filter->source;
    const Precision *precision = &source->precision;
    const bool weighs = has_known_weights(filter, range),
               linear = lod->minified ? sampler->linear_min : sampler->linear_mag;
    /* "Texel Anisotropic Filtering" need not heed the sampler's filters. */
    const bool any_filter = lod->anisotropic && !(sampler->linear_min && sampler->linear_mag && sampler->linear_mip);
    const Range levels = any_filter ? lod->level : selected_levels(sampler, lod);
    Filtered all = {precision->none, precision->none};
    Places places;
    begin_places(&source->texture, range, lane, probes_reach(lod), &places);
    while (next_place(&source->texture, &places)) {
        all = filtered_hull(precision, all,
                            filter_levels(filter, &places.place, levels, linear || any_filter, weighs && !any_filter));
        if (lod->magnified && linear != sampler->linear_mag && !any_filter)
            all = filtered_hull(precision, all, filter_levels(filter, &places.place, (Range){0, 0}, !linear, weighs));
    }
    return all;
}

/* How often a weighted average rounds: along each axis (1D may be filtered as 2D), between levels, and over probes. */
static inline float count_stages(const Filter *filter, const Lod *lod) {
    const VrsSampler *sampler = filter->sampler;
    const bool linear =
        (lod->minified && sampler->linear_min) || (lod->magnified && sampler->linear_mag) || lod->anisotropic;
    const bool blends =
        (sampler->linear_mip || lod->anisotropic) && (double)round_down(lod->level.low) < lod->level.high;
    return (float)((linear ? VRS_MAX(filter->source->texture.dimensions, 2) : 0) + blends + lod->anisotropic);
}

/* What the lanes' levels of detail mean for the kernels. */
typedef struct Selection {
    VrsRow levels[2], stages, off_center;
    VrsLaneMask by_filter[2]; /* the isotropic lanes that are sure to be filtered nearest, and linearly */
    VrsLaneMask undefined;
} Selection;

static void select_for_lane(const Filter *filter, const Lod *lod, uint32_t lane, Selection *selection) {
    const VrsSampler *sampler = filter->sampler;
    const Range levels = selected_levels(sampler, lod);
    selection->levels[0].f[lane] = (float)levels.low;
    selection->levels[1].f[lane] = (float)levels.high;
    selection->stages.f[lane] = count_stages(filter, lod);
    selection->undefined |= (VrsLaneMask)lod->undefined << lane;

    if (!lod->anisotropic && (lod->minified != lod->magnified || sampler->linear_min == sampler->linear_mag))
        selection->by_filter[lod->minified ? sampler->linear_min : sampler->linear_mag] |= (VrsLaneMask)1 << lane;
}

/* Returns the lanes that are done. */
static VrsLaneMask sample_narrow(const Filter *filter, const VrsLookupRange *range, Selection *selection,
                                 const Components *components) {
    Source *source = filter->source;
    if (source->texture.dimensions != 2 || source->precision.integers)
        return 0;
    VrsNarrowLookup lookup = {&source->texture,
                              filter->sampler,
                              &range->low,
                              &range->high,
                              {&selection->levels[0], &selection->levels[1]},
                              filter->sub_texel_bits,
                              .weighs = has_known_weights(filter, range),
                              .read = source->texture.decode_block ? vrs_read_ranges : NULL,
                              .user = source,
                              .off_center = &selection->off_center};
    memcpy(lookup.results, components->wanted, sizeof lookup.results);
    VrsLaneMask done = 0;
    for (int linear = 0; linear < 2; linear++) {
        lookup.linear = linear;
        if (selection->by_filter[linear])
            done |= vrs_bound_kernels(source->isa)->filter(&lookup, selection->by_filter[linear]);
    }
    return done;
}

/* Engines bind a block of one colour for each map that a material lacks. Gives it to all lanes if this is one. */
static bool sample_one_color(const Filter *filter, const Components *components) {
    const VrsTexture *texture = &filter->source->texture;
    if (texture->levels * texture->layers * texture->size[2] > 1 ||
        VRS_MAX(texture->size[0], texture->size[1]) > VRS_BLOCK_SIZE)
        return false;
    for (uint32_t axis = 0; axis < texture->dimensions; axis++)
        if (filter->sampler->address[axis] == VRS_ADDRESS_CLAMP_TO_BORDER)
            return false;
    const TexelRange hull = block_at(filter->source, (Slice){0}, 0, 0)->hull;
    const RgbaBits differs = (RgbaBits)hull.low ^ (RgbaBits)hull.high;
    if (differs[0] | differs[1] | differs[2] | differs[3])
        return false;
    for (uint32_t c = 0; c < 4; c++) {
        VrsFiltered *rows = components->wanted[c];
        for (uint32_t lane = 0; rows && lane < VRS_LANES; lane++)
            rows->low.i[lane] = rows->high.i[lane] = rows->least.i[lane] = rows->most.i[lane] = ((RgbaBits)hull.low)[c];
    }
    return true;
}

VrsLaneMask vrs_bound_sample(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                             const VrsLookupRange *range) {
    const VrsTexture *texture = &source->texture;
    const Filter filter = make_filter(source, sampler, limits);
    Components components;
    vrs_begin_components(texture, range, &components);
    const bool one_color = sample_one_color(&filter, &components);
    const bool anisotropic = sampler->anisotropy > 1 && range->low.lod_source != VRS_LOD_EXPLICIT;
    const bool needs_lod =
        range->low.min_lod ||
        (!one_color && (texture->levels > 1 || sampler->linear_mag != sampler->linear_min || anisotropic));
    const Lod first_level = {.magnified = true, .minified = true, .anisotropic = anisotropic};
    Lod lods[VRS_LANES];
    Selection selection = {0};
    if (needs_lod) {
        vrs_bound_lods(texture, sampler, range, limits.mipmap_bits, lods);
        for (VrsLaneMask left = range->low.lanes; left; left &= left - 1)
            select_for_lane(&filter, &lods[__builtin_ctzll(left)], __builtin_ctzll(left), &selection);
    } else {
        const float stages = count_stages(&filter, &first_level);
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            selection.stages.f[lane] = stages;
        selection.by_filter[sampler->linear_mag] = range->low.lanes;
    }
    selection.off_center = selection.stages;
    const VrsLaneMask wide = one_color ? 0 : range->low.lanes & ~sample_narrow(&filter, range, &selection, &components);
    for (VrsLaneMask left = wide; left; left &= left - 1) {
        const uint32_t lane = __builtin_ctzll(left);
        set_lane(&components, lane, sample_lane(&filter, range, lane, needs_lod ? &lods[lane] : &first_level));
    }
    /* Each of four weights, or of eight, may be rounded by half a step. */
    const float weight_error = (texture->dimensions == 3 ? 2.0f : 1.0f) / (float)(1 << limits.sub_texel_bits);
    /* The weights' sum is inexact with thirds at a cube's corner, with shares of probes, or with a third axis. */
    const VrsFilterError error = {has_known_weights(&filter, range) ? &selection.stages : NULL, &selection.off_center,
                                  weight_error, !texture->cube && !anisotropic && texture->dimensions < 3};
    vrs_put_components(source, sampler, range, &components, &error);
    return selection.undefined;
}

/* "Texel Gathering". */
VrsLaneMask vrs_bound_gather(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                             const VrsLookupRange *range) {
    static const bool second[4][2] = {{false, true}, {true, true}, {true, false}, {false, false}};
    const Filter filter = make_filter(source, sampler, limits);
    const Precision *precision = &source->precision;
    const uint32_t component = source->texture.swizzle[range->low.dref ? 0 : range->component];
    VrsFiltered rows[4] = {0};
    for (VrsLaneMask left = component < VRS_SWIZZLE_ZERO ? range->low.lanes : 0; left; left &= left - 1) {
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
        for (uint32_t n = 0; n < 4; n++)
            set_filtered(&rows[n], lane, &(Filtered){texels[n], texels[n]}, component);
    }
    for (uint32_t n = 0; n < 4; n++)
        vrs_put_result(source, sampler, range, n, component, &rows[n], &(VrsFilterError){0});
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
        const Range lod = range_clamp(lods[lane].unclamped, -far, far);
        const Range results[] = {selected_levels(sampler, &lods[lane]),
                                 {lod.low > -far ? lod.low : -INFINITY, lod.high < far ? lod.high : INFINITY}};
        for (uint32_t n = 0; n < VRS_COUNT(results); n++) {
            if (range->low.result[n])
                range->low.result[n]->f[lane] = (float)results[n].low;
            if (range->high.result[n])
                range->high.result[n]->f[lane] = (float)results[n].high;
        }
    }
    return 0;
}
