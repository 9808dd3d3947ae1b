/* The geometry stage: an invocation per lane, and the strips that they emit as primitives. */
#pragma once
#include "raster/geometry/vertices.h"

bool vrs_run_geometry_shader(VrsGeometry *geometry, const VrsAssembled *input);
