/* Reports on fragments: one alone, or all that a scene puts on a pixel. */
#include "base/assert.h"
#include "base/error.h"
#include "base/json.h"
#include "base/options.h"
#include "debug/fragment.h"

#include "base/text.h"
#include "debug/text.h"
#include "debug/values.h"
#include "scene/model.h"

#include <stdlib.h>
#include <vrsref/driver.h>
#include <vrsref/explain.h>

/* Bounds the report's memory. A real frame puts some hundreds on a pixel at most. */
enum { MOST_FRAGMENTS = 10000 };

char *vrs_explain_fragment(const VrsFragmentRecord *record, VrsReportFormat format, VrsError *error) {
    if (format == VRS_REPORT_JSON)
        return vrs_json_finish(vrs_encode_fragment(record), error);
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    vrs_print_fragment(text.stream, record, &(VrsMeasuredPixel){0});
    return vrs_text_finish(&text, error);
}

typedef struct Explanation {
    const VrsExplainOptions *options;
    FILE *out;                                            /* for text */
    json_t *fragments, *skipped, *measured_list, *values; /* for JSON */
    uint32_t pass;
    const char *pass_name;     /* or NULL */
    VrsMeasuredPixel measured; /* in that pass */
    uint64_t count;
    uint64_t last_writers[VRS_TRACE_MAX_SAMPLES]; /* by sample, in this pass; fragments count from 1 */
} Explanation;

static void add_fragment(void *user, const VrsFragmentRecord *traced) {
    Explanation *e = user;
    if (traced->layer != e->options->layer || ++e->count > MOST_FRAGMENTS)
        return;
    VRS_ASSERT(traced->pixel.x == e->options->pixel.x && traced->pixel.y == e->options->pixel.y);
    VRS_ASSERT(traced->sample_count <= VRS_TRACE_MAX_SAMPLES);
    VrsFragmentRecord record = *traced;
    record.pass = e->pass; /* the scene's number, not the queue's */
    for (uint32_t i = 0; i < record.sample_count; i++)
        if (record.samples[i].fate == VRS_FATE_WRITTEN)
            e->last_writers[i] = e->count;
    if (e->out) {
        fprintf(e->out, "\nFragment %u: ", (uint32_t)e->count);
        vrs_print_fragment(e->out, &record, &e->measured);
        return;
    }
    json_t *json = vrs_encode_fragment(&record);
    vrs_json_put(&json, "visible", json_false());
    vrs_json_append(&e->fragments, json);
}

static bool is_last_writer(const Explanation *e, uint64_t fragment) {
    for (uint32_t i = 0; i < VRS_TRACE_MAX_SAMPLES; i++)
        if (e->last_writers[i] == fragment)
            return true;
    return false;
}

static void conclude_pass(Explanation *e, uint64_t first) {
    /* A fragment's number is its place in the list, from 1. */
    VRS_ASSERT(!e->fragments || json_array_size(e->fragments) == e->count);
    uint32_t visible = 0;
    if (e->out) {
        fputs("\nIn ", e->out);
        vrs_print_place(e->out, (VrsDrawPlace){e->pass, .pass_name = e->pass_name});
        fputs(", ", e->out);
    }
    for (uint64_t fragment = first; fragment <= e->count; fragment++) {
        if (!is_last_writer(e, fragment))
            continue;
        if (e->out)
            fprintf(e->out, "%s %u", visible++ ? " and" : "the pixel was last written by fragment", (uint32_t)fragment);
        else
            json_object_set_new(json_array_get(e->fragments, fragment - 1), "visible", json_true());
    }
    if (e->out)
        fputs(visible            ? ".\n"
              : first > e->count ? "no primitive covers the pixel.\n"
                                 : "no fragment wrote the pixel.\n",
              e->out);
}

static void note_skipped_pass(Explanation *e, const char *problem) {
    if (e->out) {
        fprintf(e->out, "\nPass %u", e->pass);
        vrs_print_name(e->out, e->pass_name);
        fputs(" was not captured: ", e->out);
        vrs_print_quoted(e->out, problem);
        fputc('\n', e->out);
    } else {
        vrs_json_append(&e->skipped, json_pack("{sIss?so}", "pass", (json_int_t)e->pass, "passName", e->pass_name,
                                               "problem", vrs_json_text(problem)));
    }
}

static bool trace_pass(Explanation *e, VrsPlayer *player, VrsError *error) {
    const VrsTrace trace = {sizeof trace, {e->options->pixel, {1, 1}}, add_fragment, .user = e};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .trace = &trace};
    const uint64_t first = e->count + 1;
    if (!vrs_player_play(player, e->pass, &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = &controls), error))
        return false;
    if (e->count > MOST_FRAGMENTS)
        return vrs_fail(error, "more than %d fragments cover the pixel; choose one pass, or use a VrsTrace",
                        MOST_FRAGMENTS);
    conclude_pass(e, first);
    return true;
}

static bool explain_pass(Explanation *e, VrsPlayer *player, const VrsScene *scene, VrsError *error) {
    const bool ok = vrs_find_measured(&e->measured, scene, e->pass, e->options->pixel, e->options->layer, error) &&
                    trace_pass(e, player, error);
    if (e->out)
        vrs_print_measured(e->out, &e->measured);
    else
        vrs_append_measured(&e->measured_list, &e->measured, e->pass);
    free(e->measured.fragments);
    return ok && vrs_explain_values(player, scene, e->pass, e->options, e->out, &e->values, error);
}

static bool has_pixel(VkExtent3D extent, const VrsExplainOptions *options) {
    return (uint32_t)options->pixel.x < extent.width && (uint32_t)options->pixel.y < extent.height &&
           options->layer < extent.depth;
}

static bool explain_passes(Explanation *e, VrsPlayer *player, const VrsScene *scene, VrsError *error) {
    const VrsExplainOptions *options = e->options;
    const uint32_t pass_count = vrs_scene_pass_count(scene);
    if (options->pass != VRS_ANY_PASS && options->pass >= pass_count)
        return vrs_fail(error, "there is no pass %u: the scene has passes 0 to %u", options->pass, pass_count - 1);
    VkExtent3D largest = {0};
    bool found = false;
    for (e->pass = 0; e->pass < pass_count; e->pass++) {
        if (options->pass != VRS_ANY_PASS && options->pass != e->pass)
            continue;
        e->pass_name = vrs_given_pass_name(scene, e->pass);
        const char *problem = vrs_scene_pass_problem(scene, e->pass);
        if (problem && (pass_count == 1 || options->pass == e->pass))
            return vrs_fail(error, "pass %u was not captured: %s", e->pass, problem);
        if (problem) {
            note_skipped_pass(e, problem);
            continue;
        }
        const VkExtent3D extent = vrs_scene_pass_extent(scene, e->pass);
        if (extent.width >= largest.width)
            largest = extent;
        if (has_pixel(extent, options) && !explain_pass(e, player, scene, error))
            return false;
        found |= has_pixel(extent, options);
    }
    return found || vrs_fail(error, "pixel %d,%d of layer %u is outside the frame of %ux%u pixels and %u layer%s",
                             options->pixel.x, options->pixel.y, options->layer, largest.width, largest.height,
                             largest.depth, largest.depth == 1 ? "" : "s");
}

static char *explain_as_json(VrsPlayer *player, const VrsScene *scene, const VrsExplainOptions *options,
                             VrsError *error) {
    Explanation e = {options, .fragments = json_array(), .skipped = json_array(), .measured_list = json_array(),
                     .values = json_array()};
    const bool explained = explain_passes(&e, player, scene, error);
    json_t *json =
        json_pack("{s[ii]sIsssoso}", "pixel", options->pixel.x, options->pixel.y, "layer", (json_int_t)options->layer,
                  "device", vrs_player_device_name(player), "fragments", e.fragments, "skippedPasses", e.skipped);
    vrs_json_put(&json, "measured", e.measured_list);
    vrs_json_put(&json, "values", e.values);
    if (explained)
        return vrs_json_finish(json, error);
    json_decref(json);
    return NULL;
}

static char *explain_as_text(VrsPlayer *player, const VrsScene *scene, const VrsExplainOptions *options,
                             VrsError *error) {
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    fprintf(text.stream, "Pixel %d,%d of layer %u, on %s\n", options->pixel.x, options->pixel.y, options->layer,
            vrs_player_device_name(player));
    if (explain_passes(&(Explanation){options, text.stream}, player, scene, error))
        return vrs_text_finish(&text, error);
    free(vrs_text_finish(&text, NULL));
    return NULL;
}

char *vrs_explain_pixel(VrsPlayer *player, const VrsScene *scene, const VrsExplainOptions *given, VrsError *error) {
    VrsExplainOptions options;
    if (!vrs_take_options(&options, sizeof options, given, error))
        return NULL;
    return (options.format == VRS_REPORT_JSON ? explain_as_json : explain_as_text)(player, scene, &options, error);
}

char *vrs_explain_measured(const VrsScene *scene, uint32_t pass, VkOffset2D pixel, uint32_t layer, VrsError *error) {
    VrsMeasuredPixel measured = {0};
    VrsText text;
    const bool ok = (pass < vrs_scene_pass_count(scene) || vrs_fail(error, "there is no pass %u", pass)) &&
                    vrs_find_measured(&measured, scene, pass, pixel, layer, error) && vrs_text_begin(&text, error);
    if (ok)
        vrs_print_measured(text.stream, &measured);
    free(measured.fragments);
    return ok ? vrs_text_finish(&text, error) : NULL;
}
