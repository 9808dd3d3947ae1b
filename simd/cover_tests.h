/* The depth bounds, stencil and depth tests on one vector of a block. Part of cover_kernels.c. */
#pragma once
#include "simd/block.h"

/* A comparison as one range check of a - b, which cannot overflow for depth or stencil values. */
typedef struct Comparison {
    vu shift;
    vi limit;
} Comparison;

VEC_INLINE Comparison comparison_of(uint32_t compare) {
    /* The first difference that passes, and how many do, counting upwards and wrapping around. */
    static const uint32_t first[] = {0, 0x80000000, 0, 0x80000000, 1, 1, 0, 0x80000000};
    static const uint32_t count[] = {0, 0x80000000, 1, 0x80000001, 0x7fffffff, 0xffffffff, 0x80000000, 0xffffffff};
    return (Comparison){(vu)vi_splat((int32_t)(0x80000000 - first[compare])),
                        vi_splat((int32_t)(0x80000000 + count[compare]))};
}

VEC_INLINE vm passes(Comparison comparison, vi a, vi b) {
    return vi_lt((vi)((vu)a + comparison.shift - (vu)b), comparison.limit);
}

/* A primitive's depth plane and the attachment's way of storing it. */
typedef struct DepthSource {
    vf at, dx, dy, low, high;
    float scale;
    int32_t x, y; /* of the tile's corner, in subpixels from the plane's origin */
} DepthSource;

VEC_INLINE DepthSource depth_source(const VrsCoverJob *job, const VrsPrimitive *primitive) {
    const float *range = job->tests->ranges[primitive->viewport];
    return (DepthSource){vf_splat(primitive->depth.at),
                         vf_splat(primitive->depth.dx * (1.0f / VRS_SUBPIXELS)),
                         vf_splat(primitive->depth.dy * (1.0f / VRS_SUBPIXELS)),
                         vf_splat(range[0]),
                         vf_splat(range[1]),
                         job->tests->depth_scale,
                         job->x * VRS_SUBPIXELS - primitive->x[0],
                         job->y * VRS_SUBPIXELS - primitive->y[0]};
}

VEC_INLINE vi depth_as_stored(const DepthSource *source, vf depth) {
    depth = vf_clamp(depth, source->low, source->high);
    return source->scale != 0 ? vi_round(depth * source->scale) : (vi)depth;
}

/* In subpixels along one axis, for the block whose corner is at `pixel` of the tile. */
VEC_INLINE vf from_origin(const int32_t *positions, int32_t tile, int32_t pixel) {
    enum { TO_SUBPIXELS = VRS_SUBPIXEL_BITS - VRS_SAMPLE_LOCATION_BITS };
    return vf_from_int((vi_load(positions) << TO_SUBPIXELS) + (tile + pixel * VRS_SUBPIXELS));
}

VEC_INLINE vi depth_of_terms(const DepthSource *source, vf x, vf y) {
    return depth_as_stored(source, source->at + (x + y));
}

/* At the samples of the block whose corner is pixel x, y of the tile, from `lane` on. */
VEC_INLINE vi depth_at(const DepthSource *source, const VrsBlockPositions *positions, int32_t x, int32_t y, int lane) {
    const vf dx = from_origin(positions->x + lane, source->x, x), dy = from_origin(positions->y + lane, source->y, y);
    return depth_of_terms(source, source->dx * dx, source->dy * dy);
}

/* The plane's two terms in a cell's left and right blocks, and in its upper and lower ones. */
typedef struct CellDepths {
    vf x[2][VRS_BLOCK_LANES / VEC_WIDTH], y[2][VRS_BLOCK_LANES / VEC_WIDTH];
} CellDepths;

VEC_INLINE CellDepths cell_depths(const DepthSource *source, const VrsBlockPositions *positions, uint32_t cell) {
    CellDepths terms;
#pragma GCC unroll 2
    for (int32_t half = 0; half < 2; half++)
        EACH_BLOCK_VECTOR(lane) {
            const int32_t x = (int32_t)vrs_cell_x(cell) + half * VRS_BLOCK_SIDE,
                          y = (int32_t)vrs_cell_y(cell) + half * VRS_BLOCK_SIDE;
            terms.x[half][lane / VEC_WIDTH] = source->dx * from_origin(positions->x + lane, source->x, x);
            terms.y[half][lane / VEC_WIDTH] = source->dy * from_origin(positions->y + lane, source->y, y);
        }
    return terms;
}

/* As depth_at(). */
VEC_INLINE vi depth_in_cell(const DepthSource *source, const CellDepths *terms, int lane) {
    const int quarter = lane / VRS_BLOCK_LANES, part = lane % VRS_BLOCK_LANES / VEC_WIDTH;
    return depth_of_terms(source, terms->x[quarter % 2][part], terms->y[quarter / 2][part]);
}

/* The same for one sample, which is dx, dy subpixels from the plane's origin. */
VEC_INLINE int32_t one_depth_at(const VrsSampleTests *tests, const VrsPrimitive *primitive, int32_t dx, int32_t dy) {
    const VrsPlane *plane = &primitive->depth;
    const float *range = tests->ranges[primitive->viewport];
    float depth =
        plane->at + (plane->dx * (1.0f / VRS_SUBPIXELS) * (float)dx + plane->dy * (1.0f / VRS_SUBPIXELS) * (float)dy);
    depth = depth > range[0] ? depth : range[0];
    depth = depth < range[1] ? depth : range[1];
    int32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return tests->depth_scale != 0 ? (int32_t)__builtin_rintf(depth * tests->depth_scale) : bits;
}

/* How far two drivers' depths of one primitive may lie apart: a few units, and its slope over a snapping error. */
VEC_INLINE float depth_slack(const VrsSampleTests *tests, const VrsPrimitive *primitive) {
    enum { UNITS = 32, UNITS_OF_16_BITS = 2, SNAPPING_SUBPIXELS = 4 };
    const VrsPlane *plane = &primitive->depth;
    float largest = plane->at;
    for (int n = 1; n < 3; n++) {
        const float x = (float)(primitive->x[n] - primitive->x[0]), y = (float)(primitive->y[n] - primitive->y[0]);
        const float depth = plane->at + (plane->dx * x + plane->dy * y) * (1.0f / VRS_SUBPIXELS);
        largest = depth > largest ? depth : largest;
    }
    const float dx = __builtin_fabsf(plane->dx), dy = __builtin_fabsf(plane->dy), scale = tests->depth_scale;
    const float slope = (dx > dy ? dx : dy) * ((float)SNAPPING_SUBPIXELS / VRS_SUBPIXELS);
    if (scale == 0)
        return slope + UNITS * 0x1p-23f * (largest < 1 ? largest : 1);
    return slope * scale + (float)(scale == UINT16_MAX ? UNITS_OF_16_BITS : UNITS);
}

/* `stored` where `depth` is nearly that, and `depth` elsewhere. */
VEC_INLINE vi snap_depth(const VrsSampleTests *tests, const VrsPrimitive *primitive, vi depth, vi stored) {
    const vf gap = tests->depth_scale != 0 ? vf_from_int(depth - stored) : (vf)depth - (vf)stored;
    return vi_select(vi_lt((vi)vf_splat(depth_slack(tests, primitive) * tests->nearly_equal), (vi)gap & INT32_MAX),
                     depth, stored);
}

VEC_INLINE vi stencil_after(VrsStencilOp op, vi stored, vi reference) {
    switch (op) {
    case VRS_STENCIL_ZERO: return vi_splat(0);
    case VRS_STENCIL_REPLACE: return reference;
    case VRS_STENCIL_INCREMENT_AND_CLAMP: return vi_min(stored + 1, vi_splat(UINT8_MAX));
    case VRS_STENCIL_DECREMENT_AND_CLAMP: return vi_max(stored - 1, vi_splat(0));
    case VRS_STENCIL_INVERT: return ~stored;
    case VRS_STENCIL_INCREMENT_AND_WRAP: return stored + 1;
    case VRS_STENCIL_DECREMENT_AND_WRAP: return stored - 1;
    default: return stored;
    }
}

/* Returns those of `alive` that pass the stencil test. */
VEC_INLINE vm test_stencil(const VrsStencilFace *face, uint32_t *words, vi reference, vm alive, vm depth_passed) {
    vi stored = vi_load(words);
    vm passed = passes(comparison_of(face->compare), reference & face->compare_mask, stored & face->compare_mask);
    vi after_pass = vi_select(depth_passed, stencil_after(face->pass, stored, reference),
                              stencil_after(face->depth_fail, stored, reference));
    vi after = vi_select(passed, after_pass, stencil_after(face->fail, stored, reference));
    vi_store_masked(words, alive, (after & face->write_mask) | (stored & ~face->write_mask));
    return alive & passed;
}

/* All tests in the specification's order. Returns those of `alive` that pass. */
VEC_INLINE vm test_samples(const VrsCoverJob *job, const VrsPrimitive *primitive, const VrsStencilFace *face,
                           uint32_t block, uint32_t sample, int lane, vi depth, vi reference, vm alive) {
    const VrsSampleTests *tests = job->tests;
    vm depth_passed = alive;
    if (tests->depth || tests->bounds) {
        vi stored = vi_load(vrs_block_words(&job->depth, block, sample) + lane);
        if (tests->bounds)
            alive &= vm_not(vi_lt(stored, vi_splat(tests->bounds_range[0])) |
                            vi_lt(vi_splat(tests->bounds_range[1]), stored));
        if (__builtin_expect(tests->nearly_equal, false))
            depth = snap_depth(tests, primitive, depth, stored);
        depth_passed = passes(comparison_of(tests->depth_compare), depth, stored);
    }
    if (tests->stencil)
        alive =
            test_stencil(face, vrs_block_words(&job->stencil, block, sample) + lane, reference, alive, depth_passed);
    alive &= depth_passed;
    if (tests->writes_depth)
        vi_store_masked(vrs_block_words(&job->depth, block, sample) + lane, alive, depth);
    return alive;
}
