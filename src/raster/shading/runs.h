/* The steps of filling a batch that quads.c and cells.c share. */
#pragma once
#include "raster/shading/batch.h"

#define INLINE static inline __attribute__((always_inline))

INLINE void start_run(VrsRun *run, const VrsPrimitive *primitive, const VrsChunk *chunk, size_t words, uint32_t lane) {
    run->primitive = primitive;
    run->first_lane = lane;
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        run->vertices[corner] = chunk->vertices + primitive->vertices[corner] * words;
        __builtin_prefetch(run->vertices[corner]);
    }
}

INLINE void join_run(VrsFragments *batch, const VrsCellFragments *cell) {
    VrsRuns *runs = &batch->runs;
    if (runs->count && runs->items[runs->count - 1].primitive == cell->primitive)
        return;
    VRS_ASSERT(runs->count < VRS_BATCH_QUADS && cell->chunk->job == batch->job);
    batch->chunks[runs->count] = cell->chunk;
    start_run(&runs->items[runs->count++], cell->primitive, cell->chunk, batch->job->plan->linkage.words,
              4 * batch->quad_count);
}

/* Its samples, and counting it, are left to the caller. */
INLINE VrsBlockWrite *start_write(VrsFragments *batch, const VrsBlockLayout *layout, uint32_t block,
                                  uint32_t first_quad, uint32_t run, uint32_t size) {
    VRS_ASSERT(batch->write_count < VRS_COUNT(batch->writes));
    VrsBlockWrite *write = &batch->writes[batch->write_count];
    write->lanes = layout->lanes;
    write->block = (uint8_t)block;
    write->first_lane = (uint8_t)(4 * first_quad);
    write->run = (uint8_t)run;
    write->size = (uint8_t)size;
    return write;
}
