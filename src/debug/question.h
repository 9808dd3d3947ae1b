/* What `explain` and `step` ask of the library. */
#pragma once
#include "scene/find_pass.h"

#include <stdio.h>
#include <vrsref/explain.h>

typedef struct VrsPixelQuestion {
    VkOffset2D pixel;
    uint32_t layer;
    const char *pass; /* a number or a label, or NULL for all */
    uint32_t frame;   /* or VRS_ANY_FRAME. Without a pass, the pixel is a presented one, and is followed back. */
    /* From 1, as the report counts them. With 0, the last that shows in the pixel and was shaded. */
    uint32_t fragment;
    bool all;    /* hidden fragments in full */
    bool shader; /* that fragment's invocation, line by line */
    VrsReportFormat format;
} VrsPixelQuestion;

/* As vrs_explain_pixel. */
VRS_API char *vrs_tool_explain(VrsPlayer *player, const VrsScene *scene, const VrsPixelQuestion *question,
                               VrsError *error);

/* Both run until their input ends or tells them to. */
VRS_API bool vrs_tool_step(const char *path, const VrsProfile *profile, const VrsPixelQuestion *question, FILE *in,
                           FILE *out, VrsError *error);
/* The launch request overrides these arguments. `path` may be NULL, and the pixel's x negative, if it must give them.
 */
VRS_API bool vrs_tool_debug_adapter(const char *path, const VrsProfile *profile, const VrsPixelQuestion *question,
                                    FILE *in, FILE *out, VrsError *error);
