/* Walking a block's pixels with vectors, for kernels. */
#pragma once
#include "simd/cover.h"
#include "simd/permute.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared. */
#define EACH_BLOCK_VECTOR(lane)                                                                                        \
    _Pragma("GCC unroll 4") for (int lane = 0; (lane) < VRS_BLOCK_LANES; (lane) += VEC_WIDTH)
#define EACH_CELL_VECTOR(lane) _Pragma("GCC unroll 8") for (int lane = 0; (lane) < VRS_LANES; (lane) += VEC_WIDTH)
/* NOLINTEND(bugprone-macro-parentheses) */

enum { CELL_VECTORS = VRS_LANES / VEC_WIDTH };

/* A row of the batch as the write's pixels see it, from `lane` on. Reads up to 12 words past the row's end. At most two
 * quads of coarse fragments reach a block. */
VEC_INLINE vi spread_with(const VrsBlockWrite *write, bool is_coarse, const VrsRow *row, int lane) {
    const uint32_t *first = (const uint32_t *)row + write->first_lane;
    return is_coarse ? vi_lookup8(first, vi_load_bytes(write->lanes + lane))
                     : vi_lookup_quads(first, write->lanes + lane);
}

VEC_INLINE vi spread_to_pixels(const VrsBlockWrite *write, const VrsRow *row, int lane) {
    return spread_with(write, write->size, row, lane);
}
