/* What can be said of a primitive for all cells of a tile at once. Part of cover_kernels.c. */
#pragma once
#include "simd/cover_tests.h"

/* Columns `left` to `right` of rows `top` to `bottom`. */
VEC_INLINE VrsCellSet cells_in_box(int32_t left, int32_t top, int32_t right, int32_t bottom) {
    const VrsCellSet first_column = 0x0101010101010101;
    const VrsCellSet from_top = first_column << (top * VRS_CELLS_ACROSS);
    const VrsCellSet to_bottom = first_column >> (VRS_CELLS_ACROSS - 1 - bottom) * VRS_CELLS_ACROSS;
    return (from_top & to_bottom) * ((2u << right) - (1u << left));
}

/* 0 if nearer is less and -1 if it is greater, so that depth ^ flip always rises with distance. */
VEC_INLINE int32_t depth_flip(const VrsSampleTests *tests) {
    return tests->depth_compare & VRS_PASS_GREATER ? -1 : 0;
}

VEC_INLINE bool can_hide(const VrsSampleTests *tests) {
    return tests->depth && ~tests->depth_compare & (VRS_PASS_LESS | VRS_PASS_GREATER);
}

static void find_farthest_depths(const VrsCoverJob *job) {
    VrsFarthestDepths *cells = job->farthest;
    const int32_t flip = depth_flip(job->tests);
    VRS_EACH_BIT(cell, cells->flip == flip ? ~cells->known : ~(VrsCellSet)0) {
        const uint32_t *words = vrs_cell_rows(&job->depth, (uint32_t)cell, 0)->u;
        vi lanes = vi_splat(INT32_MIN);
        for (uint32_t n = 0; n < job->samples * VRS_LANES; n += VEC_WIDTH)
            lanes = vi_max(lanes, vi_load(words + n) ^ flip);
        int32_t each[VEC_WIDTH], farthest = INT32_MIN;
        vi_store(each, lanes);
        for (int n = 0; n < VEC_WIDTH; n++)
            farthest = each[n] > farthest ? each[n] : farthest;
        cells->depths.i[cell] = farthest;
    }
    cells->flip = flip;
    cells->known = ~(VrsCellSet)0;
}

/* Each step of the plane's evaluation is monotonic, rounding included, so no sample is nearer than a corner of the
 * primitive's bounds. */
VEC_INLINE VrsCellSet unhidden_cells(const VrsCoverJob *job, const VrsPrimitive *primitive) {
    const int32_t flip = job->farthest->flip;
    const int32_t x = (primitive->depth.dx < 0) != (flip < 0) ? primitive->right + 1 : primitive->left;
    const int32_t y = (primitive->depth.dy < 0) != (flip < 0) ? primitive->bottom + 1 : primitive->top;
    const int32_t nearest = flip ^ one_depth_at(job->tests, primitive, x * VRS_SUBPIXELS - primitive->x[0],
                                                y * VRS_SUBPIXELS - primitive->y[0]);
    VrsCellSet hidden = 0;
#pragma GCC unroll 8
    for (int cell = 0; cell < VRS_TILE_CELLS; cell += VEC_WIDTH)
        hidden |= (VrsCellSet)vm_bits(vi_lt(vi_load(job->farthest->depths.i + cell), vi_splat(nearest))) << cell;
    return ~hidden;
}
