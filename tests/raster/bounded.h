/* A canvas that is drawn with bounds, and keeps them. */
#pragma once
#include "canvas.h"
#include "raster/bounds_request.h"
#include "raster/choices.h"

enum { BOUNDED_DEPTH = 3, BOUNDED_STENCIL, BOUNDED_RESOLVE, BOUNDED_COUNT = 2 * BOUNDED_RESOLVE };

typedef struct CanvasBounds {
    VrsChoices choices;
    VrsBoundsRequest request;
    /* By colour attachment, then depth and stencil; and after those their resolves. */
    struct {
        VrsSurface low, high;
        VrsSampleOrigin *origins;
        _Atomic uint32_t given; /* samples */
    } of[BOUNDED_COUNT];
    uint32_t widened_samples; /* for a test's own VrsBoundsRequest.widened */
} CanvasBounds;

/* Once the canvas has its attachments. The device has 8 subpixel bits. */
void canvas_ask_for_bounds(Canvas *canvas);
/* The surface that canvas->bounds->of[index] is about. */
const VrsSurface *bounded_surface(const Canvas *canvas, uint32_t index);

/* Integers are given as their values. */
typedef struct Bounds {
    double low, high;
    VrsSampleOrigin origin;
    bool is_undefined;
} Bounds;

Bounds bounds_at(const Canvas *canvas, uint32_t index, Spot at, int component);
double value_at(const VrsSurface *surface, Spot at, int component);

void expect_inside(Spot at, const char *what, double value, Bounds bounds);
/* That they are defined and no wider. */
void expect_narrow(Spot at, const char *what, Bounds bounds, double width);
