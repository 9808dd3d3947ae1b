#include "raster/observers/statistics.h"

#include "raster/shading/batch.h"

#include <string.h>

typedef struct ThreadCounts {
    _Alignas(64) VrsPassStatistics counts; /* a cache line apart from the next thread's */
} ThreadCounts;

typedef struct Counter {
    VrsObserver observer;
    VrsPassStatistics *total;
    uint32_t thread_count;
    ThreadCounts *threads;
} Counter;

static VrsRateCount *count_for(VrsPassStatistics *statistics, VrsFinalRate rate) {
    return rate.invocations > 1 ? &statistics->per_sample : &statistics->sizes[rate.size >> 2][rate.size & 3];
}

/* A pixel that several invocations share counts with the one that has sample 0. */
static void count_fragments(VrsPassStatistics *counts, const VrsFragments *batch) {
    const uint32_t samples = batch->job->plan->samples;
    for (uint32_t quad = 0; quad < batch->quad_count; quad++)
        count_for(counts, batch->quads[quad])->invocations +=
            (uint64_t)__builtin_popcount(batch->live >> 4 * quad & 15);
    for (const VrsBlockWrite *write = batch->writes; write < batch->writes + batch->write_count; write++) {
        const VrsFinalRate *quad = &batch->quads[write->first_lane / 4];
        if (quad->sample == 0)
            count_for(counts, *quad)->pixels += (uint64_t)__builtin_popcount(vrs_written_pixels(write, samples));
    }
}

static void count_batch(VrsObserver *observer, VrsBatchStep step, VrsFragments *batch) {
    const Counter *counter = (const Counter *)observer;
    VRS_ASSERT(batch->tile->worker->index < counter->thread_count);
    if (step == VRS_BATCH_SHADED)
        count_fragments(&counter->threads[batch->tile->worker->index].counts, batch);
}

static void add_count(VrsRateCount *total, VrsRateCount part) {
    vrs_count(&total->invocations, part.invocations);
    vrs_count(&total->pixels, part.pixels);
}

static void add_up(VrsObserver *observer) {
    const Counter *counter = (const Counter *)observer;
    VrsPassStatistics *total = counter->total;
    for (const ThreadCounts *thread = counter->threads; thread < counter->threads + counter->thread_count; thread++) {
        for (size_t x = 0; x < VRS_COUNT(total->sizes); x++)
            for (size_t y = 0; y < VRS_COUNT(*total->sizes); y++)
                add_count(&total->sizes[x][y], thread->counts.sizes[x][y]);
        add_count(&total->per_sample, thread->counts.per_sample);
    }
}

VrsObserver *vrs_statistics_observer(VrsSubpass *subpass, uint32_t thread_count) {
    Counter *counter = VRS_POOL_NEW(&subpass->memory, Counter, 1);
    ThreadCounts *threads = VRS_POOL_NEW(&subpass->memory, ThreadCounts, thread_count);
    if (!counter || !threads)
        return NULL;
    memset(threads, 0, thread_count * sizeof *threads);
    *counter = (Counter){{.sees_all = true, .batch = count_batch, .end = add_up},
                         subpass->info.controls.statistics,
                         thread_count,
                         threads};
    return &counter->observer;
}

static void count_for_draw(VrsObserver *observer, VrsBatchStep step, VrsFragments *batch) {
    const VrsDrawCounts *draws = &batch->subpass->info.draw_counts;
    const VrsProgram *shader = batch->job->plan->linkage.fragment;
    if (step != VRS_BATCH_SHADED || !shader || batch->job->number - 1 >= draws->count)
        return;
    VrsPassStatistics counts = {0};
    count_fragments(&counts, batch);
    VrsRateCount coarse = {0};
    for (size_t x = 0; x < VRS_COUNT(counts.sizes); x++)
        for (size_t y = x == 0; y < VRS_COUNT(*counts.sizes); y++) {
            coarse.invocations += counts.sizes[x][y].invocations;
            coarse.pixels += counts.sizes[x][y].pixels;
        }
    VrsDrawCount *draw = &draws->draws[batch->job->number - 1];
    vrs_count(&draw->invocations, coarse.invocations + counts.sizes[0][0].invocations + counts.per_sample.invocations);
    vrs_count(&draw->pixels, coarse.pixels + counts.sizes[0][0].pixels + counts.per_sample.pixels);
    vrs_count(&draw->coarse_invocations, coarse.invocations);
    vrs_count(&draw->coarse_pixels, coarse.pixels);
    vrs_count(&draw->work, 4ull * batch->quad_count * vrs_program_interface(shader)->operations);
}

VrsObserver *vrs_draw_counts_observer(VrsSubpass *subpass) {
    VrsObserver *observer = VRS_POOL_NEW(&subpass->memory, VrsObserver, 1);
    if (observer)
        *observer = (VrsObserver){.sees_all = true, .batch = count_for_draw};
    return observer;
}
