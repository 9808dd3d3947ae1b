/* From the elements of taps to their packed texels. Only the size of a texel matters here. */
#include "simd/block_cache.h"
#include "simd/gather.h"
#include "simd/sample_taps.h"
#include "simd/texel_fields.h"

/* `count` words of each texel, which may be more than it has. */
VEC_INLINE void load_singly(const uint8_t *data, size_t bytes, int count, Taps *taps) {
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        EACH_OF (n, taps->scattered) {
            vi words[VRS_TEXEL_WORDS];
            gather_words(data, bytes, &taps->elements[tap].u[n], count, words);
            EACH_UNROLLED (k, count)
                vi_store(&taps->words[tap][k].u[n], words[k]);
        }
    }
}

VEC_INLINE void load_pairs(const uint8_t *data, int bytes, Taps *taps) {
    const int count = (bytes + 3) / 4;
    EACH_OF (n, taps->vectors & ~taps->scattered) {
        EACH_UNROLLED (row, 2) {
            vi words[VRS_TEXEL_WORDS];
            gather_words(data, bytes, &taps->elements[2 * row].u[n], bytes < 4 ? 1 : 2 * count, words);
            if (bytes < 4)
                words[1] = words[0] >> 8 * bytes;
            EACH_UNROLLED (k, 2 * count)
                vi_store(&taps->words[2 * row + k / count][k % count].u[n], words[k]);
        }
    }
    load_singly(data, bytes, count, taps);
}

static void load_compressed(const VrsTexture *texture, Taps *taps) {
    VrsDecodedBlock spare = {0}, *const cache = vrs_block_cache();
    const uint8_t *const data = texture->data;
    const size_t block_bytes = texture->element_bytes, texel_bytes = texture->layout.bytes;
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        EACH_OF (n, taps->vectors) {
            for (uint64_t lane = n; lane < n + VEC_WIDTH; lane++) {
                const uint8_t *block = data + taps->elements[tap].u[lane] * block_bytes;
                VrsDecodedBlock *entry = cache ? &cache[vrs_block_slot(block)] : &spare;
                if (!vrs_holds_block(entry, texture->decode_block, block, block_bytes))
                    vrs_decode_into(entry, texture->decode_block, block, block_bytes);
                const uint8_t *texel = entry->texels + taps->in_block[tap].u[lane] * texel_bytes;
                memcpy(&taps->words[tap][0].u[lane], texel, 4);
                memcpy(&taps->words[tap][1].u[lane], texel + 4, 4);
            }
        }
    }
}

/* Nothing may be read past the end of a buffer. */
static void load_exactly(const VrsTexture *texture, Taps *taps) {
    VrsRow elements = {0};
    EACH_OF (n, taps->vectors)
        vi_store(&elements.u[n], vi_load(&taps->elements[0].u[n]));
    VRS_PER_ISA(vrs_texel_kernels).load(texture->data, texture->element_bytes, &elements, taps->words[0], VRS_LANES);
}

void load_taps(const VrsTexture *texture, Taps *taps) {
    const uint32_t bytes = texture->element_bytes;
    if (texture->decode_block) {
        load_compressed(texture, taps);
    } else if (!texture->dimensions && (bytes < 4 || bytes % 3 == 0)) {
        load_exactly(texture, taps);
    } else {
        switch (bytes) {
        case 1: load_pairs(texture->data, 1, taps); break;
        case 2: load_pairs(texture->data, 2, taps); break;
        case 4: load_pairs(texture->data, 4, taps); break;
        case 8: load_pairs(texture->data, 8, taps); break;
        default: load_singly(texture->data, bytes, VRS_TEXEL_WORDS, taps);
        }
    }
}

enum { HALVES_BYTES = 8 };

VEC_INLINE void load_planes_from(const uint8_t *data, const uint32_t *top, const uint32_t *bottom, uint64_t n,
                                 Taps *taps) {
    vh planes[PLANES];
    gather_planes(data, HALVES_BYTES, (const uint32_t *const[]){top, bottom}, planes);
    EACH_UNROLLED (k, PLANES)
        vi_store(&taps->words[k / 4][k % 4].u[n], (vi)planes[k]);
}

void load_planes(const VrsTexture *texture, Taps *taps) {
    static const uint32_t evens[] = {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30,
                                     32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62};
    const uint8_t *const data = texture->data;
    EACH_OF (n, taps->vectors & ~taps->scattered)
        load_planes_from(data, &taps->elements[0].u[n], &taps->elements[2].u[n], n, taps);
    EACH_OF (n, taps->scattered) {
        uint64_t pairs[2][VEC_WIDTH][2];
        EACH_UNROLLED (tap, SQUARE)
            EACH_UNROLLED (k, VEC_WIDTH)
                memcpy(&pairs[tap >> 1][k][tap & 1], data + (size_t)taps->elements[tap].u[n + k] * HALVES_BYTES,
                       HALVES_BYTES);
        load_planes_from((const uint8_t *)pairs, evens, evens + VEC_WIDTH, n, taps);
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
