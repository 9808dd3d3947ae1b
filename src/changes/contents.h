/* Comparing what buffers and images hold. */
#pragma once
#include "changes/words.h"

/* A capture names its files by their contents. False says nothing. */
bool vrs_is_same_file(const VrsData *ours, const VrsData *theirs);

typedef struct VrsBufferSlice {
    const VrsObject *buffer;
    VkDeviceSize offset, size; /* the size may reach past the buffer's end */
} VrsBufferSlice;

/* Its bytes before the step, for the caller to free; NULL after a failure. Makes its size fit. */
uint8_t *vrs_read_slice(VrsStepPair *pair, int side, VrsBufferSlice *slice);

/* As far as both go. What differs is kept for vrs_note_changed_bytes. */
void vrs_compare_slices(VrsStepPair *pair, const VrsSubject *subject, const VrsBufferSlice slices[VRS_SIDES]);

/* What two images of one format and size held before the step, from the first subresource of each range on. */
void vrs_compare_images(VrsStepPair *pair, const VrsSubject *subject, const VrsObject *const images[VRS_SIDES],
                        const VkImageSubresourceRange ranges[VRS_SIDES]);

/* What the step left in its attachments, buffers and images. */
void vrs_compare_results(VrsStepPair *pair);
