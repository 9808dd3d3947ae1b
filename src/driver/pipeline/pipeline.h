/* Pipelines. */
#pragma once
#include "driver/pipeline/shader.h"
#include "pipeline/pipeline.h"

enum { VRS_COMPUTE_SHADER = VRS_STAGE_COUNT, VRS_PIPELINE_SHADERS };

struct VkPipeline_T {
    VrsObject object;
    VrsShader *shaders[VRS_PIPELINE_SHADERS]; /* by VrsStage; NULL where there is none */
    struct VrsShaderSources *sources;         /* of the graphics stages */
    VrsPipelineState state;
};
