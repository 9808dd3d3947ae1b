/* Running a batch's bounds program, and finding which samples it may keep. */
#pragma once
#include "raster/bounds/state.h"

/* While the batch's rows have their inputs. */
bool vrs_shade_with_bounds(VrsBoundsThread *thread);

/* Fills the thread's `possible` and `sure`, after discarding, the shader's sample mask and alpha to coverage. */
void vrs_narrow_with_bounds(VrsBoundsThread *thread);

/* NULL if the fragment shader has no such output, or there is none. */
static inline const VrsRow *vrs_fragment_output(const VrsBoundsThread *thread, uint32_t slot, VrsPart part) {
    return thread->program ? vrs_output_part(thread->program, thread->rows, slot, part) : NULL;
}
