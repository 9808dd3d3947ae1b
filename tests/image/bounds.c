/* The bounds of lookups, against a model that makes legal errors, and against mistakes that they must exclude. */
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM,      VK_FORMAT_B8G8R8A8_SRGB,
                                   VK_FORMAT_D16_UNORM,           VK_FORMAT_D32_SFLOAT,
                                   VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                   VK_FORMAT_R8G8_SNORM,          VK_FORMAT_R32G32B32A32_SFLOAT};

static void widen(VrsRow *low, VrsRow *high, uint64_t *seed, float most) {
    for (int lane = 0; lane < VRS_LANES; lane++) {
        low->f[lane] -= test_random(seed) % 2 ? test_random_between(seed, 0, most) : 0;
        high->f[lane] += test_random(seed) % 2 ? test_random_between(seed, 0, most) : 0;
    }
}

/* Ranges around the operands, from a sliver of a texel to several periods. */
static void surround(const Trial *trial, uint64_t *seed, Trial *low, Trial *high) {
    const float width = test_random(seed) % 4 ? exp2f(test_random_between(seed, -12, 3)) : 0;
    *low = *high = *trial;
    for (int axis = 0; axis < 3; axis++) {
        widen(&low->coord[axis], &high->coord[axis], seed, width);
        widen(&low->dx[axis], &high->dx[axis], seed, width / 16);
        widen(&low->dy[axis], &high->dy[axis], seed, width / 16);
        low->offset[axis] -= width > 0 && test_random(seed) % 16 == 0;
        high->offset[axis] += width > 0 && test_random(seed) % 16 == 0;
    }
    widen(&low->layer, &high->layer, seed, width);
    widen(&low->lod, &high->lod, seed, width);
    widen(&low->dref, &high->dref, seed, width / 16);
}

static ModelLookup lane_of(const Trial *trial, int lane) {
    ModelLookup one = {.layer = trial->layer.f[lane], .lod = trial->lod.f[lane], .dref = trial->dref.f[lane]};
    for (int axis = 0; axis < 3; axis++) {
        one.coord[axis] = trial->coord[axis].f[lane];
        one.offset[axis] = trial->offset[axis];
        one.dx[axis] = trial->dx[axis].f[lane];
        one.dy[axis] = trial->dy[axis].f[lane];
    }
    return one;
}

static double texel_length(const Trial *trial, const double derivative[3]) {
    return hypot(derivative[0] * trial->texture.size[0], derivative[1] * trial->texture.size[1]);
}

/* The specification's example of an anisotropic filter, with the number of probes rounded up to a power of two. */
static void sample_anisotropically(const Trial *trial, ModelLookup one, double rgba[4]) {
    const double x = texel_length(trial, one.dx), y = texel_length(trial, one.dy);
    const int probes = 1 << (int)ceil(log2(fmin(fmax(x, y) / fmin(x, y), trial->model.sampler.maxAnisotropy)));
    ModelLookup probe = {.layer = rint(one.layer), .lod = one.lod + log2(fmax(x, y) / probes), .dref = one.dref};
    memcpy(probe.offset, one.offset, sizeof one.offset);
    memset(rgba, 0, 4 * sizeof *rgba);
    for (int n = 1; n <= probes; n++) {
        double part[4];
        for (int axis = 0; axis < 2; axis++)
            probe.coord[axis] = one.coord[axis] + (x > y ? one.dx : one.dy)[axis] * ((double)n / (probes + 1) - 0.5);
        model_sample(&trial->model, &probe, part);
        for (int c = 0; c < 4; c++)
            rgba[c] += part[c] / probes;
    }
}

static int count_outside(const Trial *trial, const Bounds *bounds, bool prints) {
    int outside = 0;
    for (int lane = 0; lane < VRS_LANES; lane++) {
        const ModelLookup one = lane_of(trial, lane);
        double rgba[4];
        if (trial->model.sampler.anisotropyEnable)
            sample_anisotropically(trial, one, rgba);
        else
            model_sample(&trial->model, &one, rgba);
        bool within = true;
        for (int c = 0; c < (trial->model.sampler.compareEnable ? 1 : 4); c++) {
            if (within && prints && !is_within(bounds, c, lane, (float)rgba[c]))
                fprintf(stderr, "format %d, lane %d, component %d: %.9g is outside %.9g to %.9g\n", trial->image.format,
                        lane, c, rgba[c], bounds->low[c].f[lane], bounds->high[c].f[lane]);
            within &= is_within(bounds, c, lane, (float)rgba[c]);
        }
        outside += !within;
    }
    return outside;
}

START_TEST(legal_errors_lie_inside) {
    uint64_t seed = _i;
    for (uint32_t n = 0; n < 400; n++) {
        Trial trial, low, high;
        trial_init(&trial, &seed, formats[n % VRS_COUNT(formats)], _i % TRIAL_VIEW_TYPES, n % 5 ? 20 : 50);
        trial_aim(&trial, &seed, test_random(&seed) % 3);
        Model *model = &trial.model;
        model->seed = &seed;
        model->sub_texel_bits = 4 + (int)(test_random(&seed) % 5);
        model->mipmap_bits = 4 + (int)(test_random(&seed) % 5);
        if (_i % TRIAL_VIEW_TYPES == 0 && trial.lod_source != VRS_LOD_EXPLICIT && n % 3 == 0) {
            model->sampler.anisotropyEnable = VK_TRUE;
            model->sampler.maxAnisotropy = (float)(2 + test_random(&seed) % 15);
        } else if (!model->sampler.compareEnable && n % 7 == 0) {
            model->reduction = 1 + test_random(&seed) % 2;
        }
        for (uint32_t axis = 0; !trial.texture.cube && n % 3 == 1 && axis < trial.texture.dimensions; axis++)
            trial.offset[axis] = (int)(test_random(&seed) % 60) - 30;
        surround(&trial, &seed, &low, &high);
        VrsLookupBounds *limits =
            vrs_lookup_bounds_create((VrsLookupLimits){model->sub_texel_bits, model->mipmap_bits});
        const Bounds bounds = trial_bound(limits, &low, &high, VRS_LOOKUP_SAMPLE, 0);
        ck_assert_msg(count_outside(&trial, &bounds, true) == 0, "trial %u", n);
        ck_assert(!bounds.undefined);
        EACH_ISA (isa) {
            low.isa = isa;
            const Bounds again = trial_bound(limits, &low, &high, VRS_LOOKUP_SAMPLE, 0);
            ck_assert_mem_eq(again.low, bounds.low, sizeof bounds.low);
            ck_assert_mem_eq(again.high, bounds.high, sizeof bounds.high);
        }
        vrs_lookup_bounds_destroy(limits);
        free(trial.image.data);
    }
}

enum { NO_MISTAKE, NEXT_LEVEL, TWO_LEVELS_FINER, SHIFTED, FOUR_BITS, NEAREST, NOT_DECODED, OTHER_LAYER, MISTAKES };

/* Noise of 32x32 texels, with all its levels, filtered trilinearly. */
static void make_plain(Trial *trial, uint64_t *seed, VkFormat format) {
    *trial =
        (Trial){test_image((VkImageCreateInfo){.format = format, .extent = {32, 32}, .mipLevels = 6, .arrayLayers = 2}),
                {&trial->image,
                 VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                 {.magFilter = VK_FILTER_LINEAR,
                  .minFilter = VK_FILTER_LINEAR,
                  .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                  .maxLod = VK_LOD_CLAMP_NONE}}};
    test_fill_with_colors(&trial->image, seed);
    trial->texture = test_view(&trial->image, trial->model.type);
}

START_TEST(mistakes_lie_outside) {
    uint64_t seed = 1;
    Trial trial;
    make_plain(&trial, &seed, VK_FORMAT_R8G8B8A8_SRGB);
    trial_aim(&trial, &seed, _i <= TWO_LEVELS_FINER ? VRS_LOD_IMPLICIT : VRS_LOD_EXPLICIT);
    trial.layer = trial.lod = (VrsRow){0};
    for (int lane = 0; trial.lod_source == VRS_LOD_IMPLICIT && lane < VRS_LANES; lane++)
        for (int axis = 0; axis < 2; axis++) { /* four texels to a pixel */
            trial.coord[axis].f[lane] = trial.coord[axis].f[lane & ~3] + (lane >> axis & 1 ? 0.125f : 0);
            trial.dx[axis].f[lane] = axis ? 0 : 0.125f;
            trial.dy[axis].f[lane] = axis ? 0.125f : 0;
        }
    VrsLookupBounds *limits = vrs_lookup_bounds_create((VrsLookupLimits){8, 8});
    const Bounds bounds = trial_bound(limits, &trial, &trial, VRS_LOOKUP_SAMPLE, 0);
    for (int lane = 0; lane < VRS_LANES; lane++) {
        trial.lod.f[lane] += _i == NEXT_LEVEL ? 1.0f : _i == TWO_LEVELS_FINER ? -2.0f : 0;
        trial.coord[0].f[lane] += _i == SHIFTED ? 0.1f / 32 : 0;
        trial.layer.f[lane] = _i == OTHER_LAYER;
    }
    if (_i == FOUR_BITS)
        trial.model = (Model){&trial.image, trial.model.type, trial.model.sampler, .seed = &seed, 4, 4};
    if (_i == NEAREST)
        trial.model.sampler.magFilter = VK_FILTER_NEAREST;
    if (_i == NOT_DECODED)
        trial.image.planes[0].format = vrs_format(VK_FORMAT_R8G8B8A8_UNORM);
    const int outside = count_outside(&trial, &bounds, false);
    ck_assert_msg(_i == NO_MISTAKE ? outside == 0 : outside > VRS_LANES * 3 / 4, "%d lie outside", outside);
    vrs_lookup_bounds_destroy(limits);
    free(trial.image.data);
}

START_TEST(one_color_has_narrow_bounds_wherever_it_is_read) {
    uint64_t seed = 2;
    Trial low, high;
    make_plain(&low, &seed, VK_FORMAT_R8G8B8A8_UNORM);
    for (size_t n = 0; n < low.image.size; n++)
        low.image.data[n] = (uint8_t[]){0, 51, 200, 255}[n % 4];
    trial_aim(&low, &seed, VRS_LOD_IMPLICIT);
    high = low;
    low.coord[0].f[0] = -INFINITY;
    high.coord[1].f[5] = NAN;
    const Bounds bounds = trial_bound(NULL, &low, &high, VRS_LOOKUP_SAMPLE, 0);
    for (int lane = 0; lane < VRS_LANES; lane++) {
        ck_assert(bounds.low[0].f[lane] == 0 && bounds.high[0].f[lane] == 0);
        ck_assert(is_within(&bounds, 1, lane, 0.2) && bounds.high[1].f[lane] - bounds.low[1].f[lane] < 1e-5f);
        ck_assert(bounds.low[3].f[lane] == 1 && bounds.high[3].f[lane] == 1);
    }
    free(low.image.data);
}

/* A footprint of 2 by 16 texels has level 1, and up to half a level more by the scale factor's bounds. */
START_TEST(anisotropy_excludes_the_isotropic_level) {
    const float per_level = 0.2f;
    uint64_t seed = 3;
    Trial trial;
    make_plain(&trial, &seed, VK_FORMAT_R8G8B8A8_UNORM);
    for (uint32_t level = 0; level < trial.texture.levels; level++) {
        const VrsSurface surface = vrs_image_surface(&trial.image, VK_IMAGE_ASPECT_COLOR_BIT, level);
        const int side = 32 >> level;
        for (int n = 0; n < side * side; n++)
            test_set_texel(&surface, n % side, n / side, 0, 0, (VkClearColorValue){{per_level * (float)level}});
    }
    trial.model.sampler.anisotropyEnable = VK_TRUE;
    trial.model.sampler.maxAnisotropy = 16;
    trial.lod_source = VRS_LOD_GRADIENTS;
    trial.dx[0].f[0] = 2.0f / 32;
    trial.dy[1].f[0] = 16.0f / 32;
    const Bounds bounds = trial_bound(NULL, &trial, &trial, VRS_LOOKUP_SAMPLE, 0);
    ck_assert(is_within(&bounds, 0, 0, per_level) && is_within(&bounds, 0, 0, 1.5f * per_level));
    ck_assert(!is_within(&bounds, 0, 0, 2 * per_level));
    free(trial.image.data);
}

/* Depth rises by a sixteenth with each texel along x. */
START_TEST(a_comparison_is_sure_where_all_texels_agree) {
    Trial trial = {test_image((VkImageCreateInfo){.format = VK_FORMAT_D16_UNORM, .extent = {16, 16}}),
                   {.sampler = {.magFilter = VK_FILTER_LINEAR,
                                .minFilter = VK_FILTER_LINEAR,
                                .compareEnable = VK_TRUE,
                                .compareOp = VK_COMPARE_OP_LESS}},
                   .coord = {{.f = {0.5f, 0.5f, 0.5f}}},
                   .dref = {.f = {0.43f, 0.45f, 0.51f}}};
    const VrsSurface surface = vrs_image_surface(&trial.image, VK_IMAGE_ASPECT_DEPTH_BIT, 0);
    for (int n = 0; n < 256; n++)
        test_set_texel(&surface, n % 16, n / 16, 0, 0, (VkClearColorValue){{(float)(n % 16) / 16}});
    trial.texture = test_view(&trial.image, VK_IMAGE_VIEW_TYPE_2D);
    const Bounds bounds = trial_bound(NULL, &trial, &trial, VRS_LOOKUP_SAMPLE, 0);
    ck_assert_mem_eq(bounds.low[0].f, ((float[]){1, 0, 0}), 3 * sizeof(float));
    ck_assert_mem_eq(bounds.high[0].f, ((float[]){1, 1, 0}), 3 * sizeof(float));
    const Bounds gathered = trial_bound(NULL, &trial, &trial, VRS_LOOKUP_GATHER, 0);
    for (int n = 0; n < 4; n++)
        ck_assert(gathered.low[n].f[1] == (n == 1 || n == 2) && gathered.high[n].f[1] == (n == 1 || n == 2));
    free(trial.image.data);
}

START_TEST(a_fetch_spans_its_range_and_is_undefined_outside) {
    Trial low = {test_image((VkImageCreateInfo){.format = VK_FORMAT_R32_UINT, .extent = {4, 1}}),
                 .coord = {{.i = {1, 0, 3, -1, 2}}}};
    memcpy(low.image.data, (uint32_t[]){7, 0x90000000, 5, 9}, 4 * sizeof(uint32_t));
    low.texture = test_view(&low.image, VK_IMAGE_VIEW_TYPE_2D);
    Trial high = low;
    high.coord[0] = (VrsRow){.i = {1, 2, 4, -1, 3}};
    VrsLookupBounds *limits = vrs_lookup_bounds_create((VrsLookupLimits){.robust_images = _i});
    Bounds bounds = trial_bound(limits, &low, &high, VRS_LOOKUP_FETCH, 0);
    ck_assert_uint_eq(bounds.undefined, _i ? 0 : 0xc);
    ck_assert_mem_eq(bounds.low[0].u, ((uint32_t[]){0x90000000, 5, 0, 0, 5}), 5 * sizeof(uint32_t));
    ck_assert_mem_eq(bounds.high[0].u, ((uint32_t[]){0x90000000, 0x90000000, 9, 0, 9}), 5 * sizeof(uint32_t));
    low.image.data[2 * sizeof(uint32_t)] = 6; /* as a shader's store would */
    bounds = trial_bound(limits, &low, &high, VRS_LOOKUP_FETCH, 0);
    ck_assert_uint_eq(bounds.low[0].u[4], 6);
    vrs_lookup_bounds_destroy(limits);
    free(low.image.data);
}

static void make_extreme(Trial *trial, uint64_t *seed) {
    VrsRow *const rows[] = {&trial->coord[0], &trial->coord[1], &trial->coord[2], &trial->layer,
                            &trial->dx[0],    &trial->dy[1],    &trial->lod,      &trial->dref};
    for (int n = 0; n < 2 * VRS_LANES; n++)
        rows[test_random(seed) % VRS_COUNT(rows)]->u[test_random(seed) % VRS_LANES] = test_extreme(seed);
}

/* The reference is one legal device, and its kernels take any operands and any texels. */
START_TEST(the_reference_lies_inside_for_any_bits) {
    static const VkFormat more[] = {VK_FORMAT_BC1_RGBA_SRGB_BLOCK,
                                    VK_FORMAT_BC3_UNORM_BLOCK,
                                    VK_FORMAT_BC5_SNORM_BLOCK,
                                    VK_FORMAT_BC6H_SFLOAT_BLOCK,
                                    VK_FORMAT_BC7_SRGB_BLOCK,
                                    VK_FORMAT_R16G16_SFLOAT,
                                    VK_FORMAT_R8G8B8A8_SRGB,
                                    VK_FORMAT_R8G8B8A8_UNORM,
                                    VK_FORMAT_R32_SFLOAT,
                                    VK_FORMAT_R8G8B8_SNORM,
                                    VK_FORMAT_R5G6B5_UNORM_PACK16,
                                    VK_FORMAT_D16_UNORM,
                                    VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                    VK_FORMAT_EAC_R11G11_SNORM_BLOCK,
                                    VK_FORMAT_ETC2_R8G8B8A1_SRGB_BLOCK,
                                    VK_FORMAT_ASTC_6x5_UNORM_BLOCK,
                                    VK_FORMAT_ASTC_10x8_SRGB_BLOCK};
    uint64_t seed = _i;
    for (uint32_t n = 0; n < 340; n++) {
        Trial trial;
        trial_init(&trial, &seed, more[n % VRS_COUNT(more)], test_random(&seed) % TRIAL_VIEW_TYPES, 24);
        test_fill_with_bytes(&trial.image, &seed);
        trial_aim(&trial, &seed, _i == VRS_LOOKUP_LOD ? VRS_LOD_IMPLICIT : test_random(&seed) % 3);
        trial.model.sampler.anisotropyEnable = n % 4 == 0;
        trial.model.sampler.maxAnisotropy = 8;
        if (n % 2 || _i == VRS_LOOKUP_FETCH)
            make_extreme(&trial, &seed);
        for (int lane = 0; _i == VRS_LOOKUP_FETCH && lane < VRS_LANES; lane += 2) {
            trial.coord[0].u[lane] = test_random(&seed) % trial.texture.size[0];
            trial.coord[1].u[lane] = test_random(&seed) % trial.texture.size[1];
            trial.coord[2].u[lane] = trial.layer.u[lane] = test_random(&seed) % 2;
            trial.lod.u[lane] = test_random(&seed) % trial.texture.levels;
        }
        if (_i == VRS_LOOKUP_FETCH) {
            trial.coord[2] = trial.texture.dimensions == 3 ? trial.coord[2] : (VrsRow){0};
            trial.model.sampler.compareEnable = VK_FALSE;
        }
        VrsLookupBounds *limits = vrs_lookup_bounds_create((VrsLookupLimits){VRS_FILTER_BITS, VRS_FILTER_BITS});
        const Bounds bounds = trial_bound(limits, &trial, &trial, _i, n % 4);
        VrsRow results[4];
        trial_look_up(&trial, _i, n % 4, results);
        const int count = _i == VRS_LOOKUP_LOD                                           ? 2
                          : _i == VRS_LOOKUP_SAMPLE && trial.model.sampler.compareEnable ? 1
                                                                                         : 4;
        for (int k = 0; k < count * VRS_LANES; k++) {
            const int c = k / VRS_LANES, lane = k % VRS_LANES;
            const float value = results[c].f[lane];
            if (!(isnan(value) ? is_within(&bounds, c, lane, INFINITY) && is_within(&bounds, c, lane, -INFINITY)
                               : is_within(&bounds, c, lane, value)))
                ck_abort_msg("trial %u, lane %d, component %d: %.9g is outside %.9g to %.9g", n, lane, c, value,
                             bounds.low[c].f[lane], bounds.high[c].f[lane]);
        }
        vrs_lookup_bounds_destroy(limits);
        free(trial.image.data);
    }
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, legal_errors_lie_inside, 0, TRIAL_VIEW_TYPES);
    tcase_add_loop_test(tests, mistakes_lie_outside, 0, MISTAKES);
    tcase_add_test(tests, one_color_has_narrow_bounds_wherever_it_is_read);
    tcase_add_test(tests, anisotropy_excludes_the_isotropic_level);
    tcase_add_test(tests, a_comparison_is_sure_where_all_texels_agree);
    tcase_add_loop_test(tests, a_fetch_spans_its_range_and_is_undefined_outside, 0, 2);
    tcase_add_loop_test(tests, the_reference_lies_inside_for_any_bits, 0, VRS_LOOKUP_FETCH + 1);
}
