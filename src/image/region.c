#include "image/region.h"
#include "base/assert.h"
#include "base/lane_counts.h"
#include "base/util.h"

#include <omp.h>

enum { SHARED_COST = 256 << 10, PARTS_PER_THREAD = 4 };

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
    const VrsFormat *format = vrs_format(level.format);
    const VkOffset2D first = {offset.x / (int32_t)vrs_format_block_size(format, 0),
                              offset.y / (int32_t)vrs_format_block_size(format, 1)};
    bool is_3d = image->type == VK_IMAGE_TYPE_3D;
    VkClearRect rect = {.rect = {first, {UINT32_MAX, UINT32_MAX}},
                        .baseArrayLayer = is_3d ? (uint32_t)offset.z : subresource->baseArrayLayer,
                        .layerCount = is_3d ? UINT32_MAX : subresource->layerCount};
    return vrs_surface_crop(&level, &rect);
}

static void run_range(VrsRangeTask *task, const void *context, uint64_t first, uint64_t end) {
    const uint64_t modes = vrs_float_modes_enter();
    task(context, first, end);
    vrs_float_modes_leave(modes);
}

void vrs_share_work(uint64_t count, uint64_t cost, VrsRangeTask *task, const void *context) {
    if (cost < SHARED_COST) {
        run_range(task, context, 0, count);
        return;
    }
    /* A thread that wakes late leaves its parts to the others. */
    const uint64_t step = vrs_divide_up(count, (uint64_t)omp_get_max_threads() * PARTS_PER_THREAD);
#pragma omp parallel for schedule(dynamic)
    for (uint64_t first = 0; first < count; first += step)
        run_range(task, context, first, VRS_MIN(first + step, count));
}

typedef struct Rows {
    uint32_t height;
    VrsRowTask *task;
    const void *context;
} Rows;

static void run_rows(const void *context, uint64_t first, uint64_t end) {
    const Rows *rows = context;
    for (uint32_t row = (uint32_t)first; row < end; row++)
        rows->task(rows->context, row % rows->height, row / rows->height);
}

void vrs_for_each_row(const VrsSurface *surface, uint32_t sample_cost, VrsRowTask *task, const void *context) {
    const uint64_t rows = (uint64_t)surface->layers * surface->height, texels = rows * surface->width;
    VRS_ASSERT(rows <= UINT32_MAX);
    VRS_COUNT_LANES(VRS_WORK_TRANSFERS, VRS_VECTOR_PATH, texels);
    vrs_share_work(rows, texels * surface->samples * sample_cost, run_rows, &(Rows){surface->height, task, context});
}
