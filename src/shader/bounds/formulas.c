/* Instructions whose precision is "inherited from" a formula, in any of its arrangements. Each is bounded whole, as its
 * steps use a value more than once. */
#include "shader/bounds/range.h"

/* The relative error of so many roundings of the device's, one upon another, and as many of ours. */
static float roundings(const Precision *p, float count) {
    const float first_order = count * (ROUNDING_ULPS * p->ulp + OWN_ROUNDING);
    return first_order * (1 + first_order);
}

/* Any of `steps` intermediate values, none of which is above `size`, may be flushed or rounded as a denormal. */
static Node *flush_errors(Ir *ir, const Precision *p, Node *size, uint32_t steps) {
    Node *flushed = OP2(FMIN, MUL(size, REAL(steps)), REAL((float)steps * p->least_normal));
    return p->is_half ? ADD(flushed, unless_zero(ir, size, (float)steps * p->least_denormal)) : flushed;
}

/* An intermediate value of up to `size` may overflow. */
static Range finish(Bounder *b, const Precision *p, Range ball, Node *size, uint32_t steps) {
    Ir *ir = b->ir;
    ball.radius = OP3(SELECT, LESS(size, REAL(p->largest / (1 + roundings(p, steps)))), ball.radius, REAL(INFINITY));
    return p->is_half ? vrs_limit_to_half(b, ball, 0) : ball;
}

/* The error of a product of halves. One that is clear of the denormals cannot be flushed. */
static Node *term_error(Ir *ir, Node *size, Node *radius) {
    Node *most = MAD(size, REAL(1 + 4 * FLT_EPSILON), radius);
    Node *may_be_tiny = LESS(size, MAD(radius, REAL(2), REAL(2 * HALF.least_normal)));
    return ADD(half_ulp(ir, most), OP2(AND, may_be_tiny, flush_errors(ir, &HALF, most, 1)));
}

/* In any order of summation each term is rounded, and so are count - 2 partial sums and the whole. No partial sum is
 * larger than that of all terms of one sign. */
static Range dot(Bounder *b, const Precision *p, const Range *factors, uint32_t count) {
    Ir *ir = b->ir;
    Range sum = new_ball(REAL(0), REAL(0), 0);
    Node *size = REAL(0), *error = REAL(0);
    bool is_positive = true, are_squares = true;
    for (uint32_t n = 0; n < count; n++) {
        const Range *pair = factors + 2 * n;
        Range x = vrs_as_ball(b, pair[0]), y = vrs_as_ball(b, pair[1]);
        const bool is_square = b->at->args[2 * n] == b->at->args[2 * n + 1];
        is_positive &= is_square || (x.least >= 0 && y.least >= 0);
        are_squares &= is_square;
        sum.middle = MAD(x.middle, y.middle, sum.middle);
        size = MAD(size_of(ir, &x), size_of(ir, &y), size);
        /* The larger term first, so that no partial sum is denormal. */
        const Range *rough = pair[0].kind == RANGE_EXACT ? &y : &x, *fine = rough == &x ? &y : &x;
        Node *radius = p->is_half ? REAL(0) : sum.radius;
        radius = MAD(fine->radius, size_of(ir, rough), MAD(rough->radius, size_of(ir, fine), radius));
        if (pair[0].kind != RANGE_EXACT && pair[1].kind != RANGE_EXACT)
            radius = MAD(x.radius, y.radius, radius);
        sum.radius = p->is_half ? ADD(sum.radius, radius) : radius;
        if (p->is_half)
            error = ADD(error, term_error(ir, MUL(size_of(ir, &x), size_of(ir, &y)), MUL(radius, REAL(1 + p->ulp))));
        sum.slack = VRS_MAX(sum.slack, x.slack + y.slack);
    }
    size = ADD(are_squares ? sum.middle : size, sum.radius);
    Node *whole = is_positive ? size : ADD(ABS(sum.middle), sum.radius);
    Node *partial = is_positive ? size : MUL(ADD(size, whole), REAL(0.5f));
    if (p->is_half) {
        Node *growth = REAL(roundings(p, count));
        error = MAD(half_ulp(ir, MAD(size, growth, partial)), REAL(count - 2), error);
        error = ADD(MAD(size, REAL(count * FLT_EPSILON), error), half_ulp(ir, MAD(size, growth, whole)));
        /* Terms of one sign do not cancel into a denormal. */
        error = is_positive ? error : ADD(error, flush_errors(ir, p, size, count - 1));
    } else {
        Node *terms = ADD(size, MAD(partial, REAL(count - 2), whole)); /* which overflows before any step does */
        error =
            MAD(terms, REAL(roundings(p, 1) * (1 + roundings(p, 2 * count))), flush_errors(ir, p, size, 2 * count - 1));
    }
    sum.radius = ADD(sum.radius, error);
    sum.slack += 2 * count + 4;
    sum.least = is_positive ? 0 : -INFINITY;
    return p->is_half ? finish(b, p, sum, size, count) : sum;
}

static Node *weighed_end(Ir *ir, const Range *x, Node *weight, bool is_high) {
    Node *is_negative = LESS(weight, REAL(0));
    return MUL(OP3(SELECT, is_negative, is_high ? x->low : x->high, is_high ? x->high : x->low), weight);
}

/* The mix is linear in each operand, so its ends lie at ends of theirs. Unlike a ball, these stay clear of zero where x
 * and y do, however wide they are. */
static Range narrow_mix(Bounder *b, Range mix, const Range *operands, Node *error) {
    Ir *ir = b->ir;
    Range x = vrs_flushed_ends(b, operands[0]), y = vrs_flushed_ends(b, operands[1]),
          a = vrs_flushed_ends(b, operands[2]);
    Node *ends[2][2];
    for (uint32_t n = 0; n < 4; n++) {
        Node *weight = n & 1 ? a.high : a.low;
        ends[n / 2][n & 1] = ADD(weighed_end(ir, &x, SUB(REAL(1), weight), n / 2), weighed_end(ir, &y, weight, n / 2));
    }
    mix = vrs_as_ends(b, mix);
    mix.low = greater(ir, mix.low, SUB(lesser(ir, ends[0][0], ends[0][1]), error));
    mix.high = lesser(ir, mix.high, ADD(greater(ir, ends[1][0], ends[1][1]), error));
    mix.is_flushed = false;
    return mix.is_half ? vrs_limit_to_half(b, mix, 0) : mix;
}

/* x * (1 - a) + y * a. Before the last sum, the values that are rounded in its arrangements are
 *     1 - a, x (1 - a), y a;    y - x, (y - x) a;    x a, y a, and x - x a or x + y a or y a - x a.
 * Where a is 0 none of them rounds, and where it is 1 no product does. */
static Range mix(Bounder *b, const Precision *p, const Range *operands) {
    enum { STEPS = 4, OWN_STEPS = 8 };
    Ir *ir = b->ir;
    Range x = vrs_as_ball(b, operands[0]), y = vrs_as_ball(b, operands[1]), a = vrs_as_ball(b, operands[2]);
    Node *span = SUB(y.middle, x.middle), *share = ADD(size_of(ir, &a), a.radius);
    Node *rest = ADD(ABS(SUB(REAL(1), a.middle)), a.radius);
    Range result = new_ball(MAD(span, a.middle, x.middle), NULL, x.slack + y.slack + a.slack + OWN_STEPS);
    Node *radius = MAD(a.radius, ABS(span), MAD(y.radius, share, MUL(x.radius, rest)));
    Node *x_size = ADD(size_of(ir, &x), x.radius), *y_size = ADD(size_of(ir, &y), y.radius);
    Node *xa = MUL(x_size, share), *ya = MUL(y_size, share), *both = ADD(x_size, y_size), *products = ADD(xa, ya);
    Node *terms = ADD(products, x_size);
    if (p->is_half) /* in which anything else is that far from 1 */
        products = OP2(AND, LESS(REAL(b->written->ir.has_relaxed ? -1 : p->ulp / 4), rest), products);
    Node *rounded = ADD(ya, greater(ir, MUL(MUL(x_size, rest), REAL(2)), ADD(products, greater(ir, x_size, xa))));
    Node *error = MUL(ADD(rounded, ADD(ABS(result.middle), radius)), REAL(roundings(p, 1) * (1 + roundings(p, STEPS))));
    error = MAD(terms, REAL(2 * OWN_ROUNDING), ADD(error, flush_errors(ir, p, terms, STEPS)));
    /* y - x may be flushed before it is multiplied. */
    error = MAD(OP2(FMIN, both, REAL(p->least_normal)), share, error);
    result.radius = ADD(radius, OP2(AND, LESS(REAL(0), share), error));
    result = finish(b, p, result, greater(ir, terms, both), STEPS);
    if (facts_of(b, b->at)->need != NEED_SIGN)
        return result;
    error = ADD(error, MAD(terms, REAL(OWN_STEPS * OWN_ROUNDING), REAL(2 * STEPS * p->least_normal)));
    return narrow_mix(b, result, operands,
                      OP3(SELECT, LESS(ADD(terms, both), REAL(p->largest / 2)), error, REAL(INFINITY)));
}

/* x * inversesqrt(dot(x, x)). With n the direction of the middle m, and x = m + e, the length of x is |m| + n.e + q for
 * some q from 0 to |e|^2 / 2(|m| - |e|). So component i moves by (e_i - n_i (n.e + q)) / |x|. */
static Range normalize(Bounder *b, const Precision *p, Range own, const Range *vector, uint32_t count) {
    enum { OWN_STEPS = 8 };
    Ir *ir = b->ir;
    Node *square = REAL(0), *reach = REAL(0), *along = REAL(0);
    for (uint32_t n = 0; n < count; n++) {
        Range x = vrs_as_ball(b, vector[n]);
        square = MAD(x.middle, x.middle, square);
        reach = ADD(reach, full_radius(ir, &x));
        along = MAD(size_of(ir, &x), full_radius(ir, &x), along);
    }
    Node *length = OP1(SQRT, square), *shortest = OP3(FMS, length, REAL(1 - OWN_STEPS * OWN_ROUNDING), reach);
    Node *inverse = DIV(REAL(1), length), *greatest_inverse = DIV(REAL(1), shortest);
    Node *growth = MAD(MUL(reach, greatest_inverse), MUL(reach, REAL(0.5f)), MUL(along, inverse));

    own = vrs_as_ball(b, own);
    Node *middle = MUL(own.middle, inverse), *size = ABS(middle);
    Node *across = MAD(MUL(middle, middle), REAL(-2), REAL(1 + 4 * OWN_STEPS * OWN_ROUNDING));
    Node *radius = MUL(MAD(size, growth, MUL(full_radius(ir, &own), across)), greatest_inverse);
    /* The root halves the error of the sum, and of the steps of it that may be flushed. */
    const float share = roundings(p, (float)count / 2 + INVERSE_SQRT_ULPS + 1) + OWN_STEPS * OWN_ROUNDING;
    const float flushed = (float)(2 * count - 1) * p->least_normal;
    Node *error =
        p->is_half ? MAD(MUL(greatest_inverse, greatest_inverse), REAL(flushed), REAL(share)) : REAL(share + p->ulp);
    Range result = new_ball(middle, MAD(ADD(size, radius), error, ADD(radius, flush_error(ir, size))), 4 * OWN_STEPS);
    result.least = own.least >= 0 ? 0 : -INFINITY;
    result = p->is_half ? vrs_limit_to_half(b, result, ROUNDING_ULPS) : result;
    result.origins.count = 0;
    Node *is_long = LESS(REAL(sqrtf(flushed / (p->is_half ? 0.5f : p->ulp))), shortest);
    Node *is_short = LESS(ADD(length, reach), REAL(sqrtf(p->largest) * (1 - share)));
    vrs_lose_if(b, &result, OP1(NOT, OP2(AND, is_long, is_short)), OP2(FEQ, ADD(length, reach), REAL(0)));
    return result;
}

/* t * t * (3 - 2 t) rises over [0, 1]. As 3 t^2 - 2 t^3, its terms meet two and three roundings, and the result, which
 * is at least t^2, one more. At 1 nothing rounds. */
static Range smooth(Bounder *b, const Precision *p, Range t) {
    enum { ROUNDINGS = 3 * 2 + 2 * 3 + 1, STEPS = 5 };
    Ir *ir = b->ir;
    t = vrs_as_kind(b, t, RANGE_ENDS);
    Node *share = OP2(AND, LESS(t.low, REAL(1)), REAL(roundings(p, ROUNDINGS))), *ends[] = {t.low, t.high};
    for (uint32_t n = 0; n < 2; n++) {
        Node *value = MUL(MUL(ends[n], ends[n]), MAD(ends[n], REAL(-2), REAL(3)));
        Node *small = OP2(FMIN, MUL(ends[n], REAL(STEPS)), REAL(STEPS * p->least_normal));
        Node *error = MAD(value, share, OP2(AND, LESS(t.low, REAL(1)), small));
        ends[n] = n ? ADD(value, error) : SUB(value, error);
    }
    Range result = vrs_ends(b, ends[0], ends[1], 0, 1 + roundings(p, ROUNDINGS + 1));
    return p->is_half ? vrs_limit_to_half(b, result, ROUNDINGS) : result;
}

/* GLSL.std.450 lets a half go either way. */
static Range round_either_way(Bounder *b, Range x) {
    Ir *ir = b->ir;
    x = vrs_as_kind(b, x, RANGE_ENDS);
    Node *low = OP1(ROUND, x.low), *high = OP1(ROUND, x.high);
    return (Range){RANGE_ENDS,
                   x.is_half,
                   true,
                   .low = SUB(low, OP2(AND, OP2(FEQ, SUB(low, x.low), REAL(0.5f)), REAL(1))),
                   .high = ADD(high, OP2(AND, OP2(FEQ, SUB(x.high, high), REAL(0.5f)), REAL(1))),
                   .least = floorf(x.least),
                   .most = ceilf(x.most)};
}

static Range give_or_take(Bounder *b, Range x, Range amount) {
    Ir *ir = b->ir;
    x = vrs_as_kind(b, x, RANGE_ENDS);
    Node *most = vrs_as_ends(b, amount).high;
    Range result = vrs_ends(b, SUB(x.low, most), ADD(x.high, most), x.least == 0 && x.most > 0 ? 0 : x.least - FLT_MIN,
                            x.most + FLT_MIN);
    result.often_exact = x.often_exact;
    return result;
}

Range vrs_bound_formula(Bounder *b, const Precision *p, const Range *x) {
    switch (b->at->detail) {
    case FORMULA_IRRATIONAL:
        return vrs_widen_ends(b, p, vrs_as_ends(b, x[0]), p->is_half ? 0 : ROUNDING_ULPS, OWN_ROUNDING);
    case FORMULA_GIVE_OR_TAKE: return give_or_take(b, x[0], x[1]);
    case FORMULA_ROUND: return round_either_way(b, x[0]);
    case FORMULA_MIX: return mix(b, p, x);
    case FORMULA_SMOOTH: return smooth(b, p, x[0]);
    case FORMULA_DOT: return dot(b, p, x, b->at->count / 2);
    case FORMULA_NORMALIZE: return normalize(b, p, x[0], x + 1, b->at->count - 1);
    default: return vrs_bound_function(b, p, x);
    }
}
