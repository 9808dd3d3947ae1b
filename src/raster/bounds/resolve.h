/* The bounds of multisample resolves. */
#pragma once
#include "raster/bounds/state.h"

/* Those of the subpass, in the thread's tile. */
void vrs_resolve_ranges(const VrsBoundsThread *thread);
