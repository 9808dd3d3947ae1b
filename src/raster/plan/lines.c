#include "raster/plan/lines.h"

#include <math.h>

enum { PATTERN_BITS = 16, LARGEST_FACTOR = 256, MOST_CORNERS = 8 };
enum { ALONG, ACROSS };

static double factor_of(const VrsRasterizationState *state) {
    return VRS_CLAMP(state->stipple_factor, 1, LARGEST_FACTOR);
}

/* A Bresenham line may have one fragment more or less. A rectangle's ends snap, and its last unit may count whole. */
void vrs_count_stipple(const VrsRasterizationState *state, VrsStippleCounter *counter, double length) {
    const bool by_pixel = state->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM;
    const double snapping = 2 * M_SQRT2 * VRS_LINE_SNAPPING / VRS_SUBPIXELS;
    counter->value = fmod(counter->value + length, PATTERN_BITS * factor_of(state));
    counter->below += by_pixel ? 1 : snapping;
    counter->above += by_pixel ? 1 : ceil(length + snapping) - length;
}

static bool has_bit(const VrsRasterizationState *state, double counter) {
    return state->stipple_pattern >> ((int64_t)floor(counter / factor_of(state)) & (PATTERN_BITS - 1)) & 1;
}

static double distance_along(const VrsSegment *segment, const double point[2]) {
    return (point[0] - segment->start[0]) * segment->direction[0] +
           (point[1] - segment->start[1]) * segment->direction[1];
}

bool vrs_stipple_keeps(const VrsPlan *plan, const VrsSegment *segment, const double point[2]) {
    return has_bit(&plan->state.pre_raster.rasterization,
                   segment->counter.value + VRS_MAX(distance_along(segment, point), 0));
}

bool vrs_stipple_may_keep(const VrsPlan *plan, const VrsSegment *segment, const double point[2], double reach,
                          bool every) {
    const VrsRasterizationState *state = &plan->state.pre_raster.rasterization;
    const VrsStippleCounter *counter = &segment->counter;
    const double along = distance_along(segment, point), factor = factor_of(state);
    const double margin = reach * (fabs(segment->direction[0]) + fabs(segment->direction[1]));
    const double first = floor((counter->value - counter->below + VRS_MAX(along - margin, 0)) / factor) * factor;
    const double last = counter->value + counter->above + VRS_MAX(along + margin, 0);
    for (int bit = 0; bit < PATTERN_BITS && first + bit * factor <= last; bit++)
        if (has_bit(state, first + bit * factor) != every)
            return !every;
    return every;
}

/* A convex one, in the segment's axes. */
typedef struct Polygon {
    uint32_t count;
    double corners[MOST_CORNERS][2];
} Polygon;

/* What lies above `limit` on an axis, or below it if `sign` is negative. */
static Polygon cut(const Polygon *polygon, int axis, double sign, double limit) {
    Polygon left = {0};
    for (uint32_t i = 0; i < polygon->count; i++) {
        const double *from = polygon->corners[i], *to = polygon->corners[(i + 1) % polygon->count];
        const double before = sign * (from[axis] - limit), after = sign * (to[axis] - limit);
        if (before >= 0 && left.count < MOST_CORNERS) {
            left.corners[left.count][ALONG] = from[ALONG];
            left.corners[left.count++][ACROSS] = from[ACROSS];
        }
        if ((before >= 0) != (after >= 0) && left.count < MOST_CORNERS) {
            left.corners[left.count][axis] = limit;
            left.corners[left.count++][!axis] = from[!axis] + (to[!axis] - from[!axis]) * (before / (before - after));
        }
    }
    return left;
}

static Polygon between(const Polygon *polygon, int axis, double low, double high) {
    const Polygon above = cut(polygon, axis, 1, low);
    return cut(&above, axis, -1, high);
}

static double area_of(const Polygon *polygon) {
    const double(*at)[2] = polygon->corners;
    double doubled = 0;
    for (uint32_t i = 1; i + 1 < polygon->count; i++)
        doubled +=
            (at[i][0] - at[0][0]) * (at[i + 1][1] - at[0][1]) - (at[i + 1][0] - at[0][0]) * (at[i][1] - at[0][1]);
    return fabs(doubled) / 2;
}

static double area_of_dashes(const VrsRasterizationState *state, const VrsSegment *segment, const Polygon *polygon) {
    double low = segment->length, high = 0, area = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        low = VRS_MIN(low, polygon->corners[i][ALONG]);
        high = VRS_MAX(high, polygon->corners[i][ALONG]);
    }
    const double offset = segment->counter.value;
    for (int64_t unit = (int64_t)floor(offset + VRS_MAX(low, 0)); (double)unit < offset + high; unit++) {
        const double from = (double)unit - offset;
        if (!has_bit(state, (double)unit))
            continue;
        const Polygon dash = between(polygon, ALONG, VRS_MAX(from, 0), VRS_MIN(from + 1, segment->length));
        area += area_of(&dash);
    }
    return area;
}

float vrs_line_coverage(const VrsPlan *plan, const VrsPrimitive *primitive, uint32_t x, uint32_t y, uint32_t size) {
    const VrsSegment *segment = vrs_segment_of(primitive);
    const uint32_t width = plan->density ? vrs_size_width(size) : 1, height = plan->density ? vrs_size_height(size) : 1;
    Polygon pixel = {4};
    for (uint32_t n = 0; n < pixel.count; n++) {
        const double point[2] = {(x & -width) + (n == 1 || n == 2 ? width : 0), (y & -height) + (n >= 2 ? height : 0)};
        pixel.corners[n][ALONG] = distance_along(segment, point);
        pixel.corners[n][ACROSS] = (point[1] - segment->start[1]) * segment->direction[0] -
                                   (point[0] - segment->start[0]) * segment->direction[1];
    }
    const Polygon band = between(&pixel, ACROSS, -segment->width / 2, segment->width / 2);
    double area;
    if (plan->stippled_lines) {
        area = area_of_dashes(&plan->state.pre_raster.rasterization, segment, &band);
    } else {
        const Polygon inside = between(&band, ALONG, 0, segment->length);
        area = area_of(&inside);
    }
    return (float)VRS_MIN(area / (width * height), 1);
}
