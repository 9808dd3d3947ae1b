/* "Fragment Operations" and "The Framebuffer", against their formulas. */
#include "model.h"
#include "suites.h"

#include <math.h>

static const Spot CORNER = {0};
enum { ALPHA = 3, FACTORS = VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA + 1, BLEND_OPS = VK_BLEND_OP_MAX + 1 };

typedef struct Colors {
    const float *source, *destination, *constant;
} Colors;

/* FRAGMENT_DUAL's second source is the first in reverse. */
static double blend_factor(VkBlendFactor factor, const Colors *colors, int n) {
    const float *s = colors->source, *d = colors->destination, *c = colors->constant;
    const double saturated = n == ALPHA ? 1 : fminf(s[ALPHA], 1 - d[ALPHA]);
    /* clang-format off */
    const double factors[FACTORS] = {
        0, 1, s[n], 1 - s[n], d[n], 1 - d[n], s[ALPHA], 1 - s[ALPHA], d[ALPHA], 1 - d[ALPHA],
        c[n], 1 - c[n], c[ALPHA], 1 - c[ALPHA], saturated, s[ALPHA - n], 1 - s[ALPHA - n], s[0], 1 - s[0]};
    /* clang-format on */
    return factors[factor];
}

static double blended(const VkPipelineColorBlendAttachmentState *state, const Colors *colors, int n) {
    const double source = colors->source[n], destination = colors->destination[n];
    const double s =
        source * blend_factor(n == ALPHA ? state->srcAlphaBlendFactor : state->srcColorBlendFactor, colors, n);
    const double d =
        destination * blend_factor(n == ALPHA ? state->dstAlphaBlendFactor : state->dstColorBlendFactor, colors, n);
    const double results[BLEND_OPS] = {s + d, s - d, d - s, fmin(source, destination), fmax(source, destination)};
    return state->colorWriteMask >> n & 1 ? results[n == ALPHA ? state->alphaBlendOp : state->colorBlendOp]
                                          : destination;
}

START_TEST(blending_follows_its_factors) {
    static const struct {
        VkFormat format;
        double tolerance;
    } targets[] = {{VK_FORMAT_R32G32B32A32_SFLOAT, 1e-6},
                   {VK_FORMAT_R8G8B8A8_UNORM, 0.51 / 255},
                   {VK_FORMAT_B8G8R8A8_UNORM, 0.51 / 255},
                   {VK_FORMAT_R16G16B16A16_UNORM, 0.55 / 65535},
                   {VK_FORMAT_R16G16B16A16_SNORM, 0.55 / 32767}};
    /* With SNORM a factor may reach 2, as in the conformance suite's reference renderer. */
    const float least = targets[_i].format == VK_FORMAT_R16G16B16A16_SNORM ? -1 : 0;
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .color = targets[_i].format});
    canvas->fragment = FRAGMENT_DUAL;
    VrsBlendState *blend = &canvas->state.output.blend;
    float source[4], *destination = canvas->pass.colors[0].clear_value.color.float32;
    uint64_t seed = (uint64_t)_i;
    for (uint32_t n = 0; n < FACTORS * FACTORS * BLEND_OPS; n++) {
        /* Where alpha has the colour's factors, bytes may be blended by a kernel of their own. */
        const uint32_t a = n % 3 == 1 ? test_random(&seed) : n;
        blend->attachments[0] = (VkPipelineColorBlendAttachmentState){true,
                                                                      n % FACTORS,
                                                                      n / FACTORS % FACTORS,
                                                                      n / FACTORS / FACTORS,
                                                                      a % FACTORS,
                                                                      a / FACTORS % FACTORS,
                                                                      a / FACTORS / FACTORS % BLEND_OPS,
                                                                      n % 4 ? 15 : test_random(&seed) % 16};
        for (int i = 0; i < 4; i++) {
            source[i] = test_random_between(&seed, least, 1);
            blend->constants[i] = test_random_between(&seed, least, 1);
            destination[i] =
                least < 0 ? (float)(test_random(&seed) % 65535) / 32767 - 1 : (float)(test_random(&seed) % 256) / 255;
        }
        canvas_fill(canvas, source, 0);
        for (int i = 0; i < 4; i++) {
            const double exact = blended(blend->attachments, &(Colors){source, destination, blend->constants}, i);
            expect_near(CORNER, "the colour", color_at(canvas, CORNER, i), _i ? VRS_CLAMP(exact, least, 1) : exact,
                        targets[_i].tolerance);
        }
    }
    canvas_close(canvas);
}

START_TEST(logic_operations_follow_their_table) {
    const uint32_t s = 0x5c, d = 0x9a;
    const uint32_t results[] = {0,        s & d,    s & ~d, s,      ~s & d, d,      s ^ d,    s | d,
                                ~(s | d), ~(s ^ d), ~d,     s | ~d, ~s,     ~s | d, ~(s & d), 0xff};
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .color = VK_FORMAT_R8G8B8A8_UNORM});
    canvas_add_colors(canvas); /* which a logic operation turns off */
    canvas->pass.colors[0].clear_value.color.float32[0] = (float)d / 255;
    canvas->state.output.blend.logic_op_enable = true;
    for (VkLogicOp op = VK_LOGIC_OP_CLEAR; op <= VK_LOGIC_OP_SET; op++) {
        canvas->state.output.blend.logic_op = op;
        canvas_fill(canvas, (float[4]){(float)s / 255}, 0);
        ck_assert_uint_eq(*canvas->pass.colors[0].surface.data, results[op] & 0xff);
    }
    canvas_close(canvas);
}

static bool compares(VkCompareOp op, double a, double b) {
    const bool results[] = {false, (a < b), a == b, a <= b, (a > b), a != b, a >= b, true};
    return results[op];
}

static uint8_t stencil_after(const VkStencilOpState *face, VkStencilOp op, uint8_t old) {
    const uint8_t results[] = {old, 0, face->reference, old + (old < 255), old - (old > 0), ~old, old + 1, old - 1};
    return (results[op] & face->writeMask) | (old & ~face->writeMask);
}

START_TEST(depth_and_stencil_tests_follow_their_operations) {
    static const VkFormat formats[] = {VK_FORMAT_D32_SFLOAT, VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D16_UNORM};
    static const uint8_t values[] = {0, 1, 0x5a, 255};
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .depth = formats[_i]});
    VrsDepthStencilState *state = &canvas->state.fragment.depth_stencil;
    uint64_t seed = (uint64_t)_i;
    canvas->pass.depth.clear_value.depthStencil.depth = 0.5f;
    for (int round = 0; round < 1500; round++) {
        const uint32_t r = test_random(&seed), ops = test_random(&seed);
        const VkStencilOpState face = {ops & 7,          ops >> 3 & 7,     ops >> 6 & 7, ops >> 9 & 7,
                                       ops >> 12 | 0x0f, ops >> 20 | 0x81, values[r & 3]};
        const bool front = r >> 2 & 1;
        const uint8_t old = values[r >> 3 & 3];
        const float depth = (float)(1 + (r >> 16) % 3) / 4;
        *state =
            (VrsDepthStencilState){true, r >> 5 & 1, r >> 6 & 1, r >> 7 & 3, r >> 9 & 7, r >> 12 & 3 ? 0 : 0.6f, 1};
        *(front ? &state->front : &state->back) = face;
        canvas->state.pre_raster.rasterization.front_face =
            front ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
        canvas->pass.stencil.clear_value.depthStencil.stencil = old;
        canvas_fill(canvas, (float[4]){1}, depth);

        const bool in_bounds = !state->depth_bounds_test || state->min_depth_bounds < 0.5f;
        const bool stencil_passes =
            !state->stencil_test || compares(face.compareOp, face.reference & face.compareMask, old & face.compareMask);
        const bool depth_passes = compares(state->depth_compare, depth, 0.5);
        const bool passes = in_bounds && stencil_passes && depth_passes;
        const VkStencilOp op = !stencil_passes ? face.failOp : depth_passes ? face.passOp : face.depthFailOp;
        expect_near(CORNER, "the colour", color_at(canvas, CORNER, 0), passes, 0);
        expect_near(CORNER, "depth", depth_at(canvas, CORNER), passes && state->depth_write ? depth : 0.5, 0x1p-16);
        expect_near(CORNER, "stencil", *canvas->pass.stencil.surface.data,
                    state->stencil_test && in_bounds ? stencil_after(&face, op, old) : old, 0);
    }
    canvas_close(canvas);
}

START_TEST(depth_bias_has_a_slope_a_constant_and_a_clamp) {
    /* Depth goes from 1/4 to 3/8 over 128 pixels. A float of that size has steps of 2^-25. */
    static const struct {
        VkFormat format;
        float constant, slope, clamp;
        double bias, tolerance;
    } cases[] = {{VK_FORMAT_D32_SFLOAT, 4096, 0, 0, 0x1p-13, 1e-7},
                 {VK_FORMAT_D32_SFLOAT, 0, -3, 0, -3 * 0x1p-10, 1e-7},
                 {VK_FORMAT_D32_SFLOAT, 4096, 8, 0.001f, 0.001, 1e-7},
                 {VK_FORMAT_D32_SFLOAT, 0, -8, -0.001f, -0.001, 1e-7},
                 {VK_FORMAT_D16_UNORM, 100, 1, 0, 100 * 0x1p-16 + 0x1p-10, 0x1p-16},
                 {VK_FORMAT_X8_D24_UNORM_PACK32, -1000, 0, 0, -1000 * 0x1p-23, 1e-7}};
    Canvas *canvas = canvas_open((CanvasInfo){64, 64, .depth = cases[_i].format});
    VrsRasterizationState *state = &canvas->state.pre_raster.rasterization;
    state->depth_bias = true;
    state->depth_bias_constant = cases[_i].constant;
    state->depth_bias_slope = cases[_i].slope;
    state->depth_bias_clamp = cases[_i].clamp;
    canvas_test_depth(canvas, VK_COMPARE_OP_ALWAYS);
    canvas_render(canvas, (Vertex[]){{{-1, -1, 0.25f, 1}}, {{3, -1, 0.375f, 1}}, {{-1, 3, 0.25f, 1}}}, 3);
    EACH_SPOT (canvas, at)
        expect_near(at, "depth", depth_at(canvas, at), 0.25 + (at.x + 0.5) / 1024 + cases[_i].bias,
                    cases[_i].tolerance);
    canvas_close(canvas);
}

/* "All pairs of fragments ... [whose depths] differ by r will have distinct depth values." */
START_TEST(the_least_depth_bias_always_shows) {
    const Vertex triangle[] = {{{-1, -1, 0.1f, 1}}, {{3, -1, 0.97f, 1}}, {{-1, 3, 0.83f, 1}}};
    Canvas *canvases[2];
    for (int biased = 0; biased < 2; biased++) {
        Canvas *canvas = canvases[biased] = canvas_open((CanvasInfo){128, 128, .depth = VK_FORMAT_X8_D24_UNORM_PACK32});
        canvas->state.pre_raster.rasterization.depth_bias = biased;
        canvas->state.pre_raster.rasterization.depth_bias_constant = 1;
        canvas_test_depth(canvas, VK_COMPARE_OP_ALWAYS);
        canvas_render(canvas, triangle, 3);
    }
    EACH_SPOT (canvases[0], at)
        ck_assert(depth_at(canvases[1], at) > depth_at(canvases[0], at));
    canvas_close(canvases[0]);
    canvas_close(canvases[1]);
}

/* A tenth is no float, yet the sample on the left edge of the sixth pixel lies at one half. */
START_TEST(a_conservative_triangle_has_exact_slopes) {
    Canvas *canvas = canvas_open((CanvasInfo){10, 10, .samples = 16, .depth = VK_FORMAT_D32_SFLOAT});
    canvas->state.pre_raster.viewports[0] = (VkViewport){0, 0, 10, 10, 0, 1};
    canvas->state.pre_raster.rasterization.conservative = VK_CONSERVATIVE_RASTERIZATION_MODE_OVERESTIMATE_EXT;
    canvas_test_depth(canvas, VK_COMPARE_OP_ALWAYS);
    canvas_render(canvas, (Vertex[]){{{-1, -1, 0, 1}}, {{1, -1, 1, 1}}, {{-1, 1, 0, 1}}}, 3);
    double least = 1;
    EACH_SPOT (canvas, at)
        least = at.x == 5 && at.y == 0 ? fmin(least, depth_at(canvas, at)) : least;
    ck_assert_double_eq(least, 0.5);
    canvas_close(canvas);
}

START_TEST(depth_is_clipped_or_clamped_to_the_viewports_range) {
    Canvas *canvas = canvas_open((CanvasInfo){64, 64});
    canvas->state.pre_raster.rasterization.depth_clamp = _i;
    canvas->state.pre_raster.viewports[0].minDepth = 0.75f;
    canvas->state.pre_raster.viewports[0].maxDepth = 0.25f;
    canvas_test_depth(canvas, VK_COMPARE_OP_ALWAYS);
    canvas_render(canvas, (Vertex[]){{{-1, -1, -0.5f, 1}}, {{3, -1, 3.5f, 1}}, {{-1, 3, -0.5f, 1}}}, 3);
    EACH_SPOT (canvas, at) {
        const double z = (at.x + 0.5) / 32 - 0.5, clamped = VRS_CLAMP(z, 0, 1);
        expect_near(at, "depth", depth_at(canvas, at), _i || z == clamped ? 0.75 - clamped / 2 : 1, 1e-6);
    }
    canvas_close(canvas);
}

START_TEST(alpha_gives_its_share_of_the_samples) {
    Canvas *canvas = canvas_open((CanvasInfo){4, 4, 1u << _i});
    canvas->state.output.multisample.alpha_to_coverage = canvas->state.output.multisample.alpha_to_one = true;
    canvas->state.pre_raster.rate.size = (VkExtent2D){2, 1};
    canvas_test_depth(canvas, VK_COMPARE_OP_LESS);
    for (uint32_t share = 0; share <= canvas->info.samples; share++) {
        canvas_fill(canvas, (float[4]){[ALPHA] = (float)share / (float)canvas->info.samples}, 0);
        float covered = 0;
        EACH_SPOT (canvas, at) {
            covered += color_at(canvas, at, ALPHA);
            expect_near(at, "depth", depth_at(canvas, at), 1 - color_at(canvas, at, ALPHA), 0);
        }
        ck_assert_float_eq(covered, (float)(4 * 4 * share));
    }
    canvas_close(canvas);
}

START_TEST(resolves_take_the_mean_and_the_least) {
    Canvas *canvas = canvas_open((CanvasInfo){.samples = 2u << _i / 2, .color = _i % 2 ? VK_FORMAT_R8G8B8A8_UNORM : 0});
    VrsAttachment *color = canvas->pass.colors, *depth = &canvas->pass.depth;
    color->resolve = canvas_surface(canvas, color->surface.format, canvas->pass.area.extent, 1);
    color->resolve_mode = VK_RESOLVE_MODE_AVERAGE_BIT;
    depth->resolve = canvas_surface(canvas, depth->surface.format, canvas->pass.area.extent, 1);
    depth->resolve_mode = VK_RESOLVE_MODE_MIN_BIT;
    canvas_test_depth(canvas, VK_COMPARE_OP_ALWAYS);
    Soup soup;
    random_soup(&soup, canvas, (uint64_t)_i);
    for (uint32_t n = 0; n < SOUP_VERTICES; n++)
        soup.vertices[n].color[0] /= SOUP_TRIANGLES;
    canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    for (Spot pixel = {0}; !pixel.sample; pixel = canvas_next(canvas, pixel)) {
        double mean = 0, least = 1;
        for (Spot at = pixel; at.sample < canvas->info.samples; at.sample++) {
            mean += color_at(canvas, at, 0) / (double)canvas->info.samples;
            least = fmin(least, depth_at(canvas, at));
        }
        expect_near(pixel, "the mean", surface_at(&color->resolve, pixel).float32[0], mean, _i % 2 ? 0.51 / 255 : 1e-6);
        expect_near(pixel, "the least", surface_at(&depth->resolve, pixel).float32[0], least, 0);
    }
    canvas_close(canvas);
}

enum { LAYERS_AT_ONCE = 16 };

static void draw_layers(Canvas *canvas, float depth, float red) {
    Vertex *corners = canvas_allocate(canvas, 3 * LAYERS_AT_ONCE, sizeof *corners);
    for (uint32_t n = 0; n < 3 * LAYERS_AT_ONCE; n++)
        corners[n] = (Vertex){{n % 3 == 1 ? 3 : -1, n % 3 == 2 ? 3 : -1, depth, 1}, {red}};
    canvas_draw(canvas, corners, 3 * LAYERS_AT_ONCE);
}

START_TEST(what_was_hidden_shows_once_depth_has_moved_away) {
    Canvas *canvas = canvas_open((CanvasInfo){0});
    canvas->pass.depth.clear_value.depthStencil.depth = 0.25f;
    canvas_test_depth(canvas, VK_COMPARE_OP_LESS);
    const VrsDrawState testing = canvas->state;
    canvas_begin(canvas);
    draw_layers(canvas, 0.5f, 1);
    if (_i == 0) {
        const VkClearAttachment what = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {0.75f}}};
        vrs_raster_clear(canvas->raster, &what, &(VkClearRect){canvas->pass.area, 0, 1});
    } else {
        canvas_test_depth(canvas, _i % 2 ? VK_COMPARE_OP_ALWAYS : VK_COMPARE_OP_GREATER);
        if (_i > 2)
            canvas_add_colors(canvas);
        draw_layers(canvas, 0.75f, 2);
    }
    canvas->state = testing;
    draw_layers(canvas, 0.5f, 3);
    canvas_end(canvas);
    EACH_SPOT (canvas, at) {
        expect_near(at, "the colour", color_at(canvas, at, 0), 3, 0);
    }
    canvas_close(canvas);
}

void add_operation_tests(TCase *tests) {
    tcase_add_loop_test(tests, blending_follows_its_factors, 0, 5);
    tcase_add_test(tests, logic_operations_follow_their_table);
    tcase_add_loop_test(tests, depth_and_stencil_tests_follow_their_operations, 0, 3);
    tcase_add_loop_test(tests, what_was_hidden_shows_once_depth_has_moved_away, 0, 5);
    tcase_add_test(tests, the_least_depth_bias_always_shows);
    tcase_add_test(tests, a_conservative_triangle_has_exact_slopes);
    tcase_add_loop_test(tests, depth_bias_has_a_slope_a_constant_and_a_clamp, 0, 6);
    tcase_add_loop_test(tests, depth_is_clipped_or_clamped_to_the_viewports_range, 0, 2);
    tcase_add_loop_test(tests, alpha_gives_its_share_of_the_samples, 0, SAMPLE_COUNTS);
    tcase_add_loop_test(tests, resolves_take_the_mean_and_the_least, 0, 8);
}
