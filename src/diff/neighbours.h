/* Freedoms that move a value from one pixel to the next, which the pictures show without another rendering. */
#pragma once
#include "diff/deviations.h"

/* Allows the deviations beside non-strict lines and at the edges of coarse density fragments. */
void vrs_allow_by_neighbours(VrsDeviations *deviations, VrsComparison *comparison);
