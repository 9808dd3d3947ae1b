/* The compiler's front end. */
#pragma once
#include "shader/ir/unit.h"

/* Fills `unit`, which then points into info->code. */
void vrs_unit_translate(Unit *unit, Job *job, const VrsProgramInfo *info);
/* Translates what comes before the functions. Returns whether it shows nothing for which they might be refused. */
bool vrs_screen_declarations(Job *job, const VrsProgramInfo *info);
