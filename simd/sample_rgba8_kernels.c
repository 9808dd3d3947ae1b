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

/* Adding this to a smaller positive float leaves its nearest integer in the low bits of the sum. */
#define ROUNDER 0x1p23f

/* What each lane reads from one level. Index 0 is the top row of its footprint, and 1 the bottom. */
typedef struct Taps {
    _Alignas(64) uint64_t pairs[2][VRS_LANES];
    VrsRow weights[2];  /* of the left texel in the low half, and of the right one in the high half */
    VrsRow elements[2]; /* of the left texel */
    VrsRow corner;      /* the top left texel's x in the low half, and y in the high half */
    VrsLaneMask seam;   /* the right texel is not the next in memory, but the first of the row */
} Taps;

/* The level that each lane reads. Halves hold x and y. */
typedef struct Shape {
    vf scale[2]; /* the size in fixed point */
    vh size, pitch;
    vu first;
    vi weight;
} Shape;

VEC_INLINE Shape shape_of(vi width, vi height, vi row_pitch, vi first, vi weight) {
    return (Shape){{vf_from_int(width << VRS_FILTER_BITS), vf_from_int(height << VRS_FILTER_BITS)},
                   (vh)(width | height << 16),
                   (vh)(1 | row_pitch << 16),
                   (vu)first,
                   weight};
}

/* A mirrored texture meets itself at its edges, so from here on it is as one that clamps. */
VEC_INLINE vf bound(VrsAddressMode mode, vf coord) {
    if (mode == VRS_ADDRESS_REPEAT)
        return vf_max(coord - vf_floor(coord), vf_splat(0));
    return mode == VRS_ADDRESS_MIRRORED_REPEAT ? vf_abs(coord - 2 * vf_round(coord * 0.5f)) : coord;
}

/* The position in fixed point, plus half a texel, so that its whole part is the index of the second texel: from 0 to
 * the size, whatever the coordinate. Under clamping, a second texel past the edge gets no weight. */
VEC_INLINE vi fixed_position(bool repeat, vf bounded, vf scale) {
    vf position = vf_fma(bounded, scale, vf_splat(ROUNDER + FILTER_ONE * 0.5f));
    return (vi)(repeat ? position : vf_clamp(position, vf_splat(ROUNDER + FILTER_ONE), scale + ROUNDER));
}

/* `x` and `y` have the weights of the right and bottom texels in their low bytes. */
VEC_INLINE void weigh(Taps *taps, uint32_t n, vi level_weight, vi x, vi y) {
    vi right = vi_dot_halves((vh)level_weight, (vh)(x & UINT8_MAX)) >> (2 * VRS_FILTER_BITS - WEIGHT_BITS);
    vh columns = (vh)(((level_weight << (WEIGHT_BITS - VRS_FILTER_BITS)) - right) | right << 16);
    vh bottom = vh_scale(columns, (vh_merge(y, (vi)((vu)y << 16)) & UINT8_MAX) << (15 - VRS_FILTER_BITS));
    vi_store(&taps->weights[0].u[n], (vi)(columns - bottom));
    vi_store(&taps->weights[1].u[n], (vi)bottom);
}

/* Gives the lanes of this vector whose left texel is the last of its row. */
VEC_INLINE VrsLaneMask aim(const bool repeat[2], const vf at[2], uint32_t n, Shape shape, Taps *taps) {
    vi x = fixed_position(repeat[0], at[0], shape.scale[0]);
    vi y = fixed_position(repeat[1], at[1], shape.scale[1]);
    vh second = vh_merge(x >> VRS_FILTER_BITS, (vi)((vu)y << (16 - VRS_FILTER_BITS)));
    /* Unsigned minima do the wrapping: an index of -1 is huge, and so is any below the size once that is taken off. */
    vh top = vh_min(second - 1, shape.size - 1), bottom = top + (vh)vi_splat(1 << 16);
    bottom = vh_min(bottom, bottom - shape.size);
    vi_store(&taps->elements[0].u[n], (vi)(shape.first + (vu)vi_dot_halves(top, shape.pitch)));
    vi_store(&taps->elements[1].u[n], (vi)(shape.first + (vu)vi_dot_halves(bottom, shape.pitch)));
    vi_store(&taps->corner.u[n], (vi)top);
    weigh(taps, n, shape.weight, x, y);
    return lanes_of(vi_eq((vi)((vu)(top ^ (shape.size - 1)) << 16), vi_splat(0)), n);
}

/* Aims at the first level if `count` is 0, and otherwise at so many of the levels that the lanes select. Gives the
 * lanes for which a second level has weight. */
VEC_INLINE VrsLaneMask aim_all(const Probe *probe, int count, Taps taps[2]) {
    const VrsTexture *texture = probe->texture;
    const VrsAddressMode modes[2] = {probe->sampler->address[0], probe->sampler->address[1]};
    const bool repeat[2] = {modes[0] == VRS_ADDRESS_REPEAT, modes[1] == VRS_ADDRESS_REPEAT};
    const VrsRow *const coord[2] = {probe->coord[0], probe->coord[1]}, *layer = probe->layer;
    const VrsRow *lod = &probe->placement->lod;
    const LevelRule rule = level_rule(texture, probe->sampler);
    vi width = vi_splat((int32_t)texture->size[0]), height = vi_splat((int32_t)texture->size[1]), one = vi_splat(1);
    const Shape base = shape_of(width, height, vi_splat((int32_t)texture->row_pitch[0]),
                                vi_splat((int32_t)texture->first[0]), vi_splat(FILTER_ONE));
    VrsLaneMask seams[2] = {0}, blended = 0;
    EACH_VECTOR (n, probe->placement->span) {
        vf at[2] = {bound(modes[0], vf_load(&coord[0]->f[n])), bound(modes[1], vf_load(&coord[1]->f[n]))};
        Levels levels = count ? select_levels(rule, vf_load(&lod->f[n])) : (Levels){0};
        if (count == 2)
            blended |= lanes_of(vi_lt(vi_splat(0), levels.weight), n);
#pragma GCC unroll 2
        for (int k = 0; k <= count / 2; k++) {
            vi level = k ? levels.level + vi_min(levels.weight, one) : levels.level;
            Shape shape = base;
            if (count)
                shape = shape_of(vi_max(width >> level, one), vi_max(height >> level, one),
                                 vi_lookup16(texture->row_pitch, level), vi_lookup16(texture->first, level),
                                 k ? levels.weight : FILTER_ONE - levels.weight);
            if (layer)
                shape.first += (vu)vi_lookup16(texture->layer_pitch, level) * (vu)vi_load(&layer->u[n]);
            seams[k] |= aim(repeat, at, n, shape, &taps[k]);
        }
    }
    for (int k = 0; k < 2; k++)
        taps[k].seam = repeat[0] ? seams[k] & probe->lanes : 0;
    return blended & probe->lanes;
}

/* Gives how many levels there are to read. One that has no weight would add exactly nothing. */
static int aim_levels(const Probe *probe, Taps taps[2]) {
    VrsLaneMask minified = 0;
    EACH_VECTOR (n, probe->texture->levels > 1 ? probe->placement->span : 0)
        minified |= lanes_of(vf_lt(vf_splat(0), vf_load(&probe->placement->lod.f[n])), n);
    VrsLaneMask blended = !(minified & probe->lanes)   ? aim_all(probe, 0, taps)
                          : probe->sampler->linear_mip ? aim_all(probe, 2, taps)
                                                       : aim_all(probe, 1, taps);
    return blended ? 2 : 1;
}

static void load_pairs(const uint8_t *data, size_t span, Taps *taps) {
    for (size_t n = 0; n < span; n += VEC_WIDTH) {
#pragma GCC unroll 16
        for (size_t k = 0; k < VEC_WIDTH; k++) {
            memcpy(&taps->pairs[0][n + k], data + (size_t)taps->elements[0].u[n + k] * TEXEL_BYTES, 2 * TEXEL_BYTES);
            memcpy(&taps->pairs[1][n + k], data + (size_t)taps->elements[1].u[n + k] * TEXEL_BYTES, 2 * TEXEL_BYTES);
        }
    }
    for (VrsLaneMask seam = taps->seam; seam; seam &= seam - 1) {
        int n = __builtin_ctzll(seam);
        for (int row = 0; row < 2; row++) {
            size_t element = taps->elements[row].u[n] - (taps->corner.u[n] & UINT16_MAX);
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

VEC_INLINE void blend(const Taps taps[2], int levels, uint32_t span, bool srgb, VrsRow *const results[4]) {
    EACH_VECTOR (n, span) {
        vi sums[4] = {0};
        accumulate(&taps[0], n, srgb, results, sums);
        if (levels == 2)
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
    int levels = aim_levels(probe, taps);
    for (int level = 0; level < levels; level++)
        load_pairs(probe->texture->data, span, &taps[level]);

    bool bgra = fields[0].shift != 0;
    VrsRow *const by_byte[4] = {rgba[bgra ? 2 : 0], rgba[1], rgba[bgra ? 0 : 2], rgba[3]};
    if (fields[0].coding == VRS_CODING_SRGB)
        blend(taps, levels, span, true, by_byte);
    else
        blend(taps, levels, span, false, by_byte);
}
