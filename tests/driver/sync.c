#include "scenario.h"

static const uint64_t A_MOMENT = 5000000; /* nanoseconds */

static VkSemaphore timeline(Gpu *gpu, uint64_t value) {
    return GPU_CREATE(
        gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO),
        &(VkSemaphoreTypeCreateInfo){TYPE(SEMAPHORE_TYPE_CREATE_INFO), NULL, VK_SEMAPHORE_TYPE_TIMELINE, value});
}

/* Submits a copy of word `index` of the buffer to the next one, between a wait and a signal. */
static void submit_copy(Gpu *gpu, VkQueue queue, Buffer buffer, uint32_t index, VkSemaphore wait, VkSemaphore signal,
                        VkFence fence) {
    VkCommandBuffer commands = gpu_commands(gpu, NULL, 0);
    vk.CmdCopyBuffer(commands, buffer.handle, buffer.handle, 1, &(VkBufferCopy){4 * index, 4 * index + 4, 4});
    gpu_barrier(commands);
    gpu_check(gpu, vk.EndCommandBuffer(commands));
    VkSemaphoreSubmitInfo before = {TYPE(SEMAPHORE_SUBMIT_INFO), NULL, wait, 10 + index,
                                    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkSemaphoreSubmitInfo after = {TYPE(SEMAPHORE_SUBMIT_INFO), NULL, signal, 11 + index,
                                   VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkSubmitInfo2 info = {TYPE(SUBMIT_INFO_2),
                          NULL,
                          0,
                          wait != NULL,
                          &before,
                          1,
                          &(VkCommandBufferSubmitInfo){TYPE(COMMAND_BUFFER_SUBMIT_INFO), NULL, commands},
                          signal != NULL,
                          &after};
    gpu_check(gpu, vk.QueueSubmit2(queue, 1, &info, fence));
}

static VkQueue second_queue(Gpu *gpu) {
    VkQueue queue;
    vk.GetDeviceQueue(gpu->device, 0, 1, &queue);
    return queue;
}

static void queues_wait_for_a_value_that_is_signaled_later(Gpu *gpu) {
    Buffer buffer = gpu_buffer(gpu, 0);
    VkSemaphore semaphore = timeline(gpu, 9), other = timeline(gpu, 0);
    submit_copy(gpu, gpu->queue, buffer, 1, semaphore, semaphore, NULL);
    submit_copy(gpu, second_queue(gpu), buffer, 0, semaphore, semaphore, NULL);
    VkSemaphoreWaitInfo wait = {TYPE(SEMAPHORE_WAIT_INFO),         NULL,
                                VK_SEMAPHORE_WAIT_ANY_BIT,         2,
                                (VkSemaphore[]){other, semaphore}, (uint64_t[]){1, 12}};
    ck_assert_int_eq(vk.WaitSemaphores(gpu->device, &wait, A_MOMENT), VK_TIMEOUT);
    buffer.words[0] = 42;
    gpu_check(gpu, vk.SignalSemaphore(gpu->device,
                                      &(VkSemaphoreSignalInfo){TYPE(SEMAPHORE_SIGNAL_INFO), NULL, semaphore, 10}));
    gpu_check(gpu, vk.WaitSemaphores(gpu->device, &wait, UINT64_MAX));
    ck_assert_uint_eq(buffer.words[2], 42);
    wait.flags = 0;
    ck_assert_int_eq(vk.WaitSemaphores(gpu->device, &wait, 0), VK_TIMEOUT);
}

static void binary_semaphore_and_fences_order_two_queues(Gpu *gpu) {
    Buffer buffer = gpu_buffer(gpu, 0);
    VkSemaphore semaphore = GPU_CREATE(gpu, Semaphore, TYPE(SEMAPHORE_CREATE_INFO));
    VkFence fences[2];
    for (int i = 0; i < 2; i++)
        fences[i] = GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO));
    for (uint32_t round = 1; round <= 3; round++) {
        buffer.words[0] = round;
        submit_copy(gpu, gpu->queue, buffer, 0, NULL, semaphore, NULL);
        submit_copy(gpu, second_queue(gpu), buffer, 1, semaphore, NULL, fences[1]);
        gpu_check(gpu, vk.WaitForFences(gpu->device, 2, fences, VK_FALSE, UINT64_MAX));
        ck_assert_uint_eq(buffer.words[2], round);
        gpu_check(gpu, vk.GetFenceStatus(gpu->device, fences[1]));
        gpu_check(gpu, vk.ResetFences(gpu->device, 1, &fences[1]));
        ck_assert_int_eq(vk.GetFenceStatus(gpu->device, fences[1]), VK_NOT_READY);
    }
    gpu_check(gpu, vk.QueueSubmit(gpu->queue, 0, NULL, fences[0]));
    gpu_check(gpu, vk.WaitForFences(gpu->device, 1, fences, VK_TRUE, UINT64_MAX));
    ck_assert_int_eq(vk.WaitForFences(gpu->device, 2, fences, VK_TRUE, A_MOMENT), VK_TIMEOUT);
}

static void host_and_queue_share_events(Gpu *gpu) {
    VkEvent go = GPU_CREATE(gpu, Event, TYPE(EVENT_CREATE_INFO));
    VkEvent done = GPU_CREATE(gpu, Event, TYPE(EVENT_CREATE_INFO));
    VkFence fence = GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO));
    vk.CmdWaitEvents(gpu->commands, 1, &go, VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, NULL, 0,
                     NULL, 0, NULL);
    vk.CmdSetEvent(gpu->commands, done, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    vk.CmdResetEvent(gpu->commands, go, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    gpu_check(gpu, vk.EndCommandBuffer(gpu->commands));
    gpu_check(gpu, vk.SetEvent(gpu->device, go));
    ck_assert_int_eq(vk.GetEventStatus(gpu->device, done), VK_EVENT_RESET);
    gpu_check(gpu, vk.QueueSubmit(gpu->queue, 1,
                                  &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, &gpu->commands}, fence));
    gpu_check(gpu, vk.WaitForFences(gpu->device, 1, &fence, VK_TRUE, UINT64_MAX));
    ck_assert_int_eq(vk.GetEventStatus(gpu->device, done), VK_EVENT_SET);
    ck_assert_int_eq(vk.GetEventStatus(gpu->device, go), VK_EVENT_RESET);
}

const Scenario SYNC_SCENARIOS[] = {
    {queues_wait_for_a_value_that_is_signaled_later, .cannot_unwind = true},
    {binary_semaphore_and_fences_order_two_queues},
    {host_and_queue_share_events},
    {0},
};
