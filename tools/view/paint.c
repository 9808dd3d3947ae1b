#include "paint.h"
#include "font.h"

#include <stdio.h>

enum { LONGEST_PRINT = 2048 };

void paint_frame(SDL_Surface *surface, SDL_Rect rect, int thickness, Color color) {
    const SDL_Rect sides[] = {{rect.x - thickness, rect.y - thickness, rect.w + 2 * thickness, thickness},
                              {rect.x - thickness, rect.y + rect.h, rect.w + 2 * thickness, thickness},
                              {rect.x - thickness, rect.y, thickness, rect.h},
                              {rect.x + rect.w, rect.y, thickness, rect.h}};
    SDL_FillRects(surface, sides, SDL_arraysize(sides), color);
}

void paint_disc(SDL_Surface *surface, SDL_Point center, int radius, Color color) {
    for (int y = -radius; y <= radius; y++) {
        int reach = (int)SDL_sqrt(radius * radius + radius - y * y);
        SDL_FillRect(surface, &(SDL_Rect){center.x - reach, center.y + y, 2 * reach + 1, 1}, color);
    }
}

static void paint_glyph(const Pen *pen, int column, char character, Color color) {
    int left = pen->left + column * CELL_WIDTH * pen->scale;
    for (int y = 0; y < GLYPH_HEIGHT; y++)
        for (int x = 0; x < GLYPH_WIDTH; x++)
            if (font_dot(character, x, y))
                SDL_FillRect(pen->surface,
                             &(SDL_Rect){left + x * pen->scale, pen->y + y * pen->scale, pen->scale, pen->scale},
                             color);
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* How many bytes of the text go on a line of so many columns: up to a space, if it must break. */
static size_t line_length(const char *text, size_t columns) {
    size_t length = 0;
    while (length <= columns && text[length] && text[length] != '\n')
        length++;
    if (length <= columns)
        return length;
    for (length = columns; length > columns / 2; length--)
        if (text[length] == ' ')
            return length;
    return columns;
}

void pen_write(Pen *pen, Color color, const char *text) {
    int indent = 0;
    do {
        size_t length = line_length(text, (size_t)SDL_max(pen->columns - indent, 1));
        int column = indent;
        for (size_t n = 0; n < length; n++)
            if (!continues_character(text[n]))
                paint_glyph(pen, column++, text[n], color);
        pen->y += CELL_HEIGHT * pen->scale;
        text += length;
        indent = *text == '\n' ? 0 : pen->indent;
        text += *text == '\n' || *text == ' ';
    } while (*text);
}

void pen_print(Pen *pen, Color color, const char *format, ...) {
    char text[LONGEST_PRINT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    pen_write(pen, color, text);
}
