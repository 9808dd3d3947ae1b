#include "raster/seeds.h"

#include "base/work_limits.h"

enum { POOL_BYTES = 16 << 20, WAVE_BYTES = 2 << 20, PIECE_SEEDS = 64 };

/* One view of one draw. */
typedef struct Seeding {
    VrsSeeder *seeder;
    VrsChunk piece; /* the next for the first stages */
    VrsChunk chunk; /* the next for the queue */
    uint32_t capacity;
    uint32_t record_words, index_count; /* of each seed */
} Seeding;

static void queue_chunk(Seeding *s) {
    const VrsJob *job = s->chunk.job;
    /* A mesh shader's primitives are not known yet, so each workgroup gets as many numbers as it may need. */
    const uint32_t numbers = job->draw.stages[VRS_STAGE_MESH] ? job->plan->linkage.last->geometry.max_primitives : 1;
    vrs_queue_chunk(s->seeder->team, s->seeder->queue, s->chunk);
    s->chunk.first_primitive += s->chunk.yield * numbers;
    s->chunk.yield = 0;
}

static void cut_chunks(Seeding *s, VrsSeed *seeds, uint32_t count) {
    VrsChunk *chunk = &s->chunk;
    for (VrsSeed *kept = seeds, *seed = seeds; seed < seeds + count; seed++) {
        *kept = *seed; /* over those that yield nothing */
        for (uint32_t done = 0; done < kept->yield && !vrs_has_failed(s->seeder->team->subpass);) {
            if (!chunk->yield) {
                chunk->seeds = kept;
                chunk->skipped = done;
            }
            const uint32_t taken = VRS_MIN(kept->yield - done, s->capacity - chunk->yield);
            done += taken;
            if ((chunk->yield += taken) == s->capacity)
                queue_chunk(s);
        }
        kept += kept->yield > 0;
    }
    if (chunk->yield)
        queue_chunk(s);
}

static void cut_pieces(Seeding *s, VrsChunk *pieces, uint32_t count) {
    VrsChunk *next = &s->piece;
    for (const uint32_t end = next->first_primitive + count; next->first_primitive < end;
         next->first_primitive += next->primitive_count) {
        if (s->index_count)
            vrs_cursor_skip(&next->cursor, &next->job->draw, next->primitive_count);
        next->primitive_count = VRS_MIN(PIECE_SEEDS, end - next->first_primitive);
        *pieces++ = *next;
    }
}

/* Memory for seeds, which lasts until their chunks are drawn. */
static VrsPool *seed_pool(VrsSeeder *seeder) {
    if (vrs_pool_used(&seeder->pool) > POOL_BYTES) {
        vrs_team_run(seeder->team, seeder->queue, false);
        vrs_pool_reset(&seeder->pool);
    }
    return &seeder->pool;
}

/* Counts what the seeds yield against the limit of a played pass. A tessellated primitive counts as one vertex. */
static bool afford(const Seeding *s, const VrsSeed *seeds, uint32_t count) {
    const VrsJob *job = s->chunk.job;
    if (!job->draw.vertices_left || vrs_has_failed(s->seeder->team->subpass))
        return true;
    uint64_t yield = 0;
    for (uint32_t n = 0; n < count; n++)
        yield += seeds[n].yield;
    if (vrs_spend(job->draw.vertices_left, job->draw.stages[VRS_STAGE_MESH] ? yield * VRS_MESH_WORKGROUP_COST : yield))
        return true;
    /* Poisoned atomics give wild counts that are not the shader's fault, so those only end the draw. */
    return !job->draw.bindings->poison && vrs_give_up(s->seeder->team->subpass, VRS_PAST_WORK_LIMIT, job->number);
}

static bool run_wave(Seeding *s, uint32_t count) {
    VrsPool *pool = seed_pool(s->seeder);
    const uint32_t piece_count = (uint32_t)vrs_divide_up(count, PIECE_SEEDS);
    VrsSeed *seeds = VRS_POOL_NEW(pool, VrsSeed, count);
    VrsChunk *pieces = VRS_POOL_NEW(pool, VrsChunk, piece_count);
    uint32_t *records = VRS_POOL_NEW(pool, uint32_t, (size_t)count * s->record_words);
    uint32_t *indices = VRS_POOL_NEW(pool, uint32_t, (size_t)count * s->index_count);
    if (!seeds || !pieces || !records || !indices)
        return vrs_give_up(s->seeder->team->subpass, VRS_OUT_OF_MEMORY, 0);
    for (size_t n = 0; n < count; n++)
        seeds[n] =
            (VrsSeed){s->piece.first_primitive + n, 0, records + n * s->record_words, indices + n * s->index_count};
    cut_pieces(s, pieces, count);
    vrs_team_make_seeds(s->seeder->team, pieces, piece_count, seeds);
    if (!afford(s, seeds, count))
        return false;
    cut_chunks(s, seeds, count);
    return !vrs_has_failed(s->seeder->team->subpass);
}

void vrs_queue_seeds(VrsSeeder *seeder, const VrsJob *job, uint32_t view, uint32_t capacity) {
    const VrsDraw *draw = &job->draw;
    const bool has_patches = draw->stages[VRS_STAGE_CONTROL];
    const uint32_t total = job->primitives_per_instance * (has_patches ? draw->instance_count : 1);
    Seeding s = {seeder, {job, .view = view}, {job, .view = view}, capacity};
    if (!has_patches && !draw->stages[VRS_STAGE_TASK]) {
        VrsSeed *whole =
            vrs_pool_copy(seed_pool(seeder), &(VrsSeed){0, total, (uint32_t *)draw->workgroups}, sizeof *whole);
        if (whole)
            cut_chunks(&s, whole, 1);
        else
            vrs_give_up(seeder->team->subpass, VRS_OUT_OF_MEMORY, 0);
        return;
    }
    s.record_words = vrs_stage_of(job, has_patches ? VRS_STAGE_CONTROL : VRS_STAGE_TASK)->records[VRS_OUTPUTS].words;
    if (has_patches) {
        s.index_count = vrs_corner_count(draw);
        s.piece.cursor = vrs_first_cursor(draw);
    }
    const size_t seed_bytes = sizeof(VrsSeed) + (s.record_words + s.index_count) * sizeof(uint32_t);
    const uint32_t wave = (uint32_t)vrs_divide_up(WAVE_BYTES, seed_bytes);
    while (s.piece.first_primitive < total && run_wave(&s, VRS_MIN(wave, total - s.piece.first_primitive)))
        continue;
}
