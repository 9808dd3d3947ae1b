/* The rules that every pass may rely on, and must keep. */
#include "shader/ir/unit.h"

typedef struct Verifier {
    Unit *unit;
    uint32_t start; /* a node that was visited has a later Node.seen */
    const Node *previous;
    const Node *open[MAX_REGION_DEPTH + 1], *loops[MAX_REGION_DEPTH + 1]; /* from 1 */
    uint32_t depth, loop_depth;
    const Node *exit;    /* the break whose leave is to come */
    const Node **owners; /* of each row */
    const char *problem;
    const Node *culprit;
} Verifier;

#define REQUIRE(condition, rule)                                                                                       \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return rule;                                                                                               \
    } while (0)

static bool is_defined(const Verifier *v, const Node *node) {
    return node->seen > v->start;
}

static const char *check_operands(const Verifier *v, const Node *node) {
    for (uint32_t n = 0; n < node->count; n++) {
        const Node *arg = node->args[n];
        REQUIRE(arg || node->kind == NODE_CALL, "only a call has absent operands");
        if (!arg)
            continue;
        REQUIRE(has_value(arg), "an operand has no value");
        REQUIRE(is_defined(v, arg), "a value is used where its definition does not dominate");
        uint32_t depth = arg->region->loop_depth;
        REQUIRE(depth <= v->loop_depth && (!depth || arg->kind == NODE_VARIABLE || arg->seen > v->loops[depth]->seen),
                "a value leaves its loop without a variable");
        const Node *result = node->kind == NODE_MOVE ? node->target : node;
        REQUIRE(v->unit->progress < UNIT_RATED || !has_value(result) || result->rate >= arg->rate,
                "a value changes less often than its operand");
    }
    return NULL;
}

static bool may_have_width(const Node *node) {
    if (node->width == WIDTH_WORD || is_op(node, VRS_OP_SELECT))
        return true;
    if (is_constant(node))
        return vrs_ir_fits(&(Node){.kind = NODE_CONSTANT, .immediate = node->immediate}, node->width);
    if (node->width == WIDTH_HALF)
        return node->kind == NODE_ARITHMETIC && (node->op < VRS_OP_FIRST_EXACT || node->op == VRS_OP_FROM_HALF);
    if (is_op(node, VRS_OP_AND))
        return has_bits(node->args[1], width_mask(node->width));
    return (is_call(node, CALL_LOAD) || is_call(node, CALL_STORE)) && node->detail < SPACE_WORKGROUP;
}

static const char *check_value(const Verifier *v, const Node *node) {
    REQUIRE(node->kind == NODE_VARIABLE || node->region->loop_depth == v->loop_depth,
            "a value is in another loop than its region");
    REQUIRE(node->rate > RATE_DRAW || is_constant(node) || is_pure(node), "work for the whole draw has an effect");
    REQUIRE((node->rate <= RATE_DRAW) == (node->region == &v->unit->ir.per_draw),
            "work for the whole draw is in a run");
    switch (node->kind) {
    case NODE_INPUT: REQUIRE(node->immediate < v->unit->input_count, "the input does not exist"); break;
    case NODE_ARITHMETIC:
        REQUIRE(node->op < VRS_OP_COUNT && node->count == operand_count(node->op), "the operation has other operands");
        for (uint32_t n = 1; n < node->count; n++) {
            VrsOpShape shape = vrs_op_info[node->op].shape;
            REQUIRE(is_constant(node->args[n]) || (shape != VRS_SHAPE_BOUND && shape != VRS_SHAPE_BOUNDS),
                    "a bound is not a constant");
        }
        break;
    case NODE_CALL: REQUIRE(node->op < CALL_SCALARS, "the call does not exist"); break;
    case NODE_RESULT:
        REQUIRE(node->count == 1 && node->args[0]->kind == NODE_CALL &&
                    node->immediate < (node->args[0]->op == CALL_BOUND_LOOKUP ? BOUND_RESULTS : MAX_CALL_RESULTS),
                "a result is not that of a call");
        REQUIRE(v->previous == node->args[0] ||
                    (v->previous->kind == NODE_RESULT && v->previous->args[0] == node->args[0]),
                "a result does not follow its call");
        break;
    default: break;
    }
    REQUIRE(may_have_width(node), "the operation does not give that width");
    return NULL;
}

static const char *check_control(Verifier *v, const Node *node) {
    bool in_loop = v->depth && v->open[v->depth]->kind == NODE_LOOP;
    switch (node->kind) {
    case NODE_MOVE:
        REQUIRE(node->target->kind == NODE_VARIABLE && is_defined(v, node->target), "a move has no variable");
        REQUIRE(node->op != MOVE_LEAVING || v->exit, "a leaving move follows no break");
        REQUIRE(node->op != MOVE_REPEATING || in_loop, "a repeating move is outside a loop's own region");
        return NULL;
    case NODE_IF:
    case NODE_LOOP:
        REQUIRE(v->depth < MAX_REGION_DEPTH, "regions are nested too deep");
        v->open[++v->depth] = node;
        if (node->kind == NODE_LOOP)
            v->loops[++v->loop_depth] = node;
        return NULL;
    case NODE_BREAK:
        REQUIRE(in_loop, "a break is outside a loop's own region");
        v->exit = node;
        return NULL;
    case NODE_LEAVE:
        REQUIRE(v->exit && v->exit->link == node, "a leave follows no break");
        v->exit = NULL;
        return NULL;
    case NODE_MARK: return NULL;
    case NODE_REPEAT: REQUIRE(in_loop, "a repeat is outside a loop's own region"); return NULL;
    case NODE_END:
        REQUIRE(v->depth && node->link == v->open[v->depth] && node->link->link == node,
                "an end closes another region");
        v->depth--;
        v->loop_depth -= in_loop;
        return NULL;
    default:
        REQUIRE(!v->depth && node->immediate < v->unit->output_count, "an output is in a region, or does not exist");
        return NULL;
    }
}

static const char *check_order(const Verifier *v, const Node *node) {
    const Unit *unit = v->unit;
    REQUIRE(node->position < unit->order_count && unit->order[node->position] == node, "the position is wrong");
    for (uint32_t n = 0; n < node->user_count; n++) {
        const Node *user = node->users[n];
        uint32_t k = 0;
        while (k < user->count && user->args[k] != node)
            k++;
        REQUIRE(k < user->count, "a user does not use the value");
    }
    return NULL;
}

/* Of the operands that were made before `before`. */
static bool finds_operands(const Verifier *v, const Node *node, uint32_t before) {
    for (uint32_t n = 0; n < node->count; n++) {
        const Node *arg = node->args[n];
        if (!arg || !arg->stored || arg->position >= before)
            continue;
        /* A value that is made in its variable's row is still there after its move. */
        const Node *owner = v->owners[arg->home];
        if (owner != arg && !(arg->kind == NODE_ARITHMETIC && arg->link && owner == arg->link))
            return false;
    }
    return true;
}

static const char *check_rows(Verifier *v, const Node *node) {
    const Unit *unit = v->unit;
    REQUIRE(finds_operands(v, node, node->position), "an operand's row was overwritten");
    if (node->kind == NODE_REPEAT) {
        uint32_t first = v->loops[v->loop_depth]->position;
        for (uint32_t at = first; at < node->position; at++)
            REQUIRE(finds_operands(v, unit->order[at], first), "a row that the next turn needs was overwritten");
    }
    const Node *written = node->kind == NODE_MOVE ? node->target : node;
    if (written->stored || (node->kind == NODE_OUTPUT && !is_varying(node->args[0]))) {
        REQUIRE(written->home < unit->row_count, "the row does not exist");
        v->owners[written->home] = written;
    }
    return NULL;
}

static const char *check(Verifier *v, const Node *node) {
    REQUIRE(node->id < v->unit->ir.node_count && !is_defined(v, node), "a node is listed twice");
    REQUIRE(node->origin, "a node has no origin");
    REQUIRE(!v->exit || node->kind == NODE_LEAVE || (node->kind == NODE_MOVE && node->op == MOVE_LEAVING),
            "only leaving moves lie between a break and its leave");
    REQUIRE(!v->previous || v->previous->kind != NODE_REPEAT || node->kind == NODE_END,
            "a repeat does not end its loop");
    const char *problem = check_operands(v, node);
    if (!problem)
        problem = has_value(node) ? check_value(v, node) : check_control(v, node);
    if (!problem && v->unit->progress >= UNIT_ORDERED && node->rate > RATE_DRAW)
        problem = check_order(v, node);
    return problem || !v->owners ? problem : check_rows(v, node);
}

static void visit(void *context, Node *node) {
    Verifier *v = context;
    if (v->problem)
        return;
    v->problem = check(v, node);
    v->culprit = v->previous = node;
    node->seen = ++v->unit->verified;
}

const char *vrs_unit_verify(Unit *unit, const Node **culprit) {
    Verifier v = {unit, unit->verified};
    if (unit->progress == UNIT_ALLOCATED)
        v.owners = JOB_NEW(unit->ir.job, const Node *, unit->row_count + 1);
    vrs_unit_visit(unit, visit, &v);
    *culprit = v.problem || !v.depth ? v.culprit : v.open[v.depth];
    return v.problem || !v.depth ? v.problem : "a region has no end";
}
