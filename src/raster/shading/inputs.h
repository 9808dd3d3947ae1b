/* Giving a batch of fragments its shader inputs: interpolated, flat and built in. */
#pragma once
#include "raster/shading/batch.h"

void vrs_fill_inputs(VrsFragments *batch);
