/* The bounds of logical operations. */
#pragma once
#include "image/format.h"
#include "simd/ranges.h"

/* Works on `lanes` of packed texels, each a low end and a high one: the source's are replaced by the result's. */
void vrs_bound_logic_op(VkLogicOp op, const VrsFormat *format, VrsLaneMask lanes, VrsRow source[2][VRS_TEXEL_WORDS],
                        VrsRow destination[2][VRS_TEXEL_WORDS]);

/* The bits of a VkLogicOp are its truth table: for s and d, s and not d, not s and d, and neither. */
static inline bool vrs_logic_reads_source(VkLogicOp op) {
    return (op ^ op >> 2) & 3;
}

static inline bool vrs_logic_reads_destination(VkLogicOp op) {
    return (op ^ op >> 1) & 5;
}
