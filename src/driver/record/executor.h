/* The state of a queue's thread as it executes commands. */
#pragma once
#include "driver/pipeline/pipeline.h"
#include "raster/raster.h"

enum { VRS_BIND_POINTS = 2 }; /* graphics and compute, indexed by VkPipelineBindPoint */

/* What commands bind and set. The members before `bindings` decide a draw's VrsDrawState. */
typedef struct VrsBoundState {
    VkPipeline pipelines[VRS_BIND_POINTS];
    VrsDrawState dynamic;
    VrsBindings bindings[VRS_BIND_POINTS];
    bool has_set_rate; /* as VrsDrawUsage has it; only on a device that validates */
    VrsBufferRange vertex_buffers[VRS_MAX_VERTEX_INPUTS];
    VrsBufferRange indices;
    uint32_t index_bytes;
    VrsFeedback feedback_buffers;
} VrsBoundState;

/* Running totals. A query's result is their growth from its beginning to its end. */
typedef struct VrsTotals {
    VrsCounters graphics;
    uint64_t compute_invocations;
} VrsTotals;

typedef struct VrsExecutor {
    VkDevice device;
    VrsRaster *raster;
    bool failed;

    VrsBoundState bound;
    struct VkPipeline_T shader_objects[VRS_BIND_POINTS]; /* each is bound in a pipeline's place while they are */
    VrsDrawState merged;                                 /* of the graphics pipeline and the dynamic state */
    bool merged_is_current;
    VrsAddressTable addresses;

    bool is_discarding; /* conditional rendering is active, and its condition fails */
    bool feeds_back;
    VrsFeedback feedback; /* which the queued draws use while `feeds_back` */

    bool in_subpass;
    uint32_t views;                                /* of the subpass; 0 outside one */
    uint32_t passes;                               /* render passes begun */
    uint32_t draws;                                /* in this render pass */
    bool renders_with_rates, renders_with_density; /* dynamic rendering has that attachment */

    VrsLabel *labels;        /* copies, as one may stay open from one command buffer to the next */
    VrsLabel *closed_labels; /* which queued draws may still point to */

    const struct VrsPlayedStep *played;      /* or NULL */
    uint64_t vertices_left, workgroups_left; /* of its limits */

    VrsRow *rows; /* for compute shaders */
    size_t row_count;

    VrsTotals totals;
    uint32_t active_queries;
} VrsExecutor;

VrsExecutor *vrs_executor_create(VkDevice device);
void vrs_executor_destroy(VrsExecutor *executor);

/* Around each primary command buffer. */
void vrs_executor_start(VrsExecutor *executor);
void vrs_executor_stop(VrsExecutor *executor);

/* Loses the device, and skips the remaining commands. */
void vrs_executor_fail(VrsExecutor *executor, const char *reason);

/* Counts work against the limits of the played step, if there is one. False after it has failed the executor. */
bool vrs_executor_afford(VrsExecutor *executor, uint64_t vertices, uint64_t workgroups);

/* Scratch that lasts until the next call. NULL after it has failed the executor. */
VrsRow *vrs_executor_rows(VrsExecutor *executor, size_t count);

void vrs_executor_begin_subpass(VrsExecutor *executor, const VrsPassInfo *info);
void vrs_executor_end_subpass(VrsExecutor *executor);
/* Finishes the draws so far. Every other command has finished by the time that it returns. */
void vrs_executor_flush(VrsExecutor *executor);

void vrs_executor_push_label(VrsExecutor *executor, const char *name);
void vrs_executor_pop_label(VrsExecutor *executor);
