/* Reads a graphics pipeline's fixed-function state. What is dynamic is read too, where it is there, and never used. */
#include "base/chain.h"
#include "base/error.h"
#include "base/util.h"
#include "pipeline/pipeline.h"

#include <string.h>

static bool read_vertex_input(VrsVertexInputState *state, const VkPipelineVertexInputStateCreateInfo *info,
                              VrsError *error) {
    for (uint32_t i = 0; info && i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *binding = &info->pVertexBindingDescriptions[i];
        if (binding->binding >= VRS_MAX_VERTEX_INPUTS)
            return vrs_fail(error, "vertex binding %u is beyond maxVertexInputBindings", binding->binding);
        state->bindings[binding->binding].stride = binding->stride;
        state->bindings[binding->binding].rate = binding->inputRate;
    }
    const VkPipelineVertexInputDivisorStateCreateInfo *divisors =
        info ? VRS_FIND(info, PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO) : NULL;
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++) {
        const VkVertexInputBindingDivisorDescription *divisor = &divisors->pVertexBindingDivisors[i];
        if (divisor->binding >= VRS_MAX_VERTEX_INPUTS)
            return vrs_fail(error, "vertex binding %u is beyond maxVertexInputBindings", divisor->binding);
        state->bindings[divisor->binding].repeats = divisor->divisor - 1;
    }
    for (uint32_t i = 0; info && i < info->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *attribute = &info->pVertexAttributeDescriptions[i];
        if (attribute->location >= VRS_MAX_VERTEX_INPUTS || attribute->binding >= VRS_MAX_VERTEX_INPUTS)
            return vrs_fail(error, "the location or binding of vertex attribute %u is not below %d", i,
                            VRS_MAX_VERTEX_INPUTS);
        state->attributes[attribute->location].format = attribute->format;
        state->attributes[attribute->location].binding = attribute->binding;
        state->attributes[attribute->location].offset = attribute->offset;
    }
    return true;
}

static void read_rasterization(VrsRasterizationState *state, const VkPipelineRasterizationStateCreateInfo *info) {
    if (!info)
        return;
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
    const VkPipelineRasterizationDepthClipStateCreateInfoEXT *clip =
        VRS_FIND(info, PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT);
    if (clip)
        state->depth_clip = clip->depthClipEnable ? VRS_CLIP_DEPTH : VRS_KEEP_DEPTH;
    const VkPipelineRasterizationStateStreamCreateInfoEXT *stream =
        VRS_FIND(info, PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT);
    state->stream = stream ? stream->rasterizationStream : 0;
    const VkPipelineRasterizationLineStateCreateInfo *lines =
        VRS_FIND(info, PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO);
    if (lines) {
        state->line_mode = lines->lineRasterizationMode;
        state->line_stipple = lines->stippledLineEnable;
        state->stipple_factor = (uint16_t)VRS_MIN(lines->lineStippleFactor, UINT16_MAX);
        state->stipple_pattern = lines->lineStipplePattern;
    }
}

static void read_tessellation(VrsPreRasterState *state, const VkPipelineTessellationStateCreateInfo *info) {
    if (!info)
        return;
    state->patch_control_points = info->patchControlPoints;
    const VkPipelineTessellationDomainOriginStateCreateInfo *origin =
        VRS_FIND(info, PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO);
    if (origin)
        state->domain_origin = origin->domainOrigin;
}

static bool read_viewports(VrsPreRasterState *state, const VkPipelineViewportStateCreateInfo *info, VrsError *error) {
    if (!info)
        return true;
    if (info->viewportCount > VRS_MAX_VIEWPORTS || info->scissorCount > VRS_MAX_VIEWPORTS)
        return vrs_fail(error, "more viewports or scissors than maxViewports, %d", VRS_MAX_VIEWPORTS);
    state->viewport_count = info->viewportCount;
    const VkPipelineViewportDepthClipControlCreateInfoEXT *control =
        VRS_FIND(info, PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT);
    state->negative_one_to_one = control && control->negativeOneToOne;
    if (info->pViewports)
        memcpy(state->viewports, info->pViewports, info->viewportCount * sizeof *state->viewports);
    if (info->pScissors)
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

static bool read_multisample(VrsMultisampleState *state, const VkGraphicsPipelineCreateInfo *pipeline,
                             VrsError *error) {
    const VkPipelineMultisampleStateCreateInfo *info = pipeline->pMultisampleState;
    if (!info)
        return true;
    if (!vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT))
        state->samples = info->rasterizationSamples;
    if (state->samples > VRS_MAX_SAMPLES || __builtin_popcount(state->samples) != 1)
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
    if (custom && vrs_pipeline_takes_locations(pipeline, custom) &&
        !vrs_read_sample_locations(state, &custom->sampleLocationsInfo) && state->custom_locations)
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
    for (uint32_t i = 0; info->pAttachments && i < VRS_MIN(info->attachmentCount, VRS_MAX_COLOR_ATTACHMENTS); i++)
        state->attachments[i] = info->pAttachments[i];
    const VkPipelineColorWriteCreateInfoEXT *writes = VRS_FIND(info, PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    for (uint32_t i = 0; writes && i < VRS_MIN(writes->attachmentCount, VRS_MAX_COLOR_ATTACHMENTS); i++)
        state->is_unwritten[i] = !writes->pColorWriteEnables[i];
    memcpy(state->constants, info->blendConstants, sizeof state->constants);
    state->logic_op_enable = info->logicOpEnable;
    state->logic_op = info->logicOp;
}

static bool read_state(VrsPipelineState *state, const VrsPipelineInfo *info, VrsError *error) {
    const VkGraphicsPipelineCreateInfo *create = &info->create;
    for (uint32_t i = 0; create->pDynamicState && i < create->pDynamicState->dynamicStateCount; i++)
        if (!vrs_mark_dynamic(&state->dynamic_mask, create->pDynamicState->pDynamicStates[i]))
            return vrs_fail(error, "VkDynamicState %d is not supported", create->pDynamicState->pDynamicStates[i]);
    if (info->stated & VRS_SUBSET_PRE_RASTER && !create->pRasterizationState && !vrs_pipeline_may_discard(create))
        return vrs_fail(error, "pRasterizationState is missing");
    VrsDrawState *fixed = &state->fixed;
    fixed->pipeline_flags = create->flags;
    if (create->pInputAssemblyState) {
        fixed->vertex_input.topology = create->pInputAssemblyState->topology;
        fixed->vertex_input.primitive_restart = create->pInputAssemblyState->primitiveRestartEnable;
    }
    fixed->pre_raster.rate = vrs_pipeline_rate(create);
    read_rasterization(&fixed->pre_raster.rasterization, create->pRasterizationState);
    read_tessellation(&fixed->pre_raster, create->pTessellationState);
    read_depth_stencil(&fixed->fragment.depth_stencil, create->pDepthStencilState);
    read_blend(&fixed->output.blend, create->pColorBlendState);
    return read_vertex_input(&fixed->vertex_input, create->pVertexInputState, error) &&
           read_viewports(&fixed->pre_raster, create->pViewportState, error) &&
           read_multisample(&fixed->output.multisample, create, error);
}

bool vrs_read_pipeline_state(VrsPipelineState *state, const VrsPipelineInfo *info, VrsError *error) {
    VrsPipelineState stated;
    memset(state, 0, sizeof *state);
    memcpy(&state->fixed, &vrs_default_state, sizeof state->fixed);
    memcpy(&stated, state, sizeof stated);
    if (!read_state(&stated, info, error))
        return false;
    vrs_link_state(state, &stated, info->stated);
    return true;
}
