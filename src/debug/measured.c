#include "debug/measured.h"

#include "base/json.h"
#include "base/util.h"
#include "debug/text.h"
#include "measure/report.h"
#include "scene/model.h"

#include <stdlib.h>
#include <string.h>

bool vrs_find_measured(VrsMeasuredPixel *measured, const VrsScene *scene, uint32_t pass, VkOffset2D pixel,
                       uint32_t layer, VrsError *error) {
    VrsMeasurement all;
    *measured = (VrsMeasuredPixel){0};
    if (!scene->passes[pass].measured.runs)
        return true;
    if (!vrs_read_measurement(scene, pass, &all, error))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        const VrsMeasuredRun run = all.runs[i];
        if (run.layer == layer && run.y == pixel.y && (uint32_t)(pixel.x - run.x) < run.length)
            all.runs[count++] = run;
    }
    all.count = count;
    vrs_sort_runs(&all);
    *measured = (VrsMeasuredPixel){scene->device.name ? scene->device.name : "the device",
                                   scene->passes[pass].density_view != NULL, all.runs};
    for (size_t i = 0; i < count; i++)
        if (!measured->count || !vrs_runs_are_alike(&all.runs[i], &all.runs[measured->count - 1]))
            all.runs[measured->count++] = all.runs[i];
    return true;
}

static void print_rate(FILE *out, const VrsMeasuredRun *run, bool has_density_map) {
    fputs(vrs_rate_name(vrs_reported_rate(run, has_density_map)).text, out);
    if (run->is_misplaced)
        fputs(" (but FragCoord lay in another fragment)", out);
    else if (!vrs_is_shaded_as_reported(run, has_density_map))
        fprintf(out, " (but FragCoord shows %s)", vrs_rate_name(vrs_byte_area(run->shaded)).text);
}

void vrs_print_measured_beside(FILE *out, const VrsMeasuredPixel *measured, const VrsFragmentRecord *record) {
    const uint32_t primitive = record->query.has_primitive && !record->has_density ? record->query.primitive : 0;
    for (size_t i = 0; i < measured->count; i++) {
        const VrsMeasuredRun *run = &measured->fragments[i];
        if (run->draw != record->draw || run->primitive != VRS_MIN(primitive, VRS_REPORT_FIELD_MASK))
            continue;
        vrs_print_heading(out, "measured");
        print_rate(out, run, measured->has_density_map);
        const bool is_legal = record->has_density || record->decision.illegal ||
                              record->legal & vrs_rates_reported_as(&record->query, run);
        fputs(is_legal ? "\n" : ", which is not legal\n", out);
    }
}

void vrs_print_measured(FILE *out, const VrsMeasuredPixel *measured) {
    if (!measured->count)
        return;
    fputs("Measured on ", out);
    vrs_print_quoted(out, measured->device);
    for (size_t i = 0; i < measured->count; i++) {
        fprintf(out, "%s draw %u at ", i ? "," : ":", measured->fragments[i].draw);
        print_rate(out, &measured->fragments[i], measured->has_density_map);
    }
    fputs(".\n", out);
}

void vrs_append_measured(json_t **list, const VrsMeasuredPixel *measured, uint32_t pass) {
    for (size_t i = 0; i < measured->count; i++) {
        const VrsMeasuredRun *run = &measured->fragments[i];
        vrs_json_append(
            list, json_pack("{sI sI ss ss sb}", "pass", (json_int_t)pass, "draw", (json_int_t)run->draw, "reported",
                            vrs_rate_name(vrs_reported_rate(run, measured->has_density_map)).text, "shaded",
                            vrs_rate_name(vrs_byte_area(run->shaded)).text, "misplaced", run->is_misplaced));
    }
}
