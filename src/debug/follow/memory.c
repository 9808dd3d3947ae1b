#include "debug/follow/memory.h"

#include "base/array.h"
#include "player/player.h"

bool vrs_find_step_images(VrsStepImages *images, const VrsWalk *walk, VrsError *error) {
    VrsPlayer *player = walk->player;
    if (!vrs_prepare_alone(player, walk->scene->steps[walk->step], error))
        return false;
    for (const VrsObject *object = vrs_step(walk->scene, walk->step)->objects; object; object = object->next) {
        const VrsAllocation *allocation = &player->objects[object->index].allocation;
        if (object->type != VK_OBJECT_TYPE_IMAGE || !allocation->memory)
            continue;
        if (!VRS_RESERVE(&images->items, &images->capacity, images->count + 1))
            return vrs_fail_memory(error);
        struct VrsStepImage *image = &images->items[images->count];
        const VkImageCreateInfo info = vrs_played_image_info(player, object->image);
        void *data = NULL;
        if (!vrs_device_check(
                &player->device,
                player->device.MapMemory(player->device.handle, allocation->memory, 0, VK_WHOLE_SIZE, 0, &data),
                "map an image", error))
            return false;
        images->count += vrs_image_init(&image->storage, &info);
        image->object = object;
        image->storage.data = data;
    }
    return true;
}

const uint8_t *vrs_texel_address(const VrsStepImages *images, VrsTexel texel) {
    for (const struct VrsStepImage *image = images->items; image < images->items + images->count; image++) {
        const VrsSurface surface = vrs_image_surface(&image->storage, texel.aspect, texel.level);
        if (image->object == texel.image && surface.data && (uint32_t)texel.at.x < surface.width &&
            (uint32_t)texel.at.y < surface.height && texel.layer < surface.layers)
            return vrs_surface_texel(&surface, texel.at.x, texel.at.y, texel.layer,
                                     texel.sample < surface.samples ? texel.sample : 0);
    }
    return NULL;
}

/* Layers hold samples, and those rows. */
static bool locate(const VrsSurface *surface, const uint8_t *address, VrsTexel *texel) {
    const size_t offset = (uintptr_t)address - (uintptr_t)surface->data;
    if (!surface->data || offset / surface->layer_pitch >= surface->layers)
        return false;
    const size_t in_layer = offset % surface->layer_pitch,
                 in_sample = surface->samples > 1 ? in_layer % surface->sample_pitch : in_layer;
    texel->layer = (uint32_t)(offset / surface->layer_pitch);
    texel->sample = surface->samples > 1 ? (uint32_t)(in_layer / surface->sample_pitch) : VRS_ANY_SAMPLE;
    texel->at = (VkOffset2D){(int32_t)(in_sample % surface->row_pitch / surface->texel_bytes),
                             (int32_t)(in_sample / surface->row_pitch)};
    return (uint32_t)texel->at.x < surface->width && (uint32_t)texel->at.y < surface->height;
}

VrsTexel vrs_texel_at_address(const VrsStepImages *images, const uint8_t *address) {
    for (const struct VrsStepImage *image = images->items; image < images->items + images->count; image++) {
        const VrsImage *storage = &image->storage;
        if ((uintptr_t)address - (uintptr_t)storage->data >= storage->size || storage->type == VK_IMAGE_TYPE_3D)
            continue;
        for (VrsTexel texel = {image->object, storage->planes[0].aspect}; texel.level < storage->levels;
             texel.level++) {
            const VrsSurface surface = vrs_image_surface(storage, texel.aspect, texel.level);
            if (locate(&surface, address, &texel))
                return texel;
        }
    }
    return (VrsTexel){0};
}
