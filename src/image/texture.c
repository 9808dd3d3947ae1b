#include "image/texture.h"
#include "base/assert.h"
#include "base/chain.h"
#include "base/util.h"
#include "image/ycbcr.h"

#include <string.h>

/* ---- Textures ---- */

static void set_format(VrsTexture *texture, const VrsFormat *format) {
    const VrsField *fields = format->layout.fields;
    texture->element_bytes = format->bytes;
    texture->layout = format->layout;
    texture->decode_block = format->decode_block;
    memcpy(texture->block, format->block, sizeof texture->block);
    texture->fixed_point_depth = format->numeric == VRS_NUMERIC_UNORM;
    texture->rgba8 = format->bytes == 4 && format->numeric == VRS_NUMERIC_UNORM && fields[3].bits == 8;
}

static uint8_t swizzle_source(VkComponentSwizzle swizzle, uint8_t component) {
    if (swizzle == VK_COMPONENT_SWIZZLE_ZERO)
        return VRS_SWIZZLE_ZERO;
    if (swizzle == VK_COMPONENT_SWIZZLE_ONE)
        return VRS_SWIZZLE_ONE;
    bool named = swizzle >= VK_COMPONENT_SWIZZLE_R && swizzle <= VK_COMPONENT_SWIZZLE_A;
    return named ? (uint8_t)(swizzle - VK_COMPONENT_SWIZZLE_R) : component;
}

static void set_swizzle(VrsTexture *texture, VkComponentMapping mapping) {
    const VkComponentSwizzle swizzles[] = {mapping.r, mapping.g, mapping.b, mapping.a};
    for (uint8_t c = 0; c < 4; c++)
        texture->swizzle[c] = swizzle_source(swizzles[c], c);
}

/* Whatever the view claims, no texel that the result describes lies outside the image. */
static void set_shape(VrsTexture *texture, const VrsImage *image, const VkImageViewCreateInfo *info,
                      const VrsSurface *base) {
    const VkImageSubresourceRange *range = &info->subresourceRange;
    VkExtent3D extent = vrs_image_level_extent(image, range->baseMipLevel);
    bool is_3d = info->viewType == VK_IMAGE_VIEW_TYPE_3D;
    bool is_1d = info->viewType == VK_IMAGE_VIEW_TYPE_1D || info->viewType == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    bool is_cube = info->viewType == VK_IMAGE_VIEW_TYPE_CUBE || info->viewType == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    bool blocks_as_texels = vrs_format(base->format)->decode_block && !texture->decode_block;
    bool slices_as_layers = image->type == VK_IMAGE_TYPE_3D && !is_3d;

    texture->dimensions = is_3d ? 3 : is_1d ? 1 : 2;
    texture->size[0] = blocks_as_texels ? base->width : extent.width;
    texture->size[1] = blocks_as_texels ? base->height : extent.height;
    texture->size[2] = is_3d ? extent.depth : 1;
    texture->layers = is_3d ? 1 : vrs_count_within(range->baseArrayLayer, range->layerCount, base->layers);
    texture->levels = vrs_count_within(range->baseMipLevel, range->levelCount, image->levels);
    texture->samples = image->samples;
    texture->cube = is_cube && texture->layers >= VRS_CUBE_FACES && texture->size[0] == texture->size[1];
    if (blocks_as_texels || slices_as_layers)
        texture->levels = VRS_MIN(texture->levels, 1);
    if (!texture->layers)
        texture->levels = 0;
}

void vrs_texture_from_image(VrsTexture *texture, const VrsImage *image, const VkImageViewCreateInfo *info) {
    const VkImageSubresourceRange *range = &info->subresourceRange;
    const VrsImagePlane *plane = vrs_image_plane(image, range->aspectMask);
    VrsSurface base = vrs_image_surface(image, range->aspectMask, range->baseMipLevel);
    const VrsFormat *format = base.data ? vrs_image_view_format(plane, info->format) : NULL;
    *texture = (VrsTexture){0};
    if (!format || format->is_wide)
        return;
    set_format(texture, format);
    set_swizzle(texture, info->components);
    set_shape(texture, image, info, &base);
    texture->data = image->data + plane->offset;
    texture->sample_pitch = plane->levels[0].sample_pitch;
    uint32_t first_layer = texture->dimensions == 3 ? 0 : range->baseArrayLayer;
    VRS_ASSERT(texture->levels <= VRS_LEVEL_TABLE && range->baseMipLevel + texture->levels <= image->levels);
    VRS_ASSERT(!texture->levels || (uint64_t)first_layer + texture->layers <= base.layers);
    for (uint32_t level = 0; level < texture->levels; level++) {
        const VrsImageLevel *place = &plane->levels[range->baseMipLevel + level];
        texture->first[level] = place->first + first_layer * place->layer_pitch;
        texture->row_pitch[level] = place->row_pitch;
        texture->layer_pitch[level] = place->layer_pitch;
    }
}

void vrs_texture_from_buffer(VrsTexture *texture, VkFormat name, uint8_t *data, uint64_t size) {
    const VrsFormat *format = vrs_format(name);
    *texture = (VrsTexture){0};
    if (!data || !format || format->aspects != VK_IMAGE_ASPECT_COLOR_BIT || format->decode_block || format->is_wide ||
        size < format->bytes)
        return;
    *texture = (VrsTexture){.data = data,
                            .size = {(uint32_t)VRS_MIN(size / format->bytes, VRS_MAX_TEXEL_BUFFER_ELEMENTS), 1, 1},
                            .layers = 1,
                            .levels = 1,
                            .samples = 1,
                            .swizzle = {0, 1, 2, 3}};
    set_format(texture, format);
}

/* ---- Samplers ---- */

static VrsAddressMode address_mode(VkSamplerAddressMode mode) {
    return (VrsAddressMode)VRS_MIN((uint32_t)mode, VRS_ADDRESS_MIRROR_CLAMP_TO_EDGE);
}

/* NaN gives `low`. */
static float clamp_float(float value, float low, float high) {
    return value > low ? VRS_MIN(value, high) : low;
}

static VkClearColorValue border_color(VkBorderColor color) {
    switch (color) {
    case VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK: return (VkClearColorValue){.float32 = {0, 0, 0, 1}};
    case VK_BORDER_COLOR_INT_OPAQUE_BLACK: return (VkClearColorValue){.int32 = {0, 0, 0, 1}};
    case VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE: return (VkClearColorValue){.float32 = {1, 1, 1, 1}};
    case VK_BORDER_COLOR_INT_OPAQUE_WHITE: return (VkClearColorValue){.int32 = {1, 1, 1, 1}};
    default: return (VkClearColorValue){0};
    }
}

void vrs_sampler_init(VrsSampler *sampler, const VkSamplerCreateInfo *info) {
    *sampler = (VrsSampler){
        .linear_mag = info->magFilter != VK_FILTER_NEAREST,
        .linear_min = info->minFilter != VK_FILTER_NEAREST,
        .linear_mip = info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .unnormalized = info->unnormalizedCoordinates,
        .address = {address_mode(info->addressModeU), address_mode(info->addressModeV),
                    address_mode(info->addressModeW)},
        .compare = info->compareOp,
        .bias = clamp_float(info->mipLodBias, -VRS_MAX_LOD_BIAS, VRS_MAX_LOD_BIAS),
        .min_lod = clamp_float(info->minLod, -VK_LOD_CLAMP_NONE, VK_LOD_CLAMP_NONE),
        .max_lod = clamp_float(info->maxLod, -VK_LOD_CLAMP_NONE, VK_LOD_CLAMP_NONE),
        .anisotropy = info->anisotropyEnable ? clamp_float(info->maxAnisotropy, 1, VRS_MAX_ANISOTROPY) : 1,
    };
    VkClearColorValue border = border_color(info->borderColor);
    const VkSamplerCustomBorderColorCreateInfoEXT *custom =
        vrs_find_struct(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
    if (custom &&
        (info->borderColor == VK_BORDER_COLOR_FLOAT_CUSTOM_EXT || info->borderColor == VK_BORDER_COLOR_INT_CUSTOM_EXT))
        border = custom->customBorderColor;
    const VkSamplerReductionModeCreateInfo *reduction =
        vrs_find_struct(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
    if (reduction && (uint32_t)reduction->reductionMode <= VRS_REDUCE_MAX)
        sampler->reduction = (VrsReduction)reduction->reductionMode;
    memcpy(sampler->border, &border, sizeof sampler->border);
}

/* ---- Instructions ---- */

static bool has_texels(const VrsTexture *texture, const VrsLookup *lookup) {
    return vrs_texture_levels(texture) && lookup->lanes;
}

/* A buffer view has no dimensions. */
static bool can_filter(const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    return has_texels(texture, lookup) && texture->dimensions && sampler;
}

static void zero_results(const VrsLookup *lookup) {
    for (int c = 0; c < 4; c++)
        if (lookup->result[c])
            *lookup->result[c] = (VrsRow){0};
    if (lookup->observed_lod)
        *lookup->observed_lod = (VrsRow){0};
}

void vrs_texture_sample(VrsIsa isa, const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    if (!can_filter(texture, sampler, lookup))
        zero_results(lookup);
    else if (texture->ycbcr)
        vrs_sample_ycbcr(isa, texture, sampler, lookup);
    else
        vrs_sample_kernels(isa)->sample(texture, sampler, lookup);
}

void vrs_texture_gather(VrsIsa isa, const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup,
                        uint32_t component) {
    if (can_filter(texture, sampler, lookup) && texture->dimensions == 2 && component < 4)
        vrs_sample_kernels(isa)->gather(texture, sampler, lookup, lookup->dref ? 0 : component);
    else
        zero_results(lookup);
}

void vrs_texture_query_lod(VrsIsa isa, const VrsTexture *texture, const VrsSampler *sampler, const VrsLookup *lookup) {
    if (can_filter(texture, sampler, lookup))
        vrs_sample_kernels(isa)->query_lod(texture, sampler, lookup);
    else
        zero_results(lookup);
}

void vrs_texture_fetch(VrsIsa isa, const VrsTexture *texture, const VrsLookup *lookup) {
    if (has_texels(texture, lookup))
        vrs_sample_kernels(isa)->fetch(texture, lookup);
    else
        zero_results(lookup);
}

VrsLaneMask vrs_texture_encode(VrsIsa isa, const VrsTexture *texture, const VrsLookup *lookup,
                               const VrsRow *const rgba[4], VrsRow *elements, VrsRow words[VRS_TEXEL_WORDS]) {
    static const VrsRow zeros;
    if (!has_texels(texture, lookup) || texture->decode_block)
        return 0;
    const VrsRow *values[4];
    for (int c = 0; c < 4; c++)
        values[c] = rgba[c] ? rgba[c] : &zeros;
    vrs_texel_kernels(isa)->encode(&texture->layout, values, words, VRS_LANES);
    return vrs_sample_kernels(isa)->locate(texture, lookup, elements);
}

void vrs_texture_store(VrsIsa isa, const VrsTexture *texture, const VrsLookup *lookup, const VrsRow *const rgba[4]) {
    VrsRow elements, words[VRS_TEXEL_WORDS];
    const VrsLaneMask lanes = vrs_texture_encode(isa, texture, lookup, rgba, &elements, words);
    if (!lanes)
        return;
    const VrsLaneMask singly =
        vrs_texel_kernels(isa)->store(texture->data, texture->element_bytes, &elements, words, lanes);
    if (lookup->scalar_lanes)
        *lookup->scalar_lanes |= singly;
}

VrsLaneMask vrs_texture_locate(VrsIsa isa, const VrsTexture *texture, const VrsLookup *lookup,
                               uint32_t *texels[VRS_LANES]) {
    if (!has_texels(texture, lookup) || texture->element_bytes != sizeof **texels ||
        (uintptr_t)texture->data % sizeof **texels)
        return 0;
    VrsRow elements;
    VrsLaneMask lanes = vrs_sample_kernels(isa)->locate(texture, lookup, &elements);
    for (VrsLaneMask left = lanes; left; left &= left - 1)
        texels[__builtin_ctzll(left)] = (uint32_t *)texture->data + elements.u[__builtin_ctzll(left)];
    return lanes;
}

/* The fourth axis counts layers. */
static uint32_t size_on_axis(const VrsTexture *texture, int axis, uint32_t level) {
    if (level >= vrs_texture_levels(texture))
        return 0;
    if (axis < 3)
        return VRS_MAX(texture->size[axis] >> level, 1);
    return texture->cube ? texture->layers / VRS_CUBE_FACES : texture->layers;
}

void vrs_texture_query_size(const VrsTexture *texture, const VrsLookup *lookup) {
    static const VrsRow first_level;
    const VrsRow *levels = lookup->lod ? lookup->lod : &first_level;
    const bool one_level = memcmp(levels->u, levels->u + 1, sizeof *levels - sizeof *levels->u) == 0;
    for (int c = 0; c < 4; c++) {
        VrsRow *result = lookup->result[c];
        const uint32_t first = size_on_axis(texture, c, levels->u[0]);
        for (uint32_t lane = 0; result && one_level && lane < VRS_LANES; lane++)
            result->u[lane] = first;
        for (uint32_t lane = 0; result && !one_level && lane < VRS_LANES; lane++)
            result->u[lane] = size_on_axis(texture, c, levels->u[lane]);
    }
}
