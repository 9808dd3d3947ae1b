/* Memory for recorded calls. Unlike an arena it is not zeroed, and it is used again after a rewind, which matters
 * because a program may record a hundred thousand calls in each frame. A zeroed VrsTape is empty. */
#pragma once
#include "base/assert.h"
#include "base/util.h"

#include <stddef.h>

/* A frame's other work pushes the tape out of the cache, and a store that misses holds up the driver's own. */
enum { VRS_TAPE_LOOKAHEAD_BYTES = 1024, VRS_TAPE_LINE_BYTES = 64 };

typedef struct VrsTape {
    char *cursor, *end;
    struct VrsTapeBlock *first, *current;
    uint64_t rewinds;
} VrsTape;

/* What an item takes up, so that the next is aligned for any Vulkan struct. */
static inline size_t vrs_tape_size(size_t size) {
    return vrs_round_up(size, sizeof(uint64_t));
}

/* These three take a size that vrs_tape_size gave. */
static inline bool vrs_tape_has_room(const VrsTape *tape, size_t size) {
    return size <= (uintptr_t)tape->end - (uintptr_t)tape->cursor;
}

static inline void *vrs_tape_advance(VrsTape *tape, size_t size) {
    char *taken = tape->cursor;
    const uintptr_t ahead = (uintptr_t)taken + VRS_TAPE_LOOKAHEAD_BYTES;
    __builtin_prefetch((const void *)ahead, true);
    if (!__builtin_constant_p(size) || size > VRS_TAPE_LINE_BYTES)
        __builtin_prefetch((const void *)(ahead + VRS_TAPE_LINE_BYTES), true);
    tape->cursor += size;
    return taken;
}

void *vrs_tape_take_from_next_block(VrsTape *tape, size_t size);

/* `size` is not 0. NULL when memory runs out. */
static inline void *vrs_tape_take(VrsTape *tape, size_t size) {
    VRS_ASSERT(size);
    size = vrs_tape_size(size);
    return vrs_tape_has_room(tape, size) ? vrs_tape_advance(tape, size) : vrs_tape_take_from_next_block(tape, size);
}

/* Of the item that was taken last. */
static inline void vrs_tape_give_back(VrsTape *tape, void *item) {
    tape->cursor = item;
}

/* For going through the items, from a zeroed one. The caller adds the size of each item to `offset`. */
typedef struct VrsTapePlace {
    const struct VrsTapeBlock *block;
    size_t offset;
} VrsTapePlace;

/* The item at that place, or NULL after the last. */
const void *vrs_tape_item(const VrsTape *tape, VrsTapePlace *place);

/* Frees the blocks that have long not been needed. */
void vrs_tape_rewind(VrsTape *tape);
void vrs_tape_free(VrsTape *tape);
