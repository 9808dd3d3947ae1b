/* The reference driver, for programs that link it directly, and what it offers beyond plain Vulkan. */
#ifndef VRSREF_DRIVER_H
#define VRSREF_DRIVER_H

#include <vrsref/base.h>
#include <vulkan/vulkan_core.h>

/* Stands in for the loader's vkGetInstanceProcAddr. */
VRS_API PFN_vkVoidFunction vrs_get_instance_proc_addr(VkInstance instance, const char *name);

#define VRS_STRUCTURE_TYPE_INSTANCE_SETTINGS ((VkStructureType)0x56525301)
#define VRS_STRUCTURE_TYPE_PASS_CONTROLS ((VkStructureType)0x56525302)

typedef enum VrsSeverity { VRS_SEVERITY_WARNING, VRS_SEVERITY_ERROR } VrsSeverity;

/* Extends VkInstanceCreateInfo. For the sake of tools, such an instance can also copy between buffers and subsampled
 * images, which Vulkan forbids. */
typedef struct VrsInstanceSettings {
    VkStructureType sType;
    const void *pNext;
    const struct VrsProfile *profile; /* outlives the instance; NULL takes VRSREF_PROFILE */
    /* Says why a call failed. May be NULL, and may be called from any thread. */
    void (*log)(void *user, VrsSeverity severity, const char *message);
    void *user;
} VrsInstanceSettings;

/* What the last fragment to write sample 0 of a pixel was. All zero where there was none. */
typedef struct VrsPixelRecord {
    uint32_t draw;                           /* counts from 1 in the pass */
    uint32_t primitive;                      /* counts from 0 in the draw, through all its instances */
    uint8_t width, height, invocations;      /* the final rate */
    uint8_t primitive_rate, attachment_rate; /* as the shader and the texel gave them */
    uint8_t fragments;                       /* how many were shaded for this pixel, up to 255 */
    uint8_t pipeline_rate;                   /* its code, or its NV enum */
    bool enums;                              /* whether primitive_rate and attachment_rate are NV enums from 11 up */
} VrsPixelRecord;

/* Counted in primitive order, so a fragment that is hidden later counts too. Helper invocations do not. */
typedef struct VrsRateCount {
    uint64_t invocations;
    uint64_t pixels; /* that those shaded: what 1x1 would have cost */
} VrsRateCount;

typedef struct VrsPassStatistics {
    VrsRateCount sizes[3][3]; /* by log2 of the fragment's width and height */
    VrsRateCount per_sample;  /* more than one invocation per pixel */
} VrsPassStatistics;

/* Extends VkRenderPassBeginInfo and VkRenderingInfo. The struct is copied; what it points to must stay valid until
 * the command buffer has finished executing. Zero asks for nothing. The caller allocates the statistics and the
 * records, so their sizes are fixed: later versions offer more through pNext. */
typedef struct VrsPassControls {
    VkStructureType sType;
    const void *pNext;
    VrsPassStatistics *statistics; /* is added to */
    /* Zeroed by the caller, and indexed [layer][y][x] within pixel_extent, whose depth counts the layers. */
    VrsPixelRecord *pixels;
    VkExtent3D pixel_extent;
    const struct VrsTrace *trace;
    const struct VrsChoices *choices; /* NULL: only the library's own diff sets it */
} VrsPassControls;

#endif
