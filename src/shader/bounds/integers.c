/* Comparisons, conversions and arithmetic on integers. An operation that is not monotonic takes exact operands, and so
 * has an origin where they can go more than one way. */
#include "shader/bounds/range.h"

enum { LARGEST_EXACT_INTEGER = 1 << FLT_MANT_DIG };

static Range integer_ends(Node *low, Node *high) {
    return low == high ? vrs_exact_range(low) : (Range){RANGE_INTEGER, .low = low, .high = high};
}

static Range compare(Bounder *b, VrsOpcode op, Range x, Range y) {
    Ir *ir = b->ir;
    Range result = {RANGE_BOOLEAN};
    if (op == VRS_OP_FEQ && b->at->args[0] == b->at->args[1]) {
        result.low = result.high = WORD(ALL_ONES); /* a NaN has an origin */
        result.is_decided = true;
    } else if (op == VRS_OP_FEQ) {
        result.low = OP2(AND, OP2(FLE, x.high, y.low), OP2(FLE, y.high, x.low));
        result.high = OP2(AND, OP2(FLE, x.low, y.high), OP2(FLE, y.low, x.high));
    } else if (op == VRS_OP_IEQ) {
        result.low = OP2(AND, OP2(IEQ, x.high, y.low), OP2(IEQ, y.high, x.low));
        result.high = OP1(NOT, OP2(OR, OP2(ILT, y.high, x.low), OP2(ILT, x.high, y.low)));
    } else {
        result.low = vrs_ir_op(ir, op, x.high, y.low, NULL);
        result.high = vrs_ir_op(ir, op, x.low, y.high, NULL);
    }
    return result;
}

/* The result is undefined where its type cannot hold it. */
static Range to_integer(Bounder *b, VrsOpcode op, Range x) {
    Ir *ir = b->ir;
    const float below = op == VRS_OP_TO_INT ? nextafterf(-0x1p31f, -INFINITY) : -1,
                above = op == VRS_OP_TO_INT ? 0x1p31f : 0x1p32f;
    x = vrs_as_ends(b, x);
    Range result = integer_ends(vrs_ir_op(ir, op, x.low, NULL, NULL), vrs_ir_op(ir, op, x.high, NULL, NULL));
    if (x.least > below && x.most < 0x1p31f)
        return result;
    Node *fits = OP2(AND, LESS(REAL(below), x.low), LESS(x.high, REAL(above)));
    if (op == VRS_OP_TO_UINT && result.low != result.high)
        fits = OP2(AND, fits, OP1(NOT, OP2(ILT, result.high, result.low)));
    vrs_lose_if(b, &result, OP1(NOT, fits), OP2(OR, OP2(FLE, x.high, REAL(below)), OP2(FLE, REAL(above), x.low)));
    return result;
}

static Range from_integer(Bounder *b, VrsOpcode op, Range x) {
    Ir *ir = b->ir;
    const bool is_positive = op == VRS_OP_FROM_UINT;
    Range result = {RANGE_ENDS, .often_exact = true, .least = is_positive ? 0 : -0x1p32f, .most = 0x1p33f};
    for (int side = -1; side <= 1; side += 2) {
        Node *value = vrs_ir_op(ir, op, side < 0 ? x.low : x.high, NULL, NULL),
             *size = is_positive ? value : ABS(value);
        Node *step = OP2(AND, OP2(FLE, REAL(LARGEST_EXACT_INTEGER), size), size);
        *(side < 0 ? &result.low : &result.high) = MAD(step, REAL((float)side * FLT_EPSILON), value);
    }
    return result;
}

static Range integer_sum(Bounder *b, VrsOpcode op, Range x, Range y) {
    Ir *ir = b->ir;
    Range result = op == VRS_OP_IADD ? integer_ends(OP2(IADD, x.low, y.low), OP2(IADD, x.high, y.high))
                                     : integer_ends(OP2(ISUB, x.low, y.high), OP2(ISUB, x.high, y.low));
    Node *wraps = OP2(ILT, result.high, result.low);
    if (x.low != x.high && y.low != y.high)
        wraps = OP2(OR, wraps, OP2(ULT, OP2(ISUB, result.high, result.low), OP2(ISUB, x.high, x.low)));
    vrs_lose_if(b, &result, wraps, NULL);
    return result;
}

/* Ends of one sign are in order as unsigned too. */
static Range as_unsigned(Bounder *b, Range x, Range *origins) {
    Ir *ir = b->ir;
    if (x.low != x.high)
        vrs_lose_if(b, origins, OP2(ILT, OP2(XOR, x.low, x.high), WORD(0)), NULL);
    return x;
}

static Range on_exact_words(Bounder *b, const Range *x) {
    Node *words[3] = {0};
    Origins origins = {0};
    for (uint32_t n = 0; n < b->at->count; n++) {
        Range operand = x[n];
        operand.origins.count = 0;
        operand = vrs_as_exact(b, operand);
        words[n] = operand.low;
        vrs_add_origins(b, &origins, &operand.origins);
    }
    Range result = vrs_exact_range(vrs_ir_op(b->ir, b->at->op, words[0], words[1], words[2]));
    result.origins = origins;
    return result;
}

/* A denormal may count as zero. That is so rare that it is not worth a second outcome. */
static Range compare_exactly(Bounder *b, const Range *x) {
    Ir *ir = b->ir;
    Range result = on_exact_words(b, x);
    Node *size = greater(ir, ABS(x[0].low), ABS(x[1].low));
    if (!(x[0].least == x[0].most && x[0].least != 0) && !(x[1].least == x[1].most && x[1].least != 0))
        vrs_lose_if(b, &result, OP2(AND, LESS(REAL(0), size), LESS(size, REAL(FLT_MIN))), NULL);
    return result;
}

static Range on_integers(Bounder *b, VrsOpcode op, const Range *operands) {
    Ir *ir = b->ir;
    Range x = vrs_as_integer(b, operands[0]), y = vrs_as_integer(b, operands[b->at->count - 1]), result;
    const bool is_unsigned = op == VRS_OP_ULT || op == VRS_OP_UMIN || op == VRS_OP_UMAX || op == VRS_OP_SHR ||
                             op == VRS_OP_UDIV || op == VRS_OP_FROM_UINT;
    if (op == VRS_OP_SHR || op == VRS_OP_SAR || op == VRS_OP_UDIV)
        y = vrs_as_exact(b, y);
    if (op == VRS_OP_FROM_INT || op == VRS_OP_FROM_UINT)
        result = from_integer(b, op, x);
    else if (op == VRS_OP_IADD || op == VRS_OP_ISUB)
        result = integer_sum(b, op, x, y);
    else if (op == VRS_OP_IEQ || op == VRS_OP_ILT || op == VRS_OP_ULT)
        result = compare(b, op, x, y);
    else
        result = integer_ends(vrs_ir_op(ir, op, x.low, y.low, NULL), vrs_ir_op(ir, op, x.high, y.high, NULL));
    if (is_unsigned) {
        as_unsigned(b, x, &result);
        as_unsigned(b, y, &result);
    }
    vrs_add_origins(b, &result.origins, &x.origins);
    vrs_add_origins(b, &result.origins, &y.origins);
    return result;
}

static Range on_bits(Bounder *b, VrsOpcode op, const Range *operands) {
    Ir *ir = b->ir;
    const bool shifts = op >= VRS_OP_SHL;
    Range x = vrs_as_bits(b, operands[0]), y = operands[b->at->count - 1], result = {RANGE_BITS, .origins = x.origins};
    y = shifts ? vrs_as_exact(b, y) : vrs_as_bits(b, y);
    if (op == VRS_OP_NOT) {
        result.low = OP1(NOT, x.high);
        result.high = OP1(NOT, x.low);
    } else if (op == VRS_OP_XOR) {
        Node *unsure = OP2(OR, OP2(XOR, x.low, x.high), OP2(XOR, y.low, y.high));
        result.low = OP2(AND, OP2(XOR, x.low, y.low), OP1(NOT, unsure));
        result.high = OP2(OR, result.low, unsure);
    } else {
        result.low = vrs_ir_op(ir, op, x.low, y.low, NULL);
        result.high = vrs_ir_op(ir, op, x.high, y.high, NULL);
    }
    result.kind = result.low == result.high ? RANGE_EXACT : RANGE_BITS;
    result.least = -INFINITY;
    result.most = INFINITY;
    vrs_add_origins(b, &result.origins, &y.origins);
    return result;
}

/* The bits of a half are one word only if it is exact. */
static Range to_half_bits(Bounder *b, Range x) {
    Ir *ir = b->ir;
    Range result = vrs_as_exact(b, vrs_as_kind(b, vrs_round_to_half_range(b, x), RANGE_ENDS));
    const Origins origins = result.origins;
    result = vrs_exact_range(OP1(TO_HALF, result.low));
    result.origins = origins;
    return result;
}

Range vrs_bound_word(Bounder *b, const Range *x) {
    const VrsOpcode op = b->at->op;
    const bool is_exact = x[0].kind == RANGE_EXACT && x[b->at->count - 1].kind == RANGE_EXACT;
    switch (op) {
    case VRS_OP_FEQ:
    case VRS_OP_FLT:
    case VRS_OP_FLE:
        return is_exact ? compare_exactly(b, x) : compare(b, op, vrs_flushed_ends(b, x[0]), vrs_flushed_ends(b, x[1]));
    case VRS_OP_TO_INT:
    case VRS_OP_TO_UINT: return to_integer(b, op, x[0]);
    case VRS_OP_TO_HALF: return to_half_bits(b, x[0]);
    case VRS_OP_FROM_HALF: return vrs_limit_to_half(b, on_exact_words(b, x), 0);
    case VRS_OP_FROM_INT:
    case VRS_OP_FROM_UINT: return on_integers(b, op, x);
    case VRS_OP_IEQ:
    case VRS_OP_ILT:
    case VRS_OP_ULT:
    case VRS_OP_IADD:
    case VRS_OP_ISUB:
    case VRS_OP_IMIN:
    case VRS_OP_IMAX:
    case VRS_OP_UMIN:
    case VRS_OP_UMAX:
    case VRS_OP_UDIV: return is_exact ? on_exact_words(b, x) : on_integers(b, op, x);
    case VRS_OP_SHR:
    case VRS_OP_SAR:
    case VRS_OP_SHL:
    case VRS_OP_AND:
    case VRS_OP_OR:
    case VRS_OP_XOR:
    case VRS_OP_NOT:
        if ((op == VRS_OP_SHR || op == VRS_OP_SAR) && x[0].kind == RANGE_INTEGER)
            return on_integers(b, op, x);
        return is_exact ? on_exact_words(b, x) : on_bits(b, op, x);
    default: return on_exact_words(b, x);
    }
}
