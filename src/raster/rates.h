/* The tables that give each cell and primitive its rate. The functions of src/rate fill them. */
#pragma once
#include "raster/plan.h"

/* A texel of the rate attachment or a region of the density map is a whole number of cells, so a cell has one value. */
typedef struct VrsTileRates {
    uint8_t values[VRS_TILE_CELLS];        /* the texel, or the code of the density map's area */
    VrsCellSet cells[VRS_RATE_CODE_COUNT]; /* that have each value in its low bits */
    uint32_t present;                      /* the values that have any */
} VrsTileRates;

/* The area of each region of a density map, by layer, row and column. */
typedef struct VrsDensityAreas {
    uint8_t *codes;
    VkExtent2D region;       /* that one texel governs */
    VkExtent2D grain, count; /* of the codes: see VrsDensityRegion */
} VrsDensityAreas;

/* Which texel a pixel reads, and from which layer. `layer` is the framebuffer's, or the view. The texel lies outside a
 * rate attachment that is too small only where access is robust; where that is invalid, the edge is repeated. */
typedef struct VrsMapTexel {
    uint32_t x, y, layer;
} VrsMapTexel;

VrsMapTexel vrs_rate_texel_at(const VrsPassInfo *pass, uint32_t x, uint32_t y, uint32_t layer);
VrsMapTexel vrs_density_texel_at(const VrsPassInfo *pass, VkExtent2D region, uint32_t x, uint32_t y, uint32_t layer);
const float *vrs_density_of(const VrsPassInfo *pass, VrsMapTexel texel);

enum { VRS_RECENT_RATE_TABLES = 32 };

/* A table takes up to 256 decisions, and most pipelines ask the same as some other. All zero is empty. */
typedef struct VrsRateTables {
    VrsRateDevice device;
    uint32_t made;
    struct {
        VrsRateQuery query;
        VrsFinalRate rates[VRS_RATE_CODE_COUNT][VRS_RATE_CODE_COUNT];
    } recent[VRS_RECENT_RATE_TABLES];
} VrsRateTables;

void vrs_plan_rates(VrsPlan *plan, const VrsPassInfo *pass, uint32_t draw_number, VrsRateTables *tables);

/* The caller frees areas->codes. False when memory runs out. */
bool vrs_find_density_areas(VrsDensityAreas *areas, const VrsPassInfo *pass, uint32_t layer_count);

/* `tile` is the part of a tile that lies in the render area. */
void vrs_find_tile_rates(VrsTileRates *rates, const VrsPassInfo *pass, const VrsDensityAreas *areas, VkRect2D tile,
                         uint32_t layer);

/* For a VrsRateAttachment. `pass` is a VrsPassInfo. */
uint8_t vrs_attachment_value_at(const void *pass, uint32_t x, uint32_t y, uint32_t layer);
