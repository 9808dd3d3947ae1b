/* ETC2, EAC and ASTC, which lavapipe lacks. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 8192, BLOCK_BYTES = 16 };

/* In ASTC most are illegal, but some hundreds are not. Some are made void extents: LDR or HDR, with or without ends. */
static void random_block(uint64_t *seed, uint32_t number, uint8_t block[BLOCK_BYTES]) {
    for (int n = 0; n < BLOCK_BYTES; n++)
        block[n] = (uint8_t)test_random(seed);
    if (block[0] == 0xfc)
        block[1] |= 0x0c; /* reserved bits, which the conformance suite ignores */
    if (number % 64 == 0)
        memset(block + 1, UINT8_MAX, 7);
    if (number % 32 == 0) {
        block[0] = 0xfc;
        block[1] = (uint8_t)((block[1] & 0xf0) | (number % 96 ? 0x0d : 0x0f));
    }
}

/* FNV-1a of what other decoders made of the same blocks, laid out as ours do it: Arm's astcenc 4.2.0 for linear ASTC,
 * and for the rest the reference decoders of the Vulkan conformance suite 1.4.6.1. astcenc's error colours, NaN and
 * 255/256, were replaced by the specification's. */
static const uint32_t DIGESTS[] = {
    0x7fd3614e, 0xcf947abb, 0x7f3b1507, 0xac3241e8, 0xea741897, 0xaa015e97, 0x458d64c1, 0xbf28cdd1,
    0x549d3fe9, 0x17a776b3, 0x05d0144f, 0xb0f009d3, 0x7fb86d87, 0x4e06fefa, 0x659d375a, 0x3ec737d8,
    0xf75b36b2, 0xcebecfc9, 0x0b2f81e3, 0x9b39742d, 0x16807ea0, 0xd7a969d0, 0x7f31db4d, 0xf4f75c8b,
    0x16a98d08, 0x65775524, 0x331a10fa, 0x42c492ea, 0x47cb7256, 0xb2614b1f, 0xac7914d3, 0xfd399704,
    0x2cf1285f, 0xedd7a655, 0x78124dba, 0xa4e96972, 0x6b706de5, 0xef055743,
};

START_TEST(blocks_decode_as_in_other_decoders) {
    const VrsFormat *format = vrs_format(VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK + _i);
    uint64_t seed = format->format;
    uint32_t digest = 0x811c9dc5;
    for (uint32_t number = 0; number < BLOCKS; number++) {
        uint8_t block[BLOCK_BYTES], texels[VRS_MAX_DECODED_BLOCK_BYTES];
        random_block(&seed, number, block);
        format->decode_block(block, texels);
        for (uint32_t n = 0; n < format->block[0] * format->block[1] * format->layout.bytes; n++)
            digest = (digest ^ texels[n]) * 0x01000193;
    }
    ck_assert_uint_eq(digest, DIGESTS[_i]);
}

/* Block x, y is a void extent whose red is x and whose green is y, in 256ths. The last ones hang over the edges. */
START_TEST(each_texel_comes_from_its_own_block) {
    enum { WIDTH = 37, HEIGHT = 26, MOST = 10 * 7 };
    const VrsFormat *format = vrs_format(VK_FORMAT_ASTC_4x4_UNORM_BLOCK + 2 * _i);
    const uint32_t width = format->block[0], height = format->block[1], across = vrs_divide_up(WIDTH, width);
    uint16_t blocks[MOST][8];
    for (uint32_t n = 0; n < MOST; n++)
        memcpy(blocks[n], (uint16_t[8]){0xfdfc, 0xffff, 0xffff, 0xffff, n % across << 8, n / across << 8}, BLOCK_BYTES);
    VrsImage source = test_image((VkImageCreateInfo){.format = format->format, .extent = {WIDTH, HEIGHT}});
    VrsImage target = test_image((VkImageCreateInfo){.format = VK_FORMAT_R32G32_SFLOAT, .extent = {WIDTH, HEIGHT}});
    const VkImageSubresourceLayers layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    vrs_copy_buffer_to_image((const uint8_t *)blocks, sizeof blocks, &source,
                             &(VkBufferImageCopy2){.imageSubresource = layer, .imageExtent = source.extent});
    /* The second block of the second row replaces the first of all. */
    vrs_copy_image(&source, &source, &(VkImageCopy2){0, NULL, layer, {width, height}, layer, {0}, {width, height, 1}});
    const VkImageBlit2 blit = {0, NULL, layer, {{0}, {WIDTH, HEIGHT, 1}}, layer, {{0}, {WIDTH, HEIGHT, 1}}};
    vrs_blit_image(vrs_isa_best(), &source, &target, &blit, VK_FILTER_NEAREST);
    for (uint32_t n = 0; n < WIDTH * HEIGHT; n++) {
        const uint32_t x = n % WIDTH / width, y = n / WIDTH / height, replaced = !x && !y;
        const VkClearColorValue texel = test_texel(&target, 0, n % WIDTH, n / WIDTH, 0);
        if (texel.float32[0] * 256 != (float)(x + replaced) || texel.float32[1] * 256 != (float)(y + replaced))
            ck_abort_msg("texel %u is not that of block %u, %u", n, x, y);
    }
    free(source.data);
    free(target.data);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, blocks_decode_as_in_other_decoders, 0, VRS_COUNT(DIGESTS));
    tcase_add_loop_test(tests, each_texel_comes_from_its_own_block, 0, 14);
}
