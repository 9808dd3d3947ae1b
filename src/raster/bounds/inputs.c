#include "raster/bounds/inputs.h"

#include "raster/bounds/input_attachments.h"
#include "raster/bounds/primitives.h"
#include "raster/bounds/vertices.h"
#include "raster/shading/inputs.h"

#include <math.h>

/* The rows of one slot's parts; any may be NULL. */
typedef struct Parts {
    VrsRow *of[VRS_PARTS];
} Parts;

/* Where inputs are taken, and how far from there a device may take them. */
typedef struct Places {
    VrsRow at[2], freedom[2];
    bool is_free;
} Places;

/* "Interpolation Decorations": a centroid lies anywhere in the fragment, unless that has only one sample. */
static void place_centroids(const VrsFragments *batch, Places *places) {
    places->is_free = true;
    for (uint32_t lane = 0; lane < 4 * batch->quad_count; lane++) {
        const VrsFinalRate rate = batch->quads[lane / 4];
        const bool is_free = batch->job->plan->samples > 1 || rate.size;
        for (uint32_t axis = 0; axis < 2; axis++) {
            const uint32_t side = axis ? vrs_size_height(rate.size) : vrs_size_width(rate.size);
            places->at[axis].f[lane] =
                is_free ? vrs_place_in_fragment(batch, lane, axis, 0.5f) : (axis ? &batch->y : &batch->x)->f[lane];
            places->freedom[axis].f[lane] = is_free ? (float)side / 2 : 0;
        }
    }
}

static void place_group(const VrsFragments *batch, uint32_t group, Places *places) {
    places->at[0] = batch->x;
    places->at[1] = batch->y;
    places->is_free = false;
    if (group & VRS_GROUP_CENTROID) {
        places->freedom[0] = places->freedom[1] = (VrsRow){0};
        place_centroids(batch, places);
    } else if (vrs_moves_to_center(batch->job->plan, group)) {
        for (uint32_t axis = 0; axis < 2; axis++)
            for (uint32_t lane = 0; lane < 4 * batch->quad_count; lane++)
                places->at[axis].f[lane] = vrs_place_in_fragment(batch, lane, axis, 0.5f);
    }
}

static void weigh(const VrsBoundsThread *thread, const Places *places, bool perspective, VrsWeightRanges *weights) {
    const VrsRuns *runs = &thread->batch->runs;
    for (uint32_t run = 0; run < runs->count; run++)
        thread->pass->kernels->weigh(&thread->primitives[run], places->at, places->is_free ? places->freedom : NULL,
                                     perspective, runs->items[run].first_lane, runs->items[run].end_lane, weights);
}

/* Without `weights` it is the provoking vertex's. */
static void fill_word(const VrsBoundsThread *thread, const VrsWeightRanges *weights, bool perspective, uint32_t word,
                      const Parts *parts) {
    const VrsRuns *runs = &thread->batch->runs;
    const uint32_t index = vrs_range_of_word(word);
    VrsRow spare;
    for (uint32_t run = 0; run < runs->count; run++) {
        const VrsVertexRange *const vertices[3] = {thread->vertices[run][0] + index, thread->vertices[run][1] + index,
                                                   thread->vertices[run][2] + index};
        const uint32_t first = runs->items[run].first_lane, end = runs->items[run].end_lane;
        /* Perspective makes up for an error of w. Without it, each weight is off by that of two. */
        const float error = VRS_FIXED_FUNCTION_ERROR + (perspective || !weights ? 0 : 2 * vrs_error_of_w(thread, run));
        if (weights && (parts->of[VRS_PART_LOW] || parts->of[VRS_PART_HIGH]))
            thread->pass->kernels->interpolate(weights, vertices, error, first, end,
                                               parts->of[VRS_PART_LOW] ? parts->of[VRS_PART_LOW] : &spare,
                                               parts->of[VRS_PART_HIGH] ? parts->of[VRS_PART_HIGH] : &spare);
        for (VrsPart part = weights ? VRS_PART_ORIGIN : VRS_PART_LOW; part < VRS_PARTS; part++) {
            if (!parts->of[part])
                continue;
            uint32_t value = vrs_vertex_part(vertices[0], part);
            for (int corner = 1; weights && corner < 3; corner++)
                value = VRS_MAX(value, vrs_vertex_part(vertices[corner], part));
            vrs_fill_lanes(parts->of[part], first, end, value);
        }
    }
}

static void widen(const Parts *parts, uint32_t lane, float below, float above) {
    if (parts->of[VRS_PART_LOW])
        parts->of[VRS_PART_LOW]->f[lane] -= below >= 0 ? below : INFINITY;
    if (parts->of[VRS_PART_HIGH])
        parts->of[VRS_PART_HIGH]->f[lane] += above >= 0 ? above : INFINITY;
}

static float plane_at(VrsPlane plane, float x, float y) {
    return plane.at + plane.dx * x + plane.dy * y;
}

/* The ends hold the reference's value. */
static void widen_built_in(const VrsBoundsThread *thread, const VrsWeightRanges *weights, uint32_t slot, uint32_t run,
                           const Parts *parts) {
    const VrsFragments *batch = thread->batch;
    const VrsPrimitive *primitive = batch->runs.items[run].primitive;
    const VrsRow *own = &batch->shader.rows[batch->job->plan->linkage.input_rows[slot]];
    const VrsPlane slopes =
        slot == VRS_SLOT_FRAG_COORD + 2 ? primitive->depth : thread->primitives[run].weights.inverse_w;
    const VrsDepthRange depth = slot == VRS_SLOT_FRAG_COORD + 2 ? vrs_depth_range(thread, run) : (VrsDepthRange){0};
    const float share = VRS_FIXED_FUNCTION_ERROR + (slot == VRS_SLOT_FRAG_COORD + 3 ? vrs_error_of_w(thread, run) : 0);
    for (uint32_t lane = batch->runs.items[run].first_lane; lane < batch->runs.items[run].end_lane; lane++) {
        const float reach[2] = {weights->reach[0].f[lane], weights->reach[1].f[lane]}, value = own->f[lane];
        float below = fabsf(slopes.dx) * reach[0] + fabsf(slopes.dy) * reach[1] + fabsf(value) * share;
        if (slot >= VRS_SLOT_POINT_COORD)
            below = reach[slot - VRS_SLOT_POINT_COORD] / (primitive->has_shape ? primitive->shape->point_size : 0);
        float above = below;
        if (slot == VRS_SLOT_FRAG_COORD + 2) {
            const float x = batch->x.f[lane] - (float)thread->tile->x, y = batch->y.f[lane] - (float)thread->tile->y;
            below = fmaxf(below, value - plane_at(depth.low, x, y));
            above = fmaxf(above, plane_at(depth.high, x, y) - value);
        }
        widen(parts, lane, below, above);
    }
}

/* The least subPixelInterpolationOffsetBits that Vulkan allows. */
enum { OFFSET_BITS = 4 };

static void interpolate_at(VrsBatch *shader, const VrsVariable *input, VrsSampling where,
                           const VrsRow *const arguments[2], VrsRow *result) {
    const VrsBoundsThread *thread = (const VrsBoundsThread *)shader;
    const VrsFragments *batch = thread->batch;
    const VrsLinkage *linkage = &batch->job->plan->linkage;
    const VrsWordRange flat = linkage->groups[VRS_GROUP_FLAT];
    if (input->part == VRS_PART_VALUE) {
        batch->shader.interpolate(&thread->batch->shader, input, where, arguments, result);
        return;
    }
    uint32_t word = 1;
    while (word < flat.first + flat.count && linkage->word_slots[word] != input->slot)
        word++;
    *result = (VrsRow){0};
    if (word == flat.first + flat.count)
        return;
    Places places = {.is_free = true};
    for (uint32_t lane = 0; lane < 4 * batch->quad_count; lane++)
        for (uint32_t axis = 0; axis < 2; axis++) {
            const uint32_t size = batch->quads[lane / 4].size;
            const float side = (float)(axis ? vrs_size_height(size) : vrs_size_width(size));
            places.at[axis].f[lane] = vrs_input_position(batch, where, arguments, lane, axis);
            places.freedom[axis].f[lane] = where == VRS_AT_OFFSET ? side / (1 << OFFSET_BITS) : 0;
        }
    if (where == VRS_AT_CENTROID)
        place_centroids(batch, &places);
    const bool perspective = input->interpolation == VRS_PERSPECTIVE;
    VrsWeightRanges weights;
    Parts parts = {0};
    parts.of[input->part] = result;
    weigh(thread, &places, perspective, &weights);
    fill_word(thread, word < flat.first ? &weights : NULL, perspective, word, &parts);
}

static void fill_built_ins(const VrsBoundsThread *thread, const Parts parts[VRS_SLOT_COUNT]) {
    const VrsFragments *batch = thread->batch;
    VrsWeightRanges weights;
    bool is_weighed = false;
    for (uint32_t slot = VRS_SLOT_FRAG_COORD + 2; slot < VRS_SLOT_POINT_COORD + 2; slot++) {
        if (!vrs_reads(&batch->job->plan->linkage, slot))
            continue;
        if (!is_weighed)
            weigh(thread, &(Places){{batch->x, batch->y}}, true, &weights);
        is_weighed = true;
        for (uint32_t run = 0; run < batch->runs.count; run++)
            widen_built_in(thread, &weights, slot, run, &parts[slot]);
    }
}

void vrs_fill_input_ranges(VrsBoundsThread *thread) {
    const VrsFragments *batch = thread->batch;
    const VrsLinkage *linkage = &batch->job->plan->linkage;
    const VrsInterface *stage = thread->program->interface;
    Parts parts[VRS_SLOT_COUNT] = {0};
    bool is_varying[VRS_SLOT_COUNT] = {0};
    for (const VrsVariable *input = stage->inputs; input < stage->inputs + stage->input_count; input++)
        parts[input->slot].of[input->part] = &thread->rows[input->row];
    for (uint32_t group = 0; group < VRS_GROUP_COUNT; group++) {
        const VrsWordRange words = linkage->groups[group];
        VrsWeightRanges weights;
        if (words.count && group != VRS_GROUP_FLAT) {
            Places places;
            place_group(batch, group, &places);
            weigh(thread, &places, !(group & VRS_GROUP_LINEAR), &weights);
        }
        for (uint32_t word = words.first; word < words.first + words.count; word++) {
            const Parts *own = &parts[linkage->word_slots[word]];
            is_varying[linkage->word_slots[word]] = true;
            if (own->of[VRS_PART_VALUE])
                *own->of[VRS_PART_VALUE] = batch->shader.rows[linkage->word_rows[word]];
            fill_word(thread, group == VRS_GROUP_FLAT ? NULL : &weights, !(group & VRS_GROUP_LINEAR), word, own);
        }
    }
    for (const VrsVariable *input = stage->inputs; input < stage->inputs + stage->input_count; input++)
        if (!is_varying[input->slot])
            thread->rows[input->row] = input->part <= VRS_PART_HIGH && vrs_reads(linkage, input->slot)
                                           ? batch->shader.rows[linkage->input_rows[input->slot]]
                                           : (VrsRow){0};
    fill_built_ins(thread, parts);
    thread->shader.interpolate = interpolate_at;
    thread->shader.widen_attachment = vrs_widen_attachment;
}
