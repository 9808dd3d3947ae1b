#include "raster/geometry/feedback.h"

#include "shader/stores.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

/* A bit for each bound buffer that captures something of the stream. */
static uint32_t buffers_of_stream(const VrsFeedback *feedback, const VrsInterface *stage, uint32_t stream) {
    uint32_t buffers = 0;
    for (uint32_t n = 0; n < VRS_FEEDBACK_BUFFERS; n++)
        if (feedback->buffers[n].data && stage->feedback[n].stride && stage->feedback[n].stream == stream)
            buffers |= 1u << n;
    return buffers;
}

/* A primitive is recorded in all of its buffers or in none. */
static uint32_t count_fitting(const VrsFeedback *feedback, const VrsInterface *stage, uint32_t buffers,
                              uint32_t corner_count, uint32_t count) {
    VRS_EACH_BIT(n, buffers) {
        const uint64_t size = feedback->buffers[n].size, left = size - VRS_MIN(feedback->buffers[n].offset, size);
        count = (uint32_t)VRS_MIN(count, left / stage->feedback[n].stride / corner_count);
    }
    return count;
}

static void record_vertex(const VrsGeometry *geometry, uint32_t buffers, uint32_t vertex) {
    const VrsDraw *draw = &geometry->chunk->job->draw;
    const VrsInterface *stage = geometry->plan->linkage.last;
    const VrsStoreObserver *observer = draw->bindings->stores;
    for (uint32_t n = 0; n < stage->output_count; n++) {
        const VrsVariable *output = &stage->outputs[n];
        if (!output->is_captured || !(buffers >> output->feedback_buffer & 1))
            continue;
        const uint32_t *value = &geometry->captured[(size_t)vertex * stage->output_count + n];
        uint8_t *place = draw->feedback->buffers[output->feedback_buffer].data +
                         draw->feedback->buffers[output->feedback_buffer].offset + output->feedback_offset;
        memcpy(place, value, sizeof *value);
        if (observer && observer->stored)
            observer->stored(observer->user, &(VrsShaderStore){place, value, sizeof *value, SpvOpStore});
    }
    VRS_EACH_BIT(n, buffers) {
        draw->feedback->buffers[n].offset += stage->feedback[n].stride;
    }
}

void vrs_feed_back(const VrsGeometry *geometry, const uint16_t *corners, uint32_t corner_count, uint32_t count) {
    const VrsDraw *draw = &geometry->chunk->job->draw;
    const VrsInterface *stage = geometry->plan->linkage.last;
    if (draw->counters)
        vrs_count(&draw->counters->streams[geometry->stream].generated, count);
    if (!draw->feedback)
        return;
    const uint32_t buffers = buffers_of_stream(draw->feedback, stage, geometry->stream);
    const uint32_t written = count_fitting(draw->feedback, stage, buffers, corner_count, count);
    for (uint32_t corner = 0; buffers && corner < written * corner_count; corner++)
        record_vertex(geometry, buffers, corners[corner]);
    if (draw->counters) {
        vrs_count(&draw->counters->streams[geometry->stream].needed, count);
        vrs_count(&draw->counters->streams[geometry->stream].written, written);
    }
}
