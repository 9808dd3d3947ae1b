/* The kinds of step in a whole frame, as the capture layer writes them and the scene reader takes them. */
#pragma once

typedef enum VrsStepKind { VRS_STEP_PASS, VRS_STEP_DISPATCH, VRS_STEP_TRANSFER, VRS_STEP_PRESENT } VrsStepKind;

static inline const char *vrs_step_kind_name(VrsStepKind kind) {
    return (const char *[]){"pass", "dispatch", "transfer", "present"}[kind];
}
