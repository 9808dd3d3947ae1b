#include "shader/eval/elementary.h"

#include "base/util.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

static const float pi = (float)M_PI;

/* By Horner's rule, fused. The lowest power comes first. */
static float polynomial(float x, const float *coefficients, size_t count) {
    return count == 1 ? coefficients[0] : fmaf(polynomial(x, coefficients + 1, count - 1), x, coefficients[0]);
}

float vrs_plain_exp2(float x) {
    static const float fit[] = {1, 0.693151295f, 0.240164489f, 0.0557997636f, 0.00901723746f, 0.00186703214f};
    if (isnan(x))
        return x;
    if (x < FLT_MIN_EXP - 1 || x >= FLT_MAX_EXP)
        return x < 0 ? 0 : INFINITY;
    return ldexpf(polynomial(x - floorf(x), fit, VRS_COUNT(fit)), (int)floorf(x));
}

/* x is 2^exponent times a number from the root of a half up to the root of two. */
float vrs_plain_log2(float x) {
    static const float fit[] = {1.44269502f,   -0.721347213f, 0.480910271f, -0.360716224f, 0.287939847f,
                                -0.238677144f, 0.215205207f,  -0.20892112f, 0.129270762f};
    if (fabsf(x) < FLT_MIN)
        return -INFINITY;
    if (x < 0 || !isfinite(x))
        return x < 0 ? NAN : x;
    int exponent;
    float significand = frexpf(x, &exponent);
    if (significand < (float)M_SQRT1_2) {
        significand *= 2;
        exponent--;
    }
    return fmaf(polynomial(significand - 1, fit, VRS_COUNT(fit)), significand - 1, (float)exponent);
}

static float limit(float x, float most) {
    return x > most ? most : x < -most ? -most : x;
}

/* sin(x + phase * pi). The angle is reduced by whole half turns, with pi in two parts. Adding `rounder` finds the
 * nearest number of them, whose parity is then the sum's last bit. */
static float shifted_sin(float x, float phase) {
    static const float fit[] = {-0.166666597f, 0.00833308138f, -0.000198105263f, 2.60752586e-06f};
    const float rounder = 0x1.8p23f, rest_of_pi = (float)(M_PI - pi);
    float sum = fmaf(x, 1 / pi, phase) + rounder, half_turns = sum - rounder - phase;
    float angle = limit(fmaf(half_turns, -rest_of_pi, fmaf(half_turns, -pi, x)), 1.58f), square = angle * angle;
    float sine = limit(fmaf(polynomial(square, fit, VRS_COUNT(fit)) * square, angle, angle), 1);
    uint32_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return bits % 2 ? -sine : sine;
}

float vrs_plain_sin(float x) {
    return shifted_sin(x, 0);
}

float vrs_plain_cos(float x) {
    return shifted_sin(x, 0.5f);
}

/* The angle is found in the first octant, and mirrored. */
float vrs_plain_atan2(float y, float x) {
    static const float fit[] = {-0.333324641f,  0.199756235f,  -0.140504852f,  0.0999582112f,
                                -0.0606158748f, 0.0250404011f, -0.00491141342f};
    bool steep = fabsf(x) < fabsf(y);
    float opposite = fabsf(steep ? x : y), adjacent = fabsf(steep ? y : x);
    float ratio = adjacent == 0 ? opposite : opposite / adjacent, square = ratio * ratio;
    float angle = fmaf(polynomial(square, fit, VRS_COUNT(fit)) * square, ratio, ratio);
    angle = steep ? pi / 2 - angle : angle;
    return copysignf(x < 0 ? pi - angle : angle, y);
}
