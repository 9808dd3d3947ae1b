/* Queueing a tessellated or a mesh draw. Its first stages run at once, on as many patches or task workgroups as a fixed
 * amount of memory holds, and chunks are cut from what those yield. So no draw is too large. */
#pragma once
#include "raster/team.h"

typedef struct VrsSeeder {
    VrsTeam *team;
    VrsQueue *queue;
    VrsPool pool; /* for seeds. Its owner may reset it when the queue is empty. */
} VrsSeeder;

/* Of a job whose uniforms are bound. `capacity` is how much of the seeds' yield a chunk may have. */
void vrs_queue_seeds(VrsSeeder *seeder, const VrsJob *job, uint32_t view, uint32_t capacity);
