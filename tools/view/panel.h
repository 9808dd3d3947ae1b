/* The text beside the canvas: the state, the legend, the selected fragment's explanation and the keys. */
#pragma once
#include "canvas.h"

enum { PANEL_COLUMNS = 88, PANEL_MARGIN = 10, PANEL_WIDTH = PANEL_COLUMNS * CELL_WIDTH + 2 * PANEL_MARGIN };

typedef struct Panel {
    SDL_Rect area;
    int scale;  /* of the font and the margins */
    int scroll; /* in lines; painting keeps it within the explanation */
} Panel;

void panel_paint(Panel *panel, const Session *session, const Canvas *canvas, SDL_Surface *surface);
