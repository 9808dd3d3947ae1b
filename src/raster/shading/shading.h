/* From covered samples to the tile's attachments: they are gathered into a batch, which is shaded, tested and written.
 * A batch is shaded when it is full or another draw comes, or by vrs_shade_fragments(). */
#pragma once
#include "raster/shading/cells.h"
#include "raster/shading/quads.h"
#include "raster/shading/queries.h"
#include "raster/shading/shade.h"
