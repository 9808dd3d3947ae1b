/* Each topology draws what the list of its primitives does, as "Primitive Topologies" and "Flat Shading" give them. */
#include "model.h"
#include "suites.h"

enum { VERTICES = 64, INDICES = 300, RESTART = UINT16_MAX, VERTEX_OFFSET = 3 };

typedef struct Assembled {
    uint32_t corner_count; /* 0 past the last primitive */
    uint32_t corners[3];
    uint32_t last; /* the provoking vertex in that mode; in the other it is the first corner */
} Assembled;

static Assembled primitive_of(VkPrimitiveTopology topology, uint32_t i, uint32_t vertices) {
    const uint32_t odd = i % 2;
    const struct {
        uint32_t needed;
        Assembled primitive;
    } table[] = {
        [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {i + 1, {1, {i}, i}},
        [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2 * i + 2, {2, {2 * i, 2 * i + 1}, 2 * i + 1}},
        [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {i + 2, {2, {i, i + 1}, i + 1}},
        [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3 * i + 3, {3, {3 * i, 3 * i + 1, 3 * i + 2}, 3 * i + 2}},
        [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {i + 3, {3, {i, i + 1 + odd, i + 2 - odd}, i + 2}},
        [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {i + 3, {3, {i + 1, i + 2, 0}, i + 2}},
        [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {4 * i + 4, {2, {4 * i + 1, 4 * i + 2}, 4 * i + 2}},
        [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {i + 4, {2, {i + 1, i + 2}, i + 2}},
        [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {6 * i + 6,
                                                                {3, {6 * i, 6 * i + 2, 6 * i + 4}, 6 * i + 4}},
        [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] =
            {2 * i + 6, {3, {2 * i, 2 * (i + 1 + odd), 2 * (i + 2 - odd)}, 2 * i + 4}},
    };
    return vertices >= table[topology].needed ? table[topology].primitive : (Assembled){0};
}

/* Every corner gets the provoking vertex's tag. Returns the new end of the list. */
static Vertex *list_strip(const VrsDrawState *state, const Vertex *vertices, const uint16_t *indices, uint32_t count,
                          Vertex *end) {
    Assembled primitive;
    for (uint32_t i = 0; (primitive = primitive_of(state->vertex_input.topology, i, count)).corner_count; i++)
        for (uint32_t n = 0; n < primitive.corner_count; n++) {
            const uint32_t provoking =
                state->pre_raster.rasterization.provoking_vertex_last ? primitive.last : primitive.corners[0];
            *end = vertices[indices[primitive.corners[n]]];
            end++->color[0] = vertices[indices[provoking]].color[0];
        }
    return end;
}

static void render_as_list(Canvas *canvas, const Vertex *vertices, const uint16_t *indices) {
    static const VkPrimitiveTopology lists[] = {VK_PRIMITIVE_TOPOLOGY_POINT_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
                                                VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VrsDrawState *state = &canvas->state;
    Vertex list[3 * INDICES], *end = list;
    for (uint32_t start = 0, n = 0; n <= INDICES; n++)
        if (n == INDICES || indices[n] == RESTART) {
            end = list_strip(state, vertices, indices + start, n - start, end);
            start = n + 1;
        }
    state->vertex_input.topology = lists[primitive_of(state->vertex_input.topology, 0, INDICES).corner_count - 1];
    state->pre_raster.rasterization.provoking_vertex_last = state->vertex_input.primitive_restart = false;
    canvas->draw = (VrsDraw){.instance_count = 1};
    canvas_render(canvas, list, (uint32_t)(end - list));
}

START_TEST(a_topology_draws_its_list) {
    Canvas *canvas = canvas_open((CanvasInfo){0});
    VrsDrawState *state = &canvas->state;
    state->vertex_input.topology = (VkPrimitiveTopology)(_i / 4);
    state->pre_raster.rasterization.provoking_vertex_last = _i & 1;
    state->vertex_input.primitive_restart = _i & 2;
    state->pre_raster.rasterization.cull_mode = VK_CULL_MODE_BACK_BIT;
    canvas_add_colors(canvas);
    uint64_t seed = (uint64_t)_i;
    Vertex vertices[VERTEX_OFFSET + VERTICES];
    for (uint32_t n = 0; n < VRS_COUNT(vertices); n++)
        vertices[n] = vertex_at(canvas, random_point(canvas, &seed), 0, 1, (float)n + 1);
    uint16_t indices[INDICES];
    for (uint32_t n = 0; n < INDICES; n++)
        indices[n] = state->vertex_input.primitive_restart && test_random(&seed) % 8 == 0
                         ? RESTART
                         : test_random(&seed) % VERTICES;
    canvas->draw.indices = (VrsBufferRange){(const uint8_t *)indices, sizeof indices};
    canvas->draw.index_bytes = sizeof *indices;
    canvas->draw.vertex_offset = VERTEX_OFFSET;
    canvas_render(canvas, vertices, VRS_COUNT(vertices));
    const uint64_t digest = canvas_digest(canvas);
    render_as_list(canvas, vertices + VERTEX_OFFSET, indices);
    ck_assert_uint_eq(digest, canvas_digest(canvas));
    canvas_render(canvas, vertices, 0);
    ck_assert_uint_ne(digest, canvas_digest(canvas));
    canvas_close(canvas);
}

START_TEST(culling_goes_by_the_sign_of_the_area) {
    Canvas *canvas = canvas_open((CanvasInfo){1, 1});
    const VkCullModeFlags mode = canvas->state.pre_raster.rasterization.cull_mode = _i % 4;
    const bool clockwise_is_front = _i & 4, flipped = _i & 8;
    canvas->state.pre_raster.rasterization.front_face =
        clockwise_is_front ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
    if (flipped)
        canvas->state.pre_raster.viewports[0] = (VkViewport){0, 1, 1, -1, 0, 1};
    canvas_fill(canvas, (float[4]){1}, 0);
    const bool culled = mode & (clockwise_is_front != flipped ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT);
    ck_assert_float_eq(color_at(canvas, (Spot){0}, 0), !culled);
    canvas_close(canvas);
}

void add_assembly_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_topology_draws_its_list, 0, 4 * VK_PRIMITIVE_TOPOLOGY_PATCH_LIST);
    tcase_add_loop_test(tests, culling_goes_by_the_sign_of_the_area, 0, 16);
}
