#include "rate/usage.h"

#include "base/util.h"

static const VrsRule HOLDS = {true};

VrsRule vrs_first_broken(const VrsRule *rules, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!rules[i].holds)
            return rules[i];
    return HOLDS;
}

VrsRule vrs_subsampled_image_usage(const VkImageCreateInfo *info) {
    if (!(info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT))
        return HOLDS;
    const VrsRule rules[] = {
        {info->tiling == VK_IMAGE_TILING_OPTIMAL, "VkImageCreateInfo-flags-02565",
         "a subsampled image must be optimally tiled"},
        {info->imageType == VK_IMAGE_TYPE_2D, "VkImageCreateInfo-flags-02566", "a subsampled image must be 2D"},
        {!(info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT), "VkImageCreateInfo-flags-02567",
         "a subsampled image must not be CUBE_COMPATIBLE"},
        {info->mipLevels == 1, "VkImageCreateInfo-flags-02568", "a subsampled image has one level"},
    };
    return vrs_first_broken(rules, VRS_COUNT(rules));
}

VrsRule vrs_density_view_usage(VkImageViewCreateFlags flags, bool may_be_dynamic, bool may_be_deferred) {
    const bool is_dynamic = flags & VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DYNAMIC_BIT_EXT;
    const bool is_deferred = flags & VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DEFERRED_BIT_EXT;
    const VrsRule rules[] = {
        {!is_dynamic || may_be_dynamic, "VkImageViewCreateInfo-flags-02572",
         "this needs the feature fragmentDensityMapDynamic"},
        {!is_deferred || may_be_deferred, "VkImageViewCreateInfo-flags-03567",
         "this needs the feature fragmentDensityMapDeferred"},
        {!is_dynamic || !is_deferred, "VkImageViewCreateInfo-flags-03568", "a map is DYNAMIC or DEFERRED, not both"},
    };
    return vrs_first_broken(rules, VRS_COUNT(rules));
}

VrsRule vrs_per_layer_density_usage(bool is_dynamic_rendering, bool is_enabled, uint32_t layers, uint32_t most_layers) {
    const VrsRule rules[] = {
        {is_enabled,
         is_dynamic_rendering ? "VkRenderingInfo-fragmentDensityMapLayered-10827"
                              : "VkRenderPassCreateInfo2-fragmentDensityMapLayered-10829",
         "the flag PER_LAYER_FRAGMENT_DENSITY needs the feature fragmentDensityMapLayered"},
        {layers <= most_layers,
         is_dynamic_rendering ? "VkRenderingInfo-flags-10826" : "VkFramebufferCreateInfo-renderPass-10830",
         "with the flag PER_LAYER_FRAGMENT_DENSITY, a pass has at most maxFragmentDensityMapLayers layers"},
    };
    return vrs_first_broken(rules, VRS_COUNT(rules));
}

static bool clamps(VkSamplerAddressMode mode) {
    return mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE || mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
}

VrsRule vrs_subsampled_sampler_usage(const VkSamplerCreateInfo *info) {
    if (!(info->flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT))
        return HOLDS;
    const VrsRule rules[] = {
        {info->minFilter == info->magFilter, "VkSamplerCreateInfo-flags-02574", "minFilter must equal magFilter"},
        {info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_NEAREST, "VkSamplerCreateInfo-flags-02575",
         "mipmapMode must be NEAREST"},
        {info->minLod == 0 && info->maxLod == 0, "VkSamplerCreateInfo-flags-02576", "minLod and maxLod must be 0"},
        {clamps(info->addressModeU) && clamps(info->addressModeV), "VkSamplerCreateInfo-flags-02577",
         "addressModeU and V must be CLAMP_TO_EDGE or CLAMP_TO_BORDER"},
        {!info->anisotropyEnable, "VkSamplerCreateInfo-flags-02578", "anisotropyEnable must be false"},
        {!info->compareEnable, "VkSamplerCreateInfo-flags-02579", "compareEnable must be false"},
        {!info->unnormalizedCoordinates, "VkSamplerCreateInfo-flags-02580", "unnormalizedCoordinates must be false"},
    };
    return vrs_first_broken(rules, VRS_COUNT(rules));
}
