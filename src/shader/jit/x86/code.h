/* A program as x86-64 code. */
#pragma once
#include "shader/run/program.h"

/* Of a program for AVX2 or AVX-512. NULL if memory is refused. */
const MachineCode *vrs_x86_create(const VrsProgram *program);
void vrs_x86_destroy(const MachineCode *base);
