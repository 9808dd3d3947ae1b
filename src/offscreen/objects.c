/* The other functions through which a surface or a swapchain could reach the driver. */
#include "offscreen/offscreen.h"

/* The program's description must match the swapchain's (VUID 00995). */
static VkResult create_image(VkDevice handle, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkImage *out) {
    const VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    const VkImageSwapchainCreateInfoKHR *alias = VRS_FIND(info, IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
    return device->next.CreateImage(handle, alias && alias->swapchain ? &alias->swapchain->image_info : info, allocator,
                                    out);
}

static VkResult bind_image(const VrsOffscreenDevice *device, const VkBindImageMemoryInfo *info) {
    const VkBindImageMemorySwapchainInfoKHR *alias = VRS_FIND(info, BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);
    if (!alias)
        return device->next.BindImageMemory2(device->handle, 1, info);
    const VkResult result = device->next.BindImageMemory(device->handle, info->image,
                                                         alias->swapchain->images[alias->imageIndex].memory, 0);
    const VkBindMemoryStatusKHR *status = VRS_FIND(info, BIND_MEMORY_STATUS_KHR);
    if (status)
        *status->pResult = result;
    return result;
}

static VkResult bind_images(VkDevice handle, uint32_t count, const VkBindImageMemoryInfo *infos) {
    const VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    bool has_alias = false;
    for (uint32_t i = 0; i < count; i++)
        has_alias |= VRS_FIND(&infos[i], BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR) != NULL;
    if (!has_alias)
        return device->next.BindImageMemory2(handle, count, infos);
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        const VkResult own = bind_image(device, &infos[i]);
        result = result == VK_SUCCESS ? own : result;
    }
    return result;
}

/* A swapchain's private data is kept with one of its fences, which the program never sees. */
static void find_keeper(VkObjectType *type, uint64_t *object) {
    if (*type == VK_OBJECT_TYPE_SWAPCHAIN_KHR) {
        *type = VK_OBJECT_TYPE_FENCE;
        *object = (uint64_t)((VkSwapchainKHR)(uintptr_t)*object)->images[0].released;
    }
}

static VkResult set_private_data(VkDevice handle, VkObjectType type, uint64_t object, VkPrivateDataSlot slot,
                                 uint64_t data) {
    const VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    find_keeper(&type, &object);
    return device->next.SetPrivateData(handle, type, object, slot, data);
}

static void get_private_data(VkDevice handle, VkObjectType type, uint64_t object, VkPrivateDataSlot slot,
                             uint64_t *data) {
    const VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    find_keeper(&type, &object);
    device->next.GetPrivateData(handle, type, object, slot, data);
}

/* Names and tags cannot be read back, so those of the layer's own objects are dropped. */
#define DEFINE_NAMING_HOOK(function, Name, Info, PREFIX, SUFFIX)                                                       \
    static VkResult function(VkDevice handle, const Info *info) {                                                      \
        const VrsOffscreenDevice *device = vrs_find_dispatch(handle);                                                  \
        const bool is_own =                                                                                            \
            info->objectType == PREFIX##_SURFACE_##SUFFIX || info->objectType == PREFIX##_SWAPCHAIN_##SUFFIX;          \
        return is_own ? VK_SUCCESS : device->next.Name(handle, info);                                                  \
    }

DEFINE_NAMING_HOOK(set_name, SetDebugUtilsObjectNameEXT, VkDebugUtilsObjectNameInfoEXT, VK_OBJECT_TYPE, KHR)
DEFINE_NAMING_HOOK(set_tag, SetDebugUtilsObjectTagEXT, VkDebugUtilsObjectTagInfoEXT, VK_OBJECT_TYPE, KHR)
DEFINE_NAMING_HOOK(set_marker_name, DebugMarkerSetObjectNameEXT, VkDebugMarkerObjectNameInfoEXT,
                   VK_DEBUG_REPORT_OBJECT_TYPE, KHR_EXT)
DEFINE_NAMING_HOOK(set_marker_tag, DebugMarkerSetObjectTagEXT, VkDebugMarkerObjectTagInfoEXT,
                   VK_DEBUG_REPORT_OBJECT_TYPE, KHR_EXT)

const VrsHook vrs_offscreen_object_hooks[] = {
    VRS_HOOK(CreateImage, create_image),
    VRS_HOOK(BindImageMemory2, bind_images),
    VRS_HOOK(SetPrivateData, set_private_data),
    VRS_HOOK(GetPrivateData, get_private_data),
    VRS_HOOK(SetDebugUtilsObjectNameEXT, set_name),
    VRS_HOOK(SetDebugUtilsObjectTagEXT, set_tag),
    VRS_HOOK(DebugMarkerSetObjectNameEXT, set_marker_name),
    VRS_HOOK(DebugMarkerSetObjectTagEXT, set_marker_tag),
    {0},
};
