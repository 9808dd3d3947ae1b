#include "capture/device/device.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const VrsLayerInstance *vrs_layer_instance(VkPhysicalDevice physical) {
    return vrs_find_dispatch(physical);
}

VrsLayerDevice *vrs_layer_device(const void *dispatchable) {
    return vrs_find_dispatch(dispatchable);
}

static void load_functions(VrsLayerDevice *device) {
#define LOAD(name)                                                                                                     \
    device->next.name = (PFN_vk##name)vrs_device_function(device->get_proc_addr, device->handle, "vk" #name);
    VRS_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    for (size_t i = 0; i < VRS_COUNT(vrs_call_names); i++) {
        const PFN_vkVoidFunction function = device->get_proc_addr(device->handle, vrs_call_names[i].name);
        if (function)
            device->calls[vrs_call_names[i].id] = function;
    }
}

static bool is_known_extension(const char *name) {
    for (size_t i = 0; i < VRS_COUNT(vrs_known_extensions); i++)
        if (strcmp(name, vrs_known_extensions[i]) == 0)
            return true;
    return false;
}

static bool is_familiar(const VrsLayerDevice *device, const VkDeviceCreateInfo *info) {
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (!is_known_extension(info->ppEnabledExtensionNames[i]))
            return false;
    VkPhysicalDeviceProperties properties;
    device->instance->next.GetPhysicalDeviceProperties(device->physical, &properties);
    return VK_API_VERSION_MINOR(VRS_MIN(properties.apiVersion, device->instance->api_version)) <=
           VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE);
}

static void learn_memory(VrsLayerDevice *device) {
    VkPhysicalDeviceMemoryProperties memory;
    device->instance->next.GetPhysicalDeviceMemoryProperties(device->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        const VkMemoryPropertyFlags flags = memory.memoryTypes[i].propertyFlags;
        device->has_lazy_memory |= flags & VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT;
        device->mappable_types |= flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT ? 1u << i : 0;
    }
}

void vrs_learn_device(VrsLayerDevice *device, const VkDeviceCreateInfo *info) {
    load_functions(device);
    device->is_familiar = is_familiar(device, info);
    learn_memory(device);
    for (uint32_t i = 1; i < info->queueCreateInfoCount; i++)
        device->has_several_families |=
            info->pQueueCreateInfos[i].queueFamilyIndex != info->pQueueCreateInfos[0].queueFamilyIndex;
}

VkQueueFlags vrs_queue_flags(const VrsLayerDevice *device, uint32_t family) {
    VkQueueFamilyProperties families[64];
    uint32_t count = VRS_COUNT(families);
    device->instance->next.GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    return family < count ? families[family].queueFlags : 0;
}

bool vrs_may_still_capture(const VrsLayerDevice *device) {
    return !device->has_enough && vrs_frames_are_chosen(device->settings, device->frame, UINT32_MAX);
}

void vrs_layer_warn(const char *format, ...) {
    char message[sizeof(VrsError)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    vrs_print_message(VRS_CAPTURE_LAYER_NAME ": ", message);
}
