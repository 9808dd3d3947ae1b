#include "image/image.h"
#include "base/assert.h"
#include "base/util.h"

#include <string.h>

enum {
    CACHE_LINE = 64,
    /* Rows that lie a multiple of this apart fall in so few cache sets that a tile's worth would evict each other. */
    CONFLICTING_PITCH = 512,
    /* Vector code reads a little past the texels that it uses. */
    TAIL_BYTES = 64,
    LEVEL_ALIGNMENT = 16, /* in elements */
};

static bool within(uint32_t value, uint32_t limit) {
    return value >= 1 && value <= limit;
}

static bool within_limits(const VkImageCreateInfo *info) {
    bool is_3d = info->imageType == VK_IMAGE_TYPE_3D;
    uint32_t size = is_3d ? VRS_MAX_IMAGE_SIZE_3D : VRS_MAX_IMAGE_SIZE;
    return (uint32_t)info->imageType <= VK_IMAGE_TYPE_3D && within(info->extent.width, size) &&
           within(info->extent.height, info->imageType == VK_IMAGE_TYPE_1D ? 1 : size) &&
           within(info->extent.depth, is_3d ? size : 1) && within(info->mipLevels, VRS_MAX_IMAGE_LEVELS) &&
           within(info->arrayLayers, is_3d ? 1 : VRS_MAX_IMAGE_LAYERS) &&
           within(info->samples, is_3d || info->mipLevels > 1 ? 1 : VRS_MAX_IMAGE_SAMPLES);
}

/* Appends the plane to the image. False if its elements cannot be numbered in 32 bits. */
static bool lay_out(VrsImage *image, VrsImagePlane *plane) {
    uint32_t bytes = plane->format->bytes;
    uint64_t count = 0;
    for (uint32_t level = 0; level < image->levels; level++) {
        VkExtent3D extent = vrs_image_level_extent(image, level);
        uint64_t row = vrs_divide_up(extent.width, vrs_format_block_size(plane->format, 0));
        if (row * bytes % CONFLICTING_PITCH == 0)
            row += CACHE_LINE / bytes;
        uint64_t sample = row * vrs_divide_up(extent.height, vrs_format_block_size(plane->format, 1)),
                 layer = sample * image->samples;
        plane->levels[level] = (VrsImageLevel){(uint32_t)count, (uint32_t)row, (uint32_t)sample, (uint32_t)layer};
        count = vrs_round_up(count + layer * image->layers * extent.depth, LEVEL_ALIGNMENT);
    }
    plane->offset = image->size;
    image->size += vrs_round_up(count * bytes + TAIL_BYTES, VRS_IMAGE_ALIGNMENT);
    return count <= UINT32_MAX;
}

bool vrs_image_init(VrsImage *image, const VkImageCreateInfo *info) {
    const VrsFormat *format = vrs_format(info->format);
    *image = (VrsImage){.type = info->imageType,
                        .format = info->format,
                        .extent = info->extent,
                        .levels = info->mipLevels,
                        .layers = info->arrayLayers,
                        .samples = info->samples};
    if (!format || !within_limits(info))
        return false;
    VrsImagePlane *plane = image->planes;
    for (VkImageAspectFlags aspects = format->aspects; aspects; aspects &= aspects - 1, plane++) {
        VRS_ASSERT(plane < image->planes + VRS_COUNT(image->planes));
        plane->aspect = aspects & -aspects;
        plane->format = vrs_format(vrs_plane_format(info->format, plane->aspect));
        VRS_ASSERT(plane->format);
        if (!lay_out(image, plane))
            return false;
    }
    return true;
}

VkExtent3D vrs_image_level_extent(const VrsImage *image, uint32_t level) {
    level = VRS_MIN(level, VRS_MAX_IMAGE_LEVELS);
    return (VkExtent3D){VRS_MAX(image->extent.width >> level, 1), VRS_MAX(image->extent.height >> level, 1),
                        VRS_MAX(image->extent.depth >> level, 1)};
}

const VrsImagePlane *vrs_image_plane(const VrsImage *image, VkImageAspectFlags aspects) {
    for (size_t n = 0; n < VRS_COUNT(image->planes); n++)
        if (image->planes[n].aspect & aspects)
            return &image->planes[n];
    return NULL;
}

/* All but the data, whose offset it gives. */
static uint64_t describe_level(const VrsImage *image, const VrsImagePlane *plane, uint32_t level, VrsSurface *surface) {
    VRS_ASSERT(level < image->levels && image->levels <= VRS_COUNT(plane->levels));
    const VrsImageLevel *place = &plane->levels[level];
    VkExtent3D extent = vrs_image_level_extent(image, level);
    size_t bytes = plane->format->bytes;
    *surface = (VrsSurface){.format = plane->format->format,
                            .width = (uint32_t)vrs_divide_up(extent.width, vrs_format_block_size(plane->format, 0)),
                            .height = (uint32_t)vrs_divide_up(extent.height, vrs_format_block_size(plane->format, 1)),
                            .layers = image->layers * extent.depth,
                            .samples = image->samples,
                            .texel_bytes = plane->format->bytes,
                            .row_pitch = place->row_pitch * bytes,
                            .layer_pitch = place->layer_pitch * bytes,
                            .sample_pitch = place->sample_pitch * bytes};
    return plane->offset + place->first * bytes;
}

VkSubresourceLayout vrs_image_subresource_layout(const VrsImage *image, const VkImageSubresource *subresource) {
    const VrsImagePlane *plane = vrs_image_plane(image, subresource->aspectMask);
    if (!plane || subresource->mipLevel >= image->levels || subresource->arrayLayer >= image->layers)
        return (VkSubresourceLayout){0};
    VrsSurface surface;
    uint64_t offset = describe_level(image, plane, subresource->mipLevel, &surface);
    return (VkSubresourceLayout){.offset = offset + subresource->arrayLayer * surface.layer_pitch,
                                 .size = surface.layer_pitch * (surface.layers / image->layers),
                                 .rowPitch = surface.row_pitch,
                                 .arrayPitch = surface.layer_pitch,
                                 .depthPitch = surface.layer_pitch};
}

VrsSurface vrs_image_surface(const VrsImage *image, VkImageAspectFlags aspect, uint32_t level) {
    const VrsImagePlane *plane = vrs_image_plane(image, aspect);
    VrsSurface surface = {0};
    if (plane && image->data && level < image->levels) {
        uint64_t offset = describe_level(image, plane, level, &surface);
        VRS_ASSERT(offset + surface.layers * surface.layer_pitch + TAIL_BYTES <= image->size);
        surface.data = image->data + offset;
    }
    return surface;
}

const VrsFormat *vrs_image_view_format(const VrsImagePlane *plane, VkFormat view_format) {
    if (plane->aspect != VK_IMAGE_ASPECT_COLOR_BIT)
        return plane->format;
    const VrsFormat *format = vrs_format(view_format);
    bool compatible = format && format->aspects == VK_IMAGE_ASPECT_COLOR_BIT && format->bytes == plane->format->bytes &&
                      (!format->decode_block || memcmp(format->block, plane->format->block, sizeof format->block) == 0);
    return compatible ? format : NULL;
}

VrsSurface vrs_image_view_surface(const VrsImage *image, const VkImageViewCreateInfo *info, VkImageAspectFlags aspect) {
    const VkImageSubresourceRange *range = &info->subresourceRange;
    VrsSurface surface = vrs_image_surface(image, aspect, range->baseMipLevel);
    if (!surface.data)
        return surface;
    const VrsFormat *format = vrs_image_view_format(vrs_image_plane(image, aspect), info->format);
    if (info->viewType != VK_IMAGE_VIEW_TYPE_3D)
        surface.layers = vrs_count_within(range->baseArrayLayer, range->layerCount, surface.layers);
    if (!format || format->decode_block || !surface.layers)
        return (VrsSurface){0};
    if (info->viewType != VK_IMAGE_VIEW_TYPE_3D)
        surface.data += range->baseArrayLayer * surface.layer_pitch;
    surface.format = format->format;
    return surface;
}
