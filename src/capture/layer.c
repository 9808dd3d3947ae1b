/* The entry points of the layer: instances, devices, and which hook a name gets.
 *
 * The layer passes every call on, and keeps a description of each object (objects/) and a copy of each command
 * (recording/). When a submission holds a pass to capture, it records the commands again into command buffers of its
 * own (submission/), with copies of the pass's inputs before it and of its attachments after it (pass/), and submits
 * those instead. Once the device has run them, the pass goes to disk (store/). */
#include "capture/recording/recording.h"
#include "capture/store/history.h"
#include "capture/store/job.h"
#include "capture/submission/submission.h"

#include <stdlib.h>
#include <string.h>

/* A profile is read with the ...2 queries, which Vulkan 1.0 has only as an extension. */
static VkResult create_with_queries(PFN_vkCreateInstance create, VkInstanceCreateInfo info,
                                    const VkAllocationCallbacks *allocator, VkInstance *handle) {
    const char **names = calloc(info.enabledExtensionCount + 1, sizeof *names);
    if (!names)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    uint32_t count = 0;
    names[count++] = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
    for (uint32_t i = 0; i < info.enabledExtensionCount; i++)
        if (strcmp(info.ppEnabledExtensionNames[i], names[0]) != 0)
            names[count++] = info.ppEnabledExtensionNames[i];
    info.enabledExtensionCount = count;
    info.ppEnabledExtensionNames = names;
    const VkResult result = create(&info, allocator, handle);
    free(names);
    return result;
}

static void load_instance_functions(VrsLayerInstance *instance) {
#define LOAD_AS(member, name) instance->next.member = (PFN_vk##member)instance->get_proc_addr(instance->handle, name);
#define LOAD(member) LOAD_AS(member, "vk" #member)
    VRS_INSTANCE_FUNCTIONS(LOAD)
    if (instance->api_version < VK_API_VERSION_1_1) {
        LOAD_AS(GetPhysicalDeviceFeatures2, "vkGetPhysicalDeviceFeatures2KHR")
        LOAD_AS(GetPhysicalDeviceProperties2, "vkGetPhysicalDeviceProperties2KHR")
    }
#undef LOAD
#undef LOAD_AS
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *handle) {
    VrsLayerInstance *instance = vrs_new_dispatch(sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    instance->get_proc_addr = vrs_take_instance_link(info);
    instance->api_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
    if (info->pApplicationInfo && info->pApplicationInfo->pEngineName)
        snprintf(instance->engine, sizeof instance->engine, "%s", info->pApplicationInfo->pEngineName);

    VrsError error;
    if (!vrs_read_capture_settings(&instance->settings, &error))
        vrs_layer_warn("captures nothing: %s", error.message);
    else if (!*instance->settings.folder)
        vrs_layer_warn("captures nothing: " VRS_CAPTURE_FOLDER " is not set");

    const PFN_vkCreateInstance create = (PFN_vkCreateInstance)instance->get_proc_addr(NULL, "vkCreateInstance");
    const VkResult result = instance->api_version < VK_API_VERSION_1_1
                                ? create_with_queries(create, *info, allocator, handle)
                                : create(info, allocator, handle);
    if (result != VK_SUCCESS) {
        vrs_free_dispatch(instance);
        return result;
    }
    instance->handle = *handle;
    load_instance_functions(instance);
    vrs_add_dispatch(instance, *handle);
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator) {
    VrsLayerInstance *instance = vrs_take_dispatch(handle);
    instance->next.DestroyInstance(handle, allocator);
    vrs_free_dispatch(instance);
}

static bool init_device(VrsLayerDevice *device, const VkDeviceCreateInfo *info) {
    const VrsLayerInstance *instance = device->instance;
    vrs_learn_device(device, info);
    pthread_mutex_init(&device->lock, NULL);
    pthread_mutex_init(&device->job_lock, NULL);
    pthread_rwlock_init(&device->queue_lock, NULL);
    device->settings = &instance->settings;
    device->patience = VRS_SECOND;
    const bool has_rates = vrs_read_device_features(device, info);
    device->is_watched = *device->settings->folder && (has_rates || device->settings->all_passes);
    device->reader = vrs_reader_create(&(VrsReaderDevice){device->handle, device->physical, device->get_proc_addr,
                                                          instance->next.GetPhysicalDeviceMemoryProperties,
                                                          instance->next.GetPhysicalDeviceImageFormatProperties},
                                       NULL);
    device->store = vrs_store_create(device);
    device->history = vrs_history_create();
    device->idle_recording = calloc(1, sizeof *device->idle_recording);
    if (device->idle_recording)
        device->idle_recording->device = device;
    return device->features && device->reader && device->store && device->history && device->idle_recording;
}

static void finish_device(VrsLayerDevice *device) {
    vrs_collect_jobs(device, UINT64_MAX);
    vrs_forget_all(device);
    vrs_reader_destroy(device->reader);
    vrs_store_destroy(device->store);
    vrs_history_destroy(device->history);
    json_decref(device->features);
    free(device->idle_recording);
    for (size_t i = 0; i < VRS_FOREIGN_SLOTS; i++)
        free(device->foreign[i].flaw);
    pthread_mutex_destroy(&device->lock);
    pthread_mutex_destroy(&device->job_lock);
    pthread_rwlock_destroy(&device->queue_lock);
}

static void end_device(VrsLayerDevice *device, const VkAllocationCallbacks *allocator) {
    finish_device(device);
    device->next.DestroyDevice(device->handle, allocator);
    vrs_free_dispatch(device);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle) {
    VrsLayerDevice *device = vrs_new_dispatch(sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->physical = physical;
    device->instance = vrs_layer_instance(physical);
    const VrsDeviceLink link = vrs_take_device_link(info, device->instance->handle);
    device->get_proc_addr = link.get_proc_addr;
    device->set_loader_data = link.set_loader_data;

    const VkResult result = link.create_device(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        vrs_free_dispatch(device);
        return result;
    }
    device->handle = *handle;
    if (!init_device(device, info)) {
        end_device(device, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    vrs_add_dispatch(device, *handle);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator) {
    if (handle)
        end_device(vrs_take_dispatch(handle), allocator);
}

static PFN_vkVoidFunction find_device_hook(const char *name) {
    static const VrsHook *const lists[] = {
        vrs_descriptor_buffer_hooks, vrs_mapping_hooks,   vrs_pipeline_layout_hooks, vrs_shader_object_hooks,
        vrs_descriptor_hooks,        vrs_name_hooks,      vrs_pipeline_hooks,        vrs_render_pass_hooks,
        vrs_resource_hooks,          vrs_swapchain_hooks, vrs_newer_command_hooks,   vrs_queue_hooks,
        vrs_recording_hooks,         vrs_template_hooks,  vrs_layout_hooks,          vrs_video_hooks,
        vrs_submission_hooks};
    PFN_vkVoidFunction hook = NULL;
    for (size_t i = 0; !hook && i < VRS_COUNT(lists); i++)
        hook = vrs_find_hook(lists[i], name);
    for (size_t i = 0; !hook && i < VRS_COUNT(vrs_call_names); i++)
        if (strcmp(name, vrs_call_names[i].name) == 0)
            hook = vrs_call_kinds[vrs_call_names[i].id].hook;
    return hook;
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char *name) {
    static const VrsHook own[] = {
        VRS_HOOK(GetDeviceProcAddr, get_device_proc_addr), VRS_HOOK(DestroyDevice, destroy_device), {0}};
    VrsLayerDevice *device = vrs_layer_device(handle);
    const PFN_vkVoidFunction next = device->get_proc_addr(handle, name);
    PFN_vkVoidFunction hook = next ? vrs_find_hook(own, name) : NULL;
    if (next && !hook && device->is_watched) {
        hook = find_device_hook(name);
        if (!hook && strncmp(name, "vkCmd", strlen("vkCmd")) == 0)
            hook = vrs_foreign_hook(device, name, next);
    }
    return hook ? hook : next;
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name) {
    static const VrsHook own[] = {
        VRS_HOOK(GetInstanceProcAddr, get_instance_proc_addr), VRS_HOOK(CreateInstance, create_instance),
        VRS_HOOK(DestroyInstance, destroy_instance),           VRS_HOOK(CreateDevice, create_device),
        VRS_HOOK(GetDeviceProcAddr, get_device_proc_addr),     {0}};
    PFN_vkVoidFunction hook = vrs_find_hook(own, name);
    if (hook || !handle)
        return hook;
    const VrsLayerInstance *instance = vrs_find_dispatch(handle);
    const PFN_vkVoidFunction next = instance->get_proc_addr(handle, name);
    /* This is where the loader asks for the device functions of an instance extension. */
    hook = next && strstr(name, "DebugUtils") ? find_device_hook(name) : NULL;
    return hook ? hook : next;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    return vrs_negotiate(pVersionStruct, get_instance_proc_addr, get_device_proc_addr);
}
