/* The stages of a lookup, which the sample_*_kernels.c of one instruction set share. Each works on whole rows, up to
 * the last vector that has an active lane. */
#pragma once
#include "simd/sample.h"
#include "simd/vec.h"

enum {
    FILTER_ONE = 1 << VRS_FILTER_BITS, /* a texel or a level, in fixed point */
};

#define EACH_VECTOR(n, lanes) for (uint32_t n = 0, n##_end = lanes; (n) < n##_end; (n) += VEC_WIDTH)

/* How many lanes the vectors that have an active one span. `lanes` is not empty. */
VEC_INLINE uint32_t lane_span(VrsLaneMask lanes) {
    return (uint32_t)(VRS_LANES - 1 - __builtin_clzll(lanes)) / VEC_WIDTH * VEC_WIDTH + VEC_WIDTH;
}

VEC_INLINE vi operand(const VrsRow *row, uint32_t n) {
    return row ? vi_load(&row->u[n]) : vi_splat(0);
}

VEC_INLINE void copy_row(VrsRow *to, const VrsRow *from, uint32_t span) {
    EACH_VECTOR (n, span)
        vi_store(&to->u[n], vi_load(&from->u[n]));
}

VEC_INLINE VrsLaneMask lanes_of(vm mask, uint32_t n) {
    return (VrsLaneMask)vm_bits(mask) << n;
}

VEC_INLINE vm is_index(vi index, vi count) {
    return vi_lt(vi_splat(-1), index) & vi_lt(index, count);
}

VEC_INLINE bool has_integers(const VrsTexture *texture) {
    return texture->layout.one == 1;
}

VEC_INLINE vi level_size(const VrsTexture *texture, uint32_t axis, vi level) {
    return vi_max(vi_splat((int32_t)texture->size[axis]) >> level, vi_splat(1));
}

/* Where a lookup lands in its texture. */
typedef struct Placement {
    uint32_t span;
    const VrsRow *coord[3]; /* never NULL; on the face, for a cube */
    const VrsRow *layer;    /* integers, or NULL for zero; of a cube, that of its first face */
    bool anisotropic;
    VrsRow face_coord[2], layer_row;
    VrsRow face;
    VrsRow lod;                   /* after the sampler's clamps */
    VrsRow probes, major_axis[3]; /* if anisotropic: how many probes to average, and the line that they lie along */
} Placement;

/* The two levels that a lookup blends: the second is level + 1, and is only read where it has weight. */
typedef struct Levels {
    vi level, weight;
} Levels;

/* "Image Level(s) Selection", with what is the same for all lanes worked out first. */
typedef struct LevelRule {
    vf last;
    vi rounding, weight_mask;
} LevelRule;

VEC_INLINE LevelRule level_rule(const VrsTexture *texture, const VrsSampler *sampler) {
    return (LevelRule){vf_from_int(vi_splat((int32_t)texture->levels - 1)),
                       vi_splat(sampler->linear_mip ? 0 : FILTER_ONE / 2 - 1),
                       vi_splat(sampler->linear_mip ? FILTER_ONE - 1 : 0)};
}

VEC_INLINE Levels select_levels(LevelRule rule, vf lod) {
    vi fixed = vi_round(vf_clamp(lod, vf_splat(0), rule.last) * (float)FILTER_ONE);
    return (Levels){(fixed + rule.rounding) >> VRS_FILTER_BITS, fixed & rule.weight_mask};
}

/* Integer coordinates of texels. Those of the lanes that are read lie inside the texture. */
typedef struct TexelAddresses {
    const VrsRow *x, *y;
    const VrsRow *layer; /* or slice */
    const VrsRow *level, *sample;
} TexelAddresses;

/* Compressed blocks that this lookup has decoded. Clear `blocks` before the first use. */
enum { BLOCK_CACHE_BITS = 6, BLOCK_CACHE_SIZE = 1 << BLOCK_CACHE_BITS };
typedef struct BlockCache {
    uint32_t blocks[BLOCK_CACHE_SIZE]; /* the element's number plus one */
    uint8_t texels[BLOCK_CACHE_SIZE][VRS_BLOCK_TEXELS * VRS_MAX_DECODED_TEXEL_BYTES];
} BlockCache;

VEC_INLINE void block_cache_init(BlockCache *cache, const VrsTexture *texture) {
    if (texture->decode_block)
        memset(cache->blocks, 0, sizeof cache->blocks);
}

/* The components of the texels, before the swizzle. `rgba` is NULL for those that no result needs. */
typedef struct Components {
    VrsRow *rgba[4];
    VrsRow rows[4];
} Components;

VEC_INLINE void components_init(Components *components, const VrsTexture *texture, VrsRow *const results[4]) {
    memset(components->rgba, 0, sizeof components->rgba);
    for (int c = 0; c < 4; c++)
        if (results[c] && texture->swizzle[c] < VRS_SWIZZLE_ZERO)
            components->rgba[texture->swizzle[c]] = &components->rows[texture->swizzle[c]];
}

VEC_INLINE void components_like(Components *components, VrsRow *const rgba[4]) {
    for (int c = 0; c < 4; c++)
        components->rgba[c] = rgba[c] ? &components->rows[c] : NULL;
}

/* sample_place_kernels.c */
#define place_coordinates VRS_PER_ISA(vrs_place_coordinates)
#define place_lod VRS_PER_ISA(vrs_place_lod)
#define query_lod VRS_PER_ISA(vrs_query_lod)
void place_coordinates(const VrsTexture *texture, const VrsLookup *lookup, Placement *placement);
void place_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, Placement *placement);
void query_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup);

/* sample_fetch_kernels.c */
#define read_texels VRS_PER_ISA(vrs_read_texels)
#define replace_texels VRS_PER_ISA(vrs_replace_texels)
#define swizzle_results VRS_PER_ISA(vrs_swizzle_results)
#define fetch_texels VRS_PER_ISA(vrs_fetch_texels)
#define locate_texels VRS_PER_ISA(vrs_locate_texels)
/* Lanes below `span` that are not in `lanes` get some texel of the texture. */
void read_texels(const VrsTexture *texture, const TexelAddresses *addresses, VrsLaneMask lanes, uint32_t span,
                 BlockCache *cache, VrsRow *const rgba[4]);
/* "Texel Replacement", which leaves alone the components that the format lacks. */
void replace_texels(const VrsTexture *texture, VrsRow *const rgba[4], VrsLaneMask lanes, const uint32_t value[4],
                    uint32_t span);
void swizzle_results(const VrsTexture *texture, const Components *components, VrsRow *const results[4], uint32_t span);
void fetch_texels(const VrsTexture *texture, const VrsLookup *lookup);
VrsLaneMask locate_texels(const VrsTexture *texture, const VrsLookup *lookup, VrsRow *elements);

/* One filtered probe for each of `lanes`, at `coord` and `layer` and otherwise as placed. */
typedef struct Probe {
    const VrsTexture *texture;
    const VrsSampler *sampler;
    const VrsLookup *lookup;
    const Placement *placement;
    const VrsRow *const *coord;
    const VrsRow *layer;
    VrsLaneMask lanes;
    BlockCache *cache;
} Probe;

/* sample_filter_kernels.c */
#define begin_reduction VRS_PER_ISA(vrs_begin_reduction)
#define reduce VRS_PER_ISA(vrs_reduce)
#define filter_any VRS_PER_ISA(vrs_filter_any)
#define gather_texels VRS_PER_ISA(vrs_gather_texels)
void begin_reduction(VrsReduction reduction, VrsRow *const rgba[4], uint32_t span);
/* A value that has no weight has no effect, even if it is infinite or NaN. */
void reduce(VrsReduction reduction, const VrsRow *weights, VrsRow *const values[4], VrsRow *const rgba[4],
            uint32_t span);
void filter_any(const Probe *probe, VrsRow *const rgba[4]);
void gather_texels(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, uint32_t component);

/* sample_rgba8_kernels.c. Its results may be the same rows as the lookup's operands. */
#define filter_rgba8 VRS_PER_ISA(vrs_filter_rgba8)
void filter_rgba8(const Probe *probe, VrsRow *const rgba[4]);
