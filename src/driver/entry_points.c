/* How the loader, or a program that links the driver, finds the commands. */
#include "driver/device/device.h"
#include "driver/present/surface.h"

typedef enum Level { GLOBAL, INSTANCE, PHYSICAL, DEVICE, DEVICE_1_1, DEVICE_1_2, DEVICE_1_3, DEVICE_1_4 } Level;

typedef struct EntryPoint {
    const char *name;
    PFN_vkVoidFunction function;
    Level level;
    VrsExtension extension; /* VRS_EXTENSION_COUNT for none */
} EntryPoint;

#define CORE(level, name) {"vk" #name, (PFN_vkVoidFunction)vk##name, level, VRS_EXTENSION_COUNT},
#define EXTENDED(level, name, extension) {"vk" #name, (PFN_vkVoidFunction)vk##name, level, VRS_##extension},
#define PROMOTED(level, name, suffix, extension)                                                                       \
    CORE(level, name){"vk" #name #suffix, (PFN_vkVoidFunction)vk##name, level, VRS_##extension},
#define WINDOW EXTENDED
#define ALIAS(name, function, extension) {"vk" #name, (PFN_vkVoidFunction)vk##function, DEVICE, VRS_##extension},
#define CORE_1_4(name) {"vk" #name, (PFN_vkVoidFunction)vk##name##KHR, DEVICE_1_4, VRS_EXTENSION_COUNT},
static const EntryPoint ENTRY_POINTS[] = {
#include "driver/object/entry_point_list.h"
};

/* Version 5 is the first in which the loader lets a driver accept any apiVersion. */
enum { LOADER_INTERFACE_VERSION = 5 };

static const EntryPoint *find_entry_point(const char *name) {
    for (size_t i = 0; name && i < VRS_COUNT(ENTRY_POINTS); i++)
        if (strcmp(ENTRY_POINTS[i].name, name) == 0)
            return &ENTRY_POINTS[i];
    return NULL;
}

static bool comes_with_shader_objects(VrsExtension extension) {
    return extension == VRS_EXT_extended_dynamic_state || extension == VRS_EXT_extended_dynamic_state2 ||
           extension == VRS_EXT_extended_dynamic_state3 || extension == VRS_EXT_vertex_input_dynamic_state;
}

/* With a NULL device, the commands of every device extension count. */
static bool is_enabled(const EntryPoint *entry, VkInstance instance, VkDevice device) {
    if (entry->extension <= VRS_LAST_INSTANCE_EXTENSION)
        return instance->extensions.has[entry->extension];
    if (device && device->extensions.has[VRS_EXT_shader_object] && comes_with_shader_objects(entry->extension))
        return true;
    return !device || entry->extension == VRS_EXTENSION_COUNT || device->extensions.has[entry->extension];
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    const EntryPoint *entry = find_entry_point(name);
    return entry && (instance ? is_enabled(entry, instance, NULL) : entry->level == GLOBAL) ? entry->function : NULL;
}

/* With maintenance5, and from Vulkan 1.4 on, a program gets no core command beyond the version that it asked for. */
static bool is_too_new(const EntryPoint *entry, VkDevice device) {
    return (device->features.v14.maintenance5 || entry->level == DEVICE_1_4) &&
           entry->extension == VRS_EXTENSION_COUNT &&
           (uint32_t)(entry->level - DEVICE) > VK_API_VERSION_MINOR(device->instance->api_version);
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name) {
    const EntryPoint *entry = find_entry_point(name);
    return entry && entry->level >= DEVICE && is_enabled(entry, device->instance, device) && !is_too_new(entry, device)
               ? entry->function
               : NULL;
}

PFN_vkVoidFunction vrs_get_instance_proc_addr(VkInstance instance, const char *name) {
    return vkGetInstanceProcAddr(instance, name);
}

VRS_API PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    return vkGetInstanceProcAddr(instance, name);
}

VRS_API PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    const EntryPoint *entry = find_entry_point(name);
    return entry && entry->level == PHYSICAL ? entry->function : NULL;
}

VRS_API VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    *version = VRS_MIN(*version, LOADER_INTERFACE_VERSION);
    return VK_SUCCESS;
}
