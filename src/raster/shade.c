/* A batch's way through the fragment shader and the operations after it, in the specification's order. */
#include "raster/choices.h"
#include "raster/trace.h"
#include "raster/variations.h"

static const uint8_t NO_SHIFTS[VRS_BLOCK_LANES];

/* As many of the lowest samples as alpha asks for, to the nearest. */
static uint32_t alpha_coverage(const VrsChoices *choices, float alpha, uint32_t samples) {
    if (choices && choices->partial_alpha && alpha > 0 && alpha < 1)
        alpha = choices->partial_alpha > 0;
    return alpha > 0 ? (1u << (uint32_t)(VRS_MIN(alpha, 1) * (float)samples + 0.5f)) - 1 : 0;
}

/* Discarding and alpha to coverage treat all pixels of a fragment alike. */
static void narrow_by_fragment(VrsTile *tile) {
    VrsFragments *batch = &tile->fragments;
    const VrsMultisampleState *state = &batch->job->plan->state.output.multisample;
    const VrsRow *alpha = state->alpha_to_coverage ? vrs_output_row(batch, 3) : NULL;
    if (!alpha && !batch->shader.discarded)
        return;
    VrsRow masks[2]; /* the second is for the kernel to read past the end */
    tile->subpass->output->fill(masks, 1, 0, ~(VrsLaneMask)0, UINT32_MAX);
    for (uint32_t lane = 0; alpha && lane < 4 * batch->quad_count; lane++)
        masks->u[lane] = alpha_coverage(tile->subpass->info.controls.choices, alpha->f[lane], state->samples);
    tile->subpass->output->fill(masks, 1, 0, batch->shader.discarded, 0);
    for (uint32_t n = 0; n < batch->write_count; n++)
        tile->subpass->output->narrow(&batch->writes[n], state->samples, masks, NO_SHIFTS);
}

/* The shader's mask is one word. A device whose fragments can have more samples shades such a shader at 1x1. */
static void narrow_by_sample_mask(VrsTile *tile, const VrsRow *mask) {
    VrsFragments *batch = &tile->fragments;
    const VrsPlan *plan = batch->job->plan;
    const uint32_t samples = plan->state.output.multisample.samples;
    for (VrsBlockWrite *write = batch->writes; write < batch->writes + batch->write_count; write++) {
        uint8_t shifts[VRS_BLOCK_LANES];
        for (uint32_t lane = 0; lane < VRS_BLOCK_LANES; lane++)
            shifts[lane] = (uint8_t)(tile->subpass->sizes[write->size].pixel_order[lane] * samples % 32);
        tile->subpass->output->narrow(write, samples, mask, plan->density ? NO_SHIFTS : shifts);
    }
}

static void test_late(VrsTile *tile) {
    VrsFragments *batch = &tile->fragments;
    const VrsPlan *plan = batch->job->plan;
    const VrsRow *depth = vrs_output_row(batch, VRS_SLOT_FRAG_DEPTH);
    const VrsRow *stencil = vrs_output_row(batch, VRS_SLOT_FRAG_STENCIL_REF);
    const bool per_fragment = plan->density || (plan->coarsens && tile->subpass->info.controls.choices->coarse_depth);
    VrsCoverJob job = vrs_cover_job(tile, plan, &plan->tests);
    for (VrsBlockWrite *write = batch->writes; write < batch->writes + batch->write_count; write++) {
        job.positions = plan->pattern->samples[per_fragment ? write->size : 0];
        tile->subpass->cover->test_write(&job, batch->runs.items[write->run].primitive, write, depth, stencil);
    }
}

static bool run_shader(VrsTile *tile) {
    VrsFragments *batch = &tile->fragments;
    const VrsJob *job = batch->job;
    const VrsLaneMask quads = vrs_first_lanes(4 * batch->quad_count);
    batch->shader.rows = tile->worker->rows;
    batch->shader.uniforms = job->uniforms[VRS_STAGE_FRAGMENT];
    batch->shader.lanes = job->plan->linkage.fragment_traits & VRS_SHADER_USES_QUADS ? quads : batch->live;
    batch->shader.helpers = batch->shader.lanes & ~batch->live;
    batch->shader.discarded = 0;
    if (tile->subpass->info.controls.choices)
        vrs_vary_inputs(batch);
    vrs_fill_inputs(batch);
    if (tile->trace)
        vrs_trace_inputs(tile);
    return vrs_program_run(job->draw.stages[VRS_STAGE_FRAGMENT], &batch->shader) ||
           vrs_give_up(tile->worker->subpass, VRS_ENDLESS_SHADER, job->number);
}

static void finish_batch(VrsTile *tile) {
    const VrsPlan *plan = tile->fragments.job->plan;
    const bool ordered = plan->path == VRS_PATH_ORDERED;
    if (ordered)
        vrs_observe_invocations(tile);
    if (plan->narrows) {
        const VrsRow *mask = vrs_output_row(&tile->fragments, VRS_SLOT_SAMPLE_MASK);
        if (mask)
            narrow_by_sample_mask(tile, mask);
        narrow_by_fragment(tile);
    }
    if (tile->trace)
        vrs_trace_outputs(tile);
    if (plan->tests_late)
        test_late(tile);
    if (tile->trace)
        vrs_trace_late_tests(tile);
    if (ordered)
        vrs_observe_writes(tile);
    vrs_write_colors(tile);
}

void vrs_shade_fragments(VrsTile *tile) {
    VrsFragments *batch = &tile->fragments;
    if (!batch->quad_count)
        return;
    if (!vrs_has_failed(tile->subpass) && run_shader(tile))
        finish_batch(tile);
    batch->quad_count = batch->runs.count = batch->write_count = 0;
    batch->live = 0;
}
