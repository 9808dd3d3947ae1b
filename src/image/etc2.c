/* ETC2 and EAC. The tables of modifiers and distances are those of the chapter "ETC2 Compressed Texture Image Formats"
 * of the Khronos Data Format Specification. A block is a big-endian number, whose indices run down each column. */
#include "base/util.h"
#include "image/blocks.h"

#include <string.h>

enum { HALF_BLOCK_BYTES = 8, RGBA_BYTES = 4, DIFFERENTIAL_BIT = 33, FLIP_BIT = 32, TRANSPARENT_INDEX = 2 };

static uint64_t half_block(const uint8_t *bytes) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return __builtin_bswap64(bits);
}

static int field(uint64_t bits, int first, int count) {
    return (int)(bits >> first & ((1u << count) - 1));
}

/* To 8 bits, from 4 or more. */
static int widen(int value, int bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

/* Of the texel that is number `n` row by row. */
static int place_in_block(int n) {
    return n % VRS_BLOCK_SIZE * VRS_BLOCK_SIZE + n / VRS_BLOCK_SIZE;
}

/* ---- Colours ---- */

typedef struct Color {
    int rgb[3];
} Color;

static uint32_t paint(Color base, int modifier) {
    uint32_t texel = 0xffu << 24;
    for (int c = 0; c < 3; c++)
        texel |= (uint32_t)VRS_CLAMP(base.rgb[c] + modifier, 0, UINT8_MAX) << 8 * c;
    return texel;
}

static Color of_nibbles(int red, int green, int blue) {
    return (Color){{widen(red, 4), widen(green, 4), widen(blue, 4)}};
}

static int with_difference(uint64_t bits, int c) {
    return field(bits, 59 - 8 * c, 5) + (field(bits, 56 - 8 * c, 3) ^ 4) - 4;
}

/* The individual and the differential mode, in which each half of the block has a base colour and a table. */
static void paint_half(uint64_t bits, bool differential, bool opaque, int half, uint32_t palette[4]) {
    static const uint8_t modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                            {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    Color base;
    for (int c = 0; c < 3; c++)
        base.rgb[c] = differential ? widen(half ? with_difference(bits, c) : field(bits, 59 - 8 * c, 5), 5)
                                   : widen(field(bits, 60 - 8 * c - 4 * half, 4), 4);
    const uint8_t *table = modifiers[field(bits, 37 - 3 * half, 3)];
    palette[0] = paint(base, opaque ? table[0] : 0);
    palette[1] = paint(base, table[1]);
    palette[2] = paint(base, -table[0]);
    palette[3] = paint(base, -table[1]);
}

static const uint8_t DISTANCES[] = {3, 6, 11, 16, 23, 32, 41, 64};

static void paint_t_mode(uint64_t bits, uint32_t palette[4]) {
    const Color first =
        of_nibbles(field(bits, 59, 2) << 2 | field(bits, 56, 2), field(bits, 52, 4), field(bits, 48, 4));
    const Color second = of_nibbles(field(bits, 44, 4), field(bits, 40, 4), field(bits, 36, 4));
    palette[0] = paint(first, 0);
    for (int n = 1; n < 4; n++)
        palette[n] = paint(second, (2 - n) * DISTANCES[field(bits, 34, 2) << 1 | field(bits, 32, 1)]);
}

static void paint_h_mode(uint64_t bits, uint32_t palette[4]) {
    const int bases[] = {field(bits, 56, 7) << 5 | field(bits, 51, 2) << 3 | field(bits, 47, 3), field(bits, 35, 12)};
    const int distance = DISTANCES[field(bits, 34, 1) << 2 | field(bits, 32, 1) << 1 | (bases[0] >= bases[1])];
    for (int n = 0; n < 4; n++)
        palette[n] = paint(of_nibbles(bases[n / 2] >> 8, bases[n / 2] >> 4 & 15, bases[n / 2] & 15),
                           n % 2 ? -distance : distance);
}

static void decode_planar(uint64_t bits, uint8_t *texels) {
    static const int widths[] = {6, 7, 6};
    const int origins[] = {field(bits, 57, 6), field(bits, 56, 1) << 6 | field(bits, 49, 6),
                           field(bits, 48, 1) << 5 | field(bits, 43, 2) << 3 | field(bits, 39, 3)};
    const int rights[] = {field(bits, 34, 5) << 1 | field(bits, 32, 1), field(bits, 25, 7), field(bits, 19, 6)};
    const int bottoms[] = {field(bits, 13, 6), field(bits, 6, 7), field(bits, 0, 6)};
    memset(texels, UINT8_MAX, VRS_BLOCK_TEXELS * RGBA_BYTES);
    for (int c = 0; c < 3; c++) {
        const int origin = widen(origins[c], widths[c]);
        const int dx = widen(rights[c], widths[c]) - origin, dy = widen(bottoms[c], widths[c]) - origin;
        for (int n = 0; n < VRS_BLOCK_TEXELS; n++) {
            const int quarters = n % VRS_BLOCK_SIZE * dx + n / VRS_BLOCK_SIZE * dy + 4 * origin + 2;
            texels[RGBA_BYTES * n + c] = (uint8_t)(VRS_CLAMP(quarters, 0, 4 * UINT8_MAX) / 4);
        }
    }
}

/* A difference that leaves the range of its component chooses one of the three further modes. With punch-through alpha
 * there is no individual mode, and its bit says whether the block is opaque. */
static void decode_colors(uint64_t bits, bool punches_through, uint8_t *texels) {
    const bool differential = punches_through || field(bits, DIFFERENTIAL_BIT, 1);
    const bool opaque = !punches_through || field(bits, DIFFERENTIAL_BIT, 1);
    uint32_t palettes[2][4];
    bool has_halves = false;
    if (differential && (unsigned)with_difference(bits, 0) > 31) {
        paint_t_mode(bits, palettes[0]);
    } else if (differential && (unsigned)with_difference(bits, 1) > 31) {
        paint_h_mode(bits, palettes[0]);
    } else if (differential && (unsigned)with_difference(bits, 2) > 31) {
        decode_planar(bits, texels);
        return;
    } else {
        has_halves = true;
        for (int half = 0; half < 2; half++)
            paint_half(bits, differential, opaque, half, palettes[half]);
    }
    if (!opaque)
        palettes[0][TRANSPARENT_INDEX] = palettes[1][TRANSPARENT_INDEX] = 0;
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++) {
        const int place = place_in_block(n), index = field(bits, 16 + place, 1) << 1 | field(bits, place, 1);
        const int half = has_halves && (field(bits, FLIP_BIT, 1) ? n : place) >= VRS_BLOCK_TEXELS / 2;
        memcpy(texels + RGBA_BYTES * n, &palettes[half][index], RGBA_BYTES);
    }
}

void vrs_decode_etc2(const uint8_t *block, uint8_t *texels) {
    decode_colors(half_block(block), false, texels);
}

void vrs_decode_etc2_punch_through(const uint8_t *block, uint8_t *texels) {
    decode_colors(half_block(block), true, texels);
}

/* ---- EAC: one channel ---- */

static int modifier_of(uint64_t bits, int n) {
    /* The other four of each table are -1 less these. */
    static const int8_t modifiers[16][4] = {{-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13},
                                            {-3, -6, -8, -12}, {-3, -7, -9, -11},  {-4, -7, -8, -11}, {-3, -5, -8, -11},
                                            {-2, -6, -8, -10}, {-2, -5, -8, -10},  {-2, -4, -8, -10}, {-2, -5, -7, -10},
                                            {-3, -4, -7, -10}, {-1, -2, -3, -10},  {-4, -6, -8, -9},  {-3, -5, -7, -9}};
    const int index = field(bits, 45 - 3 * place_in_block(n), 3);
    const int8_t *table = modifiers[field(bits, 48, 4)];
    return index < 4 ? table[index] : -1 - table[index - 4];
}

void vrs_decode_etc2_alpha(const uint8_t *block, uint8_t *texels) {
    decode_colors(half_block(block + HALF_BLOCK_BYTES), false, texels);
    const uint64_t bits = half_block(block);
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++) {
        const int alpha = field(bits, 56, 8) + field(bits, 52, 4) * modifier_of(bits, n);
        texels[RGBA_BYTES * n + 3] = (uint8_t)VRS_CLAMP(alpha, 0, UINT8_MAX);
    }
}

static void decode_eleven_bits(const uint8_t *block, bool is_signed, size_t channels, uint8_t *texels) {
    const int most = is_signed ? 1023 : 2047, least = is_signed ? -most : 0;
    for (size_t c = 0; c < channels; c++) {
        const uint64_t bits = half_block(block + c * HALF_BLOCK_BYTES);
        const int code = field(bits, 56, 8), multiplier = VRS_MAX(8 * field(bits, 52, 4), 1);
        const int base = is_signed ? 8 * VRS_MAX((code ^ 128) - 128, -INT8_MAX) : 8 * code + 4;
        for (int n = 0; n < VRS_BLOCK_TEXELS; n++) {
            const int sum = base + multiplier * modifier_of(bits, n);
            const int16_t value = (int16_t)VRS_CLAMP(sum, least, most);
            memcpy(texels + (n * channels + c) * sizeof value, &value, sizeof value);
        }
    }
}

void vrs_decode_eac_r11(const uint8_t *block, uint8_t *texels) {
    decode_eleven_bits(block, false, 1, texels);
}

void vrs_decode_eac_r11_signed(const uint8_t *block, uint8_t *texels) {
    decode_eleven_bits(block, true, 1, texels);
}

void vrs_decode_eac_rg11(const uint8_t *block, uint8_t *texels) {
    decode_eleven_bits(block, false, 2, texels);
}

void vrs_decode_eac_rg11_signed(const uint8_t *block, uint8_t *texels) {
    decode_eleven_bits(block, true, 2, texels);
}
