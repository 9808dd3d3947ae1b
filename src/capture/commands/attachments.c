#include "capture/commands/attachments.h"

#define COLOR_OR_DEPTH (VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT)
#define ANY_ASPECT (COLOR_OR_DEPTH | VK_IMAGE_ASPECT_STENCIL_BIT)

typedef struct Walk {
    const VrsLayerDevice *device;
    VrsAttachmentVisitor *visit;
    void *context;
    VkRect2D area;
    uint32_t layers; /* that the pass renders */
} Walk;

const VkRenderPassBeginInfo *vrs_render_pass_begin(const VrsCall *call) {
    if (call->id == VRS_CALL_BEGIN_RENDER_PASS)
        return VRS_ARGUMENTS(call, BeginRenderPass)->pRenderPassBegin;
    return call->id == VRS_CALL_BEGIN_RENDER_PASS_2 ? VRS_ARGUMENTS(call, BeginRenderPass2)->pRenderPassBegin : NULL;
}

const VkRenderingInfo *vrs_rendering_begin(const VrsCall *call) {
    return call->id == VRS_CALL_BEGIN_RENDERING ? VRS_ARGUMENTS(call, BeginRendering)->pRenderingInfo : NULL;
}

static uint32_t rendered_layers(uint32_t view_mask, uint32_t layers) {
    return view_mask ? (uint32_t)__builtin_popcount(view_mask) : layers;
}

static bool covers_view(const Walk *walk, const VrsAttachment *attachment) {
    const VkImageCreateInfo *image = attachment->image->info;
    const uint32_t level = attachment->range.baseMipLevel;
    return walk->area.extent.width >= image->extent.width >> level &&
           walk->area.extent.height >= image->extent.height >> level && walk->layers >= attachment->range.layerCount &&
           image->imageType != VK_IMAGE_TYPE_3D;
}

/* Completes an attachment whose `kept` holds only what the load operations keep. `defined` are the aspects that have
 * contents to keep at all. An attachment has all aspects of its format, whichever its view names. */
static void report(const Walk *walk, VrsAttachment attachment, VkImageAspectFlags aspects, VkImageAspectFlags defined) {
    attachment.image = vrs_view_image(attachment.view);
    if (!attachment.image)
        return;
    attachment.range = ((const VkImageViewCreateInfo *)attachment.view->info)->subresourceRange;
    attachment.range.aspectMask = aspects;
    attachment.range = vrs_bounded_range(attachment.image, attachment.range);
    attachment.kept = (covers_view(walk, &attachment) ? attachment.kept : ANY_ASPECT) & defined;
    if (attachment.role != VRS_ATTACHMENT_PLAIN)
        attachment.kept = ANY_ASPECT;
    attachment.kept &= attachment.range.aspectMask;
    attachment.stored &= attachment.range.aspectMask;
    walk->visit(walk->context, &attachment);
}

static VkImageAspectFlags loaded(VkAttachmentLoadOp operation, VkImageAspectFlags aspects) {
    return operation == VK_ATTACHMENT_LOAD_OP_LOAD || operation == VK_ATTACHMENT_LOAD_OP_NONE_EXT ? aspects : 0;
}

static VkImageAspectFlags stored(VkAttachmentStoreOp operation, VkImageAspectFlags aspects) {
    return operation == VK_ATTACHMENT_STORE_OP_STORE ? aspects : 0;
}

static void report_dynamic(const Walk *walk, VkImageView view, VkImageLayout layout, VkImageAspectFlags aspect,
                           VrsAttachment attachment) {
    attachment.view = VRS_LOOK_UP(walk->device, IMAGE_VIEW, view);
    attachment.before[0] = attachment.before[1] = layout;
    report(walk, attachment, aspect, ANY_ASPECT);
}

static void visit_target(const Walk *walk, const VkRenderingAttachmentInfo *target, VkImageAspectFlags aspect) {
    if (!target || !target->imageView)
        return;
    report_dynamic(walk, target->imageView, target->imageLayout, aspect,
                   (VrsAttachment){.kept = loaded(target->loadOp, aspect), .stored = stored(target->storeOp, aspect)});
    if (target->resolveMode)
        report_dynamic(walk, target->resolveImageView, target->resolveImageLayout, aspect,
                       (VrsAttachment){.stored = aspect});
}

static void visit_rendering(Walk *walk, const VkRenderingInfo *info) {
    walk->area = info->renderArea;
    walk->layers = rendered_layers(info->viewMask, info->layerCount);
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        visit_target(walk, &info->pColorAttachments[i], VK_IMAGE_ASPECT_COLOR_BIT);
    visit_target(walk, info->pDepthAttachment, VK_IMAGE_ASPECT_DEPTH_BIT);
    visit_target(walk, info->pStencilAttachment, VK_IMAGE_ASPECT_STENCIL_BIT);
    const VkRenderingFragmentShadingRateAttachmentInfoKHR *rates =
        VRS_FIND(info, RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    const VkRenderingFragmentDensityMapAttachmentInfoEXT *density =
        VRS_FIND(info, RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    if (rates)
        report_dynamic(walk, rates->imageView, rates->imageLayout, VK_IMAGE_ASPECT_COLOR_BIT,
                       (VrsAttachment){.role = VRS_ATTACHMENT_RATE});
    if (density)
        report_dynamic(walk, density->imageView, density->imageLayout, VK_IMAGE_ASPECT_COLOR_BIT,
                       (VrsAttachment){.role = VRS_ATTACHMENT_DENSITY});
}

static bool refers_to(const VkAttachmentReference2 *references, uint32_t count, uint32_t index) {
    for (uint32_t i = 0; references && i < count; i++)
        if (references[i].attachment == index)
            return true;
    return false;
}

static bool is_written(const VkRenderPassCreateInfo2 *pass, uint32_t index) {
    for (const VkSubpassDescription2 *subpass = pass->pSubpasses; subpass < pass->pSubpasses + pass->subpassCount;
         subpass++) {
        const VkSubpassDescriptionDepthStencilResolve *resolve =
            VRS_FIND(subpass, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
        if (refers_to(subpass->pColorAttachments, subpass->colorAttachmentCount, index) ||
            refers_to(subpass->pResolveAttachments, subpass->colorAttachmentCount, index) ||
            refers_to(subpass->pDepthStencilAttachment, 1, index) ||
            (resolve && refers_to(resolve->pDepthStencilResolveAttachment, 1, index)))
            return true;
    }
    return false;
}

static VrsAttachmentRole role_of(const VkRenderPassCreateInfo2 *pass, uint32_t index) {
    const VkRenderPassFragmentDensityMapCreateInfoEXT *density =
        VRS_FIND(pass, RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT);
    if (density && density->fragmentDensityMapAttachment.attachment == index)
        return VRS_ATTACHMENT_DENSITY;
    for (uint32_t i = 0; i < pass->subpassCount; i++) {
        const VkFragmentShadingRateAttachmentInfoKHR *rates =
            VRS_FIND(&pass->pSubpasses[i], FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
        if (rates && refers_to(rates->pFragmentShadingRateAttachment, 1, index))
            return VRS_ATTACHMENT_RATE;
    }
    return VRS_ATTACHMENT_PLAIN;
}

static void visit_described(const Walk *walk, const VkRenderPassCreateInfo2 *pass, uint32_t index, VrsTracked *view) {
    const VkImageAspectFlags stencil_aspect = VK_IMAGE_ASPECT_STENCIL_BIT;
    const VkAttachmentDescription2 *given = &pass->pAttachments[index];
    const VkAttachmentDescriptionStencilLayout *stencil = VRS_FIND(given, ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    VrsAttachment attachment = {
        .role = role_of(pass, index),
        .view = view,
        .kept = loaded(given->loadOp, COLOR_OR_DEPTH) | loaded(given->stencilLoadOp, stencil_aspect),
        .before = {given->initialLayout, stencil ? stencil->stencilInitialLayout : given->initialLayout},
        .after = {given->finalLayout, stencil ? stencil->stencilFinalLayout : given->finalLayout}};
    if (is_written(pass, index))
        attachment.stored = stored(given->storeOp, COLOR_OR_DEPTH) | stored(given->stencilStoreOp, stencil_aspect);
    report(walk, attachment, ANY_ASPECT,
           (attachment.before[0] ? COLOR_OR_DEPTH : 0) | (attachment.before[1] ? stencil_aspect : 0));
}

VrsTracked *vrs_framebuffer_view(const VrsLayerDevice *device, const VkRenderPassBeginInfo *begin,
                                 const VkFramebufferCreateInfo *framebuffer, uint32_t index) {
    const VkRenderPassAttachmentBeginInfo *given = VRS_FIND(begin, RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    if (framebuffer->pAttachments)
        return VRS_TRACKED(framebuffer->pAttachments[index]);
    return given && index < given->attachmentCount ? VRS_LOOK_UP(device, IMAGE_VIEW, given->pAttachments[index]) : NULL;
}

static void visit_render_pass(Walk *walk, const VkRenderPassBeginInfo *begin) {
    const VrsTracked *pass_object = VRS_LOOK_UP(walk->device, RENDER_PASS, begin->renderPass),
                     *framebuffer_object = VRS_LOOK_UP(walk->device, FRAMEBUFFER, begin->framebuffer);
    if (!pass_object || !pass_object->info || !framebuffer_object || !framebuffer_object->info)
        return;
    const VkRenderPassCreateInfo2 *pass = pass_object->info;
    const VkFramebufferCreateInfo *framebuffer = framebuffer_object->info;
    walk->area = begin->renderArea;
    walk->layers = rendered_layers(pass->pSubpasses->viewMask, framebuffer->layers);
    for (uint32_t i = 0; i < VRS_MIN(pass->attachmentCount, framebuffer->attachmentCount); i++)
        visit_described(walk, pass, i, vrs_framebuffer_view(walk->device, begin, framebuffer, i));
}

void vrs_visit_attachments(const VrsLayerDevice *device, const VrsCall *call, VrsAttachmentVisitor *visit,
                           void *context) {
    Walk walk = {device, visit, context};
    if (vrs_render_pass_begin(call))
        visit_render_pass(&walk, vrs_render_pass_begin(call));
    else if (vrs_rendering_begin(call))
        visit_rendering(&walk, vrs_rendering_begin(call));
}
