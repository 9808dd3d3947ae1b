#include "raster/bounds/tests.h"

#include "raster/bounds/fragments.h"
#include "raster/bounds/planes.h"
#include "raster/bounds/primitives.h"
#include "simd/cover_tests.h"

#include <math.h>

/* VRS_PASS_LESS or VRS_PASS_GREATER for a test that passes on one side only, and else 0. */
static uint32_t side_of(uint32_t compare) {
    const uint32_t sides = compare & (VRS_PASS_LESS | VRS_PASS_GREATER);
    return sides == (VRS_PASS_LESS | VRS_PASS_GREATER) ? 0 : sides;
}

void vrs_plan_tests_with_bounds(VrsPassBounds *pass, VrsPlan *plan) {
    const VrsSampleTests *tests = &plan->tests;
    const uint32_t side = side_of(tests->depth_compare);
    const bool can_doubt =
        plan->tests_late && (plan->narrows || plan->linkage.fragment_traits & VRS_SHADER_HAS_DEPTH_OUTPUT);
    if (can_doubt && tests->writes_depth && !pass->doubts_depth) {
        pass->doubts_depth = true;
        pass->compare = side;
    }
    pass->doubts_stencil |= tests->stencil && (can_doubt || pass->doubts_depth);
    const bool may_miss =
        tests->bounds || (tests->depth_compare != VRS_PASS_ALWAYS && (!side || side != pass->compare));
    if ((pass->doubts_depth && may_miss) || (pass->doubts_stencil && tests->stencil)) {
        pass->doubts_depth |= tests->writes_depth;
        plan->tests_early = false;
        plan->path = VRS_PATH_ORDERED;
        plan->shades = true;
    }
    plan->tests_late = false;
}

/* Whether the stages have left the tests undone, or their writes. */
static bool is_late(const VrsPlan *plan) {
    const VrsSampleTests *tests = &plan->tests;
    return (tests->depth || tests->bounds || tests->stencil) &&
           (!plan->tests_early || plan->early_tests.writes_depth != tests->writes_depth);
}

typedef struct Ends {
    int32_t low, high;
} Ends;

typedef struct Outcome {
    bool may, must;
} Outcome;

static Ends hull(Ends a, Ends b) {
    return (Ends){VRS_MIN(a.low, b.low), VRS_MAX(a.high, b.high)};
}

/* One sample of each pixel of a block, for one primitive. */
typedef struct Block {
    VrsBoundsThread *thread;
    const VrsSampleTests *tests;
    const VrsBlockWrite *write;
    const VrsPrimitive *primitive;
    const VrsBlockPositions *positions;
    uint32_t sample;
} Block;

static uint32_t doubts_in(const Block *block, uint32_t index) {
    const VrsTileRanges *ranges = block->thread->ranges[index];
    const uint32_t place = block->write->block;
    return ranges && ranges->doubts
               ? vrs_block_bits(ranges->doubts[place / VRS_CELL_BLOCKS].samples[block->sample], place % VRS_CELL_BLOCKS)
               : 0;
}

static uint32_t *word_at(const Block *block, const VrsPlanes *planes, uint32_t lane) {
    return vrs_block_words(planes, block->write->block, block->sample) + lane;
}

static Ends stored_at(const Block *block, uint32_t index, uint32_t lane) {
    const VrsPlanes *own = &block->thread->tile->planes[index], *tested = block->thread->ranges[index]->tested;
    const bool is_in_doubt = doubts_in(block, index) >> lane & 1;
    return (Ends){(int32_t)*word_at(block, is_in_doubt ? &tested[0] : own, lane),
                  (int32_t)*word_at(block, is_in_doubt ? &tested[1] : own, lane)};
}

static void store_at(const Block *block, uint32_t index, uint32_t lane, Ends ends) {
    const VrsPassBounds *pass = block->thread->pass;
    VrsTileRanges *ranges = block->thread->ranges[index];
    if (is_late(block->thread->batch->job->plan))
        *word_at(block, &block->thread->tile->planes[index], lane) =
            (uint32_t)(pass->compare == VRS_PASS_GREATER ? ends.low : ends.high);
    if (ends.low == ends.high ? !ranges->doubts : !vrs_make_doubts(pass, ranges))
        return;
    const uint32_t place = block->write->block, bit = place % VRS_CELL_BLOCKS * VRS_BLOCK_LANES + lane;
    VrsLaneMask *doubts = &ranges->doubts[place / VRS_CELL_BLOCKS].samples[block->sample];
    *doubts = (*doubts & ~((VrsLaneMask)1 << bit)) | (VrsLaneMask)(ends.low != ends.high) << bit;
    *word_at(block, &ranges->tested[0], lane) = (uint32_t)ends.low;
    *word_at(block, &ranges->tested[1], lane) = (uint32_t)ends.high;
}

/* A part of an output of the pixel's fragment, or 0 if there is none. */
static uint32_t output_at(const Block *block, uint32_t slot, VrsPart part, uint32_t lane) {
    const VrsRow *row = vrs_fragment_output(block->thread, slot, part);
    return row ? row->u[block->write->first_lane + block->write->lanes[lane]] : 0;
}

static bool exports(const VrsBoundsThread *thread, uint32_t slot) {
    return !(thread->batch->job->plan->linkage.fragment_traits & VRS_SHADER_EARLY_FRAGMENT_TESTS) &&
           vrs_fragment_output(thread, slot, VRS_PART_LOW);
}

static Ends exported_depth(const Block *block, uint32_t lane) {
    const float *limits = block->tests->ranges[block->primitive->viewport], scale = block->tests->depth_scale;
    const uint32_t words[2] = {output_at(block, VRS_SLOT_FRAG_DEPTH, VRS_PART_LOW, lane),
                               output_at(block, VRS_SLOT_FRAG_DEPTH, VRS_PART_HIGH, lane)};
    float ends[2];
    memcpy(ends, words, sizeof ends);
    const bool known =
        isfinite(ends[0]) && isfinite(ends[1]) && !output_at(block, VRS_SLOT_FRAG_DEPTH, VRS_PART_ORIGIN, lane);
    for (int n = 0; n < 2; n++)
        ends[n] = known ? VRS_CLAMP(ends[n], limits[0], limits[1]) : limits[n];
    Ends stored;
    memcpy(&stored, ends, sizeof stored);
    return scale != 0 ? (Ends){(int32_t)(ends[0] * scale), (int32_t)ceilf(ends[1] * scale)} : stored;
}

static Ends depth_of(const Block *block, uint32_t lane) {
    enum { SUBPIXELS_PER_STEP = VRS_SUBPIXELS / VRS_SAMPLE_STEPS };
    if (exports(block->thread, VRS_SLOT_FRAG_DEPTH))
        return exported_depth(block, lane);
    const VrsTile *tile = block->thread->tile;
    const int32_t x = (tile->x + (int32_t)vrs_block_x(block->write->block)) * VRS_SUBPIXELS;
    const int32_t y = (tile->y + (int32_t)vrs_block_y(block->write->block)) * VRS_SUBPIXELS;
    const int32_t depth = one_depth_at(block->tests, block->primitive,
                                       x + block->positions->x[lane] * SUBPIXELS_PER_STEP - block->primitive->x[0],
                                       y + block->positions->y[lane] * SUBPIXELS_PER_STEP - block->primitive->y[0]);
    return (Ends){depth, depth};
}

static Outcome outcome_of(uint32_t compare, Ends a, Ends b) {
    const uint32_t relations = (a.low < b.high ? VRS_PASS_LESS : 0) | (a.high > b.low ? VRS_PASS_GREATER : 0) |
                               (a.low <= b.high && a.high >= b.low ? VRS_PASS_EQUAL : 0);
    return (Outcome){relations & compare, !(relations & ~compare)};
}

static int32_t snapped(const Block *block, int32_t depth, int32_t stored) {
    return block->tests->nearly_equal ? snap_depth(block->tests, block->primitive, vi_splat(depth), vi_splat(stored))[0]
                                      : depth;
}

static Outcome test_depth(const Block *block, Ends depth, Ends stored) {
    const Ends near = {snapped(block, snapped(block, depth.low, stored.high), stored.low),
                       snapped(block, snapped(block, depth.high, stored.low), stored.high)};
    return outcome_of(block->tests->depth_compare, near, stored);
}

static Ends masked(Ends ends, int32_t mask) {
    return ends.low == ends.high ? (Ends){ends.low & mask, ends.low & mask}
           : mask == UINT8_MAX   ? ends
                                 : (Ends){0, mask};
}

static Ends after_stencil_op(const VrsStencilFace *face, VrsStencilOp op, Ends stored, Ends reference) {
    const bool replaces = face->write_mask == UINT8_MAX && (op == VRS_STENCIL_ZERO || op == VRS_STENCIL_REPLACE);
    if (op == VRS_STENCIL_KEEP || !face->write_mask)
        return stored;
    if (replaces)
        return op == VRS_STENCIL_ZERO ? (Ends){0, 0} : reference;
    if (op == VRS_STENCIL_REPLACE && reference.low != reference.high)
        return (Ends){0, UINT8_MAX};
    Ends after = {UINT8_MAX, 0};
    for (int32_t value = stored.low; value <= stored.high && after.high - after.low < UINT8_MAX; value++) {
        const int32_t changed = stencil_after(op, vi_splat(value), vi_splat(reference.low))[0];
        const int32_t written = (changed & face->write_mask) | (value & ~face->write_mask);
        after = hull(after, (Ends){written, written});
    }
    return after;
}

static Ends reference_of(const Block *block, const VrsStencilFace *face, uint32_t lane) {
    if (!exports(block->thread, VRS_SLOT_FRAG_STENCIL_REF))
        return (Ends){face->reference, face->reference};
    const uint32_t low = output_at(block, VRS_SLOT_FRAG_STENCIL_REF, VRS_PART_LOW, lane);
    const uint32_t high = output_at(block, VRS_SLOT_FRAG_STENCIL_REF, VRS_PART_HIGH, lane);
    const bool wraps = (low ^ high) > UINT8_MAX || output_at(block, VRS_SLOT_FRAG_STENCIL_REF, VRS_PART_ORIGIN, lane);
    return wraps ? (Ends){0, UINT8_MAX} : (Ends){(int32_t)(low & UINT8_MAX), (int32_t)(high & UINT8_MAX)};
}

static Outcome test_stencil_ends(const Block *block, uint32_t lane, Outcome alive, Outcome depth) {
    const VrsStencilFace *face = &block->tests->faces[block->primitive->front_facing];
    const Ends stored = stored_at(block, VRS_STENCIL_INDEX, lane), reference = reference_of(block, face, lane);
    const Outcome own =
        outcome_of(face->compare, masked(reference, face->compare_mask), masked(stored, face->compare_mask));
    const struct {
        bool may_happen;
        VrsStencilOp op;
    } cases[] = {{!alive.must, VRS_STENCIL_KEEP},
                 {alive.may && !own.must, face->fail},
                 {alive.may && own.may && !depth.must, face->depth_fail},
                 {alive.may && own.may && depth.may, face->pass}};
    Ends after = {UINT8_MAX, 0};
    for (size_t n = 0; n < VRS_COUNT(cases); n++)
        if (cases[n].may_happen)
            after = hull(after, after_stencil_op(face, cases[n].op, stored, reference));
    store_at(block, VRS_STENCIL_INDEX, lane, after);
    const VrsPlanes *origins = &block->thread->ranges[VRS_STENCIL_INDEX]->origins;
    if (origins->rows && after.low == after.high)
        vrs_store_origin(word_at(block, origins, lane), (VrsSampleOrigin){0});
    return own;
}

static Outcome both(Outcome a, Outcome b) {
    return (Outcome){a.may && b.may, a.must && b.must};
}

/* All tests in the specification's order, with their writes. */
static Outcome test_sample(const Block *block, uint32_t lane, Outcome alive) {
    const VrsSampleTests *tests = block->tests;
    const Ends stored = tests->depth || tests->bounds ? stored_at(block, VRS_DEPTH_INDEX, lane) : (Ends){0};
    const Ends depth = tests->depth ? depth_of(block, lane) : (Ends){0};
    const int32_t *limits = tests->bounds_range;
    if (tests->bounds)
        alive = both(alive, (Outcome){stored.high >= limits[0] && stored.low <= limits[1],
                                      stored.low >= limits[0] && stored.high <= limits[1]});
    const Outcome passes_depth = tests->depth ? test_depth(block, depth, stored) : (Outcome){true, true};
    if (tests->stencil && is_late(block->thread->batch->job->plan))
        alive = both(alive, test_stencil_ends(block, lane, alive, passes_depth));
    alive = both(alive, passes_depth);
    if (tests->writes_depth && alive.may)
        store_at(block, VRS_DEPTH_INDEX, lane, alive.must ? depth : hull(depth, stored));
    return alive;
}

static void write_exported_depth(const Block *block, const VrsTileRanges *ranges, uint32_t sure, uint32_t possible) {
    VRS_EACH_BIT(lane, possible) {
        uint32_t *low = word_at(block, &ranges->low, (uint32_t)lane);
        uint32_t *high = word_at(block, &ranges->high, (uint32_t)lane);
        const uint32_t origin = output_at(block, VRS_SLOT_FRAG_DEPTH, VRS_PART_ORIGIN, (uint32_t)lane);
        Ends ends = exported_depth(block, (uint32_t)lane);
        if (!(sure >> lane & 1))
            ends = hull(ends, (Ends){(int32_t)*low, (int32_t)*high});
        *low = (uint32_t)ends.low;
        *high = (uint32_t)ends.high;
        if (origin && vrs_make_origins(block->thread->pass, block->thread->ranges[VRS_DEPTH_INDEX]))
            vrs_store_origin(word_at(block, &ranges->origins, (uint32_t)lane),
                             vrs_sample_origin(block->thread, origin, 1));
    }
}

static void write_depth(const Block *block, const VrsDepthRange *range, uint32_t sure, uint32_t possible) {
    const VrsBoundsThread *thread = block->thread;
    const VrsTileRanges *ranges = thread->ranges[VRS_DEPTH_INDEX];
    VRS_EACH_BIT(lane, ranges->origins.rows ? sure : 0) {
        vrs_store_origin(word_at(block, &ranges->origins, (uint32_t)lane), (VrsSampleOrigin){0});
    }
    if (exports(thread, VRS_SLOT_FRAG_DEPTH)) {
        write_exported_depth(block, ranges, sure, possible);
        return;
    }
    uint32_t *low = word_at(block, &ranges->low, 0), *high = word_at(block, &ranges->high, 0);
    thread->pass->kernels->write_depth(range, block->positions, vrs_block_x(block->write->block),
                                       vrs_block_y(block->write->block), sure, possible, low, high);
    /* A depth that was taken as equal to the stored one may have failed, and left that. */
    const uint32_t *own = word_at(block, &thread->tile->planes[VRS_DEPTH_INDEX], 0);
    VRS_EACH_BIT(lane, block->tests->nearly_equal ? possible : 0) {
        low[lane] = VRS_MIN(low[lane], own[lane]);
        high[lane] = VRS_MAX(high[lane], own[lane]);
    }
}

/* The samples that the kernel cannot test: all that is not certain. */
static uint32_t uncertain_samples(const Block *block, uint32_t sure, uint32_t possible) {
    const VrsSampleTests *tests = block->tests;
    if (exports(block->thread, VRS_SLOT_FRAG_DEPTH) || exports(block->thread, VRS_SLOT_FRAG_STENCIL_REF))
        return possible;
    return possible & (~sure | (tests->depth || tests->bounds ? doubts_in(block, VRS_DEPTH_INDEX) : 0) |
                       (tests->stencil ? doubts_in(block, VRS_STENCIL_INDEX) : 0));
}

static void test_write(VrsBoundsThread *thread, uint32_t index, const VrsDepthRange *range) {
    VrsFragments *batch = thread->batch;
    const VrsPlan *plan = batch->job->plan;
    VrsBlockWrite *write = &batch->writes[index];
    const bool late = is_late(plan);
    const bool after_shader = late && !(plan->linkage.fragment_traits & VRS_SHADER_EARLY_FRAGMENT_TESTS);
    VrsBlockWrite possible = after_shader ? thread->possible[index] : *write;
    VrsBlockWrite sure = after_shader ? thread->sure[index] : *write, certain = sure;
    VrsCoverJob job = vrs_cover_job(batch->tile, plan, &plan->tests);
    job.positions = plan->pattern->samples[plan->density || plan->coarse_depth ? write->size : 0];
    Block block = {thread, &plan->tests, write, batch->runs.items[write->run].primitive};
    uint32_t uncertain[VRS_MAX_SAMPLES];
    for (block.sample = 0; block.sample < plan->samples; block.sample++) {
        uncertain[block.sample] = uncertain_samples(&block, sure.samples[block.sample], possible.samples[block.sample]);
        certain.samples[block.sample] &= (uint16_t)~uncertain[block.sample];
    }
    if (late)
        batch->subpass->cover->test_write(&job, block.primitive, &certain, NULL, NULL);
    for (block.sample = 0; block.sample < plan->samples; block.sample++) {
        uint32_t may = certain.samples[block.sample], must = may;
        block.positions = &job.positions[block.sample];
        VRS_EACH_BIT(lane, uncertain[block.sample]) {
            const Outcome outcome =
                test_sample(&block, (uint32_t)lane, (Outcome){true, sure.samples[block.sample] >> lane & 1});
            may |= (uint32_t)outcome.may << lane;
            must |= (uint32_t)outcome.must << lane;
        }
        if (range && may)
            write_depth(&block, range, must, may);
        thread->possible[index].samples[block.sample] &= (uint16_t)may;
        thread->sure[index].samples[block.sample] &= (uint16_t)must;
        write->samples[block.sample] &= (uint16_t)may;
    }
}

bool vrs_test_with_bounds(VrsBoundsThread *thread) {
    const VrsFragments *batch = thread->batch;
    const VrsPlan *plan = batch->job->plan;
    const VrsTileRanges *depth = thread->ranges[VRS_DEPTH_INDEX];
    const bool has_ends = plan->tests.writes_depth && depth->low.rows;
    if (!has_ends && !is_late(plan) && !(plan->tests.depth && depth->doubts))
        return true;
    VrsDepthRange range;
    for (uint32_t n = 0; n < batch->write_count; n++) {
        if (has_ends && (!n || batch->writes[n].run != batch->writes[n - 1].run))
            range = vrs_depth_range(thread, batch->writes[n].run);
        test_write(thread, n, has_ends ? &range : NULL);
    }
    return !vrs_has_failed(batch->subpass);
}
