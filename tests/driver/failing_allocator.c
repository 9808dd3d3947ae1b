#include "failing_allocator.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static atomic_long remaining = -1, live;

void allocator_fail_after(long successes) {
    remaining = successes;
}

bool allocator_has_failed(void) {
    return remaining < 0;
}

long allocator_live_count(void) {
    return live;
}

static bool fails(void) {
    return remaining-- == 0;
}

static void *counted(void *memory) {
    live += memory != NULL;
    return memory;
}

/* Declares real_NAME and wrap_NAME under the symbols that --wrap uses. */
#define WRAP(name) __typeof__(name) real_##name __asm__("__real_" #name), wrap_##name __asm__("__wrap_" #name)

WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(aligned_alloc);
WRAP(strdup);
WRAP(free);
WRAP(mmap);
WRAP(munmap);
WRAP(pthread_create);

void *wrap_malloc(size_t size) {
    return fails() ? NULL : counted(real_malloc(size));
}

void *wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : counted(real_calloc(count, size));
}

void *wrap_realloc(void *memory, size_t size) {
    return !memory ? wrap_malloc(size) : fails() ? NULL : real_realloc(memory, size);
}

void *wrap_aligned_alloc(size_t alignment, size_t size) {
    return fails() ? NULL : counted(real_aligned_alloc(alignment, size));
}

char *wrap_strdup(const char *text) {
    return fails() ? NULL : counted(real_strdup(text));
}

void wrap_free(void *memory) {
    live -= memory != NULL;
    real_free(memory);
}

void *wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    return fails() ? MAP_FAILED : counted(real_mmap(address, size, protection, flags, file, offset));
}

int wrap_munmap(void *address, size_t size) {
    live--;
    return real_munmap(address, size);
}

int wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    return fails() ? EAGAIN : real_pthread_create(thread, attributes, run, argument);
}
