/* The compiler in parts, for those that want the IR and not a program. */
#pragma once
#include "shader/ir/unit.h"

/* The IR as translation leaves it. It points into info->code. */
Unit *vrs_unit_create(const VrsProgramInfo *info, VrsError *error);
void vrs_unit_destroy(Unit *unit);
