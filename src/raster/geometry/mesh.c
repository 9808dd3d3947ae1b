#include "raster/geometry/mesh.h"

#include "raster/geometry/setup.h"

#include <string.h>

enum { CHUNK_RECORD_WORDS = 1 << 20 };

/* A vertex that provokes several primitives is repeated. */
static uint32_t most_vertices(const VrsInterface *stage) {
    return stage->geometry.max_vertices + stage->geometry.max_primitives;
}

uint32_t vrs_mesh_capacity(const VrsInterface *stage) {
    const uint32_t by_vertices = VRS_CHUNK_VERTICES / VRS_MAX(most_vertices(stage), 1);
    const uint32_t by_primitives = VRS_CHUNK_PRIMITIVES / VRS_MAX(stage->geometry.max_primitives, 1);
    return VRS_MIN(VRS_MIN(by_vertices, by_primitives), CHUNK_RECORD_WORDS / stage->records[VRS_OUTPUTS].words);
}

VrsWorkgroups vrs_workgroups_from(const VrsChunk *chunk, const VrsInterface *stage, const uint32_t count[3],
                                  uint32_t number, uint32_t most) {
    VrsWorkgroups workgroups = {
        .count = {count[0], count[1], count[2]}, .view = chunk->view, .draw_index = chunk->job->draw.draw_index};
    vrs_workgroup_id(count, number, workgroups.id);
    workgroups.span = VRS_MIN(VRS_MIN(most, stage->workgroups_per_run), count[0] - workgroups.id[0]);
    return workgroups;
}

/* `task` is the seed of a mesh shader's workgroups, or NULL. */
static bool run_stage(const VrsGeometry *geometry, VrsStage stage, const VrsWorkgroups *workgroups, const VrsSeed *task,
                      uint32_t *outputs) {
    const VrsJob *job = geometry->chunk->job;
    const size_t bytes =
        (size_t)workgroups->span * vrs_stage_of(job, stage)->records[VRS_OUTPUTS].words * sizeof *outputs;
    VrsBatch batch = {geometry->worker->rows, job->uniforms[stage],
                      .records[VRS_OUTPUTS] = {memset(outputs, 0, bytes), bytes}};
    if (task) {
        batch.records[VRS_INPUTS].data = task->record + VRS_COUNT_WORDS;
        batch.records[VRS_INPUTS].bytes = vrs_payload_words(job) * sizeof *task->record;
    }
    return vrs_program_run_mesh_stage(job->draw.stages[stage], &batch, workgroups) ||
           vrs_give_up(geometry->worker->subpass, VRS_ENDLESS_SHADER, job->number);
}

bool vrs_run_task_shader(VrsGeometry *geometry, VrsSeed *seeds) {
    const VrsChunk *piece = geometry->chunk;
    const VrsJob *job = piece->job;
    const VrsInterface *stage = vrs_stage_of(job, VRS_STAGE_TASK);
    for (uint32_t done = 0; done < piece->primitive_count;) {
        const VrsWorkgroups workgroups =
            vrs_workgroups_from(piece, stage, job->draw.workgroups, seeds[done].number, piece->primitive_count - done);
        if (!run_stage(geometry, VRS_STAGE_TASK, &workgroups, NULL, seeds[done].record))
            return false;
        done += workgroups.span;
    }
    for (VrsSeed *seed = seeds; seed < seeds + piece->primitive_count; seed++) {
        const uint64_t total = vrs_workgroup_total(seed->record);
        seed->yield = total <= VRS_MAX_MESH_WORKGROUPS ? (uint32_t)total : 0;
        /* Poisoned atomics give wild counts that are not the shader's fault. */
        if (seed->yield != total && !job->draw.bindings->poison)
            return vrs_give_up(geometry->worker->subpass, VRS_TOO_MANY_WORKGROUPS, job->number);
    }
    if (job->draw.counters)
        vrs_count(&job->draw.counters->task_invocations,
                  (uint64_t)piece->primitive_count * stage->workgroup_invocations);
    return true;
}

/* ---- From the mesh shader's records to primitives ---- */

typedef struct Mesh {
    VrsGeometry *geometry;
    const VrsInterface *stage;
    VrsAssembled *out;
    uint32_t *records; /* of all the chunk's workgroups */
    VrsSource *sources;
    const VrsRecordField *indices[3], *cull;
    bool has_own_outputs; /* a primitive has some */
    /* For each vertex of one workgroup: one more than its number in the chunk, or 0; and whether it provokes. */
    uint16_t *numbers;
    bool *provokes;
} Mesh;

static const uint32_t *record_of(const Mesh *mesh, uint32_t workgroup) {
    return mesh->records + (size_t)workgroup * mesh->stage->records[VRS_OUTPUTS].words;
}

static uint32_t output_of(const Mesh *mesh, const VrsRecordField *field, VrsMeshVertex vertex) {
    const int32_t word = vrs_mesh_word(field, vertex);
    return word == VRS_ABSENT ? 0 : record_of(mesh, vertex.workgroup)[word];
}

static uint16_t number_vertex(const Mesh *mesh, VrsMeshVertex vertex, bool provokes) {
    VrsAssembled *out = mesh->out;
    uint16_t *number = &mesh->numbers[vertex.vertex];
    const bool is_new = !*number || (provokes && mesh->provokes[vertex.vertex]);
    if (is_new)
        *number = (uint16_t)++out->vertex_count;
    if (is_new || provokes)
        out->mesh_vertices[*number - 1] = vertex;
    mesh->provokes[vertex.vertex] |= provokes;
    return *number - 1;
}

/* Counts above the declared ones are cut to those, and a primitive with an index past the vertices is dropped. */
static void take_primitives(const Mesh *mesh, uint16_t workgroup, VrsSource source) {
    VrsChunk *chunk = mesh->geometry->chunk;
    const uint32_t *counts = record_of(mesh, workgroup), corner_count = mesh->out->corner_count;
    const uint32_t vertices = VRS_MIN(counts[0], mesh->stage->geometry.max_vertices);
    const uint32_t primitives = VRS_MIN(counts[1], mesh->stage->geometry.max_primitives);
    const uint32_t provoking =
        mesh->geometry->plan->state.pre_raster.rasterization.provoking_vertex_last ? corner_count - 1 : 0;
    chunk->mesh_faults |= vertices < counts[0] || primitives < counts[1] ? VRS_MESH_TOO_MANY_OUTPUTS : 0;
    memset(mesh->numbers, 0, vertices * sizeof *mesh->numbers);
    memset(mesh->provokes, 0, vertices * sizeof *mesh->provokes);
    for (VrsMeshVertex at = {workgroup}; at.primitive < primitives; at.primitive++) {
        if (output_of(mesh, mesh->cull, at))
            continue;
        uint32_t indices[3] = {0};
        for (uint32_t n = 0; n < corner_count; n++)
            indices[n] = output_of(mesh, mesh->indices[n], at);
        if (VRS_MAX(VRS_MAX(indices[0], indices[1]), indices[2]) >= vertices) {
            chunk->mesh_faults |= VRS_MESH_INDEX_PAST_END;
            continue;
        }
        uint16_t *corners = mesh->out->corners + chunk->primitive_count * corner_count;
        for (uint32_t n = 0; n < corner_count; n++)
            corners[n] = number_vertex(mesh, (VrsMeshVertex){workgroup, (uint16_t)indices[n], at.primitive},
                                       n == provoking && mesh->has_own_outputs);
        source.primitive = at.primitive;
        source.vertex = (uint16_t)indices[provoking];
        mesh->sources[chunk->primitive_count++] = source;
    }
}

static bool run_workgroups(const Mesh *mesh) {
    const VrsChunk *chunk = mesh->geometry->chunk;
    VrsSource source = {chunk->skipped};
    for (uint32_t done = 0; done < chunk->yield;) {
        if (source.workgroup == chunk->seeds[source.seed].yield)
            source = (VrsSource){.seed = source.seed + 1};
        const VrsSeed *seed = &chunk->seeds[source.seed];
        const VrsWorkgroups workgroups =
            vrs_workgroups_from(chunk, mesh->stage, seed->record, source.workgroup, chunk->yield - done);
        if (!run_stage(mesh->geometry, VRS_STAGE_MESH, &workgroups, seed, (uint32_t *)record_of(mesh, done)))
            return false;
        for (uint32_t n = 0; n < workgroups.span; n++, source.workgroup++)
            take_primitives(mesh, (uint16_t)done++, source);
    }
    return true;
}

static bool keep_vertices(const Mesh *mesh) {
    VrsGeometry *geometry = mesh->geometry;
    const VrsRecordLayout *layout = &mesh->stage->records[VRS_OUTPUTS];
    VrsRow *rows = VRS_POOL_NEW(&geometry->worker->scratch, VrsRow, layout->field_count);
    const VrsRow **outputs = VRS_POOL_NEW(&geometry->worker->scratch, const VrsRow *, layout->field_count);
    if (!rows || !outputs)
        return vrs_out_of_memory(geometry);
    if (!vrs_reserve_vertices(geometry, mesh->out->vertex_count))
        return false;
    memset(rows, 0, layout->field_count * sizeof *rows);
    for (uint32_t first = 0; first < mesh->out->vertex_count; first += VRS_LANES) {
        const uint32_t lanes = VRS_MIN(VRS_LANES, mesh->out->vertex_count - first);
        for (uint32_t n = 0; n < layout->field_count; n++) {
            const VrsRecordField field = layout->fields[n];
            outputs[n] = &rows[n];
            for (uint32_t lane = 0; field.slot < VRS_SLOT_CULL_PRIMITIVE && lane < lanes; lane++)
                rows[n].u[lane] = output_of(mesh, &field, mesh->out->mesh_vertices[first + lane]);
        }
        vrs_keep_vertices(geometry, outputs, lanes);
    }
    return true;
}

static void find_fields(Mesh *mesh) {
    const VrsRecordLayout *layout = &mesh->stage->records[VRS_OUTPUTS];
    for (uint32_t n = 0; n < 3; n++)
        mesh->indices[n] = vrs_record_field(layout, VRS_SLOT_PRIMITIVE_INDICES + n, true);
    mesh->cull = vrs_record_field(layout, VRS_SLOT_CULL_PRIMITIVE, true);
    for (const VrsRecordField *field = layout->fields; field < layout->fields + layout->field_count; field++)
        mesh->has_own_outputs |= field->per_primitive && field->slot < VRS_SLOT_CULL_PRIMITIVE;
}

bool vrs_run_mesh_shader(VrsGeometry *geometry, VrsAssembled *out) {
    VrsChunk *chunk = geometry->chunk;
    VrsPool *scratch = &geometry->worker->scratch;
    const VrsInterface *stage = geometry->plan->linkage.last;
    const size_t workgroups = chunk->yield, primitives = workgroups * stage->geometry.max_primitives;
    *out = (VrsAssembled){stage->geometry.output_corners, VRS_POOL_NEW(scratch, uint16_t, 3 * primitives),
                          .mesh_vertices = VRS_POOL_NEW(scratch, VrsMeshVertex, workgroups * most_vertices(stage))};
    Mesh mesh = {geometry,
                 stage,
                 out,
                 VRS_POOL_NEW(scratch, uint32_t, workgroups * stage->records[VRS_OUTPUTS].words),
                 VRS_POOL_NEW(scratch, VrsSource, primitives),
                 .numbers = VRS_POOL_NEW(scratch, uint16_t, stage->geometry.max_vertices),
                 .provokes = VRS_POOL_NEW(scratch, bool, stage->geometry.max_vertices)};
    if (!out->corners || !out->mesh_vertices || !mesh.records || !mesh.sources || !mesh.numbers || !mesh.provokes)
        return vrs_out_of_memory(geometry);
    find_fields(&mesh);
    if (!run_workgroups(&mesh) || !keep_vertices(&mesh))
        return false;
    if (!(chunk->sources =
              vrs_pool_copy(geometry->bins->pool, mesh.sources, chunk->primitive_count * sizeof *mesh.sources)))
        return vrs_out_of_memory(geometry);
    VrsCounters *counters = chunk->job->draw.counters;
    if (counters) {
        vrs_count(&counters->mesh_invocations, workgroups * stage->workgroup_invocations);
        vrs_count(&counters->mesh_primitives, chunk->primitive_count);
    }
    return vrs_set_up_primitives(geometry, out->corners, out->corner_count, chunk->primitive_count, 0);
}
