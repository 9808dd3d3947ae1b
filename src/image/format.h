/* What is known of each format, and conversion between its texels and the values that shaders see. */
#pragma once
#include "simd/sample.h"

#include <vulkan/vulkan_core.h>

enum { VRS_DEPTH_AND_STENCIL = VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT };

/* Initializes an `rgba` argument from an array of rows. */
#define VRS_FOUR_ROWS(rows)                                                                                            \
    { &(rows)[0], &(rows)[1], &(rows)[2], &(rows)[3] }

typedef enum VrsNumeric {
    VRS_NUMERIC_UNORM, /* sRGB too */
    VRS_NUMERIC_SNORM,
    VRS_NUMERIC_FLOAT, /* scaled formats too */
    VRS_NUMERIC_UINT,
    VRS_NUMERIC_SINT,
} VrsNumeric;

typedef struct VrsFormat {
    VkFormat format;
    uint32_t bytes; /* of a texel or a compressed block */
    VrsNumeric numeric;
    bool srgb;
    bool is_wide; /* of 64-bit components, for vertices, transfers and rates. `layout` has only the low half of R */
    uint32_t component_bits[4][4]; /* [R, G, B or A][word]: the bits of a packed texel that hold the component */
    VkImageAspectFlags aspects;
    VrsTexelLayout layout;         /* if compressed, of what decode_block writes; empty with both depth and stencil */
    VrsBlockDecoder *decode_block; /* NULL unless compressed */
    uint8_t block[2];              /* likewise 0; or the width and height of a block */
} VrsFormat;

/* NULL for a format that is not supported. */
const VrsFormat *vrs_format(VkFormat format);

/* The format of one aspect alone, which is also how a copy lays it out in a buffer. */
VkFormat vrs_plane_format(VkFormat format, VkImageAspectFlags aspect);

static inline bool vrs_format_is_integer(const VrsFormat *format) {
    return format->numeric == VRS_NUMERIC_UINT || format->numeric == VRS_NUMERIC_SINT;
}

/* The texels along an axis of a compressed block; 1 for other formats. */
static inline uint32_t vrs_format_block_size(const VrsFormat *format, int axis) {
    return format->decode_block ? format->block[axis] : 1;
}

/* A packed texel is its bytes in little-endian words, one row per word; bits past its size are ignored when read.
 * Values are floats, or integers for integer formats; missing components decode as 0, 0, 0, 1. Both work on at
 * least the first `lanes` lanes, and decoding skips components that are NULL. Depth and stencil are component R. */
void vrs_format_decode(VrsIsa isa, const VrsFormat *format, const VrsRow *words, VrsRow *const rgba[4], uint32_t lanes);
void vrs_format_encode(VrsIsa isa, const VrsFormat *format, const VrsRow *const rgba[4], VrsRow *words, uint32_t lanes);

/* One texel, with the same result as the above. */
void vrs_format_decode_one(const VrsFormat *format, const void *texel, VkClearColorValue *value);
void vrs_format_encode_one(const VrsFormat *format, const VkClearColorValue *value, void *texel);
