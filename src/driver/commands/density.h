/* VK_EXT_fragment_density_map: when the map is read. */
#pragma once
#include "driver/record/record.h"
#include "driver/resource/resource.h"

/* One render pass's copy of its map. */
typedef struct VrsDensityRead {
    VkImageView view;
    float (*texels)[2];
    VrsDensityMap map;
} VrsDensityRead;

/* Reads the map now, or arranges for the time that its view's flags ask for. NULL after a failure. */
VrsDensityRead *vrs_density_begin(VkCommandBuffer commands, VkImageView view, VkExtent2D framebuffer);
/* Takes the offsets, if any, from the chain of the struct that ends the pass. */
void vrs_density_end(VkCommandBuffer commands, VrsDensityRead *read, const void *chain);

/* Deferred maps are read when the primary command buffer ends. */
void vrs_density_inherit_deferred(VkCommandBuffer primary, VkCommandBuffer secondary);
void vrs_density_read_deferred(VkCommandBuffer primary);
