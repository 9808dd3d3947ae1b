/* What the bytes of a descriptor buffer mean. They are the driver's own, so the layer remembers those that
 * vkGetDescriptorEXT gives. Everything here needs the device's lock held. */
#pragma once
#include "capture/objects/descriptors.h"

/* Twice what Vulkan allows for any type, to leave room for one with a subsampled sampler. */
enum { VRS_MAX_DESCRIPTOR_BYTES = 512 };

/* The descriptor of that binding in its `stride` bytes. All zero if they are none that the layer has seen, or if its
 * buffer or image is gone. */
VrsDescriptor vrs_decode_descriptor(const VrsLayerDevice *device, const VrsBinding *binding, const char *bytes);

/* A range of a buffer, as it is to stand after the transfers followed so far. `job` is the serial of the submission's
 * job, or 0. False if the layer cannot know. */
bool vrs_foresee_bytes(const VrsLayerDevice *device, const VrsTracked *buffer, uint64_t job, VkDeviceSize offset,
                       size_t size, void *out);

/* Where to put what a transfer writes to a buffer, from its first byte on. NULL if that need not be followed. */
char *vrs_shadow_to_write(const VrsLayerDevice *device, VrsTracked *buffer, uint64_t job);
