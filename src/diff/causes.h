/* Naming why a region is wrong, by rendering the pass with each known fault and seeing which picture fits. */
#pragma once
#include "diff/regions.h"
#include "diff/structure.h"

/* Fills in the cause and the message of each region that has none yet. */
bool vrs_name_causes(VrsComparison *comparison, VrsRegions *regions, const VrsMismatches *mismatches);
