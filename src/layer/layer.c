#include "layer/layer.h"

#include "base/chain.h"
#include "base/util.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INTERFACE_VERSION = 2 };

VkResult vrs_negotiate(VkNegotiateLayerInterface *interface, PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                       PFN_vkGetDeviceProcAddr get_device_proc_addr) {
    if (interface->loaderLayerInterfaceVersion < INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = INTERFACE_VERSION;
    interface->pfnGetInstanceProcAddr = get_instance_proc_addr;
    interface->pfnGetDeviceProcAddr = get_device_proc_addr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}

/* The loader's instance and device structs begin alike. */
static void *find_loader_info(const void *chain, VkStructureType type, VkLayerFunction function) {
    VkLayerDeviceCreateInfo *info = vrs_find_struct(chain, type);
    while (info && info->function != function)
        info = vrs_find_struct(info->pNext, type);
    return info;
}

PFN_vkGetInstanceProcAddr vrs_take_instance_link(const VkInstanceCreateInfo *info) {
    VkLayerInstanceCreateInfo *list =
        find_loader_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    const VkLayerInstanceLink *link = list->u.pLayerInfo;
    list->u.pLayerInfo = link->pNext;
    return link->pfnNextGetInstanceProcAddr;
}

VrsDeviceLink vrs_take_device_link(const VkDeviceCreateInfo *info, VkInstance instance) {
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *list = find_loader_info(info->pNext, type, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *callback = find_loader_info(info->pNext, type, VK_LOADER_DATA_CALLBACK);
    const VkLayerDeviceLink *link = list->u.pLayerInfo;
    list->u.pLayerInfo = link->pNext;
    return (VrsDeviceLink){(PFN_vkCreateDevice)link->pfnNextGetInstanceProcAddr(instance, "vkCreateDevice"),
                           link->pfnNextGetDeviceProcAddr, callback->u.pfnSetDeviceLoaderData};
}

/* The first word of a dispatchable object is the loader's table, which it shares with its instance or device. */
typedef struct Dispatch {
    struct Dispatch *next;
    const void *key;
    max_align_t data[];
} Dispatch;

static pthread_rwlock_t dispatch_lock = PTHREAD_RWLOCK_INITIALIZER;
static Dispatch *dispatches;

static Dispatch *dispatch_of(void *data) {
    return (Dispatch *)((char *)data - offsetof(Dispatch, data));
}

static Dispatch **link_to(const void *dispatchable) {
    Dispatch **link = &dispatches;
    while ((*link)->key != *(const void *const *)dispatchable)
        link = &(*link)->next;
    return link;
}

void *vrs_new_dispatch(size_t size) {
    Dispatch *dispatch = calloc(1, sizeof *dispatch + size);
    return dispatch ? dispatch->data : NULL;
}

void vrs_add_dispatch(void *data, const void *dispatchable) {
    Dispatch *dispatch = dispatch_of(data);
    dispatch->key = *(const void *const *)dispatchable;
    pthread_rwlock_wrlock(&dispatch_lock);
    dispatch->next = dispatches;
    dispatches = dispatch;
    pthread_rwlock_unlock(&dispatch_lock);
}

void *vrs_find_dispatch(const void *dispatchable) {
    pthread_rwlock_rdlock(&dispatch_lock);
    Dispatch *dispatch = *link_to(dispatchable);
    pthread_rwlock_unlock(&dispatch_lock);
    return dispatch->data;
}

void *vrs_take_dispatch(const void *dispatchable) {
    pthread_rwlock_wrlock(&dispatch_lock);
    Dispatch **link = link_to(dispatchable), *dispatch = *link;
    *link = dispatch->next;
    pthread_rwlock_unlock(&dispatch_lock);
    return dispatch->data;
}

void vrs_free_dispatch(void *data) {
    free(dispatch_of(data));
}

/* The length of a function's name less KHR or EXT, which is what its aliases share. */
static size_t stem_length(const char *name) {
    const size_t length = strlen(name), stem = length - VRS_MIN(length, strlen("KHR"));
    return strcmp(name + stem, "KHR") == 0 || strcmp(name + stem, "EXT") == 0 ? stem : length;
}

/* An extension's name for a function is there only if that extension is enabled, whereas the core name may be there
 * though the program's version does not allow it. */
PFN_vkVoidFunction vrs_device_function(PFN_vkGetDeviceProcAddr get_proc_addr, VkDevice device, const char *name) {
    static const char *const suffixes[] = {"KHR", "EXT", ""};
    PFN_vkVoidFunction function = NULL;
    for (size_t i = 0; !function && i < VRS_COUNT(suffixes); i++) {
        char full[VK_MAX_EXTENSION_NAME_SIZE];
        snprintf(full, sizeof full, "%.*s%s", (int)stem_length(name), name, suffixes[i]);
        function = get_proc_addr(device, full);
    }
    return function;
}

PFN_vkVoidFunction vrs_find_hook(const VrsHook *hooks, const char *name) {
    const size_t length = stem_length(name);
    for (const VrsHook *hook = hooks; hook->name; hook++)
        if (strncmp(name, hook->name, length) == 0 && stem_length(hook->name) == length)
            return hook->function;
    return NULL;
}
