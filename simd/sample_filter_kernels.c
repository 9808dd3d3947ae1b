/* Filtering and gathering for any texture and sampler, in floats. The result is defined as the sum of each tap's value
 * times its weight, in the order of the levels, slices and taps, with one rounding for each tap that has weight. */
#include "simd/sample_taps.h"

VEC_INLINE vm if_passes(const VrsSampler *sampler, VrsCompare outcome) {
    return vm_from_bits(sampler->compare & outcome ? UINT64_MAX : 0);
}

/* "Depth Compare Operation". */
static void compare_depths(const Probe *probe, VrsRow *depths, Vectors vectors) {
    const vm if_less = if_passes(probe->sampler, VRS_PASS_LESS), if_equal = if_passes(probe->sampler, VRS_PASS_EQUAL);
    const vm if_greater = if_passes(probe->sampler, VRS_PASS_GREATER);
    EACH_OF (n, vectors) {
        vf reference = depth_reference(probe, n), depth = vf_load(&depths->f[n]);
        vm less = vf_lt(reference, depth), equal = vf_eq(reference, depth), greater = vf_lt(depth, reference);
        vm pass = (less & if_less) | (equal & if_equal) | (greater & if_greater);
        pass |= vm_not(equal) & if_less & if_greater; /* NaN */
        vf_store(&depths->f[n], vf_select(pass, vf_splat(1), vf_splat(0)));
    }
}

static void read_and_compare(const Probe *probe, const Taps *taps, uint32_t tap, VrsRow *const rgba[4]) {
    read_tap(probe->texture, taps, tap, probe->sampler->border, rgba);
    if (probe->lookup->dref && rgba[0])
        compare_depths(probe, rgba[0], taps->vectors);
}

void begin_reduction(VrsReduction reduction, VrsRow *const rgba[4]) {
    /* Only negative zero leaves every value that is added to it as it is. */
    static const uint32_t neutral[] = {
        [VRS_REDUCE_AVERAGE] = 0x80000000, [VRS_REDUCE_MIN] = 0x7f800000, [VRS_REDUCE_MAX] = 0xff800000};
    for (int c = 0; c < 4; c++)
        if (rgba[c])
            fill_row(rgba[c], neutral[reduction]);
}

void reduce(VrsReduction reduction, const VrsRow *weights, VrsRow *const values[4], VrsRow *const rgba[4],
            Vectors vectors) {
    for (int c = 0; c < 4; c++) {
        VrsRow *totals = rgba[c];
        const VrsRow *row = values[c];
        EACH_OF (n, totals ? vectors : 0)
            vf_store(&totals->f[n],
                     reduce_one(reduction, vf_load(&weights->f[n]), vf_load(&row->f[n]), vf_load(&totals->f[n])));
    }
}

static void reduce_taps(const Probe *probe, Taps *taps, bool fresh, VrsRow *const rgba[4]) {
    Components texels;
    components_like(&texels, rgba);
    load_taps(probe->texture, taps);
    if (fresh)
        begin_reduction(probe->sampler->reduction, rgba);
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        read_and_compare(probe, taps, tap, texels.rgba);
        reduce(probe->sampler->reduction, &taps->weights[tap], texels.rgba, rgba, taps->vectors);
    }
}

VEC_INLINE void add_taps(const Probe *probe, Taps *taps, bool fresh, VrsRow *const rgba[4]) {
    if (!add_squares(probe, taps, fresh, rgba))
        reduce_taps(probe, taps, fresh, rgba);
}

/* A single tap has the weight of its level. */
VEC_INLINE void weigh_points(const Probe *probe, int second, Taps *taps) {
    EACH_OF (n, taps->count == 1 ? taps->vectors : 0) {
        const vi weight = level_weight(vi_load(&probe->placement->levels.u[n]), second);
        vf_store(&taps->weights[0].f[n], vf_from_int(weight) * (1.0f / FILTER_ONE));
    }
}

/* A slice of a 3D texture is as a layer, with a weight of its own. */
static void aim_slice(const Probe *probe, Part part, int next, Taps *taps) {
    VrsRow slices, weights;
    const VrsLaneMask outside = wrap_slices(probe, &part, next, &slices, &weights);
    part.layer = &slices;
    aim_taps(probe, &part, taps);
    weigh_points(probe, part.second, taps);
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        taps->outside[tap] |= outside;
        EACH_OF (n, taps->vectors)
            vf_store(&taps->weights[tap].f[n], vf_load(&taps->weights[tap].f[n]) * vf_load(&weights.f[n]));
    }
}

static void filter_in_depth(const Probe *probe, const Part parts[2], Taps *taps, VrsRow *const rgba[4]) {
    for (int level = 0; level < 2 && parts[level].lanes; level++) {
        for (int next = 0; next < (parts[level].lanes & parts[level].linear ? 2 : 1); next++) {
            aim_slice(probe, parts[level], next, taps);
            add_taps(probe, taps, !level && !next, rgba);
        }
    }
}

/* Whether the weighted sum of one texel has its bits. A float may be a signalling NaN, which summing would change. */
static bool sums_to_itself(const Probe *probe) {
    return probe->sampler->reduction == VRS_REDUCE_AVERAGE &&
           probe->texture->layout.fields[0].coding != VRS_CODING_FLOAT;
}

void filter_any(const Probe *probe, VrsRow *const rgba[4]) {
    const VrsSampler *sampler = probe->sampler;
    const Placement *placement = probe->placement;
    const bool filters =
        !has_integers(probe->texture) && (sampler->linear_mag || sampler->linear_min || sampler->linear_mip);
    const VrsLaneMask linear = filters ? placement->linear : 0,
                      blended = filters ? probe->lanes & placement->blended : 0;
    const Part parts[2] = {{probe->lanes, linear, placement->layer, 0, true},
                           {blended, linear, placement->layer, 1, true}};
    Taps taps[2];
    if (probe->texture->dimensions < 3) {
        aim_taps(probe, &parts[0], &taps[0]);
    } else if (!filters) {
        aim_slice(probe, parts[0], 0, &taps[0]);
    } else {
        filter_in_depth(probe, parts, &taps[0], rgba);
        return;
    }
    if (!filters || (taps[0].count == 1 && !blended && sums_to_itself(probe))) {
        load_taps(probe->texture, &taps[0]);
        read_and_compare(probe, &taps[0], 0, rgba);
        return;
    }
    /* Both levels are aimed at before any result is written. */
    if (blended)
        aim_taps(probe, &parts[1], &taps[1]);
    for (int level = 0; level < (blended ? 2 : 1); level++) {
        weigh_points(probe, level, &taps[level]);
        add_taps(probe, &taps[level], !level, rgba);
    }
}

/* "Texel Gathering". */
void gather_texels(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, uint32_t component) {
    static const uint32_t order[4] = {2, 3, 1, 0};
    const uint32_t source = texture->swizzle[component];
    Placement placement;
    place_at_base(texture, lookup, &placement);
    const Probe probe = {texture, sampler, lookup, &placement, placement.coord, lookup->lanes};
    Taps taps;
    aim_taps(&probe, &(Part){lookup->lanes, placement.linear, placement.layer}, &taps);
    load_taps(texture, &taps);

    /* A result may be the row of the depth reference. */
    VrsRow gathered[4];
    for (int k = 0; k < 4; k++) {
        VrsRow *rgba[4] = {0};
        if (lookup->result[k] && source >= VRS_SWIZZLE_ZERO) {
            fill_row(&gathered[k], source == VRS_SWIZZLE_ONE ? texture->layout.one : 0);
        } else if (lookup->result[k]) {
            rgba[source] = &gathered[k];
            read_and_compare(&probe, &taps, order[k], rgba);
        }
    }
    for (int k = 0; k < 4; k++)
        if (lookup->result[k])
            copy_row(lookup->result[k], &gathered[k]);
}
