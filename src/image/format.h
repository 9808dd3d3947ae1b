/* What is known of each format, and conversion between its texels and the values that shaders see. */
#pragma once
#include "simd/sample.h"

#include <vulkan/vulkan_core.h>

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
    uint32_t component_bits[4][4]; /* [R, G, B or A][word]: the bits of a packed texel that hold the component */
    VkImageAspectFlags aspects;
    VrsTexelLayout layout;         /* if compressed, of what decode_block writes; empty with both depth and stencil */
    VrsBlockDecoder *decode_block; /* NULL unless compressed */
} VrsFormat;

/* NULL for a format that is not supported. */
const VrsFormat *vrs_format(VkFormat format);

/* A packed texel is its bytes in little-endian words, one row per word; bits past its size are ignored when read.
 * Values are floats, or integers for integer formats; missing components decode as 0, 0, 0, 1. Both work on at
 * least the first `lanes` lanes, and decoding skips components that are NULL. Depth and stencil are component R. */
void vrs_format_decode(VrsIsa isa, const VrsFormat *format, const VrsRow *words, VrsRow *const rgba[4], uint32_t lanes);
void vrs_format_encode(VrsIsa isa, const VrsFormat *format, const VrsRow *const rgba[4], VrsRow *words, uint32_t lanes);

/* One texel, with the same result as the above. */
void vrs_format_decode_one(const VrsFormat *format, const void *texel, VkClearColorValue *value);
void vrs_format_encode_one(const VrsFormat *format, const VkClearColorValue *value, void *texel);
