/* The loader's interface to the layer (Vulkan-Loader, docs/LoaderLayerInterface.md), at version 2. */
#include "capture/recording.h"

#include <stdlib.h>
#include <string.h>

enum { INTERFACE_VERSION = 2 };

/* The first word of a dispatchable object is the loader's table, which it shares with its instance or device. */
typedef struct Dispatch {
    struct Dispatch *next;
    const void *key;
    union {
        VrsLayerInstance instance;
        VrsLayerDevice device;
    };
} Dispatch;

static pthread_rwlock_t dispatch_lock = PTHREAD_RWLOCK_INITIALIZER;
static Dispatch *dispatches;

static Dispatch **link_to(const void *dispatchable) {
    Dispatch **link = &dispatches;
    while ((*link)->key != *(const void *const *)dispatchable)
        link = &(*link)->next;
    return link;
}

static Dispatch *find_dispatch(const void *dispatchable) {
    pthread_rwlock_rdlock(&dispatch_lock);
    Dispatch *dispatch = *link_to(dispatchable);
    pthread_rwlock_unlock(&dispatch_lock);
    return dispatch;
}

static void add_dispatch(Dispatch *dispatch, const void *dispatchable) {
    dispatch->key = *(const void *const *)dispatchable;
    pthread_rwlock_wrlock(&dispatch_lock);
    dispatch->next = dispatches;
    dispatches = dispatch;
    pthread_rwlock_unlock(&dispatch_lock);
}

static Dispatch *take_dispatch(const void *dispatchable) {
    pthread_rwlock_wrlock(&dispatch_lock);
    Dispatch **link = link_to(dispatchable), *dispatch = *link;
    *link = dispatch->next;
    pthread_rwlock_unlock(&dispatch_lock);
    return dispatch;
}

const VrsLayerInstance *vrs_layer_instance(VkPhysicalDevice physical) {
    return &find_dispatch(physical)->instance;
}

VrsLayerDevice *vrs_layer_device(const void *dispatchable) {
    return &find_dispatch(dispatchable)->device;
}

/* The loader's instance and device structs begin alike. */
static void *find_loader_info(const void *chain, VkStructureType type, VkLayerFunction function) {
    VkLayerDeviceCreateInfo *info = vrs_find_struct(chain, type);
    while (info && info->function != function)
        info = vrs_find_struct(info->pNext, type);
    return info;
}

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
    VkLayerInstanceCreateInfo *link =
        find_loader_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    Dispatch *dispatch = calloc(1, sizeof *dispatch);
    if (!dispatch)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VrsLayerInstance *instance = &dispatch->instance;
    instance->get_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    instance->api_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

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
        free(dispatch);
        return result;
    }
    instance->handle = *handle;
    load_instance_functions(instance);
    add_dispatch(dispatch, *handle);
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator) {
    Dispatch *dispatch = take_dispatch(handle);
    dispatch->instance.next.DestroyInstance(handle, allocator);
    free(dispatch);
}

static void end_device(Dispatch *dispatch, const VkAllocationCallbacks *allocator) {
    vrs_layer_device_finish(&dispatch->device);
    dispatch->device.next.DestroyDevice(dispatch->device.handle, allocator);
    free(dispatch);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle) {
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *link = find_loader_info(info->pNext, type, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *callback = find_loader_info(info->pNext, type, VK_LOADER_DATA_CALLBACK);
    Dispatch *dispatch = calloc(1, sizeof *dispatch);
    if (!dispatch)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VrsLayerDevice *device = &dispatch->device;
    device->physical = physical;
    device->instance = vrs_layer_instance(physical);
    device->get_proc_addr = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    device->set_loader_data = callback->u.pfnSetDeviceLoaderData;
    const PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(device->instance->handle, "vkCreateDevice");
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    const VkResult result = create(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        free(dispatch);
        return result;
    }
    device->handle = *handle;
    if (!vrs_layer_device_init(device, info)) {
        end_device(dispatch, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    add_dispatch(dispatch, *handle);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator) {
    if (handle)
        end_device(take_dispatch(handle), allocator);
}

static PFN_vkVoidFunction find_hook(const VrsHook *hook, const char *name) {
    const size_t length = vrs_stem_length(name);
    for (; hook->name; hook++)
        if (strncmp(name, hook->name, length) == 0 && vrs_stem_length(hook->name) == length)
            return hook->function;
    return NULL;
}

static PFN_vkVoidFunction find_device_hook(const char *name) {
    static const VrsHook *const lists[] = {
        vrs_descriptor_hooks, vrs_label_hooks,       vrs_newer_command_hooks, vrs_pipeline_hooks,  vrs_queue_hooks,
        vrs_recording_hooks,  vrs_render_pass_hooks, vrs_resource_hooks,      vrs_swapchain_hooks, vrs_template_hooks};
    PFN_vkVoidFunction hook = NULL;
    for (size_t i = 0; !hook && i < VRS_COUNT(lists); i++)
        hook = find_hook(lists[i], name);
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
    PFN_vkVoidFunction hook = next ? find_hook(own, name) : NULL;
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
    PFN_vkVoidFunction hook = find_hook(own, name);
    if (hook || !handle)
        return hook;
    const PFN_vkVoidFunction next = find_dispatch(handle)->instance.get_proc_addr(handle, name);
    /* This is where the loader asks for the device functions of an instance extension. */
    hook = next && strstr(name, "DebugUtils") ? find_device_hook(name) : NULL;
    return hook ? hook : next;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    if (pVersionStruct->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
