/* The operations of CALL_DOUBLE, on the bits of their operands. Each rounds correctly, and gives NaN one pattern. */
#pragma once
#include <stdint.h>

typedef enum DoubleOp {
    DOUBLE_ADD,
    DOUBLE_MULTIPLY,
    DOUBLE_DIVIDE,
    DOUBLE_FMA,
    DOUBLE_SQRT,
    DOUBLE_FLOOR,
    DOUBLE_TRUNC,
    DOUBLE_ROUND, /* to even */
    DOUBLE_MIN,   /* these two prefer a number to a NaN */
    DOUBLE_MAX,
    DOUBLE_LDEXP,       /* by a signed 64-bit integer */
    DOUBLE_SIGNIFICAND, /* of frexp() */
    DOUBLE_FROM_FLOAT,
    DOUBLE_FROM_SIGNED,
    DOUBLE_FROM_UNSIGNED,
    /* The rest give no double. */
    DOUBLE_EXPONENT, /* of frexp() */
    DOUBLE_EQUAL,    /* all ones or zero */
    DOUBLE_LESS,
    DOUBLE_TO_FLOAT,
    DOUBLE_TO_ODD_FLOAT, /* which can be rounded again, to a half, as if that were the only rounding */
    DOUBLE_TO_SIGNED,    /* these two saturate at 64 bits, and NaN gives 0 */
    DOUBLE_TO_UNSIGNED,
} DoubleOp;

enum { DOUBLE_OPERANDS = 3 };

/* As the `immediate` of a call: it is a step towards bounds, and not the shader's, so it has no error. */
enum { DOUBLE_IS_EXACT = 1 };

uint64_t vrs_double_op(DoubleOp op, const uint64_t operands[DOUBLE_OPERANDS]);
