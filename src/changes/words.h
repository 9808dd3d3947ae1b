/* Bytes that differ, in words. */
#pragma once
#include "changes/notes.h"

enum { VRS_WORD = sizeof(uint32_t) };

/* Notes the first words that differ, and counts the rest. `first` is the offset that the note gives the first byte. */
void vrs_compare_bytes(VrsStepPair *pair, const VrsSubject *subject, const uint8_t *const bytes[VRS_SIDES], size_t size,
                       uint64_t first);

/* An input's bytes that differ. They are noted later, if they have an effect: see effects.h. */
typedef struct VrsChangedBytes {
    struct VrsChangedBytes *next;
    VrsSubject subject;
    uint32_t draw;
    const char *label;
    size_t size;
    uint8_t *bytes[VRS_SIDES];
    /* Where the new ones lie: in a buffer, or else in the commands that pushed each word, which may be NULL. */
    const VrsObject *buffer;
    VkDeviceSize offset;
    const VrsCommand **pushes;
} VrsChangedBytes;

/* Adds a copy to the pair's list, unless the bytes are equal. `next`, `draw` and `label` need not be set. */
void vrs_keep_changed_bytes(VrsStepPair *pair, const VrsChangedBytes *changed);

/* Notes what is on the list and still differs. */
void vrs_note_changed_bytes(VrsStepPair *pair);
