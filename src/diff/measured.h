/* Judging the rates that the device itself reported: exactly, against each slot's legal set. */
#pragma once
#include "diff/comparison.h"
#include "measure/measurement.h"

/* All zero for a pass that has no measurement. */
typedef struct VrsMeasuredRates {
    VrsMeasurement measurement;
    uint64_t *seen, *wrong; /* a mask for each cell */
    uint64_t seen_pixels, wrong_pixels;
} VrsMeasuredRates;

/* The part of a run that lies in one cell, and so has one slot. */
typedef struct VrsMeasuredPiece {
    const VrsMeasuredRun *run;
    uint32_t x, cell;
    uint64_t pixels; /* a mask of the cell */
    const VrsNotedDraw *draw;
    VkOffset2D texel; /* of the rate attachment, if the draw has one */
    uint32_t slot;
} VrsMeasuredPiece;

/* Leaves out the pieces whose rate is undefined. Stops, and returns false, when `visit` does. */
typedef bool VrsPieceVisitor(void *context, const VrsComparison *comparison, const VrsMeasuredPiece *piece);
bool vrs_visit_pieces(const VrsComparison *comparison, const VrsMeasurement *measurement, VrsPieceVisitor *visit,
                      void *context);

/* Whether its rate is legal, and was shaded as reported. */
bool vrs_is_right_piece(const VrsDecisions *decisions, const VrsMeasuredPiece *piece);

/* Finds the wrong pixels. Unless the comparison is exact, the base then gets the legal rates that the device chose. */
bool vrs_judge_measured(VrsMeasuredRates *rates, VrsComparison *comparison);

/* Once the picture has been judged: a pixel with a wrong rate is wrong, whatever its colour. */
void vrs_mark_wrong_rates(const VrsMeasuredRates *rates, VrsComparison *comparison);

void vrs_measured_finish(VrsMeasuredRates *rates);
