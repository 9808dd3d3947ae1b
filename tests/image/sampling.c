/* Filtered lookups, against the specification's formulas. */
#include "model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const VkImageViewType view_types[] = {VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                             VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};
static const VkSamplerCreateInfo trilinear = {.magFilter = VK_FILTER_LINEAR,
                                              .minFilter = VK_FILTER_LINEAR,
                                              .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                              .maxLod = VK_LOD_CLAMP_NONE};

typedef struct Operands {
    VrsRow coord[3], layer, offset[3], dx[3], dy[3], lod, dref, result[4], observed_lod;
} Operands;

static VrsImage random_image(uint64_t *seed, VkImageViewType type, VkFormat format) {
    VkImageCreateInfo info = {.format = format, .extent = {1 + test_random(seed) % 20}, .arrayLayers = 3};
    if (type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) {
        info.extent.height = info.extent.width;
        info.arrayLayers = 12;
    } else if (type != VK_IMAGE_VIEW_TYPE_1D_ARRAY) {
        info.extent.height = 1 + test_random(seed) % 20;
    }
    if (type == VK_IMAGE_VIEW_TYPE_3D) {
        info.extent.depth = 2 + test_random(seed) % 5;
        info.arrayLayers = 1;
    }
    info.mipLevels = 1 + test_random(seed) % (1 + vrs_log2(info.extent.width));
    VrsImage image = test_image(info);
    test_fill_with_colors(&image, seed);
    return image;
}

/* A plain one is of the kind that RGBA8 textures filter in integers. */
static void randomize_sampler(uint64_t *seed, bool plain, Model *model) {
    VkSamplerCreateInfo *info = &model->sampler;
    *info = trilinear;
    info->mipmapMode = test_random(seed) % 2;
    info->mipLodBias = test_random_between(seed, -1, 1);
    info->minLod = test_random_between(seed, -4, 1);
    info->maxLod = test_random_between(seed, 1, 8);
    info->addressModeU = test_random(seed) % (plain ? 3 : 5);
    info->addressModeV = test_random(seed) % (plain ? 3 : 5);
    if (plain)
        return;
    info->addressModeW = test_random(seed) % 5;
    info->magFilter = test_random(seed) % 2;
    info->minFilter = test_random(seed) % 2;
    info->borderColor = test_random(seed) % 3 * 2;
    info->compareOp = test_random(seed) % 8;
    if (model->type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY)
        return; /* what stands in at a corner is free for these */
    info->compareEnable = model->image->format == VK_FORMAT_D16_UNORM;
    model->reduction = info->compareEnable ? 0 : test_random(seed) % 3;
}

static VrsLookup random_lookup(uint64_t *seed, const Model *model, bool offsets, Operands *rows) {
    *rows = (Operands){0};
    VrsLookup lookup = {.lanes = (VrsLaneMask)test_random(seed) << test_random(seed) % 33 | 1,
                        .layer = model->type == VK_IMAGE_VIEW_TYPE_3D ? NULL : &rows->layer,
                        .lod_source = test_random(seed) % 3,
                        .lod = &rows->lod,
                        .dref = model->sampler.compareEnable ? &rows->dref : NULL,
                        .result = VRS_FOUR_ROWS(rows->result),
                        .observed_lod = &rows->observed_lod};
    bool cube = model->type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    for (int axis = 0; axis < (cube ? 3 : model_dimensions(model)); axis++) {
        lookup.coord[axis] = &rows->coord[axis];
        lookup.dx[axis] = &rows->dx[axis];
        lookup.dy[axis] = &rows->dy[axis];
        lookup.offset[axis] = offsets && !cube ? &rows->offset[axis] : NULL;
        for (int lane = 0; lane < VRS_LANES; lane += 4) {
            float origin = test_random_between(seed, -1.5f, 2), dx = test_random_between(seed, -0.3f, 0.3f),
                  dy = test_random_between(seed, -0.3f, 0.3f);
            for (int k = 0; k < 4; k++) {
                rows->coord[axis].f[lane + k] = origin + (k & 1 ? dx : 0) + (k & 2 ? dy : 0);
                rows->dx[axis].f[lane + k] = dx;
                rows->dy[axis].f[lane + k] = dy;
                rows->offset[axis].i[lane + k] = lookup.offset[axis] ? (int)(test_random(seed) % 64) - 32 : 0;
            }
        }
    }
    for (int lane = 0; lane < VRS_LANES; lane++) {
        rows->layer.f[lane] = lookup.layer ? test_random_between(seed, -1, 4) : 0;
        rows->lod.f[lane] = test_random_between(seed, -2, 3);
        rows->dref.f[lane] = test_random_between(seed, -0.2f, 1.2f);
    }
    return lookup;
}

static ModelLookup lane_of(const VrsLookup *lookup, const Operands *rows, int lane) {
    ModelLookup one = {.layer = rows->layer.f[lane], .lod = rows->lod.f[lane], .dref = rows->dref.f[lane]};
    for (int axis = 0; axis < 3; axis++) {
        one.coord[axis] = rows->coord[axis].f[lane];
        one.offset[axis] = rows->offset[axis].i[lane];
        one.dx[axis] = lookup->lod_source == VRS_LOD_EXPLICIT ? 0 : rows->dx[axis].f[lane];
        one.dy[axis] = lookup->lod_source == VRS_LOD_EXPLICIT ? 0 : rows->dy[axis].f[lane];
    }
    return one;
}

static void sample(const VrsTexture *texture, const VkSamplerCreateInfo *info, const VrsLookup *lookup) {
    VrsSampler sampler;
    vrs_sampler_init(&sampler, info);
    vrs_texture_sample(vrs_isa_best(), texture, &sampler, lookup);
}

typedef struct Tally {
    int lanes, off_by_a_step, wrong;
} Tally;

static void tally_lanes(const Model *model, const VrsLookup *lookup, const Operands *rows, Tally *tally) {
    for (VrsLaneMask left = lookup->lanes; left; left &= left - 1) {
        int lane = __builtin_ctzll(left);
        ModelLookup one = lane_of(lookup, rows, lane);
        double expected[4], error = 0, lod = model_lod(model, &one);
        tally->wrong += !(fabs(rows->observed_lod.f[lane] - lod) < 2e-4);
        /* With the level of detail found right, the rest is judged at exactly that value. */
        one.lod += rows->observed_lod.f[lane] - lod;
        model_sample(model, &one, expected);
        for (int c = 0; c < (lookup->dref ? 1 : 4); c++)
            error = fmax(error, isnan(rows->result[c].f[lane]) ? 1 : fabs(rows->result[c].f[lane] - expected[c]));
        tally->lanes++;
        tally->off_by_a_step += error > 5e-4;
        tally->wrong += error > 1.0 / 256 + 5e-4;
    }
}

START_TEST(lookups_follow_the_specification) {
    static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_D16_UNORM,
                                       VK_FORMAT_R16G16B16A16_SFLOAT};
    uint64_t seed = _i;
    Tally tally = {0};
    for (int trial = 0; trial < 400; trial++) {
        VrsImage image = random_image(&seed, view_types[_i], formats[trial % 4]);
        Model model = {&image, view_types[_i]};
        bool plain = trial % 3 == 0;
        randomize_sampler(&seed, plain, &model);
        model.sampler.pNext = &(VkSamplerReductionModeCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
                                                                  .reductionMode = model.reduction};
        VrsTexture texture = test_view(&image, model.type);
        Operands rows;
        VrsLookup lookup = random_lookup(&seed, &model, trial % 3 == 1, &rows);
        sample(&texture, &model.sampler, &lookup);
        tally_lanes(&model, &lookup, &rows, &tally);
        ck_assert_msg(!tally.wrong, "trial %d", trial);
        free(image.data);
    }
    /* Floats round a position to another 256th than doubles do only when it is next to a tie. */
    ck_assert_int_lt(tally.off_by_a_step, tally.lanes / 200);
}

START_TEST(one_color_stays_that_color) {
    VkFormat format = _i ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
    VrsImage image = test_image((VkImageCreateInfo){.format = format, .extent = {7, 5}, .mipLevels = 3});
    VrsTexture texture = test_view(&image, VK_IMAGE_VIEW_TYPE_2D);
    uint64_t seed = 5;
    for (int code = 0; code < 256; code++) {
        memset(image.data, code, image.size);
        Operands rows;
        VrsLookup lookup = random_lookup(&seed, &(Model){.type = VK_IMAGE_VIEW_TYPE_2D}, false, &rows);
        lookup.lanes = ~(VrsLaneMask)0;
        sample(&texture, &trilinear, &lookup);
        for (int lane = 1; lane < VRS_LANES; lane++)
            ck_assert_float_eq(rows.result[0].f[lane], rows.result[0].f[0]);
        double x = rows.result[0].f[0], exact = !_i ? x : x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
        ck_assert_double_eq_tol(255 * exact, code, _i ? 0.06 : 1e-4);
        ck_assert(code < 255 || (x == 1 && rows.result[3].f[0] == 1));
    }
    free(image.data);
}

/* Stripes along x, under a footprint that is 8 texels long in x and 1 in y. */
START_TEST(anisotropy_keeps_detail_across_the_footprint) {
    VrsImage image = test_image((VkImageCreateInfo){
        .format = _i ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32G32_SFLOAT, .extent = {16, 16}, .mipLevels = 5});
    VrsSurface base = vrs_image_surface(&image, VK_IMAGE_ASPECT_COLOR_BIT, 0);
    for (int n = 0; n < 256; n++)
        test_set_texel(&base, n % 16, n / 16, 0, 0, (VkClearColorValue){{n % 16 == 5, n / 16 % 2}});
    VrsTexture texture = test_view(&image, VK_IMAGE_VIEW_TYPE_2D);
    Operands rows = {.coord = {{.f = {0.5f}}, {.f = {3.5f / 16}}}, .dx = {{.f = {0.5f}}}, .dy[1] = {.f = {1.0f / 16}}};
    VrsLookup lookup = {.lanes = 1,
                        .coord = {&rows.coord[0], &rows.coord[1]},
                        .lod_source = VRS_LOD_GRADIENTS,
                        .dx = {&rows.dx[0]},
                        .dy = {NULL, &rows.dy[1]},
                        .result = VRS_FOUR_ROWS(rows.result),
                        .observed_lod = &rows.observed_lod};
    VkSamplerCreateInfo info = trilinear;
    info.anisotropyEnable = VK_TRUE;
    info.maxAnisotropy = 16;
    sample(&texture, &info, &lookup);
    ck_assert_float_eq(rows.observed_lod.f[0], 0);
    ck_assert_float_eq(rows.result[0].f[0], 1.0f / 8);
    ck_assert_float_eq(rows.result[1].f[0], 1);
    info.maxAnisotropy = 2;
    sample(&texture, &info, &lookup);
    ck_assert_float_eq(rows.observed_lod.f[0], 2);
    free(image.data);
}

START_TEST(lod_queries_give_the_level_and_the_unclamped_value) {
    VrsImage image = test_image((VkImageCreateInfo){.format = VK_FORMAT_R8_UNORM, .extent = {64, 64}, .mipLevels = 4});
    VrsTexture texture = test_view(&image, VK_IMAGE_VIEW_TYPE_2D);
    VrsSampler sampler;
    vrs_sampler_init(&sampler, &trilinear);
    VrsRow s = {.f = {0, 0.5f, 0, 0.5f, 0, 0, 1.0f / 256, 1.0f / 256, 0, 1.0f / 32, 0, 1.0f / 32}}, level, lod;
    VrsRow least = {.f = {[8] = 1.5f}};
    VrsLookup lookup = {
        .lanes = 0xfff, .coord = {&s}, .lod_source = VRS_LOD_IMPLICIT, .min_lod = &least, .result = {&level, &lod}};
    vrs_texture_query_lod(vrs_isa_best(), &texture, &sampler, &lookup);
    ck_assert(level.f[0] == 3 && lod.f[0] == 5);
    ck_assert(level.f[7] == 0 && lod.f[7] == -2);
    ck_assert(level.f[8] == 1.5f && level.f[9] == 1 && lod.f[8] == 1);
    free(image.data);
}

START_TEST(gathers_go_round_the_footprint_through_the_swizzle) {
    VrsImage image = test_image((VkImageCreateInfo){.format = VK_FORMAT_R8G8_UINT, .extent = {4, 4}});
    VrsSurface surface = vrs_image_surface(&image, VK_IMAGE_ASPECT_COLOR_BIT, 0);
    for (uint32_t n = 0; n < 16; n++)
        test_set_texel(&surface, n % 4, n / 4, 0, 0, (VkClearColorValue){.uint32 = {99, 10 * (n / 4) + n % 4}});
    VrsTexture texture;
    vrs_texture_from_image(
        &texture, &image,
        &(VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D,
                                 .format = image.format,
                                 .components = {VK_COMPONENT_SWIZZLE_ONE, .b = VK_COMPONENT_SWIZZLE_G},
                                 .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
    VrsSampler sampler;
    vrs_sampler_init(&sampler, &(VkSamplerCreateInfo){0});
    VrsRow half = {.f = {0.5f}}, two = {.i = {2}}, texels[4];
    VrsLookup lookup = {.lanes = 1, .coord = {&half, &half}, .offset = {&two}, .result = VRS_FOUR_ROWS(texels)};
    vrs_texture_gather(vrs_isa_best(), &texture, &sampler, &lookup, 2);
    ck_assert(texels[0].u[0] == 23 && texels[1].u[0] == 20 && texels[2].u[0] == 10 && texels[3].u[0] == 13);
    vrs_texture_gather(vrs_isa_best(), &texture, &sampler, &lookup, 0);
    ck_assert(texels[0].u[0] == 1 && texels[3].u[0] == 1);
    free(image.data);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lookups_follow_the_specification, 0, VRS_COUNT(view_types));
    tcase_add_loop_test(tests, one_color_stays_that_color, 0, 2);
    tcase_add_loop_test(tests, anisotropy_keeps_detail_across_the_footprint, 0, 2);
    tcase_add_test(tests, lod_queries_give_the_level_and_the_unclamped_value);
    tcase_add_test(tests, gathers_go_round_the_footprint_through_the_swizzle);
}
