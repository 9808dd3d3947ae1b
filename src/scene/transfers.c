/* Refuses a transfer that would reach outside its buffers and images. */
#include "scene/loader.h"
#include "schema/transfer.h"

typedef struct Check {
    VrsScenePass *pass;
    const VrsCommand *command;
    VrsError *error;
    VrsTransferSide source; /* of the region at hand */
} Check;

static const VkImageCreateInfo *image_info(VkImage image) {
    return &VRS_OBJECT(image)->image->info;
}

static bool refuse(const Check *check, const VrsTransferSide *side, const char *cause) {
    return vrs_fail_in(check->error, check->command->place, "region %u %s", side->region, cause);
}

static bool check_bytes(const Check *check, const VrsTransferSide *side) {
    const VrsCommandId id = check->command->id;
    if (side->rows &&
        !(image_info(side->image)->samples == 1 && side->rows->imageSubresource.layerCount <= VRS_LIMIT_LAYERS))
        return refuse(check, side, "needs an image of one sample, and a count of its layers");
    const VkDeviceSize size = side->rows ? vrs_rows_bytes(side->rows, image_info(side->image)->format) : side->size;
    if (size == VK_WHOLE_SIZE && id != VRS_CMD_FILL_BUFFER)
        return refuse(check, side, "is larger than any buffer");
    if ((id == VRS_CMD_FILL_BUFFER || id == VRS_CMD_UPDATE_BUFFER) &&
        (side->offset | (size == VK_WHOLE_SIZE ? 0 : size)) % sizeof(uint32_t))
        return refuse(check, side, "must be whole words");
    return vrs_check_buffer_range(side->buffer, side->offset, size, check->command->place, check->error);
}

static uint32_t layer_count(const VrsTransferSide *side) {
    const VkImageSubresourceRange *range = &side->range;
    return range->layerCount == VK_REMAINING_ARRAY_LAYERS ? image_info(side->image)->arrayLayers - range->baseArrayLayer
                                                          : range->layerCount;
}

static bool has_subresources(const VrsTransferSide *side) {
    const VkImageCreateInfo *info = image_info(side->image);
    const VkImageSubresourceRange *range = &side->range;
    const uint32_t levels = range->levelCount == VK_REMAINING_MIP_LEVELS ? 1 : range->levelCount;
    return range->aspectMask && !(range->aspectMask & ~vrs_format_block(info->format)->aspects) && levels &&
           vrs_range_fits(range->baseMipLevel, levels, info->mipLevels) && layer_count(side) &&
           vrs_range_fits(range->baseArrayLayer, layer_count(side), info->arrayLayers);
}

static bool is_deep(const VrsTransferSide *side) {
    return image_info(side->image)->imageType == VK_IMAGE_TYPE_3D;
}

static bool has_texels(const Check *check, const VrsTransferSide *side) {
    const VkImageCreateInfo *info = image_info(side->image);
    const VrsFormatBlock *block = vrs_format_block(info->format);
    const VkExtent3D extent = vrs_level_extent(info, side->range.baseMipLevel);
    const VrsCommandId id = check->command->id;
    const uint32_t unit[3] = {id == VRS_CMD_BLIT_IMAGE ? 1 : block->width, id == VRS_CMD_BLIT_IMAGE ? 1 : block->height,
                              1};
    const uint32_t limit[3] = {extent.width, extent.height, extent.depth};
    int64_t box[2][3];
    vrs_transfer_box(side, info->format, side->unit ? image_info(side->unit)->format : info->format, box);
    /* A copy to or from a 3D image counts the layers of the other as its depth. */
    if (id == VRS_CMD_COPY_IMAGE && !is_deep(side) && box[1][2] - box[0][2] == layer_count(side))
        box[1][2] = box[0][2] + 1;
    for (size_t axis = 0; axis < 3; axis++)
        if (box[0][axis] < 0 || box[0][axis] % unit[axis] || box[1][axis] == box[0][axis] ||
            box[1][axis] > (int64_t)vrs_round_up(limit[axis], unit[axis]))
            return false;
    return true;
}

static int64_t slice_count(const VrsTransferSide *side) {
    return is_deep(side) ? side->corners[1][2] - side->corners[0][2] : layer_count(side);
}

static bool images_suit(VrsCommandId id, const VrsTransferSide *source, const VrsTransferSide *target) {
    const VkImageCreateInfo *from = image_info(source->image), *to = image_info(target->image);
    const VrsFormatBlock *ours = vrs_format_block(from->format), *theirs = vrs_format_block(to->format);
    const bool are_colors = (ours->aspects | theirs->aspects) == VK_IMAGE_ASPECT_COLOR_BIT;
    if (source->range.aspectMask != target->range.aspectMask || (ours != theirs && !are_colors))
        return false;
    if (id == VRS_CMD_COPY_IMAGE)
        return ours->bytes == theirs->bytes && from->samples == to->samples &&
               slice_count(source) == slice_count(target);
    return to->samples == 1 && theirs->width == 1 && layer_count(source) == layer_count(target) &&
           (id == VRS_CMD_BLIT_IMAGE ? from->samples == 1 : from->samples > 1 && ours == theirs && are_colors);
}

static bool check_image(Check *check, const VrsTransferSide *side) {
    const VrsCommandId id = check->command->id;
    const VrsFormatBlock *block = vrs_format_block(image_info(side->image)->format);
    if (!has_subresources(side) || (!side->is_whole && !has_texels(check, side)))
        return refuse(check, side, "is empty, or lies outside the image's aspects, levels, layers or texel blocks");
    if (side->is_whole)
        return (block->width == 1 &&
                (id == VRS_CMD_CLEAR_COLOR_IMAGE) == (block->aspects == VK_IMAGE_ASPECT_COLOR_BIT)) ||
               refuse(check, side, "is of an image that this command cannot clear");
    if (id == VRS_CMD_COPY_BUFFER_TO_IMAGE || id == VRS_CMD_COPY_IMAGE_TO_BUFFER)
        return __builtin_popcount(side->range.aspectMask) == 1 || refuse(check, side, "needs one aspect");
    if (!side->is_written)
        check->source = *side;
    return !side->is_written || images_suit(id, &check->source, side) ||
           refuse(check, side, "joins images whose formats, samples or layers do not suit this command");
}

static bool check_side(void *context, const VrsTransferSide *side) {
    Check *check = context;
    VrsObject *object = side->buffer ? VRS_OBJECT(side->buffer) : VRS_OBJECT(side->image);
    object->is_written |= side->is_written;
    check->pass->accumulates |= side->is_written;
    check->pass->writes_shared |= side->is_written && object->is_shared;
    if (!side->buffer)
        object->image->is_used = true;
    return side->buffer ? check_bytes(check, side) : check_image(check, side);
}

bool vrs_check_transfer(VrsScenePass *pass, const VrsCommand *command, VrsError *error) {
    if (pass->rendering || pass->render_pass)
        return vrs_fail_in(error, command->place, "needs a pass without attachments");
    /* The registry makes it optional, as no rule can check a union. */
    if (command->id == VRS_CMD_CLEAR_COLOR_IMAGE && !((const VrsCmdClearColorImage *)command->arguments)->pColor)
        return vrs_fail_in(error, command->place, "needs \"pColor\"");
    return vrs_visit_transfer(command->id, command->arguments, check_side, &(Check){pass, command, error});
}
