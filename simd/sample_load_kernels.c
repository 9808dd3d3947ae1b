/* From the elements of taps to their packed texels. Only the size of a texel matters here. */
#include "simd/gather.h"
#include "simd/sample_taps.h"
#include "simd/texel_fields.h"

/* A vector's texels that lie side by side. The compiler makes shuffles of these loops. */
VEC_INLINE void load_run(const uint8_t *first, int bytes, vi words[2]) {
    typedef uint16_t Short __attribute__((aligned(1)));
    typedef uint32_t Word __attribute__((aligned(1)));
    uint32_t run[2][VEC_WIDTH];
    if (bytes == 1 || bytes == 4) {
        words[0] = bytes == 1 ? vi_load_bytes(first) : vi_load(first);
        return;
    }
    for (int lane = 0; lane < VEC_WIDTH; lane++) {
        run[0][lane] = bytes == 2 ? ((const Short *)first)[lane] : ((const Word *)first)[2 * lane];
        run[1][lane] = bytes == 2 ? 0 : ((const Word *)first)[2 * lane + 1];
    }
    EACH_UNROLLED (k, 2)
        words[k] = vi_load(run[k]);
}

VEC_INLINE void load_points(const uint8_t *data, int bytes, Taps *taps) {
    const int count = (bytes + 3) / 4;
    EACH_OF (n, taps->scattered) {
        const uint32_t *elements = &taps->elements[0].u[n];
        const uint8_t *first = data + (size_t)*elements * bytes;
        vi words[2];
        prefetch_along_row(first);
        if (is_run(elements))
            load_run(first, bytes, words);
        else
            gather_words(data, bytes, elements, count, words);
        EACH_UNROLLED (k, count)
            vi_store(&taps->words[0][k].u[n], words[k]);
    }
}

VEC_INLINE void load_narrow(const uint8_t *data, int bytes, Vectors paired, Taps *taps) {
    const int count = (bytes + 3) / 4;
    if (taps->count == 1) {
        load_points(data, bytes, taps);
        return;
    }
    EACH_OF (n, paired) {
        prefetch_along_row(data + (size_t)taps->elements[2].u[n] * bytes);
        EACH_UNROLLED (row, 2) {
            vi words[VRS_TEXEL_WORDS];
            gather_words(data, bytes, &taps->elements[2 * row].u[n], bytes < 4 ? 1 : 2 * count, words);
            if (bytes < 4)
                words[1] = words[0] >> 8 * bytes;
            EACH_UNROLLED (k, 2 * count)
                vi_store(&taps->words[2 * row + k / count][k % count].u[n], words[k]);
        }
    }
    for (uint32_t tap = 0; taps->scattered && tap < SQUARE; tap++)
        gather_rows(data, bytes, count, &taps->elements[tap], taps->scattered, taps->words[tap]);
}

/* Texels of which one load cannot take a pair. */
static void load_wide(const uint8_t *data, size_t bytes, Vectors paired, Taps *taps) {
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        gather_rows(data, bytes, VRS_TEXEL_WORDS, &taps->elements[tap], taps->scattered, taps->words[tap]);
        gather_rows(data + tap % 2 * bytes, bytes, VRS_TEXEL_WORDS, &taps->elements[tap & 2], paired, taps->words[tap]);
    }
}

/* Nothing may be read past the end of a buffer. Loads the vectors that come near it, and leaves the others. */
static void load_near_end(const VrsTexture *texture, Taps *taps) {
    const uint32_t bytes = texture->element_bytes;
    const vi last_safe = vi_splat((int32_t)texture->size[0] - VRS_MAX_TEXEL_BYTES);
    EACH_OF (n, taps->vectors) {
        if (!vm_bits(vi_lt(last_safe, vi_load(&taps->elements[0].u[n]))))
            continue;
        for (uint64_t lane = n; lane < n + VEC_WIDTH; lane++) {
            uint32_t words[VRS_TEXEL_WORDS] = {0};
            memcpy(words, texture->data + (size_t)taps->elements[0].u[lane] * bytes, bytes);
            for (int k = 0; k < VRS_TEXEL_WORDS; k++)
                taps->words[0][k].u[lane] = words[k];
            note_scalar_lanes(taps, taps->lanes & 1ull << lane);
        }
        taps->scattered &= ~(1ull << n);
    }
}

void load_taps(const VrsTexture *texture, Taps *taps) {
    const uint32_t bytes = texture->element_bytes;
    if (texture->decode_block) {
        load_blocks(texture, taps);
        return;
    }
    const Vectors paired = taps->vectors & ~taps->scattered;
    if (!texture->dimensions && (bytes < 4 || bytes % 3 == 0))
        load_near_end(texture, taps);
    switch (bytes) {
    case 1: load_narrow(texture->data, 1, paired, taps); break;
    case 2: load_narrow(texture->data, 2, paired, taps); break;
    case 4: load_narrow(texture->data, 4, paired, taps); break;
    case 8: load_narrow(texture->data, 8, paired, taps); break;
    default: load_wide(texture->data, bytes, paired, taps);
    }
}

void read_tap(const VrsTexture *texture, const Taps *taps, uint32_t tap, const uint32_t border[4],
              VrsRow *const rgba[4]) {
    const VrsLaneMask outside = taps->outside[tap];
    decode_vectors(&texture->layout, taps->words[tap], rgba, taps->vectors);
    for (int c = 0; outside && c < 4; c++)
        if (rgba[c] && texture->layout.fields[c].coding != VRS_CODING_ABSENT)
            EACH_OF (n, vectors_of(outside))
                vi_store_masked(&rgba[c]->u[n], vm_from_bits(outside >> n), vi_splat((int32_t)border[c]));
}
