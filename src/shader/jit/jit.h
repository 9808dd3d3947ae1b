/* Machine code for the programs that run most. It gives the same bits as the interpreter. */
#pragma once
#include "shader/shader.h"

typedef enum JitMode { JIT_WHEN_HOT, JIT_NEVER, JIT_ALWAYS } JitMode;

static inline bool vrs_jit_supports(VrsIsa isa) {
    return isa == VRS_ISA_AVX2 || isa == VRS_ISA_AVX512;
}

/* From VRSREF_JIT. */
bool vrs_jit_read_mode(JitMode *mode, VrsError *error);

void vrs_jit_attach(const VrsProgram *program, JitMode mode);
void vrs_jit_detach(const VrsProgram *program);

/* Gives the program its code now, unless it has it. Other threads may run the program meanwhile, but none may call
 * this. False if the instruction set is not supported, or memory is refused: the interpreter then goes on. */
bool vrs_jit_generate(const VrsProgram *program);
