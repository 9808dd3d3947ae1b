/* The compiler's front end. */
#pragma once
#include "shader/ir/unit.h"

/* Fills `unit`, which then points into info->code. */
void vrs_unit_translate(Unit *unit, Job *job, const VrsProgramInfo *info);
