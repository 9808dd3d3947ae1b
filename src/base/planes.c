#include "base/planes.h"

#include "base/assert.h"
#include "base/util.h"

#include <string.h>

/* What is subtracted from each word. They commute, as the arithmetic wraps. */
enum { LEFT = 1, ABOVE = 2, SECOND = 4, ALL_DIFFERENCES = 7 };

/* Added to each difference, so that a small one of either sign changes only its lowest byte. In a word of three 10-bit
 * components, each of those changes one byte. */
#define BIAS 0x00882080u

enum { SAMPLE_RUN = 64, SAMPLE_RUNS = 64, SAMPLE_TRIES = 2048, BYTES_PER_SAMPLE_BYTE = 32 };

static const char MAGIC[4] = {'V', 'R', 'S', 'P'};

typedef struct Header {
    char magic[4];
    uint32_t width;
    uint8_t texel_bytes, word_bytes, differences, zero;
} Header;

_Static_assert(sizeof(Header) == VRS_PLANES_HEADER_BYTES, "the header has no padding");

/* Each caller passes a constant `word_bytes`, so that the loops are compiled for it. */
#define FOR_ONE_WORD_SIZE static inline __attribute__((always_inline))

FOR_ONE_WORD_SIZE uint32_t load(const uint8_t *bytes, size_t word_bytes) {
    uint32_t word = 0;
    memcpy(&word, bytes, word_bytes);
    return word;
}

static bool leans_on_second(const Header *header, size_t word) {
    return header->differences & SECOND && (word == 0 || word == 2);
}

/* What the words of one column are stored relative to, besides their left neighbours. */
typedef struct Bases {
    uint32_t above, second; /* all ones where it counts */
    ptrdiff_t to_above, to_second;
} Bases;

static Bases bases_of(const Header *header, size_t word, bool is_first_row) {
    const bool has_above = header->differences & ABOVE && !is_first_row, has_second = leans_on_second(header, word);
    return (Bases){-(uint32_t)has_above, -(uint32_t)has_second,
                   has_above ? -(ptrdiff_t)header->width * header->texel_bytes : 0,
                   has_second ? (1 - (ptrdiff_t)word) * header->word_bytes : 0};
}

FOR_ONE_WORD_SIZE uint32_t base_at(const uint8_t *at, Bases bases, size_t word_bytes) {
    const uint32_t above = load(at + bases.to_above, word_bytes) & bases.above;
    if (!bases.second)
        return above;
    at += bases.to_second;
    return above + load(at, word_bytes) - (load(at + bases.to_above, word_bytes) & bases.above);
}

FOR_ONE_WORD_SIZE void encode_words(const Header *header, const uint8_t *texels, size_t count, bool is_first_row,
                                    uint8_t *planes, size_t plane_bytes, size_t word_bytes) {
    const size_t texel_bytes = header->texel_bytes;
    const uint32_t keeps_left = header->differences & LEFT ? UINT32_MAX : 0;
    for (size_t word = 0; word < texel_bytes / word_bytes; word++, planes += word_bytes * plane_bytes) {
        const Bases bases = bases_of(header, word, is_first_row);
        const uint8_t *at = texels + word * word_bytes;
        uint32_t left = 0;
        for (size_t x = 0; x < count; x++, at += texel_bytes) {
            const uint32_t value = load(at, word_bytes) - base_at(at, bases, word_bytes), code = value - left + BIAS;
            left = value & keeps_left;
            for (size_t byte = 0; byte < word_bytes; byte++)
                planes[byte * plane_bytes + x] = (uint8_t)(code >> 8 * byte);
        }
    }
}

/* `count` texels of one row, of which the first is taken to have no left neighbour. */
static void encode_run(const Header *header, const uint8_t *texels, size_t count, bool is_first_row, uint8_t *planes,
                       size_t plane_bytes) {
    if (header->word_bytes == 1)
        encode_words(header, texels, count, is_first_row, planes, plane_bytes, 1);
    else if (header->word_bytes == 2)
        encode_words(header, texels, count, is_first_row, planes, plane_bytes, 2);
    else
        encode_words(header, texels, count, is_first_row, planes, plane_bytes, 4);
}

FOR_ONE_WORD_SIZE void decode_row(const Header *header, const uint8_t *planes, size_t plane_bytes, bool is_first_row,
                                  uint8_t *texels, size_t word_bytes) {
    const size_t texel_bytes = header->texel_bytes, width = header->width;
    const uint32_t keeps_left = header->differences & LEFT ? UINT32_MAX : 0;
    for (size_t i = 0; i < texel_bytes / word_bytes; i++) {
        /* The second word comes first, where others lean on it. */
        const size_t word = header->differences & SECOND && i < 2 ? 1 - i : i;
        const Bases bases = bases_of(header, word, is_first_row);
        const uint8_t *codes = planes + word * word_bytes * plane_bytes;
        uint8_t *at = texels + word * word_bytes;
        uint32_t left = 0;
        for (size_t x = 0; x < width; x++, at += texel_bytes) {
            uint32_t code = 0;
            for (size_t byte = 0; byte < word_bytes; byte++)
                code |= (uint32_t)codes[byte * plane_bytes + x] << 8 * byte;
            left = (left & keeps_left) + code - BIAS;
            const uint32_t value = left + (bases.above | bases.second ? base_at(at, bases, word_bytes) : 0);
            memcpy(at, &value, word_bytes);
        }
    }
}

static bool is_valid(const Header *header, size_t size) {
    const uint32_t word = header->word_bytes, texel = header->texel_bytes;
    return memcmp(header->magic, MAGIC, sizeof MAGIC) == 0 && (word == 1 || word == 2 || word == 4) && texel &&
           texel % word == 0 && header->width && size % ((uint64_t)header->width * texel) == 0 &&
           header->differences <= ALL_DIFFERENCES && (!(header->differences & SECOND) || texel >= 3 * word) &&
           !header->zero;
}

/* Runs of texels from all over the image. Flat ones are passed over, as they cost nothing in any variant. */
typedef struct Sample {
    size_t run, count;
    const uint8_t *starts[SAMPLE_RUNS];
} Sample;

static Sample take_sample(const uint8_t *texels, size_t size, VrsRows rows) {
    Sample sample = {VRS_MIN(rows.width, SAMPLE_RUN)};
    const size_t row_bytes = (size_t)rows.width * rows.texel_bytes, run_bytes = sample.run * rows.texel_bytes;
    const size_t across = rows.width / sample.run, places = (size / row_bytes - 1) * across;
    const size_t wanted = VRS_CLAMP(size / BYTES_PER_SAMPLE_BYTE / run_bytes, SAMPLE_RUNS / 8, SAMPLE_RUNS);
    for (uint32_t i = 0; i < VRS_MIN(places, SAMPLE_TRIES) && sample.count < wanted; i++) {
        /* Multiples of the golden ratio stay evenly spread however many are taken. */
        const size_t place = (uint64_t)(uint32_t)(i * 0x9e3779b9u) * places >> 32;
        const uint8_t *start = texels + (1 + place / across) * row_bytes + place % across * run_bytes;
        if (memcmp(start, start + rows.texel_bytes, run_bytes - rows.texel_bytes) != 0)
            sample.starts[sample.count++] = start;
    }
    return sample;
}

/* A float's bits are its logarithm, nearly, in units of 2^-23 and plus a constant. */
static int64_t rough_log2(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Grows with the sample's entropy, if each plane had a code of its own for single bytes. */
static int64_t cost_of(const Header *header, const Sample *sample) {
    uint16_t counts[VRS_PLANES_MAX_TEXEL_BYTES][256] = {0};
    for (size_t i = 0; i < sample->count; i++) {
        uint8_t planes[VRS_PLANES_MAX_TEXEL_BYTES][SAMPLE_RUN];
        encode_run(header, sample->starts[i], sample->run, false, (uint8_t *)planes, SAMPLE_RUN);
        for (size_t plane = 0; plane < header->texel_bytes; plane++)
            for (size_t x = 1; x < sample->run; x++)
                counts[plane][planes[plane][x]]++;
    }
    int64_t cost = 0;
    for (size_t plane = 0; plane < header->texel_bytes; plane++)
        for (size_t byte = 0; byte < 256; byte++)
            cost -= counts[plane][byte] * rough_log2(counts[plane][byte]);
    return cost;
}

static Header choose(const uint8_t *texels, size_t size, VrsRows rows) {
    const Sample sample = take_sample(texels, size, rows);
    Header header = {.width = rows.width, (uint8_t)rows.texel_bytes}, best = header;
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    int64_t least = INT64_MAX;
    for (header.word_bytes = sizeof(uint32_t); header.word_bytes; header.word_bytes /= 2)
        for (header.differences = 0; header.differences <= ALL_DIFFERENCES; header.differences++) {
            const int64_t cost = is_valid(&header, size) ? cost_of(&header, &sample) : INT64_MAX;
            if (cost < least) {
                least = cost;
                best = header;
            }
        }
    return best;
}

void vrs_encode_planes(const void *texels, size_t size, VrsRows rows, void *file) {
    VRS_ASSERT(rows.texel_bytes <= VRS_PLANES_MAX_TEXEL_BYTES && size);
    const Header header = choose(texels, size, rows);
    VRS_ASSERT(is_valid(&header, size));
    uint8_t *planes = mempcpy(file, &header, sizeof header);
    const size_t count = size / rows.texel_bytes;
    for (size_t first = 0; first < count; first += rows.width)
        encode_run(&header, (const uint8_t *)texels + first * rows.texel_bytes, rows.width, !first, planes + first,
                   count);
}

bool vrs_decode_planes(const void *file, size_t size, void *texels) {
    Header header;
    memcpy(&header, file, sizeof header);
    if (!is_valid(&header, size))
        return false;
    const size_t count = size / header.texel_bytes;
    for (size_t first = 0; first < count; first += header.width) {
        const uint8_t *planes = (const uint8_t *)file + sizeof header + first;
        uint8_t *row = (uint8_t *)texels + first * header.texel_bytes;
        if (header.word_bytes == 1)
            decode_row(&header, planes, count, !first, row, 1);
        else if (header.word_bytes == 2)
            decode_row(&header, planes, count, !first, row, 2);
        else
            decode_row(&header, planes, count, !first, row, 4);
    }
    return true;
}
