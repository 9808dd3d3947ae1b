#include "raster/observers/trace_record.h"

#include "raster/observers/trace_break.h"
#include "raster/plan/lines.h"

#include <string.h>

_Static_assert((int)VRS_TRACE_MAX_SAMPLES == VRS_MAX_SAMPLES && (int)VRS_TRACE_MAX_COLORS == VRS_MAX_COLOR_ATTACHMENTS,
               "a record holds every sample and attachment");

static uint32_t provoking_vertex(const VrsChunk *chunk, const VrsPrimitive *primitive) {
    /* By the number of corners, of which 4 and 6 include adjacent vertices. */
    static const uint8_t first[VRS_MAX_CORNERS + 1] = {[4] = 1}, last[] = {0, 0, 1, 2, 2, 0, 4};
    const VrsDraw *draw = &chunk->job->draw;
    VrsCursor cursor = chunk->cursor;
    uint32_t indices[VRS_MAX_CORNERS];
    vrs_cursor_skip(&cursor, draw, primitive->source);
    vrs_cursor_settle(&cursor, draw);
    vrs_assemble(&cursor, draw, 1, indices);
    return indices[(draw->state->pre_raster.rasterization.provoking_vertex_last ? last
                                                                                : first)[vrs_corner_count(draw)]];
}

static void describe_source(const VrsChunk *chunk, const VrsSource *source, VrsFragmentRecord *record) {
    const VrsDraw *draw = &chunk->job->draw;
    const VrsSeed *seed = &chunk->seeds[source->seed];
    record->source_primitive = source->primitive;
    if (!draw->stages[VRS_STAGE_MESH]) {
        record->source_stages = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
        record->patch = seed->number;
        record->provoking_vertex = seed->indices[0];
        return;
    }
    record->source_stages =
        VK_SHADER_STAGE_MESH_BIT_EXT | (draw->stages[VRS_STAGE_TASK] ? VK_SHADER_STAGE_TASK_BIT_EXT : 0);
    record->provoking_vertex = source->vertex;
    vrs_workgroup_id(draw->workgroups, seed->number, record->task_workgroup);
    vrs_workgroup_id(seed->record, source->workgroup, record->mesh_workgroup);
}

static VkRect2D aligned_around(VkOffset2D pixel, VkExtent2D size) {
    size = (VkExtent2D){VRS_MAX(size.width, 1), VRS_MAX(size.height, 1)};
    return (VkRect2D){{pixel.x - pixel.x % (int32_t)size.width, pixel.y - pixel.y % (int32_t)size.height}, size};
}

static void set_texel(VrsFragmentRecord *record, VrsMapTexel texel, VkExtent2D region) {
    record->texel = (VkOffset2D){(int32_t)texel.x, (int32_t)texel.y};
    record->texel_layer = texel.layer;
    record->texel_region = aligned_around(record->pixel, region);
}

static void describe_density(const VrsCellTrace *trace, VrsFragmentRecord *record) {
    const VrsPassInfo *pass = &trace->tile->subpass->info;
    const VkExtent2D region = trace->tile->subpass->density.region;
    const VrsMapTexel texel = vrs_density_texel_at(pass, region, record->pixel.x, record->pixel.y, trace->tile->layer);
    set_texel(record, texel, region);
    record->has_density = true;
    memcpy(record->density, vrs_density_of(pass, texel), sizeof record->density);
    record->legal = vrs_density_legal(record->density[0], record->density[1]);
}

static void describe_decision(const VrsCellTrace *trace, VrsFragmentRecord *record) {
    const VrsPassInfo *pass = &trace->tile->subpass->info;
    record->query = trace->chunk->job->plan->query;
    record->query.primitive = trace->primitive->rate_excess * VRS_RATE_CODE_COUNT + trace->primitive->rate;
    record->query.attachment = trace->tile->rates.values[trace->cell];
    vrs_rate_decide(pass->device, &record->query, &record->decision);
    record->legal = vrs_rate_legal(pass->device, &record->query);
    if (record->query.has_attachment)
        set_texel(record, vrs_rate_texel_at(pass, record->pixel.x, record->pixel.y, trace->tile->layer),
                  pass->rate_texel_size);
}

static VrsTargetRecord describe_target(const VrsCellTrace *trace, uint32_t index) {
    const VrsPlan *plan = trace->chunk->job->plan;
    const VrsAttachment *attachment = trace->tile->subpass->attachments[index];
    VrsTargetRecord target = {.blends = plan->targets[index].kind == VRS_TARGET_BLENDED ||
                                        plan->targets[index].kind == VRS_TARGET_BYTE_BLENDED};
    for (uint32_t component = 0; component < 4; component++)
        target.outputs |= (uint32_t)vrs_exports(&plan->linkage, vrs_color_slot(plan, index) + component) << component;
    if (attachment) {
        const VrsNumeric numeric = vrs_format(attachment->surface.format)->numeric;
        target.format = attachment->surface.format;
        target.is_signed = numeric == VRS_NUMERIC_SINT;
        target.is_integer = target.is_signed || numeric == VRS_NUMERIC_UINT;
    }
    return target;
}

/* What all invocations in the cell share. A cell reads one texel, so its first pixel stands for all. */
static void describe_cell(const VrsCellTrace *trace, VrsFragmentRecord *record) {
    const VrsJob *job = trace->chunk->job;
    *record = (VrsFragmentRecord){
        .pixel = vrs_traced_pixel(trace, 0),
        .layer = trace->tile->layer,
        .pass = trace->tile->subpass->info.number,
        .subpass = trace->tile->subpass->info.subpass,
        .draw = job->number,
        .label = job->draw.label,
        .primitive = trace->chunk->first_primitive + trace->primitive->source,
        .front_facing = trace->primitive->front_facing,
        .device = trace->tile->subpass->info.device,
        .rate = {vrs_size_width(trace->rate.size), vrs_size_height(trace->rate.size), trace->rate.invocations},
        .sample_count = job->plan->samples,
        .writes_depth = job->plan->tests_late && vrs_exports(&job->plan->linkage, VRS_SLOT_FRAG_DEPTH),
        .has_depth = job->plan->tests.depth || job->plan->tests.bounds,
        .has_stencil = job->plan->tests.stencil,
    };
    if (trace->chunk->seeds)
        describe_source(trace->chunk, &trace->chunk->sources[trace->primitive->source], record);
    else
        record->provoking_vertex = provoking_vertex(trace->chunk, trace->primitive);
    (job->plan->density ? describe_density : describe_decision)(trace, record);
    for (uint32_t index = 0; index < VRS_MAX_COLOR_ATTACHMENTS; index++)
        record->targets[index] = describe_target(trace, index);
}

/* Returns whether the invocation that starts at sample `first` covers any sample of the pixel. */
static bool describe_samples(const VrsCellTrace *trace, uint32_t lane, uint32_t first, VrsFragmentRecord *record) {
    const uint32_t origin = vrs_fragment_origin(trace->rate, lane);
    bool covers = false;
    for (uint32_t sample = first; sample < first + vrs_samples_per_invocation(trace); sample++) {
        record->samples[sample] = trace->samples[lane][sample];
        covers |= record->samples[sample].fate != VRS_FATE_NOT_COVERED;
        for (uint32_t y = 0; y < record->rate.height; y++)
            for (uint32_t x = 0; x < record->rate.width; x++)
                record->coverage[y][x] |= (trace->covered.samples[sample] >> (origin + vrs_lane_at(x, y)) & 1)
                                          << sample;
    }
    return covers;
}

static void describe_shading(const VrsTracedInvocation *run, VrsFragmentRecord *record) {
    record->shaded = true;
    memcpy(record->position, run->position, sizeof record->position);
    record->input_count = run->input_count;
    record->inputs = run->inputs;
    record->lookup_count = run->lookup_count;
    record->lookups = run->lookups;
    record->discarded = run->discarded;
    for (uint32_t index = 0; index < VRS_MAX_COLOR_ATTACHMENTS; index++)
        record->targets[index].output = run->colors[index];
}

static bool is_first_covered(const VrsFragmentRecord *record) {
    uint32_t n = 0;
    while (n + 1 < VRS_TRACE_MAX_SIDE * VRS_TRACE_MAX_SIDE &&
           !record->coverage[n / VRS_TRACE_MAX_SIDE][n % VRS_TRACE_MAX_SIDE])
        n++;
    return (uint32_t)(record->pixel.x - record->rectangle.offset.x) == n % VRS_TRACE_MAX_SIDE &&
           (uint32_t)(record->pixel.y - record->rectangle.offset.y) == n / VRS_TRACE_MAX_SIDE;
}

static void report_pixel(const VrsCellTrace *trace, const VrsFragmentRecord *shared, uint32_t lane) {
    for (uint32_t first = 0; first < shared->sample_count; first += vrs_samples_per_invocation(trace)) {
        VrsFragmentRecord record = *shared;
        if (!describe_samples(trace, lane, first, &record))
            continue;
        record.pixel = vrs_traced_pixel(trace, lane);
        record.rectangle = aligned_around(record.pixel, (VkExtent2D){record.rate.width, record.rate.height});
        if (trace->chunk->job->plan->smooth_lines)
            record.line_coverage =
                vrs_line_coverage(trace->chunk->job->plan, trace->primitive, (uint32_t)record.pixel.x,
                                  (uint32_t)record.pixel.y, trace->rate.size);
        const VrsTracedInvocation *run = vrs_traced_invocation(trace, lane, first);
        if (run)
            describe_shading(run, &record);
        if (vrs_stops_at(trace, record.pixel) && (!trace->stops_if_coarse || is_first_covered(&record))) {
            record.pass = trace->tile->subpass->info.shown_number;
            vrs_debug_fragment(&record);
            record.pass = shared->pass;
        }
        if (vrs_rect_holds(trace->traced, record.pixel))
            trace->listener->fragment(trace->listener->user, &record);
    }
}

void vrs_report_pixels(const VrsCellTrace *trace, VrsLaneMask pixels) {
    VrsFragmentRecord shared;
    describe_cell(trace, &shared);
    VRS_EACH_BIT(lane, pixels) {
        report_pixel(trace, &shared, (uint32_t)lane);
    }
}
