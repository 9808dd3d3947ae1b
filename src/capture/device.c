#include "capture/device.h"

#include "capture/job.h"
#include "capture/recording.h"
#include "capture/store.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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

static bool has_lazy_memory(const VrsLayerDevice *device) {
    VkPhysicalDeviceMemoryProperties memory;
    device->instance->next.GetPhysicalDeviceMemoryProperties(device->physical, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if (memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT)
            return true;
    return false;
}

bool vrs_layer_device_init(VrsLayerDevice *device, const VkDeviceCreateInfo *info) {
    const VrsLayerInstance *instance = device->instance;
    load_functions(device);
    pthread_mutex_init(&device->lock, NULL);
    pthread_mutex_init(&device->job_lock, NULL);
    pthread_rwlock_init(&device->queue_lock, NULL);
    device->settings = &instance->settings;
    device->patience = VRS_SECOND;
    device->is_familiar = is_familiar(device, info);
    device->has_lazy_memory = has_lazy_memory(device);
    const bool has_rates = vrs_read_device_features(device, info);
    device->is_watched = *device->settings->folder && (has_rates || device->settings->all_passes);
    device->reader = vrs_reader_create(&(VrsReaderDevice){device->handle, device->physical, device->get_proc_addr,
                                                          instance->next.GetPhysicalDeviceMemoryProperties,
                                                          instance->next.GetPhysicalDeviceImageFormatProperties},
                                       NULL);
    device->store = vrs_store_create(device);
    device->idle_recording = calloc(1, sizeof *device->idle_recording);
    if (device->idle_recording)
        device->idle_recording->device = device;
    return device->features && device->reader && device->store && device->idle_recording;
}

void vrs_layer_device_finish(VrsLayerDevice *device) {
    vrs_collect_jobs(device, UINT64_MAX);
    vrs_forget_all(device);
    vrs_forget_recordings();
    vrs_reader_destroy(device->reader);
    vrs_store_destroy(device->store);
    json_decref(device->features);
    free(device->idle_recording);
    for (size_t i = 0; i < VRS_FOREIGN_SLOTS; i++)
        free(device->foreign[i].flaw);
    pthread_mutex_destroy(&device->lock);
    pthread_mutex_destroy(&device->job_lock);
    pthread_rwlock_destroy(&device->queue_lock);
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
    fprintf(stderr, VRS_CAPTURE_LAYER_NAME ": %s\n", message);
}
