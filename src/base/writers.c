#include "base/writers.h"

#include "base/array.h"
#include "base/util.h"

#include <string.h>

/* The first item that ends after `at`. */
static size_t find(const VrsWriters *writers, uint64_t at) {
    size_t low = 0, high = writers->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (writers->items[middle].end <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool vrs_note_write(VrsWriters *writers, VrsWrite write) {
    if (write.first >= write.end)
        return true;
    if (!VRS_RESERVE(&writers->items, &writers->capacity, writers->count + 2))
        return false;
    VrsWrite *items = writers->items, pieces[3];
    const size_t first = find(writers, write.first);
    size_t end = first, count = 0;
    while (end < writers->count && items[end].first < write.end)
        end++;
    if (first < end && items[first].first < write.first)
        pieces[count++] = (VrsWrite){items[first].first, write.first, items[first].step};
    if (write.step != VRS_NO_STEP)
        pieces[count++] = write;
    if (first < end && items[end - 1].end > write.end)
        pieces[count++] = (VrsWrite){write.end, items[end - 1].end, items[end - 1].step};
    memmove(items + first + count, items + end, (writers->count - end) * sizeof *items);
    memcpy(items + first, pieces, count * sizeof *items);
    writers->count = writers->count - (end - first) + count;
    return true;
}

VrsWrite vrs_next_write(const VrsWriters *writers, uint64_t first, uint64_t end) {
    size_t i = find(writers, first);
    if (i == writers->count)
        return (VrsWrite){first, end, VRS_NO_STEP};
    const VrsWrite *items = writers->items;
    if (items[i].first > first)
        return (VrsWrite){first, VRS_MIN(items[i].first, end), VRS_NO_STEP};
    while (items[i].end < end && i + 1 < writers->count && items[i + 1].first == items[i].end &&
           items[i + 1].step == items[i].step)
        i++;
    return (VrsWrite){first, VRS_MIN(items[i].end, end), items[i].step};
}
