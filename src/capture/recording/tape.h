/* Memory for recorded calls. Unlike an arena it is not zeroed, and it is used again after a rewind, which matters
 * because a program may record a hundred thousand calls in each frame. A zeroed VrsTape is empty. */
#pragma once
#include "base/assert.h"
#include "base/util.h"

#include <stddef.h>

enum { VRS_TAPE_LOOKAHEAD_BYTES = 1024 };

typedef struct VrsTape {
    char *cursor;
    size_t room;
    struct VrsTapeBlock *first, *current;
    uint64_t rewinds;
} VrsTape;

void *vrs_tape_take_from_next_block(VrsTape *tape, size_t size);

/* Aligned for any Vulkan struct. `size` is not 0. NULL when memory runs out. */
__attribute__((always_inline)) static inline void *vrs_tape_take(VrsTape *tape, size_t size) {
    VRS_ASSERT(size);
    size = vrs_round_up(size, sizeof(uint64_t));
    if (__builtin_expect(size > tape->room, false))
        return vrs_tape_take_from_next_block(tape, size);
    char *taken = tape->cursor;
    /* A frame's other work has pushed the tape out of the cache. */
    __builtin_prefetch((const void *)((uintptr_t)taken + VRS_TAPE_LOOKAHEAD_BYTES), true);
    tape->room -= size;
    tape->cursor += size;
    return taken;
}

/* Frees the blocks that have long not been needed. */
void vrs_tape_rewind(VrsTape *tape);
void vrs_tape_free(VrsTape *tape);
