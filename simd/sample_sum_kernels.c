/* The weighted sum of a square of taps, in registers.
 *
 * reduce_one() skips a tap that has no weight. Adding it all the same can only make NaN of a value that is not finite,
 * or lose the sign of a sum that has been negative zero all along. So fixed-point values need no care, and small floats
 * are summed again with care where either is seen. */
#include "simd/gather.h"
#include "simd/sample_taps.h"
#include "simd/texel_fields.h"

/* What tells whether plain sums may be wrong. */
typedef struct Doubt {
    vi least; /* of the bits that the sums began with; negative zero is the least integer */
    vf sums;
} Doubt;

VEC_INLINE vf sum_plainly(const Taps *taps, uint64_t n, const vf values[SQUARE], bool fresh, const VrsRow *totals,
                          Doubt *doubt) {
    vf sum = vf_load(&taps->weights[0].f[n]);
    const vf begun = fresh ? sum * values[0] : vf_load(&totals->f[n]);
    sum = fresh ? begun : vf_fma(sum, values[0], begun);
    EACH_UNROLLED (k, SQUARE - 1)
        sum = vf_fma(vf_load(&taps->weights[k + 1].f[n]), values[k + 1], sum);
    *doubt = (Doubt){vi_min(doubt->least, (vi)begun), doubt->sums + sum};
    return sum;
}

VEC_INLINE bool is_in_doubt(Doubt doubt) {
    return __builtin_expect(vm_bits(vi_eq(doubt.least, vi_splat(INT32_MIN)) | vm_not(vf_eq(doubt.sums, doubt.sums))),
                            0);
}

#define NO_DOUBT ((Doubt){vi_splat(0), vf_splat(-0.0f)})

VEC_INLINE vf sum_with_care(VrsCoding coding, const Taps *taps, uint64_t n, const vf values[SQUARE], bool fresh,
                            const VrsRow *totals) {
    vf sum = fresh ? vf_splat(-0.0f) : vf_load(&totals->f[n]);
    EACH_UNROLLED (tap, SQUARE)
        sum = reduce_one(VRS_REDUCE_AVERAGE, vf_load(&taps->weights[tap].f[n]),
                         is_small_float(coding) ? vf_canonical(values[tap]) : values[tap], sum);
    return sum;
}

VEC_INLINE void add_values(VrsCoding coding, const Taps *taps, uint64_t n, const vf values[SQUARE], bool fresh,
                           VrsRow *totals) {
    Doubt doubt = NO_DOUBT;
    vf sum = sum_plainly(taps, n, values, fresh, totals, &doubt);
    if (coding == VRS_CODING_FLOAT || (is_small_float(coding) && is_in_doubt(doubt)))
        sum = sum_with_care(coding, taps, n, values, fresh, totals);
    vf_store(&totals->f[n], sum);
}

/* ---- Any format, a component at a time ---- */

VEC_INLINE void add_fields(VrsCoding coding, VrsField field, const Taps *taps, bool fresh, VrsRow *totals) {
    const FieldReader reader = field_reader(coding, field);
    const VrsRow *words = &taps->words[0][field.word];
    EACH_OF (n, taps->vectors) {
        vf values[SQUARE];
        EACH_UNROLLED (tap, SQUARE)
            values[tap] = read_field(coding, reader, vi_load(&words[tap * VRS_TEXEL_WORDS].u[n]));
        add_values(coding, taps, n, values, fresh, totals);
    }
}

static void add_constant(float constant, const Taps *taps, bool fresh, VrsRow *totals) {
    const vf value = vf_splat(constant);
    EACH_OF (n, taps->vectors)
        add_values(VRS_CODING_ABSENT, taps, n, (const vf[]){value, value, value, value}, fresh, totals);
}

#define ADD_FIELDS(coding)                                                                                             \
    case coding: add_fields(coding, field, taps, fresh, rgba[c]); break

static void add_components(const VrsTexture *texture, const Taps *taps, bool fresh, VrsRow *const rgba[4]) {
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
        default: add_constant(c == 3, taps, fresh, rgba[c]);
        }
    }
}

/* ---- Depth, under the four comparisons of order. With both sides negated, greater is less. ---- */

VEC_INLINE void add_comparisons(VrsCoding coding, const Probe *probe, const Taps *taps, bool fresh, VrsRow *totals) {
    const FieldReader reader = field_reader(coding, probe->texture->layout.fields[0]);
    const vi flip = vi_splat(probe->sampler->compare & VRS_PASS_GREATER ? INT32_MIN : 0);
    const bool or_equal = probe->sampler->compare & VRS_PASS_EQUAL;
    EACH_OF (n, taps->vectors) {
        const vf reference = (vf)((vi)depth_reference(probe, n) ^ flip);
        vf values[SQUARE];
        EACH_UNROLLED (tap, SQUARE)
            values[tap] = (vf)((vi)read_field(coding, reader, vi_load(&taps->words[tap][0].u[n])) ^ flip);
        EACH_UNROLLED (tap, SQUARE) {
            const vm pass = or_equal ? vf_le(reference, values[tap]) : vf_lt(reference, values[tap]);
            values[tap] = vf_select(pass, vf_splat(1), vf_splat(0));
        }
        add_values(VRS_CODING_UNORM, taps, n, values, fresh, totals);
    }
}

/* ---- Four halves, in which engines keep their light: loaded and summed in one go ---- */

enum { HALVES_BYTES = 8 };

/* `values` go by component and tap. */
VEC_INLINE void add_halves(const Taps *taps, uint64_t n, vf values[4][SQUARE], int components, bool fresh,
                           VrsRow *const rgba[4]) {
    Doubt doubt = NO_DOUBT;
    vf sums[4];
    EACH_UNROLLED (c, components)
        sums[c] = sum_plainly(taps, n, values[c], fresh, rgba[c], &doubt);
    if (is_in_doubt(doubt))
        EACH_UNROLLED (c, components)
            sums[c] = sum_with_care(VRS_CODING_HALF, taps, n, values[c], fresh, rgba[c]);
    EACH_UNROLLED (c, components)
        vf_store(&rgba[c]->f[n], sums[c]);
}

VEC_INLINE void load_halves(const uint8_t *data, const uint32_t *top, const uint32_t *bottom, vf values[4][SQUARE]) {
    vh planes[PLANES];
    gather_planes(data, HALVES_BYTES, (const uint32_t *const[]){top, bottom}, planes);
    EACH_UNROLLED (c, 4)
        EACH_UNROLLED (tap, SQUARE)
            values[c][tap] = vf_load_halves((const uint16_t *)&planes[tap % 2 * 4 + c] + tap / 2 * VEC_WIDTH);
}

/* Where a texture is magnified, all lanes of a vector often have the same square. */
VEC_INLINE void load_shared_halves(const uint8_t *data, size_t top, size_t bottom, vf values[4][SQUARE]) {
    uint16_t halves[SQUARE * 4];
    float floats[SQUARE * 4];
    memcpy(halves, data + top * HALVES_BYTES, 2 * HALVES_BYTES);
    memcpy(halves + 8, data + bottom * HALVES_BYTES, 2 * HALVES_BYTES);
    EACH_UNROLLED (k, SQUARE * 4 / VEC_WIDTH)
        vf_store(floats + k * VEC_WIDTH, vf_load_halves(halves + k * VEC_WIDTH));
    /* Keeps the floats in memory, from where spreading one over a vector takes no shuffle. */
    __asm__("" : "+m"(floats));
    EACH_UNROLLED (c, 4)
        EACH_UNROLLED (tap, SQUARE)
            values[c][tap] = vf_splat(floats[4 * tap + c]);
}

VEC_INLINE void add_half_squares(const uint8_t *data, const Taps *taps, Vectors shared, int components, bool fresh,
                                 VrsRow *const rgba[4]) {
    const uint32_t *top = taps->elements[0].u, *bottom = taps->elements[2].u;
    vf values[4][SQUARE];
    EACH_OF (n, shared) {
        load_shared_halves(data, top[n], bottom[n], values);
        add_halves(taps, n, values, components, fresh, rgba);
    }
    EACH_OF (n, taps->vectors & ~taps->scattered & ~shared) {
        prefetch_along_row(data + (size_t)bottom[n] * HALVES_BYTES);
        load_halves(data, top + n, bottom + n, values);
        add_halves(taps, n, values, components, fresh, rgba);
    }
}

static void add_four_halves(const uint8_t *data, const Taps *taps, bool fresh, VrsRow *const rgba[4]) {
    VrsRow *const rows[4] = {rgba[0], rgba[1], rgba[2], rgba[3]};
    VrsLaneMask alike = 0;
    EACH_UNROLLED (k, VRS_LANES / VEC_WIDTH) {
        const int32_t *elements = &taps->elements[0].i[k * VEC_WIDTH];
        alike |= lanes_of(vi_eq(vi_load(elements), vi_splat(*elements)), k * VEC_WIDTH);
    }
    const Vectors shared = taps->vectors & ~taps->scattered & ~vectors_of(~alike);
    if (rows[3])
        add_half_squares(data, taps, shared, 4, fresh, rows);
    else
        add_half_squares(data, taps, shared, 3, fresh, rows);
}

bool add_squares(const Probe *probe, Taps *taps, bool fresh, VrsRow *const rgba[4]) {
    const VrsTexture *texture = probe->texture;
    const VrsCoding coding = texture->layout.fields[0].coding;
    const uint32_t compare = probe->sampler->compare;
    if (taps->count != SQUARE || probe->sampler->reduction != VRS_REDUCE_AVERAGE ||
        (taps->outside[0] | taps->outside[1] | taps->outside[2] | taps->outside[3]) & taps->lanes)
        return false;
    if (probe->lookup->dref) {
        if (!(compare & VRS_PASS_LESS) == !(compare & VRS_PASS_GREATER) || !rgba[0] || rgba[1] || rgba[2] || rgba[3] ||
            (coding != VRS_CODING_UNORM && coding != VRS_CODING_FLOAT))
            return false;
        load_taps(texture, taps);
        if (coding == VRS_CODING_UNORM)
            add_comparisons(VRS_CODING_UNORM, probe, taps, fresh, rgba[0]);
        else
            add_comparisons(VRS_CODING_FLOAT, probe, taps, fresh, rgba[0]);
        return true;
    }
    if (coding == VRS_CODING_HALF && texture->layout.bytes == HALVES_BYTES && rgba[0] && rgba[1] && rgba[2]) {
        add_four_halves(texture->data, taps, fresh, rgba);
        taps->vectors = taps->scattered;
    }
    if (taps->vectors) {
        load_taps(texture, taps);
        add_components(texture, taps, fresh, rgba);
    }
    return true;
}
