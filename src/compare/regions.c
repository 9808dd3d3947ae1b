#include "compare/regions.h"

#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

enum { CELL = 8 };

typedef struct Search {
    const bool *changed;
    uint32_t width, height, columns, rows;
    bool *waiting; /* the cells with changes that no region has yet */
    uint32_t *stack;
} Search;

static VrsChangedRegion take_region(const Search *search, uint32_t start) {
    uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0, depth = 0;
    uint64_t pixels = 0;
    search->waiting[search->stack[depth++] = start] = false;
    while (depth) {
        const uint32_t cell = search->stack[--depth], column = cell % search->columns, row = cell / search->columns;
        for (uint32_t y = row * CELL; y < VRS_MIN((row + 1) * CELL, search->height); y++)
            for (uint32_t x = column * CELL; x < VRS_MIN((column + 1) * CELL, search->width); x++)
                if (search->changed[(size_t)y * search->width + x]) {
                    left = VRS_MIN(left, x);
                    right = VRS_MAX(right, x);
                    top = VRS_MIN(top, y);
                    bottom = VRS_MAX(bottom, y);
                    pixels++;
                }
        for (uint32_t y = row - (row > 0); y < VRS_MIN(row + 2, search->rows); y++)
            for (uint32_t x = column - (column > 0); x < VRS_MIN(column + 2, search->columns); x++)
                if (search->waiting[y * search->columns + x])
                    search->waiting[search->stack[depth++] = y * search->columns + x] = false;
    }
    return (VrsChangedRegion){left, top, right - left + 1, bottom - top + 1, pixels};
}

static void add_region(VrsChangedRegions *regions, VrsChangedRegion region) {
    regions->total++;
    regions->count = VRS_MIN(regions->total, VRS_MAX_CHANGED_REGIONS);
    for (VrsChangedRegion *kept = regions->largest; kept < regions->largest + regions->count; kept++)
        if (kept->pixels < region.pixels) {
            memmove(kept + 1, kept, (regions->largest + regions->count - 1 - kept) * sizeof *kept);
            *kept = region;
            return;
        }
}

bool vrs_find_changed_regions(const bool *changed, uint32_t width, uint32_t height, VrsChangedRegions *regions,
                              VrsError *error) {
    Search search = {changed, width, height, vrs_divide_up(width, CELL), vrs_divide_up(height, CELL)};
    const uint32_t cells = search.columns * search.rows;
    search.waiting = calloc(cells, sizeof *search.waiting);
    search.stack = calloc(cells, sizeof *search.stack);
    const bool ok = search.waiting && search.stack;
    *regions = (VrsChangedRegions){0};
    for (uint32_t y = 0; ok && y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            search.waiting[y / CELL * search.columns + x / CELL] |= changed[(size_t)y * width + x];
    for (uint32_t cell = 0; ok && cell < cells; cell++)
        if (search.waiting[cell])
            add_region(regions, take_region(&search, cell));
    free(search.stack);
    free(search.waiting);
    return ok || vrs_fail_memory(error);
}
