/* The operations of shader_ops.h as functions on vectors: vrs_op_FADD(a, b, c) and so on. Whatever SPIR-V leaves
 * undefined has one result here. */
#pragma once
#include "simd/math.h"
#include "simd/shader_ops.h"

typedef uint64_t vu64 __attribute__((vector_size(8 * VEC_WIDTH)));
typedef double vf64 __attribute__((vector_size(8 * VEC_WIDTH)));

VEC_INLINE vi vi_boolean(vm mask) {
    return vi_select(mask, vi_splat(-1), vi_splat(0));
}

VEC_INLINE vm vm_from_boolean(vi boolean) {
    return vi_lt(boolean, vi_splat(0));
}

VEC_INLINE vu vu_multiply_high(vu a, vu b) {
    return __builtin_convertvector(__builtin_convertvector(a, vu64) * __builtin_convertvector(b, vu64) >> 32, vu);
}

/* Division by zero gives all ones. A double holds the quotient closely enough to truncate, and any divisor from 2 up
 * leaves one that fits a signed integer. */
VEC_INLINE vu vu_divide(vu a, vu b) {
    vm trivial = vi_eq((vi)(b >> 1), vi_splat(0));
    vf64 dividend = __builtin_convertvector((vi)a ^ INT32_MIN, vf64) + 0x1p31;
    vf64 divisor = __builtin_convertvector(vi_select(trivial, vi_splat(2), (vi)b) ^ INT32_MIN, vf64) + 0x1p31;
    return (vu)vi_select(trivial, (vi)(a | (b - 1)), __builtin_convertvector(dividend / divisor, vi));
}

VEC_INLINE vu vu_count_bits(vu a) {
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    return ((a + (a >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* Rounds once: both halves convert exactly. */
VEC_INLINE vf vf_from_unsigned(vu a) {
    return vf_from_int((vi)(a >> 16)) * 0x1p16f + vf_from_int((vi)(a & 0xffff));
}

/* -1 for zero. With the bit below the top one cleared, the conversion cannot round up to the next power of two. */
VEC_INLINE vi vu_top_bit(vu a) {
    return vi_max(((vi)vf_from_unsigned(a & ~(a >> 1)) >> FLOAT_FRACTION_BITS) - FLOAT_BIAS, vi_splat(-1));
}

VEC_INLINE vu vu_reverse_bits(vu a) {
    a = (a & 0x55555555) << 1 | (a >> 1 & 0x55555555);
    a = (a & 0x33333333) << 2 | (a >> 2 & 0x33333333);
    a = (a & 0x0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f);
    a = (a & 0x00ff00ff) << 8 | (a >> 8 & 0x00ff00ff);
    return a << 16 | a >> 16;
}

/* Both conversions saturate, and NaN gives zero. */
VEC_INLINE vi vi_from_float(vf a) {
    vf fitting = vf_select(vf_lt(a, vf_splat(0x1p31f)), vf_max(a, vf_splat(-0x1p31f)), vf_splat(0));
    return vi_select(vf_le(vf_splat(0x1p31f), a), vi_splat(INT32_MAX), vi_truncate(fitting));
}

VEC_INLINE vi vu_from_float(vf a) {
    vm high = vf_le(vf_splat(0x1p31f), a);
    vi low = vi_from_float(vf_select(high, a - 0x1p31f, vf_max(a, vf_splat(0))));
    return vi_select(high, low | INT32_MIN, low);
}

VEC_INLINE vf vf_round_half(vf a) {
    return vf_from_half(vi_to_half(a));
}

#define VRS_OP_FUNCTION(name, shape, cost, expression)                                                                 \
    VEC_INLINE vi vrs_op_##name(vi a, vi b, vi c) {                                                                    \
        __attribute__((unused)) vf fa = (vf)a, fb = (vf)b, fc = (vf)c;                                                 \
        __attribute__((unused)) vu ua = (vu)a, ub = (vu)b, uc = (vu)c;                                                 \
        return (vi)(expression);                                                                                       \
    }
VRS_OPS(VRS_OP_FUNCTION)
