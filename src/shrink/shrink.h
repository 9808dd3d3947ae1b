/* The smallest capture that keeps a pixel's verdict: docs/shrink.md. */
#pragma once
#include "shrink/options.h"

typedef struct VrsShrinkResult {
    char cause[64]; /* of the pixel's fault; empty if it is not wrong */
    VkRect2D region;
    uint32_t draws, draws_before, checks;
} VrsShrinkResult;

/* An existing output is replaced only by a capture that has been opened and judged. `error` is not NULL. */
VRS_API bool vrs_tool_shrink(const VrsShrinkOptions *options, VrsShrinkResult *result, VrsError *error);
