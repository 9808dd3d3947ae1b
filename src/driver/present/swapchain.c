/* Swapchains. Presenting waits for the frame and shows it on the calling thread, so that images come back in a
 * fixed order and the program's X11 connection is used by no other thread. */
#include "base/swapchain_image.h"
#include "driver/device/sync.h"
#include "driver/present/frame_stream.h"
#include "driver/present/surface.h"
#include "driver/resource/resource.h"

struct VkSwapchainKHR_T {
    VrsSwapchainHead head;
    VrsWindow *window;
    VkExtent2D extent;
    uint32_t count, next;
    VkImage images[VRS_MAX_SWAPCHAIN_IMAGES];
    VkDeviceMemory memories[VRS_MAX_SWAPCHAIN_IMAGES];
    bool acquired[VRS_MAX_SWAPCHAIN_IMAGES];
};

static VkResult create_image(VkDevice device, const VkSwapchainCreateInfoKHR *info, VkImage *image,
                             VkDeviceMemory *memory) {
    VkImageCreateInfo image_info = vrs_swapchain_image_info(info);
    image_info.arrayLayers = 1; /* which is maxImageArrayLayers */
    VkResult result = vkCreateImage(device, &image_info, NULL, image);
    if (result == VK_SUCCESS)
        result =
            vkAllocateMemory(device, &(VkMemoryAllocateInfo){.allocationSize = (*image)->storage.size}, NULL, memory);
    return result == VK_SUCCESS ? vkBindImageMemory(device, *image, *memory, 0) : result;
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                              const VkAllocationCallbacks *allocator, VkSwapchainKHR *out) {
    if (info->minImageCount > VRS_MAX_SWAPCHAIN_IMAGES || !vrs_surface_has_format(info->surface, info->imageFormat))
        return vrs_refuse(device->instance, "vkCreateSwapchainKHR: the surface does not offer %u images of VkFormat %d",
                          info->minImageCount, info->imageFormat);
    VkSwapchainKHR swapchain = vrs_object_create(sizeof *swapchain);
    if (!swapchain)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    swapchain->head.memories = swapchain->memories;
    swapchain->window = info->surface->window;
    swapchain->extent = info->imageExtent;
    swapchain->count = VRS_MAX(info->minImageCount, VRS_MIN_SWAPCHAIN_IMAGES);
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; result == VK_SUCCESS && i < swapchain->count; i++)
        result = create_image(device, info, &swapchain->images[i], &swapchain->memories[i]);
    if (result == VK_SUCCESS)
        *out = swapchain;
    else
        vkDestroySwapchainKHR(device, swapchain, allocator);
    return result;
}

void vkDestroySwapchainKHR(VkDevice device, VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator) {
    for (uint32_t i = 0; swapchain && i < swapchain->count; i++) {
        vkDestroyImage(device, swapchain->images[i], NULL);
        vkFreeMemory(device, swapchain->memories[i], NULL);
    }
    vrs_object_destroy(swapchain);
}

VkResult vkGetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR swapchain, uint32_t *count, VkImage *out) {
    return vrs_enumerate_array(swapchain->images, swapchain->count, sizeof *out, count, out);
}

static VkResult check_window(VkSwapchainKHR swapchain) {
    VkExtent2D size = swapchain->extent;
    if (swapchain->window && !vrs_window_size(swapchain->window, &size))
        return VK_ERROR_SURFACE_LOST_KHR;
    return size.width == swapchain->extent.width && size.height == swapchain->extent.height ? VK_SUCCESS
                                                                                            : VK_SUBOPTIMAL_KHR;
}

static bool always(const void *subject) {
    return true;
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                               VkFence fence, uint32_t *index) {
    /* Once a command has reported the loss, every later one must (maintenance5). */
    if (vrs_device_wait(device, always, NULL, 0) == VK_ERROR_DEVICE_LOST)
        return VK_ERROR_DEVICE_LOST;
    VkResult result = check_window(swapchain);
    if (result < VK_SUCCESS)
        return result;
    VRS_ASSERT(swapchain->next < swapchain->count);
    for (uint32_t tried = 0; tried < swapchain->count; tried++) {
        uint32_t candidate = swapchain->next;
        swapchain->next = (candidate + 1) % swapchain->count;
        if (swapchain->acquired[candidate])
            continue;
        swapchain->acquired[candidate] = true;
        *index = candidate;
        vrs_signal(device, &(VrsSemaphoreValue){semaphore}, semaphore ? 1 : 0, fence);
        return result;
    }
    return timeout ? VK_TIMEOUT : VK_NOT_READY; /* the program holds every image, so waiting would not help */
}

VkResult vkAcquireNextImage2KHR(VkDevice device, const VkAcquireNextImageInfoKHR *info, uint32_t *index) {
    return vkAcquireNextImageKHR(device, info->swapchain, info->timeout, info->semaphore, info->fence, index);
}

static VkResult present(VkDevice device, VkSwapchainKHR swapchain, uint32_t index) {
    swapchain->acquired[index] = false;
    VrsSurface image = vrs_image_surface(&swapchain->images[index]->storage, VK_IMAGE_ASPECT_COLOR_BIT, 0);
    if (swapchain->window &&
        !vrs_window_show(swapchain->window, vrs_surface_texel(&image, 0, 0, 0, 0), image.row_pitch, image.height))
        return VK_ERROR_SURFACE_LOST_KHR;
    VrsError error;
    if (!vrs_frame_stream_append(&image, &error))
        return vrs_report(device->instance, VK_ERROR_SURFACE_LOST_KHR, "%s", error.message);
    return check_window(swapchain);
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    VkResult result = vkQueueSubmit(
        queue, 1, &(VkSubmitInfo){.waitSemaphoreCount = info->waitSemaphoreCount, info->pWaitSemaphores}, NULL);
    if (result == VK_SUCCESS)
        result = vkQueueWaitIdle(queue);
    if (result != VK_SUCCESS)
        return result;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        VkResult own = present(queue->device, info->pSwapchains[i], info->pImageIndices[i]);
        if (info->pResults)
            info->pResults[i] = own;
        if (own != VK_SUCCESS && result >= VK_SUCCESS)
            result = own;
    }
    return result;
}
