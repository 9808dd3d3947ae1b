#include "raster/tile/tile.h"

bool vrs_allocate_planes(const VrsTile *tile, VrsPlanes *planes, uint32_t words) {
    const uint32_t samples = tile->subpass->samples;
    *planes =
        (VrsPlanes){VRS_POOL_NEW(&tile->worker->scratch, VrsRow, VRS_TILE_CELLS * samples * words), samples, words};
    return planes->rows;
}

bool vrs_tile_init(VrsTile *tile, VrsWorker *worker) {
    *tile = (VrsTile){worker, worker->subpass};
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = tile->subpass->attachments[index];
        if (attachment && !vrs_allocate_planes(tile, &tile->planes[index],
                                               (uint32_t)vrs_divide_up(attachment->surface.texel_bytes, 4)))
            return false;
    }
    return true;
}

bool vrs_place_tile(VrsTile *tile, uint32_t index, uint32_t layer) {
    const VkRect2D area = tile->subpass->info.area;
    tile->x = (int32_t)(index % tile->subpass->tiles_across * VRS_TILE_SIZE);
    tile->y = (int32_t)(index / tile->subpass->tiles_across * VRS_TILE_SIZE);
    tile->layer = layer;
    tile->changed = tile->drawn = 0;
    tile->drawn_cells = 0;
    tile->area = vrs_intersect_rects(area, (VkRect2D){{tile->x, tile->y}, {VRS_TILE_SIZE, VRS_TILE_SIZE}});
    const VrsHooks *hooks = tile->subpass->hooks;
    tile->wanted = !tile->area.extent.width ? 0 : hooks ? hooks->wanted_cells(tile) : ~(VrsCellSet)0;
    return tile->wanted != 0;
}

bool vrs_tiles_have_own_work(const VrsSubpass *subpass, bool last) {
    bool any = subpass->resampled && !subpass->begun;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = subpass->attachments[index];
        any |= attachment && ((attachment->clear && !subpass->begun) || (attachment->resolve.data && last));
    }
    return any;
}
