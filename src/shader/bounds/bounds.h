/* From a shader to the program that bounds its results: see VrsPart, and "Bounds" in docs/shaders.md. */
#pragma once
#include "shader/ir/unit.h"

/* `written` was translated with Ir.as_written. `unit` gets ordinary nodes, ready for the passes. */
void vrs_unit_bound(Unit *unit, Unit *written, const VrsProgramInfo *info);
