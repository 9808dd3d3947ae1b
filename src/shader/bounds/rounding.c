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

Range vrs_widen_ends(Bounder *b, const Precision *p, Range x, float ulps, float own_error) {
    Ir *ir = b->ir;
    /* Errors of several steps multiply. The last term is for the rounding of the widened end. */
    const float first_order = ulps * p->ulp + own_error, share = first_order * (1 + 2 * first_order) + FLT_EPSILON / 2;
    Range wider = vrs_ends(b, vrs_widen_end(b, x.low, -1, REAL(share), x.least >= 0),
                           vrs_widen_end(b, x.high, 1, REAL(share), x.least >= 0),
                           widen_limit(p, x.least, -1, 2 * share), widen_limit(p, x.most, 1, 2 * share));
    wider.is_flushed = true;
    return p->is_half ? vrs_limit_to_half(b, wider, ulps) : wider;
}

/* `usual` is the end if it is normal. A denormal end goes outwards by `step`, and at least to zero. */
static Node *limit_end(Ir *ir, const Range *x, float side, Node *usual, float step) {
    const float to_single = 0x1p112f; /* the first value beyond the halves to the first beyond the floats */
    Node *end = side < 0 ? x->low : x->high;
    if (x->least < HALF.least_normal && x->most > -HALF.least_normal) {
        Node *small = REAL(0);
        if (side < 0 ? x->least < 0 : x->most > 0)
            small = OP2(AND, side < 0 ? LESS(end, REAL(0)) : LESS(REAL(0), end), ADD(end, REAL(side * step)));
        usual = OP3(SELECT, LESS(x->least >= 0 ? end : ABS(end), REAL(HALF.least_normal)), small, usual);
    }
    if (side < 0 ? x->least >= -HALF.largest : x->most <= HALF.largest)
        return usual;
    return MUL(MUL(usual, REAL(to_single)), REAL(1 / to_single));
}

/* An overflow may give the largest half instead of infinity. */
static Range with_half_ends(Bounder *b, Range x, Node *low, Node *high) {
    Ir *ir = b->ir;
    x.low = x.most > HALF.largest ? OP2(FMIN, low, REAL(HALF.largest)) : low;
    x.high = x.least < -HALF.largest ? OP2(FMAX, high, REAL(-HALF.largest)) : high;
    for (int side = -1; side <= 1; side += 2) {
        float *limit = side < 0 ? &x.least : &x.most;
        if (!vrs_exact_range(REAL(*limit)).is_half)
            *limit = widen_limit(&HALF, *limit, (float)side, 2 * HALF.ulp);
    }
    x.kind = RANGE_ENDS;
    x.is_half = true;
    return x;
}

Range vrs_limit_to_half(Bounder *b, Range x, float ulps) {
    x = vrs_as_kind(b, x, RANGE_ENDS);
    const float step = ulps * HALF.least_denormal;
    return with_half_ends(b, x, limit_end(b->ir, &x, -1, x.low, step), limit_end(b->ir, &x, 1, x.high, step));
}

static Node *next_half(Ir *ir, Node *end, float side, bool is_positive) {
    Node *is_negative = is_positive ? WORD(0) : OP2(SAR, end, WORD(SIGN_SHIFT));
    Node *grows = side < 0 ? is_negative : OP1(NOT, is_negative);
    return OP2(AND, OP2(IADD, end, OP2(AND, grows, WORD(BITS_BELOW_HALF))), WORD(~BITS_BELOW_HALF));
}

Range vrs_round_to_half_range(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (x.is_half)
        return x;
    x = vrs_as_kind(b, x, RANGE_ENDS);
    return with_half_ends(b, x, limit_end(ir, &x, -1, next_half(ir, x.low, -1, x.least >= 0), HALF.least_denormal),
                          limit_end(ir, &x, 1, next_half(ir, x.high, 1, x.least >= 0), HALF.least_denormal));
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
