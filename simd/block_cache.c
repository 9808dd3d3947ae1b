#include "simd/block_cache.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_key_t key;
static bool has_key;

static void create_key(void) {
    has_key = pthread_key_create(&key, free) == 0;
}

VrsDecodedBlock *vrs_block_cache(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (!has_key)
        return NULL;
    VrsDecodedBlock *entries = pthread_getspecific(key);
    if (entries)
        return entries;
    entries = calloc(1 << VRS_BLOCK_CACHE_BITS, sizeof *entries);
    if (pthread_setspecific(key, entries) == 0)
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
