/* "Standard Sample Locations". */
#pragma once
#include <vulkan/vulkan_core.h>

/* `samples` is a power of two up to 16, and `sample` is below it. */
static inline VkSampleLocationEXT vrs_standard_sample_location(uint32_t samples, uint32_t sample) {
    /* In sixteenths of a pixel. Those of a count start at that count minus one. */
    // clang-format off
    static const uint8_t locations[][2] = {
        {8, 8},
        {12, 12}, {4, 4},
        {6, 2}, {14, 6}, {2, 10}, {10, 14},
        {9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1},
        {9, 9}, {7, 5}, {5, 10}, {12, 7}, {3, 6}, {10, 13}, {13, 11}, {11, 3},
        {6, 14}, {8, 1}, {4, 2}, {2, 12}, {0, 8}, {15, 4}, {14, 15}, {1, 0},
    };
    // clang-format on
    const uint8_t *location = locations[samples - 1 + sample];
    return (VkSampleLocationEXT){(float)location[0] / 16, (float)location[1] / 16};
}
