/* What differs in the indices and vertices of the draws that are `next`. */
#pragma once
#include "changes/bound.h"

void vrs_compare_geometry(VrsStepPair *pair, const VrsBound bound[VRS_SIDES]);
