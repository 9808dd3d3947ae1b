/* The device features that a scene may turn on or off. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan_core.h>

typedef struct VrsFeatureName {
    const char *name;
    VkStructureType structure;
    size_t offset;
    bool is_on_by_default;
} VrsFeatureName;

#define VRS_FEATURE(type, structure, member, is_on)                                                                    \
    { #member, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##structure, offsetof(VkPhysicalDevice##type, member), is_on }
#define VRS_RATE_FEATURE(member)                                                                                       \
    VRS_FEATURE(FragmentShadingRateFeaturesKHR, FRAGMENT_SHADING_RATE_FEATURES_KHR, member, true)
#define VRS_ENUMS_FEATURE(member, is_on)                                                                               \
    VRS_FEATURE(FragmentShadingRateEnumsFeaturesNV, FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV, member, is_on)
#define VRS_DENSITY_FEATURE(member)                                                                                    \
    VRS_FEATURE(FragmentDensityMapFeaturesEXT, FRAGMENT_DENSITY_MAP_FEATURES_EXT, member, true)

static const VrsFeatureName vrs_scene_features[] = {
    VRS_RATE_FEATURE(pipelineFragmentShadingRate),
    VRS_RATE_FEATURE(primitiveFragmentShadingRate),
    VRS_RATE_FEATURE(attachmentFragmentShadingRate),
    VRS_ENUMS_FEATURE(fragmentShadingRateEnums, true),
    VRS_ENUMS_FEATURE(supersampleFragmentShadingRates, false),
    VRS_ENUMS_FEATURE(noInvocationFragmentShadingRates, false),
    VRS_DENSITY_FEATURE(fragmentDensityMap),
    VRS_DENSITY_FEATURE(fragmentDensityMapDynamic),
    VRS_DENSITY_FEATURE(fragmentDensityMapNonSubsampledImages),
    VRS_FEATURE(FragmentDensityMap2FeaturesEXT, FRAGMENT_DENSITY_MAP_2_FEATURES_EXT, fragmentDensityMapDeferred, true),
    VRS_FEATURE(FragmentDensityMapOffsetFeaturesQCOM, FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM,
                fragmentDensityMapOffset, true),
    VRS_FEATURE(FragmentDensityMapLayeredFeaturesVALVE, FRAGMENT_DENSITY_MAP_LAYERED_FEATURES_VALVE,
                fragmentDensityMapLayered, false),
    {"robustBufferAccess", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
     offsetof(VkPhysicalDeviceFeatures2, features.robustBufferAccess), false},
    VRS_FEATURE(Vulkan13Features, VULKAN_1_3_FEATURES, robustImageAccess, false),
    VRS_FEATURE(Robustness2FeaturesEXT, ROBUSTNESS_2_FEATURES_EXT, robustBufferAccess2, false),
    VRS_FEATURE(Robustness2FeaturesEXT, ROBUSTNESS_2_FEATURES_EXT, robustImageAccess2, false),
    VRS_FEATURE(Robustness2FeaturesEXT, ROBUSTNESS_2_FEATURES_EXT, nullDescriptor, true),
    VRS_FEATURE(Maintenance5FeaturesKHR, MAINTENANCE_5_FEATURES_KHR, maintenance5, false),
    VRS_FEATURE(Maintenance7FeaturesKHR, MAINTENANCE_7_FEATURES_KHR, maintenance7, false),
    VRS_FEATURE(DynamicRenderingLocalReadFeatures, DYNAMIC_RENDERING_LOCAL_READ_FEATURES, dynamicRenderingLocalRead,
                false),
    VRS_FEATURE(ShaderSubgroupRotateFeatures, SHADER_SUBGROUP_ROTATE_FEATURES, shaderSubgroupRotate, false),
    VRS_FEATURE(ShaderFloatControls2Features, SHADER_FLOAT_CONTROLS_2_FEATURES, shaderFloatControls2, false),
    VRS_FEATURE(ShaderExpectAssumeFeatures, SHADER_EXPECT_ASSUME_FEATURES, shaderExpectAssume, false),
};

enum { VRS_SCENE_FEATURE_COUNT = sizeof vrs_scene_features / sizeof *vrs_scene_features };
