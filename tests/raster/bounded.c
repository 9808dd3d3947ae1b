#include "bounded.h"

#include <math.h>
#include <string.h>

const VrsSurface *bounded_surface(const Canvas *canvas, uint32_t index) {
    const uint32_t own = index % BOUNDED_RESOLVE;
    const VrsAttachment *attachment = own == BOUNDED_DEPTH     ? &canvas->pass.depth
                                      : own == BOUNDED_STENCIL ? &canvas->pass.stencil
                                                               : &canvas->pass.colors[own];
    return index < BOUNDED_RESOLVE ? &attachment->surface : &attachment->resolve;
}

static size_t index_of(const VrsSurface *surface, Spot at) {
    return (size_t)(vrs_surface_texel(surface, at.x, at.y, at.layer, at.sample) - surface->data) / surface->texel_bytes;
}

static void take(void *user, const VrsTileBounds *tile) {
    CanvasBounds *bounds = user;
    const uint32_t index = (tile->aspect == VK_IMAGE_ASPECT_DEPTH_BIT     ? BOUNDED_DEPTH
                            : tile->aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? BOUNDED_STENCIL
                                                                          : tile->attachment) +
                           tile->is_resolve * BOUNDED_RESOLVE;
    const VrsSurface *low = &bounds->of[index].low, *high = &bounds->of[index].high;
    const size_t width = tile->area.extent.width, bytes = tile->format->bytes;
    for (Spot at = {(uint32_t)tile->area.offset.x, .layer = tile->layer}; at.sample < tile->samples; at.sample++)
        for (at.y = (uint32_t)tile->area.offset.y; at.y < tile->area.offset.y + tile->area.extent.height; at.y++) {
            const size_t from = vrs_bounds_index(at.x, at.y, at.sample), to = index_of(low, at);
            memcpy(low->data + to * bytes, tile->low + from * bytes, width * bytes);
            memcpy(high->data + to * bytes, tile->high + from * bytes, width * bytes);
            for (size_t n = 0; n < width; n++)
                bounds->of[index].origins[to + n] = tile->origins ? tile->origins[from + n] : (VrsSampleOrigin){0};
            bounds->of[index].given += (uint32_t)width;
        }
}

void canvas_ask_for_bounds(Canvas *canvas) {
    CanvasBounds *bounds = canvas->bounds = canvas_allocate(canvas, 1, sizeof *bounds);
    bounds->request = (VrsBoundsRequest){bounds, take, .subpixel_bits = 8};
    bounds->choices.bounds = &bounds->request;
    canvas->pass.controls.choices = &bounds->choices;
    for (uint32_t n = 0; n < canvas->pass.color_count; n++)
        canvas->pass.colors[n].number = canvas->pass.colors[n].resolve_number = n;
    for (uint32_t index = 0; index < BOUNDED_COUNT; index++) {
        const VrsSurface *like = bounded_surface(canvas, index);
        if (!like->data)
            continue;
        const VkExtent2D size = {like->width, like->height};
        bounds->of[index].low = canvas_surface(canvas, like->format, size, like->samples);
        bounds->of[index].high = canvas_surface(canvas, like->format, size, like->samples);
        bounds->of[index].origins =
            canvas_allocate(canvas, like->layers * like->layer_pitch / like->texel_bytes, sizeof(VrsSampleOrigin));
    }
}

double value_at(const VrsSurface *surface, Spot at, int component) {
    const VkClearColorValue value = surface_at(surface, at);
    switch (vrs_format(surface->format)->numeric) {
    case VRS_NUMERIC_UINT: return value.uint32[component];
    case VRS_NUMERIC_SINT: return value.int32[component];
    default: return value.float32[component];
    }
}

Bounds bounds_at(const Canvas *canvas, uint32_t index, Spot at, int component) {
    const VrsSurface *low = &canvas->bounds->of[index].low;
    const VrsSampleOrigin origin = canvas->bounds->of[index].origins[index_of(low, at)];
    return (Bounds){value_at(low, at, component), value_at(&canvas->bounds->of[index].high, at, component), origin,
                    origin.components >> component & 1};
}

void expect_inside(Spot at, const char *what, double value, Bounds bounds) {
    if (isnan(value) ? !(bounds.high == INFINITY && bounds.low <= 0) : !(value >= bounds.low && value <= bounds.high))
        ck_abort_msg("%s is %.9g, outside %.9g to %.9g, at sample %u of pixel %u,%u in layer %u", what, value,
                     bounds.low, bounds.high, at.sample, at.x, at.y, at.layer);
}

void expect_narrow(Spot at, const char *what, Bounds bounds, double width) {
    if (bounds.is_undefined || !(bounds.high - bounds.low <= width))
        ck_abort_msg("%s may be %.9g to %.9g%s, which is wider than %.9g, at sample %u of pixel %u,%u", what,
                     bounds.low, bounds.high, bounds.is_undefined ? " or undefined" : "", width, at.sample, at.x, at.y);
}
