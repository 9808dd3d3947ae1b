/* The bounds of interpolation, depth and fragments that may be discarded, against the specification's formulas. */
#include "bounded.h"
#include "suites.h"

#include <math.h>
#include <string.h>

/* "Basic Polygon Rasterization" for a triangle whose framebuffer coordinates were rounded up or down. */
typedef struct Snapped {
    double x[3], y[3], area;
} Snapped;

static Snapped snap(const Canvas *canvas, const Vertex vertices[3], uint32_t bits, uint32_t upwards) {
    const VkViewport *viewport = canvas->state.pre_raster.viewports;
    Snapped snapped;
    for (int n = 0; n < 6; n++) {
        const float *clip = vertices[n % 3].position;
        const double exact = ((double)clip[n / 3] / clip[3] + 1) * (n < 3 ? viewport->width : viewport->height) / 2;
        (n < 3 ? snapped.x : snapped.y)[n % 3] = ldexp(floor(ldexp(exact, (int)bits)) + (upwards >> n & 1), -(int)bits);
    }
    const double *x = snapped.x, *y = snapped.y;
    snapped.area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    return snapped;
}

/* Returns whether the point is covered. */
static bool weigh(const Snapped *triangle, double x, double y, double weights[3]) {
    for (int n = 0; n < 3; n++) {
        const int a = (n + 1) % 3, b = (n + 2) % 3;
        weights[n] = ((triangle->x[a] - x) * (triangle->y[b] - y) - (triangle->x[b] - x) * (triangle->y[a] - y)) /
                     triangle->area;
    }
    return weights[0] > 0 && weights[1] > 0 && weights[2] > 0;
}

static void random_triangle(uint64_t *seed, float size, Vertex vertices[3]) {
    for (int n = 0; n < 3; n++) {
        const float w = test_random_between(seed, 1, 8);
        vertices[n] = (Vertex){{0, 0, test_random_between(seed, 0.3f, 0.7f) * w, w}};
        for (int axis = 0; axis < 2; axis++)
            vertices[n].position[axis] = (size * (n == axis + 1) + test_random_between(seed, -size, 0) / 2) * w;
        vertices[n].color[0] = test_random_between(seed, -1, 1);
    }
}

START_TEST(inputs_and_depth_allow_for_any_snapping) {
    const uint32_t bits = _i % 2 ? 4 : 8;
    const float size = _i / 2 ? 0.2f : 1;
    Canvas *canvas = canvas_open((CanvasInfo){32, 32});
    canvas->fragment = FRAGMENT_VARYINGS;
    canvas_test_depth(canvas, VK_COMPARE_OP_LESS);
    canvas_ask_for_bounds(canvas);
    canvas->bounds->request.subpixel_bits = bits;
    uint64_t seed = (uint64_t)_i;
    double used[3] = {0}, allowed[3] = {0};
    for (int round = 0; round < 8; round++) {
        Vertex vertices[3];
        random_triangle(&seed, size, vertices);
        canvas_render(canvas, vertices, 3);
        EACH_SPOT (canvas, at) {
            const Bounds bounds[3] = {bounds_at(canvas, 0, at, 0), bounds_at(canvas, 0, at, 1),
                                      bounds_at(canvas, BOUNDED_DEPTH, at, 0)};
            double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY}, weights[3];
            for (uint32_t upwards = 0; upwards < 64 && depth_at(canvas, at) < 1; upwards++) {
                const Snapped triangle = snap(canvas, vertices, bits, upwards);
                if (!weigh(&triangle, at.x + 0.5, at.y + 0.5, weights))
                    continue;
                double values[3] = {0}, inverse_w = 0;
                for (int n = 0; n < 3; n++) {
                    const double w = vertices[n].position[3];
                    inverse_w += weights[n] / w;
                    values[0] += weights[n] * vertices[n].color[0] / w;
                    values[1] += weights[n] * vertices[n].color[0];
                    values[2] += weights[n] * vertices[n].position[2] / w;
                }
                values[0] /= inverse_w;
                for (int n = 0; n < 3; n++) {
                    expect_inside(at, (const char *[]){"perspective", "linear", "depth"}[n], values[n], bounds[n]);
                    low[n] = fmin(low[n], values[n]);
                    high[n] = fmax(high[n], values[n]);
                }
            }
            for (int n = 0; n < 3 && low[n] <= high[n]; n++) {
                used[n] += high[n] - low[n];
                allowed[n] += bounds[n].high - bounds[n].low;
            }
        }
    }
    /* A vertex has two places one step apart, and the bounds allow for a step and a half to each side. */
    for (int n = 0; n < 3; n++)
        ck_assert_msg(used[n] > 0 && allowed[n] < 4 * used[n], "%g is allowed, and %g used", allowed[n], used[n]);
    canvas_close(canvas);
}

START_TEST(a_centroid_lies_anywhere_in_a_multisampled_fragment) {
    const Vertex ramp[] = {{{-1, -1, 0, 1}, {0}}, {{3, -1, 0, 1}, {32}}, {{-1, 3, 0, 1}, {0}}};
    Canvas *canvas = canvas_open((CanvasInfo){16, 16, _i ? 4 : 1});
    canvas->fragment = FRAGMENT_CENTROID;
    canvas_ask_for_bounds(canvas);
    canvas_render(canvas, ramp, 3);
    EACH_SPOT (canvas, at) {
        const Bounds bounds = bounds_at(canvas, 0, at, 0);
        expect_inside(at, "red", at.x + (_i ? 0 : 0.5), bounds);
        expect_inside(at, "red", at.x + (_i ? 1 : 0.5), bounds);
        expect_narrow(at, "red", bounds, _i + 0.02);
    }
    canvas_close(canvas);
}

START_TEST(depth_bias_allows_for_both_slopes_and_any_step) {
    const VkFormat format = (VkFormat[]){VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D32_SFLOAT}[_i];
    const double steps[][2] = {{0x1p-16, 0x1p-15}, {0x1p-24, 0x1p-23}, {0x1p-24, 0x1p-24}}, slope = 1 / 256.0;
    const Vertex tilted[] = {{{-1, -1, 0.5f, 1}}, {{3, -1, 0.625f, 1}}, {{-1, 3, 0.625f, 1}}};
    Canvas *canvas = canvas_open((CanvasInfo){16, 16, .depth = format});
    VrsRasterizationState *state = &canvas->state.pre_raster.rasterization;
    state->depth_bias = true;
    state->depth_bias_slope = 2;
    state->depth_bias_constant = 500;
    canvas->fragment = NO_SHADER;
    canvas_test_depth(canvas, VK_COMPARE_OP_LESS);
    canvas_ask_for_bounds(canvas);
    canvas_render(canvas, tilted, 3);
    EACH_SPOT (canvas, at) {
        const Bounds bounds = bounds_at(canvas, BOUNDED_DEPTH, at, 0);
        const double depth = 0.5 + slope * (at.x + at.y + 1);
        const double least = depth + 2 * slope + 500 * steps[_i][0];
        const double most = depth + 2 * hypot(slope, slope) + 500 * steps[_i][1];
        expect_inside(at, "the least depth", least, bounds);
        expect_inside(at, "the most depth", most, bounds);
        expect_narrow(at, "the depth", bounds, 1.1 * (most - least));
    }
    canvas_close(canvas);
}

static void draw_layer(Canvas *canvas, Vertex corners[3], Shader fragment, float red, float green, float depth) {
    for (int n = 0; n < 3; n++)
        corners[n] = (Vertex){{n == 1 ? 3 : -1, n == 2 ? 3 : -1, depth, 1}, {red, green, 0, 1}};
    canvas->fragment = fragment;
    canvas_draw(canvas, corners, 3);
}

/* FRAGMENT_DISCARDS does so below a green of 0.4. A layer with red 1 that may be discarded comes first, at depth 0.5,
 * and then one with red 2. */
START_TEST(what_may_be_discarded_shows_or_lets_the_next_layer_show) {
    static const struct {
        float green, depth;
        VkCompareOp compare;
        double reds[2], depths[2];
    } cases[] = {
        {0.4f, 0.75f, VK_COMPARE_OP_LESS, {0, 2}, {0.5, 1}},
        {0.4f, 0.25f, VK_COMPARE_OP_LESS, {2, 2}, {0.25, 0.25}},
        {0.401f, 0.75f, VK_COMPARE_OP_LESS, {1, 1}, {0.5, 0.5}},
        {0.399f, 0.75f, VK_COMPARE_OP_LESS, {2, 2}, {0.75, 0.75}},
        {0.4f, 0.5f, VK_COMPARE_OP_EQUAL, {0, 2}, {0.5, 1}},
        {0.4f, 0.25f, VK_COMPARE_OP_EQUAL, {0, 1}, {0.5, 1}},
        {0.4f, 0.75f, VK_COMPARE_OP_GREATER, {0, 2}, {0.5, 1}},
    };
    Canvas *canvas = canvas_open((CanvasInfo){16, 16});
    Vertex corners[2][3];
    canvas_ask_for_bounds(canvas);
    canvas_begin(canvas);
    canvas_test_depth(canvas, VK_COMPARE_OP_LESS);
    draw_layer(canvas, corners[0], FRAGMENT_DISCARDS, 1, cases[_i].green, 0.5f);
    canvas_test_depth(canvas, cases[_i].compare);
    draw_layer(canvas, corners[1], FRAGMENT_FLAT, 2, 0, cases[_i].depth);
    canvas_end(canvas);
    EACH_SPOT (canvas, at) {
        const Bounds red = bounds_at(canvas, 0, at, 0), depth = bounds_at(canvas, BOUNDED_DEPTH, at, 0);
        for (int n = 0; n < 2; n++) {
            expect_near(at, "an end of red", n ? red.high : red.low, cases[_i].reds[n], 1e-4);
            expect_near(at, "an end of depth", n ? depth.high : depth.low, cases[_i].depths[n], 1e-4);
        }
    }
    canvas_close(canvas);
}

START_TEST(what_may_be_discarded_may_have_changed_the_stencil) {
    Canvas *canvas = canvas_open((CanvasInfo){16, 16});
    VrsDepthStencilState *state = &canvas->state.fragment.depth_stencil;
    Vertex corners[2][3];
    canvas_ask_for_bounds(canvas);
    canvas_begin(canvas);
    state->stencil_test = true;
    state->front = (VkStencilOpState){0, VK_STENCIL_OP_REPLACE, 0, VK_COMPARE_OP_ALWAYS, 255, 255, 3};
    draw_layer(canvas, corners[0], FRAGMENT_DISCARDS, 1, 0.4f, 0.5f);
    state->front = (VkStencilOpState){0, 0, 0, VK_COMPARE_OP_EQUAL, 255, 255, _i ? 3 : 4};
    draw_layer(canvas, corners[1], FRAGMENT_FLAT, 2, 0, 0.5f);
    canvas_end(canvas);
    EACH_SPOT (canvas, at) {
        const Bounds stencil = bounds_at(canvas, BOUNDED_STENCIL, at, 0);
        expect_near(at, "the lowest stencil", stencil.low, 0, 0);
        expect_near(at, "the highest stencil", stencil.high, 3, 0);
        expect_near(at, "the most red", bounds_at(canvas, 0, at, 0).high, _i ? 2 : 1, 1e-4);
    }
    canvas_close(canvas);
}

START_TEST(depths_that_count_as_equal_may_each_stay) {
    const float depths[] = {0.5f, 0.5f - 2 / 65535.0f, 0.5f + 2 / 65535.0f};
    Canvas *canvas = canvas_open((CanvasInfo){16, 16, .depth = VK_FORMAT_D16_UNORM});
    Vertex corners[3][3];
    canvas_ask_for_bounds(canvas);
    canvas->bounds->choices.nearly_equal_depths = true;
    canvas_test_depth(canvas, VK_COMPARE_OP_LESS_OR_EQUAL);
    canvas_begin(canvas);
    for (int n = 0; n < 3; n++)
        draw_layer(canvas, corners[n], FRAGMENT_FLAT, 0, 0, depths[n]);
    canvas_end(canvas);
    EACH_SPOT (canvas, at) {
        expect_inside(at, "the nearest depth", depths[1], bounds_at(canvas, BOUNDED_DEPTH, at, 0));
        expect_narrow(at, "the depth", bounds_at(canvas, BOUNDED_DEPTH, at, 0), 8 / 65535.0);
    }
    canvas_close(canvas);
}

START_TEST(alpha_to_coverage_is_certain_only_at_0_and_1) {
    const float alpha = 0.5f * (float)_i;
    Canvas *canvas = canvas_open((CanvasInfo){16, 16, 4});
    canvas->state.output.multisample.alpha_to_coverage = true;
    canvas_ask_for_bounds(canvas);
    canvas_fill(canvas, (float[]){1, 0, 0, alpha}, 0);
    EACH_SPOT (canvas, at) {
        expect_near(at, "the least red", bounds_at(canvas, 0, at, 0).low, alpha == 1, 0);
        expect_near(at, "the most red", bounds_at(canvas, 0, at, 0).high, alpha != 0, 0);
    }
    canvas_close(canvas);
}

void add_geometry_bounds_tests(TCase *tests) {
    tcase_add_loop_test(tests, inputs_and_depth_allow_for_any_snapping, 0, 4);
    tcase_add_loop_test(tests, a_centroid_lies_anywhere_in_a_multisampled_fragment, 0, 2);
    tcase_add_loop_test(tests, depth_bias_allows_for_both_slopes_and_any_step, 0, 3);
    tcase_add_loop_test(tests, what_may_be_discarded_shows_or_lets_the_next_layer_show, 0, 7);
    tcase_add_loop_test(tests, what_may_be_discarded_may_have_changed_the_stencil, 0, 2);
    tcase_add_test(tests, depths_that_count_as_equal_may_each_stay);
    tcase_add_loop_test(tests, alpha_to_coverage_is_certain_only_at_0_and_1, 0, 3);
}
