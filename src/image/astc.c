/* ASTC's LDR profile. Comments name the sections of its chapter in the Khronos Data Format Specification, which also
 * gives every constant here. */
#include "base/util.h"
#include "image/astc_sequence.h"
#include "image/blocks.h"

#include <string.h>

enum {
    BLOCK_BITS = 128,
    MAX_PARTITIONS = 4,
    MAX_WEIGHTS = 64,
    MIN_WEIGHT_BITS = 24,
    MAX_WEIGHT_BITS = 96,
    MAX_ENDPOINT_VALUES = 18,
    FULL_WEIGHT = 64,
    NO_COMPONENT = 4,
};

/* A colour's components go from 0 to 65535. */
static const uint16_t ERROR_COLOR[4] = {UINT16_MAX, 0, UINT16_MAX, UINT16_MAX};

typedef struct Footprint {
    uint32_t width, height;
    bool srgb;
} Footprint;

typedef struct Block {
    uint32_t grid_width, grid_height, planes, weight_range;
    uint32_t second_plane; /* the component that it weighs */
    uint32_t partitions, pattern;
    uint32_t endpoint_modes[MAX_PARTITIONS];
    uint16_t endpoints[MAX_PARTITIONS][2][4];
    /* Infill reads a row and a column past the grid, which count for nothing. */
    uint8_t weights[MAX_WEIGHTS + 2 * (VRS_MAX_BLOCK_SIZE + 1)];
} Block;

/* ---- Endpoints: "LDR Endpoint Decoding" ---- */

typedef struct Color {
    int rgba[4];
} Color;

static Color blue_contracted(Color color) {
    for (int c = 0; c < 2; c++)
        color.rgba[c] = (color.rgba[c] + color.rgba[2]) >> 1;
    return color;
}

/* The modes that have two values for each component, of luminance or RGB and maybe alpha. With `offsets` the second is
 * signed, and lends its top bit to the first. */
static void decode_pairs(const uint8_t *values, int colors, bool has_alpha, bool offsets, Color ends[2]) {
    int growth = 0;
    for (int c = 0; c < 3 + has_alpha; c++) {
        const uint8_t *pair = values + 2 * (c == 3 ? colors : c % colors);
        ends[0].rgba[c] = offsets ? pair[0] >> 1 | (pair[1] & 0x80) : pair[0];
        ends[1].rgba[c] = offsets ? ends[0].rgba[c] + ((pair[1] >> 1 & 0x3f) ^ 0x20) - 0x20 : pair[1];
        growth += c < 3 ? ends[1].rgba[c] - ends[0].rgba[c] : 0;
    }
    if (colors == 3 && growth < 0) {
        const Color first = ends[0];
        ends[0] = blue_contracted(ends[1]);
        ends[1] = blue_contracted(first);
    }
}

/* False for the HDR modes. */
static bool decode_endpoints(uint32_t mode, const uint8_t *values, Color ends[2]) {
    ends[0] = ends[1] = (Color){{0, 0, 0, UINT8_MAX}};
    switch (mode) {
    case 0:
    case 4:
    case 5: decode_pairs(values, 1, mode >= 4, mode % 2, ends); return true;
    case 8:
    case 9:
    case 12:
    case 13: decode_pairs(values, 3, mode >= 12, mode % 2, ends); return true;
    case 1:
        for (int c = 0; c < 3; c++) {
            ends[0].rgba[c] = values[0] >> 2 | (values[1] & 0xc0);
            ends[1].rgba[c] = ends[0].rgba[c] + (values[1] & 0x3f);
        }
        return true;
    case 6:
    case 10:
        for (int c = 0; c < 3; c++) {
            ends[0].rgba[c] = values[c] * values[3] >> 8;
            ends[1].rgba[c] = values[c];
        }
        for (int end = 0; mode == 10 && end < 2; end++)
            ends[end].rgba[3] = values[4 + end];
        return true;
    default: return false;
    }
}

static uint32_t values_of_mode(uint32_t mode) {
    return 2 * (mode / 4 + 1);
}

/* "Data Size Determination": the endpoints have the finest range that fits. */
static bool read_endpoints(Block *block, VrsAstcBits bits, int room, bool srgb) {
    uint32_t count = 0, range = VRS_ASTC_RANGES - 1;
    for (uint32_t n = 0; n < block->partitions; n++)
        count += values_of_mode(block->endpoint_modes[n]);
    if (count > MAX_ENDPOINT_VALUES || (int)vrs_astc_sequence_bits(VRS_ASTC_FIRST_ENDPOINT_RANGE, count) > room)
        return false;
    while ((int)vrs_astc_sequence_bits(range, count) > room)
        range--;
    uint8_t values[MAX_ENDPOINT_VALUES] = {0};
    vrs_astc_read_endpoints(bits, range, count, values);
    for (uint32_t n = 0, first = 0; n < block->partitions; first += values_of_mode(block->endpoint_modes[n++])) {
        Color ends[2];
        const bool is_ldr = decode_endpoints(block->endpoint_modes[n], values + first, ends);
        for (int end = 0; end < 2; end++)
            for (int c = 0; c < 4; c++) {
                const int byte = VRS_CLAMP(ends[end].rgba[c], 0, UINT8_MAX);
                block->endpoints[n][end][c] = is_ldr ? (uint16_t)(byte << 8 | (srgb ? 0x80 : byte)) : ERROR_COLOR[c];
            }
    }
    return true;
}

/* ---- The layout of a block ---- */

/* "Block Mode". A reserved one gets a grid of no weights. */
static void read_mode(Block *block, uint32_t mode) {
    const uint32_t a = mode >> 5 & 3, b = mode >> 7 & 3, precision = mode & 3 ? mode & 3 : mode >> 2 & 3;
    const uint32_t usual[4][2] = {
        {b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, {b < 2 ? a + 2 : b, b < 2 ? b + 6 : a + 2}};
    const uint32_t large[4][2] = {
        {12, a + 2}, {a + 2, 12}, {a + 6, (mode >> 9) + 6}, {a < 2 ? 6 + 4 * a : 0, a ? 6 : 10}};
    const uint32_t *grid = mode & 3 ? usual[mode >> 2 & 3] : large[b];
    const uint32_t flags = !(mode & 3) && b == 2 ? 0 : mode >> 9;
    block->grid_width = precision ? grid[0] : 0;
    block->grid_height = grid[1];
    block->planes = 1 + (flags >> 1);
    block->weight_range = precision ? 2 * (precision - 1) + (mode >> 4 & 1) + 6 * (flags & 1) : 0;
}

static VrsAstcBits reversed(VrsAstcBits bits) {
    uint64_t words[] = {(uint64_t)bits, (uint64_t)(bits >> 64)};
    for (int n = 0; n < 2; n++) {
        uint64_t word = __builtin_bswap64(words[n]);
        word = (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
        word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
        words[n] = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
    }
    return (VrsAstcBits)words[0] << 64 | words[1];
}

static uint32_t field(VrsAstcBits bits, uint32_t first, uint32_t count) {
    bits >>= first;
    return vrs_astc_take(&bits, count);
}

/* "Color Endpoint Mode". Partitions whose modes differ take more bits from below `top`, which moves down. */
static void read_endpoint_modes(Block *block, VrsAstcBits bits, uint32_t *top) {
    const uint32_t count = block->partitions, selector = count > 1 ? field(bits, 23, 2) : 0;
    uint32_t modes = field(bits, count > 1 ? 25 : 13, 4);
    if (selector) {
        *top -= 3 * count - 4;
        modes |= field(bits, *top, 3 * count - 4) << 4;
    }
    for (uint32_t n = 0; n < count; n++)
        block->endpoint_modes[n] =
            selector ? (selector - 1 + (modes >> n & 1)) << 2 | (modes >> (count + 2 * n) & 3) : modes;
}

/* False for "Illegal Encodings". */
static bool read_block(Block *block, VrsAstcBits bits, Footprint footprint) {
    *block = (Block){.partitions = field(bits, 11, 2) + 1, .pattern = field(bits, 13, 10)};
    read_mode(block, field(bits, 0, 11));
    const uint32_t count = block->grid_width * block->grid_height * block->planes;
    const uint32_t weight_bits = vrs_astc_sequence_bits(block->weight_range, count);
    if (count > MAX_WEIGHTS || weight_bits < MIN_WEIGHT_BITS || weight_bits > MAX_WEIGHT_BITS ||
        block->grid_width > footprint.width || block->grid_height > footprint.height ||
        (block->planes == 2 && block->partitions == MAX_PARTITIONS))
        return false;
    vrs_astc_read_weights(reversed(bits), block->weight_range, count, block->weights);
    uint32_t top = BLOCK_BITS - weight_bits;
    read_endpoint_modes(block, bits, &top);
    top -= block->planes == 2 ? 2 : 0;
    block->second_plane = block->planes == 2 ? field(bits, top, 2) : NO_COMPONENT;
    const int first = block->partitions > 1 ? 29 : 17;
    return read_endpoints(block, bits >> first, (int)top - first, footprint.srgb);
}

/* ---- "Partition Pattern Generation": each partition has a sawtooth, and a texel belongs to the highest. ---- */

typedef struct Sawtooth {
    uint32_t dx, dy, at;
} Sawtooth;

static uint32_t hash(uint32_t p) {
    p ^= p >> 15;
    p -= p << 17;
    p += p << 7;
    p += p << 4;
    p ^= p >> 5;
    p += p << 16;
    p ^= p >> 7;
    p ^= p >> 3;
    p ^= p << 6;
    return p ^ p >> 17;
}

static void find_sawteeth(const Block *block, Footprint footprint, Sawtooth teeth[MAX_PARTITIONS]) {
    enum { SMALL_BLOCK_TEXELS = 31 };
    const uint32_t random = hash(block->pattern + (block->partitions - 1) * 1024);
    const uint32_t scale = footprint.width * footprint.height < SMALL_BLOCK_TEXELS ? 2 : 1;
    const uint32_t shifts[] = {block->partitions == 3 ? 6 : 5, block->pattern & 2 ? 4 : 5}, odd = block->pattern & 1;
    for (uint32_t n = 0; n < block->partitions; n++) {
        const uint32_t x = random >> 8 * n & 15, y = random >> (8 * n + 4) & 15;
        teeth[n] = (Sawtooth){scale * (x * x >> shifts[odd]), scale * (y * y >> shifts[!odd]), random >> (14 - 4 * n)};
    }
}

static uint32_t partition_at(const Sawtooth *teeth, uint32_t count, uint32_t x, uint32_t y) {
    uint32_t partition = 0, highest = 0;
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t height = (teeth[n].dx * x + teeth[n].dy * y + teeth[n].at) & 63;
        partition = height > highest ? n : partition;
        highest = VRS_MAX(highest, height);
    }
    return partition;
}

/* ---- Texels ---- */

/* "Weight Infill": a texel's place on one axis of the grid, in sixteenths. */
static uint32_t place_in_grid(uint32_t texel, uint32_t side, uint32_t grid) {
    return ((1024 + side / 2) / (side - 1) * texel * (grid - 1) + 32) >> 6;
}

static uint32_t weight_at(const Block *block, uint32_t plane, uint32_t s, uint32_t t) {
    const size_t right = block->planes, down = right * block->grid_width;
    const uint8_t *corner = block->weights + t / 16 * down + s / 16 * right + plane;
    const uint32_t across = s % 16, along = t % 16, both = (across * along + 8) / 16;
    return (corner[0] * (16 + both - across - along) + corner[right] * (across - both) + corner[down] * (along - both) +
            corner[down + right] * both + 8) /
           16;
}

/* Of value / 65536, rounded towards zero, except that the largest is 1. */
static uint16_t as_half(uint32_t value) {
    enum { ONE = 0x3c00, MANTISSA_BITS = 10, LEAST_NORMAL = 4 };
    if (value < LEAST_NORMAL)
        return (uint16_t)(value << 8);
    const uint32_t top = vrs_log2(value); /* whose bit adds one to the exponent */
    return value == UINT16_MAX ? ONE : (uint16_t)(((top - 2) << MANTISSA_BITS) + (value << MANTISSA_BITS >> top));
}

/* "Weight Application", for sRGB and for decode_float16. Returns the next texel. */
static uint8_t *put_texel(uint8_t *texel, const uint16_t color[4], bool srgb) {
    for (int c = 0; c < 4; c++)
        if (srgb)
            texel[c] = (uint8_t)(color[c] >> 8);
        else
            memcpy(texel + 2 * c, &(uint16_t){as_half(color[c])}, 2);
    return texel + (srgb ? 4 : 8);
}

static void interpolate(const Block *block, Footprint footprint, uint8_t *texels) {
    Sawtooth teeth[MAX_PARTITIONS];
    find_sawteeth(block, footprint, teeth);
    uint32_t columns[VRS_MAX_BLOCK_SIZE];
    for (uint32_t x = 0; x < footprint.width; x++)
        columns[x] = place_in_grid(x, footprint.width, block->grid_width);
    for (uint32_t y = 0; y < footprint.height; y++) {
        const uint32_t row = place_in_grid(y, footprint.height, block->grid_height);
        for (uint32_t x = 0; x < footprint.width; x++) {
            const uint16_t(*ends)[4] = block->endpoints[partition_at(teeth, block->partitions, x, y)];
            const uint32_t first_weight = weight_at(block, 0, columns[x], row);
            uint16_t color[4];
            for (uint32_t c = 0; c < 4; c++) {
                const uint32_t weight = c == block->second_plane ? weight_at(block, 1, columns[x], row) : first_weight;
                color[c] = (uint16_t)((ends[0][c] * (FULL_WEIGHT - weight) + ends[1][c] * weight + FULL_WEIGHT / 2) /
                                      FULL_WEIGHT);
            }
            texels = put_texel(texels, color, footprint.srgb);
        }
    }
}

/* "Void-Extent Blocks": one that is not HDR, whose extent is absent or not empty. */
static bool is_one_color(VrsAstcBits bits) {
    enum { LDR_VOID_EXTENT = 0xdfc, COORDINATE_BITS = 13 };
    if (vrs_astc_take(&bits, 12) != LDR_VOID_EXTENT)
        return false;
    uint32_t ends[4];
    for (int n = 0; n < 4; n++)
        ends[n] = vrs_astc_take(&bits, COORDINATE_BITS);
    return (ends[0] & ends[1] & ends[2] & ends[3]) == (1 << COORDINATE_BITS) - 1 ||
           (ends[0] < ends[1] && ends[2] < ends[3]);
}

static void decode(const uint8_t *bytes, Footprint footprint, uint8_t *texels) {
    VrsAstcBits bits;
    memcpy(&bits, bytes, sizeof bits);
    Block block;
    if (read_block(&block, bits, footprint)) {
        interpolate(&block, footprint, texels);
        return;
    }
    uint16_t color[4];
    memcpy(color, is_one_color(bits) ? bytes + sizeof bits - sizeof color : (const void *)ERROR_COLOR, sizeof color);
    for (uint32_t n = 0; n < footprint.width * footprint.height; n++)
        texels = put_texel(texels, color, footprint.srgb);
}

#define DEFINE_DECODERS(width, height)                                                                                 \
    void vrs_decode_astc_##width##x##height(const uint8_t *block, uint8_t *texels) {                                   \
        decode(block, (Footprint){width, height, false}, texels);                                                      \
    }                                                                                                                  \
    void vrs_decode_astc_##width##x##height##_srgb(const uint8_t *block, uint8_t *texels) {                            \
        decode(block, (Footprint){width, height, true}, texels);                                                       \
    }
VRS_ASTC_FOOTPRINTS(DEFINE_DECODERS)
