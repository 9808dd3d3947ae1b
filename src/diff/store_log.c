#include "diff/store_log.h"

#include <search.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>

enum { PAGE_BYTES = 4096 };

typedef struct VrsLogPage {
    uint8_t *memory; /* first, so that a pointer to it serves as a key */
    struct VrsLogPage *next;
    uint8_t kinds[PAGE_BYTES], values[PAGE_BYTES];
} VrsLogPage;

static int compare_pages(const void *first, const void *second) {
    const uintptr_t a = (uintptr_t) * (uint8_t *const *)first, b = (uintptr_t) * (uint8_t *const *)second;
    return (a > b) - (a < b);
}

static VrsLogPage *find_page(VrsStoreLog *log, uint8_t *memory) {
    if (log->latest && log->latest->memory == memory)
        return log->latest;
    VrsLogPage *const *found = tfind(&memory, &log->pages, compare_pages);
    if (found)
        return log->latest = *found;
    VrsLogPage *page = calloc(1, sizeof *page);
    if (!page)
        return NULL;
    page->memory = memory;
    if (!tsearch(page, &log->pages, compare_pages)) {
        free(page);
        return NULL;
    }
    page->next = log->first;
    return log->first = log->latest = page;
}

static VrsStoreKind kind_of(const VrsShaderStore *store) {
    if (store->seen)
        return store->seen & VRS_SEEN_ATOMIC ? VRS_SCATTERED : VRS_UNORDERED;
    switch (store->op) {
    case SpvOpStore:
    case SpvOpAtomicExchange: return VRS_STORED;
    case SpvOpAtomicIAdd:
    case SpvOpAtomicISub: return VRS_ADDED;
    case SpvOpAtomicAnd: return VRS_ANDED;
    case SpvOpAtomicOr: return VRS_ORED;
    case SpvOpAtomicXor: return VRS_XORED;
    case SpvOpAtomicSMin: return VRS_SIGNED_MIN;
    case SpvOpAtomicUMin: return VRS_UNSIGNED_MIN;
    case SpvOpAtomicSMax: return VRS_SIGNED_MAX;
    case SpvOpAtomicUMax: return VRS_UNSIGNED_MAX;
    default: return VRS_UNORDERED;
    }
}

/* The result does not depend on the order in which the threads come. */
static void add_byte(VrsLogPage *page, size_t at, VrsStoreKind kind, uint8_t value) {
    const VrsStoreKind before = page->kinds[at];
    if (before == VRS_UNTOUCHED || kind == VRS_SCATTERED) {
        page->kinds[at] = kind;
        page->values[at] = value;
    } else if (before != VRS_SCATTERED && (before != kind || (kind == VRS_STORED && page->values[at] != value))) {
        page->kinds[at] = VRS_UNORDERED;
    }
}

void vrs_store_log_add(void *user, const VrsShaderStore *store) {
    VrsStoreLog *log = user;
    const VrsStoreKind kind = kind_of(store);
    pthread_mutex_lock(&log->lock);
    for (uint32_t i = 0; i < store->size && !log->out_of_memory; i++) {
        const size_t at = (uintptr_t)(store->address + i) % PAGE_BYTES;
        VrsLogPage *page = find_page(log, store->address + i - at);
        log->out_of_memory = !page;
        if (page) {
            log->touched_bytes += page->kinds[at] == VRS_UNTOUCHED;
            add_byte(page, at, kind, ((const uint8_t *)store->value)[i]);
        }
    }
    pthread_mutex_unlock(&log->lock);
}

void vrs_store_log_mark(const VrsStoreLog *log) {
    for (const VrsLogPage *page = log->first; page; page = page->next)
        for (size_t at = 0; at < PAGE_BYTES; at++)
            if (page->kinds[at] != VRS_UNTOUCHED)
                page->memory[at] ^= page->kinds[at];
}

void vrs_store_log_finish(VrsStoreLog *log) {
    while (log->first) {
        VrsLogPage *page = log->first;
        log->first = page->next;
        tdelete(page, &log->pages, compare_pages);
        free(page);
    }
    pthread_mutex_destroy(&log->lock);
}
