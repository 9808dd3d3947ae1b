/* Fragments under a density map, which have one set of samples for their whole area. */
#include "model.h"
#include "suites.h"

/* 100 / 7 and 76 / 10, rounded down and then up to a power of two. */
enum { MAP_WIDTH = 7, MAP_HEIGHT = 10, REGION_WIDTH = 16, REGION_HEIGHT = 8, VIEWS = 2 };

/* Bytes of a UNORM map on both sides of each step, and the side that 1 / density rounds down to. */
static const struct {
    float byte;
    uint32_t side;
} DENSITIES[] = {{255, 1}, {128, 1}, {127, 2}, {64, 2}, {63, 4}, {1, 4}};

typedef struct Map {
    uint32_t choices[VIEWS][MAP_HEIGHT][MAP_WIDTH][2];
    float texels[VIEWS * MAP_HEIGHT * MAP_WIDTH][2];
    VkOffset2D offsets[VIEWS];
} Map;

static Canvas *open_with_map(Map *map, uint32_t samples, uint32_t map_layers, uint64_t seed) {
    Canvas *canvas = canvas_open((CanvasInfo){.samples = samples, .layers = VIEWS});
    for (uint32_t n = 0; n < 2 * VRS_COUNT(map->texels); n++) {
        const uint32_t choice = test_random(&seed) % VRS_COUNT(DENSITIES), texel = n / 2;
        map->choices[texel / MAP_WIDTH / MAP_HEIGHT][texel / MAP_WIDTH % MAP_HEIGHT][texel % MAP_WIDTH][n % 2] = choice;
        map->texels[texel][n % 2] = DENSITIES[choice].byte / 255;
    }
    canvas->pass.layers = 1;
    canvas->pass.view_mask = (1 << VIEWS) - 1;
    canvas->pass.features = (VrsRateFeatures){0};
    canvas->pass.density = (VrsDensityMap){(const float(*)[2])map->texels, MAP_WIDTH,    MAP_HEIGHT, map_layers,
                                           canvas->pass.area.extent,       map->offsets, map_layers};
    canvas->fragment = FRAGMENT_SIZE;
    return canvas;
}

static int32_t texel_under(uint32_t pixel, int32_t region, int32_t offset, int32_t count) {
    const int32_t center = (int32_t)pixel / region * region + region / 2;
    return VRS_CLAMP((center - offset) / region, 0, count - 1);
}

static VkExtent2D area_at(const Canvas *canvas, const Map *map, Spot at) {
    const uint32_t layer = at.layer % canvas->pass.density.layers;
    const int32_t x = texel_under(at.x, REGION_WIDTH, map->offsets[layer].x, MAP_WIDTH);
    const int32_t y = texel_under(at.y, REGION_HEIGHT, map->offsets[layer].y, MAP_HEIGHT);
    const uint32_t *choices = map->choices[layer][y][x];
    return (VkExtent2D){DENSITIES[choices[0]].side, DENSITIES[choices[1]].side};
}

START_TEST(each_region_has_its_texels_area) {
    Map map = {0};
    Canvas *canvas = open_with_map(&map, 1, _i % 2 ? VIEWS : 1, (uint64_t)_i);
    if (_i >= 2) {
        map.offsets[0] = (VkOffset2D){32, -16};
        map.offsets[1] = (VkOffset2D){-16, 24};
    }
    VrsCounters counters = {0};
    canvas->draw.counters = &counters;
    canvas_fill(canvas, (float[4]){1}, 0);
    uint64_t fragments = 0;
    EACH_SPOT (canvas, at) {
        const VkExtent2D area = area_at(canvas, &map, at);
        const Point center = fragment_center(at, area);
        expect_near(at, "FragSizeEXT", color_at(canvas, at, 1), 10 * area.width + area.height, 0);
        expect_near(at, "FragCoord.x", color_at(canvas, at, 2) * SUBPIXELS, (double)center.x, 0);
        expect_near(at, "FragCoord.y", color_at(canvas, at, 3) * SUBPIXELS, (double)center.y, 0);
        fragments += at.x % area.width == 0 && at.y % area.height == 0;
    }
    ck_assert_uint_eq(counters.fragment_invocations, fragments);
    canvas_close(canvas);
}

START_TEST(coverage_and_depth_are_as_coarse_as_colour) {
    Map map = {0};
    Canvas *canvas = open_with_map(&map, 1u << _i / 2, VIEWS, (uint64_t)_i);
    VrsCounters counters = {0};
    canvas->draw.counters = _i % 2 ? &counters : NULL; /* for the ordered path */
    canvas_test_depth(canvas, VK_COMPARE_OP_ALWAYS);
    Soup soup;
    random_soup(&soup, canvas, (uint64_t)_i);
    canvas_render(canvas, soup.vertices, SOUP_VERTICES);
    EACH_SPOT (canvas, at)
        expect_soup(canvas, &soup, at, sample_point(canvas, at, area_at(canvas, &map, at)));
    canvas_close(canvas);
}

void add_density_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_region_has_its_texels_area, 0, 4);
    tcase_add_loop_test(tests, coverage_and_depth_are_as_coarse_as_colour, 0, 6);
}
