/* What counts of a VkGraphicsPipelineCreateInfo. A pointer that Vulkan ignores may be anything, so nothing else in the
 * project follows a program's before this has cleared those. */
#pragma once
#include "pipeline/state.h"

/* The kinds of attachment that a subpass draws to. */
typedef struct VrsSubpassTargets {
    bool has_color, has_depth_stencil;
} VrsSubpassTargets;

VrsSubpassTargets vrs_subpass_targets(const VkSubpassDescription2 *subpass);

/* The four groups of VrsDrawState, which the specification calls subsets. */
enum {
    VRS_SUBSET_VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    VRS_SUBSET_PRE_RASTER = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    VRS_SUBSET_FRAGMENT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    VRS_SUBSET_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
    VRS_SHADER_SUBSETS = VRS_SUBSET_PRE_RASTER | VRS_SUBSET_FRAGMENT,
    VRS_PASS_SUBSETS = VRS_SHADER_SUBSETS | VRS_SUBSET_OUTPUT, /* those that name a render pass */
    VRS_ALL_SUBSETS = VRS_SUBSET_VERTEX_INPUT | VRS_PASS_SUBSETS,
};

/* Which subsets a pipeline or library has, and what of them decides whether the pointers of the others count. */
typedef struct VrsSubsets {
    VkGraphicsPipelineLibraryFlagsEXT held;
    bool always_discards, has_mesh; /* of pre-rasterization */
    VrsSubpassTargets targets;      /* of fragment output */
} VrsSubsets;

void vrs_add_subsets(VrsSubsets *sum, const VrsSubsets *library);
/* Those that the create info states itself, and does not take from libraries. */
VkGraphicsPipelineLibraryFlagsEXT vrs_stated_subsets(const VkGraphicsPipelineCreateInfo *pipeline);
/* Those that a struct in its chain belongs to. Without one of them, that struct is ignored. */
VkGraphicsPipelineLibraryFlagsEXT vrs_subsets_of_struct(VkStructureType type);
/* Never NULL. */
const VkPipelineLibraryCreateInfoKHR *vrs_pipeline_libraries(const VkGraphicsPipelineCreateInfo *pipeline);

/* It points into itself and into the program's structs, so it is not to be copied or kept. */
typedef struct VrsPipelineInfo {
    VkGraphicsPipelineCreateInfo create; /* with NULL for each ignored pointer */
    VkGraphicsPipelineLibraryFlagsEXT stated;
    VrsSubsets subsets; /* with those of its libraries */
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

/* `subpass` counts if it has a render pass, and states one of VRS_PASS_SUBSETS. `linked` is the sum of its libraries.
 */
void vrs_trim_pipeline(VrsPipelineInfo *info, const VkGraphicsPipelineCreateInfo *given, VrsSubpassTargets subpass,
                       VrsSubsets linked);

/* VRS_STAGE_COUNT for one that has no place. */
VrsStage vrs_stage_index(VkShaderStageFlagBits stage);

/* The attachments of dynamic rendering that a fragment shader object allows, as a pipeline's flags. */
VkPipelineCreateFlags vrs_shader_object_flags(VkShaderCreateFlagsEXT flags);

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
