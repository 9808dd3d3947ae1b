/* The work goes in rounds: threads take chunks until their primitives fill a memory budget, then take tiles. Where a
 * round ends depends on timing, and changes no result. */
#include "raster/team.h"

#include "raster/coverage/coverage.h"
#include "raster/geometry/geometry.h"
#include "raster/tile/tile.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { ROUND_BYTES = 24 << 20, CACHE_LINE = 64 };
/* Work is shared out in at least so many turns, where there is enough of it. */
enum { TURNS_PER_THREAD = 64, PRIMITIVES_AT_ONCE = 128, LONGEST_SPAN = 32 };

typedef struct Round {
    _Alignas(CACHE_LINE) atomic_uint next_chunk;
    _Alignas(CACHE_LINE) atomic_size_t bytes;
    _Alignas(CACHE_LINE) atomic_uint_fast64_t next_span;
} Round;

bool vrs_team_init(VrsTeam *team, VrsSubpass *subpass) {
    const uint32_t size = (uint32_t)omp_get_max_threads();
    *team = (VrsTeam){subpass, .threads = aligned_alloc(_Alignof(VrsThread), size * sizeof *team->threads)};
    for (; team->threads && team->size < size; team->size++)
        team->threads[team->size] = (VrsThread){{subpass, team->size}};
    return team->threads;
}

void vrs_team_finish(VrsTeam *team) {
    for (VrsThread *thread = team->threads; thread < team->threads + team->size; thread++) {
        vrs_pool_free(&thread->binned);
        vrs_pool_free(&thread->worker.scratch);
        free(thread->worker.rows);
    }
    free(team->threads);
}

static void reserve_rows(VrsWorker *worker, uint32_t count) {
    count++; /* the output kernels read past the end of a row */
    if (count <= worker->row_count)
        return;
    free(worker->rows);
    worker->rows = aligned_alloc(_Alignof(VrsRow), count * sizeof(VrsRow));
    worker->row_count = worker->rows ? count : 0;
    if (worker->rows)
        memset(worker->rows, 0, count * sizeof(VrsRow));
    else
        vrs_give_up(worker->subpass, VRS_OUT_OF_MEMORY, 0);
}

static void bind_uniforms(VrsWorker *worker, const VrsJob *job) {
    const VrsProgram *const *programs = job->draw.stages;
    for (int stage = 0; stage < VRS_STAGE_COUNT && !vrs_has_failed(worker->subpass); stage++)
        if (programs[stage])
            vrs_program_bind(programs[stage], job->draw.bindings, worker->rows, job->uniforms[stage]);
}

/* Small chunks are taken several at a time, or the threads would queue at the counter. */
static uint32_t chunks_at_once(const VrsQueue *queue, uint32_t threads) {
    const uint32_t by_size = PRIMITIVES_AT_ONCE / VRS_MAX(queue->largest_chunk, 1);
    return VRS_MAX(VRS_MIN(by_size, queue->chunk_count / threads / TURNS_PER_THREAD), 1);
}

static void take_chunks(VrsThread *thread, VrsQueue *queue, Round *round) {
    VrsSubpass *subpass = thread->worker.subpass;
    const uint32_t threads = (uint32_t)omp_get_num_threads(), at_once = chunks_at_once(queue, threads);
    /* Threads that take turns at most of a round must not each keep that much. */
    vrs_pool_trim(&thread->binned, 2 * (size_t)ROUND_BYTES / threads);
    thread->bins.tiles = NULL;
    if (queue->is_ordered && omp_get_thread_num())
        return;
    while (!vrs_has_failed(subpass) && atomic_load(&round->bytes) < ROUND_BYTES) {
        const uint32_t first = atomic_fetch_add(&round->next_chunk, at_once);
        if (first >= queue->chunk_count)
            return;
        if (!thread->bins.tiles && !vrs_bins_start(&thread->bins, &thread->binned, subpass->tiles_across,
                                                   subpass->tiles_across * subpass->tiles_down)) {
            vrs_give_up(subpass, VRS_OUT_OF_MEMORY, 0);
            return;
        }
        const size_t before = vrs_pool_used(&thread->binned);
        for (uint32_t index = first; index < VRS_MIN(first + at_once, queue->chunk_count) && !vrs_has_failed(subpass);
             index++) {
            vrs_bins_start_chunk(&thread->bins, index);
            vrs_process_chunk(&thread->worker, &thread->bins, &queue->chunks[index]);
        }
        atomic_fetch_add(&round->bytes, vrs_pool_used(&thread->binned) - before);
    }
}

/* What a thread needs to draw tiles. */
typedef struct Painter {
    VrsWorker *worker;
    const VrsThread *threads;
    uint32_t thread_count;
    const VrsQueue *queue;
    bool last, skips_empty_tiles;
    VrsBinReader *readers;
    VrsTileDrawer *drawer; /* is made for the first that needs it */
} Painter;

static uint32_t open_bins(const Painter *painter, uint32_t index) {
    uint32_t count = 0;
    for (const VrsThread *other = painter->threads; other < painter->threads + painter->thread_count; other++) {
        if (!other->bins.tiles)
            continue;
        if (other->bins.tiles[index].first)
            painter->readers[count++] = vrs_bin_reader(&other->bins.tiles[index]);
        if (other->bins.overflow.first)
            painter->readers[count++] = vrs_bin_reader(&other->bins.overflow);
    }
    return count;
}

/* Tiles `first` to `end` of one row. Empty neighbours are cleared together. */
static void draw_span(Painter *painter, uint32_t first, uint32_t end, uint32_t layer) {
    VrsSubpass *subpass = painter->worker->subpass;
    uint32_t first_empty = first;
    for (uint32_t index = first; index < end && !vrs_has_failed(subpass); index++) {
        const uint32_t reader_count = open_bins(painter, index);
        if (!reader_count && painter->skips_empty_tiles)
            continue;
        if (first_empty < index)
            vrs_clear_in_memory(subpass, first_empty, index - first_empty, layer, painter->last);
        first_empty = index + 1;
        if (painter->drawer || (painter->drawer = vrs_tile_drawer_create(painter->worker)))
            vrs_draw_tile(painter->drawer, index, layer, painter->readers, reader_count, painter->queue->chunks,
                          painter->last);
        else
            vrs_give_up(subpass, VRS_OUT_OF_MEMORY, 0);
    }
    if (first_empty < end)
        vrs_clear_in_memory(subpass, first_empty, end - first_empty, layer, painter->last);
}

/* A large attachment is shared out in spans of several tiles, which read and write longer runs of memory. */
static uint32_t span_of(const VrsSubpass *subpass, uint32_t threads) {
    const uint64_t tiles = (uint64_t)subpass->tiles_across * subpass->tiles_down * subpass->layer_count;
    return (uint32_t)VRS_CLAMP(tiles / threads / TURNS_PER_THREAD, 1, LONGEST_SPAN);
}

static void take_tiles(VrsWorker *worker, const VrsThread *all, uint32_t count, const VrsQueue *queue, Round *round,
                       bool last) {
    VrsSubpass *subpass = worker->subpass;
    vrs_pool_reset(&worker->scratch);
    Painter painter = {worker,
                       all,
                       count,
                       queue,
                       last,
                       vrs_empty_tiles_need_no_planes(subpass, last),
                       VRS_POOL_NEW(&worker->scratch, VrsBinReader, 2 * count)};
    if (!painter.readers) {
        vrs_give_up(subpass, VRS_OUT_OF_MEMORY, 0);
        return;
    }
    const uint32_t across = subpass->tiles_across, span = span_of(subpass, count);
    const uint64_t row_spans = vrs_divide_up(across, span), layer_spans = row_spans * subpass->tiles_down;
    for (uint64_t next; !vrs_has_failed(subpass) &&
                        (next = atomic_fetch_add(&round->next_span, 1)) < layer_spans * subpass->layer_count;) {
        const uint32_t layer = (uint32_t)(next / layer_spans), row = (uint32_t)(next % layer_spans / row_spans);
        const uint32_t column = (uint32_t)(next % row_spans) * span;
        if (!subpass->info.view_mask || subpass->info.view_mask >> layer & 1)
            draw_span(&painter, row * across + column, row * across + VRS_MIN(column + span, across), layer);
    }
}

static bool allows_threads(const VrsSubpass *subpass) {
    bool allows = true;
    for (const VrsObserver *observer = subpass->observers; observer; observer = observer->next)
        allows &= !observer->needs_one_thread;
    return allows;
}

void vrs_team_bind(VrsTeam *team, const VrsJob *job) {
    const uint64_t modes = vrs_float_modes_enter();
    reserve_rows(&team->threads->worker, job->plan->linkage.row_count);
    bind_uniforms(&team->threads->worker, job);
    vrs_float_modes_leave(modes);
}

void vrs_team_make_seeds(VrsTeam *team, VrsChunk *pieces, uint32_t count, VrsSeed *seeds) {
#pragma omp parallel num_threads(team->size) if (count > 1 && allows_threads(team->subpass))
    {
        const uint64_t modes = vrs_float_modes_enter();
        VrsWorker *worker = &team->threads[omp_get_thread_num()].worker;
        reserve_rows(worker, pieces->job->plan->linkage.row_count);
#pragma omp for schedule(dynamic) nowait
        for (uint32_t n = 0; n < count; n++)
            if (!vrs_has_failed(team->subpass))
                vrs_make_seeds(worker, &pieces[n], seeds + (pieces[n].first_primitive - pieces->first_primitive));
        vrs_float_modes_leave(modes);
    }
}

/* Returns whether it took the last chunk. */
static bool run_round(VrsTeam *team, VrsQueue *queue, Round *round, bool last) {
    const VrsSubpass *subpass = team->subpass;
    const bool shared =
        queue->chunk_count > 1 || subpass->tiles_across * subpass->tiles_down * subpass->layer_count > 1;
#pragma omp parallel num_threads(team->size) if (shared && allows_threads(subpass))
    {
        const uint64_t modes = vrs_float_modes_enter();
        VrsThread *thread = &team->threads[omp_get_thread_num()];
        VrsWorker *worker = &thread->worker;
        reserve_rows(worker, queue->row_count);
        if (queue->job_count) {
#pragma omp for schedule(dynamic, 32)
            for (uint32_t n = 0; n < queue->job_count; n++)
                bind_uniforms(worker, queue->jobs[n]);
        }
        take_chunks(thread, queue, round);
#pragma omp barrier
        take_tiles(worker, team->threads, (uint32_t)omp_get_num_threads(), queue, round,
                   last && atomic_load(&round->next_chunk) >= queue->chunk_count);
        vrs_float_modes_leave(modes);
    }
    return atomic_load(&round->next_chunk) >= queue->chunk_count;
}

void vrs_team_run(VrsTeam *team, VrsQueue *queue, bool last) {
    VrsSubpass *subpass = team->subpass;
    Round round = {0};
    for (bool done = false; !done && !vrs_has_failed(subpass);) {
        done = run_round(team, queue, &round, last);
        subpass->begun = true;
        queue->job_count = 0;
        atomic_store(&round.bytes, 0);
        atomic_store(&round.next_span, 0);
    }
    for (VrsObserver *observer = subpass->observers; observer; observer = observer->next)
        if (observer->after_chunks && !vrs_has_failed(subpass))
            observer->after_chunks(observer, queue->chunks, queue->chunk_count);
    queue->job_count = queue->chunk_count = queue->largest_chunk = 0;
    queue->is_ordered = false;
}
