/* Render pass and framebuffer objects. An attachment is named by its index, or by VK_ATTACHMENT_UNUSED. */
#pragma once
#include "driver/device/device.h"
#include "pipeline/pipeline.h"
#include "rate/validator.h"

typedef struct VrsAttachmentUse {
    uint32_t attachment, resolve;
    VkResolveModeFlagBits resolve_mode;
} VrsAttachmentUse;

typedef struct VrsSubpass {
    uint32_t view_mask;
    VrsSubpassTargets targets;
    uint32_t color_count;
    VrsAttachmentUse colors[VRS_MAX_COLOR_ATTACHMENTS], depth, stencil;
    uint32_t rate_attachment;
    VkExtent2D rate_texel_size;
} VrsSubpass;

typedef struct VrsPassAttachment {
    VkAttachmentLoadOp load, stencil_load;
    VkAttachmentStoreOp store, stencil_store;
    uint32_t needed_until;  /* the subpass after which only the store operation decides whether it is kept */
    VrsAttachmentRoles use; /* only on a device that validates */
} VrsPassAttachment;

struct VkRenderPass_T {
    VrsObject object;
    uint32_t attachment_count, subpass_count;
    uint32_t density_map;
    bool has_density_layers;
    VrsPassAttachment *attachments;
    VrsSubpass subpasses[];
};

struct VkFramebuffer_T {
    VrsObject object;
    VkExtent2D extent;
    uint32_t layers;
    uint32_t view_count; /* 0 if it is imageless */
    VkImageView views[];
};
