/* Depth tests that another driver may decide otherwise. */
#pragma once
#include "diff/evidence.h"

bool vrs_try_equal_depths(VrsEvidence *evidence);
bool vrs_try_unmatched_depths(VrsEvidence *evidence);
