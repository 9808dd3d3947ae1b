/* One self-contained HTML page. It reads without scripts; they add zoom, flip, exposure and values. */
#include "base/util.h"
#include "diff/heat.h"
#include "diff/report.h"
#include "diff/report_values.h"
#include "diff/verdict.h"
#include "player/picture.h"
#include "rate/rules.h"
#include "report/html.h"
#include "scene/steps.h"

#include <inttypes.h>
#include <stdlib.h>

/* Once the page is this large, further passes have no pictures. */
enum { PASSED_PICTURES_LIMIT = 8 << 20, FAILED_PICTURES_LIMIT = 64 << 20 };
/* And from this size on no values, which may take as much room again as the pictures. */
enum { PASSED_VALUES_LIMIT = 1 << 20, FAILED_VALUES_LIMIT = 16 << 20 };

static const uint32_t class_colors[VRS_PIXEL_CLASS_LIMIT] = {
    [VRS_PIXEL_MATCHING] = 0x303030,
    [VRS_PIXEL_UNDEFINED] = 0xb8a040,
    [VRS_PIXEL_WRONG] = 0xff2d2d,
    [VRS_PIXEL_PRECISION] = 0x27476e,
    [VRS_PIXEL_OTHER_RATE] = 0x2fa864,
    [VRS_PIXEL_OTHER_DENSITY_AREA] = 0x2fa864,
    [VRS_PIXEL_LOD_RANGE] = 0x3b8fe0,
    [VRS_PIXEL_ANISOTROPY] = 0x7fb2e8,
    [VRS_PIXEL_TIE] = 0x62e3e3,
    [VRS_PIXEL_INPUT_POSITION] = 0x9a7be8,
    [VRS_PIXEL_SAMPLE_GROUPING] = 0x6b5bd0,
    [VRS_PIXEL_ALPHA_TO_COVERAGE] = 0x8fc78f,
    [VRS_PIXEL_LINE] = 0xb5e06a,
    [VRS_PIXEL_DENSITY_COVERAGE] = 0x1f8f8f,
    [VRS_PIXEL_STRAY] = 0xffffff,
    [VRS_PIXEL_TESSELLATION] = 0x8f6f3f,
};

static bool write_pane(FILE *out, const char *title, const VrsDiffPlane *plane, const uint8_t *rgba) {
    return vrs_html_pane(out, title, rgba, plane->extent.width, plane->extent.height * plane->extent.depth);
}

static bool write_version(FILE *out, const char *title, const VrsDiffPlane *plane, const uint8_t *version,
                          uint8_t *rgba) {
    const VrsPicture picture = vrs_plane_picture(plane, version);
    vrs_picture_to_rgba8(&picture, rgba);
    for (size_t i = 0; i < plane->pixels; i++)
        rgba[4 * i + 3] = 0xff; /* alpha is judged, but would hide the colours */
    return write_pane(out, title, plane, rgba);
}

/* Of what has no rate's code, such as a density area of 8x8. */
enum { OTHER_AREA_COLOR = 0xffffff };

static uint32_t measured_color(VrsRate rate) {
    return !rate.width ? 0 : vrs_is_rate_size(rate) ? vrs_rate_color(vrs_rate_code(rate)) : OTHER_AREA_COLOR;
}

static bool write_panes(FILE *out, const VrsFullVerdict *verdict, const VrsDiffPlane *plane, uint8_t *rgba) {
    if (!write_version(out, "GPU", plane, plane->actual, rgba) ||
        !write_version(out, "Reference", plane, plane->reference, rgba))
        return false;
    for (size_t i = 0; i < plane->pixels; i++) {
        const uint32_t dimmed = (rgba[4 * i] + 2 * rgba[4 * i + 1] + rgba[4 * i + 2]) / 64 * 4 + 16;
        const uint8_t pixel_class = plane->classes[i];
        vrs_html_paint(&rgba[4 * i], pixel_class == VRS_PIXEL_MATCHING ? dimmed * 0x010101 : class_colors[pixel_class]);
    }
    if (!write_pane(out, "Verdict", plane, rgba))
        return false;
    for (size_t i = 0; i < plane->pixels; i++)
        vrs_html_paint(&rgba[4 * i], vrs_heats[vrs_heat_of(vrs_pixel_distance(plane, plane->reference, i))].color);
    if (!write_pane(out, "Error", plane, rgba))
        return false;
    for (size_t i = 0; i < plane->pixels; i++)
        vrs_html_paint(&rgba[4 * i], verdict->rates[i] == VRS_NO_RATE ? 0 : vrs_rate_color(verdict->rates[i]));
    const VrsRate *measured = verdict->public.measured_rates;
    if (!write_pane(out, measured ? "Required rate" : "Rate map", plane, rgba))
        return false;
    for (size_t i = 0; measured && i < plane->pixels; i++)
        vrs_html_paint(&rgba[4 * i], measured_color(measured[i]));
    return !measured || write_pane(out, "Measured rate", plane, rgba);
}

static void write_rate_legend(FILE *out, const VrsFullVerdict *verdict) {
    VrsRateSet used = 0;
    bool has_other_areas = false;
    for (size_t i = 0; i < verdict->planes[0].pixels; i++) {
        const VrsRate measured = verdict->public.measured_rates ? verdict->public.measured_rates[i] : (VrsRate){0};
        used |= verdict->rates[i] == VRS_NO_RATE ? 0 : 1u << verdict->rates[i];
        used |= vrs_is_rate_size(measured) ? vrs_rate_bit(measured) : 0;
        has_other_areas |= measured.width && !vrs_is_rate_size(measured);
    }
    fputs("<p class=\"legend\">Rates: ", out);
    VRS_EACH_BIT(code, used) {
        vrs_html_swatch(out, vrs_rate_color(code), "%s", vrs_rate_name(vrs_rate_decode(code, true)).text);
    }
    if (has_other_areas)
        vrs_html_swatch(out, OTHER_AREA_COLOR, "other areas");
    fputs("</p>\n", out);
}

static void write_heat_legend(FILE *out) {
    fputs("<p class=\"legend\">Error, in steps: ", out);
    for (const VrsHeat *heat = vrs_heats; heat < vrs_heats + VRS_HEAT_COUNT; heat++)
        vrs_html_swatch(out, heat->color, "%s", heat->name);
    fputs("</p>\n", out);
}

static bool write_values(FILE *out, const VrsReportItem *item, const VrsDiffPlane *plane) {
    if (item->bytes_so_far < (item->verdict->wrong_pixels ? FAILED_VALUES_LIMIT : PASSED_VALUES_LIMIT))
        return vrs_write_html_values(out, plane);
    fputs("<p>Exposure and values are left out, to keep this page small. Diff this pass alone to have them.</p>\n",
          out);
    return true;
}

static bool write_viewer(FILE *out, const VrsReportItem *item, uint32_t index) {
    const VrsFullVerdict *verdict = vrs_full_verdict(item->verdict);
    const VrsDiffPlane *plane = &verdict->planes[index];
    fprintf(out, "<div class=\"viewer\" data-target=\"%u\" data-height=\"%u\" data-explain=\"", index,
            plane->extent.height);
    vrs_write_explain_command(out, vrs_write_markup, item, NULL);
    fputs("\"><div class=\"panes\">\n", out);
    uint8_t *rgba = malloc(4 * plane->pixels);
    bool ok = rgba && write_panes(out, verdict, plane, rgba);
    free(rgba);
    fputs("</div>", out);
    write_heat_legend(out);
    write_rate_legend(out, verdict);
    ok = ok && write_values(out, item, plane);
    fputs("</div>\n", out);
    return ok;
}

static bool write_target(FILE *out, const VrsReportItem *item, uint32_t index) {
    const VrsTargetVerdict *target = item->verdict->targets[index];
    fputs("<h3>", out);
    vrs_write_markup(out, target->name);
    fputs(target->aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? ":stencil" : "", out);
    fputs("</h3>\n<p class=\"legend\">", out);
    for (int i = 0; i < VRS_PIXEL_CLASS_LIMIT; i++)
        if (target->counts[i])
            vrs_html_swatch(out, class_colors[i], "%s%s <b>%" PRIu64 "</b>",
                            i >= VRS_PIXEL_PRECISION ? "allowed: " : "", vrs_pixel_class_name(i), target->counts[i]);
    fputs("</p>\n", out);
    if (index > 0 && !target->counts[VRS_PIXEL_WRONG])
        return true;
    if (item->bytes_so_far < (item->verdict->wrong_pixels ? FAILED_PICTURES_LIMIT : PASSED_PICTURES_LIMIT))
        return write_viewer(out, item, index);
    fputs("<p>The pictures are left out, to keep this page small. Diff this pass alone to see them.</p>\n", out);
    return true;
}

static void write_regions(FILE *out, const VrsReportItem *item) {
    fputs("<div class=\"regions\"><table><tr><th>Wrong pixels</th><th>Region</th><th>Cause</th></tr>\n", out);
    for (uint32_t i = 0; i < item->verdict->region_count; i++) {
        const VrsWrongRegion *region = item->verdict->regions[i];
        const VkRect2D area = region->area;
        fprintf(out,
                "<tr><td>%" PRIu64 "</td><td><button data-target=\"%u\" data-region=\"%d,%d,%u,%u,%u\">"
                "%ux%u at %d,%d</button></td><td>",
                region->pixels, region->target, area.offset.x, area.offset.y, area.extent.width, area.extent.height,
                region->layer, area.extent.width, area.extent.height, area.offset.x, area.offset.y);
        vrs_write_markup(out, region->message);
        fputs("; ", out);
        vrs_write_worst_place(out, vrs_write_markup, item->verdict, region);
        fputs("<code>", out);
        vrs_write_explain_command(out, vrs_write_markup, item, region);
        fputs("</code></td></tr>\n", out);
    }
    fputs("</table></div>\n", out);
}

static bool write_judgement(FILE *out, const VrsReportItem *item) {
    const VrsVerdict *verdict = item->verdict;
    fputs("Profile ", out);
    vrs_write_markup(out, verdict->profile);
    if (vrs_is_of_stores(verdict)) {
        fputs("; it keeps no attachment, and is judged by what it stores.</p>\n<pre>", out);
        vrs_write_details(out, vrs_write_markup, item);
        fputs("</pre>\n", out);
        return true;
    }
    fputs("; ", out);
    if (verdict->surveyed_pixels) {
        vrs_write_sharpness(out, verdict);
        fputs("; ", out);
    }
    vrs_write_rate_evidence(out, vrs_write_markup, verdict);
    fputs(".</p>\n", out);
    if (vrs_full_verdict(verdict)->survey.source_count) {
        fputs("<pre>", out);
        vrs_write_undefined(out, vrs_write_markup, item);
        fputs("</pre>\n", out);
    }
    for (uint32_t i = 0; i < vrs_full_verdict(verdict)->note_count; i++) {
        fputs("<p>Note: ", out);
        vrs_write_markup(out, vrs_full_verdict(verdict)->notes[i]);
        fputs("</p>\n", out);
    }
    if (verdict->region_count)
        write_regions(out, item);
    for (uint32_t i = 0; i < verdict->target_count; i++)
        if (!write_target(out, item, i))
            return false;
    return true;
}

static bool write_item(FILE *out, const VrsReportItem *item) {
    const VrsItemOutcome outcome = vrs_item_outcome(item);
    const char *name = vrs_outcome_name(outcome);
    fprintf(out, "<details class=\"%s\"%s><summary><b>%s</b> ", name,
            outcome != VRS_ITEM_PASSED || !item->bytes_so_far ? " open" : "", name);
    vrs_write_markup(out, item->path);
    if (item->verdict) {
        fputs(", ", out);
        vrs_write_pass_name(out, vrs_write_markup, item->verdict);
    }
    fprintf(out, "</summary>\n<p id=\"item-%u\">", item->number);
    if (item->problem) {
        vrs_write_markup(out, item->problem);
        fputs("</p>\n", out);
    } else if (!write_judgement(out, item)) {
        return false;
    }
    fputs("</details>\n", out);
    return true;
}

static void write_step(FILE *out, const VrsScene *scene, uint32_t number, const VrsReportedPass *passes) {
    const uint32_t index = scene->step_count ? scene->steps[number] : number;
    const VrsScenePass *step = &scene->passes[index];
    fputs("<tr>", out);
    if (scene->step_count)
        fprintf(out, "<td>frame %u</td><td>step %u</td>", step->frame, number);
    fprintf(out, "<td>%s", vrs_step_kind_name(step->kind));
    if (index < scene->pass_count)
        fprintf(out, " %u", index);
    fputs("</td><td>", out);
    if (index < scene->pass_count && passes[index].is_reported) {
        const char *outcome = vrs_outcome_name(passes[index].outcome);
        fprintf(out, "<a class=\"%s\" href=\"#item-%u\">%s</a>", outcome, passes[index].number, outcome);
    }
    fputs("</td><td>", out);
    vrs_write_markup(out, step->name);
    fputs("</td></tr>\n", out);
}

static void write_steps(FILE *out, const char *path, const VrsScene *scene, const VrsReportedPass *passes,
                        bool is_first) {
    const uint32_t count = scene->step_count ? scene->step_count : scene->pass_count;
    if (count == 1)
        return;
    fprintf(out, "<details class=\"steps\"%s><summary>The %u %s of ", is_first ? " open" : "", count,
            scene->step_count ? "steps" : "passes");
    vrs_write_markup(out, path);
    fputs("</summary>\n<div class=\"regions\"><table>\n", out);
    for (uint32_t number = 0; number < count; number++)
        write_step(out, scene, number, passes);
    fputs("</table></div></details>\n", out);
}

static void write_begin(FILE *out, const VrsReportTotals *totals) {
    vrs_html_begin_title(out, "diff");
    vrs_write_totals(out, totals);
    vrs_html_begin_heading(out, "diff");
    vrs_write_totals(out, totals);
    fputs("</h1>\n", out);
}

static void write_end(FILE *out, const VrsReportTotals *totals) {
    vrs_html_end(out);
}

const VrsReportWriter vrs_html_writer = {
    .begin = write_begin, .item = write_item, .end = write_end, .steps = write_steps, .worst_first = true};
