#include "driver/extensions.h"

#include "driver/instance.h"

static const struct {
    const char *name;
    uint32_t revision;
} EXTENSIONS[] = {
#define EXTENSION(name, revision) {"VK_" #name, revision},
#include "driver/extension_list.h"
#undef EXTENSION
};

VrsExtensionSet vrs_instance_extensions(void) {
    VrsExtensionSet set;
    for (int i = 0; i < VRS_EXTENSION_COUNT; i++)
        set.has[i] = i <= VRS_LAST_INSTANCE_EXTENSION;
    return set;
}

VrsExtensionSet vrs_device_extensions(const VrsRateDevice *profile) {
    VrsExtensionSet set;
    for (int i = 0; i < VRS_EXTENSION_COUNT; i++)
        set.has[i] = i > VRS_LAST_INSTANCE_EXTENSION;
    set.has[VRS_KHR_fragment_shading_rate] = profile->rate_features.pipelineFragmentShadingRate;
    set.has[VRS_NV_fragment_shading_rate_enums] = profile->enum_features.fragmentShadingRateEnums;
    set.has[VRS_EXT_fragment_density_map] = profile->density_features.fragmentDensityMap;
    /* A device may have map2 for its properties alone, and maxSubsampledArrayLayers is then at least 2. */
    set.has[VRS_EXT_fragment_density_map2] = profile->density2_properties.maxSubsampledArrayLayers != 0;
    set.has[VRS_EXT_fragment_density_map_offset] = profile->density_offset_features.fragmentDensityMapOffset;
    set.has[VRS_QCOM_fragment_density_map_offset] = profile->density_offset_features.fragmentDensityMapOffset;
    return set;
}

const char *vrs_enable_extensions(VrsExtensionSet offered, const char *const *names, uint32_t count,
                                  VrsExtensionSet *enabled) {
    for (uint32_t n = 0; n < count; n++) {
        int i = 0;
        while (i < VRS_EXTENSION_COUNT && !(offered.has[i] && strcmp(EXTENSIONS[i].name, names[n]) == 0))
            i++;
        if (i == VRS_EXTENSION_COUNT)
            return names[n];
        enabled->has[i] = true;
    }
    return NULL;
}

static VkResult enumerate(VrsExtensionSet set, uint32_t density_revision, uint32_t *count, VkExtensionProperties *out) {
    VkExtensionProperties list[VRS_EXTENSION_COUNT] = {0};
    uint32_t total = 0;
    for (int i = 0; i < VRS_EXTENSION_COUNT; i++) {
        if (!set.has[i])
            continue;
        strncpy(list[total].extensionName, EXTENSIONS[i].name, VK_MAX_EXTENSION_NAME_SIZE - 1);
        list[total++].specVersion = i == VRS_EXT_fragment_density_map ? density_revision : EXTENSIONS[i].revision;
    }
    return vrs_enumerate_array(list, total, sizeof *list, count, out);
}

VkResult vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *count, VkExtensionProperties *out) {
    return layer ? VK_ERROR_LAYER_NOT_PRESENT : enumerate(vrs_instance_extensions(), 0, count, out);
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                              VkExtensionProperties *out) {
    if (layer)
        return VK_ERROR_LAYER_NOT_PRESENT;
    return enumerate(vrs_device_extensions(physical->profile), physical->profile->density_version, count, out);
}

VkResult vkEnumerateInstanceLayerProperties(uint32_t *count, VkLayerProperties *out) {
    return vrs_enumerate(0, count, out);
}

VkResult vkEnumerateDeviceLayerProperties(VkPhysicalDevice physical, uint32_t *count, VkLayerProperties *out) {
    return vrs_enumerate(0, count, out);
}
