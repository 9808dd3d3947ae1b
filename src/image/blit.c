/* "Image Copies With Scaling": each texel of the target is a lookup in the source. */
#include "base/util.h"
#include "image/region.h"
#include "image/texture.h"
#include "image/transfer.h"

enum { TEXEL_COST = 64 }; /* in the bytes that are copied meanwhile */

/* Maps the target's texels along one axis to unnormalized coordinates in the source. */
typedef struct Mapping {
    uint32_t first, count; /* of the texels that are written */
    double scale, origin;
} Mapping;

typedef struct Blit {
    VrsIsa isa;
    VrsTexture source;
    VrsSampler sampler;
    VrsSurface target;
    Mapping axes[3];
} Blit;

static Mapping map_axis(int32_t source_from, int32_t source_to, int32_t from, int32_t to, uint32_t size) {
    int64_t first = VRS_MAX(VRS_MIN(from, to), 0), end = VRS_MIN((int64_t)VRS_MAX(from, to), (int64_t)size);
    if (first >= end)
        return (Mapping){0};
    double scale = ((double)source_to - source_from) / ((double)to - from);
    return (Mapping){(uint32_t)first, (uint32_t)(end - first), scale,
                     source_from + ((double)first + 0.5 - from) * scale};
}

static void fill_coordinates(VrsRow *row, const Mapping *mapping, uint32_t first, int step) {
    for (int lane = 0; lane < VRS_LANES; lane++)
        row->f[lane] = (float)(mapping->origin + ((int)first + lane * step) * mapping->scale);
}

static void blit_row(const void *context, uint32_t y, uint32_t layer) {
    const Blit *blit = context;
    const VrsTexelKernels *kernels = vrs_texel_kernels(blit->isa);
    const VrsTexelLayout *layout = &vrs_format(blit->target.format)->layout;
    VrsRow coord[3], columns, rgba[4], words[VRS_TEXEL_WORDS];
    VrsLookup lookup = {.coord = {&coord[0], &coord[1], &coord[2]}, .result = VRS_FOUR_ROWS(rgba)};
    if (blit->source.dimensions < 3 && blit->source.layers > 1)
        lookup.layer = &coord[2];
    fill_coordinates(&coord[1], &blit->axes[1], y, 0);
    fill_coordinates(&coord[2], &blit->axes[2], layer, 0);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        columns.u[lane] = lane;
    for (uint32_t x = 0; x < blit->target.width; x += VRS_LANES) {
        uint32_t count = VRS_MIN(blit->target.width - x, VRS_LANES);
        lookup.lanes = vrs_first_lanes(count);
        fill_coordinates(&coord[0], &blit->axes[0], x, 1);
        vrs_texture_sample(blit->isa, &blit->source, &blit->sampler, &lookup);
        kernels->encode(layout, (const VrsRow *const *)lookup.result, words, count);
        kernels->store(vrs_surface_texel(&blit->target, x, y, layer, 0), layout->bytes, &columns, words, lookup.lanes);
    }
}

static void view_source(VrsTexture *texture, const VrsImage *image, const VkImageSubresourceLayers *subresource,
                        VkImageAspectFlags aspect) {
    VkImageViewCreateInfo view = {.viewType = image->type == VK_IMAGE_TYPE_3D ? VK_IMAGE_VIEW_TYPE_3D
                                                                              : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                  .format = image->format,
                                  .subresourceRange = {aspect & subresource->aspectMask, subresource->mipLevel, 1,
                                                       subresource->baseArrayLayer, subresource->layerCount}};
    vrs_texture_from_image(texture, image, &view);
}

static void blit_plane(Blit *blit, const VrsImage *target, const VkImageBlit2 *region, VkImageAspectFlags aspect) {
    const VkOffset3D *from = region->srcOffsets, *to = region->dstOffsets;
    VrsSurface level = vrs_region_surface(target, &region->dstSubresource, aspect, (VkOffset3D){0});
    if (!blit->source.levels || !level.data || vrs_format(level.format)->decode_block)
        return;
    Mapping *axes = blit->axes;
    axes[0] = map_axis(from[0].x, from[1].x, to[0].x, to[1].x, level.width);
    axes[1] = map_axis(from[0].y, from[1].y, to[0].y, to[1].y, level.height);
    if (blit->source.dimensions == 3 || target->type == VK_IMAGE_TYPE_3D)
        axes[2] = map_axis(from[0].z, from[1].z, to[0].z, to[1].z, level.layers);
    else
        axes[2] = (Mapping){.count = blit->source.layers, .scale = 1};
    VkClearRect rect = {{{(int32_t)axes[0].first, (int32_t)axes[1].first}, {axes[0].count, axes[1].count}},
                        axes[2].first,
                        axes[2].count};
    blit->target = vrs_surface_crop(&level, &rect);
    vrs_for_each_row(&blit->target, TEXEL_COST, blit_row, blit);
}

void vrs_blit_image(VrsIsa isa, const VrsImage *source, const VrsImage *target, const VkImageBlit2 *region,
                    VkFilter filter) {
    Blit blit = {.isa = isa};
    vrs_sampler_init(&blit.sampler, &(VkSamplerCreateInfo){.magFilter = filter,
                                                           .minFilter = filter,
                                                           .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                           .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                           .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                           .unnormalizedCoordinates = VK_TRUE});
    for (size_t n = 0; n < VRS_COUNT(source->planes); n++) {
        view_source(&blit.source, source, &region->srcSubresource, source->planes[n].aspect);
        blit_plane(&blit, target, region, source->planes[n].aspect);
    }
}
