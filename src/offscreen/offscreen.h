/* A layer that implements surfaces and swapchains with ordinary images, and shows them nowhere. The driver and the
 * layers beneath never see a surface or a swapchain. Those two handles are pointers to the structs here. */
#pragma once
#include "base/chain.h"
#include "base/enumerate.h"
#include "base/util.h"
#include "layer/layer.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

/* clang-format off */
#define VRS_OFFSCREEN_INSTANCE_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumerateDeviceExtensionProperties) X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties)

#define VRS_OFFSCREEN_DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(DeviceWaitIdle) X(GetDeviceQueue) X(GetDeviceQueue2) X(QueueSubmit) X(QueueSubmit2) \
    X(QueueBindSparse) X(QueueWaitIdle) X(QueueBeginDebugUtilsLabelEXT) X(QueueEndDebugUtilsLabelEXT) \
    X(QueueInsertDebugUtilsLabelEXT) X(CreateFence) X(DestroyFence) X(ResetFences) X(WaitForFences) \
    X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements) X(AllocateMemory) X(FreeMemory) X(BindImageMemory) \
    X(BindImageMemory2) X(SetPrivateData) X(GetPrivateData) X(SetDebugUtilsObjectNameEXT) \
    X(SetDebugUtilsObjectTagEXT) X(DebugMarkerSetObjectNameEXT) X(DebugMarkerSetObjectTagEXT)
/* clang-format on */

#define VRS_OFFSCREEN_FUNCTION(name) PFN_vk##name name;

typedef struct VrsOffscreenInstance {
    VkInstance handle;
    uint32_t api_version; /* that the program asked for */
    PFN_vkGetInstanceProcAddr get_proc_addr;
    struct {
        VRS_OFFSCREEN_INSTANCE_FUNCTIONS(VRS_OFFSCREEN_FUNCTION)
    } next;
} VrsOffscreenInstance;

typedef struct VrsOffscreenDevice {
    VkDevice handle;
    PFN_vkGetDeviceProcAddr get_proc_addr;
    struct {
        VRS_OFFSCREEN_DEVICE_FUNCTIONS(VRS_OFFSCREEN_FUNCTION)
    } next;
    bool has_swapchains, has_version_1_1;
    VkPhysicalDeviceMemoryProperties memory;
    /* Acquiring names no queue, but only a queue can signal. The program shares this one, so calls on it are locked. */
    VkQueue signal_queue;
    pthread_mutex_t signal_lock;
} VrsOffscreenDevice;

enum { VRS_OFFSCREEN_MIN_IMAGES = 2, VRS_OFFSCREEN_MAX_IMAGES = 16 };

struct VkSurfaceKHR_T {
    struct VrsWindow *window; /* of an X11 surface, which has its size */
    VkExtent2D extent;        /* of any other; UINT32_MAX where the swapchain decides */
};

typedef struct VrsOffscreenImage {
    VkImage handle;
    VkDeviceMemory memory;
    VkFence released;             /* signalled once the semaphores of its last presentation are */
    bool is_acquired, is_pending; /* the latter while `released` is submitted and not waited for */
    uint64_t turn;                /* of its last presentation */
} VrsOffscreenImage;

struct VkSwapchainKHR_T {
    VkSurfaceKHR surface;
    VkImageCreateInfo image_info; /* which owns its arrays */
    VkImageFormatListCreateInfo view_formats;
    uint32_t count;
    uint64_t turns;
    VrsOffscreenImage images[VRS_OFFSCREEN_MAX_IMAGES];
};

/* Its size now, or UINT32_MAX twice where it has none of its own. */
VkExtent2D vrs_offscreen_extent(VkSurfaceKHR surface);

/* Submits one batch, or none if it is NULL. */
VkResult vrs_offscreen_submit(VrsOffscreenDevice *device, VkQueue queue, const VkSubmitInfo *batch, VkFence fence);

VkResult vrs_offscreen_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                  VkExtensionProperties *out);

/* Functions that the layer implements: for an instance, and for a device with VK_KHR_swapchain. */
extern const VrsHook vrs_offscreen_surface_hooks[], vrs_offscreen_swapchain_hooks[], vrs_offscreen_present_hooks[];
/* Functions that it stands in for only where the next layer has them. */
extern const VrsHook vrs_offscreen_optional_hooks[], vrs_offscreen_object_hooks[], vrs_offscreen_queue_hooks[];
