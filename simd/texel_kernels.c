/* Conversion between packed texels and values, one component of a whole row at a time. */
#include "simd/texel_fields.h"

/* ---- Decoding ---- */

VEC_INLINE void decode_each(VrsCoding coding, VrsField field, const VrsRow *words, VrsRow *values, Vectors vectors) {
    const FieldReader reader = field_reader(coding, field);
    EACH_OF (n, vectors) {
        const vf value = read_field(coding, reader, vi_load(&words[field.word].u[n]));
        vf_store(&values->f[n], is_small_float(coding) ? vf_canonical(value) : value);
    }
}

#define DECODE(coding)                                                                                                 \
    case coding: decode_each(coding, field, words, rgba[c], vectors); break

void decode_vectors(const VrsTexelLayout *layout, const VrsRow *words, VrsRow *const rgba[4], Vectors vectors) {
    for (int c = 0; c < 4; c++) {
        const VrsField field = layout->fields[c];
        if (!rgba[c])
            continue;
        switch (field.coding) {
            DECODE(VRS_CODING_UNORM);
            DECODE(VRS_CODING_SNORM);
            DECODE(VRS_CODING_USCALED);
            DECODE(VRS_CODING_SSCALED);
            DECODE(VRS_CODING_UINT);
            DECODE(VRS_CODING_SINT);
            DECODE(VRS_CODING_SRGB);
            DECODE(VRS_CODING_FLOAT);
            DECODE(VRS_CODING_HALF);
            DECODE(VRS_CODING_UFLOAT);
            DECODE(VRS_CODING_SHARED_EXPONENT);
        default: fill_row(rgba[c], c == 3 ? layout->one : 0);
        }
    }
}

static void decode(const VrsTexelLayout *layout, const VrsRow *words, VrsRow *const rgba[4], uint32_t lanes) {
    decode_vectors(layout, words, rgba, vectors_of(vrs_first_lanes(lanes)));
}

/* ---- Encoding ---- */

VEC_INLINE vi round_clamped(vf value, float low, float high) {
    value = vf_select(vf_eq(value, value), value, vf_splat(0));
    return vi_round(vf_clamp(value, vf_splat(low), vf_splat(high)));
}

/* A finite value that is too large may become the largest finite one or infinity ("Floating-Point Format
 * Conversions"). Real drivers take the first, and programs rely on it: a blur would turn infinity into NaN. */
VEC_INLINE vi half_from_float(vf value) {
    const float limit = 65504;
    vf finite = vf_clamp(value, vf_splat(-limit), vf_splat(limit));
    return vi_to_half(vf_select(vf_lt(vf_abs(value), vf_splat(__builtin_inff())), finite, vf_canonical(value)));
}

/* Rounds to the nearest finite value; negative ones become zero ("Unsigned 11-Bit Floating-Point Numbers"). */
VEC_INLINE vi ufloat_from_float(vf value, int mantissa_bits) {
    int dropped = FLOAT_FRACTION_BITS - mantissa_bits;
    vi infinity = vi_splat((int32_t)largest(SMALL_EXPONENT_BITS) << mantissa_bits);
    vf smallest_normal = power_of_two(vi_splat(1 - SMALL_BIAS));
    vf positive = vf_clamp(value, vf_splat(0), power_of_two(vi_splat(SMALL_BIAS + 1)));
    vi bits = (vi)positive - ((FLOAT_BIAS - SMALL_BIAS) << FLOAT_FRACTION_BITS);
    vi normal = vi_min((bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped, infinity - 1);
    vi denormal = vi_round(vf_min(positive, smallest_normal) * power_of_two(vi_splat(SMALL_BIAS - 1 + mantissa_bits)));
    vi code = vi_select(vf_lt(positive, smallest_normal), denormal, normal);
    code = vi_select(vf_eq(value, vf_splat(__builtin_inff())), infinity, code);
    return vi_select(vf_eq(value, value), code, infinity | 1 << (mantissa_bits - 1));
}

/* The expression sees the component as the float `value` and as `integer`, and gives a code that may be negative. */
#define ENCODE_EACH(expression)                                                                                        \
    for (uint32_t n = 0; n < lanes; n += VEC_WIDTH) {                                                                  \
        vi integer = vi_load(&values->u[n]);                                                                           \
        __attribute__((unused)) vf value = (vf)integer;                                                                \
        vu code = (vu)(expression)&mask;                                                                               \
        vi_store(&word->u[n], vi_load(&word->u[n]) | (vi)(code << field.shift));                                       \
    }                                                                                                                  \
    break

static void encode_field(VrsField field, const VrsRow *values, VrsRow *word, uint32_t lanes) {
    uint32_t mask = largest(field.bits);
    int32_t half = (int32_t)(mask / 2);
    switch (field.coding) {
    case VRS_CODING_UNORM: ENCODE_EACH(vi_round(vf_saturate(value) * (float)mask));
    case VRS_CODING_SNORM: ENCODE_EACH(round_clamped(value * (float)half, (float)-half, (float)half));
    case VRS_CODING_USCALED: ENCODE_EACH(round_clamped(value, 0, (float)mask));
    case VRS_CODING_SSCALED: ENCODE_EACH(round_clamped(value, (float)(-half - 1), (float)half));
    case VRS_CODING_UINT: ENCODE_EACH(vi_select(vi_eq(integer & (int32_t)~mask, vi_splat(0)), integer, vi_splat(-1)));
    case VRS_CODING_SINT: ENCODE_EACH(vi_min(vi_max(integer, vi_splat(-half - 1)), vi_splat(half)));
    case VRS_CODING_SRGB: ENCODE_EACH(srgb_from_linear(value));
    case VRS_CODING_HALF: ENCODE_EACH(half_from_float(value));
    case VRS_CODING_UFLOAT: ENCODE_EACH(ufloat_from_float(value, field.bits - SMALL_EXPONENT_BITS));
    default: ENCODE_EACH(vf_canonical(value));
    }
}

VEC_INLINE vi shared_mantissa(vf value, vi exponent) {
    return vi_truncate(vf_fma(value, power_of_two(SMALL_BIAS + SHARED_MANTISSA_BITS - exponent), vf_splat(0.5f)));
}

/* "RGB to Shared Exponent Conversion". */
static void encode_shared_exponent(const VrsRow *const rgba[4], VrsRow *word, uint32_t lanes) {
    const float limit = 65408; /* the largest mantissa with the largest exponent */
    for (uint32_t n = 0; n < lanes; n += VEC_WIDTH) {
        vf rgb[3];
        for (int c = 0; c < 3; c++)
            rgb[c] = vf_clamp(vf_load(&rgba[c]->f[n]), vf_splat(0), vf_splat(limit));
        vf brightest = vf_max(vf_max(rgb[0], rgb[1]), rgb[2]);
        vi exponent = vi_max(((vi)brightest >> FLOAT_FRACTION_BITS) - FLOAT_BIAS + 1 + SMALL_BIAS, vi_splat(0));
        exponent += shared_mantissa(brightest, exponent) >> SHARED_MANTISSA_BITS;
        vu packed = (vu)exponent << SHARED_EXPONENT_SHIFT;
        for (int c = 0; c < 3; c++)
            packed |= (vu)shared_mantissa(rgb[c], exponent) << (c * SHARED_MANTISSA_BITS);
        vi_store(&word->u[n], (vi)packed);
    }
}

/* Four UNORM components in one word, which most colour attachments are. */
static void encode_unorm_word(const VrsField fields[4], const VrsRow *const rgba[4], VrsRow *word, uint32_t lanes) {
    const float *values[4];
    vf scale[4];
    vu shift[4];
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++) {
        values[c] = rgba[c]->f;
        scale[c] = vf_splat((float)(int32_t)largest(fields[c].bits));
        shift[c] = (vu)vi_splat(fields[c].shift);
    }
    for (uint32_t n = 0; n < lanes; n += VEC_WIDTH) {
        vu packed = {0};
#pragma GCC unroll 4
        for (int c = 0; c < 4; c++)
            packed |= (vu)vi_round(vf_saturate(vf_load(values[c] + n)) * scale[c]) << shift[c];
        vi_store(&word->u[n], (vi)packed);
    }
}

static void encode(const VrsTexelLayout *layout, const VrsRow *const rgba[4], VrsRow *words, uint32_t lanes) {
    const VrsField *fields = layout->fields;
    if (layout->bytes <= 4 && fields[0].coding == VRS_CODING_UNORM && fields[3].coding == VRS_CODING_UNORM) {
        encode_unorm_word(fields, rgba, words, lanes);
        return;
    }
    if (layout->fields[0].coding == VRS_CODING_SHARED_EXPONENT) {
        encode_shared_exponent(rgba, words, lanes);
        return;
    }
    for (uint32_t word = 0; 4 * word < layout->bytes; word++)
        vec_fill(&words[word], 0, lanes);
    for (int c = 0; c < 4; c++)
        if (layout->fields[c].coding != VRS_CODING_ABSENT)
            encode_field(layout->fields[c], rgba[c], &words[layout->fields[c].word], lanes);
}

/* ---- Memory ---- */

VEC_INLINE void load_sized(const uint8_t *data, size_t bytes, const VrsRow *elements, VrsRow *words, uint32_t lanes) {
#pragma GCC unroll 4
    for (uint32_t n = 0; n < lanes; n++) {
        const uint8_t *texel = data + elements->u[n] * bytes;
#pragma GCC unroll 4
        for (size_t at = 0; at < bytes; at += 4) {
            uint32_t word = 0;
            memcpy(&word, texel + at, bytes - at < 4 ? bytes - at : 4);
            words[at / 4].u[n] = word;
        }
    }
}

static void load(const uint8_t *data, uint32_t bytes, const VrsRow *elements, VrsRow *words, uint32_t lanes) {
    switch (bytes) {
    case 1: load_sized(data, 1, elements, words, lanes); break;
    case 2: load_sized(data, 2, elements, words, lanes); break;
    case 3: load_sized(data, 3, elements, words, lanes); break;
    case 4: load_sized(data, 4, elements, words, lanes); break;
    case 6: load_sized(data, 6, elements, words, lanes); break;
    case 8: load_sized(data, 8, elements, words, lanes); break;
    case 12: load_sized(data, 12, elements, words, lanes); break;
    default: load_sized(data, VRS_MAX_TEXEL_BYTES, elements, words, lanes); break;
    }
}

VEC_INLINE void store_sized(uint8_t *data, size_t bytes, const VrsRow *elements, const VrsRow *words,
                            VrsLaneMask lanes) {
    for (; lanes; lanes &= lanes - 1) {
        int n = __builtin_ctzll(lanes);
        uint8_t *texel = data + elements->u[n] * bytes;
        for (size_t at = 0; at < bytes; at += 4)
            memcpy(texel + at, &words[at / 4].u[n], bytes - at < 4 ? bytes - at : 4);
    }
}

static void store(uint8_t *data, uint32_t bytes, const VrsRow *elements, const VrsRow *words, VrsLaneMask lanes) {
    switch (bytes) {
    case 1: store_sized(data, 1, elements, words, lanes); break;
    case 4: store_sized(data, 4, elements, words, lanes); break;
    case 8: store_sized(data, 8, elements, words, lanes); break;
    case 16: store_sized(data, 16, elements, words, lanes); break;
    default: store_sized(data, bytes, elements, words, lanes); break;
    }
}

static VrsLaneMask differ(const uint8_t *a, const uint8_t *b, uint32_t bytes, uint32_t lanes) {
    VrsLaneMask different = 0;
    uint32_t n = 0;
    if (bytes == 4)
        for (; n + VEC_WIDTH <= lanes; n += VEC_WIDTH)
            different |= (VrsLaneMask)vm_bits(vm_not(vi_eq(vi_load(a + 4 * n), vi_load(b + 4 * n)))) << n;
    else if (memcmp(a, b, lanes * bytes) == 0)
        return 0;
    for (; n < lanes; n++)
        different |= (VrsLaneMask)(memcmp(a + n * bytes, b + n * bytes, bytes) != 0) << n;
    return different;
}

const VrsTexelKernels VRS_PER_ISA(vrs_texel_kernels) = {decode, encode, load, store, differ};
