#include "raster/bounds/lines.h"

#include "raster/coverage/lines.h"
#include "raster/plan/lines.h"

void vrs_narrow_by_lines(VrsBoundsThread *thread) {
    const VrsFragments *batch = thread->batch;
    const VrsPlan *plan = batch->job->plan;
    const VrsCoverJob job = vrs_cover_job(batch->tile, plan, &plan->tests);
    VrsCellMasks masks[VRS_TILE_CELLS];
    for (VrsBlockWrite *write = thread->sure; write < thread->sure + batch->write_count; write++) {
        const uint32_t cell = write->block / VRS_CELL_BLOCKS;
        const bool any = vrs_cover_line(batch->tile, job, plan, batch->runs.items[write->run].primitive,
                                        plan->density ? write->size : 0, (VrsCellSet)1 << cell, true, masks);
        for (uint32_t sample = 0; sample < plan->samples; sample++)
            write->samples[sample] &=
                any ? vrs_block_bits(masks[cell].samples[sample], write->block % VRS_CELL_BLOCKS) : 0;
    }
}

/* The least and the most coverage among the pixels of each fragment. A device may take one for all of them. */
static void find_coverage(const VrsBoundsThread *thread, VrsRow *least, VrsRow *most) {
    const VrsFragments *batch = thread->batch;
    const VrsPlan *plan = batch->job->plan;
    for (uint32_t n = 0; n < batch->write_count; n++) {
        const VrsBlockWrite *write = &thread->possible[n];
        const uint32_t sure = vrs_written_pixels(&thread->sure[n], plan->samples);
        VRS_EACH_BIT(pixel, vrs_written_pixels(write, plan->samples)) {
            const uint32_t lane = write->first_lane + write->lanes[pixel];
            const float coverage =
                plan->loose_lines ? (float)(sure >> pixel & 1) : vrs_written_coverage(batch, write, (uint32_t)pixel);
            least->f[lane] = VRS_MIN(least->f[lane], coverage);
            most->f[lane] = plan->loose_lines ? 1 : VRS_MAX(most->f[lane], coverage);
        }
    }
}

static float faded(float alpha, float coverage) {
    return coverage > 0 ? alpha * coverage : 0; /* an end may be infinite */
}

void vrs_fade_alpha_range(const VrsBoundsThread *thread, VrsRangeRow *alpha) {
    VrsRow least = {.f = {[0 ... VRS_LANES - 1] = 1}}, most = {0};
    find_coverage(thread, &least, &most);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const float low = alpha->low.f[lane], high = alpha->high.f[lane];
        alpha->low.f[lane] = VRS_MIN(faded(low, least.f[lane]), faded(low, most.f[lane]));
        alpha->high.f[lane] = VRS_MAX(faded(high, least.f[lane]), faded(high, most.f[lane]));
    }
}
