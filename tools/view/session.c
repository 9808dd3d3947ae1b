#include "session.h"
#include "base/error.h"
#include "scene/find_pass.h"

#include <stdlib.h>
#include <string.h>
#include <vrsref/explain.h>

/* ---- Bringing results up to date. Each function leaves its failure in `problem`. ---- */

static void forget_verdict(Session *session) {
    vrs_verdict_free(session->verdict);
    session->verdict = NULL;
}

static void judge(Session *session) {
    VrsDiffOptions options = session->options.diff;
    options.profile = session->profile;
    VrsDiff *diff = vrs_diff_create(session->scene, &options, &session->problem);
    if (diff)
        session->verdict = vrs_diff_judge(diff, session->choice.pass, &session->problem);
    vrs_diff_destroy(diff);
}

/* Fills what the verdict has on this target. */
static void find_judgement(Session *session, Judgement *judgement) {
    if (!session->verdict)
        judge(session);
    const VrsVerdict *verdict = session->verdict;
    const Frame *frame = &session->frame;
    const size_t first = session->choice.layer * frame_pixel_count(frame);
    for (uint32_t n = 0; verdict && n < verdict->target_count; n++) {
        const VrsTargetVerdict *target = verdict->targets[n];
        if (target->target != session->choice.target)
            continue;
        if (target->width != (uint32_t)frame->width || target->height != (uint32_t)frame->height ||
            session->choice.layer >= target->layers) {
            vrs_fail(&session->problem, "no verdict: only the part that the pass's smaller attachments have is judged");
            return;
        }
        *judgement =
            (Judgement){target->classes + first, verdict->measured_rates ? verdict->measured_rates + first : NULL};
    }
    if (verdict && !judgement->classes)
        vrs_fail(&session->problem, "no verdict: %s",
                 verdict->problem ? verdict->problem : "this target is not judged");
    else if (verdict && !judgement->measured_rates && session->overlay_kind == OVERLAY_MEASURED_RATE)
        vrs_fail(&session->problem, "no measured rates: %s",
                 verdict->not_measured ? verdict->not_measured : "the device was not asked, or drew nothing");
}

static void update_overlay(Session *session) {
    Judgement judgement = {0};
    if (session->overlay_kind >= OVERLAY_VERDICT && session->frame.colors)
        find_judgement(session, &judgement);
    overlay_make(&session->overlay, session->overlay_kind, &session->frame, &judgement, &session->problem);
}

static void update_frame(Session *session) {
    session->problem = (VrsError){0};
    if (!session->player)
        session->player = vrs_player_create(
            session->scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = session->profile), &session->problem);
    const uint32_t pass = session->choice.pass;
    if (session->player && !vrs_scene_target_count(session->scene, pass) &&
        !vrs_scene_pass_problem(session->scene, pass)) {
        frame_clear(&session->frame);
        vrs_fail(&session->problem, "this pass has no attachment to show");
    } else if (session->player) {
        frame_play(&session->frame, session->player, &session->choice, &session->problem);
    } else {
        frame_clear(&session->frame);
    }
    update_overlay(session);
}

static void update_history(Session *session) {
    history_clear(&session->history);
    free(session->measured);
    session->measured = NULL;
    const SDL_Point pixel = session->pixel;
    if (session->has_pixel && frame_has_pixel(&session->frame, pixel.x, pixel.y) &&
        history_trace(&session->history, session->player, &session->choice, pixel, &session->problem))
        session->measured = vrs_explain_measured(session->scene, session->choice.pass, (VkOffset2D){pixel.x, pixel.y},
                                                 session->choice.layer, &session->problem);
    session->fragment = history_latest(&session->history, session_draws_shown(session));
}

/* ---- Opening and closing ---- */

bool session_open(Session *session, const SessionOptions *options) {
    *session = (Session){.options = *options, .choice = {.layer = options->layer}};
    session->scene = vrs_scene_open(options->path, &session->problem);
    if (!session->scene)
        return false;
    if (!vrs_tool_find_pass(session->scene, options->pass, VRS_ANY_FRAME, &session->choice.pass, &session->problem) ||
        !vrs_scene_find_target(session->scene, options->image, &session->choice.pass, &session->choice.target,
                               &session->problem))
        return false;
    const VrsProfile *profile = options->diff.profile ? options->diff.profile : vrs_scene_profile(session->scene);
    session->first_profile =
        profile ? vrs_profile_copy(profile, &session->problem) : vrs_profile_open(NULL, &session->problem);
    session->profile = session->first_profile;
    if (session->profile)
        update_frame(session);
    if (session->frame.colors && session->choice.layer != options->layer)
        return vrs_fail(&session->problem, "there is no layer %u: %s has layers 0 to %u", options->layer,
                        session->frame.name, session->frame.layers - 1);
    return session->frame.colors;
}

static void release_device(Session *session) {
    forget_verdict(session);
    vrs_player_destroy(session->player);
    session->player = NULL;
    if (session->profile != session->first_profile)
        vrs_profile_free(session->profile);
}

void session_close(Session *session) {
    history_clear(&session->history);
    free(session->measured);
    overlay_clear(&session->overlay);
    frame_clear(&session->frame);
    release_device(session);
    vrs_profile_free(session->first_profile);
    vrs_scene_close(session->scene);
}

/* ---- Actions ---- */

static uint32_t go_round(uint32_t index, int direction, uint32_t count) {
    return count ? (index + count + (uint32_t)direction) % count : 0;
}

static void show_draws(Session *session, int64_t draws) {
    uint32_t count = session_draw_count(session);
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
static bool step_profile(Session *session, int direction) {
    uint32_t count = 1, number = session->profile_number;
    while (vrs_profile_builtin_name(count - 1))
        count++;
    do
        number = go_round(number, direction, count);
    while (number && strcmp(vrs_profile_builtin_name(number - 1), vrs_profile_name(session->first_profile)) == 0);
    VrsProfile *profile =
        number ? vrs_profile_open(vrs_profile_builtin_name(number - 1), &session->problem) : session->first_profile;
    if (!profile)
        return false;
    release_device(session);
    session->profile = profile;
    session->profile_number = number;
    return true;
}

void session_step(Session *session, Step step, int direction) {
    FrameChoice *choice = &session->choice;
    switch (step) {
    case STEP_DRAW:
        show_draws(session, (int64_t)session_draws_shown(session) + direction);
        session->fragment = history_latest(&session->history, session_draws_shown(session));
        return;
    case STEP_FRAGMENT: step_fragment(session, direction); return;
    case STEP_PASS:
        *choice = (FrameChoice){.pass = go_round(choice->pass, direction, vrs_scene_pass_count(session->scene))};
        forget_verdict(session);
        break;
    case STEP_TARGET:
        choice->target = go_round(choice->target, direction, vrs_scene_target_count(session->scene, choice->pass));
        break;
    case STEP_LAYER: choice->layer = go_round(choice->layer, direction, session->frame.layers); break;
    case STEP_PROFILE:
        if (!step_profile(session, direction))
            return;
        break;
    }
    update_frame(session);
    update_history(session);
}

void session_show_overlay(Session *session, OverlayKind kind) {
    if (session->frame.colors) /* an empty one keeps the problem that explains it */
        session->problem = (VrsError){0};
    session->overlay_kind = kind;
    update_overlay(session);
}

void session_select(Session *session, SDL_Point pixel) {
    session->has_pixel = frame_has_pixel(&session->frame, pixel.x, pixel.y);
    session->pixel = pixel;
    update_history(session);
}
