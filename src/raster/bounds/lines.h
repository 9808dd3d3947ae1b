/* What stippled and smooth lines leave open in a batch. */
#pragma once
#include "raster/bounds/state.h"

/* Under a plan with loose_lines, takes from the thread's `sure` the samples that a device need not cover. */
void vrs_narrow_by_lines(VrsBoundsThread *thread);

/* Multiplies the alpha of a smooth line's fragments by the coverage that their pixels may have. */
void vrs_fade_alpha_range(const VrsBoundsThread *thread, VrsRangeRow *alpha);
