/* Recording the subpasses that the rasterizer runs, for render pass objects and dynamic rendering alike. */
#pragma once
#include "driver/commands/density.h"

typedef struct VrsPassRecording {
    VrsPassInfo shared;             /* what all subpasses have in common */
    VrsDensityRead *density;        /* or NULL */
    bool continues;                 /* the next subpass is not the first of its render pass */
    struct VrsPassTargets *targets; /* NULL with dynamic rendering */
    VrsPassFacts facts;             /* only on a device that validates */
} VrsPassRecording;

/* `chain` is that of the begin info. Returns NULL after a failure. */
VrsPassRecording *vrs_pass_begin(VkCommandBuffer commands, const void *chain, VkRect2D area, uint32_t layers);
void vrs_pass_use_density_map(VkCommandBuffer commands, VkImageView map, VkExtent2D framebuffer,
                              const VkImageView *attachments, uint32_t count);
/* After that, for the flag PER_LAYER_FRAGMENT_DENSITY. */
void vrs_pass_use_density_layers(VkCommandBuffer commands);
/* Ends the subpass before it, if any. */
void vrs_pass_add_subpass(VkCommandBuffer commands, const VrsPassInfo *info);
/* `chain` is that of the end info. */
void vrs_pass_end(VkCommandBuffer commands, const void *chain);

/* Records a clear of the render area of one attachment, ahead of a subpass: in the layers of `view_mask`, or if that is
 * 0 in those of the pass. */
void vrs_pass_clear_views(VkCommandBuffer commands, const VrsAttachment *attachment, uint32_t view_mask);

/* Absent for a NULL view. */
VrsSurface vrs_view_surface(VkImageView view, VkImageAspectFlagBits aspect);
