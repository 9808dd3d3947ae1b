/* Freedoms that move a value from one pixel to the next, which the pictures show without another rendering. */
#pragma once
#include "diff/doubts.h"

/* Excuses the doubts beside non-strict lines and at the edges of coarse density fragments, and then the strays:
 * lone fragments with their neighbours' values, or within their reach. */
bool vrs_excuse_by_neighbours(VrsDoubts *doubts, VrsTrial *trial);
