/* A translation that leaves a device its choices. Ordinary translation folds, fuses and shares arithmetic, and settles
 * what is undefined. Here each instruction with a choice stays as the module has it: one CALL_OPAQUE for each scalar of
 * its result, whose `immediate` is the number of a Literal and whose `detail` says which scalar. */
#pragma once
#include "shader/compile.h"
#include "shader/spirv/module.h"

enum { LITERAL_OPERANDS = 4, LITERAL_SCALARS = 16 };

/* The call has each operand's scalars in turn. */
typedef struct Literal {
    SpvOp op; /* OpUndef for any value that was never set, and OpCopyObject for one that may only lose precision */
    uint32_t extended; /* of GLSL.std.450 */
    uint32_t operand_count;
    uint8_t sizes[LITERAL_OPERANDS];
    uint8_t rows;               /* of the first operand, if that is a matrix */
    Width width, operand_width; /* of the result, and of the first operand */
    bool is_float, is_signed;   /* the result */
    bool relaxed, no_contraction;
    bool is_checked; /* the last argument is what ordinary translation gives, which holds unless it is undefined */
} Literal;

typedef struct LiteralUnit {
    Unit *unit;
    Literal *literals;
    uint32_t count;
} LiteralUnit;

/* A failure names the seed. */
LiteralUnit literal_unit_create(VrsProgramInfo info, uint64_t seed);
void literal_unit_destroy(LiteralUnit *unit);
