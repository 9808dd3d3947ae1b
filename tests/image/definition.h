/* What the reference's lookups give, to the bit: one lane at a time, in plain C that shares no code with the kernels
 * but the decoding of a texel. RGBA8 textures under plain linear samplers have other arithmetic. */
#pragma once
#include "fixture.h"

/* These take the operands of `lane`. The level of detail is given, as the lookup reports it. */
void define_sample(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, int lane, float lod,
                   VkClearColorValue *result);
void define_gather(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, int lane,
                   int component, VkClearColorValue *result);
void define_fetch(const VrsTexture *texture, const VrsLookup *lookup, int lane, VkClearColorValue *result);
