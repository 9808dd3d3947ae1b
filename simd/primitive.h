/* A primitive after clipping and setup, as the tiles receive it. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Corners lie between the guard limits, so an edge's x and y each span less than 2^23 subpixels. With sample
 * positions in sixteenths, an edge function then changes by less than 2^30 across a tile, and fits 32 bits. */
enum {
    VRS_SUBPIXEL_BITS = 8,
    VRS_SUBPIXELS = 1 << VRS_SUBPIXEL_BITS,
    VRS_SAMPLE_LOCATION_BITS = 4,
    VRS_SAMPLE_STEPS = 1 << VRS_SAMPLE_LOCATION_BITS,
    VRS_GUARD_LOW = -7000,
    VRS_GUARD_HIGH = 23000,
    VRS_SMALL_SIDE = 4,
};

/* A function that is linear in the framebuffer: its value at some origin, and its change per pixel. */
typedef struct VrsPlane {
    float at, dx, dy;
} VrsPlane;

/* The weight of vertex 1 or 2 at a point is second or third there, divided by inverse_w. */
typedef struct VrsWeights {
    float x, y; /* the origin */
    VrsPlane second, third, inverse_w;
} VrsWeights;

/* What anything but an unclipped triangle needs besides. */
typedef struct VrsShape {
    int32_t x, y; /* of a fourth corner */
    VrsWeights weights;
    float point_size; /* 0 unless it is a point, whose centre is the weights' origin */
} VrsShape;

typedef struct VrsPrimitive {
    int32_t x[3], y[3];     /* in subpixels, clockwise where y points down */
    float inverse_area;     /* of the parallelogram on the corners, in subpixels */
    VrsPlane depth;         /* from corner 0 */
    uint16_t left, top;     /* the first pixel that it may cover, within the scissor */
    uint16_t right, bottom; /* and the last */
    uint16_t vertices[3];   /* in its chunk; the provoking one first */
    uint16_t source;        /* the input primitive, counted in its chunk */
    uint16_t layer;
    uint8_t rate;        /* the low bits of PrimitiveShadingRateKHR */
    uint8_t rate_excess; /* its other bits, up to 255, which only a trace reports */
    uint8_t viewport;
    bool front_facing : 1, has_shape : 1, has_four_corners : 1;
    /* If not zero, all that it covers: bit 4 * y + x is the pixel that is so far from the first. */
    uint16_t small_pixels;
    VrsShape shape[];
} VrsPrimitive;
