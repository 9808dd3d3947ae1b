/* Copies, blits, resolves, fills and clears. The commands of Vulkan 1.0 are recorded as their later forms. */
#include "image/transfer.h"

#include "driver/record/record.h"
#include "driver/resource/resource.h"

typedef struct ByteCopy {
    VrsBytes source, target;
} ByteCopy;

static void copy_bytes(VrsExecutor *executor, const void *arguments) {
    const ByteCopy *copy = arguments;
    uint64_t size = VRS_MIN(copy->source.size, copy->target.size);
    if (size)
        vrs_copy_memory(copy->source.data, copy->target.data, size);
}

void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer source, VkBuffer target, uint32_t count,
                     const VkBufferCopy *regions) {
    for (const VkBufferCopy *region = regions; region < regions + count; region++)
        VRS_RECORD(commands, copy_bytes, ByteCopy, vrs_buffer_bytes(source, region->srcOffset, region->size),
                   vrs_buffer_bytes(target, region->dstOffset, region->size));
}

void vkCmdCopyBuffer2(VkCommandBuffer commands, const VkCopyBufferInfo2 *info) {
    for (const VkBufferCopy2 *region = info->pRegions; region < info->pRegions + info->regionCount; region++)
        vkCmdCopyBuffer(commands, info->srcBuffer, info->dstBuffer, 1,
                        &(VkBufferCopy){region->srcOffset, region->dstOffset, region->size});
}

void vkCmdUpdateBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                       const void *data) {
    uint8_t *copy = vrs_command_alloc(commands, 1, size);
    if (copy)
        VRS_RECORD(commands, copy_bytes, ByteCopy, {memcpy(copy, data, size), size},
                   vrs_buffer_bytes(buffer, offset, size));
}

typedef struct Fill {
    VrsBytes target;
    uint32_t word;
} Fill;

static void fill_buffer(VrsExecutor *executor, const void *arguments) {
    const Fill *fill = arguments;
    vrs_fill_words(fill->target.data, fill->target.size / sizeof fill->word, fill->word);
}

void vkCmdFillBuffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, uint32_t word) {
    VRS_RECORD(commands, fill_buffer, Fill, vrs_buffer_bytes(buffer, offset, size), word);
}

static void check_copyable(VkCommandBuffer commands, VkImage image) {
    if (image->subsampled)
        vrs_command_refuse(
            commands,
            "a subsampled image cannot be copied, blitted or resolved (VUIDs 02545, 02546 and 07969); read it through a subsampled sampler");
}

typedef struct BufferImageCopy {
    VrsBytes buffer;
    const VrsImage *image;
    VkBufferImageCopy2 region;
} BufferImageCopy;

static void upload(VrsExecutor *executor, const void *arguments) {
    const BufferImageCopy *copy = arguments;
    vrs_copy_buffer_to_image(copy->buffer.data, copy->buffer.size, copy->image, &copy->region);
}

static void download(VrsExecutor *executor, const void *arguments) {
    const BufferImageCopy *copy = arguments;
    vrs_copy_image_to_buffer(copy->image, copy->buffer.data, copy->buffer.size, &copy->region);
}

static void record_buffer_image_copies(VkCommandBuffer commands, VrsExecute *execute, VkBuffer buffer, VkImage image,
                                       uint32_t count, const VkBufferImageCopy2 *regions) {
    if (!commands->device->instance->has_settings)
        check_copyable(commands, image);
    for (uint32_t i = 0; i < count; i++) {
        VkBufferImageCopy2 region = regions[i];
        const VrsImage *storage = vrs_image_storage(image, &region.imageSubresource.aspectMask);
        VRS_RECORD(commands, execute, BufferImageCopy, vrs_buffer_bytes(buffer, 0, VK_WHOLE_SIZE), storage, region);
    }
}

static void record_older_copies(VkCommandBuffer commands, VrsExecute *execute, VkBuffer buffer, VkImage image,
                                uint32_t count, const VkBufferImageCopy *regions) {
    for (const VkBufferImageCopy *old = regions; old < regions + count; old++) {
        VkBufferImageCopy2 region = {.bufferOffset = old->bufferOffset,
                                     old->bufferRowLength,
                                     old->bufferImageHeight,
                                     old->imageSubresource,
                                     old->imageOffset,
                                     old->imageExtent};
        record_buffer_image_copies(commands, execute, buffer, image, 1, &region);
    }
}

void vkCmdCopyBufferToImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image, VkImageLayout layout,
                            uint32_t count, const VkBufferImageCopy *regions) {
    record_older_copies(commands, upload, buffer, image, count, regions);
}

void vkCmdCopyImageToBuffer(VkCommandBuffer commands, VkImage image, VkImageLayout layout, VkBuffer buffer,
                            uint32_t count, const VkBufferImageCopy *regions) {
    record_older_copies(commands, download, buffer, image, count, regions);
}

void vkCmdCopyBufferToImage2(VkCommandBuffer commands, const VkCopyBufferToImageInfo2 *info) {
    record_buffer_image_copies(commands, upload, info->srcBuffer, info->dstImage, info->regionCount, info->pRegions);
}

void vkCmdCopyImageToBuffer2(VkCommandBuffer commands, const VkCopyImageToBufferInfo2 *info) {
    record_buffer_image_copies(commands, download, info->dstBuffer, info->srcImage, info->regionCount, info->pRegions);
}

typedef struct ImageTransfer {
    VkImage source, target;
    union {
        VkImageCopy2 copy;
        VkImageBlit2 blit;
        VkImageResolve2 resolve;
    };
    VkFilter filter;
} ImageTransfer;

static void record_transfer(VkCommandBuffer commands, VrsExecute *execute, ImageTransfer transfer) {
    check_copyable(commands, transfer.source);
    check_copyable(commands, transfer.target);
    vrs_record(commands, execute, &transfer, sizeof transfer);
}

static void copy_image(VrsExecutor *executor, const void *arguments) {
    const ImageTransfer *transfer = arguments;
    VkImageCopy2 region = transfer->copy;
    const VrsImage *source = vrs_image_storage(transfer->source, &region.srcSubresource.aspectMask);
    const VrsImage *target = vrs_image_storage(transfer->target, &region.dstSubresource.aspectMask);
    vrs_copy_image(source, target, &region);
}

static void blit_image(VrsExecutor *executor, const void *arguments) {
    const ImageTransfer *transfer = arguments;
    vrs_blit_image(executor->device->isa, &transfer->source->storage, &transfer->target->storage, &transfer->blit,
                   transfer->filter);
}

static void resolve_image(VrsExecutor *executor, const void *arguments) {
    const ImageTransfer *transfer = arguments;
    vrs_resolve_image(executor->device->isa, &transfer->source->storage, &transfer->target->storage,
                      &transfer->resolve);
}

void vkCmdCopyImage2(VkCommandBuffer commands, const VkCopyImageInfo2 *info) {
    for (uint32_t i = 0; i < info->regionCount; i++)
        record_transfer(commands, copy_image,
                        (ImageTransfer){info->srcImage, info->dstImage, .copy = info->pRegions[i]});
}

void vkCmdBlitImage2(VkCommandBuffer commands, const VkBlitImageInfo2 *info) {
    for (uint32_t i = 0; i < info->regionCount; i++)
        record_transfer(
            commands, blit_image,
            (ImageTransfer){info->srcImage, info->dstImage, .blit = info->pRegions[i], .filter = info->filter});
}

void vkCmdResolveImage2(VkCommandBuffer commands, const VkResolveImageInfo2 *info) {
    for (uint32_t i = 0; i < info->regionCount; i++)
        record_transfer(commands, resolve_image,
                        (ImageTransfer){info->srcImage, info->dstImage, .resolve = info->pRegions[i]});
}

void vkCmdCopyImage(VkCommandBuffer commands, VkImage source, VkImageLayout source_layout, VkImage target,
                    VkImageLayout target_layout, uint32_t count, const VkImageCopy *regions) {
    for (const VkImageCopy *old = regions; old < regions + count; old++) {
        VkImageCopy2 region = {
            .srcSubresource = old->srcSubresource, old->srcOffset, old->dstSubresource, old->dstOffset, old->extent};
        record_transfer(commands, copy_image, (ImageTransfer){source, target, .copy = region});
    }
}

void vkCmdBlitImage(VkCommandBuffer commands, VkImage source, VkImageLayout source_layout, VkImage target,
                    VkImageLayout target_layout, uint32_t count, const VkImageBlit *regions, VkFilter filter) {
    for (const VkImageBlit *old = regions; old < regions + count; old++) {
        VkImageBlit2 region = {.srcSubresource = old->srcSubresource,
                               {old->srcOffsets[0], old->srcOffsets[1]},
                               old->dstSubresource,
                               {old->dstOffsets[0], old->dstOffsets[1]}};
        record_transfer(commands, blit_image, (ImageTransfer){source, target, .blit = region, .filter = filter});
    }
}

void vkCmdResolveImage(VkCommandBuffer commands, VkImage source, VkImageLayout source_layout, VkImage target,
                       VkImageLayout target_layout, uint32_t count, const VkImageResolve *regions) {
    for (const VkImageResolve *old = regions; old < regions + count; old++) {
        VkImageResolve2 region = {
            .srcSubresource = old->srcSubresource, old->srcOffset, old->dstSubresource, old->dstOffset, old->extent};
        record_transfer(commands, resolve_image, (ImageTransfer){source, target, .resolve = region});
    }
}

typedef struct ImageClear {
    const VrsImage *image;
    VkImageSubresourceRange range;
    VkClearValue value;
} ImageClear;

static void clear_image(VrsExecutor *executor, const void *arguments) {
    const ImageClear *clear = arguments;
    vrs_clear_image(clear->image, &clear->range, &clear->value);
}

void vkCmdClearColorImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout, const VkClearColorValue *color,
                          uint32_t count, const VkImageSubresourceRange *ranges) {
    for (uint32_t i = 0; i < count; i++)
        VRS_RECORD(commands, clear_image, ImageClear, &image->storage, ranges[i], {.color = *color});
}

void vkCmdClearDepthStencilImage(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                                 const VkClearDepthStencilValue *value, uint32_t count,
                                 const VkImageSubresourceRange *ranges) {
    for (uint32_t i = 0; i < count; i++)
        VRS_RECORD(commands, clear_image, ImageClear, &image->storage, ranges[i], {.depthStencil = *value});
}
