/* Pipelines, their shaders and their layouts. */
#pragma once
#include "capture/objects/spirv.h"
#include "capture/objects/tracked.h"
#include "pipeline/pipeline.h"

/* The detail of a tracked pipeline. */
typedef struct VrsPipelineTraits {
    bool uses_rate; /* its static state or its shaders do */
    bool has_dynamic_rate;
    bool uses_addresses; /* a shader may follow a buffer device address */
    bool reads_vertices; /* from vertex buffers */
    bool has_bindings;   /* `bindings` has been filled */
    VrsUsedBinding *bindings;
} VrsPipelineTraits;

/* Of a graphics or a compute pipeline that has no problem: a pointer to its VrsTracked. */
VkPipelineLayout vrs_layout_of(const VrsTracked *pipeline);

/* Fills `bindings`, if that is still to do. Needs the device's lock, and a pipeline that has no problem. */
bool vrs_list_pipeline_bindings(VrsTracked *pipeline);
