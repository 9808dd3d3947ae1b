/* The last step of the compiler. */
#pragma once
#include "shader/ir/unit.h"
#include "shader/run/program.h"

/* The program's memory comes from `arena`, which it then owns. */
VrsProgram *vrs_unit_emit(const Unit *unit, const VrsProgramInfo *info, VrsArena *arena);
