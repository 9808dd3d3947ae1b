/* Seeded random shaders. */
#pragma once
#include "support/glsl.h"

/* GLSL for the stage that it puts in `*stage`. The caller frees it. */
char *random_program(uint64_t seed, VkShaderStageFlagBits *stage);
