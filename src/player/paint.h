/* Gives a multisampled or subsampled image its contents by drawing, as Vulkan allows no copy from a buffer to it. */
#pragma once
#include "player/device.h"

typedef struct VrsPaintPipeline VrsPaintPipeline;

/* What lasts from one image to the next. Starts zeroed. */
typedef struct VrsPainter {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkShaderModule vertex, fragment, color_fragment;
    VrsPaintPipeline *pipelines;
} VrsPainter;

typedef struct VrsPainting {
    VkImage image;                 /* in the GENERAL layout */
    const VkImageCreateInfo *info; /* as vrs_make_paintable left it */
    const VrsImagePart *parts;
    uint32_t part_count;
    VkBuffer staging; /* holds every texel of each part, where vrs_next_part_offset says */
} VrsPainting;

/* Adds the flags and the usage that painting needs. */
void vrs_make_paintable(VkImageCreateInfo *info);

/* Records, submits and waits. */
bool vrs_paint_image(VrsPainter *painter, VrsPlayerDevice *device, const VrsPainting *painting, VrsError *error);

void vrs_painter_finish(VrsPainter *painter, const VrsPlayerDevice *device);

/* Where the part after this one starts in a staging buffer: on a whole block, and a multiple of four. */
VkDeviceSize vrs_next_part_offset(const VkImageCreateInfo *info, const VrsImagePart *part, VkDeviceSize offset);
