/* A tile's attachments coming in and going out: loads, clears, resolves and stores. */
#include "image/transfer.h"
#include "raster/tile/tile.h"

/* An attachment this large is mostly an atlas of shadows, of which little is drawn to. What stays cleared is not
 * written again, and pages that stay zero are never given memory. */
enum { ATLAS_BYTES = 30 << 20 };

static VrsTileWindow window_on_area(const VrsTile *tile, VkRect2D area, const VrsSurface *surface, uint32_t sample) {
    return (VrsTileWindow){
        (uint32_t)(area.offset.x - tile->x),
        (uint32_t)(area.offset.y - tile->y),
        area.extent.width,
        area.extent.height,
        vrs_surface_texel(surface, (uint32_t)area.offset.x, (uint32_t)area.offset.y, tile->layer, sample),
        surface->row_pitch,
        surface->texel_bytes};
}

VrsTileWindow vrs_window_on(const VrsTile *tile, const VrsSurface *surface, uint32_t sample) {
    return window_on_area(tile, tile->area, surface, sample);
}

static void pack_clear_value(const VrsSubpass *subpass, uint32_t index, const VkClearValue *value, uint32_t words[4]) {
    VkClearColorValue color = value->color;
    if (index == VRS_DEPTH_INDEX)
        color.float32[0] += 0.0f; /* the tests compare bits, so -0 must become 0 */
    if (index == VRS_STENCIL_INDEX)
        color.uint32[0] = value->depthStencil.stencil & UINT8_MAX;
    vrs_format_encode_one(vrs_format(subpass->attachments[index]->surface.format), &color, words);
}

VrsLaneMask vrs_pixels_within(const VrsTile *tile, uint32_t cell, VkRect2D rect) {
    const VkRect2D whole = {{tile->x + (int32_t)vrs_cell_x(cell), tile->y + (int32_t)vrs_cell_y(cell)},
                            {VRS_CELL_SIZE, VRS_CELL_SIZE}};
    const VkRect2D part = vrs_intersect_rects(whole, rect);
    if (part.extent.width * part.extent.height == VRS_LANES)
        return ~(VrsLaneMask)0;
    VrsLaneMask pixels = 0;
    for (uint32_t y = 0; y < part.extent.height; y++)
        for (uint32_t x = 0; x < part.extent.width; x++)
            pixels |= 1ull << vrs_lane_at(part.offset.x + x, part.offset.y + y);
    return pixels;
}

/* `rect` is NULL for the whole tile. */
static void clear(VrsTile *tile, uint32_t index, const VkClearValue *value, const VkRect2D *rect) {
    const VrsPlanes *planes = &tile->planes[index];
    uint32_t words[4] = {0};
    pack_clear_value(tile->subpass, index, value, words);
    const uint32_t cells_at_once = rect ? 1 : VRS_TILE_CELLS;
    for (uint32_t cell = 0; cell < VRS_TILE_CELLS; cell += cells_at_once) {
        const VrsLaneMask pixels = rect ? vrs_pixels_within(tile, cell, *rect) : ~(VrsLaneMask)0;
        for (uint32_t word = 0; pixels && word < planes->words; word++)
            tile->subpass->output->fill(vrs_cell_rows(planes, cell, 0) + word, cells_at_once * planes->samples,
                                        planes->words, pixels, words[word]);
    }
    tile->changed |= 1u << index;
}

uint32_t vrs_clear_attachments(VrsTile *tile, const VkClearAttachment *what, VkRect2D rect) {
    uint32_t wanted = (what->aspectMask & VK_IMAGE_ASPECT_DEPTH_BIT ? 1u << VRS_DEPTH_INDEX : 0) |
                      (what->aspectMask & VK_IMAGE_ASPECT_STENCIL_BIT ? 1u << VRS_STENCIL_INDEX : 0);
    if (what->aspectMask & VK_IMAGE_ASPECT_COLOR_BIT && what->colorAttachment < VRS_MAX_COLOR_ATTACHMENTS)
        wanted |= 1u << what->colorAttachment;
    vrs_need_attachments(tile, wanted);
    VRS_EACH_BIT(index, wanted) {
        if (tile->planes[index].rows)
            clear(tile, (uint32_t)index, &what->clearValue, &rect);
    }
    return wanted;
}

static void load(VrsTile *tile, uint32_t index) {
    const VrsSurface *surface = &tile->subpass->attachments[index]->surface;
    const VrsPlanes *planes = &tile->planes[index];
    for (uint32_t sample = 0; sample < planes->samples; sample++) {
        const VrsTileWindow window = vrs_window_on(tile, surface, sample);
        tile->subpass->output->load_tile(planes, sample, &window);
    }
    if (surface->format != VK_FORMAT_X8_D24_UNORM_PACK32)
        return;
    for (uint32_t row = 0; row < VRS_TILE_CELLS * planes->samples; row++)
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            planes->rows[row].u[lane] &= 0xffffff; /* a copy may have left anything in the unused byte */
}

/* The pixel at the centre of a lane's fragment, or the nearest one in the render area. */
static uint32_t center_lane(const VrsTile *tile, uint32_t cell, uint32_t lane) {
    VRS_ASSERT(vrs_is_size(tile->rates.values[cell]));
    const uint32_t size = tile->rates.values[cell], width = vrs_size_width(size), height = vrs_size_height(size);
    const int32_t x = tile->x + (int32_t)(vrs_cell_x(cell) + (vrs_lane_x(lane) & -width) + width / 2);
    const int32_t y = tile->y + (int32_t)(vrs_cell_y(cell) + (vrs_lane_y(lane) & -height) + height / 2);
    const VkRect2D area = tile->area;
    return vrs_lane_at((uint32_t)VRS_CLAMP(x, area.offset.x, area.offset.x + (int32_t)area.extent.width - 1),
                       (uint32_t)VRS_CLAMP(y, area.offset.y, area.offset.y + (int32_t)area.extent.height - 1));
}

/* VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT: what is loaded keeps one value for each fragment of the density map. */
static void resample(VrsTile *tile, uint32_t index) {
    const VrsPlanes *planes = &tile->planes[index];
    for (uint32_t cell = 0; cell < VRS_TILE_CELLS; cell++) {
        VrsRow *rows = vrs_cell_rows(planes, cell, 0);
        VRS_EACH_BIT(lane, tile->rates.values[cell] ? vrs_pixels_within(tile, cell, tile->area) : 0) {
            const uint32_t center = center_lane(tile, cell, (uint32_t)lane);
            for (VrsRow *row = rows; row < rows + planes->samples * planes->words; row++)
                row->u[lane] = row->u[center];
        }
    }
    tile->changed |= 1u << index;
}

void vrs_load_attachments(VrsTile *tile, uint32_t attachments) {
    VRS_EACH_BIT(index, attachments) {
        load(tile, (uint32_t)index);
    }
    tile->missing &= ~attachments;
}

void vrs_begin_attachments(VrsTile *tile) {
    const VrsSubpass *subpass = tile->subpass;
    tile->missing = 0;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = subpass->attachments[index];
        if (attachment && attachment->clear && !subpass->begun)
            clear(tile, index, &attachment->clear_value, NULL);
        else if (attachment)
            tile->missing |= 1u << index;
    }
    const uint32_t resampled = subpass->begun ? 0 : subpass->resampled;
    vrs_need_attachments(tile, subpass->observers || subpass->hooks ? UINT32_MAX : resampled);
    VRS_EACH_BIT(index, resampled) {
        resample(tile, (uint32_t)index);
    }
}

/* The part of the render area in the box around the cells that were drawn in. */
static VkRect2D drawn_area(const VrsTile *tile) {
    if (!tile->drawn_cells)
        return (VkRect2D){0};
    VrsCellSet columns = tile->drawn_cells;
    for (uint32_t rows = VRS_CELLS_ACROSS / 2; rows; rows /= 2)
        columns |= columns >> rows * VRS_CELLS_ACROSS;
    const uint32_t left = vrs_cell_x((uint32_t)__builtin_ctzll(columns)),
                   right = vrs_cell_x(vrs_log2((uint8_t)columns));
    const uint32_t top = vrs_cell_y((uint32_t)__builtin_ctzll(tile->drawn_cells));
    const uint32_t bottom = vrs_cell_y(VRS_TILE_CELLS - 1 - (uint32_t)__builtin_clzll(tile->drawn_cells));
    return vrs_intersect_rects(tile->area, (VkRect2D){{tile->x + (int32_t)left, tile->y + (int32_t)top},
                                                      {right - left + VRS_CELL_SIZE, bottom - top + VRS_CELL_SIZE}});
}

static void store(const VrsTile *tile, uint32_t index) {
    const VrsSurface *surface = &tile->subpass->attachments[index]->surface;
    if (!((tile->changed | (tile->drawn & ~tile->missing)) >> index & 1))
        return;
    /* Loading has cleared the unused byte of a 24-bit depth, which a copy shows. */
    const bool whole = tile->changed >> index & 1 || surface->format == VK_FORMAT_X8_D24_UNORM_PACK32;
    const VkRect2D area = whole ? tile->area : drawn_area(tile);
    for (uint32_t sample = 0; area.extent.width && sample < tile->planes[index].samples; sample++) {
        const VrsTileWindow window = window_on_area(tile, area, surface, sample);
        tile->subpass->output->store_tile(&tile->planes[index], sample, &window);
    }
}

static bool resolves_in_tile(const VrsAttachment *attachment) {
    return attachment->resolve_mode == VK_RESOLVE_MODE_SAMPLE_ZERO_BIT ||
           (attachment->resolve_mode == VK_RESOLVE_MODE_AVERAGE_BIT &&
            vrs_is_four_bytes(vrs_format(attachment->surface.format)));
}

/* The mean replaces sample 0, so the samples are stored first. */
static void resolve_in_tile(VrsTile *tile, uint32_t index) {
    const VrsAttachment *attachment = tile->subpass->attachments[index];
    const VrsPlanes *planes = &tile->planes[index];
    vrs_need_attachments(tile, 1u << index);
    const VrsOutputKernels *kernels = tile->subpass->output;
    for (uint32_t cell = 0; attachment->resolve_mode == VK_RESOLVE_MODE_AVERAGE_BIT && cell < VRS_TILE_CELLS; cell++)
        kernels->average_bytes(vrs_cell_rows(planes, cell, 0), planes->samples, vrs_cell_rows(planes, cell, 0));
    const VrsTileWindow window = vrs_window_on(tile, &attachment->resolve, 0);
    kernels->store_tile(planes, 0, &window);
}

void vrs_store_attachments(VrsTile *tile, bool last) {
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = tile->subpass->attachments[index];
        if (!attachment)
            continue;
        const bool resolves = last && attachment->resolve.data;
        const bool from_memory = resolves && !resolves_in_tile(attachment);
        if (!last || !attachment->discard || from_memory)
            store(tile, index);
        if (from_memory)
            vrs_resolve_surface(tile->subpass->isa, &attachment->surface, &attachment->resolve,
                                &(VkClearRect){tile->area, tile->layer, 1}, attachment->resolve_mode);
        else if (resolves)
            resolve_in_tile(tile, index);
    }
}

bool vrs_empty_tiles_need_no_planes(const VrsSubpass *subpass, bool last) {
    bool plain = !subpass->observers && !subpass->hooks && !subpass->resampled;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = subpass->attachments[index];
        plain &= !attachment ||
                 (!(last && attachment->resolve.data) && vrs_is_power_of_two(attachment->surface.texel_bytes));
    }
    return plain;
}

void vrs_clear_in_memory(const VrsSubpass *subpass, uint32_t first, uint32_t count, uint32_t layer, bool last) {
    const VkOffset2D corner = {(int32_t)(first % subpass->tiles_across * VRS_TILE_SIZE),
                               (int32_t)(first / subpass->tiles_across * VRS_TILE_SIZE)};
    const VkRect2D area =
        vrs_intersect_rects(subpass->info.area, (VkRect2D){corner, {count * VRS_TILE_SIZE, VRS_TILE_SIZE}});
    for (uint32_t index = 0; !subpass->begun && area.extent.width && index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = subpass->attachments[index];
        if (!attachment || !attachment->clear || (last && attachment->discard))
            continue;
        const VrsSurface *surface = &attachment->surface;
        uint32_t words[4] = {0};
        pack_clear_value(subpass, index, &attachment->clear_value, words);
        for (uint32_t sample = 0; sample < surface->samples; sample++) {
            uint8_t *data = vrs_surface_texel(surface, (uint32_t)area.offset.x, (uint32_t)area.offset.y, layer, sample);
            subpass->output->fill_window(&(VrsTileWindow){0, 0, area.extent.width, area.extent.height, data,
                                                          surface->row_pitch, surface->texel_bytes},
                                         words, surface->sample_pitch >= ATLAS_BYTES);
        }
    }
}
