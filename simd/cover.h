/* Kernels that find the samples of a tile that a primitive covers, and run the depth and stencil tests on them. */
#pragma once
#include "simd/compare.h"
#include "simd/isa.h"
#include "simd/primitive.h"
#include "simd/tile.h"

/* Where one sample of each pixel of a block lies, in sixteenths of a pixel from the block's corner. */
typedef struct VrsBlockPositions {
    _Alignas(64) int32_t x[VRS_BLOCK_LANES], y[VRS_BLOCK_LANES];
} VrsBlockPositions;

/* Numbered as VkStencilOp. */
typedef enum VrsStencilOp {
    VRS_STENCIL_KEEP,
    VRS_STENCIL_ZERO,
    VRS_STENCIL_REPLACE,
    VRS_STENCIL_INCREMENT_AND_CLAMP,
    VRS_STENCIL_DECREMENT_AND_CLAMP,
    VRS_STENCIL_INVERT,
    VRS_STENCIL_INCREMENT_AND_WRAP,
    VRS_STENCIL_DECREMENT_AND_WRAP,
} VrsStencilOp;

typedef struct VrsStencilFace {
    uint32_t compare; /* VrsCompare */
    VrsStencilOp fail, depth_fail, pass;
    int32_t compare_mask, write_mask, reference;
} VrsStencilFace;

/* Depth is stored as its format has it: an integer, or the bits of a float, which order alike from 0 to 1. */
typedef struct VrsSampleTests {
    bool depth, writes_depth, bounds, stencil;
    /* A depth counts as the stored one within this many times what two drivers may differ by. claim() ignores it. */
    uint8_t nearly_equal;
    uint32_t depth_compare;   /* VrsCompare */
    float depth_scale;        /* the largest value of a fixed-point format; 0 for a float one */
    int32_t bounds_range[2];  /* as stored */
    VrsStencilFace faces[2];  /* back, front */
    const float (*ranges)[2]; /* that depth is clamped to, per viewport */
} VrsSampleTests;

/* The farthest stored depth of each cell, which rejects hidden primitives before their edges are set up. */
typedef struct VrsFarthestDepths {
    VrsRow depths;    /* by cell, as depth ^ flip */
    int32_t flip;     /* 0 or -1 */
    VrsCellSet known; /* whoever changes depth other than by claim() must clear this */
} VrsFarthestDepths;

/* What stays the same while a draw's primitives meet a tile. */
typedef struct VrsCoverJob {
    int32_t x, y; /* of the tile */
    uint32_t samples, sample_mask;
    const VrsBlockPositions *positions; /* one per sample */
    const VrsSampleTests *tests;
    VrsPlanes depth, stencil, owners;
    VrsFarthestDepths *farthest;
} VrsCoverJob;

/* Samples of one block that a batch of fragments is about to write. */
typedef struct VrsBlockWrite {
    const uint8_t *lanes; /* for each pixel, its fragment's lane less first_lane */
    uint8_t block, first_lane;
    uint8_t run;  /* of the batch: which primitive it is */
    uint8_t size; /* of the fragments, as a rate's code */
    uint16_t samples[VRS_MAX_SAMPLES];
} VrsBlockWrite;

typedef struct VrsClaim {
    const VrsPrimitive *primitive;
    VrsCellSet cells;
} VrsClaim;

typedef struct VrsCoverKernels {
    /* Fills masks[cell] for those of `cells` that the primitive touches, and returns them. Each edge first moves
     * outwards as far as a square sticks out that has `dilation` subpixels from its centre to its sides. */
    VrsCellSet (*cover)(const VrsCoverJob *job, const VrsPrimitive *primitive, VrsCellSet cells, int32_t dilation,
                        VrsCellMasks *masks);
    /* Covers and tests depth in one go, for each primitive in turn, and adds the cells where it won samples to its
     * claim. If the job has owners those samples get its number, which counts from `first_owner`. It does no bounds or
     * stencil test. Returns the cells of all the claims. */
    VrsCellSet (*claim)(const VrsCoverJob *job, VrsClaim *claims, uint32_t count, VrsCellSet cells,
                        int32_t first_owner);
    /* The samples of a cell that still bear the mark. Returns their pixels. */
    VrsLaneMask (*find_owned)(const VrsPlanes *owners, uint32_t cell, int32_t owner, VrsCellMasks *masks);
    /* The pixels of a one-sample cell whose mark is from `first` to `last`, if at least `changes` of them have another
     * than the lane before; otherwise none. */
    VrsLaneMask (*find_mixed)(const VrsRow *owners, int32_t first, int32_t last, uint32_t changes);
    /* Runs all tests before the shader, and removes the samples that fail. Returns the pixels that are left. */
    VrsLaneMask (*test_cell)(const VrsCoverJob *job, const VrsPrimitive *primitive, uint32_t cell, VrsCellMasks *masks);
    /* Likewise after it. `depth` and `stencil` are what it exported, or NULL. */
    void (*test_write)(const VrsCoverJob *job, const VrsPrimitive *primitive, VrsBlockWrite *write, const VrsRow *depth,
                       const VrsRow *stencil);
} VrsCoverKernels;

VRS_DECLARE_KERNELS(VrsCoverKernels, vrs_cover_kernels)
