/* All that a tuning found, and its reports. */
#pragma once
#include "report/markup.h"
#include "tune/propose.h"
#include "tune/savings.h"

#include <jansson.h>

typedef struct VrsTuning {
    VrsTunedFrame frame;
    VrsCandidate at_1x1;
    VrsCandidate *played; /* the captured rates, and then the candidates that were given */
    uint32_t played_count;
    VrsProposal proposal;
    const VrsCandidate **rows; /* those, and then the proposal and its uniform rates */
    uint32_t row_count;
    const VrsCandidate *lead; /* the first that was given and can be played, else the captured rates */
    bool has_limits;
    uint32_t blocking_step; /* one that cannot be played and keeps the limits from being judged, or VRS_NO_STEP */
} VrsTuning;

static inline VrsSaving vrs_saving_of(const VrsTuning *tuning, const VrsCandidate *candidate) {
    return vrs_frame_saving(&tuning->frame, candidate, &tuning->at_1x1, VRS_PASSES_WITH_RATES);
}

/* The limits are for what the user asked about: the given candidates and the proposal, or else the captured rates. A
 * profile beside a proposal only says which device that is for. */
static inline bool vrs_is_held_to_limits(const VrsTuning *tuning, const VrsCandidate *candidate) {
    const VrsTuneOptions *options = tuning->frame.options;
    if (!tuning->has_limits || candidate->refusal || tuning->blocking_step != VRS_NO_STEP)
        return false;
    if (candidate->kind == VRS_CANDIDATE_GIVEN)
        return (options->max_error >= 0 || options->min_saving >= 0) &&
               (options->rate_image_count || !options->proposes);
    return candidate->kind == VRS_CANDIDATE_PROPOSED || tuning->row_count == 1;
}

typedef enum VrsMiss { VRS_MISSES_ERROR = 1, VRS_MISSES_SAVING = 2, VRS_MISSES_TILE_ERROR = 4 } VrsMiss;

static inline uint32_t vrs_misses(const VrsTuning *tuning, const VrsCandidate *candidate) {
    const VrsTuneOptions *limits = tuning->frame.options;
    if (!vrs_is_held_to_limits(tuning, candidate))
        return 0;
    const double saving = vrs_invocations_saved(vrs_saving_of(tuning, candidate));
    const bool has_tile_limit = candidate->kind == VRS_CANDIDATE_PROPOSED && limits->tile_error >= 0;
    return (limits->max_error >= 0 && candidate->difference.flip > limits->max_error ? VRS_MISSES_ERROR : 0) |
           (limits->min_saving >= 0 && saving < limits->min_saving ? VRS_MISSES_SAVING : 0) |
           (has_tile_limit && tuning->proposal.worst_tile > limits->tile_error ? VRS_MISSES_TILE_ERROR : 0);
}

/* False or NULL for a lack of memory. */
bool vrs_write_tuning_text(FILE *out, const VrsTuning *tuning);
bool vrs_write_tuning_html(FILE *out, const VrsTuning *tuning);
json_t *vrs_tuning_json(const VrsTuning *tuning);

/* What the page takes from the text, in whole lines. */
void vrs_write_tuning_notes(FILE *out, VrsEscape *escape, const VrsTuning *tuning);
void vrs_write_candidate_table(FILE *out, VrsEscape *escape, const VrsTuning *tuning);
bool vrs_write_candidate_details(FILE *out, VrsEscape *escape, const VrsTuning *tuning, const VrsCandidate *candidate,
                                 size_t most_draws);
void vrs_write_tuning_outcome(FILE *out, VrsEscape *escape, const VrsTuning *tuning);
