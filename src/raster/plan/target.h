/* How a draw writes one colour attachment. */
#pragma once
#include "image/format.h"
#include "pipeline/state.h"
#include "simd/output.h"

typedef enum VrsTargetKind {
    VRS_TARGET_UNTOUCHED,
    VRS_TARGET_REPLACED,     /* whole texels, whatever was there */
    VRS_TARGET_BYTE_BLENDED, /* by `bytes` */
    VRS_TARGET_BLENDED,      /* by `blend` */
    VRS_TARGET_MERGED,       /* by `logic_op` and `write_bits` */
} VrsTargetKind;

typedef struct VrsTarget {
    VrsTargetKind kind;
    const VrsFormat *format;
    uint32_t write_bits[4]; /* of each word of a texel */
    VkLogicOp logic_op;
    VrsBlend blend;
    VrsByteBlend bytes;
} VrsTarget;

void vrs_plan_target(VrsTarget *target, const VrsBlendState *state, uint32_t index, VkFormat format);

/* Whether a texel is four linear UNORM bytes, of which the last is alpha. */
bool vrs_is_four_bytes(const VrsFormat *format);
