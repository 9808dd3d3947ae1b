/* The enabled features that a scene's `features` must name, because the player would choose otherwise. */
#include "capture/device/device.h"

typedef enum FeatureRole {
    SHADING_RATE,  /* on by default; it makes a device worth watching */
    DENSITY_MAP,   /* likewise */
    ON_BY_DEFAULT, /* in the player */
    OFF_BY_DEFAULT,
} FeatureRole;

typedef struct Feature {
    const char *name;
    VkStructureType type;
    size_t offset;
    FeatureRole role;
} Feature;

#define FEATURE(type, structure, name, role)                                                                           \
    { #name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(VkPhysicalDevice##structure, name), role }
#define RATE(name) FEATURE(FRAGMENT_SHADING_RATE_FEATURES_KHR, FragmentShadingRateFeaturesKHR, name, SHADING_RATE)
#define ENUMS(name, role)                                                                                              \
    FEATURE(FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV, FragmentShadingRateEnumsFeaturesNV, name, role)
#define DENSITY(name, role) FEATURE(FRAGMENT_DENSITY_MAP_FEATURES_EXT, FragmentDensityMapFeaturesEXT, name, role)
#define ROBUST(name) FEATURE(ROBUSTNESS_2_FEATURES_EXT, Robustness2FeaturesEXT, name, OFF_BY_DEFAULT)
#define OF_1_4(type, structure, name)                                                                                  \
    FEATURE(type, structure, name, OFF_BY_DEFAULT), FEATURE(VULKAN_1_4_FEATURES, Vulkan14Features, name, OFF_BY_DEFAULT)

static const Feature features[] = {
    RATE(pipelineFragmentShadingRate),
    RATE(primitiveFragmentShadingRate),
    RATE(attachmentFragmentShadingRate),
    ENUMS(fragmentShadingRateEnums, SHADING_RATE),
    ENUMS(supersampleFragmentShadingRates, OFF_BY_DEFAULT),
    ENUMS(noInvocationFragmentShadingRates, OFF_BY_DEFAULT),
    DENSITY(fragmentDensityMap, DENSITY_MAP),
    DENSITY(fragmentDensityMapDynamic, ON_BY_DEFAULT),
    DENSITY(fragmentDensityMapNonSubsampledImages, ON_BY_DEFAULT),
    FEATURE(FRAGMENT_DENSITY_MAP_2_FEATURES_EXT, FragmentDensityMap2FeaturesEXT, fragmentDensityMapDeferred,
            ON_BY_DEFAULT),
    FEATURE(FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM, FragmentDensityMapOffsetFeaturesQCOM, fragmentDensityMapOffset,
            ON_BY_DEFAULT),
    FEATURE(FRAGMENT_DENSITY_MAP_LAYERED_FEATURES_VALVE, FragmentDensityMapLayeredFeaturesVALVE,
            fragmentDensityMapLayered, OFF_BY_DEFAULT),
    ROBUST(robustBufferAccess2),
    ROBUST(robustImageAccess2),
    FEATURE(IMAGE_ROBUSTNESS_FEATURES, ImageRobustnessFeatures, robustImageAccess, OFF_BY_DEFAULT),
    FEATURE(VULKAN_1_3_FEATURES, Vulkan13Features, robustImageAccess, OFF_BY_DEFAULT),
    FEATURE(MAINTENANCE_7_FEATURES_KHR, Maintenance7FeaturesKHR, maintenance7, OFF_BY_DEFAULT),
    OF_1_4(DYNAMIC_RENDERING_LOCAL_READ_FEATURES, DynamicRenderingLocalReadFeatures, dynamicRenderingLocalRead),
    OF_1_4(SHADER_SUBGROUP_ROTATE_FEATURES, ShaderSubgroupRotateFeatures, shaderSubgroupRotate),
    OF_1_4(SHADER_FLOAT_CONTROLS_2_FEATURES, ShaderFloatControls2Features, shaderFloatControls2),
    OF_1_4(SHADER_EXPECT_ASSUME_FEATURES, ShaderExpectAssumeFeatures, shaderExpectAssume),
};

static void name_feature(VrsLayerDevice *device, const char *name, bool is_enabled) {
    if (json_object_set_new(device->features, name, json_boolean(is_enabled)) != 0) {
        json_decref(device->features);
        device->features = NULL;
    }
}

static VrsDescriptorSizes read_descriptor_sizes(const VrsLayerDevice *device, bool is_robust) {
    VkPhysicalDeviceDescriptorBufferDensityMapPropertiesEXT density = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_DENSITY_MAP_PROPERTIES_EXT};
    VkPhysicalDeviceDescriptorBufferPropertiesEXT of = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT, device->has_density_maps ? &density : NULL};
    device->instance->next.GetPhysicalDeviceProperties2(
        device->physical, &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &of});
    return (VrsDescriptorSizes){
        {
            [VK_DESCRIPTOR_TYPE_SAMPLER] = of.samplerDescriptorSize,
            [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = of.combinedImageSamplerDescriptorSize,
            [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = of.sampledImageDescriptorSize,
            [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = of.storageImageDescriptorSize,
            [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] =
                is_robust ? of.robustUniformTexelBufferDescriptorSize : of.uniformTexelBufferDescriptorSize,
            [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] =
                is_robust ? of.robustStorageTexelBufferDescriptorSize : of.storageTexelBufferDescriptorSize,
            [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] =
                is_robust ? of.robustUniformBufferDescriptorSize : of.uniformBufferDescriptorSize,
            [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] =
                is_robust ? of.robustStorageBufferDescriptorSize : of.storageBufferDescriptorSize,
            [VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT] = of.inputAttachmentDescriptorSize,
        },
        density.combinedImageSamplerDensityMapDescriptorSize,
        !of.combinedImageSamplerDescriptorSingleArray};
}

bool vrs_read_device_features(VrsLayerDevice *device, const VkDeviceCreateInfo *info) {
    device->features = json_object();
    bool has_rates = false;
    for (const Feature *feature = features; feature < features + VRS_COUNT(features); feature++) {
        const char *holder = vrs_find_struct(info->pNext, feature->type);
        const bool is_enabled = holder && *(const VkBool32 *)(holder + feature->offset);
        if (is_enabled == (feature->role == OFF_BY_DEFAULT))
            name_feature(device, feature->name, is_enabled);
        has_rates |= is_enabled && feature->role == SHADING_RATE;
        device->has_density_maps |= is_enabled && feature->role == DENSITY_MAP;
    }
    /* Its command, which Vulkan 1.4 has too, may be used without the feature. */
    if (device->calls[VRS_CALL_BIND_INDEX_BUFFER_2_KHR])
        name_feature(device, "maintenance5", true);
#ifdef VK_KHR_device_address_commands
    if (device->calls[VRS_CALL_BIND_INDEX_BUFFER_3_KHR]) /* which a scene has as that command */
        name_feature(device, "maintenance5", true);
#endif
    const VkPhysicalDeviceFeatures2 *chained = VRS_FIND(info, PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *core = chained ? &chained->features : info->pEnabledFeatures;
    if (core && core->robustBufferAccess)
        name_feature(device, "robustBufferAccess", true);
    const VkPhysicalDeviceDescriptorBufferFeaturesEXT *buffers =
        VRS_FIND(info, PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT);
    device->has_descriptor_buffers = buffers && buffers->descriptorBuffer;
    if (device->has_descriptor_buffers)
        device->descriptor_sizes = read_descriptor_sizes(device, core && core->robustBufferAccess);
    return has_rates || device->has_density_maps;
}
