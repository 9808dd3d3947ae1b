/* Giving a pass's trace the names that the scene has for the pass and its images, which the driver does not know. */
#pragma once
#include "scene/model.h"

#include <vrsref/trace.h>

typedef struct VrsNamedTrace {
    VrsTrace trace; /* for the driver */
    VrsTrace given;
    const VrsScene *scene;
    uint32_t pass;
} VrsNamedTrace;

/* Returns a trace that calls `given` with the names filled in, and lasts as long as `named`. */
const VrsTrace *vrs_name_trace(VrsNamedTrace *named, const VrsTrace *given, const VrsScene *scene, uint32_t pass);
