/* The one way in which anything watches a subpass: statistics, pixel records, traces and warnings. An observer changes
 * no result. src/raster/observers/ has them all, and the stages know none of them. */
#pragma once
#include "simd/primitive.h"
#include "simd/tile.h"

struct VrsChunk;
struct VrsFragments;
struct VrsTile;

typedef enum VrsBatchStep {
    VRS_BATCH_FILLED, /* with its inputs, before the shader */
    VRS_BATCH_SHADED, /* its writes still have every sample that was covered */
    VRS_BATCH_MASKED, /* by discarding, the shader's sample mask and alpha to coverage */
    VRS_BATCH_TESTED, /* its writes have the samples whose colours are about to be written */
} VrsBatchStep;

/* The first member of a struct with the observer's own state. Each function may be NULL. */
typedef struct VrsObserver VrsObserver;
struct VrsObserver {
    VrsObserver *next;
    bool sees_all;         /* every fragment must be shaded, in primitive order, even one that is hidden later */
    bool needs_one_thread; /* otherwise the functions on cells and batches are called by any thread */

    /* The cells of a tile that it wants drawn for one primitive at a time. Only one observer may have this. */
    VrsCellSet (*pick_cells)(const VrsObserver *observer, const struct VrsTile *tile);
    /* Around each primitive in such a cell, while the batch is empty. False skips the primitive there. */
    bool (*begin_cell)(VrsObserver *observer, const struct VrsTile *tile, const struct VrsChunk *chunk,
                       const VrsPrimitive *primitive, uint32_t cell);
    void (*after_early_tests)(VrsObserver *observer, const VrsCellMasks *alive);
    void (*end_cell)(VrsObserver *observer);

    void (*batch)(VrsObserver *observer, VrsBatchStep step, struct VrsFragments *batch);

    /* Between rounds, on the queue's thread. */
    void (*after_chunks)(VrsObserver *observer, const struct VrsChunk *chunks, uint32_t count);
    void (*end)(VrsObserver *observer);
};
