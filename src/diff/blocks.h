/* Finding a coarser rate in smooth pictures, where neighbours are a rounding step apart and no single pair proves
 * anything. At the required rate, the values step as readily inside the blocks of a coarser fragment as on their
 * borders. Steps that all lie on borders are no chance if there are enough of them. */
#pragma once
#include "diff/comparison.h"

/* Adds to `found`, a mask for each cell, the pixels that a version of a colour plane shows too coarsely. The pixels
 * must have their classes. Until the plane has its `blockiest`, this may find too much. */
bool vrs_find_blocks(const VrsComparison *comparison, const VrsDiffPlane *plane, const uint8_t *version,
                     uint64_t *found);
