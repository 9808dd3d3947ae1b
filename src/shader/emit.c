/* From allocated nodes to a program. */
#include "shader/emit.h"

#include "base/util.h"

#include <limits.h>

/* Costs are in the units of simd/shader_ops.h. */
enum { CALL_COST = 32, LOOKUP_COST = 128, LOOP_BUDGET = 1 << 28, MAX_SCRATCH_MEBIBYTES = 32 };

typedef struct Emitter {
    const Unit *unit;
    Job *job;
    VrsArena *arena;
    VrsProgram *program;
    VrsInstruction *instructions;
    Call *calls;
    ScalarStep *steps;
    uint32_t instruction_count, call_count, step_count;
    uint32_t *instruction_at; /* by a node's position: its instruction */
    uint32_t *input_number;   /* by an input's `immediate`: its place in the interface */
    uint64_t cost, *cost_at;  /* of all instructions so far, and before each open loop */
    uint32_t level, levels;
    bool has_barriers;
    Call *open_steps; /* the call that the next scalar step may join */
    struct {
        const Node *node;
        ScalarStep *step;
    } open_load; /* the scalar load that the next step may follow */
} Emitter;

static void *keep(Emitter *e, const void *from, size_t count, size_t size) {
    void *memory = vrs_job_alloc_in(e->job, e->arena, count, size);
    return from ? memcpy(memory, from, count * size) : memory;
}

static bool is_last_read(const Node *reader, const Node *value) {
    const bool in_variable = value->kind == NODE_VARIABLE || (value->kind == NODE_ARITHMETIC && value->link);
    return value->stored && value->last_use == reader->position && !in_variable;
}

static VrsInstruction *add_instruction(Emitter *e, VrsControl control, uint32_t cost) {
    VrsInstruction *instruction = &e->instructions[e->instruction_count++];
    VRS_ASSERT(e->instruction_count <= e->unit->order_count + 1);
    *instruction = (VrsInstruction){e->program->kernels->control[control], .control = control};
    e->cost += cost;
    e->open_steps = NULL;
    e->open_load.node = NULL;
    return instruction;
}

static VrsInstruction *add_control(Emitter *e, VrsControl control) {
    return add_instruction(e, control, 1);
}

static void set_operand(VrsInstruction *instruction, uint32_t index, const Node *reader, const Node *value) {
    instruction->operands[index] = value->home;
    instruction->form |= !is_varying(value) << index;
    instruction->last_reads |= is_last_read(reader, value) << index;
}

static Call *list_call(Emitter *e, CallKind kind) {
    Call *call = &e->calls[e->call_count++];
    *call = (Call){kind};
    for (uint32_t n = 0; n < VRS_COUNT(call->results); n++)
        call->results[n] = OPERAND_ABSENT;
    return call;
}

static Call *add_call(Emitter *e, CallKind kind) {
    add_control(e, VRS_CONTROL_CALL)->call = e->call_count;
    return list_call(e, kind);
}

static void join_step(Emitter *e, const Node *node, ScalarStep *step) {
    if (e->open_load.node && are_joined_loads(e->open_load.node, node) && e->open_load.step->following < UINT8_MAX) {
        e->open_load.step->following++;
        return;
    }
    e->open_load.node = node->width == WIDTH_WORD && node->detail != SPACE_ADDRESS ? node : NULL;
    e->open_load.step = step;
}

static void add_step(Emitter *e, const Node *node, const Node *result) {
    ScalarStep *step = &e->steps[e->step_count++];
    *step = (ScalarStep){.result = result->home,
                         .immediate = node->immediate,
                         .kind = node->kind == NODE_MOVE ? VRS_OP_COPY : node->op,
                         .detail = node->detail,
                         .bytes = width_bits(node->width) / CHAR_BIT};
    if (node->kind != NODE_CALL)
        step->evaluate = vrs_op_info[step->kind].evaluate;
    VRS_ASSERT(node->count <= VRS_COUNT(step->operands));
    for (uint32_t n = 0; n < node->count; n++) {
        VRS_ASSERT(!is_varying(node->args[n]));
        step->operands[n] = node->args[n]->home;
    }
    join_step(e, node, step);
}

static void emit_scalar(Emitter *e, const Node *node, const Node *result) {
    if (!e->open_steps) {
        Call *call = add_call(e, CALL_SCALARS);
        call->immediate = e->step_count;
        e->open_steps = call;
    }
    e->open_steps->detail++;
    e->cost++;
    add_step(e, node, result);
}

/* `node` gives the operands. */
static void emit_operation(Emitter *e, VrsOpcode op, const Node *node, const Node *result) {
    VrsInstruction *instruction = add_instruction(e, VRS_CONTROL_NONE, vrs_op_info[op].cost);
    const VrsOpShape shape = vrs_op_info[op].shape;
    const bool swap = (shape == VRS_SHAPE_COMMUTING || shape == VRS_SHAPE_FUSED) && !is_varying(node->args[0]) &&
                      is_varying(node->args[1]);
    for (uint32_t n = 0; n < node->count; n++)
        set_operand(instruction, n, node, node->args[swap && n < 2 ? 1 - n : n]);
    instruction->result = result->home;
    instruction->op = op;
    instruction->handler = e->program->kernels->arithmetic(op, instruction->form);
    VRS_ASSERT(instruction->handler);
}

static void emit_arithmetic(Emitter *e, const Node *node) {
    emit_operation(e, node->op, node, node);
}

static void emit_copy(Emitter *e, const Node *node, const Node *to) {
    if (!is_varying(node->args[0]) || node->args[0]->home != to->home)
        emit_operation(e, VRS_OP_COPY, node, to);
}

static void emit_move(Emitter *e, const Node *move) {
    if (!is_varying(move->target)) {
        emit_scalar(e, move, move->target);
    } else if (move->op == MOVE_LEAVING && move->region->divergent) {
        VrsInstruction *instruction = add_control(e, VRS_CONTROL_MOVE);
        set_operand(instruction, 0, move, move->args[0]);
        instruction->result = move->target->home;
    } else {
        emit_copy(e, move, move->target);
    }
}

/* A load may be left to the instruction of the one before. */
static Call *place_call(Emitter *e, const Node *node) {
    if (node->position && are_joined_loads(e->unit->order[node->position - 1], node)) {
        Call *first = &e->calls[e->instructions[e->instruction_count - 1].call];
        if (first->following + 1 < MAX_JOINED_LOADS) {
            first->following++;
            e->cost++;
            return list_call(e, CALL_LOAD);
        }
    }
    Call *call = add_call(e, node->op);
    if (node->count && node->args[0])
        e->instructions[e->instruction_count - 1].last_reads = is_last_read(node, node->args[0]);
    return call;
}

static void emit_call(Emitter *e, const Node *node) {
    Call *call = place_call(e, node);
    Operand *operands = keep(e, NULL, node->count, sizeof *operands);
    for (uint32_t n = 0; n < node->count; n++) {
        const Node *arg = node->args[n];
        operands[n] = !arg ? OPERAND_ABSENT : is_varying(arg) ? arg->home : arg->home | OPERAND_SCALAR;
        call->present |= arg && n < 32 ? 1u << n : 0;
    }
    call->operands = operands;
    call->count = node->count;
    call->bytes = width_bits(node->width) / CHAR_BIT;
    call->detail = node->detail;
    call->immediate = node->op == CALL_INTERPOLATE ? e->input_number[node->immediate] : node->immediate;
    if (node->stored)
        call->results[0] = node->home;
    e->has_barriers |= node->op == CALL_BARRIER;
    e->cost += node->op >= CALL_SAMPLE && node->op <= CALL_BOUND_LOOKUP ? LOOKUP_COST : CALL_COST;
}

static void emit_test(Emitter *e, const Node *node, VrsControl control) {
    VrsInstruction *instruction = add_control(e, control);
    set_operand(instruction, 0, node, node->args[0]);
    instruction->invert = node->immediate;
    instruction->level = e->level;
}

static void deepen(Emitter *e) {
    e->cost_at[e->level++] = e->cost;
    e->levels = VRS_MAX(e->levels, e->level);
}

static void emit_node(Emitter *e, const Node *node) {
    switch ((NodeKind)node->kind) {
    case NODE_ARITHMETIC:
    case NODE_CALL:
        if (!is_varying(node))
            emit_scalar(e, node, node);
        else
            (node->kind == NODE_CALL ? emit_call : emit_arithmetic)(e, node);
        break;
    case NODE_RESULT: e->calls[e->call_count - 1].results[node->immediate] = node->home; break;
    case NODE_MOVE: emit_move(e, node); break;
    case NODE_OUTPUT: emit_copy(e, node, node); break;
    case NODE_IF:
        emit_test(e, node, VRS_CONTROL_IF);
        deepen(e);
        break;
    case NODE_LOOP:
        add_control(e, VRS_CONTROL_LOOP)->level = e->level;
        deepen(e);
        break;
    case NODE_BREAK: emit_test(e, node, VRS_CONTROL_BREAK); break;
    case NODE_LEAVE: add_control(e, VRS_CONTROL_LEAVE); break;
    case NODE_REPEAT: {
        VrsInstruction *repeat = add_control(e, VRS_CONTROL_REPEAT);
        repeat->cost = e->cost - e->cost_at[e->level - 1];
        break;
    }
    case NODE_END: add_control(e, VRS_CONTROL_RESTORE)->level = --e->level; break;
    default: break;
    }
}

static void aim(Emitter *e, const Node *from, const Node *to, int32_t beyond) {
    uint32_t index = e->instruction_at[from->position];
    e->instructions[index].jump = (int32_t)(e->instruction_at[to->position] - index) + beyond;
}

static void aim_jumps(Emitter *e) {
    const Node **loops = JOB_NEW(e->job, const Node *, e->levels + 1);
    for (uint32_t at = 0; at < e->unit->order_count; at++) {
        const Node *node = e->unit->order[at];
        switch (node->kind) {
        case NODE_IF: aim(e, node, node->link, 0); break;
        case NODE_BREAK: aim(e, node, node->link, 1); break;
        case NODE_LOOP: *++loops = node; break;
        case NODE_LEAVE: aim(e, node, (*loops)->link, 0); break;
        case NODE_REPEAT: aim(e, node, *loops, 1); break;
        case NODE_END: loops -= node->link->kind == NODE_LOOP; break;
        default: break;
        }
    }
}

static void emit_binding(Emitter *e) {
    uint32_t *constants = keep(e, NULL, e->unit->scalar_count, sizeof *constants);
    for (const Node *node = e->unit->ir.per_draw.first; node; node = node->next) {
        if (is_constant(node))
            constants[node->home] = node->immediate;
        else
            add_step(e, node, node);
    }
    e->program->constants = constants;
    e->program->bind_steps = e->step_count;
}

static void keep_record(Emitter *e, VrsRecordLayout *record) {
    if (!record->numbers)
        return;
    record->fields = keep(e, record->fields, record->field_count, sizeof *record->fields);
    record->numbers = keep(e, record->numbers, VRS_SLOT_COUNT, sizeof *record->numbers);
}

static void emit_interface(Emitter *e) {
    const Unit *unit = e->unit;
    VrsInterface *interface = &e->program->interface;
    VrsVariable *inputs = keep(e, NULL, unit->input_count, sizeof *inputs);
    VrsVariable *outputs = keep(e, unit->outputs, unit->output_count, sizeof *outputs);
    for (uint32_t at = 0; at < unit->order_count; at++) {
        const Node *node = unit->order[at];
        if (node->kind == NODE_OUTPUT)
            outputs[node->immediate].row = node->home;
        if (node->kind == NODE_INPUT) {
            e->input_number[node->immediate] = interface->input_count;
            inputs[interface->input_count] = unit->inputs[node->immediate];
            inputs[interface->input_count++].row = node->home;
        }
    }
    keep_record(e, &interface->records[VRS_INPUTS]);
    keep_record(e, &interface->records[VRS_OUTPUTS]);
    interface->inputs = inputs;
    interface->outputs = outputs;
    interface->output_count = unit->output_count;
    interface->uniform_bytes = unit->shared_scalars * sizeof(uint32_t);
}

static uint32_t rows_for(size_t bytes) {
    return vrs_divide_up(bytes, sizeof(VrsRow));
}

static uint32_t count_batches(const Unit *unit) {
    return VRS_MAX(vrs_divide_up(unit->interface.workgroup_invocations, VRS_LANES), 1);
}

static void lay_out_rows(Emitter *e) {
    const Unit *unit = e->unit;
    VrsProgram *program = e->program;
    program->saved_row = unit->row_count;
    program->scalar_row = program->saved_row + rows_for(e->levels * sizeof(VrsLaneMask));
    program->private_row = program->scalar_row + rows_for(unit->run_scalars * sizeof(uint32_t));
    program->batch_rows = program->private_row + unit->private_bytes / sizeof(uint32_t);
    uint32_t rows = count_batches(unit) * program->batch_rows + rows_for(unit->workgroup_bytes);
    if (rows * sizeof(VrsRow) > (size_t)MAX_SCRATCH_MEBIBYTES << 20)
        vrs_job_fail(e->job, "the workgroup's invocations need over %d MiB together", MAX_SCRATCH_MEBIBYTES);
    program->interface.row_count = VRS_MAX(rows, rows_for(unit->scalar_count * sizeof(uint32_t)));
}

VrsProgram *vrs_unit_emit(const Unit *unit, const VrsProgramInfo *info, VrsArena *arena) {
    Job *job = unit->ir.job;
    uint32_t count = unit->order_count + 1;
    Emitter e = {
        unit,
        job,
        arena,
        .instructions = JOB_NEW(job, VrsInstruction, count),
        .calls = JOB_NEW(job, Call, count),
        .steps = JOB_NEW(job, ScalarStep, count + unit->scalar_count),
        .instruction_at = JOB_NEW(job, uint32_t, count),
        .input_number = JOB_NEW(job, uint32_t, unit->input_count),
        .cost_at = JOB_NEW(job, uint64_t, count),
    };
    VrsProgram *program = e.program = keep(&e, NULL, 1, sizeof *program);
    *program = (VrsProgram){
        .interface = unit->interface,
        .isa = info->isa,
        .kernels = vrs_shader_kernels(info->isa),
        .tier = keep(&e, NULL, 1, sizeof(Tier)),
        .constant_scalars = unit->constant_scalars,
        .shared_scalars = unit->shared_scalars,
        .run_scalars = unit->run_scalars,
        .scalar_count = unit->scalar_count,
        .tables = keep(&e, unit->tables, unit->table_words, sizeof *unit->tables),
        .table_bytes = unit->table_words * sizeof *unit->tables,
        .layout = keep(&e, info->bindings, info->binding_count, sizeof *info->bindings),
        .layout_count = info->binding_count,
        .workgroup_bytes = unit->workgroup_bytes,
    };
    emit_interface(&e);
    emit_binding(&e);
    for (uint32_t at = 0; at < unit->order_count; at++) {
        e.instruction_at[at] = e.instruction_count;
        emit_node(&e, unit->order[at]);
    }
    add_control(&e, VRS_CONTROL_STOP);
    VRS_ASSERT(e.level == 0);
    aim_jumps(&e);
    lay_out_rows(&e);
    /* Batches that take turns at a barrier all spend their budgets before any runs out. */
    program->loop_budget = LOOP_BUDGET / (e.has_barriers ? count_batches(unit) : 1);
    program->instructions = keep(&e, e.instructions, e.instruction_count, sizeof *e.instructions);
    program->instruction_count = e.instruction_count;
    program->calls = keep(&e, e.calls, e.call_count, sizeof *e.calls);
    program->steps = keep(&e, e.steps, e.step_count, sizeof *e.steps);
    program->arena = *arena;
    return program;
}
