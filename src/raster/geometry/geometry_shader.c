#include "raster/geometry/geometry_shader.h"

#include "raster/geometry/setup.h"

typedef struct Stage {
    VrsGeometry *geometry;
    const VrsAssembled *input;
    const VrsInterface *interface;
    int32_t input_words[VRS_SLOT_COUNT]; /* where a record has each output of the vertex shader */
    uint32_t record_words;
    uint32_t *records;        /* of the input vertices */
    const uint32_t **emitted; /* each vertex, in primitive order, as VrsBatch.emitted has it */
    uint16_t *sources;        /* and its input primitive */
    uint32_t emitted_count;
} Stage;

static bool shade_inputs(Stage *stage) {
    VrsWorker *worker = stage->geometry->worker;
    const VrsInterface *vertex = vrs_program_interface(stage->geometry->plan->linkage.vertex);
    const uint32_t count = stage->input->vertex_count;
    stage->record_words = (uint32_t)vrs_round_up(vertex->output_count, 4);
    stage->records = VRS_POOL_NEW(&worker->scratch, uint32_t, vrs_round_up(count, 4) * stage->record_words);
    const VrsRow **rows = VRS_POOL_NEW(&worker->scratch, const VrsRow *, stage->record_words);
    if (!stage->records || !rows)
        return vrs_out_of_memory(stage->geometry);
    for (int slot = 0; slot < VRS_SLOT_COUNT; slot++)
        stage->input_words[slot] = VRS_ABSENT;
    for (uint32_t word = 0; word < stage->record_words; word++) {
        const uint32_t index = VRS_MIN(word, vertex->output_count - 1);
        rows[word] = &worker->rows[vertex->outputs[index].row];
        stage->input_words[vertex->outputs[index].slot] = (int32_t)index;
    }
    for (uint32_t first = 0; first < count; first += VRS_LANES) {
        const uint32_t lanes = VRS_MIN(VRS_LANES, count - first);
        if (!vrs_shade_vertices(stage->geometry, stage->input, first, lanes))
            return false;
        worker->subpass->vertex->to_records(rows, stage->record_words, lanes,
                                            stage->records + (size_t)first * stage->record_words);
    }
    return true;
}

static uint32_t input_value(const Stage *stage, const VrsVariable *variable, uint32_t invocation) {
    const VrsAssembled *input = stage->input;
    const uint32_t invocations = stage->interface->geometry.invocations, source = invocation / invocations;
    switch (variable->slot) {
    case VRS_SLOT_PRIMITIVE_ID: return vrs_primitive_id(stage->geometry->chunk, source);
    case VRS_SLOT_INVOCATION_ID: return invocation % invocations;
    case VRS_SLOT_VIEW_INDEX: return stage->geometry->chunk->view;
    default: break;
    }
    const int32_t word = stage->input_words[variable->slot];
    if (word == VRS_ABSENT || variable->vertex >= input->corner_count)
        return 0;
    return stage->records[input->corners[source * input->corner_count + variable->vertex] * stage->record_words + word];
}

static bool run_batch(Stage *stage, uint32_t first, uint32_t lanes) {
    VrsWorker *worker = stage->geometry->worker;
    const VrsJob *job = stage->geometry->chunk->job;
    const VrsInterface *interface = stage->interface;
    const size_t vertex_words = interface->output_count + 1,
                 lane_words = interface->geometry.max_vertices * vertex_words;
    VrsBatch batch = {.rows = worker->rows,
                      .uniforms = job->uniforms[VRS_STAGE_GEOMETRY],
                      .lanes = vrs_first_lanes(lanes),
                      .emitted = VRS_POOL_NEW(&worker->scratch, uint32_t, lanes * lane_words)};
    if (!batch.emitted)
        return vrs_out_of_memory(stage->geometry);
    for (const VrsVariable *input = interface->inputs; input < interface->inputs + interface->input_count; input++)
        for (uint32_t lane = 0; lane < lanes; lane++)
            worker->rows[input->row].u[lane] = input_value(stage, input, first + lane);
    if (!vrs_program_run(job->draw.stages[VRS_STAGE_GEOMETRY], &batch))
        return vrs_give_up(worker->subpass, VRS_ENDLESS_SHADER, job->number);
    for (uint32_t lane = 0; lane < lanes; lane++)
        for (uint32_t vertex = 0; vertex < batch.emitted_count[lane]; vertex++) {
            stage->emitted[stage->emitted_count] = batch.emitted + lane * lane_words + vertex * vertex_words;
            stage->sources[stage->emitted_count++] = (uint16_t)((first + lane) / interface->geometry.invocations);
        }
    return true;
}

static bool keep_emitted(Stage *stage) {
    VrsPool *scratch = &stage->geometry->worker->scratch;
    const uint32_t output_count = stage->interface->output_count;
    VrsRow *rows = VRS_POOL_NEW(scratch, VrsRow, output_count);
    const VrsRow **outputs = VRS_POOL_NEW(scratch, const VrsRow *, output_count);
    if (!rows || !outputs)
        return vrs_out_of_memory(stage->geometry);
    if (!vrs_reserve_vertices(stage->geometry, stage->emitted_count))
        return false;
    for (uint32_t first = 0; first < stage->emitted_count; first += VRS_LANES) {
        const uint32_t lanes = VRS_MIN(VRS_LANES, stage->emitted_count - first);
        for (uint32_t output = 0; output < output_count; output++) {
            outputs[output] = &rows[output];
            for (uint32_t lane = 0; lane < lanes; lane++)
                rows[output].u[lane] = stage->emitted[first + lane][1 + output];
        }
        vrs_keep_vertices(stage->geometry, outputs, lanes);
    }
    return true;
}

static bool set_up_strips(const Stage *stage) {
    const uint32_t corner_count = stage->interface->geometry.output_corners;
    const bool provoking_last = stage->geometry->plan->state.pre_raster.rasterization.provoking_vertex_last;
    VrsCounters *counters = stage->geometry->chunk->job->draw.counters;
    for (uint32_t vertex = 0, strip_start = 0; vertex < stage->emitted_count; vertex++) {
        if (stage->emitted[vertex][0])
            strip_start = vertex;
        if (vertex + 1 - strip_start < corner_count)
            continue;
        const uint16_t n = (uint16_t)(vertex + 1 - corner_count);
        const uint16_t orders[][3] = {{n, n + 1, n + 2}, {n, n + 2, n + 1}, {n + 1, n, n + 2}};
        const bool turned = corner_count == 3 && (n - strip_start) % 2;
        if (counters)
            vrs_count(&counters->geometry_primitives, 1);
        if (!vrs_set_up_primitives(stage->geometry, orders[turned ? 1 + provoking_last : 0], corner_count, 1,
                                   stage->sources[vertex]))
            return false;
    }
    return true;
}

bool vrs_run_geometry_shader(VrsGeometry *geometry, const VrsAssembled *input) {
    Stage stage = {geometry, input, geometry->plan->linkage.last};
    const uint32_t invocations = geometry->chunk->primitive_count * stage.interface->geometry.invocations;
    const uint32_t most_vertices = invocations * stage.interface->geometry.max_vertices;
    stage.emitted = VRS_POOL_NEW(&geometry->worker->scratch, const uint32_t *, most_vertices);
    stage.sources = VRS_POOL_NEW(&geometry->worker->scratch, uint16_t, most_vertices);
    if (!stage.emitted || !stage.sources)
        return vrs_out_of_memory(geometry);
    if (!shade_inputs(&stage))
        return false;
    for (uint32_t first = 0; first < invocations; first += VRS_LANES)
        if (!run_batch(&stage, first, VRS_MIN(VRS_LANES, invocations - first)))
            return false;
    if (geometry->chunk->job->draw.counters)
        vrs_count(&geometry->chunk->job->draw.counters->geometry_invocations, invocations);
    return keep_emitted(&stage) && set_up_strips(&stage);
}
