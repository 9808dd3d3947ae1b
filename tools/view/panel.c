#include "panel.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { BACKGROUND = 0x1d1f26, TEXT = 0xe4e6eb, FAINT = 0x9aa1b0, HEADING = 0xffd21f, PROBLEM = 0xff7b72 };
enum { CHOSEN_ROW = 0x39405a };
enum { LEGEND_COLUMNS = 3, KEY_LINES = 8, VALUE_LINES = 3 };
enum { EXPLANATION_INDENT = 17 }; /* just past the column in which its values start */

static const char keys[] = "click       explain, or follow  D  next draw      E  more exposure  1  final rate\n"
                           "right click explain only        F  next fragment  A  fit the range  2  pipeline rate\n"
                           "Esc         list the steps      P  next profile   G  gamma          3  primitive rate\n"
                           "Backspace   go to the screen    N  next step      C  next channel   4  attachment rate\n"
                           "drag arrows pan                 T  next target    V  device's view  5  invocations\n"
                           "wheel + -   zoom                L  next layer     O  outlines       6  diff's verdict\n"
                           "Home, Z     fit, go to pixel    Shift: go back,   0  no overlay     7  measured rate\n"
                           "PgUp PgDn   scroll the text        or less        Q  quit           8  error";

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

static void write_tone(Pen *pen, const Session *session) {
    const Frame *frame = &session->frame;
    const Tone *tone = &session->tone;
    pen_print(pen, TEXT, "colours  %s's %s, %+d stops%s%s: black is %.6g, white %.6g%s",
              tone_shows_device(tone, frame) ? "device" : "reference", channel_name(tone->channel), tone->exposure,
              tone->is_fitted ? ", fitted" : "", tone->has_gamma ? ", gamma" : "", frame->black, frame->white,
              tone->shows_device && !frame->errors ? " (no device's picture)" : "");
}

static void write_state(Pen *pen, const Session *session, const Canvas *canvas) {
    const Frame *frame = &session->frame;
    const VrsScenePass *step = session_step(session);
    pen_print(pen, HEADING, "%s", session->options.path);
    pen_print(pen, TEXT, "profile  %s", vrs_profile_name(session->profile));
    if (session->scene->step_count)
        pen_print(pen, TEXT, "step     %u, a %s of frame %u  %s", session_place_in_list(session),
                  vrs_step_kind_name(step->kind), step->frame, session_is_on_pass(session) ? "" : step->name);
    if (session_is_on_pass(session))
        pen_print(pen, TEXT, "pass     %u (of %u), after draw %u of %u  %s", session->choice.pass,
                  session->scene->pass_count, session_draws_shown(session), step->draw_count, step->name);
    if (!frame->colors)
        return;
    pen_print(pen, TEXT, "target   %s (%u of %u)", frame->name, session->choice.target + 1,
              vrs_tool_picture_count(step));
    pen_print(pen, TEXT, "format   %s, %dx%d, %u sample%s, layer %u (of %u)",
              vrs_tool_value_type(&frame->reference).format, frame->width, frame->height, frame->samples,
              frame->samples == 1 ? "" : "s", frame->layer, frame->layers);
    if (session_is_on_pass(session))
        write_invocations(pen, &frame->statistics);
    write_tone(pen, session);
    pen_print(pen, TEXT, "view     %s%s, zoom %.3g%s", overlay_name(session->overlay_kind),
              session->overlay_kind == OVERLAY_ERROR ? " in steps" : "", canvas->zoom,
              canvas->outlines && canvas->zoom < OUTLINE_ZOOM ? " (zoom in to see the outlines)" : "");
}

/* It always takes the same room, so that what follows stands still as the cursor moves. */
static void write_values(Pen pen, const Frame *frame, SDL_Point pixel) {
    if (!frame_has_pixel(frame, pixel.x, pixel.y)) {
        pen_write(&pen, FAINT, frame->colors ? "Point at a pixel for its values." : "");
        return;
    }
    const size_t index = frame_index(frame, pixel.x, pixel.y);
    const uint32_t sample = frame->errors ? frame_worst_sample(frame, index) : 0;
    char which[32] = "", error[48] = "";
    if (frame->samples > 1)
        snprintf(which, sizeof which, ", sample %u", sample);
    if (frame->errors)
        snprintf(error, sizeof error, ": %.3g steps apart", (double)frame_error(frame, index, sample));
    pen_print(&pen, HEADING, "At %d,%d%s%s", pixel.x, pixel.y, which, error);
    pen_print(&pen, TEXT, "reference  %s", frame_value(frame, &frame->reference, index, sample).text);
    if (frame->errors)
        pen_print(&pen, TEXT, "device     %s", frame_value(frame, &frame->device, index, sample).text);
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
        pen_print(&entry, TEXT, "  %s: %.3g%%", group->name,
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
    SDL_Point pixel = session->pixel;
    size_t index = frame_index(&session->frame, pixel.x, pixel.y);
    const Overlay *overlay = &session->overlay;
    pen_print(pen, HEADING, "Pixel %d,%d is #%06x", pixel.x, pixel.y, session->frame.colors[index]);
    if (overlay->pixels && overlay->pixels[index] != NO_GROUP)
        pen_print(pen, TEXT, "%s: %s", overlay_name(session->overlay_kind),
                  overlay->groups[overlay->pixels[index]].name);
    if (session->measured && *session->measured)
        pen_write(pen, TEXT, session->measured);
}

static void write_texts(Pen *pen, const Session *session) {
    if (session->way_back) {
        pen_write(pen, TEXT, session->way_back);
        pen->y += line_height(pen);
    }
    const Fragment *fragment = session_fragment(session);
    if (!fragment) {
        pen_write(pen, TEXT, session_is_on_pass(session) ? "No primitive covers it." : "");
        return;
    }
    pen_print(pen, HEADING, "Fragment %zu of %zu%s", session->fragment + 1, session->history.count,
              fragment->draw > session_draws_shown(session) ? ", of a draw that is still to come" : "");
    pen_write(pen, TEXT, fragment->explanation);
}

static void write_explanation(Panel *panel, Pen pen, int bottom, const Session *session) {
    pen.indent = EXPLANATION_INDENT;
    Pen measuring = pen;
    SDL_SetClipRect(pen.surface, &(SDL_Rect){0});
    write_texts(&measuring, session);
    int hidden = SDL_max((measuring.y - bottom + line_height(&pen) - 1) / line_height(&pen), 0);
    panel->scroll = SDL_max(SDL_min(panel->scroll, hidden), 0);
    SDL_SetClipRect(pen.surface, &(SDL_Rect){panel->area.x, pen.y, panel->area.w, bottom - pen.y});
    pen.y -= panel->scroll * line_height(&pen);
    write_texts(&pen, session);
}

static void write_row(Pen *pen, const Session *session, uint32_t place) {
    const uint32_t index = session_listed(session, place);
    const VrsScenePass *step = &session->scene->passes[index];
    char where[48] = "", kind[32], row[PANEL_COLUMNS + 1];
    if (session->scene->step_count)
        snprintf(where, sizeof where, "frame %u  step %-4u ", step->frame, place);
    snprintf(kind, sizeof kind, index < session->scene->pass_count ? "%s %u" : "%s", vrs_step_kind_name(step->kind),
             index);
    SDL_snprintf(row, sizeof row, "%s%-9s %s", where, kind, step->name);
    row[strcspn(row, "\n")] = '\0';
    pen_write(pen, step->problem ? PROBLEM : vrs_tool_picture_count(step) ? TEXT : FAINT, row);
}

static void write_list(Panel *panel, Pen pen, int bottom, const Session *session) {
    const int length = (int)session_list_length(session), chosen = (int)session_place_in_list(session);
    pen_write(&pen, FAINT,
              session->is_on_screen ? "Click a pixel to go to the draw that made it, or a step to see its result."
                                    : "Click a pixel to see why it was shaded as it was, or a step to see its result.");
    const int rows = SDL_max(SDL_min((bottom - pen.y) / line_height(&pen), length), 0);
    if (chosen != panel->list_choice)
        panel->list_scroll = SDL_max(SDL_min(panel->list_scroll, chosen), chosen - rows + 1);
    panel->list_choice = chosen;
    panel->list_scroll = SDL_max(SDL_min(panel->list_scroll, length - rows), 0);
    panel->list_area = (SDL_Rect){panel->area.x, pen.y - pen.scale, panel->area.w, rows * line_height(&pen)};
    for (int place = panel->list_scroll; place < panel->list_scroll + rows; place++) {
        if (place == chosen)
            SDL_FillRect(pen.surface, &(SDL_Rect){panel->area.x, pen.y - pen.scale, panel->area.w, line_height(&pen)},
                         CHOSEN_ROW);
        write_row(&pen, session, (uint32_t)place);
    }
}

void panel_scroll(Panel *panel, int lines) {
    *(panel->list_area.h ? &panel->list_scroll : &panel->scroll) += lines;
}

int panel_step_at(const Panel *panel, SDL_Point point) {
    return SDL_PointInRect(&point, &panel->list_area)
               ? panel->list_scroll + (point.y - panel->list_area.y) / (CELL_HEIGHT * panel->scale)
               : -1;
}

void panel_paint(Panel *panel, const Session *session, const Canvas *canvas, SDL_Point pointed, SDL_Surface *surface) {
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
    pen.y += line_height(&pen) / 2;
    const Frame *frame = &session->frame;
    const bool has_pixel = session->has_pixel && frame_has_pixel(frame, session->pixel.x, session->pixel.y);
    write_values(pen, frame, has_pixel && !frame_has_pixel(frame, pointed.x, pointed.y) ? session->pixel : pointed);
    pen.y += (VALUE_LINES + 1) * line_height(&pen);
    panel->list_area = (SDL_Rect){0};
    if (has_pixel) {
        write_pixel(&pen, session);
        write_explanation(panel, pen, bottom, session);
    } else {
        write_list(panel, pen, bottom, session);
    }
}

void panel_paint_progress(const Panel *panel, const Progress *progress, uint32_t milliseconds, SDL_Surface *surface) {
    enum { LINES = 5, SWEEP_MILLISECONDS = 1500, SWEEP_PARTS = 8 };
    const int margin = PANEL_MARGIN * panel->scale, line = CELL_HEIGHT * panel->scale;
    const int width = PANEL_WIDTH * panel->scale, height = LINES * line + 2 * margin;
    const SDL_Rect box = {(surface->w - width) / 2, (surface->h - height) / 2, width, height};
    SDL_SetClipRect(surface, NULL);
    paint_frame(surface, box, 1, FAINT);
    SDL_SetClipRect(surface, &box);
    SDL_FillRect(surface, NULL, BACKGROUND);
    SDL_Rect bar = {box.x + margin, box.y + margin, width - 2 * margin, line / 2};
    SDL_FillRect(surface, &bar, CHOSEN_ROW);
    Pen pen = {surface, bar.x, bar.y + line, PANEL_COLUMNS, panel->scale};
    if (progress->total) {
        bar.w = (int)((int64_t)bar.w * progress->done / progress->total);
        pen_print(&pen, FAINT, "%u of %u steps in %u s. Q quits.", progress->done, progress->total,
                  milliseconds / 1000);
    } else {
        bar.x += (bar.w - bar.w / SWEEP_PARTS) * (int)(milliseconds % SWEEP_MILLISECONDS) / SWEEP_MILLISECONDS;
        bar.w /= SWEEP_PARTS;
        pen_print(&pen, FAINT, "%u s. Q quits.", milliseconds / 1000);
    }
    SDL_FillRect(surface, &bar, HEADING);
    pen_write(&pen, TEXT, progress->text);
}
