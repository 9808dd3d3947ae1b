/* Copies between images and buffers. A buffer holds a multisampled image as [layer][sample][y][x]. */
#include "base/assert.h"
#include "base/util.h"
#include "image/region.h"
#include "image/transfer.h"

#include <string.h>

typedef struct Copy {
    VrsSurface source, target;
} Copy;

static void copy_row(const void *context, uint32_t y, uint32_t layer) {
    const Copy *copy = context;
    VRS_ASSERT(y < copy->source.height && layer < copy->source.layers && copy->target.width <= copy->source.width);
    for (uint32_t sample = 0; sample < copy->target.samples; sample++)
        memmove(vrs_surface_texel(&copy->target, 0, y, layer, sample),
                vrs_surface_texel(&copy->source, 0, y, layer, sample),
                (size_t)copy->target.width * copy->target.texel_bytes);
}

static void copy_surface(VrsSurface source, VrsSurface target) {
    vrs_surface_limit(&target, source.width, source.height, source.layers);
    if (target.data && source.texel_bytes == target.texel_bytes && source.samples == target.samples)
        vrs_for_each_row(&target, target.texel_bytes, copy_row, &(Copy){source, target});
}

static uint32_t in_elements(const VrsSurface *surface, int axis, uint32_t texels) {
    return (uint32_t)vrs_divide_up(texels, vrs_format_block_size(vrs_format(surface->format), axis));
}

static VrsSurface image_part(const VrsImage *image, const VkImageSubresourceLayers *subresource,
                             VkImageAspectFlags aspect, VkOffset3D offset, VkExtent3D extent) {
    VrsSurface part = vrs_region_surface(image, subresource, aspect, offset);
    if (part.data)
        vrs_surface_limit(&part, in_elements(&part, 0, extent.width), in_elements(&part, 1, extent.height),
                          image->type == VK_IMAGE_TYPE_3D ? extent.depth : UINT32_MAX);
    return part;
}

/* How many items fit, when each takes `bytes` and they start `pitch` apart. */
static uint32_t items_within(uint64_t size, uint64_t bytes, uint64_t pitch) {
    VRS_ASSERT(size < bytes || pitch > 0);
    return size < bytes ? 0 : (uint32_t)VRS_MIN((size - bytes) / pitch + 1, UINT32_MAX);
}

/* "Buffer and Image Addressing". Keeps the layers that lie wholly in the buffer or, failing that, such rows. */
static VrsSurface buffer_part(uint8_t *buffer, uint64_t size, const VkBufferImageCopy2 *region,
                              const VrsSurface *image) {
    if (!buffer || !image->data || region->bufferOffset >= size)
        return (VrsSurface){0};
    size -= region->bufferOffset;
    uint32_t width = region->bufferRowLength ? region->bufferRowLength : region->imageExtent.width;
    uint32_t height = region->bufferImageHeight ? region->bufferImageHeight : region->imageExtent.height;
    VrsSurface part = *image;
    part.data = buffer + region->bufferOffset;
    /* A pitch beyond the buffer's size has the same effect as that size, which keeps the products from overflowing. */
    part.row_pitch = VRS_MIN((uint64_t)in_elements(image, 0, width) * part.texel_bytes, size);
    uint64_t rows = in_elements(image, 1, height);
    part.sample_pitch = rows > size / part.row_pitch ? size : rows * part.row_pitch;
    part.layer_pitch = part.sample_pitch * part.samples;

    uint64_t row_bytes = (uint64_t)part.width * part.texel_bytes + (part.samples - 1) * part.sample_pitch;
    uint64_t layer_bytes = row_bytes + (part.height - 1) * part.row_pitch;
    vrs_surface_limit(&part, part.width, items_within(size, row_bytes, part.row_pitch),
                      VRS_MAX(items_within(size, layer_bytes, part.layer_pitch), 1));
    return part;
}

static VrsSurface buffer_copy_part(const VrsImage *image, const VkBufferImageCopy2 *region) {
    const VkImageSubresourceLayers *subresource = &region->imageSubresource;
    return image_part(image, subresource, subresource->aspectMask, region->imageOffset, region->imageExtent);
}

typedef struct ByteCopy {
    const uint8_t *source;
    uint8_t *target;
} ByteCopy;

static void copy_range(const void *context, uint64_t first, uint64_t end) {
    const ByteCopy *copy = context;
    memmove(copy->target + first, copy->source + first, end - first);
}

void vrs_copy_memory(const uint8_t *source, uint8_t *target, uint64_t size) {
    const bool overlap = (uintptr_t)source - (uintptr_t)target < size || (uintptr_t)target - (uintptr_t)source < size;
    vrs_share_work(size, overlap ? 0 : size, copy_range, &(ByteCopy){source, target});
}

void vrs_copy_buffer_to_image(const uint8_t *buffer, uint64_t size, const VrsImage *image,
                              const VkBufferImageCopy2 *region) {
    VrsSurface target = buffer_copy_part(image, region);
    copy_surface(buffer_part((uint8_t *)buffer, size, region, &target), target);
}

void vrs_copy_image_to_buffer(const VrsImage *image, uint8_t *buffer, uint64_t size, const VkBufferImageCopy2 *region) {
    VrsSurface source = buffer_copy_part(image, region);
    copy_surface(source, buffer_part(buffer, size, region, &source));
}

void vrs_copy_image(const VrsImage *source, const VrsImage *target, const VkImageCopy2 *region) {
    for (size_t n = 0; n < VRS_COUNT(source->planes); n++) {
        VkImageAspectFlags aspect = source->planes[n].aspect;
        copy_surface(image_part(source, &region->srcSubresource, aspect, region->srcOffset, region->extent),
                     vrs_region_surface(target, &region->dstSubresource, aspect, region->dstOffset));
    }
}
