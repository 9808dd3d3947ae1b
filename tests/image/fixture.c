#include "fixture.h"

#include <stdlib.h>

VrsImage test_image(VkImageCreateInfo info) {
    info.imageType = info.extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
    info.extent.height = VRS_MAX(info.extent.height, 1);
    info.extent.depth = VRS_MAX(info.extent.depth, 1);
    info.mipLevels = VRS_MAX(info.mipLevels, 1);
    info.arrayLayers = VRS_MAX(info.arrayLayers, 1);
    info.samples = VRS_MAX(info.samples, 1);
    VrsImage image;
    ck_assert(vrs_image_init(&image, &info));
    image.data = calloc(1, image.size);
    ck_assert_ptr_nonnull(image.data);
    return image;
}

void test_fill_with_bytes(const VrsImage *image, uint64_t *seed) {
    for (size_t n = 0; n < image->size; n++)
        image->data[n] = (uint8_t)test_random(seed);
}

void test_fill_with_colors(const VrsImage *image, uint64_t *seed) {
    for (uint32_t level = 0; level < image->levels; level++) {
        VrsSurface surface = vrs_image_surface(image, image->planes[0].aspect, level);
        for (uint32_t n = 0; n < surface.width * surface.height * surface.layers; n++) {
            VkClearColorValue value;
            for (int c = 0; c < 4; c++)
                value.float32[c] = test_random_between(seed, 0, 1);
            uint32_t row = n / surface.width;
            test_set_texel(&surface, n % surface.width, row % surface.height, row / surface.height, 0, value);
        }
    }
}

VkClearColorValue test_texel(const VrsImage *image, uint32_t level, int x, int y, int layer) {
    VrsSurface surface = vrs_image_surface(image, image->planes[0].aspect, level);
    VkClearColorValue value;
    vrs_format_decode_one(vrs_format(surface.format), vrs_surface_texel(&surface, x, y, layer, 0), &value);
    return value;
}

void test_set_texel(const VrsSurface *surface, int x, int y, int layer, int sample, VkClearColorValue value) {
    vrs_format_encode_one(vrs_format(surface->format), &value, vrs_surface_texel(surface, x, y, layer, sample));
}

VrsTexture test_view(const VrsImage *image, VkImageViewType type) {
    VkImageSubresourceRange all = {image->planes[0].aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
    VrsTexture texture;
    vrs_texture_from_image(
        &texture, image, &(VkImageViewCreateInfo){.viewType = type, .format = image->format, .subresourceRange = all});
    return texture;
}

uint32_t test_extreme(uint64_t *seed) {
    static const uint32_t special[] = {0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc12345,
                                       0x7f800001, 0x7f7fffff, 0xff7fffff, 0x7fffffff, 0xffffffff, 0x3f800000,
                                       0xbf800000, 0x3f7fffff, 0x80000001, 0x4f000000, 0xb0000000, 0x3f000000};
    switch (test_random(seed) % 6) {
    case 0: return special[test_random(seed) % VRS_COUNT(special)];
    case 1: return test_random(seed);
    case 2: return test_random(seed) % 4;
    default: return (VkClearColorValue){.float32 = {test_random_between(seed, -2, 3)}}.uint32[0];
    }
}
