#include "contents/texels.h"

#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

enum { RGBA = 4, BATCH = 64 };

static const VrsFormat *plane_format(const VkImageCreateInfo *image, const VkImageSubresourceLayers *subresource) {
    return vrs_format(vrs_plane_format(image->format, subresource->aspectMask));
}

void vrs_leave_srgb_encoded(VrsFormat *format) {
    for (VrsField *field = format->layout.fields; field < format->layout.fields + RGBA; field++)
        field->coding = field->coding == VRS_CODING_SRGB ? VRS_CODING_UNORM : field->coding;
}

bool vrs_can_read_texels(const VkImageCreateInfo *image, const VkImageSubresourceLayers *subresource) {
    const VrsFormat *format = plane_format(image, subresource);
    return format && !format->is_wide;
}

bool vrs_read_texels(const VrsScene *scene, const VkImageCreateInfo *image, const VkImageSubresourceLayers *subresource,
                     const VrsData *data, VrsStoredTexels *texels, VrsError *error) {
    *texels = (VrsStoredTexels){*plane_format(image, subresource), vrs_level_extent(image, subresource->mipLevel),
                                subresource->layerCount, image->samples, malloc(data->size)};
    texels->is_uniform = data->size == texels->format.bytes;
    /* A view of a 3D image's slices gives them as layers. */
    if (image->imageType == VK_IMAGE_TYPE_3D && !texels->is_uniform) {
        const VkImageSubresourceLayers whole = {subresource->aspectMask, subresource->mipLevel, 0, 1};
        texels->extent.depth = (uint32_t)(data->size * texels->extent.depth / vrs_image_part_bytes(image, &whole));
        texels->layers = 1;
    }
    vrs_leave_srgb_encoded(&texels->format);
    return texels->bytes ? vrs_scene_read_data(scene, data, texels->bytes, error) : vrs_fail_memory(error);
}

/* `blocks` is the row of blocks, or of texels, that holds row `y`. */
static void gather_words(const VrsStoredTexels *texels, const uint8_t *blocks, uint32_t y, uint32_t x, uint32_t count,
                         VrsRow *words) {
    const VrsFormat *format = &texels->format;
    const size_t width = vrs_format_block_size(format, 0), height = vrs_format_block_size(format, 1),
                 size = format->layout.bytes;
    uint8_t decoded[VRS_MAX_DECODED_BLOCK_BYTES];
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *texel = texels->is_uniform ? texels->bytes : blocks + (x + i) / width * format->bytes;
        if (format->decode_block) {
            if (i == 0 || (x + i) % width == 0)
                format->decode_block(texel, decoded);
            texel = decoded + (y % height * width + (x + i) % width) * size;
        }
        uint32_t packed[VRS_TEXEL_WORDS] = {0};
        memcpy(packed, texel, size);
        for (uint32_t word = 0; word < VRS_TEXEL_WORDS; word++)
            words[word].u[i] = packed[word];
    }
}

void vrs_decode_texel_row(const VrsStoredTexels *texels, uint32_t sample, uint32_t row, VkClearColorValue *values) {
    const VkExtent3D extent = texels->extent;
    const size_t width = vrs_format_block_size(&texels->format, 0), height = vrs_format_block_size(&texels->format, 1);
    const size_t slices = row / extent.height;
    const size_t slice = (slices / extent.depth * texels->samples + sample) * extent.depth + slices % extent.depth;
    const uint32_t y = row % extent.height;
    const size_t offset = (slice * vrs_divide_up(extent.height, height) + y / height) *
                          vrs_divide_up(extent.width, width) * texels->format.bytes;
    VrsRow words[VRS_TEXEL_WORDS], rgba[RGBA];
    memset(words, 0, sizeof words);
    for (uint32_t x = 0; x < extent.width; x += BATCH) {
        const uint32_t count = VRS_MIN(BATCH, extent.width - x);
        gather_words(texels, texels->bytes + (texels->is_uniform ? 0 : offset), y, x, count, words);
        vrs_format_decode(VRS_ISA_SCALAR, &texels->format, words, (VrsRow *const[])VRS_FOUR_ROWS(rgba), count);
        for (uint32_t i = 0; i < count; i++)
            values[x + i] = (VkClearColorValue){.uint32 = {rgba[0].u[i], rgba[1].u[i], rgba[2].u[i], rgba[3].u[i]}};
    }
}
