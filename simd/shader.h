/* The machine that runs shaders, and its interpreter. A program is an array of instructions; each names the handler
 * that does its work on a whole row. */
#pragma once
#include "simd/isa.h"
#include "simd/row.h"
#include "simd/shader_ops.h"

/* A form has a bit for each operand, which is set for a scalar and clear for a row. */
enum { VRS_FORMS = 8 };

typedef struct VrsInstruction VrsInstruction;
typedef struct VrsMachine VrsMachine;

/* Returns the instruction to go on with, or NULL to stop. */
typedef const VrsInstruction *VrsHandler(VrsMachine *machine, const VrsInstruction *instruction);

struct VrsInstruction {
    VrsHandler *handler;
    union {
        struct {
            uint16_t operands[3], result; /* numbers of rows or of scalars */
        };
        struct {
            uint16_t condition;
            uint16_t level : 15; /* in VrsMachine.saved */
            uint16_t invert : 1; /* to take the condition's opposite */
            int32_t jump;        /* in instructions, from this one */
        };
        uint32_t cost; /* of one turn of a loop */
        uint32_t call; /* means something to VrsMachine.call alone */
    };
    uint8_t control; /* VrsControl */
    uint8_t op;      /* VrsOpcode, of VRS_CONTROL_NONE */
    uint8_t form;
    uint8_t last_reads; /* a bit for each operand whose value nothing reads again */
};

typedef enum VrsControl {
    VRS_CONTROL_NONE,    /* arithmetic, which ignores the active lanes: the compiler selects */
    VRS_CONTROL_IF,      /* saves the active lanes, keeps those that meet the condition, and jumps if none does */
    VRS_CONTROL_LOOP,    /* saves the active lanes, and drops those that were killed */
    VRS_CONTROL_RESTORE, /* ends either */
    VRS_CONTROL_BREAK,   /* makes the active lanes that meet the condition the leaving ones, and jumps if none does */
    VRS_CONTROL_MOVE,    /* copies an operand to the result in the leaving lanes */
    VRS_CONTROL_LEAVE,   /* drops the leaving lanes, and jumps if none is left */
    VRS_CONTROL_REPEAT,  /* drops the killed lanes, pays the cost, and jumps if any is left */
    VRS_CONTROL_CALL,
    VRS_CONTROL_STOP,
    VRS_CONTROLS
} VrsControl;

struct VrsMachine {
    VrsRow *rows;
    const uint32_t *scalars;
    VrsLaneMask active, leaving, killed;
    VrsLaneMask *saved;
    int64_t budget;   /* the machine stops when a loop makes this negative */
    VrsHandler *call; /* does what is neither arithmetic nor control */
};

typedef struct VrsShaderKernels {
    /* NULL for a form that the operation's shape rules out. Of two operands that commute, a row comes first. */
    VrsHandler *(*arithmetic)(VrsOpcode op, uint32_t form);
    VrsHandler *control[VRS_CONTROLS];
} VrsShaderKernels;

VRS_DECLARE_KERNELS(VrsShaderKernels, vrs_shader_kernels)

static inline void vrs_interpret(VrsMachine *machine, const VrsInstruction *first) {
    for (const VrsInstruction *at = first; at;)
        at = at->handler(machine, at);
}

typedef struct VrsOpInfo {
    uint32_t (*evaluate)(uint32_t a, uint32_t b, uint32_t c); /* for one lane */
    VrsOpShape shape;
    uint32_t cost;
} VrsOpInfo;

extern const VrsOpInfo vrs_op_info[VRS_OP_COUNT];
