/* The specification's "Fragment Density Map Operations". */
#include "base/util.h"
#include "rate/rules.h"

#include <math.h>

enum { FIRST_VERSION_THAT_ROUNDS_DOWN = 3 };

static uint32_t region_side(const VrsRateDevice *device, uint32_t framebuffer, uint32_t map, uint32_t low,
                            uint32_t high) {
    map = VRS_MAX(map, 1);
    const uint64_t ratio =
        device->density_version >= FIRST_VERSION_THAT_ROUNDS_DOWN ? framebuffer / map : vrs_divide_up(framebuffer, map);
    uint64_t side = 1;
    while (side < ratio)
        side *= 2;
    return VRS_MAX(VRS_CLAMP(side, low, high), 1);
}

VkExtent2D vrs_density_region_size(const VrsRateDevice *device, VkExtent2D framebuffer, VkExtent2D map) {
    const VkExtent2D low = device->density_properties.minFragmentDensityTexelSize;
    const VkExtent2D high = device->density_properties.maxFragmentDensityTexelSize;
    return (VkExtent2D){region_side(device, framebuffer.width, map.width, low.width, high.width),
                        region_side(device, framebuffer.height, map.height, low.height, high.height)};
}

static int32_t texel_coordinate(int64_t region, int64_t map, int32_t offset, int32_t pixel) {
    region = VRS_MAX(region, 1);
    const int64_t centre = pixel / region * region + region / 2;
    /* Division rounds negative values up, not down, but those all clamp to 0. */
    return (int32_t)VRS_CLAMP((centre - offset) / region, 0, VRS_CLAMP(map - 1, 0, INT32_MAX));
}

VkOffset2D vrs_density_texel(VkExtent2D region_size, VkExtent2D map, VkOffset2D offset, VkOffset2D pixel) {
    return (VkOffset2D){texel_coordinate(region_size.width, map.width, offset.x, pixel.x),
                        texel_coordinate(region_size.height, map.height, offset.y, pixel.y)};
}

/* 1 / density >= side, without a division whose rounding could decide. NaN compares false, and gives the largest. */
static uint8_t area_side(float density) {
    uint8_t side = VRS_MAX_RATE_SIDE;
    while (side > 1 && density * (float)side > 1)
        side /= 2;
    return side;
}

VrsRate vrs_density_area(float density_x, float density_y) {
    return (VrsRate){area_side(density_x), area_side(density_y), 1};
}

bool vrs_density_is_defined(float density_x, float density_y) {
    return isnormal(density_x) && isnormal(density_y) && density_x > 0 && density_y > 0;
}

VrsRateSet vrs_density_legal(float density_x, float density_y) {
    if (!vrs_density_is_defined(density_x, density_y))
        return VRS_ALL_SIZES;
    VrsRateSet areas = vrs_rate_bit(vrs_density_area(density_x, density_y));
    for (uint32_t width = 1; width <= VRS_MAX_RATE_SIDE; width *= 2)
        for (uint32_t height = 1; height <= VRS_MAX_RATE_SIDE; height *= 2)
            if ((double)density_x * density_y * width * height <= 1) /* only the product is bounded */
                areas |= vrs_rate_bit((VrsRate){width, height, 1});
    return areas | vrs_rate_bit(VRS_RATE_1X1);
}
