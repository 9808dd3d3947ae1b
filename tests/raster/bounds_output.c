/* The bounds of conversion, blending, logical operations and resolves, and what is undefined in an attachment. */
#include "bounded.h"
#include "image/texture.h"
#include "suites.h"

#include <math.h>

static const Spot CORNER = {0};
enum { ALPHA = 3 };

static double linear_of(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static double encoded_of(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static void expect_ends(const char *what, Bounds bounds, double low, double high) {
    const double precision = 2e-5; /* of decoding sRGB */
    ck_assert_msg(!bounds.is_undefined && fabs(bounds.low - low) <= fabs(low) * precision &&
                      (bounds.high == high || fabs(bounds.high - high) <= fabs(high) * precision),
                  "%s may be %.9g to %.9g, and not %.9g to %.9g", what, bounds.low, bounds.high, low, high);
}

START_TEST(a_colour_becomes_either_neighbour_in_its_format) {
    const struct {
        VkFormat format;
        float value;
        double low, high;
    } cases[] = {
        {VK_FORMAT_R8G8B8A8_UNORM, 0.3f, 76 / 255.0, 77 / 255.0},
        {VK_FORMAT_R8G8B8A8_UNORM, 1, 1, 1},
        {VK_FORMAT_R8G8B8A8_UNORM, -2, 0, 0},
        {VK_FORMAT_R5G6B5_UNORM_PACK16, 0.5f, 15 / 31.0, 16 / 31.0},
        {VK_FORMAT_R8G8B8A8_SNORM, -0.5f, -64 / 127.0, -63 / 127.0},
        {VK_FORMAT_R8G8B8A8_SRGB, 0.5f, linear_of(187 / 255.0), linear_of(188 / 255.0)},
        {VK_FORMAT_R8G8B8A8_SRGB, 1, 1, 1},
        {VK_FORMAT_R16G16B16A16_SFLOAT, -1.0001f, -1 - 0x1p-10, -1},
        {VK_FORMAT_R16G16B16A16_SFLOAT, 0.75f, 0.75, 0.75},
        {VK_FORMAT_R16G16B16A16_SFLOAT, 1e6f, 65504, INFINITY},
        {VK_FORMAT_R16G16B16A16_SFLOAT, 0x1.8p-24f, 0, 0x1p-23},
        {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 1.001f, 1, 1 + 0x1p-6},
        {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 1e6f, 65024, INFINITY},
        {VK_FORMAT_B10G11R11_UFLOAT_PACK32, -1, 0, 0},
        {VK_FORMAT_R32G32B32A32_SFLOAT, 0.3f, 0.3f, 0.3f},
    };
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .color = cases[_i].format});
    canvas_ask_for_bounds(canvas);
    canvas_fill(canvas, (float[]){cases[_i].value, 0, 0, 1}, 0);
    expect_ends("red", bounds_at(canvas, 0, CORNER, 0), cases[_i].low, cases[_i].high);
    /* lavapipe, for one, rounds a clear value towards zero in the small float formats. */
    canvas->pass.colors[0].clear_value.color.float32[0] = cases[_i].value;
    canvas_begin(canvas);
    canvas_end(canvas);
    expect_ends("the cleared red", bounds_at(canvas, 0, CORNER, 0), cases[_i].low, cases[_i].high);
    canvas_close(canvas);
}

/* A device that blends at no more than the attachment's precision, and rounds each step as it likes. */
typedef struct Blender {
    VkFormat format;
    uint64_t seed;
} Blender;

static double rounded(Blender *blender, double value, bool is_factor) {
    const bool upwards = test_random(&blender->seed) & 64;
    if (blender->format == VK_FORMAT_R16G16B16A16_SFLOAT) {
        const double step = value == 0 ? 1 : ldexp(1, VRS_MAX(ilogb(value), -14) - 10);
        return (upwards ? ceil(value / step) : floor(value / step)) * step;
    }
    const bool is_srgb = blender->format == VK_FORMAT_R8G8B8A8_SRGB && !is_factor;
    value = VRS_CLAMP(value, 0, 1);
    const double code = (is_srgb ? encoded_of(value) : value) * 255, nearest = round(code);
    const double chosen = fabs(code - nearest) < 2e-3 ? nearest : upwards ? ceil(code) : floor(code);
    return is_srgb ? linear_of(chosen / 255) : chosen / 255;
}

START_TEST(blending_may_round_each_step_to_the_attachment) {
    Blender blender = {
        (VkFormat[]){VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_R16G16B16A16_SFLOAT}[_i]};
    const double largest_step = (double[]){1 / 255.0, 1 - linear_of(254 / 255.0), 0x1p-11}[_i];
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .color = blender.format});
    canvas->state.output.blend.attachments[0] = (VkPipelineColorBlendAttachmentState){
        true, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, .colorWriteMask = 1};
    canvas_ask_for_bounds(canvas);
    float *clear = canvas->pass.colors[0].clear_value.color.float32;
    for (int round = 0; round < 300; round++) {
        float source[4] = {test_random_between(&blender.seed, 0, 1)};
        source[ALPHA] = test_random_between(&blender.seed, 0, 1);
        const double destination = clear[0] = (float)rounded(&blender, test_random_between(&blender.seed, 0, 1), false);
        canvas_fill(canvas, source, 0);
        Bounds bounds = bounds_at(canvas, 0, CORNER, 0);
        expect_narrow(CORNER, "red", bounds, 7 * largest_step);
        expect_narrow(CORNER, "the masked alpha", bounds_at(canvas, 0, CORNER, ALPHA), 0);
        bounds.low *= 1 - 2e-5; /* decoding is that precise */
        bounds.high *= 1 + 2e-5;
        expect_inside(CORNER, "the exact blend", source[0] * source[ALPHA] + destination * (1 - source[ALPHA]), bounds);
        for (int attempt = 0; attempt < 32; attempt++) {
            const double alpha = rounded(&blender, source[ALPHA], true), red = rounded(&blender, source[0], false);
            const double rest = rounded(&blender, 1 - alpha, true), first = rounded(&blender, red * alpha, false);
            const double second = rounded(&blender, destination * rest, false);
            expect_inside(CORNER, "a rounded blend", rounded(&blender, first + second, false), bounds);
        }
    }
    canvas_close(canvas);
}

START_TEST(a_signed_factor_may_be_clamped_or_not) {
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .color = VK_FORMAT_R8G8B8A8_SNORM});
    canvas->state.output.blend.attachments[0] =
        (VkPipelineColorBlendAttachmentState){true, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, .colorWriteMask = 1};
    canvas_ask_for_bounds(canvas);
    canvas_fill(canvas, (float[]){0.25f, 0, 0, -0.5f}, 0);
    const Bounds bounds = bounds_at(canvas, 0, CORNER, 0);
    expect_inside(CORNER, "red with a factor of 1", 0.25, bounds);
    expect_inside(CORNER, "red with a factor of 1.5", 0.375, bounds);
    expect_narrow(CORNER, "red", bounds, 0.125 + 4 / 127.0);
    canvas_close(canvas);
}

START_TEST(a_logical_operation_takes_either_code) {
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .color = VK_FORMAT_R8G8B8A8_UNORM});
    canvas->state.output.blend.logic_op_enable = true;
    canvas->state.output.blend.logic_op = VK_LOGIC_OP_XOR;
    canvas->pass.colors[0].clear_value.color = (VkClearColorValue){{0x0f / 255.0f, 0x0f / 255.0f}};
    canvas_ask_for_bounds(canvas);
    canvas_fill(canvas, (float[]){0.5f, 1, 0, 0}, 0);
    expect_ends("0x7f or 0x80, and 0x0f", bounds_at(canvas, 0, CORNER, 0), 0x70 / 255.0, 0x8f / 255.0);
    expect_ends("0xff and 0x0f", bounds_at(canvas, 0, CORNER, 1), 0xf0 / 255.0, 0xf0 / 255.0);
    canvas_close(canvas);
}

START_TEST(a_resolve_is_the_mean_and_of_srgb_in_either_space) {
    const VkFormat format = _i ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, 4, .color = format});
    canvas->pass.colors[0].resolve = canvas_surface(canvas, format, (VkExtent2D){1, 1}, 1);
    canvas->pass.colors[0].resolve_mode = VK_RESOLVE_MODE_AVERAGE_BIT;
    canvas->pass.colors[0].clear_value.color.float32[1] = 1;
    canvas->state.output.multisample.mask = 5;
    canvas_ask_for_bounds(canvas);
    canvas_fill(canvas, (float[]){1, 1, 0, 0}, 0);
    expect_ends("red", bounds_at(canvas, BOUNDED_RESOLVE, CORNER, 0), _i ? linear_of(127 / 255.0) : 127 / 255.0,
                _i ? linear_of(188 / 255.0) : 128 / 255.0);
    expect_ends("green", bounds_at(canvas, BOUNDED_RESOLVE, CORNER, 1), 1, 1);
    canvas_close(canvas);
}

static void expect_origin(const Canvas *canvas, uint32_t index, uint32_t components, VrsOriginKind kind,
                          uint32_t draw) {
    const VrsSampleOrigin origin = bounds_at(canvas, index, CORNER, 0).origin;
    ck_assert_uint_eq(origin.components, components);
    ck_assert(!components || (origin.kind == kind && origin.draw == draw && origin.is_undefined));
    ck_assert(!components || kind > VRS_FROM_FRAGMENT_SHADER || origin.word > 0);
}

START_TEST(an_undefined_output_spreads_only_to_what_depends_on_it) {
    static const struct {
        Shader vertex, fragment;
        float green;
        uint32_t mask;
        VkBlendFactor factor;
        uint32_t components;
        VrsOriginKind kind;
    } cases[] = {
        {VERTEX_PLAIN, FRAGMENT_ROOT, 1, 7, VK_BLEND_FACTOR_ONE, 0},
        {VERTEX_PLAIN, FRAGMENT_ROOT, -1, 7, VK_BLEND_FACTOR_ONE, 2, VRS_FROM_FRAGMENT_SHADER},
        {VERTEX_PLAIN, FRAGMENT_ROOT, -1, 7, VK_BLEND_FACTOR_ZERO, 0},
        {VERTEX_PLAIN, FRAGMENT_ROOT, -1, 5, VK_BLEND_FACTOR_ONE, 0},
        {VERTEX_PLAIN, FRAGMENT_ROOT, 1, 15, VK_BLEND_FACTOR_ONE, 8, VRS_FROM_MISSING_OUTPUT},
        {VERTEX_PLAIN, FRAGMENT_ROOT, 1, 7, VK_BLEND_FACTOR_SRC_ALPHA, 7, VRS_FROM_MISSING_OUTPUT},
        {VERTEX_ROOT, FRAGMENT_FLAT, -1, 15, VK_BLEND_FACTOR_ONE, 2, VRS_FROM_VERTEX_SHADER},
        {VERTEX_ROOT, FRAGMENT_SMOOTH, -1, 15, VK_BLEND_FACTOR_ONE, 2, VRS_FROM_VERTEX_SHADER},
    };
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, 4, .color = VK_FORMAT_R8G8B8A8_UNORM});
    canvas->pass.colors[0].resolve = canvas_surface(canvas, VK_FORMAT_R8G8B8A8_UNORM, (VkExtent2D){1, 1}, 1);
    canvas->pass.colors[0].resolve_mode = VK_RESOLVE_MODE_AVERAGE_BIT;
    canvas->vertex = cases[_i].vertex;
    canvas->fragment = cases[_i].fragment;
    canvas_add_colors(canvas);
    canvas->state.output.blend.attachments[0].srcColorBlendFactor = cases[_i].factor;
    canvas->state.output.blend.attachments[0].colorWriteMask = cases[_i].mask;
    canvas_ask_for_bounds(canvas);
    canvas_fill(canvas, (float[]){0.5f, cases[_i].green, 0.5f, 1}, 0);
    expect_origin(canvas, 0, cases[_i].components, cases[_i].kind, 1);
    expect_origin(canvas, BOUNDED_RESOLVE, cases[_i].components, cases[_i].kind, 1);
    canvas_close(canvas);
}

START_TEST(what_is_not_loaded_stays_undefined_until_it_is_hidden) {
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .color = VK_FORMAT_R8G8B8A8_UNORM});
    canvas->pass.colors[0].clear = false;
    canvas->pass.colors[0].undefined = true;
    canvas->state.output.blend.attachments[0] = (VkPipelineColorBlendAttachmentState){
        _i > 0, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, .colorWriteMask = _i < 3 ? 15 : 3};
    canvas_ask_for_bounds(canvas);
    canvas_fill(canvas, (float[]){1, 1, 1, _i == 2 ? 0.5f : 1}, 0);
    expect_origin(canvas, 0, (uint32_t[]){0, 0, 7, 12}[_i], VRS_FROM_LOAD_OP, 0);
    canvas_close(canvas);
}

START_TEST(an_input_attachment_brings_its_bounds_and_its_origin) {
    Canvas *canvas = canvas_open((CanvasInfo){1, 1, .color = VK_FORMAT_R8G8B8A8_UNORM});
    VrsPassInfo *pass = &canvas->pass;
    pass->color_count = 2;
    pass->colors[1].surface = canvas_surface(canvas, VK_FORMAT_R32G32B32A32_SFLOAT, (VkExtent2D){1, 1}, 1);
    canvas_ask_for_bounds(canvas);
    const VrsSurface first = pass->colors[0].surface;
    const VrsTexture texture = {.data = first.data,
                                .element_bytes = 4,
                                .size = {1, 1, 1},
                                .layers = 1,
                                .levels = 1,
                                .samples = 1,
                                .dimensions = 2,
                                .swizzle = {0, 1, 2, 3},
                                .layout = vrs_format(first.format)->layout};
    const VrsBindings bindings = {{{{&(VrsDescriptor){.texture = &texture}}, 1}}};
    canvas->draw.bindings = &bindings;
    pass->color_count = 1;
    pass->is_continued = true;
    canvas->fragment = FRAGMENT_ROOT;
    canvas->state.output.blend.attachments[0].colorWriteMask = 7;
    canvas_fill(canvas, (float[]){0.3f, -1, 1, 1}, 0);

    pass->colors[0] = pass->colors[1];
    pass->is_continued = false;
    pass->first_draw = 1;
    canvas->fragment = FRAGMENT_ATTACHMENT;
    canvas_fill(canvas, (float[]){0, 0, 0, 0}, 0);
    expect_ends("red", bounds_at(canvas, 1, CORNER, 0), 76 / 255.0, 77 / 255.0);
    expect_origin(canvas, 1, 2, VRS_FROM_FRAGMENT_SHADER, 1);
    ck_assert_uint_eq(canvas->bounds->of[0].given, 1);
    canvas_close(canvas);
}

static void note_wideners(void *user, uint32_t attachment, uint32_t sample, const VrsSampleOrigin wideners[4]) {
    ck_assert_uint_eq(attachment, 0);
    ck_assert(wideners[0].word == 0 && wideners[1].word > 0 && wideners[1].kind == VRS_FROM_FRAGMENT_SHADER);
    ((CanvasBounds *)user)->widened_samples += 1u << sample;
}

START_TEST(the_operation_that_widened_one_pixel_is_told) {
    Canvas *canvas = canvas_open((CanvasInfo){.samples = 2});
    canvas->fragment = FRAGMENT_ROOT;
    canvas_ask_for_bounds(canvas);
    canvas->bounds->request.widened = note_wideners;
    canvas->bounds->request.pixel = (VkOffset3D){69, 7, 0};
    canvas_fill(canvas, (float[]){0.5f, 0.3f, 0.5f, 1}, 0);
    ck_assert_uint_eq(canvas->bounds->widened_samples, 3);
    canvas_close(canvas);
}

static uint64_t want_first_tile(void *user, VkRect2D tile) {
    return tile.offset.x || tile.offset.y ? 0 : UINT64_MAX;
}

START_TEST(each_wanted_tile_is_given_once_even_if_nothing_is_drawn) {
    Canvas *canvas = canvas_open((CanvasInfo){0});
    canvas->pass.colors[0].clear = canvas->pass.depth.clear = canvas->pass.stencil.clear = false;
    canvas->pass.stencil.discard = canvas->pass.depth.undefined = true;
    ((float *)canvas->pass.colors[0].surface.data)[0] = 3;
    canvas_ask_for_bounds(canvas);
    canvas->bounds->choices.wants = want_first_tile;
    canvas_begin(canvas);
    canvas_end(canvas);
    ck_assert_uint_eq(canvas->bounds->of[0].given, VRS_TILE_SIZE * VRS_TILE_SIZE);
    ck_assert_uint_eq(canvas->bounds->of[BOUNDED_STENCIL].given, 0);
    expect_ends("red", bounds_at(canvas, 0, CORNER, 0), 3, 3);
    expect_origin(canvas, BOUNDED_DEPTH, 1, VRS_FROM_LOAD_OP, 0);
    canvas_close(canvas);
}

void add_output_bounds_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_colour_becomes_either_neighbour_in_its_format, 0, 15);
    tcase_add_loop_test(tests, blending_may_round_each_step_to_the_attachment, 0, 3);
    tcase_add_test(tests, a_signed_factor_may_be_clamped_or_not);
    tcase_add_test(tests, a_logical_operation_takes_either_code);
    tcase_add_loop_test(tests, a_resolve_is_the_mean_and_of_srgb_in_either_space, 0, 2);
    tcase_add_loop_test(tests, an_undefined_output_spreads_only_to_what_depends_on_it, 0, 8);
    tcase_add_loop_test(tests, what_is_not_loaded_stays_undefined_until_it_is_hidden, 0, 4);
    tcase_add_test(tests, an_input_attachment_brings_its_bounds_and_its_origin);
    tcase_add_test(tests, the_operation_that_widened_one_pixel_is_told);
    tcase_add_test(tests, each_wanted_tile_is_given_once_even_if_nothing_is_drawn);
}
