/* The one way in which anything watches a subpass: statistics, pixel records, traces, warnings and bounds. The stages
 * know none of them. Those of src/raster/observers/ change no result. */
#pragma once
#include "simd/primitive.h"
#include "simd/tile.h"

#include <vulkan/vulkan_core.h>

struct VrsAssembled;
struct VrsChunk;
struct VrsFragments;
struct VrsGeometry;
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

    /* Once a chunk's primitives are in the bins. `input` lasts as long as the call. */
    void (*chunk)(VrsObserver *observer, const struct VrsGeometry *geometry, const struct VrsAssembled *input);
    /* In each round that draws in a tile: after its loads, after each clear, and before its stores. */
    void (*begin_tile)(VrsObserver *observer, const struct VrsTile *tile);
    void (*clear)(VrsObserver *observer, const struct VrsTile *tile, uint32_t attachments, const VkClearValue *value,
                  VkRect2D rect);
    void (*end_tile)(VrsObserver *observer, const struct VrsTile *tile, bool last);

    /* Between rounds, on the queue's thread. */
    void (*after_chunks)(VrsObserver *observer, const struct VrsChunk *chunks, uint32_t count);
    void (*end)(VrsObserver *observer);
};

/* Calls a function of each observer in a list that has it. */
#define VRS_TELL_OBSERVERS(list, function, ...)                                                                        \
    for (VrsObserver *told = (list); told; told = told->next)                                                          \
        if (told->function)                                                                                            \
    told->function(told, __VA_ARGS__)
