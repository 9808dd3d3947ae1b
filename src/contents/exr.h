/* Saving OpenEXR files. */
#pragma once
#include <vrsref/base.h>
#include <vulkan/vulkan_core.h>

typedef struct VrsExrPicture {
    uint32_t width, height;
    const char *channels; /* a letter for each of a pixel's first values, as "RGB" */
    bool is_unsigned;     /* otherwise they are floats */
    const VkClearColorValue *pixels;
} VrsExrPicture;

/* Loses no bit. An existing file is replaced only by a complete one. */
bool vrs_exr_save(const char *path, const VrsExrPicture *picture, VrsError *error);
