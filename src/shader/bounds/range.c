/* Origins, and turning one kind of range into another. */
#include "shader/bounds/range.h"

/* The slack is exact only to first order, so it is paid before it grows large. */
enum { MAX_SLACK = 1024 };

Range vrs_range_of(Bounder *b, const Node *written) {
    const Range *range = facts_of(b, written)->range;
    if (!range)
        vrs_job_fail(b->ir->job, "a value is used where its definition does not dominate");
    return *range;
}

Range vrs_exact_range(Node *word) {
    Range range = {RANGE_EXACT, .often_exact = true, .low = word, .high = word, .least = -INFINITY, .most = INFINITY};
    if (is_constant(word) && (isnormal(constant_float(word)) || is_zero(word))) {
        range.least = range.most = constant_float(word);
        range.is_half = vrs_ir_fits(word, WIDTH_HALF) && (is_zero(word) || fabsf(range.least) >= HALF.least_normal);
    }
    return range;
}

Node *vrs_greatest_origin(Bounder *b, const Origins *origins) {
    Ir *ir = b->ir;
    Node *greatest = origins->count ? origins->at[0] : WORD(0);
    for (uint32_t n = 1; n < origins->count; n++)
        greatest = OP2(IMAX, greatest, origins->at[n]);
    return greatest;
}

/* Kept in order, with those of the whole draw first, so that equal sets share their steps. */
void vrs_add_origin(Bounder *b, Origins *origins, Node *origin) {
    Ir *ir = b->ir;
    for (uint32_t n = 0; n < origins->count; n++)
        if (origins->at[n] == origin)
            return;
    if (has_bits(origin, 0))
        return;
    if (origins->count && origin->rate <= RATE_DRAW && origins->at[0]->rate <= RATE_DRAW) {
        origins->at[0] = OP2(IMAX, origins->at[0], origin);
        return;
    }
    if (origins->count == MAX_ORIGINS)
        *origins = (Origins){1, {vrs_greatest_origin(b, origins)}};
    uint32_t at = origins->count++;
    for (; at && origins->at[at - 1]->rate > RATE_DRAW &&
           (origin->rate <= RATE_DRAW || origins->at[at - 1]->id > origin->id);
         at--)
        origins->at[at] = origins->at[at - 1];
    origins->at[at] = origin;
}

void vrs_add_origins(Bounder *b, Origins *origins, const Origins *others) {
    uint32_t count = origins->count + others->count;
    for (uint32_t n = 0; n < origins->count; n++)
        for (uint32_t k = 0; k < others->count; k++)
            count -= origins->at[n] == others->at[k];
    if (count > MAX_ORIGINS) {
        *origins = (Origins){1, {vrs_greatest_origin(b, origins)}};
        vrs_add_origin(b, origins, vrs_greatest_origin(b, others));
        return;
    }
    for (uint32_t n = 0; n < others->count; n++)
        vrs_add_origin(b, origins, others->at[n]);
}

void vrs_add_later_origins(Bounder *b, Origins *origins, const Origins *later) {
    Ir *ir = b->ir;
    if (!origins->count || !later->count) {
        *origins = later->count ? *later : *origins;
        return;
    }
    Node *first = vrs_greatest_origin(b, origins);
    *origins = (Origins){1, {OP3(SELECT, OP2(IEQ, first, WORD(0)), vrs_greatest_origin(b, later), first)}};
}

void vrs_lose_if(Bounder *b, Range *range, Node *may, Node *must) {
    Ir *ir = b->ir;
    if (has_bits(may, 0))
        return;
    Node *word = WORD(b->at->origin), *fault = WORD(b->at->origin | VRS_ORIGIN_UNDEFINED);
    Node *origin = OP2(AND, may, !must ? word : must == may ? fault : OP3(SELECT, must, fault, word));
    vrs_add_later_origins(b, &range->origins, &(Origins){1, {origin}});
}

Node *vrs_is_unbounded(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (isfinite(x.least) && isfinite(x.most))
        return WORD(0);
    x = vrs_as_ends(b, x);
    return OP1(NOT, LESS(x.least >= 0 ? x.high : SUB(x.high, x.low), REAL(INFINITY)));
}

Range vrs_as_exact(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (x.kind == RANGE_EXACT)
        return x;
    x = x.kind == RANGE_BALL ? vrs_as_ends(b, x) : x;
    Range exact = vrs_exact_range(x.low);
    exact.origins = x.origins;
    Node *differ = x.low == x.high ? WORD(0) : OP1(NOT, OP2(IEQ, x.low, x.high));
    if (x.kind == RANGE_ENDS) /* which do not say what sign a zero has */
        differ = OP2(OR, OP2(OR, differ, LESS(ABS(x.low), REAL(FLT_MIN))), vrs_is_unbounded(b, x));
    vrs_lose_if(b, &exact, differ, NULL);
    return exact;
}

Range vrs_as_bits(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (x.kind == RANGE_INTEGER) {
        Node *differ = OP2(XOR, x.low, x.high);
        Node *unsure = OP3(SELECT, OP2(IEQ, differ, WORD(0)), WORD(0),
                           OP1(NOT, OP2(SHL, WORD(ALL_ONES - 1), OP1(TOP_BIT, differ))));
        return (Range){RANGE_BITS, .low = OP2(AND, x.low, OP1(NOT, unsure)), .high = OP2(OR, x.low, unsure),
                       .origins = x.origins};
    }
    return is_float_range(&x) ? vrs_as_exact(b, x) : x;
}

Range vrs_as_integer(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (x.kind == RANGE_BITS) {
        Node *sign = OP2(AND, OP2(XOR, x.low, x.high), WORD(INT32_MIN));
        return (Range){RANGE_INTEGER, .low = OP2(XOR, x.low, sign), .high = OP2(XOR, x.high, sign),
                       .origins = x.origins};
    }
    if (x.kind == RANGE_BOOLEAN) /* true is -1 */
        return (Range){RANGE_INTEGER, .low = x.high, .high = x.low, .origins = x.origins};
    return x.kind == RANGE_INTEGER ? x : vrs_as_exact(b, x);
}

Range vrs_as_boolean(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (x.kind == RANGE_BOOLEAN)
        return x;
    x = vrs_as_exact(b, x);
    Node *is_bounded = OP2(IEQ, vrs_greatest_origin(b, &x.origins), WORD(0));
    return (Range){RANGE_BOOLEAN, .is_decided = true, .low = OP2(AND, x.low, is_bounded),
                   .high = OP2(OR, x.high, OP1(NOT, is_bounded)), .origins = x.origins};
}

Range vrs_as_ends(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (x.kind != RANGE_BALL)
        return x.kind == RANGE_ENDS ? x : vrs_as_exact(b, x);
    x.slack++;
    Node *reach = MAD(size_of(ir, &x), REAL(FLT_EPSILON), full_radius(ir, &x));
    Range ends = vrs_ends(b, SUB(x.middle, reach), ADD(x.middle, reach), x.least, x.most);
    ends.origins = x.origins;
    ends.widener = x.widener;
    ends.is_half = x.is_half;
    ends.is_flushed = true;
    return ends;
}

/* A ball allows for its own flushing, so that its users need not. */
Range vrs_as_ball(Bounder *b, Range x) {
    Ir *ir = b->ir;
    if (x.kind == RANGE_BALL && x.slack > MAX_SLACK) {
        x.radius = full_radius(ir, &x);
        x.slack = 0;
    }
    if (x.kind == RANGE_BALL)
        return x;
    x = vrs_as_ends(b, x);
    if (x.kind == RANGE_EXACT) {
        x.middle = x.low;
        x.radius = x.least == x.most ? REAL(0) : flush_error(ir, size_of(ir, &x));
    } else {
        x.middle = MUL(ADD(x.low, x.high), REAL(0.5f));
        Node *size = size_of(ir, &x);
        x.radius = ADD(SUB(x.high, x.middle), MAD(size, REAL(FLT_EPSILON), flush_error(ir, size)));
        x.slack = 2;
    }
    x.kind = RANGE_BALL;
    x.low = x.high = NULL;
    return x;
}

Range vrs_as_kind(Bounder *b, Range x, RangeKind kind) {
    VRS_ASSERT(kind != RANGE_BALL);
    if (kind == RANGE_ENDS && !is_float_range(&x)) {
        x = vrs_as_exact(b, x);
        Range ends = vrs_ends(b, x.low, x.high, x.least, x.most);
        ends.origins = x.origins;
        ends.is_half = x.is_half;
        ends.often_exact = true;
        return ends;
    }
    x = kind == RANGE_ENDS      ? vrs_as_ends(b, x)
        : kind == RANGE_INTEGER ? vrs_as_integer(b, x)
        : kind == RANGE_BITS    ? vrs_as_bits(b, x)
        : kind == RANGE_BOOLEAN ? vrs_as_boolean(b, x)
                                : vrs_as_exact(b, x);
    x.kind = kind;
    return x;
}

RangeKind vrs_kind_for(const Bounder *b, const Node *written) {
    const Facts *facts = facts_of(b, written);
    return facts->is_exact     ? RANGE_EXACT
           : facts->is_float   ? RANGE_ENDS
           : facts->is_boolean ? RANGE_BOOLEAN
           : facts->is_packed  ? RANGE_BITS
                               : RANGE_INTEGER;
}
