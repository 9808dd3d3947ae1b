/* What devices decode from BC1 to BC5. The Data Format Specification has real numbers here; devices widen the endpoints
 * to 8 bits, interpolate with weights of their own and round. Only Direct3D limits how ("Error Tolerance" in its
 * chapter on block compression), and the same circuits serve both. */
#include "image/blocks.h"
#include "image/bounds/precision.h"

#include <string.h>

/* Of the distance between the endpoints. */
#define WEIGHT_ERROR 0.03

enum { HALF_BLOCK_BYTES = 8 };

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

static void set_component(TexelRange *texel, int c, Range codes, double largest) {
    texel->low[c] = (float)(codes.low / largest);
    texel->high[c] = (float)(codes.high / largest);
}

static void bound_colors(uint64_t bits, bool may_be_black, bool has_alpha, TexelRange texels[VRS_BLOCK_TEXELS]) {
    static const uint32_t shifts[] = {11, 5, 0}, widths[] = {5, 6, 5};
    const uint32_t colors[] = {bits & UINT16_MAX, bits >> 16 & UINT16_MAX};
    const bool thirds = colors[0] > colors[1] || !may_be_black;
    TexelRange palette[4] = {0};
    for (int c = 0; c < 3; c++) {
        Range ends[2];
        for (int n = 0; n < 2; n++) {
            ends[n] = color_endpoint(colors[n] >> shifts[c] & ((1u << widths[c]) - 1), widths[c]);
            set_component(&palette[n], c, ends[n], UINT8_MAX);
        }
        set_component(&palette[2], c, interpolate(ends, 1, thirds ? 3 : 2), UINT8_MAX);
        if (thirds)
            set_component(&palette[3], c, interpolate(ends, 2, 3), UINT8_MAX);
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
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++)
        set_component(&texels[n], c, palette[bits >> (16 + 3 * n) & 7], largest);
}

bool vrs_bound_block(const VrsTexture *texture, const uint8_t *block, TexelRange texels[VRS_BLOCK_TEXELS]) {
    VrsBlockDecoder *const decoder = texture->decode_block;
    const bool one_channel = decoder == vrs_decode_bc4 || decoder == vrs_decode_bc4_signed;
    if (decoder == vrs_decode_bc1) {
        bound_colors(half_block(block), true, texture->layout.fields[3].coding != VRS_CODING_ABSENT, texels);
    } else if (decoder == vrs_decode_bc2) {
        bound_colors(half_block(block + HALF_BLOCK_BYTES), false, false, texels);
        for (int n = 0; n < VRS_BLOCK_TEXELS; n++)
            texels[n].low[3] = texels[n].high[3] = (float)(half_block(block) >> 4 * n & 15) / 15;
    } else if (decoder == vrs_decode_bc3) {
        bound_colors(half_block(block + HALF_BLOCK_BYTES), false, false, texels);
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
