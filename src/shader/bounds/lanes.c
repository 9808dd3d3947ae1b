/* Derivatives and subgroup operations. Which invocations share a subgroup is the reference's choice. */
#include "shader/bounds/range.h"

enum { QUAD_LANES = 4, WHOLE_QUAD = (1 << QUAD_LANES) - 1, LOWER_ROW = 2, RIGHT_COLUMN = 1 };

static Node *lane_number(Ir *ir) {
    return vrs_ir_pure(ir, &(Node){NODE_CALL, CALL_SYSTEM_VALUE, RATE_VARYING, .detail = SYSTEM_INVOCATION}, NULL);
}

static Node *ballot(Ir *ir, Node *condition) {
    return has_bits(condition, 0) ? condition : vrs_ir_call(ir, CALL_BALLOT, 0, 0, 1, &condition);
}

static Node *holds_in_quad(Ir *ir, Node *condition) {
    Node *first = OP2(AND, lane_number(ir), WORD(VRS_SUBGROUP_SIZE - QUAD_LANES));
    return OP2(IEQ, OP2(AND, OP2(SHR, ballot(ir, condition), first), WORD(WHOLE_QUAD)), WORD(WHOLE_QUAD));
}

/* A boolean: all four lanes surely come here, and have none of the origins. */
static Node *quad_is_whole(Bounder *b, const Origins *origins) {
    Ir *ir = b->ir;
    if (origins->count)
        return holds_in_quad(ir, OP2(AND, is_surely_here(b), OP2(IEQ, vrs_greatest_origin(b, origins), WORD(0))));
    if (!b->whole_quads)
        b->whole_quads =
            ir->region->conditional || b->has_killed ? holds_in_quad(ir, is_surely_here(b)) : WORD(ALL_ONES);
    return b->whole_quads;
}

void vrs_require_quad(Bounder *b, Range *result, const Origins *origins) {
    Ir *ir = b->ir;
    Node *is_broken = OP1(NOT, quad_is_whole(b, origins));
    const bool may_diverge = ir->region->conditional || b->has_killed;
    vrs_lose_if(b, result, is_broken, may_diverge ? OP1(NOT, holds_in_quad(ir, WORD(ALL_ONES))) : NULL);
}

static Node *difference(Ir *ir, Node *value, uint32_t axis) {
    return vrs_ir_call(ir, CALL_DERIVATIVE, DERIVATIVE_FINE | axis, 0, 1, &value);
}

/* At least the sum of a value that is not negative, and its neighbour along the axis. */
static Node *with_neighbour(Ir *ir, Node *value, uint32_t axis, float own) {
    return MAD(value, REAL(own), ABS(difference(ir, value, axis)));
}

/* "Derivative Operations": a derivative that is not fine may be that of either row or column. */
static Range derivative(Bounder *b, Range x) {
    enum { OWN_STEPS = 8 };
    Ir *ir = b->ir;
    const uint32_t axis = b->at->detail & DERIVATIVE_Y, across = axis ^ DERIVATIVE_Y;
    x = vrs_as_ball(b, x);
    Node *middle = difference(ir, x.middle, axis), *size = ABS(middle);
    Node *radius = MAD(size, REAL(ROUNDING_ULPS * FLT_EPSILON + OWN_ROUNDING), with_neighbour(ir, x.radius, axis, 2));
    if (!(b->at->detail & DERIVATIVE_FINE)) {
        Node *step = difference(ir, middle, across);
        Node *is_first = OP2(IEQ, OP2(AND, lane_number(ir), WORD(axis ? RIGHT_COLUMN : LOWER_ROW)), WORD(0));
        middle = MAD(step, OP3(SELECT, is_first, REAL(0.5f), REAL(-0.5f)), middle);
        radius = MAD(ABS(step), REAL(0.5f), MAD(size, REAL(FLT_EPSILON), with_neighbour(ir, radius, across, 1)));
    }
    Range result = new_ball(middle, radius, x.slack + OWN_STEPS);
    result.origins = x.origins;
    vrs_require_quad(b, &result, &x.origins);
    return result;
}

static Node *call_with(Bounder *b, Node *value, Node *other) {
    return vrs_ir_call(b->ir, b->at->op, b->at->detail, b->at->immediate, 2, (Node *[]){value, other});
}

Node *vrs_in_any_lane(Ir *ir, Node *condition) {
    return OP1(NOT, OP2(IEQ, ballot(ir, condition), WORD(0)));
}

static Range shuffle(Bounder *b, Range x, Range lane) {
    Ir *ir = b->ir;
    x = x.kind == RANGE_BALL ? vrs_as_ends(b, x) : x;
    Range result = x;
    result.low = call_with(b, x.low, lane.low);
    result.high = x.low == x.high ? result.low : call_with(b, x.high, lane.low);
    result.widener = NULL;
    result.origins = lane.origins;
    if (x.origins.count)
        vrs_add_origin(b, &result.origins, call_with(b, vrs_greatest_origin(b, &x.origins), lane.low));
    /* A lane that is not here gives an undefined value. */
    Node *is_here = OP2(AND, OP2(SHR, ballot(ir, is_surely_here(b)), lane.low), WORD(1));
    vrs_lose_if(b, &result, OP2(OR, OP2(IEQ, is_here, WORD(0)), OP2(ULT, WORD(VRS_SUBGROUP_SIZE - 1), lane.low)), NULL);
    return result;
}

/* A sum is rounded in any order. A product of several lanes' ranges is not bounded. */
static Range scan_floats(Bounder *b, Range x, Node *identity) {
    Ir *ir = b->ir;
    const VrsOpcode op = b->at->detail;
    x = vrs_as_kind(b, vrs_flushed_ends(b, x), RANGE_ENDS);
    Node *low = call_with(b, x.low, identity), *high = call_with(b, x.high, identity);
    if (op == VRS_OP_FADD) {
        const Precision *p = x.is_half ? &b->half : &SINGLE;
        Node *size = call_with(b, greater(ir, ABS(x.low), ABS(x.high)), identity);
        Node *error = MAD(size, REAL(VRS_SUBGROUP_SIZE * (ROUNDING_ULPS * p->ulp + OWN_ROUNDING)),
                          unless_zero(ir, size, VRS_SUBGROUP_SIZE * p->least_normal));
        low = SUB(low, error);
        high = ADD(high, error);
    }
    Range result = vrs_ends(b, low, high, -INFINITY, INFINITY);
    vrs_lose_if(b, &result, op == VRS_OP_FMUL ? WORD(ALL_ONES) : vrs_in_any_lane(ir, vrs_is_unbounded(b, x)), NULL);
    return result;
}

/* An origin in one lane, or a lane that may not be here, spoils the result of its whole subgroup. */
static Range combine(Bounder *b, Range x) {
    Ir *ir = b->ir;
    Range result;
    if (is_call(b->at, CALL_SCAN) && b->at->detail < VRS_OP_FIRST_EXACT) {
        result = scan_floats(b, x, vrs_range_of(b, b->at->args[1]).low);
    } else {
        x = vrs_as_exact(b, x);
        result = vrs_exact_range(
            is_call(b->at, CALL_BALLOT) ? ballot(ir, x.low) : call_with(b, x.low, vrs_range_of(b, b->at->args[1]).low));
    }
    vrs_add_origins(b, &result.origins, &x.origins);
    Node *is_sound = OP2(AND, is_surely_here(b), OP2(IEQ, vrs_greatest_origin(b, &x.origins), WORD(0)));
    vrs_lose_if(b, &result, vrs_in_any_lane(ir, OP1(NOT, is_sound)), NULL);
    return result;
}

Range vrs_bound_between_lanes(Bounder *b) {
    Range x = vrs_range_of(b, b->at->args[0]);
    switch (b->at->op) {
    case CALL_DERIVATIVE: return derivative(b, x);
    case CALL_ACTIVE_ONLY: return x;
    case CALL_SHUFFLE: return shuffle(b, x, vrs_as_exact(b, vrs_range_of(b, b->at->args[1])));
    default: return combine(b, x);
    }
}
