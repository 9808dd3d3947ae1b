#pragma once
#include "raster/bounds/state.h"

/* For VrsInspection.bounded, once the batch's primitives are loosened. It leaves anything in the thread's rows. */
bool vrs_inspect_with_bounds(VrsBoundsThread *thread);
