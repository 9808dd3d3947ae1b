#include "capture/commands/layouts.h"

#include "capture/commands/addresses.h"
#include "capture/commands/ownership.h"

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

typedef struct Queue {
    const VrsLayerDevice *device;
    uint32_t family;
} Queue;

static void follow_image_owner(const Queue *queue, VrsTracked *image, VkImageSubresourceRange range, uint32_t source,
                               uint32_t destination) {
    const uint32_t layers = range.layerCount;
    range.layerCount = 1;
    for (VrsSubresource at = {0}; vrs_next_subresource(&range, &at);) {
        const size_t first = vrs_subresource_index(image->info, at.aspect, at.level, at.layer);
        vrs_follow_owner(queue->device, image, first, first + layers,
                         (VrsHandover){source, destination, queue->family});
    }
}

static void follow_image(const Queue *queue, VkImage handle, VkImageSubresourceRange range, VkImageLayout from,
                         VkImageLayout to, uint32_t source, uint32_t destination) {
    VrsTracked *image = VRS_LOOK_UP(queue->device, IMAGE, handle);
    if (!image || !image->info)
        return;
    range = vrs_bounded_range(image, range);
    if (from != to)
        set_layouts(image, range, (VkImageLayout[]){to, to});
    follow_image_owner(queue, image, range, source, destination);
}

static void follow_buffer(const void *context, VkBuffer handle, VkDeviceSize offset, VkDeviceSize size, uint32_t source,
                          uint32_t destination) {
    const Queue *queue = context;
    VrsTracked *buffer = VRS_LOOK_UP(queue->device, BUFFER, handle);
    if (buffer && offset < vrs_resource(buffer)->size)
        vrs_follow_owner(queue->device, buffer, offset, offset + VRS_MIN(size, vrs_resource(buffer)->size - offset),
                         (VrsHandover){source, destination, queue->family});
}

/* Both forms of barriers have these members, as do all that hold them. */
#define FOLLOW_ALL(queue, holder)                                                                                      \
    do {                                                                                                               \
        for (uint32_t n = 0; n < (holder)->imageMemoryBarrierCount; n++) {                                             \
            __auto_type at = &(holder)->pImageMemoryBarriers[n];                                                       \
            follow_image(queue, at->image, at->subresourceRange, at->oldLayout, at->newLayout,                         \
                         at->srcQueueFamilyIndex, at->dstQueueFamilyIndex);                                            \
        }                                                                                                              \
        for (uint32_t n = 0; n < (holder)->bufferMemoryBarrierCount; n++) {                                            \
            __auto_type at = &(holder)->pBufferMemoryBarriers[n];                                                      \
            follow_buffer(queue, at->buffer, at->offset, at->size, at->srcQueueFamilyIndex, at->dstQueueFamilyIndex);  \
        }                                                                                                              \
    } while (0)

static void follow_dependencies(const Queue *queue, const VkDependencyInfo *dependencies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        FOLLOW_ALL(queue, &dependencies[i]);
        vrs_visit_range_barriers(queue->device, &dependencies[i], follow_buffer, queue);
    }
}

static void follow_attachment(void *context, const VrsAttachment *attachment) {
    set_layouts(attachment->image, attachment->range, attachment->after);
    follow_image_owner(context, attachment->image, attachment->range, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED);
}

void vrs_follow_barriers(const VrsLayerDevice *device, const VrsCall *call, uint32_t family) {
    Queue queue = {device, family};
    const VrsCmdWaitEvents2 *wait = VRS_ARGUMENTS(call, WaitEvents2);
    switch (call->id) {
    case VRS_CALL_PIPELINE_BARRIER: FOLLOW_ALL(&queue, VRS_ARGUMENTS(call, PipelineBarrier)); break;
    case VRS_CALL_WAIT_EVENTS: FOLLOW_ALL(&queue, VRS_ARGUMENTS(call, WaitEvents)); break;
    case VRS_CALL_PIPELINE_BARRIER_2:
        follow_dependencies(&queue, VRS_ARGUMENTS(call, PipelineBarrier2)->pDependencyInfo, 1);
        break;
    case VRS_CALL_WAIT_EVENTS_2: follow_dependencies(&queue, wait->pDependencyInfos, wait->eventCount); break;
    case VRS_CALL_BEGIN_RENDER_PASS:
    case VRS_CALL_BEGIN_RENDER_PASS_2: vrs_visit_attachments(device, call, follow_attachment, &queue); break;
    default: break;
    }
}

static VkResult transition_on_host(VkDevice handle, uint32_t count,
                                   const VkHostImageLayoutTransitionInfo *transitions) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.TransitionImageLayout(handle, count, transitions);
    pthread_mutex_lock(&device->lock);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        const VrsTracked *image = VRS_LOOK_UP(device, IMAGE, transitions[i].image);
        if (image && image->info)
            set_layouts(image, vrs_bounded_range(image, transitions[i].subresourceRange),
                        (VkImageLayout[]){transitions[i].newLayout, transitions[i].newLayout});
    }
    pthread_mutex_unlock(&device->lock);
    return result;
}

const VrsHook vrs_layout_hooks[] = {VRS_HOOK(TransitionImageLayout, transition_on_host), {0}};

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
