/* Command buffers. A recorded command is a function and its arguments; each vkCmd stands beside the function that
 * executes it. */
#pragma once
#include "base/arena.h"
#include "driver/record/executor.h"

typedef void VrsExecute(VrsExecutor *executor, const void *arguments);

typedef struct VrsCommand {
    struct VrsCommand *next;
    VrsExecute *execute;
    _Alignas(max_align_t) char arguments[];
} VrsCommand;

/* All that a reset forgets. */
typedef struct VrsRecording {
    VrsArena arena;
    VrsCommand *first, *last;
    VkResult error; /* the first, which vkEndCommandBuffer returns */
    struct VrsPassRecording *pass;
    struct VrsDeferredRead *deferred_reads;
    struct VrsWantedShader *wanted_shaders;     /* those that were bound before they were compiled */
    VrsDescriptorTable pushed[VRS_BIND_POINTS]; /* the latest push descriptors */
    VkDeviceAddress descriptor_buffers[VRS_MAX_DESCRIPTOR_SETS];
} VrsRecording;

struct VkCommandBuffer_T {
    VrsPoolMember member;
    VkDevice device;
    VkCommandBufferLevel level;
    VrsRecording recording;
};

/* These return NULL, and keep the error for vkEndCommandBuffer, when memory runs out. */

/* Zeroed memory that lasts until the next reset. */
void *vrs_command_alloc(VkCommandBuffer commands, size_t count, size_t size);
/* Appends a command, and returns its own copy of the arguments. With NULL `arguments` that is zeroed. */
void *vrs_record(VkCommandBuffer commands, VrsExecute *execute, const void *arguments, size_t size);

#define VRS_RECORD(commands, execute, Type, ...) vrs_record(commands, execute, &(Type){__VA_ARGS__}, sizeof(Type))

/* Appends a command that overwrites part of the executor's VrsBoundState. */
void vrs_record_state(VkCommandBuffer commands, size_t offset, const void *bytes, size_t size);

/* Sets a member of VrsBoundState to a value, or to the struct with these initialisers. */
#define VRS_RECORD_STATE(commands, member, ...)                                                                        \
    vrs_record_state(commands, offsetof(VrsBoundState, member),                                                        \
                     &(__typeof__(((VrsBoundState *)0)->member)){__VA_ARGS__}, sizeof(((VrsBoundState *)0)->member))

/* Logs invalid usage, and makes vkEndCommandBuffer fail. */
#define vrs_command_refuse(commands, ...)                                                                              \
    vrs_command_fail(commands, vrs_refuse((commands)->device->instance, __VA_ARGS__))
void vrs_command_fail(VkCommandBuffer commands, VkResult error);

void vrs_execute(VrsExecutor *executor, VkCommandBuffer commands);
