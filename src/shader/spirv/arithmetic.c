/* SPIR-V's own arithmetic, logic and conversions on values of up to 32 bits. */
#include "base/util.h"
#include "shader/spirv/translator.h"

#include <float.h>
#include <math.h>

enum { BYTE_BITS = 8, MAX_OPERANDS = 4 };

bool vrs_is_precise(Translator *t) {
    const Decorations *decorations = vrs_module_id(&t->module, word(t, 2))->decorations;
    if (is_decorated(decorations, SpvDecorationFPFastMathMode))
        return ~decoration_of(decorations, SpvDecorationFPFastMathMode) & FAST_MATH_REARRANGES;
    return t->is_precise || is_decorated(decorations, SpvDecorationNoContraction);
}

Node *vrs_float_op(Translator *t, VrsOpcode op, Node *a, Node *b) {
    return vrs_is_precise(t) ? vrs_ir_precise_op(t->ir, op, a, b) : vrs_ir_op(t->ir, op, a, b, NULL);
}

Node *vrs_low_bit(Ir *ir, Node *value) {
    return OP1(TOP_BIT, OP2(AND, value, OP2(ISUB, WORD(0), value)));
}

static Node *signed_multiply_high(Ir *ir, Node *a, Node *b) {
    Node *correction = OP2(IADD, OP2(AND, sign_mask(ir, a), b), OP2(AND, sign_mask(ir, b), a));
    return OP2(ISUB, OP2(UMUL_HIGH, a, b), correction);
}

static Node *negate_if(Ir *ir, Node *value, Node *condition) {
    return OP2(ISUB, OP2(XOR, value, condition), condition);
}

static Node *signed_quotient(Ir *ir, Node *a, Node *b) {
    Node *a_sign = sign_mask(ir, a), *b_sign = sign_mask(ir, b);
    return negate_if(ir, OP2(UDIV, negate_if(ir, a, a_sign), negate_if(ir, b, b_sign)), OP2(XOR, a_sign, b_sign));
}

static Node *left_over(Ir *ir, Node *a, Node *b, Node *quotient) {
    return OP2(ISUB, a, OP2(IMUL, quotient, b));
}

/* The remainder that has the divisor's sign. */
static Node *signed_modulo(Ir *ir, Node *a, Node *b) {
    if (is_constant(b) && (int32_t)b->immediate > 0 && !(b->immediate & (b->immediate - 1)))
        return OP2(AND, a, WORD(b->immediate - 1));
    Node *rest = left_over(ir, a, b, signed_quotient(ir, a, b));
    Node *wrong_sign = OP2(AND, sign_mask(ir, OP2(XOR, rest, b)), OP1(NOT, OP2(IEQ, rest, WORD(0))));
    return OP2(IADD, rest, OP2(AND, wrong_sign, b));
}

static Node *low_bits(Ir *ir, Node *count) {
    return OP3(SELECT, OP2(ULT, count, WORD(WORD_BITS)), OP1(NOT, OP2(SHL, WORD(ALL_ONES), count)), WORD(ALL_ONES));
}

static Node *extract_bits(Ir *ir, Node *const x[], bool is_signed) {
    Node *field = OP2(AND, OP2(SHR, x[0], x[1]), low_bits(ir, x[2]));
    Node *unused = OP2(ISUB, WORD(WORD_BITS), x[2]);
    return is_signed ? OP2(SAR, OP2(SHL, field, unused), unused) : field;
}

static Node *insert_bits(Ir *ir, Node *const x[]) {
    Node *mask = OP2(SHL, low_bits(ir, x[3]), x[2]);
    return OP2(OR, OP2(AND, x[0], OP1(NOT, mask)), OP2(AND, OP2(SHL, x[1], x[2]), mask));
}

/* A result too small for a normal half is zero. */
static Node *quantize(Ir *ir, Node *value) {
    Node *rounded = OP1(FROM_HALF, OP1(TO_HALF, value));
    if (ir->as_written) /* whose bounds allow for flushing */
        return rounded;
    return OP3(SELECT, OP2(FLT, OP1(FABS, rounded), REAL(0x1p-14f)), OP2(AND, rounded, WORD(INT32_MIN)), rounded);
}

static Node *convert_float(Translator *t, Node *value) {
    const Decorations *decorations = vrs_module_id(&t->module, word(t, 2))->decorations;
    if (result_type(t)->width != WIDTH_HALF || !is_decorated(decorations, SpvDecorationFPRoundingMode))
        return value;
    t->ir->float_width = WIDTH_WORD;
    return vrs_round_to_half(t->ir, value, decoration_of(decorations, SpvDecorationFPRoundingMode));
}

static Node *float_scalar(Translator *t, SpvOp op, Node *a, Node *b) {
    Ir *ir = t->ir;
    switch (op) {
    case SpvOpFNegate: return OP1(FNEG, a);
    case SpvOpFAdd: return vrs_float_op(t, VRS_OP_FADD, a, b);
    case SpvOpFSub: return vrs_float_op(t, VRS_OP_FSUB, a, b);
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar: return vrs_float_op(t, VRS_OP_FMUL, a, b);
    case SpvOpFDiv: return vrs_float_op(t, VRS_OP_FDIV, a, b);
    case SpvOpFRem:
    case SpvOpFMod: {
        Node *whole = vrs_ir_op(ir, op == SpvOpFMod ? VRS_OP_FLOOR : VRS_OP_TRUNC, OP2(FDIV, a, b), NULL, NULL);
        return OP2(FSUB, a, vrs_ir_precise_op(ir, VRS_OP_FMUL, whole, b));
    }
    case SpvOpConvertFToU: return OP1(TO_UINT, a);
    case SpvOpConvertFToS: return OP1(TO_INT, a);
    case SpvOpConvertSToF: return OP1(FROM_INT, a);
    case SpvOpConvertUToF: return OP1(FROM_UINT, a);
    case SpvOpFConvert: return convert_float(t, a);
    case SpvOpQuantizeToF16: return quantize(ir, a);
    case SpvOpIsNan: return OP1(NOT, OP2(FEQ, a, a));
    case SpvOpIsInf: return OP2(FLT, REAL(FLT_MAX), OP1(FABS, a));
    case SpvOpFOrdEqual: return OP2(FEQ, a, b);
    case SpvOpFUnordNotEqual: return OP1(NOT, OP2(FEQ, a, b));
    case SpvOpFOrdNotEqual: return OP2(OR, OP2(FLT, a, b), OP2(FLT, b, a));
    case SpvOpFUnordEqual: return OP1(NOT, OP2(OR, OP2(FLT, a, b), OP2(FLT, b, a)));
    case SpvOpFOrdLessThan: return OP2(FLT, a, b);
    case SpvOpFOrdGreaterThan: return OP2(FLT, b, a);
    case SpvOpFOrdLessThanEqual: return OP2(FLE, a, b);
    case SpvOpFOrdGreaterThanEqual: return OP2(FLE, b, a);
    case SpvOpFUnordLessThan: return OP1(NOT, OP2(FLE, b, a));
    case SpvOpFUnordGreaterThan: return OP1(NOT, OP2(FLE, a, b));
    case SpvOpFUnordLessThanEqual: return OP1(NOT, OP2(FLT, b, a));
    case SpvOpFUnordGreaterThanEqual: return OP1(NOT, OP2(FLT, a, b));
    default: return NULL;
    }
}

/* The machine takes it modulo 32 by itself. */
static Node *shift_count(Ir *ir, Node *count, Width width) {
    return width == WIDTH_WORD ? count : OP2(AND, count, WORD(width_bits(width) - 1));
}

static Node *reverse_bits(Ir *ir, Node *value, Width width) {
    Node *reversed = OP1(REVERSE, value);
    return width == WIDTH_WORD ? reversed : OP2(SHR, reversed, WORD(WORD_BITS - width_bits(width)));
}

static Node *integer_scalar(Ir *ir, SpvOp op, Width width, Node *const x[MAX_OPERANDS]) {
    Node *a = x[0], *b = x[1];
    switch (op) {
    case SpvOpSNegate: return OP2(ISUB, WORD(0), a);
    case SpvOpIAdd: return OP2(IADD, a, b);
    case SpvOpISub: return OP2(ISUB, a, b);
    case SpvOpIMul: return OP2(IMUL, a, b);
    case SpvOpUDiv: return OP2(UDIV, a, b);
    case SpvOpSDiv: return signed_quotient(ir, a, b);
    case SpvOpUMod: return left_over(ir, a, b, OP2(UDIV, a, b));
    case SpvOpSRem: return left_over(ir, a, b, signed_quotient(ir, a, b));
    case SpvOpSMod: return signed_modulo(ir, a, b);
    case SpvOpShiftRightLogical: return OP2(SHR, a, shift_count(ir, b, width));
    case SpvOpShiftRightArithmetic: return OP2(SAR, a, shift_count(ir, b, width));
    case SpvOpShiftLeftLogical: return OP2(SHL, a, shift_count(ir, b, width));
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr: return OP2(OR, a, b);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd: return OP2(AND, a, b);
    case SpvOpBitwiseXor:
    case SpvOpLogicalNotEqual: return OP2(XOR, a, b);
    case SpvOpNot:
    case SpvOpLogicalNot: return OP1(NOT, a);
    case SpvOpIEqual:
    case SpvOpLogicalEqual: return OP2(IEQ, a, b);
    case SpvOpINotEqual: return OP1(NOT, OP2(IEQ, a, b));
    case SpvOpULessThan: return OP2(ULT, a, b);
    case SpvOpSLessThan: return OP2(ILT, a, b);
    case SpvOpUGreaterThan: return OP2(ULT, b, a);
    case SpvOpSGreaterThan: return OP2(ILT, b, a);
    case SpvOpULessThanEqual: return OP1(NOT, OP2(ULT, b, a));
    case SpvOpSLessThanEqual: return OP1(NOT, OP2(ILT, b, a));
    case SpvOpUGreaterThanEqual: return OP1(NOT, OP2(ULT, a, b));
    case SpvOpSGreaterThanEqual: return OP1(NOT, OP2(ILT, a, b));
    case SpvOpBitFieldInsert: return insert_bits(ir, x);
    case SpvOpBitFieldSExtract: return extract_bits(ir, x, true);
    case SpvOpBitFieldUExtract: return extract_bits(ir, x, false);
    case SpvOpBitReverse: return reverse_bits(ir, a, width);
    case SpvOpBitCount: return OP1(BIT_COUNT, a);
    case SpvOpUConvert:
    case SpvOpSConvert: return a;
    default: return NULL;
    }
}

/* For a count or an exponent of 64 bits. */
static Node *nearest_word(Ir *ir, Wide a) {
    return OP3(SELECT, OP2(IEQ, a.high, sign_mask(ir, a.low)), a.low, OP2(XOR, sign_mask(ir, a.high), WORD(INT32_MAX)));
}

void vrs_map_components(Translator *t, uint32_t first_word, bool is_signed, ComponentRule *rule) {
    Value result = new_result(t), operands[MAX_OPERANDS];
    /* Repeating the last operand gives a rule something to work on, however few the instruction has. */
    for (uint32_t k = 0; k < MAX_OPERANDS; k++)
        operands[k] = !k || first_word + k < length_of(t->at) ? operand(t, first_word + k) : operands[k - 1];
    for (uint32_t n = 0; n < result.type->scalars; n++) {
        Node *x[MAX_OPERANDS];
        for (uint32_t k = 0; k < MAX_OPERANDS; k++) {
            const Type *type = operands[k].type;
            const uint32_t index = type->length ? n : 0;
            x[k] = type->wide ? nearest_word(t->ir, vrs_wide_component(t, operands[k], index, true))
                              : scalar_of(t, operands[k], index);
            x[k] = is_signed ? vrs_sign_extend(t->ir, x[k], type->width) : x[k];
        }
        result.scalars[n] = rule(t, x);
    }
    define_result(t, result);
}

static bool has_signed_operands(SpvOp op) {
    switch (op) {
    case SpvOpConvertSToF:
    case SpvOpSConvert:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpShiftRightArithmetic:
    case SpvOpSLessThan:
    case SpvOpSGreaterThan:
    case SpvOpSLessThanEqual:
    case SpvOpSGreaterThanEqual: return true;
    default: return false;
    }
}

/* When an instruction on integers leaves its result undefined. */
static Node *misuse(Ir *ir, SpvOp op, Width width, Node *const x[]) {
    switch (op) {
    case SpvOpUDiv:
    case SpvOpUMod: return OP2(IEQ, x[1], WORD(0));
    case SpvOpSDiv:
        return OP2(OR, OP2(IEQ, x[1], WORD(0)),
                   OP2(AND, OP2(IEQ, x[1], WORD(-1)), OP2(IEQ, x[0], WORD(~(width_mask(width) >> 1)))));
    case SpvOpSRem:
    case SpvOpSMod: /* without maintenance8 */ return OP2(OR, OP2(ILT, x[0], WORD(0)), OP2(ILT, x[1], WORD(1)));
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical: return OP2(ULT, WORD(width_bits(width) - 1), x[1]);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract: {
        Node *const *field = x + 1 + (op == SpvOpBitFieldInsert);
        return OP2(ULT, WORD(WORD_BITS), OP2(UMAX, OP2(UMAX, field[0], field[1]), OP2(IADD, field[0], field[1])));
    }
    default: return WORD(0);
    }
}

/* A narrow integer may not hold what 32 bits do. */
static Node *overflows(Ir *ir, SpvOp op, Width width, Node *result) {
    if (width == WIDTH_WORD || (op != SpvOpConvertFToS && op != SpvOpConvertFToU))
        return WORD(0);
    uint32_t most = width_mask(width) >> (op == SpvOpConvertFToS);
    return OP2(OR, OP2(ILT, WORD(most), result), OP2(ILT, result, WORD(op == SpvOpConvertFToS ? ~most : 0)));
}

static Node *core_rule(Translator *t, Node *const x[]) {
    Node *result = float_scalar(t, opcode_of(t->at), x[0], x[1]);
    result = result ? result : integer_scalar(t->ir, opcode_of(t->at), result_type(t)->width, x);
    if (!result)
        INVALID(t, "the instruction is not supported");
    Ir *ir = t->ir;
    return UNDEFINED_IF(result, OP2(OR, misuse(ir, opcode_of(t->at), result_type(t)->width, x),
                                    overflows(ir, opcode_of(t->at), result_type(t)->width, result)));
}

static void reduce_booleans(Translator *t, VrsOpcode op) {
    Value vector = operand(t, 3);
    Node *result = scalar_of(t, vector, 0);
    for (uint32_t n = 1; n < vector.type->scalars; n++)
        result = vrs_ir_op(t->ir, op, result, vector.scalars[n], NULL);
    vrs_define_from(t, &result, 1);
}

/* Both parts of a result on narrow integers fit one word. */
static void extend_narrow(Ir *ir, SpvOp op, Width width, Node *a, Node *b, Node **low, Node **high) {
    if (op == SpvOpSMulExtended)
        *low = OP2(IMUL, vrs_sign_extend(ir, a, width), vrs_sign_extend(ir, b, width));
    else
        *low = op == SpvOpIAddCarry ? OP2(IADD, a, b) : op == SpvOpISubBorrow ? OP2(ISUB, a, b) : OP2(IMUL, a, b);
    *high = OP2(SHR, *low, WORD(op == SpvOpISubBorrow ? WORD_BITS - 1 : width_bits(width)));
}

/* The result is a struct of the low parts and then the high parts. */
static void extended_arithmetic(Translator *t, SpvOp op) {
    Ir *ir = t->ir;
    Value result = new_result(t), left = operand(t, 3), right = operand(t, 4);
    uint32_t count = result.type->scalars / 2;
    for (uint32_t n = 0; n < count; n++) {
        Node *a = scalar_of(t, left, n), *b = scalar_of(t, right, n), **low = result.scalars + n, **high = low + count;
        if (left.type->width != WIDTH_WORD) {
            extend_narrow(ir, op, left.type->width, a, b, low, high);
        } else if (op == SpvOpIAddCarry || op == SpvOpISubBorrow) {
            *low = op == SpvOpIAddCarry ? OP2(IADD, a, b) : OP2(ISUB, a, b);
            *high = OP2(AND, op == SpvOpIAddCarry ? OP2(ULT, *low, a) : OP2(ULT, a, b), WORD(1));
        } else {
            *low = OP2(IMUL, a, b);
            *high = op == SpvOpUMulExtended ? OP2(UMUL_HIGH, a, b) : signed_multiply_high(ir, a, b);
        }
    }
    define_result(t, result);
}

/* A scalar holds four factors, of a byte each. */
static Wide dot_factor(Translator *t, Value vector, uint32_t index, bool is_signed) {
    Ir *ir = t->ir;
    if (vector.type->kind == SpvOpTypeVector)
        return vrs_wide_component(t, vector, index, is_signed);
    Node *byte =
        extract_bits(ir, (Node *[]){scalar_of(t, vector, 0), WORD(index * BYTE_BITS), WORD(BYTE_BITS)}, is_signed);
    return (Wide){byte, is_signed ? sign_mask(ir, byte) : WORD(0)};
}

static Node *saturate_word(Ir *ir, Node *value, Width width, bool is_signed) {
    if (width == WIDTH_WORD)
        return value;
    uint32_t most = width_mask(width) >> is_signed;
    return is_signed ? OP2(IMAX, OP2(IMIN, value, WORD(most)), WORD(~most)) : OP2(UMIN, value, WORD(most));
}

/* To the width of `addend`. */
static Wide add_saturating(Translator *t, Wide a, Value addend, bool is_signed) {
    Ir *ir = t->ir;
    Wide b = vrs_wide_component(t, addend, 0, is_signed), sum = vrs_wide_op(ir, VRS_OP_IADD, a, b);
    if (!addend.type->wide) {
        Node *word =
            is_signed ? nearest_word(ir, sum) : OP3(SELECT, OP2(IEQ, sum.high, WORD(0)), sum.low, WORD(ALL_ONES));
        return (Wide){saturate_word(ir, word, addend.type->width, is_signed), sum.high};
    }
    if (!is_signed)
        return vrs_wide_op(ir, VRS_OP_IADD, a,
                           vrs_wide_op(ir, VRS_OP_UMIN, b, (Wide){OP1(NOT, a.low), OP1(NOT, a.high)}));
    Node *overflows = sign_mask(ir, OP2(AND, OP2(XOR, sum.high, a.high), OP2(XOR, sum.high, b.high)));
    Node *upwards = sign_mask(ir, sum.high);
    return (Wide){OP3(SELECT, overflows, upwards, sum.low),
                  OP3(SELECT, overflows, OP2(XOR, upwards, WORD(INT32_MIN)), sum.high)};
}

static void integer_dot(Translator *t, bool a_signed, bool b_signed, bool saturates) {
    Ir *ir = t->ir;
    Value a = operand(t, 3), b = operand(t, 4);
    Wide sum = {WORD(0), WORD(0)};
    for (uint32_t n = 0; n < (a.type->kind == SpvOpTypeVector ? a.type->length : WORD_BYTES); n++) {
        Wide product = vrs_wide_op(ir, VRS_OP_IMUL, dot_factor(t, a, n, a_signed), dot_factor(t, b, n, b_signed));
        sum = vrs_wide_op(ir, VRS_OP_IADD, sum, product);
    }
    if (saturates)
        sum = add_saturating(t, sum, operand(t, 5), a_signed);
    vrs_define_from(t, (Node *[]){sum.low, sum.high}, 2);
}

bool vrs_is_componentwise(SpvOp op) {
    return (op >= SpvOpConvertFToU && op <= SpvOpConvertUToPtr) ||
           (op >= SpvOpSNegate && op <= SpvOpMatrixTimesScalar) || (op >= SpvOpIsNan && op <= SpvOpBitCount);
}

bool vrs_translate_arithmetic(Translator *t) {
    SpvOp op = opcode_of(t->at);
    switch (op) {
    case SpvOpAny: reduce_booleans(t, VRS_OP_OR); break;
    case SpvOpAll: reduce_booleans(t, VRS_OP_AND); break;
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        (operand(t, 3).type->wide ? vrs_translate_wide_extended : extended_arithmetic)(t, op);
        break;
    case SpvOpSDot:
    case SpvOpSDotAccSat: integer_dot(t, true, true, op == SpvOpSDotAccSat); break;
    case SpvOpUDot:
    case SpvOpUDotAccSat: integer_dot(t, false, false, op == SpvOpUDotAccSat); break;
    case SpvOpSUDot:
    case SpvOpSUDotAccSat: integer_dot(t, true, false, op == SpvOpSUDotAccSat); break;
    default:
        if (!vrs_is_componentwise(op))
            return false;
        vrs_map_components(t, 3, has_signed_operands(op), core_rule);
    }
    return true;
}
