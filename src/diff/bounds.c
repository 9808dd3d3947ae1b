#include "diff/bounds.h"

#include "base/error.h"
#include "base/util.h"
#include "diff/lookup_limits.h"
#include "diff/subpass_inputs.h"
#include "player/picture.h"

#include <stdlib.h>

enum { PNG_BYTES = 4, GREY = 7 };

static size_t index_in(const VrsPicture *picture, uint32_t x, uint32_t y, uint32_t layer, uint32_t sample) {
    return (((size_t)layer * picture->samples + sample) * picture->height + y) * picture->width + x;
}

static const VrsSceneTarget *target_of(const VrsComparison *comparison, uint32_t plane) {
    return &comparison->scene->passes[comparison->pass].targets[comparison->planes[plane].target];
}

/* Each cell has its own memory, so threads need no lock. */
static void keep_cell(VrsPlaneBounds *plane, const VrsTileBounds *tile, uint32_t cell) {
    const VrsPicture *picture = &plane->picture;
    const VkRect2D area = tile->area;
    const uint32_t x = area.offset.x / VRS_TILE_SIZE * VRS_TILE_SIZE + cell % VRS_CELLS_ACROSS * VRS_CELL_SIZE;
    const uint32_t y = area.offset.y / VRS_TILE_SIZE * VRS_TILE_SIZE + cell / VRS_CELLS_ACROSS * VRS_CELL_SIZE;
    const uint32_t left = VRS_MAX(x, (uint32_t)area.offset.x), top = VRS_MAX(y, (uint32_t)area.offset.y);
    const uint32_t right = VRS_MIN(x + VRS_CELL_SIZE, area.offset.x + area.extent.width);
    const uint32_t bottom = VRS_MIN(y + VRS_CELL_SIZE, area.offset.y + area.extent.height);
    const size_t bytes = picture->texel_bytes;
    for (uint32_t sample = 0; sample < tile->samples && left < right; sample++)
        for (uint32_t row = top; row < bottom; row++) {
            const size_t from = vrs_bounds_index(left, row, sample), count = right - left;
            const size_t to = index_in(picture, left, row, tile->layer, sample);
            memcpy(plane->ends[0] + to * bytes, tile->low + from * bytes, count * bytes);
            memcpy(plane->ends[1] + to * bytes, tile->high + from * bytes, count * bytes);
            if (tile->origins)
                memcpy(plane->origins + to, tile->origins + from, count * sizeof *plane->origins);
            else
                memset(plane->origins + to, 0, count * sizeof *plane->origins);
        }
}

static void take_tile(void *user, const VrsTileBounds *tile) {
    const VrsBounds *bounds = user;
    for (uint32_t i = 0; i < bounds->comparison->plane_count; i++) {
        if (!vrs_target_is(target_of(bounds->comparison, i), tile->attachment, tile->aspect, tile->is_resolve))
            continue;
        const VrsPicture *picture = &bounds->planes[i].picture;
        VRS_ASSERT(tile->format->bytes == picture->texel_bytes && tile->samples == picture->samples);
        VRS_EACH_BIT(cell, tile->layer < picture->layers ? tile->cells : 0) {
            keep_cell(&bounds->planes[i], tile, cell);
        }
    }
}

static const uint8_t *read_actual(void *user, const VrsTileBounds *attachment, VkOffset3D pixel, uint32_t sample) {
    const VrsBounds *bounds = user;
    const VrsComparison *comparison = bounds->comparison;
    const VkExtent3D extent = comparison->extent;
    if ((uint32_t)pixel.x >= extent.width || (uint32_t)pixel.y >= extent.height || (uint32_t)pixel.z >= extent.depth)
        return NULL;
    for (uint32_t i = 0; i < comparison->plane_count; i++)
        if (bounds->planes[i].is_read_as_stored &&
            vrs_target_is(target_of(comparison, i), attachment->attachment, attachment->aspect, attachment->is_resolve))
            return vrs_plane_texel(&comparison->planes[i], comparison->planes[i].actual,
                                   ((size_t)pixel.z * extent.height + pixel.y) * extent.width + pixel.x, sample);
    return NULL;
}

static void take_shaders(void *user, uint32_t draw, const struct VrsProgramInfo *stages) {
    vrs_note_shaders(&((VrsBounds *)user)->shaders, draw, stages);
}

/* What the pass leaves alone has only the value that the latest rendering left there. */
static bool start_plane(VrsBounds *bounds, uint32_t index) {
    const VrsComparison *comparison = bounds->comparison;
    VrsPlaneBounds *plane = &bounds->planes[index];
    plane->picture = vrs_target_picture(target_of(comparison, index));
    plane->is_read_as_stored =
        !comparison->planes[index].as_png &&
        vrs_is_read_as_stored(&comparison->scene->passes[comparison->pass], target_of(comparison, index));
    const size_t pixels = (size_t)plane->picture.width * plane->picture.height * plane->picture.layers;
    bool ok = (plane->origins = calloc(pixels * plane->picture.samples, sizeof *plane->origins));
    const VrsPicture *drawn = vrs_player_read(comparison->player, comparison->planes[index].target, comparison->error);
    if (!drawn)
        return false;
    for (int end = 0; ok && end < 2; end++) {
        ok = (plane->ends[end] = malloc(drawn->size)) &&
             (!comparison->planes[index].as_png || (plane->png_ends[end] = malloc(pixels * PNG_BYTES)));
        if (ok)
            memcpy(plane->ends[end], drawn->texels, drawn->size);
    }
    return ok || vrs_fail_memory(comparison->error);
}

static bool start(VrsBounds *bounds) {
    if (!(bounds->planes = calloc(bounds->comparison->plane_count, sizeof *bounds->planes)))
        return vrs_fail_memory(bounds->comparison->error);
    for (uint32_t i = 0; i < bounds->comparison->plane_count; i++)
        if (!start_plane(bounds, i))
            return false;
    return true;
}

bool vrs_start_request(const VrsComparison *comparison, VrsBoundsRequest *request) {
    const VrsRateDevice *device = comparison->decisions.device;
    *request = (VrsBoundsRequest){.subpixel_bits = device->subpixel_bits,
                                  .lookups = vrs_lookup_bounds_create(vrs_lookup_limits(comparison->scene, device))};
    return request->lookups || vrs_fail_memory(comparison->error);
}

void vrs_finish_request(VrsBoundsRequest *request) {
    vrs_lookup_bounds_destroy(request->lookups);
}

bool vrs_render_bounds(VrsBounds *bounds, VrsVariant variant) {
    VrsComparison *comparison = bounds->comparison;
    VrsBoundsRequest request;
    if ((!bounds->planes && !start(bounds)) || !vrs_start_request(comparison, &request))
        return false;
    request.user = bounds;
    request.take = take_tile;
    request.read = read_actual;
    request.shaders = take_shaders;
    request.tests_depth_ends = variant.tests_depth_ends;
    variant.bounds = &request;
    const bool ok = vrs_render_variant(comparison, &variant);
    vrs_finish_request(&request);
    /* Making a PNG keeps the order of values, so it takes ends to ends. */
    for (const VrsPlaneBounds *plane = bounds->planes; ok && plane < bounds->planes + comparison->plane_count; plane++)
        for (int end = 0; end < 2 && plane->png_ends[end]; end++) {
            VrsPicture picture = plane->picture;
            picture.texels = plane->ends[end];
            vrs_picture_to_rgba8(&picture, plane->png_ends[end]);
        }
    return ok && (!bounds->shaders.out_of_memory || vrs_fail_memory(comparison->error));
}

/* Of the samples that a PNG's pixel averages. */
static VrsSampleOrigin merged_origin(const VrsPlaneBounds *plane, uint32_t x, uint32_t y, uint32_t layer) {
    VrsSampleOrigin merged = {0};
    for (uint32_t sample = 0; sample < plane->picture.samples; sample++) {
        const VrsSampleOrigin origin = plane->origins[index_in(&plane->picture, x, y, layer, sample)];
        if (origin.components && !merged.is_undefined) {
            const uint32_t before = merged.components;
            merged = origin;
            merged.components |= before;
        }
        merged.components |= origin.components;
    }
    if (merged.components && plane->picture.aspect != VK_IMAGE_ASPECT_COLOR_BIT)
        merged.components = GREY;
    return merged;
}

VrsSampleBounds vrs_sample_bounds(const VrsBounds *bounds, uint32_t plane, const VrsCell *cell, uint32_t bit,
                                  uint32_t sample) {
    const VrsPlaneBounds *kept = &bounds->planes[plane];
    const uint32_t x = cell->x + bit % VRS_CELL_SIZE, y = cell->y + bit / VRS_CELL_SIZE;
    if (kept->png_ends[0]) {
        const size_t at = (((size_t)cell->layer * kept->picture.height + y) * kept->picture.width + x) * PNG_BYTES;
        return (VrsSampleBounds){kept->png_ends[0] + at, kept->png_ends[1] + at,
                                 merged_origin(kept, x, y, cell->layer)};
    }
    const size_t index = index_in(&kept->picture, x, y, cell->layer, sample), at = index * kept->picture.texel_bytes;
    return (VrsSampleBounds){kept->ends[0] + at, kept->ends[1] + at, kept->origins[index]};
}

void vrs_bounds_finish(VrsBounds *bounds) {
    for (uint32_t i = 0; bounds->planes && i < bounds->comparison->plane_count; i++) {
        for (int end = 0; end < 2; end++) {
            free(bounds->planes[i].ends[end]);
            free(bounds->planes[i].png_ends[end]);
        }
        free(bounds->planes[i].origins);
    }
    free(bounds->planes);
    free(bounds->shaders.stages);
}
