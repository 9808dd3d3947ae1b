/* Fragments that wait to be shaded together, and the samples that they come from. */
#pragma once
#include "raster/plan/job.h"
#include "raster/plan/lines.h"
#include "raster/tile/tile.h"

/* Quads of fragments of one draw that wait to be shaded together. */
typedef struct VrsFragments {
    VrsBatch shader;             /* first, so that its callbacks find the rest */
    VrsRow x, past_x, y, past_y; /* where each fragment is shaded, and room to write one quad too many */
    /* Filled only if the plan needs coverage. */
    VrsRow centroid_x, centroid_y, sample_mask, fully_covered;
    VrsRow hook_rows[2]; /* for VrsHooks.inputs */
    VrsTile *tile;
    const VrsSubpass *subpass;
    VrsObserver *watcher; /* that has begun the cell which is being drawn, or NULL */
    const VrsJob *job;
    uint32_t quad_count;
    VrsFinalRate quads[VRS_BATCH_QUADS + 1];
    VrsLaneMask live; /* those that are not helpers */
    VrsRuns runs;
    const VrsChunk *chunks[VRS_BATCH_QUADS]; /* by run */
    uint32_t write_count;
    VrsBlockWrite writes[VRS_BATCH_QUADS * VRS_CELL_BLOCKS];
    VrsWordPerRun words[VRS_MAX_VERTEX_WORDS]; /* for `runs` */
} VrsFragments;

/* Samples of one primitive in one cell, on their way to the shader. */
typedef struct VrsCellFragments {
    const VrsChunk *chunk;
    const VrsPrimitive *primitive;
    uint32_t cell;
    VrsLaneMask pixels;          /* that have any of `alive` */
    const VrsCellMasks *alive;   /* those that passed the early tests */
    const VrsCellMasks *covered; /* and those before them; only on the ordered path */
    VrsLaneMask inner;           /* the pixels that it covers whole, if the shader asks */
} VrsCellFragments;

/* A fragment shader's output, or NULL if it has none there. */
static inline const VrsRow *vrs_output_row(const VrsFragments *batch, uint32_t slot) {
    const int32_t row = batch->job->plan->linkage.output_rows[slot];
    return row == VRS_ABSENT ? NULL : &batch->shader.rows[row];
}

/* Of a smooth line, in one pixel of a block. */
static inline float vrs_written_coverage(const VrsFragments *batch, const VrsBlockWrite *write, uint32_t pixel) {
    return vrs_line_coverage(batch->job->plan, batch->runs.items[write->run].primitive,
                             batch->tile->x + vrs_block_x(write->block) + vrs_lane_x(pixel),
                             batch->tile->y + vrs_block_y(write->block) + vrs_lane_y(pixel), write->size);
}

/* Those of the block that have any sample. */
static inline uint32_t vrs_written_pixels(const VrsBlockWrite *write, uint32_t samples) {
    uint32_t pixels = 0;
    for (uint32_t sample = 0; sample < samples; sample++)
        pixels |= write->samples[sample];
    return pixels;
}
