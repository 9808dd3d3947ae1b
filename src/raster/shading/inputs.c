#include "raster/shading/inputs.h"

#include "simd/quad.h"

#include <string.h>

static VrsRow *input_row(const VrsFragments *batch, uint32_t slot) {
    const int32_t row = batch->job->plan->linkage.input_rows[slot];
    return row == VRS_ABSENT ? NULL : &batch->shader.rows[row];
}

static float side_of(const VrsFragments *batch, uint32_t lane, uint32_t axis) {
    const uint32_t size = batch->quads[lane / 4].size;
    return (float)(axis ? vrs_size_height(size) : vrs_size_width(size));
}

float vrs_place_in_fragment(const VrsFragments *batch, uint32_t lane, uint32_t axis, float fraction) {
    const float side = side_of(batch, lane, axis), shaded = (axis ? &batch->y : &batch->x)->f[lane];
    return ((float)(int32_t)(shaded / side) + fraction) * side;
}

/* A shader that runs per sample only because it asks to has its ordinary inputs at the centre, as on NVIDIA. */
bool vrs_moves_to_center(const VrsPlan *plan, uint32_t group) {
    return group < VRS_GROUP_CENTROID &&
           plan->linkage.fragment_traits & (VRS_SHADER_HAS_SAMPLE_BUILT_IN | VRS_SHADER_READS_SAMPLE_INPUT) &&
           !plan->state.output.multisample.sample_shading;
}

static void weigh_group(const VrsFragments *batch, uint32_t group, VrsWeightRows *weights) {
    const VrsRow *x = &batch->x, *y = &batch->y;
    VrsRow centers[2];
    if (group & VRS_GROUP_CENTROID) {
        x = &batch->centroid_x;
        y = &batch->centroid_y;
    } else if (vrs_moves_to_center(batch->job->plan, group)) {
        for (uint32_t axis = 0; axis < 2; axis++)
            for (uint32_t lane = 0; lane < 4 * batch->quad_count; lane++)
                centers[axis].f[lane] = vrs_place_in_fragment(batch, lane, axis, 0.5f);
        x = &centers[0];
        y = &centers[1];
    }
    batch->subpass->interpolate->weigh(&batch->runs, x, y, !(group & VRS_GROUP_LINEAR), weights);
}

static void fill_varyings(VrsFragments *batch) {
    const VrsLinkage *linkage = &batch->job->plan->linkage;
    const VrsInterpolateKernels *kernels = batch->subpass->interpolate;
    VrsRow *rows = batch->shader.rows, *inverse_w = input_row(batch, VRS_SLOT_FRAG_COORD + 3);
    kernels->prepare(&batch->runs, linkage->words);
    /* The Sample group lies where FragCoord does, so it gives 1 / w. */
    VRS_EACH_BIT(group, linkage->weighed_groups | (inverse_w ? 1u << VRS_GROUP_SAMPLE : 0)) {
        const VrsWordRange words = linkage->groups[group];
        VrsWeightRows weights;
        weigh_group(batch, group, &weights);
        kernels->interpolate(&batch->runs, &weights, words.first, words.count, rows, linkage->word_rows + words.first);
        if (group == VRS_GROUP_SAMPLE && inverse_w)
            *inverse_w = weights.inverse_w;
    }
    const VrsWordRange flat = linkage->groups[VRS_GROUP_FLAT];
    if (flat.count)
        kernels->interpolate(&batch->runs, NULL, flat.first, flat.count, rows, linkage->word_rows + flat.first);
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* From 0 to 1 across the fragment. */
static float sample_location(const VrsFragments *batch, uint32_t lane, uint32_t sample, uint32_t axis) {
    const VrsPlan *plan = batch->job->plan;
    return (float)plan->pattern->locations[lane % 4][sample % plan->samples][axis] / VRS_SAMPLE_STEPS;
}

static float point_coordinate(const VrsFragments *batch, const VrsPrimitive *primitive, uint32_t lane, uint32_t axis) {
    if (!primitive->has_shape || primitive->shape->point_size == 0)
        return 0;
    const VrsWeights *center = &primitive->shape->weights;
    return 0.5f + (axis ? batch->y.f[lane] - center->y : batch->x.f[lane] - center->x) / primitive->shape->point_size;
}

static uint32_t built_in(const VrsFragments *batch, uint32_t slot, uint32_t run, uint32_t lane) {
    const VrsPrimitive *primitive = batch->runs.items[run].primitive;
    const VrsFinalRate *quad = &batch->quads[lane / 4];
    switch (slot) {
    case VRS_SLOT_PRIMITIVE_ID: return vrs_primitive_id(batch->chunks[run], primitive->source);
    case VRS_SLOT_VIEW_INDEX: return batch->chunks[run]->view;
    case VRS_SLOT_ATTACHMENT_TEXEL + 2: return batch->tile->layer;
    case VRS_SLOT_FRONT_FACING: return -(uint32_t)primitive->front_facing;
    case VRS_SLOT_SHADING_RATE: return quad->built_in;
    case VRS_SLOT_FRAG_SIZE: return vrs_size_width(quad->size);
    case VRS_SLOT_FRAG_SIZE + 1: return vrs_size_height(quad->size);
    case VRS_SLOT_FRAG_INVOCATION_COUNT: return quad->invocations;
    case VRS_SLOT_SAMPLE_ID: return quad->sample;
    case VRS_SLOT_SAMPLE_MASK: return batch->sample_mask.u[lane];
    case VRS_SLOT_FULLY_COVERED: return batch->fully_covered.u[lane];
    case VRS_SLOT_SAMPLE_POSITION:
    case VRS_SLOT_SAMPLE_POSITION + 1:
        return bits_of(sample_location(batch, lane, quad->sample, slot - VRS_SLOT_SAMPLE_POSITION));
    case VRS_SLOT_POINT_COORD:
    case VRS_SLOT_POINT_COORD + 1:
        return bits_of(point_coordinate(batch, primitive, lane, slot - VRS_SLOT_POINT_COORD));
    default: return 0;
    }
}

static void fill_built_in(const VrsFragments *batch, uint32_t slot, VrsRow *row) {
    const bool per_lane = slot == VRS_SLOT_SAMPLE_MASK || slot == VRS_SLOT_FULLY_COVERED ||
                          (slot >= VRS_SLOT_POINT_COORD && slot < VRS_SLOT_FRAG_SIZE);
    const bool per_run = slot == VRS_SLOT_PRIMITIVE_ID || slot == VRS_SLOT_VIEW_INDEX ||
                         slot == VRS_SLOT_ATTACHMENT_TEXEL + 2 || slot == VRS_SLOT_FRONT_FACING;
    for (uint32_t run = 0; run < batch->runs.count; run++) {
        const uint32_t first = batch->runs.items[run].first_lane, end = batch->runs.items[run].end_lane;
        uint32_t value = 0;
        for (uint32_t lane = first; per_lane && lane < end; lane++)
            row->u[lane] = built_in(batch, slot, run, lane);
        for (uint32_t lane = first; !per_lane && lane < end; lane += 4) {
            if (lane == first || !per_run)
                value = built_in(batch, slot, run, lane);
            memcpy(row->u + lane, (uint32_t[]){value, value, value, value}, 4 * sizeof value);
        }
    }
}

/* The pixel at FragCoord. At a shading rate that must be the same pixel of every fragment, even of one that hangs over
 * the edge. A density map's fragment reads what its own area holds, so it takes the nearest pixel that exists. */
static void fill_attachment_texel(const VrsFragments *batch, uint32_t axis, VrsRow *row) {
    const VkRect2D area = batch->subpass->info.area;
    const int32_t first = axis ? area.offset.y : area.offset.x;
    const int32_t last = first + (int32_t)(axis ? area.extent.height : area.extent.width) - 1;
    const VrsRow *position = axis ? &batch->y : &batch->x;
    for (uint32_t lane = 0; lane < 4 * batch->quad_count; lane += 4)
        vrs_quad_store(row->i + lane,
                       (VrsQuad) __builtin_convertvector(vrs_quad_load(position->f + lane), VrsQuadOfInts));
    for (uint32_t lane = 0; batch->job->plan->density && lane < 4 * batch->quad_count; lane++)
        row->i[lane] = VRS_CLAMP(row->i[lane], first, last);
}

/* Samples and offsets are measured in the fragment, whatever its size. */
float vrs_input_position(const VrsFragments *batch, VrsSampling where, const VrsRow *const arguments[2], uint32_t lane,
                         uint32_t axis) {
    switch (where) {
    case VRS_AT_CENTROID: return (axis ? &batch->centroid_y : &batch->centroid_x)->f[lane];
    case VRS_AT_SAMPLE:
        return vrs_place_in_fragment(batch, lane, axis, sample_location(batch, lane, arguments[0]->u[lane], axis));
    case VRS_AT_OFFSET: return vrs_place_in_fragment(batch, lane, axis, 0.5f + arguments[axis]->f[lane]);
    default: return (axis ? &batch->y : &batch->x)->f[lane];
    }
}

static void interpolate_at(VrsBatch *shader, const VrsVariable *input, VrsSampling where,
                           const VrsRow *const arguments[2], VrsRow *result) {
    const VrsFragments *batch = (const VrsFragments *)shader;
    const VrsLinkage *linkage = &batch->job->plan->linkage;
    const VrsWordRange flat = linkage->groups[VRS_GROUP_FLAT];
    uint32_t word = 1;
    while (word < flat.first + flat.count && linkage->word_slots[word] != input->slot)
        word++;
    if (word == flat.first + flat.count) {
        *result = (VrsRow){0};
        return;
    }
    VrsRow x = {0}, y = {0};
    for (uint32_t lane = 0; lane < 4 * batch->quad_count; lane++) {
        x.f[lane] = vrs_input_position(batch, where, arguments, lane, 0);
        y.f[lane] = vrs_input_position(batch, where, arguments, lane, 1);
    }
    const VrsInterpolateKernels *kernels = batch->subpass->interpolate;
    VrsWeightRows weights;
    kernels->weigh(&batch->runs, &x, &y, input->interpolation == VRS_PERSPECTIVE, &weights);
    kernels->interpolate(&batch->runs, word < flat.first ? &weights : NULL, word, 1, result, &(uint32_t){0});
}

void vrs_fill_inputs(VrsFragments *batch) {
    batch->shader.interpolate = interpolate_at;
    fill_varyings(batch);
    VrsRow *x = input_row(batch, VRS_SLOT_FRAG_COORD), *y = input_row(batch, VRS_SLOT_FRAG_COORD + 1);
    VrsRow *z = input_row(batch, VRS_SLOT_FRAG_COORD + 2);
    if (x)
        *x = batch->x;
    if (y)
        *y = batch->y;
    if (z)
        batch->subpass->interpolate->depth(&batch->runs, &batch->x, &batch->y, z);
    VRS_EACH_BIT(number, batch->job->plan->linkage.rare_built_ins) {
        const uint32_t slot = VRS_SLOT_BUILT_INS + (uint32_t)number;
        if (slot - VRS_SLOT_ATTACHMENT_TEXEL < 2)
            fill_attachment_texel(batch, slot - VRS_SLOT_ATTACHMENT_TEXEL, input_row(batch, slot));
        else
            fill_built_in(batch, slot, input_row(batch, slot));
    }
}
