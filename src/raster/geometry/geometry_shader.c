#include "raster/geometry/geometry_shader.h"

#include "raster/geometry/setup.h"

typedef struct Stage {
    VrsGeometry *geometry;
    const VrsAssembled *input;
    const VrsInterface *interface;
    VrsShadedVertices shaded;
    const uint32_t **emitted; /* each vertex, in primitive order, as VrsBatch.emitted has it */
    uint16_t *sources;        /* and its input primitive */
    uint32_t emitted_count;
} Stage;

static uint32_t input_value(const Stage *stage, const VrsVariable *variable, uint32_t invocation) {
    const VrsAssembled *input = stage->input;
    const uint32_t invocations = stage->interface->geometry.invocations, source = invocation / invocations;
    switch (variable->slot) {
    case VRS_SLOT_PRIMITIVE_ID: return vrs_primitive_id(stage->geometry->chunk, source);
    case VRS_SLOT_INVOCATION_ID: return invocation % invocations;
    case VRS_SLOT_VIEW_INDEX: return stage->geometry->chunk->view;
    default: break;
    }
    const int32_t word = stage->shaded.words[variable->slot];
    if (word == VRS_ABSENT || variable->vertex >= input->corner_count)
        return 0;
    const size_t vertex = input->corners[source * input->corner_count + variable->vertex];
    return stage->shaded.values[vertex * stage->shaded.stride + word];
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
        stage->geometry->stream = stage->emitted[vertex][0] >> VRS_STREAM_SHIFT;
        if (stage->emitted[vertex][0] & VRS_BEGINS_STRIP)
            strip_start = vertex;
        if (vertex + 1 - strip_start < corner_count)
            continue;
        const uint16_t n = (uint16_t)(vertex + 1 - corner_count);
        const uint16_t orders[][3] = {{n, n + 1, n + 2}, {n, n + 2, n + 1}, {n + 1, n, n + 2}};
        const bool turned = corner_count == 3 && (n - strip_start) % 2;
        if (counters)
            vrs_count(&counters->geometry_primitives, 1);
        stage->geometry->continues_strip = corner_count == 2 && n > strip_start;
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
    if (!vrs_shade_all_vertices(geometry, input, vrs_program_interface(geometry->plan->linkage.vertex), &stage.shaded))
        return false;
    for (uint32_t first = 0; first < invocations; first += VRS_LANES)
        if (!run_batch(&stage, first, VRS_MIN(VRS_LANES, invocations - first)))
            return false;
    if (geometry->chunk->job->draw.counters)
        vrs_count(&geometry->chunk->job->draw.counters->geometry_invocations, invocations);
    return keep_emitted(&stage) && set_up_strips(&stage);
}
