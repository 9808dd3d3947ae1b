/* What the bounds of a lookup follow from. */
#pragma once
#include "simd/sample.h"

enum { LEAST_PRECISION_BITS = 4 }; /* "Required Limits", of both below */

/* Of the device that is judged. Zero stands for the least that Vulkan requires. */
typedef struct VrsLookupLimits {
    uint32_t sub_texel_bits; /* subTexelPrecisionBits */
    uint32_t mipmap_bits;    /* mipmapPrecisionBits */
    bool robust_images;      /* robustImageAccess or robustImageAccess2 is enabled */
} VrsLookupLimits;

typedef enum VrsLookupKind { VRS_LOOKUP_SAMPLE, VRS_LOOKUP_GATHER, VRS_LOOKUP_LOD, VRS_LOOKUP_FETCH } VrsLookupKind;

/* `low` and `high` have the two ends of the same operands and results; all that is not a row is read from `low`. An end
 * may be infinite, and NaN at either end stands for any value. Integer operands are ordered as signed, integer results
 * as their format has it. No result is the same row as an operand, and its lanes outside `low.lanes` get anything. */
typedef struct VrsLookupRange {
    VrsLookupKind kind;
    uint32_t component; /* of a gather */
    VrsLookup low, high;
} VrsLookupRange;
