/* Conversion between packed texels and values, one component of a whole row at a time. */
#include "simd/gather.h"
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
    if (__builtin_expect(is_all(vf_le(vf_abs(value), vf_splat(limit))), true))
        return vi_to_half(value);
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

/* Two halves in each word. */
static void encode_half_pairs(uint32_t count, const VrsRow *const rgba[4], VrsRow *words, uint32_t lanes) {
    for (uint32_t word = 0; word < count; word++) {
        const float *low = rgba[2 * word]->f, *high = rgba[2 * word + 1]->f;
        for (uint32_t n = 0; n < lanes; n += VEC_WIDTH)
            vi_store(&words[word].u[n],
                     half_from_float(vf_load(low + n)) | (vi)((vu)half_from_float(vf_load(high + n)) << 16));
    }
}

static void encode(const VrsTexelLayout *layout, const VrsRow *const rgba[4], VrsRow *words, uint32_t lanes) {
    const VrsField *fields = layout->fields;
    if (layout->bytes <= 4 && fields[0].coding == VRS_CODING_UNORM && fields[3].coding == VRS_CODING_UNORM) {
        encode_unorm_word(fields, rgba, words, lanes);
        return;
    }
    if (fields[0].coding == VRS_CODING_HALF && layout->bytes % 4 == 0) {
        encode_half_pairs(layout->bytes / 4, rgba, words, lanes);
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
    const uint32_t gathered = bytes == 4 || bytes == 8 || bytes == 16 ? lanes / VEC_WIDTH * VEC_WIDTH : 0;
    if (gathered)
        gather_rows(data, bytes, (int)bytes / 4, elements, ALL_VECTORS & vrs_first_lanes(gathered), words);
#pragma GCC unroll 4
    for (uint32_t n = gathered; n < lanes; n++) {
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

/* Each writes a vector's texels side by side. The compiler makes shuffles of these loops. */
#define STORE_RUN(Texel, expression)                                                                                   \
    Texel texels[VEC_WIDTH];                                                                                           \
    for (int k = 0; k < VEC_WIDTH; k++)                                                                                \
        texels[k] = (Texel)(expression);                                                                               \
    memcpy(to, texels, sizeof texels)

VEC_INLINE void store_run(uint8_t *to, size_t bytes, const VrsRow *words, uint64_t n) {
    const uint32_t *low = &words[0].u[n];
    if (bytes == 1) {
        STORE_RUN(uint8_t, low[k]);
    } else if (bytes == 2) {
        STORE_RUN(uint16_t, low[k]);
    } else if (bytes == 4) {
        STORE_RUN(uint32_t, low[k]);
    } else if (bytes == 8) {
        STORE_RUN(uint64_t, low[k] | (uint64_t)words[1].u[n + k] << 32);
    } else {
        STORE_RUN(vp, ((vp){words[0].i[n + k], words[1].i[n + k], words[2].i[n + k], words[3].i[n + k]}));
    }
}

VEC_INLINE VrsLaneMask store_sized(uint8_t *data, size_t bytes, bool in_runs, const VrsRow *elements,
                                   const VrsRow *words, VrsLaneMask lanes) {
    const uint32_t whole = (1u << VEC_WIDTH) - 1;
    EACH_OF (n, vectors_of(lanes)) {
        uint32_t active = lanes >> n & whole;
        if (in_runs && active == whole && is_run(&elements->u[n])) {
            prefetch_along_row(data + elements->u[n] * bytes);
            store_run(data + elements->u[n] * bytes, bytes, words, n);
            lanes &= ~((VrsLaneMask)whole << n);
            continue;
        }
        for (; active; active &= active - 1) {
            const uint64_t lane = n + (uint64_t)__builtin_ctz(active);
            uint8_t *texel = data + elements->u[lane] * bytes;
            for (size_t at = 0; at < bytes; at += 4)
                memcpy(texel + at, &words[at / 4].u[lane], bytes - at < 4 ? bytes - at : 4);
        }
    }
    return lanes;
}

static VrsLaneMask store(uint8_t *data, uint32_t bytes, const VrsRow *elements, const VrsRow *words,
                         VrsLaneMask lanes) {
    switch (bytes) {
    case 1: return store_sized(data, 1, true, elements, words, lanes);
    case 2: return store_sized(data, 2, true, elements, words, lanes);
    case 4: return store_sized(data, 4, true, elements, words, lanes);
    case 8: return store_sized(data, 8, true, elements, words, lanes);
    case 16: return store_sized(data, 16, true, elements, words, lanes);
    default: return store_sized(data, bytes, false, elements, words, lanes);
    }
}

/* `lanes` fills whole vectors. */
VEC_INLINE VrsLaneMask differ_sized(const uint8_t *a, const uint8_t *b, int words, uint32_t lanes) {
    VrsLaneMask different = 0;
    for (size_t n = 0; n < lanes; n += VEC_WIDTH) {
        uint32_t changes[VRS_TEXEL_WORDS * VEC_WIDTH], folded[VEC_WIDTH];
        EACH_UNROLLED (k, words) {
            const size_t at = 4 * (words * n + k * VEC_WIDTH);
            vi_store(changes + k * VEC_WIDTH, vi_load(a + at) ^ vi_load(b + at));
        }
        for (int lane = 0; lane < VEC_WIDTH; lane++) {
            folded[lane] = 0;
            EACH_UNROLLED (k, words)
                folded[lane] |= changes[words * lane + k];
        }
        different |= lanes_of(vm_not(vi_eq(vi_load(folded), vi_splat(0))), n);
    }
    return different;
}

static VrsLaneMask differ(const uint8_t *a, const uint8_t *b, uint32_t bytes, uint32_t lanes) {
    uint32_t n = bytes == 4 || bytes == 8 || bytes == 16 ? lanes / VEC_WIDTH * VEC_WIDTH : 0;
    VrsLaneMask different = bytes == 4   ? differ_sized(a, b, 1, n)
                            : bytes == 8 ? differ_sized(a, b, 2, n)
                                         : differ_sized(a, b, 4, n);
    if (n == lanes || memcmp(a + n * bytes, b + n * bytes, (lanes - n) * bytes) == 0)
        return different;
    for (; n < lanes; n++)
        different |= (VrsLaneMask)(memcmp(a + n * bytes, b + n * bytes, bytes) != 0) << n;
    return different;
}

const VrsTexelKernels VRS_PER_ISA(vrs_texel_kernels) = {decode, encode, load, store, differ};
