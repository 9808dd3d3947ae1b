/* The lookups that have a sampler. Each returns the lanes whose result may be undefined. */
#pragma once
#include "image/bounds/operands.h"
#include "image/bounds/texels.h"

VrsLaneMask vrs_bound_sample(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                             const VrsLookupRange *range);
VrsLaneMask vrs_bound_gather(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                             const VrsLookupRange *range);
VrsLaneMask vrs_bound_lod_query(Source *source, const VrsSampler *sampler, VrsLookupLimits limits,
                                const VrsLookupRange *range);
