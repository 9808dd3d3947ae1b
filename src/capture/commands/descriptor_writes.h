/* Transfers to descriptor buffers. A pass is described before they run, so the layer does them too, on the host. */
#pragma once
#include "capture/commands/call.h"

static inline bool vrs_may_write_descriptors(const VrsLayerDevice *device, VrsCallId id) {
    return (id == VRS_CALL_COPY_BUFFER || id == VRS_CALL_COPY_BUFFER_2 || id == VRS_CALL_UPDATE_BUFFER) &&
           device->has_descriptor_buffers;
}

/* For a submitted command. `job` is as for vrs_foresee_bytes(). Needs the device's lock. */
void vrs_follow_descriptor_writes(const VrsLayerDevice *device, const VrsCall *call, uint64_t job);
