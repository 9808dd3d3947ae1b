#include "raster/bounds/vertices.h"

#include "raster/bounds/records.h"
#include "raster/geometry/patches.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct Note {
    pthread_mutex_t lock;
    VrsAssembled input;
    uint32_t vertex_count;       /* of the last stage */
    const float (*positions)[4]; /* the reference's, of those */
    VrsBoundStage stages[VRS_STAGE_COUNT];
    _Atomic(VrsVertexRange *) blocks[]; /* of VRS_LANES vertices each, or NULL */
} Note;

/* Replaces the array, if there is one, with a copy. */
static void keep_array(const VrsGeometry *geometry, void *member, size_t bytes) {
    void *array;
    memcpy(&array, member, sizeof array);
    if (array && !(array = vrs_pool_copy(geometry->bins->pool, array, bytes)))
        vrs_out_of_memory(geometry);
    memcpy(member, &array, sizeof array);
}

void vrs_note_chunk(const VrsGeometry *geometry, const VrsAssembled *input) {
    VrsPool *pool = geometry->bins->pool;
    const size_t bytes = sizeof(Note) + vrs_divide_up(geometry->vertex_count, VRS_LANES) * sizeof(void *);
    const size_t index_bytes = vrs_round_up(input->vertex_count, VRS_LANES) * sizeof(uint32_t);
    Note *note = geometry->chunk->note = vrs_pool_alloc(pool, bytes, _Alignof(Note));
    if (!note) {
        vrs_out_of_memory(geometry);
        return;
    }
    memset(note, 0, bytes);
    *note = (Note){PTHREAD_MUTEX_INITIALIZER, *input, geometry->vertex_count, (const float(*)[4])geometry->positions};
    keep_array(geometry, &note->input.vertex_indices, index_bytes);
    keep_array(geometry, &note->input.instance_indices, index_bytes);
    keep_array(geometry, &note->input.coordinates, input->vertex_count * sizeof *input->coordinates);
    keep_array(geometry, &note->input.mesh_vertices, input->vertex_count * sizeof *input->mesh_vertices);
    keep_array(geometry, &note->positions, geometry->vertex_count * sizeof *geometry->positions);
    if (geometry->plan->linkage.geometry)
        keep_array(geometry, &note->input.corners,
                   (size_t)geometry->chunk->primitive_count * input->corner_count * sizeof(uint16_t));
}

/* ---- Running the vertex shader ---- */

/* "Conversion From Normalized Fixed-Point to Floating-Point" is exact only at 0 and at the ends. */
static void loosen_attribute(const VrsPlan *plan, uint32_t slot, float side, VrsRow *row) {
    const VrsFormat *format = vrs_format(plan->state.vertex_input.attributes[slot / 4].format);
    if (!format || (format->numeric != VRS_NUMERIC_UNORM && format->numeric != VRS_NUMERIC_SNORM))
        return;
    for (int lane = 0; lane < VRS_LANES; lane++) {
        const float size = fabsf(row->f[lane]);
        row->f[lane] += size * (size != 1 ? side * VRS_FIXED_FUNCTION_ERROR : 0);
    }
}

static bool run_vertex_shader(VrsBoundsThread *thread, const VrsChunk *chunk, const VrsAssembled *vertices,
                              uint32_t first, uint32_t lanes) {
    Note *note = chunk->note;
    VrsBoundStage *stage = &note->stages[VRS_STAGE_VERTEX];
    if (!vrs_bind_stage(thread, chunk->job, VRS_STAGE_VERTEX, stage))
        return false;
    const VrsInterface *interface = stage->program->interface;
    const VrsGeometry geometry = {thread->tile->worker, NULL, (VrsChunk *)chunk, chunk->job->plan};
    /* Fetching fills one row of each slot, and the others are copies of it. */
    VrsVariable fetched[VRS_SLOT_COUNT];
    const VrsVariable *of_slot[VRS_SLOT_COUNT] = {0};
    VrsInterface once = {.inputs = fetched};
    const VrsVariable *const end = interface->inputs + interface->input_count;
    for (const VrsVariable *input = interface->inputs; input < end; input++)
        if (input->part <= VRS_PART_HIGH && !of_slot[input->slot])
            fetched[once.input_count++] = *(of_slot[input->slot] = input);
    vrs_fetch_vertices(&geometry, vertices, first, lanes, &once, thread->rows);
    for (const VrsVariable *input = interface->inputs; input < end; input++)
        if (input != of_slot[input->slot])
            thread->rows[input->row] =
                input->part <= VRS_PART_HIGH ? thread->rows[of_slot[input->slot]->row] : (VrsRow){0};
    for (const VrsVariable *input = interface->inputs; input < end; input++)
        if (input->slot < VRS_SLOT_BUILT_INS && (input->part == VRS_PART_LOW || input->part == VRS_PART_HIGH))
            loosen_attribute(geometry.plan, input->slot, input->part == VRS_PART_LOW ? -1 : 1,
                             &thread->rows[input->row]);
    return vrs_run_stage(thread, chunk->job, stage, &(VrsBatch){.lanes = vrs_first_lanes(lanes)});
}

/* ---- Keeping its outputs ---- */

/* What a stage has put out: rows, or else the words of one emitted vertex. */
typedef struct Outputs {
    const VrsBoundsProgram *program;
    VrsOriginTag tag;
    const VrsRow *rows;
    const uint32_t *words;
} Outputs;

/* Of `count` vertices, which is 1 without rows. The ranges are `step` apart. */
static void keep_slot(const Outputs *from, uint32_t slot, uint32_t count, VrsVertexRange *ranges, size_t step) {
    static const VrsRow ZERO;
    const uint32_t *parts[VRS_PARTS];
    for (VrsPart part = VRS_PART_LOW; part < VRS_PARTS; part++) {
        const int32_t index = vrs_output_index(from->program, slot, part);
        parts[part] = index < 0    ? ZERO.u
                      : from->rows ? from->rows[from->program->interface->outputs[index].row].u
                                   : from->words + index;
    }
    const bool is_missing = parts[VRS_PART_LOW] == ZERO.u;
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t words[] = {parts[VRS_PART_LOW][n], parts[VRS_PART_HIGH][n],
                                  is_missing ? vrs_missing_origin(slot)
                                             : vrs_tagged(parts[VRS_PART_ORIGIN][n], from->tag),
                                  vrs_tagged(parts[VRS_PART_WIDENER][n], from->tag)};
        memcpy(ranges + n * step, words, sizeof words);
    }
}

static void keep_vertices(const Outputs *from, const VrsLinkage *linkage, uint32_t count, VrsVertexRange *ranges) {
    const VrsWordRange flat = linkage->groups[VRS_GROUP_FLAT];
    const size_t step = vrs_range_of_word(linkage->words);
    for (uint32_t n = 0; n < 4; n++)
        keep_slot(from, VRS_SLOT_POSITION + n, count, ranges + n, step);
    for (uint32_t word = 1; word < flat.first + flat.count; word++)
        keep_slot(from, linkage->word_slots[word], count, ranges + vrs_range_of_word(word), step);
}

/* Makes the ranges of the positions relative to the reference's, and lets other threads find the block. */
static void publish_block(const VrsChunk *chunk, uint32_t block, VrsVertexRange *ranges) {
    Note *note = chunk->note;
    const size_t step = vrs_range_of_word(chunk->job->plan->linkage.words);
    for (uint32_t lane = 0; lane < VRS_MIN(VRS_LANES, note->vertex_count - block * VRS_LANES); lane++)
        for (int n = 0; n < 4; n++) {
            ranges[lane * step + n].low -= note->positions[block * VRS_LANES + lane][n];
            ranges[lane * step + n].high -= note->positions[block * VRS_LANES + lane][n];
        }
    note->blocks[block] = ranges;
}

static VrsVertexRange *new_ranges(const VrsBoundsThread *thread, size_t count) {
    VrsVertexRange *ranges = VRS_POOL_NEW(&thread->tile->worker->scratch, VrsVertexRange, count);
    if (!ranges)
        vrs_lacks_memory(thread->pass);
    return ranges;
}

/* What `stage` has left in the thread's rows. */
static Outputs outputs_of(const VrsBoundsThread *thread, const VrsChunk *chunk, VrsStage stage) {
    return (Outputs){((const Note *)chunk->note)->stages[stage].program, vrs_stage_tag(stage), thread->rows};
}

/* ---- Tessellation ---- */

/* Fills `result`, the evaluation shader's input record. */
static bool shade_patch(VrsBoundsThread *thread, const VrsChunk *chunk, const VrsSeed *seed, VrsVertexRange *result) {
    const VrsJob *job = chunk->job;
    const VrsRecordLayout *inputs = &vrs_stage_of(job, VRS_STAGE_CONTROL)->records[VRS_INPUTS];
    const uint32_t count = job->plan->state.pre_raster.patch_control_points;
    VrsRow indices = {0}, instances;
    memcpy(indices.u, seed->indices, count * sizeof *seed->indices);
    vrs_fill_lanes(&instances, 0, VRS_LANES, job->draw.first_instance + seed->number / job->primitives_per_instance);
    if (!run_vertex_shader(thread, chunk, &(VrsAssembled){.vertex_indices = indices.u, .instance_indices = instances.u},
                           0, count))
        return false;
    const Outputs outputs = outputs_of(thread, chunk, VRS_STAGE_VERTEX);
    VrsVertexRange *points = vrs_new_record(thread, inputs->words);
    for (const VrsRecordField *field = inputs->fields; points && field < inputs->fields + inputs->field_count; field++)
        keep_slot(&outputs, field->slot, VRS_MIN(count, field->count), points + field->first, field->stride);
    const bool done = points && vrs_bound_patch(thread, chunk, &((Note *)chunk->note)->stages[VRS_STAGE_CONTROL], seed,
                                                points, result);
    free(points);
    return done;
}

static bool run_evaluation_shader(VrsBoundsThread *thread, const VrsChunk *chunk, uint32_t first, uint32_t lanes) {
    Note *note = chunk->note;
    VrsBoundStage *stage = &note->stages[VRS_STAGE_EVALUATION];
    const uint32_t *seeds = note->input.vertex_indices + first;
    const size_t count = seeds[lanes - 1] - seeds[0] + 1;
    const size_t words = vrs_stage_of(chunk->job, VRS_STAGE_EVALUATION)->records[VRS_INPUTS].words;
    VrsVertexRange *records = vrs_new_record(thread, count * words);
    bool done = records;
    for (size_t n = 0; done && n < count; n++)
        done = shade_patch(thread, chunk, &chunk->seeds[seeds[0] + n], records + n * words);
    if ((done = done && vrs_bind_stage(thread, chunk->job, VRS_STAGE_EVALUATION, stage))) {
        vrs_fill_evaluation_rows(chunk, stage->program->interface, &note->input, first, lanes, thread->rows);
        done = vrs_run_stage(
            thread, chunk->job, stage,
            &(VrsBatch){.lanes = vrs_first_lanes(lanes), .records = {{records, count * words * sizeof *records}}});
    }
    free(records);
    return done;
}

/* ---- Blocks of vertices ---- */

/* With the last stage that runs once for each vertex. */
static bool shade_vertices(VrsBoundsThread *thread, const VrsChunk *chunk, uint32_t first, uint32_t lanes,
                           Outputs *outputs) {
    const bool done = chunk->seeds
                          ? run_evaluation_shader(thread, chunk, first, lanes)
                          : run_vertex_shader(thread, chunk, &((const Note *)chunk->note)->input, first, lanes);
    *outputs = outputs_of(thread, chunk, chunk->seeds ? VRS_STAGE_EVALUATION : VRS_STAGE_VERTEX);
    return done;
}

static bool shade_block(VrsBoundsThread *thread, const VrsChunk *chunk, uint32_t block) {
    Note *note = chunk->note;
    const VrsLinkage *linkage = &chunk->job->plan->linkage;
    const uint32_t first = block * VRS_LANES, lanes = VRS_MIN(VRS_LANES, note->vertex_count - first);
    VrsVertexRange *ranges = new_ranges(thread, (size_t)lanes * vrs_range_of_word(linkage->words));
    Outputs outputs;
    if (!ranges || !shade_vertices(thread, chunk, first, lanes, &outputs))
        return false;
    keep_vertices(&outputs, linkage, lanes, ranges);
    publish_block(chunk, block, ranges);
    return true;
}

/* ---- Mesh and geometry shaders, which take a whole chunk at once ---- */

static bool shade_mesh(VrsBoundsThread *thread, const VrsChunk *chunk) {
    Note *note = chunk->note;
    const VrsLinkage *linkage = &chunk->job->plan->linkage;
    const VrsWordRange flat = linkage->groups[VRS_GROUP_FLAT];
    const size_t step = vrs_range_of_word(linkage->words);
    uint16_t slots[4 + VRS_MAX_VERTEX_WORDS] = {VRS_SLOT_POSITION, VRS_SLOT_POSITION + 1, VRS_SLOT_POSITION + 2,
                                                VRS_SLOT_POSITION + 3};
    uint32_t count = 4;
    for (uint32_t word = 1; word < flat.first + flat.count; word++)
        slots[count++] = linkage->word_slots[word];
    VrsVertexRange *ranges = new_ranges(thread, note->vertex_count * step);
    if (!ranges || !vrs_bound_mesh(thread, chunk, note->stages, &note->input, slots, count, step, ranges))
        return false;
    for (uint32_t first = 0; first < note->vertex_count; first += VRS_LANES)
        publish_block(chunk, first / VRS_LANES, ranges + first * step);
    return true;
}

/* For each input vertex, a range for each input of the geometry shader. */
static VrsVertexRange *shade_inputs(VrsBoundsThread *thread, const VrsChunk *chunk, const VrsInterface *stage) {
    const Note *note = chunk->note;
    const uint32_t count = note->input.vertex_count;
    VrsVertexRange *ranges = new_ranges(thread, (size_t)count * stage->input_count);
    for (uint32_t first = 0; ranges && first < count; first += VRS_LANES) {
        const uint32_t lanes = VRS_MIN(VRS_LANES, count - first);
        Outputs outputs;
        if (!shade_vertices(thread, chunk, first, lanes, &outputs))
            return NULL;
        for (uint32_t n = 0; n < stage->input_count; n++)
            keep_slot(&outputs, stage->inputs[n].slot, lanes, ranges + (size_t)first * stage->input_count + n,
                      stage->input_count);
    }
    return ranges;
}

static uint32_t geometry_input(const VrsChunk *chunk, const VrsInterface *stage, const VrsVertexRange *ranges,
                               uint32_t index, uint32_t invocation) {
    const VrsAssembled *input = &((const Note *)chunk->note)->input;
    const VrsVariable *variable = &stage->inputs[index];
    const uint32_t source = invocation / stage->geometry.invocations;
    switch (variable->part <= VRS_PART_HIGH ? variable->slot : VRS_SLOT_COUNT) {
    case VRS_SLOT_PRIMITIVE_ID: return vrs_primitive_id(chunk, source);
    case VRS_SLOT_INVOCATION_ID: return invocation % stage->geometry.invocations;
    case VRS_SLOT_VIEW_INDEX: return chunk->view;
    default: break;
    }
    if (variable->vertex >= input->corner_count)
        return 0;
    const size_t vertex = input->corners[source * input->corner_count + variable->vertex];
    return vrs_vertex_part(&ranges[vertex * stage->input_count + index], variable->part);
}

/* Returns how many vertices it emits, of which it keeps those that `ranges` has room for; or -1. */
static int64_t emit_vertices(VrsBoundsThread *thread, const VrsChunk *chunk, const VrsVertexRange *inputs,
                             VrsVertexRange *ranges) {
    const Note *note = chunk->note;
    const VrsBoundStage *bound = &note->stages[VRS_STAGE_GEOMETRY];
    const VrsInterface *stage = bound->program->interface;
    const VrsLinkage *linkage = &chunk->job->plan->linkage;
    const uint32_t invocations = chunk->primitive_count * stage->geometry.invocations;
    const size_t vertex_words = stage->output_count + 1, lane_words = stage->geometry.max_vertices * vertex_words;
    uint32_t *emitted = VRS_POOL_NEW(&thread->tile->worker->scratch, uint32_t, VRS_LANES * lane_words);
    if (!emitted) {
        vrs_lacks_memory(thread->pass);
        return -1;
    }
    int64_t count = 0;
    for (uint32_t first = 0; first < invocations; first += VRS_LANES) {
        const uint32_t lanes = VRS_MIN(VRS_LANES, invocations - first);
        VrsBatch batch = {.lanes = vrs_first_lanes(lanes), .emitted = emitted};
        for (uint32_t n = 0; n < stage->input_count; n++)
            for (uint32_t lane = 0; lane < lanes; lane++)
                thread->rows[stage->inputs[n].row].u[lane] = geometry_input(chunk, stage, inputs, n, first + lane);
        if (!vrs_run_stage(thread, chunk->job, bound, &batch))
            return -1;
        for (uint32_t lane = 0; lane < lanes; lane++)
            for (uint32_t vertex = 0; vertex < batch.emitted_count[lane]; vertex++, count++)
                if (count < note->vertex_count)
                    keep_vertices(&(Outputs){bound->program, VRS_TAG_GEOMETRY, NULL,
                                             emitted + lane * lane_words + vertex * vertex_words + 1},
                                  linkage, 1, ranges + count * vrs_range_of_word(linkage->words));
    }
    return count;
}

static bool shade_geometry(VrsBoundsThread *thread, const VrsChunk *chunk) {
    Note *note = chunk->note;
    VrsBoundStage *bound = &note->stages[VRS_STAGE_GEOMETRY];
    if (!vrs_bind_stage(thread, chunk->job, VRS_STAGE_GEOMETRY, bound))
        return false;
    const size_t step = vrs_range_of_word(chunk->job->plan->linkage.words);
    const VrsVertexRange *inputs = shade_inputs(thread, chunk, bound->program->interface);
    VrsVertexRange *ranges = inputs ? new_ranges(thread, note->vertex_count * step) : NULL;
    const int64_t count = ranges ? emit_vertices(thread, chunk, inputs, ranges) : -1;
    if (count < 0)
        return false;
    /* Where it may emit other vertices than the reference's, nothing says which are which. */
    for (size_t n = 0; count != note->vertex_count && n < note->vertex_count * step; n++)
        ranges[n] = (VrsVertexRange){-INFINITY, INFINITY, VRS_TAG_GEOMETRY};
    for (uint32_t first = 0; first < note->vertex_count; first += VRS_LANES)
        publish_block(chunk, first / VRS_LANES, ranges + first * step);
    return true;
}

static const VrsVertexRange *find_vertex(VrsBoundsThread *thread, const VrsChunk *chunk, uint32_t vertex) {
    Note *note = chunk->note;
    const VrsLinkage *linkage = &chunk->job->plan->linkage;
    const uint32_t block = vertex / VRS_LANES;
    VRS_ASSERT(vertex < note->vertex_count);
    if (!note->blocks[block]) {
        pthread_mutex_lock(&note->lock);
        const bool done = note->blocks[block] || (linkage->geometry  ? shade_geometry(thread, chunk)
                                                  : !linkage->vertex ? shade_mesh(thread, chunk)
                                                                     : shade_block(thread, chunk, block));
        pthread_mutex_unlock(&note->lock);
        if (!done)
            return NULL;
    }
    return note->blocks[block] + (size_t)(vertex % VRS_LANES) * vrs_range_of_word(linkage->words);
}

bool vrs_find_vertex_ranges(VrsBoundsThread *thread, VrsBoundStage *fragment) {
    const VrsFragments *batch = thread->batch;
    VRS_ASSERT(batch->runs.count <= VRS_BATCH_QUADS); /* no plan with hooks shades by pixel */
    for (uint32_t run = 0; run < batch->runs.count; run++)
        for (int corner = 0; corner < 3; corner++)
            if (!(thread->vertices[run][corner] =
                      find_vertex(thread, batch->chunks[run], batch->runs.items[run].primitive->vertices[corner])))
                return false;
    if (!fragment)
        return true;
    Note *note = batch->chunks[0]->note;
    pthread_mutex_lock(&note->lock);
    const bool bound = vrs_bind_stage(thread, batch->job, VRS_STAGE_FRAGMENT, &note->stages[VRS_STAGE_FRAGMENT]);
    *fragment = note->stages[VRS_STAGE_FRAGMENT];
    pthread_mutex_unlock(&note->lock);
    return bound;
}
