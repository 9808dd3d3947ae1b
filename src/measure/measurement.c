#include "measure/measurement.h"

#include "base/error.h"
#include "rate/rules.h"
#include "scene/model.h"

#include <stdlib.h>

_Static_assert(sizeof(VrsMeasuredRun) == VRS_MEASURED_RUN_BYTES, "a file holds these as they are");

/* 1x1, with any number of invocations. */
static const VrsRateSet per_pixel_rates =
    1 | (VRS_ALL_RATES & ~VRS_ALL_SIZES & ~(1u << VK_FRAGMENT_SHADING_RATE_NO_INVOCATIONS_NV));

bool vrs_is_shaded_as_reported(const VrsMeasuredRun *run, bool has_density_map) {
    const VrsRate reported = vrs_reported_rate(run, has_density_map);
    return !run->is_misplaced && run->shaded == vrs_area_byte(reported.width, reported.height);
}

/* Sample shading is no part of the fragment shading rate, so ShadingRateKHR need not show its invocations. */
VrsRateSet vrs_rates_reported_as(const VrsRateQuery *query, const VrsMeasuredRun *run) {
    const VrsRateSet possible = VRS_ALL_SIZES | (vrs_rate_inputs(query).enums ? per_pixel_rates : 0);
    const VrsRateSet reported = run->reported < VRS_RATE_CODE_COUNT ? possible & 1u << run->reported : 0;
    const bool shades_samples = (query->conditions | query->open_conditions) & VRS_SAMPLE_SHADING_CONDITIONS;
    return shades_samples && reported & per_pixel_rates ? per_pixel_rates : reported;
}

static uint64_t meaning_of(const VrsMeasuredRun *run) {
    return (uint64_t)run->draw << 32 | (uint32_t)run->reported << 24 | run->shaded << 16 | run->primitive << 8 |
           run->is_misplaced;
}

bool vrs_runs_are_alike(const VrsMeasuredRun *a, const VrsMeasuredRun *b) {
    return meaning_of(a) == meaning_of(b);
}

static int compare_runs(const void *a, const void *b) {
    return (meaning_of(a) > meaning_of(b)) - (meaning_of(a) < meaning_of(b));
}

void vrs_sort_runs(VrsMeasurement *measurement) {
    if (measurement->count)
        qsort(measurement->runs, measurement->count, sizeof *measurement->runs, compare_runs);
}

static bool lies_within(const VrsMeasuredRun *run, const VrsScenePass *pass) {
    const VkRect2D area = pass->render_area;
    return run->draw && run->length && run->layer < pass->layers && run->x >= area.offset.x &&
           run->y >= area.offset.y && (uint32_t)(run->x + run->length - area.offset.x) <= area.extent.width &&
           (uint32_t)(run->y - area.offset.y) < area.extent.height;
}

bool vrs_read_measurement(const VrsScene *scene, uint32_t pass, VrsMeasurement *measurement, VrsError *error) {
    const VrsSceneMeasurement *stored = &scene->passes[pass].measured;
    const size_t count = stored->runs->size / sizeof(VrsMeasuredRun);
    VrsMeasuredRun *runs = calloc(count + 1, sizeof *runs);
    bool is_read = runs ? vrs_scene_read_data(scene, stored->runs, runs, error) : vrs_fail_memory(error);
    for (size_t i = 0; runs && is_read && i < count; i++)
        is_read = lies_within(&runs[i], &scene->passes[pass]) ||
                  vrs_fail_in(error, stored->runs->place, "run %zu lies outside the pass, or names no draw", i);
    if (is_read)
        *measurement = (VrsMeasurement){runs, count, count};
    else
        free(runs);
    return is_read;
}
