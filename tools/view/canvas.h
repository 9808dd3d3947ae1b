/* The part of the window that shows the frame. */
#pragma once
#include "session.h"

typedef struct Canvas {
    SDL_Rect area;    /* in the window; starts at its top left corner */
    double center[2]; /* the point of the frame that lies in the middle of the area */
    double zoom;      /* window pixels per frame pixel */
    bool outlines;    /* of fragments */
} Canvas;

enum { OUTLINE_ZOOM = 4 }; /* below this, outlines would hide the picture */

void canvas_fit(Canvas *canvas, const Frame *frame);
/* Comes close enough to show the pixel's samples. */
void canvas_focus(Canvas *canvas, SDL_Point pixel);
/* To the next power of two, in or out by the sign of `direction`, keeping what lies under `anchor` in place. */
void canvas_zoom(Canvas *canvas, int direction, SDL_Point anchor);
/* Moves the picture by so many window pixels, as long as some of it stays in the middle. */
void canvas_pan(Canvas *canvas, const Frame *frame, int dx, int dy);

SDL_Point canvas_pixel_at(const Canvas *canvas, SDL_Point point);

void canvas_paint(const Canvas *canvas, const Session *session, SDL_Surface *surface);
