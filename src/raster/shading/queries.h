/* What occlusion and pipeline statistics queries count of fragments. Only for a plan that is `counted`. */
#pragma once
#include "raster/shading/batch.h"

/* For samples that pass, where that is known before the shader. */
void vrs_count_samples(const VrsJob *job, const VrsCellMasks *masks);

/* After the late tests. */
void vrs_count_batch(const VrsFragments *batch);
