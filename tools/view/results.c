#include "results.h"
#include "base/error.h"
#include "diff/heat.h"
#include "player/render_frame.h"

#include <stdlib.h>
#include <string.h>
#include <vrsref/explain.h>

/* ---- The verdict ---- */

void forget_verdict(Session *session) {
    vrs_verdict_free(session->verdict);
    session->verdict = NULL;
}

static void judge(Session *session) {
    work_report(&session->work, 0, 0, "Judging pass %u", session->choice.pass);
    VrsDiffOptions options = session->options.diff;
    options.profile = session->profile;
    VrsDiff *diff = vrs_diff_create(session->scene, &options, &session->problem);
    if (diff)
        session->verdict = vrs_diff_judge(diff, session->choice.pass, &session->problem);
    vrs_diff_destroy(diff);
}

/* Among the verdict's targets, the one that the frame shows. */
static bool find_judged_target(Session *session, uint32_t *index) {
    if (!session_is_on_pass(session))
        return vrs_fail(&session->problem, "no verdict: only passes are judged");
    if (!session->verdict)
        judge(session);
    const VrsVerdict *verdict = session->verdict;
    if (!verdict)
        return false;
    for (*index = 0; *index < verdict->target_count; ++*index) {
        const VrsTargetVerdict *target = verdict->targets[*index];
        if (target->target == session->choice.target)
            return (target->width == (uint32_t)session->frame.width &&
                    target->height == (uint32_t)session->frame.height && session->choice.layer < target->layers) ||
                   vrs_fail(&session->problem,
                            "no verdict: only the part that the pass's smaller attachments have is judged");
    }
    return vrs_fail(&session->problem, "no verdict: %s",
                    verdict->problem ? verdict->problem : "this target is not judged");
}

static Judgement find_judgement(Session *session) {
    uint32_t index = 0;
    if (!find_judged_target(session, &index))
        return (Judgement){0};
    const VrsVerdict *verdict = session->verdict;
    const size_t first = session->choice.layer * frame_pixel_count(&session->frame);
    if (!verdict->measured_rates && session->overlay_kind == OVERLAY_MEASURED_RATE)
        vrs_fail(&session->problem, "no measured rates: %s",
                 verdict->not_measured ? verdict->not_measured : "the device was not asked, or drew nothing");
    return (Judgement){verdict->targets[index]->classes + first,
                       verdict->measured_rates ? verdict->measured_rates + first : NULL};
}

void update_overlay(Session *session) {
    const OverlayKind kind = session->frame.colors ? session->overlay_kind : OVERLAY_NONE;
    const bool needs_diff = kind == OVERLAY_VERDICT || kind == OVERLAY_MEASURED_RATE;
    const Judgement judgement = needs_diff ? find_judgement(session) : (Judgement){0};
    if (kind == OVERLAY_ERROR && !session->frame.errors && !*session->problem.message)
        vrs_fail(&session->problem, "no error: there is no device's picture of this%s",
                 session->choice.skipped_draws ? " before the last draw" : "");
    overlay_make(&session->overlay, kind, &session->frame, &judgement, &session->problem);
}

/* ---- The presented picture, for which the reference plays the whole frame ---- */

bool find_screen(const Session *session, FrameChoice *screen, VrsError *error) {
    VrsFrameSteps steps;
    if (!vrs_tool_find_frame(session->scene, session_step(session)->frame, &steps, error))
        return false;
    *screen = (FrameChoice){session->scene->steps[steps.last], steps.target};
    return true;
}

void forget_presented(Session *session) {
    free((void *)session->presented.picture.texels);
    memset(&session->presented, 0, sizeof session->presented);
}

static bool copy_picture(VrsPicture *to, const VrsPicture *from, VrsError *error) {
    void *texels = malloc(from->size);
    *to = *from;
    to->texels = texels;
    return texels ? memcpy(texels, from->texels, from->size) != NULL : vrs_fail_memory(error);
}

static bool note_step(void *user, const VrsStepReport *report, VrsError *error) {
    Session *session = user;
    session->presented.stand_ins += report->problem != NULL;
    work_report(&session->work, report->done, report->total, "Played %s", report->title);
    return true;
}

static bool keep_presented(void *user, const VrsRenderedFrame *frame, VrsError *error) {
    Session *session = user;
    session->presented.frame = frame->frame;
    return copy_picture(&session->presented.picture, frame->picture, error);
}

static bool take_presented(Session *session) {
    const uint32_t frame = session_step(session)->frame;
    if (!session->presented.picture.texels || session->presented.frame != frame) {
        forget_presented(session);
        work_report(&session->work, 0, 0, "Playing frame %u", frame);
        const VrsPlayerOptions options = VRS_PLAYER_OPTIONS(.profile = session->profile);
        const VrsFrameRequest request = {frame, VRS_ANY_PASS, .report = note_step, .finish = keep_presented,
                                         .user = session};
        if (!vrs_tool_render_frame(session->scene, &options, &request, &session->problem))
            return false;
    }
    if (session->presented.stand_ins)
        vrs_fail(&session->problem, "steps that cannot be played, so that the device's results stand in: %u",
                 session->presented.stand_ins);
    return copy_picture(&session->frame.reference, &session->presented.picture, &session->problem);
}

/* ---- The frame ---- */

static bool take_reference(Session *session) {
    Frame *frame = &session->frame;
    FrameChoice *choice = &session->choice;
    VrsError *error = &session->problem;
    if (session->is_on_screen && !session_is_on_pass(session))
        return take_presented(session) && frame_start(frame, choice, error);
    work_report(&session->work, 0, 0, "Playing the %s %s", vrs_step_kind_name(session_step(session)->kind),
                session_step(session)->name);
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.skipped_draws = choice->skipped_draws);
    return vrs_tool_play_picture(session->player, session->scene, choice->pass, choice->target, &options,
                                 &frame->reference, error) &&
           frame_start(frame, choice, error) &&
           (!session_is_on_pass(session) || frame_record(frame, session->player, choice, error));
}

static void take_device(Session *session) {
    Frame *frame = &session->frame;
    VrsError *error = &session->problem;
    if (!session->options.diff.against && !session->options.diff.use_gpu) {
        if (vrs_tool_stored_picture(session->scene, session->choice.pass, session->choice.target, &frame->device,
                                    error) &&
            frame->device.texels)
            frame_compare(frame, &frame->reference, error);
        return;
    }
    uint32_t index = 0;
    VrsPicture compared = {0};
    if (find_judged_target(session, &index) &&
        vrs_tool_judged_pictures(session->verdict, index, &frame->device, &compared, error))
        frame_compare(frame, &compared, error);
    free((void *)compared.texels);
}

void update_frame(Session *session) {
    FrameChoice screen;
    session->is_on_screen = find_screen(session, &screen, &session->problem) && screen.pass == session->choice.pass &&
                            screen.target == session->choice.target;
    session->problem = (VrsError){0};
    frame_clear(&session->frame);
    if (!session->player)
        session->player = vrs_player_create(
            session->scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = session->profile), &session->problem);
    if (!session->player || !take_reference(session))
        frame_clear(&session->frame);
    else if (!session->choice.skipped_draws)
        take_device(session);
    tone_apply(&session->tone, &session->frame);
    update_overlay(session);
}

void update_history(Session *session) {
    history_clear(&session->history);
    free(session->measured);
    free(session->way_back);
    session->measured = session->way_back = NULL;
    const SDL_Point pixel = session->pixel;
    if (!session->has_pixel || !frame_has_pixel(&session->frame, pixel.x, pixel.y) || !session_is_on_pass(session))
        return;
    work_report(&session->work, 0, 0, "Tracing %d,%d", pixel.x, pixel.y);
    if (history_trace(&session->history, session->player, &session->choice, pixel, &session->problem))
        session->measured = vrs_explain_measured(session->scene, session->choice.pass, (VkOffset2D){pixel.x, pixel.y},
                                                 session->choice.layer, &session->problem);
    session->fragment = history_latest(&session->history, session_draws_shown(session));
}
