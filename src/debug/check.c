/* Plays a scene and gathers the driver's warnings and the player's refusals. */
#include "base/error.h"
#include "base/options.h"
#include "debug/findings.h"
#include "player/player.h"

#include <stdio.h>
#include <string.h>
#include <vrsref/driver.h>

typedef struct Check {
    VrsFindings findings;
    uint32_t pass;
    const char *pass_name; /* or NULL */
    bool refused;          /* some pass could not be played */
    bool has_cause;        /* for refusing the pass at hand, among the findings */
} Check;

static void add_warning(void *user, const VrsWarning *traced) {
    Check *check = user;
    VrsWarning warning = *traced;
    warning.pass = check->pass; /* the scene's number, not the queue's */
    warning.pass_name = check->pass_name;
    vrs_add_finding(&check->findings, &warning);
}

/* `place` is NULL if the text names it. Finding its line parses the file, so that is done only for a rule's first. */
static void add_breach(void *user, const char *text, const VrsPlace *place, bool is_tolerated) {
    Check *check = user;
    check->has_cause |= !is_tolerated;
    VrsWarning warning = {"invalid-usage", text,
                          is_tolerated ? "follow that rule; the reference goes on, but a GPU need not"
                                       : "follow that rule; the rest of the pass was not checked"};
    if (!vrs_is_new_finding(&check->findings, &warning))
        return;
    VrsError located;
    if (place) {
        vrs_fail_in(&located, place, "%s", text);
        warning.cause = located.message;
    }
    add_warning(check, &warning);
}

/* A broken rule of Vulkan is a finding. Any other failure is the caller's error. */
static bool add_refusal(Check *check, const VrsError *refusal, VrsError *error) {
    if (!strstr(refusal->message, "VUID-")) {
        if (error)
            *error = *refusal;
        return false;
    }
    check->refused = true;
    if (!check->has_cause)
        add_breach(check, refusal->message, NULL, false);
    return true;
}

static bool check_reads(Check *check, const VrsPlayer *player, const VrsScenePass *pass, VrsError *error) {
    static const char *const cures[] = {
        [VRS_READ_BY_PLAIN_SAMPLER] =
            "use a combined image sampler whose layout has an immutable sampler with the flag SUBSAMPLED",
        [VRS_READ_OF_PLAIN_IMAGE] = "give the flag SUBSAMPLED to both the image and the sampler, or to neither",
        [VRS_READ_AS_INPUT_ATTACHMENT] = "write it in an earlier subpass, or read it through a subsampled sampler",
        [VRS_READ_BY_LOAD] = "clear the attachment, or draw both passes as one",
    };
    if (!pass->undefined_reads)
        return true;
    VrsProfile *profile = vrs_player_read_profile(player, error);
    if (!profile)
        return false;
    for (const VrsUndefinedRead *read = pass->undefined_reads; read; read = read->next) {
        char cause[sizeof(VrsError)];
        snprintf(cause, sizeof cause, "the image \"%s\" %s, so its values are undefined",
                 read->image->name ? read->image->name : "", vrs_undefined_read_text(read->kind));
        if (vrs_read_is_undefined(read, vrs_profile_rate_device(profile)))
            add_warning(check, &(VrsWarning){"subsampled-undefined", cause, cures[read->kind],
                                             .image_name = read->image->name});
    }
    vrs_profile_free(profile);
    return true;
}

static bool check_passes(Check *check, VrsPlayer *player, const VrsScene *scene, VrsError *error) {
    const VrsTrace trace = {sizeof trace, .warning = add_warning, .user = check};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .trace = &trace};
    player->note_breach = add_breach;
    player->breach_user = check;
    for (check->pass = 0; check->pass < vrs_scene_pass_count(scene); check->pass++) {
        const char *problem = vrs_scene_pass_problem(scene, check->pass);
        check->pass_name = vrs_given_pass_name(scene, check->pass);
        VrsError refusal;
        check->has_cause = false;
        if (problem && strstr(problem, "(VUID-"))
            add_breach(check, problem, NULL, false);
        else if (problem)
            add_warning(check, &(VrsWarning){"not-captured", problem, "this pass could not be checked"});
        else if (!vrs_player_play(player, check->pass, &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = &controls),
                                  &refusal) &&
                 !add_refusal(check, &refusal, error))
            return false;
        if (!check_reads(check, player, &scene->passes[check->pass], error))
            return false;
    }
    player->note_breach = NULL;
    return true;
}

static bool compare_profiles(Check *check, VrsPlayer *player, const VrsScene *scene, VrsError *error) {
    for (uint32_t i = 0; vrs_profile_builtin_name(i); i++) {
        VrsProfileComparison comparison = {vrs_profile_builtin_name(i)};
        if (!vrs_compare_profile(player, scene, &comparison, error))
            return false;
        vrs_add_comparison(&check->findings, &comparison);
    }
    return true;
}

static bool check_scene(Check *check, const char *path, const VrsCheckOptions *options, VrsError *error) {
    VrsError refusal;
    VrsScene *scene = vrs_scene_open(path, &refusal);
    const VrsPlayerOptions player_options = VRS_PLAYER_OPTIONS(.profile = options->profile);
    VrsPlayer *player = scene ? vrs_player_create(scene, &player_options, &refusal) : NULL;
    bool checked = player ? check_passes(check, player, scene, error) : add_refusal(check, &refusal, error);
    if (checked && options->all_profiles && !check->refused)
        checked = compare_profiles(check, player, scene, error);
    vrs_player_destroy(player);
    vrs_scene_close(scene);
    return checked;
}

char *vrs_check_scene(const char *path, const VrsCheckOptions *given, uint32_t *finding_count, VrsError *error) {
    VrsCheckOptions options;
    if (!vrs_take_options(&options, sizeof options, given, error))
        return NULL;
    Check check = {{options.ignored, json_array(), json_array()}};
    char *report =
        check_scene(&check, path, &options, error) ? vrs_report_findings(&check.findings, options.format, error) : NULL;
    *finding_count = json_array_size(check.findings.list);
    json_decref(check.findings.list);
    json_decref(check.findings.profiles);
    return report;
}
