#include "raster/coverage/visibility.h"

#include "raster/coverage/cells.h"
#include "raster/shading/shading.h"

#include <string.h>

static void forget_owners(VrsVisibility *path) {
    memset(path->owners.rows, 0, sizeof(VrsRow) * VRS_TILE_CELLS * path->owners.samples);
    path->first_claim = 1;
}

bool vrs_visibility_init(VrsVisibility *path, VrsFragments *batch) {
    memset(path, 0, offsetof(VrsVisibility, claims));
    path->batch = batch;
    path->tile = batch->tile;
    if (!vrs_allocate_planes(path->tile, &path->owners, 1))
        return false;
    forget_owners(path);
    return true;
}

/* Claims `first` to `end` are of one draw. Shades the cells where so many of them meet that their quads would take more
 * lanes than the pixels do, and returns those. */
static VrsCellSet shade_mixed_cells(VrsVisibility *path, uint32_t first, uint32_t end) {
    enum { LEAST_CLAIMS = 32, LEAST_CHANGES = 32 };
    if (end - first < LEAST_CLAIMS || !path->claim_chunks[first]->job->plan->shades_by_pixel)
        return 0;
    VrsCellSet claimed = 0, shaded = 0;
    for (uint32_t n = first; n < end; n++)
        claimed |= path->claims[n].cells;
    VRS_EACH_BIT(cell, claimed) {
        const VrsLaneMask pixels =
            path->tile->subpass->cover->find_mixed(&path->owners.rows[cell], (int32_t)(path->first_claim + first),
                                                   (int32_t)(path->first_claim + end - 1), LEAST_CHANGES);
        if (pixels)
            vrs_shade_by_pixel(
                path->batch, (uint32_t)cell, pixels,
                (VrsPixelOwners){path->owners.rows[cell].u, path->first_claim, path->claims, path->claim_chunks});
        shaded |= (VrsCellSet)(pixels != 0) << cell;
    }
    return shaded;
}

static void shade_owned(VrsVisibility *path, uint32_t first, uint32_t end, VrsCellSet cells) {
    enum { PREFETCH_AHEAD = 8 };
    const VrsCoverKernels *kernels = path->tile->subpass->cover;
    VrsCellMasks owned;
    for (uint32_t n = first; n < end; n++) {
        const VrsClaim *claim = &path->claims[n];
        if (!(claim->cells & cells))
            continue;
        if (n + PREFETCH_AHEAD < end)
            __builtin_prefetch(claim[PREFETCH_AHEAD].primitive);
        VrsCellFragments fragments = {path->claim_chunks[n], claim->primitive, .alive = &owned};
        VRS_EACH_BIT(cell, claim->cells & cells) {
            fragments.cell = (uint32_t)cell;
            fragments.pixels =
                kernels->find_owned(&path->owners, fragments.cell, (int32_t)(path->first_claim + n), &owned);
            if (fragments.pixels)
                vrs_add_fragments(path->batch, &fragments);
        }
    }
}

/* Claims are in draw order, so a draw's fragments share batches. */
void vrs_shade_claims(VrsVisibility *path) {
    for (uint32_t first = 0, end = 0; first < path->claim_count; first = end) {
        while (end < path->claim_count && path->claim_chunks[end]->job == path->claim_chunks[first]->job)
            end++;
        shade_owned(path, first, end, ~shade_mixed_cells(path, first, end));
    }
    path->first_claim += path->claim_count;
    path->claim_count = 0;
    if (path->first_claim > INT32_MAX - VRS_MAX_CLAIMS)
        forget_owners(path);
}

/* Appends up to `most` primitives to the claims, and returns how many. */
static uint32_t read_claims(VrsVisibility *path, const VrsChunk *chunk, VrsBinReader *shared, uint32_t most) {
    const bool may_miss = shared->is_overflow || path->tile->subpass->layer_count > 1;
    const uint32_t first = path->claim_count;
    VRS_ASSERT(first + most <= VRS_MAX_CLAIMS);
    VrsBinReader reader = *shared;
    uint32_t count = 0;
    for (const VrsPrimitive *primitive; count < most && (primitive = vrs_next_primitive(&reader));) {
        __builtin_prefetch(primitive);
        path->claims[first + count] = (VrsClaim){primitive};
        path->claim_chunks[first + count] = chunk;
        count += !may_miss || vrs_is_drawn_in(path->tile, primitive);
    }
    *shared = reader;
    return count;
}

void vrs_claim_samples(VrsVisibility *path, const VrsChunk *chunk, VrsBinReader *reader) {
    enum { AT_ONCE = 64 };
    const VrsPlan *plan = chunk->job->plan;
    VRS_ASSERT(!plan->tests.stencil && !plan->tests.bounds && !plan->tests_late && !plan->dilation);
    VrsCoverJob job = vrs_cover_job(path->tile, plan, &plan->tests);
    job.farthest = &path->farthest;
    if (plan->shades)
        job.owners = path->owners;
    /* Where a rate is "none", each primitive has cells of its own. */
    for (uint32_t count; !vrs_has_failed(path->tile->subpass) &&
                         (count = read_claims(path, chunk, reader, plan->skips_cells ? 1 : AT_ONCE));) {
        VrsClaim *claims = path->claims + path->claim_count;
        VRS_EACH_BIT(area, vrs_sample_areas(path->tile, plan)) {
            job.positions = plan->pattern->samples[area];
            path->tile->drawn_cells |= path->tile->subpass->cover->claim(
                &job, claims, count, vrs_cells_of_area(path->tile, plan, claims->primitive, area),
                (int32_t)(path->first_claim + path->claim_count));
        }
        path->claim_count += plan->shades ? count : 0;
        if (path->claim_count > VRS_MAX_CLAIMS - AT_ONCE)
            vrs_shade_claims(path);
    }
}
