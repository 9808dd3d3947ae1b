/* Depth and stencil tests for fragments that may or may not be there, and the bounds of the depth that they write.
 *
 * A test of the reference's own depth against the reference's own stored one has the reference's outcome: ties are for
 * VrsChoices to vary. What can go both ways is whether a fragment is kept, what it exports, and so what it leaves. */
#pragma once
#include "raster/bounds/state.h"

/* Takes over the plan's late tests, and makes late those that might otherwise drop a fragment that may pass. */
void vrs_plan_tests_with_bounds(VrsPassBounds *pass, VrsPlan *plan);

/* Narrows the thread's `possible` and `sure`. */
bool vrs_test_with_bounds(VrsBoundsThread *thread);
