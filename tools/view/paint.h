/* Shapes and text on a surface whose pixels are 0xRRGGBB. All of them keep to its clip rectangle. */
#pragma once
#include <SDL.h>

typedef uint32_t Color;

enum { CELL_WIDTH = 6, CELL_HEIGHT = 12 }; /* of a character, at scale 1 */

/* `share` is that of `to`, out of 256. */
static inline Color paint_mix(Color from, Color to, uint32_t share) {
    uint32_t outer = (from & 0xff00ff) * (256 - share) + (to & 0xff00ff) * share;
    uint32_t green = (from & 0x00ff00) * (256 - share) + (to & 0x00ff00) * share;
    return (outer >> 8 & 0xff00ff) | (green >> 8 & 0x00ff00);
}

/* A line of that thickness around the outside of `rect`. */
void paint_frame(SDL_Surface *surface, SDL_Rect rect, int thickness, Color color);
void paint_disc(SDL_Surface *surface, SDL_Point center, int radius, Color color);

/* Where text goes next. */
typedef struct Pen {
    SDL_Surface *surface;
    int left, y;
    int columns; /* longer lines are wrapped */
    int scale;
    int indent; /* of the wrapped part of a line, in columns */
} Pen;

/* Writes whole lines of UTF-8 and moves the pen below them. */
void pen_write(Pen *pen, Color color, const char *text);
__attribute__((format(printf, 3, 4))) void pen_print(Pen *pen, Color color, const char *format, ...);
