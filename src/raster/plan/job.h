/* Queued work: draws and clears, cut into chunks that threads take one at a time. */
#pragma once
#include "raster/plan/assembly.h"
#include "raster/plan/plan.h"

/* A chunk has at most this many vertices, before and after a geometry shader, and so many primitives before one. */
enum { VRS_CHUNK_VERTICES = 12288, VRS_CHUNK_PRIMITIVES = 4096 };

/* Bit n stands for the raw rate value n, and the last bit for any larger one. */
typedef uint32_t VrsValueSet;

static inline VrsValueSet vrs_value_bit(uint32_t value) {
    return 1u << (value < VRS_RATE_CODE_COUNT ? value : VRS_RATE_CODE_COUNT);
}

typedef struct VrsJob {
    const VrsPlan *plan; /* NULL for a clear */
    union {
        struct {
            VrsDraw draw;
            uint32_t number;                  /* from 1 in the render pass */
            uint32_t primitives_per_instance; /* or patches; of a mesh draw, all its workgroups */
            void *uniforms[VRS_STAGE_COUNT];
        };
        struct {
            VkClearAttachment what;
            VkClearRect where;
        } clear;
    };
} VrsJob;

/* What a tessellated or a mesh draw grows from: a patch after its control shader, a workgroup of a task shader, or the
 * whole of a mesh draw that has none. Those stages run before chunks are cut, as only they tell how much follows. */
typedef struct VrsSeed {
    uint32_t number;   /* of the patch through all instances, or of the workgroup */
    uint32_t yield;    /* primitives of the tessellator, or workgroups of the mesh shader */
    uint32_t *record;  /* that stage's outputs: see shader.h */
    uint32_t *indices; /* the VertexIndex of each of a patch's control points */
} VrsSeed;

/* Where a primitive of such a draw came from. */
typedef struct VrsSource {
    uint32_t workgroup; /* among the seed's */
    uint16_t seed;      /* among the chunk's */
    uint16_t primitive; /* of its patch or workgroup */
    uint16_t vertex;    /* the provoking one, of a workgroup */
} VrsSource;

typedef enum VrsMeshFault { VRS_MESH_TOO_MANY_OUTPUTS = 1, VRS_MESH_INDEX_PAST_END = 2 } VrsMeshFault;

typedef struct VrsChunk {
    const VrsJob *job;
    VrsCursor cursor;
    uint32_t first_primitive, primitive_count; /* through all instances */
    uint32_t view;
    VrsValueSet primitive_rates; /* once set up */
    const float *vertices;       /* once shaded: VrsLinkage.words each */
    void *note;                  /* for the one observer that has VrsObserver.chunk */
    /* If not NULL, there is no cursor. The chunk has `yield` of what these seeds yield, after `skipped` of the first's.
     * Its primitives are those of the tessellator or the mesh shader. */
    const VrsSeed *seeds;
    uint32_t skipped, yield;
    const VrsSource *sources; /* once shaded: of each primitive */
    uint32_t mesh_faults;     /* likewise: VrsMeshFault bits */
} VrsChunk;

/* Whether a chunk of a draw leaves something to the next: a place in the feedback buffers, or a stipple counter. */
static inline bool vrs_needs_order(const VrsChunk *chunk) {
    const VrsJob *job = chunk->job;
    return job->draw.feedback || (job->plan->stippled_strips &&
                                  chunk->primitive_count < job->primitives_per_instance * job->draw.instance_count);
}

static inline uint32_t vrs_primitive_id(const VrsChunk *chunk, uint32_t source) {
    const uint32_t number =
        chunk->seeds ? chunk->seeds[chunk->sources[source].seed].number : chunk->first_primitive + source;
    return number % chunk->job->primitives_per_instance;
}

static inline const VrsInterface *vrs_stage_of(const VrsJob *job, VrsStage stage) {
    return vrs_program_interface(job->draw.stages[stage]);
}

/* Workgroups are numbered along x first. */
static inline void vrs_workgroup_id(const uint32_t count[3], uint32_t number, uint32_t id[3]) {
    id[0] = number % count[0];
    id[1] = number / count[0] % count[1];
    id[2] = number / count[0] / count[1];
}

/* Any number over the limit stands for a larger one. */
static inline uint64_t vrs_workgroup_total(const uint32_t count[3]) {
    return VRS_MIN((uint64_t)count[0] * count[1], VRS_MAX_MESH_WORKGROUPS + 1) * count[2];
}
