/* Wrong pixels, grouped into the regions that they form. */
#pragma once
#include "diff/comparison.h"

enum { VRS_MAX_REGIONS = 32, VRS_MESSAGE_SIZE = 400 };

typedef struct VrsRegion {
    VrsWrongRegion public; /* its message is still to be pointed to the one below */
    uint32_t label;        /* in VrsRegions.labels */
    uint32_t worst_cell, worst_bit;
    char message[VRS_MESSAGE_SIZE];
} VrsRegion;

typedef struct VrsRegions {
    uint64_t wrong_pixels;
    uint64_t *wrong;  /* a mask for each cell */
    uint32_t *labels; /* for each cell: the same in all of a region's, and 0 where nothing is wrong */
    VrsRegion largest[VRS_MAX_REGIONS];
    uint32_t count;
} VrsRegions;

/* `regions` starts as zero, and is finished even after a failure. */
bool vrs_regions_find(VrsRegions *regions, const VrsComparison *comparison);
void vrs_regions_finish(VrsRegions *regions);

/* Gives a region its cause and an empty message, to which the second function adds. */
void vrs_region_begin(VrsRegion *region, const char *cause);
__attribute__((format(printf, 2, 3))) void vrs_region_say(VrsRegion *region, const char *format, ...);
