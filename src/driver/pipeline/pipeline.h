/* Pipelines, their libraries, and shader objects. */
#pragma once
#include "driver/pipeline/shader.h"
#include "pipeline/pipeline.h"

enum { VRS_COMPUTE_SHADER = VRS_STAGE_COUNT, VRS_PIPELINE_SHADERS };

struct VkPipeline_T {
    VrsObject object;
    VrsShader *shaders[VRS_PIPELINE_SHADERS]; /* by VrsStage; NULL where there is none */
    struct VrsShaderSources *sources;         /* of the graphics stages */
    VrsSubsets subsets;
    VrsPipelineState state;
};

struct VkShaderEXT_T {
    VrsObject object;
    VrsShader *shader;
    VkPipelineCreateFlags flags; /* those that a pipeline would need to do the same */
};

/* A stage's index in a pipeline's `shaders`, or VRS_PIPELINE_SHADERS if it has none. */
static inline int vrs_shader_index(VkShaderStageFlagBits stage) {
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT)
        return VRS_COMPUTE_SHADER;
    return vrs_stage_index(stage) == VRS_STAGE_COUNT ? VRS_PIPELINE_SHADERS : (int)vrs_stage_index(stage);
}

/* Why its graphics stages cannot draw together, or NULL. */
const char *vrs_fault_of_pipeline(VkPipeline pipeline);
