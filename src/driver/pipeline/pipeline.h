/* Pipelines. */
#pragma once
#include "driver/device/device.h"
#include "raster/state.h"
#include "shader/shader.h"

struct VkPipeline_T {
    VrsObject object;
    VrsProgram *vertex, *geometry, *fragment, *compute;
    VrsDrawState state;
    VrsDrawState dynamic_mask; /* all ones in the bytes that are dynamic state, and zero elsewhere */
};

/* Fills `state` and `dynamic_mask`. */
bool vrs_pipeline_read_state(VkPipeline pipeline, const VkGraphicsPipelineCreateInfo *info, VrsError *error);

/* Sets the members `grid` and `locations`. Returns false if they are beyond the limits. */
bool vrs_read_sample_locations(VrsMultisampleState *state, const VkSampleLocationsInfoEXT *info);

/* Marks the bytes that hold this state. Returns false if it cannot be dynamic here. */
bool vrs_mark_dynamic(VrsDrawState *mask, VkDynamicState state);
