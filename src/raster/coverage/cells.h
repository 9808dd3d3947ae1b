/* Which cells of a tile a primitive may touch, and covering them. Both paths share this. */
#pragma once
#include "raster/tile/tile.h"

/* Those where the primitive's rate is not "none". */
static inline VrsCellSet vrs_invoked_cells(const VrsTile *tile, const VrsPlan *plan, const VrsPrimitive *primitive) {
    VrsCellSet cells = ~(VrsCellSet)0;
    VRS_EACH_BIT(value, plan->skips_cells ? tile->rates.present : 0) {
        if (!plan->rates[primitive->rate][value].invocations)
            cells &= ~tile->rates.cells[value];
    }
    return cells;
}

/* Under a density map the cells of each area have their own sample positions, so each area is covered in turn. */
static inline uint32_t vrs_sample_areas(const VrsTile *tile, const VrsPlan *plan) {
    return plan->density ? tile->rates.present : 1;
}

static inline VrsCellSet vrs_cells_of_area(const VrsTile *tile, const VrsPlan *plan, const VrsPrimitive *primitive,
                                           uint64_t area) {
    return tile->wanted & (plan->density ? tile->rates.cells[area] : vrs_invoked_cells(tile, plan, primitive));
}

static inline bool vrs_overlaps_tile(const VrsTile *tile, const VrsPrimitive *primitive) {
    return (primitive->right >= tile->x) & (primitive->left < tile->x + VRS_TILE_SIZE) &
           (primitive->bottom >= tile->y) & (primitive->top < tile->y + VRS_TILE_SIZE);
}

static inline bool vrs_is_drawn_in(const VrsTile *tile, const VrsPrimitive *primitive) {
    return primitive->layer == tile->layer && vrs_overlaps_tile(tile, primitive);
}

/* Covers `cells` with the sample positions of a density map's area, or of 1x1, and leaves `job` at those. */
VrsCellSet vrs_cover_area(const VrsTile *tile, VrsCoverJob *job, const VrsPlan *plan, const VrsPrimitive *primitive,
                          uint32_t area, VrsCellSet cells, VrsCellMasks *masks);
