#include "player/stores.h"

#include "base/assert.h"
#include "player/player.h"

#include <string.h>

bool vrs_player_has_object(const VrsPlayer *player, const VrsObject *object) {
    return player->objects[object->index].handle;
}

static bool read_image(VrsPlayer *player, const VrsSceneStore *store, void *bytes, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    const VkImageCreateInfo info = vrs_played_image_info(player, store->object->image);
    if (!vrs_allows_copies(player, &info))
        return vrs_fail_in(error, store->object->place, "only the reference can read a multisampled storage image");
    VrsAllocation copy = {0};
    bool is_read =
        vrs_allocate_buffer(device, store->captured.size, 0, &copy, error) && vrs_device_begin(device, error);
    if (is_read) {
        const VkBufferImageCopy region = {.imageSubresource = store->subresource,
                                          .imageExtent = vrs_level_extent(&info, store->subresource.mipLevel)};
        device->CmdCopyImageToBuffer(device->commands, (VkImage)player->objects[store->object->index].handle,
                                     VK_IMAGE_LAYOUT_GENERAL, copy.buffer, 1, &region);
        is_read = vrs_device_finish(device, error);
    }
    if (is_read)
        memcpy(bytes, copy.bytes, store->captured.size);
    vrs_free_allocation(device, &copy);
    return is_read;
}

bool vrs_player_read_store(VrsPlayer *player, const VrsSceneStore *store, void *bytes, VrsError *error) {
    VRS_ASSERT(vrs_player_has_object(player, store->object));
    if (store->object->type == VK_OBJECT_TYPE_IMAGE)
        return read_image(player, store, bytes, error);
    memcpy(bytes, (char *)player->objects[store->object->index].allocation.bytes + store->offset, store->captured.size);
    return true;
}
