#include "capture/recording/command_buffer.h"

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

void vrs_run_out(VrsRecording *recording) {
    vrs_spoil(recording, VRS_OUT_OF_MEMORY);
    recording->is_on = false;
}
