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
    return __builtin_expect(!vrs_is_in_outline(recording, id) &&
                                vrs_tape_has_room(&recording->lists[VRS_ALL_CALLS], sizeof(VrsCall) + size),
                            true);
}

/* Stores two words that are neighbours at once. */
VRS_IN_HOOK void vrs_put_pair(void *place, uint32_t first, uint32_t second) {
    const uint64_t little_endian = first | (uint64_t)second << 32;
    memcpy(place, &little_endian, sizeof little_endian);
}

/* Returns where the arguments go. The arrays follow them. */
VRS_IN_HOOK void *vrs_take_shortcut(VrsRecording *recording, VrsCallId id, size_t size) {
    VrsCall *call = vrs_tape_advance(&recording->lists[VRS_ALL_CALLS], sizeof *call + size);
    vrs_put_pair(call, id, sizeof *call + size);
    return call->arguments;
}

/* As vrs_keep, to `*place`, which it advances. `size` is a multiple of 4. */
VRS_IN_HOOK const void *vrs_put_array(char **place, const void *source, size_t size) {
    enum { CHUNK = 16, WORD = 4 };
    char *copy = *place;
    *place += vrs_tape_size(size);
    if (size >= CHUNK) {
        for (size_t at = 0; at < size - CHUNK; at += CHUNK)
            memcpy(copy + at, (const char *)source + at, CHUNK);
        memcpy(copy + size - CHUNK, (const char *)source + size - CHUNK, CHUNK);
        return copy;
    }
    for (size_t at = 0; at < size; at += WORD)
        memcpy(copy + at, (const char *)source + at, WORD);
    return size ? copy : NULL;
}
