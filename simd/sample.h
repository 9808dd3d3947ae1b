/* Kernels that read and write textures, and what they are told. image/texture.h makes these structs from Vulkan's. */
#pragma once
#include "simd/compare.h"
#include "simd/texel.h"

enum {
    VRS_LEVEL_TABLE = 16, /* what vi_lookup16() reads; above the largest number of mip levels */
    VRS_BLOCK_SIZE = 4,   /* of a compressed block, in texels on each axis; only those of ASTC can be larger */
    VRS_BLOCK_TEXELS = VRS_BLOCK_SIZE * VRS_BLOCK_SIZE,
    VRS_MAX_BLOCK_SIZE = 12,
    VRS_MAX_DECODED_TEXEL_BYTES = 8,
    VRS_MAX_DECODED_BLOCK_BYTES = VRS_MAX_BLOCK_SIZE * VRS_MAX_BLOCK_SIZE * VRS_MAX_DECODED_TEXEL_BYTES,
    VRS_MAX_TEXEL_OFFSET = 31, /* offsets, those of gathers too, are clamped to -32 to 31 */
    VRS_MAX_LOD_BIAS = 16,
    VRS_MAX_ANISOTROPY = 16,
    VRS_FILTER_BITS = 8, /* subTexelPrecisionBits and mipmapPrecisionBits */
    VRS_CUBE_FACES = 6,
    VRS_SWIZZLE_ZERO = 4,
    VRS_SWIZZLE_ONE,
};

/* Writes a block's texels, row by row. */
typedef void VrsBlockDecoder(const uint8_t *block, uint8_t *texels);

/* An image view or a buffer view. It holds no reference to either, and needs no clean-up.
 *
 * Memory is counted in elements, which are texels or compressed blocks. Element x of row y of a layer or slice is
 * number first[level] + layer * layer_pitch[level] + sample * sample_pitch + y * row_pitch[level] + x. Of an image,
 * 16 bytes from any element on may be read. */
typedef struct VrsTexture {
    uint32_t first[VRS_LEVEL_TABLE], row_pitch[VRS_LEVEL_TABLE], layer_pitch[VRS_LEVEL_TABLE];
    uint32_t sample_pitch;
    uint8_t *data;
    uint32_t element_bytes;
    uint32_t size[3];         /* of the view's first level, in texels */
    uint32_t layers;          /* a cube counts 6 */
    uint32_t levels, samples; /* no levels in a view of nothing */
    uint32_t dimensions;      /* 1 to 3; 2 for a cube; 0 for a buffer view */
    bool cube;
    bool fixed_point_depth;        /* a depth reference is clamped to 0 to 1 */
    bool rgba8;                    /* a texel is four UNORM or sRGB bytes */
    uint8_t swizzle[4];            /* a component, VRS_SWIZZLE_ZERO or VRS_SWIZZLE_ONE */
    uint8_t block[2];              /* if compressed, the width and height of a block */
    VrsTexelLayout layout;         /* if compressed, of what decode_block writes */
    VrsBlockDecoder *decode_block; /* NULL unless compressed */
    const struct VrsYcbcr *ycbcr;  /* NULL unless it is the luma plane of a view with a conversion; kernels ignore it */
} VrsTexture;

/* No block is higher than it is wide. */
static inline bool vrs_has_large_blocks(const VrsTexture *texture) {
    return texture->block[0] > VRS_BLOCK_SIZE;
}

/* These two have the values of VkSamplerAddressMode and VkSamplerReductionMode. */
typedef enum VrsAddressMode {
    VRS_ADDRESS_REPEAT,
    VRS_ADDRESS_MIRRORED_REPEAT,
    VRS_ADDRESS_CLAMP_TO_EDGE,
    VRS_ADDRESS_CLAMP_TO_BORDER,
    VRS_ADDRESS_MIRROR_CLAMP_TO_EDGE,
} VrsAddressMode;
typedef enum VrsReduction { VRS_REDUCE_AVERAGE, VRS_REDUCE_MIN, VRS_REDUCE_MAX } VrsReduction;

typedef struct VrsSampler {
    bool linear_mag, linear_min, linear_mip;
    bool unnormalized;
    VrsAddressMode address[3];
    VrsReduction reduction;
    uint32_t compare; /* VRS_PASS_ bits */
    float bias, min_lod, max_lod;
    float anisotropy; /* 1 when it is off */
    uint32_t border[4];
} VrsSampler;

typedef enum VrsLodSource {
    VRS_LOD_EXPLICIT,
    VRS_LOD_IMPLICIT, /* from the coordinates' differences in each quad, whose lanes are 4 * quad + 2 * y + x */
    VRS_LOD_GRADIENTS,
} VrsLodSource;

/* The operands of one image instruction. Any row may be NULL: such an operand is absent or zero, and such a result is
 * not computed. Operands may hold anything in any lane. Results may be the same rows as operands, and their lanes
 * outside `lanes` are overwritten with anything. */
typedef struct VrsLookup {
    VrsLaneMask lanes;
    /* Floats with a sampler, already divided if projective; integers without one. A cube has a direction with a
     * sampler; without one it has x and y, and `layer` is 6 * cube + face. */
    const VrsRow *coord[3], *layer;
    const VrsRow *offset[3]; /* integers */
    const VrsRow *sample;    /* integer */
    const VrsRow *dref;
    VrsLodSource lod_source;
    const VrsRow *lod; /* the Lod operand if explicit, an integer without a sampler; otherwise the Bias operand */
    const VrsRow *min_lod;
    const VrsRow *dx[3], *dy[3];
    const VrsRow *derivative_scale[2]; /* multiply implicit derivatives along x and y; absent means 1 */
    float bias;                        /* added unless the level of detail is explicit */
    VrsRow *result[4];                 /* a depth comparison gives result[0] */
    VrsRow *observed_lod;              /* receives the level of detail after biases and the sampler's clamps */
    VrsLaneMask *scalar_lanes;         /* the lanes that needed scalar code are added to it */
} VrsLookup;

typedef struct VrsSampleKernels {
    void (*sample)(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup);
    void (*gather)(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup, uint32_t component);
    void (*query_lod)(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup);
    void (*fetch)(const VrsTexture *texture, const VrsLookup *lookup);
    /* Gives the lanes whose texel exists, and for those its element's number. */
    VrsLaneMask (*locate)(const VrsTexture *texture, const VrsLookup *lookup, VrsRow *elements);
} VrsSampleKernels;

VRS_DECLARE_KERNELS(VrsSampleKernels, vrs_sample_kernels)
