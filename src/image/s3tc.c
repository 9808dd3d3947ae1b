/* BC1 to BC5, which the Data Format Specification calls S3TC and RGTC. */
#include "base/util.h"
#include "image/blocks.h"

#include <string.h>

enum { HALF_BLOCK_BYTES = 8 };

static uint64_t half_block(const uint8_t *bytes) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return bits;
}

/* The RGBA8 colour that is (weight0 * color0 + weight1 * color1) / 6, for colours in RGB565. */
static inline uint32_t mix_colors(uint32_t color0, uint32_t color1, uint32_t weight0, uint32_t weight1) {
    uint32_t red = (color0 >> 11) * weight0 + (color1 >> 11) * weight1;
    uint32_t green = (color0 >> 5 & 63) * weight0 + (color1 >> 5 & 63) * weight1;
    uint32_t blue = (color0 & 31) * weight0 + (color1 & 31) * weight1;
    return (red * 255 + 31 * 3) / (31 * 6) | (green * 255 + 63 * 3) / (63 * 6) << 8 |
           (blue * 255 + 31 * 3) / (31 * 6) << 16 | 0xffu << 24;
}

static void decode_colors(uint64_t bits, bool may_be_transparent, uint8_t *texels) {
    uint32_t color0 = bits & 0xffff, color1 = bits >> 16 & 0xffff;
    uint32_t palette[4] = {mix_colors(color0, color1, 6, 0), mix_colors(color0, color1, 0, 6)};
    if (color0 > color1 || !may_be_transparent) {
        palette[2] = mix_colors(color0, color1, 4, 2);
        palette[3] = mix_colors(color0, color1, 2, 4);
    } else {
        palette[2] = mix_colors(color0, color1, 3, 3);
    }
    bits >>= 32;
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++, bits >>= 2)
        memcpy(texels + 4 * n, &palette[bits & 3], 4);
}

/* The eight values that a channel's indices choose from, scaled so that 1.0 is `one`. */
static inline void channel_palette(uint64_t bits, bool is_signed, int32_t one, int32_t palette[8]) {
    int32_t ends[2], largest = is_signed ? INT8_MAX : UINT8_MAX;
    for (int n = 0; n < 2; n++) {
        int32_t byte = (int32_t)(bits >> 8 * n & 0xff);
        ends[n] = is_signed && byte > INT8_MAX ? byte - 256 : byte;
    }
    int32_t steps = ends[0] > ends[1] ? 7 : 5;
    palette[6] = is_signed ? -one : 0;
    palette[7] = one;
    for (int32_t step = 0; step <= steps; step++) {
        /* In 35ths, which both 7 and 5 divide, and lifted above zero so that the division rounds to nearest. */
        int32_t sum = (VRS_MAX(ends[0], -largest) * (steps - step) + VRS_MAX(ends[1], -largest) * step) * (35 / steps);
        int32_t value = (int32_t)(((int64_t)(sum + 35 * largest) * one + 35 * largest / 2) / (35 * largest)) - one;
        palette[step == 0 ? 0 : step == steps ? 1 : step + 1] = value;
    }
}

/* Writes a component of `bytes` bytes to texels that lie `pitch` apart. */
static inline void decode_channel(const uint8_t *block, bool is_signed, size_t bytes, size_t pitch, uint8_t *texels) {
    uint64_t bits = half_block(block);
    int32_t palette[8];
    channel_palette(bits, is_signed, (1 << (8 * bytes - is_signed)) - 1, palette);
    bits >>= 16;
    for (size_t n = 0; n < VRS_BLOCK_TEXELS; n++, bits >>= 3)
        memcpy(texels + n * pitch, &palette[bits & 7], bytes);
}

void vrs_decode_bc1(const uint8_t *block, uint8_t *texels) {
    decode_colors(half_block(block), true, texels);
}

void vrs_decode_bc2(const uint8_t *block, uint8_t *texels) {
    decode_colors(half_block(block + HALF_BLOCK_BYTES), false, texels);
    uint64_t alphas = half_block(block);
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++, alphas >>= 4)
        texels[4 * n + 3] = (uint8_t)((alphas & 15) * 17);
}

void vrs_decode_bc3(const uint8_t *block, uint8_t *texels) {
    decode_colors(half_block(block + HALF_BLOCK_BYTES), false, texels);
    decode_channel(block, false, 1, 4, texels + 3);
}

void vrs_decode_bc4(const uint8_t *block, uint8_t *texels) {
    decode_channel(block, false, 2, 2, texels);
}

void vrs_decode_bc4_signed(const uint8_t *block, uint8_t *texels) {
    decode_channel(block, true, 2, 2, texels);
}

void vrs_decode_bc5(const uint8_t *block, uint8_t *texels) {
    for (int c = 0; c < 2; c++)
        decode_channel(block + c * HALF_BLOCK_BYTES, false, 2, 4, texels + 2 * c);
}

void vrs_decode_bc5_signed(const uint8_t *block, uint8_t *texels) {
    for (int c = 0; c < 2; c++)
        decode_channel(block + c * HALF_BLOCK_BYTES, true, 2, 4, texels + 2 * c);
}
