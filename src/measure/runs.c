#include "measure/runs.h"

#include "base/array.h"
#include "base/error.h"
#include "base/util.h"
#include "measure/report.h"

#include <stdlib.h>

enum { HALF_FRACTION_BITS = 10, HALF_BIAS = 15, HALF_EXPONENT_MASK = 31 };

/* The whole part of a half float that is not negative. */
static uint32_t integer_of(uint16_t half) {
    const uint64_t one = 1 << HALF_FRACTION_BITS, mantissa = one | (half & (one - 1));
    return (uint32_t)(mantissa << (half >> HALF_FRACTION_BITS & HALF_EXPONENT_MASK) >>
                      (HALF_BIAS + HALF_FRACTION_BITS));
}

typedef struct Axis {
    uint32_t pixel, doubled; /* the latter is twice FragCoord, as the report keeps it */
    int reported;
} Axis;

/* A rate's fragment starts at a multiple of its size, so the lowest bit of twice its centre is that size. Under sample
 * shading FragCoord is a sample's position instead, and a density map's fragments may start anywhere: there, a position
 * that fits the reported size confirms it. */
static uint32_t shaded_side(Axis axis, bool has_density_map, bool may_be_sample, uint8_t *is_misplaced) {
    const int half_range = (VRS_REPORT_FIELD_MASK + 1) / 2;
    const int distance = (int)((axis.doubled - 2 * axis.pixel - 1 + half_range) & VRS_REPORT_FIELD_MASK) - half_range;
    if (may_be_sample && distance >= -axis.reported && distance < axis.reported)
        return axis.reported;
    if (has_density_map && abs(distance) < axis.reported && (distance + axis.reported) % 2)
        return axis.reported;
    const int side = 1 << __builtin_ctz(axis.doubled | VRS_MOST_MEASURED_SIDE);
    *is_misplaced |= abs(distance) >= side;
    return side;
}

static const uint16_t *texel_at(const VrsPicture *picture, VrsMeasuredRun place, uint32_t sample) {
    const size_t plane = (size_t)place.layer * picture->samples + sample;
    return (const uint16_t *)picture->texels + 4 * ((plane * picture->height + place.y) * picture->width + place.x);
}

/* Fills in a run of one pixel. Its draw stays 0 where nothing was drawn. False if the report names no draw. */
static bool decode(const VrsDrawnReport *report, uint32_t sample, VrsMeasuredRun *run) {
    const uint16_t *texel = texel_at(report->picture, *run, sample);
    const uint32_t command = integer_of(texel[0]) + integer_of(texel[1]) * VRS_REPORT_DRAW_BASE;
    if (command == 0 || command > report->draws->count)
        return command == 0;
    const uint32_t position = integer_of(texel[2]), rates = integer_of(texel[3]);
    const bool density = report->has_density_map;
    run->draw = report->draw_numbers[command - 1];
    run->reported = density ? rates : rates & VRS_REPORT_FIELD_MASK;
    run->primitive = density ? 0 : rates >> VRS_REPORT_FIELD_BITS;
    const VrsRate reported = vrs_reported_rate(run, density);
    const bool may_be_sample = (report->picture->samples > 1 || report->draws->items[command - 1].may_move_samples) &&
                               (density || reported.width * reported.height == 1);
    const Axis x = {run->x, position & VRS_REPORT_FIELD_MASK, reported.width};
    const Axis y = {run->y, position >> VRS_REPORT_FIELD_BITS, reported.height};
    const uint32_t width = shaded_side(x, density, may_be_sample, &run->is_misplaced);
    run->shaded = vrs_area_byte(width, shaded_side(y, density, may_be_sample, &run->is_misplaced));
    return true;
}

static bool add_pixel(VrsMeasurement *measurement, const VrsMeasuredRun *pixel) {
    VrsMeasuredRun *last = measurement->count ? &measurement->runs[measurement->count - 1] : NULL;
    if (last && vrs_runs_are_alike(last, pixel) && last->layer == pixel->layer && last->y == pixel->y &&
        last->x + last->length == pixel->x) {
        last->length++;
        return true;
    }
    if (!VRS_RESERVE(&measurement->runs, &measurement->capacity, measurement->count + 1))
        return false;
    measurement->runs[measurement->count++] = *pixel;
    return true;
}

/* A sample that says the same as the one before it adds nothing. */
static bool add_row(VrsMeasurement *measurement, const VrsDrawnReport *report, uint16_t y, uint16_t layer,
                    uint32_t sample, VrsError *error) {
    for (uint32_t i = 0; i < report->area.extent.width; i++) {
        VrsMeasuredRun pixel = {(uint16_t)(report->area.offset.x + i), y, layer, 1}, before = pixel;
        if (!decode(report, sample, &pixel))
            return vrs_fail(error, "the device's report at pixel %u,%u names no draw", pixel.x, y);
        if (!pixel.draw || (sample && decode(report, sample - 1, &before) && vrs_runs_are_alike(&pixel, &before)))
            continue;
        if (!add_pixel(measurement, &pixel))
            return vrs_fail_memory(error);
    }
    return true;
}

bool vrs_add_runs(VrsMeasurement *measurement, const VrsDrawnReport *report, VrsError *error) {
    const VkRect2D area = report->area;
    for (uint32_t layer = 0; layer < report->picture->layers; layer++) {
        if (report->view_mask && !(report->view_mask >> layer & 1))
            continue;
        for (uint32_t sample = 0; sample < report->picture->samples; sample++)
            for (uint32_t y = area.offset.y; y < area.offset.y + area.extent.height; y++)
                if (!add_row(measurement, report, (uint16_t)y, (uint16_t)layer, sample, error))
                    return false;
    }
    return true;
}
