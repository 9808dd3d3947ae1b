/* The stages of a lookup, which the sample_*_kernels.c of one instruction set share:
 *
 *   place   from the operands to a layer, a face and levels
 *   aim     from those to the elements and weights of a level's taps
 *   load    from elements to packed texels, whatever they mean
 *   sum     from those to a weighted sum, wherever they came from
 *
 * Each stage goes through the vectors that have an active lane, and leaves rows for the next. Every lane of such a
 * vector, active or not, gets an element that may be read. */
#pragma once
#include "simd/sample.h"
#include "simd/vectors.h"

enum {
    FILTER_ONE = 1 << VRS_FILTER_BITS, /* a texel or a level, in fixed point */
    LEVELS_DIFFER = -1,
};

#define EACH_VECTOR(n, lanes) for (uint32_t n = 0, n##_end = lanes; (n) < n##_end; (n) += VEC_WIDTH)

VEC_INLINE vi operand(const VrsRow *row, uint64_t n) {
    return row ? vi_load(&row->u[n]) : vi_splat(0);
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

/* ---- sample_place_kernels.c ---- */

/* Where a lookup lands in its texture. */
typedef struct Placement {
    Vectors vectors;
    const VrsRow *coord[3]; /* never NULL; on the face, for a cube */
    const VrsRow *layer;    /* integers, or NULL for zero; a cube's count faces */
    bool anisotropic;
    int32_t level;       /* the first level of all active lanes, or LEVELS_DIFFER */
    VrsLaneMask blended; /* the lanes in which the next level has weight */
    VrsLaneMask linear;  /* the others take the nearest texel */
    VrsRow face_coord[2], layer_row;
    VrsRow face;
    VrsRow lod;                   /* after the sampler's clamps; only if it is observed, or chooses the filter */
    VrsRow levels;                /* in fixed point: the first level, and the weight of the next */
    VrsRow probes, major_axis[3]; /* if anisotropic: how many probes to average, and the line that they lie along */
} Placement;

#define place_at_base VRS_PER_ISA(vrs_place_at_base)
#define place_lookup VRS_PER_ISA(vrs_place_lookup)
#define query_lod VRS_PER_ISA(vrs_query_lod)
/* On the first level, with a linear filter. */
void place_at_base(const VrsTexture *texture, const VrsLookup *lookup, Placement *placement);
void place_lookup(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, Placement *placement);
void query_lod(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup);

/* One filtered probe for each of `lanes`, at `coord` and otherwise as placed. */
typedef struct Probe {
    const VrsTexture *texture;
    const VrsSampler *sampler;
    const VrsLookup *lookup;
    const Placement *placement;
    const VrsRow *const *coord;
    VrsLaneMask lanes;
} Probe;

/* Where the level of each lane lies. */
typedef struct Shape {
    vi size[2];
    vu first, row_pitch, layer_pitch;
} Shape;

VEC_INLINE Shape shape_of_level(const VrsTexture *texture, int32_t level) {
    return (Shape){{level_size(texture, 0, vi_splat(level)), level_size(texture, 1, vi_splat(level))},
                   (vu)vi_splat((int32_t)texture->first[level]),
                   (vu)vi_splat((int32_t)texture->row_pitch[level]),
                   (vu)vi_splat((int32_t)texture->layer_pitch[level])};
}

VEC_INLINE Shape shape_of_levels(const VrsTexture *texture, vi level) {
    return (Shape){{level_size(texture, 0, level), level_size(texture, 1, level)},
                   (vu)vi_lookup16(texture->first, level),
                   (vu)vi_lookup16(texture->row_pitch, level),
                   (vu)vi_lookup16(texture->layer_pitch, level)};
}

/* These take a vector of Placement.levels. A lane in which the second level has no weight stays on the first. */
VEC_INLINE vi level_number(vi levels, int second) {
    return (levels + second * (FILTER_ONE - 1)) >> VRS_FILTER_BITS;
}

VEC_INLINE vi level_weight(vi levels, int second) {
    const vi next = levels & (FILTER_ONE - 1);
    return second ? next : FILTER_ONE - next;
}

/* ---- sample_fetch_kernels.c ---- */

/* The components of the texels, before the swizzle. `rgba` is NULL for those that no result needs. */
typedef struct Components {
    VrsRow *rgba[4];
    VrsRow rows[4];
} Components;

VEC_INLINE void components_init(Components *components, const VrsTexture *texture, VrsRow *const results[4]) {
    memset(components->rgba, 0, sizeof components->rgba);
    EACH_UNROLLED (c, 4)
        if (results[c] && texture->swizzle[c] < VRS_SWIZZLE_ZERO)
            components->rgba[texture->swizzle[c]] = &components->rows[texture->swizzle[c]];
}

VEC_INLINE void components_like(Components *components, VrsRow *const rgba[4]) {
    EACH_UNROLLED (c, 4)
        components->rgba[c] = rgba[c] ? &components->rows[c] : NULL;
}

VEC_INLINE bool has_swizzle(const VrsTexture *texture) {
    return memcmp(texture->swizzle, (uint8_t[]){0, 1, 2, 3}, sizeof texture->swizzle) != 0;
}

#define swizzle_results VRS_PER_ISA(vrs_swizzle_results)
#define fetch_texels VRS_PER_ISA(vrs_fetch_texels)
#define locate_texels VRS_PER_ISA(vrs_locate_texels)
void swizzle_results(const VrsTexture *texture, const Components *components, VrsRow *const results[4]);
void fetch_texels(const VrsTexture *texture, const VrsLookup *lookup);
VrsLaneMask locate_texels(const VrsTexture *texture, const VrsLookup *lookup, VrsRow *elements);

/* ---- sample_filter_kernels.c ---- */

#define begin_reduction VRS_PER_ISA(vrs_begin_reduction)
#define reduce VRS_PER_ISA(vrs_reduce)
#define filter_any VRS_PER_ISA(vrs_filter_any)
#define gather_texels VRS_PER_ISA(vrs_gather_texels)
void begin_reduction(VrsReduction reduction, VrsRow *const rgba[4]);
/* A value that has no weight has no effect, even if it is infinite or NaN. */
void reduce(VrsReduction reduction, const VrsRow *weights, VrsRow *const values[4], VrsRow *const rgba[4],
            Vectors vectors);
/* `rgba` may be the rows of operands, unless there is a depth reference or a third dimension. */
void filter_any(const Probe *probe, VrsRow *const rgba[4]);
void gather_texels(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, uint32_t component);

/* ---- sample_direct_kernels.c ---- */

/* Writes the lookup's results. False, with nothing done, where only the stages can. */
#define filter_directly VRS_PER_ISA(vrs_filter_directly)
bool filter_directly(const Probe *probe);

/* ---- sample_rgba8_kernels.c ---- */

VEC_INLINE bool is_tiny(const VrsTexture *texture) {
    enum { TINY_TEXELS = 16 };
    return texture->size[0] * texture->size[1] <= TINY_TEXELS && texture->levels == 1;
}

/* Whether all texels of the first level and layer, which are words, are the same. */
VEC_INLINE bool is_flat(const VrsTexture *texture, uint32_t *texel) {
    const uint8_t *row = texture->data + texture->first[0] * sizeof *texel;
    uint32_t first, changes = 0;
    memcpy(&first, row, sizeof first);
    for (uint32_t y = 0; y < texture->size[1]; y++, row += texture->row_pitch[0] * sizeof first)
        for (uint32_t x = 0, other; x < texture->size[0]; x++) {
            memcpy(&other, row + x * sizeof other, sizeof other);
            changes |= other ^ first;
        }
    *texel = first;
    return !changes;
}

/* `rgba` may be the rows of operands. It clamps at the edges of a cube's faces. */
#define filter_rgba8 VRS_PER_ISA(vrs_filter_rgba8)
void filter_rgba8(const Probe *probe, VrsRow *const rgba[4]);
