/* A block is a run of arithmetic whose values stay in registers. Its code is a loop over *groups* of lanes, which skips
 * those with no active lane. A group is several vectors, so that their operations hide each other's latency. A block
 * of scalars is one short vector, and no loop. */
#pragma once
#include "shader/jit/x86/assembler.h"
#include "shader/run/program.h"

enum { MAX_GROUP_VECTORS = 4, MAX_BLOCK_STEPS = 4096, MAX_BLOCK_VECTORS = 4 * MAX_BLOCK_STEPS, NO_VECTOR = 0 };
enum { XMM_BYTES = 16, YMM_BYTES = 32, ZMM_BYTES = 64 };

/* Where a vector is, or may be put, when it is in no register. */
typedef enum Place {
    PLACE_NONE, /* it lives within one operation of the shader */
    PLACE_ROW,
    PLACE_SCALAR,
    PLACE_POOL,
    PLACE_MASK, /* 16 bits of a VrsLaneMask in the machine, in both halves of each element */
} Place;

typedef struct Vector {
    uint8_t place;
    bool in_place; /* its place holds it */
    bool outlives; /* the block, so it must be stored */
    int8_t held;   /* 1 + its register, or 0 */
    uint16_t next_read;
    uint32_t offset; /* of its place */
} Vector;

/* How a step becomes instructions. Operands are a, b and c. */
typedef enum Shape {
    SHAPE_COPY,
    SHAPE_UNARY,
    SHAPE_UNARY_WITH, /* an immediate */
    SHAPE_SHIFT,      /* by an immediate */
    SHAPE_BINARY,
    SHAPE_COMMUTING,
    SHAPE_COMPARE,      /* integers */
    SHAPE_COMPARE_WITH, /* floats, with a predicate as the immediate */
    SHAPE_FUSED,        /* the mnemonic is that of the form 231 */
    SHAPE_SELECT,       /* by the sign of a */
    SHAPE_THROUGH_HALF, /* converts to halves, which the mnemonic widens again */
    SHAPE_FROM_HALF,
    SHAPE_TEST, /* adds the signs to TESTED, shifted by the immediate */
} Shape;

/* One operation on one vector. */
typedef struct Step {
    uint16_t mnemonic;
    uint8_t shape, immediate;
    uint16_t result, operands[3];
    uint16_t next_reads[3]; /* of each operand, after this step */
} Step;

/* A value of the shader in a group: one vector for each part of the group, or the same one for all. */
typedef struct Value {
    uint16_t parts[MAX_GROUP_VECTORS];
} Value;

typedef struct Binding {
    uint32_t block; /* the one for which this holds */
    Value value;
} Binding;

typedef struct Block {
    const VrsProgram *program;
    uint32_t number; /* counts the blocks, from 1 */
    uint32_t vector_bytes, parts;
    bool of_scalars, tests;
    Binding *rows, *scalars; /* by their numbers */
    Value leaving;           /* once it is needed */
    uint32_t step_count, vector_count;
    Step steps[MAX_BLOCK_STEPS];
    Vector vectors[MAX_BLOCK_VECTORS];
} Block;

static inline uint32_t row_vector_bytes(const VrsProgram *program) {
    return program->isa == VRS_ISA_AVX512 ? ZMM_BYTES : YMM_BYTES;
}

/* ---- block.c: from the program's instructions to steps ---- */

/* The constants that code reads, each as a whole vector. The caller frees it. */
void *vrs_x86_make_pool(const VrsProgram *program);

void vrs_block_begin(Block *block, bool of_scalars);
/* Each adds nothing and returns false if the block is full, or if a function in C is to do the work. */
bool vrs_block_add_instruction(Block *block, const VrsInstruction *instruction);
bool vrs_block_add_scalar_step(Block *block, const ScalarStep *step);
/* Of an `if` or a break whose condition is a row. It ends the block. */
void vrs_block_add_test(Block *block, const VrsInstruction *instruction);

/* ---- registers.c: from steps to code ---- */

void vrs_block_assemble(Block *block, Assembler *a);
