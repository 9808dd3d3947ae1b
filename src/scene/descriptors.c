/* Descriptor layouts, and writes and binds that stay inside them. */
#include "base/assert.h"
#include "base/descriptor_type.h"
#include "scene/loader.h"

static const char *type_name(VkDescriptorType type) {
    return vrs_enum_name(&vrs_enum_VkDescriptorType, type);
}

const VkDescriptorSetLayoutBinding *vrs_find_set_binding(const VkDescriptorSetLayoutCreateInfo *layout,
                                                         uint32_t number) {
    for (uint32_t i = 0; i < layout->bindingCount; i++)
        if (layout->pBindings[i].binding == number)
            return &layout->pBindings[i];
    return NULL;
}

static const VkDescriptorSetLayoutBindingFlagsCreateInfo *binding_flags(const VkDescriptorSetLayoutCreateInfo *layout) {
    return VRS_FIND(layout, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
}

static bool has_variable_count(const VkDescriptorSetLayoutCreateInfo *layout,
                               const VkDescriptorSetLayoutBinding *binding) {
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = binding_flags(layout);
    return flags && flags->bindingCount &&
           flags->pBindingFlags[binding - layout->pBindings] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT;
}

static bool is_pushed(const VkDescriptorSetLayoutCreateInfo *layout) {
    return layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
}

/* The types that a write to the binding may have. */
static VkMutableDescriptorTypeListEXT types_of(const VkDescriptorSetLayoutCreateInfo *layout,
                                               const VkDescriptorSetLayoutBinding *binding) {
    const VkMutableDescriptorTypeCreateInfoEXT *lists = VRS_FIND(layout, MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    if (binding->descriptorType != VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        return (VkMutableDescriptorTypeListEXT){1, &binding->descriptorType};
    const uint32_t index = (uint32_t)(binding - layout->pBindings);
    return lists && lists->pMutableDescriptorTypeLists && index < lists->mutableDescriptorTypeListCount
               ? lists->pMutableDescriptorTypeLists[index]
               : (VkMutableDescriptorTypeListEXT){0};
}

static bool can_hold(VkMutableDescriptorTypeListEXT types, VkDescriptorType type) {
    for (uint32_t i = 0; i < types.descriptorTypeCount; i++)
        if (types.pDescriptorTypes[i] == type)
            return true;
    return false;
}

static bool check_mutable(const VkDescriptorSetLayoutCreateInfo *layout, const VkDescriptorSetLayoutBinding *binding,
                          const VrsPlace *place, VrsError *error) {
    const VkMutableDescriptorTypeListEXT types = types_of(layout, binding);
    if (!types.descriptorTypeCount || !types.pDescriptorTypes || is_pushed(layout) || binding->pImmutableSamplers)
        return vrs_fail_in(
            error, place,
            "a mutable binding needs its types in VkMutableDescriptorTypeCreateInfoEXT, and can neither be pushed nor have immutable samplers");
    for (uint32_t i = 0; i < types.descriptorTypeCount; i++)
        if ((uint32_t)types.pDescriptorTypes[i] > VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ||
            vrs_descriptor_is_dynamic(types.pDescriptorTypes[i]))
            return vrs_fail_in(error, place, "a mutable binding cannot hold %s descriptors",
                               type_name(types.pDescriptorTypes[i]));
    return true;
}

static bool check_binding(const VkDescriptorSetLayoutCreateInfo *layout, const VkDescriptorSetLayoutBinding *binding,
                          const VrsPlace *place, VrsError *error) {
    if (!vrs_scenes_hold_descriptors(binding->descriptorType))
        return vrs_fail_in(error, place, "a scene cannot hold %s descriptors", type_name(binding->descriptorType));
    if (binding->binding > VRS_LIMIT_BINDING_NUMBER || vrs_find_set_binding(layout, binding->binding) != binding)
        return vrs_fail_in(error, place, "each binding needs a number of its own, up to %d", VRS_LIMIT_BINDING_NUMBER);
    const bool is_variable = has_variable_count(layout, binding);
    if (vrs_descriptor_is_dynamic(binding->descriptorType) && (is_pushed(layout) || is_variable))
        return vrs_fail_in(error, place, "a dynamic buffer can neither be pushed nor have a variable count");
    for (uint32_t i = 0; is_variable && i < layout->bindingCount; i++)
        if (layout->pBindings[i].binding > binding->binding)
            return vrs_fail_in(error, place, "only the highest binding may have a variable count");
    return binding->descriptorType != VK_DESCRIPTOR_TYPE_MUTABLE_EXT || check_mutable(layout, binding, place, error);
}

bool vrs_check_set_layout(VrsObject *object, VrsError *error) {
    const VkDescriptorSetLayoutCreateInfo *layout = object->set_layout;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = binding_flags(layout);
    if (layout->bindingCount > VRS_LIMIT_BINDINGS)
        return vrs_fail_in(error, object->place, "has more than %d bindings", VRS_LIMIT_BINDINGS);
    if (flags && flags->bindingCount && (flags->bindingCount != layout->bindingCount || !flags->pBindingFlags))
        return vrs_fail_in(error, object->place, "pBindingFlags needs one item for each binding");
    uint64_t descriptors = 0;
    for (uint32_t i = 0; i < layout->bindingCount; i++) {
        if (!check_binding(layout, &layout->pBindings[i], VRS_AT_ITEM(object->place, "pBindings", i), error))
            return false;
        descriptors += layout->pBindings[i].descriptorCount;
    }
    return descriptors <= VRS_LIMIT_DESCRIPTORS ||
           vrs_fail_in(error, object->place, "has more than %d descriptors", VRS_LIMIT_DESCRIPTORS);
}

bool vrs_check_pipeline_layout(VrsObject *object, VrsError *error) {
    const VkPipelineLayoutCreateInfo *layout = object->pipeline_layout;
    if (layout->setLayoutCount > VRS_LIMIT_SETS)
        return vrs_fail_in(error, object->place, "has more than %d sets", VRS_LIMIT_SETS);
    for (uint32_t i = 0; i < layout->pushConstantRangeCount; i++) {
        const VkPushConstantRange *range = &layout->pPushConstantRanges[i];
        if (!range->size || (range->size | range->offset) % sizeof(uint32_t) ||
            !vrs_range_fits(range->offset, range->size, VRS_LIMIT_PUSH_CONSTANT_BYTES))
            return vrs_fail_in(error, VRS_AT_ITEM(object->place, "pPushConstantRanges", i),
                               "must be whole words within %d bytes", VRS_LIMIT_PUSH_CONSTANT_BYTES);
    }
    return true;
}

static bool check_image_info(const VkDescriptorImageInfo *info, VkDescriptorType type,
                             const VkDescriptorSetLayoutBinding *binding, const VrsPlace *place, VrsError *error) {
    const bool samples = type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (samples && !info->sampler && !binding->pImmutableSamplers)
        return vrs_fail_in(error, place, "needs a \"sampler\"");
    if (type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT && !info->imageView)
        return vrs_fail_in(error, place, "needs an \"imageView\"");
    return !info->imageView ||
           __builtin_popcount(VRS_OBJECT(info->imageView)->view->subresourceRange.aspectMask) == 1 ||
           vrs_fail_in(error, place, "a shader reads either depth or stencil: give the view one aspectMask");
}

static bool check_payload(const VkWriteDescriptorSet *write, const VkDescriptorSetLayoutBinding *binding,
                          const VrsPlace *place, VrsError *error) {
    const VrsDescriptorClass payload = vrs_descriptor_class(write->descriptorType);
    const VkWriteDescriptorSetInlineUniformBlock *block = VRS_FIND(write, WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
    static const char *const members[] = {
        [VRS_DESCRIPTOR_IMAGE] = "pImageInfo",
        [VRS_DESCRIPTOR_BUFFER] = "pBufferInfo",
        [VRS_DESCRIPTOR_TEXEL_BUFFER] = "pTexelBufferView",
        [VRS_DESCRIPTOR_INLINE] = "VkWriteDescriptorSetInlineUniformBlock",
    };
    if (!write->pImageInfo == (payload == VRS_DESCRIPTOR_IMAGE) ||
        !write->pBufferInfo == (payload == VRS_DESCRIPTOR_BUFFER) ||
        !write->pTexelBufferView == (payload == VRS_DESCRIPTOR_TEXEL_BUFFER) ||
        !block == (payload == VRS_DESCRIPTOR_INLINE))
        return vrs_fail_in(error, place, "a write of %s takes %s and nothing else", type_name(write->descriptorType),
                           members[payload]);
    if (block)
        ((VkWriteDescriptorSet *)write)->descriptorCount = block->dataSize;
    for (uint32_t i = 0; write->pImageInfo && i < write->descriptorCount; i++)
        if (!check_image_info(&write->pImageInfo[i], write->descriptorType, binding,
                              VRS_AT_ITEM(place, "pImageInfo", i), error))
            return false;
    for (uint32_t i = 0; write->pBufferInfo && i < write->descriptorCount; i++) {
        const VkDescriptorBufferInfo *info = &write->pBufferInfo[i];
        if (!vrs_check_buffer_range(info->buffer, info->offset, info->range, VRS_AT_ITEM(place, "pBufferInfo", i),
                                    error))
            return false;
    }
    return true;
}

static bool check_write(const VkWriteDescriptorSet *write, const VkDescriptorSetLayoutCreateInfo *layout,
                        uint32_t variable_count, const VrsPlace *place, VrsError *error) {
    const VkDescriptorSetLayoutBinding *binding = vrs_find_set_binding(layout, write->dstBinding);
    if (!binding)
        return vrs_fail_in(error, place, "the layout has no binding %u", write->dstBinding);
    if (!can_hold(types_of(layout, binding), write->descriptorType))
        return vrs_fail_in(error, VRS_AT_KEY(place, "descriptorType"), "is %s, but binding %u of the layout is %s%s",
                           type_name(write->descriptorType), write->dstBinding, type_name(binding->descriptorType),
                           binding->descriptorType == VK_DESCRIPTOR_TYPE_MUTABLE_EXT ? " with other types" : "");
    const uint32_t count = has_variable_count(layout, binding) ? variable_count : binding->descriptorCount;
    return check_payload(write, binding, place, error) &&
           (vrs_range_fits(write->dstArrayElement, write->descriptorCount, count) ||
            vrs_fail_in(error, place, "reaches past the %u descriptors of binding %u", count, write->dstBinding));
}

static bool check_set(const VrsObject *object, VrsError *error) {
    const VrsSceneDescriptorSet *set = object->descriptor_set;
    if (!set->layout || is_pushed(VRS_OBJECT(set->layout)->set_layout))
        return vrs_fail_in(error, object->place, "a descriptor set needs a \"layout\", without PUSH_DESCRIPTOR");
    const VkDescriptorSetLayoutCreateInfo *layout = VRS_OBJECT(set->layout)->set_layout;
    for (uint32_t i = 0; i < layout->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &layout->pBindings[i];
        if (has_variable_count(layout, binding) && set->variable_descriptor_count > binding->descriptorCount)
            return vrs_fail_in(error, object->place, "variableDescriptorCount is above the layout's %u",
                               binding->descriptorCount);
    }
    for (uint32_t i = 0; i < set->write_count; i++)
        if (!check_write(&set->writes[i], layout, set->variable_descriptor_count,
                         VRS_AT_ITEM(object->place, "writes", i), error))
            return false;
    return true;
}

bool vrs_read_descriptor_set(VrsLoader *loader, const json_t *json, VrsObject *object) {
    static const char *const keys[] = {"layout", "variableDescriptorCount", "writes", NULL};
    VrsJsonReader *reader = &loader->reader;
    const VrsPlace *place = object->place;
    const json_t *writes = json_object_get(json, "writes");
    VrsSceneDescriptorSet *set = object->descriptor_set = vrs_reader_alloc(reader, 1, sizeof *set);
    if (!set || !vrs_check_keys(reader, json, place, NULL, keys) ||
        !vrs_read_key(reader, VRS_AS(HANDLE, uint64_t, .object_type = VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT), json,
                      "layout", place, &set->layout) ||
        !vrs_read_key(reader, VRS_AS(UNSIGNED, uint32_t), json, "variableDescriptorCount", place,
                      &set->variable_descriptor_count) ||
        !(set->writes =
              vrs_read_list(reader, writes, VRS_AT_KEY(place, "writes"), sizeof *set->writes, &set->write_count)))
        return false;
    for (uint32_t i = 0; i < set->write_count; i++)
        if (!vrs_read_struct(reader, &vrs_type_VkWriteDescriptorSet, json_array_get(writes, i),
                             VRS_AT_ITEM(place, "writes", i), NULL, &set->writes[i]))
            return false;
    return check_set(object, reader->error);
}

/* The buffer or image that a descriptor lets a shader change, if any. */
static VrsObject *storage_of(const VkWriteDescriptorSet *write, uint32_t i) {
    const VkDescriptorType type = write->descriptorType;
    /* check_payload has seen to the array that goes with the type. */
    VRS_ASSERT(i < write->descriptorCount &&
               (vrs_descriptor_class(type) != VRS_DESCRIPTOR_BUFFER || write->pBufferInfo));
    if (type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)
        return VRS_OBJECT(write->pBufferInfo[i].buffer);
    if (type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER && write->pTexelBufferView[i])
        return VRS_OBJECT(VRS_OBJECT(write->pTexelBufferView[i])->buffer_view->buffer);
    if (type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && write->pImageInfo && write->pImageInfo[i].imageView)
        return VRS_OBJECT(VRS_OBJECT(write->pImageInfo[i].imageView)->view->image);
    return NULL;
}

static VkImageUsageFlagBits image_usage_of(VkDescriptorType type) {
    if (type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
        return VK_IMAGE_USAGE_STORAGE_BIT;
    return type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                                       : VK_IMAGE_USAGE_SAMPLED_BIT;
}

static bool use_write(const VkWriteDescriptorSet *write, const VrsPlace *place, bool *has_storage,
                      bool *has_shared_storage, VrsError *error) {
    for (uint32_t i = 0; i < write->descriptorCount; i++) {
        VkImageView view = write->pImageInfo ? write->pImageInfo[i].imageView : VK_NULL_HANDLE;
        if (view && !vrs_use_image(view, image_usage_of(write->descriptorType), place, error))
            return false;
        VrsObject *storage = storage_of(write, i);
        if (storage) {
            *has_storage = storage->is_written = true;
            *has_shared_storage |= storage->is_shared;
        }
    }
    return true;
}

static bool use_set(VrsScenePass *pass, const VrsObject *object, VrsError *error) {
    VrsSceneDescriptorSet *set = object->descriptor_set;
    for (uint32_t i = 0; !set->is_bound && i < set->write_count; i++)
        if (!use_write(&set->writes[i], VRS_AT_ITEM(object->place, "writes", i), &set->has_storage,
                       &set->has_shared_storage, error))
            return false;
    set->is_bound = true;
    pass->accumulates |= set->has_storage;
    pass->writes_shared |= set->has_shared_storage;
    return true;
}

static bool have_same_bindings(const VkDescriptorSetLayoutCreateInfo *a, const VkDescriptorSetLayoutCreateInfo *b) {
    for (uint32_t i = 0; a != b && i < a->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *ours = &a->pBindings[i], *theirs = vrs_find_set_binding(b, ours->binding);
        if (!theirs || theirs->descriptorType != ours->descriptorType ||
            theirs->descriptorCount != ours->descriptorCount)
            return false;
    }
    return a->bindingCount == b->bindingCount && is_pushed(a) == is_pushed(b);
}

bool vrs_check_bound_sets(VrsScenePass *pass, const VrsCommand *command, VrsError *error) {
    const VrsCmdBindDescriptorSets *bind = command->arguments;
    const VkPipelineLayoutCreateInfo *layouts = VRS_OBJECT(bind->layout)->pipeline_layout;
    if (!vrs_range_fits(bind->firstSet, bind->descriptorSetCount, layouts->setLayoutCount))
        return vrs_fail_in(error, command->place, "the pipeline layout has only %u sets", layouts->setLayoutCount);
    uint32_t dynamic_count = 0;
    for (uint32_t i = 0; i < bind->descriptorSetCount; i++) {
        const VrsObject *set = VRS_OBJECT(bind->pDescriptorSets[i]);
        const VkDescriptorSetLayoutCreateInfo *layout = VRS_OBJECT(set->descriptor_set->layout)->set_layout;
        if (!have_same_bindings(layout, VRS_OBJECT(layouts->pSetLayouts[bind->firstSet + i])->set_layout))
            return vrs_fail_in(error, VRS_AT_ITEM(command->place, "pDescriptorSets", i),
                               "has other bindings than set %u of the pipeline layout", bind->firstSet + i);
        for (uint32_t b = 0; b < layout->bindingCount; b++)
            dynamic_count += vrs_descriptor_is_dynamic(layout->pBindings[b].descriptorType)
                                 ? layout->pBindings[b].descriptorCount
                                 : 0;
        if (!use_set(pass, set, error))
            return false;
    }
    return dynamic_count == bind->dynamicOffsetCount ||
           vrs_fail_in(error, command->place, "these sets need %u pDynamicOffsets", dynamic_count);
}

bool vrs_check_pushed_set(VrsScenePass *pass, const VrsCommand *command, VrsError *error) {
    const VrsCmdPushDescriptorSetKHR *push = command->arguments;
    const VkPipelineLayoutCreateInfo *layouts = VRS_OBJECT(push->layout)->pipeline_layout;
    if (push->set >= layouts->setLayoutCount || !is_pushed(VRS_OBJECT(layouts->pSetLayouts[push->set])->set_layout))
        return vrs_fail_in(error, command->place, "set %u of the pipeline layout is no PUSH_DESCRIPTOR set", push->set);
    for (uint32_t i = 0; i < push->descriptorWriteCount; i++) {
        const VkWriteDescriptorSet *write = &push->pDescriptorWrites[i];
        const VrsPlace *place = VRS_AT_ITEM(command->place, "pDescriptorWrites", i);
        if (!check_write(write, VRS_OBJECT(layouts->pSetLayouts[push->set])->set_layout, 0, place, error) ||
            !use_write(write, place, &pass->accumulates, &pass->writes_shared, error))
            return false;
    }
    return true;
}
