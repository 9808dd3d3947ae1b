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
/* The last two arguments say whether fragmentDensityMapDynamic and fragmentDensityMapDeferred are enabled. */
VrsRule vrs_density_view_usage(VkImageViewCreateFlags flags, bool may_be_dynamic, bool may_be_deferred);
