/* Acquiring and presenting. An image is free again once the semaphores that its presentation waited for have been
 * signalled, which its fence shows. Acquiring waits for that on the host, as it would for a display, so the order holds
 * whichever queues the program uses. The program may use a swapchain on only one thread at a time. */
#include "offscreen/offscreen.h"

static VkResult fitness(VkSwapchainKHR swapchain) {
    const VkExtent2D size = vrs_offscreen_extent(swapchain->surface);
    const VkExtent3D own = swapchain->image_info.extent;
    return size.width == UINT32_MAX || (size.width == own.width && size.height == own.height) ? VK_SUCCESS
                                                                                              : VK_SUBOPTIMAL_KHR;
}

/* The one that was presented longest ago, so that the order is the same in every run. */
static VrsOffscreenImage *next_image(VkSwapchainKHR swapchain) {
    VrsOffscreenImage *oldest = NULL;
    for (uint32_t i = 0; i < swapchain->count; i++)
        if (!swapchain->images[i].is_acquired && (!oldest || swapchain->images[i].turn < oldest->turn))
            oldest = &swapchain->images[i];
    return oldest;
}

static VkResult await_release(const VrsOffscreenDevice *device, VrsOffscreenImage *image, uint64_t timeout) {
    if (!image->is_pending)
        return VK_SUCCESS;
    VkResult result = device->next.WaitForFences(device->handle, 1, &image->released, VK_TRUE, timeout);
    if (result == VK_SUCCESS)
        result = device->next.ResetFences(device->handle, 1, &image->released);
    image->is_pending = result != VK_SUCCESS;
    return result;
}

static VkResult acquire(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                        VkFence fence, uint32_t *index) {
    VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    VrsOffscreenImage *image = next_image(swapchain);
    /* If the program holds every image, waiting would not help. */
    VkResult result = image ? await_release(device, image, timeout) : VK_TIMEOUT;
    if (result != VK_SUCCESS)
        return result == VK_TIMEOUT && !timeout ? VK_NOT_READY : result;
    const VkSubmitInfo signal = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, &semaphore};
    result = vrs_offscreen_submit(device, device->signal_queue, semaphore ? &signal : NULL, fence);
    if (result != VK_SUCCESS)
        return result;
    image->is_acquired = true;
    *index = (uint32_t)(image - swapchain->images);
    return fitness(swapchain);
}

static VkResult acquire2(VkDevice handle, const VkAcquireNextImageInfoKHR *info, uint32_t *index) {
    return acquire(handle, info->swapchain, info->timeout, info->semaphore, info->fence, index);
}

/* An empty submission's fence follows all that was submitted to the queue before it. */
static VkResult present_one(VrsOffscreenDevice *device, VkQueue queue, const VkPresentInfoKHR *info, uint32_t i,
                            const VkSubmitInfo *waits) {
    VkSwapchainKHR swapchain = info->pSwapchains[i];
    VrsOffscreenImage *image = &swapchain->images[info->pImageIndices[i]];
    VkResult result = vrs_offscreen_submit(device, queue, waits, image->released);
    if (result != VK_SUCCESS)
        return result;
    image->is_acquired = false;
    image->is_pending = true;
    image->turn = ++swapchain->turns;
    const VkSwapchainPresentFenceInfoEXT *fences = VRS_FIND(info, SWAPCHAIN_PRESENT_FENCE_INFO_EXT);
    if (fences && fences->pFences[i])
        result = vrs_offscreen_submit(device, queue, NULL, fences->pFences[i]);
    return result == VK_SUCCESS ? fitness(swapchain) : result;
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info) {
    VrsOffscreenDevice *device = vrs_find_dispatch(queue);
    VkPipelineStageFlags *stages = calloc(info->waitSemaphoreCount + 1, sizeof *stages);
    if (!stages)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo waits = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, info->waitSemaphoreCount, info->pWaitSemaphores,
                                stages};
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        const VkResult own = result < VK_SUCCESS ? result : present_one(device, queue, info, i, i ? NULL : &waits);
        if (info->pResults)
            info->pResults[i] = own;
        if (own != VK_SUCCESS)
            result = own;
    }
    free(stages);
    return result;
}

const VrsHook vrs_offscreen_present_hooks[] = {
    VRS_HOOK(AcquireNextImageKHR, acquire),
    VRS_HOOK(AcquireNextImage2KHR, acquire2),
    VRS_HOOK(QueuePresentKHR, present),
    {0},
};

static VkResult release_images(VkDevice handle, const VkReleaseSwapchainImagesInfoEXT *info) {
    for (uint32_t i = 0; i < info->imageIndexCount; i++)
        info->swapchain->images[info->pImageIndices[i]].is_acquired = false;
    return VK_SUCCESS;
}

static void ignore_metadata(VkDevice handle, uint32_t count, const VkSwapchainKHR *swapchains,
                            const VkHdrMetadataEXT *metadata) {}

const VrsHook vrs_offscreen_optional_hooks[] = {
    VRS_HOOK(ReleaseSwapchainImagesEXT, release_images),
    VRS_HOOK(SetHdrMetadataEXT, ignore_metadata),
    {0},
};
