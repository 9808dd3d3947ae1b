/* The text beside the canvas: the state, the legend, the values under the cursor, the selected fragment's explanation
 * or else the list of steps, and the keys. */
#pragma once
#include "canvas.h"

enum { PANEL_COLUMNS = 88, PANEL_MARGIN = 10, PANEL_WIDTH = PANEL_COLUMNS * CELL_WIDTH + 2 * PANEL_MARGIN };

typedef struct Panel {
    SDL_Rect area;
    int scale;  /* of the font and the margins */
    int scroll; /* in lines; painting keeps it within the explanation */
    /* The list: where it was painted, if at all; its first step there; and the step that was the chosen one. */
    SDL_Rect list_area;
    int list_scroll, list_choice;
} Panel;

/* `pointed` is the pixel under the cursor, or one outside the frame. */
void panel_paint(Panel *panel, const Session *session, const Canvas *canvas, SDL_Point pointed, SDL_Surface *surface);
void panel_scroll(Panel *panel, int lines);
/* The place in the list of the step at that point of the window, or -1. */
int panel_step_at(const Panel *panel, SDL_Point point);

/* A box over the middle of the surface. It reads nothing of the session. */
void panel_paint_progress(const Panel *panel, const Progress *progress, uint32_t milliseconds, SDL_Surface *surface);
