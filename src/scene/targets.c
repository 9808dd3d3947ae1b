/* The attachments of a pass, under render passes and dynamic rendering alike. */
#include "base/assert.h"
#include "scene/loader.h"

#include <string.h>

/* Dynamic rendering has its colour attachments first, and then these. */
enum { DEPTH_SLOT = VRS_LIMIT_COLOR_ATTACHMENTS, STENCIL_SLOT, SLOT_COUNT };

bool vrs_check_render_area(VkRect2D area, uint32_t layers, const VrsPlace *place, VrsError *error) {
    if (!layers || layers > VRS_LIMIT_LAYERS)
        return vrs_fail_in(error, place, "needs 1 to %d layers", VRS_LIMIT_LAYERS);
    return (area.extent.width && area.extent.height &&
            vrs_range_fits((uint32_t)area.offset.x, area.extent.width, VRS_LIMIT_EXTENT) &&
            vrs_range_fits((uint32_t)area.offset.y, area.extent.height, VRS_LIMIT_EXTENT)) ||
           vrs_fail_in(error, place, "needs an area to draw in, within %dx%d", VRS_LIMIT_EXTENT, VRS_LIMIT_EXTENT);
}

bool vrs_check_attachment(const VrsObject *view, VkRect2D area, uint32_t layers, const VrsPlace *place,
                          VrsError *error) {
    const VkExtent3D extent = vrs_view_extent(view);
    const VkImageSubresourceRange *range = &view->view->subresourceRange;
    if (range->levelCount != 1 || view->view->viewType == VK_IMAGE_VIEW_TYPE_3D ||
        vrs_format_block(view->view->format)->width != 1)
        return vrs_fail_in(error, place, "an attachment is an uncompressed view of one level, and not 3D");
    const uint32_t width = area.offset.x + area.extent.width, height = area.offset.y + area.extent.height;
    return (width <= extent.width && height <= extent.height && layers <= range->layerCount) ||
           vrs_fail_in(error, place, "is %ux%u with %u layers, but the pass draws %ux%u with %u", extent.width,
                       extent.height, range->layerCount, width, height, layers);
}

static bool draws_whole_image(const VrsScenePass *pass, const VrsObject *view) {
    const VkImageCreateInfo *image = &vrs_view_image(view)->info;
    const uint32_t layers = pass->view_mask ? (uint32_t)__builtin_popcount(pass->view_mask) : pass->layers;
    return image->mipLevels == 1 && image->extent.depth == 1 && layers == image->arrayLayers &&
           pass->render_area.extent.width == image->extent.width &&
           pass->render_area.extent.height == image->extent.height;
}

/* Whether nothing is left of what the image held before the pass. */
static bool replaces_image(const VrsScenePass *pass, const VrsObject *view) {
    VkImageAspectFlags left = vrs_format_block(view->view->format)->aspects;
    for (const VrsSceneTarget *target = pass->targets; target < pass->targets + pass->target_count; target++)
        if (target->view == view && (target->is_resolve || target->load_op == VK_ATTACHMENT_LOAD_OP_CLEAR))
            left &= ~target->aspect;
    return !left && draws_whole_image(pass, view);
}

static bool use_targets(VrsScenePass *pass, const VrsPlace *place, VrsError *error) {
    for (const VrsSceneTarget *target = pass->targets; target < pass->targets + pass->target_count; target++) {
        VrsObject *image = VRS_OBJECT(target->view->view->image);
        const bool replaces = replaces_image(pass, target->view);
        image->image->is_replaced_first |= replaces && !image->image->is_used;
        image->is_written = true;
        pass->accumulates |= !replaces;
        pass->writes_shared |= image->is_shared;
        const bool is_color = target->aspect == VK_IMAGE_ASPECT_COLOR_BIT;
        if (!vrs_use_image(VRS_HANDLE(VkImageView, target->view),
                           is_color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                           place, error))
            return false;
    }
    return true;
}

static bool use_maps(const VrsScenePass *pass, const VrsPlace *place, VrsError *error) {
    return (!pass->rate_view || vrs_use_image(VRS_HANDLE(VkImageView, pass->rate_view),
                                              VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR, place, error)) &&
           (!pass->density_view || vrs_use_image(VRS_HANDLE(VkImageView, pass->density_view),
                                                 VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT, place, error));
}

/* ---- Dynamic rendering ---- */

/* NULL where the slot has no view. */
static const VkRenderingAttachmentInfo *slot_attachment(const VkRenderingInfo *info, uint32_t slot) {
    const VkRenderingAttachmentInfo *attachment =
        slot == DEPTH_SLOT ? info->pDepthAttachment : info->pStencilAttachment;
    if (slot < DEPTH_SLOT)
        attachment = slot < info->colorAttachmentCount ? &info->pColorAttachments[slot] : NULL;
    return attachment && attachment->imageView ? attachment : NULL;
}

static VkImageAspectFlagBits slot_aspect(uint32_t slot) {
    if (slot < DEPTH_SLOT)
        return VK_IMAGE_ASPECT_COLOR_BIT;
    return slot == DEPTH_SLOT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_STENCIL_BIT;
}

static VkExtent2D smallest_attachment(const VkRenderingInfo *info) {
    VkExtent2D smallest = {UINT32_MAX, UINT32_MAX};
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const VkRenderingAttachmentInfo *attachment = slot_attachment(info, slot);
        if (attachment) {
            const VkExtent3D extent = vrs_view_extent(VRS_OBJECT(attachment->imageView));
            smallest = (VkExtent2D){VRS_MIN(smallest.width, extent.width), VRS_MIN(smallest.height, extent.height)};
        }
    }
    return smallest;
}

static bool add_slot(VrsScenePass *pass, uint32_t slot, const VrsPlace *place, VrsError *error) {
    const VkRenderingAttachmentInfo *attachment = slot_attachment(pass->rendering, slot);
    if (!attachment)
        return true;
    const VrsObject *view = VRS_OBJECT(attachment->imageView), *resolve = VRS_OBJECT(attachment->resolveImageView);
    if (!(vrs_format_block(view->view->format)->aspects & slot_aspect(slot)))
        return vrs_fail_in(error, place, "%s cannot serve as this attachment",
                           vrs_enum_name(&vrs_enum_VkFormat, view->view->format));
    if (!vrs_check_attachment(view, pass->render_area, pass->layers, VRS_AT_KEY(place, "imageView"), error))
        return false;
    const uint32_t index = slot < DEPTH_SLOT ? slot : 0;
    /* Each slot has room for a target and its resolve. */
    VRS_ASSERT(pass->target_count <= 2 * slot);
    pass->targets[pass->target_count++] =
        (VrsSceneTarget){view, slot_aspect(slot), index, attachment->loadOp, attachment->storeOp};
    if (!attachment->resolveMode)
        return true;
    if (!resolve || vrs_view_image(resolve)->info.samples != 1 || vrs_view_image(view)->info.samples == 1 ||
        resolve->view->format != view->view->format)
        return vrs_fail_in(error, place, "a resolve goes from several samples to one, in the same format");
    pass->targets[pass->target_count++] = (VrsSceneTarget){
        resolve, slot_aspect(slot), index, VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_STORE, true};
    return vrs_check_attachment(resolve, pass->render_area, pass->layers, VRS_AT_KEY(place, "resolveImageView"), error);
}

static VrsSubpassShape rendering_shape(const VkRenderingInfo *info) {
    VrsSubpassShape shape = {info->colorAttachmentCount, .view_mask = info->viewMask};
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        const VkRenderingAttachmentInfo *attachment = slot_attachment(info, slot);
        if (attachment) {
            const VrsObject *view = VRS_OBJECT(attachment->imageView);
            *(slot < DEPTH_SLOT    ? &shape.colors[slot]
              : slot == DEPTH_SLOT ? &shape.depth
                                   : &shape.stencil) = view->view->format;
            shape.samples |= vrs_view_image(view)->info.samples;
        }
    }
    return shape;
}

static void find_rendering_maps(VrsScenePass *pass) {
    const VkRenderingFragmentShadingRateAttachmentInfoKHR *rate =
        VRS_FIND(pass->rendering, RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    const VkRenderingFragmentDensityMapAttachmentInfoEXT *density =
        VRS_FIND(pass->rendering, RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    pass->rate_view = rate ? VRS_OBJECT(rate->imageView) : NULL;
    pass->density_view = density ? VRS_OBJECT(density->imageView) : NULL;
}

static bool complete_rendering(VrsLoader *loader, VrsScenePass *pass, const VrsPlace *place) {
    VkRenderingInfo *info = pass->rendering;
    VrsError *error = loader->reader.error;
    if (info->colorAttachmentCount > VRS_LIMIT_COLOR_ATTACHMENTS)
        return vrs_fail_in(error, place, "has more than %d colour attachments", VRS_LIMIT_COLOR_ATTACHMENTS);
    if (!info->renderArea.extent.width && !info->renderArea.extent.height)
        info->renderArea.extent = smallest_attachment(info);
    if (info->renderArea.extent.width == UINT32_MAX)
        return vrs_fail_in(error, place, "needs an attachment with an \"imageView\", or a \"renderArea\"");
    pass->render_area = info->renderArea;
    pass->view_mask = info->viewMask;
    pass->layers = vrs_layers_drawn(info->viewMask, info->layerCount);
    if (!vrs_check_render_area(pass->render_area, pass->layers, place, error) ||
        !(pass->targets = vrs_reader_alloc(&loader->reader, 2 * SLOT_COUNT, sizeof *pass->targets)))
        return false;
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        if (!add_slot(pass, i, VRS_AT_ITEM(place, "pColorAttachments", i), error))
            return false;
    if (!add_slot(pass, DEPTH_SLOT, VRS_AT_KEY(place, "pDepthAttachment"), error) ||
        !add_slot(pass, STENCIL_SLOT, VRS_AT_KEY(place, "pStencilAttachment"), error))
        return false;
    if (__builtin_popcount(rendering_shape(info).samples) > 1)
        return vrs_fail_in(error, place, "its attachments differ in their number of samples");
    find_rendering_maps(pass);
    return use_targets(pass, place, error) && use_maps(pass, place, error);
}

/* ---- Render passes ---- */

static void add_described_targets(VrsScenePass *pass, const VrsObject *view, uint32_t index,
                                  const VkAttachmentDescription2 *description, bool resolves) {
    const VkAttachmentDescriptionStencilLayout *stencil_layout =
        VRS_FIND(description, ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT);
    for (VkImageAspectFlags left = vrs_format_block(description->format)->aspects; left; left &= left - 1) {
        VrsSceneTarget target = {view, left & -left, index, description->loadOp, description->storeOp, resolves};
        VkImageLayout layout = description->initialLayout;
        if (target.aspect == VK_IMAGE_ASPECT_STENCIL_BIT) {
            target.load_op = description->stencilLoadOp;
            target.store_op = description->stencilStoreOp;
            layout = stencil_layout ? stencil_layout->stencilInitialLayout : layout;
        }
        if (target.load_op == VK_ATTACHMENT_LOAD_OP_LOAD && layout == VK_IMAGE_LAYOUT_UNDEFINED)
            target.load_op = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
        /* Each attachment has room for two aspects. */
        VRS_ASSERT(pass->target_count < 2 * (index + 1));
        pass->targets[pass->target_count++] = target;
    }
}

/* Every attachment that is not only drawn to: after the targets, so that those count as the first use. */
static bool use_other_attachments(const VkFramebufferCreateInfo *framebuffer, const VkRenderPassCreateInfo2 *info,
                                  const VrsPlace *place, VrsError *error) {
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        bool resolves;
        for (VkImageUsageFlags left = vrs_attachment_usage(info, i, &resolves); left; left &= left - 1)
            if (!vrs_use_image(framebuffer->pAttachments[i], left & -left, VRS_AT_ITEM(place, "pAttachments", i),
                               error))
                return false;
    }
    return true;
}

static void list_attachments(VrsScenePass *pass, const VkFramebufferCreateInfo *framebuffer,
                             const VkRenderPassCreateInfo2 *info) {
    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        const VrsObject *view = VRS_OBJECT(framebuffer->pAttachments[i]);
        bool resolves;
        const VkImageUsageFlags usage = vrs_attachment_usage(info, i, &resolves);
        if (usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT))
            add_described_targets(pass, view, i, &info->pAttachments[i], resolves);
        if (usage & VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT)
            pass->density_view = view;
    }
    for (uint32_t i = 0; i < info->subpassCount && !pass->rate_view; i++) {
        const VkFragmentShadingRateAttachmentInfoKHR *rate = vrs_subpass_rate_attachment(&info->pSubpasses[i]);
        if (rate)
            pass->rate_view = VRS_OBJECT(framebuffer->pAttachments[rate->pFragmentShadingRateAttachment->attachment]);
    }
}

/* Vulkan lets the list stop after the last attachment that is cleared; a scene lets it stop sooner. */
static bool pad_clear_values(VrsLoader *loader, VkRenderPassBeginInfo *begin, uint32_t count) {
    VkClearValue *values = vrs_reader_alloc(&loader->reader, count, sizeof *values);
    if (values && begin->pClearValues)
        memcpy(values, begin->pClearValues, VRS_MIN(count, begin->clearValueCount) * sizeof *values);
    begin->pClearValues = values;
    begin->clearValueCount = count;
    return values;
}

static bool check_initial_sample_locations(const VkRenderPassBeginInfo *begin, const VkRenderPassCreateInfo2 *info,
                                           const VrsPlace *place, VrsError *error) {
    const VkRenderPassSampleLocationsBeginInfoEXT *all = VRS_FIND(begin, RENDER_PASS_SAMPLE_LOCATIONS_BEGIN_INFO_EXT);
    bool is_inside = true;
    for (uint32_t i = 0; all && i < all->attachmentInitialSampleLocationsCount; i++)
        is_inside &= all->pAttachmentInitialSampleLocations[i].attachmentIndex < info->attachmentCount;
    for (uint32_t i = 0; all && i < all->postSubpassSampleLocationsCount; i++)
        is_inside &= all->pPostSubpassSampleLocations[i].subpassIndex < info->subpassCount;
    return is_inside || vrs_fail_in(error, VRS_AT_NEXT(place, "VkRenderPassSampleLocationsBeginInfoEXT"),
                                    "names an attachment or subpass that the render pass lacks");
}

static bool complete_render_pass(VrsLoader *loader, VrsScenePass *pass, const VrsPlace *place) {
    VkRenderPassBeginInfo *begin = pass->render_pass;
    VrsError *error = loader->reader.error;
    const VkRenderPassCreateInfo2 *info = VRS_OBJECT(begin->renderPass)->render_pass;
    const VrsObject *framebuffer = VRS_OBJECT(begin->framebuffer);
    /* The framebuffer may have been made for another render pass, so it must fit this one too. */
    VkFramebufferCreateInfo refitted = *framebuffer->framebuffer;
    refitted.renderPass = begin->renderPass;
    if (!vrs_complete_framebuffer(&(VrsObject){.place = framebuffer->place, .framebuffer = &refitted}, error))
        return false;
    if (!begin->renderArea.extent.width && !begin->renderArea.extent.height)
        begin->renderArea.extent = (VkExtent2D){refitted.width, refitted.height};
    const VkRect2D area = pass->render_area = begin->renderArea;
    pass->view_mask = vrs_render_pass_views(info);
    pass->layers = vrs_layers_drawn(pass->view_mask, refitted.layers);
    if (!vrs_check_render_area(area, pass->layers, place, error))
        return false;
    if (area.offset.x + area.extent.width > refitted.width || area.offset.y + area.extent.height > refitted.height)
        return vrs_fail_in(error, VRS_AT_KEY(place, "renderArea"), "reaches past the framebuffer's %ux%u",
                           refitted.width, refitted.height);
    if (!check_initial_sample_locations(begin, info, place, error) ||
        !pad_clear_values(loader, begin, info->attachmentCount) ||
        !(pass->targets = vrs_reader_alloc(&loader->reader, 2 * info->attachmentCount, sizeof *pass->targets)))
        return false;
    list_attachments(pass, &refitted, info);
    return use_targets(pass, framebuffer->place, error) &&
           use_other_attachments(&refitted, info, framebuffer->place, error);
}

bool vrs_complete_attachments(VrsLoader *loader, VrsScenePass *pass) {
    if (pass->rendering && pass->render_pass)
        return vrs_fail_in(loader->reader.error, pass->place, "has both \"rendering\" and \"renderPassBegin\"");
    if (pass->rendering)
        return complete_rendering(loader, pass, VRS_AT_KEY(pass->place, "rendering"));
    return !pass->render_pass || complete_render_pass(loader, pass, VRS_AT_KEY(pass->place, "renderPassBegin"));
}

VrsSubpassShape vrs_pass_shape(const VrsScenePass *pass, uint32_t subpass) {
    return pass->rendering ? rendering_shape(pass->rendering)
                           : vrs_subpass_shape(VRS_OBJECT(pass->render_pass->renderPass)->render_pass, subpass);
}
