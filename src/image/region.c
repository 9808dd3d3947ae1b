#include "image/region.h"
#include "base/assert.h"
#include "base/util.h"

enum { PARALLEL_BYTES = 256 << 10 };

void vrs_surface_limit(VrsSurface *surface, uint32_t width, uint32_t height, uint32_t layers) {
    surface->width = VRS_MIN(surface->width, width);
    surface->height = VRS_MIN(surface->height, height);
    surface->layers = VRS_MIN(surface->layers, layers);
    if (!surface->width || !surface->height || !surface->layers)
        *surface = (VrsSurface){0};
}

VrsSurface vrs_surface_crop(const VrsSurface *surface, const VkClearRect *rect) {
    uint32_t x = (uint32_t)rect->rect.offset.x, y = (uint32_t)rect->rect.offset.y;
    VrsSurface part = *surface;
    vrs_surface_limit(&part, vrs_count_within(x, rect->rect.extent.width, surface->width),
                      vrs_count_within(y, rect->rect.extent.height, surface->height),
                      vrs_count_within(rect->baseArrayLayer, rect->layerCount, surface->layers));
    if (!part.data)
        return (VrsSurface){0};
    VRS_ASSERT(x + part.width <= surface->width && y + part.height <= surface->height);
    VRS_ASSERT(rect->baseArrayLayer + part.layers <= surface->layers);
    part.data = vrs_surface_texel(surface, x, y, rect->baseArrayLayer, 0);
    return part;
}

VrsSurface vrs_region_surface(const VrsImage *image, const VkImageSubresourceLayers *subresource,
                              VkImageAspectFlags aspect, VkOffset3D offset) {
    VrsSurface level = vrs_image_surface(image, aspect & subresource->aspectMask, subresource->mipLevel);
    if (!level.data)
        return level;
    int32_t block = (int32_t)vrs_format_block_size(vrs_format(level.format));
    bool is_3d = image->type == VK_IMAGE_TYPE_3D;
    VkClearRect rect = {.rect = {{offset.x / block, offset.y / block}, {UINT32_MAX, UINT32_MAX}},
                        .baseArrayLayer = is_3d ? (uint32_t)offset.z : subresource->baseArrayLayer,
                        .layerCount = is_3d ? UINT32_MAX : subresource->layerCount};
    return vrs_surface_crop(&level, &rect);
}

void vrs_for_each_row_serially(const VrsSurface *surface, VrsRowTask *task, const void *context) {
    for (uint32_t layer = 0; layer < surface->layers; layer++)
        for (uint32_t y = 0; y < surface->height; y++)
            task(context, y, layer);
}

void vrs_for_each_row(const VrsSurface *surface, VrsRowTask *task, const void *context) {
    VRS_ASSERT((uint64_t)surface->layers * surface->height <= UINT32_MAX);
    uint32_t rows = surface->layers * surface->height;
    bool large = (uint64_t)rows * surface->width * surface->samples * surface->texel_bytes >= PARALLEL_BYTES;
#pragma omp parallel if (large)
    {
        uint64_t modes = vrs_float_modes_enter();
#pragma omp for schedule(static) nowait
        for (uint32_t row = 0; row < rows; row++)
            task(context, row % surface->height, row / surface->height);
        vrs_float_modes_leave(modes);
    }
}
