#include "raster/plan/pattern.h"

#include "base/sample_positions.h"
#include "base/util.h"

static uint8_t location_of(const VrsMultisampleState *state, uint32_t pixel, uint32_t sample, int axis) {
    const uint32_t width = VRS_CLAMP(state->grid.width, 1, VRS_SAMPLE_GRID_SIZE);
    const uint32_t height = VRS_CLAMP(state->grid.height, 1, VRS_SAMPLE_GRID_SIZE);
    const uint32_t in_grid = pixel % 2 % width + pixel / 2 % height * width;
    const VkSampleLocationEXT location = state->custom_locations ? state->locations[in_grid * state->samples + sample]
                                                                 : vrs_standard_sample_location(state->samples, sample);
    const float steps = (axis ? location.y : location.x) * VRS_SAMPLE_STEPS + 0.5f;
    return steps > 0 ? (uint8_t)VRS_MIN(steps, VRS_SAMPLE_STEPS - 1) : 0;
}

static const VrsBlockPositions *place(VrsPool *pool, const VrsPattern *pattern, uint32_t samples, uint32_t size,
                                      bool centered) {
    static const uint8_t center[2] = {VRS_SAMPLE_STEPS / 2, VRS_SAMPLE_STEPS / 2};
    const uint32_t width = vrs_size_width(size), height = vrs_size_height(size);
    VrsBlockPositions *positions = VRS_POOL_NEW(pool, VrsBlockPositions, samples);
    for (uint32_t sample = 0; positions && sample < samples; sample++)
        for (uint32_t lane = 0; lane < VRS_BLOCK_LANES; lane++) {
            const uint32_t x = vrs_lane_x(lane) / width, y = vrs_lane_y(lane) / height;
            const uint8_t *location = centered ? center : pattern->locations[x % 2 + y % 2 * 2][sample];
            positions[sample].x[lane] = (int32_t)((x * VRS_SAMPLE_STEPS + location[0]) * width);
            positions[sample].y[lane] = (int32_t)((y * VRS_SAMPLE_STEPS + location[1]) * height);
        }
    return positions;
}

const VrsPattern *vrs_pattern_create(VrsPool *pool, const VrsMultisampleState *state, bool density) {
    VrsPattern *pattern = VRS_POOL_NEW(pool, VrsPattern, 1);
    if (!pattern)
        return NULL;
    *pattern = (VrsPattern){.lowest = {VRS_SUBPIXELS, VRS_SUBPIXELS}};
    for (uint32_t pixel = 0; pixel < 4; pixel++)
        for (uint32_t sample = 0; sample < state->samples; sample++)
            for (int axis = 0; axis < 2; axis++) {
                const uint8_t steps = pattern->locations[pixel][sample][axis] = location_of(state, pixel, sample, axis);
                const int32_t subpixels = steps * (VRS_SUBPIXELS / VRS_SAMPLE_STEPS);
                pattern->lowest[axis] = VRS_MIN(pattern->lowest[axis], subpixels);
                pattern->highest[axis] = VRS_MAX(pattern->highest[axis], subpixels);
            }
    for (uint32_t size = 0; size < (density ? VRS_SIZE_CODES : 1); size++) {
        if (!vrs_is_size(size))
            continue;
        pattern->samples[size] = place(pool, pattern, state->samples, size, false);
        pattern->centers[size] = place(pool, pattern, state->samples, size, true);
        if (!pattern->samples[size] || !pattern->centers[size])
            return NULL;
    }
    return pattern;
}
