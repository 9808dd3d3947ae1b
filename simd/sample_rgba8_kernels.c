/* Bilinear and trilinear filtering of 2D RGBA8 textures, in 16-bit integers.
 *
 * The two texels of a footprint's row are one 64-bit load. Such loads run in a loop of their own, which lets their
 * cache misses overlap and costs less than a gather instruction.
 *
 * Bit budget: the weights of all eight texels add up to exactly 2^14, and a component has at most 15 bits. Their
 * products sum to less than 2^29, and a texture of one colour keeps that colour. */
#include "simd/sample_stages.h"

enum {
    WEIGHT_BITS = 14,
    TEXEL_BYTES = 4,
    /* What linear_from_srgb() makes of 255. At this scale the straight part of the curve has a whole slope. */
    SRGB_ONE = 29651,
    SRGB_SLOPE = 9,
    SRGB_LAST_STRAIGHT = 10,
};

/* What each lane reads from one level. Index 0 is the top row of its footprint, and 1 the bottom. */
typedef struct Taps {
    _Alignas(64) uint64_t pairs[2][VRS_LANES];
    VrsRow weights[2];  /* of the left texel in the low half, and of the right one in the high half */
    VrsRow elements[2]; /* of the left texel */
    VrsRow last_column;
    VrsLaneMask seam; /* the right texel is not the next in memory, but the first of the row */
} Taps;

typedef struct Position {
    vi first, second, weight;
} Position;

/* From 0 to 1, whatever the coordinate. */
VEC_INLINE vf bound(VrsAddressMode mode, vf coord) {
    if (mode == VRS_ADDRESS_REPEAT)
        return vf_max(coord - vf_floor(coord), vf_splat(0));
    return vf_saturate(coord);
}

/* Under clamping, a second texel past the edge has no weight. */
VEC_INLINE Position position(VrsAddressMode mode, vf coord, vi size) {
    vi fixed = vi_round(coord * vf_from_int(size << VRS_FILTER_BITS)) - FILTER_ONE / 2;
    if (mode == VRS_ADDRESS_REPEAT)
        fixed += fixed >> 31 & size << VRS_FILTER_BITS;
    else
        fixed = vi_min(vi_max(fixed, vi_splat(0)), (size - 1) << VRS_FILTER_BITS);
    vi first = fixed >> VRS_FILTER_BITS;
    return (Position){first, vi_select(vi_eq(first + 1, size), vi_splat(0), first + 1), fixed & (FILTER_ONE - 1)};
}

/* For factors below 2^15, in one cheap instruction. */
VEC_INLINE vi small_product(vi a, vi b) {
    return vi_dot_halves((vh)a, (vh)b);
}

VEC_INLINE void weigh(Taps *taps, uint32_t n, vi level_weight, vi right_weight, vi bottom_weight) {
    vi right = small_product(level_weight, right_weight) >> (2 * VRS_FILTER_BITS - WEIGHT_BITS);
    vh columns = (vh)(((level_weight << (WEIGHT_BITS - VRS_FILTER_BITS)) - right) | right << 16);
    vi share = bottom_weight << (15 - VRS_FILTER_BITS);
    vh bottom = vh_scale(columns, (vh)(share | share << 16));
    vi_store(&taps->weights[0].u[n], (vi)(columns - bottom));
    vi_store(&taps->weights[1].u[n], (vi)bottom);
}

/* Gives the lanes of this vector that are on the seam. */
VEC_INLINE VrsLaneMask aim(const Probe *probe, uint32_t n, const vf coord[2], Levels level, Taps *taps) {
    const VrsTexture *texture = probe->texture;
    const VrsAddressMode *modes = probe->sampler->address;
    vi width = level_size(texture, 0, level.level), pitch = vi_lookup16(texture->row_pitch, level.level);
    Position x = position(modes[0], coord[0], width);
    Position y = position(modes[1], coord[1], level_size(texture, 1, level.level));
    vu column = (vu)vi_lookup16(texture->first, level.level) + (vu)x.first;
    if (probe->placement->layer)
        column += (vu)vi_lookup16(texture->layer_pitch, level.level) * (vu)vi_load(&probe->placement->layer->u[n]);
    vi_store(&taps->elements[0].u[n], (vi)(column + (vu)small_product(y.first, pitch)));
    vi_store(&taps->elements[1].u[n], (vi)(column + (vu)small_product(y.second, pitch)));
    vi_store(&taps->last_column.u[n], x.first);
    weigh(taps, n, level.weight, x.weight, y.weight);
    return modes[0] == VRS_ADDRESS_REPEAT ? lanes_of(vi_eq(x.first + 1, width), n) : 0;
}

/* Gives the lanes of the vectors that need the second level. */
static VrsLaneMask aim_all(const Probe *probe, Taps taps[2]) {
    const VrsAddressMode *modes = probe->sampler->address;
    VrsLaneMask seams[2] = {0}, blended = 0;
    EACH_VECTOR (n, probe->placement->span) {
        vf coord[2] = {bound(modes[0], vf_load(&probe->coord[0]->f[n])),
                       bound(modes[1], vf_load(&probe->coord[1]->f[n]))};
        if (probe->texture->levels == 1) {
            seams[0] |= aim(probe, n, coord, (Levels){vi_splat(0), vi_splat(FILTER_ONE)}, &taps[0]);
            continue;
        }
        Levels levels = select_levels(probe->texture, probe->sampler, vf_load(&probe->placement->lod.f[n]));
        seams[0] |= aim(probe, n, coord, (Levels){levels.level, FILTER_ONE - levels.weight}, &taps[0]);
        vm weighted = vi_lt(vi_splat(0), levels.weight);
        if (!(lanes_of(weighted, n) & probe->lanes))
            continue;
        levels.level = vi_select(weighted, levels.level + 1, levels.level);
        seams[1] |= aim(probe, n, coord, levels, &taps[1]);
        blended |= vrs_first_lanes(VEC_WIDTH) << n;
    }
    taps[0].seam = seams[0] & probe->lanes;
    taps[1].seam = seams[1] & probe->lanes;
    return blended;
}

static void load_pairs(const uint8_t *data, VrsLaneMask vectors, Taps *taps) {
    for (; vectors; vectors &= ~(vrs_first_lanes(VEC_WIDTH) << __builtin_ctzll(vectors))) {
        size_t first = (size_t)__builtin_ctzll(vectors);
#pragma GCC unroll 16
        for (size_t k = 0; k < VEC_WIDTH; k++) {
            memcpy(&taps->pairs[0][first + k], data + (size_t)taps->elements[0].u[first + k] * TEXEL_BYTES, 8);
            memcpy(&taps->pairs[1][first + k], data + (size_t)taps->elements[1].u[first + k] * TEXEL_BYTES, 8);
        }
    }
    for (VrsLaneMask seam = taps->seam; seam; seam &= seam - 1) {
        int n = __builtin_ctzll(seam);
        for (int row = 0; row < 2; row++) {
            size_t element = taps->elements[row].u[n] - taps->last_column.u[n];
            memcpy((uint8_t *)&taps->pairs[row][n] + TEXEL_BYTES, data + element * TEXEL_BYTES, TEXEL_BYTES);
        }
    }
}

VEC_INLINE vh vh_splat(int value) {
    return (uint16_t)value - (vh){0};
}

/* The straight line, plus a minimax fit of what the curve adds to it. Within 0.06 of an sRGB step. */
VEC_INLINE vh linear_from_srgb(vh code) {
    vh t = vh_subtract_to_zero(code, vh_splat(SRGB_LAST_STRAIGHT)) << 7;
    vh fit = vh_scale(vh_splat(3365), t) - 10377;
    fit = vh_scale(vh_scale(fit, t) + 19829, t) + 17445;
    return vh_scale(vh_scale(fit, t), t) + code * SRGB_SLOPE;
}

/* `sums` and `wanted` go by the byte of the texel. */
VEC_INLINE void accumulate(const Taps *taps, uint32_t n, bool srgb, VrsRow *const wanted[4], vi sums[4]) {
#pragma GCC unroll 2
    for (int row = 0; row < 2; row++) {
        vh low, high, weights = (vh)vi_load(&taps->weights[row].u[n]);
        vh_load_pairs(&taps->pairs[row][n], &low, &high);
        vh bytes[4] = {low & 0xff, low >> 8, high & 0xff, high >> 8};
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++) {
            if (!srgb || k == 3)
                sums[k] += vi_dot_halves(bytes[k], weights);
            else if (wanted[k])
                sums[k] += vi_dot_halves(linear_from_srgb(bytes[k]), weights);
        }
    }
}

VEC_INLINE void blend(const Taps taps[2], VrsLaneMask blended, uint32_t span, bool srgb, VrsRow *const results[4]) {
    EACH_VECTOR (n, span) {
        vi sums[4] = {0};
        accumulate(&taps[0], n, srgb, results, sums);
        if (blended >> n & 1)
            accumulate(&taps[1], n, srgb, results, sums);
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++) {
            float scale = 1.0f / (srgb && k < 3 ? SRGB_ONE : UINT8_MAX) / (1 << WEIGHT_BITS);
            if (results[k])
                vf_store(&results[k]->f[n], vf_from_int(sums[k]) * scale);
        }
    }
}

void filter_rgba8(const Probe *probe, VrsRow *const rgba[4]) {
    const VrsField *fields = probe->texture->layout.fields;
    uint32_t span = probe->placement->span;
    Taps taps[2];
    VrsLaneMask blended = aim_all(probe, taps);
    load_pairs(probe->texture->data, vrs_first_lanes(span), &taps[0]);
    if (blended)
        load_pairs(probe->texture->data, blended, &taps[1]);

    bool bgra = fields[0].shift != 0;
    VrsRow *const by_byte[4] = {rgba[bgra ? 2 : 0], rgba[1], rgba[bgra ? 0 : 2], rgba[3]};
    if (fields[0].coding == VRS_CODING_SRGB)
        blend(taps, blended, span, true, by_byte);
    else
        blend(taps, blended, span, false, by_byte);
}
