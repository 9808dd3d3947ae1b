/* The handlers of the shader machine. */
#include "simd/shader.h"
#include "simd/shader_arithmetic.h"

enum { VECTORS = VRS_LANES / VEC_WIDTH };

/* The accumulator travels from handler to handler as arguments, of which the calling convention keeps eight in
 * registers. That needs tail calls, so builds that may not make them do without it. */
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || VEC_WIDTH < 8
#define HAS_ACCUMULATOR 0
#define EACH_VECTOR(X)
#elif VEC_WIDTH == 8
#define HAS_ACCUMULATOR 1
#define EACH_VECTOR(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#else
#define HAS_ACCUMULATOR 1
#define EACH_VECTOR(X) X(0) X(1) X(2) X(3)
#endif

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
    return (Operand){.vectors = source == VRS_FROM_ROW ? (const vi *)&rows[number] : held};
}

#define OPERAND(source, n) find_operand(SOURCE_##source, load_fields(at) >> 16 * (n), rows, scalars, held)
#define RESULT ((vi *)&rows[load_fields(at) >> 48])
#define VECTOR(source, operand, n) (SOURCE_##source == VRS_FROM_SCALAR ? (operand).scalar : (operand).vectors[n])

/* ---- Arithmetic ---- */

#define HANDLER_NAME(name, A, B, C, to) name##_##A##B##C##_##to

#define DEFINE_HANDLER(name, A, B, C, to, LOOP_HINT, GO_ON)                                                            \
    static const VrsInstruction *HANDLER_NAME(name, A, B, C, to)(PARAMETERS) {                                         \
        TAKE_ACCUMULATOR;                                                                                              \
        Operand a = OPERAND(A, 0), b = OPERAND(B, 1), c = OPERAND(C, 2);                                               \
        vi *row = RESULT;                                                                                              \
        float error = machine->error;                                                                                  \
        LOOP_HINT for (int n = 0; n < VECTORS; n++) {                                                                  \
            vi result = vrs_op_##name(VECTOR(A, a, n), VECTOR(B, b, n), VECTOR(C, c, n));                              \
            if (op_is_inexact(VRS_OP_##name) && __builtin_expect(error != 0, 0))                                       \
                result = vi_with_error(VRS_OP_##name, VECTOR(A, a, n), result, error);                                 \
            if (VRS_TO_##to != VRS_TO_ACCUMULATOR)                                                                     \
                row[n] = result;                                                                                       \
            if (VRS_TO_##to != VRS_TO_ROW)                                                                             \
                held[n] = result;                                                                                      \
        }                                                                                                              \
        GO_ON(at + 1);                                                                                                 \
    }

#define LIST_HANDLER(name, A, B, C, to, ...)                                                                           \
    [VRS_OP_##name][VRS_FORM(SOURCE_##A, SOURCE_##B, SOURCE_##C)][VRS_TO_##to] =                                       \
        (VrsHandler)HANDLER_NAME(name, A, B, C, to),

/* A form is SLOW, or takes its operands from MEMORY, or has one in the accumulator, where it is HELD. A held form that
 * goes to a row alone leaves the accumulator as it was. */
#define SLOW(X, name, A, B, C) X(name, A, B, C, ROW, , CONTINUE_CLEARED)
#if HAS_ACCUMULATOR
#define MEMORY(X, name, A, B, C)                                                                                       \
    X(name, A, B, C, BOTH, UNROLLED, CONTINUE) X(name, A, B, C, ACCUMULATOR, UNROLLED, CONTINUE)
#define HELD(X, name, A, B, C) MEMORY(X, name, A, B, C) X(name, A, B, C, ROW, UNROLLED, CONTINUE)
#else
#define MEMORY SLOW
#define HELD(X, name, A, B, C)
#endif

// clang-format off
#define FORMS_SLOW_UNARY(X, op)  SLOW(X, op, R, R, R)
#define FORMS_SLOW_BINARY(X, op) SLOW(X, op, R, R, R) SLOW(X, op, R, S, R) SLOW(X, op, S, R, R)
#define FORMS_UNARY(X, op)       MEMORY(X, op, R, R, R) HELD(X, op, A, R, R)
#define FORMS_MOVING(X, op)      FORMS_UNARY(X, op) MEMORY(X, op, S, R, R)
#define FORMS_BOUND(X, op)       MEMORY(X, op, R, S, R) HELD(X, op, A, S, R)
#define FORMS_BOUNDS(X, op)      MEMORY(X, op, R, S, S) HELD(X, op, A, S, S)
#define FORMS_COMMUTING(X, op)   FORMS_UNARY(X, op) FORMS_BOUND(X, op)
#define FORMS_BINARY(X, op)      FORMS_COMMUTING(X, op) MEMORY(X, op, S, R, R) HELD(X, op, R, A, R) HELD(X, op, S, A, R)
#define FORMS_FUSED(X, op)       FORMS_COMMUTING(X, op) FORMS_BOUNDS(X, op) MEMORY(X, op, R, R, S) MEMORY(X, op, S, S, R) \
                                 HELD(X, op, A, R, S) HELD(X, op, R, R, A) HELD(X, op, R, S, A)
#define FORMS_TERNARY(X, op)     FORMS_FUSED(X, op) MEMORY(X, op, S, R, R) MEMORY(X, op, S, R, S) \
                                 HELD(X, op, R, A, R) HELD(X, op, R, A, S)
// clang-format on

#define DEFINE_HANDLERS(name, shape, ...) FORMS_##shape(DEFINE_HANDLER, name)
#define LIST_HANDLERS(name, shape, ...) FORMS_##shape(LIST_HANDLER, name)

VRS_OPS(DEFINE_HANDLERS)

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
    .arithmetic = {VRS_OPS(LIST_HANDLERS)},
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
