/* What a shading rate changes, and what it must leave alone. */
#include "model.h"
#include "suites.h"

/* The reference profile has a rate for as many samples as fill a sample mask. */
static uint32_t most_samples(VkExtent2D size) {
    return VRS_MIN(32 / (size.width * size.height), 16);
}

/* For a spot that FRAGMENT_RATE has written. */
static void expect_fragment(const Canvas *canvas, Spot at, VkExtent2D size) {
    const Point center = fragment_center(at, size);
    expect_near(at, "the rate", color_at(canvas, at, 1), rate_code(size), 0);
    expect_near(at, "FragCoord.x", color_at(canvas, at, 2) * SUBPIXELS, (double)center.x, 0);
    expect_near(at, "FragCoord.y", color_at(canvas, at, 3) * SUBPIXELS, (double)center.y, 0);
}

START_TEST(coverage_and_depth_do_not_change_with_the_rate) {
    const VkExtent2D size = fragment_size((uint32_t)_i / 2);
    Canvas *canvases[2];
    Soup soup;
    for (int n = 0; n < 2; n++) {
        Canvas *canvas = canvases[n] = canvas_open((CanvasInfo){.samples = _i % 2 ? most_samples(size) : 1});
        canvas->state.pre_raster.rate.size = n ? size : PIXEL;
        canvas->state.pre_raster.scissors[0] = (VkRect2D){{1, 3}, {CANVAS_WIDTH - 2, CANVAS_HEIGHT - 6}};
        canvas->fragment = FRAGMENT_RATE;
        canvas_test_depth(canvas, VK_COMPARE_OP_LESS);
        random_soup(&soup, canvas, (uint64_t)_i);
        canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    }
    EACH_SPOT (canvases[0], at) {
        expect_near(at, "the tag", color_at(canvases[1], at, 0), color_at(canvases[0], at, 0), 0);
        expect_near(at, "depth", depth_at(canvases[1], at), depth_at(canvases[0], at), 0);
        if (color_at(canvases[1], at, 0) != 0)
            expect_fragment(canvases[1], at, size);
    }
    canvas_close(canvases[0]);
    canvas_close(canvases[1]);
}

START_TEST(a_covered_fragment_is_one_invocation) {
    enum { PIXELS = CANVAS_WIDTH * CANVAS_HEIGHT, SAMPLES = 2 };
    const VkExtent2D size = fragment_size((uint32_t)_i);
    Canvas *canvas = canvas_open((CanvasInfo){.samples = SAMPLES});
    VrsCounters counters = {0};
    VrsPassStatistics statistics = {0};
    canvas->draw.counters = &counters;
    canvas->pass.controls.statistics = &statistics;
    canvas->state.pre_raster.rate.size = size;
    canvas_fill(canvas, (float[4]){1}, 0);
    const VrsRateCount count = statistics.sizes[_i / 3][_i % 3];
    ck_assert_uint_eq(counters.fragment_invocations, PIXELS / (size.width * size.height));
    ck_assert_uint_eq(counters.samples_passed, PIXELS * SAMPLES);
    ck_assert_uint_eq(count.invocations, counters.fragment_invocations);
    ck_assert_uint_eq(count.pixels, PIXELS);
    canvas_close(canvas);
}

static uint32_t coverage_mask(const Canvas *canvas, const Triangle *triangle, Spot at, VkExtent2D size) {
    const uint32_t samples = canvas->info.samples, pixels = size.width * size.height;
    uint32_t mask = 0;
    for (uint32_t pixel = 0; pixel < pixels; pixel++)
        for (uint32_t sample = 0; sample < samples; sample++) {
            const Spot other = {at.x - at.x % size.width + pixel % size.width,
                                at.y - at.y % size.height + pixel / size.width, sample};
            if (triangle_covers(triangle, sample_point(canvas, other, PIXEL)))
                mask |= 1u << (sample + samples * (pixels - 1 - pixel));
        }
    return mask;
}

START_TEST(the_sample_mask_has_the_last_pixel_lowest) {
    const VkExtent2D size = fragment_size((uint32_t)_i);
    Canvas *canvas = canvas_open((CanvasInfo){40, 36, most_samples(size)});
    canvas->state.pre_raster.rate.size = size;
    canvas->fragment = FRAGMENT_MASK;
    Soup soup;
    random_soup(&soup, canvas, (uint64_t)_i);
    canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    EACH_SPOT (canvas, at) {
        const uint32_t tag = last_tag(&soup, sample_point(canvas, at, PIXEL));
        expect_near(at, "the mask", color_at(canvas, at, 1) + 65536.0 * color_at(canvas, at, 2),
                    tag ? coverage_mask(canvas, &soup.triangles[tag - 1], at, size) : 0, 0);
    }
    canvas_close(canvas);
}

START_TEST(inputs_are_taken_at_the_fragments_centre) {
    const VkExtent2D size = fragment_size((uint32_t)_i / 2);
    /* The second reaches through the far plane, so its weights are found another way. */
    const Triangle triangle = {{{-900, 700}, {31000, 4100}, {5300, 24000}}, {0.5f, 0.5f, _i % 2 ? 1.5f : 0.5f}};
    const float values[3] = {1, 2, 4}, over_w[3] = {1, 0.5f, 2}, inverse_w[3] = {1, 0.25f, 0.5f};
    Canvas *canvas = canvas_open((CanvasInfo){0});
    canvas->state.pre_raster.rate.size = size;
    canvas->fragment = FRAGMENT_VARYINGS;
    Vertex vertices[3];
    for (int n = 0; n < 3; n++)
        vertices[n] = vertex_at(canvas, triangle.corners[n], triangle.depths[n], 1 / inverse_w[n], values[n]);
    canvas_render(canvas, vertices, 3);
    EACH_SPOT (canvas, at) {
        const Point pixel = fragment_center(at, PIXEL), p = fragment_center(at, size);
        if (!triangle_covers(&triangle, pixel) || triangle_mix(&triangle, triangle.depths, pixel) > 0.999)
            continue;
        const double linear = triangle_mix(&triangle, values, p);
        const double expected[4] = {
            triangle_mix(&triangle, over_w, p) / triangle_mix(&triangle, inverse_w, p), linear,
            triangle_mix(&triangle, values, (Point){p.x + size.width * SUBPIXELS, p.y}) - linear,
            triangle_mix(&triangle, values, (Point){p.x, p.y + size.height * SUBPIXELS}) - linear};
        for (int n = 0; n < 4; n++)
            expect_near(at, "an input", color_at(canvas, at, n), expected[n], 1e-5);
    }
    canvas_close(canvas);
}

enum { TEXEL_WIDTH = 8, TEXEL_HEIGHT = 16, LAYERS = 2, VIEWPORT_SHIFT = 5 };

static VkExtent2D texel_rate(Spot at) {
    return fragment_size((at.x / TEXEL_WIDTH + at.y / TEXEL_HEIGHT * 4 + at.layer) % FRAGMENT_SIZES);
}

static void attach_rates(Canvas *canvas) {
    const VkExtent2D size = {CANVAS_WIDTH / TEXEL_WIDTH + 1, CANVAS_HEIGHT / TEXEL_HEIGHT + 1};
    canvas->pass.rate_attachment = canvas_surface(canvas, VK_FORMAT_R8_UINT, size, 1);
    canvas->pass.rate_texel_size = (VkExtent2D){TEXEL_WIDTH, TEXEL_HEIGHT};
    EACH_SPOT (canvas, at)
        *vrs_surface_texel(&canvas->pass.rate_attachment, at.x / TEXEL_WIDTH, at.y / TEXEL_HEIGHT, at.layer, 0) =
            (uint8_t)rate_code(texel_rate(at));
}

/* Triangle n has size n % 9, layer n % 2 and viewport n / 2 % 2. Its other vertices say otherwise. */
static void route(Soup *soup, uint32_t provoking) {
    for (uint32_t i = 0; i < SOUP_VERTICES; i++) {
        Vertex *vertex = &soup->vertices[i];
        const uint32_t n = i / 3 + (i % 3 != provoking) * 3;
        vertex->color[1] = (float)(vertex->rate = rate_code(fragment_size(n % FRAGMENT_SIZES)));
        vertex->color[2] = (float)(vertex->layer = (int32_t)(n % LAYERS));
        vertex->color[3] = (float)(vertex->viewport = (int32_t)(n / 2 % 2));
    }
}

static uint32_t last_routed_tag(const Soup *soup, Spot at) {
    for (uint32_t n = SOUP_TRIANGLES; n-- > 0;) {
        Point p = fragment_center(at, PIXEL);
        p.x -= n / 2 % 2 * VIEWPORT_SHIFT * SUBPIXELS;
        if (n % LAYERS == at.layer && p.x > 0 && triangle_covers(&soup->triangles[n], p))
            return n + 1;
    }
    return 0;
}

START_TEST(the_provoking_vertex_gives_rate_layer_and_viewport) {
    Canvas *canvas = canvas_open((CanvasInfo){.layers = LAYERS});
    VrsDrawState *state = &canvas->state;
    state->pre_raster.rasterization.provoking_vertex_last = _i % 2;
    canvas->vertex = _i / 2 ? VERTEX_PLAIN : VERTEX_ROUTED;
    canvas->geometry = _i / 2 ? GEOMETRY_ROUTED : NO_SHADER;
    canvas->fragment = FRAGMENT_RATE;
    state->pre_raster.rate.combiners[0] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR;
    state->pre_raster.rate.combiners[1] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MIN_KHR;
    state->pre_raster.viewport_count = 2;
    state->pre_raster.scissors[1] = state->pre_raster.scissors[0];
    state->pre_raster.viewports[1] = state->pre_raster.viewports[0];
    state->pre_raster.viewports[1].x = VIEWPORT_SHIFT;
    attach_rates(canvas);
    Soup soup;
    random_soup(&soup, canvas, (uint64_t)_i);
    route(&soup, _i % 2 * 2);
    canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    EACH_SPOT (canvas, at) {
        const uint32_t tag = last_routed_tag(&soup, at);
        expect_near(at, "the tag", color_at(canvas, at, 0), tag, 0);
        const VkExtent2D own = fragment_size((tag - 1) % FRAGMENT_SIZES), texel = texel_rate(at);
        if (tag)
            expect_fragment(canvas, at,
                            (VkExtent2D){VRS_MIN(own.width, texel.width), VRS_MIN(own.height, texel.height)});
    }
    canvas_close(canvas);
}

void add_rate_tests(TCase *tests) {
    tcase_add_loop_test(tests, coverage_and_depth_do_not_change_with_the_rate, 2, 2 * FRAGMENT_SIZES);
    tcase_add_loop_test(tests, a_covered_fragment_is_one_invocation, 0, FRAGMENT_SIZES);
    tcase_add_loop_test(tests, the_sample_mask_has_the_last_pixel_lowest, 0, FRAGMENT_SIZES);
    tcase_add_loop_test(tests, inputs_are_taken_at_the_fragments_centre, 0, 2 * FRAGMENT_SIZES);
    tcase_add_loop_test(tests, the_provoking_vertex_gives_rate_layer_and_viewport, 0, 4);
}
