/* The second half of the pipeline, for one tile of one layer on one thread: from binned primitives to attachments. */
#pragma once
#include "raster/binning/bins.h"
#include "raster/plan/job.h"

typedef struct VrsTileDrawer VrsTileDrawer;

/* In the worker's scratch pool. NULL when memory runs out. */
VrsTileDrawer *vrs_tile_drawer_create(VrsWorker *worker);

/* `readers` has the tile's bins. `last` is set when the subpass ends with these primitives. */
void vrs_draw_tile(VrsTileDrawer *drawer, uint32_t index, uint32_t layer, VrsBinReader *readers, uint32_t reader_count,
                   const VrsChunk *chunks, bool last);
