/* A tile's attachments coming in and going out: loads, clears, resolves and stores. */
#include "image/transfer.h"
#include "raster/tile/tile.h"

VrsTileWindow vrs_window_on(const VrsTile *tile, const VrsSurface *surface, uint32_t sample) {
    const VkRect2D area = tile->area;
    return (VrsTileWindow){
        (uint32_t)(area.offset.x - tile->x),
        (uint32_t)(area.offset.y - tile->y),
        area.extent.width,
        area.extent.height,
        vrs_surface_texel(surface, (uint32_t)area.offset.x, (uint32_t)area.offset.y, tile->layer, sample),
        surface->row_pitch,
        surface->texel_bytes};
}

static void pack_clear_value(const VrsTile *tile, uint32_t index, const VkClearValue *value, uint32_t words[4]) {
    VkClearColorValue color = value->color;
    if (index == VRS_DEPTH_INDEX)
        color.float32[0] += 0.0f; /* the tests compare bits, so -0 must become 0 */
    if (index == VRS_STENCIL_INDEX)
        color.uint32[0] = value->depthStencil.stencil & UINT8_MAX;
    vrs_format_encode_one(vrs_format(tile->subpass->attachments[index]->surface.format), &color, words);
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
    pack_clear_value(tile, index, value, words);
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

void vrs_load_attachments(VrsTile *tile) {
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = tile->subpass->attachments[index];
        if (attachment && attachment->clear && !tile->subpass->begun)
            clear(tile, index, &attachment->clear_value, NULL);
        else if (attachment)
            load(tile, index);
        if (tile->subpass->resampled >> index & 1 && !tile->subpass->begun)
            resample(tile, index);
    }
}

static bool resolves_in_tile(const VrsAttachment *attachment) {
    return attachment->resolve_mode == VK_RESOLVE_MODE_SAMPLE_ZERO_BIT ||
           (attachment->resolve_mode == VK_RESOLVE_MODE_AVERAGE_BIT &&
            vrs_is_four_bytes(vrs_format(attachment->surface.format)));
}

/* The mean replaces sample 0, so the samples are stored first. */
static void resolve_in_tile(VrsTile *tile, const VrsAttachment *attachment, const VrsPlanes *planes) {
    const VrsOutputKernels *kernels = tile->subpass->output;
    for (uint32_t cell = 0; attachment->resolve_mode == VK_RESOLVE_MODE_AVERAGE_BIT && cell < VRS_TILE_CELLS; cell++)
        kernels->average_bytes(vrs_cell_rows(planes, cell, 0), planes->samples, vrs_cell_rows(planes, cell, 0));
    const VrsTileWindow window = vrs_window_on(tile, &attachment->resolve, 0);
    kernels->store_tile(planes, 0, &window);
}

void vrs_store_attachments(VrsTile *tile, bool last) {
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = tile->subpass->attachments[index];
        const VrsPlanes *planes = &tile->planes[index];
        if (!attachment)
            continue;
        const bool resolves = last && attachment->resolve.data;
        const bool from_memory = resolves && !resolves_in_tile(attachment);
        const bool stores = tile->changed >> index & 1 && (!last || !attachment->discard || from_memory);
        for (uint32_t sample = 0; stores && sample < planes->samples; sample++) {
            const VrsTileWindow window = vrs_window_on(tile, &attachment->surface, sample);
            tile->subpass->output->store_tile(planes, sample, &window);
        }
        if (from_memory)
            vrs_resolve_surface(tile->subpass->isa, &attachment->surface, &attachment->resolve,
                                &(VkClearRect){tile->area, tile->layer, 1}, attachment->resolve_mode);
        else if (resolves)
            resolve_in_tile(tile, attachment, planes);
    }
}
