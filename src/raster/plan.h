/* All that follows from a draw's programs and state, worked out once and shared by the draws that repeat them. */
#pragma once
#include "raster/linkage.h"
#include "raster/pattern.h"
#include "raster/raster.h"
#include "raster/target.h"
#include "simd/setup.h"
#include "simd/vertex.h"

#include <vrsref/rate.h>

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

typedef struct VrsPlan {
    VrsDrawState state;
    VrsLinkage linkage;
    bool counted; /* a query is active */

    VrsViewportPlan viewports[VRS_MAX_VIEWPORTS];
    float depth_ranges[VRS_MAX_VIEWPORTS][2];
    const VrsPattern *pattern;
    VrsTriangleRules triangles; /* in the first viewport */
    int32_t dilation;           /* see VrsCoverKernels.cover */
    bool unclipped_points;      /* the diff asks not to clip them to the view's sides */
    uint8_t depth_slack;        /* for VrsSampleTests.nearly_equal */
    bool coarsens;              /* the diff asks for coverage or depth per fragment */
    bool density;               /* the pass has a density map */
    bool scissors_fragments;    /* and a scissor or a viewport may cut through one of its fragments */

    VrsRateQuery query;    /* without the primitive's and the attachment's values */
    uint8_t pipeline_rate; /* these two as in a VrsPixelRecord */
    bool enums;
    /* By the primitive's rate, and by the attachment's or the density map's. */
    VrsFinalRate rates[VRS_RATE_CODE_COUNT][VRS_RATE_CODE_COUNT];
    bool skips_cells;  /* some rate is "none" */
    bool whole_pixels; /* each of a pixel's invocations gets its centre and all its samples as inputs */

    VrsPath path;
    bool shades;          /* there is a fragment shader, and running it has an effect */
    bool needs_coverage;  /* its inputs depend on which samples are covered */
    bool narrows;         /* it can take samples away */
    bool isolates;        /* fragments of different primitives or samples must not share a batch */
    bool crowds;          /* the visibility path may shade a cell of tiny primitives without forming quads */
    bool tests_late;      /* `tests` run after the shader */
    bool tests_early;     /* `early_tests` run before it */
    VrsSampleTests tests; /* as the state asks */
    VrsSampleTests early_tests;
    VrsTarget targets[VRS_MAX_COLOR_ATTACHMENTS];
    uint32_t written; /* a bit for each attachment that it may change */
} VrsPlan;

/* Attachments are numbered with the colour ones first. */
enum { VRS_DEPTH_INDEX = VRS_MAX_COLOR_ATTACHMENTS, VRS_STENCIL_INDEX, VRS_ATTACHMENT_COUNT };

/* NULL when memory runs out. `previous` is any earlier plan of the pass that is still in the pool, or NULL. */
VrsPlan *vrs_plan_create(VrsPool *pool, const VrsPassInfo *pass, const VrsDraw *draw, const VrsPlan *previous);
bool vrs_plan_serves(const VrsPlan *plan, const VrsDraw *draw);

static inline bool vrs_is_culled(const VrsRasterizationState *state, bool front_facing) {
    return state->cull_mode & (front_facing ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT);
}
