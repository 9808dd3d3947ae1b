/* From a report that the device has drawn to runs of pixels. */
#pragma once
#include "measure/commands.h"
#include "measure/measurement.h"

typedef struct VrsDrawnReport {
    const VrsPicture *picture;
    VkRect2D area;
    uint32_t view_mask;
    bool has_density_map;
    const VrsReportedDraws *draws;
    const uint32_t *draw_numbers; /* for each of those */
} VrsDrawnReport;

bool vrs_add_runs(VrsMeasurement *measurement, const VrsDrawnReport *report, VrsError *error);
