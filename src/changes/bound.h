/* What a step's commands have bound so far. */
#pragma once
#include "changes/contents.h"

typedef struct VrsBoundSet {
    const VrsSceneDescriptorSet *set; /* NULL for one that is pushed */
    const uint32_t *dynamic_offsets;
} VrsBoundSet;

/* It starts as zero. A step either draws or dispatches, so it has one bind point. */
typedef struct VrsBound {
    const VrsCommand *first, *next; /* the commands that have been followed */
    const VrsObject *pipeline;
    VrsBoundSet sets[VRS_LIMIT_SETS];
    uint8_t push_constants[VRS_LIMIT_PUSH_CONSTANT_BYTES];
    const VrsCommand *pushes[VRS_LIMIT_PUSH_CONSTANT_BYTES / VRS_WORD]; /* that set each word of them */
    VrsBufferSlice vertices[VRS_LIMIT_VERTEX_INPUTS], indices;
    VkDeviceSize strides[VRS_LIMIT_VERTEX_INPUTS]; /* where a command has set them */
    VkIndexType index_type;
    /* The last command of each kind that sets state; for stencil state, the last for each face. */
    const VrsCommand *states[VRS_COMMAND_COUNT][2];
} VrsBound;

/* Follows the step's commands up to this one. */
void vrs_bind_until(VrsBound *bound, const VrsScenePass *step, const VrsCommand *command);

/* The dynamic descriptors of a set's bindings below `end`. Their offsets are in the order of the bindings' numbers. */
uint32_t vrs_count_dynamic(const VrsSceneDescriptorSet *set, uint32_t end);
