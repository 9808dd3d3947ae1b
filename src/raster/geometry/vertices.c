#include "raster/geometry/vertices.h"

#include <string.h>

enum { LOCATION_BYTES = 16 };

static const VrsRow ZERO;

/* `bytes` is a constant where it matters. An attribute that leaves its buffer reads as zero. */
static inline void gather(VrsBufferRange buffer, uint64_t offset, uint64_t stride, const uint32_t *elements,
                          uint32_t lanes, uint32_t bytes, VrsRow *const words[4]) {
    uint32_t *const to[4] = {words[0]->u, words[1]->u, words[2]->u, words[3]->u};
    for (uint32_t lane = 0; lane < lanes; lane++) {
        const uint64_t at = offset + elements[lane] * stride;
        const uint8_t *from = at + bytes <= buffer.size ? buffer.data + at : (const uint8_t *)&ZERO;
#pragma GCC unroll 4
        for (uint32_t word = 0; word < 4; word++) {
            uint32_t value = 0;
            if (4 * word >= bytes)
                break;
            memcpy(&value, from + 4 * word, VRS_MIN(4, bytes - 4 * word));
            to[word][lane] = value;
        }
    }
}

/* Three or four components of 64 bits go on in the next location ("Attribute Location and Component Assignment"). */
static bool continues_attribute(const VrsVertexInputState *state, uint32_t location) {
    const VrsFormat *before = location ? vrs_format(state->attributes[location - 1].format) : NULL;
    return before && before->bytes > LOCATION_BYTES;
}

static void fetch_attribute(const VrsGeometry *geometry, const VrsAssembled *input, uint32_t location, uint32_t first,
                            uint32_t lanes, VrsRow *const components[4]) {
    const VrsVertexInputState *state = &geometry->plan->state.vertex_input;
    const uint32_t skipped = continues_attribute(state, location) ? LOCATION_BYTES : 0;
    location -= skipped / LOCATION_BYTES;
    const VrsFormat *format = vrs_format(state->attributes[location].format);
    const uint32_t binding = state->attributes[location].binding;
    if (!format || binding >= VRS_MAX_VERTEX_INPUTS) {
        for (int n = 0; n < 4; n++)
            if (components[n])
                *components[n] = ZERO;
        return;
    }
    const bool per_instance = state->bindings[binding].rate == VK_VERTEX_INPUT_RATE_INSTANCE;
    const uint32_t *elements = (per_instance ? input->instance_indices : input->vertex_indices) + first;
    VrsRow divided;
    if (per_instance && state->bindings[binding].repeats) {
        const uint32_t base = geometry->chunk->job->draw.first_instance;
        for (uint32_t lane = 0; lane < lanes; lane++)
            divided.u[lane] = base + (uint32_t)((elements[lane] - base) / (state->bindings[binding].repeats + 1ull));
        elements = divided.u;
    }
    const VrsBufferRange buffer = geometry->chunk->job->draw.vertex_buffers[binding];
    const uint64_t offset = state->attributes[location].offset, stride = state->bindings[binding].stride;
    VrsRow packed[4];
    VrsRow *const words[4] = {&packed[0], &packed[1], &packed[2], &packed[3]};
    if (format->is_wide) { /* Nothing is converted, and missing components have no default. */
        memset(packed, 0, sizeof packed);
        gather(buffer, offset + skipped, stride, elements, lanes, VRS_MIN(format->bytes - skipped, LOCATION_BYTES),
               words);
        for (int n = 0; n < 4; n++)
            if (components[n])
                *components[n] = packed[n];
        return;
    }
    switch (format->bytes) {
    case 4: gather(buffer, offset, stride, elements, lanes, 4, words); break;
    case 8: gather(buffer, offset, stride, elements, lanes, 8, words); break;
    case 12: gather(buffer, offset, stride, elements, lanes, 12, words); break;
    case 16: gather(buffer, offset, stride, elements, lanes, 16, words); break;
    default: gather(buffer, offset, stride, elements, lanes, format->bytes, words); break;
    }
    vrs_format_decode(geometry->worker->subpass->isa, format, packed, components, lanes);
}

static void fill_built_in(const VrsGeometry *geometry, const VrsAssembled *input, uint32_t slot, uint32_t first,
                          VrsRow *row) {
    const VrsDraw *draw = &geometry->chunk->job->draw;
    uint32_t value = 0;
    switch (slot) {
    case VRS_SLOT_VERTEX_INDEX: memcpy(row, input->vertex_indices + first, sizeof *row); return;
    case VRS_SLOT_INSTANCE_INDEX: memcpy(row, input->instance_indices + first, sizeof *row); return;
    case VRS_SLOT_BASE_VERTEX: value = draw->index_bytes ? (uint32_t)draw->vertex_offset : draw->first; break;
    case VRS_SLOT_BASE_INSTANCE: value = draw->first_instance; break;
    case VRS_SLOT_DRAW_INDEX: value = draw->draw_index; break;
    case VRS_SLOT_VIEW_INDEX: value = geometry->chunk->view; break;
    default: break;
    }
    vrs_fill_lanes(row, 0, VRS_LANES, value);
}

void vrs_fetch_vertices(const VrsGeometry *geometry, const VrsAssembled *input, uint32_t first, uint32_t lanes,
                        const VrsInterface *stage, VrsRow *rows) {
    VrsRow *components[VRS_MAX_LOCATIONS][4];
    uint32_t locations = 0;
    for (const VrsVariable *variable = stage->inputs; variable < stage->inputs + stage->input_count; variable++) {
        if (variable->slot >= VRS_SLOT_BUILT_INS) {
            fill_built_in(geometry, input, variable->slot, first, &rows[variable->row]);
            continue;
        }
        const uint32_t location = variable->slot / 4;
        if (!(locations >> location & 1))
            memset(components[location], 0, sizeof *components);
        locations |= 1u << location;
        components[location][variable->slot % 4] = &rows[variable->row];
    }
    VRS_EACH_BIT(location, locations) {
        fetch_attribute(geometry, input, (uint32_t)location, first, lanes, components[location]);
    }
}

bool vrs_shade_vertices(VrsGeometry *geometry, const VrsAssembled *input, uint32_t first, uint32_t lanes) {
    const VrsJob *job = geometry->chunk->job;
    VrsRow *rows = geometry->worker->rows;
    vrs_fetch_vertices(geometry, input, first, lanes, vrs_program_interface(job->draw.stages[VRS_STAGE_VERTEX]), rows);
    VrsBatch batch = {.rows = rows, .uniforms = job->uniforms[VRS_STAGE_VERTEX], .lanes = vrs_first_lanes(lanes)};
    return vrs_program_run(job->draw.stages[VRS_STAGE_VERTEX], &batch) ||
           vrs_give_up(geometry->worker->subpass, VRS_ENDLESS_SHADER, job->number);
}

bool vrs_shade_all_vertices(VrsGeometry *geometry, const VrsAssembled *input, const VrsInterface *stage,
                            VrsShadedVertices *shaded) {
    VrsWorker *worker = geometry->worker;
    const uint32_t count = input->vertex_count;
    shaded->stride = (uint32_t)vrs_round_up(stage->output_count, 4);
    shaded->values = VRS_POOL_NEW(&worker->scratch, uint32_t, vrs_round_up(count, 4) * shaded->stride);
    const VrsRow **rows = VRS_POOL_NEW(&worker->scratch, const VrsRow *, shaded->stride);
    if (!shaded->values || !rows)
        return vrs_out_of_memory(geometry);
    for (int slot = 0; slot < VRS_SLOT_COUNT; slot++)
        shaded->words[slot] = VRS_ABSENT;
    for (uint32_t word = 0; word < shaded->stride; word++) {
        const uint32_t index = VRS_MIN(word, stage->output_count - 1);
        rows[word] = &worker->rows[stage->outputs[index].row];
        shaded->words[stage->outputs[index].slot] = (int32_t)index;
    }
    for (uint32_t first = 0; first < count; first += VRS_LANES) {
        const uint32_t lanes = VRS_MIN(VRS_LANES, count - first);
        if (!geometry->shade(geometry, input, first, lanes))
            return false;
        worker->subpass->vertex->to_records(rows, shaded->stride, lanes,
                                            shaded->values + (size_t)first * shaded->stride);
    }
    return true;
}

bool vrs_reserve_vertices(VrsGeometry *geometry, uint32_t count) {
    const VrsLinkage *linkage = &geometry->plan->linkage;
    VrsPool *scratch = &geometry->worker->scratch;
    VRS_ASSERT(count <= VRS_CHUNK_VERTICES); /* a primitive numbers them in 16 bits */
    const size_t padded = vrs_round_up(count, 4);
    geometry->screen = vrs_pool_alloc(scratch, padded * sizeof *geometry->screen, sizeof *geometry->screen);
    geometry->positions = vrs_pool_alloc(scratch, padded * sizeof *geometry->positions, sizeof *geometry->positions);
    geometry->extras = linkage->has_extras ? VRS_POOL_NEW(scratch, VrsVertexExtras, padded) : NULL;
    geometry->chunk->vertices = geometry->kept =
        vrs_pool_alloc(geometry->bins->pool, padded * linkage->words * sizeof(float), 4 * sizeof(float));
    if (geometry->chunk->job->draw.feedback &&
        !(geometry->captured = VRS_POOL_NEW(scratch, uint32_t, padded * linkage->last->output_count)))
        return vrs_out_of_memory(geometry);
    return (geometry->screen && geometry->positions && geometry->kept && (geometry->extras || !linkage->has_extras)) ||
           vrs_out_of_memory(geometry);
}

static const VrsRow *row_of(const VrsLinkage *linkage, const VrsRow *const *outputs, uint32_t slot) {
    return linkage->outputs[slot] == VRS_ABSENT ? &ZERO : outputs[linkage->outputs[slot]];
}

static void mark_negative(const VrsLinkage *linkage, const VrsRow *const *outputs, uint32_t first_slot, uint32_t which,
                          uint32_t shift, uint32_t lanes, VrsRow *outside) {
    VRS_EACH_BIT(n, which) {
        const VrsRow *distance = row_of(linkage, outputs, first_slot + (uint32_t)n);
        for (uint32_t lane = 0; lane < lanes; lane++)
            outside->u[lane] |= (uint32_t)(distance->f[lane] < 0) << (shift + n);
    }
}

static void keep_extras(VrsGeometry *geometry, const VrsRow *const *outputs, uint32_t lanes, VrsRow *outside) {
    const VrsLinkage *linkage = &geometry->plan->linkage;
    const VrsRow *rows[sizeof(VrsVertexExtras) / 4] = {
        row_of(linkage, outputs, VRS_SLOT_POINT_SIZE), row_of(linkage, outputs, VRS_SLOT_LAYER),
        row_of(linkage, outputs, VRS_SLOT_VIEWPORT_INDEX), row_of(linkage, outputs, VRS_SLOT_PRIMITIVE_SHADING_RATE)};
    for (uint32_t n = 0; n < VRS_MAX_CLIP_DISTANCES; n++)
        rows[4 + n] = row_of(linkage, outputs, VRS_SLOT_CLIP_DISTANCE + n);
    geometry->worker->subpass->vertex->to_records(rows, VRS_COUNT(rows), lanes,
                                                  geometry->extras + geometry->vertex_count);
    mark_negative(linkage, outputs, VRS_SLOT_CLIP_DISTANCE, linkage->clip_distances, VRS_OUTSIDE_CLIP_SHIFT, lanes,
                  outside);
    mark_negative(linkage, outputs, VRS_SLOT_CULL_DISTANCE, linkage->cull_distances, VRS_OUTSIDE_CULL_SHIFT, lanes,
                  outside);
}

static void keep_captured(VrsGeometry *geometry, const VrsRow *const *outputs, uint32_t lanes) {
    const VrsInterface *stage = geometry->plan->linkage.last;
    for (uint32_t n = 0; n < stage->output_count; n++)
        for (uint32_t lane = 0; stage->outputs[n].is_captured && lane < lanes; lane++)
            geometry->captured[(size_t)(geometry->vertex_count + lane) * stage->output_count + n] = outputs[n]->u[lane];
}

void vrs_keep_vertices(VrsGeometry *geometry, const VrsRow *const *outputs, uint32_t lanes) {
    const VrsLinkage *linkage = &geometry->plan->linkage;
    const VrsVertexKernels *kernels = geometry->worker->subpass->vertex;
    const uint32_t first = geometry->vertex_count;
    VRS_ASSERT(first % VRS_LANES == 0); /* to_records() writes four at a time */
    if (geometry->captured)
        keep_captured(geometry, outputs, lanes);
    const VrsRow *position[4];
    for (uint32_t n = 0; n < 4; n++)
        position[n] = row_of(linkage, outputs, VRS_SLOT_POSITION + n);
    VrsProjectedRows projected;
    kernels->project(&geometry->plan->viewports[0].transform, position, (uint32_t)vrs_round_up(lanes, 4), &projected);
    const VrsSubpass *subpass = geometry->worker->subpass;
    if (subpass->hooks)
        subpass->hooks->vertices(subpass, geometry->chunk->job, position,
                                 geometry->instances ? geometry->instances + first : NULL, &projected, lanes);
    if (linkage->has_extras)
        keep_extras(geometry, outputs, lanes, &projected.outside);
    kernels->to_records(position, 4, lanes, geometry->positions + first);
    kernels->to_records((const VrsRow *[]){&projected.x, &projected.y, &projected.z, &projected.outside}, 4, lanes,
                        geometry->screen + first);

    const VrsRow *words[VRS_MAX_VERTEX_WORDS];
    words[0] = &projected.inverse_w;
    for (uint32_t word = 1; word < linkage->words; word++)
        words[word] = row_of(linkage, outputs, linkage->word_slots[word]);
    kernels->to_records(words, linkage->words, lanes, geometry->kept + (size_t)first * linkage->words);
    geometry->vertex_count += lanes;
}
