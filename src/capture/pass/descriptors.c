/* The descriptors that a pass's shaders use. The others may be stale, or name images that are busy elsewhere. */
#include "capture/pass/builder.h"

typedef struct BindingUse {
    VrsPassBuilder *builder;
    const VrsBinding *binding;
    json_t *set; /* to add writes to; NULL if it has them already */
    bool may_store;
    VkDescriptorType type; /* of the descriptor at hand, as the binding may be mutable */
} BindingUse;

/* Replaces a handle with a pointer to its description. False if the object that was meant is gone. */
static bool resolve(const BindingUse *use, const VrsDescriptor *descriptor, VkObjectType type, void *handle) {
    uint64_t *bits = handle;
    if (!*bits || descriptor->has_pointers)
        return true;
    const VrsTracked *object = vrs_find_tracked(use->builder->device, type, *bits);
    *bits = (uintptr_t)object;
    return object && object->serial <= descriptor->written_at;
}

static bool add_write(const BindingUse *use, uint32_t element, VkWriteDescriptorSet write) {
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstBinding = use->binding->number;
    write.dstArrayElement = element;
    write.descriptorCount = VRS_MAX(write.descriptorCount, 1);
    write.descriptorType = use->type;
    VrsPassBuilder *builder = use->builder;
    const VrsHandleNamer namer = vrs_pointer_namer(builder);
    return !use->set ||
           vrs_append_member(use->set, "writes",
                             vrs_struct_to_json(&vrs_type_VkWriteDescriptorSet, &write, &namer, &builder->error));
}

static bool is_storage(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
}

/* Whether a shader reaches the descriptor, which is certain only of one that stands alone. */
static bool is_certain(const BindingUse *use) {
    return use->binding->count == 1 && !(use->binding->flags & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT);
}

static bool reach_buffer(const BindingUse *use, VrsTracked *buffer, VkDeviceSize offset, VkDeviceSize size) {
    if (!(is_certain(use) ? vrs_use_buffer_range : vrs_offer_buffer_range)(use->builder, buffer, offset, size))
        return false;
    buffer->use->is_storage |= use->may_store;
    return true;
}

/* A descriptor's layout need be true only if a shader reaches it. */
static bool read_view(const BindingUse *use, const VrsTracked *view, VrsTracked *image, VkImageLayout layout) {
    const VrsUse *image_use = vrs_use(use->builder, image);
    if (!image_use)
        return false;
    const VkImageSubresourceRange range =
        vrs_bounded_range(image, ((const VkImageViewCreateInfo *)view->info)->subresourceRange);
    for (VrsSubresource at = {0}; vrs_next_subresource(&range, &at);) {
        uint8_t *mark = &image_use->marks[vrs_subresource_index(image->info, at.aspect, at.level, at.layer)];
        if (*mark & VRS_SUBRESOURCE_ATTACHED)
            continue;
        *mark |= VRS_SUBRESOURCE_READ | (use->may_store ? VRS_SUBRESOURCE_STORAGE : 0);
        if (is_certain(use)) {
            *mark |= VRS_SUBRESOURCE_CERTAIN;
            vrs_claim_layout(image, at.aspect, at.level, at.layer, layout);
        }
    }
    return true;
}

static bool use_image(const BindingUse *use, uint32_t element, const VrsDescriptor *descriptor) {
    const VkDescriptorType type = use->type;
    VkDescriptorImageInfo info = descriptor->image;
    if (use->binding->has_immutable_samplers ||
        (type != VK_DESCRIPTOR_TYPE_SAMPLER && type != VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER))
        info.sampler = VK_NULL_HANDLE;
    if (type == VK_DESCRIPTOR_TYPE_SAMPLER)
        info.imageView = VK_NULL_HANDLE;
    if ((type == VK_DESCRIPTOR_TYPE_SAMPLER && !info.sampler) ||
        !resolve(use, descriptor, VK_OBJECT_TYPE_SAMPLER, &info.sampler) ||
        !resolve(use, descriptor, VK_OBJECT_TYPE_IMAGE_VIEW, &info.imageView))
        return true;
    VrsTracked *image = vrs_view_image(VRS_TRACKED(info.imageView));
    if (image && !vrs_resource_is_alive(image))
        return true;
    if (image && !read_view(use, VRS_TRACKED(info.imageView), image, info.imageLayout))
        return false;
    info.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    return add_write(use, element, (VkWriteDescriptorSet){.pImageInfo = &info});
}

static bool use_buffer(const BindingUse *use, uint32_t element, const VrsDescriptor *descriptor, uint32_t shift) {
    VkDescriptorBufferInfo info = descriptor->buffer;
    if (!resolve(use, descriptor, VK_OBJECT_TYPE_BUFFER, &info.buffer))
        return true;
    VrsTracked *buffer = VRS_TRACKED(info.buffer);
    if (buffer && !vrs_resource_is_alive(buffer))
        return true;
    return (!buffer || reach_buffer(use, buffer, info.offset + shift, info.range)) &&
           add_write(use, element, (VkWriteDescriptorSet){.pBufferInfo = &info});
}

static bool use_texel_buffer(const BindingUse *use, uint32_t element, const VrsDescriptor *descriptor) {
    VkBufferView view = descriptor->texel_buffer;
    if (!resolve(use, descriptor, VK_OBJECT_TYPE_BUFFER_VIEW, &view))
        return true;
    const VkBufferViewCreateInfo *info = view ? VRS_TRACKED(view)->info : NULL;
    if (info && !vrs_resource_is_alive(VRS_TRACKED(info->buffer)))
        return true;
    return (!info || reach_buffer(use, VRS_TRACKED(info->buffer), info->offset, info->range)) &&
           add_write(use, element, (VkWriteDescriptorSet){.pTexelBufferView = &view});
}

static bool decline(VrsPassBuilder *builder, VkDescriptorType type) {
    const char *name = vrs_enum_name(&vrs_enum_VkDescriptorType, type);
    return vrs_fail(&builder->error, "a shader uses a descriptor of the type %s", name ? name : "of a newer extension");
}

static bool use_element(const BindingUse *whole, const VrsBoundSet *bound, uint32_t element,
                        const VrsDescriptor *descriptor) {
    const VrsBinding *binding = whole->binding;
    const BindingUse *use = &(BindingUse){whole->builder, binding, whole->set,
                                          whole->may_store && is_storage(descriptor->type), descriptor->type};
    if (use->type != binding->type && binding->type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        return true; /* it was pushed with another layout */
    switch (vrs_descriptor_class(use->type)) {
    case VRS_DESCRIPTOR_IMAGE: return use_image(use, element, descriptor);
    case VRS_DESCRIPTOR_TEXEL_BUFFER: return use_texel_buffer(use, element, descriptor);
    case VRS_DESCRIPTOR_BUFFER:
        return use_buffer(use, element, descriptor,
                          vrs_descriptor_is_dynamic(binding->type) && bound->dynamic_offsets
                              ? bound->dynamic_offsets[binding->first_dynamic + element]
                              : 0);
    default: return decline(use->builder, use->type);
    }
}

bool vrs_use_binding(VrsPassBuilder *builder, const VrsBoundSet *bound, const VrsUsedBinding *used) {
    const VrsUse *set_use = vrs_use(builder, bound->set);
    if (!set_use)
        return false;
    const VrsSetContents *set = bound->set->detail;
    const VrsBinding *binding = vrs_find_binding(set, used->binding);
    if (!binding)
        return true;
    if (!vrs_scenes_hold_descriptors(binding->type))
        return decline(builder, binding->type);
    const bool may_store = is_storage(binding->type) && !used->is_read_only;
    const uint8_t wanted = VRS_SUBRESOURCE_READ | (may_store ? VRS_SUBRESOURCE_STORAGE : 0);
    uint8_t *mark = &set_use->marks[binding - ((const VrsSetShape *)set->layout->detail)->bindings];
    if ((*mark & wanted) == wanted && !vrs_descriptor_is_dynamic(binding->type))
        return true;
    const BindingUse use = {builder, binding, *mark ? NULL : set_use->json, may_store, binding->type};
    *mark |= wanted;
    const void *bytes = set->buffer ? vrs_read_binding(builder, set, binding) : set->bytes + binding->offset;
    if (!bytes)
        return false;
    const uint32_t length = vrs_binding_length(set, binding);
    if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        const VkWriteDescriptorSetInlineUniformBlock block = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, NULL, length, bytes};
        return !length || add_write(&use, 0, (VkWriteDescriptorSet){.pNext = &block, .descriptorCount = length});
    }
    const VrsDescriptor *descriptors = bytes;
    for (uint32_t i = 0; i < length; i++)
        if (descriptors[i].written_at && !use_element(&use, bound, i, &descriptors[i]))
            return false;
    return true;
}
