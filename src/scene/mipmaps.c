/* Mip levels made on the host in integers, as blits round differently on each driver. */
#include "base/assert.h"
#include "scene/loader.h"

#include <string.h>

/* The mean of each 2x2 block, rounded to nearest. An odd last row or column is dropped. */
static void halve(const uint8_t *source, VkExtent3D from, uint8_t *target, VkExtent3D to, size_t texel_bytes) {
    VRS_ASSERT(to.width == VRS_MAX(from.width / 2, 1) && to.height == VRS_MAX(from.height / 2, 1));
    const size_t right = from.width > 1 ? texel_bytes : 0, down = from.height > 1 ? from.width * texel_bytes : 0;
    for (uint32_t y = 0; y < to.height; y++) {
        for (uint32_t x = 0; x < to.width; x++) {
            const uint8_t *corner = source + 2 * (y * down + x * right);
            for (size_t i = 0; i < texel_bytes; i++)
                *target++ = (corner[i] + corner[i + right] + corner[i + down] + corner[i + down + right] + 2) / 4;
        }
    }
}

static bool is_unsigned_normalized(VkFormat format) {
    const char *name = vrs_enum_name(&vrs_enum_VkFormat, format);
    return strstr(name, "_UNORM") || strstr(name, "_SRGB");
}

bool vrs_generate_mipmaps(VrsLoader *loader, VrsSceneImage *image, const uint8_t *base, const VrsPlace *place) {
    const VkImageCreateInfo *info = &image->info;
    const VrsFormatBlock *block = vrs_format_block(info->format);
    if (!block->byte_layout || !is_unsigned_normalized(info->format) || info->imageType == VK_IMAGE_TYPE_3D ||
        image->parts->data.size != vrs_image_part_bytes(info, &image->parts->subresource))
        return vrs_fail_in(loader->reader.error, VRS_AT_KEY(place, "generateMipmaps"),
                           "needs all texels of a 1D or 2D image with 8-bit UNORM or SRGB components");
    for (uint32_t level = 1; level < info->mipLevels; level++) {
        VRS_ASSERT(image->part_count == level);
        const VrsImagePart *above = &image->parts[level - 1];
        VrsImagePart *part = &image->parts[image->part_count++];
        part->subresource = above->subresource;
        part->subresource.mipLevel = level;
        const uint64_t size = vrs_image_part_bytes(info, &part->subresource);
        uint8_t *texels = NULL;
        if (!vrs_count_loaded_bytes(loader, size, place) || !(texels = vrs_reader_alloc(&loader->reader, size, 1)))
            return false;
        for (uint32_t layer = 0; layer < info->arrayLayers; layer++)
            halve(base + above->data.size / info->arrayLayers * layer, vrs_level_extent(info, level - 1),
                  texels + size / info->arrayLayers * layer, vrs_level_extent(info, level), block->bytes);
        part->data = (VrsData){texels, .size = size, .place = above->data.place};
        base = texels;
    }
    return true;
}
