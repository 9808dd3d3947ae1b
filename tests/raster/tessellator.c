/* The tessellator against the chapter "Tessellation", with each of the choices that the diff tries. */
#include "raster/tessellator/tessellator.h"

#include "base/util.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>

enum { DOMAINS = 3, SPACINGS = 3, ROUNDS = 60 };

static const VrsDomain domains[DOMAINS] = {VRS_TRIANGLES, VRS_QUADS, VRS_ISOLINES};
static const VrsSpacing spacings[SPACINGS] = {VRS_EQUAL, VRS_FRACTIONAL_EVEN, VRS_FRACTIONAL_ODD};
static VrsTessellation out;

#define EXPECT(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))

static float random_level(unsigned *seed, int round) {
    const float most = round % 10 ? 7 : 70, level = most * (float)(rand_r(seed) % 1000 + 1) / 1000;
    return round % 3 ? level : ceilf(level);
}

static uint32_t segments_of(VrsSpacing spacing, float level) {
    if (spacing == VRS_FRACTIONAL_EVEN)
        return 2 * (uint32_t)ceilf(fminf(fmaxf(level, 2), 64) / 2);
    if (spacing == VRS_FRACTIONAL_ODD)
        return 2 * (uint32_t)ceilf((fminf(fmaxf(level, 1), 63) - 1) / 2) + 1;
    return (uint32_t)ceilf(fminf(fmaxf(level, 1), 64));
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The points where u (side 0) or v (1) is 0, where u (2) or v (3) is 1, or where w (4) is 0. */
static uint32_t points_on(uint32_t side, float *along) {
    uint32_t count = 0;
    for (uint32_t n = 0; n < out.point_count; n++) {
        const float *point = out.points[n];
        if (side == 4 ? point[0] + point[1] == 1 : point[side % 2] == (side < 2 ? 0.0f : 1.0f))
            along[count++] = point[1 - side % 2];
    }
    qsort(along, count, sizeof *along, by_value);
    return count;
}

/* All segments are equal but for two shorter ones, and the edge is symmetric. */
static void expect_edge(uint32_t side, VrsSpacing spacing, float level) {
    static float along[VRS_MAX_TESSELLATED_POINTS];
    const uint32_t segments = segments_of(spacing, level);
    EXPECT(points_on(side, along) == segments + 1 && along[0] == 0);
    float longest = 0;
    for (uint32_t n = 0; n < segments; n++) {
        EXPECT(along[n] == 1 - along[segments - n]);
        longest = fmaxf(longest, along[n + 1] - along[n]);
    }
    uint32_t shorter = 0;
    for (uint32_t n = 0; n < segments; n++)
        shorter += along[n + 1] - along[n] < longest - 0x1p-10f;
    EXPECT(shorter == 0 || (shorter == 2 && spacing != VRS_EQUAL));
}

/* No triangle is turned over and their areas add up to the domain's, so they cover it once. */
static void expect_cover(const VrsTessellator *tessellator) {
    const double sign = tessellator->modes.clockwise != tessellator->lower_left ? 1 : -1;
    double sum = 0;
    for (const uint16_t *at = out.corners; at < out.corners + 3 * out.primitive_count; at += 3) {
        const float *a = out.points[at[0]], *b = out.points[at[1]], *c = out.points[at[2]];
        const double area = sign * ((double)(b[0] - a[0]) * (c[1] - a[1]) - (double)(c[0] - a[0]) * (b[1] - a[1])) / 2;
        EXPECT(area > -0x1p-18 && at[0] != at[1] && at[1] != at[2] && at[2] != at[0]);
        sum += area;
    }
    EXPECT(fabs(sum - (tessellator->modes.domain == VRS_QUADS ? 1 : 0.5)) < 1e-9);
}

START_TEST(patches_are_divided_as_their_levels_say) {
    const VrsDomain domain = domains[_i / SPACINGS];
    const VrsSpacing spacing = spacings[_i % SPACINGS];
    unsigned seed = (unsigned)_i;
    for (int round = 0; round < ROUNDS; round++) {
        const int bits = rand_r(&seed);
        const VrsTessellator tessellator = {
            {.domain = domain, .spacing = spacing, .clockwise = bits & 1},
            bits & 2,
            {bits & 4, bits & 8, bits & 16, (uint8_t)(round % 3), (VrsShortSegments)(bits / 32 % 3)}};
        VrsLevels levels;
        for (int n = 0; n < 4; n++) {
            levels.outer[n] = random_level(&seed, round);
            levels.inner[n % 2] = random_level(&seed, round) - 1;
        }
        vrs_tessellate(&tessellator, &levels, &out);
        EXPECT(out.primitive_count == vrs_count_tessellated(&tessellator, &levels));
        if (domain == VRS_ISOLINES) {
            expect_edge(1, spacing, levels.outer[1]);
            EXPECT(out.primitive_count ==
                   segments_of(VRS_EQUAL, levels.outer[0]) * segments_of(spacing, levels.outer[1]));
            continue;
        }
        /* Otherwise inner points may lie on the edges too. */
        const bool has_clear_edges = spacing != VRS_FRACTIONAL_ODD || fminf(levels.inner[0], levels.inner[1]) > 1.001f;
        for (uint32_t side = 0; has_clear_edges && side < (domain == VRS_QUADS ? 4 : 3); side++)
            expect_edge(domain == VRS_TRIANGLES && side == 2 ? 4 : side, spacing, levels.outer[side]);
        expect_cover(&tessellator);
    }
}

/* The inner triangle's corners lie where the perpendiculars through the nearest points of the outer edges meet. */
START_TEST(an_inner_triangle_is_concentric) {
    vrs_tessellate(&(VrsTessellator){{.domain = VRS_TRIANGLES, .spacing = VRS_EQUAL, .points = true}},
                   &(VrsLevels){{1, 1, 1}, {3}}, &out);
    ck_assert_uint_eq(out.primitive_count, 6);
    uint32_t inner = 0;
    for (uint32_t n = 0; n < out.point_count; n++) {
        const float u = out.points[n][0], v = out.points[n][1], w = 1 - u - v;
        inner += fabsf(fmaxf(u, fmaxf(v, w)) - 5.0f / 9) < 1e-4f && fabsf(fminf(u, fminf(v, w)) - 2.0f / 9) < 1e-4f;
    }
    ck_assert_uint_eq(inner, 3);
}

START_TEST(only_an_outer_level_of_the_domain_discards_a_patch) {
    for (uint32_t domain = 0; domain < DOMAINS; domain++)
        for (uint32_t side = 0; side < 4; side++) {
            const VrsTessellator tessellator = {{.domain = domains[domain], .spacing = VRS_EQUAL}};
            VrsLevels levels = {{1, 1, 1, 1}, {NAN, -1}};
            levels.outer[side] = side % 2 ? NAN : 0;
            const uint32_t sides[] = {3, 4, 2}, undivided[] = {1, 2, 1};
            ck_assert_uint_eq(vrs_count_tessellated(&tessellator, &levels),
                              side < sides[domain] ? 0 : undivided[domain]);
        }
}

void add_tessellator_tests(TCase *tests) {
    tcase_add_loop_test(tests, patches_are_divided_as_their_levels_say, 0, DOMAINS * SPACINGS);
    tcase_add_test(tests, an_inner_triangle_is_concentric);
    tcase_add_test(tests, only_an_outer_level_of_the_domain_discards_a_patch);
}
