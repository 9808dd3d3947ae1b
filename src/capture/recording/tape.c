#include "capture/recording/tape.h"

#include <stdlib.h>

enum { FIRST_BLOCK_BYTES = 2048, LARGEST_SHARED_BLOCK_BYTES = 256 * 1024 };

/* A program may use one command buffer for a frame's draws and for small jobs in turn. */
enum { IDLE_REWINDS = 64 };

typedef struct VrsTapeBlock {
    struct VrsTapeBlock *next;
    size_t size;
    uint64_t last_use; /* the tape's count of rewinds then */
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
    tape->current->last_use = tape->rewinds;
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
    if (!tape->current)
        return;
    VrsTapeBlock **link = &tape->current->next;
    while (*link && tape->rewinds - (*link)->last_use < IDLE_REWINDS)
        link = &(*link)->next;
    free_from(link);
    *tape = (VrsTape){.first = tape->first, .rewinds = tape->rewinds + 1};
}

void vrs_tape_free(VrsTape *tape) {
    free_from(&tape->first);
    *tape = (VrsTape){0};
}
