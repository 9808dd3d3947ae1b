/* The first half of the pipeline, for one chunk on one thread: from indices to binned primitives. */
#pragma once
#include "raster/binning/bins.h"
#include "raster/plan/job.h"

/* False after it has called vrs_give_up(). */
bool vrs_process_chunk(VrsWorker *worker, VrsBins *bins, VrsChunk *chunk);
