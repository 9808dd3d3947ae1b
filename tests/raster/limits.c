/* Passes that outgrow the rasterizer's budgets, and vertices and targets at the ends of their ranges. */
#include "model.h"
#include "suites.h"

#include <float.h>
#include <math.h>

/* Each triangle lies deeper than all before it and must be deeper to pass, so one that comes out of turn is lost. */
static void expect_order(Canvas *canvas, Soup *soup, uint32_t copies, bool instanced) {
    for (uint32_t n = 0; n < SOUP_VERTICES; n++) {
        const uint32_t tag = n / 3 + 1;
        soup->vertices[n] =
            vertex_at(canvas, soup->triangles[n / 3].corners[n % 3], (float)tag * 0x1p-20f, 1, (float)tag);
    }
    canvas->vertex = VERTEX_STACKED;
    canvas->pass.depth.clear_value.depthStencil.depth = 0;
    canvas_test_depth(canvas, VK_COMPARE_OP_GREATER);
    canvas_add_colors(canvas);
    canvas_begin(canvas);
    if (instanced) {
        canvas->draw.instance_count = copies;
        canvas_draw(canvas, soup->vertices, SOUP_VERTICES);
    }
    for (uint32_t half = 0; !instanced && half < 2 * copies; half++) {
        canvas->draw.first_instance = half / 2;
        canvas_draw(canvas, soup->vertices + half % 2 * SOUP_VERTICES / 2, SOUP_VERTICES / 2);
    }
    canvas_end(canvas);
    EACH_SPOT (canvas, at)
        expect_near(at, "the sum", color_at(canvas, at, 0),
                    (double)copies * sum_of_tags(soup, fragment_center(at, PIXEL)), 0);
}

static Triangle small_triangle(const Canvas *canvas, uint64_t *seed) {
    const Point p = random_point(canvas, seed);
    return (Triangle){{p, {p.x + 2 * SUBPIXELS, p.y}, {p.x, p.y + 2 * SUBPIXELS}}};
}

/* 480,000 triangles are more than one round of team.c holds, and 20,000 draws more than its queue. */
START_TEST(order_holds_from_round_to_round) {
    enum { COPIES = 10000 };
    Canvas *canvas = canvas_open((CanvasInfo){.threads = _i % 2 ? 3 : 1});
    uint64_t seed = (uint64_t)_i;
    Soup soup;
    for (uint32_t n = 0; n < SOUP_TRIANGLES; n++)
        soup.triangles[n] = small_triangle(canvas, &seed);
    expect_order(canvas, &soup, COPIES, _i / 2);
    canvas_close(canvas);
}

/* Slivers whose boxes reach 25 tiles use up a chunk's entries (bins.c) before it ends. */
START_TEST(order_holds_through_the_overflow_bin) {
    enum { SIDE = 4 * VRS_TILE_SIZE + 8, FAR = SIDE * SUBPIXELS };
    Canvas *canvas = canvas_open((CanvasInfo){SIDE, SIDE, .threads = _i ? 3 : 1});
    uint64_t seed = (uint64_t)_i;
    Soup soup;
    for (uint32_t n = 0; n < SOUP_TRIANGLES; n++)
        soup.triangles[n] =
            n % 8 ? (Triangle){{{0, 20 * n}, {FAR, FAR}, {FAR - 10 * n, FAR}}} : small_triangle(canvas, &seed);
    expect_order(canvas, &soup, 200, true);
    canvas->state.output.blend.attachments[0].blendEnable = false; /* for the visibility path */
    canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    EACH_SPOT (canvas, at)
        expect_near(at, "the tag", color_at(canvas, at, 0), last_tag(&soup, fragment_center(at, PIXEL)), 0);
    canvas_close(canvas);
}

/* What a triangle with such a vertex covers is undefined, so those write a tag of zero. */
START_TEST(wild_vertices_leave_the_other_triangles_alone) {
    static const float wild[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e20f, -1e9f, FLT_TRUE_MIN, 0};
    Canvas *canvas = canvas_open((CanvasInfo){.samples = 1u << _i});
    canvas_add_colors(canvas);
    Soup soup;
    random_soup(&soup, canvas, (uint64_t)_i);
    uint64_t seed = (uint64_t)_i;
    Vertex vertices[2 * SOUP_VERTICES];
    for (uint32_t n = 0; n < SOUP_VERTICES; n++) {
        Vertex *good = &vertices[n + n / 3 * 3], *bad = good + 3;
        *bad = *good = soup.vertices[n];
        bad->color[0] = 0;
        for (uint32_t changes = test_random(&seed) % 3; changes > 0; changes--) {
            const uint32_t bits = test_random(&seed);
            bad->position[bits % 4] = wild[bits / 4 % VRS_COUNT(wild)];
        }
    }
    canvas_render(canvas, vertices, VRS_COUNT(vertices));
    EACH_SPOT (canvas, at)
        expect_near(at, "the sum", color_at(canvas, at, 0), sum_of_tags(&soup, sample_point(canvas, at, PIXEL)), 0);
    canvas_close(canvas);
}

START_TEST(triangles_without_area_cover_nothing) {
    Canvas *canvas = canvas_open((CanvasInfo){16, 16, 1u << _i});
    const Point a = sample_point(canvas, (Spot){2, 2}, PIXEL), b = sample_point(canvas, (Spot){8, 2}, PIXEL);
    const Point c = sample_point(canvas, (Spot){8, 8}, PIXEL), d = sample_point(canvas, (Spot){12, 12}, PIXEL);
    const Point corners[] = {a, a, a, a, b, a, b, c, c, a, c, d, d, c, a};
    Vertex vertices[VRS_COUNT(corners)];
    for (size_t n = 0; n < VRS_COUNT(corners); n++)
        vertices[n] = vertex_at(canvas, corners[n], 0, 1, 1);
    canvas_render(canvas, vertices, VRS_COUNT(vertices));
    EACH_SPOT (canvas, at)
        expect_near(at, "the tag", color_at(canvas, at, 0), 0, 0);
    canvas_close(canvas);
}

START_TEST(the_smallest_and_longest_targets_are_drawn_exactly) {
    static const VkExtent2D sizes[] = {{1, 1}, {3, 65}, {VRS_MAX_FRAMEBUFFER_SIZE, 3}, {3, VRS_MAX_FRAMEBUFFER_SIZE}};
    Canvas *canvas = canvas_open((CanvasInfo){sizes[_i].width, sizes[_i].height, .threads = 2});
    canvas->state.pre_raster.rate.size = (VkExtent2D){4, 4};
    canvas_add_colors(canvas);
    canvas_fill(canvas, (float[4]){1}, 0);
    EACH_SPOT (canvas, at)
        expect_near(at, "the count", color_at(canvas, at, 0), 1, 0);
    Soup soup;
    random_soup(&soup, canvas, (uint64_t)_i);
    canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    EACH_SPOT (canvas, at)
        expect_near(at, "the sum", color_at(canvas, at, 0), sum_of_tags(&soup, fragment_center(at, PIXEL)), 0);
    canvas_close(canvas);
}

void add_limit_tests(TCase *tests) {
    tcase_add_loop_test(tests, order_holds_from_round_to_round, 0, 4);
    tcase_add_loop_test(tests, order_holds_through_the_overflow_bin, 0, 2);
    tcase_add_loop_test(tests, wild_vertices_leave_the_other_triangles_alone, 0, 3);
    tcase_add_loop_test(tests, triangles_without_area_cover_nothing, 0, SAMPLE_COUNTS);
    tcase_add_loop_test(tests, the_smallest_and_longest_targets_are_drawn_exactly, 0, 4);
}
