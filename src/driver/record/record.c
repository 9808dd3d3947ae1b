#include "driver/record/record.h"

#include "driver/record/compile.h"

void vrs_command_fail(VkCommandBuffer commands, VkResult error) {
    if (commands->recording.error == VK_SUCCESS)
        commands->recording.error = error;
}

void *vrs_command_alloc(VkCommandBuffer commands, size_t count, size_t size) {
    void *memory = vrs_arena_alloc(&commands->recording.arena, count, size);
    if (!memory)
        vrs_command_fail(commands, VK_ERROR_OUT_OF_HOST_MEMORY);
    return memory;
}

void *vrs_record(VkCommandBuffer commands, VrsExecute *execute, const void *arguments, size_t size) {
    VrsRecording *recording = &commands->recording;
    VrsCommand *command = vrs_command_alloc(commands, 1, sizeof *command + size);
    if (!command)
        return NULL;
    command->execute = execute;
    *(recording->last ? &recording->last->next : &recording->first) = command;
    recording->last = command;
    return arguments ? memcpy(command->arguments, arguments, size) : command->arguments;
}

typedef struct StateChange {
    uint32_t offset, size;
    char bytes[];
} StateChange;

static void change_state(VrsExecutor *executor, const void *arguments) {
    const StateChange *change = arguments;
    memcpy((char *)&executor->bound + change->offset, change->bytes, change->size);
    executor->merged_is_current &= change->offset >= offsetof(VrsBoundState, bindings);
}

void vrs_record_state(VkCommandBuffer commands, size_t offset, const void *bytes, size_t size) {
    VRS_ASSERT(vrs_range_fits(offset, size, sizeof(VrsBoundState)));
    StateChange *change = size ? vrs_record(commands, change_state, NULL, sizeof *change + size) : NULL;
    if (!change)
        return;
    change->offset = offset;
    change->size = size;
    memcpy(change->bytes, bytes, size);
}

void vrs_execute(VrsExecutor *executor, VkCommandBuffer commands) {
    if (commands->recording.error != VK_SUCCESS)
        vrs_executor_fail(executor, "a command buffer whose recording failed was submitted");
    vrs_compile_shaders(commands->recording.wanted_shaders);
    for (const VrsCommand *command = commands->recording.first; command && !executor->failed; command = command->next)
        command->execute(executor, command->arguments);
}
