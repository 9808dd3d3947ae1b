#include "model.h"

/* A step of a 16-bit depth buffer. */
static const double DEPTH_TOLERANCE = 0x1p-16;

int64_t edge_function(Point a, Point b, Point p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

bool triangle_covers(const Triangle *triangle, Point p) {
    const Point *corners = triangle->corners;
    const bool clockwise = edge_function(corners[0], corners[1], corners[2]) > 0;
    for (int n = 0; n < 3; n++) {
        const Point a = corners[clockwise ? n : (n + 1) % 3], b = corners[clockwise ? (n + 1) % 3 : n];
        const bool top_or_left = b.y < a.y || (b.y == a.y && b.x > a.x);
        if (edge_function(a, b, p) < !top_or_left)
            return false;
    }
    return true;
}

double triangle_mix(const Triangle *triangle, const float values[3], Point p) {
    const Point *corners = triangle->corners;
    double sum = 0;
    for (int n = 0; n < 3; n++)
        sum += values[n] * (double)edge_function(corners[(n + 1) % 3], corners[(n + 2) % 3], p);
    return sum / (double)edge_function(corners[0], corners[1], corners[2]);
}

VkExtent2D fragment_size(uint32_t index) {
    return (VkExtent2D){1u << index / 3, 1u << index % 3};
}

int32_t rate_code(VkExtent2D size) {
    return (int32_t)(size.width / 2 << 2 | size.height / 2);
}

Point sample_point(const Canvas *canvas, Spot at, VkExtent2D area) {
    /* "Standard Sample Locations", in sixteenths: x, then y, as hexadecimal digits. */
    static const uint8_t standard[SAMPLE_COUNTS][16] = {
        {0x88},
        {0xcc, 0x44},
        {0x62, 0xe6, 0x2a, 0xae},
        {0x95, 0x7b, 0xd9, 0x53, 0x3d, 0x17, 0xbf, 0xf1},
        {0x99, 0x75, 0x5a, 0xc7, 0x36, 0xad, 0xdb, 0xb3, 0x6e, 0x81, 0x42, 0x2c, 0x08, 0xf4, 0xef, 0x10}};
    const VrsMultisampleState *state = &canvas->state.output.multisample;
    const uint8_t digits = standard[vrs_log2(state->samples)][at.sample];
    Point offset = {(digits >> 4) * SUBPIXELS / 16, (digits & 15) * SUBPIXELS / 16};
    if (state->custom_locations) {
        const uint32_t pixel = at.x % state->grid.width + at.y % state->grid.height * state->grid.width;
        const VkSampleLocationEXT location = state->locations[pixel * state->samples + at.sample];
        offset = (Point){(int64_t)(location.x * SUBPIXELS), (int64_t)(location.y * SUBPIXELS)};
    }
    return (Point){(at.x / area.width * SUBPIXELS + offset.x) * area.width,
                   (at.y / area.height * SUBPIXELS + offset.y) * area.height};
}

Point fragment_center(Spot at, VkExtent2D size) {
    return (Point){(at.x / size.width * SUBPIXELS + SUBPIXELS / 2) * size.width,
                   (at.y / size.height * SUBPIXELS + SUBPIXELS / 2) * size.height};
}

Vertex vertex_at(const Canvas *canvas, Point p, float depth, float w, float tag) {
    const VkViewport *viewport = &canvas->state.pre_raster.viewports[0];
    const float x = (float)(2 * p.x) / SUBPIXELS / viewport->width - 1;
    const float y = (float)(2 * p.y) / SUBPIXELS / viewport->height - 1;
    return (Vertex){{x * w, y * w, depth * w, w}, {tag}};
}

Point random_point(const Canvas *canvas, uint64_t *seed) {
    const int64_t x = test_random(seed) % (canvas->info.width * SUBPIXELS);
    return (Point){x, test_random(seed) % (canvas->info.height * SUBPIXELS)};
}

static int64_t random_near(uint64_t *seed, int64_t center, int64_t radius, int64_t step) {
    return (center + test_random(seed) % (2 * radius) - radius) / step * step;
}

void random_soup(Soup *soup, const Canvas *canvas, uint64_t seed) {
    /* The largest stay clear of the guard planes, since clipping moves an edge by part of a subpixel. */
    static const int64_t radii[] = {6000 * SUBPIXELS, 300 * SUBPIXELS, 60 * SUBPIXELS,
                                    20 * SUBPIXELS,   5 * SUBPIXELS,   SUBPIXELS};
    static const int64_t steps[] = {1, SUBPIXELS / 16, SUBPIXELS / 2, 4 * SUBPIXELS + SUBPIXELS / 2};
    for (uint32_t n = 0; n < SOUP_TRIANGLES; n++) {
        Triangle *triangle = &soup->triangles[n];
        const Point center = random_point(canvas, &seed);
        const int64_t radius = radii[n * VRS_COUNT(radii) / SOUP_TRIANGLES], step = steps[n % VRS_COUNT(steps)];
        for (uint32_t i = 0; i < 3; i++) {
            /* An edge of each passes near the centre, or the large ones would hardly ever show one. */
            const Point *first = triangle->corners;
            const Point around = i == 1 ? (Point){2 * center.x - first->x, 2 * center.y - first->y} : center;
            triangle->corners[i].x = random_near(&seed, around.x, i == 1 ? SUBPIXELS : radius, step);
            triangle->corners[i].y = random_near(&seed, around.y, i == 1 ? SUBPIXELS : radius, step);
            triangle->depths[i] = test_random_between(&seed, 0.1f, 0.9f);
            const float w = (float)(1 << test_random(&seed) % 3);
            soup->vertices[3 * n + i] = vertex_at(canvas, triangle->corners[i], triangle->depths[i], w, (float)n + 1);
        }
    }
}

uint32_t last_tag(const Soup *soup, Point p) {
    uint32_t tag = SOUP_TRIANGLES;
    while (tag && !triangle_covers(&soup->triangles[tag - 1], p))
        tag--;
    return tag;
}

void expect_soup(const Canvas *canvas, const Soup *soup, Spot at, Point p) {
    const uint32_t tag = last_tag(soup, p);
    const Triangle *last = &soup->triangles[tag ? tag - 1 : 0];
    expect_near(at, "the tag", color_at(canvas, at, 0), tag, 0);
    expect_near(at, "depth", depth_at(canvas, at), tag ? triangle_mix(last, last->depths, p) : 1, DEPTH_TOLERANCE);
}

uint32_t sum_of_tags(const Soup *soup, Point p) {
    uint32_t sum = 0;
    for (uint32_t n = 0; n < SOUP_TRIANGLES; n++)
        sum += triangle_covers(&soup->triangles[n], p) ? n + 1 : 0;
    return sum;
}
