/* Writing a shaded batch to the colour attachments: replacing, blending, logic operations and write masks. */
#pragma once
#include "raster/shading/batch.h"

void vrs_write_colors(const VrsFragments *batch);
