#include "capture/recording/tape.h"

#include <stdlib.h>

enum { FIRST_BLOCK_BYTES = 2048, LARGEST_SHARED_BLOCK_BYTES = 256 * 1024 };

/* A program may use one command buffer for a frame's draws and for small jobs in turn. */
enum { IDLE_REWINDS = 64 };

typedef struct VrsTapeBlock {
    struct VrsTapeBlock *next;
    size_t size;
    size_t used;       /* once the tape has gone on to the next */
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
    if (tape->current)
        tape->current->used = tape->cursor - tape->current->bytes;
    tape->current = *link;
    tape->current->last_use = tape->rewinds;
    tape->cursor = tape->current->bytes;
    tape->end = tape->cursor + tape->current->size;
    for (size_t at = 0; at < VRS_TAPE_LOOKAHEAD_BYTES; at += VRS_TAPE_LINE_BYTES)
        __builtin_prefetch(tape->cursor + at, true);
    return vrs_tape_advance(tape, size);
}

const void *vrs_tape_item(const VrsTape *tape, VrsTapePlace *place) {
    if (!tape->current)
        return NULL;
    if (!place->block)
        place->block = tape->first;
    while (place->block != tape->current && place->offset == place->block->used)
        *place = (VrsTapePlace){place->block->next};
    const char *item = place->block->bytes + place->offset;
    return item == tape->cursor ? NULL : item;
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
