#include "raster/watch.h"

#include "base/environment.h"
#include "raster/trace.h"
#include "raster/trace_break.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void vrs_watch_init(VrsWatch *watch) {
    watch->prints_warnings = vrs_switched_on("VRSREF_CHECK");
    watch->break_variable = vrs_read_break_variable();
}

/* What is said of a whole pass has counts in it, which change from frame to frame; so its id alone marks a repeat. */
static void print_once(VrsWatch *watch, const VrsWarning *warning) {
    const char *key = warning->draw ? warning->cause : warning->id;
    const size_t used = strlen(watch->printed);
    if (strstr(watch->printed, key) || used + strlen(key) >= sizeof watch->printed)
        return;
    memcpy(watch->printed + used, key, strlen(key) + 1);
    char draw[VK_MAX_DESCRIPTION_SIZE] = "";
    if (warning->draw)
        snprintf(draw, sizeof draw, warning->label ? ", draw %u \"%.200s\"" : ", draw %u", warning->draw,
                 warning->label);
    fprintf(stderr, "vrsref: warning: pass %u%s: %s: %s. Cure: %s.\n", warning->pass, draw, warning->id, warning->cause,
            warning->cure);
}

static void deliver_warning(void *user, const VrsWarning *warning) {
    VrsWatch *watch = user;
    if (watch->trace && watch->trace->warning)
        watch->trace->warning(watch->trace->user, warning);
    if (watch->prints_warnings)
        print_once(watch, warning);
}

static uint64_t tiles_along(int32_t offset, uint32_t size) {
    return size ? ((uint64_t)offset + size - 1) / VRS_TILE_SIZE - (uint64_t)offset / VRS_TILE_SIZE + 1 : 0;
}

static uint64_t tiles_under(VkRect2D rect) {
    return tiles_along(rect.offset.x, rect.extent.width) * tiles_along(rect.offset.y, rect.extent.height);
}

bool vrs_watch_begin(VrsWatch *watch, const VrsPassInfo *pass) {
    const VrsTrace *trace = watch->trace = pass->controls.trace;
    watch->warner =
        (VrsWarner){pass, watch->prints_warnings || (trace && trace->warning) ? deliver_warning : NULL, watch};
    if (watch->warner.report)
        vrs_warn_about_pass(&watch->warner);

    const VkRect2D set = vrs_debugger_pixel();
    watch->broken = vrs_intersect_rects(set.extent.width ? set : watch->break_variable, pass->area);
    watch->traced = trace && trace->fragment ? vrs_intersect_rects(trace->area, pass->area) : (VkRect2D){0};
    const uint64_t layers = pass->view_mask ? (uint32_t)__builtin_popcount(pass->view_mask) : pass->layers;
    const uint64_t tiles = (tiles_under(watch->traced) + tiles_under(watch->broken)) * layers;
    watch->needs_one_thread = tiles > 1;
    watch->cell = tiles ? vrs_cell_trace_create() : NULL;
    return !tiles || watch->cell;
}

void vrs_watch_end(VrsWatch *watch) {
    free(watch->cell);
    watch->cell = NULL;
}

VrsCellSet vrs_watched_cells(const VrsWatch *watch, int32_t x, int32_t y) {
    VrsCellSet cells = 0;
    for (uint32_t cell = 0; watch->cell && cell < VRS_TILE_CELLS; cell++) {
        const VkRect2D rect = {{x + (int32_t)vrs_cell_x(cell), y + (int32_t)vrs_cell_y(cell)},
                               {VRS_CELL_SIZE, VRS_CELL_SIZE}};
        if (vrs_intersect_rects(rect, watch->traced).extent.width ||
            vrs_intersect_rects(rect, watch->broken).extent.width)
            cells |= (VrsCellSet)1 << cell;
    }
    return cells;
}

void vrs_watch_draws(const VrsWatch *watch, const VrsChunk *chunks, uint32_t count) {
    for (const VrsChunk *chunk = chunks, *end = chunks + count; watch->warner.report && chunk < end;) {
        const VrsJob *job = chunk->job;
        VrsValueSet values = 0;
        for (; chunk < end && chunk->job == job; chunk++)
            values |= chunk->primitive_rates;
        if (job->plan)
            vrs_warn_about_draw(&watch->warner,
                                &(VrsDrawFacts){job->number, job->draw.label, job->plan->state.pipeline_flags,
                                                job->plan->query, values});
    }
}
