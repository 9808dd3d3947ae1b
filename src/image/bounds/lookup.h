/* The lowest and highest value that Vulkan allows a device to get from a lookup whose operands are themselves ranges.
 * docs/images.md has the rules. */
#pragma once
#include "image/bounds/operands.h"
#include "image/texture.h"

/* The limits, and texels that were decoded before. Threads may share it. No image that it has sampled or gathered
 * may change while it lives; fetches remember nothing. */
typedef struct VrsLookupBounds VrsLookupBounds;

/* Returns NULL without memory. */
VrsLookupBounds *vrs_lookup_bounds_create(VrsLookupLimits limits);
void vrs_lookup_bounds_destroy(VrsLookupBounds *bounds); /* accepts NULL */

/* After this, images may change. No thread may be using it. Accepts NULL. */
void vrs_lookup_bounds_forget(VrsLookupBounds *bounds);

/* A texel that is NaN gives the range from -infinity to infinity. Returns the lanes whose result may be undefined.
 * Without `bounds` the limits are the least, and nothing is remembered. */
VrsLaneMask vrs_bound_lookup(VrsLookupBounds *bounds, VrsIsa isa, const VrsTexture *texture, const VrsSampler *sampler,
                             const VrsLookupRange *range);
