/* Which step last wrote each part of a buffer, by its bytes, or of an image, by the numbers of its subresources. */
#pragma once
#include "base/assert.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

#define VRS_NO_STEP UINT32_MAX

/* Stencil follows colour or depth. */
static inline size_t vrs_subresource_index(const VkImageCreateInfo *info, VkImageAspectFlags aspect, uint32_t level,
                                           uint32_t layer) {
    VRS_ASSERT(level < info->mipLevels && layer < info->arrayLayers);
    return ((size_t)(aspect == VK_IMAGE_ASPECT_STENCIL_BIT) * info->mipLevels + level) * info->arrayLayers + layer;
}

static inline size_t vrs_subresource_count(const VkImageCreateInfo *info) {
    return (size_t)2 * info->mipLevels * info->arrayLayers;
}

typedef struct VrsWrite {
    uint64_t first, end;
    uint32_t step;
} VrsWrite;

/* Starts zeroed. The owner frees `items`, which are in order and do not overlap. */
typedef struct VrsWriters {
    VrsWrite *items;
    size_t count, capacity;
} VrsWriters;

/* A write by VRS_NO_STEP takes its range out. If memory runs out, it returns false and changes nothing. */
bool vrs_note_write(VrsWriters *writers, VrsWrite write);

/* The longest range from `first` on, up to `end`, that has one writer or none. */
VrsWrite vrs_next_write(const VrsWriters *writers, uint64_t first, uint64_t end);
