/* The rates that a capture holds for a pass, found without drawing it. */
#pragma once
#include "scene/model.h"

#include <vrsref/driver.h>

/* Layers follow each other. Only the rate and `draw` of a record are set, and `draw` is 0 where there is no rate. */
typedef struct VrsRateGrid {
    VkExtent3D extent;
    VrsPixelRecord *records; /* the caller frees them; NULL where the capture does not hold this */
} VrsRateGrid;

/* What each texel of the pass's rate image or density map asks for, as stored before the pass. */
bool vrs_read_asked_rates(const VrsScene *scene, const VrsScenePass *pass, VrsRateGrid *grid, VrsError *error);

/* For each pixel, the rate that the device reported for the last draw that reached it. */
bool vrs_read_measured_rates(const VrsScene *scene, uint32_t pass, VrsRateGrid *grid, VrsError *error);

static inline size_t vrs_rate_grid_size(const VrsRateGrid *grid) {
    return (size_t)grid->extent.width * grid->extent.height * grid->extent.depth;
}
