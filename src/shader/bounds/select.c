/* Conditions that can go both ways, and the hull of what they choose between. */
#include "shader/bounds/range.h"

Range vrs_hull(Bounder *b, Range x, Range y) {
    static const VrsOpcode ops[][2] = {[RANGE_ENDS] = {VRS_OP_NMIN, VRS_OP_NMAX},
                                       [RANGE_INTEGER] = {VRS_OP_IMIN, VRS_OP_IMAX},
                                       [RANGE_BITS] = {VRS_OP_AND, VRS_OP_OR},
                                       [RANGE_BOOLEAN] = {VRS_OP_AND, VRS_OP_OR}};
    VRS_ASSERT(x.kind == y.kind && x.kind != RANGE_EXACT && x.kind != RANGE_BALL);
    return (Range){x.kind, .low = vrs_ir_op(b->ir, ops[x.kind][0], x.low, y.low, NULL),
                   .high = vrs_ir_op(b->ir, ops[x.kind][1], x.high, y.high, NULL)};
}

/* Whether the lane ran the regions that a value comes out of. If not, the value is garbage and no legal run picks it.
 */
static Node *was_computed(Bounder *b, const Node *value) {
    Ir *ir = b->ir;
    const Region *here = b->at->region;
    Node *ran = facts_of(b, value)->is_computed ? facts_of(b, value)->is_computed : WORD(ALL_ONES);
    for (const Region *region = value->region; region->depth; region = region->parent) {
        vrs_job_spend(ir->job, 1);
        while (here->depth > region->depth)
            here = here->parent;
        if (here == region)
            break;
        if (region->kind == REGION_IF)
            ran = OP2(AND, ran, vrs_as_boolean(b, vrs_range_of(b, region->condition)).high);
    }
    return ran;
}

/* Which of two ranges a lane may take. An exact one takes either, unless its condition has an origin. */
typedef struct Choice {
    Node *first, *second;
    bool is_exact;
} Choice;

/* What both have needs no select. */
static Origins choose_origins(Bounder *b, Choice choice, const Origins *x, const Origins *y) {
    Ir *ir = b->ir;
    Origins common = {0}, only[2] = {0};
    for (uint32_t side = 0; side < 2; side++) {
        const Origins *own = side ? y : x, *other = side ? x : y;
        for (uint32_t n = 0; n < own->count; n++) {
            bool is_shared = false;
            for (uint32_t k = 0; k < other->count; k++)
                is_shared |= own->at[n] == other->at[k];
            vrs_add_origin(b, is_shared ? &common : &only[side], own->at[n]);
        }
    }
    Node *first = vrs_greatest_origin(b, &only[0]), *second = vrs_greatest_origin(b, &only[1]);
    if (choice.is_exact) {
        vrs_add_origin(b, &common, OP3(SELECT, choice.first, first, second));
    } else {
        vrs_add_origin(b, &common, OP2(AND, choice.first, first));
        vrs_add_origin(b, &common, OP2(AND, choice.second, second));
    }
    return common;
}

static Range choose_ball(Bounder *b, Choice choice, Range x, Range y) {
    Ir *ir = b->ir;
    Range result = new_ball(OP3(SELECT, choice.first, x.middle, y.middle),
                            OP3(SELECT, choice.first, x.radius, y.radius), VRS_MAX(x.slack, y.slack));
    if (choice.is_exact)
        return result;
    Node *both = OP2(AND, choice.first, choice.second), *span = OP2(AND, both, SUB(y.middle, x.middle));
    result.middle = MAD(span, REAL(0.5f), result.middle);
    Node *more = MAD(ABS(span), REAL(0.5f), MAD(ABS(result.middle), REAL(FLT_EPSILON), y.radius));
    result.radius = ADD(result.radius, OP2(AND, both, more));
    result.slack += 3;
    return result;
}

static Range choose_ends(Bounder *b, Choice choice, Range x, Range y) {
    Ir *ir = b->ir;
    if (!choice.is_exact) {
        Range hull = vrs_hull(b, x, y);
        x.low = OP3(SELECT, choice.second, hull.low, x.low);
        x.high = OP3(SELECT, choice.second, hull.high, x.high);
    }
    return (Range){x.kind, .low = OP3(SELECT, choice.first, x.low, y.low),
                   .high = OP3(SELECT, choice.first, x.high, y.high)};
}

static Range choose(Bounder *b, Range condition, const Node *first, Range x, const Node *second, Range y) {
    Ir *ir = b->ir;
    Choice choice = {condition.high, OP1(NOT, condition.low), condition.is_decided};
    Node *takes_first = OP2(AND, choice.first, was_computed(b, first));
    Node *takes_second = second ? OP2(AND, choice.second, was_computed(b, second)) : choice.second;
    if (takes_first != choice.first || takes_second != choice.second)
        facts_of(b, b->at)->is_computed = OP2(OR, takes_first, takes_second);
    if (!choice.is_exact)
        choice = (Choice){takes_first, takes_second};
    RangeKind kind = is_float_range(&x) || is_float_range(&y) ? RANGE_ENDS : vrs_kind_for(b, b->at);
    if (choice.is_exact && x.kind == RANGE_EXACT && y.kind == RANGE_EXACT)
        kind = RANGE_EXACT;
    const bool is_ball = (x.kind == RANGE_BALL || y.kind == RANGE_BALL) && facts_of(b, b->at)->need != NEED_SIGN;
    x = is_ball ? vrs_as_ball(b, x) : vrs_as_kind(b, x, kind);
    y = is_ball ? vrs_as_ball(b, y) : vrs_as_kind(b, y, kind);
    Range result = is_ball ? choose_ball(b, choice, x, y) : choose_ends(b, choice, x, y);
    result.is_decided = choice.is_exact && x.is_decided && y.is_decided;
    result.is_half = x.is_half && y.is_half;
    result.is_flushed = x.is_flushed && y.is_flushed;
    result.often_exact = x.often_exact && y.often_exact;
    result.least = fminf(x.least, y.least);
    result.most = fmaxf(x.most, y.most);
    const Origins chosen = choose_origins(b, choice, &x.origins, &y.origins);
    result.origins = condition.origins;
    vrs_add_origins(b, &result.origins, &chosen);
    return result;
}

Range vrs_bound_select(Bounder *b, Range x, Range y) {
    Node *const *args = b->at->args;
    return choose(b, vrs_as_boolean(b, vrs_range_of(b, args[0])), args[1], x, args[2], y);
}

Range vrs_bound_logic(Bounder *b, const Node *first, const Node *second) {
    Ir *ir = b->ir;
    const VrsOpcode op = b->at->op;
    Range x = vrs_as_boolean(b, vrs_range_of(b, first)), result = {RANGE_BOOLEAN};
    if (op == VRS_OP_NOT)
        return (Range){RANGE_BOOLEAN, .is_decided = x.is_decided, .low = OP1(NOT, x.high), .high = OP1(NOT, x.low),
                       .origins = x.origins};
    if (!facts_of(b, second)->is_boolean) {
        VRS_ASSERT(op == VRS_OP_AND);
        return choose(b, x, second, vrs_range_of(b, second), NULL, vrs_exact_range(WORD(0)));
    }
    Range y = vrs_as_boolean(b, vrs_range_of(b, second));
    result.is_decided = x.is_decided && y.is_decided;
    if (op == VRS_OP_XOR || op == VRS_OP_IEQ) {
        Node *value = vrs_ir_op(ir, op, x.low, y.low, NULL);
        Node *is_unsure = OP2(OR, OP2(XOR, x.low, x.high), OP2(XOR, y.low, y.high));
        result.low = OP2(AND, value, OP1(NOT, is_unsure));
        result.high = OP2(OR, value, is_unsure);
    } else {
        result.low = vrs_ir_op(ir, op, x.low, y.low, NULL);
        result.high = vrs_ir_op(ir, op, x.high, y.high, NULL);
    }
    /* An operand that decides the result hides the other, which may be from a region that was skipped. */
    vrs_add_origins(b, &x.origins, &y.origins);
    if (x.origins.count)
        vrs_add_origin(b, &result.origins,
                       OP2(AND, OP2(XOR, result.low, result.high), vrs_greatest_origin(b, &x.origins)));
    return result;
}
