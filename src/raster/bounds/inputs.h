/* The bounds of a fragment shader's inputs. */
#pragma once
#include "raster/bounds/state.h"

/* Fills the rows of the thread's program, and its callbacks. The batch's own rows must hold the reference's inputs. */
void vrs_fill_input_ranges(VrsBoundsThread *thread);
