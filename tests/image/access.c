/* Fetches, stores and views; and that no operand leads outside an image or makes instruction sets differ. */
#include "fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND_ROWS = 17 };
typedef enum Instruction { SAMPLE, GATHER, QUERY_LOD, FETCH } Instruction;

typedef struct Trial {
    VrsImage image;
    VrsTexture texture;
    VrsSampler sampler;
    Instruction instruction;
    VrsLookup lookup;
    VrsRow operands[OPERAND_ROWS];
} Trial;

/* The view's type and range need not fit the image. */
static void make_texture(uint64_t *seed, bool plain, Trial *trial) {
    static const VkFormat formats[] = {
        VK_FORMAT_R8G8B8A8_UNORM,      VK_FORMAT_B8G8R8A8_SRGB,       VK_FORMAT_R8_SNORM,
        VK_FORMAT_R16G16B16_SINT,      VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_D32_SFLOAT_S8_UINT,
        VK_FORMAT_BC1_RGB_SRGB_BLOCK,  VK_FORMAT_BC6H_SFLOAT_BLOCK,   VK_FORMAT_BC7_UNORM_BLOCK,
        VK_FORMAT_ASTC_5x4_UNORM_BLOCK};
    uint32_t size = 1 + test_random(seed) % 9, shape = test_random(seed) % 4;
    trial->image =
        test_image((VkImageCreateInfo){.format = formats[test_random(seed) % (plain ? 2 : VRS_COUNT(formats))],
                                       .extent = {size, shape ? size : 3, shape == 1 ? 4 : 1},
                                       .mipLevels = shape == 2 ? 1 : 1 + test_random(seed) % 4,
                                       .arrayLayers = shape == 1 ? 1 : 1 + test_random(seed) % 14,
                                       .samples = shape == 2 ? 2 : 1});
    test_fill_with_bytes(&trial->image, seed);
    VkImageViewCreateInfo view = {.viewType = test_random(seed) % 7,
                                  .format = test_random(seed) % 8 ? trial->image.format : VK_FORMAT_R32G32_UINT,
                                  .components = {.g = plain ? 0 : test_random(seed) % 8},
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT,
                                                       test_random(seed) % 4 / 3, test_random(seed) % 16,
                                                       test_random(seed) % 4 / 2, test_random(seed) % 64}};
    vrs_texture_from_image(&trial->texture, &trial->image, &view);
}

static void make_sampler(uint64_t *seed, bool plain, Trial *trial) {
    VkSamplerReductionModeCreateInfo reduction = {VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
                                                  .reductionMode = plain ? 0 : test_random(seed) % 4};
    VkSamplerCreateInfo info = {.pNext = &reduction,
                                .magFilter = plain || test_random(seed) % 2,
                                .minFilter = plain || test_random(seed) % 2,
                                .mipmapMode = test_random(seed) % 2,
                                .addressModeU = test_random(seed) % (plain ? 3 : 6),
                                .addressModeV = test_random(seed) % (plain ? 3 : 6),
                                .addressModeW = test_random(seed) % 6,
                                .anisotropyEnable = test_random(seed) % 8 == 0,
                                .maxAnisotropy = 3,
                                .compareOp = test_random(seed) % 8,
                                .maxLod = test_random(seed) % 8 ? INFINITY : NAN,
                                .borderColor = test_random(seed) % 6,
                                .unnormalizedCoordinates = !plain && test_random(seed) % 8 == 0};
    vrs_sampler_init(&trial->sampler, &info);
}

static void make_lookup(uint64_t *seed, bool plain, Trial *trial) {
    VrsLookup *lookup = &trial->lookup;
    *lookup = (VrsLookup){.lod_source = test_random(seed) % 3, .lanes = test_random(seed)};
    lookup->lanes = (lookup->lanes << 32 | test_random(seed)) >> test_random(seed) % 48;
    const VrsRow **slots[OPERAND_ROWS] = {&lookup->coord[0], &lookup->coord[1], &lookup->coord[2],  &lookup->layer,
                                          &lookup->lod,      &lookup->dx[0],    &lookup->dx[1],     &lookup->dx[2],
                                          &lookup->dy[0],    &lookup->dy[1],    &lookup->dy[2],     &lookup->sample,
                                          &lookup->min_lod,  &lookup->dref,     &lookup->offset[0], &lookup->offset[1],
                                          &lookup->offset[2]};
    for (int n = 0; n < (plain ? OPERAND_ROWS - 4 : OPERAND_ROWS); n++) {
        *slots[n] = test_random(seed) % (n < 3 ? 16 : 2) ? &trial->operands[n] : NULL;
        for (int lane = 0; lane < VRS_LANES; lane++)
            trial->operands[n].u[lane] =
                trial->instruction == FETCH && test_random(seed) % 8 ? test_random(seed) % 2 : test_extreme(seed);
    }
}

static void run(VrsIsa isa, const Trial *trial, VrsLaneMask lanes, VrsRow *const results[4]) {
    VrsLookup lookup = trial->lookup;
    lookup.lanes = lanes;
    memcpy(lookup.result, results, sizeof lookup.result);
    switch (trial->instruction) {
    case SAMPLE: vrs_texture_sample(isa, &trial->texture, &trial->sampler, &lookup); break;
    case GATHER: vrs_texture_gather(isa, &trial->texture, &trial->sampler, &lookup, 1); break;
    case QUERY_LOD: vrs_texture_query_lod(isa, &trial->texture, &trial->sampler, &lookup); break;
    case FETCH: vrs_texture_fetch(isa, &trial->texture, &lookup); break;
    }
}

static bool agree(const VrsRow *a, const VrsRow *b, int count, VrsLaneMask lanes) {
    for (; lanes; lanes &= lanes - 1)
        for (int c = 0, lane = __builtin_ctzll(lanes); c < count; c++)
            if (a[c].u[lane] != b[c].u[lane] && !(isnan(a[c].f[lane]) && isnan(b[c].f[lane])))
                return false;
    return true;
}

START_TEST(a_lane_has_one_result_whatever_runs_it) {
    uint64_t seed = 7;
    for (int n = 0; n < 3000; n++) {
        bool plain = n % 3 == 0;
        Trial trial = {.instruction = n % 2 ? SAMPLE : n / 2 % 4};
        make_texture(&seed, plain, &trial);
        make_sampler(&seed, plain, &trial);
        make_lookup(&seed, plain, &trial);
        VrsLaneMask lanes = trial.lookup.lanes, one = lanes & -lanes;
        int count = trial.instruction == QUERY_LOD ? 2 : 4;
        VrsRow expected[4], actual[4];
        run(VRS_ISA_SCALAR, &trial, lanes, (VrsRow *const[])VRS_FOUR_ROWS(expected));
        EACH_ISA (isa) {
            run(isa, &trial, lanes, (VrsRow *const[])VRS_FOUR_ROWS(actual));
            ck_assert_msg(agree(expected, actual, count, lanes), "trial %d on %s", n, vrs_isa_name(isa));
        }
        run(vrs_isa_best(), &trial, one, (VrsRow *const[4]){NULL, &actual[1]});
        ck_assert_msg(agree(&expected[1], &actual[1], 1, one), "trial %d alone", n);
        run(vrs_isa_best(), &trial, lanes, (VrsRow *const[])VRS_FOUR_ROWS(trial.operands));
        ck_assert_msg(agree(expected, trial.operands, count, lanes), "trial %d in place", n);
        vrs_texture_store(vrs_isa_best(), &trial.texture, &trial.lookup, (const VrsRow *const[4]){&actual[0]});
        free(trial.image.data);
    }
}

START_TEST(stores_and_fetches_meet_in_a_view_of_part_of_an_image) {
    VrsImage image = test_image(
        (VkImageCreateInfo){.format = VK_FORMAT_R8G8B8A8_UINT, .extent = {10, 8}, .mipLevels = 3, .arrayLayers = 4});
    VrsTexture texture;
    vrs_texture_from_image(&texture, &image,
                           &(VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                                    .format = VK_FORMAT_R32_UINT,
                                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 2, 1, 2}});
    VrsRow x = {.i = {4, 5, -1, 0, 1}}, y = {.i = {3}}, layer = {.i = {1, 0, 0, 2, 0}}, values, results[4];
    for (int lane = 0; lane < VRS_LANES; lane++)
        values.u[lane] = 0x04030201;
    VrsLookup lookup = {.lanes = 0xf, .coord = {&x, &y}, .layer = &layer, .result = VRS_FOUR_ROWS(results)};
    vrs_texture_store(vrs_isa_best(), &texture, &lookup, (const VrsRow *const[4]){&values});
    size_t written = 0;
    for (size_t n = 0; n < image.size; n++)
        written += image.data[n] != 0;
    ck_assert_uint_eq(written, 4);
    ck_assert_uint_eq(test_texel(&image, 1, 4, 3, 2).uint32[2], 3);

    vrs_texture_fetch(vrs_isa_best(), &texture, &lookup);
    ck_assert(results[0].u[0] == 0x04030201 && results[3].u[0] == 1);
    ck_assert(results[0].u[1] == 0 && results[3].u[1] == 1);
    uint32_t *texels[VRS_LANES];
    ck_assert_uint_eq(vrs_texture_locate(vrs_isa_best(), &texture, &lookup, texels), 1);
    ck_assert_uint_eq(*texels[0], 0x04030201);

    lookup.lod = &layer;
    vrs_texture_query_size(&texture, &lookup);
    ck_assert(results[0].u[0] == 2 && results[1].u[0] == 2 && results[3].u[0] == 2);
    ck_assert(results[0].u[1] == 5 && results[1].u[1] == 4 && results[0].u[3] == 0);
    free(image.data);
}

START_TEST(each_sample_is_fetched_from_its_plane) {
    VrsImage image = test_image(
        (VkImageCreateInfo){.format = VK_FORMAT_R32_SFLOAT, .extent = {3, 3}, .arrayLayers = 2, .samples = 4});
    VrsSurface surface = vrs_image_surface(&image, VK_IMAGE_ASPECT_COLOR_BIT, 0);
    test_set_texel(&surface, 1, 1, 1, 2, (VkClearColorValue){{7}});
    VrsTexture texture = test_view(&image, VK_IMAGE_VIEW_TYPE_2D_ARRAY);
    VrsRow ones = {.i = {1, 1, 1}}, sample = {.i = {1, 2, 4}}, red;
    VrsLookup lookup = {.lanes = 7, .coord = {&ones, &ones}, .layer = &ones, .sample = &sample, .result = {&red}};
    vrs_texture_fetch(vrs_isa_best(), &texture, &lookup);
    ck_assert(red.f[0] == 0 && red.f[1] == 7 && red.f[2] == 0);
    free(image.data);
}

START_TEST(a_texel_buffer_ends_with_its_last_whole_texel) {
    float floats[] = {1, 2, 3, 4, 5, 6, 7};
    VrsTexture texture;
    vrs_texture_from_buffer(&texture, VK_FORMAT_R32G32B32_SFLOAT, (uint8_t *)floats, sizeof floats);
    VrsRow index = {.i = {1, 2}}, red, blue;
    VrsLookup lookup = {.lanes = 3, .coord = {&index}, .result = {&red, NULL, &blue}};
    vrs_texture_fetch(vrs_isa_best(), &texture, &lookup);
    ck_assert(red.f[0] == 4 && blue.f[0] == 6 && red.f[1] == 0);
    vrs_texture_fetch(vrs_isa_best(), NULL, &lookup);
    ck_assert(red.f[0] == 0);
}

START_TEST(images_beyond_the_limits_are_refused) {
    VrsImage image;
    VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R8G8B8A8_UNORM,
                              .extent = {VRS_MAX_IMAGE_SIZE, VRS_MAX_IMAGE_SIZE, 1},
                              .mipLevels = 15,
                              .arrayLayers = 1,
                              .samples = 1};
    ck_assert(vrs_image_init(&image, &info));
    info.arrayLayers = 16;
    ck_assert(!vrs_image_init(&image, &info));
    info.arrayLayers = 1;
    info.extent.width++;
    ck_assert(!vrs_image_init(&image, &info));
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, a_lane_has_one_result_whatever_runs_it);
    tcase_add_test(tests, stores_and_fetches_meet_in_a_view_of_part_of_an_image);
    tcase_add_test(tests, each_sample_is_fetched_from_its_plane);
    tcase_add_test(tests, a_texel_buffer_ends_with_its_last_whole_texel);
    tcase_add_test(tests, images_beyond_the_limits_are_refused);
}
