/* Memory that is handed out piece by piece and freed all at once. A zeroed VrsArena is empty. */
#pragma once
#include <stddef.h>

typedef struct VrsArena {
    struct VrsArenaBlock *newest;
} VrsArena;

/* Zeroed, and aligned for any type. Each function returns NULL only when memory runs out. */
void *vrs_arena_alloc(VrsArena *arena, size_t count, size_t size);
void *vrs_arena_copy(VrsArena *arena, const void *source, size_t size);
char *vrs_arena_string(VrsArena *arena, const char *text);

/* Leaves the arena empty and ready for use. */
void vrs_arena_free(VrsArena *arena);
