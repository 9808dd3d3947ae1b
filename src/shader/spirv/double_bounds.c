/* Doubles when Ir.as_written is set. Vulkan promises them only the precision of floats, so a computed one is followed
 * as a float whose range holds it. Its two words have no bounds, and only lead the next operation back to that float.
 */
#include "shader/spirv/double_bounds.h"

#include <float.h>

enum { DEEPEST_SELECT = 3 };

Wide vrs_double_of_float(Ir *ir, Node *value) {
    return (Wide){FORMULA(DOUBLE_WORD, value, WORD(0)), FORMULA(DOUBLE_WORD, value, WORD(1))};
}

static bool is_computed(Wide x) {
    return is_formula(x.low, FORMULA_DOUBLE_WORD) && is_formula(x.high, FORMULA_DOUBLE_WORD) &&
           x.low->args[0] == x.high->args[0] && has_bits(x.low->args[1], 0) && has_bits(x.high->args[1], 1);
}

static Wide convert_exactly(Ir *ir, DoubleOp op, Wide x) {
    if (is_constant(x.low) && is_constant(x.high)) {
        const uint64_t result =
            vrs_double_op(op, (uint64_t[DOUBLE_OPERANDS]){(uint64_t)x.high->immediate << WORD_BITS | x.low->immediate});
        return (Wide){WORD(result), WORD(result >> WORD_BITS)};
    }
    Node *words[MAX_CALL_RESULTS];
    vrs_ir_results(ir, vrs_ir_call(ir, CALL_DOUBLE, op, DOUBLE_IS_EXACT, 2, (Node *[]){x.low, x.high}), words);
    return (Wide){words[0], words[1]};
}

/* One that was loaded, or is constant, lies between the neighbours of the nearest float unless it is that float. */
static Node *float_of_words(Ir *ir, Wide x) {
    Node *nearest = convert_exactly(ir, DOUBLE_TO_FLOAT, x).low;
    const Wide back = convert_exactly(ir, DOUBLE_FROM_FLOAT, (Wide){nearest, WORD(0)});
    Node *is_same = OP2(AND, OP2(IEQ, back.low, x.low), OP2(IEQ, back.high, x.high));
    return OP3(SELECT, is_same, nearest, FORMULA(IRRATIONAL, FORMULA(GIVE_OR_TAKE, nearest, REAL(FLT_MIN))));
}

/* A select whose two sides have the same word has been simplified away. */
static Wide side_of(Wide x, const Node *condition, uint32_t side) {
    return (Wide){is_op(x.low, VRS_OP_SELECT) && x.low->args[0] == condition ? x.low->args[side] : x.low,
                  x.high->args[side]};
}

static Node *follow(Ir *ir, Wide x, uint32_t depth) {
    if (is_computed(x))
        return x.low->args[0];
    if (depth == DEEPEST_SELECT || !is_op(x.high, VRS_OP_SELECT))
        return float_of_words(ir, x);
    Node *condition = x.high->args[0], *first = follow(ir, side_of(x, condition, 1), depth + 1);
    return OP3(SELECT, condition, first, follow(ir, side_of(x, condition, 2), depth + 1));
}

Node *vrs_float_of_double(Ir *ir, Wide x) {
    return follow(ir, x, 0);
}

/* A product or a quotient that underflows as a float does not as a double. */
static Node *with_underflow(Ir *ir, Node *result, Node *a, Node *b) {
    Node *is_zero = OP2(OR, OP2(FEQ, a, REAL(0)), OP2(FEQ, b, REAL(0)));
    return FORMULA(GIVE_OR_TAKE, result, OP3(SELECT, is_zero, REAL(0), REAL(FLT_MIN)));
}

static Node *as_floats(Ir *ir, DoubleOp op, Node *a, Node *b, Node *c) {
    switch (op) {
    case DOUBLE_ADD: return OP2(FADD, a, b);
    case DOUBLE_MULTIPLY: return with_underflow(ir, OP2(FMUL, a, b), a, b);
    case DOUBLE_DIVIDE: return with_underflow(ir, OP2(FDIV, a, b), a, a);
    case DOUBLE_FMA: return OP2(FADD, with_underflow(ir, OP2(FMUL, a, b), a, b), c);
    case DOUBLE_SQRT: return OP1(SQRT, a);
    case DOUBLE_FLOOR: return OP1(FLOOR, a);
    case DOUBLE_TRUNC: return OP1(TRUNC, a);
    case DOUBLE_ROUND: return FORMULA(ROUND, a);
    case DOUBLE_MIN: return OP2(NMIN, a, b);
    case DOUBLE_MAX: return OP2(NMAX, a, b);
    case DOUBLE_EQUAL: return OP2(FEQ, a, b);
    case DOUBLE_LESS: return OP2(FLT, a, b);
    default: return FORMULA(GIVE_OR_TAKE, a, REAL(0)); /* the same range, but no longer the same value */
    }
}

Wide vrs_bound_double(Ir *ir, DoubleOp op, const Wide operands[DOUBLE_OPERANDS]) {
    if (op == DOUBLE_FROM_FLOAT)
        return vrs_double_of_float(ir, operands->low);
    const bool gives_double = op <= DOUBLE_MAX;
    if (!gives_double && (op < DOUBLE_EQUAL || op > DOUBLE_TO_ODD_FLOAT))
        return (Wide){0};
    Node *x[DOUBLE_OPERANDS] = {0};
    for (uint32_t n = 0; n < DOUBLE_OPERANDS && operands[n].low; n++)
        x[n] = n && operands[n].low == operands->low && operands[n].high == operands->high
                   ? x[0]
                   : vrs_float_of_double(ir, operands[n]);
    Node *result = as_floats(ir, op, x[0], x[1], x[2]);
    return gives_double ? vrs_double_of_float(ir, result) : (Wide){result, result};
}
