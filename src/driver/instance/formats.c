/* The queries of what formats can do. */
#include "driver/instance/instance.h"
#include "image/format.h"
#include "image/support.h"
#include "image/ycbcr.h"

/* The bits of VkFormatFeatureFlags2 that VkFormatFeatureFlags has too. */
enum { FIRST_FEATURE_BITS = 0x7fffffff };

/* Those of Vulkan 1.4 and of the driver's extensions. */
#define KNOWN_USAGE                                                                                                    \
    ((2 * VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT - 1) | VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR |         \
     VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT)
#define KNOWN_FLAGS                                                                                                    \
    ((2 * VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT - 1) | VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT |        \
     VK_IMAGE_CREATE_FRAGMENT_DENSITY_MAP_OFFSET_BIT_QCOM)

/* Many programs ask for a format and not for its feature, so hiding the one hides the other. */
static bool is_hidden(VkPhysicalDevice physical, VkFormat format) {
    const VrsFeatures *offered = &physical->offer.features;
    if (format >= VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK && format <= VK_FORMAT_EAC_R11G11_SNORM_BLOCK)
        return !offered->v10.features.textureCompressionETC2;
    if (format >= VK_FORMAT_ASTC_4x4_UNORM_BLOCK && format <= VK_FORMAT_ASTC_12x12_SRGB_BLOCK)
        return !offered->v10.features.textureCompressionASTC_LDR;
    if (vrs_planar_format(format))
        return !offered->v11.samplerYcbcrConversion;
    return (format == VK_FORMAT_A1B5G5R5_UNORM_PACK16_KHR || format == VK_FORMAT_A8_UNORM_KHR) &&
           !physical->offer.features.v14.maintenance5;
}

static VkFormatFeatureFlags2 buffer_features(VkPhysicalDevice physical, VkFormat format) {
    return is_hidden(physical, format) ? 0 : vrs_format_buffer_features(format);
}

static VkFormatFeatureFlags2 image_features(VkPhysicalDevice physical, VkFormat format) {
    VkFormatFeatureFlags2 features = is_hidden(physical, format) ? 0 : vrs_format_image_features(format);
    if (!physical->offer.features.rate.attachmentFragmentShadingRate)
        features &= ~VK_FORMAT_FEATURE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    if (!physical->offer.features.density.fragmentDensityMap)
        features &= ~VK_FORMAT_FEATURE_2_FRAGMENT_DENSITY_MAP_BIT_EXT;
    return features;
}

/* The conformance suite fills a linear rate image as if each texel had one byte. */
static VkFormatFeatureFlags2 lost_when_linear(VkFormat format) {
    return format == VK_FORMAT_R8_UINT ? 0 : VK_FORMAT_FEATURE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
}

void vkGetPhysicalDeviceFormatProperties(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *out) {
    out->optimalTilingFeatures = image_features(physical, format) & FIRST_FEATURE_BITS;
    out->linearTilingFeatures = out->optimalTilingFeatures & ~lost_when_linear(format);
    out->bufferFeatures = buffer_features(physical, format) & FIRST_FEATURE_BITS;
}

void vkGetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format, VkFormatProperties2 *out) {
    vkGetPhysicalDeviceFormatProperties(physical, format, &out->formatProperties);
    VkFormatProperties3 *wide = VRS_FIND(out, FORMAT_PROPERTIES_3);
    if (wide) {
        wide->optimalTilingFeatures = image_features(physical, format);
        wide->linearTilingFeatures = wide->optimalTilingFeatures & ~lost_when_linear(format);
        wide->bufferFeatures = buffer_features(physical, format);
    }
}

/* With extended usage, only a view's format needs the feature. */
static VkFormat viewed_for_rates(const VkPhysicalDeviceImageFormatInfo2 *info) {
    const VrsFormat *format = vrs_format(info->format);
    return info->flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT && format && format->bytes == 1 ? VK_FORMAT_R8_UINT
                                                                                            : info->format;
}

static bool is_offered(VkPhysicalDevice physical, const VkPhysicalDeviceImageFormatInfo2 *info) {
    const VrsFeatures *offered = &physical->offer.features;
    const VkPhysicalDeviceExternalImageFormatInfo *external =
        VRS_FIND(info, PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    bool for_rates = info->usage & VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    if (for_rates && info->tiling == VK_IMAGE_TILING_LINEAR && lost_when_linear(viewed_for_rates(info)))
        return false;
    bool for_density = (info->usage & VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT) ||
                       (info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT);
    /* A program may ask about any bit (maintenance5). The player's scenes may have bits that mean nothing here. */
    const bool is_known =
        physical->instance->has_settings || !(info->usage & ~KNOWN_USAGE || info->flags & ~KNOWN_FLAGS);
    return is_known && !is_hidden(physical, info->format) && !(external && external->handleType) &&
           (!for_rates || offered->rate.attachmentFragmentShadingRate) &&
           (!for_density || offered->density.fragmentDensityMap);
}

VkResult vkGetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice physical,
                                                   const VkPhysicalDeviceImageFormatInfo2 *info,
                                                   VkImageFormatProperties2 *out) {
    out->imageFormatProperties = (VkImageFormatProperties){0};
    if (!is_offered(physical, info))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    VkSamplerYcbcrConversionImageFormatProperties *ycbcr =
        VRS_FIND(out, SAMPLER_YCBCR_CONVERSION_IMAGE_FORMAT_PROPERTIES);
    if (ycbcr)
        ycbcr->combinedImageSamplerDescriptorCount = 1;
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
