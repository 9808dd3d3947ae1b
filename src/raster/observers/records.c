#include "raster/observers/records.h"

#include "raster/shading/batch.h"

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

static void count_fragment(const VrsFragments *batch, const VrsBlockWrite *write) {
    VRS_EACH_BIT(lane, vrs_written_pixels(write, batch->job->plan->samples)) {
        VrsPixelRecord *record = record_at(batch->tile, write->block, (uint32_t)lane);
        if (record && record->fragments < UINT8_MAX)
            record->fragments++;
    }
}

static void record_write(const VrsFragments *batch, const VrsBlockWrite *write) {
    const VrsPrimitive *primitive = batch->runs.items[write->run].primitive;
    VrsPixelRecord written = {
        .draw = batch->job->number,
        .primitive = batch->chunks[write->run]->first_primitive + primitive->source,
        .width = (uint8_t)vrs_size_width(write->size),
        .height = (uint8_t)vrs_size_height(write->size),
        .invocations = batch->quads[write->first_lane / 4].invocations,
        .pipeline_rate = batch->job->plan->pipeline_rate,
        .enums = batch->job->plan->enums,
        .primitive_rate = primitive->rate,
        .attachment_rate = batch->job->plan->density ? 0 : batch->tile->rates.values[write->block / VRS_CELL_BLOCKS]};
    VRS_EACH_BIT(lane, write->samples[0]) {
        VrsPixelRecord *record = record_at(batch->tile, write->block, (uint32_t)lane);
        if (record) {
            written.fragments = record->fragments;
            *record = written;
        }
    }
}

static void record_batch(VrsObserver *observer, VrsBatchStep step, VrsFragments *batch) {
    for (uint32_t n = 0; step == VRS_BATCH_SHADED && n < batch->write_count; n++)
        count_fragment(batch, &batch->writes[n]);
    for (uint32_t n = 0; step == VRS_BATCH_TESTED && n < batch->write_count; n++)
        record_write(batch, &batch->writes[n]);
}

VrsObserver *vrs_records_observer(VrsSubpass *subpass) {
    return vrs_pool_copy(&subpass->memory, &(VrsObserver){.sees_all = true, .batch = record_batch},
                         sizeof(VrsObserver));
}
