#include "compare/panes.h"

#include "base/util.h"
#include "report/html.h"

#include <stdlib.h>

void vrs_begin_viewer(FILE *out, uint32_t number, uint32_t height) {
    fprintf(out, "<div class=\"viewer\" data-target=\"%u\" data-height=\"%u\"><div class=\"panes\">\n", number, height);
}

void vrs_end_panes(FILE *out) {
    fputs("</div>", out);
}

void vrs_end_viewer(FILE *out) {
    fputs("</div>\n", out);
}

bool vrs_painted_pane(FILE *out, const char *title, const VrsRgba *size, VrsPixelColor *color, const void *user) {
    uint8_t *rgba = malloc(4 * vrs_rgba_pixels(size));
    for (size_t pixel = 0; rgba && pixel < vrs_rgba_pixels(size); pixel++)
        vrs_html_paint(rgba + 4 * pixel, color(user, pixel));
    const bool ok = rgba && vrs_html_pane(out, title, rgba, size->width, size->height);
    free(rgba);
    return ok;
}

static uint32_t own_color(const void *bytes, size_t pixel) {
    const uint8_t *rgb = (const uint8_t *)bytes + 4 * pixel;
    return rgb[0] << 16 | rgb[1] << 8 | rgb[2];
}

bool vrs_picture_pane(FILE *out, const char *title, const VrsRgba *picture) {
    return vrs_painted_pane(out, title, picture, own_color, picture->bytes);
}

/* The stops are closest where the errors of coarse shading lie. */
static const struct {
    float error;
    uint32_t color;
} stops[] = {{0, 0x000000}, {0.05f, 0x30186a}, {0.15f, 0xb02a70}, {0.3f, 0xf8702c}, {0.6f, 0xffe040}, {1, 0xffffff}};

uint32_t vrs_error_color(float error) {
    size_t high = 1;
    while (high < VRS_COUNT(stops) - 1 && stops[high].error < error)
        high++;
    const float weight = (error - stops[high - 1].error) / (stops[high].error - stops[high - 1].error);
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float from = (float)(stops[high - 1].color >> shift & 0xff),
                    to = (float)(stops[high].color >> shift & 0xff);
        color |= (uint32_t)(from + (to - from) * weight) << shift;
    }
    return color;
}

static uint32_t color_of_error(const void *errors, size_t pixel) {
    return vrs_error_color(((const float *)errors)[pixel]);
}

bool vrs_error_pane(FILE *out, const VrsRgba *size, const float *errors) {
    return vrs_painted_pane(out, "FLIP", size, color_of_error, errors);
}

void vrs_error_legend(FILE *out) {
    fputs("<p class=\"legend\">FLIP: ", out);
    for (size_t i = 0; i < VRS_COUNT(stops); i++)
        vrs_html_swatch(out, stops[i].color, "%g", stops[i].error);
    fputs("</p>\n", out);
}
