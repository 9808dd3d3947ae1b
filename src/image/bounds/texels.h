/* The range of a texel or of a box of texels, from what one thread has decoded before. */
#pragma once
#include "image/bounds/box.h"
#include "image/bounds/bytes.h"
#include "image/bounds/precision.h"

enum { CACHED_BLOCK_BITS = 11, SUMMARY_SCALES = VRS_LEVEL_TABLE };

typedef struct Summary Summary;
typedef struct TexelCache TexelCache;

/* Neighbouring lanes often ask for the same large box. */
typedef struct LastBox {
    TexelRange hull;
    Box squares;
    uint32_t side, layer; /* the side is 0 at first */
} LastBox;

/* A texture as one cache knows it. */
typedef struct Source {
    VrsTexture texture;
    Precision precision;
    VrsIsa isa;
    TexelCache *cache;
    uint64_t key; /* of its first block; the low 40 bits are for a block's place */
    Summary *summaries[VRS_LEVEL_TABLE][SUMMARY_SCALES];
    LastBox last_boxes[VRS_LEVEL_TABLE];
    bool holds_depths, holds_bytes;
    ByteValues bytes;
    bool compares; /* the present lookup does */
    struct Source *next;
} Source;

/* 4x4 texels, of any format. */
typedef struct Block {
    TexelRange texels[VRS_BLOCK_TEXELS], hull;
} Block;

/* Empty when all before `blocks` is zero. */
struct TexelCache {
    Source *sources;
    uint32_t source_count;
    uint64_t keys[1 << CACHED_BLOCK_BITS];
    Block blocks[1 << CACHED_BLOCK_BITS];
};

/* NULL without memory. */
Source *vrs_find_source(TexelCache *cache, VrsIsa isa, const VrsTexture *texture);
void vrs_forget_sources(TexelCache *cache);

/* Large boxes are rounded outward. */
TexelRange vrs_box_range(Source *source, Slice slice, Box box);
/* Its `user` is a Source. */
VrsRangeReader vrs_read_ranges;
void vrs_decode_ranges(const Source *source, Slice slice, uint32_t x, uint32_t y, Block *block);

/* `x` and `y` count blocks. The next call may replace the result. */
static inline const Block *block_at(Source *source, Slice slice, uint32_t x, uint32_t y) {
    const uint64_t key = source->key + ((uint64_t)slice.level << 36) + ((uint64_t)slice.layer << 24) + (y << 12) + x;
    const uint64_t slot = key * 0x9e3779b97f4a7c15u >> (64 - CACHED_BLOCK_BITS); /* Fibonacci hashing */
    TexelCache *cache = source->cache;
    if (cache->keys[slot] != key) {
        cache->keys[slot] = key;
        vrs_decode_ranges(source, slice, x, y, &cache->blocks[slot]);
    }
    return &cache->blocks[slot];
}

static inline TexelRange texel_at(Source *source, Slice slice, uint32_t x, uint32_t y) {
    if (source->holds_bytes) {
        const Rgba value = value_of_bytes(&source->bytes, address_of(&source->texture, slice, x, y));
        return (TexelRange){value, value};
    }
    const Block *block = block_at(source, slice, x / VRS_BLOCK_SIZE, y / VRS_BLOCK_SIZE);
    return block->texels[y % VRS_BLOCK_SIZE * VRS_BLOCK_SIZE + x % VRS_BLOCK_SIZE];
}
