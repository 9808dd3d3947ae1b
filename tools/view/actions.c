#include "actions.h"
#include "base/error.h"
#include "base/text.h"
#include "debug/path.h"
#include "results.h"
#include "scene/find_pass.h"

#include <stdlib.h>
#include <string.h>

static void release_device(Session *session) {
    forget_verdict(session);
    forget_presented(session);
    vrs_player_destroy(session->player);
    session->player = NULL;
    if (session->profile != session->first_profile)
        vrs_profile_free(session->profile);
}

void session_close(Session *session) {
    history_clear(&session->history);
    free(session->measured);
    free(session->way_back);
    overlay_clear(&session->overlay);
    frame_clear(&session->frame);
    release_device(session);
    vrs_profile_free(session->first_profile);
    vrs_scene_close(session->scene);
}

/* ---- Choosing a picture ---- */

static uint32_t go_round(uint32_t index, int direction, uint32_t count) {
    return count ? (index + count + (uint32_t)direction) % count : 0;
}

static void choose(Session *session, FrameChoice choice) {
    if (choice.pass != session->choice.pass)
        forget_verdict(session);
    session->choice = choice;
    update_frame(session);
    update_history(session);
}

static void show_draws(Session *session, int64_t draws) {
    uint32_t count = session_step(session)->draw_count;
    session->choice.skipped_draws = count - (uint32_t)SDL_max(SDL_min(draws, count), 0);
    update_frame(session);
}

static void step_fragment(Session *session, int direction) {
    size_t next = session->fragment + (size_t)direction;
    if (next < session->history.count)
        session->fragment = next;
    if (session_fragment(session))
        show_draws(session, session_fragment(session)->draw);
}

/* The first profile is number 0, and the built-in ones follow. One of those that has its name is passed over. */
static void step_profile(Session *session, int direction) {
    uint32_t count = 1, number = session->profile_number;
    while (vrs_profile_builtin_name(count - 1))
        count++;
    do
        number = go_round(number, direction, count);
    while (number && strcmp(vrs_profile_builtin_name(number - 1), vrs_profile_name(session->first_profile)) == 0);
    VrsProfile *profile =
        number ? vrs_profile_open(vrs_profile_builtin_name(number - 1), &session->problem) : session->first_profile;
    if (!profile)
        return;
    release_device(session);
    session->profile = profile;
    session->profile_number = number;
    choose(session, session->choice);
}

static void go_to_screen(Session *session) {
    FrameChoice screen;
    if (!find_screen(session, &screen, &session->problem))
        return;
    session->has_pixel = false;
    choose(session, screen);
}

/* ---- Choosing a pixel ---- */

static void select_pixel(Session *session, SDL_Point pixel) {
    session->has_pixel = frame_has_pixel(&session->frame, pixel.x, pixel.y);
    session->pixel = pixel;
    update_history(session);
}

static void show_surface(Session *session, const VrsPixelPath *path) {
    const VrsFragmentRecord surface = *path->surface;
    const VrsTexel *texel = &path->hops[path->hop_count - 1].texel;
    const VrsScenePass *pass = &session->scene->passes[surface.pass];
    FrameChoice choice = {surface.pass, .layer = surface.layer};
    for (uint32_t n = 0; n < pass->target_count; n++)
        if (VRS_OBJECT(pass->targets[n].view->view->image) == texel->image && pass->targets[n].aspect == texel->aspect)
            choice.target = n;
    session->has_pixel = true;
    session->pixel = (SDL_Point){surface.pixel.x, surface.pixel.y};
    choose(session, choice);
    const size_t fragment = (size_t)(path->surface - path->fragments.records);
    if (fragment < session->history.count)
        session->fragment = fragment;
}

static char *describe_path(Session *session, const VrsPixelPath *path, SDL_Point pixel) {
    VrsText text;
    if (!vrs_text_begin(&text, &session->problem))
        return NULL;
    fprintf(text.stream, "Followed back from pixel %d,%d of frame %u.", pixel.x, pixel.y, path->frame);
    vrs_tool_print_path(text.stream, session->scene, path);
    return vrs_text_finish(&text, &session->problem);
}

static void follow_pixel(Session *session, SDL_Point pixel) {
    if (!session->is_on_screen || !frame_has_pixel(&session->frame, pixel.x, pixel.y)) {
        select_pixel(session, pixel);
        return;
    }
    work_report(&session->work, 0, 0, "Following %d,%d back", pixel.x, pixel.y);
    VrsPixelPath path = {0};
    const VkOffset3D place = {pixel.x, pixel.y, (int32_t)session->choice.layer};
    if (vrs_tool_follow_pixel(&path, session->player, session->scene, session_step(session)->frame, place,
                              &session->problem)) {
        char *way_back = describe_path(session, &path, pixel);
        if (path.surface)
            show_surface(session, &path);
        else
            select_pixel(session, pixel);
        session->way_back = way_back;
    }
    vrs_tool_free_path(&path);
}

/* ---- Opening ---- */

static bool choose_first(Session *session) {
    const SessionOptions *options = &session->options;
    const VrsScene *scene = session->scene;
    FrameChoice *choice = &session->choice;
    VrsError *error = &session->problem;
    if (options->pass || options->image || options->diff.against || options->diff.use_gpu ||
        (!scene->step_count && options->frame == VRS_ANY_FRAME))
        return (options->pass || options->frame == VRS_ANY_FRAME ||
                vrs_fail(error, "with --image, --against or --device, --frame needs a --pass to look for")) &&
               vrs_tool_find_pass(scene, options->pass, options->frame, &choice->pass, error) &&
               vrs_scene_find_target(scene, options->image, &choice->pass, &choice->target, error);
    VrsFrameSteps steps;
    if (!vrs_tool_find_frame(scene, options->frame == VRS_ANY_FRAME ? VRS_LAST_FRAME : options->frame, &steps, error))
        return false;
    choice->pass = scene->steps[steps.last];
    choice->target = steps.target;
    return true;
}

static bool open_scene(Session *session) {
    const SessionOptions *options = &session->options;
    const Frame *frame = &session->frame;
    VrsError *error = &session->problem;
    work_report(&session->work, 0, 0, "Reading %s", options->path);
    session->scene = vrs_scene_open(options->path, error);
    if (!session->scene || !choose_first(session))
        return false;
    const VrsProfile *profile = options->diff.profile ? options->diff.profile : vrs_scene_profile(session->scene);
    session->profile = session->first_profile =
        profile ? vrs_profile_copy(profile, error) : vrs_profile_open(NULL, error);
    if (!session->profile)
        return false;
    session->choice.layer = options->layer;
    if (options->diff.against || options->diff.use_gpu)
        session->overlay_kind = OVERLAY_VERDICT;
    update_frame(session);
    if (!frame->colors)
        return false;
    if (frame->layer != options->layer)
        return vrs_fail(error, "there is no layer %u: %s has layers 0 to %u", options->layer, frame->name,
                        frame->layers - 1);
    if (!options->pixel)
        return true;
    const SDL_Point pixel = {(int)options->pixel[0], (int)options->pixel[1]};
    if (!frame_has_pixel(frame, pixel.x, pixel.y))
        return vrs_fail(error, "pixel %d,%d is outside the frame of %dx%d pixels", pixel.x, pixel.y, frame->width,
                        frame->height);
    if (options->pass)
        select_pixel(session, pixel);
    else
        follow_pixel(session, pixel);
    return true;
}

/* ---- Actions ---- */

static void change_tone(Session *session, Action action) {
    Tone *tone = &session->tone;
    if (action.kind == ACTION_EXPOSURE)
        tone->exposure = SDL_max(SDL_min(tone->exposure + action.number, MOST_STOPS), -MOST_STOPS);
    if (action.kind == ACTION_CHANNEL)
        tone->channel = (Channel)go_round(tone->channel, action.number, CHANNEL_COUNT);
    tone->is_fitted ^= action.kind == ACTION_FIT_RANGE;
    tone->has_gamma ^= action.kind == ACTION_GAMMA;
    tone->shows_device ^= action.kind == ACTION_DEVICE;
    work_report(&session->work, 0, 0, "Making colours");
    tone_apply(tone, &session->frame);
}

static void show_overlay(Session *session, OverlayKind kind) {
    if (session->frame.colors) /* an empty one keeps the problem that explains it */
        session->problem = (VrsError){0};
    session->overlay_kind = kind;
    update_overlay(session);
}

void session_act(Session *session, Action action) {
    FrameChoice choice = session->choice;
    uint32_t place = (uint32_t)action.number;
    switch (action.kind) {
    case ACTION_OPEN:
        if (!open_scene(session))
            frame_clear(&session->frame);
        break;
    case ACTION_DRAW:
        show_draws(session, (int64_t)session_draws_shown(session) + action.number);
        session->fragment = history_latest(&session->history, session_draws_shown(session));
        break;
    case ACTION_FRAGMENT: step_fragment(session, action.number); break;
    case ACTION_STEP:
        place = go_round(session_place_in_list(session), action.number, session_list_length(session));
        choose(session, (FrameChoice){session_listed(session, place)});
        break;
    case ACTION_GO: choose(session, (FrameChoice){session_listed(session, place)}); break;
    case ACTION_TARGET:
        choice.target = go_round(choice.target, action.number, vrs_tool_picture_count(session_step(session)));
        choose(session, choice);
        break;
    case ACTION_LAYER:
        choice.layer = go_round(choice.layer, action.number, session->frame.layers);
        choose(session, choice);
        break;
    case ACTION_PROFILE: step_profile(session, action.number); break;
    case ACTION_EXPOSURE:
    case ACTION_CHANNEL:
    case ACTION_FIT_RANGE:
    case ACTION_GAMMA:
    case ACTION_DEVICE: change_tone(session, action); break;
    case ACTION_OVERLAY: show_overlay(session, (OverlayKind)action.number); break;
    case ACTION_SCREEN: go_to_screen(session); break;
    case ACTION_SELECT: select_pixel(session, action.pixel); break;
    case ACTION_FOLLOW: follow_pixel(session, action.pixel); break;
    }
}
