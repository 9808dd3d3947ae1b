/* The handlers of the shader machine. */
#include "simd/shader.h"
#include "simd/shader_arithmetic.h"

enum { VECTORS = VRS_LANES / VEC_WIDTH };

/* The accumulator and the spare travel from handler to handler as arguments, of which the calling convention keeps
 * eight in registers. That needs tail calls, so builds that may not make them do without. */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && VEC_WIDTH >= 8
#define HAS_ACCUMULATOR 1
#define EACH_VECTOR(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#else
#define HAS_ACCUMULATOR 0
#define EACH_VECTOR(X)
#endif
#define HAS_SPARE (HAS_ACCUMULATOR && VEC_WIDTH == 16)

#define AS_PARAMETER(n) , vi held##n
#define AS_ARGUMENT(n) , held[n]
#define AS_ELEMENT(n) held##n,
#define AS_ZERO(n) , vi_splat(0)
#define PARAMETERS                                                                                                     \
    const VrsInstruction *at, VrsRow *rows, const uint32_t *scalars, VrsMachine *machine EACH_VECTOR (AS_PARAMETER)

/* Returns the instruction for run() to go on with, or NULL. */
typedef const VrsInstruction *Handler(PARAMETERS);

#define CALL_HANDLER(next, EACH) ((Handler *)(next)->handler)(next, rows, scalars, machine EACH_VECTOR (EACH))

#if HAS_ACCUMULATOR
#define TAKE_ACCUMULATOR vi held[] = {EACH_VECTOR (AS_ELEMENT)}
#define CONTINUE(next) return CALL_HANDLER(next, AS_ARGUMENT)
#define CONTINUE_CLEARED(next) return CALL_HANDLER(next, AS_ZERO)
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define TAKE_ACCUMULATOR vi *held = NULL
#define CONTINUE(next) return next
#define CONTINUE_CLEARED(next) return next
#define UNROLLED
#endif

/* ---- Operands ---- */

#define SOURCE_R VRS_FROM_ROW
#define SOURCE_S VRS_FROM_SCALAR
#define SOURCE_A VRS_FROM_ACCUMULATOR
#define SOURCE_B VRS_FROM_SPARE

typedef struct Operand {
    const vi *vectors;
    vi scalar;
} Operand;

/* The empty statement keeps the compiler from splitting the load into one for each field. */
VEC_INLINE uint64_t load_fields(const VrsInstruction *instruction) {
    uint64_t fields = instruction->packed;
    __asm__("" : "+r"(fields));
    return fields;
}

VEC_INLINE Operand find_operand(VrsSource source, uint16_t number, const VrsRow *rows, const uint32_t *scalars,
                                const vi *held) {
    if (source == VRS_FROM_SCALAR)
        return (Operand){.scalar = vi_splat((int32_t)scalars[number])};
    if (source == VRS_FROM_ROW)
        return (Operand){.vectors = (const vi *)&rows[number]};
    return (Operand){.vectors = source == VRS_FROM_SPARE ? held + VECTORS : held};
}

#define OPERAND(source, n) find_operand(SOURCE_##source, load_fields(at) >> 16 * (n), rows, scalars, held)
#define RESULT ((vi *)&rows[load_fields(at) >> 48])
#define VECTOR(source, operand, n) (SOURCE_##source == VRS_FROM_SCALAR ? (operand).scalar : (operand).vectors[n])

/* ---- Arithmetic ---- */

#define HANDLER_NAME(name, A, B, C, to) name##_##A##B##C##_##to

/* NOLINTBEGIN(bugprone-macro-parentheses): LOOP_HINT is a pragma. */
#define DEFINE_HANDLER(name, A, B, C, to, LOOP_HINT, GO_ON)                                                            \
    static const VrsInstruction *HANDLER_NAME(name, A, B, C, to)(PARAMETERS) {                                         \
        TAKE_ACCUMULATOR;                                                                                              \
        Operand a = OPERAND(A, 0), b = OPERAND(B, 1), c = OPERAND(C, 2);                                               \
        vi *row = RESULT;                                                                                              \
        LOOP_HINT for (int n = 0; n < VECTORS; n++) {                                                                  \
            vi result = vrs_op_##name(VECTOR(A, a, n), VECTOR(B, b, n), VECTOR(C, c, n));                              \
            if (VRS_TO_##to == VRS_TO_SPARE)                                                                           \
                held[VECTORS + n] = result;                                                                            \
            else if (VRS_TO_##to != VRS_TO_ACCUMULATOR)                                                                \
                row[n] = result;                                                                                       \
            if (VRS_TO_##to != VRS_TO_ROW)                                                                             \
                held[n] = result;                                                                                      \
        }                                                                                                              \
        GO_ON(at + 1);                                                                                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define HANDLER_KEY(op, form, destination) (((op)*VRS_FORMS + (form)) * VRS_DESTINATIONS + (destination))
#define LIST_HANDLER(name, A, B, C, to, ...)                                                                           \
    case HANDLER_KEY(VRS_OP_##name, VRS_FORM(SOURCE_##A, SOURCE_##B, SOURCE_##C), VRS_TO_##to):                        \
        return (VrsHandler)HANDLER_NAME(name, A, B, C, to);

/* A form is SLOW, or else leaves its result in the accumulator. If an operand is HELD there, it may instead go to a
 * row alone, and the accumulator stays as it was. */
#define SLOW(X, name, A, B, C) X(name, A, B, C, ROW, , CONTINUE_CLEARED)
#define FAST(X, name, A, B, C, to) X(name, A, B, C, to, UNROLLED, CONTINUE)
#if HAS_ACCUMULATOR
#define PLAIN(X, ...) FAST(X, __VA_ARGS__, BOTH) FAST(X, __VA_ARGS__, ACCUMULATOR)
#define HELD(X, ...) PLAIN(X, __VA_ARGS__) FAST(X, __VA_ARGS__, ROW)
#else
#define PLAIN SLOW
#define HELD(...)
#endif

/* Operands are in a row (R), a scalar (S), the accumulator (A) or the spare (B). P makes the plain forms and H the
 * held ones. */
// clang-format off
#define FORMS_SLOW_UNARY(P, H, X, op)  SLOW(X, op, R, R, R)
#define FORMS_SLOW_BINARY(P, H, X, op) SLOW(X, op, R, R, R) SLOW(X, op, R, S, R) SLOW(X, op, S, R, R)
#define FORMS_UNARY(P, H, X, op)       P(X, op, R, R, R) H(X, op, A, R, R)
#define FORMS_MOVING(P, H, X, op)      FORMS_UNARY(P, H, X, op) P(X, op, S, R, R)
#define FORMS_BOUND(P, H, X, op)       P(X, op, R, S, R) H(X, op, A, S, R)
#define FORMS_BOUNDS(P, H, X, op)      P(X, op, R, S, S) H(X, op, A, S, S)
#define FORMS_COMMUTING(P, H, X, op)   FORMS_UNARY(P, H, X, op) FORMS_BOUND(P, H, X, op)
#define FORMS_BINARY(P, H, X, op)      FORMS_COMMUTING(P, H, X, op) P(X, op, S, R, R) H(X, op, R, A, R) H(X, op, S, A, R)
#define FORMS_FUSED(P, H, X, op)       FORMS_COMMUTING(P, H, X, op) FORMS_BOUNDS(P, H, X, op) P(X, op, R, R, S) \
                                       P(X, op, S, S, R) H(X, op, A, R, S) H(X, op, R, R, A) H(X, op, R, S, A)
#define FORMS_TERNARY(P, H, X, op)     FORMS_FUSED(P, H, X, op) P(X, op, S, R, R) P(X, op, S, R, S) \
                                       H(X, op, R, A, R) H(X, op, R, A, S)

#define SPARE_FORMS_SLOW_UNARY(P, H, X, op)
#define SPARE_FORMS_SLOW_BINARY(P, H, X, op)
#define SPARE_FORMS_BOUND(P, H, X, op)
#define SPARE_FORMS_BOUNDS(P, H, X, op)
#define SPARE_FORMS_UNARY(P, H, X, op)     P(X, op, B, R, R)
#define SPARE_FORMS_COMMUTING(P, H, X, op) P(X, op, B, R, R) P(X, op, B, S, R) H(X, op, A, B, R)
#define SPARE_FORMS_BINARY(P, H, X, op)    SPARE_FORMS_COMMUTING(P, H, X, op) P(X, op, R, B, R) P(X, op, S, B, R) \
                                           P(X, op, B, A, R)
#define SPARE_FORMS_FUSED(P, H, X, op)     SPARE_FORMS_COMMUTING(P, H, X, op) P(X, op, B, R, S) P(X, op, B, S, S) \
                                           P(X, op, A, B, S) P(X, op, B, R, A) P(X, op, B, S, A) P(X, op, R, R, B) \
                                           P(X, op, R, S, B) P(X, op, A, R, B) P(X, op, A, S, B)
// clang-format on

/* Only the operations on floats use the spare, which keeps the handlers few enough to compile quickly. */
#define EXACT_FORMS(X, name, shape) FORMS_##shape(PLAIN, HELD, X, name)
#if HAS_SPARE
#define PLAIN_OR_SPARE(X, ...) PLAIN(X, __VA_ARGS__) FAST(X, __VA_ARGS__, SPARE)
#define HELD_OR_SPARE(X, ...) HELD(X, __VA_ARGS__) FAST(X, __VA_ARGS__, SPARE)
#define FLOAT_FORMS(X, name, shape)                                                                                    \
    FORMS_##shape(PLAIN_OR_SPARE, HELD_OR_SPARE, X, name) SPARE_FORMS_##shape(PLAIN_OR_SPARE, HELD_OR_SPARE, X, name)
#else
#define FLOAT_FORMS EXACT_FORMS
#endif

#define DEFINE_FLOAT(name, shape, ...) FLOAT_FORMS(DEFINE_HANDLER, name, shape)
#define DEFINE_EXACT(name, shape, ...) EXACT_FORMS(DEFINE_HANDLER, name, shape)
#define LIST_FLOAT(name, shape, ...) FLOAT_FORMS(LIST_HANDLER, name, shape)
#define LIST_EXACT(name, shape, ...) EXACT_FORMS(LIST_HANDLER, name, shape)

VRS_FLOAT_OPS(DEFINE_FLOAT)
VRS_EXACT_OPS(DEFINE_EXACT)

/* A table would have to be relocated each time that the driver is loaded. */
static VrsHandler find_arithmetic(VrsOpcode op, uint32_t form, VrsDestination destination) {
    switch (HANDLER_KEY(op, form, destination)) {
        VRS_FLOAT_OPS(LIST_FLOAT)
        VRS_EXACT_OPS(LIST_EXACT)
    default: return NULL;
    }
}

/* ---- Control ---- */

VEC_INLINE VrsLaneMask lanes_meeting(VrsSource source, Operand condition, uint32_t invert) {
    VrsLaneMask lanes = 0;
    if (source == VRS_FROM_SCALAR) {
        lanes = condition.scalar[0] < 0 ? ~lanes : lanes;
    } else {
        UNROLLED for (int n = 0; n < VECTORS; n++) {
            lanes |= (VrsLaneMask)vm_bits(vm_from_boolean(condition.vectors[n])) << n * VEC_WIDTH;
        }
    }
    return lanes ^ -(VrsLaneMask)invert;
}

/* A branch, and not a computed address, so that the processor can predict it. */
#define JUMP_UNLESS(lanes)                                                                                             \
    if (lanes)                                                                                                         \
        CONTINUE_CLEARED(at + 1);                                                                                      \
    CONTINUE_CLEARED(at + at->jump)

#define DEFINE_TESTS(source)                                                                                           \
    static const VrsInstruction *if_##source(PARAMETERS) {                                                             \
        TAKE_ACCUMULATOR;                                                                                              \
        machine->saved[at->level] = machine->active;                                                                   \
        machine->active &= lanes_meeting(SOURCE_##source, OPERAND(source, 0), at->invert);                             \
        JUMP_UNLESS(machine->active);                                                                                  \
    }                                                                                                                  \
    static const VrsInstruction *break_##source(PARAMETERS) {                                                          \
        TAKE_ACCUMULATOR;                                                                                              \
        machine->leaving = machine->active & lanes_meeting(SOURCE_##source, OPERAND(source, 0), at->invert);           \
        JUMP_UNLESS(machine->leaving);                                                                                 \
    }

#define DEFINE_MOVE(source)                                                                                            \
    static const VrsInstruction *move_##source(PARAMETERS) {                                                           \
        TAKE_ACCUMULATOR;                                                                                              \
        Operand from = OPERAND(source, 0);                                                                             \
        vi *row = RESULT;                                                                                              \
        VrsLaneMask leaving = machine->leaving;                                                                        \
        UNROLLED for (int n = 0; n < VECTORS; n++) {                                                                   \
            vi_store_masked(row + n, vm_from_bits(leaving >> n * VEC_WIDTH), VECTOR(source, from, n));                 \
        }                                                                                                              \
        CONTINUE_CLEARED(at + 1);                                                                                      \
    }

DEFINE_TESTS(R)
DEFINE_TESTS(S)
DEFINE_MOVE(R)
DEFINE_MOVE(S)
#if HAS_ACCUMULATOR
DEFINE_TESTS(A)
#endif

static const VrsInstruction *loop(PARAMETERS) {
    machine->saved[at->level] = machine->active;
    machine->active &= ~machine->killed;
    CONTINUE_CLEARED(at + 1);
}

static const VrsInstruction *restore(PARAMETERS) {
    machine->active = machine->saved[at->level];
    CONTINUE_CLEARED(at + 1);
}

static const VrsInstruction *leave(PARAMETERS) {
    machine->active &= ~machine->leaving;
    JUMP_UNLESS(machine->active);
}

/* Goes back through run(), so that a loop cannot fill the stack even if a compiler made no tail calls. */
static const VrsInstruction *repeat(PARAMETERS) {
    machine->active &= ~machine->killed;
    machine->budget -= at->cost;
    if (machine->budget < 0)
        return NULL;
    return machine->active ? at + at->jump : at + 1;
}

static const VrsInstruction *call(PARAMETERS) {
    return machine->call(machine, at);
}

static const VrsInstruction *stop(PARAMETERS) {
    return NULL;
}

static void run(VrsMachine *machine, const VrsInstruction *first) {
    VrsRow *rows = machine->rows;
    const uint32_t *scalars = machine->scalars;
    for (const VrsInstruction *at = first; at;)
        at = CALL_HANDLER(at, AS_ZERO);
}

const VrsShaderKernels VRS_PER_ISA(vrs_shader_kernels) = {
    .run = run,
    .arithmetic = find_arithmetic,
    .control =
        {
#if HAS_ACCUMULATOR
            [VRS_CONTROL_IF] = {(VrsHandler)if_R, (VrsHandler)if_S, (VrsHandler)if_A},
            [VRS_CONTROL_BREAK] = {(VrsHandler)break_R, (VrsHandler)break_S, (VrsHandler)break_A},
#else
            [VRS_CONTROL_IF] = {(VrsHandler)if_R, (VrsHandler)if_S},
            [VRS_CONTROL_BREAK] = {(VrsHandler)break_R, (VrsHandler)break_S},
#endif
            [VRS_CONTROL_MOVE] = {(VrsHandler)move_R, (VrsHandler)move_S},
            [VRS_CONTROL_LOOP] = {(VrsHandler)loop},
            [VRS_CONTROL_RESTORE] = {(VrsHandler)restore},
            [VRS_CONTROL_LEAVE] = {(VrsHandler)leave},
            [VRS_CONTROL_REPEAT] = {(VrsHandler)repeat},
            [VRS_CONTROL_CALL] = {(VrsHandler)call},
            [VRS_CONTROL_STOP] = {(VrsHandler)stop},
        },
};
