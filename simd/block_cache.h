/* The compressed blocks that a thread has decoded lately. An entry is checked against the bytes of its block at each
 * use, so no write to an image has to tell the cache. */
#pragma once
#include "simd/sample.h"

#include <stddef.h>
#include <string.h>

enum { VRS_BLOCK_CACHE_BITS = 10 };

typedef struct VrsDecodedBlock {
    uint64_t ends[2];         /* the first and the last 8 bytes of the block */
    VrsBlockDecoder *decoder; /* NULL in an entry that is empty */
    uint8_t texels[];
} VrsDecodedBlock;

/* Blocks of more than 4x4 texels have entries of their own, so that the others stay close together. */
enum {
    VRS_SMALL_ENTRY_BYTES = sizeof(VrsDecodedBlock) + VRS_BLOCK_TEXELS * VRS_MAX_DECODED_TEXEL_BYTES,
    VRS_LARGE_ENTRY_BYTES = sizeof(VrsDecodedBlock) + VRS_MAX_DECODED_BLOCK_BYTES,
};

/* The calling thread's entries of one size, which last until it ends. NULL if there is no memory for them. */
uint8_t *vrs_block_cache(bool large);
void vrs_decode_into(VrsDecodedBlock *entry, VrsBlockDecoder *decoder, const uint8_t *block, size_t bytes);

static inline bool vrs_holds_block(const VrsDecodedBlock *entry, VrsBlockDecoder *decoder, const uint8_t *block,
                                   size_t bytes) {
    return memcmp(&entry->ends[0], block, 8) == 0 && memcmp(&entry->ends[1], block + bytes - 8, 8) == 0 &&
           entry->decoder == decoder;
}
