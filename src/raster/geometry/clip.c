#include "raster/geometry/clip.h"

#include <math.h>
#include <string.h>

enum { MAX_PLANES = 10 + VRS_MAX_CLIP_DISTANCES, GUARD_MARGIN = 16 };

/* A clip position, then the weights of the three vertices. A plane is a linear function of those. */
enum { X, Y, Z, W, WEIGHTS, TERMS = WEIGHTS + 3 };
typedef struct Terms {
    double of[TERMS];
} Terms;

typedef struct Polygon {
    uint32_t count;
    Terms corners[VRS_MAX_CLIPPED_CORNERS];
} Polygon;

static double distance(const Terms *plane, const Terms *corner) {
    double sum = 0;
    for (int n = 0; n < TERMS; n++)
        sum += plane->of[n] * corner->of[n];
    return sum;
}

/* Always from the inside out, so that two primitives that share the edge get the same point. */
static Terms crossing(const Terms *inside, double inside_distance, const Terms *outside, double outside_distance) {
    const double span = inside_distance - outside_distance;
    Terms point;
    for (int n = 0; n < TERMS; n++)
        point.of[n] = inside->of[n] * (-outside_distance / span) + outside->of[n] * (inside_distance / span);
    return point;
}

static void cut(Polygon *polygon, const Terms *plane, bool closed) {
    const uint32_t count = polygon->count;
    double distances[VRS_MAX_CLIPPED_CORNERS];
    bool all_inside = true;
    for (uint32_t i = 0; i < count; i++) {
        distances[i] = distance(plane, &polygon->corners[i]);
        all_inside &= distances[i] >= 0;
    }
    if (all_inside)
        return;
    Terms before[VRS_MAX_CLIPPED_CORNERS];
    memcpy(before, polygon->corners, count * sizeof *before);
    polygon->count = 0;
    for (uint32_t i = 0; i < count && polygon->count + 2 <= VRS_MAX_CLIPPED_CORNERS; i++) {
        const uint32_t next = (i + 1) % count;
        if (distances[i] >= 0)
            polygon->corners[polygon->count++] = before[i];
        if ((closed || next) && (distances[i] >= 0) != (distances[next] >= 0)) {
            const uint32_t in = distances[i] >= 0 ? i : next, out = i + next - in;
            polygon->corners[polygon->count++] = crossing(&before[in], distances[in], &before[out], distances[out]);
        }
    }
}

static uint32_t planes_of(const VrsGeometry *geometry, const uint16_t *vertices, uint32_t vertex_count,
                          const VrsViewportTransform *viewport, bool to_sides, Terms planes[MAX_PLANES]) {
    memset(planes, 0, MAX_PLANES * sizeof *planes);
    Terms *plane = planes;
    if (viewport->clips_depth) {
        *plane++ = (Terms){{[Z] = 1, [W] = viewport->negative_one_to_one}};
        *plane++ = (Terms){{[Z] = -1, [W] = 1}};
    }
    for (int axis = X; axis <= Y; axis++)
        for (int sign = -1; sign <= 1; sign += 2) {
            const double limit = sign > 0 ? VRS_GUARD_LOW + GUARD_MARGIN : VRS_GUARD_HIGH - GUARD_MARGIN;
            plane->of[axis] = sign * (double)viewport->scale[axis];
            plane++->of[W] = sign * (viewport->offset[axis] - limit);
            if (to_sides) {
                plane->of[axis] = sign;
                plane++->of[W] = 1;
            }
        }
    VRS_EACH_BIT(n, geometry->plan->linkage.clip_distances) {
        for (uint32_t i = 0; i < vertex_count; i++)
            plane->of[WEIGHTS + i] = geometry->extras[vertices[i]].clip_distances[n];
        plane++;
    }
    VRS_ASSERT(plane - planes <= MAX_PLANES);
    return (uint32_t)(plane - planes);
}

/* With the kernel that places unclipped vertices, so that the edges which both kinds share stay watertight. */
static uint32_t project(const VrsGeometry *geometry, uint16_t vertex, const Polygon *polygon,
                        const VrsViewportTransform *viewport, VrsCorner *corners) {
    VrsRow position[4] = {0};
    for (uint32_t i = 0; i < polygon->count; i++)
        for (int n = X; n <= W; n++)
            position[n].f[i] = (float)polygon->corners[i].of[n];
    VrsProjectedRows out;
    const VrsRow *const rows[] = {&position[X], &position[Y], &position[Z], &position[W]};
    geometry->worker->subpass->vertex->project(viewport, rows, polygon->count, &out);
    const VrsSubpass *subpass = geometry->worker->subpass;
    if (subpass->hooks) {
        VrsRow instances;
        vrs_fill_lanes(&instances, 0, VRS_LANES, geometry->instances ? geometry->instances[vertex] : 0);
        subpass->hooks->vertices(subpass, geometry->chunk->job, rows, instances.u, &out, polygon->count);
    }
    for (uint32_t i = 0; i < polygon->count; i++) {
        const double *weights = &polygon->corners[i].of[WEIGHTS];
        if (!(out.inverse_w.f[i] > 0) || !isfinite(out.z.f[i]))
            return 0;
        corners[i] = (VrsCorner){out.x.i[i], out.y.i[i], out.z.f[i], out.inverse_w.f[i],
                                 .weights = {(float)weights[0], (float)weights[1], (float)weights[2]}};
    }
    return polygon->count;
}

/* Without a near plane, the least error decides on which side a face passes the eye, and so which half of the view it
 * covers. */
static void move_behind_eye(Terms *corner, const float error[2]) {
    const double largest = fmax(fmax(fabs(corner->of[X]), fabs(corner->of[Y])), -corner->of[W]);
    for (int axis = X; axis <= Y; axis++)
        corner->of[axis] += error[axis] * largest;
}

uint32_t vrs_clip(const VrsGeometry *geometry, const uint16_t *vertices, uint32_t count,
                  const VrsViewportTransform *viewport, bool to_sides, VrsCorner corners[VRS_MAX_CLIPPED_CORNERS]) {
    Polygon polygon;
    polygon.count = count;
    for (uint32_t i = 0; i < count; i++) {
        const float *position = geometry->positions[vertices[i]];
        polygon.corners[i] = (Terms){{position[X], position[Y], position[Z], position[W]}};
        polygon.corners[i].of[WEIGHTS + i] = 1;
        if (!isfinite((double)position[X] + position[Y] + position[Z] + position[W]))
            return 0;
        if (position[W] < 0 && !viewport->clips_depth)
            move_behind_eye(&polygon.corners[i], geometry->plan->clip_error);
    }
    Terms planes[MAX_PLANES];
    const uint32_t plane_count = planes_of(geometry, vertices, count, viewport, to_sides, planes);
    for (uint32_t n = 0; n < plane_count && polygon.count >= count; n++)
        cut(&polygon, &planes[n], count == 3);
    return polygon.count >= count ? project(geometry, vertices[0], &polygon, viewport, corners) : 0;
}
