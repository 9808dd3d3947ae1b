/* The queries of what formats can do. */
#include "driver/instance/instance.h"
#include "image/support.h"

/* The bits of VkFormatFeatureFlags2 that VkFormatFeatureFlags has too. */
enum { FIRST_FEATURE_BITS = 0x7fffffff };

static VkFormatFeatureFlags2 image_features(VkPhysicalDevice physical, VkFormat format) {
    VkFormatFeatureFlags2 features = vrs_format_image_features(format);
    if (!physical->offer.features.rate.attachmentFragmentShadingRate)
        features &= ~VK_FORMAT_FEATURE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    if (!physical->offer.features.density.fragmentDensityMap)
        features &= ~VK_FORMAT_FEATURE_2_FRAGMENT_DENSITY_MAP_BIT_EXT;
    return features;
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *out) {
    out->linearTilingFeatures = out->optimalTilingFeatures = image_features(physical, format) & FIRST_FEATURE_BITS;
    out->bufferFeatures = vrs_format_buffer_features(format) & FIRST_FEATURE_BITS;
}

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format, VkFormatProperties2 *out) {
    vkGetPhysicalDeviceFormatProperties(physical, format, &out->formatProperties);
    VkFormatProperties3 *wide = VRS_FIND(out, FORMAT_PROPERTIES_3);
    if (wide) {
        wide->linearTilingFeatures = wide->optimalTilingFeatures = image_features(physical, format);
        wide->bufferFeatures = vrs_format_buffer_features(format);
    }
}

static bool is_offered(VkPhysicalDevice physical, const VkPhysicalDeviceImageFormatInfo2 *info) {
    const VrsFeatures *offered = &physical->offer.features;
    const VkPhysicalDeviceExternalImageFormatInfo *external =
        VRS_FIND(info, PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    bool for_rates = info->usage & VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    bool for_density = (info->usage & VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT) ||
                       (info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT);
    return !(external && external->handleType) && (!for_rates || offered->rate.attachmentFragmentShadingRate) &&
           (!for_density || offered->density.fragmentDensityMap);
}

VkResult vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice physical,
                                                   const VkPhysicalDeviceImageFormatInfo2 *info,
                                                   VkImageFormatProperties2 *out) {
    out->imageFormatProperties = (VkImageFormatProperties){0};
    if (!is_offered(physical, info))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    return vrs_image_format_properties(info, &out->imageFormatProperties);
}

VkResult vkGetPhysicalDeviceImageFormatProperties(VkPhysicalDevice physical, VkFormat format, VkImageType type,
                                                  VkImageTiling tiling, VkImageUsageFlags usage,
                                                  VkImageCreateFlags flags, VkImageFormatProperties *out) {
    VkPhysicalDeviceImageFormatInfo2 info = {.format = format, type, tiling, usage, flags};
    VkImageFormatProperties2 properties = {0};
    VkResult result = vkGetPhysicalDeviceImageFormatProperties2(physical, &info, &properties);
    *out = properties.imageFormatProperties;
    return result;
}
