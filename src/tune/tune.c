#include "tune/tune.h"

#include "base/error.h"
#include "base/json.h"
#include "base/png.h"
#include "base/text.h"
#include "base/util.h"
#include "compare/panes.h"
#include "profile/profile.h"
#include "report/html.h"
#include "tune/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct Job {
    VrsTuning tuning;
    const VrsTuneOptions *options;
    VrsRateImage *images; /* those of the options */
    VrsError *error;
} Job;

static bool prepare(Job *job) {
    VrsTuning *tuning = &job->tuning;
    VrsTunedFrame *frame = &tuning->frame;
    const VrsTuneOptions *options = job->options;
    if (!vrs_find_tuned_frame(frame, job->error))
        return vrs_fail_at(job->error, "%s", options->path);
    if ((options->proposes || options->rate_image_count) && !(frame->main_pass && vrs_map_view(frame->main_pass)))
        return vrs_fail(job->error, "%s: no pass of frame %u has a rate image or a density map to replace",
                        options->path, frame->steps.frame);
    const size_t most = 1 + (size_t)VRS_MAX(options->rate_image_count, 1) * VRS_MAX(options->profile_count, 1);
    job->images = vrs_arena_alloc(&frame->arena, options->rate_image_count + 1, sizeof *job->images);
    tuning->played = vrs_arena_alloc(&frame->arena, most, sizeof *tuning->played);
    tuning->rows = vrs_arena_alloc(&frame->arena, most + VRS_PROPOSED_RATES, sizeof(VrsCandidate *));
    if (!job->images || !tuning->played || !tuning->rows)
        return vrs_fail_memory(job->error);
    for (uint32_t i = 0; i < options->rate_image_count; i++)
        if (!vrs_rate_image_open(frame->scene, options->rate_images[i], options->encoding, &job->images[i], job->error))
            return false;
    return vrs_choose_rate_encoding(frame->scene, options->encoding, &tuning->proposal.image.encoding, job->error);
}

static VrsFramePlayer *open_player(Job *job, const VrsProfile *profile, VkExtent2D forced_rate) {
    return vrs_frame_player_create(
        job->tuning.frame.scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = profile, .forced_rate = forced_rate),
        job->error);
}

static bool play_at_1x1(Job *job) {
    VrsTuning *tuning = &job->tuning;
    tuning->at_1x1 = (VrsCandidate){VRS_CANDIDATE_1X1, "1x1"};
    VrsFramePlayer *player = open_player(job, NULL, (VkExtent2D){1, 1});
    const bool ok = player && vrs_play_candidate(&tuning->frame, player, NULL, NULL, &tuning->at_1x1, job->error);
    vrs_frame_player_destroy(player);
    return ok;
}

/* Each of the three may be NULL; without a player, `error` says why. */
static bool play(Job *job, VrsFramePlayer *player, const VrsProfile *profile, const VrsRateImage *image) {
    VrsTuning *tuning = &job->tuning;
    VrsArena *arena = &tuning->frame.arena;
    const char *path = image ? job->options->rate_images[image - job->images] : profile ? "" : "captured";
    const char *device = profile ? vrs_profile_name(profile) : "";
    char *name = vrs_arena_alloc(arena, strlen(path) + sizeof " on " + strlen(device), 1);
    if (!name)
        return vrs_fail_memory(job->error);
    stpcpy(stpcpy(stpcpy(name, path), image && profile ? " on " : ""), device);
    VrsCandidate *candidate = &tuning->played[tuning->played_count++];
    *candidate = (VrsCandidate){image || profile ? VRS_CANDIDATE_GIVEN : VRS_CANDIDATE_CAPTURED, name};
    tuning->rows[tuning->row_count++] = candidate;
    if (player && vrs_play_candidate(&tuning->frame, player, image, &tuning->at_1x1, candidate, job->error)) {
        if (!candidate->refusal)
            vrs_find_passes_with_rates(&tuning->frame, candidate, &tuning->at_1x1);
        return image || profile || !candidate->refusal || vrs_fail(job->error, "%s", candidate->refusal);
    }
    if (!profile || job->error->out_of_memory)
        return false;
    candidate->refusal = vrs_arena_string(arena, job->error->message);
    return candidate->refusal || vrs_fail_memory(job->error);
}

/* Without any limit, it is to look no worse than the captured rates. */
static bool propose(Job *job, VrsFramePlayer *player) {
    VrsTuning *tuning = &job->tuning;
    const VrsTuneOptions *options = job->options;
    const bool has_limit = options->tile_error >= 0 || options->max_error >= 0;
    return vrs_propose(&tuning->frame, player, &tuning->at_1x1, options->tile_error,
                       has_limit ? options->max_error : tuning->played->difference.flip, &tuning->proposal, job->error);
}

/* NULL stands for the capture's own device, on which the captured rates are played too. */
static bool play_on(Job *job, const VrsProfile *profile) {
    const VrsTuneOptions *options = job->options;
    const bool is_chosen = profile || !options->profile_count;
    VrsFramePlayer *player = open_player(job, profile, (VkExtent2D){0});
    bool ok = (profile && options->rate_image_count) || play(job, player, profile, NULL);
    for (uint32_t i = 0; ok && is_chosen && i < options->rate_image_count; i++)
        ok = play(job, player, profile, &job->images[i]);
    ok = ok && (!is_chosen || !options->proposes || (player && propose(job, player)));
    vrs_frame_player_destroy(player);
    return ok;
}

/* Before the first pass with rates, a stored result is as good as a played one. */
static uint32_t find_blocking_step(const VrsTuning *tuning) {
    const VrsFrameSteps *steps = &tuning->frame.steps;
    bool follows_rates = false;
    for (uint32_t step = steps->first_linked; step <= steps->last; step++) {
        follows_rates |= vrs_step(tuning->frame.scene, step)->uses_rates;
        if (follows_rates && tuning->at_1x1.stand_ins[step - steps->first_linked])
            return step;
    }
    return vrs_find_lost_picture(tuning->frame.scene, steps, NULL);
}

static void conclude(Job *job, VrsTuneResult *result) {
    VrsTuning *tuning = &job->tuning;
    const VrsTuneOptions *options = job->options;
    tuning->lead = tuning->played;
    for (uint32_t i = tuning->played_count - 1; i > 0; i--) {
        result->is_incomplete |= tuning->played[i].refusal != NULL;
        tuning->lead = tuning->played[i].refusal ? tuning->lead : &tuning->played[i];
    }
    if (options->proposes)
        tuning->rows[tuning->row_count++] = &tuning->proposal.candidate;
    for (uint32_t i = 0; i < tuning->proposal.uniform_count; i++)
        tuning->rows[tuning->row_count++] = &tuning->proposal.uniform[i];
    tuning->has_limits = options->max_error >= 0 || options->min_saving >= 0 || options->tile_error >= 0;
    tuning->blocking_step = tuning->has_limits && !options->allow_skipped ? find_blocking_step(tuning) : VRS_NO_STEP;
    result->is_incomplete |= tuning->blocking_step != VRS_NO_STEP;
    for (uint32_t i = 0; i < tuning->row_count; i++)
        result->misses_limits |= vrs_misses(tuning, tuning->rows[i]) != 0;
}

static char *write_text(Job *job, bool (*write)(FILE *out, const VrsTuning *tuning)) {
    VrsText text;
    if (!vrs_text_begin(&text, job->error))
        return NULL;
    const bool is_complete = write(text.stream, &job->tuning);
    return vrs_text_finish_if(&text, is_complete, job->error);
}

static bool encode_error_map(const VrsCandidate *candidate, VrsTuneFile *file, VrsError *error) {
    const VrsRgba *size = &candidate->picture.rgba;
    uint8_t *rgba = malloc(4 * vrs_rgba_pixels(size));
    if (!rgba)
        return vrs_fail_memory(error);
    for (size_t i = 0; i < vrs_rgba_pixels(size); i++)
        vrs_html_paint(rgba + 4 * i, vrs_error_color(candidate->difference.errors[i]));
    file->bytes = vrs_png_encode(rgba, size->width, size->height, &file->size, error);
    free(rgba);
    return file->bytes != NULL;
}

static bool write_results(Job *job, VrsTuneResult *result) {
    const VrsTuneOptions *options = job->options;
    const VrsRateImage *image = &job->tuning.proposal.image;
    result->report = options->format == VRS_REPORT_JSON ? vrs_json_finish(vrs_tuning_json(&job->tuning), job->error)
                                                        : write_text(job, vrs_write_tuning_text);
    return result->report && (!options->makes_html || (result->html = write_text(job, vrs_write_tuning_html))) &&
           (!options->makes_error_map || encode_error_map(job->tuning.lead, &result->error_map, job->error)) &&
           (!options->proposes || (result->proposal.bytes = vrs_png_encode(image->rgba, image->width, image->height,
                                                                           &result->proposal.size, job->error)));
}

bool vrs_tool_tune(const VrsScene *scene, const VrsTuneOptions *options, VrsTuneResult *result, VrsError *error) {
    Job job = {.tuning.frame = {scene, options}, .options = options, .error = error};
    VrsTuning *tuning = &job.tuning;
    *result = (VrsTuneResult){0};
    bool ok = prepare(&job) && play_at_1x1(&job) && play_on(&job, NULL);
    for (uint32_t i = 0; ok && i < options->profile_count; i++) {
        VrsProfile profile = *options->profiles[i];
        vrs_accept_any_texel_size(&profile.device);
        ok = play_on(&job, &profile);
    }
    if (ok)
        conclude(&job, result);
    ok = ok && write_results(&job, result);
    for (uint32_t i = 0; job.images && i < options->rate_image_count; i++)
        free(job.images[i].rgba);
    for (uint32_t i = 0; i < tuning->played_count; i++)
        vrs_drop_pictures(&tuning->played[i]);
    vrs_drop_pictures(&tuning->at_1x1);
    vrs_proposal_finish(&tuning->proposal);
    vrs_arena_free(&tuning->frame.arena);
    return ok;
}
