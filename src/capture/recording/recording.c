#include "capture/recording/recording.h"

#include <string.h>

/* How far ahead of its submission a command buffer that is submitted once may be recorded. */
enum { RECORDING_LEAD_FRAMES = 16 };

static void add_to_outline(VrsRecording *recording, VrsCall *call) {
    const VrsCall **item = vrs_tape_take(&recording->lists[VRS_OUTLINE], sizeof call);
    if (!item) {
        vrs_run_out(recording);
        return;
    }
    *item = call;
    recording->has_drawn = vrs_call_kinds[call->id].draws;
    if (recording->device->has_density_maps)
        vrs_snapshot_density_map(recording, call, VRS_READ_WHEN_RECORDED);
}

void vrs_record_call(VrsRecording *recording, VrsCallId id, const void *arguments, size_t size) {
    if (!vrs_keeps_call(recording, id))
        return;
    VrsTape *calls = &recording->lists[VRS_ALL_CALLS];
    VrsCall *call = vrs_tape_take(calls, sizeof *call + size);
    if (!call) {
        vrs_run_out(recording);
        return;
    }
    *call = (VrsCall){id, vrs_tape_size(sizeof *call + size)};
    memcpy(call->arguments, arguments, size);
    if (vrs_call_kinds[id].deepen)
        vrs_call_kinds[id].deepen(recording, call->arguments);
    if (!recording->is_on)
        vrs_tape_give_back(calls, call);
    else if (vrs_is_in_outline(recording, id))
        add_to_outline(recording, call);
    const uintptr_t end = recording->is_on && !recording->keeps_only_outline ? (uintptr_t)calls->end : 0;
    recording->shortcut_ends[false] = end;
    recording->shortcut_ends[true] = recording->has_drawn ? end : 0;
}

static void finish_recording(VrsLayerDevice *device, VrsTracked *object) {
    VrsRecording *recording = object->detail;
    vrs_leave_slot(recording);
    for (int list = 0; list < VRS_CALL_LIST_COUNT; list++)
        vrs_tape_free(&recording->lists[list]);
    vrs_tape_free(&recording->tape);
}

/* Needs the device's lock. */
static void clear(VrsRecording *recording) {
    vrs_empty_tracked(recording->device, recording->object);
    vrs_leave_slot(recording);
    for (int list = 0; list < VRS_CALL_LIST_COUNT; list++)
        vrs_tape_rewind(&recording->lists[list]);
    vrs_tape_rewind(&recording->tape);
    *recording = (VrsRecording){recording->device,
                                recording->object,
                                recording->family,
                                recording->is_secondary,
                                {recording->lists[VRS_ALL_CALLS], recording->lists[VRS_OUTLINE]},
                                .tape = recording->tape};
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
    const VrsLayerDevice *device = recording->device;
    if (recording->object)
        vrs_claim_slot(recording, commands);
    if (recording->object && vrs_may_still_capture(device)) {
        const uint32_t frame = device->frame;
        recording->is_on = true;
        recording->keeps_only_outline = info->flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT &&
                                        !vrs_frames_are_chosen(device->settings, frame, frame + RECORDING_LEAD_FRAMES);
        if (recording->keeps_only_outline)
            vrs_spoil(recording, "it is for one submission, and was recorded many frames before that");
    }
    return device->next.BeginCommandBuffer(commands, info);
}

static void snapshot_deferred_maps(VrsRecording *primary, const VrsRecording *recording) {
    VrsTapePlace place = {0};
    for (const VrsCall *call; (call = vrs_next_call(recording, VRS_OUTLINE, &place));) {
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
    if (recording->object)
        vrs_leave_slot(recording);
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
    device->next.DestroyCommandPool(handle, pool, allocator);
}

static void free_command_buffers(VkDevice handle, VkCommandPool pool, uint32_t count, const VkCommandBuffer *buffers) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    for (uint32_t i = 0; i < count; i++)
        vrs_forget(device, VK_OBJECT_TYPE_COMMAND_BUFFER, (uintptr_t)buffers[i]);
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
        object->finish = finish_recording;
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
