/* A pass and a draw's state for raster/raster.h, with attachments in plain memory, where each sample can be read. */
#pragma once
#include "base/util.h"
#include "raster/raster.h"
#include "shaders.h"
#include "support/test.h"

#include <vrsref/profile.h>

typedef struct Vertex {
    float position[4];
    float color[4];
    int32_t rate, layer, viewport, point_size;
} Vertex;

/* Four tiles, of which three are cut short within a cell. */
enum { CANVAS_WIDTH = 100, CANVAS_HEIGHT = 76 };

/* Zero gives that size, one of everything else, and 32-bit floats. */
typedef struct CanvasInfo {
    uint32_t width, height, samples, layers, threads;
    VkFormat color, depth;
} CanvasInfo;

/* It starts out clearing colour and stencil to 0 and depth to 1, with no test enabled. The viewport's sides are the
 * next powers of two, so that a position in subpixels is exact in clip space. Tests change the members freely. */
typedef struct Canvas {
    CanvasInfo info;
    VrsIsa isa;
    VrsPassInfo pass;
    VrsDrawState state;
    VrsDraw draw; /* its indices, instances, bindings and counters are used */
    Shader vertex, geometry, fragment;
    VrsProfile *profile;
    VrsRaster *raster;
    uint32_t owned_count;
    void *owned[64];
    struct CanvasBounds *bounds; /* see bounded.h */
} Canvas;

Canvas *canvas_open(CanvasInfo info);
void canvas_close(Canvas *canvas);

/* Both are zeroed, and last until the canvas is closed. A surface has the canvas's layers. */
void *canvas_allocate(Canvas *canvas, size_t count, size_t size);
VrsSurface canvas_surface(Canvas *canvas, VkFormat format, VkExtent2D size, uint32_t samples);

void canvas_begin(Canvas *canvas);
/* The vertices last until the end. An indexed draw takes all the indices. */
void canvas_draw(Canvas *canvas, const Vertex *vertices, uint32_t count);
void canvas_end(Canvas *canvas);
/* All three. */
void canvas_render(Canvas *canvas, const Vertex *vertices, uint32_t count);
/* Renders one clockwise triangle that covers the viewport. */
void canvas_fill(Canvas *canvas, const float color[4], float depth);

void canvas_add_colors(Canvas *canvas);
void canvas_test_depth(Canvas *canvas, VkCompareOp compare);

/* Of the bytes of all attachments. */
uint64_t canvas_digest(const Canvas *canvas);

typedef struct Spot {
    uint32_t x, y, sample, layer;
} Spot;

Spot canvas_next(const Canvas *canvas, Spot at);
#define EACH_SPOT(canvas, at) for (Spot at = {0}; (at).layer < (canvas)->info.layers; (at) = canvas_next(canvas, at))

VkClearColorValue surface_at(const VrsSurface *surface, Spot at);
float color_at(const Canvas *canvas, Spot at, int component);
float depth_at(const Canvas *canvas, Spot at);

/* Unlike Check's assertions, it costs nothing when it holds. */
void expect_near(Spot at, const char *what, double actual, double expected, double tolerance);
