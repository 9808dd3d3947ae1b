/* Events and barriers in a command buffer. */
#include "driver/device/sync.h"
#include "driver/record/record.h"

static void set_event(VrsExecutor *executor, const void *event) {
    vkSetEvent(executor->device, *(const VkEvent *)event);
}

static void reset_event(VrsExecutor *executor, const void *event) {
    vkResetEvent(executor->device, *(const VkEvent *)event);
}

static void wait_for_event(VrsExecutor *executor, const void *event) {
    vrs_executor_flush(executor);
    vrs_event_wait(executor->device, *(const VkEvent *)event);
}

void vkCmdSetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stages) {
    VRS_RECORD(commands, set_event, VkEvent, event);
}

void vkCmdSetEvent2(VkCommandBuffer commands, VkEvent event, const VkDependencyInfo *dependency) {
    VRS_RECORD(commands, set_event, VkEvent, event);
}

void vkCmdResetEvent(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags stages) {
    VRS_RECORD(commands, reset_event, VkEvent, event);
}

void vkCmdResetEvent2(VkCommandBuffer commands, VkEvent event, VkPipelineStageFlags2 stages) {
    VRS_RECORD(commands, reset_event, VkEvent, event);
}

void vkCmdWaitEvents2(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                      const VkDependencyInfo *dependencies) {
    for (uint32_t i = 0; i < count; i++)
        VRS_RECORD(commands, wait_for_event, VkEvent, events[i]);
}

void vkCmdWaitEvents(VkCommandBuffer commands, uint32_t count, const VkEvent *events, VkPipelineStageFlags before,
                     VkPipelineStageFlags after, uint32_t memory_count, const VkMemoryBarrier *memory,
                     uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                     const VkImageMemoryBarrier *images) {
    vkCmdWaitEvents2(commands, count, events, NULL);
}

static void flush(VrsExecutor *executor, const void *arguments) {
    vrs_executor_flush(executor);
}

/* All layouts are one, and only the draws of a subpass overlap. */
void vkCmdPipelineBarrier2(VkCommandBuffer commands, const VkDependencyInfo *dependency) {
    vrs_record(commands, flush, NULL, 0);
}

void vkCmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after,
                          VkDependencyFlags flags, uint32_t memory_count, const VkMemoryBarrier *memory,
                          uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images) {
    vkCmdPipelineBarrier2(commands, NULL);
}
