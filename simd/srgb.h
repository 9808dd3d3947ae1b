/* Between 8-bit sRGB codes and linear values. */
#pragma once
#include "simd/math.h"

/* y^2.4 is y^2 * sqrt(y)^0.8, and the last factor is a minimax fit with a relative error of 1e-5. */
VEC_INLINE vf linear_from_srgb(vi code) {
    static const float fit[] = {0.0361115863f, 1.33314536f, -0.791380874f, 0.742001082f, -0.423763701f, 0.103896502f};
    vf value = vf_from_int(code);
    vf y = vf_fma(value, vf_splat(1 / (255 * 1.055f)), vf_splat(0.055f / 1.055f));
    vf curve = vf_min(y * y * vf_polynomial(vf_sqrt(y), fit, sizeof fit / sizeof *fit), vf_splat(1));
    return vf_select(vf_le(value, vf_splat(255 * 0.04045f)), value * (1 / (255 * 12.92f)), curve);
}

/* The curve is a minimax fit in sqrt(value), within 0.01 of a step. */
VEC_INLINE vi srgb_from_linear(vf value) {
    static const float fit[] = {-11.4678204f, 424.917041f,  -758.862163f, 2546.4809f,  -6032.77338f,
                                9196.91426f,  -8549.19261f, 4393.89564f,  -954.920829f};
    value = vf_saturate(value);
    vf curve = vf_polynomial(vf_sqrt(value), fit, sizeof fit / sizeof *fit);
    return vi_round(vf_select(vf_le(value, vf_splat(0.0031308f)), value * (255 * 12.92f), curve));
}
