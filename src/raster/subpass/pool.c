#include "raster/subpass/pool.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The first slab is small, for programs that draw little. The others are huge pages, which fault in faster. */
enum { FIRST_SLAB_BYTES = 256 << 10, SLAB_BYTES = 2 << 20, HEADER_BYTES = 64 };

typedef struct VrsSlab {
    struct VrsSlab *next;
    size_t size;
} VrsSlab;

static VrsSlab *new_slab(size_t size) {
    VrsSlab *slab = aligned_alloc(size < SLAB_BYTES ? HEADER_BYTES : SLAB_BYTES, size);
    if (!slab)
        return NULL;
    if (size >= SLAB_BYTES)
        madvise(slab, size, MADV_HUGEPAGE);
    *slab = (VrsSlab){.size = size};
    return slab;
}

void *vrs_pool_grow(VrsPool *pool, size_t size, size_t alignment) {
    VrsSlab **link = pool->current ? &pool->current->next : &pool->first;
    const size_t needed = HEADER_BYTES + size + 1;
    if (!*link || (*link)->size < needed) {
        VrsSlab *slab = new_slab(!pool->current && needed <= FIRST_SLAB_BYTES ? FIRST_SLAB_BYTES
                                                                              : vrs_round_up(needed, SLAB_BYTES));
        if (!slab)
            return NULL;
        slab->next = *link ? (*link)->next : NULL;
        free(*link);
        *link = slab;
    }
    pool->earlier_bytes += pool->current ? pool->current->size : 0;
    pool->current = *link;
    pool->next = (uintptr_t)pool->current + HEADER_BYTES;
    pool->end = (uintptr_t)pool->current + pool->current->size;
    return vrs_pool_alloc(pool, size, alignment);
}

void *vrs_pool_copy(VrsPool *pool, const void *source, size_t size) {
    void *copy = vrs_pool_alloc(pool, size, _Alignof(max_align_t));
    return copy ? memcpy(copy, source, size) : NULL;
}

size_t vrs_pool_used(const VrsPool *pool) {
    return pool->earlier_bytes + (pool->next - (uintptr_t)pool->current);
}

void vrs_pool_reset(VrsPool *pool) {
    *pool = (VrsPool){.first = pool->first};
}

void vrs_pool_trim(VrsPool *pool, size_t bytes) {
    VrsSlab **link = &pool->first;
    for (size_t kept = 0; *link && kept < bytes; link = &(*link)->next)
        kept += (*link)->size;
    vrs_pool_free(&(VrsPool){.first = *link});
    *link = NULL;
    vrs_pool_reset(pool);
}

void vrs_pool_free(VrsPool *pool) {
    for (VrsSlab *slab = pool->first, *next; slab; slab = next) {
        next = slab->next;
        free(slab);
    }
    *pool = (VrsPool){0};
}
