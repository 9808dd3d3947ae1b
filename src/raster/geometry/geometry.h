/* The first half of the pipeline, for one chunk on one thread: from indices to binned primitives. */
#pragma once
#include "raster/binning/bins.h"
#include "raster/plan/job.h"

/* Both return false after they have called vrs_give_up(). */
bool vrs_process_chunk(VrsWorker *worker, VrsBins *bins, VrsChunk *chunk);
/* Runs the stages that make seeds of the piece's "primitives", which are patches or a task shader's workgroups. The
 * seeds have their numbers and their memory, and their records follow each other. */
bool vrs_make_seeds(VrsWorker *worker, VrsChunk *piece, VrsSeed *seeds);
