/* Memory for recorded calls. Unlike an arena it is not zeroed, and it is used again after a rewind, which matters
 * because a program may record a hundred thousand calls in each frame. A zeroed VrsTape is empty. */
#pragma once
#include "base/assert.h"
#include "base/util.h"

#include <stddef.h>

typedef struct VrsTape {
    char *cursor;
    size_t room;
    struct VrsTapeBlock *first, *current;
} VrsTape;

void *vrs_tape_take_from_next_block(VrsTape *tape, size_t size);

/* Aligned for any Vulkan struct. `size` is not 0. NULL when memory runs out. */
static inline void *vrs_tape_take(VrsTape *tape, size_t size) {
    VRS_ASSERT(size);
    size = vrs_round_up(size, sizeof(uint64_t));
    if (size > tape->room)
        return vrs_tape_take_from_next_block(tape, size);
    tape->room -= size;
    tape->cursor += size;
    return tape->cursor - size;
}

/* Frees the blocks that were not needed since the rewind before. */
void vrs_tape_rewind(VrsTape *tape);
void vrs_tape_free(VrsTape *tape);
