/* The arithmetic of FLIP (Andersson et al., "FLIP: A Difference Evaluator for Alternating Images", 2020). Each count is
 * a multiple of VRS_FLIP_SPAN. */
#pragma once
#include "simd/isa.h"

#include <stddef.h>

enum { VRS_FLIP_SPAN = 64, VRS_FLIP_MAX_RADIUS = 32 };

/* Along one axis. */
typedef struct VrsFlipFilter {
    int32_t radius;
    float weights[2 * VRS_FLIP_MAX_RADIUS + 1];
} VrsFlipFilter;

/* The paper's YyCxCz, less its scales and its offset, which filtering leaves alone. White has a luminance of 1. */
enum { VRS_LUMINANCE, VRS_RED_GREEN, VRS_BLUE_YELLOW, VRS_OPPONENTS };

/* One span of one picture, after filtering. */
typedef struct VrsFlipSpan {
    float color[VRS_OPPONENTS][VRS_FLIP_SPAN];
    float more_blue_yellow[VRS_FLIP_SPAN];                 /* that channel's filter is the sum of two Gaussians */
    float edge[2][VRS_FLIP_SPAN], point[2][VRS_FLIP_SPAN]; /* along x and along y */
} VrsFlipSpan;

typedef struct VrsFlipKernels {
    /* From 8-bit sRGB with a fourth byte. */
    void (*to_opponents)(const uint32_t *rgba, uint32_t count, float *const out[VRS_OPPONENTS]);
    /* One span. The taps are `stride` floats apart, on both sides of `center`. */
    void (*filter)(const VrsFlipFilter *filter, const float *center, ptrdiff_t stride, float *out);
    /* One span of errors, from 0 to 1. */
    void (*compare)(const VrsFlipSpan *reference, const VrsFlipSpan *test, float *errors);
} VrsFlipKernels;

VRS_DECLARE_KERNELS(VrsFlipKernels, vrs_flip_kernels)
