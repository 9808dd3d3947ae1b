/* The fragment inputs that depend on which samples are covered: SampleMask, FullyCoveredEXT and the centroid. */
#pragma once
#include "raster/shading/batch.h"

/* For the quad that starts at lane `origin` of the cell. */
void vrs_find_coverage_inputs(VrsFragments *batch, const VrsCellFragments *cell, uint32_t origin, uint32_t quad);
