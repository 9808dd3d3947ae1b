/* The entry points of the layer: instances, devices, and which hook a name gets. */
#include "offscreen/offscreen.h"

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *handle) {
    VrsOffscreenInstance *instance = vrs_new_dispatch(sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    instance->get_proc_addr = vrs_take_instance_link(info);
    /* The loader keeps from each driver the extensions that it lacks, here and in vkCreateDevice. */
    const PFN_vkCreateInstance create = (PFN_vkCreateInstance)instance->get_proc_addr(NULL, "vkCreateInstance");
    const VkResult result = create(info, allocator, handle);
    if (result != VK_SUCCESS) {
        vrs_free_dispatch(instance);
        return result;
    }
    instance->handle = *handle;
    instance->api_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
#define LOAD(name) instance->next.name = (PFN_vk##name)instance->get_proc_addr(*handle, "vk" #name);
    VRS_OFFSCREEN_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    vrs_add_dispatch(instance, *handle);
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator) {
    VrsOffscreenInstance *instance = vrs_take_dispatch(handle);
    instance->next.DestroyInstance(handle, allocator);
    vrs_free_dispatch(instance);
}

static VkQueue first_queue(const VrsOffscreenDevice *device, const VkDeviceQueueCreateInfo *info) {
    VkQueue queue;
    const VkDeviceQueueInfo2 flagged = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, info->flags,
                                        info->queueFamilyIndex};
    if (info->flags)
        device->next.GetDeviceQueue2(device->handle, &flagged, &queue);
    else
        device->next.GetDeviceQueue(device->handle, info->queueFamilyIndex, 0, &queue);
    return queue;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle) {
    const VrsOffscreenInstance *instance = vrs_find_dispatch(physical);
    VrsOffscreenDevice *device = vrs_new_dispatch(sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VrsDeviceLink link = vrs_take_device_link(info, instance->handle);
    const VkResult result = link.create_device(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        vrs_free_dispatch(device);
        return result;
    }
    device->handle = *handle;
    device->get_proc_addr = link.get_proc_addr;
#define LOAD(name) device->next.name = (PFN_vk##name)vrs_device_function(link.get_proc_addr, *handle, "vk" #name);
    VRS_OFFSCREEN_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        device->has_swapchains |= strcmp(info->ppEnabledExtensionNames[i], VK_KHR_SWAPCHAIN_EXTENSION_NAME) == 0;
    VkPhysicalDeviceProperties properties;
    instance->next.GetPhysicalDeviceProperties(physical, &properties);
    device->has_version_1_1 = VRS_MIN(properties.apiVersion, instance->api_version) >= VK_API_VERSION_1_1;
    instance->next.GetPhysicalDeviceMemoryProperties(physical, &device->memory);
    pthread_mutex_init(&device->signal_lock, NULL);
    if (device->has_swapchains && info->queueCreateInfoCount) {
        device->signal_queue = first_queue(device, info->pQueueCreateInfos);
        link.set_loader_data(*handle, device->signal_queue);
    }
    vrs_add_dispatch(device, *handle);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator) {
    if (!handle)
        return;
    VrsOffscreenDevice *device = vrs_take_dispatch(handle);
    device->next.DestroyDevice(handle, allocator);
    pthread_mutex_destroy(&device->signal_lock);
    vrs_free_dispatch(device);
}

static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction next) {
    static const VrsHook *const lists[] = {vrs_offscreen_optional_hooks, vrs_offscreen_object_hooks,
                                           vrs_offscreen_queue_hooks};
    PFN_vkVoidFunction hook = NULL;
    for (size_t i = 0; next && !hook && i < VRS_COUNT(lists); i++)
        hook = vrs_find_hook(lists[i], name);
    return hook ? hook : next;
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice handle, const char *name) {
    static const VrsHook own[] = {
        VRS_HOOK(GetDeviceProcAddr, get_device_proc_addr), VRS_HOOK(DestroyDevice, destroy_device), {0}};
    const VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    PFN_vkVoidFunction hook = vrs_find_hook(own, name);
    if (!hook && device->has_swapchains)
        hook = vrs_find_hook(vrs_offscreen_swapchain_hooks, name);
    if (!hook && device->has_swapchains)
        hook = vrs_find_hook(vrs_offscreen_present_hooks, name);
    return hook ? hook : wrap(name, device->get_proc_addr(handle, name));
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance handle, const char *name) {
    static const VrsHook own[] = {VRS_HOOK(GetInstanceProcAddr, get_instance_proc_addr),
                                  VRS_HOOK(CreateInstance, create_instance),
                                  VRS_HOOK(DestroyInstance, destroy_instance),
                                  VRS_HOOK(EnumerateDeviceExtensionProperties, vrs_offscreen_extensions),
                                  VRS_HOOK(CreateDevice, create_device),
                                  VRS_HOOK(GetDeviceProcAddr, get_device_proc_addr),
                                  {0}};
    PFN_vkVoidFunction hook = vrs_find_hook(own, name);
    if (hook || !handle)
        return hook;
    /* By the whole name, as two different queries are called vkGetPhysicalDeviceSurfaceCapabilities2. */
    for (const VrsHook *surface = vrs_offscreen_surface_hooks; surface->name; surface++)
        if (strcmp(name, surface->name) == 0)
            return surface->function;
    const VrsOffscreenInstance *instance = vrs_find_dispatch(handle);
    const PFN_vkVoidFunction next = instance->get_proc_addr(handle, name);
    /* This is where the loader asks for the device functions of an instance extension. */
    return strstr(name, "DebugUtils") ? wrap(name, next) : next;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    return vrs_negotiate(pVersionStruct, get_instance_proc_addr, get_device_proc_addr);
}
