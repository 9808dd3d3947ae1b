/* Culling primitives, and setting up the triangles that need no clipping, which are nearly all. */
#pragma once
#include "raster/geometry/vertices.h"

/* `count` primitives of `corner_count` vertices, made from input primitives `source`, source + 1 and so on. */
bool vrs_set_up_primitives(VrsGeometry *geometry, const uint16_t *corners, uint32_t corner_count, uint32_t count,
                           uint32_t source);
