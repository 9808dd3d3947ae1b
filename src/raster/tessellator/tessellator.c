/* Coordinates are fixed-point, so that 1 - x is exact and edges are symmetric, as "Tessellation Invariance" demands.
 * Sides are walked, and triangles made, in the direction that has a positive area in u and v. */
#include "raster/tessellator/tessellator.h"

#include "base/assert.h"
#include "base/util.h"

#include <math.h>
#include <string.h>

enum { MOST = VRS_MAX_TESSELLATION_LEVEL, COARSE_BITS = 16, FINE_BITS = 24 };

/* ---- "Tessellator Spacing" ---- */

typedef struct Level {
    uint32_t segments;
    float growth; /* of the two short segments, from nothing to 1 */
} Level;

typedef struct Levels {
    Level outer[4], inner[2];
    bool is_undivided;
} Levels;

static Level round_level(const VrsTessellator *tessellator, VrsSpacing spacing, float given) {
    const uint32_t is_odd = spacing == VRS_FRACTIONAL_ODD;
    const float least = spacing == VRS_FRACTIONAL_EVEN ? 2 : 1;
    given *= given == floorf(given) ? 1 : 1 + tessellator->choices.level_error;
    const float level = given > least ? VRS_MIN(given, (float)(MOST - is_odd)) : least;
    const uint32_t whole = (uint32_t)ceilf(level);
    if (spacing == VRS_EQUAL)
        return (Level){whole, 1};
    const uint32_t segments = whole + (whole + is_odd) % 2;
    return (Level){segments, (level - ((float)segments - 2)) / 2};
}

static uint32_t count_sides(VrsDomain domain) {
    return domain == VRS_QUADS ? 4 : domain == VRS_TRIANGLES ? 3 : 2;
}

static Levels round_levels(const VrsTessellator *tessellator, const VrsLevels *given) {
    const VrsTessellationModes *modes = &tessellator->modes;
    const uint32_t sides = count_sides(modes->domain), axes = sides - 2;
    Levels levels = {.is_undivided = axes > 0};
    for (uint32_t n = 0; n < sides; n++) {
        levels.outer[n] = round_level(tessellator, axes || n ? modes->spacing : VRS_EQUAL, given->outer[n]);
        levels.is_undivided &= levels.outer[n].segments == 1;
    }
    for (uint32_t n = 0; n < axes; n++) {
        levels.inner[n] = round_level(tessellator, modes->spacing, given->inner[n]);
        levels.is_undivided &= levels.inner[n].segments == 1;
        if (levels.inner[n].segments == 1) /* counts as 1 + epsilon, whose points may lie on the edges */
            levels.inner[n] = modes->spacing == VRS_EQUAL ? (Level){2, 1} : (Level){3, 0};
    }
    return levels;
}

uint32_t vrs_count_tessellated(const VrsTessellator *tessellator, const VrsLevels *levels) {
    const VrsTessellationModes *modes = &tessellator->modes;
    const uint32_t sides = count_sides(modes->domain);
    for (uint32_t n = 0; n < sides; n++)
        if (!(levels->outer[n] > 0))
            return 0;
    const Levels rounded = round_levels(tessellator, levels);
    if (modes->domain == VRS_ISOLINES)
        return rounded.outer[0].segments * (rounded.outer[1].segments + modes->points);
    uint32_t around = 0, inside = 0;
    for (uint32_t n = 0; n < sides; n++)
        around += rounded.outer[n].segments;
    const uint32_t n = rounded.inner[0].segments;
    if (!rounded.is_undivided)
        inside = modes->domain == VRS_QUADS ? (n - 1) * (rounded.inner[1].segments - 1)
                                            : 3 * (n / 2) * ((n - 1) / 2) + (n % 2 == 0);
    return modes->points ? around + inside : around + 2 * inside - 2; /* Euler's formula */
}

/* ---- Points ---- */

typedef struct Builder {
    const VrsTessellatorChoices *choices;
    VrsTessellation *out;
    uint32_t bits, one;
} Builder;

typedef struct Edge {
    uint32_t segments;
    uint32_t at[MOST + 1];
} Edge;

/* As a level grows, each half of an edge gets new segments in an order that keeps them far apart. Segment `number`
 * starts behind this many others. */
static uint32_t place_of_segment(uint32_t number) {
    return number ? 2 * (number - (1u << vrs_log2(number))) + 1 : 0;
}

/* The points move from where two segments fewer put them to where equal segments do. */
static Edge divide(const Builder *b, Level level) {
    const uint32_t count = level.segments, half = count / 2;
    const uint64_t growth = VRS_MAX((uint64_t)rintf(level.growth * (float)b->one), 1);
    const uint64_t steps[] = {count > 2 ? (b->one + half - 1) / (count - 2) : 0, (b->one + half) / count};
    const uint32_t newest = VRS_MAX(half, 1) - 1;
    const uint32_t short_one = b->choices->short_segments == VRS_SHORT_SPREAD    ? place_of_segment(newest)
                               : b->choices->short_segments == VRS_SHORT_AT_ENDS ? 0
                                                                                 : newest;
    Edge edge = {count};
    for (uint32_t n = 0; n <= half; n++) {
        const uint64_t before = (n - (n > short_one)) * steps[0], after = n * steps[1];
        edge.at[n] =
            2 * n == count ? b->one / 2 : (before * (b->one - growth) + after * growth + b->one / 2) >> b->bits;
        edge.at[count - n] = b->one - edge.at[n];
    }
    return edge;
}

static uint16_t add_point(const Builder *b, uint32_t u, uint32_t v) {
    VrsTessellation *out = b->out;
    VRS_ASSERT(out->point_count < VRS_MAX_TESSELLATED_POINTS && VRS_MAX(u, v) <= b->one);
    out->points[out->point_count][0] = (float)u / (float)b->one;
    out->points[out->point_count][1] = (float)v / (float)b->one;
    return (uint16_t)out->point_count++;
}

/* ---- Triangles ---- */

/* The points along one side of a ring. */
typedef struct Side {
    uint32_t segments;
    uint16_t points[MOST + 1];
} Side;

static void add_triangle(const Builder *b, uint16_t first, uint16_t second, uint16_t third) {
    VRS_ASSERT(b->out->primitive_count < VRS_MAX_TESSELLATED_PRIMITIVES);
    memcpy(b->out->corners + 3 * b->out->primitive_count++, (uint16_t[]){first, second, third}, 3 * sizeof first);
}

typedef struct Seam {
    const uint16_t *outer, *inner;
} Seam;

/* Takes the next segment of either side, or of both. */
static void sew(const Builder *b, Seam *seam, bool outer, bool inner, bool inner_first) {
    for (int turn = 0; turn < 2; turn++) {
        if (turn == (inner_first != b->choices->other_diagonals ? 0 : 1)) {
            if (inner)
                add_triangle(b, seam->inner[0], seam->outer[0], seam->inner[1]);
            seam->inner += inner;
        } else if (outer) {
            add_triangle(b, seam->outer[0], seam->outer[1], seam->inner[0]);
            seam->outer++;
        }
    }
}

/* Half an edge has MOST / 2 places for segments. This is the number of the segment that comes to lie at one. */
static uint32_t segment_at(uint32_t place) {
    return place ? (MOST / 2 + place) >> (__builtin_ctz(place) + 1) : 0;
}

/* Fills the strip between two sides, taking the segments of both by their places. So a triangle changes only when one
 * of its segments shrinks to nothing. The inner side lacks segment 0 of each half. */
static void stitch(const Builder *b, const Side *outer, const Side *inner) {
    const uint32_t outer_half = outer->segments / 2, inner_half = inner->segments / 2 + 1;
    const uint32_t step = MOST / 2 >> vrs_log2(2 * VRS_MAX(outer_half, inner_half) - 1);
    Seam seam = {outer->points, inner->points};
    for (uint32_t place = 0; place < MOST / 2; place += step)
        sew(b, &seam, segment_at(place) < outer_half, place && segment_at(place) < inner_half, true);
    sew(b, &seam, outer->segments % 2, inner->segments % 2, true);
    for (uint32_t place = MOST / 2; place > 0;) {
        place -= step;
        sew(b, &seam, segment_at(place) < outer_half, place && segment_at(place) < inner_half, false);
    }
    VRS_ASSERT(seam.outer == outer->points + outer->segments && seam.inner == inner->points + inner->segments);
}

/* Each side ends where the next begins. */
static void close_ring(Side *sides, uint32_t count) {
    for (uint32_t n = 0; n < count; n++)
        sides[n].points[sides[n].segments] = sides[(n + 1) % count].points[0];
}

/* ---- "Triangle Tessellation" ---- */

/* The sides u = 0, v = 0 and w = 0, moved in by `depth` segments of their edges. */
static void add_triangle_ring(const Builder *b, const Edge *const edges[3], uint32_t depth, Side sides[3]) {
    const uint32_t third = b->one / 3;
    const uint16_t center = edges[0]->segments == 2 * depth ? add_point(b, third, third) : 0;
    for (uint32_t side = 0; side < 3; side++) {
        const Edge *edge = edges[side];
        const uint32_t height = ((uint64_t)edge->at[depth] * 2 * third + b->one / 2) >> b->bits,
                       shift = (height + 1) / 2;
        sides[side] = (Side){edge->segments - 2 * depth, {center}};
        for (uint32_t n = 0; n < sides[side].segments; n++) {
            const uint32_t along = edge->at[side == 1 ? depth + n : edge->segments - depth - n] - shift;
            sides[side].points[n] = side == 0   ? add_point(b, height, along)
                                    : side == 1 ? add_point(b, along, height)
                                                : add_point(b, along, b->one - along - height);
        }
    }
    close_ring(sides, 3);
}

static void tessellate_triangle(const Builder *b, const Levels *levels) {
    const Edge outer[] = {divide(b, levels->outer[0]), divide(b, levels->outer[1]), divide(b, levels->outer[2])};
    const Edge inner = divide(b, levels->inner[0]);
    Side ring[3], next[3];
    add_triangle_ring(b, (const Edge *[]){&outer[0], &outer[1], &outer[2]}, 0, ring);
    for (uint32_t depth = 1; !levels->is_undivided && 2 * depth <= inner.segments; depth++) {
        add_triangle_ring(b, (const Edge *[]){&inner, &inner, &inner}, depth, next);
        for (uint32_t side = 0; side < 3; side++)
            stitch(b, &ring[side], &next[side]);
        memcpy(ring, next, sizeof ring);
    }
    if (ring[0].segments)
        add_triangle(b, ring[0].points[0], ring[1].points[0], ring[2].points[0]);
}

/* ---- "Quad Tessellation" ---- */

/* The sides u = 0, v = 0, u = 1 and v = 1. */
static void add_quad_ring(const Builder *b, const Levels *levels, Side sides[4]) {
    for (uint32_t side = 0; side < 4; side++) {
        const Edge edge = divide(b, levels->outer[side]);
        const uint32_t fixed = side < 2 ? 0 : b->one;
        sides[side].segments = edge.segments;
        for (uint32_t n = 0; n < edge.segments; n++) {
            const uint32_t along = edge.at[side == 1 || side == 2 ? n : edge.segments - n];
            sides[side].points[n] = side % 2 ? add_point(b, along, fixed) : add_point(b, fixed, along);
        }
    }
    close_ring(sides, 4);
}

/* The corners run from the lowest u and v. A rising diagonal starts there. */
static void add_cell(const Builder *b, const uint16_t corners[4], bool rises) {
    const uint32_t from = rises == b->choices->other_diagonals;
    add_triangle(b, corners[from], corners[from + 1], corners[from + 2]);
    add_triangle(b, corners[from], corners[from + 2], corners[(from + 3) % 4]);
}

/* Diagonals point to the middle. `x` and `y` are twice the cell's distance from there. */
static bool diagonal_rises(int32_t x, int32_t y) {
    return y && (!x || (x > 0) == (y > 0));
}

static void tessellate_quad(const Builder *b, const Levels *levels) {
    Side outer[4];
    add_quad_ring(b, levels, outer);
    if (levels->is_undivided) {
        add_cell(b, (uint16_t[]){outer[1].points[0], outer[2].points[0], outer[3].points[0], outer[0].points[0]},
                 false);
        return;
    }
    const Edge u = divide(b, levels->inner[0]), v = divide(b, levels->inner[1]);
    const int32_t first = (int32_t)b->out->point_count, across = (int32_t)u.segments - 2, up = (int32_t)v.segments - 2;
    const int32_t row = across + 1;
    for (uint32_t y = 1; y < v.segments; y++)
        for (uint32_t x = 1; x < u.segments; x++)
            add_point(b, u.at[x], v.at[y]);
    const int32_t starts[] = {up * row, 0, across, up * row + across}, steps[] = {-row, 1, row, -1};
    for (uint32_t side = 0; side < 4; side++) {
        Side inner = {side % 2 ? across : up};
        for (int32_t n = 0; n <= (int32_t)inner.segments; n++)
            inner.points[n] = (uint16_t)(first + starts[side] + n * steps[side]);
        stitch(b, &outer[side], &inner);
    }
    for (int32_t y = 0; y < up; y++)
        for (int32_t x = 0; x < across; x++) {
            const int32_t at = first + y * row + x;
            add_cell(b, (uint16_t[]){at, at + 1, at + row + 1, at + row},
                     diagonal_rises(2 * x + 1 - across, 2 * y + 1 - up));
        }
}

/* ---- "Isoline Tessellation" ---- */

static void tessellate_isolines(const Builder *b, const Levels *levels) {
    const Edge v = divide(b, levels->outer[0]), u = divide(b, levels->outer[1]);
    for (uint32_t line = 0; line < v.segments; line++)
        for (uint32_t n = 0; n <= u.segments; n++) {
            const uint16_t point = add_point(b, u.at[n], v.at[line]);
            if (n)
                memcpy(b->out->corners + 2 * b->out->primitive_count++, (uint16_t[]){point - 1, point},
                       2 * sizeof point);
        }
}

/* ---- Order ---- */

static void swap(uint16_t *a, uint16_t *b) {
    const uint16_t kept = *a;
    *a = *b;
    *b = kept;
}

/* "Tessellator Vertex Winding Order": with the origin at the upper left, a positive area is clockwise. */
static void arrange(const VrsTessellator *tessellator, VrsTessellation *out) {
    const uint32_t size = vrs_tessellated_corners(&tessellator->modes), count = out->primitive_count;
    const bool reverses = size == 3 && tessellator->modes.clockwise == tessellator->lower_left;
    for (uint16_t *corners = out->corners; corners < out->corners + size * count; corners += size) {
        if (reverses)
            swap(&corners[1], &corners[2]);
        for (uint32_t turn = 0; turn < tessellator->choices.turn; turn++)
            for (uint32_t n = 1; n < size; n++)
                swap(&corners[n - 1], &corners[n]);
    }
    for (uint32_t at = 0; tessellator->choices.backwards && at < count / 2; at++)
        for (uint32_t n = 0; n < size; n++)
            swap(&out->corners[size * at + n], &out->corners[size * (count - 1 - at) + n]);
}

void vrs_tessellate(const VrsTessellator *tessellator, const VrsLevels *levels, VrsTessellation *out) {
    const uint32_t bits = tessellator->choices.fine_coordinates ? FINE_BITS : COARSE_BITS;
    const Builder b = {&tessellator->choices, out, bits, 1u << bits};
    const Levels rounded = round_levels(tessellator, levels);
    out->point_count = out->primitive_count = 0;
    switch (tessellator->modes.domain) {
    case VRS_TRIANGLES: tessellate_triangle(&b, &rounded); break;
    case VRS_QUADS: tessellate_quad(&b, &rounded); break;
    default: tessellate_isolines(&b, &rounded); break;
    }
    if (tessellator->modes.points)
        for (out->primitive_count = 0; out->primitive_count < out->point_count; out->primitive_count++)
            out->corners[out->primitive_count] = (uint16_t)out->primitive_count;
    VRS_ASSERT(out->primitive_count == vrs_count_tessellated(tessellator, levels));
    arrange(tessellator, out);
}
