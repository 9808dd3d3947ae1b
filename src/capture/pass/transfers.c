/* A transfer command as a step. */
#include "capture/pass/builder.h"
#include "schema/transfer.h"

#include <string.h>

/* A region of a command's second form is one of the first, after its sType and pNext. */
static const void *first_regions(VrsArena *arena, const void *regions, uint32_t count, size_t stride, size_t size) {
    char *copies = vrs_arena_alloc(arena, count, size);
    for (size_t i = 0; copies && i < count; i++)
        memcpy(copies + i * size, (const char *)regions + i * stride + sizeof(VkBaseInStructure), size);
    return copies;
}
#define FIRST_REGIONS(info, Type)                                                                                      \
    first_regions(arena, (info)->pRegions, (info)->regionCount, sizeof *(info)->pRegions, sizeof(Type))

typedef union Arguments {
    VrsCmdCopyBuffer copy_buffer;
    VrsCmdCopyImage copy_image;
    VrsCmdBlitImage blit;
    VrsCmdResolveImage resolve;
    VrsCmdCopyBufferToImage upload;
    VrsCmdCopyImageToBuffer download;
} Arguments;

/* Returns the regions, or NULL if memory runs out. */
static const void *to_first_form(const VrsCall *call, VrsArena *arena, Arguments *first) {
    const VkCopyBufferInfo2 *buffers = VRS_ARGUMENTS(call, CopyBuffer2)->pCopyBufferInfo;
    const VkCopyImageInfo2 *images = VRS_ARGUMENTS(call, CopyImage2)->pCopyImageInfo;
    const VkBlitImageInfo2 *blit = VRS_ARGUMENTS(call, BlitImage2)->pBlitImageInfo;
    const VkResolveImageInfo2 *resolve = VRS_ARGUMENTS(call, ResolveImage2)->pResolveImageInfo;
    const VkCopyBufferToImageInfo2 *upload = VRS_ARGUMENTS(call, CopyBufferToImage2)->pCopyBufferToImageInfo;
    const VkCopyImageToBufferInfo2 *download = VRS_ARGUMENTS(call, CopyImageToBuffer2)->pCopyImageToBufferInfo;
    switch (call->id) {
    case VRS_CALL_COPY_BUFFER_2:
        first->copy_buffer = (VrsCmdCopyBuffer){buffers->srcBuffer, buffers->dstBuffer, buffers->regionCount};
        return first->copy_buffer.pRegions = FIRST_REGIONS(buffers, VkBufferCopy);
    case VRS_CALL_COPY_IMAGE_2:
        first->copy_image = (VrsCmdCopyImage){images->srcImage, images->srcImageLayout, images->dstImage,
                                              images->dstImageLayout, images->regionCount};
        return first->copy_image.pRegions = FIRST_REGIONS(images, VkImageCopy);
    case VRS_CALL_BLIT_IMAGE_2:
        first->blit = (VrsCmdBlitImage){blit->srcImage,       blit->srcImageLayout, blit->dstImage,
                                        blit->dstImageLayout, blit->regionCount,    .filter = blit->filter};
        return first->blit.pRegions = FIRST_REGIONS(blit, VkImageBlit);
    case VRS_CALL_RESOLVE_IMAGE_2:
        first->resolve = (VrsCmdResolveImage){resolve->srcImage, resolve->srcImageLayout, resolve->dstImage,
                                              resolve->dstImageLayout, resolve->regionCount};
        return first->resolve.pRegions = FIRST_REGIONS(resolve, VkImageResolve);
    case VRS_CALL_COPY_BUFFER_TO_IMAGE_2:
        first->upload =
            (VrsCmdCopyBufferToImage){upload->srcBuffer, upload->dstImage, upload->dstImageLayout, upload->regionCount};
        return first->upload.pRegions = FIRST_REGIONS(upload, VkBufferImageCopy);
    default:
        first->download = (VrsCmdCopyImageToBuffer){download->srcImage, download->srcImageLayout, download->dstBuffer,
                                                    download->regionCount};
        return first->download.pRegions = FIRST_REGIONS(download, VkBufferImageCopy);
    }
}

static const VkImageCreateInfo *image_info(const VrsPassBuilder *builder, VkImage image) {
    return VRS_LOOK_UP(builder->device, IMAGE, image)->info;
}

/* Rows may have gaps, which stay as they were. */
static bool use_bytes(VrsPassBuilder *builder, const VrsTransferSide *side) {
    VrsTracked *buffer = VRS_LOOK_UP(builder->device, BUFFER, side->buffer);
    VrsUse *use = vrs_use(builder, buffer);
    if (!use)
        return false;
    const VkDeviceSize left = vrs_resource(buffer)->size - VRS_MIN(side->offset, vrs_resource(buffer)->size);
    VkDeviceSize size = side->rows ? vrs_rows_bytes(side->rows, image_info(builder, side->image)->format) : side->size;
    size = size == VK_WHOLE_SIZE ? left - left % sizeof(uint32_t) : VRS_MIN(size, left);
    if ((!side->is_written || side->rows) && !vrs_use_buffer_range(builder, buffer, side->offset, size))
        return false;
    const VrsFilledRange range = {use->filled, side->offset, size};
    return !side->is_written || !size || (use->filled = vrs_arena_copy(&builder->arena, &range, sizeof range));
}

static bool covers_level(const VrsPassBuilder *builder, const VrsTransferSide *side) {
    const VkImageCreateInfo *info = image_info(builder, side->image);
    const VkExtent3D extent = vrs_level_extent(info, side->range.baseMipLevel);
    int64_t box[2][3];
    vrs_transfer_box(side, info->format, side->unit ? image_info(builder, side->unit)->format : info->format, box);
    return !box[0][0] && !box[0][1] && !box[0][2] && box[1][0] >= extent.width && box[1][1] >= extent.height &&
           box[1][2] >= extent.depth;
}

static bool use_side(void *context, const VrsTransferSide *side) {
    VrsPassBuilder *builder = context;
    if (side->buffer)
        return use_bytes(builder, side);
    VrsTracked *image = VRS_LOOK_UP(builder->device, IMAGE, side->image);
    const VrsUse *use = vrs_use(builder, image);
    if (!use)
        return false;
    const bool is_read = !side->is_written || !(side->is_whole || covers_level(builder, side));
    const VkImageSubresourceRange range = vrs_bounded_range(image, side->range);
    for (VrsSubresource at = {0}; vrs_next_subresource(&range, &at);) {
        use->marks[vrs_subresource_index(image->info, at.aspect, at.level, at.layer)] |=
            (is_read ? VRS_SUBRESOURCE_READ : 0) | (side->is_written ? VRS_SUBRESOURCE_STORAGE : 0);
        vrs_claim_layout(image, at.aspect, at.level, at.layer, side->layout);
    }
    return true;
}

bool vrs_describe_transfer(VrsPassBuilder *builder) {
    const VrsCall *call = builder->span->begin->call;
    const VrsCommandId id = vrs_transfer_command(call->id);
    if (id == VRS_COMMAND_COUNT)
        return vrs_fail(&builder->error, "a scene cannot hold %s", vrs_call_kinds[call->id].name);
    Arguments first;
    const bool is_second_form = id != vrs_call_kinds[call->id].scene_id;
    if (is_second_form && !to_first_form(call, &builder->arena, &first))
        return false;
    const void *arguments = is_second_form ? (const void *)&first : call->arguments;
    const VrsHandleNamer namer = vrs_handle_namer(builder);
    return vrs_visit_transfer(id, arguments, use_side, builder) &&
           vrs_append_member(builder->pass->json, "commands",
                             vrs_command_to_json(&vrs_command_types[id], arguments, &namer, &builder->error));
}
