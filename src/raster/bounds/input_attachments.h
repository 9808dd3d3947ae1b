/* The bounds and origins that a subpass load brings from earlier in the render pass. */
#pragma once
#include "raster/bounds/state.h"

/* VrsBatch.widen_attachment, for the `shader` of a VrsBoundsThread. */
void vrs_widen_attachment(VrsBatch *shader, const VrsTexture *texture, const VrsRow *sample, VrsRow *const low[4],
                          VrsRow *const high[4], VrsRow *const origin[4]);
