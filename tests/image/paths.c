/* Every path of the lookups, on each instruction set, gives the bits of the plain definition. Lanes range from all
 * alike, which takes the short cuts, to unrelated and extreme. */
#include "definition.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum Instruction { SAMPLE, GATHER, FETCH } Instruction;

typedef struct Trial {
    uint64_t seed;
    Instruction instruction;
    VrsImage image;
    VrsTexture texture;
    VrsSampler sampler;
    VrsLookup lookup;
    int component;
    uint32_t rows_used;
    VrsRow rows[16];
} Trial;

static uint32_t below(Trial *trial, uint32_t count) {
    return test_random(&trial->seed) % count;
}

static VkFormat any_format(Trial *trial) {
    static const VkFormat common[] = {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT,
                                      VK_FORMAT_R16G16_SFLOAT,       VK_FORMAT_D16_UNORM,
                                      VK_FORMAT_D32_SFLOAT,          VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                      VK_FORMAT_BC1_RGB_SRGB_BLOCK};
    if (below(trial, 2))
        return common[below(trial, VRS_COUNT(common))];
    for (;;) {
        const VkFormat format = below(trial, VK_FORMAT_ASTC_12x12_SRGB_BLOCK + 1);
        if (vrs_format(format) && !vrs_format(format)->is_wide)
            return format;
    }
}

/* Random bits, finite floats, or mostly the zeros and infinities that a tap without weight must not spread. */
static void fill_image(Trial *trial) {
    static const uint32_t special[] = {0x80008000, 0x80000000, 0, 0x80000001, 0x7c00fc00, 0x7f800000};
    const uint32_t kind = below(trial, 3);
    for (size_t at = 0; at < trial->image.size; at += 4) {
        const uint32_t word = kind == 2 ? special[below(trial, below(trial, 8) ? 2 : VRS_COUNT(special))]
                                        : test_random(&trial->seed) & (kind ? 0xbbffbbff : UINT32_MAX);
        memcpy(trial->image.data + at, &word, sizeof word);
    }
}

static void make_texture(Trial *trial) {
    static const VkImageViewType types[] = {VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
                                            VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_1D_ARRAY,
                                            VK_IMAGE_VIEW_TYPE_3D};
    const VkImageViewType type = types[below(trial, trial->instruction == GATHER ? 3 : 5)];
    const bool cube = type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, deep = type == VK_IMAGE_VIEW_TYPE_3D;
    const uint32_t width = 1 + below(trial, below(trial, 3) ? 24 : 4);
    const uint32_t samples = trial->instruction == FETCH && !deep && !below(trial, 4) ? 2 : 1;
    trial->image =
        test_image((VkImageCreateInfo){.format = any_format(trial),
                                       .extent = {width,
                                                  cube                                  ? width
                                                  : type == VK_IMAGE_VIEW_TYPE_1D_ARRAY ? 1
                                                                                        : 1 + below(trial, 24),
                                                  deep ? 2 + below(trial, 4) : 1},
                                       .mipLevels = samples > 1 ? 1 : 1 + below(trial, 4),
                                       .arrayLayers = deep ? 1 : (cube ? VRS_CUBE_FACES : 1) * (1 + below(trial, 2)),
                                       .samples = samples});
    fill_image(trial);
    trial->texture = test_view(&trial->image, type);
    for (int c = below(trial, 6) ? 4 : 0; c < 4; c++)
        trial->texture.swizzle[c] = below(trial, VRS_SWIZZLE_ONE + 1);
    /* Such a texture then takes the general filter. */
    trial->texture.rgba8 = false;
}

static void make_sampler(Trial *trial) {
    const bool usual = below(trial, 2);
    const VkSamplerReductionModeCreateInfo reduction = {VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
                                                        .reductionMode =
                                                            usual || below(trial, 2) ? 0 : below(trial, 3)};
    vrs_sampler_init(&trial->sampler,
                     &(VkSamplerCreateInfo){.pNext = &reduction,
                                            .magFilter = usual || below(trial, 2),
                                            .minFilter = usual || below(trial, 2),
                                            .mipmapMode = below(trial, 2),
                                            .addressModeU = below(trial, 5),
                                            .addressModeV = below(trial, 5),
                                            .addressModeW = below(trial, 5),
                                            .anisotropyEnable = !trial->texture.cube && !below(trial, 5),
                                            .maxAnisotropy = 5,
                                            .compareOp = below(trial, 8),
                                            .maxLod = VK_LOD_CLAMP_NONE,
                                            .borderColor = below(trial, 6),
                                            .unnormalizedCoordinates = !usual && !below(trial, 8)});
}

static const VrsRow *make_row(Trial *trial, float low, float high, bool integers) {
    VrsRow *row = &trial->rows[trial->rows_used++];
    const float middle = test_random_between(&trial->seed, low, high), steps = 2 * (float)trial->texture.size[0];
    const float spread = (high - low) * (float[]){0, 0.002f, 0.1f, 1}[below(trial, 4)];
    const bool extreme = !below(trial, 8), on_ties = !below(trial, 4);
    for (int lane = 0; lane < VRS_LANES; lane++) {
        const float value = middle + test_random_between(&trial->seed, -spread, spread);
        row->f[lane] = on_ties ? roundf(value * steps) / steps : value;
        if (integers)
            row->i[lane] = (int32_t)value;
        if (extreme && below(trial, 2))
            row->u[lane] = test_extreme(&trial->seed);
    }
    return row;
}

/* Through the centres of the first level's texels, as a pass over a whole image does. */
static void walk_along_rows(Trial *trial, VrsRow *x, VrsRow *y) {
    const uint32_t *size = trial->texture.size, run = VRS_MAX(VRS_MIN(size[0] - 1, 16) / 4 * 4, 1);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        x->u[lane] = lane % run;
        y->u[lane] = lane / run % VRS_MAX(size[1] - 1, 1);
        if (trial->instruction != FETCH) {
            x->f[lane] = ((float)x->u[lane] + 0.5f) / (float)size[0];
            y->f[lane] = ((float)y->u[lane] + 0.5f) / (float)size[1];
        }
    }
}

static void make_lookup(Trial *trial) {
    const bool fetch = trial->instruction == FETCH, offsets = !below(trial, 4);
    const VrsLaneMask some = (VrsLaneMask)test_random(&trial->seed) << below(trial, 33) | 1ull << below(trial, 64);
    VrsLookup *lookup = &trial->lookup;
    *lookup = (VrsLookup){.lanes = below(trial, 2) ? UINT64_MAX : some, .lod_source = below(trial, 3)};
    if (trial->sampler.anisotropy > 1 && lookup->lod_source == VRS_LOD_IMPLICIT)
        lookup->lod_source = VRS_LOD_GRADIENTS;
    for (int axis = 0; axis < 3; axis++) {
        lookup->coord[axis] = make_row(trial, trial->texture.cube && !fetch ? -1 : -0.1f,
                                       fetch ? (float)trial->texture.size[axis] : 1.1f, fetch);
        lookup->offset[axis] = offsets ? make_row(trial, -3, below(trial, 4) ? 3 : 40, true) : NULL;
        lookup->dx[axis] = make_row(trial, -0.3f, 0.3f, false);
        lookup->dy[axis] = make_row(trial, -0.1f, 0.1f, false);
    }
    if (!below(trial, 5))
        walk_along_rows(trial, (VrsRow *)lookup->coord[0], (VrsRow *)lookup->coord[1]);
    lookup->layer = trial->texture.dimensions < 3 && below(trial, 2) ? make_row(trial, -0.5f, 2, fetch) : NULL;
    lookup->lod = below(trial, 3) ? make_row(trial, -0.9f, fetch ? 2 : 3, fetch) : NULL;
    lookup->sample = trial->texture.samples > 1 ? make_row(trial, 0, 2, true) : NULL;
    lookup->dref = !fetch && !below(trial, 4) ? make_row(trial, -0.1f, 1.1f, false) : NULL;
    trial->component = lookup->dref ? 0 : (int)below(trial, 4);
}

static void look_up(VrsIsa isa, const Trial *trial, const VrsLookup *lookup) {
    if (trial->instruction == SAMPLE)
        vrs_texture_sample(isa, &trial->texture, &trial->sampler, lookup);
    else if (trial->instruction == GATHER)
        vrs_texture_gather(isa, &trial->texture, &trial->sampler, lookup, trial->component);
    else
        vrs_texture_fetch(isa, &trial->texture, lookup);
}

static void define(const Trial *trial, VkClearColorValue expected[VRS_LANES]) {
    VrsRow lod;
    VrsLookup observing = trial->lookup;
    observing.observed_lod = &lod;
    look_up(VRS_ISA_SCALAR, trial, &observing);
    for (VrsLaneMask left = observing.lanes; left; left &= left - 1) {
        const int lane = __builtin_ctzll(left);
        if (trial->instruction == SAMPLE)
            define_sample(&trial->texture, &trial->sampler, &observing, lane, lod.f[lane], &expected[lane]);
        else if (trial->instruction == GATHER)
            define_gather(&trial->texture, &trial->sampler, &observing, lane, trial->component, &expected[lane]);
        else
            define_fetch(&trial->texture, &observing, lane, &expected[lane]);
    }
}

/* The results take the rows of operands, as they do in a shader. Gives how many differ. */
static int count_differences(Trial *trial) {
    VkClearColorValue expected[VRS_LANES];
    define(trial, expected);
    const bool filters = trial->instruction == SAMPLE && trial->texture.layout.one != 1;
    const uint32_t wanted =
        filters && trial->lookup.dref ? 1 : (uint32_t[]){15, 7, 1 + below(trial, 15)}[below(trial, 3)];
    int differences = 0;
    EACH_ISA (isa) {
        VrsRow results[4];
        VrsLookup lookup = trial->lookup;
        const VrsRow **operands[4] = {&lookup.dref, &lookup.coord[0], &lookup.lod, &lookup.coord[1]};
        for (int c = 0; c < 4; c++) {
            lookup.result[c] = wanted >> c & 1 ? &results[c] : NULL;
            if (*operands[c])
                *operands[c] = memcpy(&results[c], *operands[c], sizeof *results);
        }
        look_up(isa, trial, &lookup);
        for (VrsLaneMask left = lookup.lanes; left; left &= left - 1)
            for (int c = 0, lane = __builtin_ctzll(left); c < 4; c++)
                differences += lookup.result[c] && results[c].u[lane] != expected[lane].uint32[c] &&
                               !(filters && isnan(results[c].f[lane]) && isnan(expected[lane].float32[c]));
    }
    return differences;
}

START_TEST(lookups_give_the_bits_of_the_definition) {
    for (int n = 0; n < (_i == SAMPLE ? 2500 : 600); n++) {
        Trial trial = {.seed = 3 * n + _i, .instruction = _i};
        make_texture(&trial);
        make_sampler(&trial);
        make_lookup(&trial);
        const int differences = count_differences(&trial);
        free(trial.image.data);
        ck_assert_msg(!differences, "trial %d, format %d: %d values differ", n, trial.image.format, differences);
    }
}

/* Random trials seldom have all that sample_direct_kernels.c asks for. */
START_TEST(squares_inside_one_level_give_the_bits_of_the_definition) {
    static const VkFormat formats[] = {VK_FORMAT_D16_UNORM, VK_FORMAT_D32_SFLOAT, VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                       VK_FORMAT_A2R10G10B10_UNORM_PACK32};
    for (int n = 0; n < 200; n++) {
        Trial trial = {.seed = n};
        trial.image = test_image(
            (VkImageCreateInfo){.format = formats[_i], .extent = {21, 16}, .mipLevels = 2, .arrayLayers = 2});
        fill_image(&trial);
        trial.texture = test_view(&trial.image, VK_IMAGE_VIEW_TYPE_2D_ARRAY);
        make_sampler(&trial);
        make_lookup(&trial);
        VrsRow level = {0}, at[2], stored;
        for (int lane = 0; lane < VRS_LANES; lane++) {
            level.f[lane] = (float)(n % 2);
            for (int axis = 0; axis < 2; axis++)
                if (trial.lookup.lanes >> lane & 1)
                    at[axis].f[lane] = test_random_between(&trial.seed, 0.1f, 0.9f);
                else
                    at[axis].u[lane] = test_extreme(&trial.seed);
        }
        trial.lookup = (VrsLookup){trial.lookup.lanes, {&at[0], &at[1], &level}, trial.lookup.layer, .lod = &level};
        if (_i < 2) {
            /* A gathered depth ties with one of the taps. */
            VrsLookup gather = trial.lookup;
            gather.result[0] = &stored;
            vrs_texture_gather(VRS_ISA_SCALAR, &trial.texture, &trial.sampler, &gather, 0);
            trial.lookup.dref = n % 3 ? &stored : make_row(&trial, -0.1f, 1.1f, false);
        }
        const int differences = count_differences(&trial);
        free(trial.image.data);
        ck_assert_msg(!differences, "trial %d: %d values differ", n, differences);
    }
}

/* A lookup whose level of detail is observed takes no short cut. */
START_TEST(a_blank_texture_gives_what_filtering_it_would) {
    for (int n = 0; n < 400; n++) {
        Trial trial = {.seed = n};
        trial.image = test_image((VkImageCreateInfo){
            .format = n % 2 ? VK_FORMAT_B8G8R8A8_UNORM : VK_FORMAT_R8G8B8A8_UNORM, .extent = {4, 4}});
        vrs_fill_words(trial.image.data, 16, (test_random(&trial.seed) & 0x01010101) * UINT8_MAX);
        trial.texture = test_view(&trial.image, VK_IMAGE_VIEW_TYPE_2D);
        trial.texture.swizzle[1] = below(&trial, VRS_SWIZZLE_ONE + 1);
        make_sampler(&trial);
        make_lookup(&trial);
        trial.lookup.lanes = UINT64_MAX;
        trial.lookup.dref = NULL;
        EACH_ISA (isa) {
            VrsRow results[2][4], lod;
            for (int observed = 0; observed < 2; observed++) {
                memcpy(trial.lookup.result, (VrsRow *[])VRS_FOUR_ROWS(results[observed]), sizeof trial.lookup.result);
                trial.lookup.observed_lod = observed ? &lod : NULL;
                look_up(isa, &trial, &trial.lookup);
            }
            for (int c = 0; c < 4; c++)
                ck_assert_mem_eq(results[0][c].u, results[1][c].u, sizeof lod.u);
        }
        free(trial.image.data);
    }
}

/* The lanes name so many blocks that some want the same entry of the cache. */
START_TEST(decoded_blocks_follow_their_bytes_and_their_format) {
    static const VkFormat formats[] = {VK_FORMAT_BC7_UNORM_BLOCK, VK_FORMAT_BC6H_UFLOAT_BLOCK, VK_FORMAT_BC3_SRGB_BLOCK,
                                       VK_FORMAT_ASTC_4x4_UNORM_BLOCK};
    Trial trial = {.image = test_image((VkImageCreateInfo){.format = formats[0], .extent = {256, 256}})};
    test_fill_with_bytes(&trial.image, &trial.seed);
    vrs_sampler_init(&trial.sampler,
                     &(VkSamplerCreateInfo){.magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR});
    trial.lookup = (VrsLookup){.lanes = UINT64_MAX, .coord = {&trial.rows[0], &trial.rows[1], &trial.rows[2]}};
    for (int n = 0; n < 48; n++) {
        for (int k = 0; n % 6 == 0 && k < 2 * VRS_LANES; k++)
            trial.rows[k % 2].f[k / 2] = test_random_between(&trial.seed, 0, 1);
        if (n % 2)
            for (size_t at = n % 16; at < trial.image.size; at += 16)
                trial.image.data[at]++;
        trial.image.format = formats[n / 2 % VRS_COUNT(formats)];
        trial.texture = test_view(&trial.image, VK_IMAGE_VIEW_TYPE_2D);
        trial.texture.rgba8 = false;
        ck_assert_int_eq(count_differences(&trial), 0);
    }
    free(trial.image.data);
}

/* Each buffer is an allocation of its own, so that a sanitizer sees a read past its end. */
START_TEST(texel_buffers_are_read_up_to_their_last_byte) {
    for (int n = 0; n < 200; n++) {
        Trial trial = {.seed = n, .instruction = FETCH};
        const VrsFormat *format = vrs_format(any_format(&trial));
        const size_t size = (size_t)VRS_MAX(format->bytes, 1) * (1 + below(&trial, 60));
        trial.image = (VrsImage){.data = malloc(size), .size = size};
        test_fill_with_bytes(&trial.image, &trial.seed);
        vrs_texture_from_buffer(&trial.texture, format->format, trial.image.data, size);
        trial.lookup =
            (VrsLookup){.lanes = UINT64_MAX, .coord = {make_row(&trial, 0, (float)trial.texture.size[0], true)}};
        ck_assert_int_eq(trial.texture.levels ? count_differences(&trial) : 0, 0);
        free(trial.image.data);
    }
}

/* The other texture differs in one texel, far from where the lanes look. */
START_TEST(a_tiny_texture_of_one_color_filters_as_any_other) {
    uint64_t seed = 1;
    VrsImage image = test_image(
        (VkImageCreateInfo){.format = _i ? VK_FORMAT_B8G8R8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM, .extent = {4, 4}});
    const VrsTexture texture = test_view(&image, VK_IMAGE_VIEW_TYPE_2D);
    VrsSampler sampler;
    vrs_sampler_init(&sampler, &(VkSamplerCreateInfo){.magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR});
    const VrsRow at = {.f = {0.2f, 0.4f, 0.875f}};
    for (int n = 0; n < 100; n++) {
        EACH_ISA (isa) {
            VrsRow flat[4], marked[4];
            vrs_fill_words(image.data, 16, test_random(&seed));
            vrs_texture_sample(isa, &texture, &sampler, &(VrsLookup){7, {&at, &at}, .result = VRS_FOUR_ROWS(flat)});
            image.data[63] ^= 1;
            vrs_texture_sample(isa, &texture, &sampler, &(VrsLookup){7, {&at, &at}, .result = VRS_FOUR_ROWS(marked)});
            for (int c = 0; c < 4; c++)
                ck_assert_mem_eq(flat[c].u, marked[c].u, 2 * sizeof(float));
            ck_assert_float_ne(flat[3].f[2], marked[3].f[2]);
        }
    }
    free(image.data);
}

/* Runs of lanes that go to neighbouring texels, broken by others and by inactive lanes. */
START_TEST(stores_write_each_lane_in_turn) {
    for (int n = 0; n < 400; n++) {
        Trial trial = {.seed = n};
        const VrsFormat *format = vrs_format(any_format(&trial));
        uint8_t expected[VRS_LANES * VRS_MAX_TEXEL_BYTES] = {0};
        if (format->decode_block || format->aspects != VK_IMAGE_ASPECT_COLOR_BIT)
            continue;
        trial.texture.size[0] = VRS_LANES;
        VrsRow x;
        const VrsLookup lookup = {.lanes = ~(n % 2 ? 1ull << below(&trial, 64) : 0), .coord = {&x}};
        const VrsRow *values[4];
        for (int c = 0; c < 4; c++)
            values[c] = make_row(&trial, -1, 2, false);
        for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
            x.u[lane] = below(&trial, 30) ? lane + n % 3 : below(&trial, 70);
            const VkClearColorValue value = {
                .uint32 = {values[0]->u[lane], values[1]->u[lane], values[2]->u[lane], values[3]->u[lane]}};
            if (lookup.lanes >> lane & 1 && x.u[lane] < VRS_LANES)
                vrs_format_encode_one(format, &value, expected + x.u[lane] * format->bytes);
        }
        EACH_ISA (isa) {
            uint8_t actual[sizeof expected] = {0};
            vrs_texture_from_buffer(&trial.texture, format->format, actual, VRS_LANES * format->bytes);
            vrs_texture_store(isa, &trial.texture, &lookup, values);
            ck_assert_msg(memcmp(actual, expected, sizeof actual) == 0, "trial %d", n);
        }
    }
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, lookups_give_the_bits_of_the_definition, SAMPLE, FETCH + 1);
    tcase_add_loop_test(tests, squares_inside_one_level_give_the_bits_of_the_definition, 0, 4);
    tcase_add_test(tests, a_blank_texture_gives_what_filtering_it_would);
    tcase_add_test(tests, decoded_blocks_follow_their_bytes_and_their_format);
    tcase_add_test(tests, texel_buffers_are_read_up_to_their_last_byte);
    tcase_add_loop_test(tests, a_tiny_texture_of_one_color_filters_as_any_other, 0, 2);
    tcase_add_test(tests, stores_write_each_lane_in_turn);
}
