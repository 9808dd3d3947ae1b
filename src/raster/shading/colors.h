/* Writing a shaded batch to the colour attachments: replacing, blending, logic operations and write masks. */
#pragma once
#include "raster/shading/batch.h"

void vrs_write_colors(const VrsFragments *batch);

uint32_t vrs_apply_logic(VkLogicOp op, uint32_t s, uint32_t d);
