#include "raster/coverage/ordered.h"

#include "raster/coverage/cells.h"
#include "raster/shading/shading.h"

static VrsLaneMask any_sample(const VrsCellMasks *masks, uint32_t samples) {
    VrsLaneMask pixels = 0;
    for (uint32_t sample = 0; sample < samples; sample++)
        pixels |= masks->samples[sample];
    return pixels;
}

static void draw_cell(VrsOrdered *path, const VrsCoverJob *job, VrsCellFragments *fragments) {
    const VrsJob *draw = fragments->chunk->job;
    const VrsPlan *plan = draw->plan;
    const uint32_t traits = plan->linkage.fragment_traits;
    VrsCellMasks alive;
    fragments->alive = fragments->covered = &path->covered[fragments->cell];
    if (plan->tests_early) {
        for (uint32_t sample = 0; sample < job->samples; sample++)
            alive.samples[sample] = fragments->covered->samples[sample];
        fragments->alive = &alive;
        fragments->pixels = path->tile->subpass->cover->test_cell(job, fragments->primitive, fragments->cell, &alive);
        if (traits & VRS_SHADER_POST_DEPTH_COVERAGE)
            fragments->covered = &alive;
    } else {
        fragments->pixels = any_sample(fragments->covered, job->samples);
    }
    if (path->batch->watcher)
        path->watcher->after_early_tests(path->watcher, fragments->alive);
    if (plan->counted && (!plan->shades || traits & VRS_SHADER_EARLY_FRAGMENT_TESTS))
        vrs_count_samples(draw, fragments->alive);
    if (fragments->pixels && plan->shades)
        vrs_add_fragments(path->batch, fragments);
    fragments->alive = fragments->covered = NULL;
}

static VrsCellSet whole_cells(const VrsOrdered *path, VrsCellSet touched) {
    VrsCellSet whole = 0;
    VRS_EACH_BIT(cell, touched) {
        whole |= (VrsCellSet) !~path->covered[cell].samples[0] << cell;
    }
    return whole;
}

static void draw_cells(VrsOrdered *path, VrsCoverJob *job, const VrsChunk *chunk, const VrsPrimitive *primitive,
                       VrsCellSet cells) {
    const VrsPlan *plan = chunk->job->plan;
    const VrsCoverKernels *kernels = path->tile->subpass->cover;
    VRS_EACH_BIT(area, vrs_sample_areas(path->tile, plan)) {
        const VrsCellSet touched =
            vrs_cover_area(path->tile, job, plan, primitive, (uint32_t)area,
                           cells & vrs_cells_of_area(path->tile, plan, primitive, area), path->covered);
        path->tile->drawn_cells |= touched;
        VrsCellSet inner = 0;
        if (plan->dilation && vrs_reads(&plan->linkage, VRS_SLOT_FULLY_COVERED)) {
            job->positions = plan->pattern->centers[area];
            inner = kernels->cover(job, primitive, touched, -VRS_SUBPIXELS / 2 * vrs_longer_side((uint32_t)area),
                                   path->inner);
            job->positions = plan->pattern->samples[area];
        }
        /* Whole cells go first: each is then a batch by itself, which is the fastest kind. */
        const VrsCellSet whole = whole_cells(path, touched);
        if (whole & (whole - 1))
            vrs_shade_fragments(path->batch);
        for (int part = 0; part < 2; part++)
            VRS_EACH_BIT(cell, part ? touched & ~whole : whole) {
                VrsCellFragments fragments = {chunk, primitive, (uint32_t)cell,
                                              .inner =
                                                  inner >> cell & 1 ? any_sample(&path->inner[cell], job->samples) : 0};
                if (plan->coarse_coverage)
                    path->tile->subpass->hooks->coverage(path->tile, job, &fragments, path->covered);
                draw_cell(path, job, &fragments);
            }
    }
}

static void draw_watched_cell(VrsOrdered *path, VrsCoverJob *job, const VrsChunk *chunk, const VrsPrimitive *primitive,
                              uint32_t cell) {
    vrs_shade_fragments(path->batch);
    if (!path->watcher->begin_cell(path->watcher, path->tile, chunk, primitive, cell))
        return;
    path->batch->watcher = path->watcher;
    draw_cells(path, job, chunk, primitive, (VrsCellSet)1 << cell);
    vrs_shade_fragments(path->batch);
    path->batch->watcher = NULL;
    path->watcher->end_cell(path->watcher);
}

void vrs_draw_in_order(VrsOrdered *path, const VrsChunk *chunk, VrsBinReader *reader) {
    const VrsPlan *plan = chunk->job->plan;
    VrsCoverJob job = vrs_cover_job(path->tile, plan, &plan->early_tests);
    for (const VrsPrimitive *primitive; (primitive = vrs_next_primitive(reader));) {
        if (!vrs_is_drawn_in(path->tile, primitive) || vrs_has_failed(path->tile->subpass))
            continue;
        draw_cells(path, &job, chunk, primitive, ~path->watched);
        VRS_EACH_BIT(cell, path->watched) {
            draw_watched_cell(path, &job, chunk, primitive, (uint32_t)cell);
        }
    }
}
