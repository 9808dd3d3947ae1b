#include "simd/block_cache.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_key_t keys[2];
static bool has_key[2];

static void create_keys(void) {
    for (int large = 0; large < 2; large++)
        has_key[large] = pthread_key_create(&keys[large], free) == 0;
}

uint8_t *vrs_block_cache(bool large) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_keys);
    if (!has_key[large])
        return NULL;
    uint8_t *entries = pthread_getspecific(keys[large]);
    if (entries)
        return entries;
    entries = calloc(1 << VRS_BLOCK_CACHE_BITS, large ? VRS_LARGE_ENTRY_BYTES : VRS_SMALL_ENTRY_BYTES);
    if (pthread_setspecific(keys[large], entries) == 0)
        return entries;
    free(entries);
    return NULL;
}

void vrs_decode_into(VrsDecodedBlock *entry, VrsBlockDecoder *decoder, const uint8_t *block, size_t bytes) {
    memcpy(&entry->ends[0], block, 8);
    memcpy(&entry->ends[1], block + bytes - 8, 8);
    entry->decoder = decoder;
    decoder(block, entry->texels);
}
