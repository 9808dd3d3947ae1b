/* What translation keeps whole when Ir.as_written is set, as Vulkan bounds the error of the instruction and not of
 * the steps that we take. Only src/shader/bounds/ reads such nodes. */
#pragma once
#include "shader/ir/ir.h"

typedef enum Formula {
    FORMULA_UNDEFINED,    /* () */
    FORMULA_UNDEFINED_IF, /* (value, condition) */
    FORMULA_PACKED,       /* (word, the code of each component): the word, from which unpacking takes the codes */
    FORMULA_DOUBLE_WORD,  /* (float, 0 or 1): the low or the high word of a double that lies in the float's range */
    FORMULA_IRRATIONAL,   /* (the nearest float), of a number that may be rounded either way */
    FORMULA_GIVE_OR_TAKE, /* (x, amount), where the amount is at most FLT_MIN and changes no sign that is known */
    FORMULA_ROUND,        /* (x), with halves going either way */
    FORMULA_EXP,
    FORMULA_LOG,
    FORMULA_POW,
    FORMULA_INVERSE_SQRT,
    FORMULA_MIX,
    FORMULA_SMOOTH,    /* (t): the polynomial of smoothstep */
    FORMULA_DOT,       /* (a0, b0, a1, b1, ...) */
    FORMULA_NORMALIZE, /* (that component, each component) */
} Formula;

enum { MAX_FORMULA_OPERANDS = 8 };

static inline bool is_formula(const Node *node, Formula formula) {
    return is_call(node, CALL_FORMULA) && node->detail == formula;
}

static inline Node *formula(Ir *ir, Formula which, uint32_t count, Node *const *args) {
    VRS_ASSERT(ir->as_written && count <= MAX_FORMULA_OPERANDS);
    Node shape = {NODE_CALL, CALL_FORMULA, RATE_DRAW, .detail = which, .count = count};
    if (which == FORMULA_UNDEFINED) /* each has its own origin */
        shape.immediate = ir->job->instruction ? ir->job->instruction - ir->code : 0;
    if (which >= FORMULA_IRRATIONAL)
        shape.width = ir->float_width;
    return vrs_ir_pure(ir, &shape, args);
}

/* The reference takes zero. */
static inline Node *undefined(Ir *ir) {
    return ir->as_written ? formula(ir, FORMULA_UNDEFINED, 0, NULL) : WORD(0);
}

static inline Node *undefined_if(Ir *ir, Node *value, Node *condition) {
    return has_bits(condition, 0) ? value : formula(ir, FORMULA_UNDEFINED_IF, 2, (Node *[]){value, condition});
}

#define FORMULA(which, ...)                                                                                            \
    formula(ir, FORMULA_##which, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), (Node *[]){__VA_ARGS__})
/* The condition is made only for bounds. */
#define UNDEFINED_IF(value, condition) (ir->as_written ? undefined_if(ir, value, condition) : (value))
