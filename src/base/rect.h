/* Rectangles of pixels. */
#pragma once
#include "base/util.h"

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

/* All zero if they do not meet. */
static inline VkRect2D vrs_intersect_rects(VkRect2D a, VkRect2D b) {
    const int32_t x = VRS_MAX(a.offset.x, b.offset.x), y = VRS_MAX(a.offset.y, b.offset.y);
    const int64_t right = VRS_MIN((int64_t)a.offset.x + a.extent.width, (int64_t)b.offset.x + b.extent.width);
    const int64_t bottom = VRS_MIN((int64_t)a.offset.y + a.extent.height, (int64_t)b.offset.y + b.extent.height);
    return right > x && bottom > y ? (VkRect2D){{x, y}, {(uint32_t)(right - x), (uint32_t)(bottom - y)}}
                                   : (VkRect2D){0};
}
