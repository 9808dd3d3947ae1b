#include "capture/objects/usage.h"

/* The least maxSubsampledArrayLayers that a device may have. */
enum { SUBSAMPLED_LAYERS = 2 };

#define VIDEO_USAGE                                                                                                    \
    (VK_IMAGE_USAGE_VIDEO_DECODE_DST_BIT_KHR | VK_IMAGE_USAGE_VIDEO_DECODE_SRC_BIT_KHR |                               \
     VK_IMAGE_USAGE_VIDEO_DECODE_DPB_BIT_KHR | VK_IMAGE_USAGE_VIDEO_ENCODE_DST_BIT_KHR |                               \
     VK_IMAGE_USAGE_VIDEO_ENCODE_SRC_BIT_KHR | VK_IMAGE_USAGE_VIDEO_ENCODE_DPB_BIT_KHR |                               \
     VK_IMAGE_USAGE_VIDEO_ENCODE_QUANTIZATION_DELTA_MAP_BIT_KHR | VK_IMAGE_USAGE_VIDEO_ENCODE_EMPHASIS_MAP_BIT_KHR)

/* Of the structs that commonly precede one that is to be changed; 0 for others. */
static size_t struct_size(VkStructureType type) {
    switch ((int)type) {
    case VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO: return sizeof(VkImageFormatListCreateInfo);
    case VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO: return sizeof(VkImageStencilUsageCreateInfo);
    case VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO: return sizeof(VkImageViewUsageCreateInfo);
    case VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO: return sizeof(VkFramebufferAttachmentsCreateInfo);
    case VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR: return sizeof(VkBufferUsageFlags2CreateInfoKHR);
    default: return 0;
    }
}

/* Replaces the chain of `parent`, up to the struct of `type`, with copies, and returns the last. */
static void *edit_chained(void *parent, VkStructureType type, VrsArena *arena) {
    VkBaseInStructure *last = parent;
    if (!vrs_find_struct(last->pNext, type))
        return NULL;
    while (last->sType != type) {
        const size_t size = struct_size(last->pNext->sType);
        VkBaseInStructure *copy = size ? vrs_arena_copy(arena, last->pNext, size) : NULL;
        if (!copy)
            return NULL;
        last->pNext = copy;
        last = copy;
    }
    return last;
}

const char *vrs_make_buffer_readable(VkBufferCreateInfo *info, VrsArena *arena) {
    if (info->flags & VK_BUFFER_CREATE_PROTECTED_BIT)
        return "it is protected";
    if (info->flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT)
        return "it is sparse";
    info->usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    const VkBufferUsageFlags2CreateInfoKHR *wide = VRS_FIND(info, BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR);
    if (!wide || wide->usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT)
        return NULL;
    VkBufferUsageFlags2CreateInfoKHR *copy = edit_chained(info, wide->sType, arena);
    if (!copy)
        return "the layer could not add to its usage";
    copy->usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    return NULL;
}

VkImageUsageFlags vrs_usage_to_read(VkImageCreateFlags flags) {
    return flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
}

/* A transient image can have no other usage. It stops being one, unless the program may count on lazy memory. */
static VkImageUsageFlags readable_usage(const VrsLayerDevice *device, VkImageUsageFlags usage, VkImageCreateFlags flags,
                                        uint32_t layers) {
    if (usage & VIDEO_USAGE || flags & (VK_IMAGE_CREATE_PROTECTED_BIT | VK_IMAGE_CREATE_SPARSE_BINDING_BIT) ||
        (usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT && device->has_lazy_memory) ||
        (flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT && layers > SUBSAMPLED_LAYERS))
        return usage;
    return (usage & ~VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) | vrs_usage_to_read(flags);
}

static bool device_supports(const VrsLayerDevice *device, const VkImageCreateInfo *info, VkImageUsageFlags usage) {
    VkImageFormatProperties support;
    return device->instance->next.GetPhysicalDeviceImageFormatProperties(device->physical, info->format,
                                                                         info->imageType, info->tiling, usage,
                                                                         info->flags, &support) == VK_SUCCESS &&
           support.sampleCounts & info->samples;
}

const char *vrs_make_image_readable(const VrsLayerDevice *device, VkImageCreateInfo *info, VrsArena *arena) {
    const VkImageUsageFlags needed = vrs_usage_to_read(info->flags);
    const VkImageStencilUsageCreateInfo *stencil = VRS_FIND(info, IMAGE_STENCIL_USAGE_CREATE_INFO);
    if (info->flags & VK_IMAGE_CREATE_PROTECTED_BIT)
        return "it is protected";
    if (info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT)
        return "it is sparse";
    if (info->usage & needed && (!stencil || stencil->stencilUsage & needed))
        return NULL;
    if (info->usage & VIDEO_USAGE) /* what else such an image may be used for depends on its video profiles */
        return "it is for video, and was made without transfer usage";
    const VkImageUsageFlags usage = readable_usage(device, info->usage, info->flags, info->arrayLayers);
    if (!(usage & needed))
        return info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT
                   ? "it is transient, on a device with lazily allocated memory"
                   : "it is subsampled, and has more layers than a sampler must be able to read";
    if (info->tiling == VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT || VRS_FIND(info, EXTERNAL_MEMORY_IMAGE_CREATE_INFO))
        return "it is shared with another API or process, and was made without transfer usage";
    if (!device_supports(device, info, usage))
        return "the device cannot copy from such an image";
    if (stencil) {
        VkImageStencilUsageCreateInfo *copy = edit_chained(info, stencil->sType, arena);
        if (!copy)
            return "the layer could not add to its stencil usage";
        copy->stencilUsage = readable_usage(device, copy->stencilUsage, info->flags, info->arrayLayers);
    }
    info->usage = usage;
    return NULL;
}

void vrs_match_view_usage(VkImageViewCreateInfo *info, VkImageUsageFlags added, VkImageUsageFlags removed,
                          VrsArena *arena) {
    VkImageViewUsageCreateInfo *stated = edit_chained(info, VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, arena);
    if (stated)
        stated->usage = (stated->usage & ~removed) | added;
}

void vrs_match_framebuffer_usage(const VrsLayerDevice *device, VkFramebufferCreateInfo *info, VrsArena *arena) {
    VkFramebufferAttachmentsCreateInfo *stated =
        edit_chained(info, VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, arena);
    if (!stated)
        return;
    VkFramebufferAttachmentImageInfo *images =
        vrs_arena_copy(arena, stated->pAttachmentImageInfos, stated->attachmentImageInfoCount * sizeof *images);
    if (!images)
        return;
    for (uint32_t i = 0; i < stated->attachmentImageInfoCount; i++)
        images[i].usage = readable_usage(device, images[i].usage, images[i].flags, images[i].layerCount);
    stated->pAttachmentImageInfos = images;
}
