#include "capture/objects/tracked.h"

#include "schema/copy.h"

#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 256 };

static size_t bucket_of(const VrsLayerDevice *device, uint64_t handle) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15u;
    return (handle * golden_ratio >> 32) & (device->bucket_count - 1);
}

static void insert(VrsLayerDevice *device, VrsTracked *object) {
    VrsTracked **bucket = &device->buckets[bucket_of(device, object->handle)];
    object->next_in_bucket = *bucket;
    *bucket = object;
}

static void unlist(VrsLayerDevice *device, const VrsTracked *object) {
    VrsTracked **link = &device->buckets[bucket_of(device, object->handle)];
    while (*link != object)
        link = &(*link)->next_in_bucket;
    *link = object->next_in_bucket;
    device->object_count--;
}

/* If memory runs out, the buckets that there are just get longer. */
static void grow(VrsLayerDevice *device) {
    const size_t old_count = device->bucket_count, count = VRS_MAX(2 * old_count, FIRST_BUCKET_COUNT);
    VrsTracked **old = device->buckets, **buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return;
    device->buckets = buckets;
    device->bucket_count = count;
    for (size_t i = 0; i < old_count; i++)
        for (VrsTracked *object = old[i], *next; object; object = next) {
            next = object->next_in_bucket;
            insert(device, object);
        }
    free(old);
}

VrsTracked *vrs_find_tracked(const VrsLayerDevice *device, VkObjectType type, uint64_t handle) {
    VRS_ASSERT(vrs_is_locked(device));
    VrsTracked *object = device->buckets ? device->buckets[bucket_of(device, handle)] : NULL;
    while (object && (object->handle != handle || object->type != type))
        object = object->next_in_bucket;
    return object;
}

VrsTracked *vrs_track(VrsLayerDevice *device, VkObjectType type, uint64_t handle, size_t detail_size) {
    VrsTracked *object = vrs_find_tracked(device, type, handle);
    if (object) {
        object->references += object->creations++ == 0;
        return NULL;
    }
    if (device->object_count >= device->bucket_count)
        grow(device);
    if (!device->buckets || !(object = calloc(1, sizeof *object + detail_size)))
        return NULL;
    *object = (VrsTracked){.type = type,
                           .handle = handle,
                           .serial = ++device->serial,
                           .creations = 1,
                           .references = 1,
                           .detail = object + 1};
    insert(device, object);
    device->object_count++;
    return object;
}

bool vrs_hold(VrsTracked *holder, VrsTracked *object) {
    VrsHold *hold = holder && object ? vrs_arena_alloc(&holder->arena, 1, sizeof *hold) : NULL;
    if (!hold)
        return false;
    *hold = (VrsHold){holder->holds, object};
    holder->holds = hold;
    object->references++;
    return true;
}

VrsTracked *vrs_make_up(VrsTracked *holder, VkObjectType type, size_t detail_size) {
    VrsTracked *object = calloc(1, sizeof *object + detail_size);
    if (!vrs_hold(holder, object)) {
        free(object);
        return NULL;
    }
    object->type = type;
    object->detail = object + 1;
    return object;
}

static void release(VrsLayerDevice *device, VrsTracked *object) {
    VRS_ASSERT(object->references);
    if (--object->references)
        return;
    if (object->finish) {
        unlist(device, object);
        object->finish(device, object);
    }
    if (object->free_detail)
        object->free_detail(object->detail);
    vrs_empty_tracked(device, object);
    free(object->name);
    free(object);
}

void vrs_empty_tracked(VrsLayerDevice *device, VrsTracked *object) {
    for (; object->holds; object->holds = object->holds->next)
        release(device, object->holds->object);
    vrs_arena_free(&object->arena);
}

/* What a struct that scenes cannot hold means for a pass. */
static void note_skipped(void *context, const VkBaseInStructure *skipped) {
    VrsTracked *object = context;
    switch ((int)skipped->sType) {
    case VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO: object->problem = "it has a YCbCr conversion"; break;
    case VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_SHADING_RATE_IMAGE_STATE_CREATE_INFO_NV:
        object->problem = "it uses VK_NV_shading_rate_image";
        break;
    case VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT:
        object->problem = "it uses VK_EXT_multisampled_render_to_single_sampled";
        break;
    /* These have no bearing on the picture, or have been folded into others. */
    case VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO:
    case VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT:
    case VK_STRUCTURE_TYPE_OPAQUE_CAPTURE_DESCRIPTOR_DATA_CREATE_INFO_EXT:
    case VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO:
    case VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO:
    case VK_STRUCTURE_TYPE_RENDER_PASS_INPUT_ATTACHMENT_ASPECT_CREATE_INFO:
    case VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO:
    case VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO:
    case VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO: break;
    default: object->skipped = skipped->sType;
    }
}

typedef struct Resolver {
    const VrsLayerDevice *device;
    VrsTracked *holder;
} Resolver;

static bool resolve_handle(void *context, const VrsMember *member, void *element) {
    const Resolver *resolver = context;
    const uint64_t handle = member->kind == VRS_MEMBER_HANDLE ? vrs_element_load(member, element) : 0;
    if (!handle)
        return true;
    VrsTracked *object = vrs_find_tracked(resolver->device, member->object_type, handle);
    vrs_element_store(member, element, (uintptr_t)object);
    return vrs_hold(resolver->holder, object);
}

void *vrs_describe(VrsLayerDevice *device, VrsTracked *object, const VrsStructType *type, const void *info) {
    if (!object)
        return NULL;
    void *copy = info ? vrs_struct_copy(&object->arena, type, info, &(VrsSkipListener){note_skipped, object}) : NULL;
    if (!copy) {
        object->problem = VRS_OUT_OF_MEMORY;
    } else if (!vrs_struct_visit(type, copy, resolve_handle, &(Resolver){device, object})) {
        object->problem = "it refers to an object that the layer did not see being made";
    } else {
        object->info_type = type;
        object->info = copy;
    }
    return object->info;
}

void vrs_track_described(VrsLayerDevice *device, VkObjectType type, uint64_t handle, const VrsStructType *info_type,
                         const void *info) {
    pthread_mutex_lock(&device->lock);
    vrs_describe(device, vrs_track(device, type, handle, 0), info_type, info);
    pthread_mutex_unlock(&device->lock);
}

void vrs_set_owner(VrsTracked *object, VrsTracked *owner) {
    if (!object || !owner)
        return;
    object->next_owned = owner->first_owned;
    if (object->next_owned)
        object->next_owned->link_in_owner = &object->next_owned;
    object->link_in_owner = &owner->first_owned;
    owner->first_owned = object;
}

static void forget_wholly(VrsLayerDevice *device, VrsTracked *object) {
    object->creations = 0;
    vrs_forget_owned(device, object);
    if (object->link_in_owner) {
        *object->link_in_owner = object->next_owned;
        if (object->next_owned)
            object->next_owned->link_in_owner = object->link_in_owner;
    }
    if (!object->finish)
        unlist(device, object);
    release(device, object);
}

void vrs_forget_owned(VrsLayerDevice *device, VrsTracked *owner) {
    for (VrsTracked *object = owner ? owner->first_owned : NULL, *next; object; object = next) {
        next = object->next_owned;
        forget_wholly(device, object);
    }
}

void vrs_forget_tracked(VrsLayerDevice *device, VrsTracked *object) {
    if (object && object->creations && --object->creations == 0)
        forget_wholly(device, object);
}

void vrs_forget(VrsLayerDevice *device, VkObjectType type, uint64_t handle) {
    pthread_mutex_lock(&device->lock);
    vrs_forget_tracked(device, vrs_find_tracked(device, type, handle));
    pthread_mutex_unlock(&device->lock);
}

/* An object that its program has destroyed may still be listed. */
static bool forget_one_of(VrsLayerDevice *device, size_t bucket) {
    VrsTracked *object = device->buckets[bucket];
    while (object && !object->creations)
        object = object->next_in_bucket;
    if (!object)
        return false;
    forget_wholly(device, object);
    return true;
}

void vrs_forget_all(VrsLayerDevice *device) {
    pthread_mutex_lock(&device->lock);
    for (size_t bucket = 0; bucket < device->bucket_count;)
        bucket += !forget_one_of(device, bucket);
    free(device->buckets);
    free(device->addressed);
    pthread_mutex_unlock(&device->lock);
}
