/* The depth bounds, stencil and depth tests of one sample, where an operand or the fragment itself is in doubt. */
#pragma once
#include "raster/bounds/fragments.h"

/* Whether the stages have left the tests undone, or their writes. */
static inline bool vrs_tests_are_left(const VrsPlan *plan) {
    const VrsSampleTests *tests = &plan->tests;
    return (tests->depth || tests->bounds || tests->stencil) &&
           (!plan->tests_early || plan->early_tests.writes_depth != tests->writes_depth);
}

typedef struct VrsEnds {
    int32_t low, high;
} VrsEnds;

typedef struct VrsPassing {
    bool may, must;
} VrsPassing;

static inline VrsEnds vrs_hull_of_ends(VrsEnds a, VrsEnds b) {
    return (VrsEnds){VRS_MIN(a.low, b.low), VRS_MAX(a.high, b.high)};
}

/* One sample of each pixel of a block, for one primitive. */
typedef struct VrsTestedBlock {
    VrsBoundsThread *thread;
    const VrsSampleTests *tests;
    const VrsBlockWrite *write;
    const VrsPrimitive *primitive;
    const VrsBlockPositions *positions;
    uint32_t sample;
    const VrsDepthRange *range; /* if its ends are tested, and not the reference's depth */
} VrsTestedBlock;

static inline uint32_t vrs_doubts_in(const VrsTestedBlock *block, uint32_t index) {
    const VrsTileRanges *ranges = block->thread->ranges[index];
    const uint32_t place = block->write->block;
    return ranges && ranges->doubts
               ? vrs_block_bits(ranges->doubts[place / VRS_CELL_BLOCKS].samples[block->sample], place % VRS_CELL_BLOCKS)
               : 0;
}

static inline uint32_t *vrs_word_at(const VrsTestedBlock *block, const VrsPlanes *planes, uint32_t lane) {
    return vrs_block_words(planes, block->write->block, block->sample) + lane;
}

/* A part of an output of the pixel's fragment, or 0 if there is none. */
static inline uint32_t vrs_output_at(const VrsTestedBlock *block, uint32_t slot, VrsPart part, uint32_t lane) {
    const VrsRow *row = vrs_fragment_output(block->thread, slot, part);
    return row ? row->u[block->write->first_lane + block->write->lanes[lane]] : 0;
}

static inline bool vrs_tests_export(const VrsBoundsThread *thread, uint32_t slot) {
    return !(thread->batch->job->plan->linkage.fragment_traits & VRS_SHADER_EARLY_FRAGMENT_TESTS) &&
           vrs_fragment_output(thread, slot, VRS_PART_LOW);
}

/* As stored: what the shader exports; and that, or else the reference's own. */
VrsEnds vrs_exported_depth(const VrsTestedBlock *block, uint32_t lane);
VrsEnds vrs_tested_depth(const VrsTestedBlock *block, uint32_t lane);

/* All tests in the specification's order, with their writes. */
VrsPassing vrs_test_sample(const VrsTestedBlock *block, uint32_t lane, VrsPassing alive);
