/* Descriptor pools, and the allocation of sets. A pool's sizes are not held against it, as Vulkan allows. */
#include "driver/descriptor/descriptor.h"

struct VkDescriptorPool_T {
    VrsObject object;
    VrsPoolMember *sets;
};

VkResult vkCreateDescriptorPool(VkDevice device, const VkDescriptorPoolCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDescriptorPool *out) {
    *out = vrs_object_create(sizeof **out);
    return vrs_allocated(*out);
}

static void free_set(VkDescriptorSet set) {
    vrs_set_layout_release(set->layout);
    vrs_pool_remove(&set->member);
    vrs_object_destroy(set);
}

VkResult vkResetDescriptorPool(VkDevice device, VkDescriptorPool pool, VkDescriptorPoolResetFlags flags) {
    while (pool->sets)
        free_set((VkDescriptorSet)pool->sets);
    return VK_SUCCESS;
}

void vkDestroyDescriptorPool(VkDevice device, VkDescriptorPool pool, const VkAllocationCallbacks *allocator) {
    if (pool)
        vkResetDescriptorPool(device, pool, 0);
    vrs_object_destroy(pool);
}

static VrsSetSize set_size(VkDescriptorSetLayout layout, uint32_t variable_count) {
    VrsSetSize size = layout->size;
    if (layout->last_is_variable) {
        const VrsSetBinding *last = &layout->bindings[layout->binding_count - 1];
        uint32_t unused = last->count - VRS_MIN(variable_count, last->count);
        if (last->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
            size.inline_bytes -= unused;
        else if (!vrs_descriptor_is_dynamic(last->type))
            size.descriptors -= unused;
    }
    return size;
}

void vrs_set_immutable_samplers(VkDescriptorSet set) {
    for (uint32_t b = 0; b < set->layout->binding_count; b++) {
        const VrsSetBinding *binding = &set->layout->bindings[b];
        for (uint32_t i = 0; binding->samplers && i < binding->count && binding->first + i < set->size.descriptors; i++)
            set->descriptors[binding->first + i].sampler = &binding->samplers[i]->state;
    }
}

static VkDescriptorSet create_set(VkDescriptorSetLayout layout, uint32_t variable_count) {
    VrsSetSize size = set_size(layout, variable_count);
    VkDescriptorSet set = vrs_object_create(sizeof *set + size.descriptors * sizeof *set->descriptors +
                                            size.dynamic_buffers * sizeof *set->dynamic_buffers + size.inline_bytes);
    if (!set)
        return NULL;
    set->layout = vrs_set_layout_retain(layout);
    set->size = size;
    set->descriptors = (VrsDescriptor *)(set + 1);
    set->dynamic_buffers = (VrsDynamicBuffer *)(set->descriptors + size.descriptors);
    uint8_t *inline_bytes = (uint8_t *)(set->dynamic_buffers + size.dynamic_buffers);
    for (const VrsSetBinding *binding = layout->bindings; binding < layout->bindings + layout->binding_count; binding++)
        if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
            set->descriptors[binding->first] =
                (VrsDescriptor){inline_bytes + binding->inline_first,
                                VRS_MIN(binding->count, size.inline_bytes - binding->inline_first)};
    vrs_set_immutable_samplers(set);
    return set;
}

VkResult vkAllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *out) {
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *variable =
        VRS_FIND(info, DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    for (uint32_t i = 0; i < info->descriptorSetCount; i++) {
        out[i] = create_set(info->pSetLayouts[i],
                            variable && i < variable->descriptorSetCount ? variable->pDescriptorCounts[i] : 0);
        if (!out[i]) {
            vkFreeDescriptorSets(device, info->descriptorPool, i, out);
            memset(out, 0, info->descriptorSetCount * sizeof *out);
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }
        vrs_pool_add(&info->descriptorPool->sets, &out[i]->member);
    }
    return VK_SUCCESS;
}

VkResult vkFreeDescriptorSets(VkDevice device, VkDescriptorPool pool, uint32_t count, const VkDescriptorSet *sets) {
    for (uint32_t i = 0; i < count; i++)
        if (sets[i])
            free_set(sets[i]);
    return VK_SUCCESS;
}
