#include "driver/pipeline/render_pass.h"

#include "base/render_pass.h"
#include "driver/resource/validation.h"

typedef struct PassReader {
    VkRenderPass pass;
    uint32_t subpass;
    bool out_of_range;
} PassReader;

/* `extra` is 1 for an attachment that the subpass reads from memory, which so must have been stored. */
static uint32_t refer(PassReader *reader, const VkAttachmentReference2 *reference, uint32_t extra) {
    if (!reference || reference->attachment == VK_ATTACHMENT_UNUSED)
        return VK_ATTACHMENT_UNUSED;
    if (reference->attachment >= reader->pass->attachment_count) {
        reader->out_of_range = true;
        return VK_ATTACHMENT_UNUSED;
    }
    uint32_t *until = &reader->pass->attachments[reference->attachment].needed_until;
    *until = VRS_MAX(*until, reader->subpass + extra);
    return reference->attachment;
}

static void read_subpass(PassReader *reader, const VkSubpassDescription2 *info) {
    VrsSubpass *subpass = &reader->pass->subpasses[reader->subpass];
    subpass->view_mask = info->viewMask;
    subpass->targets = vrs_subpass_targets(info);
    reader->out_of_range |= info->colorAttachmentCount > VRS_MAX_COLOR_ATTACHMENTS;
    subpass->color_count = VRS_MIN(info->colorAttachmentCount, VRS_MAX_COLOR_ATTACHMENTS);
    for (uint32_t i = 0; i < info->inputAttachmentCount; i++)
        refer(reader, &info->pInputAttachments[i], 1);
    for (uint32_t i = 0; i < subpass->color_count; i++)
        subpass->colors[i] =
            (VrsAttachmentUse){refer(reader, &info->pColorAttachments[i], 0),
                               refer(reader, info->pResolveAttachments ? &info->pResolveAttachments[i] : NULL, 0),
                               VK_RESOLVE_MODE_AVERAGE_BIT};

    const VkSubpassDescriptionDepthStencilResolve *resolve = VRS_FIND(info, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    subpass->depth = subpass->stencil =
        (VrsAttachmentUse){refer(reader, info->pDepthStencilAttachment, 0),
                           refer(reader, resolve ? resolve->pDepthStencilResolveAttachment : NULL, 0)};
    if (resolve) {
        subpass->depth.resolve_mode = resolve->depthResolveMode;
        subpass->stencil.resolve_mode = resolve->stencilResolveMode;
    }

    const VkFragmentShadingRateAttachmentInfoKHR *rate = VRS_FIND(info, FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    subpass->rate_attachment = refer(reader, rate ? rate->pFragmentShadingRateAttachment : NULL, 1);
    if (rate)
        subpass->rate_texel_size = rate->shadingRateAttachmentTexelSize;
}

static const char *read_pass(VkDevice device, VkRenderPass pass, const VkRenderPassCreateInfo2 *info) {
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        const VkAttachmentDescription2 *given = &info->pAttachments[i];
        pass->attachments[i] =
            (VrsPassAttachment){given->loadOp, given->stencilLoadOp, given->storeOp, given->stencilStoreOp};
    }
    PassReader reader = {pass};
    for (; reader.subpass < pass->subpass_count; reader.subpass++)
        read_subpass(&reader, &info->pSubpasses[reader.subpass]);
    const VkRenderPassFragmentDensityMapCreateInfoEXT *density =
        VRS_FIND(info, RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT);
    pass->density_map = refer(
        &reader,
        density ? &(VkAttachmentReference2){.attachment = density->fragmentDensityMapAttachment.attachment} : NULL, 0);
    pass->has_density_layers = info->flags & VK_RENDER_PASS_CREATE_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE;
    if (!pass->subpass_count)
        return "there is no subpass";
    if (reader.out_of_range)
        return "a reference is to an attachment that does not exist, or a subpass has more than maxColorAttachments";
    if (pass->density_map != VK_ATTACHMENT_UNUSED && !device->features.density.fragmentDensityMap)
        return "without the feature fragmentDensityMap, fragmentDensityMapAttachment must be VK_ATTACHMENT_UNUSED";
    return NULL;
}

static void validate(VkDevice device, VkRenderPass pass, const VkRenderPassCreateInfo2 *info) {
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        pass->attachments[i].use = vrs_attachment_roles(info, i);
    vrs_validate_render_pass(VRS_LIVE_RULES(device, "vkCreateRenderPass"), info);
}

VkResult vkCreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                             const VkAllocationCallbacks *allocator, VkRenderPass *out) {
    VkRenderPass pass = vrs_object_create(sizeof *pass + info->subpassCount * sizeof *pass->subpasses +
                                          info->attachmentCount * sizeof *pass->attachments);
    if (!pass)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    pass->attachment_count = info->attachmentCount;
    pass->subpass_count = info->subpassCount;
    pass->attachments = (VrsPassAttachment *)(pass->subpasses + pass->subpass_count);
    const char *misuse = read_pass(device, pass, info);
    if (misuse) {
        vrs_object_destroy(pass);
        return vrs_refuse(device->instance, "vkCreateRenderPass: %s", misuse);
    }
    if (device->validates)
        validate(device, pass, info);
    *out = pass;
    return VK_SUCCESS;
}

VkResult vkCreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkRenderPass *out) {
    VrsArena arena = {0};
    const VkRenderPassCreateInfo2 *upgraded = vrs_upgrade_render_pass(&arena, info);
    VkResult result = upgraded ? vkCreateRenderPass2(device, upgraded, allocator, out) : VK_ERROR_OUT_OF_HOST_MEMORY;
    vrs_arena_free(&arena);
    return result;
}

void vkDestroyRenderPass(VkDevice device, VkRenderPass pass, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(pass);
}

void vkGetRenderAreaGranularity(VkDevice device, VkRenderPass pass, VkExtent2D *granularity) {
    *granularity = (VkExtent2D){1, 1};
}

void vkGetRenderingAreaGranularityKHR(VkDevice device, const VkRenderingAreaInfoKHR *info, VkExtent2D *granularity) {
    vkGetRenderAreaGranularity(device, VK_NULL_HANDLE, granularity);
}

VkResult vkCreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFramebuffer *out) {
    uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    uint32_t map = info->renderPass->density_map;
    const char *misuse =
        map < count ? vrs_density_pass_misuse(device, info->pAttachments[map], info->pAttachments, count) : NULL;
    if (misuse)
        return vrs_refuse(device->instance, "vkCreateFramebuffer: %s", misuse);
    VkFramebuffer framebuffer = *out = vrs_object_create(sizeof *framebuffer + count * sizeof *framebuffer->views);
    if (!framebuffer)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    framebuffer->extent = (VkExtent2D){info->width, info->height};
    framebuffer->layers = info->layers;
    framebuffer->view_count = count;
    for (uint32_t i = 0; i < count; i++)
        framebuffer->views[i] = info->pAttachments[i];
    return VK_SUCCESS;
}

void vkDestroyFramebuffer(VkDevice device, VkFramebuffer framebuffer, const VkAllocationCallbacks *allocator) {
    vrs_object_destroy(framebuffer);
}
