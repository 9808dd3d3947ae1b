/* 8-bit and 16-bit types. Each scalar is still one word, as Width describes, so most instructions need only two things:
 * signed operands are extended, and vrs_define() narrows each result. */
#include "shader/spirv/translator.h"

Value vrs_narrow(Translator *t, Value value) {
    if (!value.type->has_narrow)
        return value;
    Value narrow = vrs_new_value(t, value.type);
    for (uint32_t n = 0; n < value.type->scalars; n++)
        narrow.scalars[n] = vrs_ir_narrow(t->ir, value.scalars[n], vrs_scalar_type(value.type, n)->width);
    return narrow;
}

bool vrs_is_relaxed(Translator *t, uint32_t id) {
    return t->ir->as_written && is_decorated(vrs_module_id(&t->module, id)->decorations, SpvDecorationRelaxedPrecision);
}

/* SPIR-V's "Relaxed Precision": an integer "can be truncated" to 16 bits. */
static Node *relax_scalar(Ir *ir, Node *value, const Type *scalar) {
    if (scalar->kind == SpvOpTypeFloat) {
        ir->has_relaxed = true;
        return vrs_ir_narrow(ir, value, WIDTH_HALF);
    }
    if (scalar->kind != SpvOpTypeInt || scalar->width != WIDTH_WORD)
        return value;
    const int32_t least = scalar->is_signed ? INT16_MIN : 0;
    return undefined_if(ir, value, OP2(OR, OP2(ILT, value, WORD(least)), OP2(ILT, WORD(least + UINT16_MAX), value)));
}

Value vrs_relax(Translator *t, bool is_relaxed, Value value) {
    if (!is_relaxed || !t->ir->as_written || value.place)
        return value;
    Value relaxed = vrs_new_value(t, value.type);
    for (uint32_t n = 0; n < value.type->scalars; n++)
        relaxed.scalars[n] = relax_scalar(t->ir, value.scalars[n], vrs_scalar_type(value.type, n));
    return relaxed;
}

Node *vrs_sign_extend(Ir *ir, Node *value, Width width) {
    if (width != WIDTH_INT8 && width != WIDTH_INT16)
        return value;
    Node *unused = WORD(WORD_BITS - width_bits(width));
    return OP2(SAR, OP2(SHL, value, unused), unused);
}

Node *vrs_widen(Ir *ir, Node *value, const Type *scalar) {
    return scalar->is_signed ? vrs_sign_extend(ir, value, scalar->width) : value;
}

/* A half that was only moved keeps its bits, even those of a NaN. */
Node *vrs_to_bits(Ir *ir, Node *value, const Type *scalar) {
    if (ir->as_written && scalar->kind == SpvOpTypeFloat && scalar->width == WIDTH_WORD && is_constant(value))
        return OP1(CANONICAL, value); /* which may be a folded zero */
    if (scalar->width != WIDTH_HALF)
        return scalar->kind == SpvOpTypeFloat ? vrs_ir_canonical(ir, value) : value;
    if (is_op(value, VRS_OP_FROM_HALF))
        return vrs_ir_narrow(ir, value->args[0], WIDTH_INT16);
    return OP1(TO_HALF, value);
}

Node *vrs_from_bits(Ir *ir, Node *bits, const Type *scalar) {
    return scalar->width == WIDTH_HALF ? vrs_ir_half_from_bits(ir, bits) : bits;
}

Node *vrs_round_to_half(Ir *ir, Node *value, SpvFPRoundingMode mode) {
    Node *bits = OP1(TO_HALF, value);
    if (mode == SpvFPRoundingModeRTZ && !ir->as_written) /* true is -1 */
        bits = OP2(IADD, bits, OP2(FLT, OP1(FABS, value), OP1(FABS, OP1(FROM_HALF, bits))));
    return vrs_ir_half_from_bits(ir, bits);
}

/* Lower components have the lower bits. */
void vrs_translate_bitcast(Translator *t) {
    Ir *ir = t->ir;
    Value result = new_result(t), source = operand(t, 3);
    const Type *from = vrs_scalar_type(source.type, 0), *to = vrs_scalar_type(result.type, 0);
    uint32_t from_bits = width_bits(from->width), to_bits = width_bits(to->width);
    for (uint32_t n = 0; n < result.type->scalars; n++) {
        uint32_t first = n * to_bits;
        Node *bits = vrs_to_bits(ir, scalar_of(t, source, first / from_bits), from);
        if (first % from_bits)
            bits = OP2(SHR, bits, WORD(first % from_bits));
        for (uint32_t shift = from_bits; shift < to_bits; shift += from_bits) {
            Node *part = vrs_to_bits(ir, scalar_of(t, source, (first + shift) / from_bits), from);
            bits = OP2(OR, bits, OP2(SHL, part, WORD(shift)));
        }
        result.scalars[n] = vrs_from_bits(ir, bits, to);
    }
    define_result(t, result);
}
