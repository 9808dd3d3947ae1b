/* The profile that a capture carries. */
#include "capture/device.h"
#include "profile/device.h"

#include <stdlib.h>

enum { MAX_TOOLS = 16, FIRST_HEADER_WITH_MAINTENANCE6 = 274 };

/* The validation layer gives the version of its headers as its own. */
static bool has_older_validation(const VrsLayerDevice *device) {
    const PFN_vkGetPhysicalDeviceToolPropertiesEXT list = device->instance->next.GetPhysicalDeviceToolPropertiesEXT;
    VkPhysicalDeviceToolProperties tools[MAX_TOOLS];
    uint32_t count = MAX_TOOLS;
    for (uint32_t i = 0; i < count; i++)
        tools[i] = (VkPhysicalDeviceToolProperties){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES};
    if (!list || list(device->physical, &count, tools) < VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (tools[i].purposes & VK_TOOL_PURPOSE_VALIDATION_BIT &&
            strtoul(tools[i].version, NULL, 10) < FIRST_HEADER_WITH_MAINTENANCE6)
            return true;
    return false;
}

/* Such a layer would blame the program for the query. Without it the diff merely accepts unclamped combiner inputs. */
static void get_older_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties) {
    if (!VRS_FIND(properties, PHYSICAL_DEVICE_MAINTENANCE_6_PROPERTIES_KHR))
        vrs_layer_instance(physical)->next.GetPhysicalDeviceProperties2(physical, properties);
}

char *vrs_device_profile_text(const VrsLayerDevice *device, VrsError *error) {
    const VrsLayerInstance *instance = device->instance;
    const VrsPhysicalDevice physical = {
        device->physical, instance->next.EnumerateDeviceExtensionProperties, instance->next.GetPhysicalDeviceFeatures2,
        has_older_validation(device) ? get_older_properties : instance->next.GetPhysicalDeviceProperties2,
        instance->next.GetPhysicalDeviceFragmentShadingRatesKHR};
    VrsProfile *profile = vrs_profile_from_device(&physical, error);
    char *text = profile ? vrs_profile_to_json(profile, error) : NULL;
    vrs_profile_free(profile);
    return text;
}
