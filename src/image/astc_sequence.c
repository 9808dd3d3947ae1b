#include "image/astc_sequence.h"

#include "base/assert.h"
#include "base/util.h"

enum { TRITS = 3, QUINTS = 5, TRITS_IN_GROUP = 5, QUINTS_IN_GROUP = 3, WEIGHT_RANGES = 12 };

/* The specification's C, and what each bit after the lowest adds to its B. */
typedef struct Scaling {
    uint16_t digit, bits[5];
} Scaling;

/* A value is a digit of some base, which is 1 where there is none, and then some bits. */
typedef struct Range {
    uint8_t base, bits;
    Scaling endpoint, weight;
} Range;

static const Range RANGES[VRS_ASTC_RANGES] = {
    {1, 1},
    {TRITS, 0},
    {1, 2},
    {QUINTS, 0},
    {TRITS, 1, {204}, {50}},
    {1, 3},
    {QUINTS, 1, {113}, {28}},
    {TRITS, 2, {93, {0x116}}, {23, {0x45}}},
    {1, 4},
    {QUINTS, 2, {54, {0x10c}}, {13, {0x42}}},
    {TRITS, 3, {44, {0x85, 0x10a}}, {11, {0x21, 0x42}}},
    {1, 5},
    {QUINTS, 3, {26, {0x82, 0x105}}},
    {TRITS, 4, {22, {0x41, 0x82, 0x104}}},
    {1, 6},
    {QUINTS, 4, {13, {0x40, 0x81, 0x102}}},
    {TRITS, 5, {11, {0x20, 0x40, 0x81, 0x102}}},
    {1, 7},
    {QUINTS, 5, {6, {0x20, 0x40, 0x80, 0x101}}},
    {TRITS, 6, {5, {0x10, 0x20, 0x40, 0x80, 0x101}}},
    {1, 8},
};

uint32_t vrs_astc_sequence_bits(uint32_t range, uint32_t count) {
    const uint32_t base = RANGES[range].base;
    return count * RANGES[range].bits + (base == TRITS    ? (uint32_t)vrs_divide_up(8 * count, TRITS_IN_GROUP)
                                         : base == QUINTS ? (uint32_t)vrs_divide_up(7 * count, QUINTS_IN_GROUP)
                                                          : 0);
}

static void unpack_trits(uint32_t packed, uint32_t trits[TRITS_IN_GROUP]) {
    uint32_t rest = packed & 31;
    if ((packed >> 2 & 7) == 7) {
        rest = packed >> 5 << 2 | (packed & 3);
        trits[4] = trits[3] = 2;
    } else {
        const bool last_is_two = (packed >> 5 & 3) == 3;
        trits[4] = last_is_two ? 2 : packed >> 7;
        trits[3] = last_is_two ? packed >> 7 : packed >> 5 & 3;
    }
    if ((rest & 3) == 3) {
        trits[2] = 2;
        trits[1] = rest >> 4;
        trits[0] = VRS_MIN(rest >> 2 & 3, 2);
    } else {
        const bool third_is_two = (rest >> 2 & 3) == 3;
        trits[2] = third_is_two ? 2 : rest >> 4;
        trits[1] = third_is_two ? 2 : rest >> 2 & 3;
        trits[0] = rest & 3;
    }
}

static void unpack_quints(uint32_t packed, uint32_t quints[QUINTS_IN_GROUP]) {
    const bool escapes = (packed >> 1 & 3) == 3;
    if (escapes && !(packed >> 5)) {
        quints[2] = packed & 1 ? 4 : packed >> 3;
        quints[1] = quints[0] = 4;
        return;
    }
    const uint32_t rest = escapes ? (packed & 0x19) | (~packed >> 5 & 3) << 1 : packed & 31;
    quints[2] = escapes ? 4 : packed >> 5;
    quints[1] = (rest & 7) == 5 ? 4 : rest >> 3;
    quints[0] = (rest & 7) == 5 ? rest >> 3 : rest & 7;
}

static uint32_t repeat_bits(uint32_t value, uint32_t bits, uint32_t width) {
    value <<= width - bits;
    for (; bits < width; bits *= 2)
        value |= value >> bits;
    return value;
}

/* To `width` bits. The lowest bit of a value with a digit mirrors it about the middle. */
static uint32_t unquantize(const Range *range, const Scaling *scaling, uint32_t digit, uint32_t bits, uint32_t width) {
    const uint32_t most = (1u << width) - 1;
    if (range->base == 1)
        return repeat_bits(bits, range->bits, width);
    if (!range->bits)
        return (digit * most + range->base / 2) / (range->base - 1u);
    uint32_t sum = digit * scaling->digit;
    for (uint32_t n = 1; n < range->bits; n++)
        sum += (bits >> n & 1) * scaling->bits[n - 1];
    return sum >> 2 ^ (bits & 1 ? most : 0);
}

/* The digits of a group share some bits, which lie in pieces after each value's own. */
static void read_sequence(VrsAstcBits bits, uint32_t number, bool of_weights, uint32_t count, uint8_t *values) {
    static const uint8_t pieces[][TRITS_IN_GROUP] = {[TRITS] = {2, 2, 1, 2, 1}, [QUINTS] = {3, 2, 2}};
    const Range *range = &RANGES[number];
    const uint32_t group = range->base == QUINTS ? QUINTS_IN_GROUP : TRITS_IN_GROUP;
    const uint32_t length = vrs_astc_sequence_bits(number, count);
    VRS_ASSERT(length < 8 * sizeof bits);
    bits &= ((VrsAstcBits)1 << length) - 1; /* what the last group lacks is zero */
    for (uint32_t first = 0; first < count; first += group) {
        uint32_t own[TRITS_IN_GROUP], digits[TRITS_IN_GROUP] = {0}, packed = 0;
        for (uint32_t n = 0, shift = 0; n < group; shift += pieces[range->base][n++]) {
            own[n] = vrs_astc_take(&bits, range->bits);
            packed |= vrs_astc_take(&bits, pieces[range->base][n]) << shift;
        }
        if (range->base == TRITS)
            unpack_trits(packed, digits);
        else if (range->base == QUINTS)
            unpack_quints(packed, digits);
        for (uint32_t n = 0; n < group && first + n < count; n++)
            values[first + n] = (uint8_t)unquantize(range, of_weights ? &range->weight : &range->endpoint, digits[n],
                                                    own[n], of_weights ? 6 : 8);
    }
}

void vrs_astc_read_endpoints(VrsAstcBits bits, uint32_t range, uint32_t count, uint8_t *values) {
    VRS_ASSERT(range >= VRS_ASTC_FIRST_ENDPOINT_RANGE && range < VRS_ASTC_RANGES);
    read_sequence(bits, range, false, count, values);
}

void vrs_astc_read_weights(VrsAstcBits bits, uint32_t range, uint32_t count, uint8_t *values) {
    VRS_ASSERT(range < WEIGHT_RANGES);
    read_sequence(bits, range, true, count, values);
    for (uint32_t n = 0; n < count; n++)
        values[n] += values[n] > 32;
}
