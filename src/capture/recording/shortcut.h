/* For the generated hooks: the way of most commands through the layer, which is all that it costs while it captures
 * nothing. That cost goes by the number of stores, as they queue behind the driver's. So such a hook calls no function,
 * which would make it save registers, and ends with a jump to the driver. This serves a command that is not kept, and
 * one that stays out of the outline and points only to plain arrays. Any other goes through vrs_record_call. */
#pragma once
#include "capture/recording/recording.h"

/* NULL unless the command buffer has its home slot. */
VRS_IN_HOOK VrsRecording *vrs_recording_at_home(VkCommandBuffer commands) {
    VrsRecordingSlot *slot = vrs_home_slot(commands);
    if (__builtin_expect(atomic_load_explicit(&slot->commands, memory_order_relaxed) != commands, false))
        return NULL;
    if (!slot->recording)
        __builtin_unreachable();
    return slot->recording;
}

/* `size` is of the arguments and the arrays, each as vrs_tape_size has it. */
VRS_IN_HOOK bool vrs_has_shortcut(const VrsRecording *recording, VrsCallId id, size_t size) {
    const bool draws = vrs_call_kinds[id].draws;
    return (draws || !vrs_is_in_outline(recording, id)) &&
           (uintptr_t)recording->lists[VRS_ALL_CALLS].cursor + sizeof(VrsCall) + size <=
               recording->shortcut_ends[draws];
}

/* Stores two words that are neighbours at once. */
VRS_IN_HOOK void vrs_put_pair(void *place, uint32_t first, uint32_t second) {
    const uint32_t __attribute__((vector_size(8))) pair = {first, second};
    memcpy(place, &pair, sizeof pair);
}

/* Returns where the arguments go. The arrays follow them. */
VRS_IN_HOOK void *vrs_take_shortcut(VrsRecording *recording, VrsCallId id, size_t size) {
    VrsCall *call = vrs_tape_advance(&recording->lists[VRS_ALL_CALLS], sizeof *call + size);
    vrs_put_pair(call, id, sizeof *call + size);
    return call->arguments;
}

/* Makes the compiler forget what it knows of the memory there. */
VRS_IN_HOOK void *vrs_opaque(void *pointer) {
    __asm__ volatile("" : "+r"(pointer) : : "memory");
    return pointer;
}

/* The first and the last `chunk` bytes. */
VRS_IN_HOOK void vrs_put_ends(char *copy, const char *source, size_t size, size_t chunk) {
    memcpy(copy, source, chunk);
    memcpy(copy + size - chunk, source + size - chunk, chunk);
}

/* `size` is at least 4. */
VRS_IN_HOOK void vrs_put_array(char *copy, const char *source, size_t size) {
    if (__builtin_expect(size >= 16, true)) {
        for (size_t at = 0; at < size - 16; at += 16)
            memcpy(copy + at, source + at, 16);
        memcpy(copy + size - 16, source + size - 16, 16);
    } else if (size >= 8) {
        vrs_put_ends(copy, source, size, 8);
    } else {
        vrs_put_ends(copy, source, size, 4);
    }
}
