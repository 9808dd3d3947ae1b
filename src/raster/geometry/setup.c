#include "raster/geometry/setup.h"

#include "raster/geometry/feedback.h"
#include "raster/geometry/shapes.h"

#include <string.h>

enum { PREFETCH_AHEAD = 64 };

/* Fills in what the provoking vertex decides. False if it names no layer. A viewport that does not exist is the first.
 */
static inline bool find_destination(const VrsGeometry *geometry, VrsPrimitive *primitive) {
    primitive->layer = (uint16_t)geometry->chunk->view;
    if (!geometry->extras)
        return true;
    const VrsPassInfo *pass = &geometry->worker->subpass->info;
    const VrsVertexExtras *extras = &geometry->extras[primitive->vertices[0]];
    primitive->rate = extras->rate % VRS_RATE_CODE_COUNT;
    primitive->rate_excess = VRS_MIN(extras->rate / VRS_RATE_CODE_COUNT, UINT8_MAX);
    geometry->chunk->primitive_rates |= vrs_value_bit(extras->rate);
    if (extras->viewport < VRS_MIN(geometry->plan->state.pre_raster.viewport_count, VRS_MAX_VIEWPORTS))
        primitive->viewport = (uint8_t)extras->viewport;
    if (pass->view_mask || pass->layers <= 1)
        return true;
    primitive->layer = (uint16_t)extras->layer;
    return extras->layer < pass->layers;
}

/* Corners are turned so that the provoking vertex is first. That keeps a triangle's winding. */
static uint32_t first_corner(const VrsGeometry *geometry, uint32_t corner_count) {
    return geometry->plan->state.pre_raster.rasterization.provoking_vertex_last ? corner_count - 1 : 0;
}

/* Vulkan does not say where the counter starts for the edges of a polygon, nor whether an isoline is a strip. */
static void start_stipple(const VrsGeometry *geometry, uint32_t corner_count) {
    const VrsDraw *draw = &geometry->chunk->job->draw;
    if (!geometry->continues_strip)
        geometry->worker->stipple = (VrsStippleCounter){0};
    if (corner_count == 3 || (draw->stages[VRS_STAGE_CONTROL] && !draw->stages[VRS_STAGE_GEOMETRY]))
        vrs_free_stipple(geometry);
}

static bool set_up_one(VrsGeometry *geometry, const uint16_t *corners, uint32_t corner_count, uint32_t source) {
    VrsPrimitive pattern = {.source = (uint16_t)source, .front_facing = true, .has_shape = true};
    uint32_t outside =
        VRS_OUTSIDE_ANY & ~(corner_count == 1 && geometry->plan->unclipped_points ? VRS_OUTSIDE_SIDES : 0);
    for (uint32_t n = 0; n < 3; n++) {
        pattern.vertices[n] = corners[(first_corner(geometry, corner_count) + n) % corner_count];
        outside &= geometry->screen[pattern.vertices[n]].outside;
    }
    if (geometry->plan->stippled_lines)
        start_stipple(geometry, corner_count);
    if (!outside && find_destination(geometry, &pattern))
        return vrs_set_up_shape(geometry, &pattern, corner_count);
    vrs_free_stipple(geometry);
    return true;
}

/* The kernel's slopes are rounded several times. Under conservative rasterization, the conformance suite counts on an
 * exact depth at a pixel's edge. */
static void round_slopes_once(const VrsGeometry *geometry, VrsPrimitive *primitive) {
    const VrsScreenVertex *first = &geometry->screen[primitive->vertices[0]];
    double x[2], y[2], z[2];
    for (int n = 0; n < 2; n++) {
        const VrsScreenVertex *other = &geometry->screen[primitive->vertices[n + 1]];
        x[n] = other->x - first->x;
        y[n] = other->y - first->y;
        z[n] = (double)other->z - first->z;
    }
    const double area = x[0] * y[1] - x[1] * y[0];
    if (area == 0)
        return;
    primitive->depth.dx = (float)((z[0] * y[1] - z[1] * y[0]) * VRS_SUBPIXELS / area);
    primitive->depth.dy = (float)((z[1] * x[0] - z[0] * x[1]) * VRS_SUBPIXELS / area);
}

static void bias_depth(const VrsGeometry *geometry, VrsPrimitive *primitive) {
    float deepest = 0;
    for (int n = 0; n < 3; n++)
        deepest = VRS_MAX(deepest, geometry->screen[primitive->vertices[n]].z);
    primitive->depth.at += vrs_depth_bias(geometry, primitive->depth, deepest);
}

/* Up to VRS_LANES filled triangles in the first viewport. */
static bool set_up_triangles(VrsGeometry *geometry, const uint16_t *corners, uint32_t count, uint32_t source) {
    VrsWorker *worker = geometry->worker;
    const VrsRasterizationState *state = &geometry->plan->state.pre_raster.rasterization;
    _Alignas(sizeof(VrsPrimitive)) uint8_t made[VRS_LANES][sizeof(VrsPrimitive)];
    const VrsTriangleFates fates = worker->subpass->setup->set_up(&geometry->plan->triangles, geometry->screen, corners,
                                                                  first_corner(geometry, 3), count, made);
    geometry->clipped_primitives += (uint64_t)__builtin_popcountll(fates.inside);
    const VrsLaneMask front_facing = state->front_face == VK_FRONT_FACE_CLOCKWISE ? fates.clockwise : ~fates.clockwise;
    VrsPrimitive *primitive = vrs_pool_alloc(
        geometry->bins->pool, sizeof *primitive * (size_t)__builtin_popcountll(fates.drawn), sizeof *primitive);
    if (!primitive)
        return vrs_out_of_memory(geometry);
    VRS_EACH_BIT(lane, fates.drawn | fates.clipped) {
        if (fates.clipped >> lane & 1) {
            if (!set_up_one(geometry, corners + 3 * lane, 3, source + (uint32_t)lane))
                return false;
            continue;
        }
        __builtin_prefetch(primitive + PREFETCH_AHEAD, 1);
        memcpy(primitive, made[lane], sizeof *primitive);
        primitive->source = (uint16_t)(source + lane);
        primitive->front_facing = front_facing >> lane & 1;
        if (state->conservative != VK_CONSERVATIVE_RASTERIZATION_MODE_DISABLED_EXT)
            round_slopes_once(geometry, primitive);
        if (state->depth_bias)
            bias_depth(geometry, primitive);
        if (find_destination(geometry, primitive) && !vrs_bins_add(geometry->bins, primitive))
            return vrs_out_of_memory(geometry);
        primitive++;
    }
    return true;
}

/* Vertices were projected with the first viewport. Returns how many triangles in a row use it. */
static uint32_t count_in_first_viewport(const VrsGeometry *geometry, const uint16_t *corners, uint32_t count) {
    if (geometry->plan->linkage.outputs[VRS_SLOT_VIEWPORT_INDEX] == VRS_ABSENT)
        return count;
    uint32_t n = 0;
    while (n < count && !geometry->extras[corners[3 * n + first_corner(geometry, 3)]].viewport)
        n++;
    return n;
}

bool vrs_set_up_primitives(VrsGeometry *geometry, const uint16_t *corners, uint32_t corner_count, uint32_t count,
                           uint32_t source) {
    const VrsPlan *plan = geometry->plan;
    VrsCounters *counters = geometry->chunk->job->draw.counters;
    if (counters || geometry->captured)
        vrs_feed_back(geometry, corners, corner_count, count);
    if (geometry->stream != plan->state.pre_raster.rasterization.stream)
        return true;
    if (counters)
        vrs_count(&counters->clipping_invocations, count);
    if (plan->state.pre_raster.rasterization.discard)
        return true;
    const bool plain = corner_count == 3 && plan->state.pre_raster.rasterization.polygon_mode == VK_POLYGON_MODE_FILL;
    for (uint32_t done = 0, taken; done < count; done += taken) {
        const uint16_t *next = corners + done * corner_count;
        taken = plain ? count_in_first_viewport(geometry, next, VRS_MIN(count - done, VRS_LANES)) : 0;
        if (!(taken ? set_up_triangles(geometry, next, taken, source + done)
                    : set_up_one(geometry, next, corner_count, source + done)))
            return false;
        taken += !taken;
    }
    return true;
}
