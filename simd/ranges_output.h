/* The bounds of conversion, blending and resolves. Part of ranges_kernels.c. */
#pragma once
#include "simd/ranges.h"
#include "simd/srgb.h"

#include <float.h>

typedef struct Range {
    vf low, high;
} Range;

/* The values that a field holds. Fixed point is worked on in codes, where sums are exact. */
typedef enum GridKind { GRID_FIXED, GRID_SRGB, GRID_FLOAT } GridKind;

typedef struct Grid {
    GridKind kind;
    float one, lowest; /* in its units */
    /* Of floats: the bits of a 32-bit one that it lacks, its least normal and its largest value, and how many of its
     * denormals make 1. */
    int32_t dropped;
    float normal, largest, denormals;
} Grid;

VEC_INLINE Grid grid_of(VrsField field) {
    enum { SMALL_EXPONENT_BITS = 5 };
    const bool is_signed = field.coding == VRS_CODING_SNORM || field.coding == VRS_CODING_HALF;
    const int bits = field.bits - is_signed;
    if (field.coding == VRS_CODING_SRGB)
        return (Grid){GRID_SRGB, 1};
    if (field.coding == VRS_CODING_UNORM || field.coding == VRS_CODING_SNORM)
        return (Grid){GRID_FIXED, (float)((1 << bits) - 1), is_signed ? (float)(1 - (1 << bits)) : 0};
    if (field.coding != VRS_CODING_HALF && field.coding != VRS_CODING_UFLOAT)
        return (Grid){GRID_FLOAT, 1, -__builtin_inff(), 0, FLT_MIN, FLT_MAX};
    const int mantissa = bits - SMALL_EXPONENT_BITS;
    return (Grid){GRID_FLOAT,
                  1,
                  is_signed ? -__builtin_inff() : 0,
                  (1 << (FLOAT_FRACTION_BITS - mantissa)) - 1,
                  0x1p-14f,
                  0x1p16f - (float)(1 << (15 - mantissa)),
                  (float)(1 << (14 + mantissa))};
}

VEC_INLINE vf ceiling(vf value) {
    return -vf_floor(-value);
}

/* "Floating-Point Format Conversions": either neighbour; beyond the largest value, that or infinity; and a denormal
 * may become zero. */
VEC_INLINE vf float_above(const Grid *grid, vf value) {
    const vf size = vf_abs(value), largest = vf_splat(grid->largest), zero = vf_splat(0);
    const vm tiny = vf_lt(size, vf_splat(grid->normal));
    vf away = (vf)((vi)((vu)size + (uint32_t)grid->dropped) & ~grid->dropped);
    if (grid->dropped)
        away = vf_select(tiny, ceiling(size * grid->denormals) * (1 / grid->denormals), away);
    away = vf_select(vf_lt(largest, size), vf_splat(__builtin_inff()), away);
    const vf toward = vf_select(tiny, zero, vf_min((vf)((vi)size & ~grid->dropped), largest));
    return vf_select(vf_lt(zero, value), away, -toward);
}

/* "Conversion From Floating-Point to Normalized Fixed-Point": either of the two nearest codes. */
VEC_INLINE Range round_outwards(const Grid *grid, GridKind kind, Range range) {
    if (kind == GRID_FIXED)
        return (Range){vf_floor(range.low), ceiling(range.high)};
    if (kind == GRID_FLOAT)
        return (Range){-float_above(grid, -range.low), float_above(grid, range.high)};
    vi low = srgb_from_linear(range.low), high = srgb_from_linear(range.high);
    low = vi_select(vf_lt(range.low, linear_from_srgb(low)), vi_max(low - 1, vi_splat(0)), low);
    high = vi_select(vf_lt(linear_from_srgb(high), range.high), vi_min(high + 1, vi_splat(UINT8_MAX)), high);
    return (Range){linear_from_srgb(low), linear_from_srgb(high)};
}

/* An end that is NaN may be anything. */
VEC_INLINE Range without_nan(Range range) {
    const vm known = vf_eq(range.low, range.low) & vf_eq(range.high, range.high);
    return (Range){vf_select(known, range.low, vf_splat(-__builtin_inff())),
                   vf_select(known, range.high, vf_splat(__builtin_inff()))};
}

VEC_INLINE Range clamped(const Grid *grid, GridKind kind, Range range) {
    const vf low = vf_splat(grid->lowest), high = vf_splat(kind == GRID_FLOAT ? __builtin_inff() : grid->one);
    return (Range){vf_clamp(range.low, low, high), vf_clamp(range.high, low, high)};
}

VEC_INLINE Range load_range(const VrsRangeRow *row, int lane) {
    return (Range){vf_load(row->low.f + lane), vf_load(row->high.f + lane)};
}

VEC_INLINE Range in_units(const Grid *grid, Range range) {
    return (Range){range.low * grid->one, range.high * grid->one};
}

VEC_INLINE void store_converted(const Grid *grid, GridKind kind, Range range, VrsRangeRow *row, int lane) {
    range = round_outwards(grid, kind, clamped(grid, kind, without_nan(range)));
    vf_store(row->low.f + lane, (kind == GRID_FIXED ? range.low / grid->one : range.low) + 0.0f);
    vf_store(row->high.f + lane, (kind == GRID_FIXED ? range.high / grid->one : range.high) + 0.0f);
}

static void take(const VrsRow *low, const VrsRow *high, VrsRangeRow *range) {
    const vf infinity = vf_splat(__builtin_inff());
    for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH) {
        const vf a = vf_load(low->f + lane), b = vf_load(high->f + lane);
        const vm known = vf_lt(vf_abs(a), infinity) & vf_lt(vf_abs(b), infinity) &
                         vm_not(vm_from_bits((uint32_t)(range->undefined >> lane)));
        vf_store(range->low.f + lane, vf_select(known, a, -infinity));
        vf_store(range->high.f + lane, vf_select(known, b, infinity));
    }
}

VEC_INLINE void convert_as(const Grid *grid, GridKind kind, VrsRangeRow *range) {
    for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH)
        store_converted(grid, kind, in_units(grid, load_range(range, lane)), range, lane);
}

static void convert(VrsField field, VrsRangeRow *range) {
    const Grid grid = grid_of(field);
    switch (grid.kind) {
    case GRID_FIXED: convert_as(&grid, GRID_FIXED, range); break;
    case GRID_SRGB: convert_as(&grid, GRID_SRGB, range); break;
    default: convert_as(&grid, GRID_FLOAT, range); break;
    }
}

/* ---- Blending ----
 *
 * "Blending" asks only for the precision and range of the destination, so each operand, factor, product and sum may be
 * rounded to its values. */

typedef struct Blending {
    const VrsBlend *blend;
    const VrsRangeRow *ranges;
    Grid grid;
    uint32_t component;
} Blending;

VEC_INLINE vm is_exactly(Range range, float value) {
    return vf_eq(range.low, vf_splat(value)) & vf_eq(range.high, vf_splat(value));
}

VEC_INLINE vm may_be_nan(const Grid *grid, Range range) {
    return vf_le(range.low, vf_splat(grid->lowest)) & vf_eq(range.high, vf_splat(__builtin_inff()));
}

/* For the rounding of our own float operation, unless that was `exact`. */
VEC_INLINE Range loosened(GridKind kind, Range range, vm exact) {
    if (kind != GRID_FLOAT)
        return range;
    const vf largest = vf_splat(FLT_MAX), share = vf_select(exact, vf_splat(0), vf_splat(FLT_EPSILON));
    return without_nan((Range){range.low - vf_min(vf_abs(range.low), largest) * share,
                               range.high + vf_min(vf_abs(range.high), largest) * share});
}

/* sRGB's codes are not closed under subtraction from 1, so a factor has as many linear ones. */
VEC_INLINE Range as_factor(const Grid *grid, GridKind kind, Range range) {
    if (kind != GRID_SRGB)
        return round_outwards(grid, kind, range);
    return (Range){vf_floor(range.low * UINT8_MAX) / UINT8_MAX, ceiling(range.high * UINT8_MAX) / UINT8_MAX};
}

VEC_INLINE Range operand(const Blending *from, GridKind kind, uint32_t index, int lane) {
    const Grid *grid = &from->grid;
    if (index == VRS_OPERAND_ZERO)
        return (Range){vf_splat(0), vf_splat(0)};
    const float constant = from->blend->constants[index % 4];
    Range range = in_units(grid, index >= VRS_OPERAND_CONSTANT ? (Range){vf_splat(constant), vf_splat(constant)}
                                                               : load_range(&from->ranges[index], lane));
    if (kind == GRID_FIXED && index == VRS_OPERAND_DESTINATION + from->component)
        range = (Range){vf_round(range.low), vf_round(range.high)};
    if (kind != GRID_FLOAT)
        return clamped(grid, kind, range);
    return (Range){vf_select(may_be_nan(grid, range), vf_splat(-__builtin_inff()), range.low), range.high};
}

VEC_INLINE Range inverse(const Grid *grid, GridKind kind, Range range) {
    return loosened(kind, (Range){grid->one - range.high, grid->one - range.low},
                    is_exactly(range, 0) | is_exactly(range, grid->one));
}

VEC_INLINE Range factor_of(const Blending *from, GridKind kind, VrsBlendFactor factor, int lane) {
    const Grid *grid = &from->grid;
    Range range;
    if (factor.operand == VRS_OPERAND_SATURATED_ALPHA) {
        const Range source = operand(from, kind, VRS_OPERAND_SOURCE + 3, lane);
        const Range rest =
            inverse(grid, kind, as_factor(grid, kind, operand(from, kind, VRS_OPERAND_DESTINATION + 3, lane)));
        range = (Range){vf_min(source.low, rest.low), vf_min(source.high, rest.high)};
    } else {
        range = operand(from, kind, factor.operand, lane);
    }
    range = as_factor(grid, kind, range);
    if (!factor.inverted)
        return range;
    range = inverse(grid, kind, range);
    if (kind == GRID_FLOAT)
        return round_outwards(grid, kind, range);
    /* Only SNORM gets above 1. The specification's text clamps that, and the conformance suite does not. */
    return (Range){clamped(grid, kind, range).low, range.high};
}

VEC_INLINE VrsLaneMask undefined_in(const Blending *from, uint32_t index) {
    if (index == VRS_OPERAND_SATURATED_ALPHA)
        return from->ranges[VRS_OPERAND_SOURCE + 3].undefined | from->ranges[VRS_OPERAND_DESTINATION + 3].undefined;
    return index < VRS_OPERAND_CONSTANT ? from->ranges[index].undefined : 0;
}

/* A term that is zero for certain depends on nothing. Zero times infinity is not. */
VEC_INLINE Range term(const Blending *from, GridKind kind, uint32_t index, VrsBlendFactor factor, int lane,
                      VrsLaneMask *undefined) {
    const Grid *grid = &from->grid;
    if (kind != GRID_FLOAT && factor.operand == VRS_OPERAND_ZERO && !factor.inverted)
        return (Range){vf_splat(0), vf_splat(0)};
    Range range = round_outwards(grid, kind, operand(from, kind, index, lane));
    if (factor.operand != VRS_OPERAND_ZERO || !factor.inverted) {
        const Range by = factor_of(from, kind, factor, lane);
        const vf a = range.low * by.low, b = range.low * by.high, c = range.high * by.low, d = range.high * by.high;
        const vm known = vf_eq(a, a) & vf_eq(b, b) & vf_eq(c, c) & vf_eq(d, d);
        const vf low = vf_select(known, vf_min(vf_min(a, b), vf_min(c, d)), vf_splat(-__builtin_inff()));
        const vf high = vf_select(known, vf_max(vf_max(a, b), vf_max(c, d)), vf_splat(__builtin_inff()));
        range = round_outwards(grid, kind,
                               loosened(kind, (Range){low / grid->one, high / grid->one},
                                        is_exactly(by, grid->one) | is_exactly(range, grid->one)));
    }
    *undefined |= (undefined_in(from, index) | undefined_in(from, factor.operand)) &
                  (VrsLaneMask)vm_bits(vm_not(is_exactly(range, 0))) << lane;
    return range;
}

VEC_INLINE void blend_as(const Blending *from, GridKind kind, VrsRangeRow *result) {
    const uint32_t source = VRS_OPERAND_SOURCE + from->component;
    const uint32_t destination = VRS_OPERAND_DESTINATION + from->component;
    const VrsBlendOp op = from->blend->components[from->component].op;
    result->undefined = op >= VRS_BLEND_MIN ? undefined_in(from, source) | undefined_in(from, destination) : 0;
    for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH) {
        Range range;
        if (op >= VRS_BLEND_MIN) {
            const Range a = operand(from, kind, source, lane), b = operand(from, kind, destination, lane);
            range = op == VRS_BLEND_MIN ? (Range){vf_min(a.low, b.low), vf_min(a.high, b.high)}
                                        : (Range){vf_max(a.low, b.low), vf_max(a.high, b.high)};
            range.low = vf_select(may_be_nan(&from->grid, a) | may_be_nan(&from->grid, b), vf_splat(__builtin_nanf("")),
                                  range.low);
        } else {
            Range a =
                term(from, kind, source, from->blend->components[from->component].source, lane, &result->undefined);
            Range b = term(from, kind, destination, from->blend->components[from->component].destination, lane,
                           &result->undefined);
            a = op == VRS_BLEND_REVERSE ? (Range){-a.high, -a.low} : a;
            b = op == VRS_BLEND_SUBTRACT ? (Range){-b.high, -b.low} : b;
            range = loosened(kind, (Range){a.low + b.low, a.high + b.high}, is_exactly(a, 0) | is_exactly(b, 0));
        }
        store_converted(&from->grid, kind, range, result, lane);
    }
}

static void blend(const VrsBlend *state, const VrsTexelLayout *layout, const VrsRangeRow *ranges,
                  VrsRangeRow results[4]) {
    for (uint32_t n = 0; n < 4; n++) {
        if (layout->fields[n].coding == VRS_CODING_ABSENT)
            continue;
        const Blending from = {state, ranges, grid_of(layout->fields[n]), n};
        switch (from.grid.kind) {
        case GRID_FIXED: blend_as(&from, GRID_FIXED, &results[n]); break;
        case GRID_SRGB: blend_as(&from, GRID_SRGB, &results[n]); break;
        default: blend_as(&from, GRID_FLOAT, &results[n]); break;
        }
    }
}

/* No mean lies outside its terms, so equal samples give their own value. */
static void average(const VrsRow *rows, uint32_t count, uint32_t step, float side, VrsRow *mean) {
    const float share = 1 / (float)count;
    for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH) {
        vf least = vf_load(rows->f + lane), most = least, sum = vf_splat(0), size = sum;
        for (uint32_t n = 0; n < count; n++) {
            const vf value = vf_load(rows[n * step].f + lane);
            least = vf_min(least, value);
            most = vf_max(most, value);
            sum += value * share;
            size += vf_abs(value) * share;
        }
        sum += vf_min(size, vf_splat(FLT_MAX)) * (side * VRS_FIXED_FUNCTION_ERROR);
        vf_store(mean->f + lane, vf_select(vf_eq(sum, sum), vf_clamp(sum, least, most), sum));
    }
}
