/* Sharing queued work among the OpenMP team. */
#pragma once
#include "raster/binning/bins.h"
#include "raster/plan/job.h"

enum { VRS_MAX_QUEUED = 16384 };

typedef struct VrsQueue {
    uint32_t job_count, chunk_count;
    uint32_t largest_chunk;             /* in primitives */
    uint32_t row_count;                 /* that the shaders need */
    bool is_ordered;                    /* one thread must take all the chunks: see vrs_needs_order() */
    const VrsJob *jobs[VRS_MAX_QUEUED]; /* draws whose uniform work has not been done */
    VrsChunk chunks[VRS_MAX_QUEUED];
} VrsQueue;

typedef struct VrsThread {
    _Alignas(64) VrsWorker worker; /* a cache line apart from the next thread */
    VrsPool binned;
    VrsBins bins; /* has no tiles unless the thread took a chunk in this round */
} VrsThread;

typedef struct VrsTeam {
    VrsSubpass *subpass;
    uint32_t size;
    VrsThread *threads;
} VrsTeam;

bool vrs_team_init(VrsTeam *team, VrsSubpass *subpass);
void vrs_team_finish(VrsTeam *team);

/* Draws all that is queued, and empties the queue. `last` also ends the subpass. */
void vrs_team_run(VrsTeam *team, VrsQueue *queue, bool last);

/* A draw that fills the queue goes on after it has been run, so its job stays in the pool. */
static inline void vrs_queue_chunk(VrsTeam *team, VrsQueue *queue, VrsChunk chunk) {
    queue->chunks[queue->chunk_count++] = chunk;
    queue->largest_chunk = VRS_MAX(queue->largest_chunk, chunk.primitive_count);
    queue->is_ordered |= chunk.job->plan && vrs_needs_order(&chunk);
    if (queue->chunk_count == VRS_MAX_QUEUED)
        vrs_team_run(team, queue, false);
}

/* Does a draw's uniform work now, and not with the queue's. */
void vrs_team_bind(VrsTeam *team, const VrsJob *job);
/* Each piece makes the seeds that follow those of the one before. */
void vrs_team_make_seeds(VrsTeam *team, VrsChunk *pieces, uint32_t count, VrsSeed *seeds);
