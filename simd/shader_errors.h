/* The errors that Vulkan allows an operation, of which the diff gives results a share. The bounds are those of
 * "Precision of Individual Operations" in its appendix on SPIR-V. */
#pragma once
#include "simd/shader_arithmetic.h"

#define HALF_MIN 0x1p-14f
#define HALF_MAX 65504.0f
#define HALF_EPSILON 0x1p-10f

VEC_INLINE bool op_is_inexact(VrsOpcode op) {
    return op >= VRS_OP_EXP2 && op <= VRS_OP_ROUND_HALF;
}

VEC_INLINE vf vf_single_error(VrsOpcode op, vf operand, vf result) {
    vf ulp = vf_min(vf_abs(result), vf_splat(FLT_MAX)) * FLT_EPSILON;
    switch (op) {
    case VRS_OP_EXP2: return ulp * (3 + 2 * vf_min(vf_abs(operand), vf_splat(FLOAT_BIAS)));
    case VRS_OP_LOG2: return vf_max(ulp * 3, vf_splat(0x1p-21f));
    case VRS_OP_ATAN2: return ulp * 4096;
    default: return vf_splat(0x1p-11f);
    }
}

/* At a power of two it is the smaller of the two steps. */
VEC_INLINE vf vf_half_ulp(vf value) {
    vi just_below = (vi)vf_clamp(vf_abs(value), vf_splat(2 * HALF_MIN), vf_splat(HALF_MAX)) - 1;
    return (vf)(just_below & FLOAT_INFINITY_BITS) * HALF_EPSILON;
}

VEC_INLINE vf vf_half_error(VrsOpcode op, vf operand, vf result) {
    const float of_quotient = 2.5f, of_inverse_root = 2;
    vf ulp = vf_half_ulp(result);
    switch (op) {
    case VRS_OP_HALF_DIV: return ulp * of_quotient;
    case VRS_OP_HALF_SQRT: return ulp * (of_inverse_root + of_quotient);
    case VRS_OP_HALF_EXP2: return ulp * (1 + 2 * vf_min(vf_abs(operand), vf_splat(FLOAT_BIAS)));
    case VRS_OP_HALF_LOG2: return vf_select(vf_le(vf_abs(result), vf_splat(1)), vf_splat(0x1p-7f), ulp * 3);
    case VRS_OP_HALF_ATAN2: return ulp * 5;
    default: return vf_splat(0x1p-7f);
    }
}

/* The rounding mode is the implementation's, so either neighbour of an inexact value is right. A whole share rounds
 * away from zero, or towards it if negative, and then flushes denormals too. Errors of one sign cancel in a difference,
 * so any other share picks the neighbour by a hash of the value, and its opposite picks the other. */
VEC_INLINE vf vf_round_half_otherwise(vf exact, float share) {
    const uint32_t golden = 0x9e3779b9;
    vf size = vf_abs(exact), ulp = vf_half_ulp(size), below = vf_floor(size / ulp) * ulp;
    vf shares = vf_splat(share);
    vu hash = ((vu)size ^ (vu)vf_abs(shares)) * golden;
    vi inwards =
        (vi)shares ^ vi_select(vf_lt(vf_abs(shares), vf_splat(1)), (vi)((hash ^ hash >> 15) * golden), (vi){0});
    vf rounded = vf_select(vi_lt(inwards, vi_splat(0)), vf_min(vf_splat(HALF_MAX), below),
                           vf_select(vf_lt(below, size), below + ulp, below));
    rounded = vf_select(vf_le(size, vf_splat(FLT_MAX)), rounded, size);
    if (share <= -1)
        rounded = vf_select(vf_lt(size, vf_splat(HALF_MIN)), vf_splat(0), rounded);
    return vf_round_half(vf_copy_sign(rounded, exact));
}

/* `share` is from -1 to 1. */
VEC_INLINE vi vi_with_error(VrsOpcode op, vi operand, vi result, float share) {
    if (op == VRS_OP_ROUND_HALF)
        return (vi)vf_round_half_otherwise((vf)operand, share);
    if (op >= VRS_OP_HALF_DIV)
        return (vi)vf_round_half((vf)result + vf_half_error(op, (vf)operand, (vf)result) * share);
    return (vi)((vf)result + vf_single_error(op, (vf)operand, (vf)result) * share);
}
