/* The interpreter's handlers. */
#include "simd/shader.h"
#include "simd/shader_arithmetic.h"

enum { VECTORS = VRS_LANES / VEC_WIDTH };

typedef struct Operand {
    bool is_scalar;
    const vi *vectors;
    vi scalar;
} Operand;

VEC_INLINE Operand find_operand(const VrsMachine *machine, bool is_scalar, uint16_t number) {
    if (is_scalar)
        return (Operand){true, .scalar = vi_splat((int32_t)machine->scalars[number])};
    return (Operand){false, (const vi *)&machine->rows[number]};
}

VEC_INLINE vi vector_of(const Operand *operand, int n) {
    return operand->is_scalar ? operand->scalar : operand->vectors[n];
}

/* ---- Arithmetic ---- */

#define DEFINE_HANDLER(name, form)                                                                                     \
    static const VrsInstruction *name##_##form(VrsMachine *machine, const VrsInstruction *at) {                        \
        const Operand a = find_operand(machine, (form)&1, at->operands[0]);                                            \
        const Operand b = find_operand(machine, (form)&2, at->operands[1]);                                            \
        const Operand c = find_operand(machine, (form)&4, at->operands[2]);                                            \
        vi *result = (vi *)&machine->rows[at->result];                                                                 \
        _Pragma("GCC unroll 8") for (int n = 0; n < VECTORS; n++) result[n] =                                          \
            vrs_op_##name(vector_of(&a, n), vector_of(&b, n), vector_of(&c, n));                                       \
        return at + 1;                                                                                                 \
    }

#define LIST_HANDLER(name, form)                                                                                       \
    case VRS_OP_##name *VRS_FORMS + (form): return name##_##form;

// clang-format off
#define FORMS_UNARY(X, op)     X(op, 0)
#define FORMS_MOVING(X, op)    X(op, 0) X(op, 1)
#define FORMS_BINARY(X, op)    X(op, 0) X(op, 1) X(op, 2)
#define FORMS_COMMUTING(X, op) X(op, 0) X(op, 2)
#define FORMS_BOUND(X, op)     X(op, 2)
#define FORMS_TERNARY(X, op)   X(op, 0) X(op, 1) X(op, 2) X(op, 3) X(op, 4) X(op, 5) X(op, 6)
#define FORMS_FUSED(X, op)     X(op, 0) X(op, 2) X(op, 3) X(op, 4) X(op, 6)
#define FORMS_BOUNDS(X, op)    X(op, 6)
// clang-format on

#define DEFINE_HANDLERS(name, shape, ...) FORMS_##shape(DEFINE_HANDLER, name)
#define LIST_HANDLERS(name, shape, ...) FORMS_##shape(LIST_HANDLER, name)

VRS_OPS(DEFINE_HANDLERS)

/* Every power takes a logarithm, and few rows have a value that needs more than the polynomial. */
static const VrsInstruction *log2_of_row(VrsMachine *machine, const VrsInstruction *at) {
    enum { AT_ONCE = 4 };
    const vf *x = (const vf *)&machine->rows[at->operands[0]];
    vi least = (vi)x[0], most = least;
#pragma GCC unroll 8
    for (int n = 1; n < VECTORS; n++) {
        least = vi_min(least, (vi)x[n]);
        most = vi_max(most, (vi)x[n]);
    }
    if (vm_bits(vi_lt(least, (vi)vf_splat(FLT_MIN)) | vi_lt((vi)vf_splat(FLT_MAX), most)))
        return LOG2_0(machine, at);
    vf *results = (vf *)&machine->rows[at->result];
    for (int n = 0; n < VECTORS; n += AT_ONCE)
        vf_log2_of_normals(x + n, results + n, AT_ONCE);
    return at + 1;
}

/* A table would have to be relocated each time that the driver is loaded. */
static VrsHandler *find_arithmetic(VrsOpcode op, uint32_t form) {
    if (op == VRS_OP_LOG2 && !form)
        return log2_of_row;
    switch (op * VRS_FORMS + form) {
        VRS_OPS(LIST_HANDLERS)
    default: return NULL;
    }
}

/* ---- Control ---- */

VEC_INLINE VrsLaneMask lanes_meeting(const VrsMachine *machine, const VrsInstruction *at) {
    VrsLaneMask lanes = 0;
    if (at->form) {
        lanes = (int32_t)machine->scalars[at->condition] < 0 ? ~lanes : lanes;
    } else {
        const vi *condition = (const vi *)&machine->rows[at->condition];
#pragma GCC unroll 8
        for (int n = 0; n < VECTORS; n++)
            lanes |= (VrsLaneMask)vm_bits(vm_from_boolean(condition[n])) << n * VEC_WIDTH;
    }
    return lanes ^ -(VrsLaneMask)at->invert;
}

static const VrsInstruction *jump_unless(VrsLaneMask lanes, const VrsInstruction *at) {
    return lanes ? at + 1 : at + at->jump;
}

static const VrsInstruction *branch(VrsMachine *machine, const VrsInstruction *at) {
    machine->saved[at->level] = machine->active;
    machine->active &= lanes_meeting(machine, at);
    return jump_unless(machine->active, at);
}

static const VrsInstruction *loop(VrsMachine *machine, const VrsInstruction *at) {
    machine->saved[at->level] = machine->active;
    machine->active &= ~machine->killed;
    return at + 1;
}

static const VrsInstruction *restore(VrsMachine *machine, const VrsInstruction *at) {
    machine->active = machine->saved[at->level];
    return at + 1;
}

static const VrsInstruction *break_loop(VrsMachine *machine, const VrsInstruction *at) {
    machine->leaving = machine->active & lanes_meeting(machine, at);
    return jump_unless(machine->leaving, at);
}

static const VrsInstruction *move(VrsMachine *machine, const VrsInstruction *at) {
    const Operand from = find_operand(machine, at->form, at->operands[0]);
    vi *result = (vi *)&machine->rows[at->result];
    const VrsLaneMask leaving = machine->leaving;
    for (int n = 0; n < VECTORS; n++)
        vi_store_masked(result + n, vm_from_bits(leaving >> n * VEC_WIDTH), vector_of(&from, n));
    return at + 1;
}

static const VrsInstruction *leave(VrsMachine *machine, const VrsInstruction *at) {
    machine->active &= ~machine->leaving;
    return jump_unless(machine->active, at);
}

static const VrsInstruction *repeat(VrsMachine *machine, const VrsInstruction *at) {
    machine->active &= ~machine->killed;
    machine->budget -= at->cost;
    if (machine->budget < 0)
        return NULL;
    return machine->active ? at + at->jump : at + 1;
}

static const VrsInstruction *call(VrsMachine *machine, const VrsInstruction *at) {
    return machine->call(machine, at);
}

static const VrsInstruction *stop(VrsMachine *machine, const VrsInstruction *at) {
    return NULL;
}

const VrsShaderKernels VRS_PER_ISA(vrs_shader_kernels) = {
    .arithmetic = find_arithmetic,
    .control =
        {
            [VRS_CONTROL_IF] = branch,
            [VRS_CONTROL_LOOP] = loop,
            [VRS_CONTROL_RESTORE] = restore,
            [VRS_CONTROL_BREAK] = break_loop,
            [VRS_CONTROL_MOVE] = move,
            [VRS_CONTROL_LEAVE] = leave,
            [VRS_CONTROL_REPEAT] = repeat,
            [VRS_CONTROL_CALL] = call,
            [VRS_CONTROL_STOP] = stop,
        },
};
