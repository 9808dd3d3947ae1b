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
    LAST_OF_QUAD = VEC_WIDTH < 4 ? 0 : 3,
    CACHED_TEXELS = 1 << 16, /* a larger texture is seldom in the nearer caches */
    /* What linear_from_srgb() makes of 255. At this scale the straight part of the curve has a whole slope. */
    SRGB_ONE = 29651,
    SRGB_SLOPE = 9,
    SRGB_LAST_STRAIGHT = 10,
};

/* Adding this to a smaller positive float leaves its nearest integer in the low bits of the sum. */
#define ROUNDER 0x1p23f

/* What each lane reads from one level. Index 0 is the top row of its footprint, and 1 the bottom. */
typedef struct Pairs {
    _Alignas(64) uint64_t texels[2][VRS_LANES];
    VrsRow weights[2];  /* of the left texel in the low half, and of the right one in the high half */
    VrsRow elements[2]; /* of the left texel */
    VrsRow corner;      /* the top left texel's x in the low half, and y in the high half */
    VrsLaneMask seam;   /* the right texel is not the next in memory, but the first of the row */
} Pairs;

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
VEC_INLINE void weigh(Pairs *pairs, uint64_t n, vi weight, vi x, vi y) {
    vi right = vi_dot_halves((vh)weight, (vh)(x & UINT8_MAX)) >> (2 * VRS_FILTER_BITS - WEIGHT_BITS);
    vh columns = (vh)(((weight << (WEIGHT_BITS - VRS_FILTER_BITS)) - right) | right << 16);
    vh bottom = vh_scale(columns, (vh_merge(y, (vi)((vu)y << 16)) & UINT8_MAX) << (15 - VRS_FILTER_BITS));
    vi_store(&pairs->weights[0].u[n], (vi)(columns - bottom));
    vi_store(&pairs->weights[1].u[n], (vi)bottom);
}

/* Gives the lanes of this vector whose left texel is the last of its row. */
VEC_INLINE VrsLaneMask aim(const bool repeat[2], const vf at[2], uint64_t n, Shape shape, vi weight, Pairs *pairs) {
    /* Halves hold x and y. */
    const vh size = (vh)(shape.size[0] | shape.size[1] << 16), pitch = (vh)(1 | shape.row_pitch << 16);
    vi x = fixed_position(repeat[0], at[0], vf_from_int(shape.size[0] << VRS_FILTER_BITS));
    vi y = fixed_position(repeat[1], at[1], vf_from_int(shape.size[1] << VRS_FILTER_BITS));
    vh second = vh_merge(x >> VRS_FILTER_BITS, (vi)((vu)y << (16 - VRS_FILTER_BITS)));
    /* Unsigned minima do the wrapping: an index of -1 is huge, and so is any below the size once that is taken off. */
    vh top = vh_min(second - 1, size - 1), bottom = top + (vh)vi_splat(1 << 16);
    bottom = vh_min(bottom, bottom - size);
    vi_store(&pairs->elements[0].u[n], (vi)(shape.first + (vu)vi_dot_halves(top, pitch)));
    vi_store(&pairs->elements[1].u[n], (vi)(shape.first + (vu)vi_dot_halves(bottom, pitch)));
    vi_store(&pairs->corner.u[n], (vi)top);
    weigh(pairs, n, weight, x, y);
    return lanes_of(vi_eq((vi)((vu)(top ^ (size - 1)) << 16), vi_splat(0)), n);
}

/* At the first level or the second. `one_level` promises that the lanes agree on it, and `alone` that they blend it
 * with no other and have no layers. */
VEC_INLINE void aim_level(const Probe *probe, int second, bool one_level, bool alone, Vectors vectors, Pairs *pairs) {
    const VrsTexture *texture = probe->texture;
    const Placement *placement = probe->placement;
    const VrsAddressMode modes[2] = {texture->cube ? VRS_ADDRESS_CLAMP_TO_EDGE : probe->sampler->address[0],
                                     texture->cube ? VRS_ADDRESS_CLAMP_TO_EDGE : probe->sampler->address[1]};
    const bool repeat[2] = {modes[0] == VRS_ADDRESS_REPEAT, modes[1] == VRS_ADDRESS_REPEAT};
    const VrsRow *const coord[2] = {probe->coord[0], probe->coord[1]}, *layer = placement->layer;
    const Shape common = shape_of_level(texture, one_level ? placement->level + second : 0);
    VrsLaneMask seam = 0;
    EACH_OF (n, vectors) {
        const vf at[2] = {bound(modes[0], vf_load(&coord[0]->f[n])), bound(modes[1], vf_load(&coord[1]->f[n]))};
        const vi levels = vi_load(&placement->levels.u[n]);
        Shape shape = one_level ? common : shape_of_levels(texture, level_number(levels, second));
        if (!alone && layer)
            shape.first += shape.layer_pitch * (vu)vi_load(&layer->u[n]);
        seam |= aim(repeat, at, n, shape, alone ? vi_splat(FILTER_ONE) : level_weight(levels, second), pairs);
    }
    pairs->seam = repeat[0] ? seam & probe->lanes : 0;
}

/* Inlined, its moves would be made into shuffles, which are slower. */
static __attribute__((noinline)) void load_pairs(const uint8_t *data, Vectors vectors, Pairs *pairs) {
    EACH_OF (n, vectors) {
        const uint32_t *elements = &pairs->elements[0].u[n];
        uint64_t *texels = &pairs->texels[0][n];
        EACH_UNROLLED (k, VEC_WIDTH)
            EACH_UNROLLED (row, 2)
                memcpy(texels + row * VRS_LANES + k, data + (size_t)elements[row * VRS_LANES + k] * TEXEL_BYTES,
                       2 * TEXEL_BYTES);
    }
    for (VrsLaneMask seam = pairs->seam; seam; seam &= seam - 1) {
        int n = __builtin_ctzll(seam);
        for (int row = 0; row < 2; row++) {
            size_t element = pairs->elements[row].u[n] - (pairs->corner.u[n] & UINT16_MAX);
            memcpy((uint8_t *)&pairs->texels[row][n] + TEXEL_BYTES, data + element * TEXEL_BYTES, TEXEL_BYTES);
        }
    }
}

static void aim_and_prefetch(const Probe *probe, int second, Vectors vectors, Pairs *pairs) {
    if (probe->placement->level == LEVELS_DIFFER)
        aim_level(probe, second, false, false, vectors, pairs);
    else if (probe->placement->blended || probe->placement->layer)
        aim_level(probe, second, true, false, vectors, pairs);
    else
        aim_level(probe, 0, true, true, vectors, pairs);
    const uint8_t *const data = probe->texture->data;
    EACH_OF (n, probe->texture->size[0] * probe->texture->size[1] > CACHED_TEXELS ? vectors : 0) {
        for (uint64_t quad = n; quad < n + VEC_WIDTH; quad += 4) {
            __builtin_prefetch(data + (size_t)pairs->elements[0].u[quad] * TEXEL_BYTES);
            __builtin_prefetch(data + (size_t)pairs->elements[1].u[quad + LAST_OF_QUAD] * TEXEL_BYTES);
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
VEC_INLINE void accumulate(const Pairs *pairs, uint64_t n, bool srgb, VrsRow *const wanted[4], vi sums[4]) {
#pragma GCC unroll 2
    for (int row = 0; row < 2; row++) {
        vh low, high, weights = (vh)vi_load(&pairs->weights[row].u[n]);
        vh_load_pairs(&pairs->texels[row][n], &low, &high);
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

VEC_INLINE vf value_of_sum(vi sum, bool srgb) {
    return vf_from_int(sum) * (1.0f / (srgb ? SRGB_ONE : UINT8_MAX) / (1 << WEIGHT_BITS));
}

VEC_INLINE void blend(const Pairs pairs[2], const Vectors vectors[2], bool srgb, VrsRow *const results[4]) {
    EACH_OF (n, vectors[0]) {
        vi sums[4] = {0};
        accumulate(&pairs[0], n, srgb, results, sums);
        if (vectors[1] >> n & 1)
            accumulate(&pairs[1], n, srgb, results, sums);
        EACH_UNROLLED (k, 4)
            if (results[k])
                vf_store(&results[k]->f[n], value_of_sum(sums[k], srgb && k < 3));
    }
}

/* Engines bind a tiny texture of one colour wherever a material has none. */
static bool fill_if_flat(const VrsTexture *texture, bool srgb, VrsRow *const results[4]) {
    uint32_t texel;
    if (!is_flat(texture, &texel))
        return false;
    EACH_UNROLLED (k, 4) {
        const vh code = (vh)vi_splat((int32_t)(texel >> 8 * k & UINT8_MAX));
        const vi sum = (vi)(srgb && k < 3 ? linear_from_srgb(code) : code) << WEIGHT_BITS;
        if (results[k])
            fill_row(results[k], ((vu)value_of_sum(sum, srgb && k < 3))[0]);
    }
    return true;
}

void filter_rgba8(const Probe *probe, VrsRow *const rgba[4]) {
    const VrsTexture *texture = probe->texture;
    const bool bgra = texture->layout.fields[0].shift != 0, srgb = texture->layout.fields[0].coding == VRS_CODING_SRGB;
    VrsRow *const by_byte[4] = {rgba[bgra ? 2 : 0], rgba[1], rgba[bgra ? 0 : 2], rgba[3]};
    if (is_tiny(texture) && !probe->placement->layer && fill_if_flat(texture, srgb, by_byte))
        return;

    /* A level that has no weight would add exactly nothing. */
    const Vectors vectors[2] = {vectors_of(probe->lanes), vectors_of(probe->lanes & probe->placement->blended)};
    Pairs pairs[2];
    for (int second = 0; second < 2 && vectors[second]; second++)
        aim_and_prefetch(probe, second, vectors[second], &pairs[second]);
    for (int second = 0; second < 2 && vectors[second]; second++)
        load_pairs(texture->data, vectors[second], &pairs[second]);
    if (srgb)
        blend(pairs, vectors, true, by_byte);
    else
        blend(pairs, vectors, false, by_byte);
}
