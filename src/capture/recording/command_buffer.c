#include "capture/recording/command_buffer.h"

enum { SLOTS_TO_TRY = 8 };

VrsRecordingSlot vrs_recording_slots[(1 << VRS_SLOT_HASH_BITS) + SLOTS_TO_TRY];

void vrs_claim_slot(VrsRecording *recording, VkCommandBuffer commands) {
    VrsRecordingSlot *home = vrs_home_slot(commands);
    for (VrsRecordingSlot *slot = home; !recording->slot && slot < home + SLOTS_TO_TRY; slot++) {
        VkCommandBuffer none = VK_NULL_HANDLE;
        if (atomic_compare_exchange_strong(&slot->commands, &none, commands)) {
            slot->recording = recording;
            recording->slot = slot;
        }
    }
}

void vrs_leave_slot(VrsRecording *recording) {
    if (recording->slot)
        recording->slot->commands = VK_NULL_HANDLE;
    recording->slot = NULL;
}

VrsRecording *vrs_recording(VkCommandBuffer commands) {
    VrsRecordingSlot *home = vrs_home_slot(commands);
    for (VrsRecordingSlot *slot = home; slot < home + SLOTS_TO_TRY; slot++)
        if (slot->commands == commands)
            return slot->recording;
    VrsLayerDevice *device = vrs_layer_device(commands);
    pthread_mutex_lock(&device->lock);
    const VrsTracked *object = VRS_LOOK_UP(device, COMMAND_BUFFER, (uintptr_t)commands);
    pthread_mutex_unlock(&device->lock);
    return object ? object->detail : device->idle_recording;
}

const VrsCall *vrs_next_call(const VrsRecording *recording, VrsCallList list, VrsTapePlace *place) {
    const void *item = vrs_tape_item(&recording->lists[list], place);
    if (!item)
        return NULL;
    const VrsCall *call = list == VRS_OUTLINE ? *(const VrsCall *const *)item : item;
    place->offset += list == VRS_OUTLINE ? vrs_tape_size(sizeof call) : call->size;
    return call;
}

void vrs_spoil(VrsRecording *recording, const char *flaw) {
    if (recording->is_on && !recording->flaw)
        recording->flaw = flaw;
}

void vrs_run_out(VrsRecording *recording) {
    vrs_spoil(recording, VRS_OUT_OF_MEMORY);
    recording->is_on = false;
    recording->shortcut_ends[false] = recording->shortcut_ends[true] = 0;
}
