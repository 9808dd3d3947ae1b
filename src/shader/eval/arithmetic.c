/* The operations on one value, in plain C. What SPIR-V leaves undefined is as docs/shaders.md has it. */
#include "base/util.h"
#include "shader/eval/calls.h"
#include "shader/eval/elementary.h"

#include <math.h>

enum { CANONICAL_NAN = 0x7fc00000, HALF_NAN = 0x7e00, HALF_INFINITY = 0x7c00, HALF_SIGN = 0x8000 };
enum { HALF_FRACTION_BITS = 10, HALF_MIN_EXPONENT = -14 };

static float as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* ---- IEEE 754's binary16 ---- */

static float from_half(uint32_t bits) {
    int biased = (bits & HALF_INFINITY) >> HALF_FRACTION_BITS, fraction = bits % (1 << HALF_FRACTION_BITS);
    int significand = biased ? (1 << HALF_FRACTION_BITS) + fraction : fraction;
    float size = ldexpf(significand, VRS_MAX(biased, 1) - 1 + HALF_MIN_EXPONENT - HALF_FRACTION_BITS);
    if ((bits & HALF_INFINITY) == HALF_INFINITY)
        size = fraction ? NAN : INFINITY;
    return bits & HALF_SIGN ? -size : size;
}

/* To the nearest, and on a tie to the even one. A significand that rounds up carries into the exponent. */
static uint32_t to_half(float value) {
    if (isnan(value))
        return HALF_NAN;
    float size = fminf(fabsf(value), 0x1p16f);
    int exponent = size < ldexpf(1, HALF_MIN_EXPONENT) ? HALF_MIN_EXPONENT : ilogbf(size);
    uint32_t significand = (uint32_t)rintf(ldexpf(size, HALF_FRACTION_BITS - exponent));
    return (signbit(value) ? HALF_SIGN : 0) | (((exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + significand);
}

/* ---- Floats ---- */

/* Where either is NaN, or they are equal, both give the second. */
static float lesser(float a, float b) {
    return a < b ? a : b;
}

static float greater(float a, float b) {
    return a > b ? a : b;
}

static float float_result(VrsOpcode op, float a, float b, float c) {
    switch (op) {
    case VRS_OP_FADD: return a + b;
    case VRS_OP_FSUB: return a - b;
    case VRS_OP_FMUL: return a * b;
    case VRS_OP_FDIV:
    case VRS_OP_HALF_DIV: return a / b;
    case VRS_OP_FMA: return fmaf(a, b, c);
    case VRS_OP_FMS: return fmaf(a, b, -c);
    case VRS_OP_FNMA: return fmaf(-a, b, c);
    case VRS_OP_SQUARE: return a * a;
    case VRS_OP_SQUARE_ADD: return fmaf(a, a, b);
    case VRS_OP_FNEG: return -a;
    case VRS_OP_FABS: return fabsf(a);
    case VRS_OP_FMIN: return lesser(a, b);
    case VRS_OP_FMAX: return greater(a, b);
    case VRS_OP_CLAMP: return lesser(greater(a, b), c);
    case VRS_OP_NMIN: return isnan(b) ? a : lesser(a, b);
    case VRS_OP_NMAX: return isnan(b) ? a : greater(a, b);
    case VRS_OP_SQRT:
    case VRS_OP_HALF_SQRT: return sqrtf(a);
    case VRS_OP_FLOOR: return floorf(a);
    case VRS_OP_FRACT: return a - floorf(a);
    case VRS_OP_ROUND: return rintf(a);
    case VRS_OP_TRUNC: return truncf(a);
    case VRS_OP_EXP2:
    case VRS_OP_HALF_EXP2: return vrs_plain_exp2(a);
    case VRS_OP_LOG2:
    case VRS_OP_HALF_LOG2: return vrs_plain_log2(a);
    case VRS_OP_SIN:
    case VRS_OP_HALF_SIN: return vrs_plain_sin(a);
    case VRS_OP_COS:
    case VRS_OP_HALF_COS: return vrs_plain_cos(a);
    case VRS_OP_ATAN2:
    case VRS_OP_HALF_ATAN2: return vrs_plain_atan2(a, b);
    default: VRS_ASSERT(op == VRS_OP_ROUND_HALF); return a;
    }
}

/* ---- Integers, comparisons and conversions ---- */

static uint32_t canonical(float value) {
    return isnan(value) ? CANONICAL_NAN : float_bits(value);
}

static uint32_t to_integer(float value, double lowest, double highest) {
    return isnan(value) ? 0 : (uint32_t)(int64_t)fmin(fmax(value, lowest), highest);
}

static uint32_t reverse_bits(uint32_t value) {
    uint32_t reversed = 0;
    for (uint32_t bit = 0; bit < 32; bit++)
        reversed |= (value >> bit & 1) << (31 - bit);
    return reversed;
}

static uint32_t exact_result(VrsOpcode op, uint32_t a, uint32_t b, uint32_t c) {
    const int32_t i = (int32_t)a, j = (int32_t)b;
    const float x = as_float(a), y = as_float(b);
    switch (op) {
    case VRS_OP_COPY: return a;
    case VRS_OP_SELECT: return is_true(a) ? b : c;
    case VRS_OP_CANONICAL: return canonical(x);
    case VRS_OP_FEQ: return truth(x == y);
    case VRS_OP_FLT: return truth(x < y);
    case VRS_OP_FLE: return truth(x <= y);
    case VRS_OP_IEQ: return truth(a == b);
    case VRS_OP_ILT: return truth(i < j);
    case VRS_OP_ULT: return truth(a < b);
    case VRS_OP_IADD: return a + b;
    case VRS_OP_ISUB: return a - b;
    case VRS_OP_IMUL: return a * b;
    case VRS_OP_UMUL_HIGH: return (uint64_t)a * b >> 32;
    case VRS_OP_UDIV: return b ? a / b : ALL_ONES;
    case VRS_OP_IMIN: return VRS_MIN(i, j);
    case VRS_OP_IMAX: return VRS_MAX(i, j);
    case VRS_OP_UMIN: return VRS_MIN(a, b);
    case VRS_OP_UMAX: return VRS_MAX(a, b);
    case VRS_OP_AND: return a & b;
    case VRS_OP_OR: return a | b;
    case VRS_OP_XOR: return a ^ b;
    case VRS_OP_NOT: return ~a;
    case VRS_OP_SHL: return a << b % 32;
    case VRS_OP_SHR: return a >> b % 32;
    case VRS_OP_SAR: return i >> b % 32;
    case VRS_OP_BIT_COUNT: return __builtin_popcount(a);
    case VRS_OP_TOP_BIT: return a ? vrs_log2(a) : ALL_ONES;
    case VRS_OP_REVERSE: return reverse_bits(a);
    case VRS_OP_TO_INT: return to_integer(x, INT32_MIN, INT32_MAX);
    case VRS_OP_TO_UINT: return to_integer(x, 0, UINT32_MAX);
    case VRS_OP_FROM_INT: return float_bits((float)i);
    case VRS_OP_FROM_UINT: return float_bits((float)a);
    case VRS_OP_TO_HALF: return to_half(x);
    default: VRS_ASSERT(op == VRS_OP_FROM_HALF); return canonical(from_half(a));
    }
}

uint32_t vrs_evaluate_op(VrsOpcode op, Width width, uint32_t a, uint32_t b, uint32_t c) {
    if (op >= VRS_OP_FIRST_EXACT)
        return exact_result(op, a, b, c);
    float result = float_result(op, as_float(a), as_float(b), as_float(c));
    if (width == WIDTH_HALF || op >= VRS_OP_HALF_DIV)
        result = from_half(to_half(result));
    return isnan(result) ? EVALUATED_NAN : float_bits(result);
}
