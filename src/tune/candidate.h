/* One way to draw the frame, and what came of playing it. */
#pragma once
#include "compare/difference.h"
#include "player/frame.h"
#include "raster/draw_counts.h"
#include "tune/frame.h"

typedef enum VrsCandidateKind {
    VRS_CANDIDATE_1X1,
    VRS_CANDIDATE_CAPTURED,
    VRS_CANDIDATE_GIVEN, /* a rate image, a profile or both */
    VRS_CANDIDATE_PROPOSED,
    VRS_CANDIDATE_UNIFORM, /* one rate everywhere, as a proposal tries them */
} VrsCandidateKind;

/* Why a draw cannot have the rate that is asked for, as `check` says it. All NULL if it can. */
typedef struct VrsObstacle {
    const char *id, *cause, *cure;
} VrsObstacle;

enum { VRS_NOT_SHADED = 0xff };

/* Its arrays are in the frame's arena, but for the pictures. */
typedef struct VrsCandidate {
    VrsCandidateKind kind;
    const char *name;
    const char *refusal;    /* why it cannot be played; it then has no figures */
    const char **stand_ins; /* for each step that is played, from the first: why it could not be, or NULL */
    VrsDrawCount *draws;    /* for each draw of the frame */
    VrsObstacle *obstacles; /* likewise */
    VrsComparedPicture picture;
    VrsDifference difference; /* from the picture at 1x1 */
    uint8_t *rates;           /* if the report needs them: a code or VRS_NOT_SHADED for each pixel of the main pass */
} VrsCandidate;

/* `kind` and `name` are set before. It may be played again. `at_1x1` is NULL for that candidate itself. */
bool vrs_play_candidate(VrsTunedFrame *frame, VrsFramePlayer *player, const VrsRateImage *rate_image,
                        const VrsCandidate *at_1x1, VrsCandidate *candidate, VrsError *error);

/* Frees its pictures, and keeps its figures. */
void vrs_drop_pictures(VrsCandidate *candidate);
