/* The JSON report, with one line for each pass. */
#include "base/json.h"
#include "base/text.h"
#include "diff/report.h"
#include "diff/verdict.h"

#include <stdlib.h>

/* JSON holds only UTF-8, which a path need not be. */
static json_t *any_string(const char *characters) {
    json_t *string = json_string(characters);
    VrsText text;
    if (string || !vrs_text_begin(&text, NULL))
        return string;
    vrs_write_plain(text.stream, characters);
    return vrs_json_take_text(vrs_text_finish(&text, NULL));
}

static json_t *explain_command(const VrsReportItem *item, const VrsWrongRegion *region) {
    VrsText text;
    if (!vrs_text_begin(&text, NULL))
        return NULL;
    vrs_write_explain_command(text.stream, vrs_write_plain, item, region);
    return vrs_json_take_text(vrs_text_finish(&text, NULL));
}

static json_t *target_json(const VrsTargetVerdict *target) {
    json_t *freedoms = json_object(), *json = json_object();
    vrs_json_put(&json, "name", any_string(target->name));
    vrs_json_put(&json, "units", json_string(vrs_target_units(target)));
    for (int i = 0; i < VRS_PIXEL_CLASS_LIMIT; i++)
        if (i < VRS_PIXEL_PRECISION || target->counts[i])
            vrs_json_put(i < VRS_PIXEL_PRECISION ? &json : &freedoms, vrs_pixel_class_name(i),
                         json_integer((json_int_t)target->counts[i]));
    vrs_json_put(&json, "allowed", json_integer((json_int_t)vrs_allowed_pixels(target)));
    vrs_json_put(&json, "freedoms", freedoms);
    return json;
}

static json_t *region_json(const VrsReportItem *item, const VrsWrongRegion *region) {
    const VkRect2D area = region->area;
    json_t *json =
        json_pack("{ss sI si si si si si s[ii]}", "cause", region->cause, "pixels", (json_int_t)region->pixels, "x",
                  area.offset.x, "y", area.offset.y, "width", area.extent.width, "height", area.extent.height, "layer",
                  region->layer, "worst", region->worst.x, region->worst.y);
    vrs_json_put(&json, "target", any_string(item->verdict->targets[region->target]->name));
    vrs_json_put(&json, "draw", json_integer(region->draw));
    vrs_json_put(&json, "label", region->label ? any_string(region->label) : json_null());
    vrs_json_put(&json, "message", any_string(region->message));
    vrs_json_put(&json, "explain", vrs_is_of_stores(item->verdict) ? json_null() : explain_command(item, region));
    return json;
}

static json_t *undefined_sources(const VrsReportItem *item) {
    const VrsSurvey *survey = &vrs_full_verdict(item->verdict)->survey;
    json_t *list = json_array();
    for (uint32_t i = 0; i < survey->source_count; i++) {
        const VrsOriginText *where = &survey->sources[i].where;
        const VrsWrongRegion region = vrs_source_region(item->verdict, i);
        json_t *json = json_pack("{sI ss?}", "draw", (json_int_t)survey->sources[i].origin.draw, "instruction",
                                 *where->instruction ? where->instruction : NULL);
        vrs_json_put(&json, "file", *where->file ? any_string(where->file) : json_null());
        vrs_json_put(&json, "line", where->line ? json_integer(where->line) : json_null());
        vrs_json_put(&json, "message", any_string(where->text));
        vrs_json_put(&json, "explain", explain_command(item, &region));
        vrs_json_append(&list, json);
    }
    return list;
}

static void put_judgement(json_t **json, const VrsReportItem *item) {
    const VrsVerdict *verdict = item->verdict;
    json_t *targets = json_array(), *regions = json_array();
    for (uint32_t i = 0; i < verdict->target_count; i++)
        vrs_json_append(&targets, target_json(verdict->targets[i]));
    for (uint32_t i = 0; i < verdict->region_count; i++)
        vrs_json_append(&regions, region_json(item, verdict->regions[i]));
    json_t *notes = json_array();
    for (uint32_t i = 0; i < vrs_full_verdict(verdict)->note_count; i++)
        vrs_json_append(&notes, any_string(vrs_full_verdict(verdict)->notes[i]));
    vrs_json_put(json, "notes", notes);
    vrs_json_put(json, "profile", any_string(verdict->profile));
    vrs_json_put(json, "wrongPixels", json_integer((json_int_t)verdict->wrong_pixels));
    vrs_json_put(json, "coarsePixels", json_integer((json_int_t)verdict->coarse_pixels));
    vrs_json_put(json, "revealingPixels", json_integer((json_int_t)verdict->revealing_pixels));
    vrs_json_put(json, "measuredPixels", json_integer((json_int_t)verdict->measured_pixels));
    vrs_json_put(json, "wrongRatePixels", json_integer((json_int_t)verdict->wrong_rate_pixels));
    vrs_json_put(json, "notMeasured", verdict->not_measured ? any_string(verdict->not_measured) : json_null());
    vrs_json_put(json, "surveyedPixels", json_integer((json_int_t)verdict->surveyed_pixels));
    vrs_json_put(json, "sharpPixels", json_integer((json_int_t)verdict->sharp_pixels));
    vrs_json_put(json, "hardlyJudged", json_boolean(vrs_is_hardly_judged(verdict)));
    vrs_json_put(json, "undefinedSources", undefined_sources(item));
    vrs_json_put(json, "targets", targets);
    vrs_json_put(json, "regions", regions);
}

static void write_begin(FILE *out, const VrsReportTotals *totals) {
    fprintf(out, "{\"passed\": %u, \"failed\": %u, \"notJudged\": %u, \"nothingToCompare\": %u, \"passes\": [\n",
            totals->outcomes[VRS_ITEM_PASSED], totals->outcomes[VRS_ITEM_FAILED], totals->outcomes[VRS_ITEM_NOT_JUDGED],
            totals->outcomes[VRS_ITEM_EMPTY]);
}

static bool write_item(FILE *out, const VrsReportItem *item) {
    json_t *json = json_object();
    vrs_json_put(&json, "file", any_string(item->path));
    if (item->verdict) {
        vrs_json_put(&json, "pass", json_integer(item->verdict->pass));
        vrs_json_put(&json, "name", any_string(item->verdict->name));
    }
    vrs_json_put(&json, "outcome", json_string(vrs_outcome_name(vrs_item_outcome(item))));
    if (vrs_item_outcome(item) == VRS_ITEM_NOT_JUDGED)
        vrs_json_put(&json, "declined", json_boolean(item->verdict && item->verdict->is_declined));
    if (item->problem)
        vrs_json_put(&json, "problem", any_string(item->problem));
    else
        put_judgement(&json, item);
    const bool ok = json && json_dumpf(json, out, 0) == 0;
    json_decref(json);
    return ok;
}

static void write_end(FILE *out, const VrsReportTotals *totals) {
    fputs("\n]}\n", out);
}

const VrsReportWriter vrs_json_writer = {
    .begin = write_begin, .item = write_item, .end = write_end, .separator = ",\n"};
