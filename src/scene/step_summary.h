/* What `vrsref capture` says of the steps that it took. */
#pragma once
#include "base/step_kind.h"

#include <vrsref/scene.h>

typedef struct VrsStepSummary {
    VrsStepKind kind;
    const char *problem; /* why it is not captured, or NULL */
} VrsStepSummary;

/* False if there is no such step. */
VRS_API bool vrs_tool_summarize_step(const VrsScene *scene, uint32_t step, VrsStepSummary *summary);
