/* The scene's objects on the device. */
#include "base/stages.h"
#include "player/player.h"
#include "schema/copy.h"

typedef struct Translation {
    VrsPlayer *player;
    VrsError *error;
} Translation;

static bool translate_element(void *context, const VrsMember *member, void *element) {
    const Translation *translation = context;
    if (member->enum_type == &vrs_enum_VkImageLayout)
        vrs_element_store(member, element, VK_IMAGE_LAYOUT_GENERAL);
    const VrsObject *object = member->kind == VRS_MEMBER_HANDLE ? VRS_OBJECT(vrs_element_load(member, element)) : NULL;
    if (!object)
        return true;
    if (!vrs_realize(translation->player, object, translation->error))
        return false;
    vrs_element_store(member, element, translation->player->objects[object->index].handle);
    return true;
}

bool vrs_translate(VrsPlayer *player, const VrsStructType *type, void *copy, VrsError *error) {
    return vrs_struct_visit(type, copy, translate_element, &(Translation){player, error});
}

static bool check_chain(const VrsPlayerDevice *device, const void *parent, VrsError *error) {
    for (const VkBaseInStructure *next = parent; next; next = next->pNext) {
        const char *missing = vrs_missing_extension(&device->enabled, next->sType);
        if (missing)
            return vrs_fail(error, "needs %s, which %s lacks", missing, device->properties.deviceName);
    }
    return true;
}

static bool check_graphics_support(const VrsPlayer *player, const VkGraphicsPipelineCreateInfo *info, VrsError *error) {
    const VrsPlayerDevice *device = &player->device;
    const VkPipelineVertexInputStateCreateInfo *input = info->pVertexInputState;
    for (uint32_t i = 0; i < input->vertexAttributeDescriptionCount; i++) {
        const VkFormat format = input->pVertexAttributeDescriptions[i].format;
        if (!(vrs_device_format(player, format).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT))
            return vrs_fail(error, "%s does not support %s vertices", device->properties.deviceName,
                            vrs_enum_name(&vrs_enum_VkFormat, format));
    }
    const VkPhysicalDeviceFeatures *features = &device->enabled.features->features;
    VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    if (features->geometryShader)
        stages |= VK_SHADER_STAGE_GEOMETRY_BIT;
    if (features->tessellationShader)
        stages |= VRS_TESSELLATION_STAGES;
    if (device->enabled.mesh.meshShader)
        stages |= VRS_MESH_STAGES;
    for (uint32_t i = 0; i < info->stageCount; i++)
        if (!(info->pStages[i].stage & stages))
            return vrs_fail(error, "%s does not support the %s stage here", device->properties.deviceName,
                            vrs_enum_name(&vrs_enum_VkShaderStageFlagBits, info->pStages[i].stage));
    return check_chain(device, input, error) && check_chain(device, info->pViewportState, error) &&
           check_chain(device, info->pRasterizationState, error) &&
           check_chain(device, info->pMultisampleState, error) && check_chain(device, info->pColorBlendState, error);
}

static bool check_layout_limits(const VrsPlayerDevice *device, const VkPipelineLayoutCreateInfo *info,
                                VrsError *error) {
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    bool fits = info->setLayoutCount <= limits->maxBoundDescriptorSets;
    for (uint32_t i = 0; i < info->pushConstantRangeCount; i++)
        fits &= info->pPushConstantRanges[i].offset + info->pPushConstantRanges[i].size <= limits->maxPushConstantsSize;
    return fits ||
           vrs_fail(error, "%s allows at most %u sets and %u bytes of push constants", device->properties.deviceName,
                    limits->maxBoundDescriptorSets, limits->maxPushConstantsSize);
}

static bool check_format(const VrsPlayer *player, VkFormat format, bool in_buffer, VrsError *error) {
    const VkFormatProperties properties = vrs_device_format(player, format);
    const VkFormatFeatureFlags features = in_buffer
                                              ? properties.bufferFeatures & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT
                                              : properties.optimalTilingFeatures;
    return features || vrs_fail(error, "%s does not support %s here", player->device.properties.deviceName,
                                vrs_enum_name(&vrs_enum_VkFormat, format));
}

static bool check_support(const VrsPlayer *player, const VrsObject *object, VrsError *error) {
    switch (object->type) {
    case VK_OBJECT_TYPE_IMAGE_VIEW: return check_format(player, object->view->format, false, error);
    case VK_OBJECT_TYPE_BUFFER_VIEW: return check_format(player, object->buffer_view->format, true, error);
    case VK_OBJECT_TYPE_SAMPLER: return check_chain(&player->device, object->sampler, error);
    case VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT: return check_chain(&player->device, object->set_layout, error);
    case VK_OBJECT_TYPE_PIPELINE_LAYOUT: return check_layout_limits(&player->device, object->pipeline_layout, error);
    case VK_OBJECT_TYPE_RENDER_PASS:
        for (uint32_t i = 0; i < object->render_pass->attachmentCount; i++)
            if (!check_format(player, object->render_pass->pAttachments[i].format, false, error))
                return false;
        return true;
    default:
        return object->info_type != &vrs_type_VkGraphicsPipelineCreateInfo ||
               check_graphics_support(player, object->graphics, error);
    }
}

static VkResult call_create(const VrsPlayerDevice *device, const VrsObject *object, const void *info, void *handle) {
    VkDevice vk = device->handle;
    switch (object->type) {
    case VK_OBJECT_TYPE_IMAGE_VIEW: return device->CreateImageView(vk, info, NULL, handle);
    case VK_OBJECT_TYPE_BUFFER_VIEW: return device->CreateBufferView(vk, info, NULL, handle);
    case VK_OBJECT_TYPE_SAMPLER: return device->CreateSampler(vk, info, NULL, handle);
    case VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT: return device->CreateDescriptorSetLayout(vk, info, NULL, handle);
    case VK_OBJECT_TYPE_PIPELINE_LAYOUT: return device->CreatePipelineLayout(vk, info, NULL, handle);
    case VK_OBJECT_TYPE_RENDER_PASS: return device->CreateRenderPass2(vk, info, NULL, handle);
    case VK_OBJECT_TYPE_FRAMEBUFFER: return device->CreateFramebuffer(vk, info, NULL, handle);
    default:
        return object->info_type == &vrs_type_VkComputePipelineCreateInfo
                   ? device->CreateComputePipelines(vk, VK_NULL_HANDLE, 1, info, NULL, handle)
                   : device->CreateGraphicsPipelines(vk, VK_NULL_HANDLE, 1, info, NULL, handle);
    }
}

static bool create_from_info(VrsPlayer *player, const VrsObject *object, VrsArena *scratch, VrsError *error) {
    if (!check_support(player, object, error))
        return vrs_blame(error, object->place);
    void *info = vrs_struct_copy(scratch, object->info_type, object->info, NULL);
    if (!info || !vrs_adapt_info(player, scratch, object->info_type, info))
        return vrs_fail_memory(error);
    if (!vrs_translate(player, object->info_type, info, error) ||
        (object->info_type == &vrs_type_VkGraphicsPipelineCreateInfo &&
         !vrs_check_primitive_rate(player, object, error)))
        return false;
    uint64_t handle = 0;
    if (!vrs_device_check(&player->device, call_create(&player->device, object, info, &handle), "create it", error))
        return vrs_blame(error, object->place);
    player->objects[object->index].handle = handle;
    return true;
}

/* Each set has a pool of its own, which holds just that set. */
static VkResult create_pool(const VrsPlayerDevice *device, const VkDescriptorSetLayoutCreateInfo *layout,
                            VkDescriptorPoolSize *sizes, VkDescriptorPool *pool) {
    VkDescriptorPoolInlineUniformBlockCreateInfo blocks = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO};
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, &blocks, .maxSets = 1,
                                       .pPoolSizes = sizes};
    if (layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT)
        info.flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
    for (uint32_t i = 0; i < layout->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &layout->pBindings[i];
        blocks.maxInlineUniformBlockBindings += binding->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
        if (binding->descriptorCount)
            sizes[info.poolSizeCount++] = (VkDescriptorPoolSize){binding->descriptorType, binding->descriptorCount};
    }
    return device->CreateDescriptorPool(device->handle, &info, NULL, pool);
}

static bool allocate_set(VrsPlayer *player, const VrsObject *object, VrsArena *scratch, VkDescriptorSet *set,
                         VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    const VrsObject *layout = VRS_OBJECT(object->descriptor_set->layout);
    VkDescriptorPoolSize *sizes = vrs_arena_alloc(scratch, layout->set_layout->bindingCount, sizeof *sizes);
    if (!sizes)
        return vrs_fail_memory(error);
    if (!vrs_realize(player, layout, error))
        return false;
    const VkDescriptorSetVariableDescriptorCountAllocateInfo variable = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, .descriptorSetCount = 1,
        .pDescriptorCounts = &object->descriptor_set->variable_descriptor_count};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, &variable,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = (VkDescriptorSetLayout *)&player->objects[layout->index].handle};
    VkResult result = create_pool(device, layout->set_layout, sizes, &info.descriptorPool);
    if (result == VK_SUCCESS) {
        player->objects[object->index].pool = info.descriptorPool;
        result = device->AllocateDescriptorSets(device->handle, &info, set);
    }
    return vrs_device_check(device, result, "allocate the set", error) || vrs_blame(error, object->place);
}

static bool create_descriptor_set(VrsPlayer *player, const VrsObject *object, VrsArena *scratch, VrsError *error) {
    VkDescriptorSet set = VK_NULL_HANDLE;
    if (!allocate_set(player, object, scratch, &set, error))
        return false;
    for (uint32_t i = 0; i < object->descriptor_set->write_count; i++) {
        const VrsStructType *type = &vrs_type_VkWriteDescriptorSet;
        VkWriteDescriptorSet *write = vrs_struct_copy(scratch, type, &object->descriptor_set->writes[i], NULL);
        if (!write)
            return vrs_fail_memory(error);
        if (!vrs_translate(player, type, write, error))
            return false;
        write->dstSet = set;
        player->device.UpdateDescriptorSets(player->device.handle, 1, write, 0, NULL);
    }
    player->objects[object->index].handle = (uint64_t)set;
    return true;
}

static bool create(VrsPlayer *player, const VrsObject *object, VrsArena *scratch, VrsError *error) {
    switch (object->type) {
    case VK_OBJECT_TYPE_BUFFER: return vrs_create_buffer(player, object, error);
    case VK_OBJECT_TYPE_IMAGE: return vrs_create_image(player, object, error);
    case VK_OBJECT_TYPE_SHADER_MODULE: return vrs_create_shader(player, object, error);
    case VK_OBJECT_TYPE_DESCRIPTOR_SET: return create_descriptor_set(player, object, scratch, error);
    default: return create_from_info(player, object, scratch, error);
    }
}

static void call_destroy(const VrsPlayerDevice *device, VkObjectType type, uint64_t handle) {
    VkDevice vk = device->handle;
    switch (type) {
    case VK_OBJECT_TYPE_IMAGE: device->DestroyImage(vk, (VkImage)handle, NULL); break;
    case VK_OBJECT_TYPE_SHADER_MODULE: device->DestroyShaderModule(vk, (VkShaderModule)handle, NULL); break;
    case VK_OBJECT_TYPE_IMAGE_VIEW: device->DestroyImageView(vk, (VkImageView)handle, NULL); break;
    case VK_OBJECT_TYPE_BUFFER_VIEW: device->DestroyBufferView(vk, (VkBufferView)handle, NULL); break;
    case VK_OBJECT_TYPE_SAMPLER: device->DestroySampler(vk, (VkSampler)handle, NULL); break;
    case VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT:
        device->DestroyDescriptorSetLayout(vk, (VkDescriptorSetLayout)handle, NULL);
        break;
    case VK_OBJECT_TYPE_PIPELINE_LAYOUT: device->DestroyPipelineLayout(vk, (VkPipelineLayout)handle, NULL); break;
    case VK_OBJECT_TYPE_RENDER_PASS: device->DestroyRenderPass(vk, (VkRenderPass)handle, NULL); break;
    case VK_OBJECT_TYPE_FRAMEBUFFER: device->DestroyFramebuffer(vk, (VkFramebuffer)handle, NULL); break;
    case VK_OBJECT_TYPE_PIPELINE: device->DestroyPipeline(vk, (VkPipeline)handle, NULL); break;
    default: break; /* a buffer goes with its allocation, and a set with its pool */
    }
}

void vrs_destroy_live_object(VrsPlayerDevice *device, VkObjectType type, VrsLiveObject *live) {
    if (live->is_borrowed)
        *live = (VrsLiveObject){0};
    if (live->handle)
        call_destroy(device, type, live->handle);
    if (live->pool)
        device->DestroyDescriptorPool(device->handle, live->pool, NULL);
    vrs_free_allocation(device, &live->allocation);
    vrs_free_allocation(device, &live->initial);
    *live = (VrsLiveObject){0};
}

static void destroy(VrsPlayer *player, const VrsObject *object) {
    vrs_destroy_live_object(&player->device, object->type, &player->objects[object->index]);
}

bool vrs_realize(VrsPlayer *player, const VrsObject *object, VrsError *error) {
    VRS_ASSERT(object->index < player->scene->object_count);
    if (player->objects[object->index].handle)
        return true;
    VrsArena scratch = {0};
    const bool is_created = vrs_check_object_usage(player, object, error) && create(player, object, &scratch, error);
    vrs_arena_free(&scratch);
    VRS_ASSERT(!is_created || player->objects[object->index].handle);
    if (!is_created)
        destroy(player, object);
    return is_created;
}

void vrs_destroy_objects(VrsPlayer *player, const VrsObject *objects) {
    for (const VrsObject *object = objects; object; object = object->next)
        destroy(player, object);
}
