#include "debug/follow/attachments.h"

#include "base/chain.h"

uint32_t vrs_subpass_count(const VrsScenePass *pass) {
    return pass->render_pass ? VRS_OBJECT(pass->render_pass->renderPass)->render_pass->subpassCount : 1;
}

const VrsObject *vrs_attachment_view(const VrsScenePass *pass, uint32_t subpass, uint32_t index, bool is_resolve) {
    if (pass->rendering) {
        const VkRenderingAttachmentInfo *info = index == VRS_DEPTH_ATTACHMENT ? pass->rendering->pDepthAttachment
                                                : index < pass->rendering->colorAttachmentCount
                                                    ? &pass->rendering->pColorAttachments[index]
                                                    : NULL;
        return !info || (is_resolve && !info->resolveMode)
                   ? NULL
                   : VRS_OBJECT(is_resolve ? info->resolveImageView : info->imageView);
    }
    const VkSubpassDescription2 *info = &VRS_OBJECT(pass->render_pass->renderPass)->render_pass->pSubpasses[subpass];
    const VkSubpassDescriptionDepthStencilResolve *resolve = VRS_FIND(info, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    const VkAttachmentReference2 *list = is_resolve ? info->pResolveAttachments : info->pColorAttachments;
    const VkAttachmentReference2 *reference = index != VRS_DEPTH_ATTACHMENT
                                                  ? (list && index < info->colorAttachmentCount ? &list[index] : NULL)
                                              : !is_resolve ? info->pDepthStencilAttachment
                                              : resolve     ? resolve->pDepthStencilResolveAttachment
                                                            : NULL;
    return !reference || reference->attachment == VK_ATTACHMENT_UNUSED
               ? NULL
               : VRS_OBJECT(
                     VRS_OBJECT(pass->render_pass->framebuffer)->framebuffer->pAttachments[reference->attachment]);
}

bool vrs_view_shows(const VrsObject *view, VrsTexel texel) {
    const VkImageSubresourceRange *range = view ? &view->view->subresourceRange : NULL;
    return view && VRS_OBJECT(view->view->image) == texel.image && range->baseMipLevel == texel.level &&
           texel.layer - range->baseArrayLayer < range->layerCount;
}

uint32_t vrs_find_attachment(const VrsScenePass *pass, uint32_t subpass, VrsTexel texel, bool is_resolve) {
    uint32_t index = 0;
    while (index < VRS_NO_ATTACHMENT && !vrs_view_shows(vrs_attachment_view(pass, subpass, index, is_resolve), texel))
        index++;
    return index;
}

bool vrs_is_drawn_before(const VrsScenePass *pass, uint32_t subpass, VrsTexel texel) {
    while (subpass--)
        if (vrs_find_attachment(pass, subpass, texel, false) != VRS_NO_ATTACHMENT ||
            vrs_find_attachment(pass, subpass, texel, true) != VRS_NO_ATTACHMENT)
            return true;
    return false;
}
