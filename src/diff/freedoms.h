/* The freedoms that the specification leaves a driver, as bounds for values, and as variants for geometry. */
#pragma once
#include "diff/evidence.h"

/* Drops the evidence that a freedom or undefined contents explain, and classes those pixels. */
bool vrs_try_freedoms(VrsEvidence *evidence);

/* A `rate` for a variant: another one wherever the rate is undefined. */
VrsRate vrs_upset_undefined_rate(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                                 const VrsRateQuery *query, VrsRate decided);
