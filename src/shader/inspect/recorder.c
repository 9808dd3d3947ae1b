/* A recording's life, and the two runs that fill it. */
#include "shader/inspect/recorder.h"
#include "base/error.h"
#include "shader/compile.h"
#include "shader/ir/marks.h"

#include <stdlib.h>

static bool attempt(Recorder *r, void (*work)(Recorder *r, const Group *group, const Node *mark), const Group *group,
                    const Node *mark) {
    if (setjmp(r->job.escape))
        return false;
    work(r, group, mark);
    return true;
}

static void read_module(Recorder *r, const Group *group, const Node *mark) {
    ((Module *)r->unit->module)->job = &r->job;
    vrs_read_symbols(&r->symbols, &r->job, r->unit->module);
    r->known = JOB_NEW(&r->job, Known, r->unit->module->bound);
    r->recording.inputs = r->unit->inputs ? r->unit->inputs : JOB_NEW(&r->job, VrsVariable, 1);
    r->recording.input_count = r->unit->input_count;
    r->recording.outputs = JOB_NEW(&r->job, VrsOutput, r->unit->output_count);
    r->recording.output_count = r->unit->output_count;
}

VrsRecording *vrs_recording_create(const VrsProgramInfo *shader, VrsError *error) {
    Recorder *r = calloc(1, sizeof *r);
    VrsProgramInfo own = *shader;
    if (!r || !(own.code = vrs_arena_copy(&r->job.arena, shader->code, shader->code_bytes))) {
        free(r);
        vrs_fail_memory(error);
        return NULL;
    }
    r->job.error = error;
    r->job.doublings = 2;
    r->recording.shader = (VrsProgramInfo){own.code, own.code_bytes, own.stage};
    if ((r->unit = vrs_unit_create_marked(&own, error)) && attempt(r, read_module, NULL, NULL))
        return &r->recording;
    vrs_recording_destroy(&r->recording);
    return NULL;
}

void vrs_recording_destroy(VrsRecording *recording) {
    Recorder *r = (Recorder *)recording;
    if (!r)
        return;
    free(recording->events);
    free(recording->scalars);
    free(recording->calls);
    free(recording->visits);
    free(r->results);
    vrs_unit_destroy(r->unit);
    vrs_arena_free(&r->job.arena);
    free(r);
}

/* ---- The plain run ---- */

static bool watch_plain(void *user, const Group *group, const Node *node) {
    Recorder *r = user;
    const Invocation *self = lane_of(group, r->lane);
    if (node->kind == NODE_OUTPUT)
        r->recording.outputs[node->immediate] =
            (VrsOutput){r->unit->outputs[node->immediate], self->outputs[node->immediate]};
    r->recording.discarded = self->discarded;
    return node->kind != NODE_MARK || !is_running(self) || attempt(r, vrs_record_mark, group, node);
}

static void begin(Recorder *r, const Group *group, const Node *mark) {
    vrs_begin_events(r);
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t x = ((const KeyedValue *)a)->key, y = ((const KeyedValue *)b)->key;
    return (x > y) - (x < y);
}

static void finish(Recorder *r, const Group *group, const Node *mark) {
    vrs_find_visits(r);
    if (r->result_count)
        qsort(r->results, r->result_count, sizeof *r->results, compare_keys);
    /* Blocks in an unusual order may hide the turns of a loop. Those results get no bounds, and not another's. */
    for (uint32_t n = 1; n < r->result_count; n++)
        if (r->results[n].key == r->results[n - 1].key)
            r->results[n].value.type = r->results[n - 1].value.type = NULL;
}

bool vrs_record_invocation(VrsRecording *recording, const VrsShaderRun *run, VrsError *error) {
    Recorder *r = (Recorder *)recording;
    r->job.error = error;
    r->lane = run->lane;
    recording->corner = run->lane % 4;
    recording->helpers = (run->batch->helpers | ~run->batch->lanes) >> (run->lane - recording->corner) & 15;
    return attempt(r, begin, NULL, NULL) && vrs_rerun(r->unit, run, watch_plain, r, error) &&
           attempt(r, finish, NULL, NULL);
}

void vrs_record_drawn(VrsRecording *recording, const VrsShaderRun *run) {
    const VrsInterface *interface = run->interface;
    recording->drawn_discarded = run->batch->discarded >> run->lane & 1;
    for (VrsOutput *output = recording->outputs; output < recording->outputs + recording->output_count; output++)
        for (uint32_t n = 0; n < interface->output_count; n++)
            if (interface->outputs[n].slot == output->variable.slot)
                output->drawn = run->batch->rows[interface->outputs[n].row].u[run->lane];
}

bool vrs_recording_is_as_drawn(const VrsRecording *recording) {
    for (uint32_t n = 0; n < recording->output_count && !recording->discarded; n++)
        if (recording->outputs[n].bits != recording->outputs[n].drawn)
            return false;
    return recording->discarded == recording->drawn_discarded;
}

/* ---- The run with bounds ---- */

static bool watch_bounds(void *user, const Group *group, const Node *node) {
    Recorder *r = user;
    const Invocation *self = lane_of(group, r->lane);
    if (node->kind != NODE_MARK || !is_running(self))
        return true;
    const KeyedValue wanted = {vrs_pass_mark(&r->context, r->unit->ir.code + node->origin, node)};
    const KeyedValue *found =
        r->result_count ? bsearch(&wanted, r->results, r->result_count, sizeof wanted, compare_keys) : NULL;
    if (!found || !found->value.type || found->value.type->scalars != node->immediate)
        return true;
    for (uint32_t n = 0; n < node->immediate; n++) {
        uint32_t parts[MARK_PARTS];
        for (uint32_t part = 0; part < MARK_PARTS; part++)
            parts[part] = operand_value(self, node, n * MARK_PARTS + part);
        VrsScalar *scalar = &r->recording.scalars[found->value.first + n];
        *scalar = (VrsScalar){scalar->bits, parts[MARK_LOW],     parts[MARK_HIGH], parts[MARK_ORIGIN],
                              true,         parts[MARK_IS_FLOAT]};
    }
    return true;
}

/* An input needs ends or an origin only if they say something here. Elsewhere in the fragment, any float may. */
static void find_input_bounds(const VrsShaderRun *run, uint8_t bounds[VRS_SLOT_COUNT]) {
    const VrsRow *values[VRS_SLOT_COUNT] = {0};
    for (const VrsVariable *input = run->interface->inputs;
         input < run->interface->inputs + run->interface->input_count; input++) {
        const VrsRow *row = &run->batch->rows[input->row];
        if (input->part == VRS_PART_VALUE)
            values[input->slot] = row;
        if (input->slot < VRS_SLOT_BUILT_INS && input->interpolation != VRS_FLAT)
            bounds[input->slot] |= VRS_INPUT_HAS_ENDS;
        for (VrsLaneMask lanes = run->batch->lanes; lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctzll(lanes);
            if (input->part == VRS_PART_ORIGIN && row->u[lane])
                bounds[input->slot] |= VRS_INPUT_HAS_ENDS | VRS_INPUT_HAS_ORIGIN;
            else if (input->part != VRS_PART_ORIGIN && row->u[lane] != values[input->slot]->u[lane])
                bounds[input->slot] |= VRS_INPUT_HAS_ENDS;
        }
    }
}

bool vrs_record_bounds(VrsRecording *recording, const VrsProgramInfo *shader, const VrsShaderRun *run,
                       VrsError *error) {
    Recorder *r = (Recorder *)recording;
    uint8_t input_bounds[VRS_SLOT_COUNT] = {0};
    find_input_bounds(run, input_bounds);
    VrsProgramInfo info = *shader;
    info.bounds = VRS_BOUNDS;
    info.input_bounds = input_bounds;
    Unit *unit = vrs_unit_create_marked(&info, error);
    r->lane = run->lane;
    r->context = (Context){r->unit->module};
    const bool ok = unit && vrs_rerun(unit, run, watch_bounds, r, error);
    vrs_unit_destroy(unit);
    return ok;
}
