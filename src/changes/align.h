/* Pairing the items of two sequences, where some were added or removed. */
#pragma once
#include <stdint.h>

#define VRS_UNPAIRED UINT32_MAX

enum { VRS_NEW, VRS_OLD, VRS_SIDES };

typedef struct VrsMatch {
    uint32_t index[VRS_SIDES]; /* one may be VRS_UNPAIRED */
} VrsMatch;

/* Every item is in one match, in order. Items with equal keys are paired, and so are runs of one length between those.
 * The caller frees the list; NULL for a lack of memory. */
VrsMatch *vrs_align(uint64_t *const keys[VRS_SIDES], const uint32_t counts[VRS_SIDES], uint32_t *match_count);

static inline uint64_t vrs_mix_key(uint64_t key, uint64_t value) {
    return (key ^ value) * 0x9e3779b97f4a7c15u + (key >> 29);
}

/* `text` may be NULL. */
static inline uint64_t vrs_mix_text(uint64_t key, const char *text) {
    for (; text && *text; text++)
        key = vrs_mix_key(key, (uint8_t)*text);
    return key;
}
