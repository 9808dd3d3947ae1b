/* The rules are those of the specification's sections "Graphics Pipelines" and "Dynamic State". */
#include "pipeline/info.h"

#include "base/chain.h"

#include <string.h>

#define IS_DYNAMIC(pipeline, state) vrs_pipeline_is_dynamic(pipeline, VK_DYNAMIC_STATE_##state)

bool vrs_pipeline_is_dynamic(const VkGraphicsPipelineCreateInfo *pipeline, VkDynamicState state) {
    for (uint32_t i = 0; pipeline->pDynamicState && i < pipeline->pDynamicState->dynamicStateCount; i++)
        if (pipeline->pDynamicState->pDynamicStates[i] == state)
            return true;
    return false;
}

VkPipelineCreateFlags vrs_pipeline_flags(const VkGraphicsPipelineCreateInfo *pipeline) {
    const VkPipelineCreateFlags2CreateInfoKHR *wide = VRS_FIND(pipeline, PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    return wide ? (VkPipelineCreateFlags)wide->flags : pipeline->flags;
}

VkPipelineCreateFlags vrs_shader_object_flags(VkShaderCreateFlagsEXT flags) {
    VkPipelineCreateFlags same = 0;
    if (flags & VK_SHADER_CREATE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_EXT)
        same |= VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    if (flags & VK_SHADER_CREATE_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT)
        same |= VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT;
    return same;
}

bool vrs_pipeline_may_discard(const VkGraphicsPipelineCreateInfo *pipeline) {
    return IS_DYNAMIC(pipeline, RASTERIZER_DISCARD_ENABLE) ||
           (pipeline->pRasterizationState && pipeline->pRasterizationState->rasterizerDiscardEnable);
}

bool vrs_pipeline_takes_locations(const VkGraphicsPipelineCreateInfo *pipeline,
                                  const VkPipelineSampleLocationsStateCreateInfoEXT *custom) {
    return (custom->sampleLocationsEnable || IS_DYNAMIC(pipeline, SAMPLE_LOCATIONS_ENABLE_EXT)) &&
           !IS_DYNAMIC(pipeline, SAMPLE_LOCATIONS_EXT);
}

/* shadingRateType selects which of the two structs counts. */
VrsPipelineRateState vrs_pipeline_rate(const VkGraphicsPipelineCreateInfo *pipeline) {
    const VkPipelineFragmentShadingRateStateCreateInfoKHR *sizes =
        VRS_FIND(pipeline, PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR);
    const VkPipelineFragmentShadingRateEnumStateCreateInfoNV *enums =
        VRS_FIND(pipeline, PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV);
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

VrsStage vrs_stage_index(VkShaderStageFlagBits stage) {
    switch (stage) {
    case VK_SHADER_STAGE_VERTEX_BIT: return VRS_STAGE_VERTEX;
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT: return VRS_STAGE_CONTROL;
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT: return VRS_STAGE_EVALUATION;
    case VK_SHADER_STAGE_GEOMETRY_BIT: return VRS_STAGE_GEOMETRY;
    case VK_SHADER_STAGE_TASK_BIT_EXT: return VRS_STAGE_TASK;
    case VK_SHADER_STAGE_MESH_BIT_EXT: return VRS_STAGE_MESH;
    case VK_SHADER_STAGE_FRAGMENT_BIT: return VRS_STAGE_FRAGMENT;
    default: return VRS_STAGE_COUNT;
    }
}

VrsSubpassTargets vrs_subpass_targets(const VkSubpassDescription2 *subpass) {
    const VkAttachmentReference2 *depth = subpass->pDepthStencilAttachment;
    VrsSubpassTargets targets = {.has_depth_stencil = depth && depth->attachment != VK_ATTACHMENT_UNUSED};
    for (uint32_t i = 0; i < subpass->colorAttachmentCount; i++)
        targets.has_color |= subpass->pColorAttachments[i].attachment != VK_ATTACHMENT_UNUSED;
    return targets;
}

static VrsSubpassTargets rendering_targets(const VkGraphicsPipelineCreateInfo *pipeline) {
    const VkPipelineRenderingCreateInfo *rendering = VRS_FIND(pipeline, PIPELINE_RENDERING_CREATE_INFO);
    if (!rendering)
        return (VrsSubpassTargets){0};
    return (VrsSubpassTargets){rendering->colorAttachmentCount,
                               rendering->depthAttachmentFormat || rendering->stencilAttachmentFormat};
}

void vrs_add_subsets(VrsSubsets *sum, const VrsSubsets *library) {
    sum->held |= library->held;
    sum->always_discards |= library->always_discards;
    sum->has_mesh |= library->has_mesh;
    if (library->held & VRS_SUBSET_OUTPUT)
        sum->targets = library->targets;
}

const VkPipelineLibraryCreateInfoKHR *vrs_pipeline_libraries(const VkGraphicsPipelineCreateInfo *pipeline) {
    static const VkPipelineLibraryCreateInfoKHR none;
    const VkPipelineLibraryCreateInfoKHR *libraries = VRS_FIND(pipeline, PIPELINE_LIBRARY_CREATE_INFO_KHR);
    return libraries ? libraries : &none;
}

VkGraphicsPipelineLibraryFlagsEXT vrs_stated_subsets(const VkGraphicsPipelineCreateInfo *pipeline) {
    const VkGraphicsPipelineLibraryCreateInfoEXT *named = VRS_FIND(pipeline, GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (named)
        return named->flags;
    const bool is_library = vrs_pipeline_flags(pipeline) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    return is_library || vrs_pipeline_libraries(pipeline)->libraryCount ? 0 : VRS_ALL_SUBSETS;
}

VkGraphicsPipelineLibraryFlagsEXT vrs_subsets_of_struct(VkStructureType type) {
    switch (type) {
    case VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO: return VRS_PASS_SUBSETS;
    case VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV: return VRS_SHADER_SUBSETS;
    case VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO: return VRS_SUBSET_FRAGMENT;
    case VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO: return VRS_SUBSET_OUTPUT;
    default: return VRS_ALL_SUBSETS;
    }
}

static VkShaderStageFlags list_stages(VrsPipelineInfo *info) {
    VkShaderStageFlags seen = 0;
    if (!(info->stated & VRS_SHADER_SUBSETS)) {
        info->create.stageCount = 0;
        info->create.pStages = NULL;
    }
    for (uint32_t i = 0; i < info->create.stageCount; i++) {
        const VkPipelineShaderStageCreateInfo *stage = &info->create.pStages[i];
        const VrsStage index = vrs_stage_index(stage->stage);
        if (index != VRS_STAGE_COUNT && !info->stages[index])
            info->stages[index] = stage;
        else if (!info->stray_stage)
            info->stray_stage = stage;
        seen |= stage->stage;
    }
    return seen;
}

static void trim_vertex_input(VrsPipelineInfo *info) {
    VkGraphicsPipelineCreateInfo *create = &info->create;
    const bool counts = info->stated & VRS_SUBSET_VERTEX_INPUT && !info->subsets.has_mesh;
    if (!counts)
        create->pInputAssemblyState = NULL;
    if (!counts || IS_DYNAMIC(create, VERTEX_INPUT_EXT))
        create->pVertexInputState = NULL;
}

static void trim_pre_raster(VrsPipelineInfo *info, VkShaderStageFlags stages) {
    VkGraphicsPipelineCreateInfo *create = &info->create;
    if (!(stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT))
        create->pTessellationState = NULL;
    if (info->stated & VRS_SUBSET_PRE_RASTER) {
        info->subsets.has_mesh = stages & VK_SHADER_STAGE_MESH_BIT_EXT;
        info->subsets.always_discards =
            vrs_pipeline_may_discard(create) && !IS_DYNAMIC(create, RASTERIZER_DISCARD_ENABLE);
    } else {
        create->pRasterizationState = NULL;
    }
    if (!(info->stated & VRS_SUBSET_PRE_RASTER) || info->subsets.always_discards)
        create->pViewportState = NULL;
    if (!create->pViewportState)
        return;
    VkPipelineViewportStateCreateInfo *copy = &info->copies.viewport;
    *copy = *create->pViewportState;
    create->pViewportState = copy;
    if (IS_DYNAMIC(create, VIEWPORT) || IS_DYNAMIC(create, VIEWPORT_WITH_COUNT))
        copy->pViewports = NULL;
    if (IS_DYNAMIC(create, SCISSOR) || IS_DYNAMIC(create, SCISSOR_WITH_COUNT))
        copy->pScissors = NULL;
}

static void trim_multisample(VrsPipelineInfo *info) {
    VkGraphicsPipelineCreateInfo *create = &info->create;
    VkPipelineMultisampleStateCreateInfo *copy = &info->copies.multisample;
    *copy = *create->pMultisampleState;
    create->pMultisampleState = copy;
    if (IS_DYNAMIC(create, SAMPLE_MASK_EXT))
        copy->pSampleMask = NULL;
    const VkPipelineSampleLocationsStateCreateInfoEXT *custom =
        VRS_FIND(copy, PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT);
    if (!custom || vrs_pipeline_takes_locations(create, custom))
        return;
    /* The copy heads the chain. Only vendors' coverage structs, which nothing here reads, can have stood before it. */
    info->copies.locations = (VkPipelineSampleLocationsStateCreateInfoEXT){
        custom->sType,
        custom->pNext,
        custom->sampleLocationsEnable,
        {VK_STRUCTURE_TYPE_SAMPLE_LOCATIONS_INFO_EXT, .sampleLocationsPerPixel = VK_SAMPLE_COUNT_1_BIT}};
    copy->pNext = &info->copies.locations;
}

/* Without a render pass, only the output subset knows the attachments. */
static void trim_fragment(VrsPipelineInfo *info, VrsSubpassTargets subpass) {
    VkGraphicsPipelineCreateInfo *create = &info->create;
    const bool may_have_depth =
        create->renderPass ? subpass.has_depth_stencil
                           : !(info->subsets.held & VRS_SUBSET_OUTPUT) || info->subsets.targets.has_depth_stencil;
    if (!(info->stated & VRS_SUBSET_FRAGMENT) || info->subsets.always_discards || !may_have_depth)
        create->pDepthStencilState = NULL;
}

static void trim_output(VrsPipelineInfo *info) {
    VkGraphicsPipelineCreateInfo *create = &info->create;
    const VkGraphicsPipelineLibraryFlagsEXT stated = info->subsets.always_discards ? 0 : info->stated;
    if (!(stated & (VRS_SUBSET_FRAGMENT | VRS_SUBSET_OUTPUT)))
        create->pMultisampleState = NULL;
    if (!(stated & VRS_SUBSET_OUTPUT) || !info->subsets.targets.has_color)
        create->pColorBlendState = NULL;
    if (create->pMultisampleState)
        trim_multisample(info);
    if (create->pColorBlendState && IS_DYNAMIC(create, COLOR_BLEND_ENABLE_EXT) &&
        IS_DYNAMIC(create, COLOR_BLEND_EQUATION_EXT) && IS_DYNAMIC(create, COLOR_WRITE_MASK_EXT)) {
        info->copies.blend = *create->pColorBlendState;
        info->copies.blend.pAttachments = NULL;
        create->pColorBlendState = &info->copies.blend;
    }
}

void vrs_trim_pipeline(VrsPipelineInfo *info, const VkGraphicsPipelineCreateInfo *given, VrsSubpassTargets subpass,
                       VrsSubsets linked) {
    *info = (VrsPipelineInfo){*given, vrs_stated_subsets(given), linked};
    info->create.flags = vrs_pipeline_flags(given);
    info->subsets.held |= info->stated;
    if (!(info->stated & VRS_PASS_SUBSETS))
        info->create.renderPass = VK_NULL_HANDLE;
    if (info->stated & VRS_SUBSET_OUTPUT)
        info->subsets.targets = given->renderPass ? subpass : rendering_targets(given);
    trim_pre_raster(info, list_stages(info));
    trim_vertex_input(info);
    trim_fragment(info, subpass);
    trim_output(info);
}

static bool combines(const VkFragmentShadingRateCombinerOpKHR operations[2]) {
    return operations[0] != VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR ||
           operations[1] != VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR;
}

bool vrs_size_uses_rate(VkExtent2D size, const VkFragmentShadingRateCombinerOpKHR operations[2]) {
    return size.width > 1 || size.height > 1 || combines(operations);
}

bool vrs_enum_uses_rate(VkFragmentShadingRateNV rate, const VkFragmentShadingRateCombinerOpKHR operations[2]) {
    return rate != VK_FRAGMENT_SHADING_RATE_1_INVOCATION_PER_PIXEL_NV || combines(operations);
}

bool vrs_pipeline_uses_rate(const VkGraphicsPipelineCreateInfo *pipeline) {
    const VrsPipelineRateState rate = vrs_pipeline_rate(pipeline);
    return vrs_size_uses_rate(rate.size, rate.combiners) || vrs_enum_uses_rate(rate.nv_rate, rate.combiners);
}
