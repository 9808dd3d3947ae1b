/* Pipelines that also draw into the report. */
#pragma once
#include "measure/copy.h"

/* NULL if the pipeline has none. */
const VkPipelineShaderStageCreateInfo *vrs_find_stage(const VkGraphicsPipelineCreateInfo *info,
                                                      VkShaderStageFlagBits stage);

/* Whether what lay below a fragment of this pipeline may still show. */
bool vrs_may_blend(const VkGraphicsPipelineCreateInfo *info);

/* Whether the command sets blend state, all of which an instrumented pipeline fixes. */
bool vrs_sets_blending(VrsCommandId id);

/* For use in that subpass of the copy, which has its reports. NULL on failure. */
const VrsObject *vrs_instrument_pipeline(VrsSceneCopy *copy, const VrsObject *pipeline, uint32_t subpass);
