#include "measure/measurement.h"

#include "base/error.h"

#include <stdlib.h>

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
        *measurement = (VrsMeasurement){runs, count, count, stored->plays};
    else
        free(runs);
    return is_read;
}
