/* The extended instruction set GLSL.std.450. */
#include "base/util.h"
#include "shader/spirv/translator.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

enum {
    FIRST_OPERAND = 5,
    FRACTION_BITS = 23,
    EXPONENT_BIAS = 127,
    EXPONENT_MASK = 0x7f800000,
    MAX_MULTIPLIED_POWER = 128,

};

/* ---- Functions of scalars ---- */

static Node *exponential(Ir *ir, Node *x) {
    return ir->as_written ? FORMULA(EXP, x) : OP1(EXP2, OP2(FMUL, x, REAL(M_LOG2E)));
}

static Node *logarithm(Ir *ir, Node *x) {
    return ir->as_written ? FORMULA(LOG, x) : OP2(FMUL, OP1(LOG2, x), REAL(M_LN2));
}

static Node *whole_power(Ir *ir, Node *x, uint32_t exponent) {
    if (exponent == 1)
        return x;
    return exponent % 2 ? OP2(FMUL, whole_power(ir, x, exponent - 1), x)
                        : OP1(SQUARE, whole_power(ir, x, exponent / 2));
}

static Node *power(Ir *ir, Node *x, Node *y) {
    float exponent = is_constant(y) ? constant_float(y) : 0;
    if (exponent >= 1 && exponent <= MAX_MULTIPLIED_POWER && exponent == (float)(int)exponent)
        return whole_power(ir, x, (uint32_t)exponent);
    return OP1(EXP2, OP2(FMUL, OP1(LOG2, x), y));
}

static Node *with_sign_of(Ir *ir, Node *magnitude, Node *sign) {
    return OP3(SELECT, OP2(FLT, sign, REAL(0)), OP1(FNEG, magnitude), magnitude);
}

/* NMIN or NMAX. Where the signs of zeros count, -0 is below 0: each order of the operands gives one of two that tie. */
static Node *extreme(Ir *ir, VrsOpcode op, Node *a, Node *b) {
    Node *found = vrs_ir_op(ir, op, a, b, NULL);
    if (!ir->keeps_signed_zeros || ir->as_written)
        return found;
    Node *other = vrs_ir_op(ir, op, b, a, NULL);
    Node *zero = op == VRS_OP_NMAX ? OP2(FMUL, OP2(FADD, found, other), REAL(0.5f))
                                   : OP2(FMUL, OP2(FSUB, OP1(FNEG, found), other), REAL(-0.5f));
    return OP3(SELECT, OP2(FEQ, found, REAL(0)), zero, found);
}

/* Where infinities count, two of them lie on a diagonal. */
static Node *angle(Ir *ir, Node *y, Node *x) {
    if (!ir->keeps_signed_zeros || ir->as_written)
        return OP2(ATAN2, y, x);
    Node *both = OP2(AND, OP2(FEQ, OP1(FABS, y), REAL(INFINITY)), OP2(FEQ, OP1(FABS, x), REAL(INFINITY)));
    return OP2(ATAN2, OP3(SELECT, both, with_sign_of(ir, REAL(1), y), y),
               OP3(SELECT, both, with_sign_of(ir, REAL(1), x), x));
}

static Node *clamp(Ir *ir, Node *x, Node *low, Node *high) {
    return extreme(ir, VRS_OP_NMIN, extreme(ir, VRS_OP_NMAX, x, low), high);
}

static Node *other_leg(Ir *ir, Node *x) {
    return OP1(SQRT, OP3(FNMA, x, x, REAL(1)));
}

static Node *hyperbolic(Ir *ir, VrsOpcode combine, Node *x) {
    Node *sum = vrs_ir_op(ir, combine, exponential(ir, x), exponential(ir, OP1(FNEG, x)), NULL);
    return OP2(FMUL, sum, REAL(0.5f));
}

static Node *hyperbolic_tangent(Ir *ir, Node *x) {
    Node *small = exponential(ir, OP2(FMUL, OP1(FABS, x), REAL(-2)));
    return with_sign_of(ir, OP2(FDIV, OP2(FSUB, REAL(1), small), OP2(FADD, small, REAL(1))), x);
}

static Node *inverse_hyperbolic(Ir *ir, Node *x, float addend) {
    return logarithm(ir, OP2(FADD, x, OP1(SQRT, OP3(FMA, x, x, REAL(addend)))));
}

static Node *transcendental(Ir *ir, enum GLSLstd450 op, Node *a, Node *b) {
    switch (op) {
    case GLSLstd450Sin: return OP1(SIN, a);
    case GLSLstd450Cos: return OP1(COS, a);
    case GLSLstd450Tan: return OP2(FDIV, OP1(SIN, a), OP1(COS, a));
    case GLSLstd450Asin: return OP2(ATAN2, a, other_leg(ir, a));
    case GLSLstd450Acos: return OP2(ATAN2, other_leg(ir, a), a);
    case GLSLstd450Atan: return OP2(ATAN2, a, REAL(1));
    case GLSLstd450Atan2: return angle(ir, a, b);
    case GLSLstd450Sinh: return hyperbolic(ir, VRS_OP_FSUB, a);
    case GLSLstd450Cosh: return hyperbolic(ir, VRS_OP_FADD, a);
    case GLSLstd450Tanh: return hyperbolic_tangent(ir, a);
    case GLSLstd450Asinh: return with_sign_of(ir, inverse_hyperbolic(ir, OP1(FABS, a), 1), a);
    case GLSLstd450Acosh: return inverse_hyperbolic(ir, a, -1);
    case GLSLstd450Atanh:
        return OP2(FMUL, logarithm(ir, OP2(FDIV, OP2(FADD, a, REAL(1)), OP2(FSUB, REAL(1), a))), REAL(0.5f));
    case GLSLstd450Pow: return power(ir, a, b);
    case GLSLstd450Exp: return exponential(ir, a);
    case GLSLstd450Log: return logarithm(ir, a);
    case GLSLstd450Exp2: return OP1(EXP2, a);
    case GLSLstd450Log2: return OP1(LOG2, a);
    default: return NULL;
    }
}

static Node *smooth_step(Ir *ir, Node *low, Node *high, Node *x) {
    Node *share = clamp(ir, OP2(FDIV, OP2(FSUB, x, low), OP2(FSUB, high, low)), REAL(0), REAL(1));
    return ir->as_written ? FORMULA(SMOOTH, share) : OP2(FMUL, OP1(SQUARE, share), OP3(FMA, share, REAL(-2), REAL(3)));
}

/* In two steps, as the exponent may be more than one float can scale by. */
static Node *scale_by_power_of_two(Ir *ir, Node *x, Node *exponent) {
    const int most = 2 * (EXPONENT_BIAS - 1);
    exponent = OP2(IMIN, OP2(IMAX, exponent, WORD(-most)), WORD(most));
    Node *half = OP2(SAR, exponent, WORD(1)), *steps[] = {half, OP2(ISUB, exponent, half)};
    for (uint32_t n = 0; n < VRS_COUNT(steps); n++)
        x = vrs_ir_precise_op(ir, VRS_OP_FMUL, x,
                              OP2(SHL, OP2(IADD, steps[n], WORD(EXPONENT_BIAS)), WORD(FRACTION_BITS)));
    return x;
}

/* Exact at both ends. Light often overflows a half, and only the specification's own form keeps that infinity. */
static Node *mix(Ir *ir, Node *x, Node *y, Node *share) {
    Node *rest = ir->float_width == WIDTH_HALF ? OP2(FMUL, x, OP2(FSUB, REAL(1), share)) : OP3(FNMA, x, share, x);
    return OP3(FMA, y, share, rest);
}

static Node *algebraic(Ir *ir, enum GLSLstd450 op, Node *a, Node *b, Node *c) {
    switch (op) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return OP1(ROUND, a);
    case GLSLstd450Trunc: return OP1(TRUNC, a);
    case GLSLstd450FAbs: return OP1(FABS, a);
    case GLSLstd450FSign: return OP3(SELECT, OP2(FLT, a, REAL(0)), REAL(-1), OP2(AND, OP2(FLT, REAL(0), a), REAL(1)));
    case GLSLstd450Floor: return OP1(FLOOR, a);
    case GLSLstd450Ceil: return OP1(FNEG, OP1(FLOOR, OP1(FNEG, a)));
    case GLSLstd450Fract: return OP1(FRACT, a);
    case GLSLstd450Radians: return OP2(FMUL, a, REAL(M_PI / 180));
    case GLSLstd450Degrees: return OP2(FMUL, a, REAL(180 / M_PI));
    case GLSLstd450Sqrt: return OP1(SQRT, a);
    case GLSLstd450InverseSqrt: return OP2(FDIV, REAL(1), OP1(SQRT, a));
    case GLSLstd450FMin:
    case GLSLstd450NMin: return extreme(ir, VRS_OP_NMIN, a, b);
    case GLSLstd450FMax:
    case GLSLstd450NMax: return extreme(ir, VRS_OP_NMAX, a, b);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return clamp(ir, a, b, c);
    case GLSLstd450FMix: return mix(ir, a, b, c);
    case GLSLstd450Step: return OP3(SELECT, OP2(FLT, b, a), REAL(0), REAL(1));
    case GLSLstd450SmoothStep: return smooth_step(ir, a, b, c);
    case GLSLstd450Fma: return OP3(FMA, a, b, c);
    case GLSLstd450Ldexp: return scale_by_power_of_two(ir, a, b);
    case GLSLstd450SAbs: return OP2(IMAX, a, OP2(ISUB, WORD(0), a));
    case GLSLstd450SSign: return OP2(IMIN, OP2(IMAX, a, WORD(-1)), WORD(1));
    case GLSLstd450UMin: return OP2(UMIN, a, b);
    case GLSLstd450SMin: return OP2(IMIN, a, b);
    case GLSLstd450UMax: return OP2(UMAX, a, b);
    case GLSLstd450SMax: return OP2(IMAX, a, b);
    case GLSLstd450UClamp: return OP2(UMIN, OP2(UMAX, a, b), c);
    case GLSLstd450SClamp: return OP2(IMIN, OP2(IMAX, a, b), c);
    case GLSLstd450FindILsb: return vrs_low_bit(ir, a);
    case GLSLstd450FindSMsb: return OP1(TOP_BIT, OP2(XOR, a, sign_mask(ir, a)));
    case GLSLstd450FindUMsb: return OP1(TOP_BIT, a);
    default: return NULL;
    }
}

static bool has_signed_operands(enum GLSLstd450 op) {
    return op == GLSLstd450SAbs || op == GLSLstd450SSign || op == GLSLstd450SMin || op == GLSLstd450SMax ||
           op == GLSLstd450SClamp || op == GLSLstd450FindSMsb || op == GLSLstd450Ldexp;
}

/* The formulas of "Precision of GLSL.std.450 Instructions", where ours differ, and what is undefined. */
static Node *as_written(Ir *ir, enum GLSLstd450 op, Node *a, Node *b, Node *c) {
    switch (op) {
    case GLSLstd450Round: return FORMULA(ROUND, a);
    case GLSLstd450Radians: return OP2(FMUL, a, FORMULA(IRRATIONAL, REAL(M_PI / 180)));
    case GLSLstd450Degrees: return OP2(FMUL, a, FORMULA(IRRATIONAL, REAL(180 / M_PI)));
    case GLSLstd450Tanh: return OP2(FDIV, hyperbolic(ir, VRS_OP_FSUB, a), hyperbolic(ir, VRS_OP_FADD, a));
    case GLSLstd450Asinh: return inverse_hyperbolic(ir, a, 1);
    case GLSLstd450Pow: return FORMULA(POW, a, b);
    case GLSLstd450InverseSqrt: return FORMULA(INVERSE_SQRT, a);
    case GLSLstd450FMix: return FORMULA(MIX, a, b, c);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return undefined_if(ir, clamp(ir, a, b, c), OP2(FLT, c, b));
    case GLSLstd450UClamp: return undefined_if(ir, algebraic(ir, op, a, b, c), OP2(ULT, c, b));
    case GLSLstd450SClamp: return undefined_if(ir, algebraic(ir, op, a, b, c), OP2(ILT, c, b));
    default: return NULL;
    }
}

static Node *scalar_rule(Translator *t, Node *const x[]) {
    Node *result = t->ir->as_written ? as_written(t->ir, word(t, 4), x[0], x[1], x[2]) : NULL;
    result = result ? result : algebraic(t->ir, word(t, 4), x[0], x[1], x[2]);
    result = result ? result : transcendental(t->ir, word(t, 4), x[0], x[1]);
    if (!result)
        INVALID(t, "instruction %u of GLSL.std.450 is not supported", word(t, 4));
    return result;
}

/* ---- Functions with two results ---- */

static void split_whole(Ir *ir, Node *x, Node **fraction, Node **whole) {
    *whole = OP1(TRUNC, x);
    *fraction = ir->as_written ? OP2(FSUB, x, *whole)
                               : OP3(SELECT, OP2(FEQ, x, *whole), OP2(AND, x, WORD(INT32_MIN)), OP2(FSUB, x, *whole));
}

/* A denormal counts as zero. */
static void split_exponent(Ir *ir, Node *x, Node **significand, Node **exponent) {
    x = vrs_ir_canonical(ir, x);
    Node *biased = OP2(AND, x, WORD(EXPONENT_MASK)), *is_zero = OP2(IEQ, biased, WORD(0));
    Node *scaled = OP2(OR, OP2(XOR, x, biased), REAL(0.5f));
    *significand = OP3(SELECT, is_zero, OP2(AND, x, WORD(INT32_MIN)), scaled);
    *exponent =
        OP3(SELECT, is_zero, WORD(0), OP2(ISUB, OP2(SHR, biased, WORD(FRACTION_BITS)), WORD(EXPONENT_BIAS - 1)));
}

/* ---- Functions of vectors ---- */

typedef struct Vector {
    Node *at[MAX_VECTOR];
    uint32_t count;
} Vector;

static Vector vector_operand(Translator *t, uint32_t index, uint32_t count) {
    Value value = operand(t, FIRST_OPERAND + index);
    Vector vector = {.count = count ? count : value.type->scalars};
    if (!vector.count || vector.count > MAX_VECTOR)
        INVALID(t, "an operand is not a scalar or a vector");
    memcpy(vector.at, scalars_of(t, value, 0, vector.count), vector.count * sizeof *vector.at);
    return vector;
}

static void split(Translator *t, void (*rule)(Ir *, Node *, Node **, Node **), bool through_pointer) {
    Vector x = vector_operand(t, 0, 0);
    Node *parts[2 * MAX_VECTOR];
    for (uint32_t n = 0; n < x.count; n++)
        rule(t->ir, x.at[n], &parts[n], &parts[x.count + n]);
    vrs_define_from(t, parts, 2 * x.count);
    if (!through_pointer)
        return;
    Value pointer = operand(t, FIRST_OPERAND + 1);
    vrs_place(t, pointer);
    for (uint32_t n = x.count; n < 2 * x.count; n++)
        parts[n] = vrs_ir_narrow(t->ir, parts[n], pointer.type->element->width);
    vrs_store(t, pointer, (Value){operand(t, FIRST_OPERAND).type, parts + x.count});
}

static Node *dot(Translator *t, const Vector *a, const Vector *b) {
    return vrs_dot(t, a->at, 1, b->at, a->count);
}

static Vector length(Translator *t, Vector v) {
    Ir *ir = t->ir;
    return (Vector){{v.count == 1 && !ir->as_written ? OP1(FABS, v.at[0]) : OP1(SQRT, dot(t, &v, &v))}, 1};
}

static Vector scaled(Ir *ir, Vector v, Node *factor) {
    for (uint32_t n = 0; n < v.count; n++)
        v.at[n] = OP2(FMUL, v.at[n], factor);
    return v;
}

static Vector normalize(Translator *t, Vector v) {
    Ir *ir = t->ir;
    if (!ir->as_written)
        return scaled(ir, v, OP2(FDIV, REAL(1), length(t, v).at[0]));
    Node *args[1 + MAX_VECTOR];
    memcpy(args + 1, v.at, sizeof v.at);
    for (uint32_t n = 0; n < v.count; n++) {
        args[0] = v.at[n];
        v.at[n] = formula(ir, FORMULA_NORMALIZE, 1 + v.count, args);
    }
    return v;
}

static Vector difference(Ir *ir, Vector a, Vector b) {
    for (uint32_t n = 0; n < a.count; n++)
        a.at[n] = OP2(FSUB, a.at[n], b.at[n]);
    return a;
}

static Vector cross(Ir *ir, Vector a, Vector b) {
    Vector product = {.count = 3};
    for (uint32_t n = 0; n < 3; n++) {
        uint32_t j = (n + 1) % 3, k = (n + 2) % 3;
        /* Unfused, so that the product of parallel vectors is zero. */
        product.at[n] = vrs_ir_precise_op(ir, VRS_OP_FSUB, OP2(FMUL, a.at[j], b.at[k]), OP2(FMUL, a.at[k], b.at[j]));
    }
    return product;
}

static Vector refract(Translator *t, Vector incident, Vector normal, Node *eta) {
    Ir *ir = t->ir;
    Node *cosine = dot(t, &normal, &incident);
    Node *k = OP3(FNMA, OP1(SQUARE, eta), OP3(FNMA, cosine, cosine, REAL(1)), REAL(1));
    Vector result = difference(ir, scaled(ir, incident, eta), scaled(ir, normal, OP3(FMA, eta, cosine, OP1(SQRT, k))));
    for (uint32_t n = 0; n < result.count; n++)
        result.at[n] = OP3(SELECT, OP2(FLT, k, REAL(0)), REAL(0), result.at[n]);
    return result;
}

static Vector geometric(Translator *t, enum GLSLstd450 op) {
    Ir *ir = t->ir;
    Vector a = vector_operand(t, 0, op == GLSLstd450Cross ? 3 : 0);
    if (op == GLSLstd450Length)
        return length(t, a);
    if (op == GLSLstd450Normalize)
        return normalize(t, a);
    Vector b = vector_operand(t, 1, a.count);
    switch (op) {
    case GLSLstd450Distance: return length(t, difference(ir, a, b));
    case GLSLstd450Cross: return cross(ir, a, b);
    case GLSLstd450Reflect: return difference(ir, a, scaled(ir, b, OP2(FMUL, dot(t, &b, &a), REAL(2))));
    case GLSLstd450Refract: return refract(t, a, b, scalar_operand(t, FIRST_OPERAND + 2));
    default: {
        Vector reference = vector_operand(t, 2, a.count);
        return scaled(ir, a, OP3(SELECT, OP2(FLT, dot(t, &reference, &b), REAL(0)), REAL(1), REAL(-1)));
    }
    }
}

/* ---- Packing ---- */

typedef enum Packing { PACK_UNORM, PACK_SNORM, PACK_HALF } Packing;

static Node *largest_code(Ir *ir, Packing packing, uint32_t bits) {
    return REAL((1u << (bits - (packing == PACK_SNORM))) - 1);
}

static void pack(Translator *t, Packing packing, uint32_t count) {
    Ir *ir = t->ir;
    Vector v = vector_operand(t, 0, count);
    uint32_t bits = WORD_BITS / count;
    Node *packed = WORD(0), *codes[1 + MAX_VECTOR], *are_numbers = WORD(ALL_ONES);
    /* For bounds: the result is one word, so a component that may be infinite spoils the codes of all. */
    for (uint32_t n = 0; ir->as_written && n < count; n++) {
        Node *value = packing == PACK_HALF ? OP1(FROM_HALF, OP1(TO_HALF, v.at[n])) : v.at[n];
        are_numbers = OP2(AND, are_numbers, OP2(FEQ, value, value));
    }
    for (uint32_t n = 0; n < count; n++) {
        v.at[n] = OP3(SELECT, are_numbers, v.at[n], REAL(0));
        Node *share = clamp(ir, v.at[n], REAL(packing == PACK_SNORM ? -1 : 0), REAL(1));
        Node *unrounded = OP2(FMUL, share, largest_code(ir, packing, bits));
        Node *whole = OP1(TO_INT, ir->as_written ? FORMULA(ROUND, unrounded) : OP1(ROUND, unrounded));
        Node *code = packing == PACK_HALF ? OP1(TO_HALF, v.at[n]) : OP2(AND, whole, WORD((1u << bits) - 1));
        packed = OP2(OR, packed, OP2(SHL, code, WORD(n * bits)));
        codes[1 + n] = packing == PACK_UNORM ? whole : code;
    }
    codes[0] = packed;
    if (ir->as_written && packing != PACK_SNORM)
        packed = formula(ir, FORMULA_PACKED, 1 + count, codes);
    vrs_define_from(t, &packed, 1);
}

static void unpack(Translator *t, Packing packing, uint32_t count) {
    Ir *ir = t->ir;
    Node *packed = scalar_operand(t, FIRST_OPERAND), *parts[MAX_VECTOR];
    uint32_t bits = WORD_BITS / count;
    for (uint32_t n = 0; n < count; n++) {
        Node *at_top = OP2(SHL, packed, WORD(WORD_BITS - (n + 1) * bits));
        Node *code =
            vrs_ir_op(ir, packing == PACK_SNORM ? VRS_OP_SAR : VRS_OP_SHR, at_top, WORD(WORD_BITS - bits), NULL);
        if (is_formula(packed, FORMULA_PACKED) && packed->count == 1 + count && packing != PACK_SNORM)
            code = packed->args[1 + n];
        Node *share = OP2(FDIV, OP1(FROM_INT, code), largest_code(ir, packing, bits));
        parts[n] = packing == PACK_HALF    ? OP1(FROM_HALF, code)
                   : packing == PACK_SNORM ? OP2(NMAX, share, REAL(-1))
                                           : share;
    }
    vrs_define_from(t, parts, count);
}

/* ---- Interpolation ---- */

static Node *interpolate_scalar(Translator *t, Node *input) {
    if (input->kind != NODE_INPUT || t->unit->inputs[input->immediate].interpolation == VRS_FLAT)
        return input;
    Node *args[3] = {input};
    VrsSampling where = VRS_AT_CENTROID;
    if (word(t, 4) != GLSLstd450InterpolateAtCentroid) {
        where = word(t, 4) == GLSLstd450InterpolateAtSample ? VRS_AT_SAMPLE : VRS_AT_OFFSET;
        Vector given = vector_operand(t, 1, where == VRS_AT_SAMPLE ? 1 : 2);
        memcpy(args + 1, given.at, given.count * sizeof *args);
    }
    return vrs_ir_call(t->ir, CALL_INTERPOLATE, where, input->immediate, VRS_COUNT(args), args);
}

static void interpolate(Translator *t) {
    Value pointer = operand(t, FIRST_OPERAND);
    require_stage(t, VK_SHADER_STAGE_FRAGMENT_BIT);
    if (vrs_place(t, pointer)->kind != PLACE_INPUTS)
        INVALID(t, "only an input can be interpolated");
    add_trait(t, VRS_SHADER_INTERPOLATES);
    define_result(t, vrs_load_scalars(t, pointer, interpolate_scalar));
}

void vrs_translate_glsl(Translator *t) {
    enum GLSLstd450 op = word(t, 4);
    if (result_type(t)->wide || operand(t, FIRST_OPERAND).type->wide) {
        vrs_translate_wide_glsl(t);
        return;
    }
    if (op == GLSLstd450Ldexp) /* rounds once */
        t->ir->float_width = WIDTH_WORD;
    if (op >= GLSLstd450Length && op <= GLSLstd450Refract) {
        Vector result = geometric(t, op);
        vrs_define_from(t, result.at, result.count);
        return;
    }
    switch (op) {
    case GLSLstd450Determinant: vrs_translate_determinant(t, operand(t, FIRST_OPERAND)); break;
    case GLSLstd450MatrixInverse: vrs_translate_inverse(t, operand(t, FIRST_OPERAND)); break;
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: split(t, split_whole, op == GLSLstd450Modf); break;
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: split(t, split_exponent, op == GLSLstd450Frexp); break;
    case GLSLstd450PackSnorm4x8: pack(t, PACK_SNORM, 4); break;
    case GLSLstd450PackUnorm4x8: pack(t, PACK_UNORM, 4); break;
    case GLSLstd450PackSnorm2x16: pack(t, PACK_SNORM, 2); break;
    case GLSLstd450PackUnorm2x16: pack(t, PACK_UNORM, 2); break;
    case GLSLstd450PackHalf2x16: pack(t, PACK_HALF, 2); break;
    case GLSLstd450UnpackSnorm4x8: unpack(t, PACK_SNORM, 4); break;
    case GLSLstd450UnpackUnorm4x8: unpack(t, PACK_UNORM, 4); break;
    case GLSLstd450UnpackSnorm2x16: unpack(t, PACK_SNORM, 2); break;
    case GLSLstd450UnpackUnorm2x16: unpack(t, PACK_UNORM, 2); break;
    case GLSLstd450UnpackHalf2x16: unpack(t, PACK_HALF, 2); break;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset: interpolate(t); break;
    default: vrs_map_components(t, FIRST_OPERAND, has_signed_operands(op), scalar_rule);
    }
}
