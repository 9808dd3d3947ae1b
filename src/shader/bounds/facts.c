/* What must be known of a value before its range is made: its type, whether a loop's variable stays exact, and what its
 * users need. Each fact only ever moves one way, and is passed along the nodes until none changes. */
#include "shader/bounds/range.h"

typedef struct Finder {
    Bounder *b;
    Node **nodes;
    uint32_t count;
    bool changed;
} Finder;

uint32_t vrs_input_bounds(const Bounder *b, const Node *input) {
    const VrsVariable *variable = &b->written->inputs[input->immediate];
    if (variable->slot >= VRS_SLOT_TESS_COORD)
        return 0;
    return b->info->input_bounds ? b->info->input_bounds[variable->slot] : variable->is_float ? VRS_INPUT_HAS_ENDS : 0;
}

static bool is_float_arithmetic(const Node *node) {
    return (node->kind == NODE_ARITHMETIC && node->op < VRS_OP_FIRST_EXACT) ||
           (is_call(node, CALL_FORMULA) && node->detail >= FORMULA_IRRATIONAL) || is_call(node, CALL_DERIVATIVE) ||
           (is_call(node, CALL_SCAN) && node->detail < VRS_OP_FIRST_EXACT);
}

static bool is_truncation(const Node *node) {
    return is_op(node, VRS_OP_TO_INT) || is_op(node, VRS_OP_TO_UINT);
}

static bool is_lookup(const Node *node) {
    return node->kind == NODE_CALL && node->op >= CALL_SAMPLE && node->op <= CALL_FETCH;
}

/* Whether the result may simply be that operand. */
static bool passes_on(const Node *node, uint32_t operand) {
    if (is_op(node, VRS_OP_SELECT))
        return operand > 0;
    return operand == 0 &&
           (node->kind == NODE_MOVE || is_op(node, VRS_OP_COPY) || is_op(node, VRS_OP_CANONICAL) ||
            is_call(node, CALL_ACTIVE_ONLY) || is_call(node, CALL_SHUFFLE) || is_formula(node, FORMULA_UNDEFINED_IF));
}

static bool gives_float(const Bounder *b, const Node *node) {
    if (node->kind == NODE_INPUT)
        return b->written->inputs[node->immediate].is_float;
    if (node->kind == NODE_RESULT)
        return is_lookup(node->args[0]) &&
               (node->args[0]->detail & IMAGE_FLOAT_TEXELS || node->args[0]->op == CALL_QUERY_LOD);
    return is_float_arithmetic(node) || is_op(node, VRS_OP_CANONICAL) || is_op(node, VRS_OP_FROM_INT) ||
           is_op(node, VRS_OP_FROM_UINT) || is_op(node, VRS_OP_FROM_HALF) || is_call(node, CALL_INTERPOLATE);
}

static bool takes_float(const Bounder *b, const Node *node, uint32_t operand) {
    if (node->kind == NODE_OUTPUT || is_call(node, CALL_EMIT_VERTEX))
        return b->written->outputs[node->kind == NODE_OUTPUT ? node->immediate : operand].is_float;
    if (is_lookup(node))
        return node->op != CALL_FETCH && ((operand >= IMAGE_COORD && operand <= IMAGE_LAYER) || operand >= IMAGE_DREF);
    return is_float_arithmetic(node) || is_float_comparison(node) || is_truncation(node) || is_op(node, VRS_OP_TO_HALF);
}

static bool is_logic(const Node *node) {
    return is_op(node, VRS_OP_AND) || is_op(node, VRS_OP_OR) || is_op(node, VRS_OP_XOR) || is_op(node, VRS_OP_NOT);
}

/* Its operands may yet say otherwise. */
static bool may_be_boolean(const Bounder *b, const Node *node) {
    if (node->kind == NODE_INPUT) {
        const VrsSlot slot = b->written->inputs[node->immediate].slot;
        return slot == VRS_SLOT_FRONT_FACING || slot == VRS_SLOT_FULLY_COVERED;
    }
    return has_bits(node, 0) || has_bits(node, ALL_ONES) || is_float_comparison(node) || is_logic(node) ||
           (node->kind == NODE_ARITHMETIC && node->op >= VRS_OP_IEQ && node->op <= VRS_OP_ULT) ||
           node->kind == NODE_VARIABLE || passes_on(node, 0) || passes_on(node, 1) || is_call(node, CALL_IS_HELPER) ||
           is_formula(node, FORMULA_UNDEFINED);
}

static bool may_be_exact(const Bounder *b, const Node *node) {
    switch (node->kind) {
    case NODE_INPUT: return !vrs_input_bounds(b, node);
    case NODE_ARITHMETIC:
        return node->op >= VRS_OP_FIRST_EXACT && node->op < VRS_OP_TO_INT && !is_float_comparison(node) &&
               node->op != VRS_OP_CANONICAL;
    case NODE_CALL:
        if (node->op == CALL_LOAD)
            return node->detail <= SPACE_UNIFORM_BUFFER && is_constant(node->args[1]);
        return node->op == CALL_BUFFER_SIZE || node->op == CALL_SYSTEM_VALUE || node->op == CALL_QUERY_COUNTS;
    default: return true;
    }
}

/* Its operands may yet say otherwise. */
static bool may_be_half(const Node *node) {
    return vrs_ir_fits(node, WIDTH_HALF) || node->kind == NODE_VARIABLE || passes_on(node, 0) || passes_on(node, 1) ||
           is_formula(node, FORMULA_UNDEFINED);
}

static Need need_of_operand(const Node *node, uint32_t operand, Need own) {
    if (is_op(node, VRS_OP_FDIV))
        return operand == 1 ? NEED_SIGN : NEED_WIDTH;
    if (is_op(node, VRS_OP_SQRT) || is_op(node, VRS_OP_LOG2) || is_formula(node, FORMULA_LOG) ||
        is_formula(node, FORMULA_INVERSE_SQRT) || is_formula(node, FORMULA_POW) ||
        (is_op(node, VRS_OP_FEQ) && node->args[0] != node->args[1]))
        return NEED_SIGN;
    if ((is_float_comparison(node) && node->args[0] != node->args[1]) || is_truncation(node) ||
        is_formula(node, FORMULA_ROUND) ||
        (node->kind == NODE_ARITHMETIC && node->op >= VRS_OP_FLOOR && node->op <= VRS_OP_TRUNC))
        return NEED_EXACTNESS;
    if (passes_on(node, 0) || passes_on(node, 1) || is_op(node, VRS_OP_FNEG) || is_op(node, VRS_OP_NMIN) ||
        is_op(node, VRS_OP_ROUND_HALF) || is_formula(node, FORMULA_MIX) || is_formula(node, FORMULA_GIVE_OR_TAKE) ||
        (node->kind == NODE_ARITHMETIC && node->op <= VRS_OP_FNMA))
        return own;
    return node->kind == NODE_ARITHMETIC && node->op <= VRS_OP_NMAX && own != NEED_WIDTH ? NEED_EXACTNESS : NEED_WIDTH;
}

static void settle(Finder *f, bool *fact, bool value) {
    f->changed |= *fact != value;
    *fact = value;
}

/* Lanes that may or may not leave a loop give its results a range. */
static void doubt_results(Finder *f, uint32_t exit) {
    const Region *loop = f->nodes[exit]->region;
    for (int step = -1; step <= 1; step += 2) {
        for (uint32_t at = exit; at < f->count && f->nodes[at]->region->loop_depth >= loop->loop_depth; at += step) {
            vrs_job_spend(f->b->ir->job, 1);
            const Node *node = f->nodes[at];
            if (node->kind == NODE_MOVE && node->op == MOVE_LEAVING && node->region == loop)
                settle(f, &facts_of(f->b, node->target)->is_exact, false);
        }
    }
}

static void pass_along(Finder *f, uint32_t at) {
    const Node *node = f->nodes[at];
    Facts *own = facts_of(f->b, node->kind == NODE_MOVE ? node->target : node);
    const bool was_exact = own->is_exact;
    for (uint32_t n = 0; n < node->count; n++) {
        if (!node->args[n])
            continue;
        Facts *operand = facts_of(f->b, node->args[n]);
        if (!operand->is_exact)
            settle(f, &own->is_exact, false);
        if (!operand->is_boolean && (passes_on(node, n) || is_logic(node)))
            settle(f, &own->is_boolean, false);
        if (!operand->is_half && passes_on(node, n))
            settle(f, &own->is_half, false);
        /* A constant is shared by all types. */
        if (is_constant(node->args[n]) || is_formula(node->args[n], FORMULA_UNDEFINED))
            continue;
        if (takes_float(f->b, node, n) || (passes_on(node, n) && own->is_float))
            settle(f, &operand->is_float, true);
        if (passes_on(node, n) && operand->is_float)
            settle(f, &own->is_float, true);
        if (passes_on(node, n) && operand->is_packed)
            settle(f, &own->is_packed, true);
        const Need need = need_of_operand(node, n, own->need);
        f->changed |= operand->need < need;
        operand->need = VRS_MAX(operand->need, need);
    }
    if (node->kind == NODE_BREAK && was_exact && !own->is_exact)
        doubt_results(f, at);
}

static void list_node(void *context, Node *node) {
    Finder *f = context;
    f->nodes[f->count++] = node;
    *facts_of(f->b, node) =
        (Facts){gives_float(f->b, node), may_be_boolean(f->b, node), is_logic(node) || is_op(node, VRS_OP_SHL),
                may_be_exact(f->b, node), may_be_half(node)};
}

void vrs_find_facts(Bounder *b) {
    Job *job = b->ir->job;
    b->facts = JOB_NEW(job, Facts, b->written->ir.node_count);
    Finder f = {b, JOB_NEW(job, Node *, b->written->ir.node_count), .changed = true};
    vrs_unit_visit(b->written, list_node, &f);
    while (f.changed) {
        f.changed = false;
        vrs_job_spend(job, f.count);
        for (uint32_t at = 0; at < f.count; at++)
            pass_along(&f, at);
        for (uint32_t at = f.count; at--;)
            pass_along(&f, at);
    }
}
