/* All that follows from a draw's programs and state, worked out once and shared by the draws that repeat them. */
#pragma once
#include "raster/plan/linkage.h"
#include "raster/plan/pattern.h"
#include "raster/plan/target.h"
#include "raster/subpass/subpass.h"
#include "raster/tessellator/tessellator.h"

typedef struct VrsFinalRate {
    uint8_t size;        /* its code */
    uint8_t invocations; /* per fragment; 0 for none */
    uint8_t built_in;    /* ShadingRateKHR */
    uint8_t sample;      /* for a quad in a batch: the first that its invocations shade */
} VrsFinalRate;

typedef struct VrsViewportPlan {
    VrsViewportTransform transform;
    VrsPixelBounds scissor;  /* within the render area */
    VrsPixelBounds polygons; /* and within the viewport, which stands in for clipping polygons to its sides */
    /* With a density map those two are widened to whole blocks, and these hold the exact ones for its fragments. */
    VrsPixelBounds exact_scissor, exact_polygons;
} VrsViewportPlan;

typedef enum VrsPath {
    /* Each sample remembers the last primitive to pass the depth test, and only those are shaded, afterwards. */
    VRS_PATH_VISIBILITY,
    VRS_PATH_ORDERED,
} VrsPath;

/* In subpixels: how far a device may move the end of a line, at the least lineSubPixelPrecisionBits. */
enum { VRS_LINE_SNAPPING = VRS_SUBPIXELS >> 4 };

typedef struct VrsPlan {
    VrsDrawState state;

    /* Departures from the state, which may be set before the rest is derived. */
    float point_size_error;        /* added to sizes above 1 */
    float clip_error[2];           /* of x and y behind the eye, as a share of the largest coordinate */
    bool unclipped_points;         /* points are not clipped to the view's sides */
    bool unclipped_lines;          /* nor lines */
    bool coarse_coverage;          /* VrsHooks.coverage is called */
    bool coarse_depth;             /* a coarse fragment's samples all have the depth of its centre */
    bool loose_lines;              /* for bounds: stippled and smooth lines take all that they may on any device */
    uint8_t depth_slack;           /* for VrsSampleTests.nearly_equal */
    const VrsInterface *inspected; /* if a debugger wants one of its invocations: with all declared inputs */
    VrsTessellator tessellator;    /* its choices; the rest is derived */

    VrsLinkage linkage;
    uint32_t samples; /* rasterizationSamples */
    bool counted;     /* a query is active */

    VrsViewportPlan viewports[VRS_MAX_VIEWPORTS];
    float depth_ranges[VRS_MAX_VIEWPORTS][2];
    const VrsPattern *pattern;
    VrsTriangleRules triangles; /* in the first viewport */
    int32_t dilation;           /* see VrsCoverKernels.cover */
    bool density;               /* the pass has a density map */
    bool scissors_fragments;    /* and a scissor or a viewport may cut through one of its fragments */

    bool lines; /* its primitives are lines, after the polygon mode. Otherwise the rest of these are zero */
    bool stippled_lines, smooth_lines;
    bool stippled_strips; /* the counter goes on from one input primitive to the next */
    bool lines_by_pixel;  /* a line covers all samples of the pixels whose centres it holds */
    int32_t line_reach;   /* its dilation */

    VrsRateQuery query;    /* without the primitive's and the attachment's values */
    uint8_t pipeline_rate; /* these two as in a VrsPixelRecord */
    bool enums;
    /* By the primitive's rate, and by the attachment's or the density map's. */
    VrsFinalRate rates[VRS_RATE_CODE_COUNT][VRS_RATE_CODE_COUNT];
    bool skips_cells;  /* some rate is "none" */
    bool whole_pixels; /* each of a pixel's invocations gets its centre and all its samples as inputs */

    VrsPath path;
    bool shades;            /* there is a fragment shader, and running it has an effect */
    bool only_fills;        /* but batches just get their inputs, for an observer; there may then be no shader */
    bool needs_coverage;    /* its inputs depend on which samples are covered, or on where they lie */
    bool moves_lone_sample; /* it runs per sample, and the only one need not lie at the centre */
    bool narrows;           /* it can take samples away */
    bool isolates;          /* fragments of different primitives, cells or samples must not share a subgroup */
    bool isolates_batches;  /* nor a batch */
    bool shades_by_pixel;   /* the visibility path may give each pixel of a cell a lane, and form no quads */
    bool tests_late;        /* `tests` run after the shader */
    bool tests_early;       /* `early_tests` run before it */
    VrsSampleTests tests;   /* as the state asks */
    VrsSampleTests early_tests;
    VrsTarget targets[VRS_MAX_COLOR_ATTACHMENTS];
    uint32_t written; /* a bit for each attachment that it may change */
} VrsPlan;

/* Holds only the draw's state. NULL when memory runs out. */
VrsPlan *vrs_plan_create(VrsPool *pool, const VrsPassInfo *pass, const VrsDraw *draw);
/* Works out all else but the rates. `previous` is any earlier plan of the pass that is still in the pool, or NULL.
 * False when memory runs out. */
bool vrs_plan_derive(VrsPlan *plan, VrsPool *pool, const VrsSubpass *subpass, const VrsDraw *draw,
                     const VrsPlan *previous);
bool vrs_plan_serves(const VrsPlan *plan, const VrsDraw *draw);

/* See VrsSegment. */
static inline bool vrs_has_segments(const VrsPlan *plan) {
    return plan->stippled_lines || plan->smooth_lines;
}

static inline bool vrs_is_culled(const VrsRasterizationState *state, bool front_facing) {
    return state->cull_mode & (front_facing ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT);
}

/* The first of the four slots that a colour attachment takes. If it takes none, some that no fragment shader writes. */
static inline uint32_t vrs_color_slot(const VrsPlan *plan, uint32_t attachment) {
    const VrsAttachmentLocations *locations = &plan->state.output.locations;
    return locations->unused >> attachment & 1 ? VRS_SLOT_POSITION : 4 * (attachment + locations->shifts[attachment]);
}

/* "Multisample Coverage": whether the alpha of an attachment is multiplied by the coverage of a smooth line. */
static inline bool vrs_fades(const VrsPlan *plan, uint32_t attachment, const VrsFormat *format) {
    return plan->smooth_lines && vrs_color_slot(plan, attachment) == 0 && !vrs_format_is_integer(format);
}
