/* The walk through a shader. Each value gets a range from its family's rule, and a branch is run by the lanes that may
 * take it. */
#include "shader/bounds/bounds.h"

#include "shader/bounds/range.h"

enum { PRIVATE_PLANES = 3, SPIRV_HEADER_WORDS = 5 };

/* What held outside a branch. */
typedef struct Branch {
    Node *taken, *sure, *effects[EFFECTS];
    Narrowing narrowing;
} Branch;

static bool is_plain_word(const Bounder *b, const Node *written) {
    const Range *range = facts_of(b, written)->range;
    return range && range->kind == RANGE_EXACT && !range->origins.count;
}

/* The operand that vrs_bound_logic() takes as its first, or NULL if the node is not for it. */
static const Node *find_boolean(const Bounder *b, const Node *node) {
    if (node->kind != NODE_ARITHMETIC || (node->op != VRS_OP_IEQ && (node->op < VRS_OP_AND || node->op > VRS_OP_NOT)))
        return NULL;
    const Node *x = node->args[0], *y = node->args[node->count - 1];
    if (facts_of(b, x)->is_boolean && facts_of(b, y)->is_boolean)
        return is_plain_word(b, x) && is_plain_word(b, y) ? NULL : x;
    const Node *mask = facts_of(b, x)->is_boolean ? x : y;
    return node->op == VRS_OP_AND && facts_of(b, mask)->is_boolean && !is_plain_word(b, mask) ? mask : NULL;
}

/* An instruction may assume that no operand is infinite or NaN, and so give anything for one that is. Most rules pass
 * an infinite end on, but these would hide it. */
static bool hides_infinity(const Node *node) {
    for (uint32_t n = 0; n < node->count; n++)
        if (is_zero(node->args[n]) && (node->kind == NODE_CALL || is_op(node, VRS_OP_FMUL) || node->count == 3))
            return true;
    return is_op(node, VRS_OP_NMIN) || is_op(node, VRS_OP_NMAX) || is_op(node, VRS_OP_TO_HALF) ||
           is_formula(node, FORMULA_INVERSE_SQRT) || is_float_comparison(node);
}

/* Engines keep a value with RelaxedPrecision finite by min(x, 65504.0), which is beyond the range that it promises.
 * That is taken to leave every value inside the range alone. */
static bool is_far_limit(const Bounder *b, const Node *operand) {
    if (b->at->width != WIDTH_HALF || !is_constant(operand))
        return false;
    const float outwards = is_op(b->at, VRS_OP_NMIN) ? 1.0f : is_op(b->at, VRS_OP_NMAX) ? -1.0f : 0;
    return outwards * constant_float(operand) > b->half.largest && fabsf(constant_float(operand)) <= HALF.largest;
}

/* The rules that depend on all their operands. */
static Range bound_operation(Bounder *b) {
    Ir *ir = b->ir;
    const Node *node = b->at;
    const bool on_floats = node->kind == NODE_CALL || node->op < VRS_OP_FIRST_EXACT;
    const Precision *p = node->width == WIDTH_HALF ? &b->half : &SINGLE;
    Range x[MAX_FORMULA_OPERANDS] = {0};
    Origins origins = {0};
    const bool takes_float = on_floats || is_float_comparison(node) || is_op(node, VRS_OP_TO_INT) ||
                             is_op(node, VRS_OP_TO_UINT) || is_op(node, VRS_OP_TO_HALF);
    Node *is_unbounded = WORD(0);
    for (uint32_t n = 0; n < node->count; n++) {
        x[n] = vrs_range_of(b, node->args[n]);
        if (is_far_limit(b, node->args[n]))
            x[n] = vrs_exact_range(REAL(copysignf(b->half.largest, x[n].least)));
        if (takes_float && !is_float_range(&x[n]))
            x[n] = vrs_as_exact(b, x[n]);
        vrs_add_origins(b, &origins, &x[n].origins);
        x[n].origins.count = 0;
        if (on_floats && p->is_half) /* an operand may have been rounded too */
            x[n] = vrs_round_to_half_range(b, x[n]);
        if (hides_infinity(node))
            is_unbounded = OP2(OR, is_unbounded, vrs_is_unbounded(b, x[n]));
    }
    Range result = node->kind == NODE_CALL ? vrs_bound_formula(b, p, x)
                   : on_floats             ? vrs_bound_float(b, p, x)
                                           : vrs_bound_word(b, x);
    vrs_lose_if(b, &result, is_unbounded, NULL);
    vrs_add_later_origins(b, &origins, &result.origins);
    result.origins = origins;
    return result;
}

static void define(Bounder *b);

static Range bound_value(Bounder *b) {
    Ir *ir = b->ir;
    const Node *node = b->at;
    if (is_formula(node, FORMULA_UNDEFINED)) {
        Range result = vrs_exact_range(WORD(0));
        vrs_lose_if(b, &result, WORD(ALL_ONES), WORD(ALL_ONES));
        return result;
    }
    if (is_formula(node, FORMULA_DOUBLE_WORD)) {
        Range result = vrs_exact_range(WORD(0));
        result.origins = vrs_range_of(b, node->args[0]).origins;
        vrs_lose_if(b, &result, WORD(ALL_ONES), NULL);
        return result;
    }
    if (is_formula(node, FORMULA_UNDEFINED_IF)) {
        Range result = vrs_range_of(b, node->args[0]), condition = vrs_range_of(b, node->args[1]);
        /* An origin of the condition is one of the value's operands. */
        condition.origins.count = 0;
        condition = vrs_as_boolean(b, condition);
        vrs_lose_if(b, &result, condition.high, condition.low);
        return result;
    }
    if (is_op(node, VRS_OP_COPY) || is_formula(node, FORMULA_PACKED))
        return vrs_range_of(b, node->args[0]);
    if (is_op(node, VRS_OP_CANONICAL)) { /* the bits of a computed zero are not known */
        const Range x = vrs_range_of(b, node->args[0]);
        return x.kind == RANGE_EXACT ? vrs_as_kind(b, x, RANGE_ENDS) : x;
    }
    if (is_op(node, VRS_OP_FROM_HALF) && is_op(node->args[0], VRS_OP_TO_HALF))
        return vrs_round_to_half_range(b, vrs_range_of(b, node->args[0]->args[0]));
    if (is_op(node, VRS_OP_SELECT)) {
        const Range first = vrs_range_if(b, node->args[1], true, define);
        return vrs_bound_select(b, first, vrs_range_if(b, node->args[2], false, define));
    }
    const Node *boolean = find_boolean(b, node);
    return boolean ? vrs_bound_logic(b, boolean, node->args[boolean == node->args[0] ? node->count - 1 : 0])
                   : bound_operation(b);
}

/* A boolean with an origin can go both ways. */
static Range loosen(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (x.kind != RANGE_BOOLEAN || !x.origins.count || find_boolean(b, b->at))
        return x;
    Node *is_bounded = OP2(IEQ, vrs_greatest_origin(b, &x.origins), WORD(0));
    x.low = OP2(AND, x.low, is_bounded);
    x.high = OP2(OR, x.high, OP1(NOT, is_bounded));
    return x;
}

static void define(Bounder *b) {
    const Node *node = b->at;
    if (node->kind == NODE_CALL && node->op != CALL_FORMULA)
        vrs_bound_call(b);
    else
        set_range(b, node,
                  is_constant(node)          ? vrs_exact_range(vrs_ir_constant(b->ir, node->immediate))
                  : node->kind == NODE_INPUT ? vrs_bound_input(b)
                                             : bound_value(b));
    Range *range = facts_of(b, node)->range;
    if (range)
        *range = loosen(b, *range);
}

static void enter_branch(Bounder *b, Branch *branch) {
    Ir *ir = b->ir;
    Range condition = vrs_as_boolean(b, vrs_range_of(b, b->at->args[0]));
    *branch = (Branch){condition.high, b->sure};
    memcpy(branch->effects, b->effects, sizeof b->effects);
    if (condition.low != condition.high)
        b->sure = OP2(AND, b->sure, condition.low);
    b->whole_quads = NULL;
    vrs_ir_open(ir, REGION_IF, condition.high);
    vrs_narrow_by(b, &branch->narrowing, b->at->args[0], true);
}

static void leave_branch(Bounder *b, Branch *branch) {
    Ir *ir = b->ir;
    vrs_end_narrowing(b, &branch->narrowing);
    vrs_ir_close(ir);
    for (uint32_t n = 0; n < EFFECTS; n++)
        b->effects[n] = OP3(SELECT, branch->taken, b->effects[n], branch->effects[n]);
    b->sure = branch->sure;
    b->whole_quads = NULL;
}

static void walk(Bounder *b, const Node *first) {
    Branch *branch = JOB_NEW(b->ir->job, Branch, MAX_REGION_DEPTH + 1);
    const Node *variables = NULL, *moves = NULL;
    for (const Node *node = first; node; node = node->next) {
        b->at = node;
        b->ir->job->instruction = b->ir->code + node->origin;
        switch ((NodeKind)node->kind) {
        case NODE_CONSTANT:
        case NODE_INPUT:
        case NODE_ARITHMETIC:
        case NODE_CALL: define(b); break;
        case NODE_VARIABLE: variables = variables ? variables : node; break;
        case NODE_MOVE: moves = moves || node->op != MOVE_REPEATING ? moves : node; break;
        case NODE_IF: enter_branch(b, branch++); break;
        case NODE_LOOP:
            vrs_bound_loop(b, variables ? variables : node);
            variables = NULL;
            break;
        case NODE_MARK: vrs_bound_mark(b); break;
        case NODE_BREAK: vrs_bound_break(b); break;
        case NODE_REPEAT:
            vrs_bound_repeat(b, moves ? moves : node);
            moves = NULL;
            break;
        case NODE_END:
            if (node->link->kind == NODE_IF)
                leave_branch(b, --branch);
            else
                vrs_bound_loop_end(b);
            break;
        default: break;
        }
    }
}

void vrs_unit_bound(Unit *unit, Unit *written, const VrsProgramInfo *info) {
    Job *job = written->ir.job;
    if (info->stage == VK_SHADER_STAGE_COMPUTE_BIT)
        vrs_job_fail(job, "a compute shader has no bounds program");
    *unit = (Unit){.lines = written->lines,
                   .line_count = written->line_count,
                   .interface = written->interface,
                   .inputs = JOB_NEW(job, VrsVariable, VRS_PARTS * written->input_count),
                   .outputs = JOB_NEW(job, VrsVariable, VRS_PARTS * written->output_count + 1),
                   .workgroup_bytes = VRS_RECORD_PARTS * written->workgroup_bytes,
                   .private_bytes = PRIVATE_PLANES * written->private_bytes,
                   .tables = written->tables,
                   .table_words = written->table_words};
    unit->interface.traits &= ~VRS_SHADER_WRITES_MEMORY;
    Ir *ir = &unit->ir;
    vrs_ir_init(ir, job, info->code);
    job->instruction = info->code + SPIRV_HEADER_WORDS;
    Bounder b = {ir, unit, written, info, HALF, .sure = WORD(ALL_ONES), .effects = {WORD(0), WORD(0)}};
    if (written->ir.has_relaxed)
        b.half.largest = LARGEST_RELAXED;
    vrs_find_facts(&b);
    walk(&b, written->ir.per_draw.first);
    walk(&b, written->ir.entry.first);
    walk(&b, written->ir.body.first);
    vrs_bound_outputs(&b);
    job->instruction = NULL;
}
