/* What still tells against the device's picture, and holding it against a legal variant. */
#pragma once
#include "diff/deviations.h"
#include "diff/structure.h"
#include "diff/survey.h"

typedef struct VrsEvidence {
    VrsComparison *comparison;
    VrsDeviations deviations;
    VrsMismatches *mismatches;
    VrsBounds bounds;
    VrsSurvey *survey;
} VrsEvidence;

/* Wants the cells in which there is evidence left, and returns whether there are any. */
bool vrs_want_evidence(const VrsEvidence *evidence);

/* The same for deviations alone. */
bool vrs_want_deviations(const VrsEvidence *evidence);

/* Whether a variant counts for a deviation. */
typedef bool VrsDeviationFilter(const VrsComparison *comparison, const VrsDeviation *deviation, const void *context);

/* Takes the latest variant into the hulls of the deviations that it moves. Its bounds are worked out only in the cells
 * where its own value does not do. `counts` may be NULL. */
bool vrs_admit_variant(VrsEvidence *evidence, VrsVariant variant, VrsPixelClass freedom, VrsDeviationFilter *counts,
                       const void *context);

/* Renders it first, where there are deviations. */
bool vrs_try_variant(VrsEvidence *evidence, VrsVariant variant, VrsPixelClass freedom);

enum { VRS_DIAGONALS = 4 };
extern const int8_t vrs_diagonals[VRS_DIAGONALS][2];

/* In the reference's subpixels. */
int32_t vrs_snapping_step(const VrsComparison *comparison);

/* A variant's small errors in positions and depths. Indices 2n and 2n + 1 have opposite ones. */
VrsChoices vrs_imprecise_choices(const VrsComparison *comparison, uint32_t index);
