#include "raster/geometry/patches.h"

#include <string.h>

static VrsLevels levels_of(const VrsJob *job, const VrsSeed *seed) {
    const VrsRecordLayout *layout = &vrs_stage_of(job, VRS_STAGE_CONTROL)->records[VRS_OUTPUTS];
    VrsLevels levels = {0};
    for (uint32_t n = 0; n < sizeof levels / sizeof(float); n++) {
        const VrsRecordField *field = vrs_record_field(layout, VRS_SLOT_TESS_LEVEL_OUTER + n, true);
        if (field)
            memcpy((char *)&levels + n * sizeof(float), seed->record + field->first, sizeof(float));
    }
    return levels;
}

/* The built-ins that all invocations of a patch share. `record` counts those before its own in the batch. */
static uint32_t patch_value(const VrsChunk *chunk, const VrsInterface *stage, uint32_t slot, const VrsSeed *seed,
                            uint32_t record) {
    const VrsPlan *plan = chunk->job->plan;
    switch (slot) {
    case VRS_SLOT_PRIMITIVE_ID: return seed->number % chunk->job->primitives_per_instance;
    case VRS_SLOT_VIEW_INDEX: return chunk->view;
    case VRS_SLOT_PATCH_VERTICES:
        return stage->stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT ? plan->state.pre_raster.patch_control_points
                                                                        : plan->tessellator.modes.output_vertices;
    case VRS_SLOT_RECORD + VRS_INPUTS:
    case VRS_SLOT_RECORD + VRS_OUTPUTS: return record * stage->records[slot - VRS_SLOT_RECORD].words * sizeof(uint32_t);
    default: return 0;
    }
}

/* Cleared, as a shader may read elements that its patches lack. */
static uint32_t *new_inputs(VrsGeometry *geometry, const VrsInterface *stage, uint32_t patches) {
    const size_t words = (size_t)patches * stage->records[VRS_INPUTS].words;
    uint32_t *records = VRS_POOL_NEW(&geometry->worker->scratch, uint32_t, words);
    return records ? memset(records, 0, words * sizeof *records) : NULL;
}

static bool run_stage(const VrsGeometry *geometry, VrsStage stage, VrsBatch *batch) {
    const VrsJob *job = geometry->chunk->job;
    batch->rows = geometry->worker->rows;
    batch->uniforms = job->uniforms[stage];
    return vrs_program_run(job->draw.stages[stage], batch) ||
           vrs_give_up(geometry->worker->subpass, VRS_ENDLESS_SHADER, job->number);
}

/* ---- The control shader ---- */

VrsLaneMask vrs_fill_control_rows(const VrsChunk *chunk, const VrsInterface *stage, const VrsSeed *seeds,
                                  uint32_t count, VrsRow *rows) {
    const uint32_t size = chunk->job->plan->tessellator.modes.output_vertices;
    for (const VrsVariable *input = stage->inputs; input < stage->inputs + stage->input_count; input++)
        for (uint32_t patch = 0; patch < count; patch++) {
            const uint32_t value = patch_value(chunk, stage, input->slot, &seeds[patch], patch);
            for (uint32_t n = 0; n < size; n++)
                rows[input->row].u[patch * size + n] = input->slot == VRS_SLOT_INVOCATION_ID ? n : value;
        }
    return vrs_first_lanes(count * size);
}

static void pass_control_points(const VrsShadedVertices *shaded, const uint16_t *corners, uint32_t count,
                                const VrsRecordLayout *inputs, uint32_t *record) {
    for (const VrsRecordField *field = inputs->fields; field < inputs->fields + inputs->field_count; field++) {
        const int32_t word = shaded->words[field->slot];
        for (uint32_t n = 0; word != VRS_ABSENT && n < VRS_MIN(count, field->count); n++)
            record[field->first + n * field->stride] = shaded->values[(size_t)corners[n] * shaded->stride + word];
    }
}

bool vrs_run_control_shader(VrsGeometry *geometry, const VrsAssembled *input, VrsSeed *seeds) {
    const VrsChunk *piece = geometry->chunk;
    const VrsJob *job = piece->job;
    const VrsInterface *stage = vrs_stage_of(job, VRS_STAGE_CONTROL);
    const VrsRecordLayout *inputs = &stage->records[VRS_INPUTS];
    const size_t output_bytes = stage->records[VRS_OUTPUTS].words * sizeof(uint32_t);
    /* Who shares a subgroup must not depend on the patches around, which bounds leave out. */
    const uint32_t per_batch =
        stage->traits & VRS_SHADER_USES_SUBGROUPS ? 1 : VRS_LANES / job->plan->tessellator.modes.output_vertices;
    uint32_t *records = new_inputs(geometry, stage, VRS_MIN(per_batch, piece->primitive_count));
    VrsShadedVertices shaded;
    if (!records)
        return vrs_out_of_memory(geometry);
    if (!vrs_shade_all_vertices(geometry, input, vrs_stage_of(job, VRS_STAGE_VERTEX), &shaded))
        return false;
    memset(seeds->record, 0, piece->primitive_count * output_bytes);
    for (uint32_t first = 0; first < piece->primitive_count; first += per_batch) {
        const uint32_t count = VRS_MIN(per_batch, piece->primitive_count - first);
        for (uint32_t n = 0; n < count; n++)
            pass_control_points(&shaded, input->corners + (first + n) * input->corner_count, input->corner_count,
                                inputs, records + (size_t)n * inputs->words);
        VrsBatch batch = {.lanes = vrs_fill_control_rows(piece, stage, seeds + first, count, geometry->worker->rows),
                          .records = {{records, (size_t)count * inputs->words * sizeof *records},
                                      {seeds[first].record, count * output_bytes}}};
        if (!run_stage(geometry, VRS_STAGE_CONTROL, &batch))
            return false;
    }
    for (uint32_t n = 0; n < piece->primitive_count; n++) {
        const VrsLevels levels = levels_of(job, &seeds[n]);
        seeds[n].yield = vrs_count_tessellated(&job->plan->tessellator, &levels);
        for (uint32_t point = 0; point < input->corner_count; point++)
            seeds[n].indices[point] = input->vertex_indices[input->corners[n * input->corner_count + point]];
    }
    if (job->draw.counters)
        vrs_count(&job->draw.counters->control_patches, piece->primitive_count);
    return true;
}

/* ---- The evaluation shader ---- */

static void fill_coordinate(const VrsChunk *chunk, const float (*coordinates)[2], uint32_t axis, uint32_t lanes,
                            VrsRow *row) {
    const bool has_third = chunk->job->plan->tessellator.modes.domain == VRS_TRIANGLES;
    for (uint32_t lane = 0; lane < lanes; lane++)
        row->f[lane] = axis < 2    ? coordinates[lane][axis]
                       : has_third ? 1 - coordinates[lane][0] - coordinates[lane][1]
                                   : 0;
}

void vrs_fill_evaluation_rows(const VrsChunk *chunk, const VrsInterface *stage, const VrsAssembled *input,
                              uint32_t first, uint32_t lanes, VrsRow *rows) {
    const uint32_t *seeds = input->vertex_indices + first;
    for (const VrsVariable *variable = stage->inputs; variable < stage->inputs + stage->input_count; variable++) {
        const uint32_t axis = (uint32_t)variable->slot - VRS_SLOT_TESS_COORD;
        if (axis < 3)
            fill_coordinate(chunk, (const float(*)[2])input->coordinates + first, axis, lanes, &rows[variable->row]);
        for (uint32_t lane = 0, value = 0; axis >= 3 && lane < lanes; lane++) {
            if (!lane || seeds[lane] != seeds[lane - 1])
                value = patch_value(chunk, stage, variable->slot, &chunk->seeds[seeds[lane]], seeds[lane] - seeds[0]);
            rows[variable->row].u[lane] = value;
        }
    }
}

static bool evaluate(VrsGeometry *geometry, const VrsAssembled *input, uint32_t first, uint32_t lanes) {
    const VrsChunk *chunk = geometry->chunk;
    const VrsInterface *stage = vrs_stage_of(chunk->job, VRS_STAGE_EVALUATION);
    const VrsRecordLayout *inputs = &stage->records[VRS_INPUTS];
    const VrsSeed *seeds = chunk->seeds + input->vertex_indices[first];
    const size_t count = input->vertex_indices[first + lanes - 1] - input->vertex_indices[first] + 1;
    for (size_t n = 0; n < count; n++)
        vrs_pass_patch(&vrs_stage_of(chunk->job, VRS_STAGE_CONTROL)->records[VRS_OUTPUTS], seeds[n].record, inputs,
                       geometry->patch_inputs + n * inputs->words, sizeof(uint32_t));
    vrs_fill_evaluation_rows(chunk, stage, input, first, lanes, geometry->worker->rows);
    return run_stage(geometry, VRS_STAGE_EVALUATION,
                     &(VrsBatch){.lanes = vrs_first_lanes(lanes),
                                 .records = {{geometry->patch_inputs, count * inputs->words * sizeof(uint32_t)}}});
}

/* ---- The tessellator ---- */

typedef struct Pattern {
    VrsLevels levels; /* that it was made for */
    VrsTessellation made;
    uint16_t numbers[VRS_MAX_TESSELLATED_POINTS]; /* one more than each point's vertex in the chunk, or 0 */
} Pattern;

/* Adds `count` primitives of a seed's from `first` on, and the points that they use. */
static void take_primitives(const VrsChunk *chunk, Pattern *pattern, uint32_t seed, uint32_t first, uint32_t count,
                            uint16_t *corners, VrsAssembled *out) {
    const VrsJob *job = chunk->job;
    const uint32_t instance = job->draw.first_instance + chunk->seeds[seed].number / job->primitives_per_instance;
    memset(pattern->numbers, 0, pattern->made.point_count * sizeof *pattern->numbers);
    for (uint32_t n = 0; n < count * out->corner_count; n++) {
        const uint16_t point = pattern->made.corners[first * out->corner_count + n];
        if (!pattern->numbers[point]) {
            memcpy(out->coordinates[out->vertex_count], pattern->made.points[point], sizeof *out->coordinates);
            out->vertex_indices[out->vertex_count] = seed;
            out->instance_indices[out->vertex_count] = instance;
            pattern->numbers[point] = (uint16_t)++out->vertex_count;
        }
        corners[n] = pattern->numbers[point] - 1;
    }
}

bool vrs_tessellate_chunk(VrsGeometry *geometry, VrsAssembled *out) {
    VrsChunk *chunk = geometry->chunk;
    const VrsJob *job = chunk->job;
    VrsPool *scratch = &geometry->worker->scratch;
    const uint32_t corner_count = vrs_tessellated_corners(&job->plan->tessellator.modes),
                   total = chunk->yield * corner_count;
    *out = (VrsAssembled){corner_count,
                          VRS_POOL_NEW(scratch, uint16_t, total),
                          0,
                          VRS_POOL_NEW(scratch, uint32_t, total + VRS_LANES),
                          VRS_POOL_NEW(scratch, uint32_t, total + VRS_LANES),
                          vrs_pool_alloc(scratch, total * sizeof *out->coordinates, sizeof(float))};
    Pattern *pattern = VRS_POOL_NEW(scratch, Pattern, 1);
    VrsSource *sources = VRS_POOL_NEW(geometry->bins->pool, VrsSource, chunk->yield);
    if (!out->corners || !out->vertex_indices || !out->instance_indices || !out->coordinates || !pattern || !sources)
        return vrs_out_of_memory(geometry);
    uint32_t seed = 0;
    for (uint32_t done = 0, first = chunk->skipped; done < chunk->yield; seed++, first = 0) {
        const VrsLevels levels = levels_of(job, &chunk->seeds[seed]);
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs another pattern. */
        if (!seed || memcmp(&levels, &pattern->levels, sizeof levels) != 0)
            vrs_tessellate(&job->plan->tessellator, &levels, &pattern->made);
        pattern->levels = levels;
        const uint32_t count = VRS_MIN(pattern->made.primitive_count - first, chunk->yield - done);
        take_primitives(chunk, pattern, seed, first, count, out->corners + done * corner_count, out);
        for (uint32_t n = 0; n < count; n++)
            sources[done++] = (VrsSource){.seed = (uint16_t)seed, .primitive = (uint16_t)(first + n)};
    }
    chunk->sources = sources;
    chunk->primitive_count = chunk->yield;
    if (job->draw.counters)
        vrs_count(&job->draw.counters->evaluation_invocations, out->vertex_count);
    geometry->shade = evaluate;
    geometry->patch_inputs = new_inputs(geometry, vrs_stage_of(job, VRS_STAGE_EVALUATION), VRS_MIN(seed, VRS_LANES));
    return geometry->patch_inputs || vrs_out_of_memory(geometry);
}
