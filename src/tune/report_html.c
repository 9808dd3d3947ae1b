#include "base/util.h"
#include "compare/panes.h"
#include "compare/report.h"
#include "report/html.h"
#include "tune/report.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DRAWS_IN_PAGE = 40 };

/* The plot's box, within a picture that has room for the labels. */
enum { LEFT = 56, TOP = 16, WIDTH = 560, HEIGHT = 260, RIGHT_MARGIN = 90, BOTTOM_MARGIN = 44, TICKS = 5 };

typedef struct Axes {
    double most_error, least_saving;
} Axes;

static Axes find_axes(const VrsTuning *tuning) {
    double most_error = VRS_MAX(tuning->frame.options->max_error, 0), least_saving = 0;
    for (uint32_t i = 0; i < tuning->row_count; i++)
        if (!tuning->rows[i]->refusal) {
            most_error = VRS_MAX(most_error, tuning->rows[i]->difference.flip);
            least_saving = fmin(least_saving, vrs_invocations_saved(vrs_saving_of(tuning, tuning->rows[i])));
        }
    static const double ends[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.25, 0.5, 1};
    size_t end = 0;
    while (end < VRS_COUNT(ends) - 1 && ends[end] < most_error)
        end++;
    return (Axes){ends[end], floor(least_saving)};
}

static double x_of(Axes axes, double error) {
    return LEFT + WIDTH * error / axes.most_error;
}

static double y_of(Axes axes, double saving) {
    return TOP + HEIGHT * (1 - saving) / (1 - axes.least_saving);
}

static void write_grid(FILE *out, const VrsTuneOptions *options, Axes axes) {
    for (int tick = 0; tick <= TICKS; tick++) {
        const double error = axes.most_error * tick / TICKS, saving = 1 - (1 - axes.least_saving) * tick / TICKS;
        const double x = x_of(axes, error), y = y_of(axes, saving);
        fprintf(out,
                "<path d=\"M%.1f %dv%dM%d %.1fh%d\"/><text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g</text>"
                "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.0f%%</text>\n",
                x, TOP, HEIGHT, LEFT, y, WIDTH, x, TOP + HEIGHT + 18, error, LEFT - 8, y + 4, 100 * saving);
    }
    fprintf(out,
            "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">error (mean FLIP)</text>"
            "<text transform=\"translate(12 %d) rotate(-90)\" text-anchor=\"middle\">invocations saved</text>\n",
            LEFT + WIDTH / 2, TOP + HEIGHT + 38, TOP + HEIGHT / 2);
    if (options->max_error >= 0)
        fprintf(out, "<path class=\"limit\" d=\"M%.1f %dv%d\"/>", x_of(axes, options->max_error), TOP, HEIGHT);
    if (options->min_saving >= 0)
        fprintf(out, "<path class=\"limit\" d=\"M%d %.1fh%d\"/>", LEFT, y_of(axes, options->min_saving), WIDTH);
}

typedef struct Point {
    const VrsCandidate *candidate;
    double x, y, label_y;
} Point;

/* A label lies right of its point, and moves down until it is clear of the other points and of the labels before it. */
static void place_label(Point *points, uint32_t count, uint32_t index) {
    enum { LINE = 13, LABEL_WIDTH = 70 };
    Point *point = &points[index];
    for (bool is_clear = false; !is_clear; point->label_y += is_clear ? 0 : LINE) {
        is_clear = true;
        for (const Point *other = points; other < points + count; other++) {
            const double right = other->x - point->x;
            const bool hides_point = right > 4 && right < LABEL_WIDTH && fabs(other->y - point->label_y) < LINE - 3;
            const bool hides_label =
                other < point && fabs(right) < LABEL_WIDTH && fabs(other->label_y - point->label_y) < LINE - 1;
            is_clear &= !hides_point && !hides_label;
        }
    }
}

static void write_points(FILE *out, const VrsTuning *tuning, Axes axes, Point *points) {
    static const uint32_t colors[] = {[VRS_CANDIDATE_CAPTURED] = 0xe0b94a,
                                      [VRS_CANDIDATE_GIVEN] = 0x7fb2e8,
                                      [VRS_CANDIDATE_PROPOSED] = 0x4cc47c,
                                      [VRS_CANDIDATE_UNIFORM] = 0x8a90a0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < tuning->row_count; i++) {
        const VrsCandidate *candidate = tuning->rows[i];
        if (candidate->refusal)
            continue;
        const double y = y_of(axes, vrs_invocations_saved(vrs_saving_of(tuning, candidate)));
        points[count++] = (Point){candidate, x_of(axes, candidate->difference.flip), y, y};
    }
    for (uint32_t i = 0; i < count; i++) {
        const Point *point = &points[i];
        place_label(points, count, i);
        fprintf(out, "<path d=\"M%.1f %.1fV%.1fh6\"/>", point->x, point->y, point->label_y);
        fprintf(out, "<g fill=\"#%06x\"><circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/><text x=\"%.1f\" y=\"%.1f\">",
                colors[point->candidate->kind], point->x, point->y, point->x + 8, point->label_y + 4);
        vrs_write_markup(out, point->candidate->name);
        fputs("</text></g>\n", out);
    }
}

static bool write_plot(FILE *out, const VrsTuning *tuning) {
    Point *points = calloc(tuning->row_count, sizeof *points);
    if (!points)
        return false;
    const Axes axes = find_axes(tuning);
    fprintf(out, "<svg class=\"plot\" role=\"img\" aria-label=\"saving against error\" viewBox=\"0 0 %d %d\">\n",
            LEFT + WIDTH + RIGHT_MARGIN, TOP + HEIGHT + BOTTOM_MARGIN);
    write_grid(out, tuning->frame.options, axes);
    write_points(out, tuning, axes, points);
    fputs("</svg>\n", out);
    free(points);
    return true;
}

typedef struct Overlay {
    const VrsTunedFrame *frame;
    const VrsCandidate *candidate;
    bool is_upside_down;
} Overlay;

/* Two parts of the rate's colour to one of the picture's brightness. */
static uint32_t overlay_color(const void *user, size_t pixel) {
    const Overlay *overlay = user;
    const VrsRgba *picture = &overlay->candidate->picture.rgba;
    const VkOffset2D at = vrs_main_pixel(overlay->frame, picture, pixel, overlay->is_upside_down);
    const uint8_t rate = overlay->candidate->rates[(size_t)at.y * overlay->frame->main_extent.width + at.x];
    const uint32_t tint = rate == VRS_NOT_SHADED ? 0 : vrs_rate_color(rate);
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= (2 * (tint >> shift & 0xff) + vrs_pixel_gray(picture, pixel)) / 3 << shift;
    return color;
}

static void write_rate_legend(FILE *out, const VrsTunedFrame *frame, const uint8_t *rates) {
    VrsRateSet used = 0;
    for (size_t i = 0; i < (size_t)frame->main_extent.width * frame->main_extent.height; i++)
        used |= rates[i] == VRS_NOT_SHADED ? 0 : 1u << rates[i];
    fputs("<p class=\"legend\">Rates: ", out);
    for (uint32_t code = 0; code < VRS_RATE_CODE_COUNT; code++)
        if (used >> code & 1)
            vrs_html_swatch(out, vrs_rate_color(code), "%s", vrs_rate_name(vrs_rate_decode(code, true)).text);
    fputs("</p>\n", out);
}

static bool write_viewer(FILE *out, const VrsTuning *tuning, const VrsCandidate *candidate) {
    const VrsRgba *picture = &candidate->picture.rgba;
    const float *errors = candidate->difference.errors;
    const Overlay overlay = {&tuning->frame, candidate,
                             candidate->rates && vrs_is_upside_down(&tuning->frame, picture, errors, candidate->rates)};
    vrs_begin_viewer(out, 0, picture->height);
    const bool ok = vrs_picture_pane(out, "With rates", picture) &&
                    vrs_picture_pane(out, "At 1x1", &tuning->at_1x1.picture.rgba) &&
                    (!candidate->rates || vrs_painted_pane(out, "Rates", picture, overlay_color, &overlay)) &&
                    vrs_error_pane(out, picture, errors);
    vrs_end_panes(out);
    if (candidate->rates)
        write_rate_legend(out, &tuning->frame, candidate->rates);
    vrs_error_legend(out);
    vrs_end_viewer(out);
    return ok;
}

static void write_summary(FILE *out, const VrsTuning *tuning, const VrsCandidate *candidate) {
    vrs_write_markup(out, candidate->name);
    fprintf(out, " saves %.1f%% of the invocations, at ",
            100 * vrs_invocations_saved(vrs_saving_of(tuning, candidate)));
    vrs_write_quality(out, candidate->difference.flip, candidate->difference.psnr);
}

static bool write_candidate(FILE *out, const VrsTuning *tuning, const VrsCandidate *candidate) {
    const char *outcome = !vrs_is_held_to_limits(tuning, candidate) ? ""
                          : vrs_misses(tuning, candidate)           ? "failed"
                                                                    : "passed";
    fprintf(out, "<details class=\"%s\" open><summary><b>%s</b> ", outcome, outcome);
    write_summary(out, tuning, candidate);
    fputs("</summary>\n", out);
    bool ok = write_viewer(out, tuning, candidate);
    fputs("<pre>", out);
    ok = ok && vrs_write_candidate_details(out, vrs_write_markup, tuning, candidate, MOST_DRAWS_IN_PAGE);
    fputs("</pre></details>\n", out);
    return ok;
}

static void write_title(FILE *out, const VrsTuning *tuning) {
    vrs_write_markup(out, tuning->frame.options->path);
    fprintf(out, ", frame %u", tuning->frame.steps.frame);
}

bool vrs_write_tuning_html(FILE *out, const VrsTuning *tuning) {
    vrs_html_begin_title(out, "tune");
    write_title(out, tuning);
    vrs_html_begin_heading(out, "tune");
    write_title(out, tuning);
    fputs("</h1>\n<div class=\"beside\">", out);
    bool ok = write_plot(out, tuning);
    fputs("<pre>", out);
    vrs_write_candidate_table(out, vrs_write_markup, tuning);
    fputc('\n', out);
    vrs_write_tuning_notes(out, vrs_write_markup, tuning);
    vrs_write_tuning_outcome(out, vrs_write_markup, tuning);
    fputs("</pre></div>\n", out);
    for (uint32_t i = 0; ok && i < tuning->row_count; i++)
        if (!tuning->rows[i]->refusal && tuning->rows[i]->kind != VRS_CANDIDATE_UNIFORM)
            ok = write_candidate(out, tuning, tuning->rows[i]);
    vrs_html_end(out);
    return ok;
}
