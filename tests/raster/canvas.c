#include "canvas.h"

#include "image/format.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void *canvas_allocate(Canvas *canvas, size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory || canvas->owned_count == VRS_COUNT(canvas->owned))
        ck_abort_msg("out of memory");
    return canvas->owned[canvas->owned_count++] = memory;
}

VrsSurface canvas_surface(Canvas *canvas, VkFormat format, VkExtent2D size, uint32_t samples) {
    VrsSurface surface = {
        NULL, format, size.width, size.height, canvas->info.layers, samples, vrs_format(format)->bytes};
    surface.row_pitch = (size_t)size.width * surface.texel_bytes;
    surface.sample_pitch = surface.row_pitch * size.height;
    surface.layer_pitch = surface.sample_pitch * samples;
    surface.data = canvas_allocate(canvas, surface.layers, surface.layer_pitch);
    return surface;
}

static float next_power_of_two(uint32_t value) {
    return (float)(1u << vrs_log2(2 * value - 1));
}

static void start_state(VrsDrawState *state, const CanvasInfo *info) {
    for (uint32_t n = 0; n < 3; n++) {
        state->vertex_input.attributes[n].format = n < 2 ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R32G32B32A32_SINT;
        state->vertex_input.attributes[n].offset = n * sizeof(float[4]);
    }
    state->vertex_input.bindings[0].stride = sizeof(Vertex);
    state->vertex_input.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    state->pre_raster.rasterization.front_face = VK_FRONT_FACE_CLOCKWISE;
    state->pre_raster.rasterization.line_width = 1;
    state->pre_raster.viewport_count = 1;
    state->pre_raster.viewports[0] =
        (VkViewport){0, 0, next_power_of_two(info->width), next_power_of_two(info->height), 0, 1};
    state->pre_raster.scissors[0].extent = (VkExtent2D){info->width, info->height};
    state->output.multisample.samples = info->samples;
    state->output.multisample.mask = UINT32_MAX;
    state->output.blend.attachments[0].colorWriteMask = 0xf;
    state->pre_raster.rate.size = (VkExtent2D){1, 1};
}

static void start_pass(Canvas *canvas) {
    const CanvasInfo *info = &canvas->info;
    const VkExtent2D size = {info->width, info->height};
    canvas->pass = (VrsPassInfo){
        .area.extent = size,
        .layers = info->layers,
        .color_count = 1,
        .colors = {{canvas_surface(canvas, info->color, size, info->samples), .clear = true}},
        .depth = {canvas_surface(canvas, info->depth, size, info->samples), .clear = true,
                  .clear_value.depthStencil.depth = 1},
        .stencil = {canvas_surface(canvas, VK_FORMAT_S8_UINT, size, info->samples), .clear = true},
        .device = vrs_profile_rate_device(canvas->profile),
        .features = {.pipeline = true, .primitive = true, .attachment = true},
    };
}

Canvas *canvas_open(CanvasInfo info) {
    Canvas *canvas = calloc(1, sizeof *canvas);
    VrsProfile *profile = vrs_profile_open("reference", NULL);
    ck_assert(canvas && profile);
    canvas->info = (CanvasInfo){info.width ? info.width : CANVAS_WIDTH,
                                info.height ? info.height : CANVAS_HEIGHT,
                                VRS_MAX(info.samples, 1),
                                VRS_MAX(info.layers, 1),
                                VRS_MAX(info.threads, 1),
                                info.color ? info.color : VK_FORMAT_R32G32B32A32_SFLOAT,
                                info.depth ? info.depth : VK_FORMAT_D32_SFLOAT};
    canvas->isa = vrs_isa_best();
    canvas->profile = profile;
    canvas->vertex = VERTEX_PLAIN;
    canvas->fragment = FRAGMENT_FLAT;
    canvas->draw.instance_count = 1;
    start_state(&canvas->state, &canvas->info);
    start_pass(canvas);
    return canvas;
}

void canvas_close(Canvas *canvas) {
    if (canvas->raster)
        vrs_raster_destroy(canvas->raster);
    vrs_profile_free(canvas->profile);
    for (uint32_t n = 0; n < canvas->owned_count; n++)
        free(canvas->owned[n]);
    free(canvas);
}

void canvas_begin(Canvas *canvas) {
    omp_set_num_threads((int)canvas->info.threads);
    if (!canvas->raster)
        canvas->raster = vrs_raster_create(canvas->isa);
    ck_assert_ptr_nonnull(canvas->raster);
    vrs_raster_begin(canvas->raster, &canvas->pass);
}

void canvas_draw(Canvas *canvas, const Vertex *vertices, uint32_t count) {
    static const VrsBindings no_bindings;
    const VrsBufferRange buffers[VRS_MAX_VERTEX_INPUTS] = {{(const uint8_t *)vertices, count * sizeof *vertices}};
    VrsDraw draw = canvas->draw;
    draw.stages[VRS_STAGE_VERTEX] = shader_program(canvas->vertex, canvas->isa);
    draw.stages[VRS_STAGE_GEOMETRY] = shader_program(canvas->geometry, canvas->isa);
    draw.stages[VRS_STAGE_FRAGMENT] = shader_program(canvas->fragment, canvas->isa);
    if (canvas->pass.controls.choices)
        draw.sources = shader_sources(canvas->vertex, canvas->geometry, canvas->fragment, canvas->isa);
    draw.state = &canvas->state;
    draw.bindings = draw.bindings ? draw.bindings : &no_bindings;
    draw.vertex_buffers = buffers;
    draw.count = draw.index_bytes ? (uint32_t)(draw.indices.size / draw.index_bytes) : count;
    vrs_raster_draw(canvas->raster, &draw);
}

void canvas_end(Canvas *canvas) {
    VrsError error;
    if (!vrs_raster_end(canvas->raster, &error))
        ck_abort_msg("%s", error.message);
}

void canvas_render(Canvas *canvas, const Vertex *vertices, uint32_t count) {
    canvas_begin(canvas);
    canvas_draw(canvas, vertices, count);
    canvas_end(canvas);
}

void canvas_fill(Canvas *canvas, const float color[4], float depth) {
    Vertex corners[] = {{{-1, -1, depth, 1}}, {{3, -1, depth, 1}}, {{-1, 3, depth, 1}}};
    for (int n = 0; n < 3; n++)
        memcpy(corners[n].color, color, sizeof corners[n].color);
    canvas_render(canvas, corners, 3);
}

void canvas_add_colors(Canvas *canvas) {
    const VkBlendFactor one = VK_BLEND_FACTOR_ONE;
    canvas->state.output.blend.attachments[0] =
        (VkPipelineColorBlendAttachmentState){true, one, one, VK_BLEND_OP_ADD, one, one, VK_BLEND_OP_ADD, 0xf};
}

void canvas_test_depth(Canvas *canvas, VkCompareOp compare) {
    canvas->state.fragment.depth_stencil.depth_test = canvas->state.fragment.depth_stencil.depth_write = true;
    canvas->state.fragment.depth_stencil.depth_compare = compare;
}

static uint64_t add_to_digest(uint64_t digest, const VrsAttachment *attachment) {
    const VrsSurface *surfaces[] = {&attachment->surface, &attachment->resolve};
    for (size_t n = 0; n < VRS_COUNT(surfaces); n++)
        digest = XXH3_64bits_withSeed(surfaces[n]->data, surfaces[n]->layers * surfaces[n]->layer_pitch, digest);
    return digest;
}

uint64_t canvas_digest(const Canvas *canvas) {
    uint64_t digest = add_to_digest(add_to_digest(0, &canvas->pass.depth), &canvas->pass.stencil);
    for (uint32_t n = 0; n < canvas->pass.color_count; n++)
        digest = add_to_digest(digest, &canvas->pass.colors[n]);
    return digest;
}

Spot canvas_next(const Canvas *canvas, Spot at) {
    if (at.x + 1 < canvas->info.width)
        return (Spot){at.x + 1, at.y, at.sample, at.layer};
    if (at.y + 1 < canvas->info.height)
        return (Spot){0, at.y + 1, at.sample, at.layer};
    return at.sample + 1 < canvas->info.samples ? (Spot){0, 0, at.sample + 1, at.layer} : (Spot){.layer = at.layer + 1};
}

VkClearColorValue surface_at(const VrsSurface *surface, Spot at) {
    const uint8_t *texel = vrs_surface_texel(surface, at.x, at.y, at.layer, at.sample);
    VkClearColorValue value = {0};
    if (surface->format == VK_FORMAT_R32G32B32A32_SFLOAT || surface->format == VK_FORMAT_D32_SFLOAT)
        memcpy(&value, texel, surface->texel_bytes);
    else
        vrs_format_decode_one(vrs_format(surface->format), texel, &value);
    return value;
}

float color_at(const Canvas *canvas, Spot at, int component) {
    return surface_at(&canvas->pass.colors[0].surface, at).float32[component];
}

float depth_at(const Canvas *canvas, Spot at) {
    return surface_at(&canvas->pass.depth.surface, at).float32[0];
}

void expect_near(Spot at, const char *what, double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        ck_abort_msg("%s is %.9g, not %.9g, at sample %u of pixel %u,%u in layer %u", what, actual, expected, at.sample,
                     at.x, at.y, at.layer);
}
