/* Each pair is written in every format as it comes, so that no picture has to be kept. */
#include "compare/report.h"

#include "base/error.h"
#include "base/util.h"
#include "compare/panes.h"
#include "report/html.h"
#include "report/junit.h"
#include "report/markup.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_PAIRS_IN_FULL = 12, MOST_REGIONS_IN_TEXT = 3 };
/* Once that part of the page is this large, further pairs have no pictures. */
enum { PASSED_PICTURES_LIMIT = 8 << 20, FAILED_PICTURES_LIMIT = 64 << 20 };
enum { CHANGED_COLOR = 0xff2d2d, MASKED_COLOR = 0x27476e };

static const char *const outcome_names[] = {"passed", "failed", "not-judged"};

bool vrs_pair_report_init(VrsPairReport *report, bool has_html, VrsError *error) {
    *report = (VrsPairReport){has_html, .pairs = json_array()};
    return vrs_text_begin(&report->lines[0], error) && vrs_text_begin(&report->lines[1], error) &&
           vrs_text_begin(&report->html[0], error) && vrs_text_begin(&report->html[1], error) &&
           vrs_text_begin(&report->junit, error);
}

void vrs_pair_report_finish(VrsPairReport *report) {
    VrsText *const texts[] = {&report->lines[0], &report->lines[1], &report->html[0], &report->html[1], &report->junit};
    for (size_t i = 0; i < VRS_COUNT(texts); i++)
        if (texts[i]->stream)
            free(vrs_text_finish(texts[i], NULL));
    json_decref(report->pairs);
}

void vrs_write_quality(FILE *out, double flip, double psnr) {
    fprintf(out, flip > 0 && flip < 0.0001 ? "FLIP %.1e" : "FLIP %.4f", flip);
    if (isfinite(psnr))
        fprintf(out, ", PSNR %.1f dB", psnr);
}

void vrs_put_quality(json_t **object, double flip, double psnr) {
    vrs_json_put(object, "psnr", isfinite(psnr) ? json_real(psnr) : json_null());
    vrs_json_put(object, "flip", json_real(flip));
}

static void write_name(FILE *out, VrsEscape *escape, const VrsPair *pair) {
    escape(out, pair->path);
    if (pair->part)
        fprintf(out, ", %s", pair->part);
}

static void write_difference(FILE *out, const VrsDifference *difference) {
    if (!difference->largest) {
        fprintf(out, "all %" PRIu64 " pixels are equal", difference->compared_pixels);
        return;
    }
    fprintf(out, "%" PRIu64 " of %" PRIu64 " pixels changed%s; the largest difference is %.3g/255; ",
            difference->changed_pixels, difference->compared_pixels, difference->alpha_changed ? ", alpha too" : "",
            difference->largest);
    vrs_write_quality(out, difference->flip, difference->psnr);
}

static void write_headline(FILE *out, VrsEscape *escape, const VrsPair *pair) {
    if (pair->message)
        escape(out, pair->message);
    else
        write_difference(out, pair->difference);
}

static void write_details(FILE *out, VrsEscape *escape, const char *details) {
    char *copy = details ? strdup(details) : NULL;
    for (char *rest = copy; rest && *rest; fputc('\n', out)) {
        fputs("  ", out);
        escape(out, strsep(&rest, "\n"));
    }
    free(copy);
}

static void write_lines(FILE *out, VrsEscape *escape, const VrsPair *pair) {
    fputs("  ", out);
    write_headline(out, escape, pair);
    fputc('\n', out);
    const VrsDifference *difference = pair->difference;
    if (difference && pair->message) {
        fputs("  ", out);
        write_difference(out, difference);
        fputc('\n', out);
    }
    for (uint32_t i = 0; difference && i < VRS_MIN(difference->regions.count, MOST_REGIONS_IN_TEXT); i++) {
        const VrsChangedRegion *region = &difference->regions.largest[i];
        fprintf(out, "    %" PRIu64 " within %ux%u at %u,%u\n", region->pixels, region->width, region->height,
                region->x, region->y);
    }
    if (difference && difference->regions.total > MOST_REGIONS_IN_TEXT)
        fprintf(out, "    and the rest in %u more\n", difference->regions.total - MOST_REGIONS_IN_TEXT);
    write_details(out, escape, pair->details);
}

static void add_text(FILE *out, const VrsPair *pair) {
    fputs((const char *[]){"PASSED ", "FAILED ", "NOT JUDGED "}[pair->outcome], out);
    write_name(out, vrs_write_plain, pair);
    fputc('\n', out);
    write_lines(out, vrs_write_plain, pair);
}

static void add_junit(FILE *out, const VrsPair *pair) {
    const char *element = (const char *[]){"system-out", "failure", "error"}[pair->outcome];
    fputs("  <testcase classname=\"", out);
    vrs_write_markup(out, pair->against);
    fputs("\" name=\"", out);
    write_name(out, vrs_write_markup, pair);
    fprintf(out, "\">\n    <%s", element);
    if (pair->outcome != VRS_PAIR_PASSED) {
        fprintf(out, " type=\"%s\" message=\"", pair->cause);
        write_headline(out, vrs_write_markup, pair);
        fputc('"', out);
    }
    fputs(">\n", out);
    write_lines(out, vrs_write_markup, pair);
    fprintf(out, "    </%s>\n  </testcase>\n", element);
}

static json_t *to_json(const VrsPair *pair) {
    json_t *json =
        json_pack("{so so ss ss}", "file", vrs_json_text(pair->path), "against", vrs_json_text(pair->against),
                  "outcome", outcome_names[pair->outcome], "cause", pair->cause);
    if (pair->message)
        vrs_json_put(&json, "message", vrs_json_text(pair->message));
    const VrsDifference *difference = pair->difference;
    if (difference) {
        vrs_json_put(&json, "comparedPixels", json_integer((json_int_t)difference->compared_pixels));
        vrs_json_put(&json, "changedPixels", json_integer((json_int_t)difference->changed_pixels));
        vrs_json_put(&json, "largestDifference", json_real(difference->largest));
        vrs_put_quality(&json, difference->flip, difference->psnr);
        json_t *regions = json_array();
        for (uint32_t i = 0; i < difference->regions.count; i++) {
            const VrsChangedRegion *region = &difference->regions.largest[i];
            vrs_json_append(&regions,
                            json_pack("{si si si si sI}", "x", region->x, "y", region->y, "width", region->width,
                                      "height", region->height, "pixels", (json_int_t)region->pixels));
        }
        vrs_json_put(&json, "regions", regions);
    }
    const char *name;
    json_t *value;
    json_object_foreach (pair->members, name, value)
        vrs_json_put(&json, name, json_incref(value));
    return json;
}

static uint32_t change_color(const void *user, size_t pixel) {
    const VrsPair *pair = user;
    return pair->difference->changed[pixel]   ? CHANGED_COLOR
           : vrs_is_masked(pair->mask, pixel) ? MASKED_COLOR
                                              : (vrs_pixel_gray(pair->golden, pixel) / 4 + 16) * 0x010101;
}

static bool write_difference_panes(FILE *out, const VrsPair *pair) {
    const VrsChangedRegions *regions = &pair->difference->regions;
    fputs("<div class=\"regions\"><p>", out);
    for (const VrsChangedRegion *region = regions->largest; region < regions->largest + regions->count; region++)
        fprintf(out, "<button data-target=\"0\" data-region=\"%u,%u,%u,%u,0\">%ux%u at %u,%u</button>\n", region->x,
                region->y, region->width, region->height, region->width, region->height, region->x, region->y);
    fputs("</p></div>\n", out);
    vrs_begin_viewer(out, 0, pair->picture->height);
    const bool ok = vrs_picture_pane(out, "New", pair->picture) && vrs_picture_pane(out, "Against", pair->golden) &&
                    vrs_painted_pane(out, "Changed pixels", pair->picture, change_color, pair) &&
                    vrs_error_pane(out, pair->picture, pair->difference->errors);
    vrs_end_panes(out);
    fputs("<p class=\"legend\">", out);
    vrs_html_swatch(out, CHANGED_COLOR, "changed");
    if (pair->mask)
        vrs_html_swatch(out, MASKED_COLOR, "masked");
    fputs("</p>\n", out);
    vrs_error_legend(out);
    vrs_end_viewer(out);
    return ok;
}

static bool write_pictures(FILE *out, const VrsPair *pair) {
    if (pair->difference ? !pair->difference->largest : !pair->picture && !pair->golden)
        return true;
    if (ftell(out) > (pair->outcome == VRS_PAIR_PASSED ? PASSED_PICTURES_LIMIT : FAILED_PICTURES_LIMIT)) {
        fputs("<p>The pictures are left out, to keep this page small. Diff this pair alone to see them.</p>\n", out);
        return true;
    }
    if (pair->difference)
        return write_difference_panes(out, pair);
    fputs("<div class=\"panes\">\n", out);
    const bool ok = (!pair->picture || vrs_picture_pane(out, "New", pair->picture)) &&
                    (!pair->golden || vrs_picture_pane(out, "Against", pair->golden));
    fputs("</div>\n", out);
    return ok;
}

static bool add_html(FILE *out, const VrsPair *pair) {
    const char *name = outcome_names[pair->outcome];
    fprintf(out, "<details class=\"%s\"%s><summary><b>%s</b> ", name, pair->outcome == VRS_PAIR_PASSED ? "" : " open",
            name);
    write_name(out, vrs_write_markup, pair);
    fputs(" against ", out);
    vrs_write_markup(out, pair->against);
    fputs("</summary>\n<pre>", out);
    write_lines(out, vrs_write_markup, pair);
    fputs("</pre>\n", out);
    const bool ok = write_pictures(out, pair);
    fputs("</details>\n", out);
    return ok;
}

bool vrs_pair_report_add(VrsPairReport *report, const VrsPair *pair, VrsError *error) {
    const bool passed = pair->outcome == VRS_PAIR_PASSED;
    report->outcomes[pair->outcome]++;
    add_text(report->lines[passed].stream, pair);
    add_junit(report->junit.stream, pair);
    vrs_json_append(&report->pairs, to_json(pair));
    return (report->pairs && (!report->has_html || add_html(report->html[passed].stream, pair))) ||
           vrs_fail_memory(error);
}

static bool copy_text(FILE *out, VrsText *text) {
    return fflush(text->stream) == 0 && !ferror(text->stream) && fwrite(text->bytes, 1, text->size, out) == text->size;
}

static void write_totals(FILE *out, const uint32_t outcomes[VRS_PAIR_OUTCOMES]) {
    fprintf(out, "%u passed, %u failed, %u not judged", outcomes[VRS_PAIR_PASSED], outcomes[VRS_PAIR_FAILED],
            outcomes[VRS_PAIR_NOT_JUDGED]);
}

static bool write_report(FILE *out, VrsPairReport *report, VrsReportFormat format) {
    const uint32_t *outcomes = report->outcomes, count = (uint32_t)json_array_size(report->pairs);
    bool ok;
    if (format == VRS_REPORT_JUNIT) {
        vrs_junit_begin(out, count, outcomes[VRS_PAIR_FAILED], outcomes[VRS_PAIR_NOT_JUDGED], 0);
        ok = copy_text(out, &report->junit);
        vrs_junit_end(out);
    } else if (format == VRS_REPORT_HTML) {
        vrs_html_begin_title(out, "diff");
        write_totals(out, outcomes);
        vrs_html_begin_heading(out, "diff");
        write_totals(out, outcomes);
        fputs("</h1>\n", out);
        ok = copy_text(out, &report->html[0]) && copy_text(out, &report->html[1]);
        vrs_html_end(out);
    } else {
        ok = (count > MOST_PAIRS_IN_FULL || copy_text(out, &report->lines[1])) && copy_text(out, &report->lines[0]);
        write_totals(out, outcomes);
        fputc('\n', out);
    }
    return ok;
}

char *vrs_pair_report_text(VrsPairReport *report, VrsReportFormat format, VrsError *error) {
    const uint32_t *outcomes = report->outcomes;
    if (format == VRS_REPORT_JSON)
        return vrs_json_finish(json_pack("{si si si sO}", "passed", outcomes[VRS_PAIR_PASSED], "failed",
                                         outcomes[VRS_PAIR_FAILED], "notJudged", outcomes[VRS_PAIR_NOT_JUDGED], "pairs",
                                         report->pairs),
                               error);
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    const bool is_complete = write_report(text.stream, report, format);
    return vrs_text_finish_if(&text, is_complete, error);
}
