/* A pipeline's defaults, which come from the first pass that binds it, and the bounds of its state. */
#include "base/stages.h"
#include "scene/loader.h"

#include <string.h>

static bool complete_stage(VkPipelineShaderStageCreateInfo *stage, const VrsPlace *place, VrsError *error) {
    if (!stage->module)
        return vrs_fail_in(error, place, "needs a \"module\"");
    if (!stage->stage)
        stage->stage = VRS_OBJECT(stage->module)->shader->stage;
    if (__builtin_popcount(stage->stage) != 1)
        return vrs_fail_in(
            error, place, "needs a \"stage\", as the file's name does not tell it; GLSL must end in " VRS_GLSL_ENDINGS);
    const VkSpecializationInfo *constants = stage->pSpecializationInfo;
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        if (entry->size > sizeof(uint64_t) || !vrs_range_fits(entry->offset, entry->size, constants->dataSize))
            return vrs_fail_in(error, VRS_AT_ITEM(VRS_AT_KEY(place, "pSpecializationInfo"), "pMapEntries", i),
                               "must be up to 8 of the %zu bytes of pData", constants->dataSize);
    }
    return true;
}

static bool complete_stages(const VrsObject *pipeline, VrsError *error) {
    const VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    VkShaderStageFlags seen = 0;
    for (uint32_t i = 0; info->pStages && i < info->stageCount; i++) {
        VkPipelineShaderStageCreateInfo *stage = (VkPipelineShaderStageCreateInfo *)&info->pStages[i];
        const VrsPlace *place = VRS_AT_ITEM(pipeline->place, "pStages", i);
        if (!complete_stage(stage, place, error))
            return false;
        if (stage->stage & (seen | ~VRS_GRAPHICS_STAGES))
            return vrs_fail_in(error, place, "is a repeated stage, or not one of a graphics pipeline");
        seen |= stage->stage;
    }
    const char *fault = vrs_fault_of_stages(seen);
    return !fault || vrs_fail_in(error, pipeline->place, "\"pStages\": %s", fault);
}

static bool complete_layout(VrsLoader *loader, const VrsObject *pipeline, VkPipelineLayout *layout) {
    VrsScope *scope = pipeline->is_shared ? &loader->shared : loader->scope;
    if (!*layout)
        *layout =
            VRS_HANDLE(VkPipelineLayout,
                       vrs_add_default_object(loader, scope, &vrs_type_VkPipelineLayoutCreateInfo, pipeline->place));
    return *layout;
}

/* Points a null member at the type's defaults. Returns what it points to, or NULL when memory runs out. */
static void *supply(VrsLoader *loader, const void *member, const VrsStructType *type) {
    void **pointer = (void **)member;
    if (!*pointer && (*pointer = vrs_reader_alloc(&loader->reader, 1, type->size)))
        memcpy(*pointer, type->defaults, type->size);
    return *pointer;
}

static bool make_dynamic(VrsLoader *loader, VkGraphicsPipelineCreateInfo *info, VkDynamicState state) {
    if (vrs_pipeline_is_dynamic(info, state))
        return true;
    VkPipelineDynamicStateCreateInfo *dynamic =
        supply(loader, &info->pDynamicState, &vrs_type_VkPipelineDynamicStateCreateInfo);
    VkDynamicState *states =
        dynamic ? vrs_reader_alloc(&loader->reader, dynamic->dynamicStateCount + 1, sizeof *states) : NULL;
    if (!states)
        return false;
    for (uint32_t i = 0; i < dynamic->dynamicStateCount; i++)
        states[i] = dynamic->pDynamicStates[i];
    states[dynamic->dynamicStateCount++] = state;
    dynamic->pDynamicStates = states;
    return true;
}

static bool complete_viewports(VrsLoader *loader, const VrsObject *pipeline) {
    VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    VkPipelineViewportStateCreateInfo *state =
        supply(loader, &info->pViewportState, &vrs_type_VkPipelineViewportStateCreateInfo);
    if (!state)
        return false;
    const uint32_t count = VRS_MAX(VRS_MAX(state->viewportCount, state->scissorCount), 1);
    if (count > VRS_LIMIT_VIEWPORTS || (state->viewportCount && state->viewportCount != count) ||
        (state->scissorCount && state->scissorCount != count))
        return vrs_fail_in(loader->reader.error, VRS_AT_KEY(pipeline->place, "pViewportState"),
                           "needs as many scissors as viewports, and at most %d", VRS_LIMIT_VIEWPORTS);
    const bool counts_viewports = !vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
    const bool counts_scissors = !vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
    state->viewportCount = counts_viewports ? count : 0;
    state->scissorCount = counts_scissors ? count : 0;
    return (!counts_viewports || state->pViewports || make_dynamic(loader, info, VK_DYNAMIC_STATE_VIEWPORT)) &&
           (!counts_scissors || state->pScissors || make_dynamic(loader, info, VK_DYNAMIC_STATE_SCISSOR));
}

static bool fit_to_rendering(VrsLoader *loader, VkGraphicsPipelineCreateInfo *info, const VrsScenePass *pass) {
    const VrsSubpassShape shape = vrs_pass_shape(pass, 0);
    VkPipelineRenderingCreateInfo *rendering = vrs_reader_alloc(&loader->reader, 1, sizeof *rendering);
    VkFormat *formats = vrs_reader_alloc(&loader->reader, 1, sizeof shape.colors);
    if (!rendering || !formats)
        return false;
    memcpy(formats, shape.colors, sizeof shape.colors);
    *rendering = (VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                 info->pNext,
                                                 shape.view_mask,
                                                 shape.color_count,
                                                 formats,
                                                 shape.depth,
                                                 shape.stencil};
    info->pNext = rendering;
    if (pass->rate_view)
        info->flags |= VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    if (pass->density_view)
        info->flags |= VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT;
    return true;
}

static const VkPipelineRenderingCreateInfo *rendering_of(const VkGraphicsPipelineCreateInfo *info) {
    return VRS_FIND(info, PIPELINE_RENDERING_CREATE_INFO);
}

static bool complete_attachments(VrsLoader *loader, const VrsObject *pipeline, const VrsScenePass *pass,
                                 uint32_t subpass) {
    VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    const VkPipelineRenderingCreateInfo *rendering = rendering_of(info);
    if (rendering && (rendering->colorAttachmentCount > VRS_LIMIT_COLOR_ATTACHMENTS ||
                      (rendering->colorAttachmentCount && !rendering->pColorAttachmentFormats)))
        return vrs_fail_in(loader->reader.error, VRS_AT_NEXT(pipeline->place, "VkPipelineRenderingCreateInfo"),
                           "needs a list of up to %d pColorAttachmentFormats", VRS_LIMIT_COLOR_ATTACHMENTS);
    if (info->renderPass)
        return info->subpass < VRS_OBJECT(info->renderPass)->render_pass->subpassCount ||
               vrs_fail_in(loader->reader.error, VRS_AT_KEY(pipeline->place, "subpass"), "the render pass has fewer");
    if (rendering)
        return true;
    if (pass->rendering)
        return fit_to_rendering(loader, info, pass);
    /* A shared pipeline outlives the objects of one pass. */
    if (pipeline->is_shared && !VRS_OBJECT(pass->render_pass->renderPass)->is_shared)
        return vrs_fail_in(loader->reader.error, pipeline->place, "needs a \"renderPass\" that the scene shares");
    info->renderPass = pass->render_pass->renderPass;
    info->subpass = subpass;
    return true;
}

static VrsSubpassShape pipeline_shape(const VkGraphicsPipelineCreateInfo *info) {
    if (info->renderPass)
        return vrs_subpass_shape(VRS_OBJECT(info->renderPass)->render_pass, info->subpass);
    const VkPipelineRenderingCreateInfo *rendering = rendering_of(info);
    VrsSubpassShape shape = {rendering->colorAttachmentCount, .depth = rendering->depthAttachmentFormat,
                             .stencil = rendering->stencilAttachmentFormat, .view_mask = rendering->viewMask};
    for (uint32_t i = 0; i < shape.color_count; i++)
        shape.colors[i] = rendering->pColorAttachmentFormats[i];
    return shape;
}

static bool complete_blending(VrsLoader *loader, const VrsObject *pipeline) {
    const uint32_t count = pipeline_shape(pipeline->graphics).color_count;
    const VrsPlace *place = VRS_AT_KEY(pipeline->place, "pColorBlendState");
    VkPipelineColorBlendStateCreateInfo *state =
        supply(loader, &pipeline->graphics->pColorBlendState, &vrs_type_VkPipelineColorBlendStateCreateInfo);
    if (!state)
        return false;
    const VkPipelineColorWriteCreateInfoEXT *writes = VRS_FIND(state, PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    if ((state->pAttachments && state->attachmentCount < count) || (writes && writes->attachmentCount < count))
        return vrs_fail_in(loader->reader.error, place, "needs an item for each of the %u colour attachments", count);
    state->attachmentCount = count;
    if (writes)
        ((VkPipelineColorWriteCreateInfoEXT *)writes)->attachmentCount = count;
    if (state->pAttachments)
        return true;
    VkPipelineColorBlendAttachmentState *attachments = vrs_reader_alloc(&loader->reader, count, sizeof *attachments);
    for (uint32_t i = 0; attachments && i < count; i++)
        memcpy(&attachments[i], vrs_type_VkPipelineColorBlendAttachmentState.defaults, sizeof *attachments);
    return (state->pAttachments = attachments);
}

bool vrs_check_sample_locations(const VkSampleLocationsInfoEXT *info, const VrsPlace *place, VrsError *error) {
    const VkExtent2D grid = info->sampleLocationGridSize;
    return (VRS_MAX(grid.width, grid.height) <= VRS_LIMIT_SAMPLE_LOCATIONS && info->sampleLocationsCount &&
            info->sampleLocationsCount <= VRS_LIMIT_SAMPLE_LOCATIONS &&
            (int)info->sampleLocationsPerPixel <= VRS_LIMIT_SAMPLES &&
            info->sampleLocationsCount == grid.width * grid.height * info->sampleLocationsPerPixel) ||
           vrs_fail_in(error, place, "needs a location for each sample of each pixel of the grid, up to %d",
                       VRS_LIMIT_SAMPLE_LOCATIONS);
}

static bool complete_multisampling(VrsLoader *loader, const VrsObject *pipeline, VkSampleCountFlags pass_samples) {
    VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    const VrsPlace *place = VRS_AT_KEY(pipeline->place, "pMultisampleState");
    const bool is_stated = info->pMultisampleState;
    VkPipelineMultisampleStateCreateInfo *state =
        supply(loader, &info->pMultisampleState, &vrs_type_VkPipelineMultisampleStateCreateInfo);
    if (!state)
        return false;
    if (!is_stated && pass_samples)
        state->rasterizationSamples = (VkSampleCountFlagBits)pass_samples;
    if ((int)state->rasterizationSamples > VRS_LIMIT_SAMPLES)
        return vrs_fail_in(loader->reader.error, place, "has more than %d samples", VRS_LIMIT_SAMPLES);
    const VkPipelineSampleLocationsStateCreateInfoEXT *locations =
        VRS_FIND(state, PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT);
    if (!locations ||
        (!locations->sampleLocationsInfo.sampleLocationsCount && !vrs_pipeline_takes_locations(info, locations)))
        return true;
    return vrs_check_sample_locations(&locations->sampleLocationsInfo, place, loader->reader.error);
}

bool vrs_check_vertex_input(uint32_t binding, uint32_t location, VkFormat format, const VrsPlace *place,
                            VrsError *error) {
    const VrsFormatBlock *block = vrs_format_block(format);
    if (!block || block->aspects != VK_IMAGE_ASPECT_COLOR_BIT || block->width > 1)
        return vrs_fail_in(error, place, "needs an uncompressed colour format");
    return VRS_MAX(binding, location) < VRS_LIMIT_VERTEX_INPUTS ||
           vrs_fail_in(error, place, "vertex bindings and locations must be below %d", VRS_LIMIT_VERTEX_INPUTS);
}

static bool check_vertex_state(const VkPipelineVertexInputStateCreateInfo *state, const VrsPlace *place,
                               VrsError *error) {
    const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors =
        VRS_FIND(state, PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
    uint32_t highest = VRS_MAX(state->vertexBindingDescriptionCount, state->vertexAttributeDescriptionCount);
    highest -= highest > 0;
    for (uint32_t i = 0; i < state->vertexBindingDescriptionCount; i++)
        highest = VRS_MAX(highest, state->pVertexBindingDescriptions[i].binding);
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++)
        highest = VRS_MAX(highest, divisors->pVertexBindingDivisors[i].binding);
    if (highest >= VRS_LIMIT_VERTEX_INPUTS)
        return vrs_fail_in(error, place, "vertex bindings and locations must be below %d", VRS_LIMIT_VERTEX_INPUTS);
    for (uint32_t i = 0; i < state->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *attribute = &state->pVertexAttributeDescriptions[i];
        if (!vrs_check_vertex_input(attribute->binding, attribute->location, attribute->format,
                                    VRS_AT_ITEM(place, "pVertexAttributeDescriptions", i), error))
            return false;
    }
    return true;
}

bool vrs_check_patch_size(uint32_t points, const VrsPlace *place, VrsError *error) {
    return (points && points <= VRS_LIMIT_PATCH_POINTS) ||
           vrs_fail_in(error, place, "needs \"patchControlPoints\", from 1 to %d", VRS_LIMIT_PATCH_POINTS);
}

static bool complete_assembly(VrsLoader *loader, const VrsObject *pipeline) {
    VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    const VkShaderStageFlags stages = vrs_stages_of(info);
    const bool is_stated = info->pInputAssemblyState, tessellates = stages & VRS_TESSELLATION_STAGES;
    VkPipelineInputAssemblyStateCreateInfo *assembly =
        supply(loader, &info->pInputAssemblyState, &vrs_type_VkPipelineInputAssemblyStateCreateInfo);
    if (!assembly)
        return false;
    if (tessellates && !is_stated)
        assembly->topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    if (!(stages & VRS_MESH_STAGES) && !vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY) &&
        tessellates != (assembly->topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST))
        return vrs_fail_in(loader->reader.error, VRS_AT_KEY(pipeline->place, "pInputAssemblyState"),
                           "the topology PATCH_LIST and tessellation shaders need each other");
    if (!tessellates)
        return true;
    const VkPipelineTessellationStateCreateInfo *state =
        supply(loader, &info->pTessellationState, &vrs_type_VkPipelineTessellationStateCreateInfo);
    return state && (vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT) ||
                     vrs_check_patch_size(state->patchControlPoints, VRS_AT_KEY(pipeline->place, "pTessellationState"),
                                          loader->reader.error));
}

static bool complete_graphics(VrsLoader *loader, const VrsObject *pipeline, const VrsScenePass *pass,
                              uint32_t subpass) {
    VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    VrsError *error = loader->reader.error;
    return complete_stages(pipeline, error) && complete_layout(loader, pipeline, &info->layout) &&
           complete_attachments(loader, pipeline, pass, subpass) &&
           supply(loader, &info->pVertexInputState, &vrs_type_VkPipelineVertexInputStateCreateInfo) &&
           complete_assembly(loader, pipeline) &&
           supply(loader, &info->pRasterizationState, &vrs_type_VkPipelineRasterizationStateCreateInfo) &&
           supply(loader, &info->pDepthStencilState, &vrs_type_VkPipelineDepthStencilStateCreateInfo) &&
           check_vertex_state(info->pVertexInputState, VRS_AT_KEY(pipeline->place, "pVertexInputState"), error) &&
           complete_viewports(loader, pipeline) && complete_blending(loader, pipeline) &&
           complete_multisampling(loader, pipeline, vrs_pass_shape(pass, subpass).samples);
}

static bool complete_compute(VrsLoader *loader, const VrsObject *pipeline) {
    VkComputePipelineCreateInfo *info = pipeline->compute;
    const VrsPlace *place = VRS_AT_KEY(pipeline->place, "stage");
    return complete_stage(&info->stage, place, loader->reader.error) &&
           (info->stage.stage == VK_SHADER_STAGE_COMPUTE_BIT ||
            vrs_fail_in(loader->reader.error, place, "must be a compute shader")) &&
           complete_layout(loader, pipeline, &info->layout);
}

bool vrs_bind_pipeline(VrsLoader *loader, const VrsScenePass *pass, uint32_t subpass, const VrsCommand *bind) {
    VrsObject *pipeline = VRS_OBJECT(((const VrsCmdBindPipeline *)bind->arguments)->pipeline);
    const bool is_compute = pipeline->info_type == &vrs_type_VkComputePipelineCreateInfo;
    if (is_compute == (pass->rendering || pass->render_pass))
        return vrs_fail_in(loader->reader.error, bind->place, "a %s pipeline needs a pass %s",
                           is_compute ? "compute" : "graphics",
                           is_compute ? "without attachments" : "with \"rendering\" or \"renderPassBegin\"");
    if (!pipeline->is_complete)
        pipeline->is_complete =
            is_compute ? complete_compute(loader, pipeline) : complete_graphics(loader, pipeline, pass, subpass);
    return pipeline->is_complete;
}

static bool formats_agree(VkFormat a, VkFormat b) {
    return a == b || a == VK_FORMAT_UNDEFINED || b == VK_FORMAT_UNDEFINED;
}

bool vrs_check_pipeline_fits(const VrsObject *pipeline, const VrsScenePass *pass, uint32_t subpass,
                             const VrsPlace *place, VrsError *error) {
    const VkGraphicsPipelineCreateInfo *info = pipeline->graphics;
    const VrsSubpassShape ours = pipeline_shape(info), theirs = vrs_pass_shape(pass, subpass);
    bool fits = !info->renderPass == !pass->render_pass && ours.color_count == theirs.color_count &&
                ours.view_mask == theirs.view_mask && formats_agree(ours.depth, theirs.depth) &&
                formats_agree(ours.stencil, theirs.stencil);
    for (uint32_t i = 0; fits && i < ours.color_count; i++)
        fits = formats_agree(ours.colors[i], theirs.colors[i]);
    if (!fits)
        return vrs_fail_in(error, place, "the pipeline was made for other attachments or views than this pass has");
    const VkSampleCountFlags samples = info->pMultisampleState->rasterizationSamples;
    return !theirs.samples || theirs.samples == samples || vrs_pipeline_may_discard(info) ||
           vrs_pipeline_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT) ||
           vrs_fail_in(error, place, "the pipeline's rasterizationSamples is %u, but the attachments have %u", samples,
                       theirs.samples);
}
