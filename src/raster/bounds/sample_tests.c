#include "raster/bounds/sample_tests.h"

#include "raster/bounds/planes.h"
#include "simd/cover_tests.h"

#include <math.h>

static VrsEnds stored_at(const VrsTestedBlock *block, uint32_t index, uint32_t lane) {
    const VrsPlanes *own = &block->thread->tile->planes[index], *tested = block->thread->ranges[index]->tested;
    const bool is_in_doubt = vrs_doubts_in(block, index) >> lane & 1;
    return (VrsEnds){(int32_t)*vrs_word_at(block, is_in_doubt ? &tested[0] : own, lane),
                     (int32_t)*vrs_word_at(block, is_in_doubt ? &tested[1] : own, lane)};
}

static void store_at(const VrsTestedBlock *block, uint32_t index, uint32_t lane, VrsEnds ends) {
    const VrsPassBounds *pass = block->thread->pass;
    VrsTileRanges *ranges = block->thread->ranges[index];
    if (vrs_tests_are_left(block->thread->batch->job->plan))
        *vrs_word_at(block, &block->thread->tile->planes[index], lane) =
            (uint32_t)(pass->compare == VRS_PASS_GREATER ? ends.low : ends.high);
    if (ends.low == ends.high ? !ranges->doubts : !vrs_make_doubts(pass, ranges))
        return;
    const uint32_t place = block->write->block, bit = place % VRS_CELL_BLOCKS * VRS_BLOCK_LANES + lane;
    VrsLaneMask *doubts = &ranges->doubts[place / VRS_CELL_BLOCKS].samples[block->sample];
    *doubts = (*doubts & ~((VrsLaneMask)1 << bit)) | (VrsLaneMask)(ends.low != ends.high) << bit;
    *vrs_word_at(block, &ranges->tested[0], lane) = (uint32_t)ends.low;
    *vrs_word_at(block, &ranges->tested[1], lane) = (uint32_t)ends.high;
}

VrsEnds vrs_exported_depth(const VrsTestedBlock *block, uint32_t lane) {
    const float *limits = block->tests->ranges[block->primitive->viewport], scale = block->tests->depth_scale;
    const uint32_t words[2] = {vrs_output_at(block, VRS_SLOT_FRAG_DEPTH, VRS_PART_LOW, lane),
                               vrs_output_at(block, VRS_SLOT_FRAG_DEPTH, VRS_PART_HIGH, lane)};
    float ends[2];
    memcpy(ends, words, sizeof ends);
    const bool known =
        isfinite(ends[0]) && isfinite(ends[1]) && !vrs_output_at(block, VRS_SLOT_FRAG_DEPTH, VRS_PART_ORIGIN, lane);
    for (int n = 0; n < 2; n++)
        ends[n] = known ? VRS_CLAMP(ends[n], limits[0], limits[1]) + 0.0f : limits[n]; /* no -0 */
    VrsEnds stored;
    memcpy(&stored, ends, sizeof stored);
    return scale != 0 ? (VrsEnds){(int32_t)((double)ends[0] * scale), (int32_t)ceil((double)ends[1] * scale)} : stored;
}

VrsEnds vrs_tested_depth(const VrsTestedBlock *block, uint32_t lane) {
    enum { SUBPIXELS_PER_STEP = VRS_SUBPIXELS / VRS_SAMPLE_STEPS };
    if (vrs_tests_export(block->thread, VRS_SLOT_FRAG_DEPTH))
        return vrs_exported_depth(block, lane);
    if (block->range) {
        _Alignas(VrsRow) uint32_t ends[2][VRS_BLOCK_LANES] = {0};
        block->thread->pass->kernels->write_depth(block->range, block->positions, vrs_block_x(block->write->block),
                                                  vrs_block_y(block->write->block), 1u << lane, 1u << lane, ends[0],
                                                  ends[1]);
        return (VrsEnds){(int32_t)ends[0][lane], (int32_t)ends[1][lane]};
    }
    const VrsTile *tile = block->thread->tile;
    const int32_t x = (tile->x + (int32_t)vrs_block_x(block->write->block)) * VRS_SUBPIXELS;
    const int32_t y = (tile->y + (int32_t)vrs_block_y(block->write->block)) * VRS_SUBPIXELS;
    const int32_t depth = one_depth_at(block->tests, block->primitive,
                                       x + block->positions->x[lane] * SUBPIXELS_PER_STEP - block->primitive->x[0],
                                       y + block->positions->y[lane] * SUBPIXELS_PER_STEP - block->primitive->y[0]);
    return (VrsEnds){depth, depth};
}

static VrsPassing outcome_of(uint32_t compare, VrsEnds a, VrsEnds b) {
    const uint32_t relations = (a.low < b.high ? VRS_PASS_LESS : 0) | (a.high > b.low ? VRS_PASS_GREATER : 0) |
                               (a.low <= b.high && a.high >= b.low ? VRS_PASS_EQUAL : 0);
    return (VrsPassing){relations & compare, !(relations & ~compare)};
}

static int32_t snapped(const VrsTestedBlock *block, int32_t depth, int32_t stored) {
    return block->tests->nearly_equal ? snap_depth(block->tests, block->primitive, vi_splat(depth), vi_splat(stored))[0]
                                      : depth;
}

static VrsPassing test_depth(const VrsTestedBlock *block, VrsEnds depth, VrsEnds stored) {
    const VrsEnds near = {snapped(block, snapped(block, depth.low, stored.high), stored.low),
                          snapped(block, snapped(block, depth.high, stored.low), stored.high)};
    return outcome_of(block->tests->depth_compare, near, stored);
}

static VrsEnds masked(VrsEnds ends, int32_t mask) {
    return ends.low == ends.high ? (VrsEnds){ends.low & mask, ends.low & mask}
           : mask == UINT8_MAX   ? ends
                                 : (VrsEnds){0, mask};
}

static VrsEnds after_stencil_op(const VrsStencilFace *face, VrsStencilOp op, VrsEnds stored, VrsEnds reference) {
    const bool replaces = face->write_mask == UINT8_MAX && (op == VRS_STENCIL_ZERO || op == VRS_STENCIL_REPLACE);
    if (op == VRS_STENCIL_KEEP || !face->write_mask)
        return stored;
    if (replaces)
        return op == VRS_STENCIL_ZERO ? (VrsEnds){0, 0} : reference;
    if (op == VRS_STENCIL_REPLACE && reference.low != reference.high)
        return (VrsEnds){0, UINT8_MAX};
    VrsEnds after = {UINT8_MAX, 0};
    for (int32_t value = stored.low; value <= stored.high && after.high - after.low < UINT8_MAX; value++) {
        const int32_t changed = stencil_after(op, vi_splat(value), vi_splat(reference.low))[0];
        const int32_t written = (changed & face->write_mask) | (value & ~face->write_mask);
        after = vrs_hull_of_ends(after, (VrsEnds){written, written});
    }
    return after;
}

static VrsEnds reference_of(const VrsTestedBlock *block, const VrsStencilFace *face, uint32_t lane) {
    if (!vrs_tests_export(block->thread, VRS_SLOT_FRAG_STENCIL_REF))
        return (VrsEnds){face->reference, face->reference};
    const uint32_t low = vrs_output_at(block, VRS_SLOT_FRAG_STENCIL_REF, VRS_PART_LOW, lane);
    const uint32_t high = vrs_output_at(block, VRS_SLOT_FRAG_STENCIL_REF, VRS_PART_HIGH, lane);
    const bool wraps =
        (low ^ high) > UINT8_MAX || vrs_output_at(block, VRS_SLOT_FRAG_STENCIL_REF, VRS_PART_ORIGIN, lane);
    return wraps ? (VrsEnds){0, UINT8_MAX} : (VrsEnds){(int32_t)(low & UINT8_MAX), (int32_t)(high & UINT8_MAX)};
}

static VrsPassing test_stencil_ends(const VrsTestedBlock *block, uint32_t lane, VrsPassing alive, VrsPassing depth) {
    const VrsStencilFace *face = &block->tests->faces[block->primitive->front_facing];
    const VrsEnds stored = stored_at(block, VRS_STENCIL_INDEX, lane), reference = reference_of(block, face, lane);
    const VrsPassing own =
        outcome_of(face->compare, masked(reference, face->compare_mask), masked(stored, face->compare_mask));
    const struct {
        bool may_happen;
        VrsStencilOp op;
    } cases[] = {{!alive.must, VRS_STENCIL_KEEP},
                 {alive.may && !own.must, face->fail},
                 {alive.may && own.may && !depth.must, face->depth_fail},
                 {alive.may && own.may && depth.may, face->pass}};
    VrsEnds after = {UINT8_MAX, 0};
    for (size_t n = 0; n < VRS_COUNT(cases); n++)
        if (cases[n].may_happen)
            after = vrs_hull_of_ends(after, after_stencil_op(face, cases[n].op, stored, reference));
    store_at(block, VRS_STENCIL_INDEX, lane, after);
    const VrsPlanes *origins = &block->thread->ranges[VRS_STENCIL_INDEX]->origins;
    if (origins->rows && after.low == after.high)
        vrs_store_origin(vrs_word_at(block, origins, lane), (VrsSampleOrigin){0});
    return own;
}

static VrsPassing both(VrsPassing a, VrsPassing b) {
    return (VrsPassing){a.may && b.may, a.must && b.must};
}

VrsPassing vrs_test_sample(const VrsTestedBlock *block, uint32_t lane, VrsPassing alive) {
    const VrsSampleTests *tests = block->tests;
    const VrsEnds stored = tests->depth || tests->bounds ? stored_at(block, VRS_DEPTH_INDEX, lane) : (VrsEnds){0};
    const VrsEnds depth = tests->depth ? vrs_tested_depth(block, lane) : (VrsEnds){0};
    const int32_t *limits = tests->bounds_range;
    if (tests->bounds)
        alive = both(alive, (VrsPassing){stored.high >= limits[0] && stored.low <= limits[1],
                                         stored.low >= limits[0] && stored.high <= limits[1]});
    const VrsPassing passes_depth = tests->depth ? test_depth(block, depth, stored) : (VrsPassing){true, true};
    if (tests->stencil && vrs_tests_are_left(block->thread->batch->job->plan))
        alive = both(alive, test_stencil_ends(block, lane, alive, passes_depth));
    alive = both(alive, passes_depth);
    if (tests->writes_depth && alive.may)
        store_at(block, VRS_DEPTH_INDEX, lane, alive.must ? depth : vrs_hull_of_ends(depth, stored));
    return alive;
}
