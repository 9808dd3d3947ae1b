#include "capture/objects/libraries.h"

#include "capture/objects/pipeline_layouts.h"

#include <string.h>

/* Of a struct that a scene cannot hold, only the type is ever read. */
static void *copy_link(VrsArena *arena, const VkBaseInStructure *link) {
    const VrsStructType *type = vrs_extension_type(&vrs_type_VkGraphicsPipelineCreateInfo, link);
    VkBaseInStructure *copy = vrs_arena_copy(arena, link, type ? type->size : sizeof *link);
    if (copy)
        copy->pNext = NULL;
    return copy;
}

static void trim_rendering(VkPipelineRenderingCreateInfo *rendering, VkGraphicsPipelineLibraryFlagsEXT stated) {
    if (!(stated & VRS_SHADER_SUBSETS))
        rendering->viewMask = 0;
    if (!(stated & VRS_SUBSET_OUTPUT))
        *rendering = (VkPipelineRenderingCreateInfo){rendering->sType, NULL, rendering->viewMask};
}

static bool keep_chain(VrsPipelineInfo *info, VrsArena *scratch) {
    VkBaseInStructure *last = (VkBaseInStructure *)&info->create;
    for (const VkBaseInStructure *next = last->pNext; next; next = next->pNext) {
        const bool is_rendering = next->sType == VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO;
        if (!(vrs_subsets_of_struct(next->sType) & info->stated) ||
            (is_rendering && (info->create.renderPass || info->subsets.always_discards)))
            continue;
        void *copy = copy_link(scratch, next);
        if (!copy)
            return false;
        if (is_rendering)
            trim_rendering(copy, info->stated);
        last->pNext = copy;
        last = copy;
    }
    last->pNext = NULL;
    return true;
}

/* Makes the pipeline's list a new one, with those of `more` that belong to the subsets. */
static bool add_dynamic_states(VkGraphicsPipelineCreateInfo *create, const VkPipelineDynamicStateCreateInfo *more,
                               VkGraphicsPipelineLibraryFlagsEXT subsets, VrsArena *arena) {
    if (!more)
        return true;
    const VkPipelineDynamicStateCreateInfo *before = create->pDynamicState;
    const uint32_t count = before ? before->dynamicStateCount : 0;
    VkDynamicState *states = vrs_arena_alloc(arena, (size_t)count + more->dynamicStateCount, sizeof *states);
    VkPipelineDynamicStateCreateInfo *all = vrs_arena_alloc(arena, 1, sizeof *all);
    if (!states || !all)
        return false;
    *all = (VkPipelineDynamicStateCreateInfo){more->sType, .dynamicStateCount = count, states};
    for (uint32_t i = 0; i < count; i++)
        states[i] = before->pDynamicStates[i];
    create->pDynamicState = all;
    for (uint32_t i = 0; i < more->dynamicStateCount; i++) {
        const VkDynamicState state = more->pDynamicStates[i];
        if (!vrs_pipeline_is_dynamic(create, state) && vrs_subsets_of_dynamic(state) & subsets)
            states[all->dynamicStateCount++] = state;
    }
    return true;
}

bool vrs_keep_stated_subsets(VrsPipelineInfo *info, VrsArena *scratch) {
    if (!keep_chain(info, scratch))
        return false;
    if (info->stated == VRS_ALL_SUBSETS)
        return true;
    const VkPipelineDynamicStateCreateInfo *given = info->create.pDynamicState;
    info->create.pDynamicState = NULL;
    return add_dynamic_states(&info->create, given, info->stated, scratch);
}

/* Where two subsets have the same struct, Vulkan has them identical, but for each one's part of that for rendering. */
static bool link_chain(VkGraphicsPipelineCreateInfo *whole, const VkGraphicsPipelineCreateInfo *part, VrsArena *arena) {
    for (const VkBaseInStructure *next = part->pNext; next; next = next->pNext) {
        if (vrs_find_struct(whole->pNext, next->sType))
            continue;
        VkBaseInStructure *copy = copy_link(arena, next);
        if (!copy)
            return false;
        copy->pNext = whole->pNext;
        whole->pNext = copy;
    }
    return true;
}

static void link_rendering(VkGraphicsPipelineCreateInfo *whole, const VkGraphicsPipelineCreateInfo *part,
                           VkGraphicsPipelineLibraryFlagsEXT subsets) {
    VkPipelineRenderingCreateInfo *ours = VRS_FIND(whole, PIPELINE_RENDERING_CREATE_INFO);
    const VkPipelineRenderingCreateInfo *theirs = VRS_FIND(part, PIPELINE_RENDERING_CREATE_INFO);
    if (!ours || !theirs)
        return;
    VkPipelineRenderingCreateInfo both = subsets & VRS_SUBSET_OUTPUT ? *theirs : *ours;
    both.pNext = ours->pNext;
    both.viewMask = ours->viewMask | theirs->viewMask;
    *ours = both;
}

static bool link_stages(VkGraphicsPipelineCreateInfo *whole, const VkGraphicsPipelineCreateInfo *part,
                        VrsArena *arena) {
    VkPipelineShaderStageCreateInfo *stages =
        vrs_arena_alloc(arena, (size_t)whole->stageCount + part->stageCount, sizeof *stages);
    if (!stages)
        return false;
    for (uint32_t i = 0; i < whole->stageCount; i++)
        stages[i] = whole->pStages[i];
    for (uint32_t i = 0; i < part->stageCount; i++)
        stages[whole->stageCount++] = part->pStages[i];
    whole->pStages = stages;
    return true;
}

/* As in vrs_link_state(): sample shading from either subset, and the rest from that for output. */
static bool link_multisample(VkGraphicsPipelineCreateInfo *whole, const VkGraphicsPipelineCreateInfo *part,
                             VkGraphicsPipelineLibraryFlagsEXT subsets, VrsArena *arena) {
    const VkPipelineMultisampleStateCreateInfo *ours = whole->pMultisampleState, *theirs = part->pMultisampleState;
    if (!theirs)
        return true;
    VkPipelineMultisampleStateCreateInfo both = !ours || subsets & VRS_SUBSET_OUTPUT ? *theirs : *ours;
    const VkPipelineMultisampleStateCreateInfo *shading = ours && ours->sampleShadingEnable ? ours : theirs;
    both.sampleShadingEnable = shading->sampleShadingEnable;
    both.minSampleShading = shading->minSampleShading;
    return (whole->pMultisampleState = vrs_arena_copy(arena, &both, sizeof both));
}

bool vrs_link_description(VrsTracked *pipeline, VrsTracked *library, VkGraphicsPipelineLibraryFlagsEXT subsets) {
    VkGraphicsPipelineCreateInfo *whole = pipeline->info;
    const VkGraphicsPipelineCreateInfo *part = library->info;
    VrsArena *arena = &pipeline->arena;
    if (!vrs_hold(pipeline, library) || !link_chain(whole, part, arena))
        return false;
    link_rendering(whole, part, subsets);
    pipeline->skipped = pipeline->skipped ? pipeline->skipped : library->skipped;
    whole->flags |= part->flags;
    whole->subpass = whole->renderPass || !part->renderPass ? whole->subpass : part->subpass;
    /* A description has NULL for all that its subsets lack. */
#define TAKE(member) whole->member = whole->member ? whole->member : part->member
    TAKE(renderPass);
    TAKE(pVertexInputState);
    TAKE(pInputAssemblyState);
    TAKE(pTessellationState);
    TAKE(pViewportState);
    TAKE(pRasterizationState);
    TAKE(pDepthStencilState);
    TAKE(pColorBlendState);
#undef TAKE
    return link_stages(whole, part, arena) && link_multisample(whole, part, subsets, arena) &&
           add_dynamic_states(whole, part->pDynamicState, subsets, arena) &&
           vrs_join_layouts(pipeline, &whole->layout, part->layout);
}
