/* What the device reports that each format can do. */
#pragma once
#include <vulkan/vulkan_core.h>

/* Both tilings have the same features. The low 31 bits of each are the VkFormatFeatureFlags. Shading-rate attachment
 * and density map bits are included: clear those whose extension the device lacks. */
VkFormatFeatureFlags2 vrs_format_image_features(VkFormat name);
VkFormatFeatureFlags2 vrs_format_buffer_features(VkFormat name);

/* vkGetPhysicalDeviceImageFormatProperties2. Sample counts go up to 16: mask them with the device's. */
VkResult vrs_image_format_properties(const VkPhysicalDeviceImageFormatInfo2 *info, VkImageFormatProperties *properties);
