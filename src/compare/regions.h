/* Changed pixels, grouped into the regions that they form. */
#pragma once
#include <vrsref/base.h>

enum { VRS_MAX_CHANGED_REGIONS = 32 };

typedef struct VrsChangedRegion {
    uint32_t x, y, width, height;
    uint64_t pixels;
} VrsChangedRegion;

typedef struct VrsChangedRegions {
    uint32_t total;
    uint32_t count; /* of the largest, which come first */
    VrsChangedRegion largest[VRS_MAX_CHANGED_REGIONS];
} VrsChangedRegions;

/* `changed` has a flag for each pixel. Pixels belong together if their cells of 8x8 touch. */
bool vrs_find_changed_regions(const bool *changed, uint32_t width, uint32_t height, VrsChangedRegions *regions,
                              VrsError *error);
