/* The instrumented pass's commands, and which of its plays measures each draw. */
#pragma once
#include "measure/copy.h"

/* A report holds only the last fragment of each sample. The first play measures the draws that hide what is below
 * them, and the draws that blend take turns over the others. */
enum { VRS_MOST_PLAYS = 16, VRS_NO_PLAY = VRS_MOST_PLAYS };

typedef struct VrsReportedDraw {
    const VrsCommand *command;
    uint32_t play;
    bool may_move_samples; /* with custom locations, so that even one sample may lie off the pixel's centre */
    VrsCmdSetBlendConstants constants;
} VrsReportedDraw;

typedef struct VrsReportedDraws {
    VrsReportedDraw *items; /* one for each draw command */
    uint32_t count;
    uint32_t plays; /* a bit for each that measures some draw */
} VrsReportedDraws;

/* Whether a pass draws into attachments, at a rate or with a density map. */
bool vrs_is_measurable(const VrsScenePass *pass);

/* The draw commands that take turns. If there are more than plays for them, some hide others. */
uint32_t vrs_count_blended_draws(const VrsScenePass *pass);

/* After vrs_attach_reports. */
bool vrs_instrument_commands(VrsSceneCopy *copy, VrsReportedDraws *draws);

/* Changes the copy's commands, so that only the draws of that play reach the reports. */
void vrs_select_play(const VrsReportedDraws *draws, uint32_t play);
