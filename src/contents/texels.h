/* A stored part of an image, as the values that its texels hold. */
#pragma once
#include "image/format.h"
#include "scene/model.h"

typedef struct VrsStoredTexels {
    VrsFormat format; /* of the one aspect. It leaves sRGB encoded */
    VkExtent3D extent;
    uint32_t layers, samples;
    uint8_t *bytes;
    bool is_uniform; /* one texel stands for all */
} VrsStoredTexels;

void vrs_leave_srgb_encoded(VrsFormat *format);

/* False where the reference does not know the format. */
bool vrs_can_read_texels(const VkImageCreateInfo *image, const VkImageSubresourceLayers *subresource);

/* The caller frees `bytes`. */
bool vrs_read_texels(const VrsScene *scene, const VkImageCreateInfo *image, const VkImageSubresourceLayers *subresource,
                     const VrsData *data, VrsStoredTexels *texels, VrsError *error);

/* The rows of one sample: those of each slice of each layer. */
static inline uint32_t vrs_texel_rows(const VrsStoredTexels *texels) {
    return texels->extent.height * texels->extent.depth * texels->layers;
}

/* `extent.width` values. */
void vrs_decode_texel_row(const VrsStoredTexels *texels, uint32_t sample, uint32_t row, VkClearColorValue *values);
