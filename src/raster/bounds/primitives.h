/* How far a device's primitive may lie from the reference's, across the framebuffer and in depth. */
#pragma once
#include "raster/bounds/state.h"

/* Fills the thread's `primitives` for its batch, from its `vertices`. */
void vrs_loosen_primitives(VrsBoundsThread *thread);

/* The share by which a vertex's w may be off, for the worst vertex of a run. */
float vrs_error_of_w(const VrsBoundsThread *thread, uint32_t run);

/* It holds where the primitive covers. */
VrsDepthRange vrs_depth_range(const VrsBoundsThread *thread, uint32_t run);
