#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool vrs_reserve(void *items, size_t *capacity, size_t count, size_t item_size) {
    if (count <= *capacity)
        return true;
    const size_t larger = count > 2 * *capacity ? count : 2 * *capacity;
    char **array = items, *moved = reallocarray(*array, larger, item_size);
    if (!moved)
        return false;
    memset(moved + *capacity * item_size, 0, (larger - *capacity) * item_size);
    *array = moved;
    *capacity = larger;
    return true;
}
