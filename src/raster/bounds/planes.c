#include "raster/bounds/planes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ORIGIN_WORDS = 2, MAX_VIEWS = 32, TILE_SAMPLES = VRS_TILE_SIZE * VRS_TILE_SIZE * VRS_MAX_SAMPLES };

static size_t tile_index(const VrsTile *tile) {
    const VrsSubpass *subpass = tile->subpass;
    return ((size_t)tile->layer * subpass->tiles_down + tile->y / VRS_TILE_SIZE) * subpass->tiles_across +
           tile->x / VRS_TILE_SIZE;
}

static VrsKeptAttachment *keep_attachment(VrsPassBounds *pass, const VrsSurface *surface, VrsTileBounds name,
                                          bool undefined) {
    const VrsSubpass *subpass = pass->subpass;
    VrsKeptAttachment *kept = pass->kept;
    while (kept && kept->surface.data != surface->data)
        kept = kept->next;
    if (!kept) {
        if (!(kept = calloc(1, sizeof *kept)))
            return NULL;
        name.format = vrs_format(surface->format);
        name.samples = surface->samples;
        *kept = (VrsKeptAttachment){pass->kept, *surface, name, undefined,
                                    .layers = pass->has_views ? 0 : subpass->layer_count};
        pass->kept = kept;
        kept->tile_count =
            (size_t)subpass->tiles_across * subpass->tiles_down * (pass->has_views ? MAX_VIEWS : kept->layers);
        kept->tiles = calloc(kept->tile_count + 1, sizeof(VrsTileRanges *));
        kept->given = calloc(kept->tile_count + 1, sizeof *kept->given);
    }
    kept->layers |= subpass->info.view_mask;
    kept->name.is_resolve |= name.is_resolve;
    return kept->tiles && kept->given ? kept : NULL;
}

bool vrs_keep_attachments(VrsPassBounds *pass) {
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *from = pass->subpass->attachments[index];
        pass->attachments[index] = pass->resolves[index] = NULL;
        if (!from)
            continue;
        const VkImageAspectFlagBits aspect = index == VRS_DEPTH_INDEX     ? VK_IMAGE_ASPECT_DEPTH_BIT
                                             : index == VRS_STENCIL_INDEX ? VK_IMAGE_ASPECT_STENCIL_BIT
                                                                          : VK_IMAGE_ASPECT_COLOR_BIT;
        pass->attachments[index] =
            keep_attachment(pass, &from->surface, (VrsTileBounds){from->number, aspect}, from->undefined);
        if (from->resolve.data)
            pass->resolves[index] =
                keep_attachment(pass, &from->resolve, (VrsTileBounds){from->resolve_number, aspect, true}, false);
        if (!pass->attachments[index] || (from->resolve.data && !pass->resolves[index]))
            return vrs_lacks_memory(pass);
        pass->attachments[index]->is_stored = !from->discard;
        if (pass->resolves[index])
            pass->resolves[index]->is_stored = true;
    }
    return true;
}

static void free_ranges(VrsTileRanges *ranges) {
    if (!ranges)
        return;
    free(ranges->low.rows);
    free(ranges->origins.rows);
    free(ranges->doubts);
    free(ranges->tested[0].rows);
    free(ranges);
}

void vrs_free_kept_attachments(VrsPassBounds *pass) {
    while (pass->kept) {
        VrsKeptAttachment *kept = pass->kept;
        pass->kept = kept->next;
        for (size_t n = 0; kept->tiles && n < kept->tile_count; n++)
            free_ranges(kept->tiles[n]);
        free(kept->tiles);
        free(kept->given);
        free(kept);
    }
}

static size_t row_count(const VrsPlanes *planes) {
    return (size_t)VRS_TILE_CELLS * planes->samples * planes->words;
}

/* `second`, unless it is NULL, shares the first one's allocation. */
static bool make_planes(const VrsPassBounds *pass, uint32_t samples, uint32_t words, VrsPlanes *first,
                        VrsPlanes *second) {
    *first = (VrsPlanes){NULL, samples, words};
    if (!(first->rows = aligned_alloc(_Alignof(VrsRow), (second ? 2 : 1) * row_count(first) * sizeof(VrsRow))))
        return vrs_lacks_memory(pass);
    if (second)
        *second = (VrsPlanes){first->rows + row_count(first), samples, words};
    return true;
}

VrsTileRanges *vrs_find_ranges(const VrsBoundsThread *thread, const VrsKeptAttachment *attachment) {
    return attachment->tiles[tile_index(thread->tile)];
}

/* A depth that nothing keeps or reads needs no ends. */
static VrsTileRanges *make_ranges(const VrsBoundsThread *thread, VrsKeptAttachment *attachment, bool has_ends) {
    VrsTileRanges **place = &attachment->tiles[tile_index(thread->tile)];
    if (!*place && !(*place = calloc(1, sizeof **place))) {
        vrs_lacks_memory(thread->pass);
        return NULL;
    }
    VrsTileRanges *ranges = *place;
    const uint32_t words = (uint32_t)vrs_divide_up(attachment->surface.texel_bytes, 4);
    ranges->low.samples = attachment->surface.samples;
    return ranges->low.rows || !has_ends ||
                   make_planes(thread->pass, ranges->low.samples, words, &ranges->low, &ranges->high)
               ? ranges
               : NULL;
}

VrsTileRanges *vrs_make_ranges(const VrsBoundsThread *thread, VrsKeptAttachment *attachment) {
    return make_ranges(thread, attachment, true);
}

bool vrs_make_origins(const VrsPassBounds *pass, VrsTileRanges *ranges) {
    if (ranges->origins.rows)
        return true;
    if (!make_planes(pass, ranges->low.samples, ORIGIN_WORDS, &ranges->origins, NULL))
        return false;
    memset(ranges->origins.rows, 0, row_count(&ranges->origins) * sizeof(VrsRow));
    return true;
}

bool vrs_make_doubts(const VrsPassBounds *pass, VrsTileRanges *ranges) {
    if (ranges->doubts)
        return true;
    if (!make_planes(pass, ranges->low.samples, 1, &ranges->tested[0], &ranges->tested[1]))
        return false;
    return (ranges->doubts = calloc(VRS_TILE_CELLS, sizeof *ranges->doubts)) || vrs_lacks_memory(pass);
}

static void fill_planes(const VrsPassBounds *pass, const VrsPlanes *planes, const uint32_t *words, uint32_t step) {
    for (uint32_t word = 0; planes->rows && word < planes->words; word++)
        pass->subpass->output->fill(planes->rows + word, VRS_TILE_CELLS * planes->samples, planes->words,
                                    ~(VrsLaneMask)0, words[word * step]);
}

static void widest_texel(const VrsTileBounds *name, bool high, uint32_t words[VRS_TEXEL_WORDS]) {
    VkClearColorValue value;
    for (int n = 0; n < 4; n++) {
        if (name->format->numeric == VRS_NUMERIC_UINT)
            value.uint32[n] = high ? UINT32_MAX : 0;
        else if (name->format->numeric == VRS_NUMERIC_SINT)
            value.int32[n] = high ? INT32_MAX : INT32_MIN;
        else if (name->aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
            value.float32[n] = high;
        else
            value.float32[n] = high ? INFINITY : -INFINITY;
    }
    vrs_format_encode_one(name->format, &value, words);
}

static bool leave_undefined(const VrsPassBounds *pass, const VrsTileBounds *name, VrsTileRanges *ranges) {
    const bool is_color = name->aspect == VK_IMAGE_ASPECT_COLOR_BIT;
    if (!vrs_make_origins(pass, ranges) || (!is_color && !vrs_make_doubts(pass, ranges)))
        return false;
    for (int high = 0; high < 2; high++) {
        uint32_t words[VRS_TEXEL_WORDS] = {0};
        widest_texel(name, high, words);
        fill_planes(pass, high ? &ranges->high : &ranges->low, words, 1);
        fill_planes(pass, &ranges->tested[high], words, 1);
    }
    if (!is_color)
        memset(ranges->doubts, UINT8_MAX, VRS_TILE_CELLS * sizeof *ranges->doubts);
    VrsSampleOrigin origin = {.kind = VRS_FROM_LOAD_OP, .is_undefined = true};
    for (int n = 0; n < 4; n++)
        origin.components |= (name->format->layout.fields[n].coding != VRS_CODING_ABSENT) << n;
    VrsRow rows[ORIGIN_WORDS];
    vrs_store_origin(rows->u, origin);
    fill_planes(pass, &ranges->origins, (const uint32_t *)rows, VRS_LANES);
    return true;
}

static void copy_planes(const VrsPlanes *from, const VrsPlanes *to) {
    if (to->rows)
        memcpy(to->rows, from->rows, row_count(to) * sizeof(VrsRow));
}

/* A clear value is converted to the format as any other is, so it becomes either neighbour. */
static void cleared_texel(const VrsPassBounds *pass, const VrsTileBounds *name, const VkClearValue *value, bool high,
                          uint32_t words[VRS_TEXEL_WORDS]) {
    const VrsField *fields = name->format->layout.fields;
    VkClearColorValue end = value->color;
    if (name->aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        end.uint32[0] = value->depthStencil.stencil & UINT8_MAX;
    if (name->aspect == VK_IMAGE_ASPECT_DEPTH_BIT && fields->coding == VRS_CODING_UNORM) {
        const double code = fmin(fmax(value->depthStencil.depth, 0), 1) * ((1 << fields->bits) - 1);
        words[0] = (uint32_t)(high ? ceil(code) : code);
        return;
    }
    for (int n = 0; n < 4 && !vrs_format_is_integer(name->format); n++) {
        if (fields[n].coding == VRS_CODING_ABSENT)
            continue;
        VrsRangeRow range = {{.f = {end.float32[n]}}, {.f = {end.float32[n]}}};
        pass->kernels->convert(fields[n], &range);
        end.float32[n] = high ? range.high.f[0] : range.low.f[0];
    }
    vrs_format_encode_one(name->format, &end, words);
}

bool vrs_load_ranges(VrsBoundsThread *thread) {
    const VrsPassBounds *pass = thread->pass;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        VrsKeptAttachment *kept = pass->attachments[index];
        thread->ranges[index] = NULL;
        if (!kept)
            continue;
        const VrsAttachment *from = pass->subpass->attachments[index];
        const VrsTileRanges *earlier = vrs_find_ranges(thread, kept);
        const bool is_new = !earlier, had_ends = earlier && earlier->low.rows;
        const bool has_ends = index < VRS_DEPTH_INDEX || kept->is_stored || pass->resolves[index];
        VrsTileRanges *ranges = thread->ranges[index] = make_ranges(thread, kept, has_ends);
        if (!ranges)
            return false;
        if (is_new && kept->starts_undefined) {
            if (!leave_undefined(pass, &kept->name, ranges))
                return false;
        } else if (!had_ends && from->clear && !pass->subpass->begun) {
            for (int high = 0; high < 2 && has_ends; high++) {
                uint32_t words[VRS_TEXEL_WORDS] = {0};
                cleared_texel(pass, &kept->name, &from->clear_value, high, words);
                fill_planes(pass, high ? &ranges->high : &ranges->low, words, 1);
            }
        } else if (!had_ends) {
            copy_planes(&thread->tile->planes[index], &ranges->low);
            copy_planes(&thread->tile->planes[index], &ranges->high);
        }
    }
    return true;
}

static void copy_lanes(const VrsPlanes *from, const VrsPlanes *to, uint32_t cell, uint32_t sample, VrsLaneMask lanes) {
    for (uint32_t word = 0; to->rows && word < to->words; word++) {
        const VrsRow *source = vrs_cell_rows(from, cell, sample) + word;
        VrsRow *target = vrs_cell_rows(to, cell, sample) + word;
        if (!~lanes)
            *target = *source;
        VRS_EACH_BIT(lane, ~lanes ? lanes : 0) {
            target->u[lane] = source->u[lane];
        }
    }
}

void vrs_clear_ranges(const VrsBoundsThread *thread, uint32_t attachments, const VkClearValue *value, VkRect2D rect) {
    const VrsOutputKernels *kernels = thread->pass->subpass->output;
    VRS_EACH_BIT(index, attachments) {
        const VrsTileRanges *ranges = thread->ranges[index];
        if (!ranges)
            continue;
        uint32_t ends[2][VRS_TEXEL_WORDS] = {0};
        for (int high = 0; high < 2; high++)
            cleared_texel(thread->pass, &thread->pass->attachments[index]->name, value, high, ends[high]);
        const uint32_t samples = ranges->low.samples, words = ranges->low.words;
        for (uint32_t cell = 0; cell < VRS_TILE_CELLS; cell++) {
            const VrsLaneMask pixels = vrs_pixels_within(thread->tile, cell, rect);
            for (uint32_t word = 0; pixels && word < words; word++) {
                kernels->fill(vrs_cell_rows(&ranges->low, cell, 0) + word, samples, words, pixels, ends[0][word]);
                kernels->fill(vrs_cell_rows(&ranges->high, cell, 0) + word, samples, words, pixels, ends[1][word]);
            }
            if (ranges->origins.rows)
                kernels->fill(vrs_cell_rows(&ranges->origins, cell, 0), samples * ORIGIN_WORDS, 1, pixels, 0);
            for (uint32_t sample = 0; ranges->doubts && sample < samples; sample++)
                ranges->doubts[cell].samples[sample] &= ~pixels;
        }
    }
}

void vrs_settle_stencil(const VrsBoundsThread *thread) {
    const VrsTileRanges *ranges = thread->ranges[VRS_STENCIL_INDEX];
    if (!ranges || !ranges->low.rows)
        return;
    copy_planes(&thread->tile->planes[VRS_STENCIL_INDEX], &ranges->low);
    copy_planes(&thread->tile->planes[VRS_STENCIL_INDEX], &ranges->high);
    for (uint32_t cell = 0; ranges->doubts && cell < VRS_TILE_CELLS; cell++)
        for (uint32_t sample = 0; sample < ranges->low.samples; sample++) {
            copy_lanes(&ranges->tested[0], &ranges->low, cell, sample, ranges->doubts[cell].samples[sample]);
            copy_lanes(&ranges->tested[1], &ranges->high, cell, sample, ranges->doubts[cell].samples[sample]);
        }
}

static void *lay_out(const VrsTile *tile, const VrsPlanes *planes, uint32_t texel_bytes, uint8_t *texels) {
    const VkRect2D area = tile->area;
    for (uint32_t sample = 0; sample < planes->samples; sample++) {
        const VrsTileWindow window = {
            (uint32_t)(area.offset.x - tile->x),
            (uint32_t)(area.offset.y - tile->y),
            area.extent.width,
            area.extent.height,
            texels + vrs_bounds_index((uint32_t)area.offset.x, (uint32_t)area.offset.y, sample) * texel_bytes,
            (size_t)VRS_TILE_SIZE * texel_bytes,
            texel_bytes};
        tile->subpass->output->store_tile(planes, sample, &window);
    }
    return texels;
}

/* For a tile in which nothing was drawn. */
static VrsTileRanges *read_ranges(const VrsBoundsThread *thread, VrsKeptAttachment *kept) {
    VrsTileRanges *ranges = vrs_make_ranges(thread, kept);
    if (ranges && kept->starts_undefined)
        return leave_undefined(thread->pass, &kept->name, ranges) ? ranges : NULL;
    if (!ranges)
        return NULL;
    for (uint32_t sample = 0; sample < kept->surface.samples; sample++) {
        const VrsTileWindow window = vrs_window_on(thread->tile, &kept->surface, sample);
        thread->pass->subpass->output->load_tile(&ranges->low, sample, &window);
    }
    copy_planes(&ranges->low, &ranges->high);
    return ranges;
}

static void leave_ends(const VrsBoundsThread *thread, const VrsKeptAttachment *kept, const VrsTileRanges *ranges) {
    for (uint32_t sample = 0; sample < kept->surface.samples; sample++) {
        for (uint32_t cell = 0; cell < VRS_TILE_CELLS; cell++)
            copy_lanes(&ranges->high, &ranges->low, cell, sample, thread->pass->request.high_ends);
        const VrsTileWindow window = vrs_window_on(thread->tile, &kept->surface, sample);
        thread->pass->subpass->output->store_tile(&ranges->low, sample, &window);
    }
}

static void give(VrsBoundsThread *thread, VrsKeptAttachment *kept) {
    const size_t room = (size_t)TILE_SAMPLES * VRS_MAX_TEXEL_BYTES;
    const VrsTile *tile = thread->tile;
    const VrsTileRanges *ranges = vrs_find_ranges(thread, kept);
    if ((!ranges || !ranges->low.rows) && !(ranges = read_ranges(thread, kept)))
        return;
    if (!thread->texels && !(thread->texels = malloc(3 * room))) {
        vrs_lacks_memory(thread->pass);
        return;
    }
    VrsTileBounds bounds = kept->name;
    bounds.area = tile->area;
    bounds.layer = tile->layer;
    bounds.cells = tile->wanted;
    bounds.low = lay_out(tile, &ranges->low, bounds.format->bytes, thread->texels);
    bounds.high = lay_out(tile, &ranges->high, bounds.format->bytes, thread->texels + room);
    if (ranges->origins.rows)
        bounds.origins = lay_out(tile, &ranges->origins, sizeof *bounds.origins, thread->texels + 2 * room);
    if (thread->pass->request.take)
        thread->pass->request.take(thread->pass->request.user, &bounds);
    if (thread->pass->request.leaves_ends && bounds.aspect == VK_IMAGE_ASPECT_COLOR_BIT)
        leave_ends(thread, kept, ranges);
}

void vrs_give_ranges(VrsBoundsThread *thread) {
    const VrsPassBounds *pass = thread->pass;
    const size_t index = tile_index(thread->tile);
    for (VrsKeptAttachment *kept = pass->kept; kept; kept = kept->next) {
        const uint32_t layer = thread->tile->layer;
        if (!(pass->has_views ? kept->layers >> layer & 1 : layer < kept->layers) || kept->given[index])
            continue;
        if (kept->is_stored && !vrs_has_failed(pass->subpass))
            give(thread, kept);
        kept->given[index] = true;
        free_ranges(kept->tiles[index]);
        kept->tiles[index] = NULL;
    }
}
