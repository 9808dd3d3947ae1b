#include "window.h"
#include "base/error.h"
#include "panel.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CANVAS_WIDTH = 960,
    WINDOW_HEIGHT = 800,
    SMALLEST_SIDE = 240,  /* of the canvas */
    DENSE_DISPLAY = 1600, /* from this height on, everything is twice as large */
    DRAG_DISTANCE = 4,    /* a press that moves less is a click */
    PAN_STEP = 64,
    WHEEL_LINES = 3,
    PAGE_LINES = 20,
};

typedef struct Viewer {
    Session *session;
    SDL_Window *window;
    SDL_Surface *surface; /* in the format that painting needs, whatever the window's is */
    Canvas canvas;
    Panel panel;
    SDL_Point mouse, press;
    bool pressed, dragging, done;
} Viewer;

/* ---- Input ---- */

static void step(Viewer *viewer, Step what, int direction) {
    const Frame *frame = &viewer->session->frame;
    int width = frame->width, height = frame->height;
    session_step(viewer->session, what, direction);
    if (what != STEP_PROFILE && (frame->width != width || frame->height != height))
        canvas_fit(&viewer->canvas, frame);
}

static void press_key(Viewer *viewer, SDL_Keysym key) {
    Session *session = viewer->session;
    Canvas *canvas = &viewer->canvas;
    SDL_Point middle = {canvas->area.w / 2, canvas->area.h / 2};
    int direction = key.mod & KMOD_SHIFT ? -1 : 1;
    /* By position, since some layouts have the digits on the shifted level. */
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode < SDL_SCANCODE_1 + OVERLAY_KIND_COUNT - 1) {
        session_show_overlay(session, (OverlayKind)(key.scancode - SDL_SCANCODE_1 + 1));
        return;
    }
    switch (key.scancode == SDL_SCANCODE_0 ? SDLK_0 : key.sym) {
    case SDLK_0: session_show_overlay(session, OVERLAY_NONE); break;
    case SDLK_o: canvas->outlines = !canvas->outlines; break;
    case SDLK_d: step(viewer, STEP_DRAW, direction); break;
    case SDLK_f: step(viewer, STEP_FRAGMENT, direction); break;
    case SDLK_p: step(viewer, STEP_PROFILE, direction); break;
    case SDLK_n: step(viewer, STEP_PASS, direction); break;
    case SDLK_t: step(viewer, STEP_TARGET, direction); break;
    case SDLK_l: step(viewer, STEP_LAYER, direction); break;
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
    case SDLK_PAGEUP: viewer->panel.scroll -= PAGE_LINES; break;
    case SDLK_PAGEDOWN: viewer->panel.scroll += PAGE_LINES; break;
    case SDLK_ESCAPE: session_select(session, (SDL_Point){-1, -1}); break;
    case SDLK_q: viewer->done = true; break;
    default: break;
    }
}

static bool move_mouse(Viewer *viewer, SDL_Point to) {
    SDL_Point from = viewer->dragging ? viewer->mouse : viewer->press;
    viewer->mouse = to;
    viewer->dragging |= viewer->pressed && abs(to.x - from.x) + abs(to.y - from.y) >= DRAG_DISTANCE;
    if (viewer->dragging)
        canvas_pan(&viewer->canvas, &viewer->session->frame, to.x - from.x, to.y - from.y);
    return viewer->dragging;
}

static void use_button(Viewer *viewer, const SDL_MouseButtonEvent *event) {
    if (event->button != SDL_BUTTON_LEFT)
        return;
    if (event->state == SDL_RELEASED && viewer->pressed && !viewer->dragging)
        session_select(viewer->session, canvas_pixel_at(&viewer->canvas, viewer->press));
    viewer->press = (SDL_Point){event->x, event->y};
    viewer->pressed = event->state == SDL_PRESSED && SDL_PointInRect(&viewer->press, &viewer->canvas.area);
    viewer->dragging = false;
}

static void turn_wheel(Viewer *viewer, int notches) {
    if (SDL_PointInRect(&viewer->mouse, &viewer->panel.area))
        viewer->panel.scroll -= notches * WHEEL_LINES;
    else if (notches)
        canvas_zoom(&viewer->canvas, notches, viewer->mouse);
}

/* True if the window must be painted again. */
static bool handle(Viewer *viewer, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: viewer->done = true; return false;
    case SDL_KEYDOWN:
        /* Repeats that piled up behind a slow pass would go on stepping long after the key is released. */
        if (!event->key.repeat || SDL_GetKeyboardState(NULL)[event->key.keysym.scancode])
            press_key(viewer, event->key.keysym);
        return true;
    case SDL_MOUSEMOTION: return move_mouse(viewer, (SDL_Point){event->motion.x, event->motion.y});
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: use_button(viewer, &event->button); return true;
    case SDL_MOUSEWHEEL: turn_wheel(viewer, event->wheel.y); return true;
    default: return event->type == SDL_WINDOWEVENT;
    }
}

/* ---- Output ---- */

/* The title sums up the state, for window lists and screen readers. */
static void set_title(const Viewer *viewer) {
    const Session *session = viewer->session;
    const Fragment *fragment = session_fragment(session);
    char pixel[32] = "", detail[96] = "", title[512];
    if (session->has_pixel)
        snprintf(pixel, sizeof pixel, ", pixel %d,%d", session->pixel.x, session->pixel.y);
    if (fragment)
        snprintf(detail, sizeof detail, ", fragment %zu/%zu at %s", session->fragment + 1, session->history.count,
                 vrs_rate_name(fragment->rate).text);
    snprintf(title, sizeof title, "vrsref view: %.64s, pass %u, draw %u/%u, %s, layer %u, zoom %.3g, %s%s%s%s",
             vrs_profile_name(session->profile), session->choice.pass, session_draws_shown(session),
             session_draw_count(session), session->frame.colors ? session->frame.name : "no picture",
             session->choice.layer, viewer->canvas.zoom, overlay_name(session->overlay_kind),
             viewer->canvas.outlines ? ", outlines" : "", pixel, detail);
    SDL_SetWindowTitle(viewer->window, title);
}

/* Follows the window's size, and gives its surface. */
static SDL_Surface *lay_out(Viewer *viewer) {
    SDL_Surface *screen = SDL_GetWindowSurface(viewer->window);
    if (!screen || (viewer->surface && viewer->surface->w == screen->w && viewer->surface->h == screen->h))
        return screen;
    SDL_FreeSurface(viewer->surface);
    viewer->surface = SDL_CreateRGBSurfaceWithFormat(0, screen->w, screen->h, 32, SDL_PIXELFORMAT_RGB888);
    int split = SDL_max(screen->w - PANEL_WIDTH * viewer->panel.scale, 0);
    viewer->canvas.area = (SDL_Rect){0, 0, split, screen->h};
    viewer->panel.area = (SDL_Rect){split, 0, screen->w - split, screen->h};
    return viewer->surface ? screen : NULL;
}

static bool paint(Viewer *viewer) {
    SDL_Surface *screen = lay_out(viewer);
    if (!screen)
        return false;
    canvas_paint(&viewer->canvas, viewer->session, viewer->surface);
    panel_paint(&viewer->panel, viewer->session, &viewer->canvas, viewer->surface);
    SDL_BlitSurface(viewer->surface, NULL, screen, NULL);
    /* This fails while the window is being resized, and the event that follows paints it again. */
    SDL_UpdateWindowSurface(viewer->window);
    set_title(viewer);
    return true;
}

/* ---- Running ---- */

/* Without a display, SDL falls back on drivers that show nothing, where the viewer would seem to hang. */
static bool has_display(void) {
    const char *driver = SDL_GetCurrentVideoDriver();
    if (SDL_strcmp(driver, "offscreen") != 0 && SDL_strcmp(driver, "dummy") != 0)
        return true;
    SDL_SetError("no display was found; is DISPLAY or WAYLAND_DISPLAY set?");
    return false;
}

static bool open_window(Viewer *viewer) {
    SDL_Rect bounds;
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) < 0 || !has_display() || SDL_GetDisplayUsableBounds(0, &bounds) < 0)
        return false;
    /* X11 can show a surface without OpenGL, which would start a second CPU rasterizer where there is no GPU. */
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0)
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    int scale = viewer->panel.scale = bounds.h >= DENSE_DISPLAY ? 2 : 1;
    viewer->window = SDL_CreateWindow("vrsref view", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      SDL_min((CANVAS_WIDTH + PANEL_WIDTH) * scale, bounds.w),
                                      SDL_min(WINDOW_HEIGHT * scale, bounds.h), SDL_WINDOW_RESIZABLE);
    if (!viewer->window)
        return false;
    SDL_SetWindowMinimumSize(viewer->window, PANEL_WIDTH * scale + SMALLEST_SIDE, SMALLEST_SIDE);
    SDL_StopTextInput();
    return lay_out(viewer);
}

/* Not SDL_WaitEvent, which wakes itself through a second X11 connection: that request can arrive after the window is
 * destroyed, and Xlib then ends the process with an error. */
static void wait_for_event(SDL_Event *event) {
    enum { PAUSE_MILLISECONDS = 8 };
    while (!SDL_PollEvent(event))
        SDL_Delay(PAUSE_MILLISECONDS);
}

static bool run_events(Viewer *viewer) {
    canvas_fit(&viewer->canvas, &viewer->session->frame);
    if (viewer->session->has_pixel)
        canvas_focus(&viewer->canvas, viewer->session->pixel);
    for (bool stale = true; !viewer->done;) {
        SDL_Event event;
        if (stale && !paint(viewer))
            return false;
        wait_for_event(&event);
        stale = false;
        do
            stale |= handle(viewer, &event);
        while (!viewer->done && SDL_PollEvent(&event));
    }
    return true;
}

bool window_run(Session *session, VrsError *error) {
    Viewer viewer = {session};
    bool ran = open_window(&viewer) && run_events(&viewer);
    if (!ran)
        vrs_fail(error, "cannot show a window: %s", SDL_GetError());
    SDL_FreeSurface(viewer.surface);
    if (viewer.window)
        SDL_DestroyWindow(viewer.window);
    SDL_Quit();
    return ran;
}
