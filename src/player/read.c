/* Targets to host memory. */
#include "player/player.h"
#include "readback/readback.h"

static bool copy_directly(VrsPlayerDevice *device, const VrsImageRead *read, VrsTargetCopy *copy, VrsError *error) {
    if (!copy->allocation.buffer || copy->capacity < copy->picture.size) {
        vrs_free_allocation(device, &copy->allocation);
        if (!vrs_allocate_buffer(device, copy->picture.size, 0, &copy->allocation, error))
            return false;
        copy->capacity = copy->picture.size;
    }
    VkBufferImageCopy region = {.imageSubresource = read->subresource,
                                .imageExtent = {copy->picture.width, copy->picture.height, 1}};
    if (read->info->imageType == VK_IMAGE_TYPE_3D) {
        region.imageOffset.z = (int32_t)read->subresource.baseArrayLayer;
        region.imageExtent.depth = read->subresource.layerCount;
        region.imageSubresource.baseArrayLayer = 0;
        region.imageSubresource.layerCount = 1;
    }
    if (!vrs_device_begin(device, error))
        return false;
    device->CmdCopyImageToBuffer(device->commands, read->image, read->layout, copy->allocation.buffer, 1, &region);
    copy->picture.texels = copy->allocation.bytes;
    return vrs_device_finish(device, error);
}

static bool copy_with_shader(VrsPlayer *player, const VrsImageRead *read, VrsTargetCopy *copy, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    if (!player->reader)
        player->reader =
            vrs_reader_create(&(VrsReaderDevice){device->handle, device->physical, device->GetDeviceProcAddr,
                                                 device->GetPhysicalDeviceMemoryProperties,
                                                 device->GetPhysicalDeviceImageFormatProperties},
                              error);
    vrs_readback_destroy(copy->readback);
    copy->readback = player->reader ? vrs_readback_create(player->reader, error) : NULL;
    if (!copy->readback || !vrs_device_begin(device, error))
        return false;
    VrsCopy *texels = vrs_readback_image(copy->readback, device->commands, read, error);
    if (!texels || !vrs_device_finish(device, error))
        return false;
    size_t size;
    copy->picture.texels = vrs_copy_bytes(texels, &size);
    return true;
}

const VrsPicture *vrs_player_read(VrsPlayer *player, uint32_t index, VrsError *error) {
    if (player->played == VRS_ANY_PASS || index >= player->scene->passes[player->played].target_count) {
        vrs_fail(error, "no pass with a target %u has just been played", index);
        return NULL;
    }
    VRS_ASSERT(index < VRS_COUNT(player->copies));
    const VrsSceneTarget *target = &player->scene->passes[player->played].targets[index];
    const VrsObject *image = VRS_OBJECT(target->view->view->image);
    const VkImageSubresourceRange *range = &target->view->view->subresourceRange;
    const VkImageCreateInfo info = vrs_played_image_info(player, image->image);
    const VrsImageRead read = {
        .image = (VkImage)player->objects[image->index].handle,
        .info = &info,
        .subresource = {target->aspect, range->baseMipLevel, range->baseArrayLayer, range->layerCount},
        .layout = VK_IMAGE_LAYOUT_GENERAL,
        .layout_aspects = vrs_format_block(info.format)->aspects,
    };
    VrsTargetCopy *copy = &player->copies[index];
    copy->picture = vrs_target_picture(target);
    const bool is_copied = vrs_allows_copies(player, &info) ? copy_directly(&player->device, &read, copy, error)
                                                            : copy_with_shader(player, &read, copy, error);
    return is_copied ? &copy->picture : NULL;
}

void vrs_free_target_copies(VrsPlayer *player) {
    for (size_t i = 0; i < VRS_COUNT(player->copies); i++) {
        vrs_free_allocation(&player->device, &player->copies[i].allocation);
        vrs_readback_destroy(player->copies[i].readback);
    }
    vrs_reader_destroy(player->reader);
}
