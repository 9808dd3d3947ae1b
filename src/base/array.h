/* Arrays that grow. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Makes room for `count` items in the array that `*items` points to, which may be NULL. New room is zeroed.
 * If memory runs out, it returns false and changes nothing. */
#define VRS_RESERVE(items, capacity, count) vrs_reserve(items, capacity, count, sizeof **(items))
bool vrs_reserve(void *items, size_t *capacity, size_t count, size_t item_size);
