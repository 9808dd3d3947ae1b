/* Pipelines. */
#pragma once
#include "driver/device/device.h"
#include "pipeline/pipeline.h"
#include "shader/shader.h"

struct VkPipeline_T {
    VrsObject object;
    VrsProgram *stages[VRS_STAGE_COUNT], *compute;
    struct VrsShaderSources *sources; /* of the graphics stages */
    VrsPipelineState state;
};
