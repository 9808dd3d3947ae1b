/* "Attachment Fragment Shading Rate": which texel a pixel reads, and which of its bits count. */
#pragma once
#include <vrsref/rate.h>

/* It may lie outside the attachment. Each side of `texel_size` is a power of two (VUIDs 04525 and 04528). */
static inline VkOffset2D vrs_attachment_texel(VkExtent2D texel_size, uint32_t x, uint32_t y) {
    return (VkOffset2D){(int32_t)(x >> __builtin_ctz(texel_size.width)),
                        (int32_t)(y >> __builtin_ctz(texel_size.height))};
}

/* `layer` is ViewIndex under multiview, and else Layer. An attachment of one layer serves them all. One that has
 * several, but too few, is invalid (VUIDs 04537, 04538, 06123 and 06124), and its last is read. */
static inline uint32_t vrs_attachment_layer(uint32_t attachment_layers, uint32_t layer) {
    return layer < attachment_layers ? layer : attachment_layers - 1;
}

/* The formulas for a size take the low four bits and ignore the rest. "Extended Fragment Shading Rates" reads the whole
 * value as a VkFragmentShadingRateNV instead. */
static inline uint32_t vrs_attachment_value(uint32_t texel, bool enums) {
    return enums ? texel : texel % VRS_RATE_CODE_COUNT;
}

/* What robustFragmentShadingRateAttachmentAccess gives past the attachment's edge: "Robust Image Access" reads zero. */
enum { VRS_MISSING_RATE_TEXEL = 0 };
