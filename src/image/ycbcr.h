/* Multi-planar formats, and sampling them through a sampler Y'CbCr conversion. Each plane is an image of its own. */
#pragma once
#include "simd/sample.h"

#include <vulkan/vulkan_core.h>

enum { VRS_MAX_PLANES = 3 };

/* The first plane is G, of R8_UNORM. B and R follow as two more of that format, or as one of R8G8_UNORM. */
typedef struct VrsPlanarFormat {
    VkFormat format;
    uint32_t planes;
    bool is_halved[2]; /* chroma, along x and y */
} VrsPlanarFormat;

/* NULL for a format that has one plane or is not supported. */
const VrsPlanarFormat *vrs_planar_format(VkFormat format);

/* Describes one plane of such an image as an image. */
VkImageCreateInfo vrs_plane_info(const VkImageCreateInfo *info, uint32_t plane);

typedef struct VrsYcbcr {
    VkSamplerYcbcrConversionCreateInfo conversion; /* without its chain */
    VrsTexture chroma[VRS_MAX_PLANES - 1];
} VrsYcbcr;

/* Chroma is reconstructed implicitly: its planes are filtered as luma is. */
void vrs_sample_ycbcr(VrsIsa isa, const VrsTexture *luma, const VrsSampler *sampler, const VrsLookup *lookup);
