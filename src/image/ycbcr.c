#include "image/ycbcr.h"

#include "base/util.h"

enum { R, G, B, A, LARGEST_CODE = 255 };

static const VrsPlanarFormat FORMATS[] = {
    {VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM, 3, {true, true}},   {VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, 2, {true, true}},
    {VK_FORMAT_G8_B8_R8_3PLANE_422_UNORM, 3, {true, false}},  {VK_FORMAT_G8_B8R8_2PLANE_422_UNORM, 2, {true, false}},
    {VK_FORMAT_G8_B8_R8_3PLANE_444_UNORM, 3, {false, false}},
};

const VrsPlanarFormat *vrs_planar_format(VkFormat format) {
    for (size_t n = 0; n < VRS_COUNT(FORMATS); n++)
        if (FORMATS[n].format == format)
            return &FORMATS[n];
    return NULL;
}

VkImageCreateInfo vrs_plane_info(const VkImageCreateInfo *info, uint32_t plane) {
    const VrsPlanarFormat *format = vrs_planar_format(info->format);
    VkImageCreateInfo own = *info;
    own.format = plane && format->planes == 2 ? VK_FORMAT_R8G8_UNORM : VK_FORMAT_R8_UNORM;
    own.extent.width >>= plane && format->is_halved[0];
    own.extent.height >>= plane && format->is_halved[1];
    return own;
}

/* "Implicit Reconstruction": a chroma sample that is cosited lies half a luma texel before the midpoint. */
static void sample_planes(VrsIsa isa, const VrsTexture *luma, const VrsSampler *sampler, const VrsLookup *lookup,
                          VrsRow texels[3]) {
    const VrsYcbcr *ycbcr = luma->ycbcr;
    const VrsPlanarFormat *format = vrs_planar_format(ycbcr->conversion.format);
    const VkChromaLocation locations[2] = {ycbcr->conversion.xChromaOffset, ycbcr->conversion.yChromaOffset};
    VrsLookup part = *lookup;
    part.result[0] = &texels[G];
    part.result[1] = part.result[2] = part.result[3] = NULL;
    vrs_sample_kernels(isa)->sample(luma, sampler, &part);
    VrsRow moved[2];
    for (int axis = 0; axis < 2; axis++) {
        if (!format->is_halved[axis] || locations[axis] != VK_CHROMA_LOCATION_COSITED_EVEN)
            continue;
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            moved[axis].f[lane] =
                (lookup->coord[axis] ? lookup->coord[axis]->f[lane] : 0) + 0.5f / (float)luma->size[axis];
        part.coord[axis] = &moved[axis];
    }
    part.observed_lod = NULL;
    for (uint32_t plane = 1; plane < format->planes; plane++) {
        part.result[0] = &texels[plane == 1 ? B : R];
        part.result[1] = format->planes == 2 ? &texels[R] : NULL;
        vrs_sample_kernels(isa)->sample(&ycbcr->chroma[plane - 1], sampler, &part);
    }
}

static float swizzled(const VrsRow texels[3], uint32_t lane, VkComponentSwizzle swizzle, uint32_t own) {
    const uint32_t source = swizzle >= VK_COMPONENT_SWIZZLE_R ? swizzle - VK_COMPONENT_SWIZZLE_R : own;
    if (swizzle == VK_COMPONENT_SWIZZLE_ZERO)
        return 0;
    return swizzle == VK_COMPONENT_SWIZZLE_ONE || source >= A ? 1 : texels[source].f[lane];
}

/* "Sampler Y'CbCr Range Expansion". */
static void expand_range(VkSamplerYcbcrRange range, float color[4]) {
    const bool is_narrow = range == VK_SAMPLER_YCBCR_RANGE_ITU_NARROW;
    if (is_narrow)
        color[G] = (color[G] * LARGEST_CODE - 16) / 219;
    for (int c = R; c <= B; c += B - R)
        color[c] = (color[c] * LARGEST_CODE - 128) / (is_narrow ? 224 : LARGEST_CODE);
}

/* From the shares of red and blue in luma, as ITU-R BT.709, BT.601 and BT.2020 give them. */
static void convert_model(VkSamplerYcbcrModelConversion model, float color[4]) {
    const bool is_709 = model == VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709;
    const bool is_601 = model == VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_601;
    const float of_red = is_709   ? 0.2126f
                         : is_601 ? 0.299f
                                  : 0.2627f,
                of_blue = is_709   ? 0.0722f
                          : is_601 ? 0.114f
                                   : 0.0593f;
    const float luma = color[G], red = 2 * (1 - of_red) * color[R], blue = 2 * (1 - of_blue) * color[B];
    color[R] = luma + red;
    color[G] = luma - (of_red * red + of_blue * blue) / (1 - of_red - of_blue);
    color[B] = luma + blue;
}

void vrs_sample_ycbcr(VrsIsa isa, const VrsTexture *luma, const VrsSampler *sampler, const VrsLookup *lookup) {
    const VkSamplerYcbcrConversionCreateInfo *conversion = &luma->ycbcr->conversion;
    const VkComponentMapping mapping = conversion->components;
    VrsRow texels[3] = {0};
    sample_planes(isa, luma, sampler, lookup, texels);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        float color[4] = {swizzled(texels, lane, mapping.r, R), swizzled(texels, lane, mapping.g, G),
                          swizzled(texels, lane, mapping.b, B), swizzled(texels, lane, mapping.a, A)};
        if (conversion->ycbcrModel != VK_SAMPLER_YCBCR_MODEL_CONVERSION_RGB_IDENTITY)
            expand_range(conversion->ycbcrRange, color);
        if (conversion->ycbcrModel > VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_IDENTITY)
            convert_model(conversion->ycbcrModel, color);
        for (int c = R; c <= A; c++)
            if (lookup->result[c])
                lookup->result[c]->f[lane] = color[c];
    }
}
