/* Dynamic rendering. A pass that is suspended and resumed runs as subpasses of one render pass. */
#include "base/pass_area.h"
#include "driver/commands/subpass.h"
#include "driver/resource/validation.h"

typedef struct ViewList {
    uint32_t count;
    VkImageView views[VRS_MAX_COLOR_ATTACHMENTS + 2];
} ViewList;

static VrsAttachment attach(const VkRenderingAttachmentInfo *info, VkRenderingFlags flags, VkImageAspectFlagBits aspect,
                            ViewList *used) {
    if (!info || !info->imageView)
        return (VrsAttachment){0};
    used->views[used->count++] = info->imageView;
    VrsAttachment attachment = {vrs_view_surface(info->imageView, aspect)};
    if (!attachment.surface.data)
        return attachment;
    bool last = !(flags & VK_RENDERING_SUSPENDING_BIT);
    attachment.clear = info->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR && !(flags & VK_RENDERING_RESUMING_BIT);
    attachment.undefined = info->loadOp == VK_ATTACHMENT_LOAD_OP_DONT_CARE && !(flags & VK_RENDERING_RESUMING_BIT);
    attachment.reloaded = info->loadOp == VK_ATTACHMENT_LOAD_OP_LOAD && info->storeOp != VK_ATTACHMENT_STORE_OP_NONE &&
                          !(flags & VK_RENDERING_RESUMING_BIT);
    attachment.clear_value = info->clearValue;
    attachment.discard = info->storeOp == VK_ATTACHMENT_STORE_OP_DONT_CARE && last;
    if (info->resolveMode != VK_RESOLVE_MODE_NONE && last) {
        attachment.resolve = vrs_view_surface(info->resolveImageView, aspect);
        attachment.resolve_mode = info->resolveMode;
    }
    return attachment;
}

static void validate(VkCommandBuffer commands, const VkRenderingInfo *rendering) {
    const VrsValidator *rules = VRS_LIVE_RULES(commands->device, "vkCmdBeginRendering");
    VrsPassView *views = vrs_command_alloc(commands, VRS_MOST_RENDERING_VIEWS, sizeof *views);
    if (!views)
        return;
    commands->recording.pass->facts = vrs_rendering_facts(rendering, views);
    vrs_validate_rendering(rules, rendering);
    vrs_validate_pass(rules, &commands->recording.pass->facts);
}

void vkCmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *rendering) {
    if (rendering->colorAttachmentCount > VRS_MAX_COLOR_ATTACHMENTS) {
        vrs_command_refuse(commands, "vkCmdBeginRendering: more colour attachments than maxColorAttachments, %d",
                           VRS_MAX_COLOR_ATTACHMENTS);
        return;
    }
    VrsPassRecording *pass = vrs_pass_begin(commands, rendering->pNext, rendering->renderArea,
                                            rendering->viewMask ? 1 : rendering->layerCount);
    if (!pass)
        return;
    if (commands->device->validates)
        validate(commands, rendering);
    pass->continues = rendering->flags & VK_RENDERING_RESUMING_BIT;
    VrsPassInfo *info = &pass->shared;
    ViewList used = {0};
    info->dynamic_rendering = true;
    info->is_continued = rendering->flags & VK_RENDERING_SUSPENDING_BIT;
    info->view_mask = rendering->viewMask;
    info->color_count = rendering->colorAttachmentCount;
    for (uint32_t i = 0; i < info->color_count; i++) {
        info->colors[i] = attach(&rendering->pColorAttachments[i], rendering->flags, VK_IMAGE_ASPECT_COLOR_BIT, &used);
        info->colors[i].number = info->colors[i].resolve_number = i;
    }
    info->depth = attach(rendering->pDepthAttachment, rendering->flags, VK_IMAGE_ASPECT_DEPTH_BIT, &used);
    info->stencil = attach(rendering->pStencilAttachment, rendering->flags, VK_IMAGE_ASPECT_STENCIL_BIT, &used);

    const VkRenderingFragmentShadingRateAttachmentInfoKHR *rate =
        VRS_FIND(rendering, RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    if (rate && rate->imageView) {
        info->rate_attachment = rate->imageView->color;
        info->rate_texel_size = rate->shadingRateAttachmentTexelSize;
    }
    const VkRenderingFragmentDensityMapAttachmentInfoEXT *density =
        VRS_FIND(rendering, RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    if (density && density->imageView) {
        VkExtent2D framebuffer = vrs_far_corner(info->area);
        vrs_pass_use_density_map(commands, density->imageView, framebuffer, used.views, used.count);
    }
    if (rendering->flags & VK_RENDERING_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE)
        vrs_pass_use_density_layers(commands);
    vrs_pass_add_subpass(commands, info);
}

void vkCmdEndRendering(VkCommandBuffer commands) {
    vrs_pass_end(commands, NULL);
}

void vkCmdEndRendering2EXT(VkCommandBuffer commands, const VkRenderingEndInfoEXT *end) {
    vrs_pass_end(commands, end ? end->pNext : NULL);
}

void vkCmdSetRenderingAttachmentLocationsKHR(VkCommandBuffer commands, const VkRenderingAttachmentLocationInfo *info) {
    VrsAttachmentLocations locations = {0};
    for (uint32_t i = 0; info->pColorAttachmentLocations && i < info->colorAttachmentCount; i++) {
        const uint32_t location = info->pColorAttachmentLocations[i];
        if (i >= VRS_MAX_COLOR_ATTACHMENTS ||
            (location >= VRS_MAX_COLOR_ATTACHMENTS && location != VK_ATTACHMENT_UNUSED)) {
            vrs_command_refuse(
                commands,
                "vkCmdSetRenderingAttachmentLocations: an attachment or location is beyond maxColorAttachments, %d",
                VRS_MAX_COLOR_ATTACHMENTS);
            return;
        }
        if (location == VK_ATTACHMENT_UNUSED)
            locations.unused |= 1u << i;
        else
            locations.shifts[i] = (int8_t)(location - i);
    }
    vrs_record_state(commands, offsetof(VrsBoundState, dynamic.output.locations), &locations, sizeof locations);
}

/* An input attachment is read through its descriptor, which must name the same view as its index does. */
void vkCmdSetRenderingInputAttachmentIndicesKHR(VkCommandBuffer commands,
                                                const VkRenderingInputAttachmentIndexInfo *info) {}
