/* Copies, clears, blits and resolves. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static const VkImageSubresourceLayers first_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

static VrsImage image_of(VkFormat format, VkExtent3D extent, const void *texels) {
    VrsImage image = test_image((VkImageCreateInfo){.format = format, .extent = extent});
    vrs_copy_buffer_to_image(texels, UINT32_MAX, &image,
                             &(VkBufferImageCopy2){.imageSubresource = first_layer, .imageExtent = image.extent});
    return image;
}

static void expect_texels(const VrsImage *image, const void *expected, size_t size) {
    uint8_t actual[64] = {0};
    vrs_copy_image_to_buffer(image, actual, size,
                             &(VkBufferImageCopy2){.imageSubresource = first_layer, .imageExtent = image->extent});
    ck_assert(!memcmp(actual, expected, size));
}

START_TEST(buffers_are_addressed_by_row_length_and_image_height) {
    uint16_t numbers[200], back[200] = {0};
    for (uint16_t n = 0; n < 200; n++)
        numbers[n] = n;
    VrsImage image = test_image(
        (VkImageCreateInfo){.format = VK_FORMAT_R16_UINT, .extent = {16, 16}, .mipLevels = 2, .arrayLayers = 3});
    VkBufferImageCopy2 region = {.bufferOffset = 4,
                                 .bufferRowLength = 10,
                                 .bufferImageHeight = 5,
                                 .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 1, 2},
                                 .imageOffset = {2, 3},
                                 .imageExtent = {4, 2, 1}};
    vrs_copy_buffer_to_image((uint8_t *)numbers, sizeof numbers, &image, &region);
    ck_assert_uint_eq(test_texel(&image, 1, 5, 4, 2).uint32[0], 2 + 50 + 10 + 3);
    ck_assert_uint_eq(test_texel(&image, 1, 6, 4, 2).uint32[0], 0);
    VkSubresourceLayout layout =
        vrs_image_subresource_layout(&image, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 1, 2});
    ck_assert_uint_eq(image.data[layout.offset + 4 * layout.rowPitch + 5 * 2], 65);
    vrs_copy_image_to_buffer(&image, (uint8_t *)back, sizeof back, &region);
    ck_assert(back[2] == 2 && back[65] == 65 && back[66] == 0);
    free(image.data);
}

START_TEST(a_large_multisampled_image_goes_there_and_back) {
    enum { SIZE = 128, BYTES = SIZE * SIZE * 4 * 4 * 2 };
    VrsImage image = test_image((VkImageCreateInfo){
        .format = VK_FORMAT_R32_UINT, .extent = {SIZE, SIZE}, .arrayLayers = 2, .samples = VK_SAMPLE_COUNT_4_BIT});
    uint32_t *numbers = malloc(BYTES), *back = malloc(BYTES);
    for (uint32_t n = 0; n < BYTES / 4; n++)
        numbers[n] = n;
    VkBufferImageCopy2 region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 2}, .imageExtent = image.extent};
    vrs_copy_buffer_to_image((uint8_t *)numbers, BYTES, &image, &region);
    VrsSurface surface = vrs_image_surface(&image, VK_IMAGE_ASPECT_COLOR_BIT, 0);
    ck_assert_uint_eq(*(uint32_t *)vrs_surface_texel(&surface, 5, 6, 1, 2), ((4 + 2) * SIZE + 6) * SIZE + 5);
    vrs_copy_image_to_buffer(&image, (uint8_t *)back, BYTES, &region);
    ck_assert(!memcmp(numbers, back, BYTES));
    free(numbers);
    free(back);
    free(image.data);
}

START_TEST(a_compressed_block_copies_as_one_texel) {
    const uint64_t blocks[] = {1, 2, 3, 4};
    VrsImage source = image_of(VK_FORMAT_BC1_RGB_UNORM_BLOCK, (VkExtent3D){6, 7}, blocks);
    VrsImage target = test_image((VkImageCreateInfo){.format = VK_FORMAT_R32G32_UINT, .extent = {2, 2}});
    vrs_copy_image(
        &source, &target,
        &(VkImageCopy2){
            .srcSubresource = first_layer, .srcOffset = {4, 0}, .dstSubresource = first_layer, .extent = {2, 7, 1}});
    expect_texels(&target, (uint64_t[]){2, 0, 4, 0}, sizeof blocks);
    free(source.data);
    free(target.data);
}

START_TEST(clears_keep_to_their_range_and_aspect) {
    VrsImage image = test_image((VkImageCreateInfo){
        .format = VK_FORMAT_D24_UNORM_S8_UINT, .extent = {200, 4}, .mipLevels = 2, .arrayLayers = 2});
    VkClearValue value = {.depthStencil = {1, 0x1fe}};
    vrs_clear_image(&image, &(VkImageSubresourceRange){VK_IMAGE_ASPECT_DEPTH_BIT, 1, VK_REMAINING_MIP_LEVELS, 1, 1},
                    &value);
    ck_assert_float_eq(test_texel(&image, 1, 99, 1, 1).float32[0], 1);
    ck_assert_float_eq(test_texel(&image, 1, 99, 1, 0).float32[0] + test_texel(&image, 0, 0, 0, 1).float32[0], 0);
    VrsSurface stencil = vrs_image_surface(&image, VK_IMAGE_ASPECT_STENCIL_BIT, 1);
    vrs_clear_surface(&stencil, &(VkClearRect){{{98, 1}, {5, 5}}, 0, 2}, &value);
    ck_assert_mem_eq(vrs_surface_texel(&stencil, 97, 1, 1, 0), "\0\xfe\xfe", 3);
    free(image.data);
}

START_TEST(blits_scale_flip_and_convert) {
    const uint8_t bytes[] = {0, 40, 80, 200, 20, 60, 120, 240};
    VrsImage source = image_of(VK_FORMAT_R8_UNORM, (VkExtent3D){4, 2}, bytes);
    VrsImage target = test_image((VkImageCreateInfo){.format = VK_FORMAT_R16_UNORM, .extent = {4, 1}});
    VkImageBlit2 region = {.srcSubresource = first_layer,
                           .srcOffsets = {{0}, {4, 2, 1}},
                           .dstSubresource = first_layer,
                           .dstOffsets = {{3}, {1, 1, 1}}};
    vrs_blit_image(vrs_isa_best(), &source, &target, &region, VK_FILTER_LINEAR);
    expect_texels(&target, (uint16_t[]){0, 160 * 257, 30 * 257, 0}, 8);
    region = (VkImageBlit2){.srcSubresource = first_layer,
                            .srcOffsets = {{2, 1}, {4, 2, 1}},
                            .dstSubresource = first_layer,
                            .dstOffsets = {{0}, {4, 1, 1}}};
    vrs_blit_image(vrs_isa_best(), &source, &target, &region, VK_FILTER_NEAREST);
    expect_texels(&target, (uint16_t[]){120 * 257, 120 * 257, 240 * 257, 240 * 257}, 8);
    free(source.data);
    free(target.data);
}

START_TEST(resolves_combine_the_samples) {
    static const struct {
        VkFormat format;
        VkResolveModeFlagBits mode;
        uint8_t expected;
    } cases[] = {
        {VK_FORMAT_R8G8B8A8_UNORM, VK_RESOLVE_MODE_AVERAGE_BIT, 80},
        {VK_FORMAT_R8G8B8A8_SRGB, VK_RESOLVE_MODE_AVERAGE_BIT, 139}, /* of linear values */
        {VK_FORMAT_R8_UINT, VK_RESOLVE_MODE_AVERAGE_BIT, 20},
        {VK_FORMAT_S8_UINT, VK_RESOLVE_MODE_MAX_BIT, 255},
        {VK_FORMAT_D16_UNORM, VK_RESOLVE_MODE_MIN_BIT, 5},
        {VK_FORMAT_D16_UNORM, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, 20},
    };
    const uint8_t samples[] = {20, 255, 5, 40};
    const uint32_t width = 150;
    for (size_t n = 0; n < VRS_COUNT(cases); n++) {
        VrsImage source = test_image((VkImageCreateInfo){.format = cases[n].format, .extent = {width}, .samples = 4});
        VrsImage target = test_image((VkImageCreateInfo){.format = cases[n].format, .extent = {width}});
        VrsSurface from = vrs_image_surface(&source, ~0u, 0), to = vrs_image_surface(&target, ~0u, 0);
        for (uint32_t k = 0; k < 4 * width; k++)
            memset(vrs_surface_texel(&from, k / 4, 0, 0, k % 4), k / 4 % 3 ? samples[k % 4] : 77, from.texel_bytes);
        EACH_ISA (isa) {
            memset(target.data, 0, target.size);
            vrs_resolve_surface(isa, &from, &to, &(VkClearRect){{{0}, {width, 1}}, 0, 1}, cases[n].mode);
            for (uint32_t x = 0; x < width; x++)
                ck_assert_uint_eq(*vrs_surface_texel(&to, x, 0, 0, 0), x % 3 ? cases[n].expected : 77);
        }
        free(source.data);
        free(target.data);
    }
}

static uint32_t wild(uint64_t *seed) {
    return test_random(seed) % 12 ? test_random(seed) % 6 : test_extreme(seed);
}

static VkOffset3D wild_offset(uint64_t *seed) {
    return (VkOffset3D){(int32_t)wild(seed), (int32_t)wild(seed), (int32_t)wild(seed) / 2};
}

static VkImageSubresourceLayers wild_layers(uint64_t *seed) {
    return (VkImageSubresourceLayers){wild(seed) | 1, wild(seed) / 4, wild(seed) / 4, wild(seed)};
}

static void transfer_wildly(uint64_t *seed, const VrsImage *a, const VrsImage *b, uint8_t *buffer, size_t size) {
    VkImageSubresourceLayers from = wild_layers(seed), to = wild_layers(seed);
    VkOffset3D at[4] = {wild_offset(seed), wild_offset(seed), wild_offset(seed), wild_offset(seed)};
    VkExtent3D extent = {wild(seed), wild(seed), wild(seed)};
    VkBufferImageCopy2 region = {0, NULL, wild(seed), wild(seed), wild(seed), from, at[0], extent};
    vrs_copy_image_to_buffer(a, buffer, size, &region);
    vrs_copy_buffer_to_image(buffer, size, a, &region);
    vrs_copy_image(a, b, &(VkImageCopy2){0, NULL, from, at[0], to, at[1], extent});
    vrs_resolve_image(vrs_isa_best(), a, b, &(VkImageResolve2){0, NULL, from, at[0], to, at[1], extent});
    vrs_blit_image(vrs_isa_best(), a, b, &(VkImageBlit2){0, NULL, from, {at[0], at[1]}, to, {at[2], at[3]}},
                   test_random(seed) % 2);
    vrs_clear_image(b, &(VkImageSubresourceRange){wild(seed), wild(seed), wild(seed), wild(seed), wild(seed)},
                    &(VkClearValue){0});
}

START_TEST(no_region_reaches_outside) {
    enum { BUFFER_BYTES = 100, GUARD_BYTES = 64, GUARD = 0xa5 };
    const VrsImage images[] = {
        test_image((VkImageCreateInfo){.format = VK_FORMAT_R32G32_SFLOAT, .extent = {5, 4}, .mipLevels = 3}),
        test_image((VkImageCreateInfo){.format = VK_FORMAT_R32G32_SFLOAT, .extent = {3, 3}, .samples = 4}),
        test_image((VkImageCreateInfo){.format = VK_FORMAT_R8G8B8_UINT, .extent = {4, 3, 3}, .mipLevels = 2}),
        test_image((VkImageCreateInfo){.format = VK_FORMAT_R64G64B64_UINT, .extent = {3, 2}, .arrayLayers = 2}),
        test_image((VkImageCreateInfo){.format = VK_FORMAT_BC4_SNORM_BLOCK, .extent = {9, 5}, .arrayLayers = 2}),
        test_image((VkImageCreateInfo){.format = VK_FORMAT_D16_UNORM_S8_UINT, .extent = {2, 6}, .arrayLayers = 3}),
    };
    uint8_t buffer[BUFFER_BYTES + GUARD_BYTES], guard[GUARD_BYTES];
    memset(buffer, GUARD, sizeof buffer);
    memset(guard, GUARD, sizeof guard);
    for (size_t n = 0; n < VRS_COUNT(images); n++)
        memset(images[n].data + images[n].size - GUARD_BYTES, GUARD, GUARD_BYTES);
    uint64_t seed = 3;
    for (size_t n = 0; n < 50000; n++)
        transfer_wildly(&seed, &images[n % VRS_COUNT(images)], &images[n / VRS_COUNT(images) % VRS_COUNT(images)],
                        buffer, BUFFER_BYTES);
    ck_assert_mem_eq(buffer + BUFFER_BYTES, guard, GUARD_BYTES);
    for (size_t n = 0; n < VRS_COUNT(images); n++) {
        ck_assert_mem_eq(images[n].data + images[n].size - GUARD_BYTES, guard, GUARD_BYTES);
        free(images[n].data);
    }
}

/* "Clear Values": two elements of the value make each component. */
START_TEST(wide_components_are_cleared_whole) {
    const VrsImage image = test_image((VkImageCreateInfo){.format = VK_FORMAT_R64G64_UINT, .extent = {13, 2}});
    vrs_clear_image(&image, &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
                    &(VkClearValue){.color.uint32 = {1, 2, 3, 4}});
    const VrsSurface surface = vrs_image_surface(&image, VK_IMAGE_ASPECT_COLOR_BIT, 0);
    const uint64_t expected[] = {0x200000001, 0x400000003};
    ck_assert_mem_eq(vrs_surface_texel(&surface, 12, 1, 0, 0), expected, sizeof expected);
    free(image.data);
}

/* Large enough to be shared among threads. */
START_TEST(buffers_are_copied_and_filled_to_the_byte) {
    enum { BYTES = 300004 };
    uint8_t *actual = malloc(2 * BYTES + 8), *expected = malloc(2 * BYTES + 8);
    for (size_t n = 0; n < 2 * BYTES + 8; n++)
        actual[n] = expected[n] = (uint8_t)(n * n >> 3);
    const size_t targets[] = {BYTES + 3, 5};
    for (size_t n = 0; n < VRS_COUNT(targets); n++) {
        vrs_copy_memory(actual + 1, actual + targets[n], BYTES);
        memmove(expected + targets[n], expected + 1, BYTES);
    }
    ck_assert(memcmp(actual, expected, 2 * BYTES + 8) == 0);
    const uint32_t word = _i ? 0x01020304 : 0x07070707;
    vrs_fill_words(actual + 4, BYTES / 4, word);
    for (size_t at = 4; at <= BYTES; at += 4)
        memcpy(expected + at, &word, sizeof word);
    ck_assert(memcmp(actual, expected, 2 * BYTES + 8) == 0);
    free(actual);
    free(expected);
}

START_TEST(a_resolve_finds_each_texel_that_differs) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 500; trial++) {
        const uint32_t bytes = 1u << trial % 5, count = 1 + test_random(&seed) % VRS_LANES;
        uint8_t a[VRS_LANES * VRS_MAX_TEXEL_BYTES] = {0}, b[sizeof a] = {0};
        VrsLaneMask expected = 0;
        for (int n = 0; n < 3; n++) {
            const uint32_t at = test_random(&seed) % (VRS_LANES * bytes);
            b[at] = 1;
            expected |= 1ull << at / bytes;
        }
        EACH_ISA (isa)
            ck_assert_uint_eq(vrs_texel_kernels(isa)->differ(a, b, bytes, count), expected & vrs_first_lanes(count));
    }
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, buffers_are_copied_and_filled_to_the_byte, 0, 2);
    tcase_add_test(tests, a_resolve_finds_each_texel_that_differs);
    tcase_add_test(tests, buffers_are_addressed_by_row_length_and_image_height);
    tcase_add_test(tests, a_large_multisampled_image_goes_there_and_back);
    tcase_add_test(tests, a_compressed_block_copies_as_one_texel);
    tcase_add_test(tests, clears_keep_to_their_range_and_aspect);
    tcase_add_test(tests, blits_scale_flip_and_convert);
    tcase_add_test(tests, resolves_combine_the_samples);
    tcase_add_test(tests, wide_components_are_cleared_whole);
    tcase_add_test(tests, no_region_reaches_outside);
}
