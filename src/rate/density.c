/* The specification's chapter "Fragment Density Map Operations". Each comment names its section. */
#include "rate/density.h"

#include "base/util.h"
#include "rate/rules.h"

#include <float.h>
#include <math.h>

/* The note in "Fetch Density Value". */
enum { FIRST_VERSION_THAT_ROUNDS_DOWN = 3 };

/* "Fetch Density Value": fragmentDensityTexelSize. */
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

/* "Fetch Density Value": the offset is subtracted from the centre of the region. */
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

/* "Fetch Density Value": ViewIndex under multiview if the map has several layers, and else 0. Too few layers are
 * invalid (VUID-VkFramebufferCreateInfo-renderPass-02746), and the last is then read. */
uint32_t vrs_density_layer(bool layered, uint32_t map_layers, uint32_t layer) {
    return layered ? VRS_MIN(layer, map_layers - 1) : 0;
}

/* "Fragment Area Conversion", and our "Fragment Area Clamp": 1 / density >= side, without a division whose rounding
 * could decide. NaN compares false, and gives the largest. */
static uint8_t area_side(float density) {
    uint8_t side = VRS_MAX_RATE_SIDE;
    while (side > 1 && density * (float)side > 1)
        side /= 2;
    return side;
}

VrsRate vrs_density_area(float density_x, float density_y) {
    return (VrsRate){area_side(density_x), area_side(density_y), 1};
}

/* "Fragment Area Conversion". */
bool vrs_density_is_defined(float density_x, float density_y) {
    return isnormal(density_x) && isnormal(density_y) && density_x > 0 && density_y > 0;
}

/* Fragments for each pixel. No side is below one pixel, whatever a format of floats holds. */
static double fragments_per_pixel(const float density[2]) {
    return vrs_density_is_defined(density[0], density[1]) ? (double)VRS_MIN(density[0], 1) * VRS_MIN(density[1], 1) : 0;
}

/* "Fragment Area Filter": any area up to the largest in a window. The clamp makes all smaller ones legal too. */
const float *vrs_density_coarsest(VrsDensityLayer map, VkOffset2D texel, uint32_t radius) {
    const int64_t width = map.extent.width, height = map.extent.height, x = texel.x, y = texel.y;
    const float *coarsest = map.texels[y * width + x];
    double least = fragments_per_pixel(coarsest);
    for (int64_t j = VRS_MAX(y - radius, 0); j <= VRS_MIN(y + radius, height - 1); j++)
        for (int64_t i = VRS_MAX(x - radius, 0); i <= VRS_MIN(x + radius, width - 1); i++) {
            const float *other = map.texels[j * width + i];
            if (fragments_per_pixel(other) < least)
                least = fragments_per_pixel(coarsest = other);
        }
    return coarsest;
}

/* "Fragment Area Clamp" bounds only the product of the sides, so 1x4 may become 2x2. The margin is for the rounding of
 * two UNORM values to floats: byte 85 is one third, and allows a side of 3. */
bool vrs_density_allows(const float density[2], VkExtent2D area) {
    const double pixels = (double)area.width * area.height;
    return pixels > 0 && pixels * fragments_per_pixel(density) <= 1 + FLT_EPSILON;
}

VrsRateSet vrs_density_legal(float density_x, float density_y) {
    VrsRateSet areas = 0;
    for (uint32_t width = 1; width <= VRS_MAX_RATE_SIDE; width *= 2)
        for (uint32_t height = 1; height <= VRS_MAX_RATE_SIDE; height *= 2)
            if (vrs_density_allows((const float[]){density_x, density_y}, (VkExtent2D){width, height}))
                areas |= vrs_rate_bit((VrsRate){width, height, 1});
    return areas;
}
