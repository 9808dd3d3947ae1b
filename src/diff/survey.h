/* What the bounds tell of the pass itself, whatever a device drew: how sharp they are, and what is undefined. */
#pragma once
#include "diff/bounds.h"

enum { VRS_MAX_UNDEFINED_SOURCES = 8 };

typedef struct VrsUndefinedSource {
    VrsSampleOrigin origin;
    VrsOriginText where;
    VkOffset3D pixel; /* one that has it; z is the layer */
} VrsUndefinedSource;

typedef struct VrsSurvey {
    uint64_t pixels, sharp_pixels; /* of those that are drawn, in an even sample of the cells */
    VrsUndefinedSource sources[VRS_MAX_UNDEFINED_SOURCES];
    uint32_t source_count;
    bool is_partly_defined; /* some sample is undefined in a shader, but not in all its components */
    VrsError problem;       /* why there is no survey, if it has a message */
} VrsSurvey;

/* Renders the base's bounds in the wanted cells and in the sample, which it wants too. If no cell was
 * wanted, the verdict does not depend on them, and it is no failure that they cannot be had. */
bool vrs_survey_bounds(VrsSurvey *survey, VrsBounds *bounds);
