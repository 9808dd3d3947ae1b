/* What the rate attachment or the density map says at each pixel. */
#pragma once
#include "raster/raster.h"
#include "raster/subpass/pool.h"
#include "raster/subpass/sizes.h"

/* A texel of the rate attachment or a region of the density map is a whole number of cells, so a cell has one value. */
typedef struct VrsTileRates {
    uint8_t values[VRS_TILE_CELLS];        /* the texel, or the code of the density map's area */
    VrsCellSet cells[VRS_RATE_CODE_COUNT]; /* that have each value in its low bits */
    uint32_t present;                      /* the values that have any */
} VrsTileRates;

/* The areas that a density map gives, by layer, row and column. */
typedef struct VrsDensityAreas {
    uint8_t *codes;          /* NULL without a density map */
    VkExtent2D region;       /* that one texel governs */
    VkExtent2D grain, count; /* of the codes: a region or a cell */
} VrsDensityAreas;

/* Which texel a pixel reads, and from which layer. `layer` is the framebuffer's, or the view. The texel lies outside a
 * rate attachment that is too small only where access is robust; where that is invalid, the edge is repeated. */
typedef struct VrsMapTexel {
    uint32_t x, y, layer;
} VrsMapTexel;

VrsMapTexel vrs_rate_texel_at(const VrsPassInfo *pass, uint32_t x, uint32_t y, uint32_t layer);
VrsMapTexel vrs_density_texel_at(const VrsPassInfo *pass, VkExtent2D region, uint32_t x, uint32_t y, uint32_t layer);
const float *vrs_density_of(const VrsPassInfo *pass, VrsMapTexel texel);

/* The low byte of the rate attachment's texel that a pixel reads. */
uint8_t vrs_rate_value_at(const VrsPassInfo *pass, uint32_t x, uint32_t y, uint32_t layer);

/* False when memory runs out. */
bool vrs_find_density_areas(VrsDensityAreas *areas, VrsPool *pool, const VrsPassInfo *pass, uint32_t layer_count,
                            bool by_cell);

/* `tile` is the part of a tile that lies in the render area. */
void vrs_find_tile_rates(VrsTileRates *rates, const VrsPassInfo *pass, const VrsDensityAreas *areas, VkRect2D tile,
                         uint32_t layer);
