#pragma once
#include "shader/jit/x86/block.h"

/* The start of the code, which goes on at `resume`. */
typedef void Entry(VrsMachine *machine, const uint8_t *resume, const void *pool);

/* Fills `offsets` for the first instruction and for those after barriers. False if memory runs out. */
bool vrs_x86_generate(Assembler *a, const VrsProgram *program, uint32_t *offsets);
