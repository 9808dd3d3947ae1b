#include "window.h"
#include "base/error.h"
#include "base/text.h"
#include "input.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CANVAS_WIDTH = 960,
    WINDOW_HEIGHT = 800,
    SMALLEST_SIDE = 240,         /* of the canvas */
    DENSE_DISPLAY = 1600,        /* from this height on, everything is twice as large */
    PATIENCE_MILLISECONDS = 200, /* for an action, before its progress is shown */
    PROGRESS_MILLISECONDS = 50,
};

typedef struct Viewer {
    Session *session;
    SDL_Window *window;
    SDL_Surface *surface; /* in the format that painting needs, whatever the window's is */
    Canvas canvas;
    Panel panel;
    Input input;
    bool is_broken; /* SDL has failed, and its error says how */
} Viewer;

/* ---- Painting ---- */

static void write_selection(FILE *title, const Session *session) {
    const Frame *frame = &session->frame;
    const Fragment *fragment = session_fragment(session);
    fprintf(title, ", pixel %d,%d", session->pixel.x, session->pixel.y);
    if (fragment)
        fprintf(title, ", fragment %zu/%zu at %s", session->fragment + 1, session->history.count,
                vrs_rate_name(fragment->rate).text);
    if (!frame_has_pixel(frame, session->pixel.x, session->pixel.y))
        return;
    const size_t index = frame_index(frame, session->pixel.x, session->pixel.y);
    const uint32_t sample = frame->errors ? frame_worst_sample(frame, index) : 0;
    fprintf(title, ", reference %s", frame_value(frame, &frame->reference, index, sample).text);
    if (frame->errors)
        fprintf(title, ", device %s", frame_value(frame, &frame->device, index, sample).text);
}

/* The title sums up the state, for window lists and screen readers. */
static void set_title(const Viewer *viewer) {
    const Session *session = viewer->session;
    const Tone *tone = &session->tone;
    VrsText title;
    if (!vrs_text_begin(&title, NULL))
        return;
    fprintf(title.stream, "vrsref view: %.64s, ", vrs_profile_name(session->profile));
    if (session_is_on_pass(session))
        fprintf(title.stream, "pass %u, draw %u/%u", session->choice.pass, session_draws_shown(session),
                session_step(session)->draw_count);
    else
        fprintf(title.stream, "step %u, %s", session_place_in_list(session),
                vrs_step_kind_name(session_step(session)->kind));
    fprintf(title.stream, ", %s, layer %u, zoom %.3g, %s%s", session->frame.colors ? session->frame.name : "no picture",
            session->choice.layer, viewer->canvas.zoom, overlay_name(session->overlay_kind),
            viewer->canvas.outlines ? ", outlines" : "");
    if (tone->exposure || tone->channel || tone->is_fitted || tone->shows_device)
        fprintf(title.stream, ", %s's %s from %.6g to %.6g",
                tone_shows_device(tone, &session->frame) ? "device" : "reference", channel_name(tone->channel),
                session->frame.black, session->frame.white);
    fputs(tone->has_gamma ? ", gamma" : "", title.stream);
    if (session->has_pixel)
        write_selection(title.stream, session);
    char *text = vrs_text_finish(&title, NULL);
    if (text)
        SDL_SetWindowTitle(viewer->window, text);
    free(text);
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

static void show(Viewer *viewer, SDL_Surface *screen) {
    SDL_BlitSurface(viewer->surface, NULL, screen, NULL);
    /* This fails while the window is being resized, and the event that follows paints it again. */
    SDL_UpdateWindowSurface(viewer->window);
}

static bool paint(Viewer *viewer) {
    SDL_Surface *screen = lay_out(viewer);
    if (!screen)
        return false;
    canvas_paint(&viewer->canvas, viewer->session, viewer->surface);
    panel_paint(&viewer->panel, viewer->session, &viewer->canvas, input_pointed(&viewer->input), viewer->surface);
    show(viewer, screen);
    set_title(viewer);
    return true;
}

/* Over what was painted last, since the session is the worker's now. */
static bool paint_progress(Viewer *viewer, uint32_t milliseconds) {
    SDL_Surface *screen = lay_out(viewer);
    if (!screen)
        return false;
    const Progress progress = work_progress(&viewer->session->work);
    panel_paint_progress(&viewer->panel, &progress, milliseconds, viewer->surface);
    show(viewer, screen);
    SDL_SetWindowTitle(viewer->window, "vrsref view: working");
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

static void close_window(Viewer *viewer) {
    SDL_FreeSurface(viewer->surface);
    if (viewer->window)
        SDL_DestroyWindow(viewer->window);
}

static bool need_window(Viewer *viewer) {
    viewer->is_broken = viewer->is_broken || (!viewer->window && !open_window(viewer));
    return !viewer->is_broken;
}

/* Keys stay queued until the action has ended, but clicks were meant for a picture that is going away. */
static int sift_event(void *quits, SDL_Event *event) {
    *(bool *)quits |= input_is_quit(event);
    return event->type != SDL_MOUSEBUTTONDOWN && event->type != SDL_MOUSEBUTTONUP;
}

static void run_action(void *user) {
    Viewer *viewer = user;
    session_act(viewer->session, viewer->input.action);
}

/* An action that ends soon needs no window, so bad arguments are refused without one. */
static void act(Viewer *viewer) {
    Work *work = &viewer->session->work;
    const uint32_t start = SDL_GetTicks();
    viewer->input.has_action = false;
    work_start(work, run_action, viewer);
    for (uint32_t wait = PATIENCE_MILLISECONDS; !work_wait(work, wait); wait = PROGRESS_MILLISECONDS) {
        if (!need_window(viewer))
            continue;
        bool quits = false;
        SDL_PumpEvents();
        SDL_FilterEvents(sift_event, &quits);
        viewer->input.pressed = viewer->input.dragging = false;
        if (quits) {
            /* The library's work cannot be interrupted, and leaves nothing to save. */
            close_window(viewer);
            _Exit(EXIT_SUCCESS);
        }
        viewer->is_broken = !paint_progress(viewer, SDL_GetTicks() - start);
    }
}

/* Fits a picture of a new size into the canvas. */
static void act_and_adjust(Viewer *viewer) {
    const Frame *frame = &viewer->session->frame;
    const int width = frame->width, height = frame->height;
    const ActionKind kind = viewer->input.action.kind;
    act(viewer);
    if (kind != ACTION_PROFILE && (frame->width != width || frame->height != height))
        canvas_fit(&viewer->canvas, frame);
}

static void run_events(Viewer *viewer) {
    Input *input = &viewer->input;
    canvas_fit(&viewer->canvas, &viewer->session->frame);
    if (viewer->session->has_pixel)
        canvas_focus(&viewer->canvas, viewer->session->pixel);
    for (bool stale = true; !input->quits && !viewer->is_broken;) {
        SDL_Event event;
        if (stale && (viewer->is_broken = !paint(viewer)))
            return;
        wait_for_event(&event);
        stale = false;
        do {
            stale |= input_handle(input, &event);
            if (input->has_action)
                act_and_adjust(viewer);
        } while (!input->quits && !viewer->is_broken && SDL_PollEvent(&event));
    }
}

bool window_run(Session *session) {
    Viewer viewer = {session, .canvas.zoom = 1, .panel.list_choice = -1};
    viewer.input = (Input){session, &viewer.canvas, &viewer.panel, .mouse = {-1, -1}, .action = {ACTION_OPEN}};
    act(&viewer);
    const bool is_open = session->frame.colors;
    if (is_open && need_window(&viewer))
        run_events(&viewer);
    if (is_open && viewer.is_broken)
        vrs_fail(&session->problem, "cannot show a window: %s", SDL_GetError());
    close_window(&viewer);
    SDL_Quit();
    return is_open && !viewer.is_broken;
}
