/* 64-bit integers, as pairs of words. */
#include "shader/spirv/translator.h"

#include <spirv/unified1/GLSL.std.450.h>

static Wide add(Ir *ir, Wide a, Wide b) {
    Node *low = OP2(IADD, a.low, b.low), *carry = has_bits(b.low, 0) ? WORD(0) : OP2(ULT, low, a.low);
    return (Wide){low, OP2(ISUB, OP2(IADD, a.high, b.high), carry)};
}

static Wide subtract(Ir *ir, Wide a, Wide b) {
    return (Wide){OP2(ISUB, a.low, b.low), OP2(IADD, OP2(ISUB, a.high, b.high), OP2(ULT, a.low, b.low))};
}

static Wide multiply_words(Ir *ir, Node *a, Node *b) {
    return (Wide){OP2(IMUL, a, b), OP2(UMUL_HIGH, a, b)};
}

static Wide multiply(Ir *ir, Wide a, Wide b) {
    Node *cross = OP2(IADD, OP2(IMUL, a.low, b.high), OP2(IMUL, a.high, b.low));
    const Wide lows = multiply_words(ir, a.low, b.low);
    return (Wide){lows.low, OP2(IADD, lows.high, cross)};
}

static Wide choose(Ir *ir, Node *condition, Wide a, Wide b) {
    return (Wide){OP3(SELECT, condition, a.low, b.low), OP3(SELECT, condition, a.high, b.high)};
}

static Wide bitwise(Ir *ir, VrsOpcode op, Wide a, Wide b) {
    return (Wide){vrs_ir_op(ir, op, a.low, b.low, NULL), vrs_ir_op(ir, op, a.high, b.high, NULL)};
}

static Wide negate_if(Ir *ir, Wide a, Node *condition) {
    Wide mask = {condition, condition};
    return subtract(ir, bitwise(ir, VRS_OP_XOR, a, mask), mask);
}

static Wide absolute(Ir *ir, Wide a) {
    return negate_if(ir, a, sign_mask(ir, a.high));
}

static Node *equal(Ir *ir, Wide a, Wide b) {
    return OP2(AND, OP2(IEQ, a.low, b.low), OP2(IEQ, a.high, b.high));
}

static Node *less(Ir *ir, Wide a, Wide b, bool is_signed) {
    Node *by_high = is_signed ? OP2(ILT, a.high, b.high) : OP2(ULT, a.high, b.high);
    return OP3(SELECT, OP2(IEQ, a.high, b.high), OP2(ULT, a.low, b.low), by_high);
}

/* The machine takes a shift's count modulo 32. Two steps bring in the other word's bits, so that 0 brings in none. */
static Wide shift_left(Ir *ir, Wide a, Node *count) {
    Node *low = OP2(SHL, a.low, count), *carried = OP2(SHR, OP2(SHR, a.low, WORD(1)), OP1(NOT, count));
    return choose(ir, OP2(IEQ, OP2(AND, count, WORD(WORD_BITS)), WORD(0)),
                  (Wide){low, OP2(OR, OP2(SHL, a.high, count), carried)}, (Wide){WORD(0), low});
}

static Wide shift_right(Ir *ir, Wide a, Node *count, bool is_signed) {
    Node *high = is_signed ? OP2(SAR, a.high, count) : OP2(SHR, a.high, count);
    Node *carried = OP2(SHL, OP2(SHL, a.high, WORD(1)), OP1(NOT, count));
    return choose(ir, OP2(IEQ, OP2(AND, count, WORD(WORD_BITS)), WORD(0)),
                  (Wide){OP2(OR, OP2(SHR, a.low, count), carried), high},
                  (Wide){high, is_signed ? sign_mask(ir, a.high) : WORD(0)});
}

static Wide divide(Ir *ir, Wide a, Wide b) {
    Node *halves[MAX_CALL_RESULTS];
    vrs_ir_results(ir, vrs_ir_call(ir, CALL_DIVIDE_WIDE, 0, 0, 4, (Node *[]){a.low, a.high, b.low, b.high}), halves);
    return (Wide){halves[0], halves[1]};
}

static Wide signed_divide(Ir *ir, Wide a, Wide b) {
    return negate_if(ir, divide(ir, absolute(ir, a), absolute(ir, b)), sign_mask(ir, OP2(XOR, a.high, b.high)));
}

static Wide signed_remainder(Ir *ir, Wide a, Wide b, bool sign_of_divisor) {
    Wide rest = subtract(ir, a, multiply(ir, signed_divide(ir, a, b), b));
    if (!sign_of_divisor)
        return rest;
    Node *is_zero = equal(ir, rest, (Wide){WORD(0), WORD(0)});
    Node *wrong_sign = OP2(AND, sign_mask(ir, OP2(XOR, rest.high, b.high)), OP1(NOT, is_zero));
    return choose(ir, wrong_sign, add(ir, rest, b), rest);
}

/* The top 32 bits, with the lowest standing for all below it, round as the whole would. */
static Node *to_float(Ir *ir, Wide a) {
    Node *dropped = OP2(IADD, OP1(TOP_BIT, a.high), WORD(1));
    Wide top = shift_right(ir, a, dropped, false);
    Node *inexact = OP2(AND, OP1(NOT, equal(ir, shift_left(ir, top, dropped), a)), WORD(1));
    Node *scale = OP1(EXP2, OP1(FROM_INT, dropped));
    return OP2(FMUL, OP1(FROM_UINT, OP2(OR, top.low, inexact)), scale);
}

static Wide from_float(Ir *ir, Node *value) {
    Node *high = OP1(FLOOR, OP2(FMUL, value, REAL(0x1p-32f)));
    Wide positive = {OP1(TO_UINT, OP3(FNMA, high, REAL(0x1p32f), value)), OP1(TO_UINT, high)};
    return choose(ir, OP2(FLT, value, REAL(0)), (Wide){WORD(0), WORD(0)}, positive);
}

static Node *compare(Ir *ir, SpvOp op, Wide a, Wide b) {
    switch (op) {
    case SpvOpIEqual: return equal(ir, a, b);
    case SpvOpINotEqual: return OP1(NOT, equal(ir, a, b));
    case SpvOpULessThan:
    case SpvOpSLessThan: return less(ir, a, b, op == SpvOpSLessThan);
    case SpvOpUGreaterThan:
    case SpvOpSGreaterThan: return less(ir, b, a, op == SpvOpSGreaterThan);
    case SpvOpULessThanEqual:
    case SpvOpSLessThanEqual: return OP1(NOT, less(ir, b, a, op == SpvOpSLessThanEqual));
    case SpvOpUGreaterThanEqual:
    case SpvOpSGreaterThanEqual: return OP1(NOT, less(ir, a, b, op == SpvOpSGreaterThanEqual));
    default: return NULL;
    }
}

/* A narrower result is the low word. */
static Wide core_rule(Translator *t, const Wide x[]) {
    Ir *ir = t->ir;
    SpvOp op = opcode_of(t->at);
    Wide a = x[0], b = x[1];
    switch (op) {
    case SpvOpUConvert:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: return a;
    case SpvOpSConvert: return (Wide){a.low, sign_mask(ir, a.low)};
    case SpvOpConvertUToF: return (Wide){to_float(ir, a)};
    case SpvOpConvertSToF: return (Wide){OP2(OR, to_float(ir, absolute(ir, a)), OP2(AND, a.high, WORD(INT32_MIN)))};
    case SpvOpConvertFToU: return from_float(ir, a.low);
    case SpvOpConvertFToS: return negate_if(ir, from_float(ir, OP1(FABS, a.low)), OP2(FLT, a.low, REAL(0)));
    case SpvOpSNegate: return negate_if(ir, a, WORD(ALL_ONES));
    case SpvOpIAdd: return add(ir, a, b);
    case SpvOpISub: return subtract(ir, a, b);
    case SpvOpIMul: return multiply(ir, a, b);
    case SpvOpUDiv: return divide(ir, a, b);
    case SpvOpSDiv: return signed_divide(ir, a, b);
    case SpvOpUMod: return subtract(ir, a, multiply(ir, divide(ir, a, b), b));
    case SpvOpSRem:
    case SpvOpSMod: return signed_remainder(ir, a, b, op == SpvOpSMod);
    case SpvOpShiftLeftLogical: return shift_left(ir, a, b.low);
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: return shift_right(ir, a, b.low, op == SpvOpShiftRightArithmetic);
    case SpvOpBitwiseOr: return bitwise(ir, VRS_OP_OR, a, b);
    case SpvOpBitwiseAnd: return bitwise(ir, VRS_OP_AND, a, b);
    case SpvOpBitwiseXor: return bitwise(ir, VRS_OP_XOR, a, b);
    case SpvOpBitCount: return (Wide){OP2(IADD, OP1(BIT_COUNT, a.low), OP1(BIT_COUNT, a.high)), WORD(0)};
    case SpvOpNot: return (Wide){OP1(NOT, a.low), OP1(NOT, a.high)};
    default: return (Wide){compare(ir, op, a, b)};
    }
}

static Wide bound(Ir *ir, Wide a, Wide b, bool is_signed, bool is_minimum) {
    Node *a_is_less = less(ir, a, b, is_signed);
    return is_minimum ? choose(ir, a_is_less, a, b) : choose(ir, a_is_less, b, a);
}

Wide vrs_wide_op(Ir *ir, VrsOpcode op, Wide a, Wide b) {
    switch (op) {
    case VRS_OP_IADD: return add(ir, a, b);
    case VRS_OP_IMUL: return multiply(ir, a, b);
    case VRS_OP_IMIN:
    case VRS_OP_UMIN: return bound(ir, a, b, op == VRS_OP_IMIN, true);
    case VRS_OP_IMAX:
    case VRS_OP_UMAX: return bound(ir, a, b, op == VRS_OP_IMAX, false);
    default: return bitwise(ir, op, a, b);
    }
}

static Wide glsl_rule(Translator *t, const Wide x[]) {
    Ir *ir = t->ir;
    enum GLSLstd450 op = word(t, 4);
    bool is_signed = op == GLSLstd450SMin || op == GLSLstd450SMax || op == GLSLstd450SClamp;
    Node *negative = sign_mask(ir, x[0].high);
    switch (op) {
    case GLSLstd450SAbs: return absolute(ir, x[0]);
    case GLSLstd450SSign: return (Wide){OP2(OR, negative, OP2(UMIN, OP2(OR, x[0].low, x[0].high), WORD(1))), negative};
    case GLSLstd450UMin:
    case GLSLstd450SMin: return bound(ir, x[0], x[1], is_signed, true);
    case GLSLstd450UMax:
    case GLSLstd450SMax: return bound(ir, x[0], x[1], is_signed, false);
    case GLSLstd450UClamp:
    case GLSLstd450SClamp: return bound(ir, bound(ir, x[0], x[1], is_signed, false), x[2], is_signed, true);
    default: return (Wide){NULL};
    }
}

static bool is_wide(const Type *type) {
    return type->wide || type->kind == SpvOpTypePointer;
}

Wide vrs_wide_component(Translator *t, Value value, uint32_t index, bool is_signed) {
    if (is_wide(value.type))
        return (Wide){scalar_of(t, value, 2 * index), scalar_of(t, value, 2 * index + 1)};
    Node *low = scalar_of(t, value, index);
    low = is_signed ? vrs_sign_extend(t->ir, low, value.type->width) : low;
    return (Wide){low, is_signed ? sign_mask(t->ir, low) : vrs_ir_constant(t->ir, 0)};
}

static void map_wide(Translator *t, uint32_t first_word, Wide (*rule)(Translator *t, const Wide x[])) {
    Value result = new_result(t);
    bool wide_result = is_wide(result.type);
    t->ir->float_width = WIDTH_WORD; /* a conversion to a half rounds once, at the end */
    for (uint32_t n = 0; n < result.type->scalars >> wide_result; n++) {
        Wide x[3];
        for (uint32_t k = 0; k < 3; k++) {
            Value value = operand(t, first_word + k < length_of(t->at) ? first_word + k : first_word);
            x[k] = vrs_wide_component(t, value, n, opcode_of(t->at) == SpvOpSConvert);
        }
        Wide value = rule(t, x);
        if (!value.low)
            INVALID(t, "the instruction is not supported on 64-bit integers");
        result.scalars[n << wide_result] = value.low;
        if (wide_result)
            result.scalars[2 * n + 1] = value.high;
    }
    define_result(t, result);
}

void vrs_translate_wide_glsl(Translator *t) {
    map_wide(t, 5, glsl_rule);
}

/* Long multiplication, in which no sum overflows. A negative factor was taken as 2^64 too large. */
static Wide multiply_high(Ir *ir, Wide a, Wide b, bool is_signed) {
    Node *zero = WORD(0);
    const Wide first = add(ir, multiply_words(ir, a.high, b.low), (Wide){OP2(UMUL_HIGH, a.low, b.low), zero});
    const Wide second = add(ir, multiply_words(ir, a.low, b.high), (Wide){first.low, zero});
    const Wide high =
        add(ir, add(ir, multiply_words(ir, a.high, b.high), (Wide){first.high, zero}), (Wide){second.high, zero});
    if (!is_signed)
        return high;
    const Wide none = {zero, zero};
    return subtract(ir, high,
                    add(ir, choose(ir, sign_mask(ir, a.high), b, none), choose(ir, sign_mask(ir, b.high), a, none)));
}

void vrs_translate_wide_extended(Translator *t, SpvOp op) {
    Ir *ir = t->ir;
    Value result = new_result(t);
    const uint32_t count = result.type->scalars / 4;
    if (result.type->scalars != 2 * operand(t, 3).type->scalars)
        INVALID(t, "the result is not two of an operand's type");
    for (uint32_t n = 0; n < count; n++) {
        const Wide a = vrs_wide_component(t, operand(t, 3), n, false),
                   b = vrs_wide_component(t, operand(t, 4), n, false);
        Wide parts[2];
        if (op == SpvOpIAddCarry || op == SpvOpISubBorrow) {
            parts[0] = op == SpvOpIAddCarry ? add(ir, a, b) : subtract(ir, a, b);
            Node *wraps = op == SpvOpIAddCarry ? less(ir, parts[0], a, false) : less(ir, a, b, false);
            parts[1] = (Wide){OP2(AND, wraps, WORD(1)), WORD(0)};
        } else {
            parts[0] = multiply(ir, a, b);
            parts[1] = multiply_high(ir, a, b, op == SpvOpSMulExtended);
        }
        for (uint32_t part = 0; part < 2; part++) {
            Node **words = &result.scalars[2 * (size_t)(part * count + n)];
            words[0] = parts[part].low;
            words[1] = parts[part].high;
        }
    }
    define_result(t, result);
}

bool vrs_translate_wide(Translator *t) {
    if (!vrs_is_componentwise(opcode_of(t->at)) || !(is_wide(result_type(t)) || is_wide(operand(t, 3).type)))
        return false;
    map_wide(t, 3, core_rule);
    return true;
}
