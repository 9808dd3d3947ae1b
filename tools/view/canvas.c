#include "canvas.h"
#include "base/sample_positions.h"

#include <math.h>

enum { MIN_ZOOM_LOG2 = -5, MAX_ZOOM_LOG2 = 8, SAMPLE_ZOOM = 32, FOCUS_ZOOM = 64 };
enum { OVERLAY_SHARE = 140, HEAT_SHARE = 256, OUTLINE_SHARE = 110 }; /* out of 256 */
enum { BACKGROUND = 0x101014, BLACK = 0x000000, WHITE = 0xffffff, FRAGMENT_COLOR = 0xffd21f, SHADING_COLOR = 0xff3df0 };

/* ---- The camera. Axis 0 is x and 1 is y. ---- */

static int middle(const Canvas *canvas, int axis) {
    return (axis ? canvas->area.h : canvas->area.w) / 2;
}

static double to_frame(const Canvas *canvas, int axis, double position) {
    return canvas->center[axis] + (position - middle(canvas, axis)) / canvas->zoom;
}

/* The first window pixel whose centre is at or past that point of the frame. */
static SDL_Point to_window(const Canvas *canvas, double x, double y) {
    return (SDL_Point){(int)ceil((x - canvas->center[0]) * canvas->zoom - 0.5) + middle(canvas, 0),
                       (int)ceil((y - canvas->center[1]) * canvas->zoom - 0.5) + middle(canvas, 1)};
}

SDL_Point canvas_pixel_at(const Canvas *canvas, SDL_Point point) {
    return (SDL_Point){(int)floor(to_frame(canvas, 0, point.x + 0.5)), (int)floor(to_frame(canvas, 1, point.y + 0.5))};
}

void canvas_fit(Canvas *canvas, const Frame *frame) {
    if (!frame->colors)
        return;
    double zoom = fmin((double)canvas->area.w / frame->width, (double)canvas->area.h / frame->height);
    canvas->zoom = zoom < 1 ? fmax(zoom, exp2(MIN_ZOOM_LOG2)) : fmin(floor(zoom), exp2(MAX_ZOOM_LOG2));
    canvas->center[0] = frame->width / 2.0;
    canvas->center[1] = frame->height / 2.0;
}

void canvas_focus(Canvas *canvas, SDL_Point pixel) {
    canvas->zoom = FOCUS_ZOOM;
    canvas->center[0] = pixel.x + 0.5;
    canvas->center[1] = pixel.y + 0.5;
}

void canvas_zoom(Canvas *canvas, int direction, SDL_Point anchor) {
    const int position[2] = {anchor.x, anchor.y};
    double power = direction > 0 ? floor(log2(canvas->zoom)) + 1 : ceil(log2(canvas->zoom)) - 1;
    double zoom = exp2(fmin(fmax(power, MIN_ZOOM_LOG2), MAX_ZOOM_LOG2));
    for (int axis = 0; axis < 2; axis++)
        canvas->center[axis] = to_frame(canvas, axis, position[axis]) - (position[axis] - middle(canvas, axis)) / zoom;
    canvas->zoom = zoom;
}

void canvas_pan(Canvas *canvas, const Frame *frame, int dx, int dy) {
    if (!frame->colors)
        return;
    canvas->center[0] = fmin(fmax(canvas->center[0] - dx / canvas->zoom, 0), frame->width);
    canvas->center[1] = fmin(fmax(canvas->center[1] - dy / canvas->zoom, 0), frame->height);
}

/* ---- The picture ---- */

static Color pixel_color(const Session *session, int x, int y) {
    if (!frame_has_pixel(&session->frame, x, y))
        return BACKGROUND;
    size_t index = frame_index(&session->frame, x, y);
    const Overlay *overlay = &session->overlay;
    Color color = session->frame.colors[index];
    if (overlay->pixels && overlay->pixels[index] != NO_GROUP)
        color = paint_mix(color, overlay->groups[overlay->pixels[index]].color,
                          session->overlay_kind == OVERLAY_ERROR ? HEAT_SHARE : OVERLAY_SHARE);
    return color;
}

/* A window pixel that spans several of the frame shows the mean of two by two of them. */
static Color shrunk_color(const Session *session, int x, int y) {
    const int half = 128;
    int right = x + (x >= 0 && x + 1 < session->frame.width), below = y + (y >= 0 && y + 1 < session->frame.height);
    return paint_mix(paint_mix(pixel_color(session, x, y), pixel_color(session, right, y), half),
                     paint_mix(pixel_color(session, x, below), pixel_color(session, right, below), half), half);
}

/* Whether a pixel and its neighbour show different fragments. Those lie on a grid from the frame's origin. */
static bool are_apart(const Frame *frame, SDL_Point pixel, SDL_Point neighbour) {
    if (!frame_has_pixel(frame, pixel.x, pixel.y) || !frame_has_pixel(frame, neighbour.x, neighbour.y))
        return false;
    const VrsPixelRecord *a = &frame->records[frame_index(frame, pixel.x, pixel.y)];
    const VrsPixelRecord *b = &frame->records[frame_index(frame, neighbour.x, neighbour.y)];
    if (a->draw != b->draw || a->primitive != b->primitive || a->width != b->width || a->height != b->height)
        return true;
    return a->draw && (pixel.x / a->width != neighbour.x / a->width || pixel.y / a->height != neighbour.y / a->height);
}

static Color contrasting(Color color) {
    return (color >> 8 & 0xff) < 0x60 ? WHITE : BLACK;
}

static void paint_row(const Canvas *canvas, const Session *session, int y, Color *row) {
    bool outlines = canvas->outlines && canvas->zoom >= OUTLINE_ZOOM;
    SDL_Point previous = canvas_pixel_at(canvas, (SDL_Point){-1, y - 1});
    for (int x = 0; x < canvas->area.w; x++) {
        SDL_Point pixel = canvas_pixel_at(canvas, (SDL_Point){x, y});
        row[x] = canvas->zoom < 1 ? shrunk_color(session, pixel.x, pixel.y) : pixel_color(session, pixel.x, pixel.y);
        if (outlines && (pixel.x != previous.x || pixel.y != previous.y) && are_apart(&session->frame, pixel, previous))
            row[x] = paint_mix(row[x], contrasting(row[x]), OUTLINE_SHARE);
        previous.x = pixel.x;
    }
}

/* ---- Samples and the selection ---- */

static int sample_radius(const Canvas *canvas, uint32_t samples) {
    return (int)(canvas->zoom / (samples > VK_SAMPLE_COUNT_4_BIT ? 16 : 11));
}

static SDL_Point sample_point(const Canvas *canvas, int x, int y, uint32_t samples, uint32_t sample) {
    VkSampleLocationEXT position = vrs_standard_sample_location(samples, sample);
    return to_window(canvas, x + (double)position.x, y + (double)position.y);
}

static void paint_sample(const Canvas *canvas, const Frame *frame, SDL_Point pixel, uint32_t sample,
                         SDL_Surface *surface) {
    SDL_Point point = sample_point(canvas, pixel.x, pixel.y, frame->samples, sample);
    Color color = frame_sample(frame, pixel.x, pixel.y, sample);
    int radius = sample_radius(canvas, frame->samples);
    paint_disc(surface, point, radius + 1, paint_mix(color, contrasting(color), OUTLINE_SHARE));
    paint_disc(surface, point, radius, color);
}

static void paint_samples(const Canvas *canvas, const Frame *frame, SDL_Surface *surface) {
    SDL_Point first = canvas_pixel_at(canvas, (SDL_Point){0, 0});
    SDL_Point last = canvas_pixel_at(canvas, (SDL_Point){canvas->area.w, canvas->area.h});
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++)
            for (uint32_t sample = 0; frame_has_pixel(frame, x, y) && sample < frame->samples; sample++)
                paint_sample(canvas, frame, (SDL_Point){x, y}, sample, surface);
}

/* Rings, which the samples themselves are then painted into. A resolved target has fewer samples than its fragments. */
static void paint_coverage(const Canvas *canvas, const Fragment *fragment, SDL_Surface *surface) {
    const VkRect2D *box = &fragment->rectangle;
    for (int y = 0; y < (int)box->extent.height; y++)
        for (int x = 0; x < (int)box->extent.width; x++)
            for (uint32_t sample = 0; sample < fragment->samples; sample++)
                if (fragment->coverage[y][x] >> sample & 1)
                    paint_disc(surface,
                               sample_point(canvas, box->offset.x + x, box->offset.y + y, fragment->samples, sample),
                               sample_radius(canvas, fragment->samples) + 3, FRAGMENT_COLOR);
}

static void paint_box(const Canvas *canvas, VkRect2D box, int inset, Color color, SDL_Surface *surface) {
    SDL_Point from = to_window(canvas, box.offset.x, box.offset.y);
    SDL_Point to = to_window(canvas, (double)box.offset.x + box.extent.width, (double)box.offset.y + box.extent.height);
    SDL_Rect rect = {from.x + inset, from.y + inset, to.x - from.x - 2 * inset, to.y - from.y - 2 * inset};
    paint_frame(surface, rect, 3, BLACK);
    paint_frame(surface, rect, 2, color);
}

static void paint_selection(const Canvas *canvas, const Session *session, SDL_Surface *surface) {
    const Fragment *fragment = session_fragment(session);
    bool close = canvas->zoom >= SAMPLE_ZOOM;
    if (fragment)
        paint_box(canvas, fragment->rectangle, close ? 0 : -3, FRAGMENT_COLOR, surface);
    paint_box(canvas, (VkRect2D){{session->pixel.x, session->pixel.y}, {1, 1}}, close ? 3 : 0, WHITE, surface);
    if (fragment && fragment->shaded && close) {
        SDL_Point at = to_window(canvas, fragment->position[0], fragment->position[1]);
        const SDL_Rect cross[] = {{at.x - 9, at.y - 1, 19, 3}, {at.x - 1, at.y - 9, 3, 19}};
        SDL_FillRects(surface, cross, SDL_arraysize(cross), SHADING_COLOR);
    }
}

void canvas_paint(const Canvas *canvas, const Session *session, SDL_Surface *surface) {
    SDL_SetClipRect(surface, &canvas->area);
    for (int y = 0; y < canvas->area.h; y++)
        paint_row(canvas, session, y, (Color *)((uint8_t *)surface->pixels + (size_t)y * (size_t)surface->pitch));
    if (canvas->zoom >= SAMPLE_ZOOM) {
        if (session_fragment(session))
            paint_coverage(canvas, session_fragment(session), surface);
        paint_samples(canvas, &session->frame, surface);
    }
    if (session->has_pixel)
        paint_selection(canvas, session, surface);
}
