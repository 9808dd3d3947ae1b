#include "raster/geometry/shapes.h"

#include "raster/geometry/clip.h"
#include "raster/plan/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((sizeof(VrsPrimitive) + sizeof(VrsShape)) % _Alignof(VrsSegment) == 0, "a segment follows the shape");

static const float TO_PIXELS = 1.0f / VRS_SUBPIXELS;

typedef struct Outline {
    VrsGeometry *geometry;
    const VrsPrimitive *pattern;
    const VrsViewportPlan *viewport;
    bool front_facing;
    float depth_bias;
    VrsSegment segment; /* if the plan has them */
} Outline;

/* Twice the area, positive for corners that run clockwise where y points down. */
static int64_t doubled_area(int32_t dx1, int32_t dy1, int32_t dx2, int32_t dy2) {
    return (int64_t)dx1 * dy2 - (int64_t)dx2 * dy1;
}

static bool faces_front(const VrsRasterizationState *state, int64_t area) {
    return (area > 0) == (state->front_face == VK_FRONT_FACE_CLOCKWISE);
}

/* From a box in subpixels to the pixels within `limits` that may have a sample in it. False if there are none. */
static bool bound(const VrsPlan *plan, const VrsPixelBounds *limits, VrsPixelBounds *box) {
    const VrsSampleSpread *spread = &plan->triangles.spread;
    box->left = VRS_MAX((box->left + spread->before[0]) >> VRS_SUBPIXEL_BITS & ~spread->whole, limits->left);
    box->top = VRS_MAX((box->top + spread->before[1]) >> VRS_SUBPIXEL_BITS & ~spread->whole, limits->top);
    box->right = VRS_MIN((box->right + spread->after[0]) >> VRS_SUBPIXEL_BITS | spread->whole, limits->right);
    box->bottom = VRS_MIN((box->bottom + spread->after[1]) >> VRS_SUBPIXEL_BITS | spread->whole, limits->bottom);
    return (box->left <= box->right) & (box->top <= box->bottom);
}

static bool bin_within(VrsGeometry *geometry, VrsPrimitive *primitive, VrsPixelBounds box) {
    primitive->left = (uint16_t)box.left;
    primitive->top = (uint16_t)box.top;
    primitive->right = (uint16_t)box.right;
    primitive->bottom = (uint16_t)box.bottom;
    return vrs_bins_add(geometry->bins, primitive) || vrs_out_of_memory(geometry);
}

/* `depth` has the weights' origin. The corners run clockwise. */
static bool bin_shape(const Outline *outline, const int32_t (*corners)[2], uint32_t count, VrsShape shape,
                      VrsPlane depth) {
    VrsGeometry *geometry = outline->geometry;
    VrsPixelBounds box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < count; i++)
        box = (VrsPixelBounds){VRS_MIN(box.left, corners[i][0]), VRS_MIN(box.top, corners[i][1]),
                               VRS_MAX(box.right, corners[i][0]), VRS_MAX(box.bottom, corners[i][1])};
    if (!bound(geometry->plan, count == 3 ? &outline->viewport->polygons : &outline->viewport->scissor, &box))
        return true;
    const size_t segment_bytes = vrs_has_segments(geometry->plan) ? sizeof outline->segment : 0;
    VrsPrimitive *primitive =
        vrs_pool_alloc(geometry->bins->pool, sizeof *primitive + sizeof shape + segment_bytes, _Alignof(VrsSegment));
    if (!primitive)
        return vrs_out_of_memory(geometry);
    *primitive = *outline->pattern;
    for (int i = 0; i < 3; i++) {
        primitive->x[i] = corners[i][0];
        primitive->y[i] = corners[i][1];
    }
    shape.x = corners[count - 1][0];
    shape.y = corners[count - 1][1];
    primitive->shape[0] = shape;
    if (segment_bytes)
        *(VrsSegment *)vrs_segment_of(primitive) = outline->segment;
    primitive->has_four_corners = count == 4;
    primitive->front_facing = outline->front_facing;
    const double dx = (double)corners[0][0] * TO_PIXELS - shape.weights.x;
    const double dy = (double)corners[0][1] * TO_PIXELS - shape.weights.y;
    primitive->depth =
        (VrsPlane){(float)(depth.at + depth.dx * dx + depth.dy * dy) + outline->depth_bias, depth.dx, depth.dy};
    return bin_within(geometry, primitive, box);
}

static float point_size_of(const Outline *outline, const VrsCorner *corner) {
    const VrsGeometry *geometry = outline->geometry;
    if (geometry->plan->linkage.outputs[VRS_SLOT_POINT_SIZE] == VRS_ABSENT)
        return 1;
    float size = 0;
    for (int i = 0; i < 3; i++)
        size += corner->weights[i] != 0
                    ? corner->weights[i] * geometry->extras[outline->pattern->vertices[i]].point_size
                    : 0;
    return size > 1 ? VRS_CLAMP(size + geometry->plan->point_size_error, 1, VRS_MAX_POINT_SIZE) : 1;
}

static bool set_up_point(const Outline *outline, const VrsCorner *at) {
    const float size = point_size_of(outline, at);
    const int32_t r = (int32_t)(size * (VRS_SUBPIXELS / 2.0f) + 0.5f), x = at->x, y = at->y;
    const int32_t corners[][2] = {{x - r, y - r}, {x + r, y - r}, {x + r, y + r}, {x - r, y + r}};
    const VrsWeights weights = {(float)x * TO_PIXELS,
                                (float)y * TO_PIXELS,
                                {at->weights[1] * at->inverse_w},
                                {at->weights[2] * at->inverse_w},
                                {at->inverse_w}};
    return bin_shape(outline, corners, 4, (VrsShape){.weights = weights, .point_size = size}, (VrsPlane){at->z});
}

/* `slope` is that of t, which goes from 0 to 1 along the line. */
static VrsPlane along_line(const double slope[2], float start, float end) {
    return (VrsPlane){start, (float)((end - start) * slope[0]), (float)((end - start) * slope[1])};
}

/* A strict line: the rectangle that has the segment along its middle. */
static void outline_rectangle(const VrsCorner *a, const VrsCorner *b, float width, int32_t corners[4][2]) {
    const double dx = b->x - a->x, dy = b->y - a->y, half = width * (VRS_SUBPIXELS / 2.0) / sqrt(dx * dx + dy * dy);
    const int32_t nx = (int32_t)rint(dy * half), ny = (int32_t)rint(-dx * half);
    const int32_t found[][2] = {
        {a->x + nx, a->y + ny}, {b->x + nx, b->y + ny}, {b->x - nx, b->y - ny}, {a->x - nx, a->y - ny}};
    memcpy(corners, found, sizeof found);
}

/* "Bresenham Line Segment Rasterization". The boundary between pixels, along the major axis, that parts those whose
 * diamond a line has left at `point` from the others. The point counts as moved a little to the left, and less upwards.
 */
static int32_t diamond_boundary(const int32_t point[2], int major, bool rising) {
    int32_t pixel[2], from_center[2];
    for (int axis = 0; axis < 2; axis++) {
        pixel[axis] = (point[axis] - 1) >> VRS_SUBPIXEL_BITS;
        from_center[axis] = point[axis] - pixel[axis] * VRS_SUBPIXELS - VRS_SUBPIXELS / 2;
    }
    const bool is_inside = abs(from_center[0]) + abs(from_center[1]) < VRS_SUBPIXELS / 2 + (from_center[0] > 0);
    const bool has_left = !is_inside && (from_center[major] > 0) == rising;
    return (pixel[major] + (has_left == rising)) * VRS_SUBPIXELS;
}

/* The parallelogram that holds the centres of a Bresenham line's pixels. False if there are none. */
static bool outline_pixels(const VrsCorner *a, const VrsCorner *b, int32_t width, int32_t corners[4][2]) {
    int32_t ends[2][2] = {{a->x, a->y}, {b->x, b->y}};
    const int64_t span[2] = {b->x - a->x, b->y - a->y};
    const int major = llabs(span[0]) < llabs(span[1]), minor = !major;
    for (int end = 0; end < 2; end++) {
        ends[end][minor] -= (width - 1) * VRS_SUBPIXELS / 2;
        const int32_t along = diamond_boundary(ends[end], major, span[major] > 0);
        /* Rounded to the side that wins where the line passes between two pixels. */
        const double aside = (double)((along - ends[end][major]) * span[minor]) / (double)span[major];
        const int32_t across =
            ends[end][minor] + (int32_t)(major == 0 && span[0] * span[1] > 0 ? ceil(aside) : floor(aside));
        corners[end][major] = corners[3 - end][major] = along;
        corners[end][minor] = across - VRS_SUBPIXELS / 2;
        corners[3 - end][minor] = corners[end][minor] + width * VRS_SUBPIXELS;
    }
    if ((corners[1][major] - corners[0][major]) * span[major] <= 0)
        return false;
    for (int axis = 0; (span[major] > 0) == major && axis < 2; axis++) { /* they run counterclockwise */
        const int32_t second = corners[1][axis];
        corners[1][axis] = corners[3][axis];
        corners[3][axis] = second;
    }
    return true;
}

/* Of a Bresenham line, `corners` has its first boundary between pixels in corner 0, and its last in corner 2. */
static void place_segment(VrsSegment *segment, const VrsCorner *from, const VrsCorner *to,
                          const int32_t (*corners)[2]) {
    double start[2] = {from->x, from->y}, span[2] = {to->x - from->x, to->y - from->y};
    if (corners) {
        const int major = fabs(span[0]) < fabs(span[1]);
        start[major] = corners[0][major];
        span[major] = corners[2][major] - corners[0][major];
        span[!major] = 0;
    }
    const double length = sqrt(span[0] * span[0] + span[1] * span[1]);
    for (int axis = 0; axis < 2; axis++) {
        segment->start[axis] = start[axis] * TO_PIXELS;
        segment->direction[axis] = span[axis] / length;
    }
    segment->length = length * TO_PIXELS;
}

/* `is_reversed` if the segment runs from b to a. */
static bool set_up_line(Outline *outline, const VrsCorner *a, const VrsCorner *b, bool is_reversed) {
    const VrsRasterizationState *state = &outline->geometry->plan->state.pre_raster.rasterization;
    const VrsCorner *from = is_reversed ? b : a, *to = is_reversed ? a : b;
    const bool by_diamonds = state->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM;
    const double dx = b->x - a->x, dy = b->y - a->y, squared = dx * dx + dy * dy;
    const float width = state->line_width > 1 ? VRS_MIN(state->line_width, VRS_MAX_LINE_WIDTH) : 1;
    int32_t corners[4][2];
    const bool is_drawn = squared != 0 && (!by_diamonds || outline_pixels(from, to, (int32_t)(width + 0.5f), corners));
    if (vrs_has_segments(outline->geometry->plan)) {
        VrsStippleCounter *counter = &outline->geometry->worker->stipple;
        if (is_drawn)
            place_segment(&outline->segment, from, to, by_diamonds ? (const int32_t(*)[2])corners : NULL);
        outline->segment.width = width;
        outline->segment.counter = *counter;
        vrs_count_stipple(state, counter, is_drawn ? outline->segment.length : 0);
    }
    if (!is_drawn)
        return true;
    if (!by_diamonds)
        outline_rectangle(a, b, width, corners);
    const double slope[2] = {dx * VRS_SUBPIXELS / squared, dy * VRS_SUBPIXELS / squared};
    const VrsWeights weights = {(float)a->x * TO_PIXELS, (float)a->y * TO_PIXELS,
                                along_line(slope, a->weights[1] * a->inverse_w, b->weights[1] * b->inverse_w),
                                along_line(slope, a->weights[2] * a->inverse_w, b->weights[2] * b->inverse_w),
                                along_line(slope, a->inverse_w, b->inverse_w)};
    return bin_shape(outline, (const int32_t(*)[2])corners, 4, (VrsShape){.weights = weights},
                     along_line(slope, a->z, b->z));
}

/* The plane that is values[i] / w at each vertex. `basis` has such a plane for each vertex alone. */
static VrsPlane mix_planes(double basis[3][3], double determinant, double first, double second, double third) {
    float terms[3];
    for (int n = 0; n < 3; n++)
        terms[n] = (float)((basis[0][n] * first + basis[1][n] * second + basis[2][n] * third) / determinant);
    return (VrsPlane){terms[2], terms[0], terms[1]};
}

/* From the vertices in homogeneous form, which holds behind the eye too. False for a triangle seen edge on. */
static bool weigh_triangle(const Outline *outline, VrsWeights *weights, VrsPlane *depth) {
    const VrsViewportTransform *viewport = &outline->viewport->transform;
    double p[3][3], z[3], basis[3][3];
    for (int i = 0; i < 3; i++) {
        const float *clip = outline->geometry->positions[outline->pattern->vertices[i]];
        const double w = p[i][2] = clip[3];
        p[i][0] = (double)clip[0] * viewport->scale[0] + w * ((double)viewport->offset[0] - weights->x);
        p[i][1] = (double)clip[1] * viewport->scale[1] + w * ((double)viewport->offset[1] - weights->y);
        z[i] = (double)clip[2] * viewport->scale[2] + w * viewport->offset[2];
    }
    for (int i = 0; i < 3; i++)
        for (int n = 0; n < 3; n++) {
            const double *u = p[(i + 1) % 3], *v = p[(i + 2) % 3];
            basis[i][n] = u[(n + 1) % 3] * v[(n + 2) % 3] - u[(n + 2) % 3] * v[(n + 1) % 3];
        }
    const double determinant = basis[0][0] * p[0][0] + basis[0][1] * p[0][1] + basis[0][2] * p[0][2];
    if (determinant == 0)
        return false;
    weights->second = mix_planes(basis, determinant, 0, 1, 0);
    weights->third = mix_planes(basis, determinant, 0, 0, 1);
    weights->inverse_w = mix_planes(basis, determinant, 1, 1, 1);
    *depth = mix_planes(basis, determinant, z[0], z[1], z[2]);
    return true;
}

static int64_t fan_area(const VrsCorner *corners, uint32_t i) {
    return doubled_area(corners[i].x - corners->x, corners[i].y - corners->y, corners[i + 1].x - corners->x,
                        corners[i + 1].y - corners->y);
}

/* Snapping can turn a sliver of the fan over; its neighbours then cover it. */
static bool fill_polygon(const Outline *outline, const VrsCorner *corners, uint32_t count, bool clockwise,
                         VrsWeights weights, VrsPlane depth) {
    for (uint32_t i = 1; i + 1 < count; i++) {
        const int64_t area = fan_area(corners, i);
        const VrsCorner *b = &corners[clockwise ? i : i + 1], *c = &corners[clockwise ? i + 1 : i];
        const int32_t triangle[][2] = {{corners->x, corners->y}, {b->x, b->y}, {c->x, c->y}};
        if (area && (area > 0) == clockwise && !bin_shape(outline, triangle, 3, (VrsShape){.weights = weights}, depth))
            return false;
    }
    return true;
}

float vrs_depth_bias(const VrsGeometry *geometry, VrsPlane depth, float deepest) {
    const VrsRasterizationState *state = &geometry->plan->state.pre_raster.rasterization;
    const float scale = geometry->plan->tests.depth_scale;
    int exponent = 0;
    frexpf(deepest, &exponent);
    const float step = scale != 0 ? vrs_fixed_bias_step(scale) : deepest != 0 ? ldexpf(1, exponent - 24) : 0;
    const float bias =
        VRS_MAX(fabsf(depth.dx), fabsf(depth.dy)) * state->depth_bias_slope + step * state->depth_bias_constant;
    const float clamp = state->depth_bias_clamp;
    return clamp > 0 ? VRS_MIN(bias, clamp) : clamp < 0 ? VRS_MAX(bias, clamp) : bias;
}

/* Not a corner that clipping made: the conformance suite wants no point there. */
static bool is_vertex(const VrsCorner *corner) {
    return (corner->weights[0] != 0) + (corner->weights[1] != 0) + (corner->weights[2] != 0) == 1;
}

static bool set_up_polygon(Outline *outline, const VrsCorner *corners, uint32_t count) {
    const VrsRasterizationState *state = &outline->geometry->plan->state.pre_raster.rasterization;
    int64_t area = 0, sum_x = 0, sum_y = 0;
    float deepest = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += i && i + 1 < count ? fan_area(corners, i) : 0;
        sum_x += corners[i].x;
        sum_y += corners[i].y;
        deepest = VRS_MAX(deepest, corners[i].z);
    }
    outline->front_facing = area && faces_front(state, area);
    /* An origin within the polygon keeps the planes precise there. */
    VrsWeights weights = {(float)sum_x / (float)count * TO_PIXELS, (float)sum_y / (float)count * TO_PIXELS};
    VrsPlane depth = {0};
    const bool has_planes = weigh_triangle(outline, &weights, &depth);
    if (vrs_is_culled(state, outline->front_facing))
        return true;
    if (state->depth_bias)
        outline->depth_bias = vrs_depth_bias(outline->geometry, depth, deepest);
    if (state->polygon_mode == VK_POLYGON_MODE_FILL)
        return !has_planes || fill_polygon(outline, corners, count, area > 0, weights, depth);
    for (uint32_t i = 0; i < count; i++)
        if (!(state->polygon_mode == VK_POLYGON_MODE_LINE
                  ? set_up_line(outline, &corners[i], &corners[(i + 1) % count], false)
                  : !is_vertex(&corners[i]) || set_up_point(outline, &corners[i])))
            return false;
    return true;
}

bool vrs_set_up_shape(VrsGeometry *geometry, const VrsPrimitive *pattern, uint32_t corner_count) {
    Outline outline = {geometry, pattern, &geometry->plan->viewports[pattern->viewport], .front_facing = true};
    const bool filled =
        corner_count == 3 && geometry->plan->state.pre_raster.rasterization.polygon_mode == VK_POLYGON_MODE_FILL;
    const bool to_sides = !filled && !(corner_count == 1 && geometry->plan->unclipped_points) &&
                          !(corner_count == 2 && geometry->plan->unclipped_lines);
    VrsCorner corners[VRS_MAX_CLIPPED_CORNERS];
    const uint32_t count =
        vrs_clip(geometry, pattern->vertices, corner_count, &outline.viewport->transform, to_sides, corners);
    outline.segment.leaves_view =
        (geometry->screen[pattern->vertices[0]].outside | geometry->screen[pattern->vertices[1]].outside |
         geometry->screen[pattern->vertices[2]].outside) &
        VRS_OUTSIDE_SIDES;
    if (corner_count == 2 &&
        (!count || outline.segment.leaves_view || corners[0].weights[0] != 1 || corners[1].weights[1] != 1))
        vrs_free_stipple(geometry);
    if (!count)
        return true;
    geometry->clipped_primitives++;
    switch (corner_count) {
    case 1: return set_up_point(&outline, corners);
    case 2:
        return set_up_line(&outline, &corners[0], &corners[1],
                           geometry->plan->state.pre_raster.rasterization.provoking_vertex_last);
    default: return set_up_polygon(&outline, corners, count);
    }
}
