/* From a field of a packed texel to its value, for the kernels of one instruction set. */
#pragma once
#include "simd/math.h"
#include "simd/srgb.h"
#include "simd/texel.h"
#include "simd/vectors.h"

enum {
    HALF_MANTISSA_BITS = 10,
    /* Half floats, the unsigned floats and the shared exponent all have these. */
    SMALL_EXPONENT_BITS = 5,
    SMALL_BIAS = 15,
    SHARED_MANTISSA_BITS = 9,
    SHARED_EXPONENT_SHIFT = 3 * SHARED_MANTISSA_BITS,
};

VEC_INLINE uint32_t largest(uint32_t bits) {
    return UINT32_MAX >> (32 - bits);
}

VEC_INLINE vf power_of_two(vi exponent) {
    return (vf)((exponent + FLOAT_BIAS) << FLOAT_FRACTION_BITS);
}

VEC_INLINE bool is_small_float(VrsCoding coding) {
    return coding == VRS_CODING_HALF || coding == VRS_CODING_UFLOAT;
}

/* What is the same for all texels. */
typedef struct FieldReader {
    vu shift, bits, mask;
    vf high, low; /* the reciprocal of the largest code as a sum, which makes a product as good as a division */
} FieldReader;

#define EXACT(bits) (1.0 / ((1 << (bits)) - 1))
#define RECIPROCAL(bits) [bits] = {(float)EXACT(bits), (float)(EXACT(bits) - (float)EXACT(bits))}

/* `coding` is the field's, and a constant where speed matters. */
VEC_INLINE FieldReader field_reader(VrsCoding coding, VrsField field) {
    /* By the bits that a normalized format has beside its sign. */
    static const float reciprocals[][2] = {
        RECIPROCAL(1), RECIPROCAL(2),  RECIPROCAL(4),  RECIPROCAL(5),  RECIPROCAL(6),  RECIPROCAL(7), RECIPROCAL(8),
        RECIPROCAL(9), RECIPROCAL(10), RECIPROCAL(11), RECIPROCAL(15), RECIPROCAL(16), RECIPROCAL(24)};
    FieldReader reader = {(vu)vi_splat(field.shift), (vu)vi_splat(field.bits),
                          (vu)vi_splat((int32_t)largest(field.bits))};
    if (coding == VRS_CODING_UNORM || coding == VRS_CODING_SNORM) {
        const float *reciprocal = reciprocals[field.bits - (coding == VRS_CODING_SNORM)];
        reader.high = vf_splat(reciprocal[0]);
        reader.low = vf_splat(reciprocal[1]);
    }
    return reader;
}

VEC_INLINE vf normalize(vi code, FieldReader reader) {
    const vf value = vf_from_int(code);
    return vf_fma(value, reader.high, value * reader.low);
}

/* An integer comes as its bits. The NaN of a small float is yet to be made canonical. */
VEC_INLINE vf read_field(VrsCoding coding, FieldReader reader, vi word) {
    const vi code = (vi)((vu)word >> reader.shift & reader.mask);
    const vi signed_code = (vi)((vu)word << (32 - reader.shift - reader.bits)) >> (vi)(32 - reader.bits);
    switch (coding) {
    case VRS_CODING_UNORM: return normalize(code, reader);
    case VRS_CODING_SNORM: return vf_max(normalize(signed_code, reader), vf_splat(-1));
    case VRS_CODING_USCALED: return vf_from_int(code);
    case VRS_CODING_SSCALED: return vf_from_int(signed_code);
    case VRS_CODING_SINT: return (vf)signed_code;
    case VRS_CODING_SRGB: return linear_from_srgb(code);
    case VRS_CODING_FLOAT: return (vf)word;
    case VRS_CODING_HALF: return vf_from_half(code);
    case VRS_CODING_UFLOAT: return vf_from_half(code << (vi)(SMALL_EXPONENT_BITS + HALF_MANTISSA_BITS - reader.bits));
    case VRS_CODING_SHARED_EXPONENT:
        return vf_from_int(code) *
               power_of_two((vi)((vu)word >> SHARED_EXPONENT_SHIFT) - SMALL_BIAS - SHARED_MANTISSA_BITS);
    default: return (vf)code;
    }
}

/* texel_kernels.c: the `decode` of VrsTexelKernels, for at least these vectors. */
#define decode_vectors VRS_PER_ISA(vrs_decode_vectors)
void decode_vectors(const VrsTexelLayout *layout, const VrsRow *words, VrsRow *const rgba[4], Vectors vectors);
