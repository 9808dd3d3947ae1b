/* Kernels that bring shaded fragments into a tile, and a tile to and from memory.
 * Those that take writes read up to 12 words past the end of the batch's rows. */
#pragma once
#include "simd/cover.h"

/* What a blend factor can be made from. The first five have one operand per component. */
typedef enum VrsBlendOperand {
    VRS_OPERAND_SOURCE = 0,
    VRS_OPERAND_SECOND_SOURCE = 4,
    VRS_OPERAND_DESTINATION = 8,
    VRS_OPERAND_CONSTANT = 12,
    VRS_OPERAND_ZERO = 16,
    VRS_OPERAND_SATURATED_ALPHA,
    VRS_OPERAND_COUNT
} VrsBlendOperand;

/* Numbered as VkBlendOp. */
typedef enum VrsBlendOp {
    VRS_BLEND_ADD,
    VRS_BLEND_SUBTRACT,
    VRS_BLEND_REVERSE,
    VRS_BLEND_MIN,
    VRS_BLEND_MAX
} VrsBlendOp;

typedef struct VrsBlendFactor {
    uint8_t operand; /* VrsBlendOperand */
    bool inverted;   /* one minus it */
} VrsBlendFactor;

typedef struct VrsBlend {
    struct {
        VrsBlendFactor source, destination;
        VrsBlendOp op;
    } components[4];
    float constants[4];
    bool uses_second_source;
    bool clamps; /* a fixed-point attachment clamps sources and constants, from `lowest` to 1 */
    float lowest;
} VrsBlend;

/* A sum whose factors are each k[0] + k[1] * source alpha, into four UNORM bytes. */
typedef struct VrsByteBlend {
    float source[2][2], destination[2][2]; /* for the colours, and for alpha */
    uint32_t write_bits;
} VrsByteBlend;

/* Pixels x, y to x + width, y + height of a tile, and the first of them in memory. */
typedef struct VrsTileWindow {
    uint32_t x, y, width, height;
    uint8_t *data;
    size_t row_pitch;
    uint32_t texel_bytes;
} VrsTileWindow;

typedef struct VrsOutputKernels {
    /* Stores packed texels, whole. */
    void (*store)(const VrsPlanes *planes, const VrsBlockWrite *writes, uint32_t count, const VrsRow *words);
    /* `source` is in the order of the bytes, the last being alpha. */
    void (*blend_bytes)(const VrsPlanes *planes, const VrsBlockWrite *writes, uint32_t count, const VrsByteBlend *blend,
                        const VrsRow *const source[4]);
    /* Gives each pixel of the write's block its fragment's value. */
    void (*spread)(const VrsBlockWrite *write, const VrsRow *row, uint32_t *pixels);
    /* `sources` are four rows, or eight with the second colour. The result replaces `destination`. */
    void (*blend)(const VrsBlend *blend, const VrsRow *sources, VrsRow destination[4], uint32_t lanes);
    /* Replaces `bits` of the words of the block's chosen pixels. */
    void (*merge)(uint32_t *block, const uint32_t *words, uint32_t pixels, uint32_t bits);
    /* Keeps sample s of pixel p where its fragment's word of `masks` has bit s + shifts[p]. */
    void (*narrow)(VrsBlockWrite *write, uint32_t samples, const VrsRow *masks, const uint8_t *shifts);

    /* Those lanes of `count` rows that are `step` apart. */
    void (*fill)(VrsRow *rows, uint32_t count, uint32_t step, VrsLaneMask lanes, uint32_t word);
    /* The mean of each of four UNORM bytes over consecutive rows; `count` is a power of two. */
    void (*average_bytes)(const VrsRow *rows, uint32_t count, VrsRow *mean);
    void (*load_tile)(const VrsPlanes *planes, uint32_t sample, const VrsTileWindow *window);
    void (*store_tile)(const VrsPlanes *planes, uint32_t sample, const VrsTileWindow *window);
    /* Straight in memory, where the window may be wider than a tile. The texel's size is a power of two. With
     * `mostly_filled`, it writes only where it must. */
    void (*fill_window)(const VrsTileWindow *window, const void *texel, bool mostly_filled);
} VrsOutputKernels;

VRS_DECLARE_KERNELS(VrsOutputKernels, vrs_output_kernels)
