/* What an instrumented fragment shader writes into the report, an extra colour attachment.
 *
 * Each component holds an integer that a half float keeps exactly. The format is one that every device can blend, so
 * the blend constants can number a draw, or mute it, with no change to the program's pipeline layouts. */
#pragma once
#include <vulkan/vulkan_core.h>

#define VRS_REPORT_FORMAT VK_FORMAT_R16G16B16A16_SFLOAT

enum {
    /* Red and green: the low and the high digit of the draw command's number, from 1. The shader writes the base, and
     * the blend constant is the digit divided by it. */
    VRS_REPORT_DRAW_BASE = 2048,
    /* Blue: twice FragCoord's x, and above that its y. Alpha: ShadingRateKHR, and above that the primitive rate. */
    VRS_REPORT_FIELD_BITS = 5,
    VRS_REPORT_FIELD_MASK = (1 << VRS_REPORT_FIELD_BITS) - 1,
    /* Under a density map, alpha is FragSizeEXT instead: the height less one, and above that the width less one. */
    VRS_REPORT_SIDE_BITS = 4,
    VRS_REPORT_SIDE_MASK = (1 << VRS_REPORT_SIDE_BITS) - 1,
};
