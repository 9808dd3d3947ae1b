/* Counting and recording what the ordered path does, for queries and for VrsPassControls. */
#include "raster/tile.h"

void vrs_count_samples(const VrsJob *job, const VrsCellMasks *masks) {
    uint64_t count = 0;
    for (uint32_t sample = 0; sample < job->plan->state.output.multisample.samples; sample++)
        count += (uint64_t)__builtin_popcountll(masks->samples[sample]);
    vrs_count(&job->draw.counters->samples_passed, count);
}

static uint32_t pixels_of(const VrsBlockWrite *write, uint32_t samples) {
    uint32_t pixels = 0;
    for (uint32_t sample = 0; sample < samples; sample++)
        pixels |= write->samples[sample];
    return pixels;
}

/* NULL outside the caller's array. */
static VrsPixelRecord *record_at(const VrsTile *tile, uint32_t block, uint32_t lane) {
    const VrsPassControls *controls = &tile->subpass->info.controls;
    const VkExtent3D extent = controls->pixel_extent;
    const uint32_t x = (uint32_t)tile->x + vrs_block_x(block) + vrs_lane_x(lane);
    const uint32_t y = (uint32_t)tile->y + vrs_block_y(block) + vrs_lane_y(lane);
    if (x >= extent.width || y >= extent.height || tile->layer >= extent.depth)
        return NULL;
    return &controls->pixels[((size_t)tile->layer * extent.height + y) * extent.width + x];
}

static VrsRateCount *count_for(VrsPassStatistics *statistics, VrsFinalRate rate) {
    return rate.invocations > 1 ? &statistics->per_sample : &statistics->sizes[rate.size >> 2][rate.size & 3];
}

/* A pixel that several invocations share counts with the one that has sample 0. */
static void add_statistics(VrsTile *tile) {
    const VrsFragments *batch = &tile->fragments;
    const uint32_t samples = batch->job->plan->state.output.multisample.samples;
    for (uint32_t quad = 0; quad < batch->quad_count; quad++)
        count_for(&tile->statistics, batch->quads[quad])->invocations +=
            (uint64_t)__builtin_popcount(batch->live >> 4 * quad & 15);
    for (const VrsBlockWrite *write = batch->writes; write < batch->writes + batch->write_count; write++) {
        const VrsFinalRate *quad = &batch->quads[write->first_lane / 4];
        if (quad->sample == 0)
            count_for(&tile->statistics, *quad)->pixels += (uint64_t)__builtin_popcount(pixels_of(write, samples));
    }
}

static void add_count(VrsRateCount *total, VrsRateCount part) {
    vrs_count(&total->invocations, part.invocations);
    vrs_count(&total->pixels, part.pixels);
}

void vrs_report_statistics(const VrsTile *tile) {
    VrsPassStatistics *total = tile->subpass->info.controls.statistics;
    if (!total)
        return;
    for (size_t x = 0; x < VRS_COUNT(total->sizes); x++)
        for (size_t y = 0; y < VRS_COUNT(*total->sizes); y++)
            add_count(&total->sizes[x][y], tile->statistics.sizes[x][y]);
    add_count(&total->per_sample, tile->statistics.per_sample);
}

void vrs_observe_invocations(VrsTile *tile) {
    const VrsFragments *batch = &tile->fragments;
    const VrsPassControls *controls = &tile->subpass->info.controls;
    if (batch->job->draw.counters)
        vrs_count(&batch->job->draw.counters->fragment_invocations, (uint64_t)__builtin_popcountll(batch->live));
    if (controls->statistics)
        add_statistics(tile);
    for (uint32_t n = 0; controls->pixels && n < batch->write_count; n++)
        VRS_EACH_BIT(lane, pixels_of(&batch->writes[n], batch->job->plan->state.output.multisample.samples)) {
            VrsPixelRecord *record = record_at(tile, batch->writes[n].block, (uint32_t)lane);
            if (record && record->fragments < UINT8_MAX)
                record->fragments++;
        }
}

static void record_write(const VrsTile *tile, const VrsBlockWrite *write) {
    const VrsFragments *batch = &tile->fragments;
    const VrsPrimitive *primitive = batch->runs.items[write->run].primitive;
    VrsPixelRecord written = {.draw = batch->job->number,
                              .primitive = batch->chunks[write->run]->first_primitive + primitive->source,
                              .width = (uint8_t)vrs_size_width(write->size),
                              .height = (uint8_t)vrs_size_height(write->size),
                              .invocations = batch->quads[write->first_lane / 4].invocations,
                              .pipeline_rate = batch->job->plan->pipeline_rate,
                              .enums = batch->job->plan->enums,
                              .primitive_rate = primitive->rate,
                              .attachment_rate =
                                  batch->job->plan->density ? 0 : tile->rates.values[write->block / VRS_CELL_BLOCKS]};
    VRS_EACH_BIT(lane, write->samples[0]) {
        VrsPixelRecord *record = record_at(tile, write->block, (uint32_t)lane);
        if (record) {
            written.fragments = record->fragments;
            *record = written;
        }
    }
}

void vrs_observe_writes(const VrsTile *tile) {
    const VrsFragments *batch = &tile->fragments;
    const VrsPlan *plan = batch->job->plan;
    for (uint32_t n = 0; tile->subpass->info.controls.pixels && n < batch->write_count; n++)
        record_write(tile, &batch->writes[n]);
    if (!plan->counted || plan->linkage.fragment_traits & VRS_SHADER_EARLY_FRAGMENT_TESTS)
        return;
    uint64_t count = 0;
    for (uint32_t n = 0; n < batch->write_count; n++)
        for (uint32_t sample = 0; sample < plan->state.output.multisample.samples; sample++)
            count += (uint64_t)__builtin_popcount(batch->writes[n].samples[sample]);
    vrs_count(&batch->job->draw.counters->samples_passed, count);
}
