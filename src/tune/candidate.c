#include "tune/candidate.h"

#include "base/error.h"
#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/trace.h>

typedef struct Play {
    VrsTunedFrame *frame;
    const VrsCandidate *at_1x1;
    VrsCandidate *candidate;
    VrsPixelRecord *pixels; /* shared by the passes that are like the main one, so the last to shade a pixel shows */
    VrsDrawCounts counts;   /* of the step that is being played */
    VrsTrace trace;
    bool lacks_memory;
} Play;

static const char *keep(Play *play, const char *text) {
    const char *kept = vrs_arena_string(&play->frame->arena, text);
    play->lacks_memory |= !kept;
    return kept;
}

static void note_obstacle(void *user, const VrsWarning *warning) {
    static const char *const ids[] = {"forced-1x1", "attachment-rate-unused", "primitive-rate-unused",
                                      "pipeline-rate-unused"};
    Play *play = user;
    if (warning->draw - 1 >= play->counts.count)
        return;
    VrsObstacle *obstacle =
        &play->candidate->obstacles[play->counts.draws - play->candidate->draws + warning->draw - 1];
    for (size_t i = 0; i < VRS_COUNT(ids) && !obstacle->id; i++)
        if (strcmp(warning->id, ids[i]) == 0)
            *obstacle = (VrsObstacle){ids[i], keep(play, warning->cause), keep(play, warning->cure)};
}

static void before_step(void *user, uint32_t step, VrsPassControls *controls) {
    Play *play = user;
    const VrsTunedFrame *frame = play->frame;
    const VrsScenePass *pass = vrs_step(frame->scene, step);
    /* Counting is slower, and a uniform rate is reported only for the passes with rates. */
    if (step < frame->steps.first || (play->candidate->kind == VRS_CANDIDATE_UNIFORM && !vrs_uses_rates(frame, step)))
        return;
    play->counts =
        (VrsDrawCounts){VRS_STRUCTURE_TYPE_DRAW_COUNTS, NULL, play->candidate->draws + vrs_first_draw(frame, step),
                        vrs_first_draw(frame, step + 1) - vrs_first_draw(frame, step)};
    controls->pNext = &play->counts;
    if (!pass->uses_rates || !play->at_1x1)
        return;
    controls->trace = &play->trace;
    const VkExtent2D extent = vrs_drawn_extent(pass);
    if (play->pixels && (vrs_map_view(pass) || !vrs_map_view(frame->main_pass)) &&
        extent.width == frame->main_extent.width && extent.height == frame->main_extent.height) {
        controls->pixels = play->pixels;
        controls->pixel_extent = (VkExtent3D){extent.width, extent.height, 1};
    }
}

/* What a step stored would stand for the captured rates, and not for the candidate's. */
static bool after_step(void *user, uint32_t step, const char *problem, VrsError *error) {
    Play *play = user;
    const VrsTunedFrame *frame = play->frame;
    VrsCandidate *candidate = play->candidate;
    const uint32_t index = step - frame->steps.first_linked;
    char line[sizeof(VrsError)];
    snprintf(line, sizeof line, "%s: step %u of %u", candidate->name, index + 1,
             frame->steps.last - frame->steps.first_linked + 1);
    frame->options->progress(frame->options->user, line);
    if (problem)
        candidate->stand_ins[index] = keep(play, problem);
    if (problem && play->at_1x1 && !play->at_1x1->stand_ins[index] && !candidate->refusal) {
        snprintf(line, sizeof line, "%s: %s", vrs_step_title(frame->scene, step).text, problem);
        candidate->refusal = keep(play, line);
    }
    return !play->lacks_memory || vrs_fail_memory(error);
}

static bool play_steps(Play *play, VrsFramePlayer *player, const VrsRateImage *rate_image, VrsError *error) {
    VrsTunedFrame *frame = play->frame;
    VrsCandidate *candidate = play->candidate;
    const VrsFrameSteps *steps = &frame->steps;
    const size_t draws = vrs_first_draw(frame, steps->last + 1) + 1;
    candidate->draws = vrs_arena_alloc(&frame->arena, draws, sizeof *candidate->draws);
    candidate->obstacles = vrs_arena_alloc(&frame->arena, draws, sizeof *candidate->obstacles);
    candidate->stand_ins = vrs_arena_alloc(&frame->arena, steps->last - steps->first_linked + 1, sizeof(char *));
    if (!candidate->draws || !candidate->obstacles || !candidate->stand_ins)
        return vrs_fail_memory(error);
    play->trace = (VrsTrace){sizeof(VrsTrace), .warning = note_obstacle, .user = play};
    return vrs_play_steps(
        player, &(VrsFrameOptions){steps->first_linked, steps->last, rate_image, before_step, after_step, play}, error);
}

static bool read_picture(const VrsTunedFrame *frame, VrsFramePlayer *player, VrsRgba *rgba, VrsError *error) {
    const VrsPicture *picture = vrs_frame_player_read(player, frame->steps.target, error);
    if (!picture)
        return false;
    *rgba = (VrsRgba){picture->width, picture->height};
    rgba->bytes = malloc(4 * vrs_rgba_pixels(rgba));
    return rgba->bytes ? vrs_picture_read_rgba8(picture, 0, VRS_ALL_SAMPLES, rgba->bytes, error)
                       : vrs_fail_memory(error);
}

static bool keep_rates(const VrsPixelRecord *pixels, size_t count, VrsCandidate *candidate, VrsError *error) {
    candidate->rates = malloc(count);
    for (size_t i = 0; candidate->rates && i < count; i++)
        candidate->rates[i] = pixels[i].width
                                  ? vrs_rate_code((VrsRate){pixels[i].width, pixels[i].height, pixels[i].invocations})
                                  : VRS_NOT_SHADED;
    return candidate->rates || vrs_fail_memory(error);
}

bool vrs_play_candidate(VrsTunedFrame *frame, VrsFramePlayer *player, const VrsRateImage *rate_image,
                        const VrsCandidate *at_1x1, VrsCandidate *candidate, VrsError *error) {
    vrs_drop_pictures(candidate);
    const size_t pixels = (size_t)frame->main_extent.width * frame->main_extent.height;
    Play play = {frame, at_1x1, candidate};
    if (pixels && at_1x1 && frame->options->makes_html && candidate->kind != VRS_CANDIDATE_UNIFORM) {
        play.pixels = calloc(pixels, sizeof *play.pixels);
        if (!play.pixels)
            return vrs_fail_memory(error);
    }
    const VrsDifferenceOptions options = {.ppd = frame->options->ppd};
    const bool ok =
        play_steps(&play, player, rate_image, error) && read_picture(frame, player, &candidate->picture.rgba, error) &&
        (!at_1x1 ||
         vrs_find_difference(&at_1x1->picture, &candidate->picture, &options, &candidate->difference, error)) &&
        (!play.pixels || keep_rates(play.pixels, pixels, candidate, error));
    free(play.pixels);
    return ok;
}

void vrs_drop_pictures(VrsCandidate *candidate) {
    vrs_compared_picture_finish(&candidate->picture);
    vrs_difference_finish(&candidate->difference);
    free(candidate->rates);
    candidate->picture = (VrsComparedPicture){0};
    candidate->difference = (VrsDifference){.flip = candidate->difference.flip, .psnr = candidate->difference.psnr};
    candidate->rates = NULL;
}
