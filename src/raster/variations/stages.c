#include "raster/variations/stages.h"

#include "raster/choices.h"
#include "raster/shading/batch.h"
#include "rate/rules.h"

enum { ALPHA = 3, HASH_BITS = 24 };

static uint32_t mix(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    return hash ^ hash >> 13;
}

/* From 0 to 1. */
static float fraction_of(uint32_t hash) {
    return (float)(hash >> (32 - HASH_BITS)) / (1 << HASH_BITS);
}

static int32_t resnapped(int32_t subpixels, int8_t noise, uint32_t hash) {
    const bool inside = subpixels > 0 && subpixels < VRS_MAX_FRAMEBUFFER_SIZE * VRS_SUBPIXELS;
    return subpixels + (inside ? noise * ((int32_t)(hash % 3) - 1) : 0);
}

/* Equal vertices stay equal, so that edges stay watertight. */
static void vary_vertices(const VrsSubpass *subpass, const VrsJob *job, const VrsRow *const position[4],
                          const uint32_t *instances, VrsProjectedRows *vertices, uint32_t lanes) {
    const VrsChoices *choices = subpass->info.controls.choices;
    for (uint32_t lane = 0; lane < lanes && choices->snap_noise; lane++) {
        /* By the clip coordinates: vertices that differ in their last bit may snap apart. Both zeros are one. */
        uint32_t hash = mix(choices->seed, choices->snaps_draws_apart ? job->number << 16 : 0);
        if (choices->snaps_draws_apart && instances && instances[lane])
            hash = mix(hash, instances[lane]);
        for (int n = 0; n < 4; n++)
            hash = mix(hash, position[n]->f[lane] == 0 ? 0 : position[n]->u[lane]);
        vertices->x.i[lane] = resnapped(vertices->x.i[lane], choices->snap_noise, hash);
        vertices->y.i[lane] = resnapped(vertices->y.i[lane], choices->snap_noise, hash >> 8);
    }
    VrsRow *depths = &vertices->z;
    const float step = job->plan->tests.depth_scale != 0 ? 1 / job->plan->tests.depth_scale : 0;
    for (uint32_t lane = 0; lane < lanes && choices->depth_noise != 0; lane++) {
        const float z = depths->f[lane], noise = 2 * fraction_of(mix(choices->seed, depths->u[lane])) - 1;
        const float moved = z + noise * choices->depth_noise * (z * 0x1p-22f + step);
        if (z > 0 && z < 1)
            depths->f[lane] = VRS_CLAMP(moved, 0, 1);
    }
}

/* The whole of each fragment that has any of the samples. */
static void cover_whole_fragments(VrsCellMasks *masks, uint32_t samples, uint32_t size) {
    const uint32_t within = vrs_lane_at(vrs_size_width(size) - 1, vrs_size_height(size) - 1);
    VrsLaneMask any = 0, origins = 0, whole = 0;
    for (uint32_t sample = 0; sample < samples; sample++)
        any |= masks->samples[sample];
    VRS_EACH_BIT(lane, any) {
        origins |= 1ull << (lane & ~within);
    }
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        whole |= (origins >> (lane & ~within) & 1) << lane;
    for (uint32_t sample = 0; sample < samples; sample++)
        masks->samples[sample] = whole;
}

static void vary_coverage(const VrsTile *tile, VrsCoverJob *job, const VrsCellFragments *cell, VrsCellMasks *masks) {
    const VrsChoices *choices = tile->subpass->info.controls.choices;
    const VrsPlan *plan = cell->chunk->job->plan;
    const uint32_t size = vrs_rate_in_cell(tile, plan, cell->primitive, cell->cell).size;
    VrsCellMasks *covered = &masks[cell->cell];
    job->positions = plan->pattern->centers[size];
    if (size && choices->coverage == VRS_COVERAGE_AT_CENTER &&
        !tile->subpass->cover->cover(job, cell->primitive, 1ull << cell->cell, 0, masks))
        *covered = (VrsCellMasks){0};
    if (size && choices->coverage != VRS_COVERAGE_PER_SAMPLE)
        cover_whole_fragments(covered, job->samples, size);
    job->positions = plan->pattern->samples[choices->coarse_depth ? size : 0];
}

static void vary_position(VrsFragments *batch, const VrsChoices *choices, uint32_t lane, uint32_t hash, int axis) {
    const VrsPlan *plan = batch->job->plan;
    const VrsFinalRate rate = batch->quads[lane / 4];
    const float side = (float)(axis ? vrs_size_height(rate.size) : vrs_size_width(rate.size));
    float *position = &(axis ? &batch->y : &batch->x)->f[lane];
    float *centroid = &(axis ? &batch->centroid_y : &batch->centroid_x)->f[lane];
    batch->hook_rows[axis].f[lane] = 1 / side;
    const bool multisampled = plan->samples > 1, per_sample = rate.invocations > 1;
    if (per_sample && plan->query.conditions & VRS_CONDITION_SAMPLE_INPUT)
        return;
    const float center = per_sample ? (float)(int32_t)*position + 0.5f : *position;
    if (choices->centroid_seed && (multisampled || rate.size))
        *centroid = center + (fraction_of(mix(hash, axis)) - 0.5f) * side;
    if (choices->other_grouping && plan->query.conditions & VRS_SAMPLE_SHADING_CONDITIONS)
        *position = center;
    if (multisampled && !per_sample)
        *position += choices->input_shift[axis] * side;
}

static void vary_inputs(VrsFragments *batch) {
    const VrsChoices *choices = batch->subpass->info.controls.choices;
    if (choices->input_shift[0] == 0 && choices->input_shift[1] == 0 && !choices->lod_ignores_rate &&
        !choices->centroid_seed && !choices->other_grouping)
        return;
    for (uint32_t lane = 0; lane < 4 * batch->quad_count; lane++) {
        const uint32_t hash = mix(mix(choices->centroid_seed, batch->x.u[lane]), batch->y.u[lane]);
        for (int axis = 0; axis < 2; axis++)
            vary_position(batch, choices, lane, hash, axis);
    }
    for (int axis = 0; axis < 2 && choices->lod_ignores_rate; axis++)
        batch->shader.lod_scale[axis] = &batch->hook_rows[axis];
}

static void scramble(const VrsFragments *batch, bool integer, uint32_t component, VrsRow *row) {
    for (uint32_t run = 0; run < batch->runs.count; run++) {
        const VrsRun *entry = &batch->runs.items[run];
        const uint32_t primitive = batch->chunks[run]->first_primitive + entry->primitive->source;
        const uint32_t seed = mix(mix(component, batch->job->number), primitive);
        for (uint32_t lane = entry->first_lane; lane < entry->end_lane; lane++) {
            const uint32_t hash = mix(mix(seed, batch->x.u[lane]), batch->y.u[lane]);
            if (integer)
                row->u[lane] = hash % INT8_MAX;
            else
                row->f[lane] = fraction_of(hash) / 2; /* leaves room for additive blending */
        }
    }
}

static void vary_color(const VrsFragments *batch, const VrsFormat *format, const VrsRow *color[4], VrsRow varied[4]) {
    const VrsChoices *choices = batch->subpass->info.controls.choices;
    const bool integer = format->numeric == VRS_NUMERIC_UINT || format->numeric == VRS_NUMERIC_SINT;
    for (uint32_t n = 0; n < 4; n++) {
        if (choices->scramble && (n != ALPHA || integer)) {
            scramble(batch, integer, n, &varied[n]);
            color[n] = &varied[n];
        } else if (choices->scramble) {
            for (uint32_t lane = 0; lane < VRS_LANES; lane++)
                varied[n].f[lane] = color[n]->f[lane] >= 1 ? 1 : color[n]->f[lane] > 0 ? 0.25f : 0;
            color[n] = &varied[n];
        }
    }
}

static void vary_coverage_alpha(const VrsFragments *batch, const VrsRow *alpha, VrsRow *varied) {
    const int8_t partial = batch->subpass->info.controls.choices->partial_alpha;
    *varied = *alpha;
    for (uint32_t lane = 0; partial && lane < VRS_LANES; lane++)
        if (alpha->f[lane] > 0 && alpha->f[lane] < 1)
            varied->f[lane] = partial > 0;
}

static VrsCellSet wanted_cells(const VrsTile *tile) {
    const VrsChoices *choices = tile->subpass->info.controls.choices;
    return choices->wants ? choices->wants(choices->user, tile->area) : ~(VrsCellSet)0;
}

const VrsHooks vrs_varying_hooks = {.vertices = vary_vertices,
                                    .wanted_cells = wanted_cells,
                                    .coverage = vary_coverage,
                                    .inputs = vary_inputs,
                                    .coverage_alpha = vary_coverage_alpha,
                                    .color = vary_color};
