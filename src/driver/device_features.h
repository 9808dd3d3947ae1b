/* The features that the physical device offers, and that a device has enabled. */
#pragma once
#include "driver/object.h"

/* The sType and pNext members are zero. The core versions come first. */
typedef struct VrsFeatures {
    VkPhysicalDeviceFeatures2 v10;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR rate;
    VkPhysicalDeviceFragmentShadingRateEnumsFeaturesNV enums;
    VkPhysicalDeviceFragmentDensityMapFeaturesEXT density;
    VkPhysicalDeviceFragmentDensityMap2FeaturesEXT density2;
    VkPhysicalDeviceFragmentDensityMapOffsetFeaturesQCOM density_offset;
    VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD early_and_late;
    VkPhysicalDeviceExtendedDynamicStateFeaturesEXT dynamic_state;
    VkPhysicalDeviceExtendedDynamicState2FeaturesEXT dynamic_state2;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock;
    VkPhysicalDeviceProvokingVertexFeaturesEXT provoking_vertex;
    VkPhysicalDeviceTexelBufferAlignmentFeaturesEXT texel_alignment;
    VkPhysicalDeviceMaintenance6FeaturesKHR maintenance6;
} VrsFeatures;

/* Adds what `info` asks for to `enabled`, and refuses what is not offered or may not be combined. */
VkResult vrs_enable_features(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, VrsFeatures *enabled);
