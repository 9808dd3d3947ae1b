/* What the fragment shader reads and writes in a watched cell. */
#pragma once
#include "raster/observers/cell_trace.h"

/* The `batch` function of a VrsCellTrace. */
void vrs_trace_batch(VrsObserver *observer, VrsBatchStep step, VrsFragments *batch);
