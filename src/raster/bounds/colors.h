/* From the bounds of a fragment shader's colours to those of the attachments. */
#pragma once
#include "raster/bounds/state.h"

/* A bit for each colour attachment that the draw writes though its shader has no output there. */
uint32_t vrs_unshaded_targets(const VrsSubpass *subpass, const VrsPlan *plan);

/* Writes the thread's `possible` and `sure`. */
void vrs_write_color_ranges(VrsBoundsThread *thread);
