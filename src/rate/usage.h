/* The rules whose breach the driver always refuses, as the player does. validator.h has the others. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan_core.h>

typedef struct VrsRule {
    bool holds;
    const char *vuid;   /* without "VUID-" */
    const char *demand; /* what would be right */
} VrsRule;

/* The capture layer states this rule too, where a scene could not show its breach. */
#define VRS_UNSET_RATE_VUID "vkCmdDraw-pipelineFragmentShadingRate-09238"
#define VRS_UNSET_RATE_DEMAND                                                                                          \
    "the rate is dynamic, so vkCmdSetFragmentShadingRateKHR must come before the draw, in the same command buffer and after any vkCmdExecuteCommands or pipeline with a static rate"

/* Each gives the first rule that is broken, or one that holds. */
VrsRule vrs_first_broken(const VrsRule *rules, size_t count);
VrsRule vrs_subsampled_image_usage(const VkImageCreateInfo *info);
VrsRule vrs_subsampled_sampler_usage(const VkSamplerCreateInfo *info);
/* Of a pass with the flag PER_LAYER_FRAGMENT_DENSITY. `layers` are those of its framebuffer, and 0 under multiview. */
VrsRule vrs_per_layer_density_usage(bool is_dynamic_rendering, bool is_enabled, uint32_t layers, uint32_t most_layers);
/* The last two arguments say whether fragmentDensityMapDynamic and fragmentDensityMapDeferred are enabled. */
VrsRule vrs_density_view_usage(VkImageViewCreateFlags flags, bool may_be_dynamic, bool may_be_deferred);
