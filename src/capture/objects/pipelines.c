#include "capture/objects/pipelines.h"

#include "base/stages.h"

/* Other flags concern compilation. */
#define SCENE_PIPELINE_FLAGS                                                                                           \
    (VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR |                                           \
     VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT)

static VrsTracked *track_shader(VrsLayerDevice *device, uint64_t handle, const VkShaderModuleCreateInfo *info) {
    VrsTracked *shader = vrs_track(device, VK_OBJECT_TYPE_SHADER_MODULE, handle, sizeof(VrsSpirv));
    if (!shader)
        return NULL;
    VrsSpirv *code = shader->detail;
    code->words = vrs_arena_copy(&shader->arena, info->pCode, info->codeSize);
    if (code->words)
        code->count = info->codeSize / sizeof *code->words;
    else
        shader->problem = VRS_OUT_OF_MEMORY;
    return shader;
}

static VkResult create_shader_module(VkDevice handle, const VkShaderModuleCreateInfo *info,
                                     const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateShaderModule(handle, info, allocator, module);
    if (result == VK_SUCCESS) {
        pthread_mutex_lock(&device->lock);
        track_shader(device, VRS_HANDLE_BITS(*module), info);
        pthread_mutex_unlock(&device->lock);
    }
    return result;
}

static void finish_layout(VrsLayerDevice *device, VrsTracked *layout) {
    device->next.DestroyPipelineLayout(device->handle, (VkPipelineLayout)layout->handle, NULL);
}

/* A program may destroy a layout once it has recorded its commands, but the layer may yet record them again. So the
 * driver's object lasts as long as its description, and does without the program's allocator. */
static VkResult create_pipeline_layout(VkDevice handle, const VkPipelineLayoutCreateInfo *info,
                                       const VkAllocationCallbacks *allocator, VkPipelineLayout *layout) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreatePipelineLayout(handle, info, NULL, layout);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_track(device, VK_OBJECT_TYPE_PIPELINE_LAYOUT, VRS_HANDLE_BITS(*layout), 0);
    vrs_describe(device, object, &vrs_type_VkPipelineLayoutCreateInfo, info);
    const bool is_tracked = VRS_LOOK_UP(device, PIPELINE_LAYOUT, *layout);
    if (object)
        object->finish = finish_layout;
    else /* a handle that is tracked already needs no second reference in the driver */
        device->next.DestroyPipelineLayout(handle, *layout, NULL);
    pthread_mutex_unlock(&device->lock);
    return is_tracked ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy_pipeline_layout(VkDevice handle, VkPipelineLayout layout, const VkAllocationCallbacks *allocator) {
    vrs_forget(vrs_layer_device(handle), VK_OBJECT_TYPE_PIPELINE_LAYOUT, VRS_HANDLE_BITS(layout));
}

static VrsSubpassTargets subpass_targets(const VrsLayerDevice *device, const VkGraphicsPipelineCreateInfo *info) {
    const VrsTracked *pass = VRS_LOOK_UP(device, RENDER_PASS, info->renderPass);
    const VkRenderPassCreateInfo2 *described = pass ? pass->info : NULL;
    return described ? vrs_subpass_targets(&described->pSubpasses[info->subpass]) : (VrsSubpassTargets){0};
}

static const char DESCRIPTOR_BUFFERS[] = "it uses descriptor buffers";
static const char NO_CODE[] = "it has a shader's identifier in place of its code";

static bool lacks_code(const VkPipelineShaderStageCreateInfo *stage) {
    return !stage->module && !VRS_FIND(stage, SHADER_MODULE_CREATE_INFO);
}

static const char *find_problem(const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineLibraryCreateInfoKHR *libraries = VRS_FIND(info, PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (vrs_pipeline_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR || (libraries && libraries->libraryCount))
        return "it is made of pipeline libraries";
    if (vrs_pipeline_flags(info) & VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT)
        return DESCRIPTOR_BUFFERS;
    for (uint32_t i = 0; i < info->stageCount; i++) {
        if (i >= VRS_STAGE_COUNT || info->pStages[i].stage & ~VRS_GRAPHICS_STAGES)
            return "it has a shader stage that a scene cannot hold";
        if (lacks_code(&info->pStages[i]))
            return NO_CODE;
    }
    return NULL;
}

static void add_shader_traits(const VrsLayerDevice *device, const VkPipelineShaderStageCreateInfo *stage,
                              VrsPipelineTraits *traits) {
    const VrsTracked *shader = VRS_LOOK_UP(device, SHADER_MODULE, stage->module);
    if (!shader)
        return;
    if (vrs_spirv_has_capability(shader->detail, SpvCapabilityFragmentShadingRateKHR))
        traits->rate_use = VRS_HAS_RATE;
    traits->uses_addresses |= vrs_spirv_has_capability(shader->detail, SpvCapabilityPhysicalStorageBufferAddresses);
}

VrsRateUse vrs_rate_use(VkExtent2D size, VkFragmentShadingRateNV rate,
                        const VkFragmentShadingRateCombinerOpKHR operations[2]) {
    if (!vrs_size_uses_rate(size, operations) && !vrs_enum_uses_rate(rate, operations))
        return 0;
    const bool is_supersampled = rate >= VK_FRAGMENT_SHADING_RATE_2_INVOCATIONS_PER_PIXEL_NV;
    bool is_left = size.width > 1 || size.height > 1 || rate != VK_FRAGMENT_SHADING_RATE_1_INVOCATION_PER_PIXEL_NV;
    for (size_t i = 0; i < 2; i++)
        is_left &= operations[i] != VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR &&
                   (operations[i] != VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MIN_KHR || is_supersampled);
    return is_left ? VRS_HAS_RATE : VRS_NAMES_RATE;
}

/* These decide whether a pass is chosen, so they are found even for a pipeline that a scene cannot hold. */
static void find_rate_traits(const VrsLayerDevice *device, const VkGraphicsPipelineCreateInfo *info,
                             VrsPipelineTraits *traits) {
    traits->has_dynamic_rate = vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
    const VrsPipelineRateState rate = vrs_pipeline_rate(info);
    if (!traits->has_dynamic_rate)
        traits->rate_use = vrs_rate_use(rate.size, rate.nv_rate, rate.combiners);
    for (uint32_t i = 0; info->pStages && i < info->stageCount; i++)
        add_shader_traits(device, &info->pStages[i], traits);
    const VkPipelineLibraryCreateInfoKHR *libraries = VRS_FIND(info, PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) {
        const VrsTracked *library = VRS_LOOK_UP(device, PIPELINE, libraries->pLibraries[i]);
        if (library) {
            traits->rate_use |= ((const VrsPipelineTraits *)library->detail)->rate_use;
            traits->has_dynamic_rate |= ((const VrsPipelineTraits *)library->detail)->has_dynamic_rate;
        }
    }
}

/* Code that is chained to a stage becomes a module for the while, with the struct's address as its handle. Returns
 * that module, or NULL. */
static VrsTracked *adopt_code(VrsLayerDevice *device, VkPipelineShaderStageCreateInfo *stage,
                              VrsPipelineTraits *traits) {
    if (stage->module)
        return NULL;
    const VkShaderModuleCreateInfo *code = VRS_FIND(stage, SHADER_MODULE_CREATE_INFO);
    VrsTracked *module = track_shader(device, (uintptr_t)code, code);
    stage->module = (VkShaderModule)(uintptr_t)code;
    add_shader_traits(device, stage, traits);
    return module;
}

static void describe_pipeline(VrsLayerDevice *device, VrsTracked *pipeline, const VkGraphicsPipelineCreateInfo *info) {
    VrsPipelineInfo trimmed;
    vrs_trim_pipeline(&trimmed, info, subpass_targets(device, info));
    VkPipelineShaderStageCreateInfo stages[VRS_STAGE_COUNT];
    VrsTracked *chained_code[VRS_STAGE_COUNT] = {0};
    VrsPipelineTraits *traits = pipeline->detail;
    for (uint32_t i = 0; i < info->stageCount; i++) {
        stages[i] = info->pStages[i];
        chained_code[i] = adopt_code(device, &stages[i], traits);
    }
    trimmed.create.pStages = stages;
    trimmed.create.flags &= SCENE_PIPELINE_FLAGS;
    vrs_describe(device, pipeline, &vrs_type_VkGraphicsPipelineCreateInfo, &trimmed.create);
    traits->reads_vertices =
        trimmed.stages[VRS_STAGE_VERTEX] &&
        (!trimmed.create.pVertexInputState || info->pVertexInputState->vertexBindingDescriptionCount);
    for (uint32_t i = 0; i < VRS_STAGE_COUNT; i++)
        vrs_forget_tracked(device, chained_code[i]);
}

static void track_pipeline(VrsLayerDevice *device, VkPipeline handle, const VkGraphicsPipelineCreateInfo *info) {
    pthread_mutex_lock(&device->lock);
    VrsTracked *pipeline =
        vrs_track(device, VK_OBJECT_TYPE_PIPELINE, VRS_HANDLE_BITS(handle), sizeof(VrsPipelineTraits));
    if (pipeline) {
        find_rate_traits(device, info, pipeline->detail);
        pipeline->problem = find_problem(info);
        if (!pipeline->problem)
            describe_pipeline(device, pipeline, info);
    }
    pthread_mutex_unlock(&device->lock);
}

static VkResult create_graphics_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                          const VkGraphicsPipelineCreateInfo *infos,
                                          const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    for (uint32_t i = 0; i < count; i++)
        pipelines[i] = VK_NULL_HANDLE;
    const VkResult result = device->next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, pipelines);
    for (uint32_t i = 0; i < count; i++)
        if (pipelines[i])
            track_pipeline(device, pipelines[i], &infos[i]);
    return result;
}

static void track_compute_pipeline(VrsLayerDevice *device, VkPipeline handle, VkComputePipelineCreateInfo info) {
    VrsTracked *pipeline =
        vrs_track(device, VK_OBJECT_TYPE_PIPELINE, VRS_HANDLE_BITS(handle), sizeof(VrsPipelineTraits));
    if (!pipeline)
        return;
    if (info.flags & VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT)
        pipeline->problem = DESCRIPTOR_BUFFERS;
    if (lacks_code(&info.stage))
        pipeline->problem = NO_CODE;
    if (pipeline->problem)
        return;
    VrsTracked *chained_code = adopt_code(device, &info.stage, pipeline->detail);
    add_shader_traits(device, &info.stage, pipeline->detail);
    info.flags = 0;
    vrs_describe(device, pipeline, &vrs_type_VkComputePipelineCreateInfo, &info);
    vrs_forget_tracked(device, chained_code);
}

/* Only whole frames hold dispatches. */
static VkResult create_compute_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                         const VkComputePipelineCreateInfo *infos,
                                         const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    for (uint32_t i = 0; i < count; i++)
        pipelines[i] = VK_NULL_HANDLE;
    const VkResult result = device->next.CreateComputePipelines(handle, cache, count, infos, allocator, pipelines);
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < count; i++)
        if (pipelines[i] && device->settings->whole_frames)
            track_compute_pipeline(device, pipelines[i], infos[i]);
    pthread_mutex_unlock(&device->lock);
    return result;
}

static const VkComputePipelineCreateInfo *compute_info(const VrsTracked *pipeline) {
    return pipeline->info_type == &vrs_type_VkComputePipelineCreateInfo ? pipeline->info : NULL;
}

VkPipelineLayout vrs_layout_of(const VrsTracked *pipeline) {
    return compute_info(pipeline) ? compute_info(pipeline)->layout
                                  : ((const VkGraphicsPipelineCreateInfo *)pipeline->info)->layout;
}

bool vrs_list_pipeline_bindings(VrsTracked *pipeline) {
    const VkComputePipelineCreateInfo *compute = compute_info(pipeline);
    const VkGraphicsPipelineCreateInfo *info = pipeline->info;
    VrsPipelineTraits *traits = pipeline->detail;
    for (uint32_t i = 0; !traits->has_bindings && i < (compute ? 1 : info->stageCount); i++) {
        const VkPipelineShaderStageCreateInfo *stage = compute ? &compute->stage : &info->pStages[i];
        if (!vrs_spirv_list_bindings(VRS_TRACKED(stage->module)->detail, vrs_stage_names(stage->stage).model,
                                     stage->pName, &pipeline->arena, &traits->bindings))
            return false;
    }
    return traits->has_bindings = true;
}

VRS_DESTROY_HOOK(destroy_shader_module, ShaderModule, SHADER_MODULE)
VRS_DESTROY_HOOK(destroy_pipeline, Pipeline, PIPELINE)

const VrsHook vrs_pipeline_hooks[] = {
    VRS_HOOK(CreateShaderModule, create_shader_module),
    VRS_HOOK(DestroyShaderModule, destroy_shader_module),
    VRS_HOOK(CreatePipelineLayout, create_pipeline_layout),
    VRS_HOOK(DestroyPipelineLayout, destroy_pipeline_layout),
    VRS_HOOK(CreateGraphicsPipelines, create_graphics_pipelines),
    VRS_HOOK(CreateComputePipelines, create_compute_pipelines),
    VRS_HOOK(DestroyPipeline, destroy_pipeline),
    {0},
};
