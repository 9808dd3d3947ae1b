#include "diff/regions.h"

#include "base/error.h"
#include "base/util.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t wrong_in_plane(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane) {
    uint64_t wrong = 0;
    for (uint32_t y = 0; y < cell->height; y++) {
        const uint8_t *row = &plane->classes[vrs_cell_pixel(comparison, cell, y * VRS_CELL_SIZE)];
        for (uint32_t x = 0; x < cell->width; x++)
            wrong |= (uint64_t)(row[x] == VRS_PIXEL_WRONG) << (y * VRS_CELL_SIZE + x);
    }
    return wrong;
}

/* Grows from one cell through all that touch. `queue` has room for every cell. */
static VrsRegion flood(VrsRegions *regions, const VrsComparison *comparison, uint32_t start, uint32_t *queue) {
    VrsRegion region = {.label = start + 1, .worst_cell = start};
    uint32_t low[2] = {UINT32_MAX, UINT32_MAX}, high[2] = {0, 0}, length = 0;
    regions->labels[queue[length++] = start] = region.label;
    for (uint32_t head = 0; head < length; head++) {
        const uint32_t index = queue[head];
        const VrsCell cell = vrs_nth_cell(comparison, index);
        VRS_EACH_BIT(bit, regions->wrong[index]) {
            const uint32_t at[2] = {cell.x + bit % VRS_CELL_SIZE, cell.y + bit / VRS_CELL_SIZE};
            for (int axis = 0; axis < 2; axis++) {
                low[axis] = VRS_MIN(low[axis], at[axis]);
                high[axis] = VRS_MAX(high[axis], at[axis]);
            }
            region.public.pixels++;
        }
        if (__builtin_popcountll(regions->wrong[index]) > __builtin_popcountll(regions->wrong[region.worst_cell]))
            region.worst_cell = index;
        for (int i = 0; i < 9; i++) {
            const int64_t next = vrs_cell_neighbour(comparison, index, i % 3 - 1, i / 3 - 1);
            if (next >= 0 && regions->wrong[next] && !regions->labels[next])
                regions->labels[queue[length++] = next] = region.label;
        }
    }
    region.public.area = (VkRect2D){{low[0], low[1]}, {high[0] - low[0] + 1, high[1] - low[1] + 1}};
    return region;
}

static void keep_if_large(VrsRegions *regions, const VrsRegion *region) {
    uint32_t place = regions->count;
    while (place > 0 && regions->largest[place - 1].public.pixels < region->public.pixels)
        place--;
    if (place == VRS_MAX_REGIONS)
        return;
    regions->count = VRS_MIN(regions->count + 1, VRS_MAX_REGIONS);
    memmove(&regions->largest[place + 1], &regions->largest[place], (regions->count - 1 - place) * sizeof *region);
    regions->largest[place] = *region;
}

static void find_worst_pixel(VrsRegion *region, const VrsComparison *comparison) {
    const VrsCell cell = vrs_nth_cell(comparison, region->worst_cell);
    float worst = -1;
    for (uint32_t i = 0; i < comparison->plane_count; i++) {
        const VrsDiffPlane *plane = &comparison->planes[i];
        VRS_EACH_BIT(bit, wrong_in_plane(comparison, &cell, plane)) {
            /* Steps of depth are much finer than those of colour, and harder to see. */
            const float distance = plane->aspect == VK_IMAGE_ASPECT_COLOR_BIT
                                       ? vrs_pixel_distance(plane, plane->base, vrs_cell_pixel(comparison, &cell, bit))
                                       : 0;
            if (distance > worst) {
                worst = distance;
                region->worst_bit = bit;
                region->public.target = i;
            }
        }
    }
    region->public.worst =
        (VkOffset2D){cell.x + region->worst_bit % VRS_CELL_SIZE, cell.y + region->worst_bit / VRS_CELL_SIZE};
    region->public.layer = cell.layer;
}

bool vrs_regions_find(VrsRegions *regions, const VrsComparison *comparison) {
    regions->wrong = calloc(comparison->cells, sizeof *regions->wrong);
    regions->labels = calloc(comparison->cells, sizeof *regions->labels);
    uint32_t *queue = malloc(comparison->cells * sizeof *queue);
    if (!regions->wrong || !regions->labels || !queue) {
        free(queue);
        return vrs_fail_memory(comparison->error);
    }
    for (uint32_t i = 0; i < comparison->cells; i++) {
        const VrsCell cell = vrs_nth_cell(comparison, i);
        for (uint32_t plane = 0; plane < comparison->plane_count; plane++)
            regions->wrong[i] |= wrong_in_plane(comparison, &cell, &comparison->planes[plane]);
    }
    for (uint32_t i = 0; i < comparison->cells; i++)
        if (regions->wrong[i] && !regions->labels[i]) {
            const VrsRegion region = flood(regions, comparison, i, queue);
            regions->wrong_pixels += region.public.pixels;
            keep_if_large(regions, &region);
        }
    free(queue);
    for (uint32_t i = 0; i < regions->count; i++)
        find_worst_pixel(&regions->largest[i], comparison);
    return true;
}

void vrs_regions_finish(VrsRegions *regions) {
    free(regions->wrong);
    free(regions->labels);
}

void vrs_region_say(VrsRegion *region, const char *format, ...) {
    const size_t length = strlen(region->message);
    va_list args;
    va_start(args, format);
    vsnprintf(region->message + length, sizeof region->message - length, format, args);
    va_end(args);
}

void vrs_region_begin(VrsRegion *region, const char *cause) {
    region->public.cause = cause;
    region->message[0] = '\0';
}
