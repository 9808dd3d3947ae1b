/* The packed texels of taps in a compressed texture. Each block that they name is brought into the thread's cache, and
 * the texels are then gathered from there. */
#include "simd/block_cache.h"
#include "simd/gather.h"
#include "simd/sample_taps.h"

VEC_INLINE const uint8_t *block_at(const VrsTexture *texture, uint32_t element) {
    return texture->data + (size_t)element * texture->element_bytes;
}

/* Fibonacci hashing of the block's address. */
VEC_INLINE vu slots_of(const VrsTexture *texture, vu elements) {
    return (elements + (uint32_t)((uintptr_t)texture->data / 8)) * 0x9e3779b1u >> (32 - VRS_BLOCK_CACHE_BITS);
}

/* Sets the slots, and gives the lanes whose block is not already that of the lane before or of an earlier tap. */
static VrsLaneMask find_slots(const VrsTexture *texture, const Taps *taps, uint32_t tap, VrsRow *slots) {
    const uint8_t *const own = (const uint8_t *)taps + offsetof(Taps, elements) + tap * sizeof(VrsRow);
    VrsLaneMask as_before = 0, as_earlier = 0;
    EACH_OF (n, taps->vectors) {
        const vi elements = vi_load(own + 4 * n);
        vi_store(&slots->u[n], (vi)slots_of(texture, (vu)elements));
        as_before |= lanes_of(vi_eq(elements, vi_load(own + 4 * n - 4)), n);
        if (tap)
            as_earlier |= lanes_of(vi_eq(elements, vi_load(&taps->elements[tap - 1].u[n])) |
                                       vi_eq(elements, vi_load(&taps->elements[tap / 3].u[n])),
                                   n);
    }
    return taps->lanes & ~(as_before & taps->lanes << 1) & ~as_earlier;
}

/* Leaves in `pending` the lanes whose slot another block of these taps has taken. */
VEC_INLINE void fill_slots(const VrsTexture *texture, size_t bytes, const Taps *taps, const VrsRow slots[SQUARE],
                           uint8_t *cache, size_t entry_bytes, VrsLaneMask pending[SQUARE]) {
    const uint8_t *const data = texture->data;
    VrsBlockDecoder *const decoder = texture->decode_block;
    uint64_t taken[(1 << VRS_BLOCK_CACHE_BITS) / 64];
    EACH_UNROLLED (k, (1 << VRS_BLOCK_CACHE_BITS) / 32 / VEC_WIDTH)
        vi_store((uint8_t *)taken + k * sizeof(vi), vi_splat(0));
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        VrsLaneMask crowded_out = 0;
        for (VrsLaneMask left = pending[tap]; left; left &= left - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctzll(left), slot = slots[tap].u[lane];
            const uint8_t *block = data + taps->elements[tap].u[lane] * bytes;
            VrsDecodedBlock *const entry = (VrsDecodedBlock *)(cache + slot * entry_bytes);
            if (__builtin_expect(!vrs_holds_block(entry, decoder, block, bytes), false)) {
                note_scalar_lanes(taps, left & -left);
                if (taken[slot / 64] >> slot % 64 & 1)
                    crowded_out |= left & -left;
                else
                    vrs_decode_into(entry, decoder, block, bytes);
            }
            taken[slot / 64] |= 1ull << slot % 64;
        }
        pending[tap] = crowded_out;
    }
}

VEC_INLINE void gather_texels_from(const uint8_t *cache, int32_t entry_bytes, uint32_t bytes, int count,
                                   VrsRow slots[SQUARE], Taps *taps) {
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        uint32_t *const offsets = slots[tap].u;
        EACH_OF (n, taps->vectors)
            vi_store(offsets + n,
                     vi_load(offsets + n) * entry_bytes + vi_load(&taps->in_block[tap].u[n]) * (int32_t)bytes);
        gather_rows(cache + offsetof(VrsDecodedBlock, texels), 1, count, &slots[tap], taps->vectors, taps->words[tap]);
    }
}

/* Decodes one block that has no slot, for all lanes that name it. */
static void load_alone(const VrsTexture *texture, uint32_t element, Taps *taps, VrsLaneMask pending[SQUARE]) {
    uint8_t texels[VRS_MAX_DECODED_BLOCK_BYTES]; /* a word may be read past the last texel */
    memset(texels, 0, (size_t)texture->block[0] * texture->block[1] * VRS_MAX_DECODED_TEXEL_BYTES);
    texture->decode_block(block_at(texture, element), texels);
    for (uint32_t tap = 0; tap < taps->count; tap++) {
        VrsLaneMask lanes = taps->lanes & lanes_that_match(&taps->elements[tap], -1, (int32_t)element);
        note_scalar_lanes(taps, lanes);
        for (pending[tap] &= ~lanes; lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctzll(lanes);
            for (int word = 0; word < 2; word++)
                memcpy(&taps->words[tap][word].u[lane],
                       texels + taps->in_block[tap].u[lane] * texture->layout.bytes + 4 * word, 4);
        }
    }
}

void load_blocks(const VrsTexture *texture, Taps *taps) {
    const bool large = vrs_has_large_blocks(texture);
    const int32_t entry_bytes = large ? VRS_LARGE_ENTRY_BYTES : VRS_SMALL_ENTRY_BYTES;
    uint8_t *const cache = vrs_block_cache(large);
    VrsRow slots[SQUARE];
    VrsLaneMask pending[SQUARE];
    for (uint32_t tap = 0; tap < taps->count; tap++)
        pending[tap] = find_slots(texture, taps, tap, &slots[tap]);
    if (cache) {
        if (texture->element_bytes == 8)
            fill_slots(texture, 8, taps, slots, cache, VRS_SMALL_ENTRY_BYTES, pending);
        else
            fill_slots(texture, 16, taps, slots, cache, entry_bytes, pending);
        if (texture->layout.bytes <= 4)
            gather_texels_from(cache, entry_bytes, texture->layout.bytes, 1, slots, taps);
        else
            gather_texels_from(cache, entry_bytes, texture->layout.bytes, 2, slots, taps);
    }
    for (uint32_t tap = 0; tap < taps->count; tap++)
        while (pending[tap])
            load_alone(texture, taps->elements[tap].u[__builtin_ctzll(pending[tap])], taps, pending);
}
