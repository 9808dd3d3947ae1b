/* The texels that a lookup reads, between the stages of sample_stages.h. */
#pragma once
#include "simd/sample_stages.h"

enum { SQUARE = 4 }; /* taps; bit 0 of their number steps along x, and bit 1 along y */

/* What each lane reads of one level and slice: one texel, or a square of four. */
typedef struct Taps {
    uint32_t count;
    VrsLaneMask lanes, *scalar_lanes;
    Vectors vectors;
    /* In the other vectors, each right texel follows the left one in memory, and only the left ones have elements. */
    Vectors scattered;
    VrsLaneMask outside[SQUARE]; /* in the border, or no texel at all */
    VrsRow elements[SQUARE], weights[SQUARE];
    VrsRow words[SQUARE][VRS_TEXEL_WORDS];
    VrsRow in_block[SQUARE]; /* if compressed, which texel of the element */
} Taps;

VEC_INLINE void begin_taps(Taps *taps, const VrsLookup *lookup, VrsLaneMask lanes, uint32_t count) {
    taps->count = count;
    taps->lanes = lanes;
    taps->scalar_lanes = lookup->scalar_lanes;
    taps->vectors = taps->scattered = vectors_of(lanes);
    memset(taps->outside, 0, sizeof taps->outside);
}

VEC_INLINE void note_scalar_lanes(const Taps *taps, VrsLaneMask lanes) {
    if (taps->scalar_lanes)
        *taps->scalar_lanes |= lanes;
}

/* Divides a coordinate by the side of a block, and returns the remainder. The reciprocal is exact within any image. */
VEC_INLINE vu split_at_blocks(vu *coordinate, uint32_t side) {
    enum { RECIPROCAL_BITS = 18, COORDINATE_MASK = (1 << 14) - 1 };
    const vu texels = *coordinate & COORDINATE_MASK;
    *coordinate = texels * (((1u << RECIPROCAL_BITS) + side - 1) / side) >> RECIPROCAL_BITS;
    return texels - *coordinate * side;
}

/* `first` is the element that the layer starts with. */
VEC_INLINE vi element_of(const VrsTexture *texture, bool compressed, VrsRow *in_block, uint64_t n, vu first,
                         vu row_pitch, vi x, vi y) {
    vu column = (vu)x, row = (vu)y;
    if (compressed && __builtin_expect(vrs_has_large_blocks(texture), false)) {
        const uint32_t width = texture->block[0];
        vi_store(&in_block->u[n],
                 (vi)(split_at_blocks(&row, texture->block[1]) * width + split_at_blocks(&column, width)));
    } else if (compressed) {
        vi_store(&in_block->u[n], (vi)(row % VRS_BLOCK_SIZE * VRS_BLOCK_SIZE + column % VRS_BLOCK_SIZE));
        column /= VRS_BLOCK_SIZE;
        row /= VRS_BLOCK_SIZE;
    }
    return (vi)(first + row * row_pitch + column);
}

VEC_INLINE void set_tap(const VrsTexture *texture, Taps *taps, int tap, uint64_t n, vu first, vu row_pitch, vi x,
                        vi y) {
    vi_store(&taps->elements[tap].u[n],
             element_of(texture, texture->decode_block, &taps->in_block[tap], n, first, row_pitch, x, y));
}

/* `level` is the weight of the level, and the fractions of `fixed` are those of the second column and row. The products
 * are exact. */
VEC_INLINE void weigh_square(Taps *taps, uint64_t n, vi level, const vi fixed[2]) {
    const vf right = vf_from_int(fixed[0] & (FILTER_ONE - 1)), bottom = vf_from_int(fixed[1] & (FILTER_ONE - 1));
    const vf weight = vf_from_int(level) * (1.0f / FILTER_ONE / FILTER_ONE / FILTER_ONE);
    const vf columns[2] = {weight * (FILTER_ONE - right), weight * right};
    EACH_UNROLLED (tap, SQUARE)
        vf_store(&taps->weights[tap].f[n], columns[tap & 1] * (tap & 2 ? bottom : FILTER_ONE - bottom));
}

VEC_INLINE vi texel_offset(const VrsRow *offsets, uint64_t n) {
    return vi_min(vi_max(vi_load(&offsets->u[n]), vi_splat(-VRS_MAX_TEXEL_OFFSET - 1)), vi_splat(VRS_MAX_TEXEL_OFFSET));
}

/* Each of these gives a position in fixed point, and sets the sign of `beyond` unless that is inside the level. Any
 * coordinate may come. */

VEC_INLINE vi nearest_inside(vf coord, vf scale, vi size, vi *beyond) {
    const vu bits = (vu)(coord * scale);
    const vi outside = (vi)(bits | ((vu)vf_from_int(size << VRS_FILTER_BITS) - 1 - bits));
    *beyond |= outside;
    return vi_truncate((vf)((vi)bits & ~(outside >> 31)));
}

/* Of the first of two texels. Adding 2^23 leaves the nearest integer in the low bits of a float. */
VEC_INLINE vi linear_inside(vf coord, vf scale, vi size, vi *beyond) {
    const vu fixed = (vu)(coord * scale + (0x1p23f - FILTER_ONE * 0.5f)) - (vu)vf_splat(0x1p23f);
    *beyond |= (vi)(fixed | ((vu)((size - 1) << VRS_FILTER_BITS) - 1 - fixed));
    return (vi)fixed;
}

/* The part of a probe that one set of taps covers. */
typedef struct Part {
    VrsLaneMask lanes, linear;
    const VrsRow *layer; /* or slice */
    int second;          /* 1 on the second level */
    bool may_drop_taps;  /* those that have no weight */
} Part;

/* ---- sample_aim_kernels.c ---- */

/* A single tap gets no weights. */
#define aim_taps VRS_PER_ISA(vrs_aim_taps)
void aim_taps(const Probe *probe, const Part *part, Taps *taps);

/* ---- sample_wrap_kernels.c ---- */

#define wrap_points VRS_PER_ISA(vrs_wrap_points)
#define wrap_squares VRS_PER_ISA(vrs_wrap_squares)
#define wrap_slices VRS_PER_ISA(vrs_wrap_slices)
void wrap_points(const Probe *probe, const Part *part, Vectors vectors, Taps *taps);
void wrap_squares(const Probe *probe, const Part *part, Vectors vectors, Taps *taps);
/* Of a 3D texture, the first slice that each lane reads or the next, and its weight. Gives the lanes in the border. */
VrsLaneMask wrap_slices(const Probe *probe, const Part *part, int next, VrsRow *slices, VrsRow *weights);

/* ---- sample_load_kernels.c ---- */

#define load_blocks VRS_PER_ISA(vrs_load_blocks)
#define load_taps VRS_PER_ISA(vrs_load_taps)
#define read_tap VRS_PER_ISA(vrs_read_tap)
void load_taps(const VrsTexture *texture, Taps *taps);
/* The same for a compressed texture, in sample_block_kernels.c. */
void load_blocks(const VrsTexture *texture, Taps *taps);
/* The values of a tap that load_taps() has loaded. "Texel Replacement" puts `border` in place of those outside. */
void read_tap(const VrsTexture *texture, const Taps *taps, uint32_t tap, const uint32_t border[4],
              VrsRow *const rgba[4]);

/* ---- sample_sum_kernels.c ---- */

/* Loads squares and adds their weighted values to `rgba`, or starts it with them if `fresh`. The bits are those that
 * reduce() gives tap by tap. False, with nothing done, where only that can do it. */
#define add_squares VRS_PER_ISA(vrs_add_squares)
bool add_squares(const Probe *probe, Taps *taps, bool fresh, VrsRow *const rgba[4]);

VEC_INLINE vf reduce_one(VrsReduction reduction, vf weight, vf value, vf total) {
    const vf next = reduction == VRS_REDUCE_AVERAGE ? vf_fma(weight, value, total)
                    : reduction == VRS_REDUCE_MIN   ? vf_min(value, total)
                                                    : vf_max(value, total);
    return vf_select(vf_lt(vf_splat(0), weight), next, total);
}

VEC_INLINE vf depth_reference(const Probe *probe, uint64_t n) {
    const vf reference = vf_load(&probe->lookup->dref->f[n]);
    return probe->texture->fixed_point_depth ? vf_saturate(reference) : reference;
}
