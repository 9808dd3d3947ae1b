/* Doubles, as pairs of words. Nothing is fused or rearranged, and each operation is a call. */
#include "shader/spirv/double_bounds.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

enum { FIRST_GLSL_OPERAND = 5, MAX_COMPONENTS = MAX_VECTOR * MAX_VECTOR };

static const Wide ABSENT;

static Wide from_bits(Ir *ir, uint64_t bits) {
    return (Wide){WORD(bits), WORD(bits >> WORD_BITS)};
}

Wide vrs_double_constant(Ir *ir, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return from_bits(ir, bits);
}

static bool is_for_bounds(const Translator *t) {
    return t->ir->as_written && t->frame;
}

/* Outside functions only constants are computed, and those must stay constants. */
static Wide call(Translator *t, DoubleOp op, Wide a, Wide b, Wide c) {
    Node *args[] = {a.low, a.high, b.low, b.high, c.low, c.high}, *halves[MAX_CALL_RESULTS];
    const uint32_t count = c.low ? 6 : b.low ? 4 : 2;
    const Wide bounded = is_for_bounds(t) ? vrs_bound_double(t->ir, op, (Wide[]){a, b, c}) : ABSENT;
    if (bounded.low)
        return bounded;
    if (t->frame) {
        vrs_ir_results(t->ir, vrs_ir_call(t->ir, CALL_DOUBLE, op, 0, count, args), halves);
        return (Wide){halves[0], halves[1]};
    }
    uint64_t operands[DOUBLE_OPERANDS] = {0};
    for (uint32_t n = 0; n < count; n++)
        operands[n / 2] |= (uint64_t)args[n]->immediate << n % 2 * WORD_BITS;
    return from_bits(t->ir, vrs_double_op(op, operands));
}

/* Each needs `t` in scope. */
#define UNARY(op, a) call(t, DOUBLE_##op, a, ABSENT, ABSENT)
#define BINARY(op, a, b) call(t, DOUBLE_##op, a, b, ABSENT)
#define NUMBER(value) vrs_double_constant(t->ir, value)

Wide vrs_double_arithmetic(Translator *t, VrsOpcode op, Wide a, Wide b) {
    switch (op) {
    case VRS_OP_FADD: return BINARY(ADD, a, b);
    case VRS_OP_FMUL: return BINARY(MULTIPLY, a, b);
    case VRS_OP_NMIN: return BINARY(MIN, a, b);
    case VRS_OP_NMAX: return BINARY(MAX, a, b);
    default: return BINARY(EQUAL, a, b);
    }
}

static Wide negate(Translator *t, Wide a) {
    Ir *ir = t->ir;
    if (is_for_bounds(t))
        return vrs_double_of_float(ir, OP1(FNEG, vrs_float_of_double(ir, a)));
    return (Wide){a.low, OP2(XOR, a.high, WORD(INT32_MIN))};
}

static Wide absolute(Translator *t, Wide a) {
    Ir *ir = t->ir;
    if (is_for_bounds(t))
        return vrs_double_of_float(ir, OP1(FABS, vrs_float_of_double(ir, a)));
    return (Wide){a.low, OP2(AND, a.high, WORD(INT32_MAX))};
}

static Wide subtract(Translator *t, Wide a, Wide b) {
    return BINARY(ADD, a, negate(t, b));
}

static Node *less(Translator *t, Wide a, Wide b) {
    return BINARY(LESS, a, b).low;
}

static Wide choose(Translator *t, Node *condition, Wide a, Wide b) {
    Ir *ir = t->ir;
    return (Wide){OP3(SELECT, condition, a.low, b.low), OP3(SELECT, condition, a.high, b.high)};
}

static Wide clamp(Translator *t, Wide x, Wide low, Wide high) {
    return BINARY(MIN, BINARY(MAX, x, low), high);
}

/* ---- Operands and results ---- */

/* A scalar, a vector, or a matrix by columns. */
typedef struct Numbers {
    Wide at[MAX_COMPONENTS];
    uint32_t count;
} Numbers;

/* An operand that is one number serves all components. Narrower integers are extended. */
static Numbers numbers_of(Translator *t, uint32_t index, bool is_signed) {
    const Value value = operand(t, index);
    Numbers numbers = {.count = value.type->scalars >> value.type->wide};
    if (!numbers.count || numbers.count > MAX_COMPONENTS)
        INVALID(t, "an operand is not a number, a vector or a matrix");
    for (uint32_t n = 0; n < MAX_COMPONENTS; n++)
        numbers.at[n] = n < numbers.count ? vrs_wide_component(t, value, n, is_signed) : numbers.at[0];
    return numbers;
}

/* Of a narrower type, the low words. Returns how many scalars that makes. */
static uint32_t list_scalars(const Numbers *numbers, bool wide, Node **scalars) {
    for (uint32_t n = 0; n < numbers->count << wide; n++)
        scalars[n] = wide && n % 2 ? numbers->at[n / 2].high : numbers->at[n >> wide].low;
    return numbers->count << wide;
}

static void define_numbers(Translator *t, const Numbers *numbers) {
    Node *scalars[2 * MAX_COMPONENTS];
    vrs_define_from(t, scalars, list_scalars(numbers, result_type(t)->wide, scalars));
}

static void map(Translator *t, uint32_t first_word, bool is_signed, Wide (*rule)(Translator *, Wide, Wide, Wide)) {
    Numbers x[3];
    for (uint32_t k = 0; k < 3; k++)
        x[k] = !k || first_word + k < length_of(t->at) ? numbers_of(t, first_word + k, is_signed) : x[0];
    for (uint32_t n = 0; n < x[0].count; n++)
        if (!(x[0].at[n] = rule(t, x[0].at[n], x[1].at[n], x[2].at[n])).low)
            INVALID(t, "the instruction is not supported on doubles");
    define_numbers(t, &x[0]);
}

/* ---- One component at a time ---- */

static Node *compare(Translator *t, SpvOp op, Wide a, Wide b) {
    Ir *ir = t->ir;
    switch (op) {
    case SpvOpIsNan: return OP1(NOT, BINARY(EQUAL, a, a).low);
    case SpvOpIsInf: return BINARY(EQUAL, absolute(t, a), NUMBER(INFINITY)).low;
    case SpvOpFOrdEqual: return BINARY(EQUAL, a, b).low;
    case SpvOpFOrdLessThan: return less(t, a, b);
    case SpvOpFOrdGreaterThan: return less(t, b, a);
    case SpvOpFOrdNotEqual:
    case SpvOpFOrdLessThanEqual:
    case SpvOpFOrdGreaterThanEqual: {
        Node *first = op == SpvOpFOrdGreaterThanEqual ? less(t, b, a) : less(t, a, b);
        return OP2(OR, first, op == SpvOpFOrdNotEqual ? less(t, b, a) : BINARY(EQUAL, a, b).low);
    }
    case SpvOpFUnordEqual: return OP1(NOT, compare(t, SpvOpFOrdNotEqual, a, b));
    case SpvOpFUnordNotEqual: return OP1(NOT, compare(t, SpvOpFOrdEqual, a, b));
    case SpvOpFUnordLessThan: return OP1(NOT, compare(t, SpvOpFOrdGreaterThanEqual, a, b));
    case SpvOpFUnordGreaterThan: return OP1(NOT, compare(t, SpvOpFOrdLessThanEqual, a, b));
    case SpvOpFUnordLessThanEqual: return OP1(NOT, less(t, b, a));
    case SpvOpFUnordGreaterThanEqual: return OP1(NOT, less(t, a, b));
    default: return NULL;
    }
}

static Wide convert_float(Translator *t, Wide a) {
    if (result_type(t)->is_double)
        return UNARY(FROM_FLOAT, a);
    if (result_type(t)->width != WIDTH_HALF)
        return UNARY(TO_FLOAT, a);
    const Decorations *decorations = vrs_module_id(&t->module, word(t, 2))->decorations;
    return (Wide){
        vrs_round_to_half(t->ir, UNARY(TO_ODD_FLOAT, a).low, decoration_of(decorations, SpvDecorationFPRoundingMode))};
}

/* As from a float: it saturates at 32 bits unless it has 64. */
static Wide to_integer(Translator *t, Wide a, bool is_signed) {
    Ir *ir = t->ir;
    if (is_for_bounds(t) && !result_type(t)->wide)
        return (Wide){
            vrs_ir_op(ir, is_signed ? VRS_OP_TO_INT : VRS_OP_TO_UINT, vrs_float_of_double(ir, a), NULL, NULL)};
    const Wide whole = is_signed ? UNARY(TO_SIGNED, a) : UNARY(TO_UNSIGNED, a);
    if (result_type(t)->wide)
        return whole;
    if (!is_signed)
        return vrs_wide_op(ir, VRS_OP_UMIN, whole, from_bits(ir, UINT32_MAX));
    return vrs_wide_op(ir, VRS_OP_IMIN, vrs_wide_op(ir, VRS_OP_IMAX, whole, from_bits(ir, (uint64_t)INT32_MIN)),
                       from_bits(ir, INT32_MAX));
}

static Wide from_integer(Translator *t, Wide a, bool is_signed) {
    if (is_for_bounds(t) && !operand(t, 3).type->wide)
        return vrs_double_of_float(t->ir,
                                   vrs_ir_op(t->ir, is_signed ? VRS_OP_FROM_INT : VRS_OP_FROM_UINT, a.low, NULL, NULL));
    return is_signed ? UNARY(FROM_SIGNED, a) : UNARY(FROM_UNSIGNED, a);
}

static Wide core_rule(Translator *t, Wide a, Wide b, Wide c) {
    const SpvOp op = opcode_of(t->at);
    switch (op) {
    case SpvOpFNegate: return negate(t, a);
    case SpvOpFAdd: return BINARY(ADD, a, b);
    case SpvOpFSub: return subtract(t, a, b);
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar: return BINARY(MULTIPLY, a, b);
    case SpvOpFDiv: return BINARY(DIVIDE, a, b);
    case SpvOpFRem: return subtract(t, a, BINARY(MULTIPLY, UNARY(TRUNC, BINARY(DIVIDE, a, b)), b));
    case SpvOpFMod: return subtract(t, a, BINARY(MULTIPLY, UNARY(FLOOR, BINARY(DIVIDE, a, b)), b));
    case SpvOpFConvert: return convert_float(t, a);
    case SpvOpConvertSToF:
    case SpvOpConvertUToF: return from_integer(t, a, op == SpvOpConvertSToF);
    case SpvOpConvertFToS:
    case SpvOpConvertFToU: return to_integer(t, a, op == SpvOpConvertFToS);
    default: return (Wide){compare(t, op, a, b)};
    }
}

static Wide smooth_step(Translator *t, Wide low, Wide high, Wide x) {
    const Wide distance = subtract(t, x, low), length = subtract(t, high, low);
    const Wide share = clamp(t, BINARY(DIVIDE, distance, length), NUMBER(0), NUMBER(1));
    const Wide square = BINARY(MULTIPLY, share, share);
    return BINARY(MULTIPLY, square, call(t, DOUBLE_FMA, share, NUMBER(-2), NUMBER(3)));
}

static Wide glsl_rule(Translator *t, Wide a, Wide b, Wide c) {
    switch ((enum GLSLstd450)word(t, 4)) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return UNARY(ROUND, a);
    case GLSLstd450Trunc: return UNARY(TRUNC, a);
    case GLSLstd450FAbs: return absolute(t, a);
    case GLSLstd450FSign: {
        const Wide unless_negative = choose(t, less(t, NUMBER(0), a), NUMBER(1), NUMBER(0));
        return choose(t, less(t, a, NUMBER(0)), NUMBER(-1), unless_negative);
    }
    case GLSLstd450Floor: return UNARY(FLOOR, a);
    case GLSLstd450Ceil: return negate(t, UNARY(FLOOR, negate(t, a)));
    case GLSLstd450Fract: return subtract(t, a, UNARY(FLOOR, a));
    case GLSLstd450Sqrt: return UNARY(SQRT, a);
    case GLSLstd450InverseSqrt: return BINARY(DIVIDE, NUMBER(1), UNARY(SQRT, a));
    case GLSLstd450FMin:
    case GLSLstd450NMin: return BINARY(MIN, a, b);
    case GLSLstd450FMax:
    case GLSLstd450NMax: return BINARY(MAX, a, b);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return clamp(t, a, b, c);
    case GLSLstd450FMix: return call(t, DOUBLE_FMA, b, c, BINARY(MULTIPLY, a, subtract(t, NUMBER(1), c)));
    case GLSLstd450Step: return choose(t, less(t, b, a), NUMBER(0), NUMBER(1));
    case GLSLstd450SmoothStep: return smooth_step(t, a, b, c);
    case GLSLstd450Fma: return call(t, DOUBLE_FMA, a, b, c);
    case GLSLstd450Ldexp: return BINARY(LDEXP, a, b);
    default: return ABSENT;
    }
}

/* The second result is the struct's second member, or goes through the pointer. */
static void split(Translator *t, bool takes_exponent, bool through_pointer) {
    Numbers first = numbers_of(t, FIRST_GLSL_OPERAND, false), second = first;
    for (uint32_t n = 0; n < first.count; n++) {
        const Wide x = first.at[n];
        second.at[n] = takes_exponent ? UNARY(EXPONENT, x) : UNARY(TRUNC, x);
        first.at[n] = takes_exponent ? UNARY(SIGNIFICAND, x) : subtract(t, x, second.at[n]);
    }
    Node *scalars[4 * MAX_COMPONENTS];
    const uint32_t count = list_scalars(&first, true, scalars);
    if (!through_pointer) {
        const bool is_wide = result_type(t)->scalars == 2 * count;
        vrs_define_from(t, scalars, count + list_scalars(&second, is_wide, scalars + count));
        return;
    }
    vrs_define_from(t, scalars, count);
    const Value pointer = operand(t, FIRST_GLSL_OPERAND + 1);
    vrs_place(t, pointer);
    const Type *type = pointer.type->element;
    if (list_scalars(&second, type->wide, scalars) != type->scalars)
        INVALID(t, "the pointer is to another number of components");
    vrs_store(t, pointer, vrs_narrow(t, (Value){type, scalars}));
}

/* ---- Vectors and matrices ---- */

static Wide dot(Translator *t, const Wide *a, uint32_t a_stride, const Wide *b, uint32_t count) {
    Wide sum = BINARY(MULTIPLY, a[0], b[0]);
    for (uint32_t n = 1; n < count; n++)
        sum = BINARY(ADD, sum, BINARY(MULTIPLY, a[n * a_stride], b[n]));
    return sum;
}

static Numbers scaled(Translator *t, Numbers v, Wide factor) {
    for (uint32_t n = 0; n < v.count; n++)
        v.at[n] = BINARY(MULTIPLY, v.at[n], factor);
    return v;
}

static Numbers difference(Translator *t, Numbers a, Numbers b) {
    for (uint32_t n = 0; n < a.count; n++)
        a.at[n] = subtract(t, a.at[n], b.at[n]);
    return a;
}

static Numbers length(Translator *t, Numbers v) {
    return (Numbers){{v.count == 1 ? absolute(t, v.at[0]) : UNARY(SQRT, dot(t, v.at, 1, v.at, v.count))}, 1};
}

static Numbers cross(Translator *t, Numbers a, Numbers b) {
    Numbers product = {.count = 3};
    for (uint32_t n = 0; n < 3; n++) {
        const Wide first = BINARY(MULTIPLY, a.at[(n + 1) % 3], b.at[(n + 2) % 3]);
        product.at[n] = subtract(t, first, BINARY(MULTIPLY, a.at[(n + 2) % 3], b.at[(n + 1) % 3]));
    }
    return product;
}

static Numbers refract(Translator *t, Numbers incident, Numbers normal) {
    Wide eta = numbers_of(t, FIRST_GLSL_OPERAND + 2, false).at[0];
    if (!operand(t, FIRST_GLSL_OPERAND + 2).type->is_double)
        eta = UNARY(FROM_FLOAT, eta);
    const Wide cosine = dot(t, normal.at, 1, incident.at, normal.count);
    const Wide sine_squared = subtract(t, NUMBER(1), BINARY(MULTIPLY, cosine, cosine));
    const Wide k = subtract(t, NUMBER(1), BINARY(MULTIPLY, BINARY(MULTIPLY, eta, eta), sine_squared));
    normal = scaled(t, normal, call(t, DOUBLE_FMA, eta, cosine, UNARY(SQRT, k)));
    Numbers result = difference(t, scaled(t, incident, eta), normal);
    Node *is_reflected = less(t, k, NUMBER(0));
    for (uint32_t n = 0; n < result.count; n++)
        result.at[n] = choose(t, is_reflected, NUMBER(0), result.at[n]);
    return result;
}

static Numbers geometric(Translator *t, enum GLSLstd450 op) {
    const Numbers a = numbers_of(t, FIRST_GLSL_OPERAND, false);
    if (op == GLSLstd450Length)
        return length(t, a);
    if (op == GLSLstd450Normalize)
        return scaled(t, a, BINARY(DIVIDE, NUMBER(1), length(t, a).at[0]));
    const Numbers b = numbers_of(t, FIRST_GLSL_OPERAND + 1, false);
    switch (op) {
    case GLSLstd450Distance: return length(t, difference(t, a, b));
    case GLSLstd450Cross: return cross(t, a, b);
    case GLSLstd450Reflect:
        return difference(t, a, scaled(t, b, BINARY(MULTIPLY, dot(t, b.at, 1, a.at, a.count), NUMBER(2))));
    case GLSLstd450Refract: return refract(t, a, b);
    default: {
        const Numbers reference = numbers_of(t, FIRST_GLSL_OPERAND + 2, false);
        return scaled(t, a,
                      choose(t, less(t, dot(t, reference.at, 1, b.at, a.count), NUMBER(0)), NUMBER(1), NUMBER(-1)));
    }
    }
}

static uint32_t rows_of(Translator *t, uint32_t index) {
    const Type *type = operand(t, index).type;
    if (type->kind != SpvOpTypeMatrix)
        INVALID(t, "an operand is not a matrix");
    return type->element->length;
}

/* A vector on the left is one row, unless the product is an outer one. */
static Numbers multiply(Translator *t, SpvOp op) {
    const Numbers left = numbers_of(t, 3, false), right = numbers_of(t, 4, false);
    const uint32_t rows = op == SpvOpOuterProduct                          ? left.count
                          : op == SpvOpDot || op == SpvOpVectorTimesMatrix ? 1
                                                                           : rows_of(t, 3);
    const uint32_t inner = left.count / rows;
    Numbers product = {.count = inner ? right.count / inner * rows : 0};
    if (product.count > MAX_COMPONENTS)
        INVALID(t, "an operand is not a vector or a matrix");
    for (uint32_t n = 0; n < product.count; n++)
        product.at[n] = dot(t, left.at + n % rows, rows, right.at + n / rows * inner, inner);
    return product;
}

static Numbers transpose(Translator *t) {
    const Numbers matrix = numbers_of(t, 3, false);
    const uint32_t rows = rows_of(t, 3), columns = matrix.count / rows;
    Numbers result = matrix;
    for (uint32_t n = 0; n < matrix.count; n++)
        result.at[n] = matrix.at[n % columns * rows + n / columns];
    return result;
}

/* The determinant of the columns and rows in two sets of equal size, expanded along the first column. */
static Wide minor_of(Translator *t, const Numbers *matrix, uint32_t size, uint32_t columns, uint32_t rows) {
    const uint32_t other_columns = columns & (columns - 1);
    Wide sum = ABSENT;
    bool negative = false;
    for (uint32_t rest = rows; rest; rest &= rest - 1, negative = !negative) {
        const uint32_t row = __builtin_ctz(rest);
        Wide term = matrix->at[__builtin_ctz(columns) * size + row];
        if (other_columns)
            term = BINARY(MULTIPLY, term, minor_of(t, matrix, size, other_columns, rows & ~(1u << row)));
        sum = sum.low ? BINARY(ADD, sum, negative ? negate(t, term) : term) : term;
    }
    return sum;
}

static Numbers determinant_or_inverse(Translator *t, bool inverts) {
    const Numbers matrix = numbers_of(t, FIRST_GLSL_OPERAND, false);
    const uint32_t size = rows_of(t, FIRST_GLSL_OPERAND), all = (1u << size) - 1;
    if (matrix.count != size * size)
        INVALID(t, "the matrix is not square");
    const Wide determinant = minor_of(t, &matrix, size, all, all);
    Numbers result = {{determinant}, inverts ? matrix.count : 1};
    for (uint32_t n = 0; inverts && n < matrix.count; n++) {
        const Wide minor = minor_of(t, &matrix, size, all & ~(1u << n % size), all & ~(1u << n / size));
        result.at[n] = BINARY(DIVIDE, (n % size + n / size) % 2 ? negate(t, minor) : minor, determinant);
    }
    return result;
}

static void translate_glsl(Translator *t) {
    const enum GLSLstd450 op = word(t, 4);
    if (op >= GLSLstd450Length && op <= GLSLstd450Refract) {
        const Numbers result = geometric(t, op);
        define_numbers(t, &result);
    } else if (op == GLSLstd450Determinant || op == GLSLstd450MatrixInverse) {
        const Numbers result = determinant_or_inverse(t, op == GLSLstd450MatrixInverse);
        define_numbers(t, &result);
    } else if (op == GLSLstd450PackDouble2x32 || op == GLSLstd450UnpackDouble2x32) {
        vrs_define_from(t, scalars_of(t, operand(t, FIRST_GLSL_OPERAND), 0, 2), 2);
    } else if (op == GLSLstd450Modf || op == GLSLstd450ModfStruct) {
        split(t, false, op == GLSLstd450Modf);
    } else if (op == GLSLstd450Frexp || op == GLSLstd450FrexpStruct) {
        split(t, true, op == GLSLstd450Frexp);
    } else {
        map(t, FIRST_GLSL_OPERAND, true, glsl_rule);
    }
}

bool vrs_translate_double(Translator *t) {
    const SpvOp op = opcode_of(t->at);
    const bool is_product = op >= SpvOpVectorTimesMatrix && op <= SpvOpDot;
    if (!(op == SpvOpExtInst || is_product || op == SpvOpTranspose || vrs_is_componentwise(op)) ||
        !(result_type(t)->is_double || operand(t, op == SpvOpExtInst ? FIRST_GLSL_OPERAND : 3).type->is_double))
        return false;
    t->ir->float_width = WIDTH_WORD;
    if (op == SpvOpExtInst) {
        translate_glsl(t);
    } else if (is_product || op == SpvOpTranspose) {
        const Numbers result = is_product ? multiply(t, op) : transpose(t);
        define_numbers(t, &result);
    } else {
        map(t, 3, op == SpvOpConvertSToF, core_rule);
    }
    return true;
}
