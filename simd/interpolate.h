/* Kernels that give a batch of fragments, from any number of primitives, their inputs. */
#pragma once
#include "simd/isa.h"
#include "simd/primitive.h"
#include "simd/row.h"

enum { VRS_BATCH_QUADS = VRS_LANES / 4 };

/* The whole quads of a batch that belong to one primitive. A batch's runs are in lane order, without gaps.
 * A batch that is shaded by pixel instead has a run for each lane, and no quads. */
typedef struct VrsRun {
    const VrsPrimitive *primitive;
    const float *vertices[3]; /* word 0 is 1 / w; the rest is what fragments read */
    uint32_t first_lane, end_lane;
} VrsRun;

/* One number for each run. */
typedef struct VrsPerRun {
    _Alignas(64) float of[VRS_LANES];
} VrsPerRun;

typedef struct VrsPlanePerRun {
    VrsPerRun at, dx, dy;
} VrsPlanePerRun;

/* A word of the first vertex, and what the other two add to it. */
typedef struct VrsWordPerRun {
    VrsPerRun first, second, third;
} VrsWordPerRun;

typedef struct VrsRuns {
    uint32_t count; /* up to VRS_BATCH_QUADS, or VRS_LANES if it is shaded by pixel */
    VrsRun items[VRS_LANES];
    /* From prepare(). The weights' members are as in VrsWeights. */
    const VrsPrimitive *prepared; /* if it was for a single run; set it to NULL when that may be gone */
    VrsRow run_of_lane;
    VrsPerRun x, y, inverse_w2, inverse_w3;
    VrsPlanePerRun second, third, inverse_w;
    VrsWordPerRun *words; /* the caller's, with room for all */
} VrsRuns;

/* The barycentric weights of vertices 1 and 2. */
typedef struct VrsWeightRows {
    VrsRow second, third, inverse_w;
} VrsWeightRows;

typedef struct VrsInterpolateKernels {
    /* For each pixel of the cell at `left`, `top`: the centre of its fragment of this size. */
    void (*place_cell)(int32_t left, int32_t top, int32_t width, int32_t height, VrsRow *x, VrsRow *y);
    /* Comes before weigh() and interpolate(). `words` is the size of a vertex, a multiple of four. */
    void (*prepare)(VrsRuns *runs, uint32_t words);
    /* At framebuffer positions x, y. */
    void (*weigh)(const VrsRuns *runs, const VrsRow *x, const VrsRow *y, bool perspective, VrsWeightRows *weights);
    /* Word first + n of the vertices goes to rows[targets[n]]. Without weights it is the provoking vertex's. */
    void (*interpolate)(const VrsRuns *runs, const VrsWeightRows *weights, uint32_t first, uint32_t count, VrsRow *rows,
                        const uint32_t *targets);
    void (*depth)(const VrsRuns *runs, const VrsRow *x, const VrsRow *y, VrsRow *depth);
} VrsInterpolateKernels;

VRS_DECLARE_KERNELS(VrsInterpolateKernels, vrs_interpolate_kernels)
