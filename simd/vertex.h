/* Kernels that take shaded vertices to the framebuffer and out of rows. */
#pragma once
#include "simd/isa.h"
#include "simd/primitive.h"
#include "simd/row.h"

/* Why a vertex is not simply drawable. A primitive whose vertices share a bit of VRS_OUTSIDE_ANY is not drawn. */
typedef enum VrsOutside {
    VRS_OUTSIDE_SIDES = 15,      /* x < -w, x > w, y < -w, y > w */
    VRS_OUTSIDE_NEAR = 1 << 4,   /* z < 0, or z < -w */
    VRS_OUTSIDE_FAR = 1 << 5,    /* z > w */
    VRS_OUTSIDE_GUARD = 1 << 6,  /* it has no position within the guard limits */
    VRS_OUTSIDE_CLIP_SHIFT = 8,  /* a bit per negative ClipDistance */
    VRS_OUTSIDE_CULL_SHIFT = 16, /* and CullDistance */
    VRS_OUTSIDE_ANY = 0xffff3f,
    VRS_OUTSIDE_NEEDS_CLIPPING = 0xff70,
} VrsOutside;

/* From normalized device coordinates to the framebuffer; x, y, z. */
typedef struct VrsViewportTransform {
    float scale[3], offset[3];
    bool clips_depth, negative_one_to_one;
} VrsViewportTransform;

typedef struct VrsProjectedRows {
    VrsRow x, y; /* in subpixels */
    VrsRow z, outside, inverse_w;
} VrsProjectedRows;

typedef struct VrsVertexKernels {
    void (*project)(const VrsViewportTransform *viewport, const VrsRow *const position[4], uint32_t lanes,
                    VrsProjectedRows *projected);
    /* Writes a record of `count` words, a multiple of four, for each lane; and for up to three lanes more. */
    void (*to_records)(const VrsRow *const *rows, uint32_t count, uint32_t lanes, void *records);
    /* Numbers indices as if all vertices from the lowest to the highest were shaded, and returns how many those are.
     * If that exceeds `count`, the result is only some number that does. `count` is at least VRS_LANES. */
    uint32_t (*number_range)(const uint32_t *indices, uint32_t count, uint32_t first_number, uint32_t *lowest,
                             uint16_t *numbers);
} VrsVertexKernels;

VRS_DECLARE_KERNELS(VrsVertexKernels, vrs_vertex_kernels)
