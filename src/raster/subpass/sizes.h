/* Where fragments of each size, and their quads, lie in a cell. A size is named by its rate's code. */
#pragma once
#include "simd/tile.h"

#include <stdbool.h>
#include <vrsref/rate.h>

enum { VRS_SIZE_CODES = 11, VRS_BLOCK_QUADS = 4 };

static inline uint32_t vrs_size_width(uint32_t size) {
    return 1u << (size >> 2);
}

static inline uint32_t vrs_size_height(uint32_t size) {
    return 1u << (size & 3);
}

static inline bool vrs_is_size(uint32_t code) {
    return code < VRS_SIZE_CODES && (code & 3) != 3;
}

/* Of any rate, with its sides clamped to 4. */
uint8_t vrs_size_code(VrsRate rate);

/* How the pixels of a block find their fragments, when a batch takes some of the quads that reach the block. */
typedef struct VrsBlockLayout {
    uint8_t lanes[VRS_BLOCK_LANES]; /* counted from the first quad that was taken */
} VrsBlockLayout;

typedef struct VrsSizeLayout {
    uint32_t step_x, step_y;              /* in lanes, to the next fragment of a quad */
    uint8_t pixel_order[VRS_BLOCK_LANES]; /* the pixel's place in a sample mask: the last pixel comes first */
    VrsBlockLayout blocks[VRS_CELL_BLOCKS][1 << VRS_BLOCK_QUADS]; /* by quarter, and by which quads were taken */
} VrsSizeLayout;

void vrs_lay_out_sizes(VrsSizeLayout layouts[VRS_SIZE_CODES]);
