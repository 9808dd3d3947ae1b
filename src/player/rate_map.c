/* A picture of the rate at each pixel, with its legend. */
#include "base/error.h"
#include "base/png.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>
#include <vrsref/picture.h>
#include <vrsref/rate.h>

enum { BLACK = 0x000000, PAPER = 0x202020, INK = 0xffffff, RGBA_BYTES = 4 };

/* In dots, each of which is a square of pixels. An entry is a swatch and a name of up to six letters. */
enum { GLYPH_WIDTH = 3, GLYPH_HEIGHT = 5, ADVANCE = 4, MARGIN = 2, ENTRY_WIDTH = 36, ENTRY_HEIGHT = 9 };
enum { SMALLEST_DOT = 2, PIXELS_OF_WIDTH_PER_DOT = 400 };

typedef struct Canvas {
    uint8_t *rgba;
    uint32_t width, height;
    uint32_t dot;
} Canvas;

uint32_t vrs_rate_color(uint32_t code) {
    /* From blue to red as fragments grow, a tall one paler than its wide twin; purples for several invocations. */
    static const uint32_t colors[VRS_RATE_CODE_COUNT] = {
        0x2b5fd9, 0x8fdcf0, 0xc6e88a, 0x808080, 0x12a5b8, 0x3cb043, 0xf7e36b, 0x808080,
        0x8a9a1b, 0xf29322, 0xdb2b2b, 0x9a7be0, 0xb14fd1, 0xe06bc4, 0xf7b3e3, 0x404040,
    };
    return colors[code % VRS_RATE_CODE_COUNT];
}

static void set_pixel(const Canvas *canvas, size_t x, size_t y, uint32_t color) {
    const uint8_t rgba[] = {color >> 16, color >> 8 & UINT8_MAX, color & UINT8_MAX, UINT8_MAX};
    memcpy(canvas->rgba + (y * canvas->width + x) * sizeof rgba, rgba, sizeof rgba);
}

static void fill(const Canvas *canvas, uint32_t left, uint32_t top, uint32_t width, uint32_t height, uint32_t color) {
    for (uint32_t y = top; y < top + height; y++)
        for (uint32_t x = left; x < left + width; x++)
            set_pixel(canvas, x, y, color);
}

/* One octal digit for each row, from the top. These are all the letters of a final rate's name. */
static uint32_t glyph_of(char letter) {
    switch (letter) {
    case '1': return 026227;
    case '2': return 071747;
    case '4': return 055711;
    case '6': return 074757;
    case '8': return 075757;
    default: return 000525;
    }
}

static void draw_entry(const Canvas *canvas, uint32_t left, uint32_t top, uint32_t code) {
    const uint32_t dot = canvas->dot;
    fill(canvas, left, top, GLYPH_HEIGHT * dot, GLYPH_HEIGHT * dot, vrs_rate_color(code));
    left += (GLYPH_HEIGHT + MARGIN) * dot;
    const VrsRateName name = vrs_rate_name(vrs_rate_decode(code, true));
    for (const char *letter = name.text; *letter; letter++, left += ADVANCE * dot)
        for (uint32_t i = 0; i < GLYPH_WIDTH * GLYPH_HEIGHT; i++)
            if (glyph_of(*letter) >> (GLYPH_WIDTH * GLYPH_HEIGHT - 1 - i) & 1)
                fill(canvas, left + i % GLYPH_WIDTH * dot, top + i / GLYPH_WIDTH * dot, dot, dot, INK);
}

static void draw_legend(const Canvas *canvas, uint32_t top, VrsRateSet rates, uint32_t columns) {
    for (uint32_t entry = 0; rates; rates &= rates - 1, entry++)
        draw_entry(canvas, (entry % columns * ENTRY_WIDTH + MARGIN) * canvas->dot,
                   top + (entry / columns * ENTRY_HEIGHT + MARGIN) * canvas->dot, (uint32_t)__builtin_ctz(rates));
}

static uint32_t code_of(const VrsPixelRecord *pixel) {
    return vrs_rate_code((VrsRate){pixel->width, pixel->height, pixel->invocations}) % VRS_RATE_CODE_COUNT;
}

bool vrs_rate_map_save_png(const VrsPixelRecord *pixels, VkExtent3D extent, const char *path, VrsError *error) {
    const uint32_t rows = extent.height * extent.depth;
    VrsRateSet rates = 0;
    for (size_t i = 0; i < (size_t)extent.width * rows; i++)
        rates |= pixels[i].draw ? 1u << code_of(&pixels[i]) : 0;
    Canvas canvas = {.dot = VRS_MAX(SMALLEST_DOT, extent.width / PIXELS_OF_WIDTH_PER_DOT)};
    canvas.width = VRS_MAX(extent.width, ENTRY_WIDTH * canvas.dot);
    const uint32_t columns = canvas.width / (ENTRY_WIDTH * canvas.dot);
    canvas.height = rows + vrs_divide_up(__builtin_popcount(rates), columns) * ENTRY_HEIGHT * canvas.dot;
    if (!(canvas.rgba = calloc((size_t)canvas.width * canvas.height, RGBA_BYTES)))
        return vrs_fail_memory(error);
    fill(&canvas, 0, 0, canvas.width, canvas.height, PAPER);
    for (uint32_t y = 0; y < rows; y++)
        for (uint32_t x = 0; x < extent.width; x++, pixels++)
            set_pixel(&canvas, x, y, pixels->draw ? vrs_rate_color(code_of(pixels)) : BLACK);
    draw_legend(&canvas, rows, rates, columns);
    const bool is_saved = vrs_png_save(path, canvas.rgba, canvas.width, canvas.height, error);
    free(canvas.rgba);
    return is_saved;
}
