/* pNext chains. */
#pragma once
#include <stddef.h>
#include <vulkan/vulkan_core.h>

/* The first struct of that type from `chain` on, or NULL. Like strchr, it leaves constness to the caller. */
static inline void *vrs_find_struct(const void *chain, VkStructureType type) {
    const VkBaseInStructure *next = chain;
    while (next && next->sType != type)
        next = next->pNext;
    return (void *)next;
}

/* VRS_FIND(info, MEMORY_BARRIER_2) searches what `info` has chained to it. */
#define VRS_FIND(parent, type) vrs_find_struct((parent)->pNext, VK_STRUCTURE_TYPE_##type)
