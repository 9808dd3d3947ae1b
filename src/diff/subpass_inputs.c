#include "diff/subpass_inputs.h"

static bool refers_to(const VkAttachmentReference2 *references, uint32_t count, uint32_t attachment) {
    for (uint32_t i = 0; references && i < count; i++)
        if (references[i].attachment == attachment)
            return true;
    return false;
}

bool vrs_is_read_as_stored(const VrsScenePass *pass, const VrsSceneTarget *target) {
    /* Under a density map, what is stored may have been enlarged by a filter. */
    if (!pass->render_pass || pass->density_view || target->aspect != VK_IMAGE_ASPECT_COLOR_BIT ||
        target->store_op != VK_ATTACHMENT_STORE_OP_STORE)
        return false;
    const VkRenderPassCreateInfo2 *info = VRS_OBJECT(pass->render_pass->renderPass)->render_pass;
    bool is_read = false;
    for (const VkSubpassDescription2 *subpass = info->pSubpasses; subpass < info->pSubpasses + info->subpassCount;
         subpass++) {
        is_read |= refers_to(subpass->pInputAttachments, subpass->inputAttachmentCount, target->attachment);
        if (is_read && (refers_to(subpass->pColorAttachments, subpass->colorAttachmentCount, target->attachment) ||
                        refers_to(subpass->pResolveAttachments, subpass->colorAttachmentCount, target->attachment)))
            return false;
    }
    return is_read;
}
