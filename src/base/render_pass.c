#include "base/render_pass.h"

#include "base/chain.h"

#include <stdbool.h>

typedef struct Upgrade {
    VrsArena *arena;
    const VkRenderPassMultiviewCreateInfo *multiview; /* never NULL */
    bool failed;
} Upgrade;

static void *allocate(Upgrade *upgrade, size_t count, size_t size) {
    void *memory = vrs_arena_alloc(upgrade->arena, count, size);
    upgrade->failed |= !memory;
    return memory;
}

static VkAttachmentDescription2 *upgrade_attachments(Upgrade *upgrade, const VkRenderPassCreateInfo *info) {
    VkAttachmentDescription2 *attachments = allocate(upgrade, info->attachmentCount, sizeof *attachments);
    for (uint32_t i = 0; attachments && i < info->attachmentCount; i++) {
        const VkAttachmentDescription *old = &info->pAttachments[i];
        attachments[i] = (VkAttachmentDescription2){.sType = VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2,
                                                    .flags = old->flags,
                                                    .format = old->format,
                                                    .samples = old->samples,
                                                    .loadOp = old->loadOp,
                                                    .storeOp = old->storeOp,
                                                    .stencilLoadOp = old->stencilLoadOp,
                                                    .stencilStoreOp = old->stencilStoreOp,
                                                    .initialLayout = old->initialLayout,
                                                    .finalLayout = old->finalLayout};
    }
    return attachments;
}

static VkAttachmentReference2 *upgrade_references(Upgrade *upgrade, const VkAttachmentReference *old, uint32_t count) {
    VkAttachmentReference2 *references = old && count ? allocate(upgrade, count, sizeof *references) : NULL;
    for (uint32_t i = 0; references && i < count; i++)
        references[i] = (VkAttachmentReference2){.sType = VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2,
                                                 .attachment = old[i].attachment,
                                                 .layout = old[i].layout};
    return references;
}

static VkSubpassDescription2 *upgrade_subpasses(Upgrade *upgrade, const VkRenderPassCreateInfo *info) {
    VkSubpassDescription2 *subpasses = allocate(upgrade, info->subpassCount, sizeof *subpasses);
    for (uint32_t i = 0; subpasses && i < info->subpassCount; i++) {
        const VkSubpassDescription *old = &info->pSubpasses[i];
        subpasses[i] = (VkSubpassDescription2){
            .sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
            .flags = old->flags,
            .pipelineBindPoint = old->pipelineBindPoint,
            .viewMask = i < upgrade->multiview->subpassCount ? upgrade->multiview->pViewMasks[i] : 0,
            .inputAttachmentCount = old->inputAttachmentCount,
            .pInputAttachments = upgrade_references(upgrade, old->pInputAttachments, old->inputAttachmentCount),
            .colorAttachmentCount = old->colorAttachmentCount,
            .pColorAttachments = upgrade_references(upgrade, old->pColorAttachments, old->colorAttachmentCount),
            .pResolveAttachments = upgrade_references(upgrade, old->pResolveAttachments, old->colorAttachmentCount),
            .pDepthStencilAttachment = upgrade_references(upgrade, old->pDepthStencilAttachment, 1),
            .preserveAttachmentCount = old->preserveAttachmentCount,
            .pPreserveAttachments = old->pPreserveAttachments};
    }
    return subpasses;
}

static VkSubpassDependency2 *upgrade_dependencies(Upgrade *upgrade, const VkRenderPassCreateInfo *info) {
    VkSubpassDependency2 *dependencies = allocate(upgrade, info->dependencyCount, sizeof *dependencies);
    for (uint32_t i = 0; dependencies && i < info->dependencyCount; i++) {
        const VkSubpassDependency *old = &info->pDependencies[i];
        dependencies[i] = (VkSubpassDependency2){
            .sType = VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
            .srcSubpass = old->srcSubpass,
            .dstSubpass = old->dstSubpass,
            .srcStageMask = old->srcStageMask,
            .dstStageMask = old->dstStageMask,
            .srcAccessMask = old->srcAccessMask,
            .dstAccessMask = old->dstAccessMask,
            .dependencyFlags = old->dependencyFlags,
            .viewOffset = i < upgrade->multiview->dependencyCount ? upgrade->multiview->pViewOffsets[i] : 0};
    }
    return dependencies;
}

static void set_input_aspects(const VkRenderPassCreateInfo2 *info) {
    const VkRenderPassInputAttachmentAspectCreateInfo *aspects =
        VRS_FIND(info, RENDER_PASS_INPUT_ATTACHMENT_ASPECT_CREATE_INFO);
    for (uint32_t i = 0; aspects && i < aspects->aspectReferenceCount; i++) {
        const VkInputAttachmentAspectReference *stated = &aspects->pAspectReferences[i];
        VkAttachmentReference2 *inputs = (VkAttachmentReference2 *)info->pSubpasses[stated->subpass].pInputAttachments;
        inputs[stated->inputAttachmentIndex].aspectMask = stated->aspectMask;
    }
}

VkRenderPassCreateInfo2 *vrs_upgrade_render_pass(VrsArena *arena, const VkRenderPassCreateInfo *info) {
    static const VkRenderPassMultiviewCreateInfo no_views = {0};
    const VkRenderPassMultiviewCreateInfo *multiview = VRS_FIND(info, RENDER_PASS_MULTIVIEW_CREATE_INFO);
    Upgrade upgrade = {.arena = arena, .multiview = multiview ? multiview : &no_views};
    const VkRenderPassCreateInfo2 upgraded = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2,
                                              .pNext = info->pNext,
                                              .flags = info->flags,
                                              .attachmentCount = info->attachmentCount,
                                              .pAttachments = upgrade_attachments(&upgrade, info),
                                              .subpassCount = info->subpassCount,
                                              .pSubpasses = upgrade_subpasses(&upgrade, info),
                                              .dependencyCount = info->dependencyCount,
                                              .pDependencies = upgrade_dependencies(&upgrade, info),
                                              .correlatedViewMaskCount = upgrade.multiview->correlationMaskCount,
                                              .pCorrelatedViewMasks = upgrade.multiview->pCorrelationMasks};
    if (upgrade.failed)
        return NULL;
    set_input_aspects(&upgraded);
    return vrs_arena_copy(arena, &upgraded, sizeof upgraded);
}
