/* Pictures and their errors in an HTML report. Each function returns false for a lack of memory. */
#pragma once
#include "compare/quality.h"

#include <stdio.h>

/* Around panes that zoom together. `number` is what a button for a region names as its data-target. */
void vrs_begin_viewer(FILE *out, uint32_t number, uint32_t height);
void vrs_end_panes(FILE *out); /* legends may follow */
void vrs_end_viewer(FILE *out);

/* A pane of the picture's size, with the colour 0xRRGGBB that `color` gives each pixel. */
typedef uint32_t VrsPixelColor(const void *user, size_t pixel);
bool vrs_painted_pane(FILE *out, const char *title, const VrsRgba *size, VrsPixelColor *color, const void *user);

bool vrs_picture_pane(FILE *out, const char *title, const VrsRgba *picture); /* without its alpha */

/* From black for 0, through red and yellow, to white for 1. */
uint32_t vrs_error_color(float error);
bool vrs_error_pane(FILE *out, const VrsRgba *size, const float *errors);
void vrs_error_legend(FILE *out);

/* From 0 to 255. */
static inline uint32_t vrs_pixel_gray(const VrsRgba *picture, size_t pixel) {
    const uint8_t *rgb = picture->bytes + 4 * pixel;
    return (rgb[0] + 2u * rgb[1] + rgb[2]) / 4;
}
