/* Density maps as a tiling GPU applies them. The pictures are made as Mesa's documentation of Turnip describes: each
 * bin takes one area from the texel under its centre, is drawn without any map at that much lower a resolution, and is
 * enlarged. So nothing of the reference's own handling of density maps goes into them. */
#include "base/file.h"
#include "base/png.h"
#include "base/util.h"
#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 256, HEIGHT = 192, TEXEL = 32, MAP_WIDTH = WIDTH / TEXEL, MAP_HEIGHT = HEIGHT / TEXEL, LOG_SIDES = 6 };

typedef uint8_t Picture[HEIGHT][WIDTH][4];

typedef struct Tiler {
    uint8_t map[MAP_HEIGHT][MAP_WIDTH][2];
    VkExtent2D bin;
    VkOffset2D offset;
    uint32_t largest_side;
    uint32_t fault; /* multiplies each side */
    bool loads;
} Tiler;

static Picture loaded, picture;

static uint8_t *load_png(const char *path) {
    size_t size;
    uint32_t width, height;
    char *file = vrs_read_file(path, 1 << 20, &size, NULL);
    uint8_t *rgba = file ? vrs_png_decode(file, size, WIDTH, &width, &height, NULL) : NULL;
    free(file);
    ck_assert_ptr_nonnull(rgba);
    return rgba;
}

static uint8_t *draw_smaller(VkExtent2D area) {
    char script[128];
    snprintf(script, sizeof script, "s/128, 96/%u, %u/; /DensityMapAttachment/d; s/(\"depth\": 1\\}\\}\\}),/\\1/",
             WIDTH / area.width, HEIGHT / area.height);
    derive("density.json", "small.json", script);
    render("small.json");
    return load_png("image.png");
}

/* The centre is that of the part within the framebuffer; with an offset the bins slide, and it is that of the whole. */
static int32_t texel_of_bin(int32_t pixel, int32_t bin, int32_t offset, int32_t framebuffer) {
    const int32_t slid = (pixel - offset + 8 * bin) / bin * bin - 8 * bin;
    const int32_t centre = offset ? slid + bin / 2 : (slid + VRS_MIN(slid + bin, framebuffer)) / 2;
    return VRS_CLAMP(centre / TEXEL, 0, framebuffer / TEXEL - 1);
}

static VkExtent2D area_at(const Tiler *tiler, int32_t x, int32_t y) {
    const uint8_t *bytes = tiler->map[texel_of_bin(y, (int32_t)tiler->bin.height, tiler->offset.y, HEIGHT)]
                                     [texel_of_bin(x, (int32_t)tiler->bin.width, tiler->offset.x, WIDTH)];
    return (VkExtent2D){VRS_MIN(1u << vrs_log2(UINT8_MAX / bytes[0]), tiler->largest_side) * tiler->fault,
                        VRS_MIN(1u << vrs_log2(UINT8_MAX / bytes[1]), tiler->largest_side) * tiler->fault};
}

static void save_picture(void) {
    ck_assert(vrs_png_save("image.png", **picture, WIDTH, HEIGHT, NULL));
}

/* Where nothing is drawn, alpha is 0. */
static void draw_in_bins(const Tiler *tiler) {
    uint8_t *smaller[LOG_SIDES][LOG_SIDES] = {0};
    for (int32_t y = 0; y < HEIGHT; y++)
        for (int32_t x = 0; x < WIDTH; x++) {
            const VkExtent2D area = area_at(tiler, x, y);
            uint8_t **rgba = &smaller[vrs_log2(area.width)][vrs_log2(area.height)];
            *rgba = *rgba ? *rgba : draw_smaller(area);
            const uint32_t i = x / area.width, j = y / area.height;
            const uint8_t *value = *rgba + 4 * (j * (WIDTH / area.width) + i);
            if (tiler->loads && !value[3])
                value = loaded[j * area.height + area.height / 2][i * area.width + area.width / 2];
            memcpy(picture[y][x], value, 4);
        }
    for (size_t n = 0; n < LOG_SIDES * LOG_SIDES; n++)
        free(smaller[n / LOG_SIDES][n % LOG_SIDES]);
    save_picture();
}

/* Writes tiled.json. */
static void write_scene(const Tiler *tiler, const char *profile) {
    ck_assert(vrs_write_file("map.bin", tiler->map, sizeof tiler->map, NULL));
    char script[512];
    snprintf(script, sizeof script,
             "s/128, 96/%u, %u/; s/\"version\": 1,/& \"profile\": \"%s\",/; /^ *\\[\\[/d; /^ *\\]\\}\\}$/d; "
             "s/\\[4, 3\\], \"data\".*/[%u, %u], \"file\": \"map.bin\"}/",
             WIDTH, HEIGHT, profile, MAP_WIDTH, MAP_HEIGHT);
    derive("density.json", "tiled.json", script);
    if (tiler->offset.x) {
        snprintf(script, sizeof script,
                 "/gravel.png/!s/\\{\"format\"/{\"flags\": \"FRAGMENT_DENSITY_MAP_OFFSET\", \"format\"/; "
                 "s/\"name\": \"density\",/& \"fragmentDensityOffsets\": [[%d, %d]],/",
                 tiler->offset.x, tiler->offset.y);
        derive("tiled.json", "tiled.json", script);
    }
    if (tiler->loads) {
        uint64_t seed = 1;
        for (size_t n = 0; n < sizeof loaded; n++)
            ((uint8_t *)loaded)[n] = n % 4 == 3 ? UINT8_MAX : (uint8_t)test_random(&seed);
        ck_assert(vrs_png_save("loaded.png", **loaded, WIDTH, HEIGHT, NULL));
        derive("tiled.json", "tiled.json",
               "s/\"color\": \\{/&\"file\": \"loaded.png\", /; s/\"CLEAR\"\\}\\]/\"LOAD\"}]/");
    }
}

/* Sharp around one texel, and coarser in rings out to `edge`. */
static Tiler foveated(VkExtent2D bin, uint8_t edge) {
    Tiler tiler = {.bin = bin, .largest_side = 4, .fault = 1};
    const uint8_t rings[][2] = {{255, 255}, {255, 127}, {127, 127}, {edge, 127}, {edge, edge}};
    for (int y = 0; y < MAP_HEIGHT; y++)
        for (int x = 0; x < MAP_WIDTH; x++)
            memcpy(tiler.map[y][x], rings[VRS_MIN(abs(x - 4) + abs(y - 3), 4)], 2);
    return tiler;
}

static Tiler uniform(uint8_t x, uint8_t y) {
    Tiler tiler = {.bin = {96, 64}, .largest_side = 32, .fault = 1};
    for (int n = 0; n < MAP_WIDTH * MAP_HEIGHT; n++)
        memcpy(tiler.map[n / MAP_WIDTH][n % MAP_WIDTH], (uint8_t[]){x, y}, 2);
    return tiler;
}

static void expect_wrong(VrsVerdict *verdict, uint64_t least) {
    ck_assert_int_eq(verdict->outcome, VRS_OUTCOME_FAILED);
    ck_assert_uint_ge(verdict->wrong_pixels, least);
    vrs_verdict_free(verdict);
}

/* The last two have edges that cut through the map's regions. */
static const struct {
    VkExtent2D bin;
    VkOffset2D offset;
} layouts[] = {{{96, 64}}, {{192, 96}}, {{96, 48}}, {{96, 64}, {24, -8}}};

START_TEST(a_bin_has_one_area) {
    Tiler tiler = foveated(layouts[_i].bin, 63);
    tiler.offset = layouts[_i].offset;
    write_scene(&tiler, "adreno-7xx");
    draw_in_bins(&tiler);
    expect_passed(judge_image("tiled.json"), VRS_PIXEL_OTHER_DENSITY_AREA, 5000);
    write_scene(&tiler, "reference"); /* which does not filter */
    expect_wrong(judge_image("tiled.json"), 100);
}

START_TEST(a_bin_is_no_coarser_than_the_map) {
    Tiler tiler = foveated((VkExtent2D){96, 64}, 127);
    tiler.fault = 2;
    write_scene(&tiler, "adreno-7xx");
    draw_in_bins(&tiler);
    expect_failed(judge_image("tiled.json"), "density-area-too-large", "");
}

static const uint8_t low_densities[][2] = {{31, 31}, {15, 15}, {31, 127}, {255, 31}, {7, 15}};

START_TEST(an_area_may_be_above_4x4) {
    Tiler tiler = uniform(low_densities[_i][0], low_densities[_i][1]);
    write_scene(&tiler, "adreno-7xx");
    draw_in_bins(&tiler);
    expect_passed(judge_image("tiled.json"), VRS_PIXEL_OTHER_DENSITY_AREA, 20000);
}

START_TEST(large_and_small_areas_mix) {
    Tiler tiler = foveated((VkExtent2D){64, 32}, 31);
    tiler.largest_side = 32;
    write_scene(&tiler, "adreno-7xx");
    draw_in_bins(&tiler);
    expect_passed(judge_image("tiled.json"), VRS_PIXEL_OTHER_DENSITY_AREA, 10000);
}

START_TEST(a_large_area_must_be_legal_and_have_the_right_colours) {
    Tiler tiler = uniform(_i ? 31 : 63, _i ? 31 : 63);
    tiler.fault = _i < 2 ? 2 : 1;
    write_scene(&tiler, "adreno-7xx");
    if (_i == 2)
        derive("yard.frag", "yard.frag", "s/\\* tint/* tint.gbr/");
    draw_in_bins(&tiler);
    if (_i == 2)
        derive("yard.frag", "yard.frag", "s/tint.gbr/tint/");
    expect_wrong(judge_image("tiled.json"), 2000);
}

START_TEST(loads_may_be_resampled) {
    Tiler tiler = foveated((VkExtent2D){96, 64}, 63);
    tiler.loads = true;
    write_scene(&tiler, "adreno-7xx");
    draw_in_bins(&tiler);
    expect_passed(judge_image("tiled.json"), VRS_PIXEL_OTHER_DENSITY_AREA, 5000);
    tiler.loads = false; /* which leaves the background black */
    draw_in_bins(&tiler);
    expect_wrong(judge_image("tiled.json"), 2000);
}

static void make_subsampled(void) {
    derive("tiled.json", "tiled.json", "s/^    \"(color|depth)\": \\{/&\"flags\": \"SUBSAMPLED\", /");
}

/* The sky is not drawn. With subsampledLoads, it comes out as a tiler's. */
START_TEST(the_reference_resamples_subsampled_loads_only) {
    Tiler tiler = uniform(63, 127);
    tiler.loads = true;
    write_scene(&tiler, _i == 2 ? "adreno-7xx" : "reference");
    if (_i)
        make_subsampled();
    render("tiled.json");
    uint8_t *rgba = load_png("image.png");
    for (uint32_t y = 0; y < 2; y++)
        for (uint32_t x = 0; x < 8; x++)
            ck_assert_mem_eq(rgba + 4 * (y * WIDTH + x), _i == 1 ? loaded[1][x / 4 * 4 + 2] : loaded[y][x], 4);
    free(rgba);
}

START_TEST(a_subsampled_image_is_undefined_outside_the_render_area) {
    const Tiler tiler = uniform(127, 127);
    write_scene(&tiler, "adreno-7xx");
    derive("tiled.json", "tiled.json",
           "s/\"rendering\": \\{/& \"renderArea\": {\"offset\": [16, 40], \"extent\": [224, 120]},/; "
           "s/\"color\": \\{/&\"data\": {\"uint8\": [0, 0, 0, 0]}, /");
    render("tiled.json");
    uint8_t *rgba = load_png("image.png");
    memset(picture, 200, sizeof picture);
    for (int y = 40; y < 160; y++)
        memcpy(picture[y][16], rgba + 4 * (y * WIDTH + 16), 4 * 224);
    free(rgba);
    save_picture();
    expect_wrong(judge_image("tiled.json"), 20000);
    make_subsampled();
    expect_passed(judge_image("tiled.json"), VRS_PIXEL_UNDEFINED, WIDTH * HEIGHT - 224 * 120);
    memset(picture[100][100], 0, 4 * 16);
    save_picture();
    expect_wrong(judge_image("tiled.json"), 8);
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_loop_test(tests, a_bin_has_one_area, 0, VRS_COUNT(layouts));
    tcase_add_test(tests, a_bin_is_no_coarser_than_the_map);
    tcase_add_loop_test(tests, an_area_may_be_above_4x4, 0, VRS_COUNT(low_densities));
    tcase_add_test(tests, large_and_small_areas_mix);
    tcase_add_loop_test(tests, a_large_area_must_be_legal_and_have_the_right_colours, 0, 3);
    tcase_add_test(tests, loads_may_be_resampled);
    tcase_add_loop_test(tests, the_reference_resamples_subsampled_loads_only, 0, 3);
    tcase_add_test(tests, a_subsampled_image_is_undefined_outside_the_render_area);
}
