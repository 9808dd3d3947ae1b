/* The arithmetic of the shader machine: one line for each operation, from which its enum, its handlers and its scalar
 * evaluator are all made.
 *
 * X(name, shape, cost, expression). The shape gives the number of operands and says which forms get a handler. The
 * cost is the time taken, roughly, in additions. The expression has the operands as a, b and c; as fa, fb and fc for
 * floats; and as ua, ub and uc for unsigned integers. A boolean is 0 or all ones. */
#pragma once

// clang-format off

/* Where one of these gives NaN, its bits depend on the instruction set. Those from HALF_DIV on give a float that a
 * half can hold. */
#define VRS_FLOAT_OPS(X)                                                                                               \
    X(FADD,       COMMUTING,   1, fa + fb)                                                                             \
    X(FSUB,       BINARY,      1, fa - fb)                                                                             \
    X(FMUL,       COMMUTING,   1, fa * fb)                                                                             \
    X(FDIV,       BINARY,      5, fa / fb)                                                                             \
    X(FMA,        FUSED,       1, vf_fma(fa, fb, fc))                                                                  \
    X(FMS,        FUSED,       1, vf_fma(fa, fb, -fc))                                                                 \
    X(FNMA,       FUSED,       1, vf_fma(-fa, fb, fc))                                                                 \
    X(SQUARE,     UNARY,       1, fa * fa)                                                                             \
    X(SQUARE_ADD, BINARY,      1, vf_fma(fa, fa, fb))                                                                  \
    X(FNEG,       UNARY,       1, -fa)                                                                                 \
    X(FABS,       UNARY,       1, vf_abs(fa))                                                                          \
    X(FMIN,       BOUND,       1, vf_min(fa, fb))                                                                      \
    X(FMAX,       BOUND,       1, vf_max(fa, fb))                                                                      \
    X(CLAMP,      BOUNDS,      1, vf_clamp(fa, fb, fc))                                                                \
    X(NMIN,       BINARY,      2, vf_select(vf_eq(fb, fb), vf_min(fa, fb), fa))                                        \
    X(NMAX,       BINARY,      2, vf_select(vf_eq(fb, fb), vf_max(fa, fb), fa))                                        \
    X(SQRT,       UNARY,       7, vf_sqrt(fa))                                                                         \
    X(FLOOR,      UNARY,       1, vf_floor(fa))                                                                        \
    X(FRACT,      UNARY,       1, fa - vf_floor(fa))                                                                   \
    X(ROUND,      UNARY,       2, vf_round(fa))                                                                        \
    X(TRUNC,      UNARY,       2, vf_copy_sign(vf_floor(vf_abs(fa)), fa))                                              \
    X(EXP2,       UNARY,       6, vf_exp2(fa))                                                                         \
    X(LOG2,       UNARY,       8, vf_log2(fa))                                                                         \
    X(SIN,        UNARY,       8, vf_sin(fa))                                                                          \
    X(COS,        UNARY,       8, vf_cos(fa))                                                                          \
    X(ATAN2,      BINARY,      14, vf_atan2(fa, fb))                                                                   \
    X(HALF_DIV,   BINARY,      7, vf_round_half(fa / fb))                                                              \
    X(HALF_SQRT,  UNARY,       9, vf_round_half(vf_sqrt(fa)))                                                          \
    X(HALF_EXP2,  UNARY,       8, vf_round_half(vf_exp2(fa)))                                                          \
    X(HALF_LOG2,  UNARY,       10, vf_round_half(vf_log2(fa)))                                                         \
    X(HALF_SIN,   UNARY,       10, vf_round_half(vf_sin(fa)))                                                          \
    X(HALF_COS,   UNARY,       10, vf_round_half(vf_cos(fa)))                                                          \
    X(HALF_ATAN2, BINARY,      16, vf_round_half(vf_atan2(fa, fb)))                                                    \
    X(ROUND_HALF, UNARY,       2, vf_round_half(fa))

#define VRS_EXACT_OPS(X)                                                                                               \
    X(COPY,       MOVING,      1, a)                                                                                   \
    X(SELECT,     TERNARY,     1, vi_select(vm_from_boolean(a), b, c))                                                 \
    X(CANONICAL,  UNARY,       1, vf_canonical(fa))                                                                    \
    X(FEQ,        COMMUTING,   1, vi_boolean(vf_eq(fa, fb)))                                                           \
    X(FLT,        BINARY,      1, vi_boolean(vf_lt(fa, fb)))                                                           \
    X(FLE,        BINARY,      1, vi_boolean(vf_le(fa, fb)))                                                           \
    X(IEQ,        COMMUTING,   1, vi_boolean(vi_eq(a, b)))                                                             \
    X(ILT,        BINARY,      1, vi_boolean(vi_lt(a, b)))                                                             \
    X(ULT,        BINARY,      2, ua < ub)                                                                             \
    X(IADD,       COMMUTING,   1, ua + ub)                                                                             \
    X(ISUB,       BINARY,      1, ua - ub)                                                                             \
    X(IMUL,       COMMUTING,   1, ua * ub)                                                                             \
    X(UMUL_HIGH,  BINARY,      4, vu_multiply_high(ua, ub))                                                            \
    X(UDIV,       BINARY,      16, vu_divide(ua, ub))                                                                  \
    X(IMIN,       BINARY,      2, vi_min(a, b))                                                                        \
    X(IMAX,       BINARY,      2, vi_max(a, b))                                                                        \
    X(UMIN,       BINARY,      2, vi_min(a ^ INT32_MIN, b ^ INT32_MIN) ^ INT32_MIN)                                    \
    X(UMAX,       BINARY,      2, vi_max(a ^ INT32_MIN, b ^ INT32_MIN) ^ INT32_MIN)                                    \
    X(AND,        COMMUTING,   1, a & b)                                                                               \
    X(OR,         COMMUTING,   1, a | b)                                                                               \
    X(XOR,        COMMUTING,   1, a ^ b)                                                                               \
    X(NOT,        UNARY,       1, ~a)                                                                                  \
    X(SHL,        BINARY,      1, ua << (ub & 31))                                                                     \
    X(SHR,        BINARY,      1, ua >> (ub & 31))                                                                     \
    X(SAR,        BINARY,      1, a >> (b & 31))                                                                       \
    X(BIT_COUNT,  UNARY,       6, vu_count_bits(ua))                                                                   \
    X(TOP_BIT,    UNARY,       4, vu_top_bit(ua))                                                                      \
    X(REVERSE,    UNARY,       10, vu_reverse_bits(ua))                                                                \
    X(TO_INT,     UNARY,       2, vi_from_float(fa))                                                                   \
    X(TO_UINT,    UNARY,       4, vu_from_float(fa))                                                                   \
    X(FROM_INT,   UNARY,       1, vf_from_int(a))                                                                      \
    X(FROM_UINT,  UNARY,       2, vf_from_unsigned(ua))                                                                \
    X(TO_HALF,    UNARY,       8, vi_to_half(vf_canonical(fa)))                                                        \
    X(FROM_HALF,  UNARY,       6, vf_canonical(vf_from_half(a & 0xffff)))

// clang-format on

#define VRS_OPS(X) VRS_FLOAT_OPS(X) VRS_EXACT_OPS(X)

#define VRS_OP_ENUMERATOR(name, ...) VRS_OP_##name,
typedef enum VrsOpcode { VRS_OPS(VRS_OP_ENUMERATOR) VRS_OP_COUNT, VRS_OP_FIRST_EXACT = VRS_OP_COPY } VrsOpcode;

typedef enum VrsOpShape {
    VRS_SHAPE_UNARY,
    VRS_SHAPE_MOVING, /* unary, of a scalar too */
    VRS_SHAPE_BINARY,
    VRS_SHAPE_COMMUTING,
    VRS_SHAPE_BOUND, /* the second operand is a constant */
    VRS_SHAPE_TERNARY,
    VRS_SHAPE_FUSED,  /* the first two operands commute */
    VRS_SHAPE_BOUNDS, /* the second and third operands are constants */
} VrsOpShape;
