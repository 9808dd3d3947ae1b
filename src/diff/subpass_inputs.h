/* A later subpass is judged from what the device itself drew in an earlier one, as a captured pass is from its inputs.
 */
#pragma once
#include "scene/model.h"

/* Whether it is a stored colour attachment that subpasses read, and only after the last has drawn to it. */
bool vrs_is_read_as_stored(const VrsScenePass *pass, const VrsSceneTarget *target);
