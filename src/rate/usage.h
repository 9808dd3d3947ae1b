/* The valid usage that both the driver and the player hold their callers to. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan_core.h>

typedef struct VrsRule {
    bool holds;
    const char *vuid;   /* without "VUID-" */
    const char *demand; /* what would be right */
} VrsRule;

/* Each gives the first rule that is broken, or one that holds. */
VrsRule vrs_first_broken(const VrsRule *rules, size_t count);
VrsRule vrs_subsampled_image_usage(const VkImageCreateInfo *info);
VrsRule vrs_subsampled_sampler_usage(const VkSamplerCreateInfo *info);
/* Of a pass with the flag PER_LAYER_FRAGMENT_DENSITY. `layers` are those of its framebuffer, and 0 under multiview. */
VrsRule vrs_per_layer_density_usage(bool is_dynamic_rendering, bool is_enabled, uint32_t layers, uint32_t most_layers);
/* The last two arguments say whether fragmentDensityMapDynamic and fragmentDensityMapDeferred are enabled. */
VrsRule vrs_density_view_usage(VkImageViewCreateFlags flags, bool may_be_dynamic, bool may_be_deferred);
