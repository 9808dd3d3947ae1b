/* What any layer needs of the loader's interface (Vulkan-Loader, docs/LoaderLayerInterface.md), at version 2. */
#pragma once
#include <stddef.h>
#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_core.h>

VkResult vrs_negotiate(VkNegotiateLayerInterface *interface, PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                       PFN_vkGetDeviceProcAddr get_device_proc_addr);

/* These two give the next layer's functions, and advance the loader's list in `info`, so call each once. */
PFN_vkGetInstanceProcAddr vrs_take_instance_link(const VkInstanceCreateInfo *info);

typedef struct VrsDeviceLink {
    PFN_vkCreateDevice create_device;
    PFN_vkGetDeviceProcAddr get_proc_addr;
    PFN_vkSetDeviceLoaderData set_loader_data;
} VrsDeviceLink;

VrsDeviceLink vrs_take_device_link(const VkDeviceCreateInfo *info, VkInstance instance);

/* A layer's own data for an instance or a device: `size` zero bytes, or NULL. Once added, it is found from that handle
 * and from its dispatchable children, on any thread, until it is taken. */
void *vrs_new_dispatch(size_t size);
void vrs_add_dispatch(void *data, const void *dispatchable);
void *vrs_find_dispatch(const void *dispatchable);
void *vrs_take_dispatch(const void *dispatchable);
void vrs_free_dispatch(void *data);

/* The function under whichever of its aliases the device has, or NULL. */
PFN_vkVoidFunction vrs_device_function(PFN_vkGetDeviceProcAddr get_proc_addr, VkDevice device, const char *name);

/* A hook serves all names that differ only in a final KHR or EXT. Each list ends with a NULL name. */
typedef struct VrsHook {
    const char *name;
    PFN_vkVoidFunction function;
} VrsHook;

/* The conditional makes the compiler check the function's type. */
#define VRS_HOOK(name, function)                                                                                       \
    { "vk" #name, (PFN_vkVoidFunction)(1 ? (function) : (PFN_vk##name)NULL) }

PFN_vkVoidFunction vrs_find_hook(const VrsHook *hooks, const char *name);
