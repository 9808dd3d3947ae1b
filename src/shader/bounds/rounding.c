/* Moving ends outwards: by a share of themselves, to zero where they may be flushed, and to the next half. */
#include "shader/bounds/range.h"

enum { BITS_BELOW_HALF = (1 << (FLT_MANT_DIG - 11)) - 1, SIGN_SHIFT = 31 };

Range vrs_ends(Bounder *b, Node *low, Node *high, float least, float most) {
    Ir *ir = b->ir;
    return (Range){RANGE_ENDS, .low = OP2(FMAX, low, REAL(least)), .high = OP2(FMIN, high, REAL(most)), .least = least,
                   .most = most};
}

Node *vrs_widen_end(Bounder *b, Node *end, float side, Node *share, bool is_positive) {
    Ir *ir = b->ir;
    Node *size = is_positive ? end : ABS(end), *error = MAD(size, share, flush_error(ir, size));
    return side < 0 ? SUB(end, error) : ADD(end, error);
}

/* Of a bound that holds in every run. */
static float widen_limit(const Precision *p, float limit, float side, float share) {
    if (limit == 0 || isinf(limit))
        return limit;
    float wider = limit + side * fmaxf(fabsf(limit) * share, p->least_normal);
    return (wider < 0) != (limit < 0) || fabsf(wider) < p->least_normal
               ? (side * limit < 0 ? 0 : side * p->least_normal)
           : fabsf(wider) > p->largest ? side * INFINITY
                                       : wider;
}

/* A value just inside the end may have the next larger unit. */
static Node *widen_by_half_ulps(Ir *ir, Node *end, float side, float ulps, bool is_positive) {
    return MAD(half_ulp(ir, MUL(is_positive ? end : ABS(end), REAL(1 + 2 * ulps * HALF.ulp))), REAL(side * ulps), end);
}

Range vrs_widen_ends(Bounder *b, const Precision *p, Range x, float ulps, float share) {
    Ir *ir = b->ir;
    /* Errors of several steps multiply. The last term is for the rounding of the widened end. */
    const float first_order = ulps * p->ulp + share, whole = first_order * (1 + 2 * first_order) + FLT_EPSILON / 2;
    Node *ends[] = {x.low, x.high};
    for (uint32_t n = 0; n < 2; n++) {
        const float side = n ? 1 : -1;
        ends[n] = vrs_widen_end(b, ends[n], side,
                                REAL(p->is_half ? share * (1 + 2 * first_order) + FLT_EPSILON : whole), x.least >= 0);
        if (p->is_half)
            ends[n] = widen_by_half_ulps(ir, ends[n], side, ulps, x.least >= 0);
    }
    Range wider =
        vrs_ends(b, ends[0], ends[1], widen_limit(p, x.least, -1, 2 * whole), widen_limit(p, x.most, 1, 2 * whole));
    wider.is_flushed = true;
    return p->is_half ? vrs_limit_to_half(b, wider, ulps) : wider;
}

/* `usual` is the end if it is normal. A denormal end goes outwards by `step`, and at least to zero. */
static Node *limit_end(Bounder *b, const Range *x, float side, Node *usual, float step) {
    Ir *ir = b->ir;
    Node *end = side < 0 ? x->low : x->high;
    if (x->least < HALF.least_normal && x->most > -HALF.least_normal) {
        Node *small = REAL(0);
        if (side < 0 ? x->least < 0 : x->most > 0)
            small = OP2(AND, side < 0 ? LESS(end, REAL(0)) : LESS(REAL(0), end), ADD(end, REAL(side * step)));
        usual = OP3(SELECT, LESS(x->least >= 0 ? end : ABS(end), REAL(HALF.least_normal)), small, usual);
    }
    if (side < 0 ? x->least >= -b->half.largest : x->most <= b->half.largest)
        return usual;
    Node *largest = REAL(side * b->half.largest);
    return OP3(SELECT, side < 0 ? LESS(end, largest) : LESS(largest, end), REAL(side * INFINITY), usual);
}

static Node *next_half(Ir *ir, Node *end, float side, bool is_positive) {
    Node *is_negative = is_positive ? WORD(0) : OP2(SAR, end, WORD(SIGN_SHIFT));
    Node *grows = side < 0 ? is_negative : OP1(NOT, is_negative);
    return OP2(AND, OP2(IADD, end, OP2(AND, grows, WORD(BITS_BELOW_HALF))), WORD(~BITS_BELOW_HALF));
}

/* Each end goes to the next half outwards for a `direction` of 1, and inwards for -1. */
static Range with_half_ends(Bounder *b, Range x, float direction, float step) {
    x = vrs_as_kind(b, x, RANGE_ENDS);
    Range result = x;
    for (int side = -1; side <= 1; side += 2) {
        Node **end = side < 0 ? &result.low : &result.high;
        float *limit = side < 0 ? &result.least : &result.most;
        Node *usual = direction != 0 ? next_half(b->ir, *end, (float)side * direction, x.least >= 0) : *end;
        *end = limit_end(b, &x, (float)side, usual, step);
        if (fabsf(*limit) > b->half.largest)
            *limit = (float)side * INFINITY;
        else if (!vrs_exact_range(vrs_ir_constant(b->ir, float_bits(*limit))).is_half)
            *limit = widen_limit(&b->half, *limit, (float)side, 2 * HALF.ulp);
    }
    result.is_half = true;
    return result;
}

/* The result is a half, unless RelaxedPrecision lets it have more digits. */
Range vrs_limit_to_half(Bounder *b, Range x, float ulps) {
    return with_half_ends(b, x, b->written->ir.has_relaxed ? 0 : -1, ulps * HALF.least_denormal);
}

Range vrs_round_to_half_range(Bounder *b, Range x) {
    const bool is_too_large = x.least == x.most && fabsf(x.least) > b->half.largest;
    return x.is_half && !is_too_large ? x : with_half_ends(b, x, 1, HALF.least_denormal);
}

Range vrs_flushed_ends(Bounder *b, Range x) {
    Ir *ir = b->ir;
    x = vrs_as_ends(b, x);
    if (x.is_flushed || x.is_half || x.least == x.most)
        return x;
    Range ends = vrs_ends(b, vrs_widen_end(b, x.low, -1, REAL(0), x.least >= 0),
                          x.least >= 0 ? x.high : vrs_widen_end(b, x.high, 1, REAL(0), false), x.least, x.most);
    ends.often_exact = x.often_exact;
    ends.is_flushed = true;
    return ends;
}
