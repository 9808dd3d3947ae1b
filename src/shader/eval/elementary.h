/* The elementary functions, step by step. Vulkan bounds only their errors, so these approximations define the bits.
 * They are stated apart from simd/math.h on purpose: a change to either alone, which would change goldens, fails a
 * test. */
#pragma once

float vrs_plain_exp2(float x);
float vrs_plain_log2(float x);
float vrs_plain_sin(float x);
float vrs_plain_cos(float x);
float vrs_plain_atan2(float y, float x);
