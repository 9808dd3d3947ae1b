/* An attachment's texels in host memory, and saving them. */
#ifndef VRSREF_PICTURE_H
#define VRSREF_PICTURE_H

#include <vrsref/base.h>
#include <vulkan/vulkan_core.h>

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

/* Saves `texels` as they are. */
VRS_API bool vrs_picture_save_raw(const VrsPicture *picture, const char *path, VrsError *error);

#endif
