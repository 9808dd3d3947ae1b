/* The three ways to an image's texels: a copy, a shader over a multisampled twin, and a subsampled sampler. */
#include "base/error.h"
#include "base/util.h"
#include "readback/internal.h"
#include "schema/tables.h"

#include <string.h>

enum { WORD_BYTES = 4, RGBA32_BYTES = 16, UNORM16_MAX = 0xffff, UNORM24_MAX = 0xffffff };

typedef struct Job {
    VrsReadback *readback;
    const VrsReader *vk;
    VkCommandBuffer commands;
    const VrsImageRead *read;
    VkExtent3D extent;                /* of the level */
    VkImageSubresourceLayers scratch; /* the same texels in a scratch image */
    size_t texel_bytes, texels;       /* of one layer and sample; a compressed block counts as a texel */
    uint32_t depth_max;               /* of fixed-point depth, else 0 */
    VrsError *error;
} Job;

static void change_layout(const Job *job, VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                          VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = range};
    job->vk->CmdPipelineBarrier(job->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                0, 0, NULL, 0, NULL, 1, &barrier);
}

static void change_source_layout(const Job *job, VkImageLayout from, VkImageLayout to) {
    VkImageSubresourceRange range = vrs_range_of(job->read->subresource);
    range.aspectMask = job->read->layout_aspects;
    if (from != to)
        change_layout(job, job->read->image, range, from, to);
}

static void change_scratch_layout(const Job *job, VkImage image, VkImageLayout from, VkImageLayout to) {
    VkImageSubresourceRange range = vrs_range_of(job->scratch);
    range.aspectMask = vrs_format_block(job->read->info->format)->aspects;
    change_layout(job, image, range, from, to);
}

static VkImageLayout layout_to_copy_from(VkImageLayout layout) {
    const bool allows_copies = layout == VK_IMAGE_LAYOUT_GENERAL || layout == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR;
    return allows_copies ? layout : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
}

static VkImage make_scratch(const Job *job, VkFormat format, VkImageUsageFlags usage) {
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = job->extent,
                                    .mipLevels = 1,
                                    .arrayLayers = job->scratch.layerCount,
                                    .samples = job->read->info->samples,
                                    .usage = usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    return vrs_scratch_image(job->readback, &info, job->error);
}

static VrsCopy *stage_transfer(const Job *job) {
    const VrsCopy shape = {.plane_count = job->scratch.layerCount,
                           .plane_stride = job->texels * job->texel_bytes,
                           .plane_texels = job->texels,
                           .staged_texel_bytes = job->texel_bytes,
                           .texel_bytes = job->texel_bytes,
                           .texel_mask = job->depth_max == UNORM24_MAX ? UNORM24_MAX : 0};
    return vrs_stage(job->readback, shape, job->error);
}

static void copy_to_host(const Job *job, VkImage image, VkImageLayout layout, VkImageSubresourceLayers layers,
                         const VrsCopy *copy) {
    const VkBufferImageCopy region = {
        .bufferOffset = copy->offset, .imageSubresource = layers, .imageExtent = job->extent};
    job->vk->CmdCopyImageToBuffer(job->commands, image, layout, copy->buffer, 1, &region);
}

static VrsCopy *read_plain(const Job *job) {
    VrsCopy *copy = stage_transfer(job);
    if (!copy)
        return NULL;
    const VkImageLayout layout = layout_to_copy_from(job->read->layout);
    change_source_layout(job, job->read->layout, layout);
    copy_to_host(job, job->read->image, layout, job->read->subresource, copy);
    change_source_layout(job, layout, job->read->layout);
    return copy;
}

/* Completes `fetch`, whose image, format, subresource and type are set, and finds memory for what it writes. */
static VrsCopy *prepare_fetch(const Job *job, VrsFetch *fetch, size_t texel_bytes) {
    const size_t staged_bytes = VRS_MAX(texel_bytes, WORD_BYTES);
    const VrsCopy shape = {.plane_count = (size_t)job->scratch.layerCount * job->read->info->samples,
                           .plane_stride = vrs_round_up(job->texels * staged_bytes, VRS_STAGING_ALIGNMENT),
                           .plane_texels = job->texels,
                           .staged_texel_bytes = staged_bytes,
                           .texel_bytes = texel_bytes,
                           .unorm_max = job->depth_max};
    VrsCopy *copy = vrs_stage(job->readback, shape, job->error);
    fetch->extent = job->extent;
    fetch->samples = job->read->info->samples;
    fetch->destination = copy;
    return copy && vrs_fetch_prepare(job->readback, fetch, job->error) ? copy : NULL;
}

VkFormat vrs_integer_format(size_t texel_bytes) {
    switch (texel_bytes) {
    case 1: return VK_FORMAT_R8_UINT;
    case 2: return VK_FORMAT_R16_UINT;
    case 4: return VK_FORMAT_R32_UINT;
    case 8: return VK_FORMAT_R32G32_UINT;
    case RGBA32_BYTES: return VK_FORMAT_R32G32B32A32_UINT;
    default: return VK_FORMAT_UNDEFINED;
    }
}

static VrsCopy *read_multisampled(const Job *job) {
    const VrsImageRead *read = job->read;
    const bool is_color = job->scratch.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT;
    VrsFetch fetch = {.format = is_color ? vrs_integer_format(job->texel_bytes) : read->info->format,
                      .subresource = job->scratch,
                      .is_uint = job->scratch.aspectMask != VK_IMAGE_ASPECT_DEPTH_BIT};
    if (!fetch.format) {
        vrs_fail(job->error, "multisampled texels of %zu bytes cannot be read", job->texel_bytes);
        return NULL;
    }
    const VkImageUsageFlags attachment =
        is_color ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    fetch.image = make_scratch(job, fetch.format, attachment | VK_IMAGE_USAGE_SAMPLED_BIT);
    VrsCopy *copy = fetch.image ? prepare_fetch(job, &fetch, job->texel_bytes) : NULL;
    if (!copy)
        return NULL;
    const VkImageLayout layout = layout_to_copy_from(read->layout), written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageCopy region = {
        .srcSubresource = read->subresource, .dstSubresource = job->scratch, .extent = job->extent};
    change_source_layout(job, read->layout, layout);
    change_scratch_layout(job, fetch.image, VK_IMAGE_LAYOUT_UNDEFINED, written);
    job->vk->CmdCopyImage(job->commands, read->image, layout, fetch.image, written, 1, &region);
    change_source_layout(job, layout, read->layout);
    change_scratch_layout(job, fetch.image, written, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    vrs_fetch_record(job->vk, job->commands, &fetch);
    return copy;
}

static void sample_source(const Job *job, const VrsFetch *fetch) {
    change_source_layout(job, job->read->layout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    vrs_fetch_record(job->vk, job->commands, fetch);
    change_source_layout(job, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, job->read->layout);
}

/* A sampler gives four 32-bit components. A blit from an image of those packs them into the source's format again. */
static void repack(const Job *job, const VrsCopy *sampled, VkImage wide, VkImage packed) {
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    vrs_readback_barrier(job->readback, job->commands);
    change_scratch_layout(job, wide, VK_IMAGE_LAYOUT_UNDEFINED, written);
    for (uint32_t layer = 0; layer < job->scratch.layerCount; layer++) {
        const VkBufferImageCopy region = {.bufferOffset = sampled->offset + layer * sampled->plane_stride,
                                          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, layer, 1},
                                          .imageExtent = job->extent};
        job->vk->CmdCopyBufferToImage(job->commands, sampled->buffer, wide, written, 1, &region);
    }
    change_scratch_layout(job, wide, written, source);
    change_scratch_layout(job, packed, VK_IMAGE_LAYOUT_UNDEFINED, written);
    const VkOffset3D corner = {(int32_t)job->extent.width, (int32_t)job->extent.height, 1};
    const VkImageBlit blit = {job->scratch, {{0}, corner}, job->scratch, {{0}, corner}};
    job->vk->CmdBlitImage(job->commands, wide, source, packed, written, 1, &blit, VK_FILTER_NEAREST);
    change_scratch_layout(job, packed, written, source);
}

static VrsCopy *read_subsampled_color(const Job *job, VrsFetch *fetch) {
    const char *name = vrs_enum_name(&vrs_enum_VkFormat, fetch->format);
    if (strstr(name, "SINT")) {
        vrs_fail(job->error, "subsampled %s texels cannot be read", name);
        return NULL;
    }
    fetch->is_uint = strstr(name, "UINT");
    const VkFormat wide_format = fetch->is_uint ? VK_FORMAT_R32G32B32A32_UINT : VK_FORMAT_R32G32B32A32_SFLOAT;
    const VkImage wide = make_scratch(job, wide_format, VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    const VkImage packed = wide ? make_scratch(job, fetch->format, VK_IMAGE_USAGE_TRANSFER_SRC_BIT) : VK_NULL_HANDLE;
    const VrsCopy *sampled = packed ? prepare_fetch(job, fetch, RGBA32_BYTES) : NULL;
    VrsCopy *copy = sampled ? stage_transfer(job) : NULL;
    if (!copy)
        return NULL;
    sample_source(job, fetch);
    repack(job, sampled, wide, packed);
    copy_to_host(job, packed, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, job->scratch, copy);
    return copy;
}

static VrsCopy *read_subsampled(const Job *job) {
    const VrsImageRead *read = job->read;
    if (read->info->samples > 1) {
        vrs_fail(job->error, "Vulkan has no way to read an image that is both subsampled and multisampled");
        return NULL;
    }
    VrsFetch fetch = {.image = read->image,
                      .format = read->info->format,
                      .subresource = read->subresource,
                      .is_uint = read->subresource.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT};
    if (read->subresource.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT)
        return read_subsampled_color(job, &fetch);
    VrsCopy *copy = prepare_fetch(job, &fetch, job->texel_bytes);
    if (copy)
        sample_source(job, &fetch);
    return copy;
}

uint32_t vrs_depth_max(VkFormat format) {
    if (format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D16_UNORM_S8_UINT)
        return UNORM16_MAX;
    return format == VK_FORMAT_X8_D24_UNORM_PACK32 || format == VK_FORMAT_D24_UNORM_S8_UINT ? UNORM24_MAX : 0;
}

VrsCopy *vrs_readback_image(VrsReadback *readback, VkCommandBuffer commands, const VrsImageRead *read,
                            VrsError *error) {
    const VkImageCreateInfo *info = read->info;
    const VrsFormatBlock *block = vrs_format_block(info->format);
    if (!block) {
        vrs_fail(error, "its format, number %d, is unknown or has several planes", info->format);
        return NULL;
    }
    const VkImageAspectFlagBits aspect = read->subresource.aspectMask;
    Job job = {.readback = readback,
               .vk = readback->reader,
               .commands = commands,
               .read = read,
               .extent = vrs_level_extent(info, read->subresource.mipLevel),
               .scratch = {aspect, 0, 0, read->subresource.layerCount},
               .texel_bytes = vrs_format_plane_bytes(block, aspect, (VkExtent3D){1, 1, 1}),
               .depth_max = aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? vrs_depth_max(info->format) : 0,
               .error = error};
    job.texels = vrs_format_plane_bytes(block, aspect, job.extent) / job.texel_bytes;
    if (info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT)
        return read_subsampled(&job);
    return info->samples > 1 ? read_multisampled(&job) : read_plain(&job);
}

VkImage vrs_readback_clone(VrsReadback *owner, VkCommandBuffer commands, const VrsCopy *copy, VkImageCreateInfo info,
                           VkImageLayout layout, VrsError *error) {
    info.usage |= VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    const VkImage image = vrs_scratch_image(owner, &info, error);
    if (!image)
        return VK_NULL_HANDLE;
    const Job job = {owner, owner->reader, commands};
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkBufferImageCopy region = {.bufferOffset = copy->offset,
                                      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, info.arrayLayers},
                                      .imageExtent = info.extent};
    vrs_readback_barrier(owner, commands);
    change_layout(&job, image, vrs_range_of(region.imageSubresource), VK_IMAGE_LAYOUT_UNDEFINED, written);
    job.vk->CmdCopyBufferToImage(commands, copy->buffer, image, written, 1, &region);
    change_layout(&job, image, vrs_range_of(region.imageSubresource), written, layout);
    return image;
}

bool vrs_readback_dispatches(const VkImageCreateInfo *info) {
    return info->samples > 1 || info->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT;
}
