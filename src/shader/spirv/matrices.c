/* Dot products and matrices. */
#include "shader/spirv/translator.h"

Node *vrs_dot(Translator *t, Node *const *a, uint32_t a_stride, Node *const *b, uint32_t count) {
    if (!count)
        INVALID(t, "an operand has no components");
    if (t->ir->as_written && count > 1) {
        Node *factors[2 * MAX_VECTOR];
        for (uint32_t n = 0; n < 2 * count; n++)
            factors[n] = n % 2 ? b[n / 2] : a[n / 2 * a_stride];
        return formula(t->ir, FORMULA_DOT, 2 * count, factors);
    }
    Node *sum = vrs_float_op(t, VRS_OP_FMUL, a[0], b[0]);
    for (uint32_t n = 1; n < count; n++)
        sum = vrs_float_op(t, VRS_OP_FADD, sum, vrs_float_op(t, VRS_OP_FMUL, a[n * a_stride], b[n]));
    return sum;
}

static Value check_matrix(Translator *t, Value matrix) {
    if (matrix.type->kind != SpvOpTypeMatrix)
        INVALID(t, "an operand is not a matrix");
    return matrix;
}

static uint32_t rows_of(Translator *t, Value matrix) {
    return check_matrix(t, matrix).type->element->length;
}

/* The left operand has `rows` rows and the right one `inner`. A vector is one row or one column. */
static void multiply(Translator *t, uint32_t rows, uint32_t inner) {
    Value result = new_result(t), right = operand(t, 4);
    if (!rows || rows > MAX_VECTOR || inner > MAX_VECTOR)
        INVALID(t, "an operand is not a vector or a matrix");
    Node **left = scalars_of(t, operand(t, 3), 0, rows * inner);
    for (uint32_t n = 0; n < result.type->scalars; n++)
        result.scalars[n] = vrs_dot(t, left + n % rows, rows, scalars_of(t, right, n / rows * inner, inner), inner);
    define_result(t, result);
}

static void transpose(Translator *t) {
    Value result = new_result(t), matrix = operand(t, 3);
    uint32_t rows = rows_of(t, matrix), columns = matrix.type->length;
    for (uint32_t n = 0; n < result.type->scalars; n++)
        result.scalars[n] = scalar_of(t, matrix, n % columns * rows + n / columns);
    define_result(t, result);
}

/* The determinant of the columns and rows in two sets of equal size, expanded along the first column. */
static Node *minor_of(Ir *ir, Value matrix, uint32_t columns, uint32_t rows) {
    Node **column = matrix.scalars + __builtin_ctz(columns) * matrix.type->length, *sum = NULL;
    uint32_t other_columns = columns & (columns - 1);
    bool negative = false;
    for (uint32_t rest = rows; rest; rest &= rest - 1, negative = !negative) {
        uint32_t row = __builtin_ctz(rest);
        Node *term = column[row];
        if (other_columns)
            term = OP2(FMUL, term, minor_of(ir, matrix, other_columns, rows & ~(1u << row)));
        sum = !sum ? term : negative ? OP2(FSUB, sum, term) : OP2(FADD, sum, term);
    }
    return sum;
}

static uint32_t all_of_square(Translator *t, Value matrix) {
    if (rows_of(t, matrix) != matrix.type->length)
        INVALID(t, "the matrix is not square");
    return (1u << matrix.type->length) - 1;
}

void vrs_translate_determinant(Translator *t, Value matrix) {
    uint32_t all = all_of_square(t, matrix);
    vrs_define_from(t, (Node *[]){minor_of(t->ir, matrix, all, all)}, 1);
}

void vrs_translate_inverse(Translator *t, Value matrix) {
    Ir *ir = t->ir;
    uint32_t all = all_of_square(t, matrix), size = matrix.type->length;
    Node *scale = OP2(FDIV, REAL(1), minor_of(ir, matrix, all, all)), *inverse[MAX_VECTOR * MAX_VECTOR];
    for (uint32_t column = 0; column < size; column++) {
        for (uint32_t row = 0; row < size; row++) {
            Node *cofactor = minor_of(ir, matrix, all & ~(1u << row), all & ~(1u << column));
            inverse[column * size + row] = OP2(FMUL, cofactor, (row + column) % 2 ? OP1(FNEG, scale) : scale);
        }
    }
    vrs_define_from(t, inverse, size * size);
}

bool vrs_translate_matrix(Translator *t) {
    switch (opcode_of(t->at)) {
    case SpvOpDot:
    case SpvOpVectorTimesMatrix: multiply(t, 1, operand(t, 3).type->scalars); break;
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix: multiply(t, rows_of(t, operand(t, 3)), operand(t, 3).type->length); break;
    case SpvOpOuterProduct: multiply(t, operand(t, 3).type->scalars, 1); break;
    case SpvOpTranspose: transpose(t); break;
    default: return false;
    }
    return true;
}
