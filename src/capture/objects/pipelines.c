#include "capture/objects/pipelines.h"

#include "base/stages.h"
#include "capture/objects/libraries.h"

/* Other flags concern compilation. */
#define SCENE_PIPELINE_FLAGS                                                                                           \
    (VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR |                                           \
     VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT)

void vrs_keep_code(VrsTracked *shader, const void *words, size_t bytes) {
    VrsSpirv *code = shader->detail;
    code->words = vrs_arena_copy(&shader->arena, words, bytes);
    if (code->words)
        code->count = bytes / sizeof *code->words;
    else
        shader->problem = VRS_OUT_OF_MEMORY;
}

static VrsTracked *track_shader(VrsLayerDevice *device, uint64_t handle, const VkShaderModuleCreateInfo *info) {
    VrsTracked *shader = vrs_track(device, VK_OBJECT_TYPE_SHADER_MODULE, handle, sizeof(VrsSpirv));
    if (shader)
        vrs_keep_code(shader, info->pCode, info->codeSize);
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

static VrsSubpassTargets subpass_targets(const VrsLayerDevice *device, const VkGraphicsPipelineCreateInfo *info) {
    const VrsTracked *pass = VRS_LOOK_UP(device, RENDER_PASS, info->renderPass);
    const VkRenderPassCreateInfo2 *described = pass ? pass->info : NULL;
    return described && info->subpass < described->subpassCount
               ? vrs_subpass_targets(&described->pSubpasses[info->subpass])
               : (VrsSubpassTargets){0};
}

static const char NO_CODE[] = "it has a shader's identifier in place of its code";

static bool lacks_code(const VkPipelineShaderStageCreateInfo *stage) {
    return !stage->module && !VRS_FIND(stage, SHADER_MODULE_CREATE_INFO);
}

static const char *find_flag_problem(const void *create_info) {
    const VkPipelineCreateFlags2CreateInfo *wide =
        VRS_FIND((const VkBaseInStructure *)create_info, PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    return wide && wide->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT ? VRS_DESCRIPTOR_HEAPS : NULL;
}

static const char *find_problem(const VrsPipelineInfo *info) {
    if (info->stray_stage)
        return "it has a stage that is repeated, or that only one vendor has";
    for (uint32_t i = 0; i < info->create.stageCount; i++)
        if (lacks_code(&info->create.pStages[i]))
            return NO_CODE;
    return find_flag_problem(&info->create);
}

void vrs_add_code_traits(const VrsSpirv *code, VrsPipelineTraits *traits) {
    if (vrs_spirv_has_capability(code, SpvCapabilityFragmentShadingRateKHR))
        traits->rate_use = VRS_HAS_RATE;
    traits->uses_addresses |= vrs_spirv_has_capability(code, SpvCapabilityPhysicalStorageBufferAddresses);
}

static void add_shader_traits(const VrsLayerDevice *device, const VkPipelineShaderStageCreateInfo *stage,
                              VrsPipelineTraits *traits) {
    const VrsTracked *shader = VRS_LOOK_UP(device, SHADER_MODULE, stage->module);
    if (shader)
        vrs_add_code_traits(shader->detail, traits);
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
    const bool is_dynamic = vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR);
    const VrsPipelineRateState rate = vrs_pipeline_rate(info);
    traits->has_dynamic_rate |= is_dynamic;
    if (!is_dynamic)
        traits->rate_use |= vrs_rate_use(rate.size, rate.nv_rate, rate.combiners);
    for (uint32_t i = 0; i < info->stageCount; i++)
        add_shader_traits(device, &info->pStages[i], traits);
}

static void add_library_traits(VrsTracked *pipeline, const VrsTracked *library) {
    if (!library) {
        pipeline->problem = VRS_OUT_OF_MEMORY;
        return;
    }
    VrsPipelineTraits *traits = pipeline->detail;
    const VrsPipelineTraits *theirs = library->detail;
    vrs_add_subsets(&traits->subsets, &theirs->subsets);
    traits->rate_use |= theirs->rate_use;
    traits->has_dynamic_rate |= theirs->has_dynamic_rate;
    traits->uses_addresses |= theirs->uses_addresses;
    if (library->problem)
        pipeline->problem = library->problem;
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

static void describe_pipeline(VrsLayerDevice *device, VrsTracked *pipeline, VrsPipelineInfo *info) {
    VkGraphicsPipelineCreateInfo *create = &info->create;
    VkPipelineShaderStageCreateInfo stages[VRS_STAGE_COUNT];
    VrsTracked *chained_code[VRS_STAGE_COUNT] = {0};
    for (uint32_t i = 0; i < create->stageCount; i++) {
        stages[i] = create->pStages[i];
        chained_code[i] = adopt_code(device, &stages[i], pipeline->detail);
    }
    create->pStages = stages;
    create->flags &= SCENE_PIPELINE_FLAGS;
    if (!(info->subsets.held & VRS_SHADER_SUBSETS))
        create->layout = VK_NULL_HANDLE;
    if (!create->renderPass)
        create->subpass = 0;
    VrsArena scratch = {0};
    vrs_describe(device, pipeline, &vrs_type_VkGraphicsPipelineCreateInfo,
                 vrs_keep_stated_subsets(info, &scratch) ? create : NULL);
    vrs_arena_free(&scratch);
    for (uint32_t i = 0; i < VRS_STAGE_COUNT; i++)
        vrs_forget_tracked(device, chained_code[i]);
}

static void track_pipeline(VrsLayerDevice *device, VkPipeline handle, const VkGraphicsPipelineCreateInfo *given) {
    VrsTracked *pipeline =
        vrs_track(device, VK_OBJECT_TYPE_PIPELINE, VRS_HANDLE_BITS(handle), sizeof(VrsPipelineTraits));
    if (!pipeline)
        return;
    VrsPipelineTraits *traits = pipeline->detail;
    const VkPipelineLibraryCreateInfoKHR *libraries = vrs_pipeline_libraries(given);
    for (uint32_t i = 0; i < libraries->libraryCount; i++)
        add_library_traits(pipeline, VRS_LOOK_UP(device, PIPELINE, libraries->pLibraries[i]));
    VrsPipelineInfo info;
    vrs_trim_pipeline(&info, given, subpass_targets(device, given), traits->subsets);
    traits->subsets = info.subsets;
    if (info.stated & VRS_SHADER_SUBSETS)
        find_rate_traits(device, &info.create, traits);
    if (!pipeline->problem && !(pipeline->problem = find_problem(&info)))
        describe_pipeline(device, pipeline, &info);
    for (uint32_t i = 0; i < libraries->libraryCount && !pipeline->problem; i++) {
        VrsTracked *library = VRS_LOOK_UP(device, PIPELINE, libraries->pLibraries[i]);
        if (!vrs_link_description(pipeline, library, ((const VrsPipelineTraits *)library->detail)->subsets.held))
            pipeline->problem = VRS_OUT_OF_MEMORY;
    }
}

static VkResult create_graphics_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                          const VkGraphicsPipelineCreateInfo *infos,
                                          const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    for (uint32_t i = 0; i < count; i++)
        pipelines[i] = VK_NULL_HANDLE;
    const VkResult result = device->next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, pipelines);
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; i < count; i++)
        if (pipelines[i])
            track_pipeline(device, pipelines[i], &infos[i]);
    pthread_mutex_unlock(&device->lock);
    return result;
}

static void track_compute_pipeline(VrsLayerDevice *device, VkPipeline handle, VkComputePipelineCreateInfo info) {
    VrsTracked *pipeline =
        vrs_track(device, VK_OBJECT_TYPE_PIPELINE, VRS_HANDLE_BITS(handle), sizeof(VrsPipelineTraits));
    if (!pipeline)
        return;
    pipeline->problem = lacks_code(&info.stage) ? NO_CODE : find_flag_problem(&info);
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

/* NULL after the last. */
static const VkPipelineShaderStageCreateInfo *stage_at(const VrsTracked *pipeline, uint32_t index) {
    const VkGraphicsPipelineCreateInfo *graphics = pipeline->info;
    if (compute_info(pipeline))
        return index ? NULL : &compute_info(pipeline)->stage;
    return index < graphics->stageCount ? &graphics->pStages[index] : NULL;
}

bool vrs_pipeline_has_capability(const VrsTracked *pipeline, SpvCapability capability) {
    for (uint32_t i = 0; stage_at(pipeline, i); i++)
        if (vrs_spirv_has_capability(VRS_TRACKED(stage_at(pipeline, i)->module)->detail, capability))
            return true;
    return false;
}

bool vrs_list_pipeline_bindings(VrsTracked *pipeline) {
    VrsPipelineTraits *traits = pipeline->detail;
    for (uint32_t i = 0; !traits->has_bindings && stage_at(pipeline, i); i++) {
        const VkPipelineShaderStageCreateInfo *stage = stage_at(pipeline, i);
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
    VRS_HOOK(CreateGraphicsPipelines, create_graphics_pipelines),
    VRS_HOOK(CreateComputePipelines, create_compute_pipelines),
    VRS_HOOK(DestroyPipeline, destroy_pipeline),
    {0},
};
