/* Which samples a primitive covers. */
#include "model.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>

enum { MESH_CELLS = 24, MESH_SIDE = MESH_CELLS + 1, MESH_VERTICES = 6 * MESH_CELLS * MESH_CELLS };

/* A square grid from -1 to 1, whose points move too little to fold it, cut into triangles of either winding. */
static void random_mesh(Vertex mesh[MESH_VERTICES], uint64_t *seed) {
    Vertex points[MESH_SIDE * MESH_SIDE];
    for (uint32_t n = 0; n < VRS_COUNT(points); n++) {
        const uint32_t place[2] = {n % MESH_SIDE, n / MESH_SIDE};
        points[n] = (Vertex){{0, 0, 0.5f, test_random_between(seed, 0.5f, 3)}, {1}};
        for (int axis = 0; axis < 2; axis++)
            points[n].position[axis] =
                ((float)place[axis] + test_random_between(seed, -0.2f, 0.2f)) * 2 / MESH_CELLS - 1;
    }
    for (uint32_t cell = 0; cell < MESH_CELLS * MESH_CELLS; cell++) {
        const uint32_t around[4] = {0, 1, MESH_SIDE + 1, MESH_SIDE}, turn = test_random(seed) % 4;
        static const uint32_t corners[6] = {0, 1, 2, 0, 3, 2};
        for (uint32_t n = 0; n < 6; n++)
            mesh[6 * cell + n] = points[cell + cell / MESH_CELLS + around[(corners[n] + turn) % 4]];
    }
}

START_TEST(a_mesh_covers_each_sample_once) {
    static const struct {
        uint32_t side;
        float scale;
    } cases[] = {{4, 1.1f}, {16, 1.1f}, {72, 1.1f}, {72, 10}, {72, 400}, {72, 5000}, {72, 1e6f}};
    static Vertex mesh[MESH_VERTICES];
    uint64_t seed = (uint64_t)_i;
    for (size_t n = 0; n < 3 * VRS_COUNT(cases); n++) {
        const uint32_t side = cases[n / 3].side;
        Canvas *canvas = canvas_open((CanvasInfo){side, side, 1u << _i});
        random_mesh(mesh, &seed);
        /* A point of the mesh lies on the canvas, however large its triangles are. */
        const Vertex middle = mesh[6 * (MESH_CELLS + 1) * (MESH_CELLS / 2)];
        for (Vertex *vertex = mesh; vertex < mesh + MESH_VERTICES; vertex++)
            for (int axis = 0; axis < 2; axis++) {
                const float shift = cases[n / 3].scale > 2 ? middle.position[axis] : 0;
                vertex->position[axis] = (vertex->position[axis] - shift) * cases[n / 3].scale * vertex->position[3];
            }
        canvas_add_colors(canvas);
        canvas_render(canvas, mesh, MESH_VERTICES);
        EACH_SPOT (canvas, at)
            expect_near(at, "the count", color_at(canvas, at, 0), 1, 0);
        canvas_close(canvas);
    }
}

/* A floor that goes on behind the eye, seen by a rolled camera. At the distance w it shows at y = 2.5 / w - 2, so a
 * near plane at 1 cuts it at y = 0.5, and a closer one leaves that to the guard planes. */
START_TEST(a_clipped_mesh_covers_each_sample_once) {
    enum { SIDE = 64 };
    static Vertex mesh[MESH_VERTICES];
    uint64_t seed = (uint64_t)_i;
    Canvas *canvas = canvas_open((CanvasInfo){SIDE, SIDE, 1u << _i});
    canvas_add_colors(canvas);
    for (int round = 0; round < 12; round++) {
        const float near = round % 2 ? 1 : 1e-3f, extent = 10 * exp2f((float)round / 2);
        const float roll = test_random_between(&seed, 0, 7), sine = sinf(roll), cosine = cosf(roll);
        random_mesh(mesh, &seed);
        for (Vertex *vertex = mesh; vertex < mesh + MESH_VERTICES; vertex++) {
            const float x = vertex->position[0] * extent, w = vertex->position[1] * extent, y = 2.5f - 2 * w;
            *vertex = (Vertex){{x * cosine - y * sine, x * sine + y * cosine, w - near, w}, {1}};
        }
        canvas_render(canvas, mesh, MESH_VERTICES);
        EACH_SPOT (canvas, at) {
            const Point p = sample_point(canvas, at, PIXEL);
            const double y = ((double)p.y * cosine - (double)p.x * sine) * 2 / (SIDE * SUBPIXELS) - cosine + sine;
            const double inside = 2.5 / near - 2 - y;
            const bool sure = fabs(inside) > 1e-3;
            expect_near(at, "the count", color_at(canvas, at, 0), sure ? inside > 0 : 0.5, sure ? 0 : 0.5);
        }
    }
    canvas_close(canvas);
}

/* Opaque triangles take the visibility path, and blended ones the ordered path. */
static void hold_against_model(Canvas *canvas, uint64_t seed) {
    Soup soup;
    random_soup(&soup, canvas, seed);
    canvas_test_depth(canvas, VK_COMPARE_OP_ALWAYS);
    canvas->state.output.blend.attachments[0].blendEnable = false;
    canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    EACH_SPOT (canvas, at)
        expect_soup(canvas, &soup, at, sample_point(canvas, at, PIXEL));
    canvas_add_colors(canvas);
    canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    EACH_SPOT (canvas, at)
        expect_near(at, "the sum", color_at(canvas, at, 0), sum_of_tags(&soup, sample_point(canvas, at, PIXEL)), 0);
}

START_TEST(coverage_and_depth_follow_the_edge_functions) {
    Canvas *canvas = canvas_open((CanvasInfo){.samples = 1u << _i});
    for (uint64_t seed = 0; seed < 16u >> _i; seed++)
        hold_against_model(canvas, 100 * (uint64_t)_i + seed);
    canvas_close(canvas);
}

START_TEST(custom_locations_move_the_samples) {
    Canvas *canvas = canvas_open((CanvasInfo){.samples = 1u << _i});
    VrsMultisampleState *state = &canvas->state.output.multisample;
    uint64_t seed = (uint64_t)_i;
    state->custom_locations = true;
    state->grid = (VkExtent2D){2 - _i % 2, 2 - _i / 2 % 2};
    for (size_t n = 0; n < VRS_COUNT(state->locations); n++) {
        const uint32_t bits = test_random(&seed);
        state->locations[n] = (VkSampleLocationEXT){(float)(bits & 15) / 16, (float)(bits >> 28) / 16};
    }
    hold_against_model(canvas, seed);
    canvas_close(canvas);
}

/* Whether the square of this radius meets the triangle; for a negative radius, whether it lies within it. */
static bool meets_square(const Triangle *triangle, Point p, int64_t radius) {
    const Point *c = triangle->corners;
    const int64_t sign = edge_function(c[0], c[1], c[2]) > 0 ? 1 : -1;
    uint32_t sides_reached = 0;
    for (int n = 0; n < 3; n++) {
        const Point a = c[n], b = c[(n + 1) % 3];
        if (sign * edge_function(a, b, p) + radius * (labs(b.x - a.x) + labs(b.y - a.y)) <= 0)
            return false;
        sides_reached |=
            (a.x < p.x + radius) | (a.x > p.x - radius) << 1 | (a.y < p.y + radius) << 2 | (a.y > p.y - radius) << 3;
    }
    return sides_reached == 15;
}

START_TEST(conservative_modes_cover_whole_pixels) {
    static const int64_t radii[] = {-SUBPIXELS / 2, SUBPIXELS / 2, SUBPIXELS};
    Canvas *canvas = canvas_open((CanvasInfo){40, 36, 1 + _i % 2 * 3});
    const int64_t radius = radii[_i / 2];
    VrsRasterizationState *state = &canvas->state.pre_raster.rasterization;
    state->conservative = radius < 0 ? VK_CONSERVATIVE_RASTERIZATION_MODE_UNDERESTIMATE_EXT
                                     : VK_CONSERVATIVE_RASTERIZATION_MODE_OVERESTIMATE_EXT;
    state->extra_overestimation = radius == SUBPIXELS ? 0.5f : 0;
    Soup soup;
    random_soup(&soup, canvas, (uint64_t)_i);
    for (uint32_t n = 0; n < SOUP_TRIANGLES; n++) {
        const Triangle *triangle = &soup.triangles[n];
        if (!edge_function(triangle->corners[0], triangle->corners[1], triangle->corners[2]))
            continue;
        canvas_render(canvas, soup.vertices + 3 * n, 3);
        EACH_SPOT (canvas, at) {
            const bool must = meets_square(triangle, fragment_center(at, PIXEL), radius - 1);
            if (must == meets_square(triangle, fragment_center(at, PIXEL), radius + 1))
                expect_near(at, "the tag", color_at(canvas, at, 0), must ? n + 1 : 0, 0);
        }
    }
    canvas_close(canvas);
}

/* "Conservative Rasterization": a pixel includes its edges and corners. All three sides run through corners of pixels.
 */
START_TEST(a_pixel_that_touches_an_edge_is_partly_covered) {
    const VkConservativeRasterizationModeEXT mode = _i;
    Canvas *canvas = canvas_open((CanvasInfo){16, 16});
    canvas->state.pre_raster.rasterization.conservative = mode;
    canvas->fragment = FRAGMENT_FULLY_COVERED;
    const Point corners[] = {
        {2 * SUBPIXELS, 2 * SUBPIXELS}, {12 * SUBPIXELS, 2 * SUBPIXELS}, {2 * SUBPIXELS, 12 * SUBPIXELS}};
    Vertex vertices[3];
    for (int n = 0; n < 3; n++)
        vertices[n] = vertex_at(canvas, corners[n], 0, 1, 1);
    canvas_render(canvas, vertices, 3);
    EACH_SPOT (canvas, at) {
        const uint32_t least = VRS_MIN(at.x, at.y), sum = at.x + at.y;
        const bool touched = least >= 1 && VRS_MAX(at.x, at.y) <= 12 && sum <= 14, inside = least >= 3 && sum < 12;
        const int expected[] = {[VK_CONSERVATIVE_RASTERIZATION_MODE_DISABLED_EXT] = least >= 2 && sum < 13,
                                [VK_CONSERVATIVE_RASTERIZATION_MODE_OVERESTIMATE_EXT] = touched + inside,
                                [VK_CONSERVATIVE_RASTERIZATION_MODE_UNDERESTIMATE_EXT] = 2 * inside};
        expect_near(at, "red", color_at(canvas, at, 0), expected[mode], 0);
    }
    canvas_close(canvas);
}

START_TEST(sample_shading_follows_a_lone_sample_to_its_location) {
    Canvas *canvas = canvas_open((CanvasInfo){16, 16});
    VrsMultisampleState *state = &canvas->state.output.multisample;
    state->custom_locations = true;
    state->grid = PIXEL;
    state->locations[0] = (VkSampleLocationEXT){0.125f, 0.75f};
    state->sample_shading = _i;
    canvas->fragment = FRAGMENT_RATE;
    canvas_fill(canvas, (float[4]){1}, 0);
    EACH_SPOT (canvas, at) {
        expect_near(at, "FragCoord.x", color_at(canvas, at, 2), at.x + (_i ? 0.125 : 0.5), 0);
        expect_near(at, "FragCoord.y", color_at(canvas, at, 3), at.y + (_i ? 0.75 : 0.5), 0);
    }
    canvas_close(canvas);
}

START_TEST(a_point_is_a_square) {
    Canvas *canvas = canvas_open((CanvasInfo){.samples = 1 + _i * 3});
    canvas->state.vertex_input.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    canvas->vertex = VERTEX_ROUTED;
    canvas->fragment = FRAGMENT_POINT;
    uint64_t seed = (uint64_t)_i;
    for (int32_t size = 1; size < 100; size += 1 + size / 2) {
        const Point center = random_point(canvas, &seed);
        Vertex vertex = vertex_at(canvas, center, 0.5f, 2, 1);
        vertex.point_size = size;
        canvas_render(canvas, &vertex, 1);
        const int64_t side = size * SUBPIXELS, left = center.x - side / 2, top = center.y - side / 2;
        EACH_SPOT (canvas, at) {
            const Point p = sample_point(canvas, at, PIXEL), middle = fragment_center(at, PIXEL);
            const bool inside = p.x >= left && p.x < left + side && p.y >= top && p.y < top + side;
            expect_near(at, "the tag", color_at(canvas, at, 0), inside, 0);
            expect_near(at, "s", color_at(canvas, at, 1), inside * (double)(middle.x - left) / (double)side, 1e-5);
            expect_near(at, "t", color_at(canvas, at, 2), inside * (double)(middle.y - top) / (double)side, 1e-5);
        }
    }
    canvas_close(canvas);
}

START_TEST(a_line_is_a_rectangle) {
    Canvas *canvas = canvas_open((CanvasInfo){.samples = 1 + _i * 3});
    canvas->state.vertex_input.topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    canvas_test_depth(canvas, VK_COMPARE_OP_ALWAYS);
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 12; round++) {
        const Point a = random_point(canvas, &seed), b = random_point(canvas, &seed);
        const float width = canvas->state.pre_raster.rasterization.line_width =
            round < 4 ? 1 : (float)(round * round) / 6;
        canvas_render(canvas, (Vertex[]){vertex_at(canvas, a, 0, 1, 1), vertex_at(canvas, b, 0.5f, 4, 1)}, 2);
        const double length = hypot((double)(b.x - a.x), (double)(b.y - a.y));
        EACH_SPOT (canvas, at) {
            const Point p = sample_point(canvas, at, PIXEL);
            const double along = (double)((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) / length;
            const double across = fabs((double)edge_function(a, b, p)) / length;
            const double inside = fmin(fmin(along, length - along), width * SUBPIXELS / 2 - across);
            if (fabs(inside) < 1)
                continue; /* the corners snap to subpixels */
            expect_near(at, "the tag", color_at(canvas, at, 0), inside > 0, 0);
            expect_near(at, "depth", depth_at(canvas, at), inside > 0 ? along / length / 2 : 1, 1e-5);
        }
    }
    canvas_close(canvas);
}

START_TEST(clip_distances_scissor_and_sample_mask_cut) {
    Canvas *canvas = canvas_open((CanvasInfo){64, 64, 4});
    canvas->vertex = VERTEX_CLIPPED;
    canvas->state.pre_raster.scissors[0] = (VkRect2D){{3, 5}, {50, 58}};
    canvas->state.output.multisample.mask = 0xd;
    /* The distances are x - 16 and 48 - y, in pixels. */
    const Vertex corners[] = {
        {{-1, -1, 0, 1}, {1, -16, 48}}, {{3, -1, 0, 1}, {1, 112, 48}}, {{-1, 3, 0, 1}, {1, -16, -80}}};
    canvas_render(canvas, corners, 3);
    EACH_SPOT (canvas, at)
        expect_near(at, "the tag", color_at(canvas, at, 0),
                    at.x >= 16 && at.x < 53 && at.y >= 5 && at.y < 48 && at.sample != 1, 0);
    canvas_close(canvas);
}

void add_coverage_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_mesh_covers_each_sample_once, 0, SAMPLE_COUNTS);
    tcase_add_loop_test(tests, a_clipped_mesh_covers_each_sample_once, 0, SAMPLE_COUNTS);
    tcase_add_loop_test(tests, coverage_and_depth_follow_the_edge_functions, 0, SAMPLE_COUNTS);
    tcase_add_loop_test(tests, custom_locations_move_the_samples, 0, 4);
    tcase_add_loop_test(tests, conservative_modes_cover_whole_pixels, 0, 6);
    tcase_add_loop_test(tests, a_pixel_that_touches_an_edge_is_partly_covered, 0, 3);
    tcase_add_loop_test(tests, sample_shading_follows_a_lone_sample_to_its_location, 0, 2);
    tcase_add_loop_test(tests, a_point_is_a_square, 0, 2);
    tcase_add_loop_test(tests, a_line_is_a_rectangle, 0, 2);
    tcase_add_test(tests, clip_distances_scissor_and_sample_mask_cut);
}
