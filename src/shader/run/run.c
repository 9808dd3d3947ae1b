/* Binding and running a program, and the calls that concern its stage. */
#include "base/util.h"
#include "shader/ir/doubles.h"
#include "shader/run/program.h"

#include <string.h>

enum { MAX_WORKGROUP_BATCHES = VRS_MAX_WORKGROUP_INVOCATIONS / VRS_LANES };

static void call_fence(Run *run, const Call *call) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/* Division by zero gives all ones. */
static void call_divide_wide(Run *run, const Call *call) {
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        uint64_t halves[4];
        for (uint32_t n = 0; n < VRS_COUNT(halves); n++)
            halves[n] = in_lane(lanes_of(run, call->operands[n]), lane);
        uint64_t divisor = halves[2] | halves[3] << 32;
        uint64_t quotient = divisor ? (halves[0] | halves[1] << 32) / divisor : UINT64_MAX;
        for (uint32_t n = 0; n < 2; n++)
            if (result_of(run, call, n))
                result_of(run, call, n)->u[lane] = (uint32_t)(quotient >> 32 * n);
    }
}

static void call_double(Run *run, const Call *call) {
    VrsRow spares[2 * DOUBLE_OPERANDS], *low = result_of(run, call, 0), *high = result_of(run, call, 1);
    const VrsRow *halves[2 * DOUBLE_OPERANDS];
    for (uint32_t n = 0; n < call->count; n++)
        halves[n] = row_of(run, call->operands[n], &spares[n]);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        uint64_t operands[DOUBLE_OPERANDS] = {0};
        for (uint32_t n = 0; n < call->count; n++)
            operands[n / 2] |= (uint64_t)halves[n]->u[lane] << n % 2 * 32;
        const uint64_t result = vrs_double_op(call->detail, operands);
        if (low)
            low->u[lane] = (uint32_t)result;
        if (high)
            high->u[lane] = (uint32_t)(result >> 32);
    }
}

static void call_invocation(Run *run, const Call *call) {
    uint32_t first = run->system_values[SYSTEM_INVOCATION];
    VrsRow *result = result_of(run, call, 0);
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        result->u[lane] = first + lane;
}

static void call_is_helper(Run *run, const Call *call) {
    for (uint32_t lane = 0; lane < VRS_LANES; lane++)
        result_of(run, call, 0)->u[lane] = -(uint32_t)(run->helpers >> lane & 1);
}

static void call_demote(Run *run, const Call *call) {
    run->demoted |= run->machine.active;
    run->helpers |= run->machine.active;
}

static void call_kill(Run *run, const Call *call) {
    call_demote(run, call);
    run->machine.killed |= run->machine.active;
}

static void call_interpolate(Run *run, const Call *call) {
    VrsRow spares[2];
    const VrsRow *arguments[] = {row_of(run, call->operands[1], &spares[0]),
                                 row_of(run, call->operands[2], &spares[1])};
    const VrsVariable *input = &run->program->interface.inputs[call->immediate];
    run->batch->interpolate(run->batch, input, call->detail, arguments, result_of(run, call, 0));
}

static void call_widen_attachment(Run *run, const Call *call) {
    VrsRow spares[3], unused[3], *rows[3][MAX_CALL_RESULTS] = {0};
    for (uint32_t n = 0; n < 3; n++) {
        VrsRow *row = rows[n][call->immediate] = result_of(run, call, n) ? result_of(run, call, n) : &unused[n];
        *row = n < 2 ? *row_of(run, call->operands[2 + n], &spares[n]) : (VrsRow){0};
    }
    uint32_t descriptor = in_lane(lanes_of(run, call->operands[0]), __builtin_ctzll(run->machine.active | 1ull << 63));
    if (run->batch->widen_attachment)
        run->batch->widen_attachment(run->batch, find_descriptor(run, descriptor).texture,
                                     row_of(run, call->operands[1], &spares[2]), rows[0], rows[1], rows[2]);
}

static void call_emit_vertex(Run *run, const Call *call) {
    VrsBatch *batch = run->batch;
    uint32_t max_vertices = run->program->interface.geometry.max_vertices;
    FOR_EACH_LANE(lane, run->machine.active) {
        if (batch->emitted_count[lane] == max_vertices)
            continue;
        uint32_t *vertex = batch->emitted + (lane * max_vertices + batch->emitted_count[lane]++) * (call->count + 1);
        vertex[0] = (run->in_strip >> lane & 1 ? 0 : VRS_BEGINS_STRIP) | call->detail << VRS_STREAM_SHIFT;
        for (uint32_t n = 0; n < call->count; n++)
            vertex[n + 1] = in_lane(lanes_of(run, call->operands[n]), lane);
    }
    run->in_strip |= run->machine.active;
}

static void call_end_primitive(Run *run, const Call *call) {
    run->in_strip &= ~run->machine.active;
}

static void call_scalars(Run *run, const Call *call) {
    vrs_run_steps(run, run->program->steps + call->immediate, call->detail);
}

static CallFunction *const call_functions[CALL_KINDS] = {
    [CALL_LOAD] = vrs_call_load,
    [CALL_STORE] = vrs_call_store,
    [CALL_ATOMIC] = vrs_call_atomic,
    [CALL_BUFFER_SIZE] = vrs_call_buffer_size,
    [CALL_FENCE] = call_fence,
    [CALL_SAMPLE] = vrs_call_image,
    [CALL_GATHER] = vrs_call_image,
    [CALL_QUERY_LOD] = vrs_call_image,
    [CALL_FETCH] = vrs_call_image,
    [CALL_QUERY_SIZE] = vrs_call_image,
    [CALL_QUERY_COUNTS] = vrs_call_image,
    [CALL_IMAGE_STORE] = vrs_call_image,
    [CALL_IMAGE_ATOMIC] = vrs_call_image,
    [CALL_BOUND_LOOKUP] = vrs_call_bound_lookup,
    [CALL_DIVIDE_WIDE] = call_divide_wide,
    [CALL_DOUBLE] = call_double,
    [CALL_DERIVATIVE] = vrs_call_derivative,
    [CALL_ACTIVE_ONLY] = vrs_call_active_only,
    [CALL_BALLOT] = vrs_call_ballot,
    [CALL_SHUFFLE] = vrs_call_shuffle,
    [CALL_SCAN] = vrs_call_scan,
    [CALL_SYSTEM_VALUE] = call_invocation,
    [CALL_IS_HELPER] = call_is_helper,
    [CALL_DEMOTE] = call_demote,
    [CALL_KILL] = call_kill,
    [CALL_INTERPOLATE] = call_interpolate,
    [CALL_EMIT_VERTEX] = call_emit_vertex,
    [CALL_END_PRIMITIVE] = call_end_primitive,
    [CALL_WIDEN_ATTACHMENT] = call_widen_attachment,
    [CALL_SCALARS] = call_scalars,
};

CallFunction *vrs_call_function(const Call *call) {
    return call_functions[call->kind];
}

static const VrsInstruction *make_call(VrsMachine *machine, const VrsInstruction *instruction) {
    Run *run = (Run *)machine;
    const Call *call = &run->program->calls[instruction->call];
    if (call->kind == CALL_BARRIER) {
        run->resume = instruction + 1;
        return NULL;
    }
    call_functions[call->kind](run, call);
    bool only_helpers_left = call->kind == CALL_KILL && !(run->batch->lanes & ~run->helpers);
    return only_helpers_left ? NULL : instruction + 1;
}

void vrs_program_bind(const VrsProgram *program, const VrsBindings *bindings, VrsRow *scratch, void *uniforms) {
    Run run = {.program = program, .bindings = bindings, .scalars = (uint32_t *)scratch};
    memcpy(run.scalars, program->constants, program->scalar_count * sizeof *run.scalars);
    vrs_run_steps(&run, program->steps, program->bind_steps);
    memcpy(uniforms, run.scalars, program->shared_scalars * sizeof *run.scalars);
    memcpy(uniforms, &bindings, sizeof bindings);
}

/* In parts: clearing the whole struct at once takes as long as a small shader. */
static void begin_run(Run *run, const VrsProgram *program, const void *uniforms, VrsRow *rows, VrsLaneMask lanes) {
    memcpy(&run->bindings, uniforms, sizeof run->bindings);
    run->machine = (VrsMachine){rows,
                                uniforms,
                                lanes,
                                .saved = (VrsLaneMask *)(rows + program->saved_row),
                                .budget = program->loop_budget,
                                .call = make_call};
    run->program = program;
    run->batch = NULL;
    run->scalars = NULL;
    run->helpers = run->demoted = run->in_strip = 0;
    run->system_values[SYSTEM_INVOCATION] = 0;
    run->fine_derivatives = run->bindings->other_derivatives ? UINT64_MAX : 0;
    run->seen = 0;
    run->workgroup_memory = NULL;
    run->resume = program->instructions;
    if (program->run_scalars > program->shared_scalars) {
        run->scalars = memcpy(rows + program->scalar_row, uniforms, program->shared_scalars * sizeof *run->scalars);
        run->machine.scalars = run->scalars;
    }
    if (program->private_row < program->batch_rows)
        memset(rows + program->private_row, 0, (program->batch_rows - program->private_row) * sizeof *rows);
}

static void interpret(Run *run, const VrsInstruction *first) {
    const VrsProgram *program = run->program;
    Tier *tier = program->tier;
    const int64_t budget = run->machine.budget;
    vrs_interpret(&run->machine, first);
    if (atomic_load_explicit(&tier->patience, memory_order_relaxed) <= 0)
        return;
    const VrsInstruction *end = run->resume ? run->resume : program->instructions + program->instruction_count;
    const int64_t work = VRS_MAX(end - first, 1) + budget - run->machine.budget;
    const int64_t before = atomic_fetch_sub_explicit(&tier->patience, work, memory_order_relaxed);
    if (before > 0 && before <= work)
        tier->generate(program);
}

/* Runs to the end or to a barrier. */
static bool continue_run(Run *run) {
    const VrsInstruction *first = run->resume;
    run->resume = NULL;
    const MachineCode *code = atomic_load_explicit(&run->program->tier->code, memory_order_acquire);
    if (code)
        code->run(code, &run->machine, first - run->program->instructions);
    else
        interpret(run, first);
    return run->machine.budget >= 0;
}

bool vrs_program_run(const VrsProgram *program, VrsBatch *batch) {
    VRS_ASSERT(!program->interface.workgroup_invocations);
    Run run;
    begin_run(&run, program, batch->uniforms, batch->rows, batch->lanes);
    run.batch = batch;
    run.helpers = batch->helpers;
    if (program->interface.stage == VK_SHADER_STAGE_GEOMETRY_BIT)
        memset(batch->emitted_count, 0, sizeof batch->emitted_count);
    bool finished = continue_run(&run);
    batch->discarded = run.demoted;
    return finished;
}

/* `batch` is NULL for a compute shader. */
static bool run_workgroups(const VrsProgram *program, const void *uniforms, VrsRow *scratch, const uint32_t id[3],
                           uint32_t span, const uint32_t count[3], VrsBatch *batch) {
    Run runs[MAX_WORKGROUP_BATCHES];
    uint32_t invocations = span * program->interface.workgroup_invocations,
             batches = vrs_divide_up(invocations, VRS_LANES);
    VRS_ASSERT(span >= 1 && span <= program->interface.workgroups_per_run && batches <= MAX_WORKGROUP_BATCHES);
    uint8_t *shared = memset(scratch + batches * program->batch_rows, 0, program->workgroup_bytes);
    for (uint32_t n = 0; n < batches; n++) {
        Run *run = &runs[n];
        begin_run(run, program, uniforms, scratch + n * program->batch_rows,
                  vrs_first_lanes(invocations - n * VRS_LANES));
        memcpy(run->system_values + SYSTEM_WORKGROUP_ID, id, 3 * sizeof *id);
        memcpy(run->system_values + SYSTEM_WORKGROUP_COUNT, count, 3 * sizeof *count);
        run->system_values[SYSTEM_INVOCATION] = n * VRS_LANES;
        run->workgroup_memory = shared;
        run->batch = batch;
    }
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (Run *run = runs; run < runs + batches; run++) {
            if (run->resume && !continue_run(run))
                return false;
            waiting |= run->resume != NULL;
        }
    }
    return true;
}

bool vrs_program_run_workgroup(const VrsProgram *program, const void *uniforms, VrsRow *scratch, const uint32_t id[3],
                               uint32_t span, const uint32_t count[3]) {
    return run_workgroups(program, uniforms, scratch, id, span, count, NULL);
}

static void fill_mesh_input(const VrsInterface *stage, const VrsVariable *input, const VrsWorkgroups *workgroups,
                            VrsRow *row) {
    fill_row(row, input->slot == VRS_SLOT_VIEW_INDEX   ? workgroups->view
                  : input->slot == VRS_SLOT_DRAW_INDEX ? workgroups->draw_index
                                                       : 0);
    for (uint32_t n = 1; input->slot == VRS_SLOT_RECORD + VRS_OUTPUTS && n < workgroups->span; n++)
        for (uint32_t lane = 0; lane < stage->workgroup_invocations; lane++)
            row->u[n * stage->workgroup_invocations + lane] = n * stage->records[VRS_OUTPUTS].words * sizeof(uint32_t);
}

bool vrs_program_run_mesh_stage(const VrsProgram *program, VrsBatch *batch, const VrsWorkgroups *workgroups) {
    const VrsInterface *stage = &program->interface;
    for (uint32_t n = 0; n * VRS_LANES < stage->workgroup_invocations; n++)
        for (const VrsVariable *input = stage->inputs; input < stage->inputs + stage->input_count; input++)
            fill_mesh_input(stage, input, workgroups, &batch->rows[n * program->batch_rows + input->row]);
    batch->lanes = vrs_first_lanes(VRS_LANES);
    return run_workgroups(program, batch->uniforms, batch->rows, workgroups->id, workgroups->span, workgroups->count,
                          batch);
}
