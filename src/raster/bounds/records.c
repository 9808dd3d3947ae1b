#include "raster/bounds/records.h"

#include "raster/geometry/mesh.h"
#include "raster/geometry/patches.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(VrsVertexRange) == VRS_RECORD_PARTS * sizeof(uint32_t), "it is a value of a record");

VrsVertexRange *vrs_new_record(const VrsBoundsThread *thread, size_t words) {
    VrsVertexRange *record = calloc(words + 1, sizeof *record);
    if (!record)
        vrs_lacks_memory(thread->pass);
    return record;
}

static uint32_t output_words(const VrsJob *job, VrsStage stage) {
    return job->draw.stages[stage] ? vrs_stage_of(job, stage)->records[VRS_OUTPUTS].words : VRS_COUNT_WORDS;
}

/* Runs a stage whose rows are filled, or one of its workgroups. The record that it writes, from `outputs[1]` on, is
 * left with plain origins. */
static bool run_stage(VrsBoundsThread *thread, const VrsJob *job, VrsStage stage, const VrsBoundStage *bound,
                      VrsBatch *batch, const VrsWorkgroups *workgroup, VrsVertexRange *outputs) {
    const size_t words = output_words(job, stage), bytes = (words + 1) * sizeof *outputs;
    batch->rows = thread->rows;
    batch->uniforms = bound->uniforms;
    batch->records[VRS_OUTPUTS].data = memset(outputs, 0, bytes);
    batch->records[VRS_OUTPUTS].bytes = bytes;
    const VrsProgram *program = bound->program->program;
    if (!(workgroup ? vrs_program_run_mesh_stage(program, batch, workgroup) : vrs_program_run(program, batch)))
        return vrs_give_up(thread->pass->subpass, VRS_ENDLESS_SHADER, job->number);
    for (VrsVertexRange *value = outputs + 1; value <= outputs + words; value++) {
        const uint32_t own = value->origin ? value->origin - 1 : VRS_ORIGIN_UNDEFINED;
        value->origin = vrs_tagged(outputs->origin ? outputs->origin : own, vrs_stage_tag(stage));
        value->widener = vrs_tagged(value->widener, vrs_stage_tag(stage));
    }
    return true;
}

bool vrs_bound_patch(VrsBoundsThread *thread, const VrsChunk *chunk, VrsBoundStage *control, const VrsSeed *seed,
                     VrsVertexRange *points, VrsVertexRange *result) {
    const VrsJob *job = chunk->job;
    if (!vrs_bind_stage(thread, job, VRS_STAGE_CONTROL, control))
        return false;
    const VrsInterface *stage = control->program->interface;
    const VrsRecordLayout *outputs = &stage->records[VRS_OUTPUTS],
                          *inputs = &vrs_stage_of(job, VRS_STAGE_EVALUATION)->records[VRS_INPUTS];
    VrsVertexRange *record = vrs_new_record(thread, outputs->words);
    VrsBatch batch = {.lanes = vrs_fill_control_rows(chunk, stage, seed, 1, thread->rows),
                      .records = {{points, stage->records[VRS_INPUTS].words * sizeof *points}}};
    const bool done = record && run_stage(thread, job, VRS_STAGE_CONTROL, control, &batch, NULL, record);
    for (const VrsRecordField *field = inputs->fields; field < inputs->fields + inputs->field_count; field++)
        for (uint32_t n = 0; n < field->count; n++)
            result[field->first + n * field->stride].origin = vrs_missing_origin(field->slot);
    if (done)
        vrs_pass_patch(outputs, record + 1, inputs, result, sizeof *result);
    free(record);
    return done;
}

/* ---- Meshes ---- */

typedef struct Meshes {
    VrsBoundsThread *thread;
    const VrsChunk *chunk;
    VrsBoundStage *stages;
    VrsVertexRange *task, *mesh; /* the records of the workgroups that ran last */
    const VrsSeed *task_seed;
} Meshes;

static bool run_workgroup(const Meshes *m, VrsStage stage, const uint32_t count[3], uint32_t number) {
    const VrsJob *job = m->chunk->job;
    if (!vrs_bind_stage(m->thread, job, stage, &m->stages[stage]))
        return false;
    const VrsWorkgroups workgroup = vrs_workgroups_from(m->chunk, vrs_stage_of(job, stage), count, number, 1);
    VrsBatch batch = {.records = {{m->task + 1 + VRS_COUNT_WORDS, vrs_payload_words(job) * sizeof *m->task}}};
    return run_stage(m->thread, job, stage, &m->stages[stage], &batch, &workgroup,
                     stage == VRS_STAGE_TASK ? m->task : m->mesh);
}

/* `index` counts the chunk's workgroups. */
static bool run_mesh(Meshes *m, uint32_t index) {
    const VrsDraw *draw = &m->chunk->job->draw;
    const VrsSeed *seed = m->chunk->seeds;
    for (index += m->chunk->skipped; index >= seed->yield; seed++)
        index -= seed->yield;
    if (draw->stages[VRS_STAGE_TASK] && seed != m->task_seed &&
        !run_workgroup(m, VRS_STAGE_TASK, draw->workgroups, seed->number))
        return false;
    m->task_seed = seed;
    return run_workgroup(m, VRS_STAGE_MESH, seed->record, index);
}

static VrsVertexRange range_of(const Meshes *m, VrsMeshVertex vertex, uint32_t slot) {
    const VrsRecordLayout *layout = &m->stages[VRS_STAGE_MESH].program->interface->records[VRS_OUTPUTS];
    const VrsRecordField *own = vrs_record_field(layout, slot, true);
    const int32_t word = vrs_mesh_word(own ? own : vrs_record_field(layout, slot, false), vertex);
    return word == VRS_ABSENT ? (VrsVertexRange){.origin = vrs_missing_origin(slot)} : m->mesh[1 + word];
}

bool vrs_bound_mesh(VrsBoundsThread *thread, const VrsChunk *chunk, VrsBoundStage *stages, const VrsAssembled *input,
                    const uint16_t *slots, uint32_t slot_count, size_t step, VrsVertexRange *ranges) {
    Meshes m = {thread, chunk, stages, vrs_new_record(thread, output_words(chunk->job, VRS_STAGE_TASK)),
                vrs_new_record(thread, output_words(chunk->job, VRS_STAGE_MESH))};
    bool done = m.task && m.mesh;
    for (uint32_t n = 0; done && n < input->vertex_count; n++) {
        const VrsMeshVertex *vertex = &input->mesh_vertices[n];
        if (!n || vertex->workgroup != vertex[-1].workgroup)
            done = run_mesh(&m, vertex->workgroup);
        for (uint32_t at = 0; done && at < slot_count; at++)
            ranges[n * step + at] = range_of(&m, *vertex, slots[at]);
    }
    free(m.task);
    free(m.mesh);
    return done;
}
