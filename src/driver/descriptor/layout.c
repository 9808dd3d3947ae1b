/* Descriptor set layouts and pipeline layouts. */
#include "driver/descriptor/descriptor.h"
#include "driver/resource/validation.h"

static bool has_immutable_samplers(const VkDescriptorSetLayoutBinding *binding) {
    VkDescriptorType type = binding->descriptorType;
    return (type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) &&
           binding->pImmutableSamplers;
}

static uint64_t total_count(const VkDescriptorSetLayoutCreateInfo *info) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++)
        total += info->pBindings[i].descriptorCount;
    return total;
}

/* The binding with a variable descriptor count, or NULL. */
static const VkDescriptorSetLayoutBinding *variable_binding(const VkDescriptorSetLayoutCreateInfo *info) {
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        VRS_FIND(info, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    for (uint32_t i = 0; flags && i < VRS_MIN(flags->bindingCount, info->bindingCount); i++)
        if (flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT)
            return &info->pBindings[i];
    return NULL;
}

/* One binding may be as large as the limit on each type, and a set may have several types. */
static const uint64_t MAX_SET_DESCRIPTORS = (uint64_t)16 * VRS_MAX_DESCRIPTORS;

void vkGetDescriptorSetLayoutSupport(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                     VkDescriptorSetLayoutSupport *out) {
    out->supported = total_count(info) <= MAX_SET_DESCRIPTORS;
    VkDescriptorSetVariableDescriptorCountLayoutSupport *support =
        VRS_FIND(out, DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT);
    const VkDescriptorSetLayoutBinding *variable = variable_binding(info);
    if (!support)
        return;
    support->maxVariableDescriptorCount = 0;
    if (variable && out->supported) {
        uint64_t limit = variable->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? VRS_MAX_INLINE_BYTES
                                                                                             : VRS_MAX_DESCRIPTORS;
        support->maxVariableDescriptorCount =
            VRS_MIN(limit, MAX_SET_DESCRIPTORS - total_count(info) + variable->descriptorCount);
    }
}

static int compare_numbers(const void *left, const void *right) {
    uint32_t a = ((const VrsSetBinding *)left)->number, b = ((const VrsSetBinding *)right)->number;
    return (a > b) - (a < b);
}

static void place_bindings(VkDescriptorSetLayout layout) {
    qsort(layout->bindings, layout->binding_count, sizeof *layout->bindings, compare_numbers);
    VrsSetSize *size = &layout->size;
    for (VrsSetBinding *binding = layout->bindings; binding < layout->bindings + layout->binding_count; binding++) {
        bool is_inline = binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
        uint32_t *used = vrs_descriptor_is_dynamic(binding->type) ? &size->dynamic_buffers : &size->descriptors;
        binding->first = *used;
        *used += is_inline ? 1 : binding->count;
        binding->inline_first = size->inline_bytes;
        size->inline_bytes += is_inline ? binding->count : 0;
    }
}

VkResult vkCreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *out) {
    if (total_count(info) > MAX_SET_DESCRIPTORS)
        return vrs_refuse(device->instance,
                          "vkCreateDescriptorSetLayout: more descriptors than maxPerSetDescriptors, %d",
                          VRS_MAX_DESCRIPTORS);
    size_t sampler_count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++)
        if (has_immutable_samplers(&info->pBindings[i]))
            sampler_count += info->pBindings[i].descriptorCount;
    VkDescriptorSetLayout layout = *out = vrs_object_create(
        sizeof *layout + info->bindingCount * sizeof(VrsSetBinding) + sampler_count * sizeof(VkSampler));
    if (!layout)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    layout->references = 1;
    layout->binding_count = info->bindingCount;
    layout->last_is_variable = variable_binding(info);
    VkSampler *samplers = (VkSampler *)(layout->bindings + info->bindingCount);
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        layout->bindings[i] = (VrsSetBinding){given->binding, given->descriptorType, given->descriptorCount};
        if (has_immutable_samplers(given)) {
            layout->bindings[i].samplers =
                memcpy(samplers, given->pImmutableSamplers, given->descriptorCount * sizeof *samplers);
            for (uint32_t n = 0; device->validates && n < given->descriptorCount; n++)
                layout->bindings[i].subsampled_samplers += samplers[n] && samplers[n]->subsampled;
            samplers += given->descriptorCount;
        }
    }
    place_bindings(layout);
    return VK_SUCCESS;
}

VkDescriptorSetLayout vrs_set_layout_retain(VkDescriptorSetLayout layout) {
    layout->references++;
    return layout;
}

void vrs_set_layout_release(VkDescriptorSetLayout layout) {
    if (layout && --layout->references == 0)
        vrs_object_destroy(layout);
}

void vkDestroyDescriptorSetLayout(VkDevice device, VkDescriptorSetLayout layout,
                                  const VkAllocationCallbacks *allocator) {
    vrs_set_layout_release(layout);
}

static void add_set(VkPipelineLayout layout, uint32_t set, VkDescriptorSetLayout set_layout) {
    layout->sets[set] = vrs_set_layout_retain(set_layout);
    for (uint32_t i = 0; i < set_layout->binding_count; i++) {
        const VrsSetBinding *binding = &set_layout->bindings[i];
        layout->bindings[layout->binding_count++] = (VrsLayoutBinding){
            set,
            binding->number,
            binding->type,
            .table = vrs_descriptor_is_dynamic(binding->type) ? VRS_MAX_DESCRIPTOR_SETS + set : set,
            .first = binding->first,
            .count = binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 1 : binding->count,
        };
    }
}

static uint32_t count_subsampled_samplers(const VkPipelineLayoutCreateInfo *info) {
    uint32_t count = 0;
    for (uint32_t s = 0; s < info->setLayoutCount; s++)
        for (uint32_t b = 0; info->pSetLayouts[s] && b < info->pSetLayouts[s]->binding_count; b++)
            count += info->pSetLayouts[s]->bindings[b].subsampled_samplers;
    return count;
}

VkResult vkCreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkPipelineLayout *out) {
    if (info->setLayoutCount > VRS_MAX_DESCRIPTOR_SETS)
        return vrs_refuse(device->instance, "vkCreatePipelineLayout: %u sets are more than maxBoundDescriptorSets, %d",
                          info->setLayoutCount, VRS_MAX_DESCRIPTOR_SETS);
    if (device->validates)
        vrs_validate_pipeline_layout(VRS_LIVE_RULES(device, __func__), count_subsampled_samplers(info));
    size_t count = 0;
    for (uint32_t set = 0; set < info->setLayoutCount; set++)
        count += info->pSetLayouts[set] ? info->pSetLayouts[set]->binding_count : 0;
    VkPipelineLayout layout = *out = vrs_object_create(sizeof *layout + count * sizeof *layout->bindings);
    for (uint32_t set = 0; layout && set < info->setLayoutCount; set++)
        if (info->pSetLayouts[set])
            add_set(layout, set, info->pSetLayouts[set]);
    return vrs_allocated(layout);
}

void vkDestroyPipelineLayout(VkDevice device, VkPipelineLayout layout, const VkAllocationCallbacks *allocator) {
    for (uint32_t set = 0; layout && set < VRS_MAX_DESCRIPTOR_SETS; set++)
        vrs_set_layout_release(layout->sets[set]);
    vrs_object_destroy(layout);
}
