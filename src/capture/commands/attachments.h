/* The attachments of a pass, the same for a render pass as for dynamic rendering. Needs the device's lock held. */
#pragma once
#include "capture/commands/call.h"

typedef enum VrsAttachmentRole { VRS_ATTACHMENT_PLAIN, VRS_ATTACHMENT_RATE, VRS_ATTACHMENT_DENSITY } VrsAttachmentRole;

typedef struct VrsAttachment {
    VrsAttachmentRole role;
    VrsTracked *view, *image;
    VkImageSubresourceRange range;
    VkImageAspectFlags kept;   /* aspects whose earlier contents the pass reads, or leaves in part */
    VkImageAspectFlags stored; /* aspects that it writes and stores */
    /* By whether the aspect is stencil. Dynamic rendering changes no layout, and has UNDEFINED for `after`. */
    VkImageLayout before[2], after[2];
} VrsAttachment;

static inline VkImageSubresourceLayers vrs_attachment_layers(const VrsAttachment *attachment,
                                                             VkImageAspectFlagBits aspect) {
    const VkImageSubresourceRange *range = &attachment->range;
    return (VkImageSubresourceLayers){aspect, range->baseMipLevel, range->baseArrayLayer, range->layerCount};
}

typedef void VrsAttachmentVisitor(void *context, const VrsAttachment *attachment);

/* Does nothing unless the call begins a pass. Leaves out what has no description. */
void vrs_visit_attachments(const VrsLayerDevice *device, const VrsCall *call, VrsAttachmentVisitor *visit,
                           void *context);

/* Each is NULL unless the call begins a pass of that kind. */
const VkRenderPassBeginInfo *vrs_render_pass_begin(const VrsCall *call);
const VkRenderingInfo *vrs_rendering_begin(const VrsCall *call);

/* The view at `index` of a framebuffer, imageless or not. NULL if it is unknown. */
VrsTracked *vrs_framebuffer_view(const VrsLayerDevice *device, const VkRenderPassBeginInfo *begin,
                                 const VkFramebufferCreateInfo *framebuffer, uint32_t index);
