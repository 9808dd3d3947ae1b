/* Culling primitives, and setting up the triangles that need no clipping, which are nearly all. */
#include "raster/setup.h"

#include "raster/choices.h"

#include <math.h>

float vrs_depth_bias(const VrsGeometry *geometry, VrsPlane depth, float deepest) {
    const VrsRasterizationState *state = &geometry->plan->state.rasterization;
    const VrsChoices *choices = geometry->worker->subpass->info.controls.choices;
    const float scale = geometry->plan->tests.depth_scale;
    int exponent = 0;
    frexpf(deepest, &exponent);
    /* The smallest resolvable difference: a step of a fixed-point format, or of a float as large as `deepest`. */
    const float step = scale != 0 ? 1 / scale : deepest != 0 ? ldexpf(1, exponent - 24) : 0;
    float bias =
        VRS_MAX(fabsf(depth.dx), fabsf(depth.dy)) * state->depth_bias_slope + step * state->depth_bias_constant;
    if (choices)
        bias *= 1 + choices->depth_bias_error;
    const float clamp = state->depth_bias_clamp;
    return clamp > 0 ? VRS_MIN(bias, clamp) : clamp < 0 ? VRS_MAX(bias, clamp) : bias;
}

/* What the provoking vertex decides. */
typedef struct Destination {
    uint16_t layer;
    uint8_t rate, rate_excess, viewport;
} Destination;

/* False if there is no such layer. A viewport that does not exist is the first. */
static inline bool find_destination(const VrsGeometry *geometry, uint32_t provoking, Destination *out) {
    *out = (Destination){.layer = (uint16_t)geometry->chunk->view};
    if (!geometry->extras)
        return true;
    const VrsPassInfo *pass = &geometry->worker->subpass->info;
    const VrsVertexExtras *extras = &geometry->extras[provoking];
    out->rate = extras->rate % VRS_RATE_CODE_COUNT;
    out->rate_excess = VRS_MIN(extras->rate / VRS_RATE_CODE_COUNT, UINT8_MAX);
    geometry->chunk->primitive_rates |= vrs_value_bit(extras->rate);
    if (extras->viewport < VRS_MIN(geometry->plan->state.viewport_count, VRS_MAX_VIEWPORTS))
        out->viewport = (uint8_t)extras->viewport;
    if (pass->view_mask)
        return true;
    out->layer = pass->layers > 1 ? (uint16_t)extras->layer : 0;
    return pass->layers <= 1 || extras->layer < pass->layers;
}

static inline bool set_up_triangle(VrsGeometry *geometry, uint16_t ia, uint16_t ib, uint16_t ic, uint32_t source,
                                   Destination destination) {
    const VrsPlan *plan = geometry->plan;
    const VrsScreenVertex *a = &geometry->screen[ia], *b = &geometry->screen[ib], *c = &geometry->screen[ic];
    int64_t area = vrs_doubled_area(b->x - a->x, b->y - a->y, c->x - a->x, c->y - a->y);
    const bool front_facing = vrs_faces_front(&plan->state.rasterization, area);
    geometry->clipped_primitives++;
    if (!area || vrs_is_culled(&plan->state.rasterization, front_facing))
        return true;
    VrsPixelBounds box = {VRS_MIN(VRS_MIN(a->x, b->x), c->x), VRS_MIN(VRS_MIN(a->y, b->y), c->y),
                          VRS_MAX(VRS_MAX(a->x, b->x), c->x), VRS_MAX(VRS_MAX(a->y, b->y), c->y)};
    if (!vrs_bound(plan, &plan->viewports[0].polygons, &box))
        return true;
    VrsPrimitive *primitive = vrs_pool_alloc(&geometry->worker->binned, sizeof *primitive, sizeof *primitive);
    if (!primitive)
        return vrs_out_of_memory(geometry);

    const uint16_t second = area < 0 ? ic : ib, third = area < 0 ? ib : ic;
    b = &geometry->screen[second];
    c = &geometry->screen[third];
    const float inverse_area = 1 / fabsf((float)area), scale = inverse_area * VRS_SUBPIXELS;
    const float dz1 = b->z - a->z, dz2 = c->z - a->z;
    VrsPlane depth = {a->z, (dz1 * (float)(c->y - a->y) - dz2 * (float)(b->y - a->y)) * scale,
                      (dz2 * (float)(b->x - a->x) - dz1 * (float)(c->x - a->x)) * scale};
    if (plan->state.rasterization.depth_bias)
        depth.at += vrs_depth_bias(geometry, depth, VRS_MAX(VRS_MAX(a->z, b->z), c->z));
    *primitive = (VrsPrimitive){{a->x, b->x, c->x},
                                {a->y, b->y, c->y},
                                depth,
                                inverse_area,
                                .vertices = {ia, second, third},
                                .source = (uint16_t)source,
                                .layer = destination.layer,
                                .rate = destination.rate,
                                .rate_excess = destination.rate_excess,
                                .front_facing = front_facing};
    return vrs_bin_within(geometry, primitive, box);
}

bool vrs_set_up_primitives(VrsGeometry *geometry, const uint16_t *corners, uint32_t corner_count, uint32_t count,
                           uint32_t source) {
    const VrsRasterizationState *state = &geometry->plan->state.rasterization;
    VrsCounters *counters = geometry->chunk->job->draw.counters;
    if (counters)
        vrs_count(&counters->clipping_invocations, count);
    if (state->discard)
        return true;
    /* Turned so that the provoking vertex is first. That keeps a triangle's winding. */
    const uint32_t first = state->provoking_vertex_last ? corner_count - 1 : 0;
    const uint32_t second = (first + 1) % corner_count, third = (first + 2) % corner_count;
    const bool plain = corner_count == 3 && state->polygon_mode == VK_POLYGON_MODE_FILL;
    const uint32_t rejected =
        VRS_OUTSIDE_ANY & ~(corner_count == 1 && geometry->plan->unclipped_points ? VRS_OUTSIDE_SIDES : 0);
    for (const uint16_t *end = corners + count * corner_count; corners < end; corners += corner_count, source++) {
        const uint16_t a = corners[first], b = corners[second], c = corners[third];
        const VrsScreenVertex *screen = geometry->screen;
        Destination to;
        if (screen[a].outside & screen[b].outside & screen[c].outside & rejected || !find_destination(geometry, a, &to))
            continue;
        const uint32_t outside = screen[a].outside | screen[b].outside | screen[c].outside;
        if (plain && !(outside & VRS_OUTSIDE_NEEDS_CLIPPING) && !to.viewport) {
            if (!set_up_triangle(geometry, a, b, c, source, to))
                return false;
            continue;
        }
        const VrsPrimitive pattern = {.vertices = {a, b, c},
                                      .source = (uint16_t)source,
                                      .layer = to.layer,
                                      .rate = to.rate,
                                      .rate_excess = to.rate_excess,
                                      .viewport = to.viewport,
                                      .front_facing = true,
                                      .has_shape = true};
        if (!vrs_set_up_shape(geometry, &pattern, corner_count))
            return false;
    }
    return true;
}
