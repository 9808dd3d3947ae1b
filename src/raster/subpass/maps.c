#include "raster/subpass/maps.h"

#include "base/util.h"
#include "rate/attachment.h"
#include "rate/density.h"

VrsMapTexel vrs_rate_texel_at(const VrsPassInfo *pass, uint32_t x, uint32_t y, uint32_t layer) {
    const VrsSurface *map = &pass->rate_attachment;
    VRS_ASSERT(pass->rate_texel_size.width && pass->rate_texel_size.height);
    const VkOffset2D at = vrs_attachment_texel(pass->rate_texel_size, x, y);
    const VrsMapTexel texel = {(uint32_t)at.x, (uint32_t)at.y, vrs_attachment_layer(map->layers, layer)};
    if (pass->features.robust_attachment)
        return texel;
    return (VrsMapTexel){VRS_MIN(texel.x, map->width - 1), VRS_MIN(texel.y, map->height - 1), texel.layer};
}

/* Each format that a rate attachment may have keeps the low byte of its first component first. */
uint8_t vrs_rate_value_at(const VrsPassInfo *pass, uint32_t x, uint32_t y, uint32_t layer) {
    const VrsMapTexel texel = vrs_rate_texel_at(pass, x, y, layer);
    if (texel.x >= pass->rate_attachment.width || texel.y >= pass->rate_attachment.height)
        return VRS_MISSING_RATE_TEXEL;
    return *vrs_surface_texel(&pass->rate_attachment, texel.x, texel.y, texel.layer, 0);
}

VrsMapTexel vrs_density_texel_at(const VrsPassInfo *pass, VkExtent2D region, uint32_t x, uint32_t y, uint32_t layer) {
    const VrsDensityMap *map = &pass->density;
    layer = vrs_density_layer(pass->view_mask || map->per_layer, map->layers, layer);
    const VkOffset2D offset = layer < map->offset_count ? map->offsets[layer] : (VkOffset2D){0};
    const VkOffset2D texel =
        vrs_density_texel(region, (VkExtent2D){map->width, map->height}, offset, (VkOffset2D){(int32_t)x, (int32_t)y});
    return (VrsMapTexel){(uint32_t)texel.x, (uint32_t)texel.y, layer};
}

const float *vrs_density_of(const VrsPassInfo *pass, VrsMapTexel texel) {
    const VrsDensityMap *map = &pass->density;
    return map->texels[((size_t)texel.layer * map->height + texel.y) * map->width + texel.x];
}

bool vrs_find_density_areas(VrsDensityAreas *areas, VrsPool *pool, const VrsPassInfo *pass, uint32_t layer_count,
                            bool by_cell) {
    const VrsDensityMap *map = &pass->density;
    const VkExtent2D region =
        vrs_density_region_size(pass->device, map->framebuffer, (VkExtent2D){map->width, map->height});
    const VkExtent2D grain = by_cell ? (VkExtent2D){VRS_CELL_SIZE, VRS_CELL_SIZE} : region;
    const VkExtent2D count = {(uint32_t)vrs_divide_up(pass->area.offset.x + pass->area.extent.width, grain.width),
                              (uint32_t)vrs_divide_up(pass->area.offset.y + pass->area.extent.height, grain.height)};
    *areas = (VrsDensityAreas){VRS_POOL_NEW(pool, uint8_t, (size_t)count.width * count.height * layer_count), region,
                               grain, count};
    uint8_t *code = areas->codes;
    for (uint32_t layer = 0; code && layer < layer_count; layer++)
        for (uint32_t y = 0; y < count.height; y++)
            for (uint32_t x = 0; x < count.width; x++) {
                const float *density =
                    vrs_density_of(pass, vrs_density_texel_at(pass, region, x * grain.width, y * grain.height, layer));
                *code++ = vrs_size_code(vrs_density_area(density[0], density[1]));
            }
    return areas->codes;
}

static uint8_t value_at(const VrsPassInfo *pass, const VrsDensityAreas *areas, uint32_t x, uint32_t y, uint32_t layer) {
    if (!areas->codes)
        return vrs_rate_value_at(pass, x, y, layer);
    const uint32_t column = x / areas->grain.width, row = y / areas->grain.height;
    VRS_ASSERT(column < areas->count.width && row < areas->count.height);
    return areas->codes[((size_t)layer * areas->count.height + row) * areas->count.width + column];
}

void vrs_find_tile_rates(VrsTileRates *rates, const VrsPassInfo *pass, const VrsDensityAreas *areas, VkRect2D tile,
                         uint32_t layer) {
    *rates = (VrsTileRates){0};
    if (!areas->codes && !pass->rate_attachment.data) {
        rates->cells[0] = ~(VrsCellSet)0;
        rates->present = 1;
        return;
    }
    for (uint32_t y = tile.offset.y & -VRS_CELL_SIZE; y < tile.offset.y + tile.extent.height; y += VRS_CELL_SIZE)
        for (uint32_t x = tile.offset.x & -VRS_CELL_SIZE; x < tile.offset.x + tile.extent.width; x += VRS_CELL_SIZE) {
            const uint32_t cell = vrs_cell_at(x % VRS_TILE_SIZE, y % VRS_TILE_SIZE);
            const uint8_t value = rates->values[cell] = value_at(pass, areas, x, y, layer);
            rates->cells[value % VRS_RATE_CODE_COUNT] |= 1ull << cell;
            rates->present |= 1u << value % VRS_RATE_CODE_COUNT;
        }
}
