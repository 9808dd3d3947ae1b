/* One self-contained HTML page. It reads without scripts; report.js makes the panes of each "viewer" zoom together. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The caller writes the rest of the title after each of these, and then closes the h1. */
void vrs_html_begin_title(FILE *out, const char *command);
void vrs_html_begin_heading(FILE *out, const char *command);
void vrs_html_end(FILE *out);

/* A picture with a caption. False for a lack of memory. */
bool vrs_html_pane(FILE *out, const char *title, const uint8_t *rgba, uint32_t width, uint32_t height);

/* Bytes for a script: a zlib stream in base64. False for a lack of memory. */
bool vrs_html_deflated(FILE *out, const uint8_t *bytes, size_t size);

/* An entry of a legend. The formatted text is markup, and colours are 0xRRGGBB. */
__attribute__((format(printf, 3, 4))) void vrs_html_swatch(FILE *out, uint32_t color, const char *format, ...);

static inline void vrs_html_paint(uint8_t *rgba, uint32_t color) {
    memcpy(rgba, (uint8_t[]){color >> 16, color >> 8, color, 0xff}, 4);
}
