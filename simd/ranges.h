/* Kernels for the bounds of what lies outside shaders: interpolation, depth, blending and conversion to a format. */
#pragma once
#include "simd/fixed_function.h"
#include "simd/output.h"
#include "simd/texel.h"

/* One output of a vertex. The ends may be integers; the other two words are as VrsPart has them. */
typedef struct VrsVertexRange {
    float low, high;
    uint32_t origin, widener;
} VrsVertexRange;

typedef struct VrsRangeRow {
    VrsRow low, high;
    VrsLaneMask undefined; /* its padding serves the kernels that read past the end of a row */
} VrsRangeRow;

/* A primitive, and how far a device's may lie from it. Pairs are by axis, and lengths in pixels. */
typedef struct VrsLoosePrimitive {
    VrsWeights weights;
    float w[2];         /* of vertices 1 and 2 */
    float snapping[2];  /* that each corner may move by */
    float errors[2][3]; /* and each vertex further, times its w */
    /* The weights of corners 1 and 2 in the framebuffer, from the same origin. All zero for a line or a point. */
    VrsPlane corners[2];
    float steepness[2]; /* the sum of the sizes of all three corners' slopes */
} VrsLoosePrimitive;

typedef struct VrsWeightRanges {
    VrsRow reach[2];      /* how far from the given place a device may in effect interpolate */
    VrsRow weights[2];    /* of vertices 1 and 2 */
    VrsRow changes[2][2]; /* by axis: of each of those, over that reach */
    VrsRow sizes[3];      /* the largest magnitude of each vertex's weight */
} VrsWeightRanges;

/* The planes between which a primitive's depth lies, from a tile's corner. */
typedef struct VrsDepthRange {
    VrsPlane low, high;
    float limits[2]; /* that it is clamped to */
    float scale;     /* as VrsSampleTests.depth_scale */
} VrsDepthRange;

typedef struct VrsRangeKernels {
    /* These two write lanes `first` to `end`. `freedom` is how far the place itself may move, by axis, or NULL. */
    void (*weigh)(const VrsLoosePrimitive *primitive, const VrsRow place[2], const VrsRow *freedom, bool perspective,
                  uint32_t first, uint32_t end, VrsWeightRanges *ranges);
    /* `error` is relative to the terms. */
    void (*interpolate)(const VrsWeightRanges *ranges, const VrsVertexRange *const vertices[3], float error,
                        uint32_t first, uint32_t end, VrsRow *low, VrsRow *high);
    /* In the block at pixel x, y of the tile: replaces the stored ends at `sure`, and widens them at `possible`. */
    void (*write_depth)(const VrsDepthRange *range, const VrsBlockPositions *positions, uint32_t x, uint32_t y,
                        uint32_t sure, uint32_t possible, uint32_t *low, uint32_t *high);
    /* Copies a shader's floats. One with an infinite end may be NaN, so both become infinite, as at `undefined`. */
    void (*take)(const VrsRow *low, const VrsRow *high, VrsRangeRow *range);
    /* Moves the ends outwards to values of a field that is not an integer. */
    void (*convert)(VrsField field, VrsRangeRow *range);
    /* `ranges` are the first three kinds of VrsBlendOperand. The results are values of the layout's fields. */
    void (*blend)(const VrsBlend *blend, const VrsTexelLayout *layout, const VrsRangeRow *ranges,
                  VrsRangeRow results[4]);
    /* The mean of a power of two of rows that are `step` apart, lowered for `side` -1 and raised for 1. */
    void (*average)(const VrsRow *rows, uint32_t count, uint32_t step, float side, VrsRow *mean);
    VrsLaneMask (*nonzero)(const VrsRow *row, uint32_t bits);
} VrsRangeKernels;

VRS_DECLARE_KERNELS(VrsRangeKernels, vrs_range_kernels)
