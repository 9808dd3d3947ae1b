/* What a tiling GPU does with a density map, beyond choosing an area of up to 4x4 for each region. It draws a bin at a
 * lower resolution: it shrinks what the pass loads, and enlarges the result. */
#pragma once
#include "diff/comparison.h"

/* Makes the base what such a GPU would have drawn, where that fits better. Call it after the rates have been chosen. */
bool vrs_fit_tiler(VrsComparison *comparison, bool *changed);
