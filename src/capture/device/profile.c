/* What a capture says of its device: which it is, and its profile. */
#include "capture/device/device.h"
#include "profile/device.h"

#include <stdlib.h>

enum { MAX_TOOLS = 16, FIRST_HEADER_WITH_MAINTENANCE7 = 289, FIRST_HEADER_WITH_LAYERED_DENSITY = 318 };

/* The validation layer gives the version of its headers as its own. */
static bool has_older_validation(const VrsLayerDevice *device, uint32_t header) {
    const PFN_vkGetPhysicalDeviceToolPropertiesEXT list = device->instance->next.GetPhysicalDeviceToolPropertiesEXT;
    VkPhysicalDeviceToolProperties tools[MAX_TOOLS];
    uint32_t count = MAX_TOOLS;
    for (uint32_t i = 0; i < count; i++)
        tools[i] = (VkPhysicalDeviceToolProperties){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES};
    if (!list || list(device->physical, &count, tools) < VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (tools[i].purposes & VK_TOOL_PURPOSE_VALIDATION_BIT && strtoul(tools[i].version, NULL, 10) < header)
            return true;
    return false;
}

/* Such a layer would blame the program for the query. Without it the profile has the least limit. */
static void get_old_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties) {
    if (!VRS_FIND(properties, PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_LAYERED_PROPERTIES_VALVE))
        vrs_layer_instance(physical)->next.GetPhysicalDeviceProperties2(physical, properties);
}

/* Likewise. Without these the diff accepts unclamped combiner inputs,
 * and the player refuses a rate image that is too small, as that layer does. */
static void get_older_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties) {
    if (!VRS_FIND(properties, PHYSICAL_DEVICE_MAINTENANCE_6_PROPERTIES_KHR) &&
        !VRS_FIND(properties, PHYSICAL_DEVICE_MAINTENANCE_7_PROPERTIES_KHR))
        get_old_properties(physical, properties);
}

char *vrs_device_profile_text(const VrsLayerDevice *device, VrsError *error) {
    const VrsLayerInstance *instance = device->instance;
    const VrsPhysicalDevice physical = {
        device->physical, instance->next.EnumerateDeviceExtensionProperties, instance->next.GetPhysicalDeviceFeatures2,
        has_older_validation(device, FIRST_HEADER_WITH_MAINTENANCE7)      ? get_older_properties
        : has_older_validation(device, FIRST_HEADER_WITH_LAYERED_DENSITY) ? get_old_properties
                                                                          : instance->next.GetPhysicalDeviceProperties2,
        instance->next.GetPhysicalDeviceFragmentShadingRatesKHR};
    VrsProfile *profile = vrs_profile_from_device(&physical, error);
    char *text = profile ? vrs_profile_to_json(profile, error) : NULL;
    vrs_profile_free(profile);
    return text;
}

json_t *vrs_describe_device(const VrsLayerDevice *device) {
    VkPhysicalDeviceIDProperties id = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id};
    device->instance->next.GetPhysicalDeviceProperties2(device->physical, &all);
    char uuid[2 * VK_UUID_SIZE + 1];
    for (size_t i = 0; i < VK_UUID_SIZE; i++)
        snprintf(uuid + 2 * i, sizeof "00", "%02x", id.deviceUUID[i]);
    const VkPhysicalDeviceProperties *core = &all.properties;
    return json_pack("{so sI sI sI ss}", "name", vrs_json_text(core->deviceName), "vendorID",
                     (json_int_t)core->vendorID, "deviceID", (json_int_t)core->deviceID, "driverVersion",
                     (json_int_t)core->driverVersion, "deviceUUID", uuid);
}
