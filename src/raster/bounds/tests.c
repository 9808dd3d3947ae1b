#include "raster/bounds/tests.h"

#include "raster/bounds/planes.h"
#include "raster/bounds/primitives.h"
#include "raster/bounds/sample_tests.h"

/* VRS_PASS_LESS or VRS_PASS_GREATER for a test that passes on one side only, and else 0. */
static uint32_t side_of(uint32_t compare) {
    const uint32_t sides = compare & (VRS_PASS_LESS | VRS_PASS_GREATER);
    return sides == (VRS_PASS_LESS | VRS_PASS_GREATER) ? 0 : sides;
}

void vrs_plan_tests_with_bounds(VrsPassBounds *pass, VrsPlan *plan) {
    const VrsSampleTests *tests = &plan->tests;
    const uint32_t side = side_of(tests->depth_compare);
    const bool tests_ends = pass->request.tests_depth_ends && tests->depth;
    const bool can_doubt =
        tests_ends ||
        (plan->tests_late && (plan->narrows || plan->linkage.fragment_traits & VRS_SHADER_HAS_DEPTH_OUTPUT));
    if (can_doubt && tests->writes_depth && !pass->doubts_depth) {
        pass->doubts_depth = true;
        pass->compare = side;
    }
    pass->doubts_stencil |= tests->stencil && (can_doubt || pass->doubts_depth);
    const bool may_miss =
        tests->bounds || (tests->depth_compare != VRS_PASS_ALWAYS && (!side || side != pass->compare));
    if (tests_ends || (pass->doubts_depth && may_miss) || (pass->doubts_stencil && tests->stencil)) {
        pass->doubts_depth |= tests->writes_depth;
        plan->tests_early = false;
        plan->path = VRS_PATH_ORDERED;
        plan->shades = true;
    }
    plan->tests_late = false;
}

static void write_exported_depth(const VrsTestedBlock *block, const VrsTileRanges *ranges, uint32_t sure,
                                 uint32_t possible) {
    VRS_EACH_BIT(lane, possible) {
        uint32_t *low = vrs_word_at(block, &ranges->low, (uint32_t)lane);
        uint32_t *high = vrs_word_at(block, &ranges->high, (uint32_t)lane);
        const uint32_t origin = vrs_output_at(block, VRS_SLOT_FRAG_DEPTH, VRS_PART_ORIGIN, (uint32_t)lane);
        VrsEnds ends = vrs_exported_depth(block, (uint32_t)lane);
        if (!(sure >> lane & 1))
            ends = vrs_hull_of_ends(ends, (VrsEnds){(int32_t)*low, (int32_t)*high});
        *low = (uint32_t)ends.low;
        *high = (uint32_t)ends.high;
        if (origin && vrs_make_origins(block->thread->pass, block->thread->ranges[VRS_DEPTH_INDEX]))
            vrs_store_origin(vrs_word_at(block, &ranges->origins, (uint32_t)lane),
                             vrs_sample_origin(block->thread, origin, 1));
    }
}

static void write_depth(const VrsTestedBlock *block, const VrsDepthRange *range, uint32_t sure, uint32_t possible) {
    const VrsBoundsThread *thread = block->thread;
    const VrsTileRanges *ranges = thread->ranges[VRS_DEPTH_INDEX];
    VRS_EACH_BIT(lane, ranges->origins.rows ? sure : 0) {
        vrs_store_origin(vrs_word_at(block, &ranges->origins, (uint32_t)lane), (VrsSampleOrigin){0});
    }
    if (vrs_tests_export(thread, VRS_SLOT_FRAG_DEPTH)) {
        write_exported_depth(block, ranges, sure, possible);
        return;
    }
    /* A depth that was taken as equal to the stored one has left that, and on a device either may stay. */
    VRS_EACH_BIT(lane, block->tests->nearly_equal ? sure : 0) {
        const uint32_t stored = *vrs_word_at(block, &thread->tile->planes[VRS_DEPTH_INDEX], (uint32_t)lane);
        sure &= ~((uint32_t)((int32_t)stored != vrs_tested_depth(block, (uint32_t)lane).low) << lane);
    }
    uint32_t *low = vrs_word_at(block, &ranges->low, 0), *high = vrs_word_at(block, &ranges->high, 0);
    thread->pass->kernels->write_depth(range, block->positions, vrs_block_x(block->write->block),
                                       vrs_block_y(block->write->block), sure, possible, low, high);
}

/* The samples that the kernel cannot test: all that is not certain. */
static uint32_t uncertain_samples(const VrsTestedBlock *block, uint32_t sure, uint32_t possible) {
    const VrsSampleTests *tests = block->tests;
    if (block->range || vrs_tests_export(block->thread, VRS_SLOT_FRAG_DEPTH) ||
        vrs_tests_export(block->thread, VRS_SLOT_FRAG_STENCIL_REF))
        return possible;
    return possible & (~sure | (tests->depth || tests->bounds ? vrs_doubts_in(block, VRS_DEPTH_INDEX) : 0) |
                       (tests->stencil ? vrs_doubts_in(block, VRS_STENCIL_INDEX) : 0));
}

static void test_write(VrsBoundsThread *thread, uint32_t index, const VrsDepthRange *range, bool has_ends) {
    VrsFragments *batch = thread->batch;
    const VrsPlan *plan = batch->job->plan;
    const VrsBlockWrite *write = &batch->writes[index];
    const bool late = vrs_tests_are_left(plan);
    const bool after_shader = late && !(plan->linkage.fragment_traits & VRS_SHADER_EARLY_FRAGMENT_TESTS);
    VrsBlockWrite possible = after_shader ? thread->possible[index] : *write;
    VrsBlockWrite sure = after_shader ? thread->sure[index] : *write, certain = sure;
    VrsCoverJob job = vrs_cover_job(batch->tile, plan, &plan->tests);
    job.positions = plan->pattern->samples[plan->density || plan->coarse_depth ? write->size : 0];
    VrsTestedBlock block = {thread, &plan->tests, write, batch->runs.items[write->run].primitive,
                            .range = thread->pass->request.tests_depth_ends ? range : NULL};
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
            const VrsPassing outcome =
                vrs_test_sample(&block, (uint32_t)lane, (VrsPassing){true, sure.samples[block.sample] >> lane & 1});
            may |= (uint32_t)outcome.may << lane;
            must |= (uint32_t)outcome.must << lane;
        }
        if (has_ends && may)
            write_depth(&block, range, must, may);
        thread->possible[index].samples[block.sample] &= (uint16_t)may;
        thread->sure[index].samples[block.sample] &= (uint16_t)must;
    }
}

bool vrs_test_with_bounds(VrsBoundsThread *thread) {
    const VrsFragments *batch = thread->batch;
    const VrsPlan *plan = batch->job->plan;
    const VrsTileRanges *depth = thread->ranges[VRS_DEPTH_INDEX];
    const bool has_ends = plan->tests.writes_depth && depth->low.rows;
    if (!has_ends && !vrs_tests_are_left(plan) && !(plan->tests.depth && depth->doubts))
        return true;
    const bool has_range = has_ends || (thread->pass->request.tests_depth_ends && plan->tests.depth);
    VrsDepthRange range;
    for (uint32_t n = 0; n < batch->write_count; n++) {
        if (has_range && (!n || batch->writes[n].run != batch->writes[n - 1].run))
            range = vrs_depth_range(thread, batch->writes[n].run);
        test_write(thread, n, has_range ? &range : NULL, has_ends);
    }
    return !vrs_has_failed(batch->subpass);
}
