/* Seeded random shaders. */
#pragma once
#include "support/glsl.h"

/* GLSL for the stage that it puts in `*stage`. The caller frees it. */
char *random_program(uint64_t seed, VkShaderStageFlagBits *stage);
/* Likewise, but for a vertex or a fragment shader most of whose results are defined and well conditioned. It has the
 * same uniforms. */
char *random_tame_program(uint64_t seed, VkShaderStageFlagBits *stage);
