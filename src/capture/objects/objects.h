/* The door of this folder: what the layer remembers of the program's objects, and the hooks that keep it up. */
#pragma once
#include "capture/objects/descriptors.h"
#include "capture/objects/pipelines.h"
#include "capture/objects/resources.h"

extern const VrsHook vrs_descriptor_hooks[], vrs_name_hooks[], vrs_pipeline_hooks[], vrs_render_pass_hooks[],
    vrs_resource_hooks[], vrs_swapchain_hooks[];
