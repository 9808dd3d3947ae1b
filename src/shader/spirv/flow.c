/* Blocks, branches and calls. */
#include "shader/spirv/flow.h"

enum { MAX_NESTING = 256, STEPS_PER_BLOCK = 16 };

Block *vrs_block(Translator *t, uint32_t number) {
    const Id *id = vrs_module_id(&t->module, number);
    if (!id->block || id->block->id != number)
        INVALID(t, "%%%u is not a block", number);
    return id->block;
}

uint32_t vrs_defer(Translator *t, Block *block) {
    uint32_t earlier = block->deferred;
    block->deferred = t->ir->region->loop_depth + 1;
    return earlier;
}

/* ---- Phis: each edge puts their operands in cells of the block's own ---- */

/* The phi at or after `at`, or NULL. */
static const uint32_t *find_phi(Translator *t, const uint32_t *at) {
    for (; opcode_of(at) == SpvOpLine || opcode_of(at) == SpvOpNoLine || vrs_module_is_non_semantic(&t->module, at);
         at += length_of(at))
        vrs_job_spend(t->job, 1);
    return opcode_of(at) == SpvOpPhi ? at : NULL;
}

#define FOR_EACH_PHI(block)                                                                                            \
    for (const uint32_t *phi = find_phi(t, (block)->first); phi; phi = find_phi(t, phi + length_of(phi)))

static void reserve_phi_cells(Translator *t, Block *block) {
    if (block->phi_frame == t->frame->serial)
        return;
    block->phi_frame = t->frame->serial;
    block->phi_cell = t->cell_count;
    FOR_EACH_PHI(block) {
        vrs_new_cells(t, vrs_type(t, phi[1])->scalars);
    }
}

static Value phi_operand(Translator *t, const uint32_t *phi, const Block *from) {
    vrs_job_spend(t->job, length_of(phi));
    for (uint32_t n = 3; n + 1 < length_of(phi); n += 2)
        if (phi[n + 1] == from->id)
            return vrs_value(t, phi[n]);
    INVALID(t, "the phi %%%u has no operand for block %%%u", phi[2], from->id);
}

static void branch(Translator *t, const Block *from, Block *to, Node *condition) {
    if (has_bits(condition, 0))
        return;
    reserve_phi_cells(t, to);
    Edge *edge = vrs_new_edge(t, to, condition, t->cell_count);
    Node **cells = edge->cells + to->phi_cell;
    FOR_EACH_PHI(to) {
        uint32_t count = vrs_type(t, phi[1])->scalars;
        memcpy(cells, scalars_of(t, phi_operand(t, phi, from), 0, count), count * sizeof *cells);
        cells += count;
    }
    vrs_add_edge(t, edge);
}

/* Leaves the cells empty, so that later joins have nothing to do for them. */
static Value take_cells(Translator *t, const Type *type, uint32_t first) {
    Value value = vrs_new_value(t, type);
    for (uint32_t n = 0; n < type->scalars; n++) {
        value.scalars[n] = t->cells[first + n] ? t->cells[first + n] : vrs_ir_constant(t->ir, 0);
        t->cells[first + n] = NULL;
    }
    return value;
}

static void define_phis(Translator *t, Block *block) {
    reserve_phi_cells(t, block);
    uint32_t cell = block->phi_cell;
    FOR_EACH_PHI(block) {
        const Type *type = vrs_type(t, phi[1]);
        vrs_define(t, phi[2], take_cells(t, type, cell));
        cell += type->scalars;
    }
}

/* ---- Calls ---- */

/* Returns false if no lane comes back. */
static bool run_function(Translator *t, Function *function, Value *result) {
    if (function->running || !function->entry)
        INVALID(t, "function %%%u is recursive or has no body", function->first[2]);
    Frame frame = {.serial = ++t->frame_count, .result = vrs_type(t, function->first[1])}, *caller = t->frame;
    frame.first_cell = vrs_new_cells(t, frame.result->scalars);
    t->frame = &frame;
    function->running = true;
    vrs_defer(t, &frame.exit);
    vrs_add_edge(t, vrs_new_edge(t, function->entry, vrs_ir_constant(t->ir, ALL_ONES), t->cell_count));
    vrs_walk(t, function->entry);
    Edge *edge = vrs_join_edges(t, &frame.exit);
    if (t->scope->edges)
        INVALID(t, "a branch leaves function %%%u", function->first[2]);
    if (edge) {
        vrs_restore_cells(t, edge);
        *result = take_cells(t, frame.result, frame.first_cell);
        vrs_drop_edge(t, edge);
    }
    function->running = false;
    t->frame = caller;
    t->cell_count = frame.first_cell;
    return edge;
}

static Function *find_function(Translator *t, uint32_t id) {
    Function *function = vrs_module_id(&t->module, id)->function;
    if (!function)
        INVALID(t, "%%%u is not a function", id);
    return function;
}

static bool call(Translator *t) {
    const uint32_t *at = t->at;
    Function *function = find_function(t, word(t, 3));
    uint32_t argument = 4;
    for (const uint32_t *p = function->first; p < function->end && opcode_of(p) != SpvOpLabel; p += length_of(p)) {
        vrs_job_spend(t->job, 1);
        if (opcode_of(p) == SpvOpFunctionParameter) {
            Id *parameter = vrs_module_id(&t->module, p[2]);
            parameter->value = operand(t, argument++);
            parameter->frame = 0;
        }
    }
    Value result;
    if (!run_function(t, function, &result))
        return false;
    t->at = t->job->instruction = at;
    define_result(t, result);
    return true;
}

static void return_from_function(Translator *t) {
    Frame *frame = t->frame;
    uint32_t count = frame->result->scalars;
    Edge *edge = vrs_new_edge(t, &frame->exit, vrs_ir_constant(t->ir, ALL_ONES), frame->first_cell + count);
    if (opcode_of(t->at) == SpvOpReturnValue)
        memcpy(edge->cells + frame->first_cell, scalars_of(t, operand(t, 1), 0, count), count * sizeof *edge->cells);
    vrs_add_edge(t, edge);
}

bool vrs_translate_entry_point(Translator *t) {
    Value nothing;
    t->scope = JOB_NEW(t->job, Scope, 1);
    t->job->instruction = t->module.entry_point;
    return run_function(t, find_function(t, t->module.entry_point[2]), &nothing);
}

/* ---- Terminators ---- */

static void check_progress(Translator *t, uint32_t visits, uint32_t blocks) {
    if (visits > blocks)
        INVALID(t, "the branches form a cycle that has no OpLoopMerge");
}

static Block *unless_deferred(Block *block) {
    return block->deferred ? NULL : block;
}

static Block *branch_on_condition(Translator *t, const Block *block) {
    Ir *ir = t->ir;
    Node *condition = scalar_operand(t, 1);
    Block *if_true = vrs_block(t, word(t, 2)), *if_false = vrs_block(t, word(t, 3));
    if (is_constant(condition) && vrs_module_id(&t->module, word(t, 1))->block)
        if_true->counted = if_false->counted = true;
    branch(t, block, if_true, condition);
    branch(t, block, if_false, OP1(NOT, condition));
    if (if_true->deferred || if_false->deferred)
        return unless_deferred(if_true->deferred ? if_false : if_true);
    if (has_bits(condition, ALL_ONES))
        return if_true;
    vrs_walk(t, if_true);
    return if_false;
}

static bool has_edge(Translator *t, const Block *target) {
    for (const Edge *edge = t->scope->edges; edge; edge = edge->next) {
        vrs_job_spend(t->job, 1);
        if (edge->target == target)
            return true;
    }
    return false;
}

/* A case that is reached again after it ran, by falling through backwards, is translated once more. */
static void run_cases(Translator *t, Block **cases, uint32_t count) {
    t->frame->repeats += count > 1;
    bool again = true;
    for (uint32_t round = 0; again; round++) {
        check_progress(t, round, count + 1);
        again = false;
        for (uint32_t n = 0; n < count; n++) {
            if (has_edge(t, cases[n])) {
                vrs_walk(t, cases[n]);
                again = true;
            }
        }
    }
    t->frame->repeats -= count > 1;
    for (uint32_t n = 0; n < count; n++)
        cases[n]->deferred = 0;
}

static void add_case(Translator *t, const Block *from, uint32_t id, Node *condition, Block **cases, uint32_t *count) {
    Block *target = vrs_block(t, id);
    branch(t, from, target, condition);
    if (!target->deferred) {
        vrs_defer(t, target);
        cases[(*count)++] = target;
    }
}

static void branch_on_selector(Translator *t, const Block *block) {
    Ir *ir = t->ir;
    Value selector = operand(t, 1);
    uint32_t width = 1 + selector.type->wide, count = 0;
    Block **cases = JOB_NEW(t->job, Block *, length_of(t->at));
    Node *any = WORD(0);
    for (uint32_t n = 3; n + width < length_of(t->at); n += width + 1) {
        Node *equal = WORD(ALL_ONES);
        for (uint32_t half = 0; half < width; half++)
            equal =
                OP2(AND, equal,
                    OP2(IEQ, scalar_of(t, selector, half), WORD(word(t, n + half) & width_mask(selector.type->width))));
        any = OP2(OR, any, equal);
        add_case(t, block, word(t, n + width), equal, cases, &count);
    }
    add_case(t, block, word(t, 2), OP1(NOT, any), cases, &count);
    run_cases(t, cases, count);
}

/* Killed lanes follow no edge. They go on computing beside their neighbours, with no effects. */
static void kill(Translator *t) {
    require_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT);
    add_trait(t, VRS_SHADER_DISCARDS);
    t->ir->has_killed = true;
    vrs_ir_call(t->ir, CALL_KILL, 0, 0, 0, NULL);
}

/* It ends the invocation, even from a function that was called. */
static void emit_mesh_tasks(Translator *t) {
    require_stage(t, VK_SHADER_STAGE_TASK_BIT_EXT);
    vrs_store_counts(t, VRS_COUNT_WORDS);
    if (t->frame->serial == 1) {
        return_from_function(t);
        return;
    }
    t->ir->has_killed = true;
    vrs_ir_call(t->ir, CALL_KILL, 0, 0, 0, NULL);
}

static Block *terminate(Translator *t, const Block *block) {
    switch (opcode_of(t->at)) {
    case SpvOpBranch: {
        Block *target = vrs_block(t, word(t, 1));
        branch(t, block, target, vrs_ir_constant(t->ir, ALL_ONES));
        return unless_deferred(target);
    }
    case SpvOpBranchConditional: return branch_on_condition(t, block);
    case SpvOpSwitch: branch_on_selector(t, block); return NULL;
    case SpvOpReturn:
    case SpvOpReturnValue: return_from_function(t); return NULL;
    case SpvOpKill:
    case SpvOpTerminateInvocation: kill(t); return NULL;
    case SpvOpEmitMeshTasksEXT: emit_mesh_tasks(t); return NULL;
    default: return NULL;
    }
}

static bool has_merge(const Block *block, SpvOp kind) {
    return block->merge && opcode_of(block->merge) == kind;
}

Block *vrs_run_block(Translator *t, Block *block) {
    vrs_job_spend(t->job, STEPS_PER_BLOCK);
    define_phis(t, block);
    for (const uint32_t *at = block->first; at != block->terminator; at += length_of(at)) {
        t->at = t->job->instruction = at;
        if (opcode_of(at) == SpvOpFunctionCall) {
            vrs_mark_before(t);
            if (!call(t))
                return NULL;
        } else if (opcode_of(at) != SpvOpPhi) {
            vrs_translate_instruction(t);
        } else {
            vrs_job_spend(t->job, 1);
        }
        vrs_mark_after(t);
    }
    t->at = t->job->instruction = block->terminator;
    vrs_mark_before(t);
    if (!has_merge(block, SpvOpSelectionMerge))
        return terminate(t, block);
    Block *merge = vrs_block(t, word_of(t->job, block->merge, 1));
    uint32_t earlier = vrs_defer(t, merge);
    vrs_walk(t, terminate(t, block));
    merge->deferred = earlier;
    return unless_deferred(merge);
}

void vrs_walk(Translator *t, Block *block) {
    if (++t->nesting > MAX_NESTING)
        INVALID(t, "calls, loops and branches are nested over %d deep", MAX_NESTING);
    const Scope *outer = t->scope;
    for (uint32_t walked = 0; block && vrs_enter_block(t, block); walked++) {
        check_progress(t, walked, t->module.block_count);
        block = has_merge(block, SpvOpLoopMerge) ? vrs_run_loop(t, block) : vrs_run_block(t, block);
    }
    vrs_close_scopes(t, outer);
    t->nesting--;
}
