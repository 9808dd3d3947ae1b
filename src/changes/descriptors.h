/* What differs in the descriptors of a set, for the draws or dispatches that are `next`. */
#pragma once
#include "changes/bound.h"

void vrs_compare_set(VrsStepPair *pair, const VrsBound bound[VRS_SIDES], uint32_t set);
