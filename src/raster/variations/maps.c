#include "raster/variations/maps.h"

#include <string.h>

static uint32_t moved(const VrsChoices *choices, int axis, uint32_t texel, uint32_t size) {
    const int64_t at = (int64_t)(choices->map_flip[axis] ? size - 1 - texel : texel) + choices->map_shift[axis];
    return (uint32_t)VRS_CLAMP(at, 0, (int64_t)size - 1);
}

/* Points `map` to a packed copy whose texels are shifted and mirrored. */
static bool move_texels(VrsPool *pool, const VrsChoices *choices, VrsSurface *map) {
    VrsSurface copy = *map;
    copy.row_pitch = (size_t)map->width * map->texel_bytes;
    copy.layer_pitch = copy.row_pitch * map->height;
    copy.data = vrs_pool_alloc(pool, copy.layer_pitch * map->layers, _Alignof(float));
    if (!copy.data)
        return false;
    for (uint32_t layer = 0; layer < map->layers; layer++)
        for (uint32_t y = 0; y < map->height; y++)
            for (uint32_t x = 0; x < map->width; x++)
                memcpy(vrs_surface_texel(&copy, x, y, layer, 0),
                       vrs_surface_texel(map, moved(choices, 0, x, map->width), moved(choices, 1, y, map->height),
                                         layer, 0),
                       map->texel_bytes);
    *map = copy;
    return true;
}

static bool move_densities(VrsPool *pool, const VrsChoices *choices, VrsDensityMap *map) {
    const size_t bytes = sizeof *map->texels;
    VrsSurface surface = {(uint8_t *)map->texels,
                          VK_FORMAT_R32G32_SFLOAT,
                          map->width,
                          map->height,
                          map->layers,
                          1,
                          bytes,
                          .row_pitch = bytes * map->width,
                          .layer_pitch = bytes * map->width * map->height};
    const bool ok = move_texels(pool, choices, &surface);
    map->texels = (const float(*)[2])surface.data;
    return ok;
}

static uint8_t chosen_area(const VrsSubpass *subpass, const VrsChoices *choices, VrsDensityRegion region,
                           uint8_t code) {
    const VrsDensityMap *map = &subpass->info.density;
    const VrsMapTexel texel =
        vrs_density_texel_at(&subpass->info, subpass->density.region, region.x * region.size.width,
                             region.y * region.size.height, region.layer);
    region.map =
        (VrsDensityLayer){map->texels + (size_t)texel.layer * map->height * map->width, {map->width, map->height}};
    region.texel = (VkOffset2D){(int32_t)texel.x, (int32_t)texel.y};
    return vrs_size_code(choices->density(choices->user, &region, vrs_rate_decode(code, false)));
}

static bool choose_areas(VrsSubpass *subpass, const VrsChoices *choices) {
    VrsDensityAreas *areas = &subpass->density;
    const bool by_cell = subpass->info.device->choices.density_filter_radius; /* see VrsDensityRegion */
    if (!vrs_find_density_areas(areas, &subpass->memory, &subpass->info, subpass->layer_count, by_cell))
        return false;
    uint8_t *code = areas->codes;
    for (uint32_t layer = 0; choices->density && layer < subpass->layer_count; layer++)
        for (uint32_t y = 0; y < areas->count.height; y++)
            for (uint32_t x = 0; x < areas->count.width; x++, code++)
                *code = chosen_area(subpass, choices, (VrsDensityRegion){x, y, layer, areas->grain}, *code);
    return true;
}

static uint8_t value_at(const void *pass, uint32_t x, uint32_t y, uint32_t layer) {
    return vrs_rate_value_at(pass, x, y, layer);
}

bool vrs_vary_maps(VrsSubpass *subpass, const VrsChoices *choices) {
    VrsPassInfo *pass = &subpass->info;
    VrsSurface *rates = &pass->rate_attachment;
    const bool moves = choices->map_shift[0] || choices->map_shift[1] || choices->map_flip[0] || choices->map_flip[1];
    if (pass->density.texels)
        return (!moves || move_densities(&subpass->memory, choices, &pass->density)) && choose_areas(subpass, choices);
    if (rates->data && moves && !move_texels(&subpass->memory, choices, rates))
        return false;
    if (rates->data && choices->rate_attachment)
        choices->rate_attachment(
            choices->user, &(VrsRateAttachment){pass->rate_texel_size, {rates->width, rates->height}, pass, value_at});
    return true;
}
