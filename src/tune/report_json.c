#include "compare/report.h"
#include "tune/report.h"

#include <stdlib.h>

static json_t *text_or_null(const char *text) {
    return text && *text ? vrs_json_text(text) : json_null();
}

static json_t *with_saving(json_t *json, VrsSaving saving) {
    vrs_json_put(&json, "invocations", json_integer((json_int_t)saving.invocations));
    vrs_json_put(&json, "invocationsAt1x1", json_integer((json_int_t)saving.invocations_at_1x1));
    vrs_json_put(&json, "saving", json_real(vrs_invocations_saved(saving)));
    vrs_json_put(&json, "workSaving", json_real(vrs_work_saved(saving)));
    return json;
}

static json_t *passes_json(const VrsTuning *tuning, const VrsCandidate *candidate) {
    const VrsTunedFrame *frame = &tuning->frame;
    json_t *list = json_array();
    for (uint32_t step = frame->steps.first; step <= frame->steps.last; step++) {
        const uint32_t pass = frame->scene->steps[step];
        if (vrs_uses_rates(frame, step))
            vrs_json_append(&list, with_saving(json_pack("{si so}", "pass", pass, "name",
                                                         text_or_null(vrs_given_pass_name(frame->scene, pass))),
                                               vrs_step_saving(frame, candidate, &tuning->at_1x1, step)));
    }
    return list;
}

static json_t *draws_json(const VrsTuning *tuning, const VrsCandidate *candidate) {
    size_t count;
    VrsGainlessDraw *draws = vrs_gainless_draws(&tuning->frame, candidate, &tuning->at_1x1, &count);
    json_t *list = draws ? json_array() : NULL;
    for (size_t i = 0; i < count; i++)
        vrs_json_append(&list, with_saving(json_pack("{si si so ss ss}", "pass", draws[i].pass, "draw", draws[i].draw,
                                                     "label", text_or_null(draws[i].label), "reason", draws[i].reason,
                                                     "message", draws[i].message),
                                           draws[i].saving));
    free(draws);
    return list;
}

static json_t *with_figures(json_t *json, const VrsTuning *tuning, const VrsCandidate *candidate) {
    vrs_json_put(&json, "name", vrs_json_text(candidate->name));
    if (candidate->refusal) {
        vrs_json_put(&json, "problem", vrs_json_text(candidate->refusal));
        return json;
    }
    json = with_saving(json, vrs_saving_of(tuning, candidate));
    vrs_put_quality(&json, candidate->difference.flip, candidate->difference.psnr);
    if (candidate->kind == VRS_CANDIDATE_UNIFORM)
        return json;
    vrs_json_put(
        &json, "allPasses",
        with_saving(json_object(), vrs_frame_saving(&tuning->frame, candidate, &tuning->at_1x1, VRS_ALL_PASSES)));
    vrs_json_put(&json, "passes", passes_json(tuning, candidate));
    vrs_json_put(&json, "drawsWithoutGain", draws_json(tuning, candidate));
    return json;
}

static json_t *candidate_json(const VrsTuning *tuning, const VrsCandidate *candidate) {
    static const char *const kinds[] = {[VRS_CANDIDATE_CAPTURED] = "captured",
                                        [VRS_CANDIDATE_GIVEN] = "given",
                                        [VRS_CANDIDATE_PROPOSED] = "proposed",
                                        [VRS_CANDIDATE_UNIFORM] = "uniform"};
    json_t *json = with_figures(json_pack("{ss}", "kind", kinds[candidate->kind]), tuning, candidate);
    if (candidate->kind == VRS_CANDIDATE_PROPOSED)
        vrs_json_put(&json, "worstTile", json_real(tuning->proposal.worst_tile));
    if (vrs_is_held_to_limits(tuning, candidate))
        vrs_json_put(&json, "passed", json_boolean(!vrs_misses(tuning, candidate)));
    return json;
}

json_t *vrs_tuning_json(const VrsTuning *tuning) {
    const VrsFrameSteps *steps = &tuning->frame.steps;
    json_t *json = json_pack("{so si}", "file", vrs_json_text(tuning->frame.options->path), "frame", steps->frame);
    json = with_figures(json, tuning, tuning->lead);
    json_t *stand_ins = json_array(), *candidates = json_array();
    for (uint32_t step = steps->first_linked; step <= steps->last; step++) {
        const char *problem = tuning->at_1x1.stand_ins[step - steps->first_linked];
        if (problem)
            vrs_json_append(&stand_ins, json_pack("{si so}", "step", step, "problem", vrs_json_text(problem)));
    }
    for (uint32_t i = 0; i < tuning->row_count; i++)
        vrs_json_append(&candidates, candidate_json(tuning, tuning->rows[i]));
    VrsError lost;
    if (vrs_find_lost_picture(tuning->frame.scene, steps, &lost) != VRS_NO_STEP)
        vrs_json_put(&json, "pictureProblem", vrs_json_text(lost.message));
    vrs_json_put(&json, "standIns", stand_ins);
    vrs_json_put(&json, "candidates", candidates);
    return json;
}
