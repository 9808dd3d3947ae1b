/* An attachment's texels in host memory, and saving them and maps of rates. */
#ifndef VRSREF_PICTURE_H
#define VRSREF_PICTURE_H

#include <vrsref/driver.h>

/* Only the library makes these, and later versions may add members. */
typedef struct VrsPicture {
    const char *name; /* of the image in the scene */
    VkFormat format;
    VkImageAspectFlagBits aspect;
    uint32_t width, height, layers, samples;
    uint32_t texel_bytes; /* as vkCmdCopyImageToBuffer writes this aspect */
    const void *texels;   /* tightly packed: by layer, then sample, then row */
    size_t size;          /* in bytes */
} VrsPicture;

/* Saves 8-bit RGBA, with the layers below each other and the samples averaged. Values are clamped, and no transfer
 * function is applied; depth and stencil are grey. An existing file is replaced only by a complete one. */
VRS_API bool vrs_picture_save_png(const VrsPicture *picture, const char *path, VrsError *error);

/* One layer as vrs_picture_save_png would save it, into width * height * 4 bytes: one of its samples, or their
 * average for VRS_ALL_SAMPLES. */
#define VRS_ALL_SAMPLES UINT32_MAX
VRS_API bool vrs_picture_read_rgba8(const VrsPicture *picture, uint32_t layer, uint32_t sample, uint8_t *rgba,
                                    VrsError *error);

/* Saves `texels` as they are. */
VRS_API bool vrs_picture_save_raw(const VrsPicture *picture, const char *path, VrsError *error);

/* The colour, as 0xRRGGBB, that stands for a rate's code (see <vrsref/rate.h>) in every map of rates. */
VRS_API uint32_t vrs_rate_color(uint32_t code);

/* Saves the pixel records of a pass (see <vrsref/driver.h>) with a colour for each rate, black where nothing was
 * shaded, and a legend below. */
VRS_API bool vrs_rate_map_save_png(const VrsPixelRecord *pixels, VkExtent3D extent, const char *path, VrsError *error);

#endif
