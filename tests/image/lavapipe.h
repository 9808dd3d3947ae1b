/* Mesa's CPU driver, as a second opinion on compressed formats. */
#pragma once
#include "fixture.h"

/* Decodes a square of `size` texels on a side to RGBA floats, with a blit. A missing driver fails the running test. */
void lavapipe_decode(VkFormat format, uint32_t size, const uint8_t *blocks, size_t bytes, float *rgba);
