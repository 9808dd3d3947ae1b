/* Memory, buffers, images, their views, and samplers. */
#pragma once
#include "driver/device.h"
#include "image/texture.h"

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
    VrsImage storage;
    VkImageUsageFlags usage;
    bool subsampled;
};

struct VkImageView_T {
    VrsObject object;
    VrsTexture texture;
    VrsSurface color, depth, stencil; /* as an attachment */
    VkComponentMapping components;
    VkImageViewCreateFlags flags;
    bool subsampled;
};

struct VkSampler_T {
    VrsObject object;
    VrsSampler state;
    bool subsampled;
};

typedef struct VrsBytes {
    uint8_t *data;
    uint64_t size;
} VrsBytes;

/* The part of the range that exists, which may be none. Accepts a NULL buffer and VK_WHOLE_SIZE. */
VrsBytes vrs_buffer_bytes(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size);

/* Points `*data` at `size` bytes of `memory`. `chain` is that of the bind info. */
VkResult vrs_memory_bind(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                         const void *chain, uint8_t **data);
void vrs_memory_requirements(VkDeviceSize size, VkDeviceSize alignment, VkMemoryRequirements2 *out);

/* The swapchain's own memory for one of its images. */
VkDeviceMemory vrs_swapchain_memory(VkSwapchainKHR swapchain, uint32_t index);
