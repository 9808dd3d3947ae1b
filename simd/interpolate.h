/* Kernels that give a batch of fragments, from any number of primitives, their inputs. */
#pragma once
#include "simd/isa.h"
#include "simd/primitive.h"
#include "simd/row.h"

/* The whole quads of a batch that belong to one primitive. A batch's runs are in lane order, without gaps. */
typedef struct VrsRun {
    const VrsPrimitive *primitive;
    const float *vertices[3]; /* word 0 is 1 / w; the rest is what fragments read */
    uint32_t first_lane, end_lane;
} VrsRun;

typedef struct VrsRuns {
    uint32_t count;
    VrsRun items[VRS_LANES / 4];
} VrsRuns;

/* The barycentric weights of vertices 1 and 2. */
typedef struct VrsWeightRows {
    VrsRow second, third, inverse_w;
} VrsWeightRows;

typedef struct VrsInterpolateKernels {
    /* At framebuffer positions x, y. */
    void (*weigh)(const VrsRuns *runs, const VrsRow *x, const VrsRow *y, bool perspective, VrsWeightRows *weights);
    /* Word first + n of the vertices goes to rows[targets[n]]. */
    void (*interpolate)(const VrsRuns *runs, const VrsWeightRows *weights, uint32_t first, uint32_t count, VrsRow *rows,
                        const uint32_t *targets);
    void (*depth)(const VrsRuns *runs, const VrsRow *x, const VrsRow *y, VrsRow *depth);
} VrsInterpolateKernels;

VRS_DECLARE_KERNELS(VrsInterpolateKernels, vrs_interpolate_kernels)
