#include "player/render_frame.h"

#include "base/error.h"
#include "player/frame.h"
#include "profile/profile.h"

#include <stdlib.h>

typedef struct Play {
    const VrsScene *scene;
    const VrsFrameRequest *request;
    VrsFrameSteps steps;
    VrsRateImage rate_image;
} Play;

static void ask(void *user, uint32_t step, VrsPassControls *controls) {
    const Play *play = user;
    if (step >= play->steps.first && vrs_step(play->scene, step)->uses_rates)
        controls->statistics = play->request->statistics;
    if (step == play->steps.last && play->request->pixels) {
        controls->pixels = play->request->pixels;
        controls->pixel_extent = vrs_scene_pass_extent(play->scene, play->request->pass);
    }
}

static bool report(void *user, uint32_t step, const char *problem, VrsError *error) {
    const Play *play = user;
    const VrsStepTitle title = vrs_step_title(play->scene, step);
    const uint32_t first = play->steps.first_linked;
    return play->request->report(
        play->request->user,
        &(VrsStepReport){title.text, step, step - first + 1, play->steps.last - first + 1, problem}, error);
}

static bool wants_attachment(const VrsFrameRequest *request) {
    return request->pass != VRS_ANY_PASS || request->image;
}

/* Ends the play at the pass that is asked for, or at the frame's last that draws the image. */
static bool choose_attachment(Play *play, VrsError *error) {
    const VrsScene *scene = play->scene;
    const VrsFrameRequest *request = play->request;
    VrsFrameSteps *steps = &play->steps;
    const bool is_named = request->pass != VRS_ANY_PASS;
    for (steps->last = scene->step_count; steps->last-- > steps->first;) {
        uint32_t pass = scene->steps[steps->last];
        if (pass >= scene->pass_count || scene->passes[pass].frame != steps->frame ||
            (is_named && pass != request->pass))
            continue;
        const bool is_found = vrs_scene_find_target(scene, request->image, &pass, &steps->target, error);
        if (is_found || is_named)
            return is_found;
    }
    return is_named ? vrs_fail(error, "pass %u is not in frame %u", request->pass, steps->frame)
                    : vrs_fail(error, "no pass of frame %u draws into \"%s\"", steps->frame, request->image);
}

static bool play_and_finish(Play *play, VrsFramePlayer *player, VrsError *error) {
    const VrsScene *scene = play->scene;
    const VrsFrameSteps *steps = &play->steps;
    const VrsRateImage *image = play->rate_image.rgba ? &play->rate_image : NULL;
    if (!vrs_play_steps(player, &(VrsFrameOptions){steps->first_linked, steps->last, image, ask, report, play}, error))
        return false;
    const VrsStepTitle title = vrs_step_title(scene, steps->last);
    VrsError lost;
    const bool is_lost = !wants_attachment(play->request) && vrs_find_lost_picture(scene, steps, &lost) != VRS_NO_STEP;
    const VrsRenderedFrame frame = {
        .device = vrs_player_device_name(vrs_frame_player_base(player)),
        .frame = steps->frame,
        .first_frame = vrs_step(scene, steps->first_linked)->frame,
        .title = title.text,
        .pass = scene->steps[steps->last] < scene->pass_count ? scene->steps[steps->last] : VRS_ANY_PASS,
        .rate_encoding = image ? vrs_rate_encoding_name(image->encoding) : NULL,
        .picture = vrs_frame_player_read(player, steps->target, error),
        .picture_problem = is_lost ? lost.message : NULL,
    };
    return frame.picture && play->request->finish(play->request->user, &frame, error);
}

bool vrs_tool_render_frame(const VrsScene *scene, const VrsPlayerOptions *options, const VrsFrameRequest *request,
                           VrsError *error) {
    Play play = {scene, request};
    VrsPlayerOptions lenient = *options;
    VrsProfile profile;
    if (options->profile) {
        profile = *options->profile;
        vrs_accept_any_texel_size(&profile.device);
        lenient.profile = &profile;
    }
    VrsFramePlayer *player = NULL;
    const bool is_done =
        vrs_find_frame(scene, request->frame, &play.steps, error) &&
        (!wants_attachment(request) || choose_attachment(&play, error)) &&
        (!request->rate_image ||
         vrs_rate_image_open(scene, request->rate_image, request->rate_encoding, &play.rate_image, error)) &&
        (player = vrs_frame_player_create(scene, &lenient, error)) && play_and_finish(&play, player, error);
    vrs_frame_player_destroy(player);
    free(play.rate_image.rgba);
    return is_done;
}
