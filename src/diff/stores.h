/* Judging a pass that keeps no attachment by what its shaders store to buffers and images. */
#pragma once
#include "diff/verdict.h"
#include "scene/model.h"

typedef struct VrsStoreSource {
    const VrsScene *scene;
    VrsPlayer *gpu; /* that has just played the pass; NULL for a capture's own results */
    const VrsRateDevice *device;
} VrsStoreSource;

/* `comparison` has no planes, and is yet to be started. Fails with the reason where there is no judgement. */
bool vrs_judge_stores(VrsComparison *comparison, const VrsStoreSource *source, VrsFullVerdict *verdict);
