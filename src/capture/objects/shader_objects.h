/* Shader objects. In a scene each is a shader module, and those that a draw has bound are a pipeline. */
#pragma once
#include "capture/objects/pipelines.h"

/* The detail of a tracked one. Its info is a stage whose module is itself. */
typedef struct VrsShaderObject {
    VrsSpirv code;
    VkPipelineLayout layout;     /* a pointer to its description */
    VkPipelineCreateFlags flags; /* see vrs_shader_object_flags */
    VrsPipelineTraits traits;
} VrsShaderObject;

/* A pipeline with these stages, each NULL or without a problem, and with no other state. `holder` keeps it. NULL when
 * memory runs out. Needs the device's lock. */
VrsTracked *vrs_join_shader_objects(VrsTracked *holder, VrsTracked *const shaders[VRS_STAGE_COUNT]);
