/* A candidate's counts against those at 1x1. */
#pragma once
#include "tune/candidate.h"

typedef struct VrsSaving {
    uint64_t invocations, invocations_at_1x1;
    uint64_t work, work_at_1x1;
} VrsSaving;

/* Negative where there are more than at 1x1. */
static inline double vrs_share_saved(uint64_t count, uint64_t at_1x1) {
    return at_1x1 ? 1 - (double)count / (double)at_1x1 : 0;
}

static inline double vrs_invocations_saved(VrsSaving saving) {
    return vrs_share_saved(saving.invocations, saving.invocations_at_1x1);
}

static inline double vrs_work_saved(VrsSaving saving) {
    return vrs_share_saved(saving.work, saving.work_at_1x1);
}

/* A pass uses rates if it has a rate image or a density map, or if a draw in it gets another rate than 1x1, or would
 * but for a condition. A pipeline's rate alone does not tell: Godot gives each pipeline one, which the combiners drop.
 */
void vrs_find_passes_with_rates(VrsTunedFrame *frame, const VrsCandidate *candidate, const VrsCandidate *at_1x1);

VrsSaving vrs_step_saving(const VrsTunedFrame *frame, const VrsCandidate *candidate, const VrsCandidate *at_1x1,
                          uint32_t step);

typedef enum VrsPassChoice { VRS_PASSES_WITH_RATES, VRS_ALL_PASSES } VrsPassChoice;
VrsSaving vrs_frame_saving(const VrsTunedFrame *frame, const VrsCandidate *candidate, const VrsCandidate *at_1x1,
                           VrsPassChoice passes);

/* A draw of a pass with rates that saves less than a tenth of its work. */
typedef struct VrsGainlessDraw {
    uint32_t pass, draw; /* as users count them */
    const char *label;   /* or NULL */
    VrsSaving saving;
    const char *reason; /* one word, as docs/tuning.md lists them */
    bool is_intended;   /* the rates there ask for 1x1 */
    char message[400];
} VrsGainlessDraw;

/* The most costly come first, but those that are intended last. The caller frees the list; NULL for a lack of memory.
 */
VrsGainlessDraw *vrs_gainless_draws(const VrsTunedFrame *frame, const VrsCandidate *candidate,
                                    const VrsCandidate *at_1x1, size_t *count);
