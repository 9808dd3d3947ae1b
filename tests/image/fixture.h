/* Images for the tests, each in an allocation of exactly its size so that a sanitizer sees any stray access. */
#pragma once
#include "base/util.h"
#include "image/texture.h"
#include "image/transfer.h"
#include "support/test.h"

/* Members of `info` that are zero default to 1, and the type follows from the depth. Free the result's data. */
VrsImage test_image(VkImageCreateInfo info);
void test_fill_with_bytes(const VrsImage *image, uint64_t *seed);
/* Floats from 0 to 1, in every texel of the first plane. */
void test_fill_with_colors(const VrsImage *image, uint64_t *seed);

VkClearColorValue test_texel(const VrsImage *image, uint32_t level, int x, int y, int layer);
void test_set_texel(const VrsSurface *surface, int x, int y, int layer, int sample, VkClearColorValue value);

/* Of the whole image. */
VrsTexture test_view(const VrsImage *image, VkImageViewType type);

/* A bit pattern that is often NaN, infinite, huge, tiny, or a small float or integer. */
uint32_t test_extreme(uint64_t *seed);

#define EACH_ISA(isa)                                                                                                  \
    for (VrsIsa isa = 0; (isa) < VRS_ISA_COUNT; (isa)++)                                                               \
        if (vrs_isa_available(isa))
