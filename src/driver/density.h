/* VK_EXT_fragment_density_map: when the map is read, and the uses that are refused. */
#pragma once
#include "driver/command.h"
#include "driver/resource.h"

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

/* Each returns what is wrong, or NULL. */
const char *vrs_density_image_misuse(const VkImageCreateInfo *info);
const char *vrs_density_view_misuse(VkDevice device, const VkImageViewCreateInfo *info);
const char *vrs_density_sampler_misuse(const VkSamplerCreateInfo *info);
/* Of a pass that has `map` and the other attachments, which may be NULL. */
const char *vrs_density_pass_misuse(VkDevice device, VkImageView map, const VkImageView *attachments, uint32_t count);
