/* The kernel that culls and sets up triangles, VRS_LANES at a time. */
#pragma once
#include "simd/isa.h"
#include "simd/primitive.h"
#include "simd/row.h"

typedef struct VrsScreenVertex {
    int32_t x, y; /* in subpixels */
    float z;
    uint32_t outside; /* VrsOutside */
} VrsScreenVertex;

/* From the first pixel to the last. */
typedef struct VrsPixelBounds {
    int32_t left, top, right, bottom;
} VrsPixelBounds;

/* How a box in subpixels becomes the pixels that may have a sample in it: on each axis they go from
 * (low + before) / 256 to (high + after) / 256, and are then widened by `whole`. */
typedef struct VrsSampleSpread {
    int32_t before[2], after[2];
    int32_t whole; /* 3 for whole blocks, or 0 */
} VrsSampleSpread;

typedef struct VrsTriangleRules {
    VrsSampleSpread spread;
    VrsPixelBounds limits;
    bool culls_clockwise, culls_counterclockwise;
    bool centers_only; /* a pixel has one sample, at its centre: small triangles get VrsPrimitive.small_pixels */
} VrsTriangleRules;

typedef struct VrsTriangleFates {
    VrsLaneMask inside;  /* of the view volume, or at least of the guard band */
    VrsLaneMask drawn;   /* those of them that are not culled, and may cover a sample */
    VrsLaneMask clipped; /* those that are neither inside nor wholly outside */
    VrsLaneMask clockwise;
} VrsTriangleFates;

typedef struct VrsSetupKernels {
    /* `corners` has three vertices for each triangle, of which number `first` is the provoking one. `out` has room for
     * VRS_LANES, and gets each drawn one; its source is its lane, and what its vertices do not tell is zero. */
    VrsTriangleFates (*set_up)(const VrsTriangleRules *rules, const VrsScreenVertex *vertices, const uint16_t *corners,
                               uint32_t first, uint32_t count, void *out);
} VrsSetupKernels;

VRS_DECLARE_KERNELS(VrsSetupKernels, vrs_setup_kernels)
