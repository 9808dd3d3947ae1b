/* What the keys and the mouse do. */
#pragma once
#include "actions.h"
#include "panel.h"

typedef struct Input {
    const Session *session;
    Canvas *canvas;
    Panel *panel;
    SDL_Point mouse, press;
    bool pressed, dragging, quits;
    bool has_action; /* which the caller is to carry out */
    Action action;
} Input;

/* True if the window must be painted again. */
bool input_handle(Input *input, const SDL_Event *event);

bool input_is_quit(const SDL_Event *event);

/* The pixel under the cursor, or one outside the frame. */
SDL_Point input_pointed(const Input *input);
