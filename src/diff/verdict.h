/* A verdict, with what its report needs beyond the public members. */
#pragma once
#include "base/arena.h"
#include "diff/measured.h"
#include "diff/regions.h"
#include "diff/survey.h"

typedef struct VrsFullVerdict {
    VrsVerdict public;
    VrsArena arena;
    const char *profile_argument; /* for the explain command; NULL if that finds the profile by itself */
    bool is_of_capture;           /* by its own results and the specification, as `shrink` judges */
    VrsDiffPlane *planes;         /* one for each target, with `actual`, `reference` and `classes` */
    uint32_t plane_count;
    const char **notes; /* what the capture or the judgement left out */
    size_t note_count, note_capacity;
    VrsSurvey survey;
    uint8_t *rates; /* for each pixel, the code of the base's rate, or VRS_NO_RATE */
} VrsFullVerdict;

enum { VRS_NO_RATE = 0xff };

/* VrsTargetVerdict.target of a buffer or image that shaders store to. Such a verdict has no planes. */
#define VRS_STORES_TARGET UINT32_MAX

static inline const VrsFullVerdict *vrs_full_verdict(const VrsVerdict *verdict) {
    return (const VrsFullVerdict *)verdict;
}

/* Not judged, as yet for no reason. NULL when memory runs out. */
VrsFullVerdict *vrs_verdict_create(uint32_t pass, const char *name, const char *profile, const char *profile_argument);

/* Copies the text. */
bool vrs_verdict_note(VrsFullVerdict *verdict, const char *text, VrsError *error);

/* Says that the pass has nothing to compare, and fails with the reason. */
bool vrs_find_nothing(VrsFullVerdict *verdict, VrsError *error, const char *reason);

/* Sorts the runs. */
bool vrs_verdict_add_measured(VrsFullVerdict *verdict, const VrsComparison *comparison, VrsMeasuredRates *measured);

/* Takes the planes out of the comparison. */
bool vrs_verdict_conclude(VrsFullVerdict *verdict, VrsComparison *comparison, const VrsRegions *regions);
