/* How much of a pass could show a wrong rate at all. */
#pragma once
#include "diff/comparison.h"

/* Counts the pixels of coarse fragments, and those of them at which the next finer rate and the next coarser one would
 * each fail, of those two that are illegal. Unless the comparison is exact, only structure counts. So do the pixels
 * in `measured`, a mask for each cell, which may be NULL. */
bool vrs_measure_revealing(VrsComparison *comparison, const uint64_t *measured, uint64_t *coarse, uint64_t *revealing);
