#include "raster/observers/tracer.h"

#include "raster/coverage/cells.h"
#include "raster/observers/trace_record.h"
#include "raster/observers/trace_shader.h"

#include <string.h>

static VrsLaneMask watched_pixels(const VrsCellTrace *trace) {
    VrsLaneMask covered = 0, watched = 0;
    for (uint32_t sample = 0; sample < trace->chunk->job->plan->samples; sample++)
        covered |= trace->covered.samples[sample];
    VRS_EACH_BIT(lane, covered) {
        const VkOffset2D pixel = vrs_traced_pixel(trace, (uint32_t)lane);
        watched |= (VrsLaneMask)(vrs_rect_holds(trace->traced, pixel) || vrs_stops_at(trace, pixel)) << lane;
    }
    return watched;
}

/* Zero if the pass has no such attachment. `planes` need not be the attachment's own. */
static VkClearColorValue decode(const VrsCellTrace *trace, const VrsPlanes *planes, uint32_t index, uint32_t lane,
                                uint32_t sample) {
    const VrsAttachment *attachment = trace->tile->subpass->attachments[index];
    VkClearColorValue value = {0};
    uint32_t words[4] = {0};
    for (uint32_t word = 0; attachment && word < planes->words; word++)
        words[word] = vrs_cell_rows(planes, trace->cell, sample)[word].u[lane];
    if (attachment)
        vrs_format_decode_one(vrs_format(attachment->surface.format), words, &value);
    return value;
}

static VkClearColorValue stored(const VrsCellTrace *trace, uint32_t index, uint32_t lane, uint32_t sample) {
    return decode(trace, &trace->tile->planes[index], index, lane, sample);
}

static bool passes_stencil(const VrsStencilFace *face, uint32_t reference, uint32_t value) {
    reference &= (uint32_t)face->compare_mask;
    value &= (uint32_t)face->compare_mask;
    return face->compare & (reference < value ? VRS_PASS_LESS : reference > value ? VRS_PASS_GREATER : VRS_PASS_EQUAL);
}

/* The kernels say that a sample failed, but not where. */
static VrsSampleFate failed_test(const VrsCellTrace *trace, uint32_t lane, uint32_t sample,
                                 const VrsTracedInvocation *run) {
    const VrsPlan *plan = trace->chunk->job->plan;
    if (plan->tests.bounds) {
        /* A sample that failed has left the depth as it was. */
        const int32_t depth =
            (int32_t)vrs_cell_rows(&trace->tile->planes[VRS_DEPTH_INDEX], trace->cell, sample)->u[lane];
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

static VrsSampleFate fate_of(const VrsCellTrace *trace, uint32_t lane, uint32_t sample,
                             const VrsTracedInvocation *run) {
    if (!has_sample(&trace->covered, lane, sample))
        return VRS_FATE_NOT_COVERED;
    if (trace->rate.invocations == 0)
        return VRS_FATE_NO_INVOCATION;
    if (!(trace->chunk->job->plan->state.output.multisample.mask >> sample & 1))
        return VRS_FATE_MASKED;
    if (!has_sample(&trace->after_early_tests, lane, sample))
        return failed_test(trace, lane, sample, NULL);
    if (run && !has_sample(&trace->after_shader, lane, sample))
        return run->discarded ? VRS_FATE_DISCARDED : VRS_FATE_SHADER_MASKED;
    if (run && !has_sample(&trace->after_late_tests, lane, sample))
        return failed_test(trace, lane, sample, run);
    return VRS_FATE_WRITTEN;
}

static void open_sample(VrsCellTrace *trace, const VrsPlanes *depths, uint32_t lane, uint32_t sample) {
    VrsSampleRecord *record = &trace->samples[lane][sample];
    *record = (VrsSampleRecord){.depth_before = stored(trace, VRS_DEPTH_INDEX, lane, sample).float32[0],
                                .stencil_before = stored(trace, VRS_STENCIL_INDEX, lane, sample).uint32[0]};
    if (has_sample(&trace->covered, lane, sample))
        record->depth = decode(trace, depths, VRS_DEPTH_INDEX, lane, sample).float32[0];
    for (uint32_t index = 0; index < VRS_MAX_COLOR_ATTACHMENTS; index++)
        record->colors[index].before = stored(trace, index, lane, sample);
}

static void close_sample(VrsCellTrace *trace, uint32_t lane, uint32_t sample) {
    const VrsPlan *plan = trace->chunk->job->plan;
    const VrsTracedInvocation *run = vrs_traced_invocation(trace, lane, sample);
    VrsSampleRecord *record = &trace->samples[lane][sample];
    record->fate = fate_of(trace, lane, sample, run);
    if (run && plan->tests_late && vrs_exports(&plan->linkage, VRS_SLOT_FRAG_DEPTH))
        record->depth = run->depth;
    record->depth_after = stored(trace, VRS_DEPTH_INDEX, lane, sample).float32[0];
    record->stencil_after = stored(trace, VRS_STENCIL_INDEX, lane, sample).uint32[0];
    for (uint32_t index = 0; index < VRS_MAX_COLOR_ATTACHMENTS; index++)
        record->colors[index].after = stored(trace, index, lane, sample);
}

/* Runs the kernels once more, with no sample mask and into planes of our own, to see what they otherwise drop unseen.
 */
static bool cover_cell(VrsCellTrace *trace, const VrsPlanes *depths) {
    const VrsPlan *plan = trace->chunk->job->plan;
    const VrsSampleTests store_depth = {.depth = true,
                                        .writes_depth = true,
                                        .depth_compare = VRS_PASS_ALWAYS,
                                        .depth_scale = plan->tests.depth_scale,
                                        .ranges = plan->tests.ranges};
    VrsCoverJob job = vrs_cover_job(trace->tile, plan, &store_depth);
    job.sample_mask = UINT32_MAX;
    job.depth = *depths;
    if (!vrs_cover_area(trace->tile, &job, plan, trace->primitive, plan->density ? trace->rate.size : 0,
                        (VrsCellSet)1 << trace->cell, trace->tile_masks))
        return false;
    trace->covered = trace->tile_masks[trace->cell];
    trace->tile->subpass->cover->test_cell(&job, trace->primitive, trace->cell, &trace->tile_masks[trace->cell]);
    return true;
}

static bool begin_cell(VrsObserver *observer, const VrsTile *tile, const VrsChunk *chunk, const VrsPrimitive *primitive,
                       uint32_t cell) {
    VrsCellTrace *trace = (VrsCellTrace *)observer;
    const VrsPlan *plan = chunk->job->plan;
    const VrsPlanes depths = {trace->tile_depths, plan->samples, 1};
    trace->tile = tile;
    trace->chunk = chunk;
    trace->primitive = primitive;
    trace->cell = cell;
    trace->rate = vrs_rate_in_cell(tile, plan, primitive, cell);
    if (!cover_cell(trace, &depths))
        return false;
    trace->after_early_tests = trace->after_shader = trace->after_late_tests = (VrsCellMasks){0};
    memset(trace->shaded, 0, sizeof trace->shaded);
    VRS_EACH_BIT(lane, watched_pixels(trace)) {
        for (uint32_t sample = 0; sample < depths.samples; sample++)
            open_sample(trace, &depths, (uint32_t)lane, sample);
    }
    return true;
}

static void after_early_tests(VrsObserver *observer, const VrsCellMasks *alive) {
    ((VrsCellTrace *)observer)->after_early_tests = *alive;
}

static void end_cell(VrsObserver *observer) {
    VrsCellTrace *trace = (VrsCellTrace *)observer;
    const VrsLaneMask pixels = watched_pixels(trace);
    if (!pixels || vrs_has_failed(trace->tile->subpass))
        return;
    VRS_EACH_BIT(lane, pixels) {
        for (uint32_t sample = 0; sample < trace->chunk->job->plan->samples; sample++)
            close_sample(trace, (uint32_t)lane, sample);
    }
    vrs_report_pixels(trace, pixels);
}

static VrsCellSet pick_cells(const VrsObserver *observer, const VrsTile *tile) {
    const VrsCellTrace *trace = (const VrsCellTrace *)observer;
    VrsCellSet cells = 0;
    for (uint32_t cell = 0; cell < VRS_TILE_CELLS; cell++) {
        const VkRect2D rect = {{tile->x + (int32_t)vrs_cell_x(cell), tile->y + (int32_t)vrs_cell_y(cell)},
                               {VRS_CELL_SIZE, VRS_CELL_SIZE}};
        if (vrs_intersect_rects(rect, trace->traced).extent.width ||
            vrs_intersect_rects(rect, trace->stopped).extent.width)
            cells |= (VrsCellSet)1 << cell;
    }
    return cells;
}

static uint64_t tiles_along(int32_t offset, uint32_t size) {
    return size ? ((uint64_t)offset + size - 1) / VRS_TILE_SIZE - (uint64_t)offset / VRS_TILE_SIZE + 1 : 0;
}

static uint64_t tiles_under(VkRect2D rect) {
    return tiles_along(rect.offset.x, rect.extent.width) * tiles_along(rect.offset.y, rect.extent.height);
}

VrsObserver *vrs_trace_observer(VrsSubpass *subpass, VkRect2D traced, VkRect2D stopped, bool stops_if_coarse) {
    const VrsPassInfo *pass = &subpass->info;
    VrsCellTrace *trace = VRS_POOL_NEW(&subpass->memory, VrsCellTrace, 1);
    if (!trace)
        return NULL;
    /* Where records come from several tiles, only a single thread gives them one at a time and in a fixed order. */
    const uint64_t layers = pass->view_mask ? (uint32_t)__builtin_popcount(pass->view_mask) : pass->layers;
    trace->observer = (VrsObserver){.needs_one_thread = (tiles_under(traced) + tiles_under(stopped)) * layers > 1,
                                    .pick_cells = pick_cells,
                                    .begin_cell = begin_cell,
                                    .after_early_tests = after_early_tests,
                                    .end_cell = end_cell,
                                    .batch = vrs_trace_batch};
    trace->listener = pass->controls.trace;
    trace->traced = traced;
    trace->stopped = stopped;
    trace->stops_if_coarse = stops_if_coarse;
    return &trace->observer;
}
