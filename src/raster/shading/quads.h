/* Forming fragments and their quads from covered pixels, and gathering them into a batch. */
#pragma once
#include "raster/shading/batch.h"

void vrs_add_fragments(VrsFragments *batch, const VrsCellFragments *cell);
