/* Arithmetic nodes are made here, in their simplest form. */
#include "base/util.h"
#include "shader/ir/ir.h"

#include <float.h>
#include <math.h>

enum { FRACTION_MASK = 0x7fffff, LAST_DIGITS_MASK = 0xff, HALF_EXPONENT_MASK = 0x7c00, HALF_FRACTION_MASK = 0x3ff };

static bool is_power_of_two(const Node *node) {
    return is_constant(node) && node->immediate && !(node->immediate & (node->immediate - 1));
}

static bool is_zero_float(const Node *node) {
    return is_constant(node) && constant_float(node) == 0;
}

static uint32_t narrow_bits(uint32_t bits, Width width) {
    return width == WIDTH_HALF ? vrs_op_info[VRS_OP_ROUND_HALF].evaluate(bits, 0, 0) : bits & width_mask(width);
}

static Node *fold(Ir *ir, VrsOpcode op, Width width, const Node *a, const Node *b, const Node *c) {
    uint32_t bits = vrs_op_info[op].evaluate(a->immediate, b ? b->immediate : 0, c ? c->immediate : 0);
    bits = narrow_bits(bits, width);
    bits = op < VRS_OP_FIRST_EXACT ? vrs_op_info[VRS_OP_CANONICAL].evaluate(bits, 0, 0) : bits;
    return vrs_ir_pure(ir, &(Node){.kind = NODE_CONSTANT, .width = width, .immediate = bits}, NULL);
}

/* Whether every implementation gives the result that folding does. */
static bool folds_exactly(VrsOpcode op, Width width, const Node *a, const Node *b) {
    const double x = constant_float(a), y = b ? constant_float(b) : 0, least = width == WIDTH_HALF ? 0x1p-14 : FLT_MIN;
    double exact;
    switch (op) {
    case VRS_OP_FADD:
    case VRS_OP_FSUB: {
        const double addend = op == VRS_OP_FADD ? y : -y;
        exact = x + addend;
        if (exact - x != addend || exact - addend != x)
            return false;
        break;
    }
    case VRS_OP_FMUL: exact = x * y; break;
    case VRS_OP_FNEG:
    case VRS_OP_ROUND_HALF: exact = x; break;
    case VRS_OP_FROM_INT: exact = (int32_t)a->immediate; break;
    case VRS_OP_FROM_UINT: exact = a->immediate; break;
    case VRS_OP_TO_INT:
    case VRS_OP_TO_UINT: return x >= 0 && x <= INT32_MAX;
    case VRS_OP_FROM_HALF: return (a->immediate & HALF_EXPONENT_MASK) || !(a->immediate & HALF_FRACTION_MASK);
    case VRS_OP_TO_HALF: return vrs_ir_fits(a, WIDTH_HALF) && x != 0;
    case VRS_OP_CANONICAL: return x != 0; /* whose sign is not known */
    default: return op >= VRS_OP_FIRST_EXACT;
    }
    if (width == WIDTH_HALF && fabs(exact) >= 1 / least) /* beyond RelaxedPrecision */
        return false;
    const uint32_t bits = float_bits((float)exact);
    return (float)exact == exact && narrow_bits(bits, width) == bits && (exact == 0 || fabs(exact) >= least) &&
           (op >= VRS_OP_FIRST_EXACT || (vrs_ir_fits(a, width) && (!b || vrs_ir_fits(b, width))));
}

static Node *make_with_width(Ir *ir, VrsOpcode op, Width width, bool precise, Node *a, Node *b, Node *c) {
    VRS_ASSERT(operand_count(op) == (c ? 3 : b ? 2 : 1));
    if (is_constant(a) && (!b || is_constant(b)) && (!c || is_constant(c)) &&
        (!ir->as_written || folds_exactly(op, width, a, b)))
        return fold(ir, op, width, a, b, c);
    Node shape = {.kind = NODE_ARITHMETIC, .op = op, .width = width, .immediate = precise, .count = c ? 3 : b ? 2 : 1};
    return vrs_ir_pure(ir, &shape, (Node *[]){a, b, c});
}

bool vrs_ir_fits(const Node *value, Width width) {
    return width == WIDTH_WORD || value->width == width || (width == WIDTH_INT16 && value->width == WIDTH_INT8) ||
           (is_constant(value) && narrow_bits(value->immediate, width) == value->immediate);
}

static Width common_width(const Node *a, const Node *b) {
    return a->width != WIDTH_WORD && vrs_ir_fits(b, a->width) ? a->width
           : vrs_ir_fits(a, b->width)                         ? b->width
                                                              : WIDTH_WORD;
}

static Node *make(Ir *ir, VrsOpcode op, bool precise, Node *a, Node *b, Node *c) {
    Width width = op < VRS_OP_FIRST_EXACT ? ir->float_width : op == VRS_OP_SELECT ? common_width(b, c) : WIDTH_WORD;
    return make_with_width(ir, op, width, precise, a, b, c);
}

Node *vrs_ir_narrow(Ir *ir, Node *value, Width width) {
    if (width == WIDTH_WORD || value->width == width || (!is_constant(value) && vrs_ir_fits(value, width)))
        return value;
    if (width == WIDTH_HALF)
        return make_with_width(ir, VRS_OP_ROUND_HALF, width, false, value, NULL, NULL);
    return make_with_width(ir, VRS_OP_AND, width, false, value, WORD(width_mask(width)), NULL);
}

/* Folding would lose the bits of a NaN. */
Node *vrs_ir_half_from_bits(Ir *ir, Node *bits) {
    if (is_constant(bits) && (bits->immediate & INT16_MAX) > HALF_EXPONENT_MASK) {
        Node shape = {.kind = NODE_ARITHMETIC, .op = VRS_OP_FROM_HALF, .width = WIDTH_HALF, .count = 1};
        return vrs_ir_pure(ir, &shape, &bits);
    }
    return make_with_width(ir, VRS_OP_FROM_HALF, WIDTH_HALF, false, bits, NULL, NULL);
}

/* A product that is known for the whole draw costs nothing, so it is left apart from a sum that is not. */
static bool can_fuse(const Ir *ir, const Node *product, const Node *addend) {
    return (is_op(product, VRS_OP_FMUL) || is_op(product, VRS_OP_SQUARE)) && !product->immediate &&
           product->width == ir->float_width && (product->rate > RATE_DRAW || addend->rate <= RATE_DRAW);
}

static Node *fuse(Ir *ir, VrsOpcode op, const Node *product, Node *addend) {
    return vrs_ir_op(ir, op, product->args[0], product->args[product->count - 1], addend);
}

static Node *simplify_sum(Ir *ir, Node *a, Node *b, bool subtract) {
    if (is_zero_float(b) && !ir->keeps_signed_zeros)
        return a;
    if (is_zero_float(a) && !subtract && !ir->keeps_signed_zeros)
        return b;
    if (is_op(b, VRS_OP_FNEG))
        return vrs_ir_op(ir, subtract ? VRS_OP_FADD : VRS_OP_FSUB, a, b->args[0], NULL);
    if (is_op(a, VRS_OP_FNEG) && !subtract)
        return OP2(FSUB, b, a->args[0]);
    if (can_fuse(ir, b, a))
        return fuse(ir, subtract ? VRS_OP_FNMA : VRS_OP_FMA, b, a);
    return can_fuse(ir, a, b) ? fuse(ir, subtract ? VRS_OP_FMS : VRS_OP_FMA, a, b) : NULL;
}

/* Against a constant, the processor's own minimum and maximum already prefer the number to a NaN. */
static Node *simplify_bound(Ir *ir, VrsOpcode op, Node *a, Node *b) {
    Node *bound = is_constant(b) ? b : a, *value = bound == b ? a : b;
    if (!is_constant(bound) || isnan(constant_float(bound)))
        return NULL;
    if (op == VRS_OP_NMAX)
        return OP2(FMAX, value, bound);
    return is_op(value, VRS_OP_FMAX) ? OP3(CLAMP, value->args[0], value->args[1], bound) : OP2(FMIN, value, bound);
}

/* A power of two has an exact one. Shaders count on exact quotients by other numbers of few digits, as in
 * floor(x / 3.0), but cannot by a constant such as pi, which was rounded to begin with. */
bool vrs_ir_has_reciprocal(const Node *divisor) {
    if (!is_constant(divisor) || !isnormal(1 / constant_float(divisor)))
        return false;
    bool is_rounded =
        divisor->immediate & LAST_DIGITS_MASK && constant_float(divisor) != truncf(constant_float(divisor));
    return is_rounded || !(divisor->immediate & FRACTION_MASK);
}

static Node *simplify_float(Ir *ir, VrsOpcode op, Node *a, Node *b) {
    if (ir->as_written)
        return NULL;
    switch (op) {
    case VRS_OP_FADD:
    case VRS_OP_FSUB: return simplify_sum(ir, a, b, op == VRS_OP_FSUB);
    case VRS_OP_FMUL: return has_bits(b, float_bits(1)) ? a : a == b ? OP1(SQUARE, a) : NULL;
    case VRS_OP_FDIV:
        return vrs_ir_has_reciprocal(b) && !is_constant(a) ? OP2(FMUL, a, REAL(1 / constant_float(b))) : NULL;
    case VRS_OP_NMIN:
    case VRS_OP_NMAX: return simplify_bound(ir, op, a, b);
    default: return NULL;
    }
}

static bool are_opposite(const Node *a, const Node *b) {
    return (is_op(a, VRS_OP_NOT) && a->args[0] == b) || (is_op(b, VRS_OP_NOT) && b->args[0] == a);
}

/* `neutral` changes nothing, and its opposite decides the result. */
static Node *simplify_logic(Ir *ir, Node *a, Node *b, uint32_t neutral) {
    if (a == b || has_bits(b, neutral))
        return a;
    return has_bits(b, ~neutral) || are_opposite(a, b) ? WORD(~neutral) : NULL;
}

static Node *simplify_select(Ir *ir, Node *condition, Node *a, Node *b) {
    if (is_constant(condition))
        return (int32_t)condition->immediate < 0 ? a : b;
    if (a == b)
        return a;
    if (is_op(condition, VRS_OP_NOT))
        return OP3(SELECT, condition->args[0], b, a);
    if (has_bits(a, ALL_ONES) && has_bits(b, 0))
        return condition;
    return has_bits(a, 0) && has_bits(b, ALL_ONES) ? OP1(NOT, condition) : NULL;
}

static Node *simplify_exact(Ir *ir, VrsOpcode op, Node *a, Node *b) {
    switch (op) {
    case VRS_OP_AND: return simplify_logic(ir, a, b, ALL_ONES);
    case VRS_OP_OR: return simplify_logic(ir, a, b, 0);
    case VRS_OP_IADD:
        if (is_constant(b) && is_op(a, VRS_OP_IADD) && is_constant(a->args[1]))
            return OP2(IADD, a->args[0], WORD(a->args[1]->immediate + b->immediate));
        return has_bits(b, 0) ? a : NULL;
    case VRS_OP_ISUB:
    case VRS_OP_XOR:
    case VRS_OP_SHL:
    case VRS_OP_SHR:
    case VRS_OP_SAR: return has_bits(b, 0) ? a : NULL;
    case VRS_OP_IMUL: return has_bits(b, 0) ? b : has_bits(b, 1) ? a : NULL;
    case VRS_OP_UDIV: return is_power_of_two(b) ? OP2(SHR, a, WORD(vrs_log2(b->immediate))) : NULL;
    case VRS_OP_UMIN: return has_bits(b, 0) ? b : NULL;
    default: return NULL;
    }
}

static Node *simplify(Ir *ir, VrsOpcode op, Node *a, Node *b, Node *c) {
    if (!b)
        return (op == VRS_OP_FNEG || op == VRS_OP_NOT) && is_op(a, op) ? a->args[0] : NULL;
    if (c && op == VRS_OP_SELECT)
        return simplify_select(ir, a, b, c);
    if (c)
        return op == VRS_OP_FMA && a == b ? OP2(SQUARE_ADD, a, c) : NULL;
    /* A sum keeps its order, which says which of two products is fused. */
    if (vrs_op_info[op].shape == VRS_SHAPE_COMMUTING && op != VRS_OP_FADD && a->rate < b->rate)
        return vrs_ir_op(ir, op, b, a, NULL);
    return op < VRS_OP_FIRST_EXACT ? simplify_float(ir, op, a, b) : simplify_exact(ir, op, a, b);
}

Node *vrs_ir_op(Ir *ir, VrsOpcode op, Node *a, Node *b, Node *c) {
    Node *simpler = simplify(ir, op, a, b, c);
    return simpler ? simpler : make(ir, op, false, a, b, c);
}

Node *vrs_ir_precise_op(Ir *ir, VrsOpcode op, Node *a, Node *b) {
    return make(ir, op, true, a, b, NULL);
}

static bool has_fixed_bits(const Node *node, uint32_t patience) {
    switch (node->kind) {
    case NODE_CONSTANT: return true;
    case NODE_INPUT: return node->detail;
    case NODE_CALL: return node->op == CALL_LOAD && node->detail != SPACE_PRIVATE && node->detail != SPACE_WORKGROUP;
    case NODE_ARITHMETIC:
        if (node->op == VRS_OP_SELECT)
            return patience && has_fixed_bits(node->args[1], patience - 1) &&
                   has_fixed_bits(node->args[2], patience - 1);
        return node->op == VRS_OP_CLAMP || node->op == VRS_OP_FMIN || node->op == VRS_OP_FMAX ||
               node->op > VRS_OP_SELECT;
    default: return false;
    }
}

Node *vrs_ir_canonical(Ir *ir, Node *value) {
    const uint32_t selects_to_look_through = 3;
    return has_fixed_bits(value, selects_to_look_through) ? value : OP1(CANONICAL, value);
}
