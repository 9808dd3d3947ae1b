/* The elementary functions, each with its row of "Precision of GLSL.std.450 Instructions". */
#include "shader/bounds/range.h"

/* Either float may stand for pi. */
#define PI_BELOW 0x1.921fb4p1f
#define PI_ABOVE 0x1.921fb6p1f

static Range root(Bounder *b, const Precision *p, Range x) {
    Ir *ir = b->ir;
    x = vrs_flushed_ends(b, x);
    Range exact = {RANGE_ENDS, .low = OP1(SQRT, x.low), .high = OP1(SQRT, x.high), .least = 0,
                   .most = x.most >= 0 ? sqrtf(x.most) : 0};
    const float inherited = INVERSE_SQRT_ULPS * p->ulp; /* from 1.0 / inversesqrt() */
    Range result = vrs_widen_ends(b, p, exact, DIVISION_ULPS, inherited / (1 - inherited) + OWN_ROUNDING);
    if (x.least < 0)
        vrs_lose_if(b, &result, LESS(x.low, REAL(0)), LESS(x.high, REAL(0)));
    return result;
}

static Range inverse_root(Bounder *b, const Precision *p, Range x) {
    Ir *ir = b->ir;
    x = vrs_as_ends(b, x);
    Range exact = {RANGE_ENDS, .low = DIV(REAL(1), OP1(SQRT, x.high)), .high = DIV(REAL(1), OP1(SQRT, x.low)),
                   .least = 0, .most = INFINITY};
    Range result = vrs_widen_ends(b, p, exact, INVERSE_SQRT_ULPS, 2 * OWN_ROUNDING);
    if (x.least < p->least_normal)
        vrs_lose_if(b, &result, LESS(x.low, REAL(p->least_normal)), OP2(FLE, x.high, REAL(0)));
    return result;
}

static Node *exponential_end(Bounder *b, const Precision *p, Node *x, float side, bool is_natural) {
    Ir *ir = b->ir;
    /* The product with log2(e) has two roundings, each of which changes the result by |x| times as much. */
    const float per_unit = EXP_ULPS_PER_UNIT * p->ulp + (is_natural ? 2 * OWN_ROUNDING : 0);
    const float at_zero = p->exp_ulps * p->ulp + OWN_EXP2_ERROR + 2 * OWN_ROUNDING;
    Node *power = OP1(EXP2, is_natural ? MUL(x, REAL(M_LOG2E)) : x);
    Node *end = vrs_widen_end(b, power, side, MAD(ABS(x), REAL(per_unit), REAL(at_zero)), true);
    return side < 0 ? end : ADD(end, REAL(2 * FLT_MIN)); /* ours gives no denormals */
}

static Range exponential(Bounder *b, const Precision *p, Range x, bool is_natural) {
    x = vrs_as_ends(b, x);
    Range result = vrs_ends(b, exponential_end(b, p, x.low, -1, is_natural),
                            exponential_end(b, p, x.high, 1, is_natural), 0, INFINITY);
    /* The error in denormal halves is greatest at the least normal one, which is 2^-14. */
    result = p->is_half ? vrs_limit_to_half(b, result, p->exp_ulps + EXP_ULPS_PER_UNIT * -log2f(HALF.least_denormal))
                        : result;
    vrs_lose_if(b, &result, vrs_is_unbounded(b, x), NULL);
    return result;
}

/* Of ends that are normal and positive. */
static Range logarithm_of(Bounder *b, const Precision *p, Node *low, Node *high, bool is_natural) {
    Ir *ir = b->ir;
    Node *near_one = OP2(AND, OP2(AND, OP2(FLE, low, REAL(2)), OP2(FLE, REAL(0.5f), high)), REAL(p->log_error));
    Node *ends[] = {low, high};
    for (uint32_t n = 0; n < 2; n++) {
        Node *value = is_natural ? MUL(OP1(LOG2, ends[n]), REAL(M_LN2)) : OP1(LOG2, ends[n]);
        Node *error = MAD(ABS(value), REAL(OWN_LOG2_ERROR + 4 * OWN_ROUNDING),
                          greater(ir, MUL(ABS(value), REAL(LOG_ULPS * p->ulp)), near_one));
        ends[n] = n ? ADD(value, error) : SUB(value, error);
    }
    Range result = vrs_ends(b, ends[0], ends[1], -INFINITY, INFINITY);
    return p->is_half ? vrs_limit_to_half(b, result, 0) : result;
}

static Range logarithm(Bounder *b, const Precision *p, Range x, bool is_natural) {
    Ir *ir = b->ir;
    x = vrs_as_ends(b, x);
    Range result = logarithm_of(b, p, x.low, x.high, is_natural);
    if (x.least < p->least_normal)
        vrs_lose_if(b, &result, LESS(x.low, REAL(p->least_normal)), OP2(FLE, x.high, REAL(0)));
    return result;
}

/* Inherited from exp2(y * log2(x)). Zero to a positive power is zero. */
static Range power(Bounder *b, const Precision *p, Range x, Range y) {
    Ir *ir = b->ir;
    x = vrs_as_kind(b, x, RANGE_ENDS);
    const float least = p->is_half ? HALF.least_denormal : FLT_MIN;
    Range logarithms = logarithm_of(b, p, OP2(FMAX, x.low, REAL(least)), OP2(FMAX, x.high, REAL(least)), false);
    Range result = exponential(b, p, vrs_bound_product(b, p, logarithms, y), false);
    if (x.least >= p->least_normal)
        return result;
    y = vrs_as_ends(b, y);
    Node *may_be_zero = LESS(x.low, REAL(p->least_normal)), *is_zero = OP2(FLE, x.high, REAL(0));
    result.low = OP3(SELECT, may_be_zero, REAL(0), result.low);
    result.high = OP3(SELECT, is_zero, REAL(0), result.high);
    Node *may = OP2(AND, may_be_zero, LESS(y.low, REAL(p->least_normal)));
    Node *must = OP2(AND, is_zero, OP2(FLE, y.high, REAL(0)));
    if (x.least < 0) {
        may = OP2(OR, may, LESS(x.low, REAL(0)));
        must = OP2(OR, must, LESS(x.high, REAL(0)));
    }
    vrs_lose_if(b, &result, may, must);
    return result;
}

/* Outside [-pi, pi] Vulkan gives no precision, so the result is only taken to be a sine of something. */
static Range sine(Bounder *b, const Precision *p, VrsOpcode op, Range x) {
    Ir *ir = b->ir;
    x = vrs_as_ball(b, x);
    const float error = p->sine_error + OWN_SINE_ERROR + 2 * FLT_EPSILON;
    Node *radius = full_radius(ir, &x), *reach = ADD(size_of(ir, &x), radius),
         *value = vrs_ir_op(ir, op, x.middle, NULL, NULL);
    Node *spread = OP3(SELECT, OP2(FLE, reach, REAL(PI_BELOW)), ADD(radius, REAL(error)), REAL(INFINITY));
    Range result = vrs_ends(b, SUB(value, spread), ADD(value, spread), -1 - error, 1 + error);
    result = p->is_half ? vrs_limit_to_half(b, result, 0) : result;
    vrs_lose_if(b, &result, OP1(NOT, LESS(reach, REAL(INFINITY))), NULL);
    return result;
}

static Node *holds_zero(Ir *ir, const Precision *p, const Range *ends) {
    return OP2(AND, LESS(ends->low, REAL(p->least_normal)), LESS(REAL(-p->least_normal), ends->high));
}

/* In a box that is clear of the cut along the negative x axis, the angle is least and greatest at corners. */
static Range angle(Bounder *b, const Precision *p, Range y, Range x) {
    Ir *ir = b->ir;
    y = vrs_flushed_ends(b, y);
    x = vrs_flushed_ends(b, x);
    Node *low =
        OP2(ATAN2, OP3(SELECT, LESS(x.high, REAL(0)), y.high, y.low), OP3(SELECT, LESS(y.low, REAL(0)), x.low, x.high));
    Node *high = OP2(ATAN2, OP3(SELECT, LESS(x.high, REAL(0)), y.low, y.high),
                     OP3(SELECT, LESS(REAL(0), y.high), x.low, x.high));
    if (x.least <= 0) {
        /* A box that spans the y axis has these corners as well. */
        Node *spans = OP2(AND, LESS(x.low, REAL(0)), OP2(FLE, REAL(0), x.high));
        Node *nearest = OP3(SELECT, LESS(y.low, REAL(0)), y.high, y.low);
        Node *left = OP2(ATAN2, nearest, x.low), *right = OP2(ATAN2, nearest, x.high);
        Node *is_cut = OP2(AND, LESS(x.low, REAL(0)), holds_zero(ir, p, &y));
        low = OP3(SELECT, is_cut, REAL(-PI_ABOVE), OP3(SELECT, spans, lesser(ir, left, right), low));
        high = OP3(SELECT, is_cut, REAL(PI_ABOVE), OP3(SELECT, spans, greater(ir, left, right), high));
    }
    Range exact = {RANGE_ENDS, .low = low, .high = high, .least = -PI_ABOVE, .most = PI_ABOVE};
    Range result = vrs_widen_ends(b, p, exact, p->atan_ulps, OWN_ATAN_ERROR);
    Node *size = ADD(ADD(ABS(x.low), ABS(x.high)), ADD(ABS(y.low), ABS(y.high)));
    vrs_lose_if(b, &result,
                OP2(OR, OP2(AND, holds_zero(ir, p, &x), holds_zero(ir, p, &y)), OP1(NOT, LESS(size, REAL(INFINITY)))),
                OP2(FEQ, size, REAL(0)));
    return result;
}

Range vrs_bound_function(Bounder *b, const Precision *p, const Range *x) {
    const Node *node = b->at;
    if (node->kind == NODE_CALL) {
        switch (node->detail) {
        case FORMULA_EXP: return exponential(b, p, x[0], true);
        case FORMULA_LOG: return logarithm(b, p, x[0], true);
        case FORMULA_POW: return power(b, p, x[0], x[1]);
        default: VRS_ASSERT(node->detail == FORMULA_INVERSE_SQRT); return inverse_root(b, p, x[0]);
        }
    }
    switch (node->op) {
    case VRS_OP_SQRT: return root(b, p, x[0]);
    case VRS_OP_EXP2: return exponential(b, p, x[0], false);
    case VRS_OP_LOG2: return logarithm(b, p, x[0], false);
    case VRS_OP_SIN:
    case VRS_OP_COS: return sine(b, p, node->op, x[0]);
    default: VRS_ASSERT(node->op == VRS_OP_ATAN2); return angle(b, p, x[0], x[1]);
    }
}
