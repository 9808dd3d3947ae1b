/* "Basic Polygon Rasterization" done the slow way, one sample at a time, sharing no code with the rasterizer. */
#pragma once
#include "canvas.h"

enum { SUBPIXELS = 256, SAMPLE_COUNTS = 5, FRAGMENT_SIZES = 9 };

static const VkExtent2D PIXEL = {1, 1};

/* In subpixels. */
typedef struct Point {
    int64_t x, y;
} Point;

typedef struct Triangle {
    Point corners[3];
    float depths[3];
} Triangle;

/* Twice the area of a, b, p: positive if they run clockwise. */
int64_t edge_function(Point a, Point b, Point p);
bool triangle_covers(const Triangle *triangle, Point p);
/* The plane that has these values at the corners. */
double triangle_mix(const Triangle *triangle, const float values[3], Point p);

/* Counts through all nine. */
VkExtent2D fragment_size(uint32_t index);
int32_t rate_code(VkExtent2D size);

/* Where the spot's sample lies if one set of samples, standard or custom, is spread over `area` pixels. */
Point sample_point(const Canvas *canvas, Spot at, VkExtent2D area);
Point fragment_center(Spot at, VkExtent2D size);

/* Its red is `tag`. `w` is a power of two, which keeps the position exact. */
Vertex vertex_at(const Canvas *canvas, Point p, float depth, float w, float tag);

/* Anywhere on the canvas. */
Point random_point(const Canvas *canvas, uint64_t *seed);

enum { SOUP_TRIANGLES = 48, SOUP_VERTICES = 3 * SOUP_TRIANGLES };

/* Triangle n has the tag n + 1. */
typedef struct Soup {
    Triangle triangles[SOUP_TRIANGLES];
    Vertex vertices[SOUP_VERTICES];
} Soup;

/* Of either winding, from within a pixel to thousands across, the largest first. Many have edges through samples. */
void random_soup(Soup *soup, const Canvas *canvas, uint64_t seed);
/* The tag of the last that covers the point, or 0. */
uint32_t last_tag(const Soup *soup, Point p);
uint32_t sum_of_tags(const Soup *soup, Point p);
/* Fails the test unless the spot has the tag and the depth of the last triangle that covers `p`. */
void expect_soup(const Canvas *canvas, const Soup *soup, Spot at, Point p);
