/* How much of the work takes a vector path, and how much goes lane by lane. VRSREF_DUMP=lanes prints it at exit. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum VrsLaneWork {
    VRS_WORK_LOOKUPS, /* samples, gathers, fetches, and loads from storage images */
    VRS_WORK_IMAGE_STORES,
    VRS_WORK_LOADS, /* from buffers, and from shared and private memory */
    VRS_WORK_STORES,
    VRS_WORK_ATOMICS,
    VRS_WORK_SUBGROUPS,
    VRS_WORK_TRANSFERS, /* the texels of copies, blits, clears and resolves */
    VRS_WORK_KINDS
} VrsLaneWork;

typedef enum VrsLanePath { VRS_VECTOR_PATH, VRS_SCALAR_PATH, VRS_LANE_PATHS } VrsLanePath;

extern bool vrs_counts_lanes __attribute__((visibility("hidden")));
__attribute__((cold)) void vrs_add_lanes(VrsLaneWork work, VrsLanePath path, uint64_t count);

/* From any thread. `count` is evaluated only while lanes are counted. */
#define VRS_COUNT_LANES(work, path, count)                                                                             \
    (__builtin_expect(vrs_counts_lanes, false) ? vrs_add_lanes(work, path, count) : (void)0)

/* The same for a mask with a bit for each lane. */
#define VRS_COUNT_MASK(work, path, lanes) VRS_COUNT_LANES(work, path, (uint64_t)__builtin_popcountll(lanes))
