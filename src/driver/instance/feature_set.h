/* A value for every feature: what the physical device offers, or what a device has enabled. */
#pragma once
#include "driver/object/object.h"

/* The sType and pNext members are zero. The core versions come first. */
typedef struct VrsFeatures {
    VkPhysicalDeviceFeatures2 v10;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceVulkan14Features v14;
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditional;
    VkPhysicalDeviceCustomBorderColorFeaturesEXT border;
    VkPhysicalDeviceDepthClipControlFeaturesEXT clip_control;
    VkPhysicalDeviceDepthClipEnableFeaturesEXT depth_clip;
    VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT list_restart;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback;
    VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT generated;
    VkPhysicalDeviceRobustness2FeaturesKHR robustness2;
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR rate;
    VkPhysicalDeviceFragmentShadingRateEnumsFeaturesNV enums;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    VkPhysicalDeviceFragmentDensityMapFeaturesEXT density;
    VkPhysicalDeviceFragmentDensityMap2FeaturesEXT density2;
    VkPhysicalDeviceFragmentDensityMapOffsetFeaturesQCOM density_offset;
    VkPhysicalDeviceFragmentDensityMapLayeredFeaturesVALVE density_layered;
    VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD early_and_late;
    VkPhysicalDeviceExtendedDynamicStateFeaturesEXT dynamic_state;
    VkPhysicalDeviceExtendedDynamicState2FeaturesEXT dynamic_state2;
    VkPhysicalDeviceExtendedDynamicState3FeaturesEXT dynamic_state3;
    VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT dynamic_input;
    VkPhysicalDeviceColorWriteEnableFeaturesEXT color_write;
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries;
    VkPhysicalDeviceShaderObjectFeaturesEXT shader_object;
    VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT mutable_type;
    VkPhysicalDeviceDescriptorBufferFeaturesEXT descriptor_buffer;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock;
    VkPhysicalDeviceProvokingVertexFeaturesEXT provoking_vertex;
    VkPhysicalDeviceTexelBufferAlignmentFeaturesEXT texel_alignment;
    VkPhysicalDeviceMaintenance7FeaturesKHR maintenance7;
} VrsFeatures;
