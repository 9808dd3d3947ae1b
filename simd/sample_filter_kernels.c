/* Filtering and gathering for any texture and sampler, in floats. The result is defined as the sum of each tap's value
 * times its weight, in the order of the levels, slices and taps, with one rounding for each tap that has weight. */
#include "simd/sample_taps.h"
#include "simd/texel_fields.h"

/* ---- One tap at a time ---- */

VEC_INLINE vm if_passes(const VrsSampler *sampler, VrsCompare outcome) {
    return vm_from_bits(sampler->compare & outcome ? UINT64_MAX : 0);
}

VEC_INLINE vf reference_at(const Probe *probe, uint64_t n) {
    const vf reference = vf_load(&probe->lookup->dref->f[n]);
    return probe->texture->fixed_point_depth ? vf_saturate(reference) : reference;
}

/* "Depth Compare Operation". */
static void compare_depths(const Probe *probe, VrsRow *depths, Vectors vectors) {
    const vm if_less = if_passes(probe->sampler, VRS_PASS_LESS), if_equal = if_passes(probe->sampler, VRS_PASS_EQUAL);
    const vm if_greater = if_passes(probe->sampler, VRS_PASS_GREATER);
    EACH_OF (n, vectors) {
        vf reference = reference_at(probe, n), depth = vf_load(&depths->f[n]);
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

VEC_INLINE vf reduce_one(VrsReduction reduction, vf weight, vf value, vf total) {
    const vf next = reduction == VRS_REDUCE_AVERAGE ? vf_fma(weight, value, total)
                    : reduction == VRS_REDUCE_MIN   ? vf_min(value, total)
                                                    : vf_max(value, total);
    return vf_select(vf_lt(vf_splat(0), weight), next, total);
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

static void reduce_taps(const Probe *probe, const Taps *taps, VrsRow *const rgba[4]) {
    Components texels;
    components_like(&texels, rgba);
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        read_and_compare(probe, taps, tap, texels.rgba);
        reduce(probe->sampler->reduction, &taps->weights[tap], texels.rgba, rgba, taps->vectors);
    }
}

/* ---- A whole square at a time, to the same bits ---- */

/* Adding a tap that has no weight can only lose the sign of a zero, or make NaN of a value that is not finite. So only
 * floats, and only sums that are zero or NaN, need the care of reduce_one(). */
VEC_INLINE void add_square(VrsCoding coding, const Taps *taps, uint64_t n, const vf values[SQUARE], VrsRow *totals) {
    vf sum = vf_load(&totals->f[n]);
    EACH_UNROLLED (tap, SQUARE)
        sum = vf_fma(vf_load(&taps->weights[tap].f[n]), values[tap], sum);
    if ((is_small_float(coding) || coding == VRS_CODING_FLOAT) &&
        __builtin_expect(vm_bits(vf_lt(vf_splat(0), vf_abs(sum))) != (1u << VEC_WIDTH) - 1, false)) {
        sum = vf_load(&totals->f[n]);
        EACH_UNROLLED (tap, SQUARE)
            sum = reduce_one(VRS_REDUCE_AVERAGE, vf_load(&taps->weights[tap].f[n]),
                             is_small_float(coding) ? vf_canonical(values[tap]) : values[tap], sum);
    }
    vf_store(&totals->f[n], sum);
}

VEC_INLINE void add_fields(VrsCoding coding, VrsField field, const Taps *taps, VrsRow *totals) {
    const FieldReader reader = field_reader(coding, field);
    EACH_OF (n, taps->vectors) {
        vf values[SQUARE];
        EACH_UNROLLED (tap, SQUARE)
            values[tap] = read_field(coding, reader, vi_load(&taps->words[tap][field.word].u[n]));
        add_square(coding, taps, n, values, totals);
    }
}

static void add_constant(float constant, const Taps *taps, VrsRow *totals) {
    const vf value = vf_splat(constant);
    EACH_OF (n, taps->vectors)
        add_square(VRS_CODING_ABSENT, taps, n, (const vf[]){value, value, value, value}, totals);
}

#define ADD_FIELDS(coding)                                                                                             \
    case coding: add_fields(coding, field, taps, rgba[c]); break

static void add_squares(const VrsTexture *texture, const Taps *taps, VrsRow *const rgba[4]) {
    for (int c = 0; c < 4; c++) {
        const VrsField field = texture->layout.fields[c];
        if (!rgba[c])
            continue;
        switch (field.coding) {
            ADD_FIELDS(VRS_CODING_UNORM);
            ADD_FIELDS(VRS_CODING_SNORM);
            ADD_FIELDS(VRS_CODING_USCALED);
            ADD_FIELDS(VRS_CODING_SSCALED);
            ADD_FIELDS(VRS_CODING_SRGB);
            ADD_FIELDS(VRS_CODING_FLOAT);
            ADD_FIELDS(VRS_CODING_HALF);
            ADD_FIELDS(VRS_CODING_UFLOAT);
            ADD_FIELDS(VRS_CODING_SHARED_EXPONENT);
        default: add_constant(c == 3, taps, rgba[c]);
        }
    }
}

static void add_planes(const Taps *taps, VrsRow *const rgba[4]) {
    for (int c = 0; c < 4; c++) {
        VrsRow *totals = rgba[c];
        EACH_OF (n, totals ? taps->vectors : 0) {
            vf values[SQUARE];
            EACH_UNROLLED (tap, SQUARE)
                values[tap] = vf_load_halves((const uint16_t *)&taps->words[tap & 1][c].u[n] + (tap >> 1) * VEC_WIDTH);
            add_square(VRS_CODING_HALF, taps, n, values, totals);
        }
    }
}

/* For the four comparisons of order. With both sides negated, greater is less. */
VEC_INLINE void add_comparisons_of(VrsCoding coding, const Probe *probe, const Taps *taps, VrsRow *totals) {
    const FieldReader reader = field_reader(coding, probe->texture->layout.fields[0]);
    const vi flip = vi_splat(probe->sampler->compare & VRS_PASS_GREATER ? INT32_MIN : 0);
    const bool or_equal = probe->sampler->compare & VRS_PASS_EQUAL;
    EACH_OF (n, taps->vectors) {
        const vf reference = (vf)((vi)reference_at(probe, n) ^ flip);
        vf depths[SQUARE], values[SQUARE];
        EACH_UNROLLED (tap, SQUARE)
            depths[tap] = (vf)((vi)read_field(coding, reader, vi_load(&taps->words[tap][0].u[n])) ^ flip);
        EACH_UNROLLED (tap, SQUARE) {
            const vm pass = or_equal ? vf_le(reference, depths[tap]) : vf_lt(reference, depths[tap]);
            values[tap] = vf_select(pass, vf_splat(1), vf_splat(0));
        }
        add_square(VRS_CODING_UNORM, taps, n, values, totals);
    }
}

static bool compares_order(const VrsSampler *sampler) {
    return !(sampler->compare & VRS_PASS_LESS) != !(sampler->compare & VRS_PASS_GREATER);
}

static void filter_part(const Probe *probe, const Part *part, VrsRow *const rgba[4]) {
    const VrsTexture *texture = probe->texture;
    const VrsCoding coding = texture->layout.fields[0].coding;
    Taps taps;
    aim_taps(probe, part, &taps);
    const bool whole = taps.count == SQUARE && probe->sampler->reduction == VRS_REDUCE_AVERAGE &&
                       !((taps.outside[0] | taps.outside[1] | taps.outside[2] | taps.outside[3]) & part->lanes);
    const bool colors = whole && !probe->lookup->dref;
    const bool shadow =
        whole && !colors && compares_order(probe->sampler) && rgba[0] && !rgba[1] && !rgba[2] && !rgba[3];
    if (colors && coding == VRS_CODING_HALF && texture->layout.bytes == 8) {
        load_planes(texture, &taps);
        add_planes(&taps, rgba);
        return;
    }
    load_taps(texture, &taps);
    if (colors)
        add_squares(texture, &taps, rgba);
    else if (shadow && coding == VRS_CODING_UNORM)
        add_comparisons_of(VRS_CODING_UNORM, probe, &taps, rgba[0]);
    else if (shadow && coding == VRS_CODING_FLOAT)
        add_comparisons_of(VRS_CODING_FLOAT, probe, &taps, rgba[0]);
    else
        reduce_taps(probe, &taps, rgba);
}

void filter_any(const Probe *probe, VrsRow *const rgba[4]) {
    const VrsSampler *sampler = probe->sampler;
    const Placement *placement = probe->placement;
    if (has_integers(probe->texture) || !(sampler->linear_mag || sampler->linear_min || sampler->linear_mip)) {
        Taps taps;
        aim_taps(probe, &(Part){probe->lanes}, &taps);
        load_taps(probe->texture, &taps);
        read_and_compare(probe, &taps, 0, rgba);
        return;
    }
    begin_reduction(sampler->reduction, rgba);
    for (int level = 0; level < 2; level++) {
        Part part = {level ? probe->lanes & placement->blended : probe->lanes, placement->linear, level};
        if (!part.lanes)
            return;
        filter_part(probe, &part, rgba);
        part.second_slice = 1;
        if (probe->texture->dimensions == 3 && part.lanes & part.linear)
            filter_part(probe, &part, rgba);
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
    aim_taps(&probe, &(Part){lookup->lanes, placement.linear}, &taps);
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
