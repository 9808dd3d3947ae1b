/* Making and destroying swapchains. */
#include "base/memory_type.h"
#include "base/swapchain_image.h"
#include "offscreen/offscreen.h"

static void *copy_array(const void *items, uint32_t count, size_t item_size) {
    void *copy = calloc(count + 1, item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

/* The equivalent image, as the section "WSI Swapchain" tabulates it. */
static bool describe_images(const VrsOffscreenDevice *device, VkSwapchainKHR swapchain,
                            const VkSwapchainCreateInfoKHR *info) {
    const VkImageFormatListCreateInfo *list = VRS_FIND(info, IMAGE_FORMAT_LIST_CREATE_INFO);
    const uint32_t format_count = list ? list->viewFormatCount : 0;
    swapchain->view_formats =
        (VkImageFormatListCreateInfo){VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, NULL, format_count,
                                      copy_array(list ? list->pViewFormats : NULL, format_count, sizeof(VkFormat))};
    VkImageCreateInfo *image = &swapchain->image_info;
    *image = vrs_swapchain_image_info(info);
    image->pNext = list ? &swapchain->view_formats : NULL;
    /* From Vulkan 1.1 on, the program may bind images of its own to the same memory. */
    image->flags |= device->has_version_1_1 ? VK_IMAGE_CREATE_ALIAS_BIT : 0;
    image->sharingMode = info->imageSharingMode;
    image->queueFamilyIndexCount =
        info->imageSharingMode == VK_SHARING_MODE_CONCURRENT ? info->queueFamilyIndexCount : 0;
    image->pQueueFamilyIndices = copy_array(info->pQueueFamilyIndices, image->queueFamilyIndexCount, sizeof(uint32_t));
    return swapchain->view_formats.pViewFormats && image->pQueueFamilyIndices;
}

/* A failed call leaves its handle undefined, so `image` gets only those that were made. */
static VkResult create_image(const VrsOffscreenDevice *device, const VkImageCreateInfo *info,
                             VrsOffscreenImage *image) {
    VrsOffscreenImage made;
    VkResult result = device->next.CreateImage(device->handle, info, NULL, &made.handle);
    if (result != VK_SUCCESS)
        return result;
    image->handle = made.handle;
    VkMemoryRequirements needs;
    device->next.GetImageMemoryRequirements(device->handle, image->handle, &needs);
    const VkMemoryAllocateInfo allocation = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
        vrs_choose_memory_type(&device->memory, needs.memoryTypeBits, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)};
    result = device->next.AllocateMemory(device->handle, &allocation, NULL, &made.memory);
    if (result != VK_SUCCESS)
        return result;
    image->memory = made.memory;
    const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    result = device->next.CreateFence(device->handle, &fence, NULL, &made.released);
    if (result != VK_SUCCESS)
        return result;
    image->released = made.released;
    return device->next.BindImageMemory(device->handle, image->handle, image->memory, 0);
}

static void destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator) {
    if (!swapchain)
        return;
    const VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    for (uint32_t i = 0; i < swapchain->count; i++) {
        const VrsOffscreenImage *image = &swapchain->images[i];
        if (image->is_pending)
            device->next.WaitForFences(handle, 1, &image->released, VK_TRUE, UINT64_MAX);
        device->next.DestroyFence(handle, image->released, NULL);
        device->next.DestroyImage(handle, image->handle, NULL);
        device->next.FreeMemory(handle, image->memory, NULL);
    }
    free((void *)swapchain->view_formats.pViewFormats);
    free((void *)swapchain->image_info.pQueueFamilyIndices);
    free(swapchain);
}

/* An old swapchain needs no retiring: it holds nothing that the new one wants. */
static VkResult create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *out) {
    const VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    if (info->minImageCount > VRS_OFFSCREEN_MAX_IMAGES || !device->signal_queue)
        return VK_ERROR_INITIALIZATION_FAILED;
    VkSwapchainKHR swapchain = calloc(1, sizeof *swapchain);
    if (!swapchain)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    swapchain->surface = info->surface;
    swapchain->count = VRS_MAX(info->minImageCount, VRS_OFFSCREEN_MIN_IMAGES);
    VkResult result = describe_images(device, swapchain, info) ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; result == VK_SUCCESS && i < swapchain->count; i++)
        result = create_image(device, &swapchain->image_info, &swapchain->images[i]);
    if (result == VK_SUCCESS)
        *out = swapchain;
    else
        destroy_swapchain(handle, swapchain, allocator);
    return result;
}

static VkResult get_images(VkDevice handle, VkSwapchainKHR swapchain, uint32_t *count, VkImage *out) {
    const VkResult result = vrs_enumerate(swapchain->count, count, out);
    for (uint32_t i = 0; out && i < *count; i++)
        out[i] = swapchain->images[i].handle;
    return result;
}

static VkResult group_capabilities(VkDevice handle, VkDeviceGroupPresentCapabilitiesKHR *out) {
    *out =
        (VkDeviceGroupPresentCapabilitiesKHR){out->sType, out->pNext, {1}, VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
    return VK_SUCCESS;
}

static VkResult group_present_modes(VkDevice handle, VkSurfaceKHR surface, VkDeviceGroupPresentModeFlagsKHR *out) {
    *out = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
    return VK_SUCCESS;
}

const VrsHook vrs_offscreen_swapchain_hooks[] = {
    VRS_HOOK(CreateSwapchainKHR, create_swapchain),
    VRS_HOOK(DestroySwapchainKHR, destroy_swapchain),
    VRS_HOOK(GetSwapchainImagesKHR, get_images),
    VRS_HOOK(GetDeviceGroupPresentCapabilitiesKHR, group_capabilities),
    VRS_HOOK(GetDeviceGroupSurfacePresentModesKHR, group_present_modes),
    {0},
};
