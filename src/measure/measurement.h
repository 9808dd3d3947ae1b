/* The rates that a device gave the fragments of one pass. docs/scenes.md gives the same layout as a file. */
#pragma once
#include <vrsref/rate.h>
#include <vrsref/scene.h>

/* Pixels of one row, in each of which some sample was last covered by such a fragment in one of the plays. */
typedef struct VrsMeasuredRun {
    uint16_t x, y, layer, length;
    uint32_t draw;        /* from 1; of an indirect command's draws, the first stands for all */
    uint8_t reported;     /* ShadingRateKHR; under a density map, FragSizeEXT as an area */
    uint8_t shaded;       /* the area that FragCoord is the centre of */
    uint8_t primitive;    /* the primitive rate that the shaders wrote */
    uint8_t is_misplaced; /* the pixel lies outside that area */
} VrsMeasuredRun;

typedef struct VrsMeasurement {
    VrsMeasuredRun *runs; /* the owner frees them */
    size_t count, capacity;
} VrsMeasurement;

/* An area is a byte: its width less one in the high half, and its height less one in the low half. */
enum { VRS_MOST_MEASURED_SIDE = 16 };

static inline uint8_t vrs_area_byte(uint32_t width, uint32_t height) {
    return (uint8_t)((width - 1) * VRS_MOST_MEASURED_SIDE + height - 1);
}

static inline VrsRate vrs_byte_area(uint8_t byte) {
    return (VrsRate){byte / VRS_MOST_MEASURED_SIDE + 1, byte % VRS_MOST_MEASURED_SIDE + 1, 1};
}

/* No device has a side of 8 pixels, so the values from 11 up can only be the enums. */
static inline VrsRate vrs_reported_rate(const VrsMeasuredRun *run, bool has_density_map) {
    return has_density_map ? vrs_byte_area(run->reported) : vrs_rate_decode(run->reported, true);
}

/* Whether FragCoord bears out the rate that the device reported. */
bool vrs_is_shaded_as_reported(const VrsMeasuredRun *run, bool has_density_map);

/* The final rates that would be reported as this run is. Not for a density map. */
VrsRateSet vrs_rates_reported_as(const VrsRateQuery *query, const VrsMeasuredRun *run);

/* Whether two runs say the same, wherever they lie. */
bool vrs_runs_are_alike(const VrsMeasuredRun *a, const VrsMeasuredRun *b);

/* By draw, with those that are alike together. */
void vrs_sort_runs(VrsMeasurement *measurement);

/* Reads what a capture holds for a pass that has `measured.runs`. Every run lies within the pass's area and layers. */
bool vrs_read_measurement(const VrsScene *scene, uint32_t pass, VrsMeasurement *measurement, VrsError *error);
