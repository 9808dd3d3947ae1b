/* Transform feedback: appending primitives to buffers, and counting those of each vertex stream. */
#pragma once
#include "raster/geometry/vertices.h"

/* `count` primitives of geometry->stream. */
void vrs_feed_back(const VrsGeometry *geometry, const uint16_t *corners, uint32_t corner_count, uint32_t count);
