#include "capture/submission/present.h"

#include "capture/objects/swapchain.h"
#include "capture/pass/pass.h"

static void add_image(VrsLayerDevice *device, VrsJob *job, VkCommandBuffer commands, VrsPassTitle *title,
                      VrsTracked *image) {
    VrsPassBuilder builder = {device, job, vrs_add_pass(job, title)};
    if (!builder.pass)
        vrs_store_loss(device->store, title, VRS_OUT_OF_MEMORY);
    else if (!vrs_capture_presented(&builder, image, commands))
        vrs_give_up_pass(device, builder.pass, builder.error.message);
    vrs_finish_builder(&builder);
}

/* Needs the device's lock. NULL if there is nothing to submit. */
static VrsJob *record(VrsLayerDevice *device, VkQueue handle, const VkPresentInfoKHR *info, VkCommandBuffer *commands) {
    const VrsQueue *queue = vrs_find_queue(device, handle);
    VrsJob *job = queue ? vrs_create_job(device, queue->family) : NULL;
    *commands = job ? vrs_begin_job_commands(device, job) : VK_NULL_HANDLE;
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        VrsPassTitle title = {.kind = VRS_STEP_PRESENT, .frame = device->frame};
        if (!vrs_store_reserve(device->store, &title))
            continue;
        if (*commands)
            add_image(device, job, *commands, &title,
                      vrs_swapchain_image(device, info->pSwapchains[i], info->pImageIndices[i]));
        else
            vrs_store_loss(device->store, &title, VRS_OUT_OF_MEMORY);
    }
    if (*commands && device->next.EndCommandBuffer(*commands) == VK_SUCCESS)
        return job;
    if (job)
        vrs_abandon_job(device, job, "the driver failed to record the layer's commands");
    return NULL;
}

/* The copies wait for the program's semaphores, and signal them again for the present. */
static bool submit(VrsLayerDevice *device, VkQueue queue, const VkPresentInfoKHR *info, VrsJob *job,
                   VkCommandBuffer commands) {
    const uint32_t count = info->waitSemaphoreCount;
    VkPipelineStageFlags *stages = vrs_arena_alloc(&job->arena, count, sizeof *stages);
    if (!stages)
        return false;
    for (uint32_t i = 0; i < count; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo batch = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, count, info->pWaitSemaphores, stages, 1, &commands, count,
        info->pWaitSemaphores};
    vrs_enter_queue(queue);
    const VkResult result = device->next.QueueSubmit(queue, 1, &batch, job->fence);
    vrs_leave_queue(device);
    return result == VK_SUCCESS;
}

void vrs_capture_present(VrsLayerDevice *device, VkQueue queue, const VkPresentInfoKHR *info) {
    VkCommandBuffer commands;
    pthread_mutex_lock(&device->lock);
    VrsJob *job = record(device, queue, info, &commands);
    pthread_mutex_unlock(&device->lock);
    if (job && submit(device, queue, info, job, commands))
        vrs_await_job(device, job);
    else if (job)
        vrs_abandon_job(device, job, "its submission failed");
}
