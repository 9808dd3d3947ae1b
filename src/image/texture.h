/* What shaders do with images and texel buffers. simd/sample.h has VrsTexture, VrsSampler and VrsLookup.
 *
 * A texture or sampler that is NULL, and a texel that does not exist, read as zero and ignore writes. */
#pragma once
#include "image/image.h"
#include "simd/sample.h"

enum { VRS_MAX_TEXEL_BUFFER_ELEMENTS = 1 << 27 };

/* `image` is bound to its memory. info->image is not read. A view of both depth and stencil reads depth. */
void vrs_texture_from_image(VrsTexture *texture, const VrsImage *image, const VkImageViewCreateInfo *info);
void vrs_texture_from_buffer(VrsTexture *texture, VkFormat name, uint8_t *data, uint64_t size);
/* Reads VkSamplerReductionModeCreateInfo and VkSamplerCustomBorderColorCreateInfoEXT from the chain. */
void vrs_sampler_init(VrsSampler *sampler, const VkSamplerCreateInfo *info);

/* OpImageSample*. */
void vrs_texture_sample(VrsIsa isa, const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup);
/* OpImageGather and OpImageDrefGather. For ConstOffsets, call it once per offset and keep result[3] of each. */
void vrs_texture_gather(VrsIsa isa, const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup,
                        uint32_t component);
/* OpImageQueryLod, into result[0] and result[1]. */
void vrs_texture_query_lod(VrsIsa isa, const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup);

/* OpImageFetch and OpImageRead, subpass loads too. */
void vrs_texture_fetch(VrsIsa isa, const VrsTexture *texture, const VrsLookup *lookup);
/* OpImageWrite, in the order of the lanes. A component that is NULL is zero. */
void vrs_texture_store(VrsIsa isa, const VrsTexture *texture, const VrsLookup *lookup, const VrsRow *const rgba[4]);
/* What that would write, and to which elements. Gives the lanes whose texel exists. */
VrsLaneMask vrs_texture_encode(VrsIsa isa, const VrsTexture *texture, const VrsLookup *lookup,
                               const VrsRow *const rgba[4], VrsRow *elements, VrsRow words[VRS_TEXEL_WORDS]);
/* OpImageTexelPointer. Gives the lanes whose texel exists and has 32 bits, and fills `texels` for those. */
VrsLaneMask vrs_texture_locate(VrsIsa isa, const VrsTexture *texture, const VrsLookup *lookup,
                               uint32_t *texels[VRS_LANES]);

/* OpImageQuerySize and OpImageQuerySizeLod, for the level in lookup->lod. The results are width, height, depth and
 * the number of layers (of cubes, for a cube). */
void vrs_texture_query_size(const VrsTexture *texture, const VrsLookup *lookup);

static inline uint32_t vrs_texture_levels(const VrsTexture *texture) {
    return texture ? texture->levels : 0;
}

static inline uint32_t vrs_texture_samples(const VrsTexture *texture) {
    return texture ? texture->samples : 0;
}
