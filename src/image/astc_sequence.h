/* How ASTC packs endpoints and weights: "Integer Sequence Encoding" and the two sections on unquantization. */
#pragma once
#include <stdint.h>

__extension__ typedef unsigned __int128 VrsAstcBits;

/* A range is named by its place among them: 0 has two values, and the last has 256. Weights have one of the first 12,
 * and endpoints none of the first four. */
enum { VRS_ASTC_RANGES = 21, VRS_ASTC_FIRST_ENDPOINT_RANGE = 4 };

uint32_t vrs_astc_sequence_bits(uint32_t range, uint32_t count);

/* The sequence starts at bit 0, and is shorter than 128 bits. Endpoints are 0 to 255, and weights 0 to 64. */
void vrs_astc_read_endpoints(VrsAstcBits bits, uint32_t range, uint32_t count, uint8_t *values);
void vrs_astc_read_weights(VrsAstcBits bits, uint32_t range, uint32_t count, uint8_t *values);

/* Removes the lowest bits, and returns them. */
static inline uint32_t vrs_astc_take(VrsAstcBits *bits, uint32_t count) {
    const uint32_t value = (uint32_t)*bits & ((1u << count) - 1);
    *bits >>= count;
    return value;
}
