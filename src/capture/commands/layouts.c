#include "capture/commands/layouts.h"

#define DEPTH_AND_STENCIL (VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT)

static VkImageLayout *layout_of(const VrsTracked *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer) {
    return &vrs_resource(image)->layouts[vrs_subresource_index(image->info, aspect, level, layer)];
}

/* `layouts` is by whether the aspect is stencil. */
static void set_layouts(const VrsTracked *image, VkImageSubresourceRange range, const VkImageLayout layouts[2]) {
    for (VrsSubresource at = {0}; vrs_next_subresource(&range, &at);)
        *layout_of(image, at.aspect, at.level, at.layer) = layouts[at.aspect == VK_IMAGE_ASPECT_STENCIL_BIT];
    vrs_resource(image)->copies = NULL;
}

static void follow_barrier(const VrsLayerDevice *device, VkImage handle, VkImageSubresourceRange range,
                           VkImageLayout from, VkImageLayout to) {
    const VrsTracked *image = from != to ? VRS_LOOK_UP(device, IMAGE, handle) : NULL;
    if (image && image->info)
        set_layouts(image, vrs_bounded_range(image, range), (VkImageLayout[]){to, to});
}

static void follow_barriers(const VrsLayerDevice *device, const VkImageMemoryBarrier *barriers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        follow_barrier(device, barriers[i].image, barriers[i].subresourceRange, barriers[i].oldLayout,
                       barriers[i].newLayout);
}

static void follow_dependencies(const VrsLayerDevice *device, const VkDependencyInfo *dependencies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < dependencies[i].imageMemoryBarrierCount; k++) {
            const VkImageMemoryBarrier2 *barrier = &dependencies[i].pImageMemoryBarriers[k];
            follow_barrier(device, barrier->image, barrier->subresourceRange, barrier->oldLayout, barrier->newLayout);
        }
}

static void follow_attachment(void *context, const VrsAttachment *attachment) {
    set_layouts(attachment->image, attachment->range, attachment->after);
}

void vrs_follow_layouts(const VrsLayerDevice *device, const VrsCall *call) {
    if (call->id == VRS_CALL_PIPELINE_BARRIER) {
        const VrsCmdPipelineBarrier *barrier = VRS_ARGUMENTS(call, PipelineBarrier);
        follow_barriers(device, barrier->pImageMemoryBarriers, barrier->imageMemoryBarrierCount);
    } else if (call->id == VRS_CALL_WAIT_EVENTS) {
        const VrsCmdWaitEvents *wait = VRS_ARGUMENTS(call, WaitEvents);
        follow_barriers(device, wait->pImageMemoryBarriers, wait->imageMemoryBarrierCount);
    } else if (call->id == VRS_CALL_PIPELINE_BARRIER_2) {
        follow_dependencies(device, VRS_ARGUMENTS(call, PipelineBarrier2)->pDependencyInfo, 1);
    } else if (call->id == VRS_CALL_WAIT_EVENTS_2) {
        const VrsCmdWaitEvents2 *wait = VRS_ARGUMENTS(call, WaitEvents2);
        follow_dependencies(device, wait->pDependencyInfos, wait->eventCount);
    } else if (call->id == VRS_CALL_BEGIN_RENDER_PASS || call->id == VRS_CALL_BEGIN_RENDER_PASS_2) {
        vrs_visit_attachments(device, call, follow_attachment, NULL);
    }
}

void vrs_claim_layout(const VrsTracked *image, VkImageAspectFlagBits aspect, uint32_t level, uint32_t layer,
                      VkImageLayout layout) {
    VkImageLayout *followed = layout_of(image, aspect, level, layer);
    /* A claim about depth or stencil alone may use another name than the one that a barrier on both must use. */
    if (layout && (!*followed || vrs_resource(image)->aspects != DEPTH_AND_STENCIL))
        *followed = layout;
}

VrsImageRead vrs_plan_read(const VrsTracked *image, VkImageSubresourceLayers layers) {
    const uint32_t level = layers.mipLevel, layer = layers.baseArrayLayer;
    VrsImageRead read = {.image = (VkImage)image->handle,
                         .info = image->info,
                         .subresource = layers,
                         .layout = *layout_of(image, layers.aspectMask, level, layer),
                         .layout_aspects = layers.aspectMask};
    /* Without separateDepthStencilLayouts the two are always equal, and a barrier must name both. */
    if (vrs_resource(image)->aspects == DEPTH_AND_STENCIL &&
        *layout_of(image, layers.aspectMask ^ DEPTH_AND_STENCIL, level, layer) == read.layout)
        read.layout_aspects = DEPTH_AND_STENCIL;
    if (read.layout == VK_IMAGE_LAYOUT_PREINITIALIZED) /* which nothing can go back to */
        read.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    return read;
}
