/* Conditional rendering. The condition is read once, where it begins. */
#include "driver/record/record.h"
#include "driver/resource/resource.h"

typedef struct Condition {
    VrsBytes source;
    bool is_inverted;
} Condition;

static void begin_condition(VrsExecutor *executor, const void *arguments) {
    const Condition *condition = arguments;
    uint32_t value = 0;
    if (condition->source.size == sizeof value)
        memcpy(&value, condition->source.data, sizeof value);
    executor->is_discarding = (value != 0) == condition->is_inverted;
}

static void end_condition(VrsExecutor *executor, const void *arguments) {
    executor->is_discarding = false;
}

void vkCmdBeginConditionalRenderingEXT(VkCommandBuffer commands, const VkConditionalRenderingBeginInfoEXT *info) {
    VRS_RECORD(commands, begin_condition, Condition, vrs_buffer_bytes(info->buffer, info->offset, sizeof(uint32_t)),
               info->flags & VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT);
}

void vkCmdEndConditionalRenderingEXT(VkCommandBuffer commands) {
    vrs_record(commands, end_condition, NULL, 0);
}
