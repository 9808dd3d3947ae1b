/* Running the stages whose interfaces lie in records as bounds programs. What the tessellator makes of a patch, which
 * workgroups a task launches, and a mesh's counts and indices are the reference's. */
#pragma once
#include "raster/bounds/state.h"
#include "raster/geometry/vertices.h"

/* All zero, or NULL. The caller frees them. */
VrsVertexRange *vrs_new_record(const VrsBoundsThread *thread, size_t words);

/* Runs a patch's control shader on `points`, its input record, and fills `result`, that of the evaluation shader. */
bool vrs_bound_patch(VrsBoundsThread *thread, const VrsChunk *chunk, VrsBoundStage *control, const VrsSeed *seed,
                     VrsVertexRange *points, VrsVertexRange *result);

/* Gives each vertex of a mesh chunk a range for each of the slots. `stages` is by VrsStage. */
bool vrs_bound_mesh(VrsBoundsThread *thread, const VrsChunk *chunk, VrsBoundStage *stages, const VrsAssembled *input,
                    const uint16_t *slots, uint32_t slot_count, size_t step, VrsVertexRange *ranges);
