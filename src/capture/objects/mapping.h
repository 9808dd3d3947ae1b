/* Reading a buffer from the host. */
#pragma once
#include "capture/objects/resources.h"

static inline bool vrs_is_mappable(const VrsTracked *buffer) {
    return vrs_resource(buffer)->memory && vrs_resource(vrs_resource(buffer)->memory)->is_mappable;
}

/* Of a range that the buffer has. False if the host cannot see it. Needs the device's lock. */
bool vrs_read_from_host(const VrsLayerDevice *device, const VrsTracked *buffer, VkDeviceSize offset, size_t size,
                        void *out);
