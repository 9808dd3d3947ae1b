/* Queued work: draws and clears, cut into chunks that threads take one at a time. */
#pragma once
#include "raster/plan/assembly.h"
#include "raster/plan/plan.h"

/* A chunk has at most this many vertices, before and after a geometry shader. */
enum { VRS_CHUNK_VERTICES = 12288 };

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
            uint32_t number; /* from 1 in the render pass */
            uint32_t primitives_per_instance;
            void *uniforms[VRS_STAGE_COUNT];
        };
        struct {
            VkClearAttachment what;
            VkClearRect where;
        } clear;
    };
} VrsJob;

typedef struct VrsChunk {
    const VrsJob *job;
    VrsCursor cursor;
    uint32_t first_primitive, primitive_count; /* through all instances */
    uint32_t view;
    VrsValueSet primitive_rates; /* once set up */
    const float *vertices;       /* once shaded: VrsLinkage.words each */
    void *note;                  /* for the one observer that has VrsObserver.chunk */
} VrsChunk;

static inline uint32_t vrs_primitive_id(const VrsChunk *chunk, uint32_t source) {
    return (chunk->first_primitive + source) % chunk->job->primitives_per_instance;
}
