#include "capture/recording/tape.h"

#include <stdlib.h>

enum { FIRST_BLOCK_BYTES = 2048, LARGEST_SHARED_BLOCK_BYTES = 256 * 1024 };

typedef struct VrsTapeBlock {
    struct VrsTapeBlock *next;
    size_t size;
    _Alignas(uint64_t) char bytes[];
} VrsTapeBlock;

void *vrs_tape_take_from_next_block(VrsTape *tape, size_t size) {
    VrsTapeBlock **link = tape->current ? &tape->current->next : &tape->first;
    if (!*link || (*link)->size < size) {
        const size_t usual =
            tape->current ? VRS_MIN(2 * tape->current->size, LARGEST_SHARED_BLOCK_BYTES) : FIRST_BLOCK_BYTES;
        VrsTapeBlock *block = malloc(sizeof *block + VRS_MAX(size, usual));
        if (!block)
            return NULL;
        *block = (VrsTapeBlock){*link, VRS_MAX(size, usual)};
        *link = block;
    }
    tape->current = *link;
    tape->cursor = tape->current->bytes + size;
    tape->room = tape->current->size - size;
    return tape->current->bytes;
}

static void free_from(VrsTapeBlock **link) {
    while (*link) {
        VrsTapeBlock *block = *link;
        *link = block->next;
        free(block);
    }
}

void vrs_tape_rewind(VrsTape *tape) {
    if (tape->current)
        free_from(&tape->current->next);
    *tape = (VrsTape){.first = tape->first};
}

void vrs_tape_free(VrsTape *tape) {
    free_from(&tape->first);
    *tape = (VrsTape){0};
}
