#include "image/support.h"
#include "base/util.h"
#include "image/image.h"
#include "image/ycbcr.h"

#define FEATURE(name) VK_FORMAT_FEATURE_2_##name##_BIT

static bool is_scaled(const VrsFormat *format) {
    uint32_t coding = format->layout.fields[0].coding;
    return coding == VRS_CODING_USCALED || coding == VRS_CODING_SSCALED;
}

static bool has_shared_exponent(const VrsFormat *format) {
    return format->layout.fields[0].coding == VRS_CODING_SHARED_EXPONENT;
}

static bool has_atomics(const VrsFormat *format) {
    return format->format == VK_FORMAT_R32_UINT || format->format == VK_FORMAT_R32_SINT;
}

static bool has_three_parts(const VrsFormat *format) {
    return format->bytes % 3 == 0;
}

/* The rasterizer reads a texel's first byte. */
static bool may_hold_rates(const VrsFormat *format) {
    return format->numeric == VRS_NUMERIC_UINT && format->component_bits[0][0] & 1;
}

static bool is_storable(const VrsFormat *format) {
    return !format->srgb && !has_shared_exponent(format) && !has_three_parts(format);
}

static VkFormatFeatureFlags2 sampling_features(const VrsFormat *format) {
    VkFormatFeatureFlags2 features =
        FEATURE(SAMPLED_IMAGE) | FEATURE(BLIT_SRC) | FEATURE(TRANSFER_SRC) | FEATURE(TRANSFER_DST);
    if (!vrs_format_is_integer(format))
        features |= FEATURE(SAMPLED_IMAGE_FILTER_LINEAR) | FEATURE(SAMPLED_IMAGE_FILTER_MINMAX);
    if (format->aspects & VK_IMAGE_ASPECT_DEPTH_BIT)
        features |= FEATURE(SAMPLED_IMAGE_DEPTH_COMPARISON);
    return features;
}

static VkFormatFeatureFlags2 color_writing_features(const VrsFormat *format) {
    VkFormatFeatureFlags2 features = FEATURE(COLOR_ATTACHMENT) | FEATURE(BLIT_DST);
    if (!vrs_format_is_integer(format))
        features |= FEATURE(COLOR_ATTACHMENT_BLEND);
    if (is_storable(format))
        features |=
            FEATURE(STORAGE_IMAGE) | FEATURE(STORAGE_READ_WITHOUT_FORMAT) | FEATURE(STORAGE_WRITE_WITHOUT_FORMAT);
    if (has_atomics(format))
        features |= FEATURE(STORAGE_IMAGE_ATOMIC);
    if (format->format == VK_FORMAT_R8G8_UNORM)
        features |= VK_FORMAT_FEATURE_2_FRAGMENT_DENSITY_MAP_BIT_EXT;
    return features;
}

VkFormatFeatureFlags2 vrs_format_image_features(VkFormat name) {
    const VrsFormat *format = vrs_format(name);
    if (vrs_planar_format(name))
        return FEATURE(SAMPLED_IMAGE) | FEATURE(SAMPLED_IMAGE_FILTER_LINEAR) | FEATURE(TRANSFER_SRC) |
               FEATURE(TRANSFER_DST) | FEATURE(MIDPOINT_CHROMA_SAMPLES) | FEATURE(COSITED_CHROMA_SAMPLES) |
               FEATURE(SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER);
    if (!format || is_scaled(format) || (format->is_wide && !may_hold_rates(format)))
        return 0;
    if (format->is_wide)
        return FEATURE(TRANSFER_SRC) | FEATURE(TRANSFER_DST) |
               VK_FORMAT_FEATURE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    VkFormatFeatureFlags2 features = sampling_features(format);
    if (format->aspects != VK_IMAGE_ASPECT_COLOR_BIT)
        return features | FEATURE(DEPTH_STENCIL_ATTACHMENT) | FEATURE(BLIT_DST);
    if (may_hold_rates(format))
        features |= VK_FORMAT_FEATURE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    /* Three parts are drawn to texel by texel, so programs are led to a faster format where there is no other need. */
    if (format->decode_block || has_shared_exponent(format) || (has_three_parts(format) && !may_hold_rates(format)))
        return features;
    return features | color_writing_features(format);
}

VkFormatFeatureFlags2 vrs_format_buffer_features(VkFormat name) {
    const VrsFormat *format = vrs_format(name);
    if (!format || format->aspects != VK_IMAGE_ASPECT_COLOR_BIT || format->decode_block || format->srgb)
        return 0;
    VkFormatFeatureFlags2 features = FEATURE(VERTEX_BUFFER);
    if (is_scaled(format) || format->is_wide)
        return features;
    if (is_storable(format))
        features |= FEATURE(STORAGE_TEXEL_BUFFER) | FEATURE(STORAGE_READ_WITHOUT_FORMAT) |
                    FEATURE(STORAGE_WRITE_WITHOUT_FORMAT);
    if (has_atomics(format))
        features |= FEATURE(STORAGE_TEXEL_BUFFER_ATOMIC);
    return features | FEATURE(UNIFORM_TEXEL_BUFFER);
}

static bool allows_usage(VkFormatFeatureFlags2 features, VkImageUsageFlags usage) {
    static const struct {
        VkImageUsageFlags usage;
        VkFormatFeatureFlags any_of;
    } needs[] = {
        {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
        {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
         VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
         VK_FORMAT_FEATURE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR},
        {VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT, VK_FORMAT_FEATURE_FRAGMENT_DENSITY_MAP_BIT_EXT},
    };
    for (size_t n = 0; n < VRS_COUNT(needs); n++)
        if ((usage & needs[n].usage) && !(features & needs[n].any_of))
            return false;
    return true;
}

/* "Supported Sample Counts". */
static VkSampleCountFlags sample_counts(const VkPhysicalDeviceImageFormatInfo2 *info, VkFormatFeatureFlags2 features) {
    bool multisampled = info->tiling == VK_IMAGE_TILING_OPTIMAL && info->type == VK_IMAGE_TYPE_2D &&
                        !(info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) &&
                        !(info->usage & VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR) &&
                        (features & (FEATURE(COLOR_ATTACHMENT) | FEATURE(DEPTH_STENCIL_ATTACHMENT)));
    return multisampled ? 2 * VRS_MAX_IMAGE_SAMPLES - 1 : VK_SAMPLE_COUNT_1_BIT;
}

VkResult vrs_image_format_properties(const VkPhysicalDeviceImageFormatInfo2 *info,
                                     VkImageFormatProperties *properties) {
    const VkImageCreateFlags unsupported_flags = VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_PROTECTED_BIT |
                                                 VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT | VK_IMAGE_CREATE_DISJOINT_BIT;
    VkFormatFeatureFlags2 features = vrs_format_image_features(info->format);
    *properties = (VkImageFormatProperties){0};
    if (!features || (info->flags & unsupported_flags) || (uint32_t)info->tiling > VK_IMAGE_TILING_LINEAR ||
        (uint32_t)info->type > VK_IMAGE_TYPE_3D ||
        !((info->flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) || allows_usage(features, info->usage)))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    const bool is_planar = vrs_planar_format(info->format);
    if (is_planar && (info->type != VK_IMAGE_TYPE_2D || info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    bool is_3d = info->type == VK_IMAGE_TYPE_3D;
    uint32_t size = is_3d ? VRS_MAX_IMAGE_SIZE_3D : VRS_MAX_IMAGE_SIZE;
    *properties = (VkImageFormatProperties){
        .maxExtent = {size, info->type == VK_IMAGE_TYPE_1D ? 1 : size, is_3d ? size : 1},
        .maxMipLevels = is_planar ? 1 : vrs_log2(size) + 1,
        .maxArrayLayers = is_3d || is_planar ? 1 : VRS_MAX_IMAGE_LAYERS,
        .sampleCounts = sample_counts(info, features),
        .maxResourceSize = UINT32_MAX, /* so many bytes never have more elements than 32 bits can number */
    };
    return VK_SUCCESS;
}
