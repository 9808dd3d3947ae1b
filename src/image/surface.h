/* Where the texels of one mip level and aspect lie in memory. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

/* Rows are linear and each sample has a plane of its own. Depth and stencil are separate surfaces, whose formats are
 * D16_UNORM, X8_D24_UNORM_PACK32 or D32_SFLOAT, and S8_UINT. */
typedef struct VrsSurface {
    uint8_t *data; /* NULL for a surface that is absent */
    VkFormat format;
    uint32_t width, height;
    uint32_t layers; /* or the slices of a 3D image */
    uint32_t samples;
    uint32_t texel_bytes;
    size_t row_pitch, layer_pitch, sample_pitch;
    bool subsampled; /* of an attachment: its image has VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT */
} VrsSurface;

static inline uint8_t *vrs_surface_texel(const VrsSurface *surface, uint32_t x, uint32_t y, uint32_t layer,
                                         uint32_t sample) {
    return surface->data + layer * surface->layer_pitch + sample * surface->sample_pitch + y * surface->row_pitch +
           (size_t)x * surface->texel_bytes;
}
