/* Density maps, with results worked out from the specification's formulas. */
#include "rate/density.h"
#include "base/util.h"
#include "helpers.h"

#include <math.h>

static const struct {
    uint32_t version, framebuffer, map, side;
} regions[] = {
    {3, 1024, 64, 16}, {3, 1080, 64, 16}, {2, 1080, 64, 32},  {3, 1088, 64, 32},
    {3, 64, 64, 8},    {3, 16, 64, 8},    {3, 8192, 1, 1024}, {3, UINT32_MAX, 0, 1024},
};

START_TEST(region_size) {
    VrsRateDevice device = device_named("reference");
    device.density_version = regions[_i].version;
    const VkExtent2D size =
        vrs_density_region_size(&device, (VkExtent2D){regions[_i].framebuffer, 256}, (VkExtent2D){regions[_i].map, 4});
    ck_assert_uint_eq(size.width, regions[_i].side);
    ck_assert_uint_eq(size.height, 64);
}
END_TEST

/* Regions of 16 pixels, on a map of 4 texels. */
static const struct {
    int32_t offset, pixel, texel;
} texels[] = {
    {0, 0, 0},  {0, 15, 0},  {0, 16, 1},   {0, 500, 3},       {8, 16, 1},        {16, 31, 0},
    {-8, 0, 1}, {24, 32, 1}, {100, 16, 0}, {INT32_MIN, 0, 3}, {INT32_MAX, 0, 0},
};

START_TEST(texel_under_the_centre_of_the_region) {
    const int32_t offset = texels[_i].offset, pixel = texels[_i].pixel;
    const VkOffset2D across =
        vrs_density_texel((VkExtent2D){16, 8}, (VkExtent2D){4, 9}, (VkOffset2D){offset, 0}, (VkOffset2D){pixel, 64});
    const VkOffset2D down =
        vrs_density_texel((VkExtent2D){8, 16}, (VkExtent2D){9, 4}, (VkOffset2D){0, offset}, (VkOffset2D){64, pixel});
    ck_assert(across.x == texels[_i].texel && across.y == 8);
    ck_assert(down.y == texels[_i].texel && down.x == 8);
}
END_TEST

START_TEST(every_byte_gives_the_largest_side_that_fits) {
    for (uint32_t byte = 1; byte <= UINT8_MAX; byte++) {
        const uint32_t side = 4 * byte <= UINT8_MAX ? 4 : 2 * byte <= UINT8_MAX ? 2 : 1;
        const float density = (float)byte / UINT8_MAX;
        ck_assert(vrs_density_area(density, 1).width == side && vrs_density_area(density, 1).height == 1);
        ck_assert_uint_eq(vrs_density_area(1, density).height, side);
    }
    ck_assert(vrs_density_area(0.5f, 0.25f).width == 2 && vrs_density_area(0.5f, 0.25f).height == 4);
}
END_TEST

START_TEST(legal_areas_are_bounded_by_their_product) {
    ck_assert_str_eq(set_names(vrs_density_legal(1, 1)), "1x1");
    ck_assert_str_eq(set_names(vrs_density_legal(3, 3)), "1x1");
    ck_assert_str_eq(set_names(vrs_density_legal(1, 0.25f)), "1x1 1x2 1x4 2x1 2x2 4x1");
    ck_assert_str_eq(set_names(vrs_density_legal(128 / 255.0f, 128 / 255.0f)), "1x1 1x2 2x1");
}
END_TEST

/* In whole numbers, an area is legal if width * height * byte * byte is at most 255 * 255. */
START_TEST(any_area_is_judged_by_its_product) {
    for (uint32_t x = 1; x <= UINT8_MAX; x++)
        for (uint32_t y = 1; y <= UINT8_MAX; y++) {
            const float density[] = {(float)x / UINT8_MAX, (float)y / UINT8_MAX};
            const uint32_t most = UINT8_MAX * UINT8_MAX / (x * y);
            if (!vrs_density_allows(density, (VkExtent2D){most, 1}) ||
                vrs_density_allows(density, (VkExtent2D){1, most + 1}))
                ck_abort_msg("bytes %u and %u allow %u pixels", x, y, most);
        }
    ck_assert(vrs_density_allows((float[]){0.125f, 0.125f}, (VkExtent2D){16, 4}));
    ck_assert(!vrs_density_allows((float[]){0.125f, 0.125f}, (VkExtent2D){16, 8}));
    ck_assert(vrs_density_allows((float[]){0, 1}, (VkExtent2D){16, 16}));
    ck_assert(!vrs_density_allows((float[]){1, 1}, (VkExtent2D){0, 1}));
    ck_assert(vrs_density_allows((float[]){3, 0.25f}, (VkExtent2D){1, 4}));
}
END_TEST

START_TEST(a_window_gives_its_coarsest_texel) {
    const float map[3][4][2] = {{{1, 1}, {1, 1}, {1, 1}, {0.5f, 0.25f}},
                                {{1, 0.5f}, {1, 1}, {1, 1}, {1, 1}},
                                {{0, 1}, {1, 1}, {1, 1}, {1, 0.25f}}};
    const VrsDensityLayer layer = {*map, {4, 3}};
    ck_assert_ptr_eq(vrs_density_coarsest(layer, (VkOffset2D){2, 1}, 0), map[1][2]);
    ck_assert_ptr_eq(vrs_density_coarsest(layer, (VkOffset2D){2, 1}, 1), map[0][3]);
    ck_assert_ptr_eq(vrs_density_coarsest(layer, (VkOffset2D){1, 0}, 1), map[1][0]);
    ck_assert_ptr_eq(vrs_density_coarsest(layer, (VkOffset2D){2, 2}, 1), map[2][3]);
    ck_assert_ptr_eq(vrs_density_coarsest(layer, (VkOffset2D){3, 0}, 64), map[2][0]);
}
END_TEST

START_TEST(only_multiview_selects_a_layer) {
    ck_assert_uint_eq(vrs_density_layer(true, 4, 2), 2);
    ck_assert_uint_eq(vrs_density_layer(true, 1, 2), 0);
    ck_assert_uint_eq(vrs_density_layer(false, 4, 2), 0);
}
END_TEST

START_TEST(an_undefined_density_takes_the_largest_area_and_allows_any) {
    const float densities[] = {0, -0.5f, NAN, 1e-40f};
    for (size_t i = 0; i < VRS_COUNT(densities); i++) {
        ck_assert(!vrs_density_is_defined(1, densities[i]));
        ck_assert_uint_eq(vrs_density_area(1, densities[i]).height, 4);
        ck_assert_str_eq(set_names(vrs_density_legal(densities[i], 1)), "1x1 1x2 1x4 2x1 2x2 2x4 4x1 4x2 4x4");
    }
}
END_TEST

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, region_size, 0, VRS_COUNT(regions));
    tcase_add_loop_test(tests, texel_under_the_centre_of_the_region, 0, VRS_COUNT(texels));
    tcase_add_test(tests, every_byte_gives_the_largest_side_that_fits);
    tcase_add_test(tests, legal_areas_are_bounded_by_their_product);
    tcase_add_test(tests, any_area_is_judged_by_its_product);
    tcase_add_test(tests, a_window_gives_its_coarsest_texel);
    tcase_add_test(tests, only_multiview_selects_a_layer);
    tcase_add_test(tests, an_undefined_density_takes_the_largest_area_and_allows_any);
}
