#include "schema/transfer.h"

#include "base/util.h"

typedef struct Walk {
    VrsTransferVisitor *visit;
    void *context;
    uint32_t region;
} Walk;

static bool report(const Walk *walk, VrsTransferSide side, bool is_written) {
    side.region = walk->region;
    side.is_written = is_written;
    return walk->visit(walk->context, &side);
}

static VrsTransferSide bytes(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
    return (VrsTransferSide){.buffer = buffer, offset, size};
}

static VrsTransferSide texels(VkImage image, VkImageLayout layout, VkImageSubresourceLayers layers, VkOffset3D at,
                              VkExtent3D size) {
    return (VrsTransferSide){
        .image = image,
        .layout = layout,
        .range = {layers.aspectMask, layers.mipLevel, 1, layers.baseArrayLayer, layers.layerCount},
        .corners = {{at.x, at.y, at.z},
                    {(int64_t)at.x + size.width, (int64_t)at.y + size.height, (int64_t)at.z + size.depth}}};
}

static VrsTransferSide blitted(VkImage image, VkImageLayout layout, VkImageSubresourceLayers layers,
                               const VkOffset3D corners[2]) {
    VrsTransferSide side = texels(image, layout, layers, corners[0], (VkExtent3D){0});
    side.corners[1][0] = corners[1].x;
    side.corners[1][1] = corners[1].y;
    side.corners[1][2] = corners[1].z;
    return side;
}

static bool visit_buffer_copy(Walk *walk, const VrsCmdCopyBuffer *copy) {
    for (; walk->region < copy->regionCount; walk->region++) {
        const VkBufferCopy *region = &copy->pRegions[walk->region];
        if (!report(walk, bytes(copy->srcBuffer, region->srcOffset, region->size), false) ||
            !report(walk, bytes(copy->dstBuffer, region->dstOffset, region->size), true))
            return false;
    }
    return true;
}

static bool visit_image_copy(Walk *walk, const VrsCmdCopyImage *copy) {
    for (; walk->region < copy->regionCount; walk->region++) {
        const VkImageCopy *region = &copy->pRegions[walk->region];
        VrsTransferSide target =
            texels(copy->dstImage, copy->dstImageLayout, region->dstSubresource, region->dstOffset, region->extent);
        target.unit = copy->srcImage;
        if (!report(
                walk,
                texels(copy->srcImage, copy->srcImageLayout, region->srcSubresource, region->srcOffset, region->extent),
                false) ||
            !report(walk, target, true))
            return false;
    }
    return true;
}

static bool visit_blit(Walk *walk, const VrsCmdBlitImage *blit) {
    for (; walk->region < blit->regionCount; walk->region++) {
        const VkImageBlit *region = &blit->pRegions[walk->region];
        if (!report(walk, blitted(blit->srcImage, blit->srcImageLayout, region->srcSubresource, region->srcOffsets),
                    false) ||
            !report(walk, blitted(blit->dstImage, blit->dstImageLayout, region->dstSubresource, region->dstOffsets),
                    true))
            return false;
    }
    return true;
}

static bool visit_rows(Walk *walk, const VrsCmdCopyBufferToImage *copy, bool fills_image) {
    for (; walk->region < copy->regionCount; walk->region++) {
        const VkBufferImageCopy *rows = &copy->pRegions[walk->region];
        if (!report(walk,
                    texels(copy->dstImage, copy->dstImageLayout, rows->imageSubresource, rows->imageOffset,
                           rows->imageExtent),
                    fills_image) ||
            !report(walk, (VrsTransferSide){.buffer = copy->srcBuffer, rows->bufferOffset, 0, rows, copy->dstImage},
                    !fills_image))
            return false;
    }
    return true;
}

static bool visit_clear(Walk *walk, const VrsCmdClearColorImage *clear) {
    for (; walk->region < clear->rangeCount; walk->region++)
        if (!report(walk,
                    (VrsTransferSide){.image = clear->image, clear->imageLayout, clear->pRanges[walk->region], true},
                    true))
            return false;
    return true;
}

bool vrs_visit_transfer(VrsCommandId id, const void *arguments, VrsTransferVisitor *visit, void *context) {
    Walk walk = {visit, context};
    const VrsCmdCopyImageToBuffer *read = arguments;
    const VrsCmdUpdateBuffer *update = arguments;
    const VrsCmdFillBuffer *fill = arguments;
    switch (id) {
    case VRS_CMD_COPY_BUFFER: return visit_buffer_copy(&walk, arguments);
    case VRS_CMD_COPY_IMAGE:
    case VRS_CMD_RESOLVE_IMAGE: return visit_image_copy(&walk, arguments); /* the two have the same members */
    case VRS_CMD_BLIT_IMAGE: return visit_blit(&walk, arguments);
    case VRS_CMD_COPY_BUFFER_TO_IMAGE: return visit_rows(&walk, arguments, true);
    case VRS_CMD_COPY_IMAGE_TO_BUFFER:
        return visit_rows(&walk,
                          &(VrsCmdCopyBufferToImage){read->dstBuffer, read->srcImage, read->srcImageLayout,
                                                     read->regionCount, read->pRegions},
                          false);
    case VRS_CMD_UPDATE_BUFFER:
        return report(&walk, bytes(update->dstBuffer, update->dstOffset, update->dataSize), true);
    case VRS_CMD_FILL_BUFFER: return report(&walk, bytes(fill->dstBuffer, fill->dstOffset, fill->size), true);
    default: return visit_clear(&walk, arguments); /* both clears have their ranges in the same place */
    }
}

/* "Buffer and Image Addressing" of the specification. */
uint64_t vrs_rows_bytes(const VkBufferImageCopy *rows, VkFormat format) {
    const VrsFormatBlock *block = vrs_format_block(format);
    const VkImageAspectFlagBits aspect = rows->imageSubresource.aspectMask;
    const VkExtent3D size = rows->imageExtent;
    const uint64_t row =
        vrs_format_plane_bytes(block, aspect, (VkExtent3D){VRS_MAX(rows->bufferRowLength, size.width), 1, 1});
    const uint64_t slices = (uint64_t)size.depth * rows->imageSubresource.layerCount;
    const uint64_t slice_rows = vrs_divide_up(VRS_MAX(rows->bufferImageHeight, size.height), block->height);
    uint64_t before;
    if (__builtin_mul_overflow(slices - 1, slice_rows, &before) ||
        __builtin_mul_overflow(before + vrs_divide_up(size.height, block->height) - 1, row, &before) || before >> 62)
        return UINT64_MAX;
    return before + vrs_format_plane_bytes(block, aspect, (VkExtent3D){size.width, 1, 1});
}

void vrs_transfer_box(const VrsTransferSide *side, VkFormat format, VkFormat unit, int64_t box[2][3]) {
    const VrsFormatBlock *own = vrs_format_block(format), *other = vrs_format_block(unit);
    const int64_t own_size[3] = {own->width, own->height, 1}, other_size[3] = {other->width, other->height, 1};
    for (size_t axis = 0; axis < 3; axis++) {
        box[0][axis] = VRS_MIN(side->corners[0][axis], side->corners[1][axis]);
        int64_t length = VRS_MAX(side->corners[0][axis], side->corners[1][axis]) - box[0][axis];
        if (own_size[axis] != other_size[axis])
            length = (length + other_size[axis] - 1) / other_size[axis] * own_size[axis];
        box[1][axis] = box[0][axis] + length;
    }
}
