/* The machine that runs shaders. A program is an array of instructions; each names the handler that does its work on
 * a whole row and then jumps to the next one's. Where the vector registers can hold a row, the last result stays in
 * them, and is called the accumulator. Where they can hold two, the second is called the spare. */
#pragma once
#include "simd/isa.h"
#include "simd/row.h"
#include "simd/shader_ops.h"

/* Where an operand is. */
typedef enum VrsSource { VRS_FROM_ROW, VRS_FROM_SCALAR, VRS_FROM_ACCUMULATOR, VRS_FROM_SPARE, VRS_SOURCES } VrsSource;

/* The sources of three operands as one number. An absent operand counts as VRS_FROM_ROW. */
#define VRS_FORM(a, b, c) ((a) + VRS_SOURCES * ((b) + VRS_SOURCES * (c)))
enum { VRS_FORMS = VRS_SOURCES * VRS_SOURCES * VRS_SOURCES };

typedef enum VrsDestination {
    VRS_TO_BOTH, /* a row and the accumulator */
    VRS_TO_ACCUMULATOR,
    VRS_TO_ROW,
    VRS_TO_SPARE, /* and to the accumulator */
    VRS_DESTINATIONS
} VrsDestination;

/* Of a type that only the kernels know. */
typedef void (*VrsHandler)(void);

/* Operands and results are numbers of rows or of scalars. Handlers are limited by their accesses to the cache, so all
 * four fit one load. */
typedef struct VrsInstruction {
    VrsHandler handler;
    union {
        uint64_t packed;
        struct {
            uint16_t operands[3], result;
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
} VrsInstruction;

/* Arithmetic ignores the active lanes: it computes all, and the compiler selects. None of these keeps the
 * accumulator. */
typedef enum VrsControl {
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

typedef struct VrsMachine {
    VrsRow *rows;
    const uint32_t *scalars;
    VrsLaneMask active, leaving, killed;
    VrsLaneMask *saved;
    int64_t budget; /* the machine stops when a loop makes this negative */
    /* Does what is not arithmetic. Returns the instruction to go on with, or NULL to stop. */
    const VrsInstruction *(*call)(struct VrsMachine *machine, const VrsInstruction *instruction);
} VrsMachine;

typedef struct VrsShaderKernels {
    void (*run)(VrsMachine *machine, const VrsInstruction *first);
    /* Once operands that commute are in order, the forms of rows and scalars exist, going to VRS_TO_BOTH if they
     * set the accumulator and else to VRS_TO_ROW. Any other may be NULL. */
    VrsHandler (*arithmetic)(VrsOpcode op, uint32_t form, VrsDestination destination);
    VrsHandler control[VRS_CONTROLS][VRS_SOURCES]; /* by the source of the one operand */
} VrsShaderKernels;

VRS_DECLARE_KERNELS(VrsShaderKernels, vrs_shader_kernels)

typedef struct VrsOpInfo {
    uint32_t (*evaluate)(uint32_t a, uint32_t b, uint32_t c); /* for one lane */
    VrsOpShape shape;
    uint32_t cost;
} VrsOpInfo;

extern const VrsOpInfo vrs_op_info[VRS_OP_COUNT];
