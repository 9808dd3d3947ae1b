/* The task and mesh stages. Whatever a primitive has for itself is given to its provoking vertex, so that the later
 * stages see no difference from other draws. */
#pragma once
#include "raster/geometry/vertices.h"

/* How many workgroups of this mesh shader a chunk may have. */
uint32_t vrs_mesh_capacity(const VrsInterface *stage);

bool vrs_run_task_shader(VrsGeometry *geometry, VrsSeed *seeds);
/* Also sets up the primitives. */
bool vrs_run_mesh_shader(VrsGeometry *geometry, VrsAssembled *out);

/* The rest also serve bounds programs. */

/* Up to `most` workgroups of a grid, from `number` on, that the stage can run at once. */
VrsWorkgroups vrs_workgroups_from(const VrsChunk *chunk, const VrsInterface *stage, const uint32_t count[3],
                                  uint32_t number, uint32_t most);

/* The word of its workgroup's record that has this output of a vertex, or VRS_ABSENT. */
static inline int32_t vrs_mesh_word(const VrsRecordField *field, VrsMeshVertex vertex) {
    const uint32_t element = field && field->per_primitive ? vertex.primitive : vertex.vertex;
    return field && element < field->count ? (int32_t)(field->first + element * field->stride) : VRS_ABSENT;
}

/* How many words of a task shader's record are its payload. */
static inline uint32_t vrs_payload_words(const VrsJob *job) {
    return job->draw.stages[VRS_STAGE_TASK]
               ? vrs_stage_of(job, VRS_STAGE_TASK)->records[VRS_OUTPUTS].words - VRS_COUNT_WORDS
               : 0;
}
