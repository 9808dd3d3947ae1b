/* Render passes whose references hold, and framebuffers that fit them. */
#include "scene/loader.h"

static const VkImageAspectFlags DEPTH_OR_STENCIL = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;

static bool is_used(const VkAttachmentReference2 *reference) {
    return reference && reference->attachment != VK_ATTACHMENT_UNUSED;
}

static const VkAttachmentReference2 *depth_resolve_of(const VkSubpassDescription2 *subpass) {
    const VkSubpassDescriptionDepthStencilResolve *resolve =
        VRS_FIND(subpass, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    return resolve ? resolve->pDepthStencilResolveAttachment : NULL;
}

static const VkAttachmentReference2 *rate_reference_of(const VkSubpassDescription2 *subpass) {
    const VkFragmentShadingRateAttachmentInfoKHR *rate = vrs_subpass_rate_attachment(subpass);
    return rate ? rate->pFragmentShadingRateAttachment : NULL;
}

static bool check_reference(const VkRenderPassCreateInfo2 *info, const VkAttachmentReference2 *reference,
                            VkImageAspectFlags aspects, const VrsPlace *place, VrsError *error) {
    if (!is_used(reference))
        return true;
    if (reference->attachment >= info->attachmentCount)
        return vrs_fail_in(error, place, "the render pass has only %u attachments", info->attachmentCount);
    const VkFormat format = info->pAttachments[reference->attachment].format;
    return vrs_format_block(format)->aspects & aspects ||
           vrs_fail_in(error, place, "%s cannot serve as this attachment", vrs_enum_name(&vrs_enum_VkFormat, format));
}

static bool check_resolve(const VkRenderPassCreateInfo2 *info, const VkAttachmentReference2 *source,
                          const VkAttachmentReference2 *target, VkImageAspectFlags aspects, const VrsPlace *place,
                          VrsError *error) {
    if (!is_used(target))
        return true;
    if (!check_reference(info, target, aspects, place, error))
        return false;
    const VkAttachmentDescription2 *to = &info->pAttachments[target->attachment];
    const VkAttachmentDescription2 *from = is_used(source) ? &info->pAttachments[source->attachment] : to;
    return (from->samples > 1 && to->samples == 1 && from->format == to->format) ||
           vrs_fail_in(error, place, "a resolve goes from several samples to one, in the same format");
}

static bool check_inputs(const VkRenderPassCreateInfo2 *info, const VkSubpassDescription2 *subpass,
                         const VrsPlace *place, VrsError *error) {
    for (uint32_t i = 0; i < subpass->inputAttachmentCount; i++) {
        VkAttachmentReference2 *input = (VkAttachmentReference2 *)&subpass->pInputAttachments[i];
        if (!check_reference(info, input, ~0u, VRS_AT_ITEM(place, "pInputAttachments", i), error))
            return false;
        if (is_used(input) && !input->aspectMask)
            input->aspectMask = vrs_format_block(info->pAttachments[input->attachment].format)->aspects;
    }
    for (uint32_t i = 0; i < subpass->preserveAttachmentCount; i++)
        if (subpass->pPreserveAttachments[i] >= info->attachmentCount)
            return vrs_fail_in(error, VRS_AT_ITEM(place, "pPreserveAttachments", i), "is no attachment's index");
    return check_reference(info, rate_reference_of(subpass), VK_IMAGE_ASPECT_COLOR_BIT,
                           VRS_AT_NEXT(place, "VkFragmentShadingRateAttachmentInfoKHR"), error);
}

static bool check_subpass(const VkRenderPassCreateInfo2 *info, uint32_t index, const VrsPlace *place, VrsError *error) {
    const VkSubpassDescription2 *subpass = &info->pSubpasses[index];
    if (subpass->colorAttachmentCount > VRS_LIMIT_COLOR_ATTACHMENTS ||
        subpass->inputAttachmentCount > VRS_LIMIT_ATTACHMENTS)
        return vrs_fail_in(error, place, "has more than %d colour or %d input attachments", VRS_LIMIT_COLOR_ATTACHMENTS,
                           VRS_LIMIT_ATTACHMENTS);
    if (!subpass->viewMask != !info->pSubpasses->viewMask)
        return vrs_fail_in(error, place, "either every subpass has a viewMask, or none");
    for (uint32_t i = 0; i < subpass->colorAttachmentCount; i++) {
        const VkAttachmentReference2 *color = &subpass->pColorAttachments[i];
        if (!check_reference(info, color, VK_IMAGE_ASPECT_COLOR_BIT, VRS_AT_ITEM(place, "pColorAttachments", i),
                             error) ||
            (subpass->pResolveAttachments &&
             !check_resolve(info, color, &subpass->pResolveAttachments[i], VK_IMAGE_ASPECT_COLOR_BIT,
                            VRS_AT_ITEM(place, "pResolveAttachments", i), error)))
            return false;
    }
    return check_reference(info, subpass->pDepthStencilAttachment, DEPTH_OR_STENCIL,
                           VRS_AT_KEY(place, "pDepthStencilAttachment"), error) &&
           check_resolve(info, subpass->pDepthStencilAttachment, depth_resolve_of(subpass), DEPTH_OR_STENCIL,
                         VRS_AT_NEXT(place, "VkSubpassDescriptionDepthStencilResolve"), error) &&
           check_inputs(info, subpass, place, error) &&
           (__builtin_popcount(vrs_subpass_shape(info, index).samples) <= 1 ||
            vrs_fail_in(error, place, "its attachments differ in their number of samples"));
}

static bool is_subpass_index(const VkRenderPassCreateInfo2 *info, uint32_t index) {
    return index == VK_SUBPASS_EXTERNAL || index < info->subpassCount;
}

bool vrs_check_render_pass(VrsObject *object, VrsError *error) {
    const VkRenderPassCreateInfo2 *info = object->render_pass;
    const VrsPlace *place = object->place;
    if (!info->subpassCount || info->subpassCount > VRS_LIMIT_SUBPASSES ||
        info->attachmentCount > VRS_LIMIT_ATTACHMENTS)
        return vrs_fail_in(error, place, "a render pass has 1 to %d subpasses and up to %d attachments",
                           VRS_LIMIT_SUBPASSES, VRS_LIMIT_ATTACHMENTS);
    for (uint32_t i = 0; i < info->attachmentCount; i++)
        if (!vrs_format_block(info->pAttachments[i].format))
            return vrs_fail_in(error, VRS_AT_ITEM(place, "pAttachments", i), "needs a format with one plane");
    for (uint32_t i = 0; i < info->subpassCount; i++)
        if (!check_subpass(info, i, VRS_AT_ITEM(place, "pSubpasses", i), error))
            return false;
    for (uint32_t i = 0; i < info->dependencyCount; i++)
        if (!is_subpass_index(info, info->pDependencies[i].srcSubpass) ||
            !is_subpass_index(info, info->pDependencies[i].dstSubpass))
            return vrs_fail_in(error, VRS_AT_ITEM(place, "pDependencies", i), "there are only %u subpasses",
                               info->subpassCount);
    const VkAttachmentReference *density = vrs_density_reference(info);
    return !density || density->attachment < info->attachmentCount ||
           vrs_fail_in(error, VRS_AT_NEXT(place, "VkRenderPassFragmentDensityMapCreateInfoEXT"),
                       "the render pass has only %u attachments "
                       "(VUID-VkRenderPassCreateInfo2-fragmentDensityMapAttachment-06472)",
                       info->attachmentCount);
}

VrsSubpassShape vrs_subpass_shape(const VkRenderPassCreateInfo2 *render_pass, uint32_t index) {
    const VkSubpassDescription2 *subpass = &render_pass->pSubpasses[index];
    VrsSubpassShape shape = {subpass->colorAttachmentCount, .view_mask = subpass->viewMask};
    for (uint32_t i = 0; i < shape.color_count; i++) {
        if (is_used(&subpass->pColorAttachments[i])) {
            const VkAttachmentDescription2 *color =
                &render_pass->pAttachments[subpass->pColorAttachments[i].attachment];
            shape.colors[i] = color->format;
            shape.samples |= color->samples;
        }
    }
    if (is_used(subpass->pDepthStencilAttachment)) {
        const VkAttachmentDescription2 *depth =
            &render_pass->pAttachments[subpass->pDepthStencilAttachment->attachment];
        shape.depth = shape.stencil = depth->format;
        shape.samples |= depth->samples;
    }
    return shape;
}

static bool refers_to(const VkAttachmentReference2 *references, uint32_t count, uint32_t attachment) {
    for (uint32_t i = 0; references && i < count; i++)
        if (references[i].attachment == attachment)
            return true;
    return false;
}

VkImageUsageFlags vrs_attachment_usage(const VkRenderPassCreateInfo2 *info, uint32_t attachment, bool *resolves) {
    const VkAttachmentReference *density = vrs_density_reference(info);
    VkImageUsageFlags usage = 0;
    if (density && density->attachment == attachment)
        usage = VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT;
    *resolves = false;
    for (const VkSubpassDescription2 *s = info->pSubpasses; s < info->pSubpasses + info->subpassCount; s++) {
        const bool resolves_color = refers_to(s->pResolveAttachments, s->colorAttachmentCount, attachment);
        const bool resolves_depth = refers_to(depth_resolve_of(s), 1, attachment);
        *resolves |= resolves_color || resolves_depth;
        if (resolves_color || refers_to(s->pColorAttachments, s->colorAttachmentCount, attachment))
            usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        if (resolves_depth || refers_to(s->pDepthStencilAttachment, 1, attachment))
            usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
        if (refers_to(s->pInputAttachments, s->inputAttachmentCount, attachment))
            usage |= VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
        if (refers_to(rate_reference_of(s), 1, attachment))
            usage |= VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    }
    return usage;
}

/* Rate images and density maps are smaller than the framebuffer, by rules of their own. */
static bool spans_framebuffer(const VkRenderPassCreateInfo2 *render_pass, uint32_t attachment) {
    bool resolves;
    return vrs_attachment_usage(render_pass, attachment, &resolves) &
           ~(VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR | VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT);
}

static void default_to_smallest_attachment(VkFramebufferCreateInfo *info, const VkRenderPassCreateInfo2 *render_pass) {
    info->width = info->height = UINT32_MAX;
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        if (spans_framebuffer(render_pass, i)) {
            const VkExtent3D extent = vrs_view_extent(VRS_OBJECT(info->pAttachments[i]));
            info->width = VRS_MIN(info->width, extent.width);
            info->height = VRS_MIN(info->height, extent.height);
        }
    }
}

bool vrs_complete_framebuffer(VrsObject *object, VrsError *error) {
    VkFramebufferCreateInfo *info = object->framebuffer;
    const VkRenderPassCreateInfo2 *render_pass = VRS_OBJECT(info->renderPass)->render_pass;
    if (info->flags || info->attachmentCount != render_pass->attachmentCount ||
        (info->attachmentCount && !info->pAttachments))
        return vrs_fail_in(error, object->place, "needs no flags, and a view for each of the %u attachments",
                           render_pass->attachmentCount);
    if (!info->width && !info->height)
        default_to_smallest_attachment(info, render_pass);
    const uint32_t layers = vrs_layers_drawn(vrs_render_pass_views(render_pass), info->layers);
    const VkRect2D area = {.extent = {info->width, info->height}};
    if (!vrs_check_render_area(area, layers, object->place, error))
        return false;
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        const VrsObject *view = VRS_OBJECT(info->pAttachments[i]);
        const VkAttachmentDescription2 *wanted = &render_pass->pAttachments[i];
        const VrsPlace *place = VRS_AT_ITEM(object->place, "pAttachments", i);
        if (view->view->format != wanted->format || vrs_view_image(view)->info.samples != wanted->samples)
            return vrs_fail_in(error, place, "the render pass wants %s with %u samples here",
                               vrs_enum_name(&vrs_enum_VkFormat, wanted->format), wanted->samples);
        if (spans_framebuffer(render_pass, i) && !vrs_check_attachment(view, area, layers, place, error))
            return false;
    }
    return true;
}
