/* Likely mistakes in the use of shading rates and density maps. docs/check.md lists them. */
#pragma once
#include "raster/plan/job.h"

#include <vrsref/trace.h>

typedef struct VrsWarner {
    const VrsPassInfo *pass;
    void (*report)(void *user, const VrsWarning *warning);
    void *user;
    VrsValueSet attachment_values; /* set by vrs_warn_about_pass */
} VrsWarner;

typedef struct VrsDrawFacts {
    uint32_t number;
    const char *label;
    VrsRateQuery query;           /* but for the primitive's and the attachment's values */
    VrsValueSet primitive_values; /* of the primitives that were drawn */
    uint32_t mesh_faults;         /* VrsMeshFault bits */
    bool drops_primitive_rate;    /* the vertex shader writes one, and is not the last stage, which writes none */
} VrsDrawFacts;

void vrs_warn_about_pass(VrsWarner *warner);
void vrs_warn_about_draw(const VrsWarner *warner, const VrsDrawFacts *draw);

/* `draw` is NULL for a warning about the pass. The format gives the cause. */
__attribute__((format(printf, 5, 6))) void vrs_warn(const VrsWarner *warner, const VrsDrawFacts *draw, const char *id,
                                                    const char *cure, const char *format, ...);

#define VRS_ENCODING_CURE "write log2(width) << 2 | log2(height), with sides of 1, 2 or 4"
