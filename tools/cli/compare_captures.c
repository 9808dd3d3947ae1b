/* The frames of a capture against those of an older one. */
#include "base/error.h"
#include "changes/changes.h"
#include "compare.h"

typedef struct Listener {
    CliComparison *job;
    CliProgress progress;
} Listener;

static void show_progress(void *user, const char *line) {
    cli_progress(&((Listener *)user)->progress, "%s", line);
}

/* With a mask or a limit, only the presented picture counts: those say nothing of the other results. */
static void judge_steps(const CliComparison *job, const VrsFrameChanges *changes, VrsPair *pair) {
    const bool is_lenient = job->options.mask || job->options.tolerance || job->max_error >= 0;
    if (pair->outcome != VRS_PAIR_PASSED || (is_lenient && pair->difference))
        return;
    if (changes->has_changed_step) {
        *pair = (VrsPair){.outcome = VRS_PAIR_FAILED,
                          "step-changed",
                          "a step has another result",
                          .difference = pair->difference,
                          .picture = pair->picture,
                          .golden = pair->golden};
    } else if (!pair->difference && json_array_size(changes->lost_steps)) {
        *pair = (VrsPair){.outcome = VRS_PAIR_NOT_JUDGED, "bad-input", "a capture lacks the picture, and some steps"};
    }
}

static bool add_frame(void *user, const VrsFrameChanges *changes, VrsError *error) {
    CliComparison *job = ((Listener *)user)->job;
    const VrsComparedPicture ours = {changes->pictures[0]}, theirs = {changes->pictures[1]};
    VrsDifference difference = {0};
    VrsError note;
    VrsPair pair = {.outcome = VRS_PAIR_PASSED, "equal", "it has no picture, and its passes and dispatches are equal"};
    if (!changes->is_there[0]) {
        pair = (VrsPair){.outcome = VRS_PAIR_FAILED, "missing", "only the old capture has this frame"};
    } else if (!changes->is_there[1]) {
        pair = (VrsPair){.outcome = VRS_PAIR_FAILED, "no-golden", "only the new capture has this frame"};
    } else if (ours.rgba.bytes && theirs.rgba.bytes) {
        pair.message = NULL;
        cli_judge_pair(job, &ours, &theirs, &pair, &difference, &note);
    }
    judge_steps(job, changes, &pair);
    char part[sizeof "frame 4294967295"];
    snprintf(part, sizeof part, "frame %u", changes->frame);
    pair.path = job->arguments->operands[0];
    pair.against = job->against;
    pair.part = part;
    pair.details = changes->text;
    pair.members = json_pack("{sI sO sO si}", "frame", (json_int_t)changes->frame, "steps", changes->steps,
                             "notCompared", changes->lost_steps, "harmlessTransfers", changes->harmless_transfers);
    if (pair.outcome == VRS_PAIR_NOT_JUDGED)
        cli_complain(job->arguments, pair.message);
    const bool ok = pair.members ? vrs_pair_report_add(&job->report, &pair, error) : vrs_fail_memory(error);
    json_decref(pair.members);
    vrs_difference_finish(&difference);
    return ok;
}

bool cli_compare_captures(CliComparison *job) {
    const char *const paths[] = {job->arguments->operands[0], job->against};
    if (cli_flag(job->arguments, "accept"))
        return vrs_fail(&job->error, "--accept replaces only pictures; to accept a capture, copy it over %s",
                        job->against);
    Listener listener = {job};
    return vrs_tool_compare_captures(paths, &(VrsChangeListener){add_frame, show_progress, &listener}, &job->error);
}
