/* Elementary functions that give the same bits on every instruction set. The polynomials are minimax fits by the Remez
 * exchange, lowest power first. docs/shaders.md states the errors. */
#pragma once
#include "simd/vec.h"

#include <float.h>

#define VRS_PI 3.14159265358979323846f

enum { FLOAT_FRACTION_BITS = 23, FLOAT_BIAS = 127, FLOAT_INFINITY_BITS = 0x7f800000, FLOAT_NAN_BITS = 0x7fc00000 };

/* Adding this leaves a small number's nearest integer in the low bits of the sum. */
#define FLOAT_ROUNDER 0x1.8p23f

VEC_INLINE vf vf_polynomial(vf x, const float *coefficients, int count) {
    vf sum = vf_splat(coefficients[count - 1]);
#pragma GCC unroll 16
    for (int n = count - 2; n >= 0; n--)
        sum = vf_fma(sum, x, vf_splat(coefficients[n]));
    return sum;
}

VEC_INLINE vf vf_copy_sign(vf magnitude, vf sign) {
    return (vf)((vi)vf_abs(magnitude) | ((vi)sign & INT32_MIN));
}

/* Exact at integers. A result that would be denormal is zero. */
VEC_INLINE vf vf_exp2(vf x) {
    static const float fit[] = {1, 0.693151295f, 0.240164489f, 0.0557997636f, 0.00901723746f, 0.00186703214f};
    x = vf_min(vf_splat(FLOAT_BIAS + 1), vf_max(vf_splat(-FLOAT_BIAS), x));
    vf whole = vf_floor(x);
    vf scale = (vf)((vu)(whole + (FLOAT_ROUNDER + FLOAT_BIAS)) << FLOAT_FRACTION_BITS);
    return vf_polynomial(x - whole, fit, 6) * scale;
}

/* Of up to four vectors of normal, positive numbers. Their polynomials advance together, which hides the latency. */
VEC_INLINE void vf_log2_of_normals(const vf *x, vf *results, int count) {
    static const float fit[] = {1.44269502f,   -0.721347213f, 0.480910271f, -0.360716224f, 0.287939847f,
                                -0.238677144f, 0.215205207f,  -0.20892112f, 0.129270762f};
    const uint32_t root_half = 0x3f3504f3;
    vi exponents[4];
    vf t[4], sums[4];
#pragma GCC unroll 8
    for (int n = 0; n < count; n++) {
        exponents[n] = (vi)((vu)x[n] - root_half) >> FLOAT_FRACTION_BITS;
        t[n] = (vf)((vu)x[n] - ((vu)exponents[n] << FLOAT_FRACTION_BITS)) - 1.0f;
        sums[n] = vf_splat(fit[8]);
    }
#pragma GCC unroll 8
    for (int power = 7; power >= 0; power--)
#pragma GCC unroll 8
        for (int n = 0; n < count; n++)
            sums[n] = vf_fma(sums[n], t[n], vf_splat(fit[power]));
#pragma GCC unroll 8
    for (int n = 0; n < count; n++)
        results[n] = vf_fma(sums[n], t[n], vf_from_int(exponents[n]));
}

/* Exact at powers of two. A denormal counts as zero. */
VEC_INLINE vf vf_log2(vf x) {
    vf result;
    vf_log2_of_normals(&x, &result, 1);
    vm ordinary = vf_le(vf_splat(FLT_MIN), x) & vf_le(x, vf_splat(FLT_MAX));
    if (!vm_bits(vm_not(ordinary)))
        return result;
    vf special = vf_select(vf_lt(x, vf_splat(0)), (vf)vi_splat(FLOAT_NAN_BITS), x);
    special = vf_select(vf_lt(vf_abs(x), vf_splat(FLT_MIN)), vf_splat(-__builtin_inff()), special);
    return vf_select(ordinary, result, special);
}

/* sin(x + phase * pi), for a phase of 0 or 1/2. Past 2^22 half turns the result is in range but means nothing. */
VEC_INLINE vf vf_shifted_sin(vf x, float phase) {
    static const float fit[] = {-0.166666597f, 0.00833308138f, -0.000198105263f, 2.60752586e-06f};
    const float pi_high = 0x1.921fb6p1f, pi_low = -0x1.777a5cp-24f, reach = 1.58f;
    vf rounded = vf_fma(x, vf_splat(1 / VRS_PI), vf_splat(phase)) + FLOAT_ROUNDER;
    vf half_turns = (rounded - FLOAT_ROUNDER) - phase;
    vf r = vf_fma(half_turns, vf_splat(-pi_low), vf_fma(half_turns, vf_splat(-pi_high), x));
    r = vf_min(vf_splat(reach), vf_max(vf_splat(-reach), r));
    vf square = r * r;
    vf sine = vf_fma(vf_polynomial(square, fit, 4) * square, r, r);
    sine = vf_min(vf_splat(1), vf_max(vf_splat(-1), sine));
    return (vf)((vu)sine ^ (vu)rounded << 31);
}

VEC_INLINE vf vf_sin(vf x) {
    return vf_shifted_sin(x, 0);
}

VEC_INLINE vf vf_cos(vf x) {
    return vf_shifted_sin(x, 0.5f);
}

/* Zero at the origin. */
VEC_INLINE vf vf_atan2(vf y, vf x) {
    static const float fit[] = {-0.333324641f,  0.199756235f,  -0.140504852f,  0.0999582112f,
                                -0.0606158748f, 0.0250404011f, -0.00491141342f};
    vm steep = vf_lt(vf_abs(x), vf_abs(y));
    vf small = vf_abs(vf_select(steep, x, y)), large = vf_abs(vf_select(steep, y, x));
    vf ratio = small / vf_select(vf_eq(large, vf_splat(0)), vf_splat(1), large);
    vf square = ratio * ratio;
    vf angle = vf_fma(vf_polynomial(square, fit, 7) * square, ratio, ratio);
    angle = vf_select(steep, VRS_PI / 2 - angle, angle);
    angle = vf_select(vf_lt(x, vf_splat(0)), VRS_PI - angle, angle);
    return vf_copy_sign(angle, y);
}
