/* The uses of density maps and subsampled images that are refused. */
#include "driver/resource/resource.h"
#include "image/support.h"

const char *vrs_density_image_misuse(const VkImageCreateInfo *info) {
    bool plain = info->tiling == VK_IMAGE_TILING_OPTIMAL && info->imageType == VK_IMAGE_TYPE_2D &&
                 !(info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) && info->mipLevels == 1;
    if ((info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT) && !plain)
        return "a subsampled image must be 2D and optimally tiled, have one level and not be cube compatible (VUID-VkImageCreateInfo-flags-02565 to 02568)";
    return NULL;
}

const char *vrs_density_view_misuse(VkDevice device, const VkImageViewCreateInfo *info) {
    bool dynamic = info->flags & VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DYNAMIC_BIT_EXT;
    bool deferred = info->flags & VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DEFERRED_BIT_EXT;
    if (dynamic && !device->features.density.fragmentDensityMapDynamic)
        return "the DYNAMIC flag needs the feature fragmentDensityMapDynamic (VUID-VkImageViewCreateInfo-flags-02572)";
    if (deferred && !device->features.density2.fragmentDensityMapDeferred)
        return "the DEFERRED flag needs the feature fragmentDensityMapDeferred (VUID-VkImageViewCreateInfo-flags-03567)";
    if (dynamic && deferred)
        return "a density map cannot be both DYNAMIC and DEFERRED (VUID-VkImageViewCreateInfo-flags-03568)";
    return NULL;
}

static bool clamps(VkSamplerAddressMode mode) {
    return mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE || mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
}

const char *vrs_density_sampler_misuse(const VkSamplerCreateInfo *info) {
    bool plain = info->minFilter == info->magFilter && info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_NEAREST &&
                 info->minLod == 0 && info->maxLod == 0 && clamps(info->addressModeU) && clamps(info->addressModeV) &&
                 !info->anisotropyEnable && !info->compareEnable && !info->unnormalizedCoordinates;
    if ((info->flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT) && !plain)
        return "a subsampled sampler must have one filter, use level 0 alone and clamp, without anisotropy, comparison or unnormalized coordinates (VUID-VkSamplerCreateInfo-flags-02574 to 02580)";
    return NULL;
}

const char *vrs_density_pass_misuse(VkDevice device, VkImageView map, const VkImageView *attachments, uint32_t count) {
    if (!device->features.density.fragmentDensityMap)
        return "a density map needs the feature fragmentDensityMap";
    if (!map->color.data ||
        !(vrs_format_image_features(map->color.format) & VK_FORMAT_FEATURE_2_FRAGMENT_DENSITY_MAP_BIT_EXT))
        return "the density map's format lacks VK_FORMAT_FEATURE_FRAGMENT_DENSITY_MAP_BIT_EXT; use R8G8_UNORM";
    if (map->subsampled)
        return "the density map must not be a subsampled image (VUIDs 02552 and 06159)";
    for (uint32_t i = 0; i < count && !device->features.density.fragmentDensityMapNonSubsampledImages; i++)
        if (attachments[i] && attachments[i] != map && !attachments[i]->subsampled)
            return "without the feature fragmentDensityMapNonSubsampledImages, every attachment of a pass with a density map needs VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT (VUIDs 02553 and 06107)";
    return NULL;
}
