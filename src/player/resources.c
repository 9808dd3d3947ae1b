/* Buffers and images, and giving them their first contents. */
#include "player/player.h"

#include <string.h>
#include <vrsref/profile.h>

static bool fill_buffer(const VrsScene *scene, const VrsSceneBuffer *buffer, char *bytes, VrsError *error) {
    if (buffer->part_count != 1 || buffer->parts->data.size != buffer->size)
        memset(bytes, 0, buffer->size);
    for (uint32_t i = 0; i < buffer->part_count; i++)
        if (!vrs_scene_read_data(scene, &buffer->parts[i].data, bytes + buffer->parts[i].offset, error))
            return false;
    return true;
}

static bool check_address(VrsPlayerDevice *device, VkBuffer buffer, VkDeviceAddress address, VrsError *error) {
    const VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
    return !address || device->GetBufferDeviceAddress(device->handle, &info) == address ||
           vrs_fail(error, "the device gave the buffer another address");
}

static bool allocate_buffer(VrsPlayerDevice *device, VkDeviceSize size, VkDeviceAddress address, VrsLiveObject *live,
                            VrsError *error) {
    if (address && !device->is_reference)
        return vrs_fail(error, "only the reference can give a buffer a chosen device address");
    return vrs_allocate_buffer(device, size, address, &live->allocation, error) &&
           check_address(device, live->allocation.buffer, address, error);
}

bool vrs_create_blank_buffer(VrsPlayer *player, VkDeviceSize size, VkDeviceAddress address, VrsLiveObject *live,
                             VrsError *error) {
    if (!allocate_buffer(&player->device, size, address, live, error))
        return false;
    memset(live->allocation.bytes, 0, size);
    live->handle = (uint64_t)live->allocation.buffer;
    return true;
}

static bool load_buffer(VrsPlayer *player, const VrsObject *object, VrsError *error) {
    const VrsLiveObject *live = &player->objects[object->index];
    if (!fill_buffer(player->scene, object->buffer, live->allocation.bytes, error))
        return false;
    if (object->is_written)
        memcpy(live->initial.bytes, live->allocation.bytes, object->buffer->size);
    return true;
}

bool vrs_create_buffer(VrsPlayer *player, const VrsObject *object, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    VrsLiveObject *live = &player->objects[object->index];
    const VrsSceneBuffer *buffer = object->buffer;
    if (!allocate_buffer(device, buffer->size, buffer->device_address, live, error) ||
        (object->is_written && !vrs_allocate_buffer(device, buffer->size, 0, &live->initial, error)))
        return vrs_blame(error, object->place);
    if (!load_buffer(player, object, error))
        return false;
    live->handle = (uint64_t)live->allocation.buffer;
    return true;
}

static bool is_uploaded(const VrsSceneImage *image) {
    return image->part_count && !image->is_replaced_first;
}

VkImageCreateInfo vrs_played_image_info(const VrsPlayer *player, const VrsSceneImage *image) {
    const VkImageUsageFlags maps =
        VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR | VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT;
    VkImageUsageFlags usages = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                               VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                               VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    VkImageCreateFlags flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                               VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT |
                               VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT;
    if (!vrs_forces_rate(player)) {
        usages |= maps;
        flags |= VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT | VK_IMAGE_CREATE_FRAGMENT_DENSITY_MAP_OFFSET_BIT_QCOM;
    }
    VkImageCreateInfo info = image->info;
    info.flags &= flags;
    info.usage &= usages;
    /* A view needs some usage, and a subsampled image is read back through a sampler. */
    if (!info.usage || info.flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT)
        info.usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
    info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (is_uploaded(image) && !vrs_allows_copies(player, &info))
        vrs_make_paintable(&info);
    return info;
}

static bool check_support(const VrsPlayer *player, const VkImageCreateInfo *info, VrsError *error) {
    const VrsPlayerDevice *device = &player->device;
    VkImageFormatProperties most;
    if (device->GetPhysicalDeviceImageFormatProperties(device->physical, info->format, info->imageType, info->tiling,
                                                       info->usage, info->flags, &most) != VK_SUCCESS)
        return vrs_fail(error, "%s does not support %s images of this type and usage", device->properties.deviceName,
                        vrs_enum_name(&vrs_enum_VkFormat, info->format));
    if (!(most.sampleCounts & info->samples))
        return vrs_fail(error, "%s does not support %u samples in this image", device->properties.deviceName,
                        info->samples);
    return (info->extent.width <= most.maxExtent.width && info->extent.height <= most.maxExtent.height &&
            info->extent.depth <= most.maxExtent.depth && info->arrayLayers <= most.maxArrayLayers &&
            info->mipLevels <= most.maxMipLevels) ||
           vrs_fail(error, "%s allows such an image at most %ux%ux%u texels and %u layers",
                    device->properties.deviceName, most.maxExtent.width, most.maxExtent.height, most.maxExtent.depth,
                    most.maxArrayLayers);
}

bool vrs_allows_copies(const VrsPlayer *player, const VkImageCreateInfo *info) {
    return player->device.is_reference || (info->samples == 1 && !(info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT));
}

static bool stage_parts(VrsPlayer *player, const VrsSceneImage *image, const VrsPlace *place, VrsAllocation *staging,
                        VrsError *error) {
    VkDeviceSize offset = 0;
    for (uint32_t i = 0; i < image->part_count; i++)
        offset = vrs_next_part_offset(&image->info, &image->parts[i], offset);
    if (!staging->buffer && !vrs_allocate_buffer(&player->device, offset, 0, staging, error))
        return vrs_blame(error, place);
    offset = 0;
    for (const VrsImagePart *part = image->parts; part < image->parts + image->part_count; part++) {
        char *bytes = (char *)staging->bytes + offset;
        if (!vrs_scene_read_data(player->scene, &part->data, bytes, error))
            return false;
        const uint64_t size = vrs_image_part_bytes(&image->info, &part->subresource);
        VRS_ASSERT(part->data.size > 0 && part->data.size <= size); /* all texels, or one */
        for (uint64_t done = part->data.size; done < size; done *= 2)
            memcpy(bytes + done, bytes, VRS_MIN(done, size - done));
        offset = vrs_next_part_offset(&image->info, part, offset);
    }
    return true;
}

static void copy_to_image(const VrsPlayerDevice *device, VkBuffer source, VkDeviceSize offset, VkImage image,
                          const VkImageCreateInfo *info, VkImageSubresourceLayers subresource) {
    const VkBufferImageCopy region = {offset, .imageSubresource = subresource,
                                      .imageExtent = vrs_level_extent(info, subresource.mipLevel)};
    device->CmdCopyBufferToImage(device->commands, source, image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

static VkImageSubresourceRange whole_image(const VkImageCreateInfo *info) {
    return (VkImageSubresourceRange){vrs_format_block(info->format)->aspects, 0, info->mipLevels, 0, info->arrayLayers};
}

/* `filler` is a buffer full of the undefined byte, or none to clear to zero. */
static void record_fill(const VrsPlayerDevice *device, VkImage image, const VkImageCreateInfo *info, VkBuffer filler) {
    const VkImageSubresourceRange all = whole_image(info);
    if (filler) {
        for (VkImageAspectFlags left = all.aspectMask; left; left &= left - 1)
            for (uint32_t level = 0; level < info->mipLevels; level++)
                copy_to_image(device, filler, 0, image, info,
                              (VkImageSubresourceLayers){left & -left, level, 0, info->arrayLayers});
    } else if (all.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) {
        device->CmdClearColorImage(device->commands, image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){0}, 1, &all);
    } else {
        device->CmdClearDepthStencilImage(device->commands, image, VK_IMAGE_LAYOUT_GENERAL,
                                          &(VkClearDepthStencilValue){0}, 1, &all);
    }
    vrs_device_barrier(device);
}

static void record_general_layout(const VrsPlayerDevice *device, VkImage image, const VkImageCreateInfo *info) {
    const VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,         .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,           .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .image = image,
        .subresourceRange = whole_image(info),
    };
    device->CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               0, 0, NULL, 0, NULL, 1, &barrier);
}

static void record_parts(const VrsPlayerDevice *device, const VrsSceneImage *image, VkBuffer staging, VkImage handle) {
    VkDeviceSize offset = 0;
    for (uint32_t i = 0; i < image->part_count; i++) {
        copy_to_image(device, staging, offset, handle, &image->info, image->parts[i].subresource);
        offset = vrs_next_part_offset(&image->info, &image->parts[i], offset);
    }
}

static bool initialise_image(VrsPlayer *player, const VrsSceneImage *image, const VrsLiveObject *live,
                             VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    const VkImageCreateInfo info = vrs_played_image_info(player, image);
    const bool fills = !image->is_replaced_first && vrs_has_undefined_texels(image) &&
                       (device->is_reference || !(info.flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT));
    const bool copies = vrs_allows_copies(player, &info);
    VrsAllocation filler = {0};
    if (fills && (player->undefined_byte || vrs_format_block(info.format)->width > 1)) {
        if (!vrs_allocate_buffer(device, vrs_image_bytes(&info), 0, &filler, error))
            return false;
        memset(filler.bytes, player->undefined_byte, vrs_image_bytes(&info));
    }
    const bool is_recording = vrs_device_begin(device, error);
    if (is_recording) {
        record_general_layout(device, (VkImage)live->handle, &info);
        if (fills)
            record_fill(device, (VkImage)live->handle, &info, filler.buffer);
        if (copies && live->initial.buffer)
            record_parts(device, image, live->initial.buffer, (VkImage)live->handle);
    }
    const bool is_done = is_recording && vrs_device_finish(device, error);
    vrs_free_allocation(device, &filler);
    const VrsPainting painting = {(VkImage)live->handle, &info, image->parts, image->part_count, live->initial.buffer};
    return is_done && (copies || !live->initial.buffer || vrs_paint_image(&player->painter, device, &painting, error));
}

static bool needs_restoring(const VrsObject *image, bool undefined_too) {
    return !image->image->is_replaced_first &&
           (image->is_written || (undefined_too && vrs_has_undefined_texels(image->image)));
}

static bool create_handle(VrsPlayer *player, const VkImageCreateInfo *info, VrsLiveObject *live, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    VkImage image;
    if (!check_support(player, info, error) ||
        !vrs_device_check(device, device->CreateImage(device->handle, info, NULL, &image), "create the image", error))
        return false;
    live->handle = (uint64_t)image;
    return vrs_allocate_for_image(device, image, &live->allocation, error);
}

static VkImageCreateInfo fillable_info(const VrsPlayer *player, const VkImageCreateInfo *info) {
    return vrs_played_image_info(player, &(VrsSceneImage){*info, .part_count = 1});
}

bool vrs_create_blank_image(VrsPlayer *player, const VkImageCreateInfo *info, VrsLiveObject *live, VrsError *error) {
    const VkImageCreateInfo played = fillable_info(player, info);
    return create_handle(player, &played, live, error) &&
           initialise_image(player, &(VrsSceneImage){*info}, live, error);
}

bool vrs_upload_part(VrsPlayer *player, const VkImageCreateInfo *info, const VrsLiveObject *live,
                     const VrsImagePart *part, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    const VrsSceneImage image = {fillable_info(player, info), (VrsImagePart *)part, 1};
    const bool copies = vrs_allows_copies(player, &image.info);
    VrsAllocation staging = {0};
    bool is_done =
        stage_parts(player, &image, part->data.place, &staging, error) && (!copies || vrs_device_begin(device, error));
    if (is_done && copies)
        record_parts(device, &image, staging.buffer, (VkImage)live->handle);
    const VrsPainting painting = {(VkImage)live->handle, &image.info, part, 1, staging.buffer};
    is_done = is_done &&
              (copies ? vrs_device_finish(device, error) : vrs_paint_image(&player->painter, device, &painting, error));
    vrs_free_allocation(device, &staging);
    return is_done;
}

bool vrs_create_image(VrsPlayer *player, const VrsObject *object, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    VrsLiveObject *live = &player->objects[object->index];
    const VkImageCreateInfo info = vrs_played_image_info(player, object->image);
    if (!create_handle(player, &info, live, error))
        return vrs_blame(error, object->place);
    if (is_uploaded(object->image) && !stage_parts(player, object->image, object->place, &live->initial, error))
        return false;
    if (!initialise_image(player, object->image, live, error))
        return vrs_blame(error, object->place);
    if (!needs_restoring(object, true))
        vrs_free_allocation(device, &live->initial);
    return true;
}

bool vrs_reload_resource(VrsPlayer *player, const VrsObject *object, VrsError *error) {
    VrsLiveObject *live = &player->objects[object->index];
    if (object->type == VK_OBJECT_TYPE_BUFFER)
        return !live->handle || load_buffer(player, object, error);
    return !live->handle || !is_uploaded(object->image) ||
           (stage_parts(player, object->image, object->place, &live->initial, error) &&
            initialise_image(player, object->image, live, error));
}

bool vrs_restore_resources(VrsPlayer *player, const VrsObject *objects, bool undefined_too, VrsError *error) {
    for (const VrsObject *object = objects; object; object = object->next) {
        const VrsLiveObject *live = &player->objects[object->index];
        if (live->handle && object->type == VK_OBJECT_TYPE_BUFFER && object->is_written)
            memcpy(live->allocation.bytes, live->initial.bytes, object->buffer->size);
        if (live->handle && object->type == VK_OBJECT_TYPE_IMAGE && needs_restoring(object, undefined_too) &&
            !initialise_image(player, object->image, live, error))
            return false;
    }
    return true;
}

static bool overwrite_image(VrsPlayer *player, const VrsObject *object, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    const VkImageCreateInfo info = vrs_played_image_info(player, object->image);
    VrsAllocation filler = {0};
    bool is_done =
        vrs_allocate_buffer(device, vrs_image_bytes(&info), 0, &filler, error) && vrs_device_begin(device, error);
    if (is_done) {
        memset(filler.bytes, player->undefined_byte, vrs_image_bytes(&info));
        record_fill(device, (VkImage)player->objects[object->index].handle, &info, filler.buffer);
        is_done = vrs_device_finish(device, error);
    }
    vrs_free_allocation(device, &filler);
    return is_done;
}

bool vrs_overwrite_undefined_reads(VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    for (const VrsUndefinedRead *read = pass->undefined_reads; read && player->undefined_byte; read = read->next)
        if (player->objects[read->image->index].handle &&
            vrs_read_is_undefined(read, vrs_profile_rate_device(player->profile)) &&
            !overwrite_image(player, read->image, error))
            return false;
    return true;
}
