/* Swapchains. The queue's thread shows each frame, while the program prepares the next. Images come back in a fixed
 * order. A frame that is to be saved is waited for, so that it is not lost if the program then ends. So is one for
 * Wayland, as Vulkan demands that its requests be sent within vkQueuePresentKHR. */
#include "base/swapchain_image.h"
#include "driver/device/sync.h"
#include "driver/present/frame_stream.h"
#include "driver/present/surface.h"
#include "driver/queue/queue.h"
#include "driver/resource/resource.h"

typedef struct Showing {
    VrsWindow *window; /* or NULL */
    VrsSurface image;
    struct VkFence_T done; /* signalled unless the queue has yet to show the image */
} Showing;

struct VkSwapchainKHR_T {
    VrsSwapchainHead head;
    VrsWindow *window;
    VrsWaylandWindow *wayland;
    VkExtent2D extent;
    uint32_t count, next;
    VkImage images[VRS_MAX_SWAPCHAIN_IMAGES];
    VkDeviceMemory memories[VRS_MAX_SWAPCHAIN_IMAGES];
    bool acquired[VRS_MAX_SWAPCHAIN_IMAGES];
    Showing showings[VRS_MAX_SWAPCHAIN_IMAGES];
    VkQueue last_queue; /* that presented */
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
    if (info->surface->wayland && !vrs_wayland_connect(info->surface->wayland))
        return vrs_report(device->instance, VK_ERROR_SURFACE_LOST_KHR,
                          "the Wayland compositor is gone, or lacks wl_shm");
    VkSwapchainKHR swapchain = vrs_object_create(sizeof *swapchain);
    if (!swapchain)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    swapchain->head.memories = swapchain->memories;
    swapchain->window = info->surface->window;
    swapchain->wayland = info->surface->wayland;
    swapchain->extent = info->imageExtent;
    swapchain->count = VRS_MAX(info->minImageCount, VRS_MIN_SWAPCHAIN_IMAGES);
    for (uint32_t i = 0; i < swapchain->count; i++)
        swapchain->showings[i].done.signaled = true;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; result == VK_SUCCESS && i < swapchain->count; i++)
        result = create_image(device, info, &swapchain->images[i], &swapchain->memories[i]);
    if (result == VK_SUCCESS)
        *out = swapchain;
    else
        vkDestroySwapchainKHR(device, swapchain, allocator);
    return result;
}

static VkResult wait_until_shown(VkDevice device, VkSwapchainKHR swapchain, uint32_t index, uint64_t timeout) {
    return vkWaitForFences(device, 1, &(VkFence){&swapchain->showings[index].done}, true, timeout);
}

void vkDestroySwapchainKHR(VkDevice device, VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator) {
    for (uint32_t i = 0; swapchain && i < swapchain->count; i++) {
        wait_until_shown(device, swapchain, i, UINT64_MAX);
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
        const uint32_t candidate = (swapchain->next + tried) % swapchain->count;
        if (swapchain->acquired[candidate])
            continue;
        const VkResult waited = wait_until_shown(device, swapchain, candidate, timeout);
        if (waited != VK_SUCCESS)
            return waited == VK_TIMEOUT && !timeout ? VK_NOT_READY : waited;
        swapchain->next = (candidate + 1) % swapchain->count;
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

/* If the window is gone, the next check_window() finds that too. */
static void show(const void *subject) {
    const Showing *showing = subject;
    const VrsSurface *image = &showing->image;
    if (showing->window)
        vrs_window_show(showing->window, vrs_surface_texel(image, 0, 0, 0, 0), image->row_pitch, image->height);
}

static VkResult queue_showing(VkQueue queue, VkSwapchainKHR swapchain, uint32_t index) {
    /* Another queue's frames must not be overtaken. */
    for (uint32_t i = 0; queue != swapchain->last_queue && i < swapchain->count; i++)
        wait_until_shown(queue->device, swapchain, i, UINT64_MAX);
    swapchain->last_queue = queue;
    Showing *showing = &swapchain->showings[index];
    showing->window = swapchain->window;
    showing->image = vrs_image_surface(&swapchain->images[index]->storage, VK_IMAGE_ASPECT_COLOR_BIT, 0);
    VkFence done = &showing->done;
    vkResetFences(queue->device, 1, &done);
    const VkResult result = vrs_queue_submit_task(queue, show, showing, done);
    if (result != VK_SUCCESS)
        vrs_signal(queue->device, NULL, 0, done);
    return result;
}

static VkResult present(VkQueue queue, VkSwapchainKHR swapchain, uint32_t index) {
    swapchain->acquired[index] = false;
    const char *stream = vrs_frame_stream_path();
    VkResult result = queue_showing(queue, swapchain, index);
    if (result == VK_SUCCESS && (stream || swapchain->wayland))
        result = wait_until_shown(queue->device, swapchain, index, UINT64_MAX);
    if (result != VK_SUCCESS)
        return result;
    const VrsSurface *image = &swapchain->showings[index].image;
    if (swapchain->wayland && !vrs_wayland_show(swapchain->wayland, image->data, image->row_pitch, swapchain->extent))
        return vrs_report(queue->device->instance, VK_ERROR_SURFACE_LOST_KHR,
                          "the Wayland compositor is gone, or memory cannot be shared with it");
    VrsError error;
    if (stream && !vrs_frame_stream_append(stream, image, &error))
        return vrs_report(queue->device->instance, VK_ERROR_SURFACE_LOST_KHR, "%s", error.message);
    return check_window(swapchain);
}

VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    VkResult result = vkQueueSubmit(
        queue, 1, &(VkSubmitInfo){.waitSemaphoreCount = info->waitSemaphoreCount, info->pWaitSemaphores}, NULL);
    if (result != VK_SUCCESS)
        return result;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        VkResult own = present(queue, info->pSwapchains[i], info->pImageIndices[i]);
        if (info->pResults)
            info->pResults[i] = own;
        if (own != VK_SUCCESS && result >= VK_SUCCESS)
            result = own;
    }
    return result;
}
