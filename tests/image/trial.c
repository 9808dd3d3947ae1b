#include "trial.h"

#include <math.h>

static void make_image(Trial *trial, uint64_t *seed, VkFormat format, VkImageViewType type, uint32_t largest_side) {
    VkImageCreateInfo info = {.format = format, .extent = {1 + test_random(seed) % largest_side}, .arrayLayers = 3};
    if (test_random(seed) % 2)
        info.extent.width = 1u << vrs_log2(info.extent.width);
    if (type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) {
        info.extent.height = info.extent.width;
        info.arrayLayers = 12;
    } else if (type != VK_IMAGE_VIEW_TYPE_1D_ARRAY) {
        info.extent.height = 1 + test_random(seed) % largest_side;
    }
    if (type == VK_IMAGE_VIEW_TYPE_3D) {
        info.extent.depth = 2 + test_random(seed) % 5;
        info.arrayLayers = 1;
    }
    info.mipLevels = 1 + test_random(seed) % (1 + vrs_log2(info.extent.width));
    trial->image = test_image(info);
    if (vrs_format(format)->decode_block)
        test_fill_with_bytes(&trial->image, seed);
    else
        test_fill_with_colors(&trial->image, seed);
}

void trial_init(Trial *trial, uint64_t *seed, VkFormat format, uint32_t view_type, uint32_t largest_side) {
    static const VkImageViewType types[TRIAL_VIEW_TYPES] = {VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY,
                                                            VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_3D};
    *trial = (Trial){.model = {&trial->image, types[view_type], {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}}};
    trial->isa = vrs_isa_best();
    make_image(trial, seed, format, types[view_type], largest_side);
    trial->texture = test_view(&trial->image, types[view_type]);
    VkSamplerCreateInfo *info = &trial->model.sampler;
    const bool plain = test_random(seed) % 2;
    info->magFilter = plain ? VK_FILTER_LINEAR : test_random(seed) % 2;
    info->minFilter = plain ? VK_FILTER_LINEAR : test_random(seed) % 2;
    info->mipmapMode = test_random(seed) % 2;
    info->mipLodBias = plain ? 0 : test_random_between(seed, -1, 1);
    info->minLod = plain ? 0 : test_random_between(seed, -4, 1);
    info->maxLod = plain ? VK_LOD_CLAMP_NONE : test_random_between(seed, 1, 8);
    info->addressModeU = test_random(seed) % (plain ? 3 : 5);
    info->addressModeV = test_random(seed) % (plain ? 3 : 5);
    info->addressModeW = test_random(seed) % 5;
    info->borderColor = test_random(seed) % 3 * 2;
    info->compareEnable = vrs_format(format)->aspects == VK_IMAGE_ASPECT_DEPTH_BIT && !trial->texture.cube &&
                          trial->texture.dimensions < 3 && test_random(seed) % 4;
    info->compareOp = test_random(seed) % 8;
}

/* Often on a texel's centre or border, or on the edge of a cube. */
static float random_origin(const Trial *trial, uint64_t *seed, int axis) {
    const float anywhere = test_random_between(seed, -1.5f, 2), halves = 2.0f * (float)trial->texture.size[axis];
    if (test_random(seed) % 4)
        return anywhere;
    return trial->texture.cube ? copysignf(1, anywhere) : roundf(anywhere * halves) / halves;
}

void trial_aim(Trial *trial, uint64_t *seed, VrsLodSource lod_source) {
    trial->lod_source = lod_source;
    for (int lane = 0; lane < VRS_LANES; lane += 4) {
        const float scale = exp2f(test_random_between(seed, -8, -1));
        for (int axis = 0; axis < (trial->texture.cube ? 3 : (int)trial->texture.dimensions); axis++) {
            const float origin = random_origin(trial, seed, axis);
            const float dx = test_random_between(seed, -scale, scale), dy = test_random_between(seed, -scale, scale);
            for (int k = 0; k < 4; k++) {
                trial->coord[axis].f[lane + k] = origin + (k & 1 ? dx : 0) + (k & 2 ? dy : 0);
                trial->dx[axis].f[lane + k] = lod_source == VRS_LOD_EXPLICIT ? 0 : dx;
                trial->dy[axis].f[lane + k] = lod_source == VRS_LOD_EXPLICIT ? 0 : dy;
            }
        }
    }
    for (int lane = 0; lane < VRS_LANES; lane++) {
        const float layer = test_random_between(seed, -1, 4), lod = test_random_between(seed, -1, 4);
        trial->layer.f[lane] = trial->texture.dimensions == 3 ? 0 : lane % 8 ? layer : roundf(2 * layer) / 2;
        trial->lod.f[lane] = lod_source == VRS_LOD_GRADIENTS ? 0 : lane % 8 == 1 ? roundf(2 * lod) / 2 : lod;
        trial->lod.f[lane] /= lod_source == VRS_LOD_IMPLICIT ? 4 : 1;
        trial->dref.f[lane] = test_random_between(seed, -0.2f, 1.2f);
    }
}

static VrsLookup describe(const Trial *trial, VrsRow offsets[3], VrsRow results[4]) {
    VrsLookup lookup = {.lanes = ~(VrsLaneMask)0,
                        .layer = trial->texture.dimensions == 3 ? NULL : &trial->layer,
                        .dref = trial->model.sampler.compareEnable ? &trial->dref : NULL,
                        .lod_source = trial->lod_source,
                        .lod = trial->lod_source == VRS_LOD_GRADIENTS ? NULL : &trial->lod,
                        .result = VRS_FOUR_ROWS(results)};
    for (int axis = 0; axis < 3; axis++) {
        for (int lane = 0; lane < VRS_LANES; lane++)
            offsets[axis].i[lane] = trial->offset[axis];
        lookup.coord[axis] = &trial->coord[axis];
        lookup.offset[axis] = trial->offset[0] || trial->offset[1] || trial->offset[2] ? &offsets[axis] : NULL;
        lookup.dx[axis] = &trial->dx[axis];
        lookup.dy[axis] = &trial->dy[axis];
    }
    return lookup;
}

static VrsSampler sampler_of(const Trial *trial) {
    VkSamplerCreateInfo info = trial->model.sampler;
    info.pNext = &(VkSamplerReductionModeCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
                                                     .reductionMode = trial->model.reduction};
    VrsSampler sampler;
    vrs_sampler_init(&sampler, &info);
    return sampler;
}

Bounds trial_bound(VrsLookupBounds *bounds, const Trial *low, const Trial *high, VrsLookupKind kind,
                   uint32_t component) {
    const VrsSampler sampler = sampler_of(low);
    Bounds result;
    VrsRow offsets[2][3];
    const VrsLookupRange range = {kind, component, describe(low, offsets[0], result.low),
                                  describe(high, offsets[1], result.high)};
    result.undefined = vrs_bound_lookup(bounds, low->isa, &low->texture, &sampler, &range);
    return result;
}

void trial_look_up(const Trial *trial, VrsLookupKind kind, uint32_t component, VrsRow results[4]) {
    const VrsSampler sampler = sampler_of(trial);
    VrsRow offsets[3];
    const VrsLookup lookup = describe(trial, offsets, results);
    switch (kind) {
    case VRS_LOOKUP_SAMPLE: vrs_texture_sample(vrs_isa_best(), &trial->texture, &sampler, &lookup); break;
    case VRS_LOOKUP_GATHER: vrs_texture_gather(vrs_isa_best(), &trial->texture, &sampler, &lookup, component); break;
    case VRS_LOOKUP_LOD: vrs_texture_query_lod(vrs_isa_best(), &trial->texture, &sampler, &lookup); break;
    default: vrs_texture_fetch(vrs_isa_best(), &trial->texture, &lookup);
    }
}
