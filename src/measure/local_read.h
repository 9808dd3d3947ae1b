/* The maps from colour attachments to outputs and to input attachments must cover the report's attachment too. */
#pragma once
#include "measure/copy.h"

/* These change a copy, and fill the error when they return false. */
bool vrs_extend_pipeline_maps(VrsSceneCopy *copy, VkGraphicsPipelineCreateInfo *info);
bool vrs_extend_command_map(VrsSceneCopy *copy, VrsCommand *command);
