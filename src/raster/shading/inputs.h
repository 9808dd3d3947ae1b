/* Giving a batch of fragments its shader inputs: interpolated, flat and built in. */
#pragma once
#include "raster/shading/batch.h"

void vrs_fill_inputs(VrsFragments *batch);

/* On one axis of the framebuffer. `fraction` goes from 0 to 1 across the fragment. */
float vrs_place_in_fragment(const VrsFragments *batch, uint32_t lane, uint32_t axis, float fraction);
/* Where an InterpolateAt function takes its value. */
float vrs_input_position(const VrsFragments *batch, VrsSampling where, const VrsRow *const arguments[2], uint32_t lane,
                         uint32_t axis);
/* Whether a group of inputs lies at the fragment's centre, wherever that is shaded. */
bool vrs_moves_to_center(const VrsPlan *plan, uint32_t group);
