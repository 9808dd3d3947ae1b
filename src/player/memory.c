/* Device memory, one allocation for each resource. */
#include "base/memory_type.h"
#include "player/player.h"

static const VkMemoryPropertyFlags MAPPABLE =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

static bool allocate(VrsPlayerDevice *device, const VkMemoryRequirements *needs, VkMemoryPropertyFlags required,
                     VkMemoryPropertyFlags preferred, const void *chain, VrsAllocation *allocation, VrsError *error) {
    if (device->allocated_bytes + needs->size > VRS_LIMIT_PLAYER_BYTES)
        return vrs_fail(error, "the buffers and images take more than %zu bytes together",
                        (size_t)VRS_LIMIT_PLAYER_BYTES);
    const VkMemoryAllocateInfo info = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, chain, needs->size,
        vrs_choose_memory_type(&device->memory, needs->memoryTypeBits, required, preferred)};
    VkDeviceMemory memory;
    if (!vrs_device_check(device, device->AllocateMemory(device->handle, &info, NULL, &memory), "allocate memory",
                          error))
        return false;
    allocation->memory = memory;
    allocation->size = needs->size;
    device->allocated_bytes += needs->size;
    return true;
}

static bool create_buffer(VrsPlayerDevice *device, VkDeviceSize size, VkDeviceAddress address, VkBuffer *buffer,
                          VrsError *error) {
    const VkBufferOpaqueCaptureAddressCreateInfo wanted = {VK_STRUCTURE_TYPE_BUFFER_OPAQUE_CAPTURE_ADDRESS_CREATE_INFO,
                                                           .opaqueCaptureAddress = address};
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
    };
    if (device->scene_commands[VRS_CMD_BEGIN_CONDITIONAL_RENDERING_EXT])
        info.usage |= VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT;
    if (device->scene_commands[VRS_CMD_BEGIN_TRANSFORM_FEEDBACK_EXT])
        info.usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
                      VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT;
    if (address) {
        info.pNext = &wanted;
        info.flags = VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT;
        info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    }
    return vrs_device_check(device, device->CreateBuffer(device->handle, &info, NULL, buffer), "create a buffer",
                            error);
}

bool vrs_allocate_buffer(VrsPlayerDevice *device, VkDeviceSize size, VkDeviceAddress address, VrsAllocation *allocation,
                         VrsError *error) {
    const VkMemoryAllocateFlagsInfo addressable = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                   .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT |
                                                            VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT};
    VRS_ASSERT(!allocation->buffer && !allocation->memory);
    VkBuffer buffer;
    if (!create_buffer(device, size, address, &buffer, error))
        return false;
    allocation->buffer = buffer;
    VkMemoryRequirements needs;
    device->GetBufferMemoryRequirements(device->handle, buffer, &needs);
    if (allocate(device, &needs, MAPPABLE, VK_MEMORY_PROPERTY_HOST_CACHED_BIT, address ? &addressable : NULL,
                 allocation, error) &&
        vrs_device_check(device, device->BindBufferMemory(device->handle, buffer, allocation->memory, 0),
                         "bind a buffer's memory", error) &&
        vrs_device_check(device,
                         device->MapMemory(device->handle, allocation->memory, 0, VK_WHOLE_SIZE, 0, &allocation->bytes),
                         "map a buffer", error))
        return true;
    vrs_free_allocation(device, allocation);
    return false;
}

bool vrs_allocate_for_image(VrsPlayerDevice *device, VkImage image, VrsAllocation *allocation, VrsError *error) {
    VkMemoryRequirements needs;
    device->GetImageMemoryRequirements(device->handle, image, &needs);
    return allocate(device, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, NULL, allocation, error) &&
           vrs_device_check(device, device->BindImageMemory(device->handle, image, allocation->memory, 0),
                            "bind an image's memory", error);
}

void vrs_free_allocation(VrsPlayerDevice *device, VrsAllocation *allocation) {
    if (allocation->buffer)
        device->DestroyBuffer(device->handle, allocation->buffer, NULL);
    if (allocation->memory)
        device->FreeMemory(device->handle, allocation->memory, NULL);
    VRS_ASSERT(allocation->size <= device->allocated_bytes);
    device->allocated_bytes -= allocation->size;
    *allocation = (VrsAllocation){0};
}
