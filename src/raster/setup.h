/* What the setup of plain triangles (setup.c) shares with that of all other shapes (shapes.c). */
#pragma once
#include "base/util.h"
#include "raster/geometry.h"

/* A point, a line or a triangle that may need clipping. `pattern` has all that does not depend on its place. */
bool vrs_set_up_shape(VrsGeometry *geometry, const VrsPrimitive *pattern, uint32_t corner_count);

/* The depth bias of a polygon whose deepest corner is at `deepest`. */
float vrs_depth_bias(const VrsGeometry *geometry, VrsPlane depth, float deepest);
