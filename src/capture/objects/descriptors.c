#include "capture/objects/descriptors.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

static size_t element_size(const VrsBinding *binding) {
    return binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 1 : sizeof(VrsDescriptor);
}

static int compare_bindings(const void *left, const void *right) {
    const uint32_t a = ((const VrsBinding *)left)->number, b = ((const VrsBinding *)right)->number;
    return (a > b) - (a < b);
}

const VrsBinding *vrs_find_binding(const VrsSetContents *set, uint32_t number) {
    const VrsSetShape *shape = set->layout ? set->layout->detail : NULL;
    return shape ? bsearch(&(VrsBinding){.number = number}, shape->bindings, shape->binding_count, sizeof(VrsBinding),
                           compare_bindings)
                 : NULL;
}

static uint32_t length_with(const VrsBinding *binding, uint32_t variable_count) {
    return binding->flags & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT ? variable_count : binding->count;
}

uint32_t vrs_binding_length(const VrsSetContents *set, const VrsBinding *binding) {
    return length_with(binding, set->variable_count);
}

size_t vrs_set_size(const VrsTracked *layout, uint32_t variable_count) {
    const VrsSetShape *shape = layout->detail;
    const VrsBinding *last = shape->binding_count ? &shape->bindings[shape->binding_count - 1] : NULL;
    return last ? last->offset + length_with(last, variable_count) * element_size(last) : 0;
}

static uint32_t type_bit(VkDescriptorType type) {
    return (uint32_t)type < VRS_PLAIN_DESCRIPTOR_TYPES ? 1u << type : 0;
}

static bool is_subsampled(const VrsLayerDevice *device, VkSampler handle) {
    const VrsTracked *sampler = VRS_LOOK_UP(device, SAMPLER, handle);
    const VkSamplerCreateInfo *info = sampler ? sampler->info : NULL;
    return info && info->flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT;
}

/* A mutable descriptor is as large as the largest of its types. */
static void place_in_buffer(const VrsLayerDevice *device, const VrsTracked *layout,
                            const VkDescriptorSetLayoutCreateInfo *info, uint32_t index, VrsBinding *binding) {
    const VkMutableDescriptorTypeCreateInfoEXT *lists = VRS_FIND(info, MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    binding->types = type_bit(binding->type);
    if (binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT && lists)
        for (uint32_t i = 0; i < lists->pMutableDescriptorTypeLists[index].descriptorTypeCount; i++)
            binding->types |= type_bit(lists->pMutableDescriptorTypeLists[index].pDescriptorTypes[i]);
    binding->stride = 1;
    for (uint32_t type = 0; type < VRS_PLAIN_DESCRIPTOR_TYPES; type++)
        if (binding->types & type_bit(type))
            binding->stride = VRS_MAX(binding->stride, device->descriptor_sizes.of_type[type]);
    if (binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && binding->has_immutable_samplers &&
        is_subsampled(device, info->pBindings[index].pImmutableSamplers[0]))
        binding->stride = VRS_MAX(binding->stride, device->descriptor_sizes.subsampled);
    device->next.GetDescriptorSetLayoutBindingOffsetEXT(device->handle, (VkDescriptorSetLayout)layout->handle,
                                                        binding->number, &binding->buffer_offset);
}

static bool lies_in_buffers(VkDescriptorSetLayoutCreateFlags flags) {
    return flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT &&
           !(flags & (VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT |
                      VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT));
}

/* Bindings lie end to end, so an update that runs on into the next binding needs no special case. */
static void lay_out(const VrsLayerDevice *device, const VrsTracked *layout,
                    const VkDescriptorSetLayoutCreateInfo *info) {
    VrsSetShape *shape = layout->detail;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        VRS_FIND(info, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    shape->binding_count = info->bindingCount;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        shape->bindings[i] = (VrsBinding){.number = given->binding,
                                          .type = given->descriptorType,
                                          .count = given->descriptorCount,
                                          .flags = flags && flags->bindingCount ? flags->pBindingFlags[i] : 0,
                                          .has_immutable_samplers = given->pImmutableSamplers};
        if (lies_in_buffers(info->flags) && given->descriptorCount)
            place_in_buffer(device, layout, info, i, &shape->bindings[i]);
    }
    qsort(shape->bindings, shape->binding_count, sizeof(VrsBinding), compare_bindings);
    size_t offset = 0;
    for (VrsBinding *binding = shape->bindings; binding < shape->bindings + shape->binding_count; binding++) {
        binding->offset = element_size(binding) == 1 ? offset : vrs_round_up(offset, alignof(VrsDescriptor));
        binding->first_dynamic = shape->dynamic_count;
        offset = binding->offset + binding->count * element_size(binding);
        shape->dynamic_count += vrs_descriptor_is_dynamic(binding->type) ? binding->count : 0;
    }
}

/* Every binding of a descriptor buffer is, without saying so. */
static bool make_partially_bound(VkDescriptorSetLayoutCreateInfo *info, VrsArena *arena) {
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *given =
        VRS_FIND(info, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    const VkMutableDescriptorTypeCreateInfoEXT *lists = VRS_FIND(info, MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    VkMutableDescriptorTypeCreateInfoEXT *last = lists ? vrs_arena_copy(arena, lists, sizeof *lists) : NULL;
    VkDescriptorBindingFlags *flags = vrs_arena_alloc(arena, info->bindingCount, sizeof *flags);
    if (!flags || (lists && !last))
        return false;
    if (last)
        last->pNext = NULL;
    for (uint32_t i = 0; i < info->bindingCount; i++)
        flags[i] =
            (given && given->bindingCount ? given->pBindingFlags[i] : 0) | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo all = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, last, info->bindingCount, flags};
    return (info->pNext = vrs_arena_copy(arena, &all, sizeof all));
}

/* In a scene, pushed descriptors and those of a descriptor buffer are an ordinary set. */
static void describe_layout(VrsLayerDevice *device, VrsTracked *layout, VkDescriptorSetLayoutCreateInfo info) {
    VkDescriptorSetLayoutBinding *bindings =
        vrs_arena_copy(&layout->arena, info.pBindings, info.bindingCount * sizeof *bindings);
    if (!bindings || (lies_in_buffers(info.flags) && !make_partially_bound(&info, &layout->arena))) {
        layout->problem = VRS_OUT_OF_MEMORY;
        return;
    }
    for (uint32_t i = 0; i < info.bindingCount; i++)
        if (bindings[i].descriptorType != VK_DESCRIPTOR_TYPE_SAMPLER &&
            bindings[i].descriptorType != VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
            bindings[i].pImmutableSamplers = NULL;
    info.pBindings = bindings;
    lay_out(device, layout, &info);
    info.flags &= VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
    /* Only a pass whose shaders use such a binding is declined. */
    for (uint32_t i = 0; i < info.bindingCount; i++)
        if (!vrs_scenes_hold_descriptors(bindings[i].descriptorType))
            bindings[i] = (VkDescriptorSetLayoutBinding){bindings[i].binding};
    vrs_describe(device, layout, &vrs_type_VkDescriptorSetLayoutCreateInfo, &info);
}

static VkResult create_set_layout(VkDevice handle, const VkDescriptorSetLayoutCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *layout) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateDescriptorSetLayout(handle, info, allocator, layout);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_track(device, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, VRS_HANDLE_BITS(*layout),
                                   sizeof(VrsSetShape) + info->bindingCount * sizeof(VrsBinding));
    if (object)
        describe_layout(device, object, *info);
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

static VkResult create_pool(VkDevice handle, const VkDescriptorPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkDescriptorPool *pool) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateDescriptorPool(handle, info, allocator, pool);
    if (result == VK_SUCCESS) {
        pthread_mutex_lock(&device->lock);
        vrs_track(device, VK_OBJECT_TYPE_DESCRIPTOR_POOL, VRS_HANDLE_BITS(*pool), 0);
        pthread_mutex_unlock(&device->lock);
    }
    return result;
}

static VkResult reset_pool(VkDevice handle, VkDescriptorPool pool, VkDescriptorPoolResetFlags flags) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    pthread_mutex_lock(&device->lock);
    vrs_forget_owned(device, VRS_LOOK_UP(device, DESCRIPTOR_POOL, pool));
    pthread_mutex_unlock(&device->lock);
    return device->next.ResetDescriptorPool(handle, pool, flags);
}

static void track_set(VrsLayerDevice *device, VkDescriptorSet handle, VrsTracked *pool, VrsTracked *layout,
                      uint32_t variable_count) {
    const size_t size = vrs_set_size(layout, variable_count);
    VrsTracked *set =
        vrs_track(device, VK_OBJECT_TYPE_DESCRIPTOR_SET, VRS_HANDLE_BITS(handle), sizeof(VrsSetContents) + size);
    vrs_set_owner(set, pool);
    if (vrs_hold(set, layout))
        *(VrsSetContents *)set->detail = (VrsSetContents){layout, variable_count, .size = size};
    else if (set)
        set->problem = VRS_OUT_OF_MEMORY;
}

static VkResult allocate_sets(VkDevice handle, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *sets) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.AllocateDescriptorSets(handle, info, sets);
    if (result != VK_SUCCESS)
        return result;
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *variable =
        VRS_FIND(info, DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    pthread_mutex_lock(&device->lock);
    VrsTracked *pool = VRS_LOOK_UP(device, DESCRIPTOR_POOL, info->descriptorPool);
    for (uint32_t i = 0; pool && i < info->descriptorSetCount; i++) {
        VrsTracked *layout = VRS_LOOK_UP(device, DESCRIPTOR_SET_LAYOUT, info->pSetLayouts[i]);
        if (layout)
            track_set(device, sets[i], pool, layout,
                      variable && variable->descriptorSetCount ? variable->pDescriptorCounts[i] : 0);
    }
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

static VkResult free_sets(VkDevice handle, VkDescriptorPool pool, uint32_t count, const VkDescriptorSet *sets) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    for (uint32_t i = 0; i < count; i++)
        vrs_forget(device, VK_OBJECT_TYPE_DESCRIPTOR_SET, VRS_HANDLE_BITS(sets[i]));
    return device->next.FreeDescriptorSets(handle, pool, count, sets);
}

/* Where `count` elements begin, with their size in bytes; NULL if they are not all in the set. */
static char *locate(VrsSetContents *set, uint32_t number, uint32_t element, uint32_t count, size_t *size) {
    const VrsBinding *binding = vrs_find_binding(set, number);
    if (!binding)
        return NULL;
    const size_t offset = binding->offset + element * element_size(binding);
    *size = count * element_size(binding);
    return offset + *size <= set->size ? set->bytes + offset : NULL;
}

void vrs_write_descriptors(const VrsLayerDevice *device, VrsSetContents *set, const VkWriteDescriptorSet *write) {
    size_t size;
    char *bytes = locate(set, write->dstBinding, write->dstArrayElement, write->descriptorCount, &size);
    if (!bytes)
        return;
    const VrsDescriptorClass class = vrs_descriptor_class(write->descriptorType);
    if (class == VRS_DESCRIPTOR_INLINE) {
        const VkWriteDescriptorSetInlineUniformBlock *block =
            VRS_FIND(write, WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
        if (block)
            memcpy(bytes, block->pData, size);
        return;
    }
    for (uint32_t i = 0; i < size / sizeof(VrsDescriptor); i++) {
        VrsDescriptor *descriptor = (VrsDescriptor *)bytes + i;
        descriptor->written_at = device->serial;
        descriptor->type = write->descriptorType;
        if (class == VRS_DESCRIPTOR_IMAGE)
            descriptor->image = write->pImageInfo[i];
        else if (class == VRS_DESCRIPTOR_BUFFER)
            descriptor->buffer = write->pBufferInfo[i];
        else if (class == VRS_DESCRIPTOR_TEXEL_BUFFER)
            descriptor->texel_buffer = write->pTexelBufferView[i];
    }
}

static void copy_descriptors(const VrsLayerDevice *device, const VkCopyDescriptorSet *copy) {
    const VrsTracked *source = VRS_LOOK_UP(device, DESCRIPTOR_SET, copy->srcSet),
                     *target = VRS_LOOK_UP(device, DESCRIPTOR_SET, copy->dstSet);
    if (!source || !target)
        return;
    size_t from_size = 0, to_size = 0;
    const char *from =
        locate(source->detail, copy->srcBinding, copy->srcArrayElement, copy->descriptorCount, &from_size);
    char *to = locate(target->detail, copy->dstBinding, copy->dstArrayElement, copy->descriptorCount, &to_size);
    if (from && to && from_size == to_size)
        memmove(to, from, to_size);
}

static void update_sets(VkDevice handle, uint32_t write_count, const VkWriteDescriptorSet *writes, uint32_t copy_count,
                        const VkCopyDescriptorSet *copies) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    device->next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < write_count; i++) {
        const VrsTracked *set = VRS_LOOK_UP(device, DESCRIPTOR_SET, writes[i].dstSet);
        if (set)
            vrs_write_descriptors(device, set->detail, &writes[i]);
    }
    for (uint32_t i = 0; i < copy_count; i++)
        copy_descriptors(device, &copies[i]);
    pthread_mutex_unlock(&device->lock);
}

VRS_DESTROY_HOOK(destroy_set_layout, DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT)
VRS_DESTROY_HOOK(destroy_pool, DescriptorPool, DESCRIPTOR_POOL)

const VrsHook vrs_descriptor_hooks[] = {
    VRS_HOOK(CreateDescriptorSetLayout, create_set_layout),
    VRS_HOOK(DestroyDescriptorSetLayout, destroy_set_layout),
    VRS_HOOK(CreateDescriptorPool, create_pool),
    VRS_HOOK(ResetDescriptorPool, reset_pool),
    VRS_HOOK(DestroyDescriptorPool, destroy_pool),
    VRS_HOOK(AllocateDescriptorSets, allocate_sets),
    VRS_HOOK(FreeDescriptorSets, free_sets),
    VRS_HOOK(UpdateDescriptorSets, update_sets),
    {0},
};
