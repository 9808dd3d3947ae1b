/* Device memory. It is host memory, and starts as zeros so that reading it unwritten is repeatable. */
#include "driver/resource/resource.h"

#include <inttypes.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Large allocations are mapped, so that a page costs nothing until it is used. */
static bool reserve(VkDeviceMemory memory) {
    size_t alignment = VRS_MEMORY_ALIGNMENT;
    if (memory->size < HUGE_PAGE_BYTES) {
        memory->allocation = calloc(1, memory->size + alignment);
    } else {
        alignment = HUGE_PAGE_BYTES;
        memory->mapped_bytes = vrs_round_up(memory->size, alignment) + alignment;
        void *mapping = mmap(NULL, memory->mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping == MAP_FAILED)
            return false;
        madvise(mapping, memory->mapped_bytes, MADV_HUGEPAGE);
        memory->allocation = mapping;
    }
    memory->data = (uint8_t *)vrs_round_up((uintptr_t)memory->allocation, alignment);
    return memory->allocation;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
                          VkDeviceMemory *out) {
    if (info->allocationSize > VRS_MAX_ALLOCATION_BYTES)
        return vrs_report(device->instance, VK_ERROR_OUT_OF_DEVICE_MEMORY,
                          "vkAllocateMemory: %" PRIu64 " bytes are more than maxMemoryAllocationSize, %d",
                          info->allocationSize, VRS_MAX_ALLOCATION_BYTES);
    VkDeviceMemory memory = vrs_object_create(sizeof *memory);
    if (!memory)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    memory->size = info->allocationSize;
    if (!reserve(memory)) {
        vrs_object_destroy(memory);
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    *out = memory;
    return VK_SUCCESS;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
    if (!memory)
        return;
    if (memory->mapped_bytes)
        munmap(memory->allocation, memory->mapped_bytes);
    else
        free(memory->allocation);
    vrs_object_destroy(memory);
}

VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                     VkMemoryMapFlags flags, void **data) {
    *data = memory->data + offset;
    return VK_SUCCESS;
}

VkResult vkMapMemory2KHR(VkDevice device, const VkMemoryMapInfo *info, void **data) {
    return vkMapMemory(device, info->memory, info->offset, info->size, info->flags, data);
}

void vkUnmapMemory(VkDevice device, VkDeviceMemory memory) {}

VkResult vkUnmapMemory2KHR(VkDevice device, const VkMemoryUnmapInfo *info) {
    return VK_SUCCESS;
}

VkResult vkFlushMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    return VK_SUCCESS;
}

VkResult vkInvalidateMappedMemoryRanges(VkDevice device, uint32_t count, const VkMappedMemoryRange *ranges) {
    return VK_SUCCESS;
}

void vkGetDeviceMemoryCommitment(VkDevice device, VkDeviceMemory memory, VkDeviceSize *bytes) {
    *bytes = memory->size;
}

/* Addresses belong to buffers, so a replay needs nothing to put memory back in its place. */
uint64_t vkGetDeviceMemoryOpaqueCaptureAddress(VkDevice device, const VkDeviceMemoryOpaqueCaptureAddressInfo *info) {
    return 0;
}

VkResult vrs_memory_bind(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                         const void *chain, uint8_t **data) {
    VkResult result = VK_SUCCESS;
    if (vrs_range_fits(offset, size, memory->size))
        *data = memory->data + offset;
    else
        result = vrs_refuse(device->instance,
                            "%" PRIu64 " bytes cannot be bound at offset %" PRIu64 " of memory that has %" PRIu64, size,
                            offset, memory->size);
    const VkBindMemoryStatusKHR *status = vrs_find_struct(chain, VRS_TYPE(BIND_MEMORY_STATUS_KHR));
    if (status)
        *status->pResult = result;
    return result;
}

void vrs_memory_requirements(VkDeviceSize size, VkDeviceSize alignment, VkMemoryRequirements2 *out) {
    out->memoryRequirements = (VkMemoryRequirements){size, alignment, .memoryTypeBits = 1};
    VkMemoryDedicatedRequirements *dedicated = VRS_FIND(out, MEMORY_DEDICATED_REQUIREMENTS);
    if (dedicated)
        dedicated->prefersDedicatedAllocation = dedicated->requiresDedicatedAllocation = VK_FALSE;
}
