/* Transform feedback. A counter holds how many bytes of a buffer's bound range are filled. */
#include "driver/record/record.h"
#include "driver/resource/resource.h"

static bool check_range(VkCommandBuffer commands, uint32_t first, uint32_t count) {
    if (vrs_range_fits(first, count, VRS_FEEDBACK_BUFFERS))
        return true;
    vrs_command_refuse(commands, "a transform feedback buffer or counter is beyond maxTransformFeedbackBuffers, %d",
                       VRS_FEEDBACK_BUFFERS);
    return false;
}

void vkCmdBindTransformFeedbackBuffersEXT(VkCommandBuffer commands, uint32_t first, uint32_t count,
                                          const VkBuffer *buffers, const VkDeviceSize *offsets,
                                          const VkDeviceSize *sizes) {
    if (!check_range(commands, first, count))
        return;
    for (uint32_t i = 0; i < count; i++) {
        const VrsBytes bytes = vrs_buffer_bytes(buffers[i], offsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE);
        VRS_RECORD_STATE(commands, feedback_buffers.buffers[first + i], bytes.data, bytes.size);
    }
}

typedef struct Counters {
    VrsBytes of_buffer[VRS_FEEDBACK_BUFFERS];
} Counters;

static void begin_feedback(VrsExecutor *executor, const void *arguments) {
    const Counters *counters = arguments;
    if (executor->feeds_back) {
        vrs_executor_fail(executor, "transform feedback begins while it is active");
        return;
    }
    executor->feeds_back = true;
    executor->feedback = executor->bound.feedback_buffers;
    for (int n = 0; n < VRS_FEEDBACK_BUFFERS; n++) {
        uint32_t offset = 0;
        if (counters->of_buffer[n].size == sizeof offset)
            memcpy(&offset, counters->of_buffer[n].data, sizeof offset);
        executor->feedback.buffers[n].offset = offset;
    }
}

static void end_feedback(VrsExecutor *executor, const void *arguments) {
    const Counters *counters = arguments;
    vrs_executor_flush(executor);
    executor->feeds_back = false;
    for (int n = 0; n < VRS_FEEDBACK_BUFFERS; n++) {
        const uint32_t offset = (uint32_t)executor->feedback.buffers[n].offset;
        if (counters->of_buffer[n].size == sizeof offset)
            memcpy(counters->of_buffer[n].data, &offset, sizeof offset);
    }
}

static void record_with_counters(VkCommandBuffer commands, VrsExecute *execute, uint32_t first, uint32_t count,
                                 const VkBuffer *buffers, const VkDeviceSize *offsets) {
    if (!check_range(commands, first, count))
        return;
    Counters counters = {0};
    for (uint32_t i = 0; buffers && i < count; i++)
        counters.of_buffer[first + i] = vrs_buffer_bytes(buffers[i], offsets ? offsets[i] : 0, sizeof(uint32_t));
    vrs_record(commands, execute, &counters, sizeof counters);
}

void vkCmdBeginTransformFeedbackEXT(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer *buffers,
                                    const VkDeviceSize *offsets) {
    record_with_counters(commands, begin_feedback, first, count, buffers, offsets);
}

void vkCmdEndTransformFeedbackEXT(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer *buffers,
                                  const VkDeviceSize *offsets) {
    record_with_counters(commands, end_feedback, first, count, buffers, offsets);
}
