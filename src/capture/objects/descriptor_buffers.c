#include "capture/objects/descriptor_buffers.h"

#include "capture/objects/mapping.h"

#include <string.h>
#include <xxhash.h>

/* Each descriptor is tracked under a hash of its bytes, with a VrsDescriptor as its detail. Its buffer or image owns
 * it. It outlives its view and sampler, as the same bytes may have been given for others like them. */
#define DESCRIPTOR_OBJECT VK_OBJECT_TYPE_MAX_ENUM

static VrsTracked *find_descriptor(const VrsLayerDevice *device, VkDescriptorType type, const void *bytes,
                                   size_t size) {
    return vrs_find_tracked(device, DESCRIPTOR_OBJECT, XXH3_64bits_withSeed(bytes, size, type));
}

/* Equal bytes do the same under any type. Of two types that are as long, that for storage has the higher number, and
 * stands for both. */
VrsDescriptor vrs_decode_descriptor(const VrsLayerDevice *device, const VrsBinding *binding, const char *bytes) {
    const VrsTracked *found = NULL;
    size_t longest = 0;
    for (uint32_t type = 0; type < VRS_PLAIN_DESCRIPTOR_TYPES; type++) {
        const size_t size = binding->type == type ? binding->stride : device->descriptor_sizes.of_type[type];
        const VrsTracked *match =
            binding->types >> type & 1 && size >= longest ? find_descriptor(device, type, bytes, size) : NULL;
        if (match) {
            found = match;
            longest = size;
        }
    }
    return found ? *(const VrsDescriptor *)found->detail : (VrsDescriptor){0};
}

static bool hold_part(const VrsLayerDevice *device, VrsTracked *entry, VkObjectType type, void *handle) {
    uint64_t *bits = handle;
    if (!*bits)
        return true;
    VrsTracked *object = vrs_find_tracked(device, type, *bits);
    *bits = (uintptr_t)object;
    return vrs_hold(entry, object);
}

static bool describe_image(const VrsLayerDevice *device, VrsTracked *entry, const VkDescriptorGetInfoEXT *info) {
    VkDescriptorImageInfo *image = &((VrsDescriptor *)entry->detail)->image;
    if (info->type == VK_DESCRIPTOR_TYPE_SAMPLER)
        image->sampler = *info->data.pSampler;
    else
        image->imageView = info->data.pSampledImage->imageView;
    if (info->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        image->sampler = info->data.pCombinedImageSampler->sampler;
    if (!hold_part(device, entry, VK_OBJECT_TYPE_SAMPLER, &image->sampler) ||
        !hold_part(device, entry, VK_OBJECT_TYPE_IMAGE_VIEW, &image->imageView))
        return false;
    VrsTracked *owner = vrs_view_image(VRS_TRACKED(image->imageView));
    if (owner && owner->creations)
        vrs_set_owner(entry, owner);
    return true;
}

static bool describe_buffer(VrsLayerDevice *device, VrsTracked *entry, const VkDescriptorAddressInfoEXT *info) {
    VrsDescriptor *descriptor = entry->detail;
    const bool has_texels = vrs_descriptor_class(descriptor->type) == VRS_DESCRIPTOR_TEXEL_BUFFER;
    if (!has_texels)
        descriptor->buffer.range = VK_WHOLE_SIZE;
    if (!info || !info->address)
        return true;
    VrsTracked *buffer = vrs_buffer_at(device, info->address, info->range);
    if (!buffer)
        return false;
    vrs_set_owner(entry, buffer);
    const VkDeviceSize offset = info->address - vrs_resource(buffer)->address;
    if (!has_texels) {
        descriptor->buffer = (VkDescriptorBufferInfo){(VkBuffer)(uintptr_t)buffer, offset, info->range};
        return true;
    }
    VrsTracked *view = vrs_make_up(entry, VK_OBJECT_TYPE_BUFFER_VIEW, 0);
    descriptor->texel_buffer = (VkBufferView)(uintptr_t)view;
    return vrs_describe(device, view, &vrs_type_VkBufferViewCreateInfo,
                        &(VkBufferViewCreateInfo){VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                                  .buffer = (VkBuffer)buffer->handle, info->format, offset,
                                                  info->range});
}

/* Members of the info's union that have the same type are the same. */
static void track_descriptor(VrsLayerDevice *device, const VkDescriptorGetInfoEXT *info, const void *bytes,
                             size_t size) {
    vrs_forget_tracked(device, find_descriptor(device, info->type, bytes, size));
    VrsTracked *entry =
        vrs_track(device, DESCRIPTOR_OBJECT, XXH3_64bits_withSeed(bytes, size, info->type), sizeof(VrsDescriptor));
    if (!entry)
        return;
    *(VrsDescriptor *)entry->detail = (VrsDescriptor){entry->serial, info->type, .has_pointers = true};
    const bool is_described = vrs_descriptor_class(info->type) == VRS_DESCRIPTOR_IMAGE
                                  ? !info->data.pSampledImage || describe_image(device, entry, info)
                                  : describe_buffer(device, entry, info->data.pUniformBuffer);
    if (!is_described)
        vrs_forget_tracked(device, entry);
}

static void get_descriptor(VkDevice handle, const VkDescriptorGetInfoEXT *info, size_t size, void *out) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    /* The program's memory may be slow to read. */
    _Alignas(max_align_t) char bytes[VRS_MAX_DESCRIPTOR_BYTES] = {0};
    if (size > sizeof bytes || (uint32_t)info->type >= VRS_PLAIN_DESCRIPTOR_TYPES || !vrs_may_still_capture(device)) {
        device->next.GetDescriptorEXT(handle, info, size, out);
        return;
    }
    device->next.GetDescriptorEXT(handle, info, size, bytes);
    memcpy(out, bytes, size);
    pthread_mutex_lock(&device->lock);
    track_descriptor(device, info, bytes, size);
    pthread_mutex_unlock(&device->lock);
}

static bool has_shadow(const VrsTracked *buffer, uint64_t job) {
    return vrs_resource(buffer)->shadow &&
           (!vrs_is_mappable(buffer) || (job && vrs_resource(buffer)->shadow_job == job));
}

bool vrs_foresee_bytes(const VrsLayerDevice *device, const VrsTracked *buffer, uint64_t job, VkDeviceSize offset,
                       size_t size, void *out) {
    if (!has_shadow(buffer, job))
        return vrs_read_from_host(device, buffer, offset, size, out);
    memmove(out, vrs_resource(buffer)->shadow + offset, size);
    return true;
}

char *vrs_shadow_to_write(const VrsLayerDevice *device, VrsTracked *buffer, uint64_t job) {
    VrsResource *resource = buffer ? vrs_resource(buffer) : NULL;
    if (!resource || !resource->holds_descriptors || (vrs_is_mappable(buffer) && !job))
        return NULL;
    if (!resource->shadow)
        resource->shadow = vrs_arena_alloc(&buffer->arena, resource->size, 1);
    if (resource->shadow && !has_shadow(buffer, job) &&
        vrs_read_from_host(device, buffer, 0, resource->size, resource->shadow))
        resource->shadow_job = job;
    return resource->shadow;
}

const VrsHook vrs_descriptor_buffer_hooks[] = {VRS_HOOK(GetDescriptorEXT, get_descriptor), {0}};
