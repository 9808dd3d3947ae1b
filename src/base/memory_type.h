/* Choosing a memory type of any device. */
#pragma once
#include <vulkan/vulkan_core.h>

/* The first of the `allowed` types that has both sets of flags, else the first with those required. The specification
 * promises a mappable, coherent type for every buffer, and a device-local one for every resource. */
static inline uint32_t vrs_choose_memory_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed,
                                              VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred) {
    uint32_t usable = memory->memoryTypeCount;
    for (uint32_t type = 0; type < memory->memoryTypeCount; type++) {
        const VkMemoryPropertyFlags lacking = ~memory->memoryTypes[type].propertyFlags;
        if (!(allowed >> type & 1) || lacking & required)
            continue;
        if (!(lacking & preferred))
            return type;
        if (type < usable)
            usable = type;
    }
    return usable;
}
