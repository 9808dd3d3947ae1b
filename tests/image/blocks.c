/* The BC formats: random blocks, which reach every mode and partition, against lavapipe. */
#include "lavapipe.h"

#include <math.h>
#include <stdlib.h>

enum { SIZE = 384, BLOCKS = SIZE * SIZE / VRS_BLOCK_TEXELS };

/* Only BC6H and BC7 are specified to the bit. lavapipe interpolates the others in 8 bits, and truncates. */
static const struct {
    VkFormat format;
    float tolerance;
} cases[] = {
    {VK_FORMAT_BC1_RGB_UNORM_BLOCK, 2.01f / 255},
    {VK_FORMAT_BC1_RGBA_UNORM_BLOCK, 2.01f / 255},
    {VK_FORMAT_BC2_UNORM_BLOCK, 2.01f / 255},
    {VK_FORMAT_BC3_UNORM_BLOCK, 2.01f / 255},
    {VK_FORMAT_BC4_UNORM_BLOCK, 2.01f / 255},
    {VK_FORMAT_BC4_SNORM_BLOCK, 2.01f / 127},
    {VK_FORMAT_BC5_UNORM_BLOCK, 2.01f / 255},
    {VK_FORMAT_BC5_SNORM_BLOCK, 2.01f / 127},
    {VK_FORMAT_BC6H_UFLOAT_BLOCK, 0},
    {VK_FORMAT_BC6H_SFLOAT_BLOCK, 0},
    {VK_FORMAT_BC7_UNORM_BLOCK, 1e-6f},
};

static void decode(VkFormat format, const uint8_t *blocks, size_t bytes, float *rgba) {
    const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkBufferImageCopy2 copy = {.imageSubresource = layer, .imageExtent = {SIZE, SIZE, 1}};
    const VkImageBlit2 blit = {0, NULL, layer, {{0}, {SIZE, SIZE, 1}}, layer, {{0}, {SIZE, SIZE, 1}}};
    VrsImage source = test_image((VkImageCreateInfo){.format = format, .extent = {SIZE, SIZE}});
    VrsImage target = test_image((VkImageCreateInfo){.format = VK_FORMAT_R32G32B32A32_SFLOAT, .extent = {SIZE, SIZE}});
    vrs_copy_buffer_to_image(blocks, bytes, &source, &copy);
    vrs_blit_image(vrs_isa_best(), &source, &target, &blit, VK_FILTER_NEAREST);
    vrs_copy_image_to_buffer(&target, (uint8_t *)rgba, SIZE * SIZE * 4 * sizeof *rgba, &copy);
    free(source.data);
    free(target.data);
}

START_TEST(blocks_decode_as_on_lavapipe) {
    static uint8_t blocks[BLOCKS * VRS_MAX_TEXEL_BYTES];
    static float expected[SIZE * SIZE * 4], actual[SIZE * SIZE * 4];
    VkFormat format = cases[_i].format;
    size_t bytes = BLOCKS * vrs_format(format)->bytes;
    uint64_t seed = _i;
    for (size_t n = 0; n < bytes; n++)
        blocks[n] = (uint8_t)test_random(&seed);
    for (size_t n = 0; format == VK_FORMAT_BC7_UNORM_BLOCK && n < BLOCKS; n++)
        blocks[16 * n] = (uint8_t)((blocks[16 * n] | 1) << n % 9); /* each mode as often, the reserved one too */
    lavapipe_decode(format, SIZE, blocks, bytes, expected);
    decode(format, blocks, bytes, actual);
    for (size_t n = 0; n < VRS_COUNT(actual); n++)
        if (actual[n] != expected[n] && !(fabsf(actual[n] - expected[n]) <= cases[_i].tolerance))
            ck_abort_msg("texel %zu, component %zu: %g, not %g", n / 4, n % 4, actual[n], expected[n]);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, blocks_decode_as_on_lavapipe, 0, VRS_COUNT(cases));
}
