/* Texels of four bytes whose values rise with their codes. These are compared as they lie in memory, and only the least
 * and the greatest are decoded. */
#pragma once
#include "image/bounds/box.h"
#include "image/bounds/range.h"

typedef struct ByteValues {
    uint8_t places[4]; /* the byte of each component */
    float values[4][UINT8_MAX + 1];
} ByteValues;

/* Returns false for any other format. */
bool vrs_find_byte_values(const VrsTexture *texture, VrsIsa isa, ByteValues *bytes);
TexelRange vrs_range_of_bytes(const VrsTexture *texture, const ByteValues *bytes, Slice slice, Box box);

static inline Rgba value_of_bytes(const ByteValues *bytes, const uint8_t texel[4]) {
    return (Rgba){bytes->values[0][texel[bytes->places[0]]], bytes->values[1][texel[bytes->places[1]]],
                  bytes->values[2][texel[bytes->places[2]]], bytes->values[3][texel[bytes->places[3]]]};
}
