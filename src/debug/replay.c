#include "debug/replay.h"

#include "base/array.h"
#include "base/assert.h"
#include "base/error.h"
#include "raster/choices.h"
#include "simd/tile.h"

#include <stdlib.h>
#include <string.h>
#include <vrsref/driver.h>

/* Bounds a report's memory. A real frame puts some hundreds on a pixel at most. */
enum { MOST_FRAGMENTS = 10000 };

static uint64_t cell_of_pixel(void *user, VkRect2D tile) {
    const VkOffset3D pixel = ((const VrsInspection *)user)->pixel;
    const bool holds = (uint32_t)(pixel.x - tile.offset.x) < tile.extent.width &&
                       (uint32_t)(pixel.y - tile.offset.y) < tile.extent.height;
    return (uint64_t)holds << vrs_cell_at(pixel.x % VRS_TILE_SIZE, pixel.y % VRS_TILE_SIZE);
}

/* ---- Records ---- */

typedef struct Collector {
    VrsFragmentList *list;
    uint32_t pass, layer;
    bool is_full, lacks_memory;
} Collector;

static const void *keep(Collector *c, const void *source, size_t size) {
    const void *copy = source && size ? vrs_arena_copy(&c->list->arena, source, size) : NULL;
    c->lacks_memory |= source && size && !copy;
    return copy;
}

static void collect(void *user, const VrsFragmentRecord *traced) {
    Collector *c = user;
    VrsFragmentList *list = c->list;
    VRS_ASSERT(traced->sample_count <= VRS_TRACE_MAX_SAMPLES);
    if (traced->layer != c->layer || (c->is_full |= list->count == MOST_FRAGMENTS) ||
        (c->lacks_memory |= !VRS_RESERVE(&list->records, &list->capacity, list->count + 1)))
        return;
    VrsFragmentRecord *record = &list->records[list->count++];
    *record = *traced;
    record->pass = c->pass; /* and not the queue's number */
    record->label = keep(c, traced->label, traced->label ? strlen(traced->label) + 1 : 0);
    record->inputs = keep(c, traced->inputs, traced->input_count * sizeof *traced->inputs);
    record->lookups = keep(c, traced->lookups, traced->lookup_count * sizeof *traced->lookups);
}

bool vrs_trace_pixel(VrsFragmentList *list, VrsPlayer *player, uint32_t pass, VkOffset3D pixel,
                     const VrsInspection *inspection, VrsError *error) {
    Collector collector = {list, pass, (uint32_t)pixel.z};
    const VrsTrace trace = {sizeof trace, {{pixel.x, pixel.y}, {1, 1}}, collect, .user = &collector};
    const VrsChoices choices = {
        .user = &(VrsInspection){.pixel = pixel}, .wants = cell_of_pixel, .inspection = inspection};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .trace = &trace,
                                      .choices = inspection ? &choices : NULL};
    if (!vrs_player_play(player, pass, &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = &controls), error))
        return false;
    if (collector.is_full)
        return vrs_fail(error, "more than %d fragments cover the pixel; choose one pass, or use a VrsTrace",
                        MOST_FRAGMENTS);
    return !collector.lacks_memory || vrs_fail_memory(error);
}

void vrs_free_fragments(VrsFragmentList *list) {
    free(list->records);
    vrs_arena_free(&list->arena);
    *list = (VrsFragmentList){0};
}

static uint32_t written_samples(const VrsFragmentRecord *record) {
    uint32_t samples = 0;
    for (uint32_t n = 0; n < record->sample_count; n++)
        samples |= (uint32_t)(record->samples[n].fate == VRS_FATE_WRITTEN) << n;
    return samples;
}

static bool replaces(const VrsFragmentRecord *later, const VrsFragmentRecord *earlier) {
    for (uint32_t n = 0; n < VRS_TRACE_MAX_COLORS; n++)
        if (earlier->targets[n].format && earlier->targets[n].outputs &&
            (!later->targets[n].outputs || later->targets[n].blends))
            return false;
    return later->subpass == earlier->subpass;
}

static uint32_t samples_left(const VrsFragmentList *list, size_t index, bool any_write_counts) {
    const VrsFragmentRecord *record = &list->records[index];
    uint32_t left = written_samples(record);
    for (const VrsFragmentRecord *later = record + 1;
         left && later < list->records + list->count && later->pass == record->pass; later++)
        left &= any_write_counts || replaces(later, record) ? ~written_samples(later) : ~0u;
    return left;
}

bool vrs_is_visible(const VrsFragmentList *list, size_t index) {
    return samples_left(list, index, true);
}

bool vrs_is_hidden(const VrsFragmentList *list, size_t index) {
    return !samples_left(list, index, false);
}

/* ---- One invocation ---- */

static bool is_up_to_draw(void *user, uint32_t draw, uint32_t traits, const char *label) {
    return draw <= ((const VrsInspection *)user)->draw;
}

bool vrs_inspect_fragment(VrsPlayer *player, const VrsFragmentRecord *record, VrsInspection inspection,
                          const struct VrsBoundsRequest *bounds, bool whole, VrsError *error) {
    inspection.draw = record->draw;
    inspection.primitive = record->primitive;
    inspection.pixel = (VkOffset3D){record->pixel.x, record->pixel.y, (int32_t)record->layer};
    while (inspection.sample + 1 < record->sample_count &&
           record->samples[inspection.sample].fate == VRS_FATE_NOT_COVERED)
        inspection.sample++;
    const VrsChoices choices = {&inspection, .draw = is_up_to_draw, .wants = whole ? NULL : cell_of_pixel,
                                .bounds = bounds, .inspection = &inspection};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .choices = &choices};
    return vrs_player_play(player, record->pass, &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = &controls), error);
}

/* At any location, as attachments may have been given others than their own. */
static bool has_output(const VrsShaderRun *run, uint32_t component, uint32_t bits) {
    const VrsInterface *interface = run->interface;
    for (const VrsVariable *output = interface->outputs; output < interface->outputs + interface->output_count;
         output++)
        if (output->slot < 4 * VRS_TRACE_MAX_COLORS && output->slot % 4 == component &&
            run->batch->rows[output->row].u[run->lane] == bits)
            return true;
    return false;
}

bool vrs_drew_record(const VrsShaderRun *run, const VrsFragmentRecord *record) {
    for (uint32_t n = 0; !record->discarded && n < 4 * VRS_TRACE_MAX_COLORS; n++) {
        const VrsTargetRecord *target = &record->targets[n / 4];
        if (target->outputs >> n % 4 & 1 && !has_output(run, n % 4, target->output.uint32[n % 4]))
            return false;
    }
    return (run->batch->discarded >> run->lane & 1) == record->discarded;
}
