#include "diff/ranks.h"

#include "base/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMPONENTS = 4,
    /* "Floating-Point Format Conversions" and "Conversion From Floating-Point to Normalized Fixed-Point" allow either
     * of the two nearest values. */
    ROUNDING_RANKS = 1,
    FLOAT_EXPONENT_BITS = 8,
    SMALL_FLOAT_EXPONENT_BITS = 5,
};

/* These two define the word "sharp" in reports, and decide nothing. */
enum { SHARP_RANKS = 2 };
static const float sharp_share = 0.02f;

static const int64_t nan_rank = INT64_C(1) << 40;

static bool is_float(VrsField field) {
    return field.coding >= VRS_CODING_FLOAT;
}

static bool is_integer(VrsField field) {
    return field.coding == VRS_CODING_UINT || field.coding == VRS_CODING_SINT;
}

static int64_t infinite_rank(VrsField field) {
    const uint32_t exponent = field.coding == VRS_CODING_FLOAT ? FLOAT_EXPONENT_BITS : SMALL_FLOAT_EXPONENT_BITS;
    return ((INT64_C(1) << exponent) - 1) << (field.bits - exponent - (field.coding != VRS_CODING_UFLOAT));
}

/* 0 for an absent component. No attachment has a shared exponent. */
static int64_t rank_of(const VrsFormat *format, const uint8_t *texel, int component) {
    const VrsField field = format->layout.fields[component];
    if (field.coding == VRS_CODING_ABSENT)
        return 0;
    uint32_t word = 0;
    if (format->bytes % sizeof word == 0)
        memcpy(&word, texel + field.word * sizeof word, sizeof word);
    else
        memcpy(&word, texel + field.word * sizeof word, VRS_MIN(sizeof word, format->bytes - field.word * sizeof word));
    const int64_t sign = INT64_C(1) << (field.bits - 1), bits = word >> field.shift & (2 * sign - 1);
    switch (field.coding) {
    case VRS_CODING_SNORM: return VRS_MAX((bits ^ sign) - sign, 1 - sign); /* the two lowest are both -1 */
    case VRS_CODING_SINT:
    case VRS_CODING_SSCALED: return (bits ^ sign) - sign;
    case VRS_CODING_UFLOAT: return bits > infinite_rank(field) ? nan_rank : bits;
    case VRS_CODING_FLOAT:
    case VRS_CODING_HALF: return (bits & ~sign) > infinite_rank(field) ? nan_rank : bits & sign ? sign - bits : bits;
    default: return bits;
    }
}

VrsOutside vrs_beyond_rounding(const VrsFormat *format, const uint8_t *texel, const uint8_t *reference) {
    VrsOutside outside = {0};
    for (int c = 0; c < COMPONENTS; c++) {
        const int64_t rank = rank_of(format, texel, c), other = rank_of(format, reference, c);
        const int64_t rounding = is_integer(format->layout.fields[c]) ? 0 : ROUNDING_RANKS;
        const bool one_is_nan = (rank == nan_rank) != (other == nan_rank);
        outside.below |= (one_is_nan || rank < other - rounding) << c;
        outside.above |= (one_is_nan || rank > other + rounding) << c;
    }
    return outside;
}

VrsOutside vrs_outside_ends(const VrsFormat *format, const uint8_t *texel, const uint8_t *low, const uint8_t *high) {
    VrsOutside outside = {0};
    for (int c = 0; c < COMPONENTS; c++) {
        const VrsField field = format->layout.fields[c];
        const int64_t rank = rank_of(format, texel, c), least = rank_of(format, low, c),
                      most = rank_of(format, high, c);
        if (rank == nan_rank) {
            const int64_t infinity = infinite_rank(field),
                          lowest = field.coding == VRS_CODING_UFLOAT ? 0 : 1 - infinity;
            outside.below |= (least > lowest) << c;
            outside.above |= (most < infinity) << c;
        } else {
            outside.below |= (rank < least) << c;
            outside.above |= (rank > most) << c;
        }
    }
    return outside;
}

static bool end_is_sharp(const VrsFormat *format, const uint8_t *reference, const uint8_t *end) {
    VkClearColorValue value, other;
    bool is_decoded = false;
    for (int c = 0; c < COMPONENTS; c++) {
        const VrsField field = format->layout.fields[c];
        const int64_t rank = rank_of(format, reference, c), distance = llabs(rank_of(format, end, c) - rank);
        if (distance <= SHARP_RANKS || (!is_float(field) && (float)distance <= sharp_share * (float)llabs(rank)))
            continue;
        if (!is_float(field))
            return false;
        if (!is_decoded) {
            vrs_format_decode_one(format, reference, &value);
            vrs_format_decode_one(format, end, &other);
            is_decoded = true;
        }
        if (!isfinite(value.float32[c]) ||
            !(fabsf(other.float32[c] - value.float32[c]) <= sharp_share * fabsf(value.float32[c])))
            return false;
    }
    return true;
}

bool vrs_ends_are_sharp(const VrsFormat *format, const uint8_t *reference, const uint8_t *low, const uint8_t *high) {
    return end_is_sharp(format, reference, low) && end_is_sharp(format, reference, high);
}
