/* How `tune` asks what each draw of a pass costs. */
#pragma once
#include <vulkan/vulkan_core.h>

#define VRS_STRUCTURE_TYPE_DRAW_COUNTS ((VkStructureType)0x56525310)

/* As in VrsPassStatistics, a fragment that is hidden later counts too. */
typedef struct VrsDrawCount {
    uint64_t invocations, pixels;
    uint64_t coarse_invocations, coarse_pixels; /* of those, the ones in fragments of several pixels */
    uint64_t work;                              /* the shader's VrsInterface.operations for each lane, helpers too */
} VrsDrawCount;

/* Extends VkRenderPassBeginInfo and VkRenderingInfo. A player takes it from the pNext of VrsPassControls. */
typedef struct VrsDrawCounts {
    VkStructureType sType;
    const void *pNext;
    VrsDrawCount *draws; /* is added to; draw 1 comes first */
    uint32_t count;
} VrsDrawCounts;
