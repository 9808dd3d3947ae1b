/* Instances of render pass objects: each subpass's attachments, with the load and store operations that fall to it. */
#include "base/pass_area.h"
#include "driver/commands/subpass.h"
#include "driver/pipeline/render_pass.h"
#include "driver/resource/validation.h"

typedef struct Target {
    VkImageView view;
    VkClearValue clear_value;
    uint32_t used_views[2]; /* by the subpasses so far: of colour or depth, and of stencil */
} Target;

typedef struct VrsPassTargets {
    VkRenderPass pass;
    Target attachments[];
} VrsPassTargets;

/* A load operation applies to each view in the first subpass that uses it. Without multiview there is one view. */
static void load(VkCommandBuffer commands, const VrsPassInfo *info, Target *target, bool stencil, VkAttachmentLoadOp op,
                 VrsAttachment *attachment) {
    uint32_t views = info->view_mask ? info->view_mask : 1;
    uint32_t new_views = views & ~target->used_views[stencil];
    target->used_views[stencil] |= views;
    attachment->clear_value = target->clear_value;
    bool clears = op == VK_ATTACHMENT_LOAD_OP_CLEAR;
    attachment->undefined = op == VK_ATTACHMENT_LOAD_OP_DONT_CARE && new_views == views;
    attachment->reloaded = op == VK_ATTACHMENT_LOAD_OP_LOAD && new_views == views;
    attachment->clear = clears && new_views == views;
    if (clears && new_views && new_views != views)
        vrs_pass_clear_views(commands, attachment, new_views);
}

/* A resolve attachment has a load operation too, which shows in an aspect that nothing is resolved into. */
static void load_unresolved(VkCommandBuffer commands, const VrsPassInfo *info, uint32_t number,
                            VkImageAspectFlagBits aspect) {
    VrsPassTargets *targets = commands->recording.pass->targets;
    Target *target = &targets->attachments[number];
    const VrsPassAttachment *described = &targets->pass->attachments[number];
    const bool stencil = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    VrsAttachment attachment = {vrs_view_surface(target->view, aspect)};
    if (attachment.surface.data)
        load(commands, info, target, stencil, stencil ? described->stencil_load : described->load, &attachment);
    if (attachment.clear)
        vrs_pass_clear_views(commands, &attachment, info->view_mask);
}

static VrsAttachment attach(VkCommandBuffer commands, const VrsPassInfo *info, const VrsAttachmentUse *use,
                            VkImageAspectFlagBits aspect) {
    if (use->attachment == VK_ATTACHMENT_UNUSED)
        return (VrsAttachment){0};
    VrsPassTargets *targets = commands->recording.pass->targets;
    Target *target = &targets->attachments[use->attachment];
    VrsAttachment attachment = {vrs_view_surface(target->view, aspect), .number = use->attachment};
    if (use->resolve != VK_ATTACHMENT_UNUSED && (!attachment.surface.data || use->resolve_mode == VK_RESOLVE_MODE_NONE))
        load_unresolved(commands, info, use->resolve, aspect);
    if (!attachment.surface.data)
        return attachment;

    const VrsPassAttachment *described = &targets->pass->attachments[use->attachment];
    bool stencil = aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    load(commands, info, target, stencil, stencil ? described->stencil_load : described->load, &attachment);
    const VkAttachmentStoreOp store = stencil ? described->stencil_store : described->store;
    attachment.reloaded &= store != VK_ATTACHMENT_STORE_OP_NONE;
    attachment.discard = store == VK_ATTACHMENT_STORE_OP_DONT_CARE && info->subpass >= described->needed_until;
    if (use->resolve != VK_ATTACHMENT_UNUSED && use->resolve_mode != VK_RESOLVE_MODE_NONE) {
        Target *resolve = &targets->attachments[use->resolve];
        attachment.resolve = vrs_view_surface(resolve->view, aspect);
        attachment.resolve_mode = use->resolve_mode;
        attachment.resolve_number = use->resolve;
        resolve->used_views[stencil] |= info->view_mask ? info->view_mask : 1; /* the resolve overwrites any clear */
    }
    return attachment;
}

static void add_subpass(VkCommandBuffer commands) {
    const VrsPassRecording *recording = commands->recording.pass;
    VrsPassInfo info = recording->shared;
    const VrsSubpass *subpass = &recording->targets->pass->subpasses[info.subpass];
    info.is_continued = info.subpass + 1 < recording->targets->pass->subpass_count;
    info.view_mask = subpass->view_mask;
    info.color_count = subpass->color_count;
    for (uint32_t i = 0; i < info.color_count; i++)
        info.colors[i] = attach(commands, &info, &subpass->colors[i], VK_IMAGE_ASPECT_COLOR_BIT);
    info.depth = attach(commands, &info, &subpass->depth, VK_IMAGE_ASPECT_DEPTH_BIT);
    info.stencil = attach(commands, &info, &subpass->stencil, VK_IMAGE_ASPECT_STENCIL_BIT);
    if (subpass->rate_attachment != VK_ATTACHMENT_UNUSED) {
        info.rate_attachment = recording->targets->attachments[subpass->rate_attachment].view->color;
        info.rate_texel_size = subpass->rate_texel_size;
    }
    vrs_pass_add_subpass(commands, &info);
}

static void validate(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, const VkImageView *given) {
    VrsPassView *views = vrs_command_alloc(commands, pass->attachment_count + 1, sizeof *views);
    if (!views)
        return;
    for (uint32_t i = 0; i < pass->attachment_count; i++)
        views[i] = (VrsPassView){given[i], pass->attachments[i].use};
    uint32_t view_mask = 0;
    for (uint32_t i = 0; i < pass->subpass_count; i++)
        view_mask |= pass->subpasses[i].view_mask;
    commands->recording.pass->facts = (VrsPassFacts){
        .has_density_per_layer = pass->has_density_layers,
        .extent = framebuffer->extent,
        .view_mask = view_mask,
        .layers = vrs_layers_drawn(view_mask, framebuffer->layers),
        .view_count = pass->attachment_count,
        .views = views,
    };
    vrs_validate_pass(VRS_LIVE_RULES(commands->device, "vkCmdBeginRenderPass"), &commands->recording.pass->facts);
}

void vkCmdBeginRenderPass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info, VkSubpassContents contents) {
    VkRenderPass pass = info->renderPass;
    VkFramebuffer framebuffer = info->framebuffer;
    const VkRenderPassAttachmentBeginInfo *given =
        framebuffer->view_count ? NULL : VRS_FIND(info, RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *views = given ? given->pAttachments : framebuffer->views;
    uint32_t count = given ? given->attachmentCount : framebuffer->view_count;
    if (count != pass->attachment_count) {
        vrs_command_refuse(commands, "vkCmdBeginRenderPass: the render pass has %u attachments, but is given %u",
                           pass->attachment_count, count);
        return;
    }
    VrsPassTargets *targets = vrs_command_alloc(commands, 1, sizeof *targets + count * sizeof(Target));
    VrsPassRecording *recording =
        targets ? vrs_pass_begin(commands, info->pNext, info->renderArea, framebuffer->layers) : NULL;
    if (!recording)
        return;
    if (commands->device->validates)
        validate(commands, pass, framebuffer, views);
    recording->targets = targets;
    targets->pass = pass;
    for (uint32_t i = 0; i < count; i++) {
        targets->attachments[i].view = views[i];
        bool clears = pass->attachments[i].load == VK_ATTACHMENT_LOAD_OP_CLEAR ||
                      (views[i]->stencil.data && pass->attachments[i].stencil_load == VK_ATTACHMENT_LOAD_OP_CLEAR);
        if (clears && i < info->clearValueCount)
            targets->attachments[i].clear_value = info->pClearValues[i];
    }
    if (pass->density_map != VK_ATTACHMENT_UNUSED)
        vrs_pass_use_density_map(commands, views[pass->density_map], framebuffer->extent, views, count);
    if (pass->has_density_layers)
        vrs_pass_use_density_layers(commands);
    add_subpass(commands);
}

void vkCmdNextSubpass(VkCommandBuffer commands, VkSubpassContents contents) {
    VrsPassRecording *recording = commands->recording.pass;
    if (recording && recording->targets && ++recording->shared.subpass < recording->targets->pass->subpass_count)
        add_subpass(commands);
    else if (commands->recording.error == VK_SUCCESS)
        vrs_command_refuse(commands, "vkCmdNextSubpass: there is no further subpass");
}

void vkCmdEndRenderPass(VkCommandBuffer commands) {
    vrs_pass_end(commands, NULL);
}

void vkCmdBeginRenderPass2(VkCommandBuffer commands, const VkRenderPassBeginInfo *info,
                           const VkSubpassBeginInfo *begin) {
    vkCmdBeginRenderPass(commands, info, begin->contents);
}

void vkCmdNextSubpass2(VkCommandBuffer commands, const VkSubpassBeginInfo *begin, const VkSubpassEndInfo *end) {
    vkCmdNextSubpass(commands, begin->contents);
}

void vkCmdEndRenderPass2(VkCommandBuffer commands, const VkSubpassEndInfo *end) {
    vrs_pass_end(commands, end->pNext);
}
