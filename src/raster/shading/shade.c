#include "raster/shading/shade.h"

#include "raster/shading/colors.h"
#include "raster/shading/inputs.h"
#include "raster/shading/queries.h"
#include "simd/quad.h"

#include <string.h>

static const uint8_t NO_SHIFTS[VRS_BLOCK_LANES];

void vrs_fragments_init(VrsFragments *batch, VrsTile *tile) {
    memset(batch, 0, offsetof(VrsFragments, words));
    batch->tile = tile;
    batch->subpass = tile->subpass;
    batch->runs.words = batch->words;
}

static void show(VrsFragments *batch, VrsBatchStep step) {
    for (VrsObserver *observer = batch->subpass->observers; observer; observer = observer->next)
        if (observer->batch)
            observer->batch(observer, step, batch);
}

/* As many of the lowest samples as alpha asks for, to the nearest. */
static uint32_t alpha_coverage(float alpha, uint32_t samples) {
    return alpha > 0 ? (1u << (uint32_t)(VRS_MIN(alpha, 1) * (float)samples + 0.5f)) - 1 : 0;
}

/* Discarding and alpha to coverage treat all pixels of a fragment alike. */
static void narrow_by_fragment(VrsFragments *batch) {
    const VrsMultisampleState *state = &batch->job->plan->state.output.multisample;
    const VrsRow *alpha = state->alpha_to_coverage ? vrs_output_row(batch, 3) : NULL;
    if (!alpha && !batch->shader.discarded)
        return;
    VrsRow varied;
    if (alpha && batch->subpass->hooks) {
        batch->subpass->hooks->coverage_alpha(batch, alpha, &varied);
        alpha = &varied;
    }
    VrsRow masks[2]; /* the second is for the kernel to read past the end */
    batch->subpass->output->fill(masks, 1, 0, ~(VrsLaneMask)0, UINT32_MAX);
    for (uint32_t lane = 0; alpha && lane < 4 * batch->quad_count; lane++)
        masks->u[lane] = alpha_coverage(alpha->f[lane], state->samples);
    batch->subpass->output->fill(masks, 1, 0, batch->shader.discarded, 0);
    for (uint32_t n = 0; n < batch->write_count; n++)
        batch->subpass->output->narrow(&batch->writes[n], state->samples, masks, NO_SHIFTS);
}

/* The shader's mask is one word. A device whose fragments can have more samples shades such a shader at 1x1. */
void vrs_narrow_by_sample_mask(const VrsFragments *batch, VrsBlockWrite *writes, const VrsRow *mask) {
    const VrsPlan *plan = batch->job->plan;
    const uint32_t samples = plan->samples;
    for (VrsBlockWrite *write = writes; write < writes + batch->write_count; write++) {
        uint8_t shifts[VRS_BLOCK_LANES];
        for (uint32_t lane = 0; lane < VRS_BLOCK_LANES; lane++)
            shifts[lane] = (uint8_t)(batch->subpass->sizes[write->size].pixel_order[lane] * samples % 32);
        batch->subpass->output->narrow(write, samples, mask, plan->density ? NO_SHIFTS : shifts);
    }
}

static void test_late(VrsFragments *batch) {
    const VrsPlan *plan = batch->job->plan;
    const VrsRow *depth = vrs_output_row(batch, VRS_SLOT_FRAG_DEPTH);
    const VrsRow *stencil = vrs_output_row(batch, VRS_SLOT_FRAG_STENCIL_REF);
    const bool per_fragment = plan->density || plan->coarse_depth;
    VrsCoverJob job = vrs_cover_job(batch->tile, plan, &plan->tests);
    for (VrsBlockWrite *write = batch->writes; write < batch->writes + batch->write_count; write++) {
        job.positions = plan->pattern->samples[per_fragment ? write->size : 0];
        batch->subpass->cover->test_write(&job, batch->runs.items[write->run].primitive, write, depth, stencil);
    }
}

static bool run_shader(VrsFragments *batch) {
    const VrsJob *job = batch->job;
    VRS_ASSERT(batch->live && !(batch->live & ~vrs_first_lanes(4 * batch->quad_count)));
    VRS_ASSERT(job->plan->linkage.row_count < batch->tile->worker->row_count);
    batch->shader.rows = batch->tile->worker->rows;
    batch->shader.uniforms = job->uniforms[VRS_STAGE_FRAGMENT];
    batch->shader.lanes =
        job->plan->linkage.fragment_traits & VRS_SHADER_USES_QUADS ? vrs_whole_quads(batch->live) : batch->live;
    batch->shader.helpers = batch->shader.lanes & ~batch->live;
    batch->shader.discarded = 0;
    if (batch->subpass->hooks)
        batch->subpass->hooks->inputs(batch);
    vrs_fill_inputs(batch);
    show(batch, VRS_BATCH_FILLED);
    return job->plan->only_fills || vrs_program_run(job->draw.stages[VRS_STAGE_FRAGMENT], &batch->shader) ||
           vrs_give_up(batch->tile->worker->subpass, VRS_ENDLESS_SHADER, job->number);
}

static void finish_batch(VrsFragments *batch) {
    const VrsPlan *plan = batch->job->plan;
    show(batch, VRS_BATCH_SHADED);
    if (plan->narrows) {
        const VrsRow *mask = vrs_output_row(batch, VRS_SLOT_SAMPLE_MASK);
        if (mask)
            vrs_narrow_by_sample_mask(batch, batch->writes, mask);
        narrow_by_fragment(batch);
    }
    show(batch, VRS_BATCH_MASKED);
    if (plan->tests_late)
        test_late(batch);
    show(batch, VRS_BATCH_TESTED);
    if (plan->counted)
        vrs_count_batch(batch);
    vrs_write_colors(batch);
}

void vrs_shade_fragments(VrsFragments *batch) {
    if (!batch->quad_count)
        return;
    if (!vrs_has_failed(batch->subpass) && run_shader(batch))
        finish_batch(batch);
    batch->quad_count = batch->runs.count = batch->write_count = 0;
    batch->live = 0;
}
