#include "capture/objects/shader_objects.h"

#include "capture/objects/pipeline_layouts.h"

#include <string.h>

static const char *find_problem(const VkShaderCreateInfoEXT *info) {
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT)
        return "it was made from a driver's binary; clear the program's cache of those";
    return info->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT ? VRS_DESCRIPTOR_HEAPS : NULL;
}

static void describe_shader(VrsLayerDevice *device, VrsTracked *object, const VkShaderCreateInfoEXT *info) {
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, info->pNext,
                                             .stage = info->stage, .pName = info->pName, info->pSpecializationInfo};
    if (info->flags & VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT)
        stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
    if (info->flags & VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT)
        stage.flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    VkPipelineShaderStageCreateInfo *copy =
        vrs_describe(device, object, &vrs_type_VkPipelineShaderStageCreateInfo, &stage);
    if (copy)
        copy->module = (VkShaderModule)(uintptr_t)object;
    VrsTracked *layout = vrs_make_up(object, VK_OBJECT_TYPE_PIPELINE_LAYOUT, 0);
    if (!layout)
        object->problem = VRS_OUT_OF_MEMORY;
    vrs_describe_pipeline_layout(
        device, layout,
        &(VkPipelineLayoutCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, info->setLayoutCount,
                                      info->pSetLayouts, info->pushConstantRangeCount, info->pPushConstantRanges});
    VrsShaderObject *shader = object->detail;
    shader->layout = (VkPipelineLayout)(uintptr_t)layout;
    shader->flags = vrs_shader_object_flags(info->flags);
}

static void track_shader(VrsLayerDevice *device, VkShaderEXT handle, const VkShaderCreateInfoEXT *info) {
    VrsTracked *object = vrs_track(device, VK_OBJECT_TYPE_SHADER_EXT, VRS_HANDLE_BITS(handle), sizeof(VrsShaderObject));
    if (!object)
        return;
    VrsShaderObject *shader = object->detail;
    object->problem = find_problem(info);
    if (info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
        vrs_keep_code(object, info->pCode, info->codeSize);
    vrs_add_code_traits(&shader->code, &shader->traits);
    if (!object->problem)
        describe_shader(device, object, info);
}

static VkResult create_shaders(VkDevice handle, uint32_t count, const VkShaderCreateInfoEXT *infos,
                               const VkAllocationCallbacks *allocator, VkShaderEXT *shaders) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateShadersEXT(handle, count, infos, allocator, shaders);
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < count; i++)
        if (shaders[i])
            track_shader(device, shaders[i], &infos[i]);
    pthread_mutex_unlock(&device->lock);
    return result;
}

typedef struct Joined {
    VrsPipelineTraits traits;
    VkGraphicsPipelineCreateInfo graphics;
    VkComputePipelineCreateInfo compute;
    VkPipelineShaderStageCreateInfo stages[VRS_STAGE_COUNT];
} Joined;

VrsTracked *vrs_join_shader_objects(VrsTracked *holder, VrsTracked *const shaders[VRS_STAGE_COUNT]) {
    VrsTracked *pipeline = vrs_make_up(holder, VK_OBJECT_TYPE_PIPELINE, sizeof(Joined));
    if (!pipeline)
        return NULL;
    Joined *joined = pipeline->detail;
    VkGraphicsPipelineCreateInfo *info = &joined->graphics;
    *info = (VkGraphicsPipelineCreateInfo){VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pStages = joined->stages};
    const char *name = NULL;
    for (int i = 0; i < VRS_STAGE_COUNT; i++) {
        const VrsShaderObject *shader = shaders[i] ? shaders[i]->detail : NULL;
        if (!shader)
            continue;
        joined->stages[info->stageCount++] = *(const VkPipelineShaderStageCreateInfo *)shaders[i]->info;
        joined->traits.uses_addresses |= shader->traits.uses_addresses;
        name = shaders[i]->name ? shaders[i]->name : name;
        if (!vrs_join_layouts(pipeline, &info->layout, shader->layout))
            return NULL;
    }
    joined->compute = (VkComputePipelineCreateInfo){VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                                    .stage = joined->stages[0], info->layout};
    const bool is_compute = joined->stages[0].stage == VK_SHADER_STAGE_COMPUTE_BIT;
    pipeline->info_type = is_compute ? &vrs_type_VkComputePipelineCreateInfo : &vrs_type_VkGraphicsPipelineCreateInfo;
    pipeline->info = is_compute ? (void *)&joined->compute : info;
    return !name || (pipeline->name = strdup(name)) ? pipeline : NULL;
}

VRS_DESTROY_HOOK(destroy_shader, ShaderEXT, SHADER_EXT)

const VrsHook vrs_shader_object_hooks[] = {
    VRS_HOOK(CreateShadersEXT, create_shaders),
    VRS_HOOK(DestroyShaderEXT, destroy_shader),
    {0},
};
