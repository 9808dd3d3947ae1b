#include "capture/submission/submission.h"

#include "capture/recording/recording.h"
#include "capture/submission/present.h"
#include "capture/submission/twins.h"

/* A semaphore is signalled a moment before the fence of its submission. */
#define SEMAPHORE_LEAD (VRS_SECOND / 50)

/* A call of vkQueueSubmit or vkQueueSubmit2. */
typedef struct Submit {
    VrsLayerDevice *device;
    VkQueue queue;
    bool is_second_form;
    uint32_t count;
    const void *batches;
    VrsArena arena;
    /* Where each command buffer's handle stands, once `batches` is a copy. */
    VkCommandBuffer **slots;
    uint32_t slot_count;
} Submit;

static uint32_t count_command_buffers(const Submit *submit) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < submit->count; i++)
        count += submit->is_second_form ? ((const VkSubmitInfo2 *)submit->batches)[i].commandBufferInfoCount
                                        : ((const VkSubmitInfo *)submit->batches)[i].commandBufferCount;
    return count;
}

static bool copy_batch(Submit *submit, VkSubmitInfo *batch) {
    VkCommandBuffer *buffers =
        vrs_arena_copy(&submit->arena, batch->pCommandBuffers, batch->commandBufferCount * sizeof *buffers);
    for (uint32_t i = 0; buffers && i < batch->commandBufferCount; i++)
        submit->slots[submit->slot_count++] = &buffers[i];
    batch->pCommandBuffers = buffers;
    return buffers;
}

static bool copy_batch2(Submit *submit, VkSubmitInfo2 *batch) {
    VkCommandBufferSubmitInfo *infos =
        vrs_arena_copy(&submit->arena, batch->pCommandBufferInfos, batch->commandBufferInfoCount * sizeof *infos);
    for (uint32_t i = 0; infos && i < batch->commandBufferInfoCount; i++)
        submit->slots[submit->slot_count++] = &infos[i].commandBuffer;
    batch->pCommandBufferInfos = infos;
    return infos;
}

static bool copy_batches(Submit *submit) {
    const size_t size = submit->is_second_form ? sizeof(VkSubmitInfo2) : sizeof(VkSubmitInfo);
    char *copies = vrs_arena_copy(&submit->arena, submit->batches, submit->count * size);
    submit->slots = vrs_arena_alloc(&submit->arena, count_command_buffers(submit), sizeof *submit->slots);
    if (!copies || !submit->slots)
        return false;
    for (uint32_t i = 0; i < submit->count; i++) {
        void *batch = copies + i * size;
        if (!(submit->is_second_form ? copy_batch2(submit, batch) : copy_batch(submit, batch)))
            return false;
    }
    submit->batches = copies;
    return true;
}

static VkResult pass_on(const Submit *submit, uint32_t count, VkFence fence) {
    const VrsLayerDevice *device = submit->device;
    return submit->is_second_form ? device->next.QueueSubmit2(submit->queue, count, submit->batches, fence)
                                  : device->next.QueueSubmit(submit->queue, count, submit->batches, fence);
}

/* The job's fence goes first, so that a program that has seen its own finds the job done. */
static VkResult run_submit(Submit *submit, VkFence fence) {
    VrsLayerDevice *device = submit->device;
    VrsJob *job = NULL;
    VkResult result = VK_SUCCESS;
    if (vrs_may_still_capture(device) &&
        !(copy_batches(submit) &&
          vrs_examine_submission(device, submit->queue, submit->slots, submit->slot_count, &job)))
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    vrs_enter_queue(submit->queue);
    if (result == VK_SUCCESS)
        result = pass_on(submit, submit->count, job ? job->fence : fence);
    const bool is_submitted = result == VK_SUCCESS;
    if (is_submitted && job && fence)
        result = pass_on(submit, 0, fence);
    vrs_leave_queue(device);
    vrs_arena_free(&submit->arena);
    if (job && is_submitted)
        vrs_await_job(device, job);
    else if (job)
        vrs_abandon_job(device, job, "its submission failed");
    vrs_collect_jobs(device, 0);
    return result;
}

static VkResult queue_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence) {
    return run_submit(&(Submit){vrs_layer_device(queue), queue, false, count, batches}, fence);
}

static VkResult queue_submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence) {
    return run_submit(&(Submit){vrs_layer_device(queue), queue, true, count, batches}, fence);
}

/* Whatever the program can now know to be finished is stored before it goes on. */
static VkResult after_waiting(VrsLayerDevice *device, VkResult result, uint64_t timeout) {
    vrs_collect_jobs(device, timeout);
    return result;
}

static VkResult leave_and_collect(VrsLayerDevice *device, VkResult result) {
    vrs_leave_queue(device);
    return after_waiting(device, result, 0);
}

static VkResult queue_present(VkQueue queue, const VkPresentInfoKHR *info) {
    VrsLayerDevice *device = vrs_layer_device(queue);
    if (vrs_takes_whole_frame(device->settings, device->frame))
        vrs_capture_present(device, queue, info);
    vrs_enter_queue(queue);
    device->frame++;
    return leave_and_collect(device, device->next.QueuePresentKHR(queue, info));
}

static VkResult queue_bind_sparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *binds, VkFence fence) {
    VrsLayerDevice *device = vrs_enter_queue(queue);
    return leave_and_collect(device, device->next.QueueBindSparse(queue, count, binds, fence));
}

static VkResult queue_wait_idle(VkQueue queue) {
    VrsLayerDevice *device = vrs_enter_queue(queue);
    return leave_and_collect(device, device->next.QueueWaitIdle(queue));
}

static VkResult device_wait_idle(VkDevice handle) {
    VrsLayerDevice *device = vrs_enter_queue(handle);
    return leave_and_collect(device, device->next.DeviceWaitIdle(handle));
}

static VkResult wait_for_fences(VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 all,
                                uint64_t timeout) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    return after_waiting(device, device->next.WaitForFences(handle, count, fences, all, timeout), 0);
}

static VkResult get_fence_status(VkDevice handle, VkFence fence) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    return after_waiting(device, device->next.GetFenceStatus(handle, fence), 0);
}

static VkResult wait_semaphores(VkDevice handle, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.WaitSemaphores(handle, info, timeout);
    return after_waiting(device, result, result == VK_SUCCESS ? SEMAPHORE_LEAD : 0);
}

static VkResult get_semaphore_value(VkDevice handle, VkSemaphore semaphore, uint64_t *value) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    return after_waiting(device, device->next.GetSemaphoreCounterValue(handle, semaphore, value), 0);
}

const VrsHook vrs_submission_hooks[] = {
    VRS_HOOK(QueueSubmit, queue_submit),
    VRS_HOOK(QueueSubmit2, queue_submit2),
    VRS_HOOK(QueuePresentKHR, queue_present),
    VRS_HOOK(QueueBindSparse, queue_bind_sparse),
    VRS_HOOK(QueueWaitIdle, queue_wait_idle),
    VRS_HOOK(DeviceWaitIdle, device_wait_idle),
    VRS_HOOK(WaitForFences, wait_for_fences),
    VRS_HOOK(GetFenceStatus, get_fence_status),
    VRS_HOOK(WaitSemaphores, wait_semaphores),
    VRS_HOOK(GetSemaphoreCounterValue, get_semaphore_value),
    {0},
};
