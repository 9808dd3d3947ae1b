/* What `vrsref diff` adds to a report, which is otherwise made of verdicts alone. */
#pragma once
#include <vrsref/diff.h>

/* Lists the scene's steps, with the verdicts that were added since the last call. Only HTML has such a list. */
VRS_API bool vrs_tool_report_steps(VrsReport *report, const char *path, const VrsScene *scene, VrsError *error);
