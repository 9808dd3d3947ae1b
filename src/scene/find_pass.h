/* The pass that a user means by a number or a label. */
#pragma once
#include <vrsref/scene.h>

#define VRS_ANY_FRAME UINT32_MAX

/* `text` is a number; or else it chooses the one pass whose name it is, or a label of that name, or a part of it, or
 * the label of a draw, whichever comes first. A label is sought only in `frame`. NULL gives VRS_ANY_PASS. */
VRS_API bool vrs_tool_find_pass(const VrsScene *scene, const char *text, uint32_t frame, uint32_t *pass,
                                VrsError *error);
