/* Which queue family owns each subresource of an image and each byte of a buffer, as far as barriers and render passes
 * show. A copy on another family's queue would leave the contents undefined for the program. Ranges are of bytes, or
 * of vrs_subresource_index(). Needs the device's lock held. */
#pragma once
#include "capture/commands/call.h"

/* The two families that a barrier names, and that of the queue that runs it. */
typedef struct VrsHandover {
    uint32_t source, destination, queue;
} VrsHandover;

void vrs_follow_owner(const VrsLayerDevice *device, VrsTracked *resource, uint64_t first, uint64_t end,
                      VrsHandover handover);

/* Whether a queue of the family may copy from `first` on, and in `*end`, how far up to that the same holds. A use that
 * `is_certain` takes ownership in any case, but for those bytes of a buffer that are being handed over. */
bool vrs_may_copy(const VrsTracked *resource, uint32_t family, bool is_certain, uint64_t first, uint64_t *end);
