/* Which instruction widened a float most. A value's history follows its widest operand at each step, and along it the
 * greatest growth of width relative to size is kept. One word holds the top bits of that growth above the instruction's
 * word, so that the greater of two words wins. */
#include "shader/bounds/range.h"

static void measure(Bounder *b, const Range *range, Facts *facts) {
    Ir *ir = b->ir;
    Node *size =
        range->kind == RANGE_BALL ? ADD(size_of(ir, range), range->radius) : ADD(ABS(range->low), ABS(range->high));
    Node *width = range->kind == RANGE_BALL ? range->radius : SUB(range->high, range->low);
    facts->width = OP2(FMIN, range->kind == RANGE_BALL ? ADD(width, width) : width, REAL(FLT_MAX));
    facts->relative_width = OP2(FMIN, DIV(width, ADD(size, REAL(FLT_MIN))), REAL(1));
}

/* Where a select has made up its mind, the other side has no part in the result. */
static Node *is_taken(Bounder *b, uint32_t operand) {
    Ir *ir = b->ir;
    if (!is_op(b->at, VRS_OP_SELECT))
        return WORD(ALL_ONES);
    Range condition = vrs_as_boolean(b, vrs_range_of(b, b->at->args[0]));
    return operand == 1 ? condition.high : OP1(NOT, condition.low);
}

void vrs_find_widener(Bounder *b, const Node *node) {
    Ir *ir = b->ir;
    Facts *own = facts_of(b, node);
    if (b->info->bounds != VRS_BOUNDS_WITH_WIDENERS || !is_float_range(own->range))
        return;
    measure(b, own->range, own);
    if (node->kind == NODE_VARIABLE)
        return;
    const bool adds = is_op(node, VRS_OP_FADD) || is_op(node, VRS_OP_FSUB) || is_op(node, VRS_OP_SELECT) ||
                      is_formula(node, FORMULA_MIX) || is_formula(node, FORMULA_NORMALIZE);
    Node *widest = NULL, *before = REAL(0), *history = WORD(0);
    for (uint32_t n = 0; n < b->at->count; n++) {
        const Facts *operand = b->at->args[n] ? facts_of(b, b->at->args[n]) : NULL;
        if (!operand || !operand->width)
            continue;
        Node *width = adds ? operand->width : operand->relative_width;
        Node *wins = widest ? OP2(AND, is_taken(b, n), LESS(widest, width)) : is_taken(b, n);
        widest = OP3(SELECT, wins, width, widest ? widest : REAL(0));
        before = OP3(SELECT, wins, operand->relative_width, before);
        history = OP3(SELECT, wins, operand->range->widener, history);
    }
    Node *growth = SUB(own->relative_width, before);
    Node *word = OP2(OR, OP2(AND, growth, WORD(~VRS_ORIGIN_WORD)), WORD(node->origin));
    own->range->widener = OP2(IMAX, history, OP2(AND, LESS(REAL(0), growth), word));
}
