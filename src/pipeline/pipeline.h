/* The door of this folder: from a graphics pipeline's create info to its state, for the driver and the layer alike. */
#pragma once
#include "pipeline/info.h"

#include <vrsref/base.h>

typedef struct VrsPipelineState {
    VrsDrawState fixed;
    VrsDrawState dynamic_mask; /* all ones in the bytes that are dynamic state, and zero elsewhere */
} VrsPipelineState;

/* `state` starts zeroed. Fails on what it cannot hold. */
bool vrs_read_pipeline_state(VrsPipelineState *state, const VrsPipelineInfo *info, VrsError *error);

/* Sets the members `grid` and `locations`. Returns false if they are beyond the limits. */
bool vrs_read_sample_locations(VrsMultisampleState *state, const VkSampleLocationsInfoEXT *info);

/* Marks the bytes that hold this state. Returns false if it cannot be dynamic here. */
bool vrs_mark_dynamic(VrsDrawState *mask, VkDynamicState state);

/* The state that a draw has, where commands have set `dynamic`. */
void vrs_merge_state(const VrsPipelineState *pipeline, const VrsDrawState *dynamic, VrsDrawState *merged);
