/* What a player tells the reference about the step in a command buffer. */
#pragma once
#include <vulkan/vulkan_core.h>

#define VRS_STRUCTURE_TYPE_PLAYED_STEP ((VkStructureType)0x56525320)

/* Extends VkCommandBufferBeginInfo. Such a command buffer is held to base/work_limits.h. */
typedef struct VrsPlayedStep {
    VkStructureType sType;
    const void *pNext;
    uint32_t pass;                          /* the scene's number for it, which a debugger shows and chooses by */
    const struct VrsInspection *inspection; /* for its dispatches, or NULL */
} VrsPlayedStep;
