#include "panel.h"

#include <inttypes.h>

enum { BACKGROUND = 0x1d1f26, TEXT = 0xe4e6eb, FAINT = 0x9aa1b0, HEADING = 0xffd21f, PROBLEM = 0xff7b72 };
enum { LEGEND_COLUMNS = 3, KEY_LINES = 6 };
enum { EXPLANATION_INDENT = 17 }; /* just past the column in which its values start */

static const char keys[] = "click      explain a pixel   D  next draw        1  final rate       0    no overlay\n"
                           "drag       pan, as arrows    F  next fragment    2  pipeline rate    O    outlines\n"
                           "wheel      zoom, as + and -  P  next profile     3  primitive rate   Esc  deselect\n"
                           "Home, Z    fit, go to pixel  N  next pass        4  attachment rate  Q    quit\n"
                           "PgUp PgDn  scroll the text   T  next target      5  invocations\n"
                           "Shift      steps go back     L  next layer       6  diff's verdict   7    measured rate";

static int line_height(const Pen *pen) {
    return CELL_HEIGHT * pen->scale;
}

static void write_invocations(Pen *pen, const VrsPassStatistics *statistics) {
    VrsRateCount total = statistics->per_sample;
    for (size_t width = 0; width < SDL_arraysize(statistics->sizes); width++) {
        for (size_t height = 0; height < SDL_arraysize(statistics->sizes[0]); height++) {
            total.invocations += statistics->sizes[width][height].invocations;
            total.pixels += statistics->sizes[width][height].pixels;
        }
    }
    pen_print(pen, TEXT, "shading  %" PRIu64 " invocations, where 1x1 would take %" PRIu64, total.invocations,
              total.pixels);
}

static void write_state(Pen *pen, const Session *session, const Canvas *canvas) {
    const Frame *frame = &session->frame;
    uint32_t pass = session->choice.pass;
    pen_print(pen, HEADING, "%s", session->options.path);
    pen_print(pen, TEXT, "profile  %s", vrs_profile_name(session->profile));
    pen_print(pen, TEXT, "pass     %u (of %u), after draw %u of %u  %s", pass, vrs_scene_pass_count(session->scene),
              session_draws_shown(session), session_draw_count(session), vrs_scene_pass_name(session->scene, pass));
    if (!frame->colors)
        return;
    pen_print(pen, TEXT, "target   %s, %dx%d, %u sample%s, layer %u (of %u)", frame->name, frame->width, frame->height,
              frame->samples, frame->samples == 1 ? "" : "s", session->choice.layer, frame->layers);
    write_invocations(pen, &frame->statistics);
    pen_print(pen, TEXT, "view     %s, zoom %.3g%s", overlay_name(session->overlay_kind), canvas->zoom,
              canvas->outlines && canvas->zoom < OUTLINE_ZOOM ? " (zoom in to see the outlines)" : "");
}

static void write_legend(Pen *pen, const Session *session) {
    int entries = 0, side = (CELL_HEIGHT - 3) * pen->scale;
    for (const OverlayGroup *group = session->overlay.groups; group < session->overlay.groups + OVERLAY_GROUPS;
         group++) {
        if (!group->pixels)
            continue;
        if (entries && entries % LEGEND_COLUMNS == 0)
            pen->y += line_height(pen);
        Pen entry = *pen;
        entry.left += entries++ % LEGEND_COLUMNS * (PANEL_COLUMNS / LEGEND_COLUMNS) * CELL_WIDTH * pen->scale;
        SDL_FillRect(pen->surface, &(SDL_Rect){entry.left, entry.y - pen->scale, side, side}, group->color);
        pen_print(&entry, TEXT, "  %s %.3g%%", group->name,
                  100.0 * (double)group->pixels / (double)frame_pixel_count(&session->frame));
    }
    if (entries)
        pen->y += line_height(pen);
}

static void write_causes(Pen *pen, const Session *session) {
    enum { MOST_REGIONS = 3 };
    const VrsVerdict *verdict = session->overlay_kind == OVERLAY_VERDICT ? session->verdict : NULL;
    for (uint32_t n = 0; verdict && n < SDL_min(verdict->region_count, MOST_REGIONS); n++)
        pen_print(pen, PROBLEM, "%" PRIu64 " wrong pixels around %d,%d: %s", verdict->regions[n]->pixels,
                  verdict->regions[n]->worst.x, verdict->regions[n]->worst.y, verdict->regions[n]->message);
}

static void write_pixel(Pen *pen, const Session *session) {
    const Fragment *fragment = session_fragment(session);
    SDL_Point pixel = session->pixel;
    if (!session->has_pixel || !frame_has_pixel(&session->frame, pixel.x, pixel.y)) {
        pen_write(pen, FAINT, session->frame.colors ? "Click a pixel to see why it was shaded as it was." : "");
        return;
    }
    size_t index = frame_index(&session->frame, pixel.x, pixel.y);
    const Overlay *overlay = &session->overlay;
    pen_print(pen, HEADING, "Pixel %d,%d is #%06x", pixel.x, pixel.y, session->frame.colors[index]);
    if (overlay->pixels && overlay->pixels[index] != NO_GROUP)
        pen_print(pen, TEXT, "%s: %s", overlay_name(session->overlay_kind),
                  overlay->groups[overlay->pixels[index]].name);
    if (session->measured && *session->measured)
        pen_write(pen, TEXT, session->measured);
    if (!fragment) {
        pen_write(pen, TEXT, "No primitive covers it.");
        return;
    }
    pen_print(pen, HEADING, "Fragment %zu of %zu%s", session->fragment + 1, session->history.count,
              fragment->draw > session_draws_shown(session) ? ", of a draw that is still to come" : "");
}

static void write_explanation(Panel *panel, Pen pen, int bottom, const char *text) {
    pen.indent = EXPLANATION_INDENT;
    Pen measuring = pen;
    SDL_SetClipRect(pen.surface, &(SDL_Rect){0});
    pen_write(&measuring, TEXT, text);
    int hidden = SDL_max((measuring.y - bottom + line_height(&pen) - 1) / line_height(&pen), 0);
    panel->scroll = SDL_max(SDL_min(panel->scroll, hidden), 0);
    SDL_SetClipRect(pen.surface, &(SDL_Rect){panel->area.x, pen.y, panel->area.w, bottom - pen.y});
    pen.y -= panel->scroll * line_height(&pen);
    pen_write(&pen, TEXT, text);
}

void panel_paint(Panel *panel, const Session *session, const Canvas *canvas, SDL_Surface *surface) {
    int margin = PANEL_MARGIN * panel->scale;
    Pen pen = {surface, panel->area.x + margin, margin, PANEL_COLUMNS, panel->scale}, key_pen = pen;
    key_pen.y = panel->area.h - margin - KEY_LINES * line_height(&pen);
    int bottom = key_pen.y - margin;
    SDL_SetClipRect(surface, &panel->area);
    SDL_FillRect(surface, NULL, BACKGROUND);
    SDL_FillRect(surface, &(SDL_Rect){pen.left, bottom + margin / 3, panel->area.w - 2 * margin, 1}, FAINT);
    pen_write(&key_pen, FAINT, keys);

    SDL_SetClipRect(surface, &(SDL_Rect){panel->area.x, 0, panel->area.w, bottom});
    write_state(&pen, session, canvas);
    pen.y += line_height(&pen) / 2;
    write_legend(&pen, session);
    write_causes(&pen, session);
    if (session->problem.message[0])
        pen_write(&pen, PROBLEM, session->problem.message);
    pen.y += line_height(&pen);
    write_pixel(&pen, session);
    if (session_fragment(session))
        write_explanation(panel, pen, bottom, session_fragment(session)->explanation);
}
