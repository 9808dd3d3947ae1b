/* Taking a tile's primitives in order, along the visibility path or the ordered one. */
#include "raster/tile.h"

#include "base/util.h"
#include "raster/choices.h"
#include "raster/trace.h"
#include "raster/variations.h"

#include <string.h>

static bool allocate_planes(VrsPlanes *planes, VrsPool *pool, uint32_t samples, uint32_t words) {
    *planes = (VrsPlanes){VRS_POOL_NEW(pool, VrsRow, VRS_TILE_CELLS * samples * words), samples, words};
    return planes->rows;
}

static void forget_owners(VrsTile *tile) {
    memset(tile->owners.rows, 0, sizeof(VrsRow) * VRS_TILE_CELLS * tile->owners.samples);
    tile->first_claim = 1;
}

VrsTile *vrs_tile_create(VrsWorker *worker) {
    const VrsSubpass *subpass = worker->subpass;
    VrsTile *tile = VRS_POOL_NEW(&worker->scratch, VrsTile, 1);
    if (!tile)
        return NULL;
    memset(tile, 0, offsetof(VrsTile, claims));
    tile->fragments.tile = tile;
    tile->fragments.runs.words = tile->words;
    tile->worker = worker;
    tile->subpass = subpass;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++)
        if (subpass->attachments[index] &&
            !allocate_planes(&tile->planes[index], &worker->scratch, subpass->samples,
                             (uint32_t)vrs_divide_up(subpass->attachments[index]->surface.texel_bytes, 4)))
            return NULL;
    if (!allocate_planes(&tile->owners, &worker->scratch, subpass->samples, 1))
        return NULL;
    forget_owners(tile);
    return tile;
}

/* Claims `first` to `end` are of one draw. Shades the cells where so many of them meet that their quads would take more
 * lanes than the pixels do, and returns those. */
static VrsCellSet shade_crowds(VrsTile *tile, uint32_t first, uint32_t end) {
    enum { LEAST_CLAIMS = 32, LEAST_CHANGES = 32 };
    if (end - first < LEAST_CLAIMS || !tile->claim_chunks[first]->job->plan->crowds)
        return 0;
    VrsCellSet claimed = 0, shaded = 0;
    for (uint32_t n = first; n < end; n++)
        claimed |= tile->claims[n].cells;
    VRS_EACH_BIT(cell, claimed) {
        const VrsLaneMask pixels =
            tile->subpass->cover->find_crowded(&tile->owners.rows[cell], (int32_t)(tile->first_claim + first),
                                               (int32_t)(tile->first_claim + end - 1), LEAST_CHANGES);
        if (pixels)
            vrs_shade_crowd(tile, (uint32_t)cell, pixels);
        shaded |= (VrsCellSet)(pixels != 0) << cell;
    }
    return shaded;
}

static void shade_owned(VrsTile *tile, uint32_t first, uint32_t end, VrsCellSet cells) {
    enum { PREFETCH_AHEAD = 8 };
    const VrsCoverKernels *kernels = tile->subpass->cover;
    VrsCellMasks owned;
    for (uint32_t n = first; n < end; n++) {
        const VrsClaim *claim = &tile->claims[n];
        if (!(claim->cells & cells))
            continue;
        if (n + PREFETCH_AHEAD < end)
            __builtin_prefetch(claim[PREFETCH_AHEAD].primitive);
        VrsCellFragments fragments = {tile->claim_chunks[n], claim->primitive, .alive = &owned};
        VRS_EACH_BIT(cell, claim->cells & cells) {
            fragments.cell = (uint32_t)cell;
            fragments.pixels =
                kernels->find_owned(&tile->owners, fragments.cell, (int32_t)(tile->first_claim + n), &owned);
            if (fragments.pixels)
                vrs_add_fragments(tile, &fragments);
        }
    }
}

/* Shades what each claim still owns. Claims are in draw order, so a draw's fragments share batches. */
static void shade_claims(VrsTile *tile) {
    for (uint32_t first = 0, end = 0; first < tile->claim_count; first = end) {
        while (end < tile->claim_count && tile->claim_chunks[end]->job == tile->claim_chunks[first]->job)
            end++;
        shade_owned(tile, first, end, ~shade_crowds(tile, first, end));
    }
    tile->first_claim += tile->claim_count;
    tile->claim_count = 0;
    if (tile->first_claim > INT32_MAX - VRS_MAX_CLAIMS)
        forget_owners(tile);
}

static void finish_fragments(VrsTile *tile) {
    shade_claims(tile);
    vrs_shade_fragments(tile);
}

/* Those where the primitive's rate is not "none". */
static VrsCellSet invoked_cells(const VrsTile *tile, const VrsPlan *plan, const VrsPrimitive *primitive) {
    VrsCellSet cells = ~(VrsCellSet)0;
    VRS_EACH_BIT(value, plan->skips_cells ? tile->rates.present : 0) {
        if (!plan->rates[primitive->rate][value].invocations)
            cells &= ~tile->rates.cells[value];
    }
    return cells;
}

/* Under a density map the cells of each area have their own sample positions, so each area is covered in turn. */
static uint32_t sample_areas(const VrsTile *tile, const VrsPlan *plan) {
    return plan->density ? tile->rates.present : 1;
}

static VrsCellSet cells_of_area(const VrsTile *tile, const VrsPlan *plan, const VrsPrimitive *primitive,
                                uint64_t area) {
    return plan->density ? tile->rates.cells[area] : invoked_cells(tile, plan, primitive);
}

static bool reaches(const VrsTile *tile, const VrsPrimitive *primitive) {
    return (primitive->right >= tile->x) & (primitive->left < tile->x + VRS_TILE_SIZE) &
           (primitive->bottom >= tile->y) & (primitive->top < tile->y + VRS_TILE_SIZE);
}

static bool is_drawn_in(const VrsTile *tile, const VrsPrimitive *primitive) {
    return primitive->layer == tile->layer && reaches(tile, primitive);
}

/* Appends up to `most` primitives to the claims, and returns how many. */
static uint32_t read_claims(VrsTile *tile, const VrsChunk *chunk, VrsBinReader *shared, uint32_t most) {
    const bool may_miss = shared->is_overflow || tile->subpass->layer_count > 1;
    const uint32_t first = tile->claim_count;
    VrsBinReader reader = *shared;
    uint32_t count = 0;
    for (const VrsPrimitive *primitive; count < most && (primitive = vrs_next_primitive(&reader));) {
        __builtin_prefetch(primitive);
        tile->claims[first + count] = (VrsClaim){primitive};
        tile->claim_chunks[first + count] = chunk;
        count += !may_miss || is_drawn_in(tile, primitive);
    }
    *shared = reader;
    return count;
}

static void claim_samples(VrsTile *tile, VrsCoverJob *job, const VrsChunk *chunk, VrsBinReader *reader) {
    enum { AT_ONCE = 64 };
    const VrsPlan *plan = chunk->job->plan;
    /* Where a rate is "none", each primitive has cells of its own. */
    for (uint32_t count; !vrs_has_failed(tile->subpass) &&
                         (count = read_claims(tile, chunk, reader, plan->skips_cells ? 1 : AT_ONCE));) {
        VrsClaim *claims = tile->claims + tile->claim_count;
        VRS_EACH_BIT(area, sample_areas(tile, plan)) {
            job->positions = plan->pattern->samples[area];
            tile->subpass->cover->claim(job, claims, count, cells_of_area(tile, plan, claims->primitive, area),
                                        (int32_t)(tile->first_claim + tile->claim_count));
        }
        tile->claim_count += plan->shades ? count : 0;
        if (tile->claim_count > VRS_MAX_CLAIMS - AT_ONCE)
            shade_claims(tile);
    }
}

static VrsLaneMask any_sample(const VrsCellMasks *masks, uint32_t samples) {
    VrsLaneMask pixels = 0;
    for (uint32_t sample = 0; sample < samples; sample++)
        pixels |= masks->samples[sample];
    return pixels;
}

static void draw_cell(VrsTile *tile, const VrsCoverJob *job, VrsCellFragments *fragments) {
    const VrsJob *draw = fragments->chunk->job;
    const VrsPlan *plan = draw->plan;
    const uint32_t traits = plan->linkage.fragment_traits;
    VrsCellMasks alive;
    fragments->alive = fragments->covered = &tile->covered[fragments->cell];
    if (plan->tests_early) {
        for (uint32_t sample = 0; sample < job->samples; sample++)
            alive.samples[sample] = fragments->covered->samples[sample];
        fragments->alive = &alive;
        fragments->pixels = tile->subpass->cover->test_cell(job, fragments->primitive, fragments->cell, &alive);
        if (traits & VRS_SHADER_POST_DEPTH_COVERAGE)
            fragments->covered = &alive;
    } else {
        fragments->pixels = any_sample(fragments->covered, job->samples);
    }
    if (tile->trace)
        tile->trace->after_early_tests = *fragments->alive;
    if (plan->counted && (!plan->shades || traits & VRS_SHADER_EARLY_FRAGMENT_TESTS))
        vrs_count_samples(draw, fragments->alive);
    if (fragments->pixels && plan->shades)
        vrs_add_fragments(tile, fragments);
    fragments->alive = fragments->covered = NULL;
}

static int32_t longer_side(uint32_t area) {
    return (int32_t)VRS_MAX(vrs_size_width(area), vrs_size_height(area));
}

VrsCellSet vrs_cover_area(const VrsTile *tile, VrsCoverJob *job, const VrsPlan *plan, const VrsPrimitive *primitive,
                          uint32_t area, VrsCellSet cells, VrsCellMasks *masks) {
    job->positions = plan->dilation ? plan->pattern->centers[area] : plan->pattern->samples[area];
    const VrsCellSet touched =
        tile->subpass->cover->cover(job, primitive, cells, plan->dilation * longer_side(area), masks);
    job->positions = plan->pattern->samples[area];
    return plan->scissors_fragments ? vrs_scissor_fragments(job, plan, primitive, area, touched, masks) : touched;
}

static VrsCellSet whole_cells(const VrsTile *tile, VrsCellSet touched) {
    VrsCellSet whole = 0;
    VRS_EACH_BIT(cell, touched) {
        whole |= (VrsCellSet) !~tile->covered[cell].samples[0] << cell;
    }
    return whole;
}

static void draw_in_order(VrsTile *tile, VrsCoverJob *job, const VrsChunk *chunk, const VrsPrimitive *primitive,
                          VrsCellSet cells) {
    const VrsPlan *plan = chunk->job->plan;
    const VrsCoverKernels *kernels = tile->subpass->cover;
    VRS_EACH_BIT(area, sample_areas(tile, plan)) {
        const VrsCellSet touched = vrs_cover_area(tile, job, plan, primitive, (uint32_t)area,
                                                  cells & cells_of_area(tile, plan, primitive, area), tile->covered);
        VrsCellSet inner = 0;
        if (vrs_reads(&plan->linkage, VRS_SLOT_FULLY_COVERED)) {
            job->positions = plan->pattern->centers[area];
            inner =
                kernels->cover(job, primitive, touched, -VRS_SUBPIXELS / 2 * longer_side((uint32_t)area), tile->inner);
            job->positions = plan->pattern->samples[area];
        }
        /* Whole cells go first: each is then a batch by itself, which is the fastest kind. */
        const VrsCellSet whole = whole_cells(tile, touched);
        if (whole & (whole - 1))
            vrs_shade_fragments(tile);
        for (int part = 0; part < 2; part++)
            VRS_EACH_BIT(cell, part ? touched & ~whole : whole) {
                VrsCellFragments fragments = {chunk, primitive, (uint32_t)cell,
                                              .inner =
                                                  inner >> cell & 1 ? any_sample(&tile->inner[cell], job->samples) : 0};
                if (plan->coarsens)
                    vrs_vary_coverage(tile, job, &fragments);
                draw_cell(tile, job, &fragments);
            }
    }
}

static void draw_watched(VrsTile *tile, VrsCoverJob *job, const VrsChunk *chunk, const VrsPrimitive *primitive) {
    draw_in_order(tile, job, chunk, primitive, ~tile->watched);
    VRS_EACH_BIT(cell, tile->watched) {
        if (!vrs_trace_begin_cell(tile, chunk, primitive, (uint32_t)cell))
            continue;
        draw_in_order(tile, job, chunk, primitive, (VrsCellSet)1 << cell);
        vrs_trace_end_cell(tile);
    }
}

static void draw_section(VrsTile *tile, const VrsChunk *chunk, VrsBinReader *reader) {
    const VrsPlan *plan = chunk->job->plan;
    const bool ordered = plan->path == VRS_PATH_ORDERED || tile->watched;
    /* Whatever is pending from the other path must land first; and so must another draw's late tests. */
    if (ordered) {
        shade_claims(tile);
        tile->horizon.known = 0;
    }
    if (tile->fragments.job != chunk->job)
        vrs_shade_fragments(tile);
    VrsCoverJob job = vrs_cover_job(tile, plan, ordered ? &plan->early_tests : &plan->tests);
    job.horizon = &tile->horizon;
    if (plan->shades)
        job.owners = tile->owners;
    tile->changed |= plan->written;
    if (!ordered)
        claim_samples(tile, &job, chunk, reader);
    for (const VrsPrimitive *primitive; (primitive = vrs_next_primitive(reader));) {
        if (!is_drawn_in(tile, primitive) || vrs_has_failed(tile->subpass))
            continue;
        if (tile->watched)
            draw_watched(tile, &job, chunk, primitive);
        else
            draw_in_order(tile, &job, chunk, primitive, ~(VrsCellSet)0);
    }
}

static void clear_section(VrsTile *tile, const VrsJob *job, VrsBinReader *reader) {
    const VkClearRect *where = &job->clear.where;
    const bool in_layers = tile->subpass->info.view_mask || tile->layer - where->baseArrayLayer < where->layerCount;
    for (const VrsPrimitive *primitive; (primitive = vrs_next_primitive(reader));)
        if (in_layers && reaches(tile, primitive)) {
            finish_fragments(tile);
            vrs_clear_attachments(tile, &job->clear.what, where->rect);
        }
}

static bool place_tile(VrsTile *tile, uint32_t index, uint32_t layer) {
    const VkRect2D area = tile->subpass->info.area;
    tile->x = (int32_t)(index % tile->subpass->tiles_across * VRS_TILE_SIZE);
    tile->y = (int32_t)(index / tile->subpass->tiles_across * VRS_TILE_SIZE);
    tile->layer = layer;
    tile->changed = 0;
    tile->horizon.known = 0;
    tile->watched = vrs_watched_cells(&tile->subpass->watch, tile->x, tile->y);
    tile->area = vrs_intersect_rects(area, (VkRect2D){{tile->x, tile->y}, {VRS_TILE_SIZE, VRS_TILE_SIZE}});
    const VrsChoices *choices = tile->subpass->info.controls.choices;
    return tile->area.extent.width && (!choices || !choices->wants || choices->wants(choices->user, tile->area));
}

static bool has_own_work(const VrsSubpass *subpass, bool last) {
    bool any = subpass->resampled && !subpass->begun;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        const VrsAttachment *attachment = subpass->attachments[index];
        any |= attachment && ((attachment->clear && !subpass->begun) || (attachment->resolve.data && last));
    }
    return any;
}

void vrs_draw_tile(VrsTile *tile, uint32_t index, uint32_t layer, VrsBinReader *readers, uint32_t reader_count,
                   const VrsChunk *chunks, bool last) {
    const VrsSubpass *subpass = tile->subpass;
    uint32_t chunk = 0;
    VrsBinReader *reader = vrs_next_section(readers, reader_count, &chunk);
    if ((!reader && !has_own_work(subpass, last)) || !place_tile(tile, index, layer))
        return;
    if (reader || subpass->resampled)
        vrs_find_tile_rates(&tile->rates, &subpass->info, &subpass->density, tile->area, layer);
    vrs_load_attachments(tile);
    for (; reader; reader = vrs_next_section(readers, reader_count, &chunk)) {
        if (chunks[chunk].job->plan)
            draw_section(tile, &chunks[chunk], reader);
        else
            clear_section(tile, chunks[chunk].job, reader);
    }
    finish_fragments(tile);
    vrs_store_attachments(tile, last);
}
