/* Covering the lines that are more than a quadrilateral: stippled ones and smooth ones. */
#pragma once
#include "raster/tile/tile.h"

/* As VrsCoverKernels.cover, with the sample positions of a density map's area, or of 1x1. Under a plan with loose_lines
 * those are the samples that any device may cover, or that `every` one must. */
VrsCellSet vrs_cover_line(const VrsTile *tile, VrsCoverJob job, const VrsPlan *plan, const VrsPrimitive *primitive,
                          uint32_t area, VrsCellSet cells, bool every, VrsCellMasks *masks);
