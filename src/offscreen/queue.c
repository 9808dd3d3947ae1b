/* Keeps the program's calls on the signal queue apart from the layer's, which may come from another thread. */
#include "offscreen/offscreen.h"

static VrsOffscreenDevice *enter(VrsOffscreenDevice *device, VkQueue queue) {
    if (queue == device->signal_queue)
        pthread_mutex_lock(&device->signal_lock);
    return device;
}

static VkResult leave(VrsOffscreenDevice *device, VkQueue queue, VkResult result) {
    if (queue == device->signal_queue)
        pthread_mutex_unlock(&device->signal_lock);
    return result;
}

VkResult vrs_offscreen_submit(VrsOffscreenDevice *device, VkQueue queue, const VkSubmitInfo *batch, VkFence fence) {
    enter(device, queue);
    return leave(device, queue, device->next.QueueSubmit(queue, batch ? 1 : 0, batch, fence));
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence) {
    VrsOffscreenDevice *device = enter(vrs_find_dispatch(queue), queue);
    return leave(device, queue, device->next.QueueSubmit(queue, count, batches, fence));
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence) {
    VrsOffscreenDevice *device = enter(vrs_find_dispatch(queue), queue);
    return leave(device, queue, device->next.QueueSubmit2(queue, count, batches, fence));
}

static VkResult bind_sparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *binds, VkFence fence) {
    VrsOffscreenDevice *device = enter(vrs_find_dispatch(queue), queue);
    return leave(device, queue, device->next.QueueBindSparse(queue, count, binds, fence));
}

static VkResult queue_wait_idle(VkQueue queue) {
    VrsOffscreenDevice *device = enter(vrs_find_dispatch(queue), queue);
    return leave(device, queue, device->next.QueueWaitIdle(queue));
}

static VkResult device_wait_idle(VkDevice handle) {
    VrsOffscreenDevice *device = vrs_find_dispatch(handle);
    pthread_mutex_lock(&device->signal_lock);
    const VkResult result = device->next.DeviceWaitIdle(handle);
    pthread_mutex_unlock(&device->signal_lock);
    return result;
}

static void begin_label(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
    VrsOffscreenDevice *device = enter(vrs_find_dispatch(queue), queue);
    device->next.QueueBeginDebugUtilsLabelEXT(queue, label);
    leave(device, queue, VK_SUCCESS);
}

static void insert_label(VkQueue queue, const VkDebugUtilsLabelEXT *label) {
    VrsOffscreenDevice *device = enter(vrs_find_dispatch(queue), queue);
    device->next.QueueInsertDebugUtilsLabelEXT(queue, label);
    leave(device, queue, VK_SUCCESS);
}

static void end_label(VkQueue queue) {
    VrsOffscreenDevice *device = enter(vrs_find_dispatch(queue), queue);
    device->next.QueueEndDebugUtilsLabelEXT(queue);
    leave(device, queue, VK_SUCCESS);
}

const VrsHook vrs_offscreen_queue_hooks[] = {
    VRS_HOOK(QueueSubmit, submit),
    VRS_HOOK(QueueSubmit2, submit2),
    VRS_HOOK(QueueBindSparse, bind_sparse),
    VRS_HOOK(QueueWaitIdle, queue_wait_idle),
    VRS_HOOK(DeviceWaitIdle, device_wait_idle),
    VRS_HOOK(QueueBeginDebugUtilsLabelEXT, begin_label),
    VRS_HOOK(QueueInsertDebugUtilsLabelEXT, insert_label),
    VRS_HOOK(QueueEndDebugUtilsLabelEXT, end_label),
    {0},
};
