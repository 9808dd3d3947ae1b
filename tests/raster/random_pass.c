/* No expression here draws two random numbers, as compilers differ in the order in which they would. */
#include "random_pass.h"

#include "bounded.h"
#include "model.h"

#include <float.h>
#include <math.h>

enum { MOST_VERTICES = 150, HEAP_VERTICES = 1500, MAP_SIDE = 13 };

static uint32_t below(uint64_t *seed, uint32_t limit) {
    return test_random(seed) % limit;
}

static bool one_in(uint64_t *seed, uint32_t count) {
    return below(seed, count) == 0;
}

#define ANY_OF(seed, array) (array)[below(seed, VRS_COUNT(array))]

static VkRect2D random_rect(const Canvas *canvas, uint64_t *seed) {
    const uint32_t r = test_random(seed), width = canvas->info.width, height = canvas->info.height;
    const uint32_t x = (r & 255) * width / 1024, y = (r >> 8 & 255) * height / 1024;
    return (VkRect2D){{(int32_t)x, (int32_t)y},
                      {width - x - (r >> 16 & 255) * width / 1024, height - y - (r >> 24) * height / 1024}};
}

static void vary_attachment(Canvas *canvas, VrsAttachment *attachment, VkResolveModeFlagBits mode, uint64_t *seed) {
    const VrsSurface *surface = &attachment->surface;
    attachment->clear = !one_in(seed, 4);
    if (surface->samples > 1 && one_in(seed, 2)) {
        attachment->resolve = canvas_surface(canvas, surface->format, (VkExtent2D){surface->width, surface->height}, 1);
        attachment->resolve_mode = one_in(seed, 4) ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT : mode;
    }
}

static void add_rate_source(Canvas *canvas, uint64_t *seed) {
    VrsPassInfo *pass = &canvas->pass;
    const uint32_t texels = MAP_SIDE * MAP_SIDE * canvas->info.layers, kind = below(seed, 4);
    if (kind == 0) {
        float(*densities)[2] = canvas_allocate(canvas, texels, sizeof *densities);
        for (uint32_t n = 0; n < 2 * texels; n++)
            densities[n / 2][n % 2] = test_random_between(seed, 0.05f, 0.8f);
        pass->density =
            (VrsDensityMap){(const float(*)[2])densities, MAP_SIDE, MAP_SIDE, canvas->info.layers, pass->area.extent};
        pass->features = (VrsRateFeatures){0};
    } else if (kind < 3) {
        pass->rate_attachment = canvas_surface(canvas, VK_FORMAT_R8_UINT, (VkExtent2D){MAP_SIDE, MAP_SIDE}, 1);
        pass->rate_texel_size = (VkExtent2D){8, 8};
        for (uint32_t n = 0; n < texels; n++)
            pass->rate_attachment.data[n] = (uint8_t)below(seed, 16);
        pass->features.enums = pass->features.supersample = pass->features.no_invocation = kind == 2;
    }
}

static Canvas *open_random_canvas(uint64_t *seed, uint32_t threads) {
    static const VkFormat colors[] = {VK_FORMAT_R8G8B8A8_UNORM,
                                      VK_FORMAT_B8G8R8A8_UNORM,
                                      VK_FORMAT_R8G8B8A8_SRGB,
                                      VK_FORMAT_R8G8B8A8_SNORM,
                                      VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                      VK_FORMAT_R5G6B5_UNORM_PACK16,
                                      VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                      VK_FORMAT_R8_UNORM,
                                      VK_FORMAT_R16G16B16A16_SFLOAT,
                                      VK_FORMAT_R32G32B32A32_SFLOAT};
    static const VkFormat integers[] = {VK_FORMAT_R8G8B8A8_UINT, VK_FORMAT_R32G32B32A32_UINT};
    static const VkFormat depths[] = {VK_FORMAT_D16_UNORM, VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D32_SFLOAT};
    static const uint32_t sample_counts[] = {1, 1, 1, 1, 1, 2, 2, 4, 4, 4, 8, 16};
    CanvasInfo info = {.threads = threads};
    info.width = 1 + below(seed, CANVAS_WIDTH);
    info.height = 1 + below(seed, CANVAS_HEIGHT);
    info.samples = ANY_OF(seed, sample_counts);
    info.layers = 1 + one_in(seed, 5);
    info.color = one_in(seed, 4) ? colors[0] : ANY_OF(seed, colors);
    info.depth = ANY_OF(seed, depths);
    Canvas *canvas = canvas_open(info);
    VrsPassInfo *pass = &canvas->pass;
    if (one_in(seed, 4)) {
        pass->color_count = 3;
        pass->colors[1].surface = canvas_surface(canvas, ANY_OF(seed, colors), pass->area.extent, info.samples);
        pass->colors[2].surface = canvas_surface(canvas, ANY_OF(seed, integers), pass->area.extent, info.samples);
    }
    for (uint32_t n = 0; n < 4; n++)
        pass->colors[0].clear_value.color.float32[n] = test_random_between(seed, 0, 1);
    vary_attachment(canvas, &pass->colors[0], VK_RESOLVE_MODE_AVERAGE_BIT, seed);
    vary_attachment(canvas, &pass->depth, VK_RESOLVE_MODE_MIN_BIT, seed);
    vary_attachment(canvas, &pass->stencil, VK_RESOLVE_MODE_MAX_BIT, seed);
    pass->view_mask = info.layers > 1 && one_in(seed, 2) ? 3 : 0;
    add_rate_source(canvas, seed);
    if (one_in(seed, 3))
        pass->area = random_rect(canvas, seed);
    return canvas;
}

static void vary_rasterization(VrsRasterizationState *state, uint64_t *seed) {
    state->polygon_mode = one_in(seed, 8) ? below(seed, 3) : VK_POLYGON_MODE_FILL;
    state->conservative = one_in(seed, 8) ? below(seed, 3) : VK_CONSERVATIVE_RASTERIZATION_MODE_DISABLED_EXT;
    state->cull_mode = one_in(seed, 3) ? below(seed, 3) : VK_CULL_MODE_NONE;
    state->provoking_vertex_last = one_in(seed, 3);
    state->depth_clamp = one_in(seed, 4);
    state->depth_bias = one_in(seed, 4);
    state->depth_bias_constant = test_random_between(seed, -1000, 1000);
    state->depth_bias_slope = test_random_between(seed, -2, 2);
    state->line_width = test_random_between(seed, 1, 6);
}

static void vary_samples(VrsMultisampleState *state, uint64_t *seed) {
    state->mask = one_in(seed, 6) ? test_random(seed) : UINT32_MAX;
    state->alpha_to_coverage = one_in(seed, 10);
    state->alpha_to_one = one_in(seed, 10);
    state->sample_shading = one_in(seed, 10);
    state->min_sample_shading = test_random_between(seed, 0, 1);
    state->custom_locations = one_in(seed, 8);
    state->grid = (VkExtent2D){2, 2};
    for (size_t n = 0; state->custom_locations && n < VRS_COUNT(state->locations); n++) {
        state->locations[n].x = test_random_between(seed, 0, 1);
        state->locations[n].y = test_random_between(seed, 0, 1);
    }
}

static VkStencilOpState stencil_face(uint32_t r) {
    return (VkStencilOpState){r & 7, r >> 3 & 7, r >> 6 & 7, r >> 9 & 7, r >> 12 & 255, r >> 20 & 255, r >> 28};
}

static void vary_tests(VrsDepthStencilState *state, uint64_t *seed) {
    state->depth_test = !one_in(seed, 3);
    state->depth_write = !one_in(seed, 4);
    state->depth_compare = one_in(seed, 2) ? VK_COMPARE_OP_LESS : 1 + below(seed, 7);
    state->depth_bounds_test = one_in(seed, 10);
    state->min_depth_bounds = test_random_between(seed, 0, 0.5f);
    state->max_depth_bounds = 1;
    state->stencil_test = one_in(seed, 5);
    state->front = stencil_face(test_random(seed));
    state->back = stencil_face(test_random(seed));
}

static void vary_blending(VrsBlendState *state, bool has_second_source, uint64_t *seed) {
    static const VkBlendFactor usual[] = {VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_SRC_ALPHA,
                                          VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA};
    const uint32_t factors = has_second_source ? VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA + 1 : VK_BLEND_FACTOR_SRC1_COLOR;
    const bool blends = one_in(seed, 3), is_usual = one_in(seed, 2);
    for (uint32_t n = 0; n < 3; n++) {
        VkBlendFactor f[4];
        for (int i = 0; i < 4; i++)
            f[i] = is_usual ? ANY_OF(seed, usual) : below(seed, factors);
        const uint32_t ops = is_usual ? 0 : test_random(seed), mask = one_in(seed, 8) ? below(seed, 16) : 15;
        state->attachments[n] =
            (VkPipelineColorBlendAttachmentState){blends, f[0], f[1], ops % 5, f[2], f[3], ops / 5 % 5, mask};
    }
    for (int n = 0; n < 4; n++)
        state->constants[n] = test_random_between(seed, -0.5f, 1.5f);
    state->logic_op_enable = one_in(seed, 12);
    state->logic_op = below(seed, 16);
}

static void vary_draw(Canvas *canvas, uint64_t *seed) {
    VrsDrawState *state = &canvas->state;
    if (one_in(seed, 3))
        state->vertex_input.topology = below(seed, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST);
    vary_rasterization(&state->pre_raster.rasterization, seed);
    canvas->vertex = VERTEX_PLAIN + below(seed, 3);
    canvas->geometry =
        state->vertex_input.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST && one_in(seed, 8) ? GEOMETRY_ROUTED : 0;
    canvas->fragment =
        one_in(seed, 2) ? FRAGMENT_SMOOTH : FRAGMENT_FLAT + below(seed, RANDOM_SHADER_COUNT - FRAGMENT_FLAT);
    if (one_in(seed, 16))
        canvas->fragment = NO_SHADER;
    vary_samples(&state->output.multisample, seed);
    vary_tests(&state->fragment.depth_stencil, seed);
    vary_blending(&state->output.blend, canvas->fragment == FRAGMENT_DUAL, seed);
    if (one_in(seed, 4))
        state->pre_raster.scissors[0] = random_rect(canvas, seed);
    state->pre_raster.viewport_count = 2;
    state->pre_raster.viewports[1] = (VkViewport){2.25f, 60, 90, -55.5f, 0.9f, 0.2f};
    state->pre_raster.scissors[1] = random_rect(canvas, seed);
    if (canvas->pass.density.texels)
        return;
    state->pre_raster.rate.size = fragment_size(below(seed, FRAGMENT_SIZES));
    for (int n = 0; n < 2; n++)
        state->pre_raster.rate.combiners[n] = below(seed, VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MUL_KHR + 1);
}

static float random_value(uint64_t *seed, float low, float high, bool wild) {
    static const float extremes[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -1e30f, 3e9f, 1e-30f, FLT_TRUE_MIN, -0.0f};
    return wild && one_in(seed, 24) ? ANY_OF(seed, extremes) : test_random_between(seed, low, high);
}

static void random_vertices(Vertex *vertices, uint32_t count, bool wild, uint64_t *seed) {
    static const float radii[] = {0.02f, 0.1f, 0.1f, 0.3f, 0.3f, 1, 3, 2000};
    float center[2] = {0}, radius = 0;
    for (uint32_t n = 0; n < count; n++) {
        Vertex *vertex = &vertices[n];
        const float w = vertex->position[3] = random_value(seed, one_in(seed, 16) ? -1 : 0.5f, 2, wild);
        radius = n % 3 ? radius : ANY_OF(seed, radii);
        for (int axis = 0; axis < 2; axis++) {
            center[axis] = n % 3 ? center[axis] : test_random_between(seed, -1, 1);
            vertex->position[axis] = (center[axis] + random_value(seed, -radius, radius, wild)) * w;
        }
        vertex->position[2] = random_value(seed, -0.05f, 1.05f, wild) * w;
        for (int i = 0; i < 4; i++)
            vertex->color[i] = random_value(seed, -0.2f, 1.2f, wild);
        vertex->rate = (int32_t)below(seed, 16);
        vertex->layer = one_in(seed, 3);
        vertex->viewport = one_in(seed, 4);
        vertex->point_size = (int32_t)below(seed, 12);
    }
}

/* Packs the triangles closely, so that they crowd cells or hide each other. */
static void heap_up(Vertex *vertices, uint32_t count, const Canvas *canvas, uint64_t *seed) {
    const float radius = one_in(seed, 3) ? 12 : 2, spread = 4 + radius; /* in pixels */
    const float pixel[2] = {2.0f / (float)canvas->info.width, 2.0f / (float)canvas->info.height};
    float center[3] = {0};
    for (uint32_t n = 0; n < count; n++) {
        float *position = vertices[n].position;
        for (int axis = 0; axis < 3 && n % 3 == 0; axis++)
            center[axis] = test_random_between(seed, -1, 1);
        for (int axis = 0; axis < 2; axis++)
            position[axis] =
                (spread * center[axis] + test_random_between(seed, -radius, radius)) * pixel[axis] * position[3];
        position[2] = (0.5f + 0.4f * center[2] + test_random_between(seed, -0.05f, 0.05f)) * position[3];
    }
}

static void clear_a_part(Canvas *canvas, uint64_t *seed) {
    const VkClearAttachment what = {1 + below(seed, 7), 0, {.depthStencil = {0.75f, 0}}};
    vrs_raster_clear(canvas->raster, &what, &(VkClearRect){random_rect(canvas, seed), 0, 1});
}

Canvas *draw_random_pass(uint64_t seed, Manner manner) {
    const bool wild = seed % 4 == 3;
    Canvas *canvas = open_random_canvas(&seed, manner.threads);
    VrsCounters counters = {0};
    VrsPassStatistics statistics = {0};
    canvas->isa = manner.isa;
    canvas->draw.counters = manner.queried ? &counters : NULL;
    canvas->pass.controls.statistics = manner.with_statistics ? &statistics : NULL;
    if (manner.with_bounds)
        canvas_ask_for_bounds(canvas);
    const VrsDrawState plain = canvas->state;
    canvas_begin(canvas);
    for (uint32_t draws = 1 + below(&seed, 6); draws > 0; draws--) {
        const bool heaped = one_in(&seed, 6);
        const uint32_t count = heaped ? HEAP_VERTICES : 1 + below(&seed, MOST_VERTICES);
        Vertex *vertices = canvas_allocate(canvas, count, sizeof *vertices);
        random_vertices(vertices, count, wild, &seed);
        canvas->state = plain;
        vary_draw(canvas, &seed);
        if (heaped) {
            heap_up(vertices, count, canvas, &seed);
            canvas->state.vertex_input = plain.vertex_input;
            canvas->state.pre_raster.rasterization = plain.pre_raster.rasterization;
            canvas->state.output.multisample = plain.output.multisample;
            canvas->state.output.blend = plain.output.blend;
            canvas->fragment = one_in(&seed, 4) ? canvas->fragment : FRAGMENT_MIXED;
            canvas->state.fragment.depth_stencil.stencil_test = false;
        }
        canvas->fragment = manner.fragment ? manner.fragment : canvas->fragment;
        canvas_draw(canvas, vertices, count);
        if (one_in(&seed, 8))
            clear_a_part(canvas, &seed);
        if (manner.flushed)
            vrs_raster_flush(canvas->raster);
    }
    canvas_end(canvas);
    canvas->draw.counters = NULL;
    canvas->pass.controls.statistics = NULL;
    return canvas;
}

uint64_t render_random_pass(uint64_t seed, Manner manner) {
    Canvas *canvas = draw_random_pass(seed, manner);
    const uint64_t digest = canvas_digest(canvas);
    canvas_close(canvas);
    return digest;
}
