/* The door of this folder: from a graphics pipeline's create info to its state, for the driver and the layer alike. */
#pragma once
#include "pipeline/info.h"

#include <vrsref/base.h>

typedef struct VrsPipelineState {
    VrsDrawState fixed;
    VrsDrawState dynamic_mask; /* all ones in the bytes that are dynamic state, and zero elsewhere */
} VrsPipelineState;

/* What holds where neither a pipeline nor a command has said otherwise. */
extern const VrsDrawState vrs_default_state;

/* Sets the subsets that the info states, and the defaults in the others. Fails on what it cannot hold. */
bool vrs_read_pipeline_state(VrsPipelineState *state, const VrsPipelineInfo *info, VrsError *error);

/* Adds those subsets of a library. */
void vrs_link_state(VrsPipelineState *state, const VrsPipelineState *library,
                    VkGraphicsPipelineLibraryFlagsEXT subsets);

/* The subsets in whose libraries this state can be made dynamic. All of them, for one that VrsDrawState lacks. */
VkGraphicsPipelineLibraryFlagsEXT vrs_subsets_of_dynamic(VkDynamicState state);

/* The state of shader objects: all is dynamic but the flags. */
void vrs_make_all_dynamic(VrsPipelineState *state);

/* Sets the members `grid` and `locations`. Returns false if they are beyond the limits. */
bool vrs_read_sample_locations(VrsMultisampleState *state, const VkSampleLocationsInfoEXT *info);

/* Marks the bytes that hold this state. Returns false if it cannot be dynamic here. */
bool vrs_mark_dynamic(VrsDrawState *mask, VkDynamicState state);

/* The state that a draw has, where commands have set `dynamic`. */
void vrs_merge_state(const VrsPipelineState *pipeline, const VrsDrawState *dynamic, VrsDrawState *merged);
