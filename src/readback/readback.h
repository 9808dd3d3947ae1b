/* Copies buffers and images of any Vulkan 1.0 device to the host, multisampled and subsampled images included.
 *
 * A reader and its readbacks are for one thread at a time, but a finished readback may be read and destroyed on its
 * own. Commands go into the caller's command buffer, outside any render pass, on a graphics and compute queue. */
#pragma once
#include <vrsref/base.h>
#include <vulkan/vulkan_core.h>

typedef struct VrsReaderDevice {
    VkDevice handle;
    VkPhysicalDevice physical;
    PFN_vkGetDeviceProcAddr get_proc_addr;
    PFN_vkGetPhysicalDeviceMemoryProperties get_memory_properties;
    PFN_vkGetPhysicalDeviceImageFormatProperties get_image_format_properties;
} VrsReaderDevice;

typedef struct VrsReader VrsReader;     /* what lasts as long as the device */
typedef struct VrsReadback VrsReadback; /* the copies of one submission, and their memory */
typedef struct VrsCopy VrsCopy;         /* one of them */

/* The destroy functions accept NULL. */
VrsReader *vrs_reader_create(const VrsReaderDevice *device, VrsError *error);
void vrs_reader_destroy(VrsReader *reader);
VrsReadback *vrs_readback_create(VrsReader *reader, VrsError *error);
void vrs_readback_destroy(VrsReadback *readback);

/* Orders everything before it with everything after it, and with the host. Record one on each side of the copies. */
void vrs_readback_barrier(const VrsReadback *readback, VkCommandBuffer commands);

VrsCopy *vrs_readback_buffer(VrsReadback *readback, VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                             VkDeviceSize size, VrsError *error);
/* The same in parts: room for so many bytes, and a region of it. With a null buffer, the region is zero. */
VrsCopy *vrs_readback_room(VrsReadback *readback, VkDeviceSize size, VrsError *error);
void vrs_readback_part(const VrsReadback *readback, VkCommandBuffer commands, const VrsCopy *copy, VkBuffer buffer,
                       VkBufferCopy region);

typedef struct VrsImageRead {
    VkImage image; /* with TRANSFER_SRC usage; or SAMPLED, if it is subsampled */
    const VkImageCreateInfo *info;
    VkImageSubresourceLayers subresource; /* of one aspect */
    VkImageLayout layout;                 /* that it is in, and is left in */
    VkImageAspectFlags layout_aspects;    /* those that change layout together with it */
} VrsImageRead;

/* Records nothing if it fails. */
VrsCopy *vrs_readback_image(VrsReadback *readback, VkCommandBuffer commands, const VrsImageRead *read, VrsError *error);

/* A new image of one level, which lasts as long as `owner`. Records filling it from a copy of a plain colour image,
 * and its transition to `layout`. */
VkImage vrs_readback_clone(VrsReadback *owner, VkCommandBuffer commands, const VrsCopy *copy, VkImageCreateInfo info,
                           VkImageLayout layout, VrsError *error);

/* Whether reading such an image replaces the bound compute pipeline, its descriptor sets and the push constants. */
bool vrs_readback_dispatches(const VkImageCreateInfo *info);

/* A format whose texels are the very bits of any colour format of that size; or VK_FORMAT_UNDEFINED. */
VkFormat vrs_integer_format(size_t texel_bytes);

/* The code of depth 1 in a fixed-point format; 0 for any other. */
uint32_t vrs_depth_max(VkFormat format);

/* Bytes of host memory taken so far. */
VkDeviceSize vrs_readback_size(const VrsReadback *readback);

/* Once the commands have run: the bytes, tightly packed by layer, sample, slice and row. Owned by the readback. */
const void *vrs_copy_bytes(VrsCopy *copy, size_t *size);
