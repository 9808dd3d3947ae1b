/* The parts of "Fragment Density Map Operations" that <vrsref/rate.h> does not offer. */
#pragma once
#include <vrsref/rate.h>

/* One layer of a density map, row by row, after the view's swizzle. */
typedef struct VrsDensityLayer {
    const float (*texels)[2];
    VkExtent2D extent;
} VrsDensityLayer;

/* The layer of the map that a view or a layer reads, which is also the index of its offset. A pass is `layered` under
 * multiview, or if it has the flag PER_LAYER_FRAGMENT_DENSITY. */
uint32_t vrs_density_layer(bool layered, uint32_t map_layers, uint32_t layer);

/* Of the texels within `radius` of one, the density that asks for the largest area; an undefined one if there is any.
 */
const float *vrs_density_coarsest(VrsDensityLayer map, VkOffset2D texel, uint32_t radius);

/* Whether a driver that has fetched this density may give fragments this area, whose sides may be any numbers. */
bool vrs_density_allows(const float density[2], VkExtent2D area);
