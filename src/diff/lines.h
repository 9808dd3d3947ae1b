/* The freedoms of stippled and smooth lines: where the pattern stands, and how the edges fade. */
#pragma once
#include "diff/evidence.h"

bool vrs_try_loose_lines(VrsEvidence *evidence);
