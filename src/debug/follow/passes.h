#pragma once
#include "debug/follow/walk.h"

/* Back through the fragments, resolves and load operation of the present pass, as far as one shader or its beginning.
 */
bool vrs_follow_pass(VrsWalk *walk, VrsError *error);
