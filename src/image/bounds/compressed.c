/* What devices decode from BC1 to BC5. The Data Format Specification has real numbers here; devices widen the endpoints
 * to 8 bits, interpolate with weights of their own and round. Only Direct3D limits how ("Error Tolerance" in its
 * chapter on block compression), and the same circuits serve both. */
#include "image/blocks.h"
#include "image/bounds/precision.h"

#include <pthread.h>
#include <string.h>

/* Of the distance between the endpoints. */
#define WEIGHT_ERROR 0.03

enum { HALF_BLOCK_BYTES = 8, BYTE_BITS = 8, SRGB_CODES = 256 };

/* The value of each code, and that of the last once more. */
static float srgb_values[SRGB_CODES + 1];

static void fill_srgb_values(void) {
    const VrsTexelLayout layout = {.fields[0] = {VRS_CODING_SRGB, .bits = BYTE_BITS}};
    for (uint32_t first = 0; first < SRGB_CODES; first += VRS_LANES) {
        VrsRow codes, values;
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            codes.u[lane] = first + lane;
        vrs_texel_kernels(VRS_ISA_SCALAR)->decode(&layout, &codes, (VrsRow *const[4]){&values}, VRS_LANES);
        memcpy(&srgb_values[first], &values, sizeof values);
    }
    srgb_values[SRGB_CODES - 1] = srgb_values[SRGB_CODES] = 1;
}

/* Straight between the values of the codes. */
static double linear_from_srgb(double position) {
    const int code = (int)position;
    return srgb_values[code] + (srgb_values[code + 1] - srgb_values[code]) * (position - code);
}

static uint64_t half_block(const uint8_t *bytes) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return bits;
}

/* In steps of 8 bits, to which the result may be rounded either way. */
static Range interpolate(const Range ends[2], int step, int steps) {
    const double error = WEIGHT_ERROR * range_abs(range_subtract(ends[0], ends[1])).high;
    const Range hull = range_hull(ends[0], ends[1]);
    const double low = (ends[0].low * (steps - step) + ends[1].low * step) / steps - error;
    const double high = (ends[0].high * (steps - step) + ends[1].high * step) / steps + error;
    return (Range){(double)round_down(VRS_MAX(low, hull.low)), (double)round_up(VRS_MIN(high, hull.high))};
}

/* Exact, rounded to 8 bits, or widened to them by repeating its own. */
static Range color_endpoint(uint32_t code, uint32_t bits) {
    const double exact = code * (double)UINT8_MAX / ((1 << bits) - 1),
                 widened = code << (8 - bits) | code >> (2 * bits - 8);
    const double rounded = (double)round_down(exact + 0.5);
    return (Range){VRS_MIN(VRS_MIN(exact, rounded), widened), VRS_MAX(VRS_MAX(exact, rounded), widened)};
}

static void set_color(TexelRange *texel, int c, Range codes, bool srgb) {
    texel->low[c] = (float)(srgb ? linear_from_srgb(codes.low) : codes.low / UINT8_MAX);
    texel->high[c] = (float)(srgb ? linear_from_srgb(codes.high) : codes.high / UINT8_MAX);
}

static void bound_colors(uint64_t bits, const VrsField fields[4], bool may_be_black,
                         TexelRange texels[VRS_BLOCK_TEXELS]) {
    static const uint32_t shifts[] = {11, 5, 0}, widths[] = {5, 6, 5};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const bool srgb = fields[0].coding == VRS_CODING_SRGB, has_alpha = fields[3].coding != VRS_CODING_ABSENT;
    if (srgb)
        pthread_once(&once, fill_srgb_values);
    const uint32_t colors[] = {bits & UINT16_MAX, bits >> 16 & UINT16_MAX};
    const bool thirds = colors[0] > colors[1] || !may_be_black;
    TexelRange palette[4] = {0};
    for (int c = 0; c < 3; c++) {
        Range ends[2];
        for (int n = 0; n < 2; n++) {
            ends[n] = color_endpoint(colors[n] >> shifts[c] & ((1u << widths[c]) - 1), widths[c]);
            set_color(&palette[n], c, ends[n], srgb);
        }
        set_color(&palette[2], c, interpolate(ends, 1, thirds ? 3 : 2), srgb);
        if (thirds)
            set_color(&palette[3], c, interpolate(ends, 2, 3), srgb);
    }
    for (int n = 0; n < 4; n++)
        palette[n].low[3] = palette[n].high[3] = n == 3 && !thirds && has_alpha ? 0 : 1;
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++)
        texels[n] = palette[bits >> (32 + 2 * n) & 3];
}

static void bound_channel(uint64_t bits, bool is_signed, int c, TexelRange texels[VRS_BLOCK_TEXELS]) {
    const int largest = is_signed ? INT8_MAX : UINT8_MAX;
    int codes[2];
    Range palette[8] = {[6] = {is_signed ? -largest : 0, is_signed ? -largest : 0}, [7] = {largest, largest}};
    for (int n = 0; n < 2; n++) {
        const int byte = (int)(bits >> 8 * n & UINT8_MAX);
        codes[n] = byte > largest ? byte - (UINT8_MAX + 1) : byte;
        palette[n] = (Range){codes[n], VRS_MAX(codes[n], -largest)};
    }
    const int steps = codes[0] > codes[1] ? 7 : 5;
    for (int step = 1; step < steps; step++)
        palette[step + 1] = interpolate(palette, step, steps);
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++) {
        const Range codes_of_texel = palette[bits >> (16 + 3 * n) & 7];
        texels[n].low[c] = (float)codes_of_texel.low / (float)largest;
        texels[n].high[c] = (float)codes_of_texel.high / (float)largest;
    }
}

bool vrs_bound_block(const VrsTexture *texture, const uint8_t *block, TexelRange texels[VRS_BLOCK_TEXELS]) {
    VrsBlockDecoder *const decoder = texture->decode_block;
    const bool one_channel = decoder == vrs_decode_bc4 || decoder == vrs_decode_bc4_signed;
    if (decoder == vrs_decode_bc1) {
        bound_colors(half_block(block), texture->layout.fields, true, texels);
    } else if (decoder == vrs_decode_bc2) {
        bound_colors(half_block(block + HALF_BLOCK_BYTES), texture->layout.fields, false, texels);
        for (int n = 0; n < VRS_BLOCK_TEXELS; n++)
            texels[n].low[3] = texels[n].high[3] = (float)(half_block(block) >> 4 * n & 15) / 15;
    } else if (decoder == vrs_decode_bc3) {
        bound_colors(half_block(block + HALF_BLOCK_BYTES), texture->layout.fields, false, texels);
        bound_channel(half_block(block), false, 3, texels);
    } else if (one_channel || decoder == vrs_decode_bc5 || decoder == vrs_decode_bc5_signed) {
        for (int n = 0; n < VRS_BLOCK_TEXELS; n++)
            texels[n].low = texels[n].high = (Rgba){0, 0, 0, 1};
        for (int c = 0; c < (one_channel ? 1 : 2); c++)
            bound_channel(half_block(block + (size_t)c * HALF_BLOCK_BYTES),
                          texture->layout.fields[0].coding == VRS_CODING_SNORM, c, texels);
    } else {
        return false;
    }
    return true;
}
