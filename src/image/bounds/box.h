/* Places in a texture. */
#pragma once
#include "base/util.h"
#include "simd/sample.h"

#include <stddef.h>

/* A layer of a level, or a slice. */
typedef struct Slice {
    uint32_t level, layer;
} Slice;

/* The first and last texel along x and y, all inside the level. */
typedef struct Box {
    uint32_t first[2], last[2];
} Box;

static inline uint32_t size_of_level(const VrsTexture *texture, uint32_t axis, uint32_t level) {
    return VRS_MAX(texture->size[axis] >> level, 1);
}

static inline uint32_t element_at(const VrsTexture *texture, Slice slice, uint32_t x, uint32_t y) {
    return texture->first[slice.level] + slice.layer * texture->layer_pitch[slice.level] +
           y * texture->row_pitch[slice.level] + x;
}

static inline const uint8_t *address_of(const VrsTexture *texture, Slice slice, uint32_t x, uint32_t y) {
    return texture->data + (size_t)element_at(texture, slice, x, y) * texture->element_bytes;
}
