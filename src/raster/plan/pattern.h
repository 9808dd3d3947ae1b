/* Where a draw's samples lie. */
#pragma once
#include "pipeline/state.h"
#include "raster/subpass/pool.h"
#include "raster/subpass/sizes.h"
#include "simd/cover.h"

typedef struct VrsPattern {
    /* In sixteenths of a pixel, by the pixel's lane in its quad, sample and axis. */
    uint8_t locations[4][VRS_MAX_SAMPLES][2];
    int32_t lowest[2], highest[2]; /* of them on each axis, in subpixels */
    /* One per sample, by the size of the area that shares a set of samples. Only density maps need more than 1x1. */
    const VrsBlockPositions *samples[VRS_SIZE_CODES];
    const VrsBlockPositions *centers[VRS_SIZE_CODES]; /* with every sample at the centre, for conservative coverage */
} VrsPattern;

/* NULL when memory runs out. */
const VrsPattern *vrs_pattern_create(VrsPool *pool, const VrsMultisampleState *state, bool density);
