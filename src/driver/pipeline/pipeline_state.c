/* Reads a graphics pipeline's fixed-function state. A pointer that the specification says is ignored may be
 * anything, so it is not followed. */
#include "base/error.h"
#include "driver/pipeline/pipeline.h"
#include "driver/pipeline/render_pass.h"
#include "image/support.h"

static bool read_vertex_input(VrsVertexInputState *state, const VkPipelineVertexInputStateCreateInfo *info,
                              VrsError *error) {
    for (uint32_t i = 0; info && i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *binding = &info->pVertexBindingDescriptions[i];
        if (binding->binding >= VRS_MAX_VERTEX_INPUTS)
            return vrs_fail(error, "vertex binding %u is beyond maxVertexInputBindings", binding->binding);
        state->bindings[binding->binding].stride = binding->stride;
        state->bindings[binding->binding].rate = binding->inputRate;
    }
    for (uint32_t i = 0; info && i < info->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *attribute = &info->pVertexAttributeDescriptions[i];
        if (attribute->location >= VRS_MAX_VERTEX_INPUTS || attribute->binding >= VRS_MAX_VERTEX_INPUTS)
            return vrs_fail(error, "the location or binding of vertex attribute %u is not below %d", i,
                            VRS_MAX_VERTEX_INPUTS);
        if (!(vrs_format_buffer_features(attribute->format) & VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT))
            return vrs_fail(error, "VkFormat %d of vertex attribute %u is not supported", attribute->format, i);
        state->attributes[attribute->location].format = attribute->format;
        state->attributes[attribute->location].binding = attribute->binding;
        state->attributes[attribute->location].offset = attribute->offset;
    }
    return true;
}

static void read_rasterization(VrsRasterizationState *state, const VkPipelineInputAssemblyStateCreateInfo *assembly,
                               const VkPipelineRasterizationStateCreateInfo *info) {
    if (assembly) {
        state->topology = assembly->topology;
        state->primitive_restart = assembly->primitiveRestartEnable;
    }
    state->discard = info->rasterizerDiscardEnable;
    state->depth_clamp = info->depthClampEnable;
    state->polygon_mode = info->polygonMode;
    state->cull_mode = info->cullMode;
    state->front_face = info->frontFace;
    state->depth_bias = info->depthBiasEnable;
    state->depth_bias_constant = info->depthBiasConstantFactor;
    state->depth_bias_clamp = info->depthBiasClamp;
    state->depth_bias_slope = info->depthBiasSlopeFactor;
    state->line_width = info->lineWidth;
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT *provoking =
        VRS_FIND(info, PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
    state->provoking_vertex_last =
        provoking && provoking->provokingVertexMode == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
    const VkPipelineRasterizationConservativeStateCreateInfoEXT *conservative =
        VRS_FIND(info, PIPELINE_RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT);
    if (conservative) {
        state->conservative = conservative->conservativeRasterizationMode;
        state->extra_overestimation = conservative->extraPrimitiveOverestimationSize;
    }
}

static bool read_viewports(VkPipeline pipeline, const VkPipelineViewportStateCreateInfo *info, VrsError *error) {
    if (!info)
        return true;
    if (info->viewportCount > VRS_MAX_VIEWPORTS || info->scissorCount > VRS_MAX_VIEWPORTS)
        return vrs_fail(error, "more viewports or scissors than maxViewports, %d", VRS_MAX_VIEWPORTS);
    VrsDrawState *state = &pipeline->state;
    state->viewport_count = info->viewportCount;
    if (!*(const char *)pipeline->dynamic_mask.viewports && info->pViewports)
        memcpy(state->viewports, info->pViewports, info->viewportCount * sizeof *state->viewports);
    if (!*(const char *)pipeline->dynamic_mask.scissors && info->pScissors)
        memcpy(state->scissors, info->pScissors, info->scissorCount * sizeof *state->scissors);
    return true;
}

bool vrs_read_sample_locations(VrsMultisampleState *state, const VkSampleLocationsInfoEXT *info) {
    VkExtent2D grid = info->sampleLocationGridSize;
    if (grid.width - 1 >= VRS_SAMPLE_GRID_SIZE || grid.height - 1 >= VRS_SAMPLE_GRID_SIZE ||
        info->sampleLocationsCount > VRS_COUNT(state->locations))
        return false;
    state->grid = grid;
    for (uint32_t i = 0; i < info->sampleLocationsCount; i++)
        state->locations[i] = info->pSampleLocations[i];
    return true;
}

static bool read_multisample(VkPipeline pipeline, const VkPipelineMultisampleStateCreateInfo *info, VrsError *error) {
    if (!info)
        return true;
    VrsMultisampleState *state = &pipeline->state.multisample;
    state->samples = info->rasterizationSamples;
    if (!(state->samples & VRS_SAMPLE_COUNTS) || __builtin_popcount(state->samples) != 1)
        return vrs_fail(error, "rasterizationSamples is %u, not 1, 2, 4, 8 or 16", state->samples);
    if (info->pSampleMask)
        state->mask = *info->pSampleMask;
    state->sample_shading = info->sampleShadingEnable;
    state->min_sample_shading = info->minSampleShading;
    state->alpha_to_coverage = info->alphaToCoverageEnable;
    state->alpha_to_one = info->alphaToOneEnable;
    const VkPipelineSampleLocationsStateCreateInfoEXT *custom =
        VRS_FIND(info, PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT);
    state->custom_locations = custom && custom->sampleLocationsEnable;
    if (state->custom_locations && !pipeline->dynamic_mask.multisample.grid.width &&
        !vrs_read_sample_locations(state, &custom->sampleLocationsInfo))
        return vrs_fail(error, "the grid or the number of sample locations is beyond the limits");
    return true;
}

static void read_depth_stencil(VrsDepthStencilState *state, const VkPipelineDepthStencilStateCreateInfo *info) {
    if (!info)
        return;
    state->depth_test = info->depthTestEnable;
    state->depth_write = info->depthWriteEnable;
    state->depth_compare = info->depthCompareOp;
    state->depth_bounds_test = info->depthBoundsTestEnable;
    state->min_depth_bounds = info->minDepthBounds;
    state->max_depth_bounds = info->maxDepthBounds;
    state->stencil_test = info->stencilTestEnable;
    state->front = info->front;
    state->back = info->back;
}

static void read_blend(VrsBlendState *state, const VkPipelineColorBlendStateCreateInfo *info) {
    if (!info)
        return;
    for (uint32_t i = 0; i < VRS_MIN(info->attachmentCount, VRS_MAX_COLOR_ATTACHMENTS); i++)
        state->attachments[i] = info->pAttachments[i];
    memcpy(state->constants, info->blendConstants, sizeof state->constants);
    state->logic_op_enable = info->logicOpEnable;
    state->logic_op = info->logicOp;
}

/* shadingRateType selects which of the two structs counts. */
static VrsPipelineRateState read_rate(const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineFragmentShadingRateStateCreateInfoKHR *sizes =
        VRS_FIND(info, PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR);
    const VkPipelineFragmentShadingRateEnumStateCreateInfoNV *enums =
        VRS_FIND(info, PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV);
    VrsPipelineRateState rate = {VK_FRAGMENT_SHADING_RATE_TYPE_FRAGMENT_SIZE_NV, .size = {1, 1}};
    if (enums && enums->shadingRateType == VK_FRAGMENT_SHADING_RATE_TYPE_ENUMS_NV) {
        rate.type = enums->shadingRateType;
        rate.nv_rate = enums->shadingRate;
        memcpy(rate.combiners, enums->combinerOps, sizeof rate.combiners);
    } else if (sizes) {
        rate.size = sizes->fragmentSize;
        memcpy(rate.combiners, sizes->combinerOps, sizeof rate.combiners);
    }
    return rate;
}

static bool read_output_state(VrsDrawState *state, const VkGraphicsPipelineCreateInfo *info, VrsError *error) {
    bool has_color = false, has_depth_stencil = false;
    const VkPipelineRenderingCreateInfo *rendering = VRS_FIND(info, PIPELINE_RENDERING_CREATE_INFO);
    if (info->renderPass) {
        if (info->subpass >= info->renderPass->subpass_count)
            return vrs_fail(error, "the render pass has no subpass %u", info->subpass);
        const VrsSubpass *subpass = &info->renderPass->subpasses[info->subpass];
        for (uint32_t i = 0; i < subpass->color_count; i++)
            has_color |= subpass->colors[i].attachment != VK_ATTACHMENT_UNUSED;
        has_depth_stencil = subpass->depth.attachment != VK_ATTACHMENT_UNUSED;
    } else if (rendering) {
        has_color = rendering->colorAttachmentCount;
        has_depth_stencil = rendering->depthAttachmentFormat || rendering->stencilAttachmentFormat;
    }
    if (has_depth_stencil)
        read_depth_stencil(&state->depth_stencil, info->pDepthStencilState);
    if (has_color)
        read_blend(&state->blend, info->pColorBlendState);
    return true;
}

bool vrs_pipeline_read_state(VkPipeline pipeline, const VkGraphicsPipelineCreateInfo *info, VrsError *error) {
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
        if (!vrs_mark_dynamic(&pipeline->dynamic_mask, info->pDynamicState->pDynamicStates[i]))
            return vrs_fail(error, "VkDynamicState %d is not supported", info->pDynamicState->pDynamicStates[i]);
    if (!info->pRasterizationState)
        return vrs_fail(error, "pRasterizationState is missing");
    VrsDrawState *state = &pipeline->state;
    state->pipeline_flags = info->flags;
    state->rate = read_rate(info);
    state->multisample.samples = 1;
    state->multisample.mask = UINT32_MAX;
    read_rasterization(&state->rasterization, info->pInputAssemblyState, info->pRasterizationState);
    if (!read_vertex_input(&state->vertex_input, info->pVertexInputState, error))
        return false;
    if (state->rasterization.discard && !*(const char *)&pipeline->dynamic_mask.rasterization.discard)
        return true;
    return read_viewports(pipeline, info->pViewportState, error) &&
           read_multisample(pipeline, info->pMultisampleState, error) && read_output_state(state, info, error);
}
