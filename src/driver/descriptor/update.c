/* Writing and copying descriptors, directly or through a template. */
#include "driver/descriptor/descriptor.h"

/* One array element of a binding, or one byte of an inline uniform block. */
typedef struct Cursor {
    VkDescriptorSet set;
    const VrsSetBinding *binding;
    uint32_t element;
} Cursor;

static Cursor cursor_at(VkDescriptorSet set, uint32_t number, uint32_t element) {
    const VrsSetBinding *binding = set->layout->bindings, *end = binding + set->layout->binding_count;
    while (binding < end && binding->number != number)
        binding++;
    return (Cursor){set, binding, element};
}

/* A copy has the type of its source, which may be mutable too. */
static bool can_hold(VkDescriptorType binding, VkDescriptorType type) {
    const VkDescriptorType other = binding == VK_DESCRIPTOR_TYPE_MUTABLE_EXT ? type : binding;
    return binding == type || ((binding == VK_DESCRIPTOR_TYPE_MUTABLE_EXT || type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT) &&
                               other != VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK && !vrs_descriptor_is_dynamic(other));
}

/* An update that overruns a binding goes on in the next. Returns false where the set has no such element. */
static bool settle(Cursor *cursor, VkDescriptorType type) {
    VkDescriptorSet set = cursor->set;
    const VrsSetBinding *end = set->layout->bindings + set->layout->binding_count;
    while (cursor->binding < end && cursor->element >= cursor->binding->count)
        cursor->element -= cursor->binding++->count;
    if (cursor->binding == end || !can_hold(cursor->binding->type, type))
        return false;
    if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
        return cursor->element < set->descriptors[cursor->binding->first].size;
    return vrs_descriptor_is_dynamic(type) || cursor->binding->first + cursor->element < set->size.descriptors;
}

static uint8_t *inline_byte(const Cursor *cursor) {
    return cursor->set->descriptors[cursor->binding->first].data + cursor->element;
}

static VrsDescriptor *descriptor(const Cursor *cursor) {
    return &cursor->set->descriptors[cursor->binding->first + cursor->element];
}

static VrsDynamicBuffer *dynamic_buffer(const Cursor *cursor) {
    return &cursor->set->dynamic_buffers[cursor->binding->first + cursor->element];
}

static void write_image(VkDevice device, const Cursor *cursor, VkDescriptorType type,
                        const VkDescriptorImageInfo *info) {
    VkSampler *immutable = cursor->binding->samplers;
    if (!immutable && (type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER))
        descriptor(cursor)->sampler = info->sampler ? &info->sampler->state : NULL;
    if (type == VK_DESCRIPTOR_TYPE_SAMPLER)
        return;
    VkImageView view = info->imageView;
    descriptor(cursor)->texture = view ? &view->texture : NULL;
    if (view && view->subsampled && type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER &&
        !(immutable && immutable[cursor->element]->subsampled))
        vrs_log(
            device->instance, VRS_SEVERITY_WARNING,
            "a subsampled image can be read only through an immutable sampler with VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT; on a GPU this descriptor gives undefined values");
}

static void write_buffer(const Cursor *cursor, const VkDescriptorBufferInfo *info) {
    VrsBytes rest = vrs_buffer_bytes(info->buffer, info->offset, VK_WHOLE_SIZE);
    VkDeviceSize range = VRS_MIN(info->range, rest.size);
    if (vrs_descriptor_is_dynamic(cursor->binding->type))
        *dynamic_buffer(cursor) = (VrsDynamicBuffer){rest, range};
    else
        *descriptor(cursor) = (VrsDescriptor){rest.data, range};
}

static void write_element(VkDevice device, const Cursor *cursor, VkDescriptorType type, const void *source) {
    if (cursor->binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        *descriptor(cursor) = (VrsDescriptor){0};
    if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        *inline_byte(cursor) = *(const uint8_t *)source;
    } else if (vrs_descriptor_class(type) == VRS_DESCRIPTOR_TEXEL_BUFFER) {
        VkBufferView view = *(const VkBufferView *)source;
        descriptor(cursor)->texture = view ? &view->texture : NULL;
    } else if (vrs_descriptor_class(type) == VRS_DESCRIPTOR_BUFFER) {
        write_buffer(cursor, source);
    } else {
        write_image(device, cursor, type, source);
    }
}

static void report_mismatch(VkDevice device, uint32_t binding) {
    vrs_refuse(device->instance, "an update of the descriptors at binding %u does not fit the set's layout", binding);
}

static void write_entry(VkDevice device, VkDescriptorSet set, const VkDescriptorUpdateTemplateEntry *entry,
                        const char *data) {
    size_t stride = entry->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 1 : entry->stride;
    Cursor cursor = cursor_at(set, entry->dstBinding, entry->dstArrayElement);
    for (uint32_t i = 0; i < entry->descriptorCount; i++, cursor.element++) {
        if (!data || !settle(&cursor, entry->descriptorType)) {
            report_mismatch(device, entry->dstBinding);
            return;
        }
        write_element(device, &cursor, entry->descriptorType, data + entry->offset + i * stride);
    }
}

void vrs_set_write(VkDevice device, VkDescriptorSet set, const VkWriteDescriptorSet *write) {
    VkDescriptorUpdateTemplateEntry entry = {write->dstBinding, write->dstArrayElement, write->descriptorCount,
                                             write->descriptorType, .stride = sizeof *write->pImageInfo};
    const void *data = write->pImageInfo;
    if (entry.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        const VkWriteDescriptorSetInlineUniformBlock *block =
            VRS_FIND(write, WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
        data = block && block->dataSize >= write->descriptorCount ? block->pData : NULL;
    } else if (vrs_descriptor_class(entry.descriptorType) == VRS_DESCRIPTOR_TEXEL_BUFFER) {
        data = write->pTexelBufferView;
        entry.stride = sizeof *write->pTexelBufferView;
    } else if (vrs_descriptor_class(entry.descriptorType) == VRS_DESCRIPTOR_BUFFER) {
        data = write->pBufferInfo;
        entry.stride = sizeof *write->pBufferInfo;
    }
    write_entry(device, set, &entry, data);
}

static void copy_element(const Cursor *from, const Cursor *to) {
    if (to->binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
        *inline_byte(to) = *inline_byte(from);
    else if (vrs_descriptor_is_dynamic(to->binding->type))
        *dynamic_buffer(to) = *dynamic_buffer(from);
    else if (to->binding->samplers)
        descriptor(to)->texture = descriptor(from)->texture;
    else
        *descriptor(to) = *descriptor(from);
}

static void copy_descriptors(VkDevice device, const VkCopyDescriptorSet *copy) {
    Cursor from = cursor_at(copy->srcSet, copy->srcBinding, copy->srcArrayElement);
    Cursor to = cursor_at(copy->dstSet, copy->dstBinding, copy->dstArrayElement);
    bool exists = from.binding < copy->srcSet->layout->bindings + copy->srcSet->layout->binding_count;
    VkDescriptorType type = exists ? from.binding->type : VK_DESCRIPTOR_TYPE_MAX_ENUM;
    for (uint32_t i = 0; i < copy->descriptorCount; i++, from.element++, to.element++) {
        if (!settle(&from, type) || !settle(&to, type)) {
            report_mismatch(device, copy->dstBinding);
            return;
        }
        copy_element(&from, &to);
    }
}

void vkUpdateDescriptorSets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet *writes,
                            uint32_t copy_count, const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < write_count; i++)
        vrs_set_write(device, writes[i].dstSet, &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++)
        copy_descriptors(device, &copies[i]);
}

VkResult vkCreateDescriptorUpdateTemplate(VkDevice device, const VkDescriptorUpdateTemplateCreateInfo *info,
                                          const VkAllocationCallbacks *allocator, VkDescriptorUpdateTemplate *out) {
    size_t bytes = info->descriptorUpdateEntryCount * sizeof *info->pDescriptorUpdateEntries;
    VkDescriptorUpdateTemplate update = *out = vrs_object_create(sizeof *update + bytes);
    if (!update)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    update->bind_point = info->pipelineBindPoint;
    update->entry_count = info->descriptorUpdateEntryCount;
    memcpy(update->entries, info->pDescriptorUpdateEntries, bytes);
    return VK_SUCCESS;
}

void vkDestroyDescriptorUpdateTemplate(VkDevice device, VkDescriptorUpdateTemplate update,
                                       const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(update);
}

void vkUpdateDescriptorSetWithTemplate(VkDevice device, VkDescriptorSet set, VkDescriptorUpdateTemplate update,
                                       const void *data) {
    for (uint32_t i = 0; i < update->entry_count; i++)
        write_entry(device, set, &update->entries[i], data);
}
