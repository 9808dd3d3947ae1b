/* BC6H and BC7. The tables of partitions, anchors, modes and bit layouts are transcribed from the chapter "BPTC
 * Compressed Texture Image Formats" of the Khronos Data Format Specification, which defines the formats by them. */
#include "base/util.h"
#include "image/blocks.h"

#include <stdlib.h>
#include <string.h>

enum { PARTITIONS = 64, MAX_ENDPOINTS = 6, WEIGHT_ONE = 64 };

/* The subset of each texel, row by row. A capital marks the subset's anchor, whose index has one bit less. */
static const char *const two_subsets[PARTITIONS] = {
    "AabbaabbaabbaabB", "AaabaaabaaabaaaB", "AbbbabbbabbbabbB", "AaabaabbaabbabbB", "AaaaaaabaaabaabB",
    "AabbabbbabbbbbbB", "AaabaabbabbbbbbB", "AaaaaaabaabbabbB", "AaaaaaaaaaabaabB", "AabbabbbbbbbbbbB",
    "AaaaaaababbbbbbB", "AaaaaaaaaaababbB", "AaababbbbbbbbbbB", "AaaaaaaabbbbbbbB", "AaaabbbbbbbbbbbB",
    "AaaaaaaaaaaabbbB", "AaaabaaabbbabbbB", "AbBbaaabaaaaaaaa", "AaaaaaaaBaaabbba", "AbBbaabbaaabaaaa",
    "AaBbaaabaaaaaaaa", "AaaabaaaBbaabbba", "AaaaaaaaBaaabbaa", "AbbbaabbaabbaaaB", "AaBbaaabaaabaaaa",
    "AaaabaaaBaaabbaa", "AbBaabbaabbaabba", "AaBbabbaabbabbaa", "AaababbbBbbabaaa", "AaaabbbbBbbbaaaa",
    "AbBbaaabbaaabbba", "AaBbbaabbaabbbaa", "AbababababababaB", "AaaabbbbaaaabbbB", "AbabbaBaababbaba",
    "AabbaabbBbaabbaa", "AaBbbbaaaabbbbaa", "AbabababBabababa", "AbbabaababbabaaB", "AbabbabababaabaB",
    "AbBbaabbbbaabbba", "AaabaabbBbaabaaa", "AaBbaabaabaabbaa", "AaBbbabbbbabbbaa", "AbBabaabbaababba",
    "AabbbbaabbaaaabB", "AbbaabbabaabbaaB", "AaaaabBaabbaaaaa", "AbaabbBaabaaaaaa", "AaBaabbbaabaaaaa",
    "AaaaaaBaabbbaaba", "AaaaabaaBbbaabaa", "AbbabbaabaabaabB", "AabbabbabbaabaaB", "AbBaaabbbaabbbaa",
    "AaBbbaabbbaaabba", "AbbabbaabbaabaaB", "AbbaaabbaabbbaaB", "AbbbbbbabaaaaaaB", "AaabbaaabbbaabbB",
    "AaaabbbbaabbaabB", "AaBbaabbbbbbaaaa", "AaBaaababbbabbba", "AbaaabaaabbbabbB",
};
static const char *const three_subsets[PARTITIONS] = {
    "AabBaabbaccbcccC", "AaaBaabbCcbbcccb", "AaaacaabCcbbccbB", "AccCaaccaabbabbB", "AaaaaaaaBbccbbcC",
    "AabBaabbaaccaacC", "AacCaaccbbbbbbbB", "AabbaabbCcbbccbB", "AaaaaaaaBbbbcccC", "AaaabbbbBbbbcccC",
    "AaaabbBbcccccccC", "AabcaaBcaabcaabC", "AbbcabBcabbcabbC", "AbccaBccabccabcC", "AabBabbcbbccbccC",
    "AabBcaabCcaaccca", "AaaBaabbabbcbbcC", "AbbBaabbCaabccaa", "AaaabbccBbccbbcC", "AacCaaccaaccbbbB",
    "AbbBabbbacccaccC", "AaaBaaabCccbcccb", "AaaaaaBbabccabcC", "AaaabbaaCcBaccba", "AbcCaBccaabbaaaa",
    "AabcaabcBbcccccC", "AbbabcCbBccbabba", "AaaaabBabcCbbccb", "AaccbbacBbacaacC", "AbbaaBbacaaccccC",
    "AabbabccabCcaabB", "AaaacaaaCcbbcccB", "AaaaaaacBbccbccC", "AccCaaccaabcaabB", "AabBaabcaaccaccC",
    "AbcaaBcaabCaabca", "AaaabbBbccCcaaaa", "AbcabcabCaBcabca", "AbcacabcBCababca", "AabbccaabbCcaabB",
    "AabbbbCcccaaaabB", "AbaBababcccccccC", "AaaaaaaaCbcbcbcB", "AaccbBccaaccbbcC", "AacCaabbaaccaabB",
    "AccabcCbaccabccB", "AbabccCcccccabaB", "AaaacbcbCbcbcbcB", "AbaBababababcccC", "AccCabbbacccabbB",
    "AaacbBbcaaacbbbC", "AaaacBbccbbccbbC", "AcccaBbbabbbaccC", "AaacbbbcBbbcaaaC", "AbbaaBbaabbacccC",
    "AaaaaaaacbBccbbC", "AbbaaBbacccccccC", "AaccaabbaaBbaacC", "AaccbbccBbccaacC", "AaaaaaaaaaaacBbC",
    "AaaCaaabaaacaaaB", "AcccbcccacccBccC", "AbaBcccccccccccC", "AbbBcabbCcabccca",
};

typedef struct Bits {
    uint64_t low, high;
} Bits;

/* `count` is below 64. */
static inline void skip(Bits *bits, uint32_t count) {
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
}

/* `count` is below 32. */
static inline uint32_t take(Bits *bits, uint32_t count) {
    uint32_t value = (uint32_t)bits->low & ((1u << count) - 1);
    skip(bits, count);
    return value;
}

static const char *partition(uint32_t subsets, uint32_t number) {
    return subsets == 1 ? "Aaaaaaaaaaaaaaaa" : subsets == 2 ? two_subsets[number] : three_subsets[number];
}

static int first_endpoint(char letter) {
    return 2 * ((letter | ('a' - 'A')) - 'a');
}

/* No block has more than 63 bits of indices in a row. */
static void take_weights(Bits *bits, const char *letters, uint32_t index_bits, int32_t weights[VRS_BLOCK_TEXELS]) {
    static const uint8_t steps[3][16] = {
        {0, 21, 43, 64}, {0, 9, 18, 27, 37, 46, 55, 64}, {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}};
    uint32_t used = 0;
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++) {
        const uint32_t count = index_bits - (letters[n] < 'a');
        weights[n] = steps[index_bits - 2][bits->low >> used & ((1u << count) - 1)];
        used += count;
    }
    skip(bits, used);
}

static int32_t interpolate(int32_t from, int32_t to, int32_t weight) {
    return ((WEIGHT_ONE - weight) * from + weight * to + WEIGHT_ONE / 2) >> 6;
}

/* ---- BC7 ---- */

/* Numbers of bits, but for the first. */
typedef struct Bc7Mode {
    uint8_t subsets, partition, rotation, index_selection, color, alpha, endpoint_p, shared_p, index, second_index;
} Bc7Mode;

static const Bc7Mode bc7_modes[] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

/* An endpoint has each component in 16 bits of its own, so that all are worked on at once. */
#define EACH_COMPONENT 0x0001000100010001u
#define ALPHA_BYTE 0x00ff000000000000u

/* From `width` bits to 8, with the top ones repeated below. */
static uint64_t widen(uint64_t components, uint32_t width) {
    const uint64_t top = components << (8 - width);
    return (top | top >> width) & UINT8_MAX * EACH_COMPONENT;
}

static void take_bc7_endpoints(Bits *bits, const Bc7Mode *mode, uint64_t endpoints[MAX_ENDPOINTS]) {
    uint32_t count = 2 * mode->subsets, p_bits = mode->endpoint_p | mode->shared_p, p = 0;
    for (int c = 0; c < 4; c++) {
        const uint32_t width = c < 3 ? mode->color : mode->alpha;
        for (uint32_t n = 0; n < count; n++)
            endpoints[n] |= (bits->low >> n * width & ((1u << width) - 1)) << 16 * c;
        skip(bits, count * width);
    }
    for (uint32_t n = 0; n < count; n++) {
        if (mode->endpoint_p || n % 2 == 0)
            p = take(bits, p_bits);
        const uint64_t whole = endpoints[n] << p_bits | p * EACH_COMPONENT;
        endpoints[n] = widen(whole & ~ALPHA_BYTE, mode->color + p_bits) |
                       (mode->alpha ? widen(whole & ALPHA_BYTE, mode->alpha + p_bits) : ALPHA_BYTE);
    }
}

static uint64_t interpolate_all(const uint64_t ends[2], uint64_t weight) {
    return ((WEIGHT_ONE - weight) * ends[0] + weight * ends[1] + WEIGHT_ONE / 2 * EACH_COMPONENT) >> 6;
}

void vrs_decode_bc7(const uint8_t *block, uint8_t *texels) {
    if (!block[0]) { /* reserved */
        memset(texels, 0, 4 * VRS_BLOCK_TEXELS);
        return;
    }
    Bits bits;
    memcpy(&bits, block, sizeof bits);
    uint32_t number = (uint32_t)__builtin_ctz(block[0]);
    const Bc7Mode *mode = &bc7_modes[number];
    take(&bits, number + 1);
    const char *letters = partition(mode->subsets, take(&bits, mode->partition));
    uint32_t rotation = take(&bits, mode->rotation), selection = take(&bits, mode->index_selection);
    uint64_t endpoints[MAX_ENDPOINTS] = {0};
    int32_t weights[2][VRS_BLOCK_TEXELS];
    take_bc7_endpoints(&bits, mode, endpoints);
    take_weights(&bits, letters, mode->index, weights[0]);
    if (mode->second_index)
        take_weights(&bits, letters, mode->second_index, weights[1]);

    const int32_t *color_weights = weights[selection], *alpha_weights = weights[mode->second_index && !selection];
    uint32_t alpha_place = (rotation + 3) % 4;
    for (int n = 0; n < VRS_BLOCK_TEXELS; n++, texels += 4) {
        const uint64_t *ends = &endpoints[first_endpoint(letters[n])], color = interpolate_all(ends, color_weights[n]);
        texels[0] = (uint8_t)color;
        texels[1] = (uint8_t)(color >> 16);
        texels[2] = (uint8_t)(color >> 32);
        texels[3] = (uint8_t)(color >> 48);
        if (mode->second_index) {
            texels[3] = texels[alpha_place];
            texels[alpha_place] = (uint8_t)(interpolate_all(ends, alpha_weights[n]) >> 48);
        }
    }
}

/* ---- BC6H ---- */

/* Consecutive bits of the block, which become bits `first` to `last` of an endpoint's component: a few count down. */
typedef struct Run {
    uint8_t component; /* counts from 1, so that zero ends the list */
    uint8_t endpoint, first, last;
} Run;

typedef struct Bc6hMode {
    uint8_t number, endpoint_bits;
    uint8_t delta_bits[3]; /* zero if the other endpoints are not relative to the first */
    Run runs[24];
} Bc6hMode;

// clang-format off
#define R(endpoint, first, last) {1, endpoint, first, last}
#define G(endpoint, first, last) {2, endpoint, first, last}
#define B(endpoint, first, last) {3, endpoint, first, last}

static const Bc6hMode bc6h_modes[] = {
    {0, 10, {5, 5, 5},
     {G(2,4,4), B(2,4,4), B(3,4,4), R(0,0,9), G(0,0,9), B(0,0,9), R(1,0,4), G(3,4,4), G(2,0,3), G(1,0,4),
      B(3,0,0), G(3,0,3), B(1,0,4), B(3,1,1), B(2,0,3), R(2,0,4), B(3,2,2), R(3,0,4), B(3,3,3)}},
    {1, 7, {6, 6, 6},
     {G(2,5,5), G(3,4,4), G(3,5,5), R(0,0,6), B(3,0,0), B(3,1,1), B(2,4,4), G(0,0,6), B(2,5,5), B(3,2,2),
      G(2,4,4), B(0,0,6), B(3,3,3), B(3,5,5), B(3,4,4), R(1,0,5), G(2,0,3), G(1,0,5), G(3,0,3), B(1,0,5),
      B(2,0,3), R(2,0,5), R(3,0,5)}},
    {2, 11, {5, 4, 4},
     {R(0,0,9), G(0,0,9), B(0,0,9), R(1,0,4), R(0,10,10), G(2,0,3), G(1,0,3), G(0,10,10), B(3,0,0), G(3,0,3),
      B(1,0,3), B(0,10,10), B(3,1,1), B(2,0,3), R(2,0,4), B(3,2,2), R(3,0,4), B(3,3,3)}},
    {6, 11, {4, 5, 4},
     {R(0,0,9), G(0,0,9), B(0,0,9), R(1,0,3), R(0,10,10), G(3,4,4), G(2,0,3), G(1,0,4), G(0,10,10), G(3,0,3),
      B(1,0,3), B(0,10,10), B(3,1,1), B(2,0,3), R(2,0,3), B(3,0,0), B(3,2,2), R(3,0,3), G(2,4,4), B(3,3,3)}},
    {10, 11, {4, 4, 5},
     {R(0,0,9), G(0,0,9), B(0,0,9), R(1,0,3), R(0,10,10), B(2,4,4), G(2,0,3), G(1,0,3), G(0,10,10), B(3,0,0),
      G(3,0,3), B(1,0,4), B(0,10,10), B(2,0,3), R(2,0,3), B(3,1,1), B(3,2,2), R(3,0,3), B(3,4,4), B(3,3,3)}},
    {14, 9, {5, 5, 5},
     {R(0,0,8), B(2,4,4), G(0,0,8), G(2,4,4), B(0,0,8), B(3,4,4), R(1,0,4), G(3,4,4), G(2,0,3), G(1,0,4),
      B(3,0,0), G(3,0,3), B(1,0,4), B(3,1,1), B(2,0,3), R(2,0,4), B(3,2,2), R(3,0,4), B(3,3,3)}},
    {18, 8, {6, 5, 5},
     {R(0,0,7), G(3,4,4), B(2,4,4), G(0,0,7), B(3,2,2), G(2,4,4), B(0,0,7), B(3,3,3), B(3,4,4), R(1,0,5),
      G(2,0,3), G(1,0,4), B(3,0,0), G(3,0,3), B(1,0,4), B(3,1,1), B(2,0,3), R(2,0,5), R(3,0,5)}},
    {22, 8, {5, 6, 5},
     {R(0,0,7), B(3,0,0), B(2,4,4), G(0,0,7), G(2,5,5), G(2,4,4), B(0,0,7), G(3,5,5), B(3,4,4), R(1,0,4),
      G(3,4,4), G(2,0,3), G(1,0,5), G(3,0,3), B(1,0,4), B(3,1,1), B(2,0,3), R(2,0,4), B(3,2,2), R(3,0,4),
      B(3,3,3)}},
    {26, 8, {5, 5, 6},
     {R(0,0,7), B(3,1,1), B(2,4,4), G(0,0,7), B(2,5,5), G(2,4,4), B(0,0,7), B(3,5,5), B(3,4,4), R(1,0,4),
      G(3,4,4), G(2,0,3), G(1,0,4), B(3,0,0), G(3,0,3), B(1,0,5), B(2,0,3), R(2,0,4), B(3,2,2), R(3,0,4),
      B(3,3,3)}},
    {30, 6, {0},
     {R(0,0,5), G(3,4,4), B(3,0,0), B(3,1,1), B(2,4,4), G(0,0,5), G(2,5,5), B(2,5,5), B(3,2,2), G(2,4,4),
      B(0,0,5), G(3,5,5), B(3,3,3), B(3,5,5), B(3,4,4), R(1,0,5), G(2,0,3), G(1,0,5), G(3,0,3), B(1,0,5),
      B(2,0,3), R(2,0,5), R(3,0,5)}},
    {3, 10, {0},
     {R(0,0,9), G(0,0,9), B(0,0,9), R(1,0,9), G(1,0,9), B(1,0,9)}},
    {7, 11, {9, 9, 9},
     {R(0,0,9), G(0,0,9), B(0,0,9), R(1,0,8), R(0,10,10), G(1,0,8), G(0,10,10), B(1,0,8), B(0,10,10)}},
    {11, 12, {8, 8, 8},
     {R(0,0,9), G(0,0,9), B(0,0,9), R(1,0,7), R(0,11,10), G(1,0,7), G(0,11,10), B(1,0,7), B(0,11,10)}},
    {15, 16, {4, 4, 4},
     {R(0,0,9), G(0,0,9), B(0,0,9), R(1,0,3), R(0,15,10), G(1,0,3), G(0,15,10), B(1,0,3), B(0,15,10)}},
};
// clang-format on

/* NULL for a reserved one. */
static const Bc6hMode *take_bc6h_mode(Bits *bits) {
    uint32_t number = take(bits, 2);
    if (number >= 2)
        number |= take(bits, 3) << 2;
    for (size_t n = 0; n < VRS_COUNT(bc6h_modes); n++)
        if (bc6h_modes[n].number == number)
            return &bc6h_modes[n];
    return NULL;
}

static void take_runs(Bits *bits, const Run *run, int32_t endpoints[4][3]) {
    for (; run->component; run++) {
        int32_t *value = &endpoints[run->endpoint][run->component - 1];
        if (run->first <= run->last)
            *value |= (int32_t)take(bits, run->last - run->first + 1u) << run->first;
        else
            for (int bit = run->first; bit >= run->last; bit--)
                *value |= (int32_t)take(bits, 1) << bit;
    }
}

static int32_t extend_sign(int32_t value, uint32_t bits) {
    return (int32_t)((uint32_t)value << (32 - bits)) >> (32 - bits);
}

/* To 16 bits, the sign included. */
static int32_t unquantize(int32_t value, uint32_t bits, bool is_signed) {
    if (is_signed)
        value = extend_sign(value, bits);
    if (bits == 16 || value == 0)
        return value;
    bool saturated = abs(value) >= (1 << (bits - is_signed)) - 1;
    int32_t magnitude = saturated ? UINT16_MAX >> is_signed : ((abs(value) << 15) + 0x4000) >> (bits - 1);
    return value < 0 ? -magnitude : magnitude;
}

static void take_bc6h_endpoints(Bits *bits, const Bc6hMode *mode, bool is_signed, int32_t endpoints[4][3]) {
    take_runs(bits, mode->runs, endpoints);
    for (int c = 0; c < 3; c++) {
        for (int n = 1; mode->delta_bits[c] && n < 4; n++)
            endpoints[n][c] = (endpoints[0][c] + extend_sign(endpoints[n][c], mode->delta_bits[c])) &
                              ((1 << mode->endpoint_bits) - 1);
        for (int n = 0; n < 4; n++)
            endpoints[n][c] = unquantize(endpoints[n][c], mode->endpoint_bits, is_signed);
    }
}

/* Maps the range of 16 bits onto the codes of finite half floats. */
static uint16_t half_code(int32_t value, bool is_signed) {
    return (uint16_t)(abs(value) * 31 >> (is_signed ? 5 : 6) | (value < 0 ? 0x8000 : 0));
}

static void decode_bc6h(const uint8_t *block, bool is_signed, uint8_t *texels) {
    uint16_t halves[VRS_BLOCK_TEXELS][3] = {0};
    Bits bits;
    memcpy(&bits, block, sizeof bits);
    const Bc6hMode *mode = take_bc6h_mode(&bits);
    if (mode) {
        int32_t endpoints[4][3] = {0}, weights[VRS_BLOCK_TEXELS];
        take_bc6h_endpoints(&bits, mode, is_signed, endpoints);
        bool partitioned = mode->number % 4 != 3;
        const char *letters = partitioned ? partition(2, take(&bits, 5)) : partition(1, 0);
        take_weights(&bits, letters, partitioned ? 3 : 4, weights);
        for (int n = 0; n < VRS_BLOCK_TEXELS; n++) {
            int first = first_endpoint(letters[n]);
            for (int c = 0; c < 3; c++)
                halves[n][c] =
                    half_code(interpolate(endpoints[first][c], endpoints[first + 1][c], weights[n]), is_signed);
        }
    }
    memcpy(texels, halves, sizeof halves);
}

void vrs_decode_bc6h(const uint8_t *block, uint8_t *texels) {
    decode_bc6h(block, false, texels);
}

void vrs_decode_bc6h_signed(const uint8_t *block, uint8_t *texels) {
    decode_bc6h(block, true, texels);
}
