/* What a condition says of the floats that it compares, on each of its sides. This keeps an operand inside the domain
 * that a shader tests for, as in `x > 0.0 ? sqrt(x) : 0.0`. */
#include "shader/bounds/range.h"

/* Returns false if there is no room, which loses only width. */
static bool save(Bounder *b, Narrowing *narrowing, const Node *node) {
    if (narrowing->count == MAX_NARROWED)
        return false;
    narrowing->saved[narrowing->count].node = node;
    narrowing->saved[narrowing->count++].range = facts_of(b, node)->range;
    return true;
}

void vrs_end_narrowing(Bounder *b, Narrowing *narrowing) {
    for (; narrowing->count; narrowing->count--)
        facts_of(b, narrowing->saved[narrowing->count - 1].node)->range = narrowing->saved[narrowing->count - 1].range;
}

/* The node lies on that side of `other`, unless the comparison saw it flushed or rounded. Its range never gets empty.
 */
static void narrow(Bounder *b, Narrowing *narrowing, const Node *node, const Node *other, float side, bool is_strict) {
    Ir *ir = b->ir;
    Range x = vrs_range_of(b, node), limit = vrs_range_of(b, other);
    if (facts_of(b, node)->need != NEED_SIGN || !is_float_range(&x) || !save(b, narrowing, node))
        return;
    x = vrs_as_ends(b, x);
    limit = vrs_as_kind(b, limit, RANGE_ENDS);
    const bool is_half = x.is_half, may_differ = uses_may_differ(b, node);
    const float tiny = is_half || limit.is_half ? HALF.least_normal : FLT_MIN, value = constant_float(other);
    const bool is_known = is_constant(other) && (value == 0 ? is_strict : fabsf(value) >= tiny && !may_differ);
    Node *end = side > 0 ? limit.low : limit.high;
    end = is_known ? REAL(value)
                   : SUB(end, MAD(ABS(end), REAL(may_differ ? side * 2 * HALF.ulp : 0), REAL(side * 2 * tiny)));
    if (side > 0) {
        x.low = greater(ir, x.low, end);
        x.high = greater(ir, x.high, end);
    } else {
        x.low = lesser(ir, x.low, end);
        x.high = lesser(ir, x.high, end);
    }
    float (*pick)(float, float) = side > 0 ? fmaxf : fminf;
    x.least = pick(x.least, is_known ? value : -INFINITY);
    x.most = pick(x.most, is_known ? value : INFINITY);
    x.is_half &= is_known && limit.is_half;
    x.is_flushed &= is_known;
    facts_of(b, node)->range = JOB_NEW(ir->job, Range, 1);
    *facts_of(b, node)->range = is_half ? vrs_round_to_half_range(b, x) : x;
}

/* Where an operand may be NaN the condition has an origin, and so has all that depends on it. */
static void narrow_by(Bounder *b, Narrowing *narrowing, const Node *condition, bool outcome, uint32_t depth) {
    enum { DEEPEST = 4 };
    if (depth > DEEPEST || !facts_of(b, condition)->is_boolean)
        return;
    if (is_op(condition, VRS_OP_NOT) || is_op(condition, outcome ? VRS_OP_AND : VRS_OP_OR)) {
        for (uint32_t n = 0; n < condition->count; n++)
            narrow_by(b, narrowing, condition->args[n], outcome != is_op(condition, VRS_OP_NOT), depth + 1);
    } else if (is_op(condition, VRS_OP_SELECT)) { /* && and || with a branch, where the other side decides */
        for (uint32_t side = 1; side <= 2; side++) {
            const Node *other = condition->args[3 - side];
            if (!has_bits(other, outcome ? 0 : ALL_ONES) && !(other == condition->args[0] && outcome == (side == 1)))
                continue;
            narrow_by(b, narrowing, condition->args[0], side == 1, depth + 1);
            narrow_by(b, narrowing, condition->args[side], outcome, depth + 1);
        }
    } else if (is_op(condition, VRS_OP_FLT) || is_op(condition, VRS_OP_FLE)) {
        const Node *less = condition->args[!outcome], *more = condition->args[outcome];
        const bool is_strict = is_op(condition, VRS_OP_FLT) == outcome;
        narrow(b, narrowing, less, more, -1, is_strict);
        narrow(b, narrowing, more, less, 1, is_strict);
    }
}

void vrs_narrow_by(Bounder *b, Narrowing *narrowing, const Node *condition, bool outcome) {
    narrow_by(b, narrowing, condition, outcome, 0);
}

typedef struct Revision {
    Narrowing narrowing;
    const Region *region;
    uint32_t oldest, steps; /* nothing with a lower Node.id depends on what was narrowed */
    void (*bound)(Bounder *);
} Revision;

/* Bounds the arithmetic that leads from the narrowed values to this one again. Returns whether there is any. */
static bool revise(Bounder *b, Revision *r, const Node *node) {
    enum { MOST_STEPS = 4 * MAX_NARROWED };
    for (uint32_t n = 0; n < r->narrowing.count; n++)
        if (r->narrowing.saved[n].node == node)
            return true;
    if (node->id < r->oldest || node->region != r->region || r->steps++ > MOST_STEPS || !facts_of(b, node)->is_float ||
        is_op(node, VRS_OP_SELECT) || (node->kind != NODE_ARITHMETIC && !is_call(node, CALL_FORMULA)))
        return false;
    bool depends = false;
    for (uint32_t n = 0; n < node->count; n++)
        depends |= revise(b, r, node->args[n]);
    if (!depends || !save(b, &r->narrowing, node))
        return false;
    b->at = node;
    b->ir->job->instruction = b->ir->code + node->origin;
    r->bound(b);
    return true;
}

Range vrs_range_if(Bounder *b, const Node *side, bool outcome, void (*bound)(Bounder *)) {
    const Node *select = b->at;
    if (side == select->args[0]) /* as in && and || */
        return vrs_exact_range(vrs_ir_constant(b->ir, outcome ? ALL_ONES : 0));
    Revision r = {.region = select->region, .oldest = UINT32_MAX, .bound = bound};
    vrs_narrow_by(b, &r.narrowing, select->args[0], outcome);
    for (uint32_t n = 0; n < r.narrowing.count; n++)
        r.oldest = VRS_MIN(r.oldest, r.narrowing.saved[n].node->id);
    revise(b, &r, side);
    const Range range = vrs_range_of(b, side);
    vrs_end_narrowing(b, &r.narrowing);
    b->at = select;
    b->ir->job->instruction = b->ir->code + select->origin;
    return range;
}
