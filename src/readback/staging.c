/* The memory that copies pass through, and the bytes that they leave there. */
#include "base/error.h"
#include "base/memory_type.h"
#include "base/util.h"
#include "readback/internal.h"

#include <string.h>

/* Devices limit the number of allocations, so small copies share one. */
enum { CHUNK_BYTES = 4 << 20 };

static bool allocate(const VrsReader *reader, const VkMemoryRequirements *needs, VkMemoryPropertyFlags required,
                     VkMemoryPropertyFlags preferred, VrsScratch *scratch, VrsError *error) {
    const uint32_t type = vrs_choose_memory_type(&reader->memory, needs->memoryTypeBits, required, preferred);
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs->size, type};
    return vrs_readback_check(reader->AllocateMemory(reader->device.handle, &info, NULL, &scratch->memory),
                              "the memory", error);
}

static bool add_chunk(VrsReadback *readback, VkDeviceSize size, VrsError *error) {
    const VrsReader *reader = readback->reader;
    const VkDevice device = reader->device.handle;
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = size,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VrsScratch *scratch = vrs_add_scratch(readback, error);
    if (!scratch || !vrs_readback_check(reader->CreateBuffer(device, &info, NULL, &scratch->buffer), "a buffer", error))
        return false;
    VkMemoryRequirements needs;
    reader->GetBufferMemoryRequirements(device, scratch->buffer, &needs);
    void *bytes;
    if (!allocate(reader, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                  VK_MEMORY_PROPERTY_HOST_CACHED_BIT, scratch, error) ||
        !vrs_readback_check(reader->BindBufferMemory(device, scratch->buffer, scratch->memory, 0), "a buffer", error) ||
        !vrs_readback_check(reader->MapMemory(device, scratch->memory, 0, VK_WHOLE_SIZE, 0, &bytes), "a map", error))
        return false;
    readback->chunk = scratch->buffer;
    readback->chunk_bytes = bytes;
    readback->chunk_size = size;
    readback->chunk_used = 0;
    readback->total_size += size;
    return true;
}

VrsCopy *vrs_stage(VrsReadback *readback, VrsCopy shape, VrsError *error) {
    const VkDeviceSize size = vrs_round_up(shape.plane_count * shape.plane_stride, VRS_STAGING_ALIGNMENT);
    if (size > readback->chunk_size - readback->chunk_used && !add_chunk(readback, VRS_MAX(size, CHUNK_BYTES), error))
        return NULL;
    shape.buffer = readback->chunk;
    shape.offset = readback->chunk_used;
    shape.bytes = readback->chunk_bytes + shape.offset;
    readback->chunk_used += size;
    VrsCopy *copy = vrs_arena_copy(&readback->arena, &shape, sizeof shape);
    if (!copy)
        vrs_fail_memory(error);
    return copy;
}

VkImage vrs_scratch_image(VrsReadback *readback, const VkImageCreateInfo *info, VrsError *error) {
    const VrsReader *reader = readback->reader;
    const VkDevice device = reader->device.handle;
    VkImageFormatProperties support;
    if (reader->device.get_image_format_properties(reader->device.physical, info->format, info->imageType, info->tiling,
                                                   info->usage, info->flags, &support) != VK_SUCCESS ||
        !(support.sampleCounts & info->samples)) {
        vrs_fail(error, "the device cannot sample texels of its kind at %d samples", info->samples);
        return VK_NULL_HANDLE;
    }
    VrsScratch *scratch = vrs_add_scratch(readback, error);
    if (!scratch || !vrs_readback_check(reader->CreateImage(device, info, NULL, &scratch->image), "an image", error))
        return VK_NULL_HANDLE;
    VkMemoryRequirements needs;
    reader->GetImageMemoryRequirements(device, scratch->image, &needs);
    if (!allocate(reader, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, scratch, error) ||
        !vrs_readback_check(reader->BindImageMemory(device, scratch->image, scratch->memory, 0), "an image", error))
        return VK_NULL_HANDLE;
    return scratch->image;
}

VkDeviceSize vrs_readback_size(const VrsReadback *readback) {
    return readback->total_size;
}

VrsCopy *vrs_readback_room(VrsReadback *readback, VkDeviceSize size, VrsError *error) {
    const VrsCopy shape = {
        .plane_count = 1, .plane_stride = size, .plane_texels = size, .staged_texel_bytes = 1, .texel_bytes = 1};
    return vrs_stage(readback, shape, error);
}

void vrs_readback_part(const VrsReadback *readback, VkCommandBuffer commands, const VrsCopy *copy, VkBuffer buffer,
                       VkBufferCopy region) {
    if (buffer)
        readback->reader->CmdCopyBuffer(
            commands, buffer, copy->buffer, 1,
            &(VkBufferCopy){region.srcOffset, copy->offset + region.dstOffset, region.size});
    else
        memset(copy->bytes + region.dstOffset, 0, region.size);
}

VrsCopy *vrs_readback_buffer(VrsReadback *readback, VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                             VkDeviceSize size, VrsError *error) {
    VrsCopy *copy = vrs_readback_room(readback, size, error);
    if (copy)
        vrs_readback_part(readback, commands, copy, buffer, (VkBufferCopy){offset, 0, size});
    return copy;
}

static uint32_t convert_word(const VrsCopy *copy, const char *staged) {
    union {
        uint32_t bits;
        float value;
    } word;
    memcpy(&word, staged, sizeof word);
    if (copy->unorm_max)
        return (uint32_t)VRS_CLAMP((double)word.value * copy->unorm_max + 0.5, 0, copy->unorm_max);
    return copy->texel_mask ? word.bits & copy->texel_mask : word.bits;
}

/* In place, which is safe because no texel grows. */
static void pack_plane(const VrsCopy *copy, char *packed, const char *staged) {
    if (copy->staged_texel_bytes == copy->texel_bytes && !copy->unorm_max && !copy->texel_mask) {
        if (packed != staged)
            memmove(packed, staged, copy->plane_texels * copy->texel_bytes);
        return;
    }
    for (size_t i = 0; i < copy->plane_texels; i++) {
        const uint32_t word = convert_word(copy, staged + i * sizeof word);
        memcpy(packed + i * copy->texel_bytes, &word, copy->texel_bytes);
    }
}

const void *vrs_copy_bytes(VrsCopy *copy, size_t *size) {
    const size_t plane_bytes = copy->plane_texels * copy->texel_bytes;
    for (size_t plane = 0; plane < copy->plane_count; plane++)
        pack_plane(copy, copy->bytes + plane * plane_bytes, copy->bytes + plane * copy->plane_stride);
    copy->plane_stride = plane_bytes;
    copy->staged_texel_bytes = copy->texel_bytes;
    copy->unorm_max = copy->texel_mask = 0;
    *size = copy->plane_count * plane_bytes;
    return copy->bytes;
}
