#include "raster/bounds/primitives.h"

#include "raster/geometry/shapes.h"

#include <float.h>
#include <math.h>

static const float TO_PIXELS = 1.0f / VRS_SUBPIXELS;

/* A position that may be anything is one that is off by more than any framebuffer. */
static float error_of(const VrsVertexRange *range) {
    const float below = fabsf(range->low), above = fabsf(range->high), huge = 0x1p32f;
    return !range->origin && below < huge && above < huge ? VRS_MAX(below, above) : huge;
}

static VrsPlane plane_of_run(const VrsPlanePerRun *planes, uint32_t run) {
    return (VrsPlane){planes->at.of[run], planes->dx.of[run], planes->dy.of[run]};
}

static void weigh_corners(const VrsPrimitive *primitive, VrsLoosePrimitive *loose) {
    const int32_t *x = primitive->x, *y = primitive->y;
    const int64_t area = (int64_t)(x[1] - x[0]) * (y[2] - y[0]) - (int64_t)(x[2] - x[0]) * (y[1] - y[0]);
    if (primitive->has_four_corners || !area)
        return;
    const float scale = VRS_SUBPIXELS / (float)area;
    const float dx = loose->weights.x - (float)x[0] * TO_PIXELS, dy = loose->weights.y - (float)y[0] * TO_PIXELS;
    VrsPlane *planes = loose->corners;
    planes[0] = (VrsPlane){0, (float)(y[2] - y[0]) * scale, (float)(x[0] - x[2]) * scale};
    planes[1] = (VrsPlane){0, (float)(y[0] - y[1]) * scale, (float)(x[1] - x[0]) * scale};
    for (int n = 0; n < 2; n++)
        planes[n].at = planes[n].dx * dx + planes[n].dy * dy;
    loose->steepness[0] = fabsf(planes[0].dx) + fabsf(planes[1].dx) + fabsf(planes[0].dx + planes[1].dx);
    loose->steepness[1] = fabsf(planes[0].dy) + fabsf(planes[1].dy) + fabsf(planes[0].dy + planes[1].dy);
}

/* "Controlling the Viewport" keeps subPixelPrecisionBits of a coordinate, rounded in any way, and the reference has
 * moved it by up to half a step of its own. A line that is not strict takes its inputs along an axis of the
 * framebuffer, and not along itself, which shifts them by no more than half its width. */
static float snapping_of(const VrsBoundsThread *thread, const VrsPrimitive *primitive) {
    const uint32_t bits = VRS_MIN(thread->pass->request.subpixel_bits, VRS_SUBPIXEL_BITS);
    const float width = thread->batch->job->plan->state.pre_raster.rasterization.line_width;
    const bool is_line = primitive->has_four_corners && primitive->shape->point_size == 0;
    return (bits ? 1 / (float)(1 << bits) + TO_PIXELS / 2 : 0) + (is_line ? VRS_MAX(width, 1) / 2 : 0);
}

void vrs_loosen_primitives(VrsBoundsThread *thread) {
    const VrsRuns *runs = &thread->batch->runs;
    for (uint32_t run = 0; run < runs->count; run++) {
        const VrsPrimitive *primitive = runs->items[run].primitive;
        const VrsViewportTransform *viewport = &thread->batch->job->plan->viewports[primitive->viewport].transform;
        VrsLoosePrimitive *loose = &thread->primitives[run];
        *loose = (VrsLoosePrimitive){{runs->x.of[run], runs->y.of[run], plane_of_run(&runs->second, run),
                                      plane_of_run(&runs->third, run), plane_of_run(&runs->inverse_w, run)},
                                     {1 / runs->inverse_w2.of[run], 1 / runs->inverse_w3.of[run]}};
        weigh_corners(primitive, loose);
        for (int axis = 0; axis < 2; axis++) {
            const float scale = fabsf(viewport->scale[axis]);
            loose->snapping[axis] =
                snapping_of(thread, primitive) + (fabsf(viewport->offset[axis]) + scale) * VRS_FIXED_FUNCTION_ERROR;
            /* In the view, x / w is at most 1, so an error of w counts for no more than one of x. */
            for (int corner = 0; corner < 3; corner++) {
                const VrsVertexRange *position = thread->vertices[run][corner];
                loose->errors[axis][corner] = scale * (error_of(&position[axis]) + error_of(&position[3]));
            }
        }
    }
}

float vrs_error_of_w(const VrsBoundsThread *thread, uint32_t run) {
    float worst = 0;
    for (int corner = 0; corner < 3; corner++) {
        const float share =
            error_of(&thread->vertices[run][corner][3]) * fabsf(thread->batch->runs.items[run].vertices[corner][0]);
        worst = VRS_MAX(worst, share);
    }
    return worst;
}

static VrsPlane moved(VrsPlane plane, double dx, double dy) {
    return (VrsPlane){(float)(plane.at + plane.dx * dx + plane.dy * dy), plane.dx, plane.dy};
}

static VrsPlane sum_of(VrsPlane a, float times_a, VrsPlane b, float times_b) {
    return (VrsPlane){a.at * times_a + b.at * times_b, a.dx * times_a + b.dx * times_b,
                      a.dy * times_a + b.dy * times_b};
}

/* What the positions of the vertices may add to the depth or take from it, from the weights' origin, where z / w is
 * at most `deepest`. */
static VrsPlane depth_error(const VrsBoundsThread *thread, uint32_t run, float deepest) {
    const VrsPrimitive *primitive = thread->batch->runs.items[run].primitive;
    const VrsViewportTransform *viewport = &thread->batch->job->plan->viewports[primitive->viewport].transform;
    const VrsLoosePrimitive *loose = &thread->primitives[run];
    const float slopes[2] = {fabsf(primitive->depth.dx), fabsf(primitive->depth.dy)};
    float errors[3];
    for (int corner = 0; corner < 3; corner++) {
        const VrsVertexRange *position = thread->vertices[run][corner];
        errors[corner] = slopes[0] * loose->errors[0][corner] + slopes[1] * loose->errors[1][corner] +
                         fabsf(viewport->scale[2]) * (error_of(&position[2]) + deepest * error_of(&position[3]));
    }
    const VrsPlane others =
        sum_of(loose->weights.second, errors[1] - errors[0], loose->weights.third, errors[2] - errors[0]);
    VrsPlane error = sum_of(loose->weights.inverse_w, errors[0], others, 1);
    error.at += slopes[0] * loose->snapping[0] + slopes[1] * loose->snapping[1] +
                fabsf(viewport->offset[2]) * VRS_FIXED_FUNCTION_ERROR;
    return error;
}

/* "Depth Bias Computation": the slope is the larger of its two components or their length, of a triangle whose corners
 * are off by `error`. A fixed-point step is from 2^-n to twice that; a float's follows an exponent that may be one off.
 * Gives what a device's bias may be less the reference's. A clamp only brings the two closer. */
static void bias_errors(const VrsBoundsThread *thread, uint32_t run, VrsPlane error, float ends[2]) {
    const VrsPlan *plan = thread->batch->job->plan;
    const VrsRasterizationState *state = &plan->state.pre_raster.rasterization;
    const VrsPrimitive *primitive = thread->batch->runs.items[run].primitive;
    const VrsLoosePrimitive *loose = &thread->primitives[run];
    const VrsPlane depth = primitive->depth;
    float worst = 0, deepest = 0;
    for (int n = 0; n < 3; n++) {
        const float x = (float)primitive->x[n] * TO_PIXELS, y = (float)primitive->y[n] * TO_PIXELS;
        const float z = moved(depth, x - (float)primitive->x[0] * TO_PIXELS, y - (float)primitive->y[0] * TO_PIXELS).at;
        const float off = moved(error, x - loose->weights.x, y - loose->weights.y).at;
        worst = VRS_MAX(worst, off + fabsf(z) * VRS_FIXED_FUNCTION_ERROR);
        deepest = VRS_MAX(deepest, fabsf(z));
    }
    const float left = 1 - loose->snapping[0] * loose->steepness[0] - loose->snapping[1] * loose->steepness[1];
    const float tilts[2] = {left > 0 ? worst * loose->steepness[0] / left : 1,
                            left > 0 ? worst * loose->steepness[1] / left : 1};
    const float dx = fabsf(depth.dx), dy = fabsf(depth.dy), own = VRS_MAX(dx, dy);
    const float least = VRS_MAX(VRS_MAX(dx - tilts[0], dy - tilts[1]), 0);
    const float most = sqrtf((dx + tilts[0]) * (dx + tilts[0]) + (dy + tilts[1]) * (dy + tilts[1]));
    const float scale = plan->tests.depth_scale;
    const float step = scale != 0 ? vrs_fixed_bias_step(scale) : 0;
    const float steps[2] = {scale != 0 ? 1 / (scale + 1) - step : -deepest * FLT_EPSILON,
                            scale != 0 ? 2 / (scale + 1) - step : deepest * FLT_EPSILON};
    const float a = (least - own) * state->depth_bias_slope, b = (most - own) * state->depth_bias_slope;
    const float c = steps[0] * state->depth_bias_constant, d = steps[1] * state->depth_bias_constant;
    ends[0] = VRS_MIN(a, b) + VRS_MIN(c, d);
    ends[1] = VRS_MAX(a, b) + VRS_MAX(c, d);
}

/* The largest size of z / w in the tile, from whose corner `depth` is. What exceeds 1 is clipped or clamped. */
static float deepest_in_tile(const VrsPlan *plan, const VrsPrimitive *primitive, VrsPlane depth) {
    const VrsViewportTransform *viewport = &plan->viewports[primitive->viewport].transform;
    const float half = VRS_TILE_SIZE / 2.0f, middle = moved(depth, half, half).at - viewport->offset[2];
    const float deepest = (fabsf(middle) + (fabsf(depth.dx) + fabsf(depth.dy)) * half) / fabsf(viewport->scale[2]);
    return deepest < 1 && !plan->state.pre_raster.rasterization.depth_bias ? deepest : 1;
}

VrsDepthRange vrs_depth_range(const VrsBoundsThread *thread, uint32_t run) {
    const VrsPlan *plan = thread->batch->job->plan;
    const VrsPrimitive *primitive = thread->batch->runs.items[run].primitive;
    const VrsWeights *weights = &thread->primitives[run].weights;
    const double x = thread->tile->x, y = thread->tile->y;
    const VrsPlane depth =
        moved(primitive->depth, x - (double)primitive->x[0] * TO_PIXELS, y - (double)primitive->y[0] * TO_PIXELS);
    VrsPlane error = depth_error(thread, run, deepest_in_tile(plan, primitive, depth));
    float bias[2] = {0};
    if (plan->state.pre_raster.rasterization.depth_bias)
        bias_errors(thread, run, error, bias);
    error = moved(error, x - weights->x, y - weights->y);
    VrsDepthRange range = {sum_of(depth, 1 - VRS_FIXED_FUNCTION_ERROR, error, -1),
                           sum_of(depth, 1 + VRS_FIXED_FUNCTION_ERROR, error, 1),
                           {plan->depth_ranges[primitive->viewport][0], plan->depth_ranges[primitive->viewport][1]},
                           plan->tests.depth_scale};
    range.low.at += bias[0];
    range.high.at += bias[1];
    if (!isfinite(range.low.at + range.low.dx + range.low.dy + range.high.at + range.high.dx + range.high.dy)) {
        range.low = (VrsPlane){range.limits[0]};
        range.high = (VrsPlane){range.limits[1]};
    }
    return range;
}
