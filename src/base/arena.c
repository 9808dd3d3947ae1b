#include "base/arena.h"

#include "base/util.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 1024, LARGEST_SHARED_BLOCK_BYTES = 64 * 1024 };

typedef struct VrsArenaBlock {
    struct VrsArenaBlock *older;
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
} VrsArenaBlock;

static VrsArenaBlock *add_block(VrsArena *arena, size_t needed) {
    size_t capacity = FIRST_BLOCK_BYTES;
    if (arena->newest)
        capacity = VRS_MIN(arena->newest->capacity, LARGEST_SHARED_BLOCK_BYTES / 2) * 2;
    capacity = VRS_MAX(capacity, needed);
    VrsArenaBlock *block = calloc(1, sizeof *block + capacity);
    if (!block)
        return NULL;
    block->older = arena->newest;
    block->capacity = capacity;
    return arena->newest = block;
}

void *vrs_arena_alloc(VrsArena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    bytes = vrs_round_up(bytes, alignof(max_align_t));
    VrsArenaBlock *block = arena->newest;
    if (!block || block->capacity - block->used < bytes)
        block = add_block(arena, bytes);
    if (!block)
        return NULL;
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

void *vrs_arena_copy(VrsArena *arena, const void *source, size_t size) {
    void *copy = vrs_arena_alloc(arena, 1, size);
    return copy && size ? memcpy(copy, source, size) : copy;
}

char *vrs_arena_string(VrsArena *arena, const char *text) {
    return vrs_arena_copy(arena, text, strlen(text) + 1);
}

void vrs_arena_free(VrsArena *arena) {
    while (arena->newest) {
        VrsArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}
