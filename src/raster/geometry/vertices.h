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
} VrsGeometry;

/* A chunk's input primitives, as corners that number its distinct vertices. */
typedef struct VrsAssembled {
    uint32_t corner_count; /* of each primitive */
    uint16_t *corners;
    uint32_t vertex_count;
    uint32_t *vertex_indices, *instance_indices;
} VrsAssembled;

/* Fills the rows of a vertex shader's inputs. */
void vrs_fetch_vertices(const VrsGeometry *geometry, const VrsAssembled *input, uint32_t first, uint32_t lanes,
                        const VrsInterface *stage, VrsRow *rows);
/* Runs the vertex shader on up to VRS_LANES vertices from `first`. Its outputs are left in the worker's rows. */
bool vrs_shade_vertices(VrsGeometry *geometry, const VrsAssembled *input, uint32_t first, uint32_t lanes);
bool vrs_reserve_vertices(VrsGeometry *geometry, uint32_t count);
/* Appends vertices. `outputs` has a row for each output of the last stage. */
void vrs_keep_vertices(VrsGeometry *geometry, const VrsRow *const *outputs, uint32_t lanes);

static inline bool vrs_out_of_memory(const VrsGeometry *geometry) {
    return vrs_give_up(geometry->worker->subpass, VRS_OUT_OF_MEMORY, 0);
}
