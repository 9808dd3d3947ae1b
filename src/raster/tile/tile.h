/* One tile of one layer while a thread draws it: its place, its rates and its part of each attachment. */
#pragma once
#include "raster/plan/plan.h"

typedef struct VrsTile {
    VrsWorker *worker;
    const VrsSubpass *subpass;
    int32_t x, y;
    uint32_t layer;
    VkRect2D area;     /* its part of the render area */
    VrsCellSet wanted; /* the cells to draw: all, unless a hook asks for fewer */
    VrsPlanes planes[VRS_ATTACHMENT_COUNT];
    /* These have a bit for each attachment. */
    uint32_t missing; /* not yet in the planes */
    uint32_t changed; /* anywhere */
    uint32_t drawn;   /* changed in `drawn_cells` at most */
    VrsCellSet drawn_cells;
    VrsTileRates rates;
} VrsTile;

/* These take memory from the worker's scratch pool, and return false when it runs out. */
bool vrs_tile_init(VrsTile *tile, VrsWorker *worker);
bool vrs_allocate_planes(const VrsTile *tile, VrsPlanes *planes, uint32_t words);

/* False if that tile is not to be drawn. */
bool vrs_place_tile(VrsTile *tile, uint32_t index, uint32_t layer);

/* Whether every tile has something to clear, resample or resolve, even with no primitive in it. */
bool vrs_tiles_have_own_work(const VrsSubpass *subpass, bool last);

/* Clears, and loads what observers may look at; other loads wait for vrs_need_attachments(). Where loads are resampled,
 * the tile must have its rates. */
void vrs_begin_attachments(VrsTile *tile);
void vrs_load_attachments(VrsTile *tile, uint32_t attachments);
/* Returns a bit for each attachment that `what` names, present or not. */
uint32_t vrs_clear_attachments(VrsTile *tile, const VkClearAttachment *what, VkRect2D rect);
/* `last` is set when the subpass ends with this store. */
void vrs_store_attachments(VrsTile *tile, bool last);

/* Whether a tile without primitives has at most to be cleared, and vrs_clear_in_memory() can do that. */
bool vrs_empty_tiles_need_no_planes(const VrsSubpass *subpass, bool last);
/* Does the subpass's clears for `count` tiles of one row. */
void vrs_clear_in_memory(const VrsSubpass *subpass, uint32_t first, uint32_t count, uint32_t layer, bool last);

VrsLaneMask vrs_pixels_within(const VrsTile *tile, uint32_t cell, VkRect2D rect);
/* The tile's part of one sample of a surface. */
VrsTileWindow vrs_window_on(const VrsTile *tile, const VrsSurface *surface, uint32_t sample);

static inline void vrs_need_attachments(VrsTile *tile, uint32_t attachments) {
    if (tile->missing & attachments)
        vrs_load_attachments(tile, tile->missing & attachments);
}

static inline VrsFinalRate vrs_rate_in_cell(const VrsTile *tile, const VrsPlan *plan, const VrsPrimitive *primitive,
                                            uint32_t cell) {
    return plan->rates[primitive->rate][tile->rates.values[cell] % VRS_RATE_CODE_COUNT];
}

static inline int32_t vrs_longer_side(uint32_t area) {
    return (int32_t)VRS_MAX(vrs_size_width(area), vrs_size_height(area));
}

static inline VrsCoverJob vrs_cover_job(const VrsTile *tile, const VrsPlan *plan, const VrsSampleTests *tests) {
    return (VrsCoverJob){.x = tile->x,
                         .y = tile->y,
                         .samples = plan->samples,
                         .sample_mask = plan->state.output.multisample.mask,
                         .positions = plan->pattern->samples[0],
                         .tests = tests,
                         .depth = tile->planes[VRS_DEPTH_INDEX],
                         .stencil = tile->planes[VRS_STENCIL_INDEX]};
}
