/* What counts of a VkGraphicsPipelineCreateInfo. A pointer that Vulkan ignores may be anything, so nothing else in the
 * project follows a program's before this has cleared those. */
#pragma once
#include "pipeline/state.h"

/* The kinds of attachment that a subpass draws to. */
typedef struct VrsSubpassTargets {
    bool has_color, has_depth_stencil;
} VrsSubpassTargets;

VrsSubpassTargets vrs_subpass_targets(const VkSubpassDescription2 *subpass);

/* It points into itself and into the program's structs, so it is not to be copied or kept. */
typedef struct VrsPipelineInfo {
    VkGraphicsPipelineCreateInfo create; /* with NULL for each ignored pointer */
    const VkPipelineShaderStageCreateInfo *stages[VRS_STAGE_COUNT];
    /* The first stage that `stages` has no place for, as it is of another kind or repeated; or NULL. */
    const VkPipelineShaderStageCreateInfo *stray_stage;
    struct {
        VkPipelineViewportStateCreateInfo viewport;
        VkPipelineMultisampleStateCreateInfo multisample;
        VkPipelineSampleLocationsStateCreateInfoEXT locations;
        VkPipelineColorBlendStateCreateInfo blend;
    } copies;
} VrsPipelineInfo;

/* For a whole pipeline, not a library. `subpass` counts if it has a render pass. */
void vrs_trim_pipeline(VrsPipelineInfo *info, const VkGraphicsPipelineCreateInfo *given, VrsSubpassTargets subpass);

/* VRS_STAGE_COUNT for one that has no place. */
VrsStage vrs_stage_index(VkShaderStageFlagBits stage);

/* The rest follow no pointer that may be ignored in a whole pipeline. */

VkPipelineCreateFlags vrs_pipeline_flags(const VkGraphicsPipelineCreateInfo *pipeline);
bool vrs_pipeline_is_dynamic(const VkGraphicsPipelineCreateInfo *pipeline, VkDynamicState state);
/* Whether some of its draws may have rasterization turned off. */
bool vrs_pipeline_may_discard(const VkGraphicsPipelineCreateInfo *pipeline);
/* Whether the locations in `custom`, which is chained to its multisample state, count. */
bool vrs_pipeline_takes_locations(const VkGraphicsPipelineCreateInfo *pipeline,
                                  const VkPipelineSampleLocationsStateCreateInfoEXT *custom);
/* Its static rate. */
VrsPipelineRateState vrs_pipeline_rate(const VkGraphicsPipelineCreateInfo *pipeline);

/* Whether that state asks for anything but 1x1. */
bool vrs_size_uses_rate(VkExtent2D size, const VkFragmentShadingRateCombinerOpKHR operations[2]);
bool vrs_enum_uses_rate(VkFragmentShadingRateNV rate, const VkFragmentShadingRateCombinerOpKHR operations[2]);
bool vrs_pipeline_uses_rate(const VkGraphicsPipelineCreateInfo *pipeline);
