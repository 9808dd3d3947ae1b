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
    VrsTape lists[VRS_CALL_LIST_COUNT]; /* the calls themselves, and a pointer to each that is in the outline */
    /* How far shortcut.h may fill the first of those with a command that is no draw, and with a draw; or 0. */
    uintptr_t shortcut_ends[2];
    VrsTape tape;            /* what they point to */
    bool is_on;              /* false once nothing more will be captured, or memory has run out */
    bool keeps_only_outline; /* it will have run before the next chosen frame */
    bool has_drawn;          /* the outline ends with a draw */
    const char *flaw;        /* why its calls cannot stand in for it, or NULL */
    VkPipelineLayout kept_layout;
    uint32_t operating_points; /* of the AV1 sequence that is being encoded */
    struct VrsDensitySnapshot *snapshots;
    struct VrsRecordingSlot *slot; /* or NULL */
} VrsRecording;

/* While a command buffer is recorded it has a slot, if one is free where its handle hashes to or just after. Only calls
 * on that command buffer fill or empty the slot, and the program orders those, so a hook finds it without a lock. */
typedef struct VrsRecordingSlot {
    _Atomic(VkCommandBuffer) commands;
    VrsRecording *recording;
} VrsRecordingSlot;

enum { VRS_SLOT_HASH_BITS = 12 };
extern VrsRecordingSlot vrs_recording_slots[];

static inline VrsRecordingSlot *vrs_home_slot(VkCommandBuffer commands) {
    const uint32_t golden_ratio = 0x9e3779b1; /* of 2^32 */
    return &vrs_recording_slots[(uint32_t)(uintptr_t)commands * golden_ratio >> (32 - VRS_SLOT_HASH_BITS)];
}

void vrs_claim_slot(VrsRecording *recording, VkCommandBuffer commands);
void vrs_leave_slot(VrsRecording *recording);

/* Never NULL. Must be called without the device's lock. */
VrsRecording *vrs_recording(VkCommandBuffer commands);

/* Goes through a list, from a zeroed `place`. NULL after the last. */
const VrsCall *vrs_next_call(const VrsRecording *recording, VrsCallList list, VrsTapePlace *place);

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
