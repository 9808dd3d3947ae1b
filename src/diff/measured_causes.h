/* The causes of regions whose measured rates are wrong. */
#pragma once
#include "diff/measured.h"
#include "diff/regions.h"

/* Names those of the regions that have no cause yet, or an unknown one. */
bool vrs_name_measured_causes(const VrsMeasuredRates *rates, const VrsComparison *comparison, VrsRegions *regions);
