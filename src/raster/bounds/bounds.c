#include "raster/bounds/bounds.h"

#include "image/bounds/lookup.h"
#include "raster/bounds/colors.h"
#include "raster/bounds/fragments.h"
#include "raster/bounds/planes.h"
#include "raster/bounds/resolve.h"
#include "raster/bounds/tests.h"
#include "raster/bounds/vertices.h"
#include "raster/choices.h"

#include <stdlib.h>

static VrsBoundsThread *thread_of(VrsObserver *observer, const VrsTile *tile) {
    return &((VrsPassBounds *)observer)->threads[tile->worker->index];
}

static void note_chunk(VrsObserver *observer, const VrsGeometry *geometry, const VrsAssembled *input) {
    vrs_note_chunk(geometry, input);
}

static void begin_tile(VrsObserver *observer, const VrsTile *tile) {
    VrsBoundsThread *thread = thread_of(observer, tile);
    thread->tile = tile;
    vrs_load_ranges(thread);
}

static void clear(VrsObserver *observer, const VrsTile *tile, uint32_t attachments, const VkClearValue *value,
                  VkRect2D rect) {
    if (!vrs_has_failed(tile->subpass))
        vrs_clear_ranges(thread_of(observer, tile), attachments, value, rect);
}

static void end_tile(VrsObserver *observer, const VrsTile *tile, bool last) {
    VrsBoundsThread *thread = thread_of(observer, tile);
    if (vrs_has_failed(tile->subpass))
        return;
    vrs_settle_stencil(thread);
    if (last)
        vrs_resolve_ranges(thread);
    /* Ends that are left in memory wait until the tile has been stored. */
    if (last && !tile->subpass->info.is_continued && !thread->pass->request.leaves_ends)
        vrs_give_ranges(thread);
}

static void follow_batch(VrsObserver *observer, VrsBatchStep step, VrsFragments *batch) {
    VrsBoundsThread *thread = thread_of(observer, batch->tile);
    thread->batch = batch;
    if (step == VRS_BATCH_FILLED) {
        vrs_shade_with_bounds(thread);
    } else if (step == VRS_BATCH_SHADED && !vrs_has_failed(batch->subpass)) {
        vrs_narrow_with_bounds(thread);
        if (vrs_test_with_bounds(thread))
            vrs_write_color_ranges(thread);
    }
    if (step == VRS_BATCH_SHADED)
        batch->write_count = 0; /* the ends stand in for the colours */
}

static VrsPassBounds *create(const VrsBoundsRequest *request, VrsSubpass *subpass, uint32_t thread_count) {
    VrsPassBounds *pass = malloc(sizeof *pass);
    VrsBoundsThread *threads = calloc(thread_count, sizeof *threads);
    if (!pass || !threads) {
        free(pass);
        free(threads);
        return NULL;
    }
    *pass = (VrsPassBounds){
        {.batch = follow_batch, .chunk = note_chunk, .begin_tile = begin_tile, .clear = clear, .end_tile = end_tile},
        *request,
        subpass,
        .kernels = vrs_range_kernels(subpass->isa),
        .has_views = subpass->info.view_mask,
        .thread_count = thread_count,
        .threads = threads};
    for (uint32_t n = 0; n < thread_count; n++)
        threads[n].pass = pass;
    return pass;
}

bool vrs_begin_bounds(VrsPassBounds **bounds, VrsSubpass *subpass, uint32_t thread_count, VrsError *refusal) {
    const VrsChoices *choices = subpass->info.controls.choices;
    if (!choices || !choices->bounds) {
        vrs_bounds_destroy(*bounds);
        *bounds = NULL;
        return true;
    }
    if (!*bounds && !(*bounds = create(choices->bounds, subpass, thread_count)))
        return false;
    VrsPassBounds *pass = *bounds;
    pass->refusal = refusal;
    pass->observer.next = subpass->observers;
    subpass->observers = &pass->observer;
    if (subpass->attachments[VRS_DEPTH_INDEX] && subpass->info.depth.undefined) {
        pass->doubts_depth = true;
        pass->compare = 0;
    }
    pass->doubts_stencil |= subpass->attachments[VRS_STENCIL_INDEX] && subpass->info.stencil.undefined;
    return vrs_keep_attachments(pass);
}

void vrs_tell_shaders(const VrsPassBounds *bounds, const VrsDraw *draw, uint32_t number) {
    if (bounds->request.shaders && draw->sources)
        bounds->request.shaders(bounds->request.user, number, vrs_kept_sources(draw->sources));
}

void vrs_plan_bounds(VrsPassBounds *bounds, VrsPlan *plan) {
    const VrsKeptAttachment *depth = bounds->attachments[VRS_DEPTH_INDEX];
    vrs_plan_tests_with_bounds(bounds, plan);
    plan->only_fills = !(plan->linkage.fragment_traits & VRS_SHADER_WRITES_MEMORY); /* later draws may read that */
    const bool follows_depth = depth && (depth->is_stored || bounds->resolves[VRS_DEPTH_INDEX] || bounds->doubts_depth);
    /* On the visibility path it would hide fragments whose depth stays, or that may show. */
    if (bounds->doubts_depth || (follows_depth && !plan->tests.writes_depth))
        plan->path = VRS_PATH_ORDERED;
    if (plan->shades || !((follows_depth && plan->tests.writes_depth) || vrs_unshaded_targets(bounds->subpass, plan)))
        return;
    plan->shades = true;
    /* And this one, fragments whose colours stay. */
    if (bounds->subpass->info.color_count)
        plan->path = VRS_PATH_ORDERED;
}

/* The tiles that the last round had no reason to draw. */
static void give_the_rest(VrsPassBounds *pass) {
    const VrsSubpass *subpass = pass->subpass;
    uint32_t layers = subpass->layer_count;
    for (const VrsKeptAttachment *kept = pass->kept; kept && pass->has_views; kept = kept->next)
        layers = VRS_MAX(layers, vrs_log2(kept->layers) + 1);
    VrsTile tile = {.subpass = subpass};
    pass->threads->tile = &tile;
    for (uint32_t layer = 0; layer < layers; layer++)
        for (uint32_t index = 0; index < subpass->tiles_across * subpass->tiles_down; index++)
            if (vrs_place_tile(&tile, index, layer))
                vrs_give_ranges(pass->threads);
    pass->threads->tile = NULL;
}

void vrs_end_bounds(VrsPassBounds **bounds) {
    VrsPassBounds *pass = *bounds;
    if (!pass || (pass->subpass->info.is_continued && !vrs_has_failed(pass->subpass)))
        return;
    if (!vrs_has_failed(pass->subpass))
        give_the_rest(pass);
    if (pass->request.leaves_ends) /* a later pass may draw over an image that this one has sampled */
        vrs_lookup_bounds_forget(pass->request.lookups);
    if (pass->subpass->observers == &pass->observer)
        pass->subpass->observers = pass->observer.next;
    vrs_bounds_destroy(pass);
    *bounds = NULL;
}

void vrs_bounds_destroy(VrsPassBounds *bounds) {
    if (!bounds)
        return;
    vrs_free_kept_attachments(bounds);
    for (uint32_t n = 0; n < bounds->thread_count; n++) {
        free(bounds->threads[n].rows);
        free(bounds->threads[n].texels);
    }
    free(bounds->threads);
    free(bounds);
}
