#include "input.h"

#include <stdlib.h>

enum {
    DRAG_DISTANCE = 4, /* a press that moves less is a click */
    PAN_STEP = 64,
    WHEEL_LINES = 3,
    PAGE_LINES = 20,
};

static const SDL_Point nowhere = {-1, -1};

static void ask(Input *input, ActionKind kind, int number, SDL_Point pixel) {
    input->action = (Action){kind, number, pixel};
    input->has_action = true;
}

SDL_Point input_pointed(const Input *input) {
    return SDL_PointInRect(&input->mouse, &input->canvas->area) ? canvas_pixel_at(input->canvas, input->mouse)
                                                                : nowhere;
}

static void press_key(Input *input, SDL_Keysym key) {
    static const struct {
        SDL_Keycode key;
        ActionKind kind;
    } actions[] = {{SDLK_d, ACTION_DRAW},       {SDLK_f, ACTION_FRAGMENT}, {SDLK_p, ACTION_PROFILE},
                   {SDLK_n, ACTION_STEP},       {SDLK_t, ACTION_TARGET},   {SDLK_l, ACTION_LAYER},
                   {SDLK_e, ACTION_EXPOSURE},   {SDLK_c, ACTION_CHANNEL},  {SDLK_a, ACTION_FIT_RANGE},
                   {SDLK_g, ACTION_GAMMA},      {SDLK_v, ACTION_DEVICE},   {SDLK_BACKSPACE, ACTION_SCREEN},
                   {SDLK_ESCAPE, ACTION_SELECT}};
    const Session *session = input->session;
    Canvas *canvas = input->canvas;
    SDL_Point middle = {canvas->area.w / 2, canvas->area.h / 2};
    /* By position, since some layouts have the digits on the shifted level. */
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode < SDL_SCANCODE_1 + OVERLAY_KIND_COUNT - 1) {
        ask(input, ACTION_OVERLAY, (int)key.scancode - SDL_SCANCODE_1 + 1, nowhere);
        return;
    }
    for (size_t n = 0; n < SDL_arraysize(actions); n++)
        if (key.sym == actions[n].key)
            ask(input, actions[n].kind, key.mod & KMOD_SHIFT ? -1 : 1, nowhere);
    switch (key.scancode == SDL_SCANCODE_0 ? SDLK_0 : key.sym) {
    case SDLK_0: ask(input, ACTION_OVERLAY, OVERLAY_NONE, nowhere); break;
    case SDLK_o: canvas->outlines = !canvas->outlines; break;
    case SDLK_LEFT: canvas_pan(canvas, &session->frame, PAN_STEP, 0); break;
    case SDLK_RIGHT: canvas_pan(canvas, &session->frame, -PAN_STEP, 0); break;
    case SDLK_UP: canvas_pan(canvas, &session->frame, 0, PAN_STEP); break;
    case SDLK_DOWN: canvas_pan(canvas, &session->frame, 0, -PAN_STEP); break;
    case SDLK_PLUS:
    case SDLK_EQUALS:
    case SDLK_KP_PLUS: canvas_zoom(canvas, 1, middle); break;
    case SDLK_MINUS:
    case SDLK_KP_MINUS: canvas_zoom(canvas, -1, middle); break;
    case SDLK_HOME: canvas_fit(canvas, &session->frame); break;
    case SDLK_z: canvas_focus(canvas, session->has_pixel ? session->pixel : canvas_pixel_at(canvas, middle)); break;
    case SDLK_PAGEUP: panel_scroll(input->panel, -PAGE_LINES); break;
    case SDLK_PAGEDOWN: panel_scroll(input->panel, PAGE_LINES); break;
    default: break;
    }
}

static bool move_mouse(Input *input, SDL_Point to) {
    const SDL_Point from = input->dragging ? input->mouse : input->press, before = input_pointed(input);
    input->mouse = to;
    input->dragging |= input->pressed && abs(to.x - from.x) + abs(to.y - from.y) >= DRAG_DISTANCE;
    if (input->dragging)
        canvas_pan(input->canvas, &input->session->frame, to.x - from.x, to.y - from.y);
    const SDL_Point after = input_pointed(input);
    return input->dragging || after.x != before.x || after.y != before.y;
}

static void use_button(Input *input, const SDL_MouseButtonEvent *event) {
    const SDL_Point at = {event->x, event->y};
    const bool is_press = event->state == SDL_PRESSED, is_on_canvas = SDL_PointInRect(&at, &input->canvas->area);
    if (event->button == SDL_BUTTON_RIGHT && is_press && is_on_canvas)
        ask(input, ACTION_SELECT, 0, canvas_pixel_at(input->canvas, at));
    if (event->button != SDL_BUTTON_LEFT)
        return;
    if (is_press && panel_step_at(input->panel, at) >= 0)
        ask(input, ACTION_GO, panel_step_at(input->panel, at), nowhere);
    if (!is_press && input->pressed && !input->dragging)
        ask(input, ACTION_FOLLOW, 0, canvas_pixel_at(input->canvas, input->press));
    input->press = at;
    input->pressed = is_press && is_on_canvas;
    input->dragging = false;
}

static void turn_wheel(Input *input, int notches) {
    if (SDL_PointInRect(&input->mouse, &input->panel->area))
        panel_scroll(input->panel, -notches * WHEEL_LINES);
    else if (notches)
        canvas_zoom(input->canvas, notches, input->mouse);
}

bool input_is_quit(const SDL_Event *event) {
    return event->type == SDL_QUIT || (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_q);
}

bool input_handle(Input *input, const SDL_Event *event) {
    input->quits |= input_is_quit(event);
    switch (event->type) {
    case SDL_KEYDOWN:
        /* Repeats that piled up behind a slow pass would go on stepping long after the key is released. */
        if (!event->key.repeat || SDL_GetKeyboardState(NULL)[event->key.keysym.scancode])
            press_key(input, event->key.keysym);
        return true;
    case SDL_MOUSEMOTION: return move_mouse(input, (SDL_Point){event->motion.x, event->motion.y});
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: use_button(input, &event->button); return true;
    case SDL_MOUSEWHEEL: turn_wheel(input, event->wheel.y); return true;
    default: return event->type == SDL_WINDOWEVENT;
    }
}
