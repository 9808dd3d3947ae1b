/* Sums, products and the other arithmetic on floats that is exact or correctly rounded. */
#include "shader/bounds/range.h"

/* The device's rounding, and ours. */
#define BALL_ROUNDING (ROUNDING_ULPS * FLT_EPSILON + OWN_ROUNDING)
/* Ours once more, for the widened end. */
#define END_ROUNDING (BALL_ROUNDING + OWN_ROUNDING)

/* In units of FLT_EPSILON: up to six steps of our own. */
enum { SLACK_PER_STEP = 3 };

/* ---- What holds in every run ---- */

/* Rounding is monotonic in any mode, so a limit that the precision can hold stays. */
static float round_limit(const Precision *p, double limit, bool is_exact, float side) {
    float rounded = (float)limit;
    if (isnan(limit) || fabs(limit) > p->largest)
        return side * INFINITY;
    if (!is_exact || rounded != limit)
        rounded = nextafterf(rounded, side * INFINITY);
    if (fabsf(rounded) < FLT_MIN)
        return side * limit > 0 ? side * FLT_MIN : 0;
    return rounded;
}

static float sum_limit(const Precision *p, double x, double y, float side) {
    return round_limit(p, x + y, x + y - x == y && x + y - y == x, side);
}

static void limit_product(const Precision *p, const Range *x, const Range *y, Range *product) {
    double least = INFINITY, most = -INFINITY;
    for (uint32_t n = 0; n < 4; n++) {
        double corner = (double)(n & 1 ? x->most : x->least) * (n & 2 ? y->most : y->least);
        least = fmin(least, isnan(corner) ? 0 : corner);
        most = fmax(most, isnan(corner) ? INFINITY : corner);
    }
    product->least = round_limit(p, least, true, -1);
    product->most = round_limit(p, most, true, 1);
}

/* ---- Sums and products ---- */

/* Work for the whole draw costs nothing, and a half that is rounded as such is narrower than its share of itself. */
static bool keeps_exactness(const Bounder *b, const Precision *p, const Range *x, const Range *y) {
    return p->is_half || b->at->rate <= RATE_DRAW ||
           (facts_of(b, b->at)->need != NEED_WIDTH && x->often_exact && y->often_exact);
}

/* Positive ends take no more steps than making balls of them would. */
static bool takes_ends(const Bounder *b, const Range *x, const Range *y) {
    return facts_of(b, b->at)->need == NEED_SIGN ||
           (x->kind == RANGE_ENDS && y->kind != RANGE_BALL && x->least >= 0 && y->least >= 0);
}

static Node *share_unless(Ir *ir, Node *is_exact) {
    return OP2(AND, OP1(NOT, is_exact), REAL(END_ROUNDING));
}

/* The subtraction of the larger term is exact, and so shows whether the sum was. */
static Node *sum_end(Bounder *b, Node *x, Node *y, float side, bool keeps_exact, bool is_positive) {
    Ir *ir = b->ir;
    Node *sum = ADD(x, y);
    Node *is_exact = keeps_exact ? OP2(AND, OP2(FEQ, SUB(sum, x), y), OP2(FEQ, SUB(sum, y), x)) : WORD(0);
    return vrs_widen_end(b, sum, side, share_unless(ir, is_exact), is_positive);
}

static Range negated(Bounder *b, Range x) {
    Ir *ir = b->ir;
    Range result = {x.kind,  x.is_half,          x.often_exact,    x.is_flushed,
                    x.slack, .radius = x.radius, .least = -x.most, .most = -x.least};
    if (x.kind == RANGE_BALL) {
        result.middle = OP1(FNEG, x.middle);
    } else {
        result.low = OP1(FNEG, x.high);
        result.high = OP1(FNEG, x.low);
    }
    return result;
}

static Range finish_ends(Bounder *b, const Precision *p, Range limits, Node *low, Node *high, bool keeps_exact) {
    Range result = vrs_ends(b, low, high, limits.least, limits.most);
    result.often_exact = keeps_exact;
    result.is_flushed = true;
    return p->is_half ? vrs_round_to_half_range(b, result) : result;
}

/* The radius becomes infinite where a value of the ball overflows. */
static Node *with_rounding(Ir *ir, Node *size, Node *radius) {
    return MAD(ADD(size, radius), REAL(BALL_ROUNDING), radius);
}

Range vrs_bound_sum(Bounder *b, const Precision *p, Range x, Range y, bool subtract) {
    Ir *ir = b->ir;
    Range sum = {RANGE_BALL, .least = sum_limit(p, x.least, subtract ? -y.most : y.least, -1),
                 .most = sum_limit(p, x.most, subtract ? -y.least : y.most, 1)};
    const bool keeps_exact = keeps_exactness(b, p, &x, &y);
    if (keeps_exact || takes_ends(b, &x, &y)) {
        x = vrs_flushed_ends(b, x);
        y = subtract ? negated(b, vrs_flushed_ends(b, y)) : vrs_flushed_ends(b, y);
        return finish_ends(b, p, sum, sum_end(b, x.low, y.low, -1, keeps_exact, sum.least >= 0),
                           sum_end(b, x.high, y.high, 1, keeps_exact, sum.least >= 0), keeps_exact);
    }
    /* A denormal sum has a normal term, whose allowance for flushing is unused. */
    x = vrs_as_ball(b, x);
    y = vrs_as_ball(b, y);
    sum.middle = subtract ? SUB(x.middle, y.middle) : ADD(x.middle, y.middle);
    sum.radius = with_rounding(ir, size_of(ir, &sum), ADD(x.radius, y.radius));
    sum.slack = VRS_MAX(x.slack, y.slack) + SLACK_PER_STEP;
    return sum;
}

/* Not yet widened. */
static void multiply_ends(Ir *ir, const Range *x, const Range *y, Node **low, Node **high) {
    if (x->least >= 0 && y->least < 0) {
        multiply_ends(ir, y, x, low, high);
        return;
    }
    Node *corners[] = {MUL(x->low, y->low), MUL(x->low, y->high), MUL(x->high, y->low), MUL(x->high, y->high)};
    *low = x->least >= 0 ? corners[0] : lesser(ir, corners[0], corners[1]);
    *high = x->least >= 0 ? corners[3] : greater(ir, corners[2], corners[3]);
    if (y->least < 0) {
        *low = lesser(ir, *low, lesser(ir, corners[2], corners[3]));
        *high = greater(ir, *high, greater(ir, corners[0], corners[1]));
    }
}

static Node *is_point(Ir *ir, const Range *x) {
    return x->low == x->high ? WORD(ALL_ONES) : OP2(FEQ, x->low, x->high);
}

static Range product_of_ends(Bounder *b, const Precision *p, Range x, Range y, Range limits) {
    Ir *ir = b->ir;
    const bool keeps_exact = keeps_exactness(b, p, &x, &y);
    x = vrs_flushed_ends(b, x);
    y = vrs_flushed_ends(b, y);
    Node *low, *high;
    multiply_ends(ir, &x, &y, &low, &high);
    /* The hull of the corners drops the NaN of infinity times zero. Zero times their sum brings it back. */
    const bool may_overflow = isinf(limits.most) || isinf(limits.least);
    Node *corners = may_overflow ? ADD(MUL(x.low, y.low), MUL(x.high, y.high)) : NULL;
    if (p->is_half) { /* a float holds any product of halves */
        low = may_overflow ? OP3(FMA, corners, REAL(0), low) : low;
        high = may_overflow ? OP3(FMA, corners, REAL(0), high) : high;
        return finish_ends(b, p, limits, low, high, true);
    }
    Node *is_exact = WORD(0);
    if (keeps_exact)
        is_exact = OP2(AND, OP2(AND, is_point(ir, &x), is_point(ir, &y)),
                       OP2(FEQ, OP3(FMS, x.low, y.low, MUL(x.low, y.low)), REAL(0)));
    Node *share = share_unless(ir, is_exact);
    if (may_overflow)
        share = OP3(FMA, corners, REAL(0), share);
    return finish_ends(b, p, limits, vrs_widen_end(b, low, -1, share, limits.least >= 0),
                       vrs_widen_end(b, high, 1, share, limits.least >= 0), keeps_exact);
}

Range vrs_bound_product(Bounder *b, const Precision *p, Range x, Range y) {
    Ir *ir = b->ir;
    Range product = {RANGE_BALL};
    limit_product(p, &x, &y, &product);
    if (keeps_exactness(b, p, &x, &y) || takes_ends(b, &x, &y))
        return product_of_ends(b, p, x, y, product);
    /* The radius of an exact value only allows for flushing, which makes no value larger. */
    const bool has_exact = x.kind == RANGE_EXACT || y.kind == RANGE_EXACT;
    x = vrs_as_ball(b, x);
    y = vrs_as_ball(b, y);
    product.middle = MUL(x.middle, y.middle);
    Node *size = size_of(ir, &product), *radius = flush_error(ir, size);
    radius = MAD(x.radius, size_of(ir, &y), MAD(y.radius, size_of(ir, &x), radius));
    product.radius = with_rounding(ir, size, has_exact ? radius : MAD(x.radius, y.radius, radius));
    product.slack = x.slack + y.slack + SLACK_PER_STEP;
    return product;
}

static Range magnitude(Bounder *b, Range x) {
    Ir *ir = b->ir;
    Range result = {x.kind,
                    x.is_half,
                    x.often_exact,
                    x.is_flushed,
                    x.slack,
                    .radius = x.radius,
                    .least = fmaxf(fmaxf(x.least, -x.most), 0),
                    .most = fmaxf(-x.least, x.most)};
    if (x.kind == RANGE_BALL) {
        result.middle = size_of(ir, &x);
    } else if (x.kind == RANGE_EXACT) {
        result.low = result.high = ABS(x.low);
    } else {
        result.low = x.least >= 0 ? x.low : OP2(FMAX, greater(ir, x.low, OP1(FNEG, x.high)), REAL(0));
        result.high = x.least >= 0 ? x.high : greater(ir, OP1(FNEG, x.low), x.high);
    }
    return result;
}

static Range product_or_square(Bounder *b, const Precision *p, const Range *x, bool is_square) {
    return is_square ? vrs_bound_product(b, p, magnitude(b, x[0]), magnitude(b, x[0]))
                     : vrs_bound_product(b, p, x[0], x[1]);
}

/* x / (x + y) rises with x and falls with y, where neither is negative. The sum is rounded once. */
static void narrow_share(Bounder *b, const Precision *p, Range x, Range *quotient) {
    enum { OWN_STEPS = 4 };
    Ir *ir = b->ir;
    const Node *part = b->at->args[0], *sum = b->at->args[1];
    if (!is_op(sum, VRS_OP_FADD) || sum->width != b->at->width || (sum->args[0] != part && sum->args[1] != part))
        return;
    Range y = vrs_flushed_ends(b, vrs_range_of(b, sum->args[sum->args[0] == part]));
    y = p->is_half ? vrs_round_to_half_range(b, y) : y;
    /* The two instructions may each round or flush x in their own way. */
    const float error = (p->is_half || uses_may_differ(b, part) ? 3 * HALF.ulp * (1 + 3 * HALF.ulp) : p->ulp) +
                        OWN_STEPS * OWN_ROUNDING;
    Node *holds = OP2(AND, LESS(REAL(x.is_half ? HALF.least_normal : FLT_MIN), x.low), OP2(FLE, REAL(0), y.low));
    Node *low = MUL(DIV(x.low, ADD(x.low, y.high)), REAL(1 - error));
    Node *high = MUL(DIV(x.high, ADD(x.high, y.low)), REAL(1 + error));
    quotient->low = OP3(SELECT, holds, greater(ir, low, quotient->low), quotient->low);
    quotient->high = OP3(SELECT, holds, lesser(ir, high, quotient->high), quotient->high);
}

static Range quotient(Bounder *b, const Precision *p, Range x, Range y) {
    Ir *ir = b->ir;
    x = vrs_flushed_ends(b, x);
    y = vrs_as_ends(b, y);
    Range size = magnitude(b, y);
    Range inverse = {.low = DIV(REAL(1), y.high), .high = DIV(REAL(1), y.low), .least = y.least >= 0 ? 0 : -INFINITY};
    Range result = {RANGE_ENDS, .least = x.least >= 0 && y.least >= 0 ? 0 : -INFINITY, .most = INFINITY};
    multiply_ends(ir, &x, &inverse, &result.low, &result.high);
    narrow_share(b, p, x, &result);
    result = vrs_widen_ends(b, p, result, DIVISION_ULPS, 2 * OWN_ROUNDING);
    /* The table gives a quotient by zero a precision, so only 0 / 0 is called a fault. */
    Node *is_small = size.least >= p->least_normal ? WORD(0) : LESS(size.low, REAL(p->least_normal));
    Node *is_large = size.most <= p->largest_divisor ? WORD(0) : LESS(REAL(p->largest_divisor), size.high);
    vrs_lose_if(b, &result, OP2(OR, is_small, is_large), OP2(FEQ, ADD(size.high, magnitude(b, x).high), REAL(0)));
    return result;
}

/* ---- Steps that do not round ---- */

static Range extreme(Bounder *b, Range x, Range y, bool is_greater) {
    Ir *ir = b->ir;
    Node *(*pick)(Ir *, Node *, Node *) = is_greater ? greater : lesser;
    float (*pick_limit)(float, float) = is_greater ? fmaxf : fminf;
    x = vrs_flushed_ends(b, x);
    y = vrs_flushed_ends(b, y);
    return (Range){RANGE_ENDS,
                   x.is_half && y.is_half,
                   x.often_exact && y.often_exact,
                   true,
                   .low = pick(ir, x.low, y.low),
                   .high = pick(ir, x.high, y.high),
                   .least = pick_limit(x.least, y.least),
                   .most = pick_limit(x.most, y.most)};
}

static Range whole_number(Bounder *b, VrsOpcode op, Range x) {
    x = op == VRS_OP_FLOOR ? vrs_flushed_ends(b, x) : vrs_as_ends(b, x);
    return (Range){x.kind,
                   x.is_half,
                   true,
                   true,
                   .low = vrs_ir_op(b->ir, op, x.low, NULL, NULL),
                   .high = vrs_ir_op(b->ir, op, x.high, NULL, NULL),
                   .least = floorf(x.least),
                   .most = ceilf(x.most)};
}

static Range fraction(Bounder *b, const Precision *p, Range x) {
    Ir *ir = b->ir;
    const bool keeps_exact = keeps_exactness(b, p, &x, &x);
    x = vrs_flushed_ends(b, x);
    Node *whole = OP1(FLOOR, x.low), *stays = OP2(FEQ, whole, OP1(FLOOR, x.high)), *less = OP1(FNEG, whole);
    Node *low = OP2(AND, stays, sum_end(b, x.low, less, -1, keeps_exact, true));
    Node *high = OP3(SELECT, stays, sum_end(b, x.high, less, 1, keeps_exact, true), REAL(1));
    Range result = finish_ends(b, p, (Range){.least = 0, .most = 1}, low, high, keeps_exact);
    vrs_lose_if(b, &result, vrs_is_unbounded(b, x), NULL);
    return result;
}

/* x - trunc(x), as in modf, and x - floor(x) stay within one, even where the whole number can go both ways. */
static Range difference(Bounder *b, const Precision *p, const Range *x) {
    Ir *ir = b->ir;
    const Node *whole = b->at->args[1];
    Range result = vrs_bound_sum(b, p, x[0], x[1], true);
    if (p->is_half || uses_may_differ(b, b->at->args[0]) || whole->width != WIDTH_WORD ||
        !(is_op(whole, VRS_OP_TRUNC) || is_op(whole, VRS_OP_FLOOR)) || whole->args[0] != b->at->args[0])
        return result;
    /* A negative denormal may be flushed for only one of the two. */
    Node *least = OP2(AND, LESS(vrs_as_ends(b, x[0]).low, REAL(0)), REAL(whole->op == VRS_OP_TRUNC ? -1 : -FLT_MIN));
    result = vrs_as_ends(b, result);
    result = vrs_ends(b, greater(ir, result.low, least), result.high, x[0].least >= 0 ? 0 : -1, 1);
    vrs_lose_if(b, &result, vrs_is_unbounded(b, x[0]), NULL);
    return result;
}

/* A fused product lies between the two ways of rounding it, so only the unfused one is bounded. */
Range vrs_bound_float(Bounder *b, const Precision *p, const Range *x) {
    const Node *node = b->at;
    const bool is_square = node->count > 1 && node->args[0] == node->args[1];
    switch (node->op) {
    case VRS_OP_FADD: return vrs_bound_sum(b, p, x[0], x[1], false);
    case VRS_OP_FSUB: return difference(b, p, x);
    case VRS_OP_FMUL: return product_or_square(b, p, x, is_square);
    case VRS_OP_FDIV: return quotient(b, p, x[0], x[1]);
    case VRS_OP_FMA:
    case VRS_OP_FMS: return vrs_bound_sum(b, p, product_or_square(b, p, x, is_square), x[2], node->op == VRS_OP_FMS);
    case VRS_OP_FNMA: return vrs_bound_sum(b, p, x[2], product_or_square(b, p, x, is_square), true);
    case VRS_OP_SQUARE: return product_or_square(b, p, x, true);
    case VRS_OP_SQUARE_ADD: return vrs_bound_sum(b, p, product_or_square(b, p, x, true), x[1], false);
    case VRS_OP_FNEG: return negated(b, x[0].kind == RANGE_BALL ? x[0] : vrs_flushed_ends(b, x[0]));
    case VRS_OP_FABS: return magnitude(b, x[0].kind == RANGE_BALL ? x[0] : vrs_flushed_ends(b, x[0]));
    case VRS_OP_NMIN:
    case VRS_OP_NMAX: return extreme(b, x[0], x[1], node->op == VRS_OP_NMAX);
    case VRS_OP_FLOOR:
    case VRS_OP_ROUND:
    case VRS_OP_TRUNC: return whole_number(b, node->op, x[0]);
    case VRS_OP_FRACT: return fraction(b, p, x[0]);
    case VRS_OP_ROUND_HALF: return x[0];
    default: return vrs_bound_function(b, p, x);
    }
}
