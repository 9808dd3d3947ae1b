/* `vrsref tune`: what a frame's rates save, and what they cost in quality. */
#pragma once
#include "tune/options.h"

#include <vrsref/scene.h>

typedef struct VrsTuneFile {
    void *bytes;
    size_t size;
} VrsTuneFile;

/* The caller frees each member, even after a failure. */
typedef struct VrsTuneResult {
    char *report, *html;
    VrsTuneFile proposal, error_map; /* PNG files */
    bool misses_limits;
    bool is_incomplete; /* a candidate cannot be played, or the limits cannot be judged; the report says why */
} VrsTuneResult;

VRS_API bool vrs_tool_tune(const VrsScene *scene, const VrsTuneOptions *options, VrsTuneResult *result,
                           VrsError *error);
