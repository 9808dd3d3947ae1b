/* Feeding the vertex shader, and keeping what the last stage before rasterization puts out.
 * Here and in the rest of this folder, a function returns false after it has called vrs_give_up(). */
#pragma once
#include "raster/binning/bins.h"
#include "raster/plan/job.h"

typedef struct VrsVertexExtras {
    float point_size;
    uint32_t layer, viewport, rate;
    float clip_distances[VRS_MAX_CLIP_DISTANCES];
} VrsVertexExtras;

struct VrsAssembled;

/* The vertices of the last stage before rasterization. */
typedef struct VrsGeometry {
    VrsWorker *worker;
    VrsBins *bins;
    VrsChunk *chunk;
    const VrsPlan *plan;
    uint32_t vertex_count;
    VrsScreenVertex *screen;
    float (*positions)[4];
    const uint32_t *instances; /* NULL after a geometry shader */
    VrsVertexExtras *extras;   /* NULL unless the linkage has them */
    float *kept;               /* what fragments need: becomes chunk->vertices */
    uint64_t clipped_primitives;
    /* vrs_shade_vertices(), or its like for a tessellation evaluation shader. */
    bool (*shade)(struct VrsGeometry *geometry, const struct VrsAssembled *input, uint32_t first, uint32_t lanes);
    uint32_t *patch_inputs; /* records for the latter */
    uint32_t *captured;     /* under transform feedback, a word for each output of each vertex */
    uint32_t stream;        /* of the primitives that are being set up */
    bool continues_strip;   /* the line that is being set up starts where the last one ended */
} VrsGeometry;

/* A vertex with the per-primitive outputs of the one primitive that it provokes, if any. */
typedef struct VrsMeshVertex {
    uint16_t workgroup; /* in the chunk */
    uint16_t vertex, primitive;
} VrsMeshVertex;

/* A chunk's input primitives, as corners that number its distinct vertices. */
typedef struct VrsAssembled {
    uint32_t corner_count; /* of each primitive */
    uint16_t *corners;
    uint32_t vertex_count;
    uint32_t *vertex_indices, *instance_indices; /* after a tessellator, the former name seeds of the chunk */
    float (*coordinates)[2];                     /* after a tessellator: u and v */
    VrsMeshVertex *mesh_vertices;                /* after a mesh shader, instead of all three */
} VrsAssembled;

/* All outputs of each vertex, for a stage that reads several vertices. */
typedef struct VrsShadedVertices {
    int32_t words[VRS_SLOT_COUNT]; /* where a vertex has each, or VRS_ABSENT */
    uint32_t stride;
    uint32_t *values;
} VrsShadedVertices;

/* Fills the rows of a vertex shader's inputs. */
void vrs_fetch_vertices(const VrsGeometry *geometry, const VrsAssembled *input, uint32_t first, uint32_t lanes,
                        const VrsInterface *stage, VrsRow *rows);
/* Runs the vertex shader on up to VRS_LANES vertices from `first`. Its outputs are left in the worker's rows. */
bool vrs_shade_vertices(VrsGeometry *geometry, const VrsAssembled *input, uint32_t first, uint32_t lanes);
/* With geometry->shade, which runs `stage`. */
bool vrs_shade_all_vertices(VrsGeometry *geometry, const VrsAssembled *input, const VrsInterface *stage,
                            VrsShadedVertices *shaded);
bool vrs_reserve_vertices(VrsGeometry *geometry, uint32_t count);
/* Appends vertices. `outputs` has a row for each output of the last stage. */
void vrs_keep_vertices(VrsGeometry *geometry, const VrsRow *const *outputs, uint32_t lanes);

static inline bool vrs_out_of_memory(const VrsGeometry *geometry) {
    return vrs_give_up(geometry->worker->subpass, VRS_OUT_OF_MEMORY, 0);
}
