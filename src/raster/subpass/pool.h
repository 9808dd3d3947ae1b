/* Memory for queued work: handed out by moving a pointer, given back all at once, and kept for the next time.
 * A zeroed VrsPool is empty. */
#pragma once
#include "base/assert.h"

#include <stddef.h>
#include <stdint.h>

typedef struct VrsPool {
    uintptr_t next, end;
    struct VrsSlab *first, *current;
    size_t earlier_bytes; /* of the slabs before the current one */
} VrsPool;

void *vrs_pool_grow(VrsPool *pool, size_t size, size_t alignment);

/* Not zeroed; NULL when memory runs out. `alignment` is a power of two, at most 64. */
static inline void *vrs_pool_alloc(VrsPool *pool, size_t size, size_t alignment) {
    VRS_ASSERT(alignment <= 64 && !(alignment & (alignment - 1)));
    uintptr_t start = (pool->next + alignment - 1) & ~(alignment - 1);
    if (start + size >= pool->end)
        return vrs_pool_grow(pool, size, alignment);
    pool->next = start + size;
    return (void *)start;
}

#define VRS_POOL_NEW(pool, Type, count) ((Type *)vrs_pool_alloc(pool, sizeof(Type) * (count), _Alignof(Type)))

void *vrs_pool_copy(VrsPool *pool, const void *source, size_t size);
size_t vrs_pool_used(const VrsPool *pool);
void vrs_pool_reset(VrsPool *pool);
/* Resets it, and frees what it holds beyond about `bytes`. */
void vrs_pool_trim(VrsPool *pool, size_t bytes);
void vrs_pool_free(VrsPool *pool);
