/* A watched cell's samples before and after one primitive, and what became of each. */
#include "raster/trace.h"

#include <stdlib.h>
#include <string.h>

VrsCellTrace *vrs_cell_trace_create(void) {
    return aligned_alloc(_Alignof(VrsCellTrace), sizeof(VrsCellTrace));
}

static VrsLaneMask watched_pixels(const VrsTile *tile) {
    const VrsWatch *watch = &tile->subpass->watch;
    VrsLaneMask covered = 0, watched = 0;
    for (uint32_t sample = 0; sample < tile->trace->chunk->job->plan->state.output.multisample.samples; sample++)
        covered |= tile->trace->covered.samples[sample];
    VRS_EACH_BIT(lane, covered) {
        const VkOffset2D pixel = vrs_traced_pixel(tile, (uint32_t)lane);
        watched |= (VrsLaneMask)(vrs_rect_holds(watch->traced, pixel) || vrs_rect_holds(watch->broken, pixel)) << lane;
    }
    return watched;
}

/* Zero if the pass has no such attachment. `planes` need not be the attachment's own. */
static VkClearColorValue decode(const VrsTile *tile, const VrsPlanes *planes, uint32_t index, uint32_t lane,
                                uint32_t sample) {
    const VrsAttachment *attachment = tile->subpass->attachments[index];
    VkClearColorValue value = {0};
    uint32_t words[4] = {0};
    for (uint32_t word = 0; attachment && word < planes->words; word++)
        words[word] = vrs_cell_rows(planes, tile->trace->cell, sample)[word].u[lane];
    if (attachment)
        vrs_format_decode_one(vrs_format(attachment->surface.format), words, &value);
    return value;
}

static VkClearColorValue stored(const VrsTile *tile, uint32_t index, uint32_t lane, uint32_t sample) {
    return decode(tile, &tile->planes[index], index, lane, sample);
}

static bool passes_stencil(const VrsStencilFace *face, uint32_t reference, uint32_t value) {
    reference &= (uint32_t)face->compare_mask;
    value &= (uint32_t)face->compare_mask;
    return face->compare & (reference < value ? VRS_PASS_LESS : reference > value ? VRS_PASS_GREATER : VRS_PASS_EQUAL);
}

/* The kernels say that a sample failed, but not where. */
static VrsSampleFate failed_test(const VrsTile *tile, uint32_t lane, uint32_t sample, const VrsTracedInvocation *run) {
    const VrsCellTrace *trace = tile->trace;
    const VrsPlan *plan = trace->chunk->job->plan;
    if (plan->tests.bounds) {
        /* A sample that failed has left the depth as it was. */
        const int32_t depth = (int32_t)vrs_cell_rows(&tile->planes[VRS_DEPTH_INDEX], trace->cell, sample)->u[lane];
        if (depth < plan->tests.bounds_range[0] || depth > plan->tests.bounds_range[1])
            return VRS_FATE_FAILED_DEPTH_BOUNDS;
    }
    const VrsStencilFace *face = &plan->tests.faces[trace->primitive->front_facing];
    const bool exported = run && plan->tests_late && vrs_exports(&plan->linkage, VRS_SLOT_FRAG_STENCIL_REF);
    return plan->tests.stencil && !passes_stencil(face, exported ? run->stencil : (uint32_t)face->reference,
                                                  trace->samples[lane][sample].stencil_before)
               ? VRS_FATE_FAILED_STENCIL
               : VRS_FATE_FAILED_DEPTH;
}

static bool has_sample(const VrsCellMasks *masks, uint32_t lane, uint32_t sample) {
    return masks->samples[sample] >> lane & 1;
}

static VrsSampleFate fate_of(const VrsTile *tile, uint32_t lane, uint32_t sample, const VrsTracedInvocation *run) {
    const VrsCellTrace *trace = tile->trace;
    if (!has_sample(&trace->covered, lane, sample))
        return VRS_FATE_NOT_COVERED;
    if (trace->rate.invocations == 0)
        return VRS_FATE_NO_INVOCATION;
    if (!(trace->chunk->job->plan->state.output.multisample.mask >> sample & 1))
        return VRS_FATE_MASKED;
    if (!has_sample(&trace->after_early_tests, lane, sample))
        return failed_test(tile, lane, sample, NULL);
    if (run && !has_sample(&trace->after_shader, lane, sample))
        return run->discarded ? VRS_FATE_DISCARDED : VRS_FATE_SHADER_MASKED;
    if (run && !has_sample(&trace->after_late_tests, lane, sample))
        return failed_test(tile, lane, sample, run);
    return VRS_FATE_WRITTEN;
}

static void open_sample(const VrsTile *tile, const VrsPlanes *depths, uint32_t lane, uint32_t sample) {
    VrsSampleRecord *record = &tile->trace->samples[lane][sample];
    *record = (VrsSampleRecord){.depth_before = stored(tile, VRS_DEPTH_INDEX, lane, sample).float32[0],
                                .stencil_before = stored(tile, VRS_STENCIL_INDEX, lane, sample).uint32[0]};
    if (has_sample(&tile->trace->covered, lane, sample))
        record->depth = decode(tile, depths, VRS_DEPTH_INDEX, lane, sample).float32[0];
    for (uint32_t index = 0; index < VRS_MAX_COLOR_ATTACHMENTS; index++)
        record->colors[index].before = stored(tile, index, lane, sample);
}

static void close_sample(const VrsTile *tile, uint32_t lane, uint32_t sample) {
    const VrsPlan *plan = tile->trace->chunk->job->plan;
    const VrsTracedInvocation *run = vrs_traced_invocation(tile->trace, lane, sample);
    VrsSampleRecord *record = &tile->trace->samples[lane][sample];
    record->fate = fate_of(tile, lane, sample, run);
    if (run && plan->tests_late && vrs_exports(&plan->linkage, VRS_SLOT_FRAG_DEPTH))
        record->depth = run->depth;
    record->depth_after = stored(tile, VRS_DEPTH_INDEX, lane, sample).float32[0];
    record->stencil_after = stored(tile, VRS_STENCIL_INDEX, lane, sample).uint32[0];
    for (uint32_t index = 0; index < VRS_MAX_COLOR_ATTACHMENTS; index++)
        record->colors[index].after = stored(tile, index, lane, sample);
}

/* Runs the kernels once more, with no sample mask and into planes of our own, to see what they otherwise drop unseen.
 */
static bool cover_cell(const VrsTile *tile, VrsCellTrace *trace, const VrsPlanes *depths) {
    const VrsPlan *plan = trace->chunk->job->plan;
    const VrsSampleTests store_depth = {.depth = true,
                                        .writes_depth = true,
                                        .depth_compare = VRS_PASS_ALWAYS,
                                        .depth_scale = plan->tests.depth_scale,
                                        .ranges = plan->tests.ranges};
    VrsCoverJob job = vrs_cover_job(tile, plan, &store_depth);
    job.sample_mask = UINT32_MAX;
    job.depth = *depths;
    if (!vrs_cover_area(tile, &job, plan, trace->primitive, plan->density ? trace->rate.size : 0,
                        (VrsCellSet)1 << trace->cell, trace->tile_masks))
        return false;
    trace->covered = trace->tile_masks[trace->cell];
    tile->subpass->cover->test_cell(&job, trace->primitive, trace->cell, &trace->tile_masks[trace->cell]);
    return true;
}

bool vrs_trace_begin_cell(VrsTile *tile, const VrsChunk *chunk, const VrsPrimitive *primitive, uint32_t cell) {
    const VrsPlan *plan = chunk->job->plan;
    VrsCellTrace *trace = tile->subpass->watch.cell;
    const VrsPlanes depths = {trace->tile_depths, plan->state.output.multisample.samples, 1};
    trace->chunk = chunk;
    trace->primitive = primitive;
    trace->cell = cell;
    trace->rate = plan->rates[primitive->rate][tile->rates.values[cell] % VRS_RATE_CODE_COUNT];
    if (!cover_cell(tile, trace, &depths))
        return false;
    vrs_shade_fragments(tile);
    tile->trace = trace;
    trace->after_early_tests = trace->after_shader = trace->after_late_tests = (VrsCellMasks){0};
    memset(trace->shaded, 0, sizeof trace->shaded);
    VRS_EACH_BIT(lane, watched_pixels(tile)) {
        for (uint32_t sample = 0; sample < depths.samples; sample++)
            open_sample(tile, &depths, (uint32_t)lane, sample);
    }
    return true;
}

void vrs_trace_end_cell(VrsTile *tile) {
    vrs_shade_fragments(tile);
    const VrsLaneMask pixels = watched_pixels(tile);
    if (pixels && !vrs_has_failed(tile->subpass)) {
        VRS_EACH_BIT(lane, pixels) {
            for (uint32_t sample = 0; sample < tile->trace->chunk->job->plan->state.output.multisample.samples;
                 sample++)
                close_sample(tile, (uint32_t)lane, sample);
        }
        vrs_report_pixels(tile, pixels);
    }
    tile->trace = NULL;
    tile->fragments.shader.observe_lod = NULL;
}
