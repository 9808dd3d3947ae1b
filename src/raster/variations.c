#include "raster/variations.h"

#include "base/util.h"
#include "rate/rules.h"

#include <math.h>
#include <string.h>

enum { ALPHA = 3, COLOR_STEPS = 255, HASH_BITS = 24, LARGEST_HALF = 65504 };

/* Repeated, this is a finite value other than 0 and 1 in every format. */
enum { POISON_BYTE = 0x3f };

static uint32_t mix(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    return hash ^ hash >> 13;
}

/* From 0 to 1. */
static float fraction_of(uint32_t hash) {
    return (float)(hash >> (32 - HASH_BITS)) / (1 << HASH_BITS);
}

/* VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT: storing such an image leaves it undefined outside the render area. */
static void poison_surroundings(const VrsPassInfo *pass, const VrsSurface *surface, int8_t poison) {
    const int byte = poison > 0 ? POISON_BYTE : 0;
    const VkRect2D area = pass->area;
    const uint32_t right = area.offset.x + area.extent.width;
    for (uint32_t layer = 0; surface->data && surface->subsampled && layer < surface->layers; layer++) {
        if (!(pass->view_mask ? layer < 32 && pass->view_mask >> layer & 1 : layer < pass->layers))
            continue;
        for (uint32_t sample = 0; sample < surface->samples; sample++)
            for (uint32_t y = 0; y < surface->height; y++) {
                const uint32_t left = y - area.offset.y < area.extent.height ? (uint32_t)area.offset.x : right;
                uint8_t *row = vrs_surface_texel(surface, 0, y, layer, sample);
                memset(row, byte, (size_t)left * surface->texel_bytes);
                memset(row + (size_t)right * surface->texel_bytes, byte,
                       (size_t)(surface->width - right) * surface->texel_bytes);
            }
    }
}

static void poison_attachment(const VrsPassInfo *pass, VrsAttachment *attachment, int8_t poison) {
    poison_surroundings(pass, &attachment->surface, poison);
    poison_surroundings(pass, &attachment->resolve, poison);
    if (!attachment->undefined || !attachment->surface.data)
        return;
    /* The clear value of depth is a float in the first word, and that of stencil an integer in the second. */
    const VrsNumeric numeric = vrs_format(attachment->surface.format)->numeric;
    const bool integer = numeric == VRS_NUMERIC_UINT || numeric == VRS_NUMERIC_SINT;
    const VkClearColorValue ones =
        integer ? (VkClearColorValue){.uint32 = {1, 1, 1, 1}} : (VkClearColorValue){{1, 1, 1, 1}};
    attachment->clear = true;
    attachment->clear_value.color = poison > 0 ? ones : (VkClearColorValue){0};
}

void vrs_poison_attachments(VrsPassInfo *pass) {
    const int8_t poison = pass->controls.choices->poison;
    if (poison == 0)
        return;
    for (uint32_t index = 0; index < pass->color_count; index++)
        poison_attachment(pass, &pass->colors[index], poison);
    poison_attachment(pass, &pass->depth, poison);
    poison_attachment(pass, &pass->stencil, poison);
}

void vrs_vary_plan(const VrsPassInfo *pass, VrsPlan *plan) {
    const VrsChoices *choices = pass->controls.choices;
    VkCompareOp *compare = &plan->state.fragment.depth_stencil.depth_compare;
    plan->coarsens = !plan->density && (choices->coverage || choices->coarse_depth);
    plan->unclipped_points = choices->unclipped_points;
    plan->depth_slack = choices->nearly_equal_depths + choices->more_depth_slack;
    if (choices->flips_equal_depths && !(*compare & VRS_PASS_LESS) != !(*compare & VRS_PASS_GREATER))
        *compare ^= VRS_PASS_EQUAL;
}

static int32_t resnapped(int32_t subpixels, int8_t noise, uint32_t hash) {
    const bool inside = subpixels > 0 && subpixels < VRS_MAX_FRAMEBUFFER_SIZE * VRS_SUBPIXELS;
    return subpixels + (inside ? noise * ((int32_t)(hash % 3) - 1) : 0);
}

void vrs_vary_vertices(const VrsChoices *choices, const VrsJob *job, const VrsRow *const position[4],
                       VrsProjectedRows *vertices, uint32_t lanes) {
    for (uint32_t lane = 0; lane < lanes && choices->snap_noise; lane++) {
        /* By the clip coordinates: vertices that differ in their last bit may snap apart. Both zeros are one. */
        uint32_t hash = mix(choices->seed, choices->snaps_draws_apart ? job->number << 16 : 0);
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

void vrs_vary_coverage(VrsTile *tile, VrsCoverJob *job, const VrsCellFragments *cell) {
    const VrsChoices *choices = tile->subpass->info.controls.choices;
    const VrsPlan *plan = cell->chunk->job->plan;
    const uint32_t size = plan->rates[cell->primitive->rate][tile->rates.values[cell->cell] % VRS_RATE_CODE_COUNT].size;
    VrsCellMasks *covered = &tile->covered[cell->cell];
    job->positions = plan->pattern->centers[size];
    if (size && choices->coverage == VRS_COVERAGE_AT_CENTER &&
        !tile->subpass->cover->cover(job, cell->primitive, 1ull << cell->cell, 0, tile->covered))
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
    batch->lod_scale[axis].f[lane] = 1 / side;
    const bool multisampled = plan->state.output.multisample.samples > 1, per_sample = rate.invocations > 1;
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

void vrs_vary_inputs(VrsFragments *batch) {
    const VrsChoices *choices = batch->tile->subpass->info.controls.choices;
    /* Stands in for the rounding of whatever is computed from FragCoord. Upwards, which keeps its whole part. */
    const float nudge = 1 + fabsf(choices->shader_error) * 0x1p-22f;
    for (uint32_t lane = 0; lane < VRS_LANES && nudge != 1; lane++) {
        batch->x.f[lane] *= nudge;
        batch->y.f[lane] *= nudge;
    }
    if (choices->input_shift[0] == 0 && choices->input_shift[1] == 0 && !choices->lod_ignores_rate &&
        !choices->centroid_seed && !choices->other_grouping)
        return;
    for (uint32_t lane = 0; lane < 4 * batch->quad_count; lane++) {
        const uint32_t hash = mix(mix(choices->centroid_seed, batch->x.u[lane]), batch->y.u[lane]);
        for (int axis = 0; axis < 2; axis++)
            vary_position(batch, choices, lane, hash, axis);
    }
    for (int axis = 0; axis < 2 && choices->lod_ignores_rate; axis++)
        batch->shader.lod_scale[axis] = &batch->lod_scale[axis];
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

void vrs_vary_color(const VrsFragments *batch, const VrsFormat *format, const VrsRow *color[4], VrsRow varied[4]) {
    const VrsChoices *choices = batch->tile->subpass->info.controls.choices;
    const bool integer = format->numeric == VRS_NUMERIC_UINT || format->numeric == VRS_NUMERIC_SINT;
    const float error = format->numeric == VRS_NUMERIC_UNORM ? choices->shader_error / (2 * COLOR_STEPS) : 0;
    const VrsCoding coding = format->layout.fields[0].coding;
    const bool has_small_floats = coding == VRS_CODING_HALF || coding == VRS_CODING_UFLOAT;
    for (uint32_t n = 0; n < 4; n++) {
        if (choices->scramble && (n != ALPHA || integer)) {
            scramble(batch, integer, n, &varied[n]);
            color[n] = &varied[n];
        } else if (choices->scramble) {
            for (uint32_t lane = 0; lane < VRS_LANES; lane++)
                varied[n].f[lane] = color[n]->f[lane] >= 1 ? 1 : color[n]->f[lane] > 0 ? 0.25f : 0;
            color[n] = &varied[n];
        } else if (choices->overflows_to_infinity && has_small_floats) {
            for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
                const float value = color[n]->f[lane];
                varied[n].f[lane] = fabsf(value) > LARGEST_HALF ? copysignf(INFINITY, value) : value;
            }
            color[n] = &varied[n];
        } else if (error != 0) {
            for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
                const float value = color[n]->f[lane];
                varied[n].f[lane] = value + (value > 0 && value < 1 ? error : 0);
            }
            color[n] = &varied[n];
        }
    }
}
