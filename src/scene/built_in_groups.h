/* BuiltIn decorations that come through decoration groups. Older validators refuse those, and whoever edits a shader
 * wants to find each on its variable or member. */
#pragma once
#include "base/spirv_words.h"

/* Moves them from the groups to their targets, and may replace the words, which are from malloc(). A module that is
 * broken stays so. False without memory. */
bool vrs_ungroup_built_ins(VrsSpirvWords *module);
