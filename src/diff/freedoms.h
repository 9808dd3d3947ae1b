/* The freedoms that the specification leaves a driver, as bounds for values, and as variants for geometry. */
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

/* Drops the evidence that a freedom or undefined contents explain, and classes those pixels. */
bool vrs_try_freedoms(VrsEvidence *evidence);

/* A variant's small errors in positions and depths. Indices 2n and 2n + 1 have opposite ones. */
VrsChoices vrs_imprecise_choices(const VrsComparison *comparison, uint32_t index);

/* A `rate` for a variant: another one wherever the rate is undefined. */
VrsRate vrs_upset_undefined_rate(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                                 const VrsRateQuery *query, VrsRate decided);
