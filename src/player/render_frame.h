/* What `vrsref render --frame` does. */
#pragma once
#include "scene/find_pass.h"

#include <vrsref/play.h>

typedef struct VrsStepReport {
    const char *title;
    uint32_t step;
    uint32_t done, total; /* steps of this play, with this one */
    const char *problem;  /* NULL; or why it was not played, so that its stored result stands in */
} VrsStepReport;

typedef struct VrsRenderedFrame {
    const char *device;
    uint32_t frame, first_frame; /* the second is where the play began */
    const char *title;           /* of the step that the picture is from */
    uint32_t pass;               /* the same, or VRS_ANY_PASS if that is the present */
    const char *rate_encoding;   /* that the rate image was taken to have, or NULL */
    const VrsPicture *picture;
    const char *picture_problem; /* NULL; or why it may not be the frame's last */
} VrsRenderedFrame;

typedef struct VrsFrameRequest {
    uint32_t frame; /* VRS_ANY_FRAME for the last that presents */
    /* To stop at a pass of the frame, and take an attachment of it as vrs_scene_find_target does. */
    uint32_t pass;
    const char *image;
    const char *rate_image, *rate_encoding; /* as vrs_rate_image_open takes them; may be NULL */
    VrsPassStatistics *statistics;          /* of the frame's passes that use rates; may be NULL */
    VrsPixelRecord *pixels;                 /* of `pass`, with its vrs_scene_pass_extent; may be NULL */
    /* After each step, and at the end. What they get lasts for the call, and returning false fails. */
    bool (*report)(void *user, const VrsStepReport *report, VrsError *error);
    bool (*finish)(void *user, const VrsRenderedFrame *frame, VrsError *error);
    void *user;
} VrsFrameRequest;

/* Plays the frame, after those that were captured in a row before it. */
VRS_API bool vrs_tool_render_frame(const VrsScene *scene, const VrsPlayerOptions *options,
                                   const VrsFrameRequest *request, VrsError *error);
