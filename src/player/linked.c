#include "player/linked.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct Resource {
    const VrsObject *first;
    VrsLiveObject live;
    VrsWriters writers;
    const VrsImagePart **held; /* by subresource: the stored part that it still holds, or NULL */
    VkDeviceAddress address;
    bool is_written;  /* by some step */
    bool is_replaced; /* in this play, so that `held` is not true of it */
} Resource;

struct VrsLinked {
    VrsPlayer *player;
    Resource **resources; /* by the index of the first object */
    VrsArena arena;
    json_t *files;   /* a hash table, from a file's name to the address of its bytes in the arena */
    VrsWriters kept; /* of the object at hand: its links that hold */
};

static Resource *resource_of(const VrsLinked *linked, const VrsObject *object) {
    return linked->resources[object->first->index];
}

static bool add_resource(VrsLinked *linked, const VrsObject *object) {
    Resource **resource = &linked->resources[object->first->index];
    if (!*resource && !(*resource = vrs_arena_copy(&linked->arena, &(Resource){object}, sizeof **resource)))
        return false;
    (*resource)->is_written |= object->is_written;
    if (object->type == VK_OBJECT_TYPE_BUFFER && object->buffer->device_address)
        (*resource)->address = object->buffer->device_address;
    return true;
}

VrsLinked *vrs_linked_create(VrsPlayer *player, VrsError *error) {
    const VrsScene *scene = player->scene;
    VrsLinked *linked = calloc(1, sizeof *linked);
    if (linked)
        linked->player = player;
    bool is_made = linked && (linked->files = json_object()) &&
                   (linked->resources = vrs_arena_alloc(&linked->arena, scene->object_count, sizeof(Resource *)));
    for (uint32_t step = 0; step < scene->step_count; step++)
        for (const VrsObject *object = vrs_step(scene, step)->objects; object && is_made; object = object->next)
            is_made = !vrs_is_resource(object) || add_resource(linked, object);
    if (is_made)
        return linked;
    vrs_linked_destroy(linked);
    vrs_fail_memory(error);
    return NULL;
}

void vrs_linked_destroy(VrsLinked *linked) {
    if (!linked)
        return;
    for (uint32_t i = 0; linked->resources && i < linked->player->scene->object_count; i++) {
        Resource *resource = linked->resources[i];
        if (resource) {
            vrs_destroy_live_object(&linked->player->device, resource->first->type, &resource->live);
            free(resource->writers.items);
        }
    }
    json_decref(linked->files);
    free(linked->kept.items);
    vrs_arena_free(&linked->arena);
    free(linked);
}

static void forget_held(Resource *resource, uint64_t first, uint64_t end) {
    for (; resource->held && first < end; first++)
        resource->held[first] = NULL;
}

void vrs_linked_restart(VrsLinked *linked) {
    for (uint32_t i = 0; i < linked->player->scene->object_count; i++) {
        Resource *resource = linked->resources[i];
        if (!resource)
            continue;
        resource->writers.count = 0;
        if (resource->is_replaced)
            forget_held(resource, 0, vrs_subresource_count(&resource->first->image->info));
        resource->is_replaced = false;
    }
}

static bool create(VrsLinked *linked, Resource *resource, VrsError *error) {
    VrsPlayer *player = linked->player;
    const VrsObject *object = resource->first;
    const bool is_image = object->type == VK_OBJECT_TYPE_IMAGE;
    if (is_image && !resource->held &&
        !(resource->held =
              vrs_arena_alloc(&linked->arena, vrs_subresource_count(&object->image->info), sizeof(VrsImagePart *))))
        return vrs_fail_memory(error);
    if (is_image ? vrs_create_blank_image(player, &object->image->info, &resource->live, error)
                 : vrs_create_blank_buffer(player, object->buffer->size, resource->address, &resource->live, error))
        return true;
    vrs_destroy_live_object(&player->device, object->type, &resource->live);
    return vrs_blame(error, object->place);
}

/* The bytes stay in memory, as later steps and plays will want them again. */
static const void *load(VrsLinked *linked, const VrsData *data, VrsError *error) {
    const void *known =
        data->file ? (void *)(intptr_t)json_integer_value(json_object_get(linked->files, data->file)) : data->bytes;
    if (known)
        return known;
    void *bytes = vrs_arena_alloc(&linked->arena, data->size, 1);
    if (!bytes)
        vrs_fail_memory(error);
    else if (vrs_scene_read_data(linked->player->scene, data, bytes, error) &&
             (json_object_set_new(linked->files, data->file, json_integer((intptr_t)bytes)) == 0 ||
              vrs_fail_memory(error)))
        return bytes;
    return NULL;
}

static bool find_kept(VrsLinked *linked, const Resource *resource, const VrsObject *object) {
    linked->kept.count = 0;
    for (uint32_t i = 0; i < object->link_count; i++)
        for (VrsWrite link = vrs_linked_range(object, &object->links[i]), write; link.first < link.end;
             link.first = write.end) {
            write = vrs_next_write(&resource->writers, link.first, link.end);
            if (write.step == link.step && !vrs_note_write(&linked->kept, write))
                return false;
        }
    return true;
}

static bool fill_bytes(VrsLinked *linked, Resource *resource, const VrsBufferPart *part, VrsError *error) {
    const uint64_t end = part->offset + part->data.size;
    for (VrsWrite gap = {.end = part->offset}; gap.end < end;) {
        gap = vrs_next_write(&linked->kept, gap.end, end);
        if (gap.step != VRS_NO_STEP)
            continue;
        const char *bytes = load(linked, &part->data, error);
        if (!bytes)
            return false;
        memcpy((char *)resource->live.allocation.bytes + gap.first, bytes + (gap.first - part->offset),
               gap.end - gap.first);
        if (!vrs_note_write(&resource->writers, gap))
            return vrs_fail_memory(error);
    }
    return true;
}

static bool holds(const Resource *resource, VrsWrite range, const VrsImagePart *part) {
    for (; range.first < range.end; range.first++) {
        const VrsImagePart *held = resource->held[range.first];
        if (held != part &&
            !(held && held->data.file && part->data.file && strcmp(held->data.file, part->data.file) == 0 &&
              held->subresource.baseArrayLayer == part->subresource.baseArrayLayer &&
              held->subresource.layerCount == part->subresource.layerCount))
            return false;
    }
    return true;
}

/* `gap` is some layers of the part, whose first is `first`. */
static bool load_layers(VrsLinked *linked, Resource *resource, const VrsImagePart *part, uint64_t first, VrsWrite gap,
                        VrsError *error) {
    const VkImageCreateInfo *info = &resource->first->image->info;
    VrsImagePart piece = *part;
    piece.subresource.baseArrayLayer += (uint32_t)(gap.first - first);
    piece.subresource.layerCount = (uint32_t)(gap.end - gap.first);
    /* A texture that nothing writes is loaded only once, and need not be kept. */
    if (resource->is_written || piece.subresource.layerCount < part->subresource.layerCount) {
        if (!(piece.data.bytes = load(linked, &part->data, error)))
            return false;
        piece.data = (VrsData){piece.data.bytes, .size = part->data.size, .place = part->data.place};
        if (part->data.size == vrs_image_part_bytes(info, &part->subresource)) {
            piece.data.bytes =
                (const char *)piece.data.bytes + part->data.size / part->subresource.layerCount * (gap.first - first);
            piece.data.size = vrs_image_part_bytes(info, &piece.subresource);
        }
    }
    forget_held(resource, gap.first, gap.end);
    if (!vrs_upload_part(linked->player, info, &resource->live, &piece, error))
        return false;
    for (; gap.first < gap.end; gap.first++)
        resource->held[gap.first] = part;
    return true;
}

static bool fill_layers(VrsLinked *linked, Resource *resource, const VrsImagePart *part, VrsError *error) {
    const VrsWrite range = vrs_layers_range(resource->first, part->subresource, VRS_NO_STEP);
    for (VrsWrite gap = {.end = range.first}; gap.end < range.end;) {
        gap = vrs_next_write(&linked->kept, gap.end, range.end);
        if (gap.step != VRS_NO_STEP || holds(resource, gap, part))
            continue;
        if (!(vrs_note_write(&resource->writers, gap) || vrs_fail_memory(error)) ||
            !load_layers(linked, resource, part, range.first, gap, error))
            return false;
    }
    return true;
}

static bool fill(VrsLinked *linked, const VrsObject *object, VrsError *error) {
    Resource *resource = resource_of(linked, object);
    if (!resource->live.handle && !create(linked, resource, error))
        return false;
    linked->player->objects[object->index] = resource->live;
    linked->player->objects[object->index].is_borrowed = true;
    if (!find_kept(linked, resource, object))
        return vrs_fail_memory(error);
    const bool is_image = object->type == VK_OBJECT_TYPE_IMAGE;
    for (uint32_t i = 0; i < (is_image ? object->image->part_count : object->buffer->part_count); i++)
        if (is_image ? !fill_layers(linked, resource, &object->image->parts[i], error)
                     : !fill_bytes(linked, resource, &object->buffer->parts[i], error))
            return false;
    return true;
}

/* Once the inputs are filled, only those whose links hold have a writer. */
static bool has_own_depth(const VrsLinked *linked, const VrsScenePass *pass) {
    for (const VrsSceneTarget *target = pass->targets; target < pass->targets + pass->target_count; target++) {
        const VrsObject *image = VRS_OBJECT(target->view->view->image);
        const VrsWrite range = vrs_layers_range(image, vrs_attached_layers(target->view, target->aspect), 0);
        if (target->aspect == VK_IMAGE_ASPECT_DEPTH_BIT &&
            vrs_next_write(&resource_of(linked, image)->writers, range.first, range.end).step == VRS_NO_STEP)
            return false;
    }
    return true;
}

bool vrs_linked_fill(VrsLinked *linked, uint32_t step, VrsError *error) {
    const VrsScenePass *pass = vrs_step(linked->player->scene, step);
    for (const VrsObject *object = pass->objects; object; object = object->next)
        if (vrs_is_resource(object) && !fill(linked, object, error))
            return false;
    linked->player->has_own_depth = pass->target_count && has_own_depth(linked, pass);
    return true;
}

/* It keeps its writer and what it holds, so that a later step which samples it sees these texels too. */
bool vrs_linked_replace(VrsLinked *linked, const VrsObject *view, const VrsData *texels, VrsError *error) {
    Resource *resource = resource_of(linked, VRS_OBJECT(view->view->image));
    const VkImageCreateInfo *info = &resource->first->image->info;
    VrsImagePart part = {vrs_attached_layers(view, VK_IMAGE_ASPECT_COLOR_BIT), *texels};
    const uint32_t end = part.subresource.baseArrayLayer + part.subresource.layerCount;
    part.subresource.layerCount = 1;
    resource->is_replaced = true;
    for (; part.subresource.baseArrayLayer < end; part.subresource.baseArrayLayer++)
        if (!vrs_upload_part(linked->player, info, &resource->live, &part, error))
            return false;
    return true;
}

bool vrs_linked_note_results(VrsLinked *linked, uint32_t step, bool is_played, VrsError *error) {
    VrsStepResult result;
    for (uint32_t at = 0; vrs_next_result(vrs_step(linked->player->scene, step), &at, &result);) {
        Resource *resource = resource_of(linked, result.object);
        forget_held(resource, result.first, result.end);
        if (!vrs_note_write(&resource->writers, (VrsWrite){result.first, result.end, is_played ? step : VRS_NO_STEP}))
            return vrs_fail_memory(error);
    }
    return true;
}
