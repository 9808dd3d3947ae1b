/* What a pass covers. */
#pragma once
#include "base/util.h"

#include <vulkan/vulkan_core.h>

/* Up to the highest view, if there are views. */
static inline uint32_t vrs_layers_drawn(uint32_t view_mask, uint32_t layers) {
    return view_mask ? vrs_log2(view_mask) + 1 : layers;
}

/* From the origin to the end of the area. */
static inline VkExtent2D vrs_far_corner(VkRect2D area) {
    return (VkExtent2D){area.offset.x + area.extent.width, area.offset.y + area.extent.height};
}

/* Of a rate image or a density map, to cover these pixels. */
static inline VkExtent2D vrs_texels_for(VkExtent2D pixels, VkExtent2D texel_size) {
    return (VkExtent2D){vrs_divide_up(pixels.width, VRS_MAX(texel_size.width, 1)),
                        vrs_divide_up(pixels.height, VRS_MAX(texel_size.height, 1))};
}
