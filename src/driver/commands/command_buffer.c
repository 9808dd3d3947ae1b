/* Command pools, the life of a command buffer, secondary command buffers and labels. */
#include "base/work_limits.h"
#include "driver/commands/density.h"
#include "driver/record/record.h"
#include "raster/played_step.h"

struct VkCommandPool_T {
    VrsObject object;
    VrsPoolMember *buffers;
};

VkResult vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkCommandPool *out) {
    *out = vrs_object_create(sizeof **out);
    return vrs_allocated(*out);
}

static void free_buffer(VkCommandBuffer commands) {
    vrs_arena_free(&commands->recording.arena);
    vrs_pool_remove(&commands->member);
    vrs_object_destroy(commands);
}

void vkDestroyCommandPool(VkDevice device, VkCommandPool pool, const VkAllocationCallbacks *allocator) {
    while (pool && pool->buffers)
        free_buffer((VkCommandBuffer)pool->buffers);
    vrs_object_destroy(pool);
}

VkResult vkResetCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolResetFlags flags) {
    for (VrsPoolMember *member = pool->buffers; member; member = member->next)
        vkResetCommandBuffer((VkCommandBuffer)member, 0);
    return VK_SUCCESS;
}

void vkTrimCommandPool(VkDevice device, VkCommandPool pool, VkCommandPoolTrimFlags flags) {}

VkResult vkAllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *out) {
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        out[i] = vrs_object_create(sizeof *out[i]);
        if (!out[i]) {
            vkFreeCommandBuffers(device, info->commandPool, i, out);
            memset(out, 0, info->commandBufferCount * sizeof *out);
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
        out[i]->device = device;
        out[i]->level = info->level;
        vrs_pool_add(&info->commandPool->buffers, &out[i]->member);
    }
    return VK_SUCCESS;
}

void vkFreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count, const VkCommandBuffer *buffers) {
    for (uint32_t i = 0; i < count; i++)
        if (buffers[i])
            free_buffer(buffers[i]);
}

VkResult vkResetCommandBuffer(VkCommandBuffer commands, VkCommandBufferResetFlags flags) {
    vrs_arena_free(&commands->recording.arena);
    commands->recording = (VrsRecording){0};
    return VK_SUCCESS;
}

static void note_played_step(VrsExecutor *executor, const void *arguments) {
    executor->played = arguments;
    executor->vertices_left = VRS_LIMIT_VERTICES;
    executor->workgroups_left = VRS_LIMIT_GROUPS;
}

VkResult vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    const VkResult result = vkResetCommandBuffer(commands, 0);
    const VrsPlayedStep *played = vrs_find_struct(info->pNext, VRS_STRUCTURE_TYPE_PLAYED_STEP);
    if (played)
        vrs_record(commands, note_played_step, played, sizeof *played);
    return result;
}

VkResult vkEndCommandBuffer(VkCommandBuffer commands) {
    if (commands->recording.pass)
        vrs_command_refuse(commands, "vkEndCommandBuffer: a render pass has not been ended");
    if (commands->level == VK_COMMAND_BUFFER_LEVEL_PRIMARY)
        vrs_density_read_deferred(commands);
    return commands->recording.error;
}

static void execute_secondary(VrsExecutor *executor, const void *arguments) {
    executor->bound.has_set_rate = false; /* no state passes in or out */
    vrs_execute(executor, *(const VkCommandBuffer *)arguments);
    executor->bound.has_set_rate = false;
}

void vkCmdExecuteCommands(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer *secondaries) {
    for (uint32_t i = 0; i < count; i++) {
        VRS_RECORD(commands, execute_secondary, VkCommandBuffer, secondaries[i]);
        vrs_density_inherit_deferred(commands, secondaries[i]);
    }
}

static void push_label(VrsExecutor *executor, const void *name) {
    vrs_executor_push_label(executor, name);
}

static void pop_label(VrsExecutor *executor, const void *arguments) {
    vrs_executor_pop_label(executor);
}

void vkCmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label) {
    vrs_record(commands, push_label, label->pLabelName, strlen(label->pLabelName) + 1);
}

void vkCmdEndDebugUtilsLabelEXT(VkCommandBuffer commands) {
    vrs_record(commands, pop_label, NULL, 0);
}

void vkCmdInsertDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label) {}
