/* Dynamic state that Vulkan 1.3 lacks, made static. So are the topology and restart, as a pipeline's static topology
 * must otherwise be of the same class as the dynamic one. */
#pragma once
#include "capture/commands/commands.h"

/* Whether a scene has what the call sets in its pipelines, and never as a command. */
bool vrs_is_made_static(VrsCallId id);
/* Whether the pipeline that stands for shader objects may depend on the call. */
bool vrs_shapes_pipeline(VrsCallId id);

bool vrs_has_state_to_make_static(const VkGraphicsPipelineCreateInfo *pipeline);

/* Changes a deep copy, which is in `arena`, to have what the settings say. For shader objects, which have no state of
 * their own, also makes dynamic each other state that is set. Fails on state that a scene cannot hold, and without a
 * message when memory runs out. */
bool vrs_make_static(VkGraphicsPipelineCreateInfo *pipeline, const VrsBoundState *state, VrsArena *arena,
                     VrsError *error);
