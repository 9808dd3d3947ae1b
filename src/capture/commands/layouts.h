/* The layout of each subresource, which the layer must know to copy from it. Needs the device's lock held. */
#pragma once
#include "capture/commands/attachments.h"

/* For the transitions that the host makes. */
extern const VrsHook vrs_layout_hooks[];

/* Applies the transitions and transfers of ownership of a command that is submitted to a queue of that family. A render
 * pass takes its final layouts as it begins. */
void vrs_follow_barriers(const VrsLayerDevice *device, const VrsCall *call, uint32_t family);

/* A command that accesses a subresource says its layout. That outranks what was followed, since submissions to
 * several queues need not run in their order. */
void vrs_claim_layout(const VrsTracked *image, VkImageAspectFlagBits aspect, uint32_t level, uint32_t layer,
                      VkImageLayout layout);

/* The reading of `layers` in the layout of the first of them. It is UNDEFINED if they have no contents. */
VrsImageRead vrs_plan_read(const VrsTracked *image, VkImageSubresourceLayers layers);
