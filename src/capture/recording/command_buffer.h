/* The layer's copy of what a command buffer holds. Like the command buffer, it belongs to the thread that records. */
#pragma once
#include "capture/commands/commands.h"
#include "capture/recording/tape.h"

#include <string.h>

/* The detail of a tracked command buffer. */
typedef struct VrsRecording {
    VrsLayerDevice *device;
    VrsTracked *object;
    uint32_t family; /* of the queues that it is for */
    bool is_secondary;
    VrsTape tape;
    bool is_on;              /* false once nothing more will be captured, or memory has run out */
    bool keeps_only_outline; /* it will have run before the next chosen frame */
    bool has_drawn;          /* the outline ends with a draw */
    VrsCall *first[VRS_CALL_LIST_COUNT], *last[VRS_CALL_LIST_COUNT];
    const char *flaw; /* why its calls cannot stand in for it, or NULL */
    VkPipelineLayout kept_layout;
    struct VrsDensitySnapshot *snapshots;
} VrsRecording;

/* Never NULL. Must be called without the device's lock. */
VrsRecording *vrs_recording(VkCommandBuffer commands);
/* To be called when a command buffer has gone. */
void vrs_forget_recordings(void);

/* Sets `flaw`, to text that must last as long as the device. */
void vrs_spoil(VrsRecording *recording, const char *flaw);

/* Spoils it, and stops copying. */
void vrs_run_out(VrsRecording *recording);

/* A copy that lasts until the command buffer is reset. NULL if there is nothing to copy, or no memory. */
static inline void *vrs_keep(VrsRecording *recording, const void *source, size_t count, size_t size) {
    if (!source || !count)
        return NULL;
    void *copy = vrs_tape_take(&recording->tape, count * size);
    if (!copy)
        vrs_run_out(recording);
    return copy ? memcpy(copy, source, count * size) : NULL;
}
