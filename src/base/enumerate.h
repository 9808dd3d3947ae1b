/* Vulkan's two-call idiom, for those who answer it. */
#pragma once
#include <string.h>
#include <vulkan/vulkan_core.h>

/* Sets `*count` to the number that the caller is to write to `out`, or to `total` if `out` is NULL. */
static inline VkResult vrs_enumerate(uint32_t total, uint32_t *count, const void *out) {
    if (out && *count < total)
        return VK_INCOMPLETE;
    *count = total;
    return VK_SUCCESS;
}

/* The same, and writes them. */
static inline VkResult vrs_enumerate_array(const void *items, uint32_t total, size_t item_size, uint32_t *count,
                                           void *out) {
    const VkResult result = vrs_enumerate(total, count, out);
    if (out && items)
        memcpy(out, items, *count * item_size);
    return result;
}
