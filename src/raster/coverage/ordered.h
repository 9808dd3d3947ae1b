/* The ordered path: each primitive is covered, tested and sent to the shader in its turn. */
#pragma once
#include "raster/binning/bins.h"
#include "raster/shading/batch.h"

typedef struct VrsOrdered {
    VrsFragments *batch;
    VrsTile *tile;
    VrsObserver *watcher; /* that has picked the `watched` cells of this tile */
    VrsCellSet watched;
    VrsCellMasks covered[VRS_TILE_CELLS], inner[VRS_TILE_CELLS]; /* of the primitive at hand */
} VrsOrdered;

/* For the rest of the reader's section. */
void vrs_draw_in_order(VrsOrdered *path, const VrsChunk *chunk, VrsBinReader *reader);
