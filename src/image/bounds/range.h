/* Ranges of one number, and of the four components of a texel. */
#pragma once
#include "base/util.h"
#include "simd/bound.h"

#include <math.h>

/* Stands for infinity among operands, so that no sum or product of ranges is NaN. */
#define BEYOND_FLOATS 0x1p128

typedef struct Range {
    double low, high;
} Range;

#define ANYTHING ((Range){-BEYOND_FLOATS, BEYOND_FLOATS})

/* NaN too. */
static inline bool is_anything(Range a) {
    return a.low <= -BEYOND_FLOATS && a.high >= BEYOND_FLOATS;
}

/* An absent operand is zero. */
static inline Range operand_range(const VrsRow *low, const VrsRow *high, uint32_t lane) {
    if (!low)
        return (Range){0, 0};
    const double from = low->f[lane], to = high->f[lane];
    if (!(from <= to))
        return ANYTHING;
    return (Range){VRS_CLAMP(from, -BEYOND_FLOATS, BEYOND_FLOATS), VRS_CLAMP(to, -BEYOND_FLOATS, BEYOND_FLOATS)};
}

/* A coordinate or a derivative that is infinite selects any texel. */
static inline Range position_range(const VrsRow *low, const VrsRow *high, uint32_t lane) {
    const Range range = operand_range(low, high, lane);
    return range.low < BEYOND_FLOATS && range.high > -BEYOND_FLOATS ? range : ANYTHING;
}

static inline Range range_hull(Range a, Range b) {
    return (Range){VRS_MIN(a.low, b.low), VRS_MAX(a.high, b.high)};
}

static inline Range range_clamp(Range a, double low, double high) {
    return (Range){VRS_CLAMP(a.low, low, high), VRS_CLAMP(a.high, low, high)};
}

static inline Range range_subtract(Range a, Range b) {
    return (Range){a.low - b.high, a.high - b.low};
}

static inline Range range_scale(Range a, double factor) {
    return factor < 0 ? (Range){a.high * factor, a.low * factor} : (Range){a.low * factor, a.high * factor};
}

static inline Range range_multiply(Range a, Range b) {
    return range_hull(range_scale(a, b.low), range_scale(a, b.high));
}

static inline Range range_abs(Range a) {
    return (Range){VRS_MAX(VRS_MAX(a.low, -a.high), 0), VRS_MAX(-a.low, a.high)};
}

/* For values that fit; without SSE4.1, floor() is much slower. */
static inline int64_t round_down(double value) {
    const int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

static inline int64_t round_up(double value) {
    return -round_down(-value);
}

typedef float Rgba __attribute__((vector_size(16)));
typedef int32_t RgbaBits __attribute__((vector_size(16)));

/* Of an integer format it holds the bits of signed integers. */
typedef struct TexelRange {
    Rgba low, high;
} TexelRange;

static inline Rgba rgba_splat(float value) {
    return (Rgba){value, value, value, value};
}

static inline Rgba rgba_select(RgbaBits mask, Rgba a, Rgba b) {
    return (Rgba)(((RgbaBits)a & mask) | ((RgbaBits)b & ~mask));
}

static inline Rgba rgba_min(Rgba a, Rgba b) {
    Rgba least;
    for (int c = 0; c < 4; c++)
        least[c] = VRS_MIN(a[c], b[c]);
    return least;
}

static inline Rgba rgba_max(Rgba a, Rgba b) {
    Rgba most;
    for (int c = 0; c < 4; c++)
        most[c] = VRS_MAX(a[c], b[c]);
    return most;
}

static inline TexelRange float_hull(TexelRange a, TexelRange b) {
    return (TexelRange){rgba_min(a.low, b.low), rgba_max(a.high, b.high)};
}

static inline TexelRange integer_hull(TexelRange a, TexelRange b) {
    return (TexelRange){rgba_select((RgbaBits)a.low < (RgbaBits)b.low, a.low, b.low),
                        rgba_select((RgbaBits)a.high > (RgbaBits)b.high, a.high, b.high)};
}
