/* The compiler in parts, for those that want the IR and not a program. */
#pragma once
#include "shader/ir/unit.h"

/* A cheap look at the module's declarations. After true, vrs_program_create() fails only on an invalid function, at the
 * limits on a shader's size, or for lack of memory. */
bool vrs_program_looks_supported(const VrsProgramInfo *info);

/* The IR as translation leaves it. It points into info->code. */
Unit *vrs_unit_create(const VrsProgramInfo *info, VrsError *error);
/* The same with Job.marks. */
Unit *vrs_unit_create_marked(const VrsProgramInfo *info, VrsError *error);
void vrs_unit_destroy(Unit *unit);
