/* Lookups at integer coordinates. */
#pragma once
#include "image/bounds/operands.h"
#include "image/bounds/texels.h"

/* Returns the lanes whose result may be undefined. */
VrsLaneMask vrs_bound_fetch(Source *source, VrsLookupLimits limits, const VrsLookupRange *range);
