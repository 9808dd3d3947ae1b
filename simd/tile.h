/* How a tile's samples lie in memory while it is drawn.
 *
 * A tile is 8x8 cells, row by row. A cell is 8x8 pixels in Morton order: one VrsRow, and one VrsLaneMask per sample.
 * Its quarters are blocks of 4x4 pixels. A fragment never leaves its block, nor a quad of fragments its cell. */
#pragma once
#include "simd/row.h"

#include <stddef.h>

enum {
    VRS_TILE_SIZE = 64,
    VRS_CELL_SIZE = 8,
    VRS_BLOCK_SIDE = 4,
    VRS_CELLS_ACROSS = VRS_TILE_SIZE / VRS_CELL_SIZE,
    VRS_TILE_CELLS = VRS_CELLS_ACROSS * VRS_CELLS_ACROSS,
    VRS_CELL_BLOCKS = 4,
    VRS_BLOCK_LANES = VRS_BLOCK_SIDE * VRS_BLOCK_SIDE,
    VRS_MAX_SAMPLES = 16,
};

/* Bit n stands for cell n of a tile. */
typedef uint64_t VrsCellSet;

/* The pixels of a cell that have each sample. */
typedef struct VrsCellMasks {
    VrsLaneMask samples[VRS_MAX_SAMPLES];
} VrsCellMasks;

/* One attachment of a tile: packed texels, `words` consecutive rows for each sample of each cell. */
typedef struct VrsPlanes {
    VrsRow *rows; /* NULL if the attachment is absent */
    uint32_t samples, words;
} VrsPlanes;

static inline VrsRow *vrs_cell_rows(const VrsPlanes *planes, uint32_t cell, uint32_t sample) {
    return planes->rows + (size_t)((cell * planes->samples + sample) * planes->words);
}

/* Block b is quarter b % 4 of cell b / 4. Its next word is VRS_LANES further on. */
static inline uint32_t *vrs_block_words(const VrsPlanes *planes, uint32_t block, uint32_t sample) {
    return vrs_cell_rows(planes, block / VRS_CELL_BLOCKS, sample)->u + block % VRS_CELL_BLOCKS * VRS_BLOCK_LANES;
}

static inline uint32_t vrs_block_bits(VrsLaneMask mask, uint32_t quarter) {
    return (uint16_t)(mask >> quarter * VRS_BLOCK_LANES);
}

/* Between a lane of a cell and its pixel there. */
static inline uint32_t vrs_lane_x(uint32_t lane) {
    return (lane & 1) | (lane >> 1 & 2) | (lane >> 2 & 4);
}

static inline uint32_t vrs_lane_y(uint32_t lane) {
    return vrs_lane_x(lane >> 1);
}

static inline uint32_t vrs_lane_at(uint32_t x, uint32_t y) {
    return (x & 1) | (y & 1) << 1 | (x & 2) << 1 | (y & 2) << 2 | (x & 4) << 2 | (y & 4) << 3;
}

static inline uint32_t vrs_cell_at(uint32_t x, uint32_t y) {
    return y / VRS_CELL_SIZE * VRS_CELLS_ACROSS + x / VRS_CELL_SIZE;
}

/* The top left pixel of a cell or a block, within the tile. */
static inline uint32_t vrs_cell_x(uint32_t cell) {
    return cell % VRS_CELLS_ACROSS * VRS_CELL_SIZE;
}

static inline uint32_t vrs_cell_y(uint32_t cell) {
    return cell / VRS_CELLS_ACROSS * VRS_CELL_SIZE;
}

static inline uint32_t vrs_block_x(uint32_t block) {
    return vrs_cell_x(block / VRS_CELL_BLOCKS) + (block & 1) * VRS_BLOCK_SIDE;
}

static inline uint32_t vrs_block_y(uint32_t block) {
    return vrs_cell_y(block / VRS_CELL_BLOCKS) + (block >> 1 & 1) * VRS_BLOCK_SIDE;
}

/* Runs the statement that follows with `index` set to each one bit of `bits`, lowest first. */
#define VRS_EACH_BIT(index, bits)                                                                                      \
    for (uint64_t index##_left = (bits), index; index##_left && ((index) = __builtin_ctzll(index##_left), 1);          \
         index##_left &= index##_left - 1)
