/* Which instruction widened a float most. A value's history follows its widest operand at each step, and along it the
 * greatest growth of width relative to size is kept. One word holds the top bits of that growth above the instruction's
 * word, so that the greater of two words wins. */
#include "shader/bounds/range.h"

static Node *width_of(Ir *ir, const Range *ends, bool is_relative) {
    Node *width = SUB(ends->high, ends->low);
    if (!is_relative)
        return OP2(FMIN, width, REAL(FLT_MAX));
    return OP2(FMIN, DIV(width, ADD(ADD(ABS(ends->low), ABS(ends->high)), REAL(FLT_MIN))), REAL(1));
}

/* Where a select has made up its mind, the other side has no part in the result. */
static Node *is_taken(Bounder *b, uint32_t operand) {
    Ir *ir = b->ir;
    if (!is_op(b->at, VRS_OP_SELECT))
        return WORD(ALL_ONES);
    Range condition = vrs_as_boolean(b, vrs_range_of(b, b->at->args[0]));
    return operand == 1 ? condition.high : OP1(NOT, condition.low);
}

Node *vrs_find_widener(Bounder *b, const Range *result) {
    Ir *ir = b->ir;
    const Node *node = b->at;
    const bool adds = is_op(node, VRS_OP_FADD) || is_op(node, VRS_OP_FSUB) || is_op(node, VRS_OP_SELECT) ||
                      is_formula(node, FORMULA_MIX) || is_formula(node, FORMULA_NORMALIZE);
    Node *widest = REAL(0), *before = REAL(0), *history = WORD(0);
    for (uint32_t n = 0; n < node->count; n++) {
        Range x = node->args[n] ? vrs_range_of(b, node->args[n]) : (Range){0};
        if (!is_float_range(&x))
            continue;
        x = vrs_as_ends(b, x);
        Node *width = width_of(ir, &x, !adds), *wins = OP2(AND, is_taken(b, n), LESS(widest, width));
        widest = OP3(SELECT, wins, width, widest);
        before = OP3(SELECT, wins, width_of(ir, &x, true), before);
        history = OP3(SELECT, wins, x.widener ? x.widener : WORD(0), history);
    }
    Range ends = vrs_as_ends(b, *result);
    Node *growth = SUB(width_of(ir, &ends, true), before);
    Node *own = OP2(OR, OP2(AND, growth, WORD(~VRS_ORIGIN_WORD)), WORD(node->origin));
    return OP2(IMAX, history, OP2(AND, LESS(REAL(0), growth), own));
}
