/* A batch's way through the fragment shader and the operations after it, in the specification's order. */
#pragma once
#include "raster/shading/batch.h"

/* Makes an empty batch. */
void vrs_fragments_init(VrsFragments *batch, VrsTile *tile);

/* Runs the batch through the shader and the late tests to the attachments, and leaves it empty. */
void vrs_shade_fragments(VrsFragments *batch);

/* Takes from `writes`, which are the batch's or a copy of them, the samples that a SampleMask output lacks. */
void vrs_narrow_by_sample_mask(const VrsFragments *batch, VrsBlockWrite *writes, const VrsRow *mask);
