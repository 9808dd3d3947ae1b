/* Memory, buffers, images, their views, and samplers. */
#pragma once
#include "driver/device/device.h"
#include "image/texture.h"
#include "image/ycbcr.h"
#include "rate/validator.h"

struct VkDeviceMemory_T {
    VrsObject object;
    uint8_t *data;
    VkDeviceSize size;
    void *allocation;
    size_t mapped_bytes; /* 0 if `allocation` is from calloc() */
};

struct VkBuffer_T {
    VrsObject object;
    uint8_t *data; /* NULL until memory is bound */
    VkDeviceSize size;
    VkDeviceAddress address;
};

struct VkBufferView_T {
    VrsObject object;
    VrsTexture texture;
};

struct VkImage_T {
    VrsObject object;
    VrsImage storage; /* of a multi-planar image, the first plane */
    VkImageUsageFlags usage;
    bool subsampled;
    VrsViewFacts facts; /* those of the image alone */
    uint32_t chroma_count;
    VrsImage chroma[VRS_MAX_PLANES - 1]; /* which follow it in memory */
};

struct VkImageView_T {
    VrsObject object;
    VrsTexture texture;
    VrsSurface color, depth, stencil; /* as an attachment */
    VkComponentMapping components;
    VkImageViewCreateFlags flags;
    VrsViewFacts facts; /* only on a device that validates */
    bool subsampled;
    uint32_t number; /* in descriptor buffers; 0 until one needs it. The device's lock guards it */
    VrsYcbcr ycbcr;  /* if `texture` points to it */
};

struct VkSamplerYcbcrConversion_T {
    VrsObject object;
    VkSamplerYcbcrConversionCreateInfo info;
};

struct VkSampler_T {
    VrsObject object;
    VrsSampler state;
    bool subsampled;
    uint32_t number; /* likewise */
};

/* The first member of a swapchain, to whose memory an image may be bound. */
typedef struct VrsSwapchainHead {
    VrsObject object;
    const VkDeviceMemory *memories; /* by image index */
} VrsSwapchainHead;

typedef struct VrsBytes {
    uint8_t *data;
    uint64_t size;
} VrsBytes;

/* The part of the range that exists, which may be none. Accepts a NULL buffer and VK_WHOLE_SIZE. */
VrsBytes vrs_buffer_bytes(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size);

/* The number of a view that lasts as long as the buffer at that address, or 0. Needs the device's lock. */
uint32_t vrs_texel_view_number(VkDevice device, const VkDescriptorAddressInfoEXT *info);
/* Where an aspect of the image lies. The aspect of a plane is changed to the colour aspect, which it has there. */
const VrsImage *vrs_image_storage(const struct VkImage_T *image, VkImageAspectFlags *aspect);

/* Points `*data` at `size` bytes of `memory`. `chain` is that of the bind info. */
VkResult vrs_memory_bind(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                         const void *chain, uint8_t **data);
void vrs_memory_requirements(VkDeviceSize size, VkDeviceSize alignment, VkMemoryRequirements2 *out);

/* What is wrong with a pass that has a density map and these attachments, which may be NULL; or else NULL. */
const char *vrs_density_pass_misuse(VkDevice device, VkImageView map, const VkImageView *attachments, uint32_t count);
