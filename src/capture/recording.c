#include "capture/recording.h"

#include "capture/density.h"

#include <string.h>

/* Counts the times that a command buffer's handle may have come to mean another one. */
static atomic_uint generation;

void vrs_forget_recordings(void) {
    generation++;
}

VrsRecording *vrs_recording(VkCommandBuffer commands) {
    static _Thread_local struct {
        VkCommandBuffer commands;
        VrsRecording *recording;
        unsigned generation;
    } last;
    const unsigned now = generation;
    if (last.commands == commands && last.generation == now)
        return last.recording;
    VrsLayerDevice *device = vrs_layer_device(commands);
    pthread_mutex_lock(&device->lock);
    const VrsTracked *object = VRS_LOOK_UP(device, COMMAND_BUFFER, (uintptr_t)commands);
    pthread_mutex_unlock(&device->lock);
    if (!object)
        return device->idle_recording;
    last.commands = commands;
    last.generation = now;
    return last.recording = object->detail;
}

void vrs_spoil(VrsRecording *recording, const char *flaw) {
    if (recording->is_on && !recording->flaw)
        recording->flaw = flaw;
}

void vrs_record_call(VrsRecording *recording, VrsCallId id, const void *arguments, size_t size) {
    if (!recording->is_on)
        return;
    VrsCall *call = vrs_arena_alloc(&recording->object->arena, 1, sizeof *call + size);
    if (!call) {
        vrs_spoil(recording, VRS_OUT_OF_MEMORY);
        return;
    }
    call->id = id;
    memcpy(call->arguments, arguments, size);
    if (vrs_call_kinds[id].deepen)
        vrs_call_kinds[id].deepen(recording, call->arguments);
    if (recording->is_incomplete)
        return;
    *(recording->last ? &recording->last->next : &recording->first) = call;
    recording->last = call;
    if (recording->device->has_density_maps)
        vrs_snapshot_density_map(recording, call, VRS_READ_WHEN_RECORDED);
}

/* Needs the device's lock. */
static void clear(VrsRecording *recording) {
    vrs_empty_tracked(recording->device, recording->object);
    *recording = (VrsRecording){recording->device, recording->object, recording->family, recording->is_secondary};
}

static VrsRecording *restart(VkCommandBuffer commands) {
    VrsRecording *recording = vrs_recording(commands);
    VrsLayerDevice *device = recording->device;
    pthread_mutex_lock(&device->lock);
    if (recording->object)
        clear(recording);
    pthread_mutex_unlock(&device->lock);
    return recording;
}

static VkResult begin_command_buffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    VrsRecording *recording = restart(commands);
    if (recording->object) {
        recording->is_on = vrs_may_still_capture(recording->device);
        recording->is_one_time = info->flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    }
    return recording->device->next.BeginCommandBuffer(commands, info);
}

static void snapshot_deferred_maps(VrsRecording *primary, const VrsRecording *recording) {
    for (const VrsCall *call = recording->first; call; call = call->next) {
        const VrsCmdExecuteCommands *execute = VRS_ARGUMENTS(call, ExecuteCommands);
        for (uint32_t i = 0; call->id == VRS_CALL_EXECUTE_COMMANDS && i < execute->commandBufferCount; i++)
            snapshot_deferred_maps(primary, vrs_recording(execute->pCommandBuffers[i]));
        vrs_snapshot_density_map(primary, call, VRS_READ_WHEN_ENDED);
    }
}

static VkResult end_command_buffer(VkCommandBuffer commands) {
    VrsRecording *recording = vrs_recording(commands);
    const VkResult result = recording->device->next.EndCommandBuffer(commands);
    if (recording->device->has_density_maps && !recording->is_secondary)
        snapshot_deferred_maps(recording, recording);
    return result;
}

static VkResult reset_command_buffer(VkCommandBuffer commands, VkCommandBufferResetFlags flags) {
    return restart(commands)->device->next.ResetCommandBuffer(commands, flags);
}

static VkResult create_pool(VkDevice handle, const VkCommandPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkCommandPool *pool) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateCommandPool(handle, info, allocator, pool);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_track(device, VK_OBJECT_TYPE_COMMAND_POOL, VRS_HANDLE_BITS(*pool), sizeof(uint32_t));
    if (object) {
        *(uint32_t *)object->detail = info->queueFamilyIndex;
        object->problem = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT ? "it is protected" : NULL;
    }
    pthread_mutex_unlock(&device->lock);
    if (!object)
        device->next.DestroyCommandPool(handle, *pool, allocator);
    return object ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult reset_pool(VkDevice handle, VkCommandPool pool, VkCommandPoolResetFlags flags) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    pthread_mutex_lock(&device->lock);
    const VrsTracked *owner = VRS_LOOK_UP(device, COMMAND_POOL, pool);
    for (const VrsTracked *object = owner->first_owned; object; object = object->next_owned)
        clear(object->detail);
    pthread_mutex_unlock(&device->lock);
    return device->next.ResetCommandPool(handle, pool, flags);
}

static void destroy_pool(VkDevice handle, VkCommandPool pool, const VkAllocationCallbacks *allocator) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    vrs_forget(device, VK_OBJECT_TYPE_COMMAND_POOL, VRS_HANDLE_BITS(pool));
    vrs_forget_recordings();
    device->next.DestroyCommandPool(handle, pool, allocator);
}

static void free_command_buffers(VkDevice handle, VkCommandPool pool, uint32_t count, const VkCommandBuffer *buffers) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    for (uint32_t i = 0; i < count; i++)
        vrs_forget(device, VK_OBJECT_TYPE_COMMAND_BUFFER, (uintptr_t)buffers[i]);
    vrs_forget_recordings();
    device->next.FreeCommandBuffers(handle, pool, count, buffers);
}

static bool track_command_buffers(VrsLayerDevice *device, const VkCommandBufferAllocateInfo *info,
                                  const VkCommandBuffer *buffers) {
    VrsTracked *pool = VRS_LOOK_UP(device, COMMAND_POOL, info->commandPool);
    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        VrsTracked *object =
            vrs_track(device, VK_OBJECT_TYPE_COMMAND_BUFFER, (uintptr_t)buffers[i], sizeof(VrsRecording));
        if (!object)
            return false;
        vrs_set_owner(object, pool);
        object->problem = pool->problem;
        *(VrsRecording *)object->detail = (VrsRecording){device, object, *(const uint32_t *)pool->detail,
                                                         info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY};
    }
    return true;
}

static VkResult allocate_command_buffers(VkDevice handle, const VkCommandBufferAllocateInfo *info,
                                         VkCommandBuffer *buffers) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.AllocateCommandBuffers(handle, info, buffers);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    const bool are_tracked = track_command_buffers(device, info, buffers);
    pthread_mutex_unlock(&device->lock);
    if (are_tracked)
        return VK_SUCCESS;
    free_command_buffers(handle, info->commandPool, info->commandBufferCount, buffers);
    memset(buffers, 0, info->commandBufferCount * sizeof *buffers);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

const VrsHook vrs_recording_hooks[] = {
    VRS_HOOK(CreateCommandPool, create_pool),
    VRS_HOOK(ResetCommandPool, reset_pool),
    VRS_HOOK(DestroyCommandPool, destroy_pool),
    VRS_HOOK(AllocateCommandBuffers, allocate_command_buffers),
    VRS_HOOK(FreeCommandBuffers, free_command_buffers),
    VRS_HOOK(BeginCommandBuffer, begin_command_buffer),
    VRS_HOOK(EndCommandBuffer, end_command_buffer),
    VRS_HOOK(ResetCommandBuffer, reset_command_buffer),
    {0},
};
