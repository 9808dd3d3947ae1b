/* The door of this folder: what the layer remembers of the program's objects, and the hooks that keep it up. */
#pragma once
#include "capture/objects/descriptor_buffers.h"
#include "capture/objects/pipeline_layouts.h"
#include "capture/objects/resources.h"
#include "capture/objects/shader_objects.h"

extern const VrsHook vrs_descriptor_buffer_hooks[], vrs_descriptor_hooks[], vrs_mapping_hooks[], vrs_name_hooks[],
    vrs_pipeline_hooks[], vrs_pipeline_layout_hooks[], vrs_render_pass_hooks[], vrs_resource_hooks[],
    vrs_shader_object_hooks[], vrs_swapchain_hooks[];
