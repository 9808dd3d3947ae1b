/* Finding out which legal rates or density areas the driver under judgement chose. */
#pragma once
#include "diff/trial.h"

/* After a depth pre-pass on another driver, our depths are not quite equal to the stored ones, though that driver's
 * were. Leans the depth test if that fits better, and then renders the reference again. Call it first. */
bool vrs_choose_depth_lean(VrsTrial *trial, bool *changed);

/* Gives each slot the legal rate that fits all its pixels best. If that changes any, it renders the base again. */
bool vrs_choose_legal_rates(VrsTrial *trial, bool *changed);
