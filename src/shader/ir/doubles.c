#include "shader/ir/doubles.h"

#include "base/util.h"

#include <math.h>
#include <string.h>

static const uint64_t CANONICAL_NAN = 0x7ff8000000000000;
enum { CANONICAL_FLOAT_NAN = 0x7fc00000, WIDEST_SCALING = 4096 };

typedef union Single {
    uint32_t bits;
    float value;
} Single;

static double arithmetic(DoubleOp op, const uint64_t bits[DOUBLE_OPERANDS], const double x[DOUBLE_OPERANDS]) {
    switch (op) {
    case DOUBLE_ADD: return x[0] + x[1];
    case DOUBLE_MULTIPLY: return x[0] * x[1];
    case DOUBLE_DIVIDE: return x[0] / x[1];
    case DOUBLE_FMA: return fma(x[0], x[1], x[2]);
    case DOUBLE_SQRT: return sqrt(x[0]);
    case DOUBLE_FLOOR: return floor(x[0]);
    case DOUBLE_TRUNC: return trunc(x[0]);
    case DOUBLE_ROUND: return rint(x[0]);
    case DOUBLE_MIN: return isnan(x[0]) || x[1] < x[0] ? x[1] : x[0];
    case DOUBLE_MAX: return isnan(x[0]) || x[1] > x[0] ? x[1] : x[0];
    case DOUBLE_LDEXP: return ldexp(x[0], (int)VRS_CLAMP((int64_t)bits[1], -WIDEST_SCALING, WIDEST_SCALING));
    case DOUBLE_SIGNIFICAND: return frexp(x[0], &(int){0});
    case DOUBLE_FROM_FLOAT: return (Single){(uint32_t)bits[0]}.value;
    case DOUBLE_FROM_SIGNED: return (double)(int64_t)bits[0];
    default: return (double)bits[0];
    }
}

static uint32_t to_float(double x, bool to_odd) {
    if (isnan(x))
        return CANONICAL_FLOAT_NAN;
    const Single nearest = {.value = (float)x};
    if (!to_odd || nearest.value == x)
        return nearest.bits;
    return (nearest.bits - (fabsf(nearest.value) > fabs(x))) | 1;
}

static int exponent_of(double x) {
    int exponent = 0;
    if (isfinite(x))
        frexp(x, &exponent);
    return exponent;
}

static int64_t to_signed(double x) {
    return isnan(x) ? 0 : x >= 0x1p63 ? INT64_MAX : x <= -0x1p63 ? INT64_MIN : (int64_t)x;
}

uint64_t vrs_double_op(DoubleOp op, const uint64_t operands[DOUBLE_OPERANDS]) {
    double x[DOUBLE_OPERANDS];
    memcpy(x, operands, sizeof x);
    switch (op) {
    case DOUBLE_EXPONENT: return (uint64_t)(int64_t)exponent_of(x[0]);
    case DOUBLE_EQUAL: return x[0] == x[1] ? UINT64_MAX : 0;
    case DOUBLE_LESS: return x[0] < x[1] ? UINT64_MAX : 0;
    case DOUBLE_TO_FLOAT:
    case DOUBLE_TO_ODD_FLOAT: return to_float(x[0], op == DOUBLE_TO_ODD_FLOAT);
    case DOUBLE_TO_SIGNED: return (uint64_t)to_signed(x[0]);
    case DOUBLE_TO_UNSIGNED: return x[0] >= 0x1p64 ? UINT64_MAX : x[0] > 0 ? (uint64_t)x[0] : 0;
    default: break;
    }
    const double result = arithmetic(op, operands, x);
    uint64_t bits;
    memcpy(&bits, &result, sizeof bits);
    return isnan(result) ? CANONICAL_NAN : bits;
}
