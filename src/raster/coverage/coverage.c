/* Taking a tile's primitives in order, along the visibility path or the ordered one. */
#include "raster/coverage/coverage.h"

#include "raster/coverage/cells.h"
#include "raster/coverage/ordered.h"
#include "raster/coverage/visibility.h"
#include "raster/shading/shading.h"

struct VrsTileDrawer {
    VrsFragments batch;
    VrsTile tile;
    VrsOrdered ordered;
    VrsVisibility visibility;
};

static VrsObserver *find_watcher(const VrsSubpass *subpass) {
    VrsObserver *watcher = NULL;
    for (VrsObserver *observer = subpass->observers; observer; observer = observer->next)
        if (observer->pick_cells) {
            VRS_ASSERT(!watcher);
            watcher = observer;
        }
    return watcher;
}

VrsTileDrawer *vrs_tile_drawer_create(VrsWorker *worker) {
    VrsTileDrawer *drawer = VRS_POOL_NEW(&worker->scratch, VrsTileDrawer, 1);
    if (!drawer || !vrs_tile_init(&drawer->tile, worker))
        return NULL;
    vrs_fragments_init(&drawer->batch, &drawer->tile);
    drawer->ordered.batch = &drawer->batch;
    drawer->ordered.tile = &drawer->tile;
    drawer->ordered.watcher = find_watcher(worker->subpass);
    return vrs_visibility_init(&drawer->visibility, &drawer->batch) ? drawer : NULL;
}

static void finish_fragments(VrsTileDrawer *drawer) {
    vrs_shade_claims(&drawer->visibility);
    vrs_shade_fragments(&drawer->batch);
}

static void draw_section(VrsTileDrawer *drawer, const VrsChunk *chunk, VrsBinReader *reader) {
    const VrsPlan *plan = chunk->job->plan;
    const bool ordered = plan->path == VRS_PATH_ORDERED || drawer->ordered.watched;
    /* Whatever is pending from the other path must land first; and so must another draw's late tests. */
    if (ordered) {
        vrs_shade_claims(&drawer->visibility);
        vrs_forget_depths(&drawer->visibility);
    }
    if (drawer->batch.job != chunk->job)
        vrs_shade_fragments(&drawer->batch);
    drawer->tile.drawn |= plan->written;
    vrs_need_attachments(&drawer->tile, (uint32_t)(plan->tests.depth || plan->tests.bounds) << VRS_DEPTH_INDEX |
                                            (uint32_t)plan->tests.stencil << VRS_STENCIL_INDEX);
    if (ordered)
        vrs_draw_in_order(&drawer->ordered, chunk, reader);
    else
        vrs_claim_samples(&drawer->visibility, chunk, reader);
}

static void clear_section(VrsTileDrawer *drawer, const VrsJob *job, VrsBinReader *reader) {
    VrsTile *tile = &drawer->tile;
    const VkClearRect *where = &job->clear.where;
    const bool in_layers = tile->subpass->info.view_mask || tile->layer - where->baseArrayLayer < where->layerCount;
    for (const VrsPrimitive *primitive; (primitive = vrs_next_primitive(reader));)
        if (in_layers && vrs_overlaps_tile(tile, primitive)) {
            finish_fragments(drawer);
            vrs_forget_depths(&drawer->visibility);
            const uint32_t cleared = vrs_clear_attachments(tile, &job->clear.what, where->rect);
            VRS_TELL_OBSERVERS(tile->subpass->observers, clear, tile, cleared, &job->clear.what.clearValue,
                               where->rect);
        }
}

/* With many small draws, each section would start by waiting for memory three times in a row. */
static void prefetch_draws(const VrsBinReader *reader, const VrsChunk *chunks) {
    uint32_t numbers[VRS_PEEKED_ENTRIES];
    for (uint32_t n = 0, count = vrs_peek_at_chunks(*reader, numbers); n < count; n++) {
        const VrsChunk *chunk = &chunks[numbers[n]];
        __builtin_prefetch(chunk->vertices);
        if (chunk->job->plan)
            __builtin_prefetch(chunk->job->uniforms[VRS_STAGE_FRAGMENT]);
    }
}

void vrs_draw_tile(VrsTileDrawer *drawer, uint32_t index, uint32_t layer, VrsBinReader *readers, uint32_t reader_count,
                   const VrsChunk *chunks, bool last) {
    VrsTile *tile = &drawer->tile;
    const VrsSubpass *subpass = tile->subpass;
    VRS_ASSERT(!drawer->batch.quad_count && !drawer->visibility.claim_count);
    for (uint32_t n = 0; n < reader_count; n++)
        prefetch_draws(&readers[n], chunks);
    uint32_t chunk = 0;
    VrsBinReader *reader = vrs_next_section(readers, reader_count, &chunk);
    if ((!reader && !vrs_tiles_have_own_work(subpass, last)) || !vrs_place_tile(tile, index, layer))
        return;
    const VrsObserver *watcher = drawer->ordered.watcher;
    drawer->ordered.watched = watcher ? watcher->pick_cells(watcher, tile) : 0;
    vrs_forget_depths(&drawer->visibility);
    if (reader || subpass->resampled)
        vrs_find_tile_rates(&tile->rates, &subpass->info, &subpass->density, tile->area, layer);
    vrs_begin_attachments(tile);
    VRS_TELL_OBSERVERS(subpass->observers, begin_tile, tile);
    while (reader) {
        if (chunks[chunk].job->plan)
            draw_section(drawer, &chunks[chunk], reader);
        else
            clear_section(drawer, chunks[chunk].job, reader);
        reader = vrs_has_failed(subpass) ? NULL : vrs_next_section(readers, reader_count, &chunk);
    }
    finish_fragments(drawer);
    VRS_TELL_OBSERVERS(subpass->observers, end_tile, tile, last);
    vrs_store_attachments(tile, last);
}
